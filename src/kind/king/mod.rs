//! The kinds `king` and `kinggraphs`.

mod boards;
mod drawings;
mod kinggraphs;

use std::collections::BTreeMap;

pub(super) use boards::KIND as KING;
pub(super) use kinggraphs::KIND as KINGGRAPHS;

/// A degree distribution as `degree:vertices` pairs: "3:4 5:24 8:36".
pub(crate) fn format_degrees(degrees: &BTreeMap<u32, u64>) -> String {
    let pairs = degrees.iter().map(|(degree, vertices)| format!("{degree}:{vertices}"));
    pairs.collect::<Vec<_>>().join(" ")
}
