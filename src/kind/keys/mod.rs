//! Reading the keys that several kinds have.

mod boards;
mod heuristics;
mod starts;

pub(super) use boards::{Subset, boards, some_boards};
pub(super) use heuristics::{NamedHeuristic, with_rescue};
pub(super) use starts::{no_start, starts};
