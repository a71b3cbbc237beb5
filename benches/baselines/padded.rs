//! A board laid out in rows of cells, inside a border that catches every move off its edge.
//!
//! A *cell* is a square of the board or of its border.

use crate::knight::{Coordinates, MOVES};

/// The furthest that a move goes along one axis.
const BORDER: usize = 2;

/// The numbering of a square board's cells, border included.
#[derive(Clone, Copy)]
pub struct Padded {
    /// The cells in one row.
    stride: usize,
}

impl Padded {
    pub fn new(side: usize) -> Self {
        Self { stride: side + 2 * BORDER }
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.stride * self.stride
    }

    /// The cell of a square.
    pub fn cell(self, square: Coordinates) -> usize {
        (square.y + BORDER) * self.stride + square.x + BORDER
    }

    /// What each move adds to the number of a cell.
    pub fn offsets(self) -> [isize; 8] {
        MOVES.map(|(dx, dy)| dy * self.stride as isize + dx)
    }
}
