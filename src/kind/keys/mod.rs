//! Reading the keys that several kinds have.

mod boards;
mod graph_list;
mod heuristics;
mod starts;

pub(super) use boards::{
    Subset, describe, graphs, one_graph, pieces, some_boards, some_graphs, whole_boards,
};
pub(super) use heuristics::{NamedHeuristic, with_rescue};
pub(super) use starts::{no_start, square, starts};
