//! What a paper reads in the columns that a source's tables leave out.
//!
//! A *paper* is an experiment that reads the tables of other experiments, which are its *sources*.

use std::sync::Arc;

use knightlab_base::table::{Implied, ImpliedColumn, Row};
use knightlab_base::{Error, Result};
use knightlab_graphs::board::{Board, Graph};
use knightlab_graphs::format::board::BoardFiles;
use rustc_hash::FxHashSet;

use crate::experiment::{Experiment, migrations};
use crate::kind;

/// The cells that the rows of an `experiment` imply.
///
/// Tables leave a column out where the experiment's keys make it needless. In a paper another
/// source may have it, and an empty cell would then drop the row from every `where` on it.
pub(super) fn columns(experiment: &Experiment) -> Result<Arc<[ImpliedColumn]>> {
    let graphs = names_of_graphs(experiment)?;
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

/// What the column `board` calls those of an experiment's boards that are graphs, with no piece.
/// They are found in the texts that were read when it was checked.
fn names_of_graphs(experiment: &Experiment) -> Result<FxHashSet<String>> {
    let inputs = &experiment.inputs;
    if inputs.is_empty() {
        return Ok(FxHashSet::default());
    }
    let text_of = |path: &str| match inputs.iter().find(|input| input.path == path) {
        Some(input) => Ok(input.text.to_string()),
        None => Err(Error::new(format!("{path} is not an input of {}", experiment.name()))),
    };
    let files = migrations::accept_stored_edge_lists(BoardFiles::new(&text_of), &experiment.source);
    let graphs = kind::listed_graphs(&experiment.source.keys, &files)?;
    Ok(graphs.iter().filter(|graph| graph.piece().is_none()).map(Graph::board_name).collect())
}

/// The implied piece, which is the knight. It is `None` if the row has a vertex, or its board is
/// one of these `graphs`.
fn piece(row: Row<'_>, graphs: &FxHashSet<String>) -> Option<String> {
    let is_listed = row.stored_cell("board").is_some_and(|board| graphs.contains(board));
    let is_of_a_graph = is_listed || row.has_stored_cell("vertex");
    (!is_of_a_graph).then(|| "knight".into())
}

fn squares_of_whole_board(row: Row<'_>) -> Option<String> {
    let board: Board = row.stored_cell("board")?.parse().ok()?;
    Some(board.square_count().to_string())
}
