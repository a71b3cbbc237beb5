//! Reading the keys that several kinds have.

mod boards;
mod graph_list;
mod heuristics;
mod parameters;
mod precision;
mod starts;

pub(super) use boards::{
    Subset, describe, graphs, graphs_with, notice, one_graph, pieces, some_boards, some_graphs,
    whole_boards,
};
pub(crate) use heuristics::NamedHeuristic;
pub(super) use heuristics::{Setting, require_few_cases, with_rescue};
pub(super) use parameters::{Family, Unstepped};
pub(super) use precision::{Trials, confidence, precision};
pub(super) use starts::{goal, no_start, square, starts};
