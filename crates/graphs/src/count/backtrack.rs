//! Counting open tours one by one. It shares nothing with the faster methods, and is their check.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::small_board::{all_squares, members, neighbour_sets, require_small};
use crate::board::{Board, Square};

/// The most squares. On a larger board even one start would take too long.
const MAX_SQUARES: usize = 36;

/// The search polls for a stop when this many squares are unvisited, which is often enough to stop
/// promptly and seldom enough to cost nothing.
const UNVISITED_AT_POLL: u32 = 24;

/// The open tours of a small board, start by start.
#[derive(Clone, Copy)]
pub struct Backtracking {
    board: Board,
}

impl Backtracking {
    /// Refuses a board that is too large, or is not a rectangle.
    pub fn new(board: Board) -> Result<Backtracking> {
        require_small(board, MAX_SQUARES, "tours by start")?;
        Ok(Backtracking { board })
    }

    /// An estimate of the time for one start, which grows by a constant factor with each square.
    pub fn seconds(self) -> f64 {
        0.2 * libm::pow(1.7, self.board.square_count() as f64 - MAX_SQUARES as f64)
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
        let start = self.board.index(start);
        let unvisited = all_squares(self.board) & !(1 << start);
        completions(&neighbour_sets(self.board), start, unvisited, stop)
    }
}

/// The number of paths that go from the `current` square through all the `unvisited` ones.
fn completions(neighbours: &[u64], current: usize, unvisited: u64, stop: &Stop) -> Result<u64> {
    match unvisited.count_ones() {
        0 => return Ok(1),
        UNVISITED_AT_POLL => stop.check()?,
        _ => {}
    }

    // A square with no way both in and out can only be the last, so a tour cannot have two.
    let usable = unvisited | (1 << current);
    let is_dead_end = |&square: &usize| (neighbours[square] & usable).count_ones() < 2;
    let has_two_dead_ends = members(unvisited).filter(is_dead_end).nth(1).is_some();
    if has_two_dead_ends {
        return Ok(0);
    }

    members(neighbours[current] & unvisited)
        .map(|next| completions(neighbours, next, unvisited & !(1 << next), stop))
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
            let actual = search.tours_from(Square::new(x, y), &Stop::default());
            assert_eq!(actual, Ok(tours), "{board} from {x},{y}");
        }
    }
}
