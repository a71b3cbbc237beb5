//! A board laid out in rows of cells, inside a border that catches every move off its edge.

use crate::knight::{MOVES, Square};

const BORDER: usize = 2;

#[derive(Clone, Copy)]
pub struct Padded {
    stride: usize,
}

impl Padded {
    pub fn new(side: usize) -> Self {
        Self { stride: side + 2 * BORDER }
    }

    pub fn cells(self) -> usize {
        self.stride * self.stride
    }

    pub fn cell(self, (x, y): Square) -> usize {
        (y + BORDER) * self.stride + x + BORDER
    }

    /// How many cells on each move lands.
    pub fn offsets(self) -> [isize; 8] {
        MOVES.map(|(dx, dy)| dy * self.stride as isize + dx)
    }
}
