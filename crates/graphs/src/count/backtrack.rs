//! Counting open tours one by one. It shares nothing with the faster methods, and is their check.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use crate::board::{Board, Square};

/// The squares of a set, by index, from its bits.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Each square's set of neighbours, on a board of at most 64 squares.
pub(super) fn neighbour_sets(board: Board) -> Vec<u64> {
    let set = |square| board.neighbours(square).map(|(_, to)| 1 << board.index(to)).sum();
    board.squares().map(set).collect()
}

/// The open tours of a small board, start by start.
#[derive(Clone, Copy)]
pub struct Backtracking {
    board: Board,
}

impl Backtracking {
    pub fn new(board: Board) -> Result<Backtracking> {
        super::require_small(board, 36, "tours by start").map(|()| Backtracking { board })
    }

    /// An estimate of the time for one start.
    pub fn seconds(self) -> f64 {
        0.2 * libm::pow(1.7, self.board.square_count() as f64 - 36.0)
    }

    /// The least image of `start` under the board's symmetries, which has as many tours.
    pub fn representative(self, start: Square) -> Square {
        let width = self.board.width();
        let height = self.board.height();
        let x = start.x.min(width + 1 - start.x);
        let y = start.y.min(height + 1 - start.y);
        if width == height { Square::new(x.min(y), x.max(y)) } else { Square::new(x, y) }
    }

    /// The directed open tours that begin on `start`.
    pub fn tours_from(self, start: Square, stop: &Stop) -> Result<u64> {
        let everything = u64::MAX >> (64 - self.board.square_count());
        let start = self.board.index(start);
        extend(&neighbour_sets(self.board), start, everything & !(1 << start), stop)
    }
}

fn extend(neighbours: &[u64], at: usize, unvisited: u64, stop: &Stop) -> Result<u64> {
    match unvisited.count_ones() {
        0 => return Ok(1),
        // Often enough to stop promptly, and seldom enough to cost nothing.
        24 => stop.check()?,
        _ => {}
    }
    // A square with no way both in and out can only be the last.
    let dead_end = |&square: &usize| (neighbours[square] & (unvisited | 1 << at)).count_ones() < 2;
    if members(unvisited).filter(dead_end).nth(1).is_some() {
        return Ok(0);
    }
    members(neighbours[at] & unvisited)
        .map(|next| extend(neighbours, next, unvisited & !(1 << next), stop))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tours_from_each_start_are_those_of_an_independent_program() {
        let table = include_str!("../../../../tests/data/tours-by-start.csv");
        let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
        let rows: Vec<(String, u32, u32, u64)> = rows.map(|row| row.unwrap()).collect();
        assert_eq!(rows.len(), 60);
        for (board, x, y, tours) in rows {
            let search = Backtracking::new(board.parse().unwrap()).unwrap();
            let found = search.tours_from(Square::new(x, y), &Stop::default());
            assert_eq!(found, Ok(tours), "{board} from {x},{y}");
        }
    }
}
