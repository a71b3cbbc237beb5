//! Tours for which there is no construction: those of other pieces, shapes and graphs, and those
//! with a given end.

use knightlab_base::Result;

use super::complete::by_euler;
use super::find::{FoundTour, Solver, TourMethod};
use super::{Answer, SquarePath, TourRequest};
use crate::board::{Goal, Graph};
use crate::cycle::{CycleProblem, TourEnds, TourGraph};

/// The search seldom finishes a tour of more squares than this at its first attempt, so Euler's
/// method is tried before it.
const MOST_SQUARES_TO_SEARCH_FIRST: usize = 20_000;

/// About the most memory that the search takes.
const BYTES_PER_SQUARE: u64 = 250;
const BYTES_PER_EDGE: u64 = 100;

/// About the most bytes that finding a tour of a graph takes.
pub(super) fn memory(graph: &Graph) -> u64 {
    let edges = match graph.listed_edges() {
        Some(listed) => listed.edge_count(),
        None => graph.square_count() * graph.move_count() / 2,
    };
    BYTES_PER_SQUARE * graph.index_count() as u64 + BYTES_PER_EDGE * edges as u64
}

/// A tour, which may begin anywhere if it is closed, or `None` if a complete search finds none.
pub(super) fn find(request: &TourRequest, solver: &mut Solver<'_>) -> Result<Option<FoundTour>> {
    let TourRequest { ref graph, start, end, goal, .. } = *request;
    let just_start = SquarePath::new(graph, [start]);
    if graph.square_count() == 1 {
        return Ok(Some(FoundTour { path: just_start, method: TourMethod::Construction }));
    }

    if graph.square_count() > MOST_SQUARES_TO_SEARCH_FIRST {
        let first_path = if graph.knight_board().is_some() {
            // A tour with any end can be constructed, so only the end is left to move.
            let ending_anywhere = TourRequest { end: None, ..request.clone() };
            match super::find(&ending_anywhere, solver.stop)? {
                Answer::Tour(tour, _) => tour,
                Answer::Impossible(_) => return Ok(None),
            }
        } else {
            just_start
        };
        if let Some(path) = by_euler(first_path, request, solver)? {
            return Ok(Some(FoundTour { path, method: TourMethod::Euler }));
        }
    }

    let ends = match (end, goal) {
        (Some(end), _) => TourEnds::Between([start, end]),
        (None, Goal::Closed) => TourEnds::Joined,
        (None, Goal::Open) => TourEnds::From(start),
    };
    search(graph, ends, solver)
}

/// An open tour with any ends, where the request's own start has none. The graph must have two
/// squares or more.
pub(super) fn find_from_any_start(
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Option<FoundTour>> {
    let graph = &request.graph;
    let mut others = graph.squares().filter(|&square| square != request.start);
    let Some(start) = others.find(|&square| graph.is_viable(square, Goal::Open)) else {
        return Ok(None);
    };
    if graph.square_count() > MOST_SQUARES_TO_SEARCH_FIRST {
        let from_there = TourRequest { start, ..request.clone() };
        if let Some(path) = by_euler(SquarePath::new(graph, [start]), &from_there, solver)? {
            return Ok(Some(FoundTour { path, method: TourMethod::Euler }));
        }
    }
    search(graph, TourEnds::Anywhere, solver)
}

/// A tour with these ends by a complete search, or `None` if there is none.
fn search(graph: &Graph, ends: TourEnds, solver: &mut Solver<'_>) -> Result<Option<FoundTour>> {
    let joined = TourGraph::new(graph, ends);
    let problem = CycleProblem::of(&joined.adjacency);
    let Some(cycle) = problem.cycle(&mut solver.ties, solver.stop)? else { return Ok(None) };
    let path = SquarePath::new(graph, joined.tour(cycle));
    Ok(Some(FoundTour { path, method: TourMethod::Search }))
}
