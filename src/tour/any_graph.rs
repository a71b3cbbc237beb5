//! Tours for which there is no construction: those of other pieces, shapes and graphs, and those
//! with a given end.

use super::complete::by_euler;
use super::find::TourMethod;
use super::problem::Solver;
use super::{Answer, SquarePath, TourRequest};
use crate::board::Goal;
use crate::cycle::{CycleProblem, TourEnds, TourGraph};
use crate::error::Result;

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
    let joined = TourGraph::new(graph, ends);
    let cycle = CycleProblem::of(&joined.adjacency).cycle(&mut solver.ties, solver.stop)?;
    Ok(cycle.map(|cycle| (SquarePath::new(graph, joined.tour(cycle)), TourMethod::Search)))
}
