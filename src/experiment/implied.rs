//! What a paper reads in the columns that a source's tables leave out.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::table::{Implied, ImpliedColumn, Row};
use knightlab_graphs::board::Board;
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashSet;

use super::Experiment;
use crate::kind;

/// Tables leave a column out where the experiment's keys make it needless. In a paper another
/// source may have it, and an empty cell would then drop the row from every `where` on it.
pub(super) fn columns(experiment: &Experiment) -> Result<Arc<[ImpliedColumn]>> {
    let mut graphs = Vec::new();
    if !experiment.board_copies.is_empty() {
        let find = |path: &str| experiment.source.board_text(path);
        graphs = kind::names_of_graphs(&experiment.source.keys, &BoardFiles::new(&find))?;
    }
    let graphs: FxHashSet<String> = graphs.into_iter().collect();
    let column = |name, implied| ImpliedColumn { name, implied };
    Ok(Arc::new([
        column("piece", Implied::Computed(Arc::new(move |row| piece(row, &graphs)))),
        column("confidence", Implied::Always("0.95")),
        column("depth", Implied::Always("1")),
        column("z", Implied::OneBeside("x")),
        column("failure_z", Implied::OneBeside("failure_x")),
        column("end_z", Implied::OneBeside("end_x")),
        column("squares", Implied::Computed(Arc::new(squares_of_whole_board))),
        column("trials", Implied::Quotient { dividend: "walks", divisor: "starts" }),
    ]))
}

/// `knight`, unless the row has a vertex or its board is one of these `graphs`.
fn piece(row: Row<'_>, graphs: &FxHashSet<String>) -> Option<String> {
    let is_listed = row.stored_cell("board").is_some_and(|board| graphs.contains(board));
    let is_of_a_graph = is_listed || row.has_stored_cell("vertex");
    (!is_of_a_graph).then(|| "knight".into())
}

fn squares_of_whole_board(row: Row<'_>) -> Option<String> {
    let board: Board = row.stored_cell("board")?.parse().ok()?;
    Some(board.square_count().to_string())
}
