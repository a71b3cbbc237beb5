//! A rule with its rescue, and the record of one of its walks.

use std::fmt;
use std::str::FromStr;

use knightlab_base::{Error, Result, text};

use super::{Rescue, RescueMethod, Rule, Sweep, TieBreak};
use crate::board::{Board, Graph, Square};

/// A way of walking. It parses from a name such as `warnsdorff` or a rule such as
/// `degree+near-edge`, and displays as its rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Heuristic {
    pub rule: Rule,
    pub rescue: Option<Rescue>,
}

/// One walk, square by square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalkTrace {
    /// The tour, or else the longest path that the walk made.
    pub squares: Vec<Square>,
    pub ending: Ending,
    /// The moves made after the first dead end.
    pub rescue_moves: u64,
}

/// Why a walk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It is a tour of the wanted sort.
    Success,
    /// It has no way to go on, which proves nothing about the board.
    Stuck,
    /// A theorem or a complete search shows that there is no such tour from its start.
    NoTour,
    BudgetSpent,
}

impl Heuristic {
    /// The squares of one walk: the same as that trial of any sweep or experiment with this seed
    /// and the open goal. [`Sweep::walk`] takes any goal.
    ///
    /// ```
    /// # use knightlab_graphs as knightlab;
    /// use knightlab::{Board, Heuristic, Square};
    ///
    /// let heuristic: Heuristic = "degree+order:12345678".parse()?;
    /// let walk = heuristic.walk(Board::rectangle(8, 8)?, Square::CORNER, 1, 0)?;
    /// assert_eq!(walk[..2], [Square::CORNER, Square::new(2, 3)]);
    /// # Ok::<(), knightlab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start is off the board, the heuristic is not defined there, or a score is not finite.
    pub fn walk(&self, board: Board, start: Square, seed: u64, trial: u64) -> Result<Vec<Square>> {
        Sweep::new(board, self.clone()).seed(seed).walk(start, trial)
    }

    /// The same rule, going on after a dead end. [`Sweep`] has an example.
    ///
    /// # Errors
    /// If the budget is above 10^12, or the rescue restarts a rule that never draws.
    pub fn with_rescue(self, rescue: Rescue) -> Result<Heuristic> {
        if rescue.budget > Rescue::MAX_BUDGET {
            return Err(Error::new(format!("the budget cannot be {}", rescue.budget))
                .fix(format!("use at most {}", text::grouped(Rescue::MAX_BUDGET))));
        }
        if rescue.method == RescueMethod::Restart && self.rule.tie_break != TieBreak::Random {
            return Err(Error::new(format!("restarting `{self}` would repeat the same walk"))
                .fix("let the rule break its ties at random, or use backtrack or euler"));
        }
        Ok(Heuristic { rescue: Some(rescue), ..self })
    }

    /// Whether two trials from one start can differ.
    pub fn is_random(&self) -> bool {
        self.rule.tie_break == TieBreak::Random
            || self.rescue.is_some_and(|rescue| rescue.method == RescueMethod::Euler)
    }

    /// `start`, or an error if this heuristic has no walk from there.
    pub fn require(&self, graph: &Graph, start: Square) -> Result<Square> {
        self.rule.require_readable(graph)?;
        if self.rule.covers(graph, graph.require(start)?) {
            return Ok(start);
        }
        Err(Error::new(format!("`{self}` is not defined from {} of {graph}", graph.name(start)))
            .fix("start the knight in a corner of a whole square board"))
    }
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Heuristic> {
        Ok(Heuristic { rule: spelling.parse()?, rescue: None })
    }
}

impl fmt::Display for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule.fmt(f)
    }
}
