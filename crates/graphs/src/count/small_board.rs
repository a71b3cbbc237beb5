//! Sets of squares as the bits of one word, for the searches of boards with at most 64 squares.

use knightlab_base::{Error, Result};

use crate::board::Board;

/// Refuses a board of more than `max_squares`. `counted` names what was to be counted on it.
pub(super) fn require_small(board: Board, max_squares: usize, counted: &str) -> Result<()> {
    if board.require_rectangle("counting")?.square_count() <= max_squares {
        return Ok(());
    }
    Err(Error::limit(format!("{board} is too large for counting {counted}"))
        .fix(format!("ask for that only on boards of at most {max_squares} squares")))
}

/// The set of every square of `board`.
pub(super) fn all_squares(board: Board) -> u64 {
    u64::MAX >> (64 - board.square_count())
}

/// The indices of the squares in a set, from the lowest.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let lowest = set.trailing_zeros() as usize;
        // This clears the lowest bit that is set.
        set &= set - 1;
        Some(lowest)
    })
}

/// Each square's set of neighbours.
pub(super) fn neighbour_sets(board: Board) -> Vec<u64> {
    let neighbour_set = |square| board.neighbours(square).map(|(_, to)| 1 << board.index(to)).sum();
    board.squares().map(neighbour_set).collect()
}
