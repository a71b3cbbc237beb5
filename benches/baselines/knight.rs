//! How a knight moves.

/// Each move as columns and rows, in the order in which their targets lie in memory.
pub const MOVES: [(isize, isize); 8] =
    [(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)];

/// A column and a row, each from 0.
pub type Square = (usize, usize);

/// The squares a move away on a board of this side.
pub fn neighbours((x, y): Square, side: usize) -> impl Iterator<Item = Square> {
    MOVES
        .iter()
        .map(move |&(dx, dy)| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)))
        .filter(move |&(x, y)| x < side && y < side)
}
