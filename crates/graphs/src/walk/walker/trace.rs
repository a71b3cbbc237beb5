//! The record of one walk.

use serde::{Deserialize, Serialize};

use super::Reach;
use crate::board::{Goal, Square};

/// Which walks a caller wants to see square by square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WantedWalks {
    All,
    /// Those that miss the goal.
    Failed,
}

impl WantedWalks {
    #[inline]
    pub(crate) fn includes(self, reach: Reach, goal: Goal) -> bool {
        self == WantedWalks::All || !reach.meets(goal)
    }
}

/// One walk, square by square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalkTrace {
    /// The tour, or else the longest path that the walk made.
    pub squares: Vec<Square>,
    pub ending: Ending,
    /// The number of moves made after the first dead end.
    pub rescue_moves: u64,
    /// Why the walk counts as a failure whatever its squares, which are then just its start.
    pub forfeit: Option<Forfeit>,
}

/// How a walk of an [external](crate::Strategy::is_external) strategy can fail, besides getting stuck.
// Journals hold this type: a change to its variants needs a new key for the units that store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Forfeit {
    /// Its answer is no legal path from the start, as this sentence explains.
    Invalid(String),
    TimedOut,
}

/// Why a walk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The walk is a tour that meets the goal.
    Success,
    /// The walk has no way to go on, which proves nothing about the board.
    Stuck,
    /// A theorem or a complete search shows that no tour from this start meets the goal.
    NoTour,
    /// The rescue has made all the moves that it may.
    BudgetSpent,
}
