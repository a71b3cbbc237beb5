//! Tours for which there is no construction: those of other pieces, shapes and graphs, and those
//! with a given end.

use knightlab_base::Result;

use super::complete::by_euler;
use super::find::TourMethod;
use super::problem::Solver;
use super::{Answer, SquarePath, TourRequest};
use crate::board::{Goal, Graph};
use crate::cycle::{CycleProblem, TourEnds, TourGraph};

/// The search seldom finishes a tour of more squares than this at its first attempt, so Euler's
/// method is tried before it.
const LARGE: usize = 20_000;

/// About the most bytes that the search takes for each square, and for each edge.
pub(super) const BYTES: (u64, u64) = (250, 100);

/// A tour, which may begin anywhere if it is closed, or `None` if a complete search finds none.
pub(super) fn find(
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Option<(SquarePath, TourMethod)>> {
    let TourRequest { graph, start, .. } = request;
    let just_start = SquarePath::new(graph, [*start]);
    if graph.square_count() == 1 {
        return Ok(Some((just_start, TourMethod::Construction)));
    }
    if graph.square_count() > LARGE {
        let mut first = just_start;
        if graph.knight_board().is_some() {
            let ending_anywhere = TourRequest { end: None, ..request.clone() };
            let Answer::Tour(tour, _) = super::find(&ending_anywhere, solver.stop)? else {
                return Ok(None);
            };
            first = tour;
        }
        if let Some(tour) = by_euler(first, request, solver)? {
            return Ok(Some((tour, TourMethod::Euler)));
        }
    }
    let ends = match (request.end, request.goal) {
        (Some(end), _) => TourEnds::Between([*start, end]),
        (None, Goal::Closed) => TourEnds::Joined,
        (None, Goal::Open) => TourEnds::From(*start),
    };
    search(graph, ends, solver)
}

/// An open tour with any ends, of a graph with two squares or more.
pub(super) fn find_from_any_start(
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Option<(SquarePath, TourMethod)>> {
    let graph = &request.graph;
    let mut others = graph.squares().filter(|&square| square != request.start);
    let Some(start) = others.find(|&square| graph.is_viable(square, Goal::Open)) else {
        return Ok(None);
    };
    if graph.square_count() > LARGE {
        let from_there = TourRequest { start, ..request.clone() };
        if let Some(tour) = by_euler(SquarePath::new(graph, [start]), &from_there, solver)? {
            return Ok(Some((tour, TourMethod::Euler)));
        }
    }
    search(graph, TourEnds::Anywhere, solver)
}

fn search(
    graph: &Graph,
    ends: TourEnds,
    solver: &mut Solver<'_>,
) -> Result<Option<(SquarePath, TourMethod)>> {
    let joined = TourGraph::new(graph, ends);
    let cycle = CycleProblem::of(&joined.adjacency).cycle(&mut solver.ties, solver.stop)?;
    Ok(cycle.map(|cycle| (SquarePath::new(graph, joined.tour(cycle)), TourMethod::Search)))
}
