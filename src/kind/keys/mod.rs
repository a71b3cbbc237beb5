//! Reading the keys that several kinds have.

mod boards;
mod graph_list;
mod heuristics;
mod parameters;
mod precision;
mod starts;
mod subset;

pub(super) use boards::{
    describe, graphs, graphs_with, notice, one_graph, pieces, some_boards, some_graphs,
    whole_boards,
};
pub(crate) use heuristics::NamedHeuristic;
pub(super) use heuristics::{HeuristicRequirements, require_few_cases, with_rescue};
pub(super) use parameters::{DefaultStep, Family, FamilyMember};
pub(super) use precision::{Trials, confidence, precision};
pub(super) use starts::{goal, no_start_error, square, starts};
pub(super) use subset::Subset;
