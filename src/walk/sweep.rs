//! The library's way of making many walks.

use super::{Heuristic, Kernel, Tally, Walker};
use crate::board::{Board, Goal, Square};
use crate::error::Result;
use crate::stop::Stop;

/// Walks a heuristic from many starts, on the calling thread.
///
/// ```
/// use knightlab::{Board, Square, Sweep};
///
/// let sweep = Sweep::new(Board::rectangle(8, 8)?, "warnsdorff".parse()?).trials(1000);
/// let tallies = sweep.run(&[Square::CORNER])?;
/// assert!(tallies[0].tours > 950);
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    board: Board,
    heuristic: Heuristic,
    seed: u64,
    trials: u64,
    kernel: Kernel,
}

impl Sweep {
    /// One trial from each start, with seed 1, on the best kernel.
    pub fn new(board: Board, heuristic: Heuristic) -> Sweep {
        Sweep { board, heuristic, seed: 1, trials: 1, kernel: Kernel::best() }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Sweep {
        Sweep { seed, ..self }
    }

    /// Sets the number of walks from each start. A rule that never draws is walked once.
    pub fn trials(self, trials: u64) -> Sweep {
        Sweep { trials, ..self }
    }

    /// Sets the kernel, which changes the speed and nothing else.
    pub fn kernel(self, kernel: Kernel) -> Sweep {
        Sweep { kernel, ..self }
    }

    /// The totals of each start in turn.
    ///
    /// # Errors
    /// If a start is off the board, the heuristic is not defined there, or a score is not finite.
    pub fn run(&self, starts: &[Square]) -> Result<Vec<Tally>> {
        starts.iter().try_for_each(|&start| self.heuristic.require(self.board, start).map(drop))?;
        let trials = if self.heuristic.is_random() { self.trials } else { self.trials.min(1) };
        let walker = Walker::new(self.board, &self.heuristic, Goal::Open, self.seed, self.kernel);
        walker.tally(starts, 0..trials, u64::MAX, &Stop::default())
    }
}
