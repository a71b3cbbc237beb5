//! Tours of a knight's whole board, of any size, in linear time.
//!
//! `partition` cuts the board into small blocks, and `problem` solves each kind of block by a
//! complete search. `joint` says where neighbouring blocks meet, and `build` splices their paths
//! together in `links`. `wrapped` reduces cylinders and tori to those constructions.

mod build;
mod joint;
mod links;
mod partition;
mod problem;
mod wrapped;

use build::Construction;
use knightlab_base::Result;
pub(super) use problem::{Ends, PathProblem};

use super::find::{FoundTour, Solver, TourMethod};
use super::{SquarePath, Symmetry, TourRequest};
use crate::board::{Board, Goal};

/// A tour of the request's `board`, which may begin anywhere if it is closed, or `None` if a
/// complete search finds none. No theorem may rule the tour out.
pub(super) fn find(
    request: &TourRequest,
    board: Board,
    solver: &mut Solver<'_>,
) -> Result<Option<FoundTour>> {
    let ends = match request.symmetry {
        Some(symmetry) => Ends::Symmetric(symmetry),
        // A closed tour serves every start.
        None if board.obstacle(Goal::Closed).is_none() => Ends::Joined,
        None => Ends::From(request.start),
    };
    if let Some(path) = construct(request, board, ends, solver)? {
        return Ok(Some(FoundTour { path, method: TourMethod::Construction }));
    }
    let Some(squares) = PathProblem::new(board, ends).solve(solver)? else { return Ok(None) };
    Ok(Some(FoundTour { path: SquarePath::new(board, squares), method: TourMethod::Search }))
}

/// A constructed tour, or `None` if the board is small enough to be searched whole.
fn construct(
    request: &TourRequest,
    board: Board,
    ends: Ends,
    solver: &mut Solver<'_>,
) -> Result<Option<SquarePath>> {
    if board.square_count() <= 2 {
        return Ok(Some(SquarePath::new(board, board.squares())));
    }
    if board.wraps().contains(&true) {
        if board.square_count() <= wrapped::MOST_SQUARES_TO_SEARCH {
            return Ok(None);
        }
        return wrapped::build(board, request.start, solver).map(Some);
    }

    let construction = Construction::new(board, ends);
    if construction.is_uncut() {
        return Ok(None);
    }
    if request.symmetry == Some(Symmetry::Mirror) {
        let half = Construction::mirrored(board).build(solver)?;
        let images = half.squares().map(|square| Symmetry::Mirror.image(board, square));
        return Ok(Some(SquarePath::new(board, half.squares().chain(images))));
    }
    construction.build(solver).map(Some)
}
