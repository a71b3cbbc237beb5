//! The ways in which a walk may go on after a dead end. `path::RuleWalk` carries them out.

use knightlab_base::named_enum;

/// How, and for how long, a walk goes on after its first dead end.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Board, Heuristic, Rescue, RescueMethod, Square};
///
/// let rescue = Rescue::new(RescueMethod::Backtrack, 10_000);
/// let patient = "warnsdorff".parse::<Heuristic>()?.with_rescue(rescue)?;
/// assert_eq!(patient.walk(Board::rectangle(5, 5)?, Square::CORNER, 1, 0)?.len(), 25);
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rescue {
    #[doc(hidden)]
    pub method: RescueMethod,
    /// The most moves that the walk may make after its first dead end.
    #[doc(hidden)]
    pub budget: u64,
}

impl Rescue {
    /// A rescue of at most `budget` moves. Taking one back is free; reversing a tail costs one.
    pub fn new(method: RescueMethod, budget: u64) -> Rescue {
        Rescue { method, budget }
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Rescue {
    pub const DEFAULT_BUDGET: u64 = 100_000;
    pub const MAX_BUDGET: u64 = 1_000_000_000_000;
}

named_enum! {
    /// The way in which a [`Rescue`] goes on; that type has an example. A method displays as
    /// experiment files spell it.
    #[non_exhaustive]
    pub enum RescueMethod {
        /// Takes moves back, and tries the other candidates in the rule's order.
        Backtrack = "backtrack",
        /// Reverses a tail of the path, which gives it a new end.
        Euler = "euler",
        /// Begins again from the start.
        Restart = "restart",
    }
}
