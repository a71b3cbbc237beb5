//! The library's way of making many walks.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{Tally, Walker};
use crate::board::{Board, Goal, Graph, Square};
use crate::walk::{Heuristic, Kernel};

/// Walks a heuristic from many starts, on the calling thread. Its walks are those of a `walks`
/// experiment with the same seed and goal.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Board, Goal, Heuristic, Rescue, RescueMethod, Square, Sweep};
///
/// let board = Board::rectangle(8, 8)?;
/// let warnsdorff: Heuristic = "warnsdorff".parse()?;
/// let tallies = Sweep::new(board, warnsdorff.clone()).trials(1000).run(&[Square::CORNER])?;
/// assert!(tallies[0].tours > 950 && tallies[0].closed < 50);
///
/// // Euler's method closes them, and any one can be seen square by square.
/// let rescued = warnsdorff.with_rescue(Rescue::new(RescueMethod::Euler, 10_000))?;
/// let sweep = Sweep::new(board, rescued).goal(Goal::Closed).trials(100);
/// assert_eq!(sweep.run(&[Square::CORNER])?[0].closed, 100);
/// let last = sweep.walk(Square::CORNER, 7)?[63];
/// assert!(last == Square::new(2, 3) || last == Square::new(3, 2));
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    graph: Graph,
    heuristic: Heuristic,
    goal: Goal,
    seed: u64,
    trials: u64,
    kernel: Kernel,
    stop: Stop,
}

impl Sweep {
    /// One trial from each start, with seed 1 and the open goal, on the best kernel.
    pub fn new(board: Board, heuristic: Heuristic) -> Sweep {
        Sweep::on_graph(&board.into(), heuristic)
    }

    /// Like [`Sweep::new`], for another piece, a board with holes, or any graph.
    pub fn on_graph(graph: &Graph, heuristic: Heuristic) -> Sweep {
        Sweep {
            graph: graph.clone(),
            heuristic,
            goal: Goal::Open,
            seed: 1,
            trials: 1,
            kernel: Kernel::best(),
            stop: Stop::default(),
        }
    }

    /// Sets whether a tour must be closed. A rule without a rescue makes the same walks either way.
    pub fn goal(self, goal: Goal) -> Sweep {
        Sweep { goal, ..self }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Sweep {
        Sweep { seed, ..self }
    }

    /// Sets the number of walks from each start. A heuristic that makes no random choice is walked
    /// only once.
    pub fn trials(self, trials: u64) -> Sweep {
        Sweep { trials, ..self }
    }

    /// Sets the kernel, which changes the speed and nothing else.
    pub fn kernel(self, kernel: Kernel) -> Sweep {
        Sweep { kernel, ..self }
    }

    /// Lets `stop` cancel the walks.
    pub fn stop(self, stop: &Stop) -> Sweep {
        Sweep { stop: stop.clone(), ..self }
    }

    /// The totals of each start in turn.
    ///
    /// # Errors
    /// If a start is off the board, the heuristic is not defined there, a score is not finite,
    /// a strategy of your own fails or makes an illegal move, or the sweep is stopped.
    pub fn run(&self, starts: &[Square]) -> Result<Vec<Tally>> {
        for &start in starts {
            self.heuristic.require(&self.graph, start)?;
        }
        let trials = if self.heuristic.is_random() { self.trials } else { self.trials.min(1) };
        let walker = self.walker().expecting(trials.saturating_mul(starts.len() as u64));
        walker.tally(starts, 0..trials, u64::MAX, &self.stop)
    }

    /// The squares of one trial, counted from 0: its tour, or else the longest path that it made.
    ///
    /// # Errors
    /// Those of [`Sweep::run`].
    pub fn walk(&self, start: Square, trial: u64) -> Result<Vec<Square>> {
        let start = self.heuristic.require(&self.graph, start)?;
        Ok(self.walker().trace(start, trial, &self.stop)?.squares)
    }

    fn walker(&self) -> Walker<'_> {
        Walker::new(&self.graph, &self.heuristic, self.goal, self.seed, self.kernel)
    }
}
