//! Tours for which there is no construction: those of other pieces, shapes and graphs, and those
//! with a given end.

use knightlab_base::Result;

use super::complete::by_euler;
use super::find::{Finding, FoundTour, Solver, TourMethod};
use super::portfolio::Portfolio;
use super::{Answer, SquarePath, TourRequest};
use crate::board::{Goal, Graph};
use crate::cycle::TourEnds;

/// On a knight's whole board of more squares than this, a tour with a given end is made from a
/// constructed one. The tours of a seed depend on this number, so it must not change.
const MOST_KNIGHT_SQUARES_TO_SEARCH: usize = 20_000;

/// About the most memory that the search takes.
const BYTES_PER_SQUARE: u64 = 250;
const BYTES_PER_EDGE: u64 = 100;

/// About the most bytes that finding a tour of a graph takes, unless the graph is a hard one.
pub(super) fn memory(graph: &Graph) -> u64 {
    BYTES_PER_SQUARE * graph.index_count() as u64 + BYTES_PER_EDGE * graph.most_edges() as u64
}

/// Looks for the tour. If that is closed and has no given end, it may begin anywhere.
pub(super) fn find(request: &TourRequest, solver: &mut Solver<'_>) -> Result<Finding> {
    let graph = &request.graph;
    if graph.square_count() == 1 {
        let path = SquarePath::new(graph, [request.start]);
        return Ok(Finding::Tour(FoundTour { path, method: TourMethod::Construction }));
    }
    if graph.knight_board().is_some() {
        return find_on_knight_board(request, solver);
    }
    Portfolio::new(request, request.ends()).run(&Portfolio::EVERY_METHOD, solver)
}

/// A knight's tour of a whole board with a given end. The search needs no help here, and a seed must
/// go on giving the same tour, so no other method takes turns with it.
fn find_on_knight_board(request: &TourRequest, solver: &mut Solver<'_>) -> Result<Finding> {
    if request.graph.square_count() > MOST_KNIGHT_SQUARES_TO_SEARCH {
        // A tour with any end can be constructed, so only the end is left to move.
        let ending_anywhere = TourRequest { end: None, ..request.clone() };
        let Answer::Tour(tour, _) = super::find(&ending_anywhere, solver.stop)? else {
            return Ok(Finding::NoTour);
        };
        if let Some(path) = by_euler(tour, request, solver)? {
            return Ok(Finding::Tour(FoundTour { path, method: TourMethod::Euler }));
        }
    }
    Portfolio::new(request, request.ends()).run(&[TourMethod::Search], solver)
}

/// Looks for an open tour with any ends, where the request's own start has none. The graph must
/// have two squares or more.
pub(super) fn find_from_any_start(
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Finding> {
    let graph = &request.graph;
    let mut others = graph.squares().filter(|&square| square != request.start);
    let Some(start) = others.find(|&square| graph.is_viable(square, Goal::Open)) else {
        return Ok(Finding::NoTour);
    };
    let from_there = TourRequest { start, ..request.clone() };
    let methods: &[TourMethod] = if graph.knight_board().is_some() {
        &[TourMethod::Search]
    } else {
        &Portfolio::EVERY_METHOD
    };
    Portfolio::new(&from_there, TourEnds::Anywhere).run(methods, solver)
}
