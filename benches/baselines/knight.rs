//! How a knight moves.

/// Each move as columns and rows, in the order in which their targets lie in memory.
pub const MOVES: [(isize, isize); 8] =
    [(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)];

/// A square's column and row, each from 0.
#[derive(Clone, Copy)]
pub struct Coordinates {
    pub x: usize,
    pub y: usize,
}

impl Coordinates {
    pub const CORNER: Coordinates = Coordinates { x: 0, y: 0 };
}

/// The squares a move away on a board of this side.
pub fn neighbours(from: Coordinates, side: usize) -> impl Iterator<Item = Coordinates> {
    // A move off the left or the bottom wraps around to a very large coordinate.
    MOVES
        .iter()
        .map(move |&(dx, dy)| Coordinates {
            x: from.x.wrapping_add_signed(dx),
            y: from.y.wrapping_add_signed(dy),
        })
        .filter(move |to| to.x < side && to.y < side)
}
