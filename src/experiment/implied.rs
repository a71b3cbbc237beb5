//! What a paper reads in the columns that a source's tables leave out.

use std::sync::Arc;

use super::Experiment;
use crate::error::Result;
use crate::format::board::BoardFiles;
use crate::format::table::{Implied, ImpliedColumn};
use crate::kind;

/// Tables leave a column out where the experiment's keys make it needless. In a paper another
/// source may have it, and an empty cell would then drop the row from every `where` on it.
pub(super) fn columns(experiment: &Experiment) -> Result<Arc<[ImpliedColumn]>> {
    let mut graphs = Vec::new();
    if !experiment.board_copies.is_empty() {
        let find = |path: &str| experiment.source.board_text(path);
        graphs = kind::names_of_graphs(&experiment.source.keys, &BoardFiles::new(&find))?;
    }
    let column = |name, implied| ImpliedColumn { name, implied };
    Ok(Arc::new([
        column("piece", Implied::Knight { graphs: Arc::new(graphs.into_iter().collect()) }),
        column("confidence", Implied::Always("0.95")),
        column("depth", Implied::Always("1")),
        column("z", Implied::OneBeside("x")),
        column("failure_z", Implied::OneBeside("failure_x")),
        column("end_z", Implied::OneBeside("end_x")),
        column("squares", Implied::SquaresOfBoard),
        column("trials", Implied::Quotient { dividend: "walks", divisor: "starts" }),
    ]))
}
