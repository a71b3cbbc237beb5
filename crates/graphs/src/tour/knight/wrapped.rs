//! Tours of large cylinders and tori.

use knightlab_base::Result;

use super::build::Construction;
use super::links::Links;
use super::problem::Ends;
use crate::board::{Board, Goal, Obstacle, Shape, Square};
use crate::tour::SquarePath;
use crate::tour::find::Solver;

/// A board of at most this many squares is searched as it is, so that its tour uses the joined
/// edges even when it need not. The constructions here are for larger ones.
pub(super) const MOST_SQUARES_TO_SEARCH: usize = 144;

/// A tour from a viable start, closed unless a theorem forbids that. A closed one may begin
/// anywhere.
pub(super) fn build(board: Board, start: Square, solver: &mut Solver<'_>) -> Result<SquarePath> {
    let flat = Board::rectangle(board.width(), board.height())?;
    let tour = match flat.obstacle(Goal::Closed) {
        None => Construction::new(flat, Ends::Joined).build(solver)?,
        Some(Obstacle::OddSquareCount) => Construction::ring(flat).build(solver)?,
        Some(_) => build_thin(board, start, solver)?,
    };
    Ok(SquarePath::from_indices(board, tour.into_indices()))
}

/// A tour of a board whose short side is 1, 2 or 4, which would have no closed tour if it were
/// flat.
fn build_thin(board: Board, start: Square, solver: &mut Solver<'_>) -> Result<SquarePath> {
    let [_, short, long] = board.sorted_sides();
    let is_upright = short == board.width();
    if is_upright || board.shape() == Shape::Torus {
        // The ends of the short side are joined, so the board holds a tube.
        let tube = Board::new([short.into(), long.into(), 1], Shape::Cylinder)?;
        let tour = Construction::new(tube, Ends::Joined).build(solver)?;
        if is_upright {
            return Ok(tour);
        }
        let transposed = tour.squares().map(|square| Square::new(square.y, square.x));
        return Ok(SquarePath::new(board, transposed));
    }

    // This is a cylinder on which only the ends of the long side are joined.
    if board.alternates_colours() {
        let flat = Board::rectangle(board.width(), board.height())?;
        Construction::new(flat, Ends::From(start)).build(solver)
    } else if short == 2 {
        Ok(zigzag(board))
    } else {
        Ok(braid(board))
    }
}

/// The closed tour of a cylinder of height 2 whose width is odd: always two columns to the right.
fn zigzag(board: Board) -> SquarePath {
    let square = |step: u32| Square::new(2 * step % board.width() + 1, step % 2 + 1);
    SquarePath::new(board, (0..2 * board.width()).map(square))
}

/// A closed tour of a cylinder of height 4 whose width is odd. Always moving one
/// column to the right makes one cycle of rows 1 and 3, and another of rows 2 and 4. Two parallel
/// moves, one of each, are then exchanged for two that join them.
fn braid(board: Board) -> SquarePath {
    let mut links = Links::new(board);
    let index = |x: u32, y: u32| board.index(Square::new(x, y)) as u32;
    for Square { x, y, .. } in board.squares() {
        let next_column = x % board.width() + 1;
        let partner_row = (y + 1) % 4 + 1;
        links.toggle([index(x, y), index(next_column, partner_row)]);
    }

    // These two moves are removed.
    links.toggle([index(1, 1), index(2, 3)]);
    links.toggle([index(3, 2), index(4, 4)]);
    // This one joins the cycles. The other, from 1,1 to 3,2, is left to close the tour.
    links.toggle([index(2, 3), index(4, 4)]);
    links.follow(index(1, 1))
}
