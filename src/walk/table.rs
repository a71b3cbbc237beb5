//! The knight's moves on any board, as a table.

use std::sync::Mutex;

use super::path::EmptyPath;
use crate::board::Board;
use crate::error::Result;
use crate::stop::Stop;

/// Where each move leads from each square, by [`Board::index`].
pub(super) struct MoveTable {
    pub board: Board,
    moves: usize,
    targets: Vec<u32>,
    /// The number of each square's neighbours.
    pub degrees: Vec<u8>,
    /// What short paths have left for the next ones.
    pub spares: Mutex<Vec<EmptyPath>>,
}

impl MoveTable {
    pub fn new(board: Board, stop: &Stop) -> Result<MoveTable> {
        let moves = board.moves().count();
        let mut targets = Vec::with_capacity(board.square_count() * moves);
        let mut degrees = vec![0; board.square_count()];
        for (index, square) in board.squares().enumerate() {
            stop.check_now_and_then(index as u64)?;
            targets.resize((index + 1) * moves, board.square_count() as u32);
            for (by, to) in board.neighbours(square) {
                targets[index * moves + by.index()] = board.index(to) as u32;
                degrees[index] += 1;
            }
        }
        Ok(MoveTable { board, moves, targets, degrees, spares: Mutex::default() })
    }

    pub fn bytes(board: Board) -> u64 {
        (board.square_count() * (board.moves().count() * size_of::<u32>() + 1)) as u64
    }

    /// The target of each move in turn. A missing one leads "nowhere", past the last index.
    #[inline(always)]
    pub fn targets(&self, from: u32) -> &[u32] {
        &self.targets[from as usize * self.moves..][..self.moves]
    }
}
