//! Tours of large cylinders and tori.

use knightlab_base::Result;

use super::SquarePath;
use super::build::Construction;
use super::links::Links;
use super::problem::{Ends, Solver};
use crate::board::{Board, Goal, Obstacle, Shape, Square};

/// A board of at most this many squares is searched as it is, so that its tour uses the joined edges
/// even when it need not. The constructions here are for larger ones.
pub(super) const SMALL: usize = 144;

/// A tour from a viable start, closed unless a theorem forbids that. A closed one may begin anywhere.
pub(super) fn build(board: Board, start: Square, solver: &mut Solver<'_>) -> Result<SquarePath> {
    let flat = Board::rectangle(board.width(), board.height())?;
    let [_, short, long] = board.sorted_sides();
    let tour = match flat.obstacle(Goal::Closed) {
        None => Construction::new(flat, Ends::Joined).build(solver)?,
        Some(Obstacle::OddSquareCount) => Construction::ring(flat).build(solver)?,
        // From here on, the short side is 1, 2 or 4.
        _ if short == board.width() || board.shape() == Shape::Torus => {
            let tube = Board::new([short.into(), long.into(), 1], Shape::Cylinder)?;
            let tour = Construction::new(tube, Ends::Joined).build(solver)?;
            let lay_down = |Square { x, y, .. }| Square::new(y, x);
            if short == board.width() {
                tour
            } else {
                SquarePath::new(board, tour.squares().map(lay_down))
            }
        }
        _ if board.alternates_colours() => {
            Construction::new(flat, Ends::From(start)).build(solver)?
        }
        _ if short == 2 => zigzag(board),
        _ => braid(board),
    };
    Ok(SquarePath::from_indices(board, tour.into_indices()))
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
    let mut toggle = |ends: [(u32, u32); 2]| {
        links.toggle(ends.map(|(x, y)| board.index(Square::new(x, y)) as u32));
    };
    for Square { x, y, .. } in board.squares() {
        toggle([(x, y), (x % board.width() + 1, (y + 1) % 4 + 1)]);
    }
    // Of the two joining moves, the one from 1,1 to 3,2 is left to close the tour.
    [[(1, 1), (2, 3)], [(3, 2), (4, 4)], [(2, 3), (4, 4)]].into_iter().for_each(toggle);
    links.follow(0)
}
