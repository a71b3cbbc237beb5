//! Moves that are added and removed in any order, and read off as one path.

use super::SquarePath;
use crate::board::Board;

/// For each square, the exclusive or of the indices of the squares that it is linked to. Coming from
/// one of them, that gives the other.
pub(super) struct Links {
    board: Board,
    sums: Vec<u32>,
}

impl Links {
    pub fn new(board: Board) -> Links {
        Links { board, sums: vec![0; board.square_count()] }
    }

    /// Adds the move between two indices, or removes it if it is there.
    pub fn toggle(&mut self, [a, b]: [u32; 2]) {
        self.sums[a as usize] ^= b;
        self.sums[b as usize] ^= a;
    }

    /// The path through every square from `end`, which has one link.
    pub fn follow(self, end: u32) -> SquarePath {
        let mut previous = 0;
        let mut current = end;
        let step = |_| {
            (previous, current) = (current, self.sums[current as usize] ^ previous);
            previous
        };
        SquarePath::from_indices(self.board, (0..self.sums.len()).map(step).collect())
    }
}
