//! Moves that are added and removed in any order, and read off as one path.

use crate::board::Board;
use crate::tour::SquarePath;

/// The moves of a path that is being put together, in one number for each square.
pub(super) struct Links {
    board: Board,
    /// For each square, the exclusive or of the indices of the squares that it is linked to. With
    /// the index of one of those, it gives the other.
    sums: Vec<u32>,
}

impl Links {
    pub fn new(board: Board) -> Links {
        Links { board, sums: vec![0; board.square_count()] }
    }

    /// Adds the move between two indices, or removes it if it is there.
    pub fn toggle(&mut self, ends: [u32; 2]) {
        let [a, b] = ends;
        self.sums[a as usize] ^= b;
        self.sums[b as usize] ^= a;
    }

    /// The path through every square from `end`, which has one link.
    pub fn follow(self, end: u32) -> SquarePath {
        // The end has no square before it, and an exclusive or with 0 changes nothing.
        let mut previous = 0;
        let mut current = end;
        let indices = (0..self.sums.len()).map(|_| {
            let next = self.sums[current as usize] ^ previous;
            previous = current;
            current = next;
            previous
        });
        SquarePath::from_indices(self.board, indices.collect())
    }
}
