//! Walks: attempts at a tour that move from square to square, most of them greedily.
//!
//! | part | job |
//! | --- | --- |
//! | `heuristic` | What attempts a tour: a [`Strategy`] under its name, with perhaps a rescue. |
//! | `rule` | The commonest strategy: criteria that narrow down the moves, and a way to break ties. |
//! | `walker` | Makes many walks of a heuristic by the quickest means, and tallies them. |
//! | `plain` | Follows a rule by recounting everything. It is the reference for the next two. |
//! | `path` | Follows a rule on any graph, keeps the path, and can take moves back. |
//! | `kernel` | Follows a rule in several walks at once. It is the fastest. |
//! | [`exact`] | Follows every tie of a rule, which gives the exact chance of a tour. |
//! | `doom` | Finds the move of a failed walk after which it could no longer become a tour. |
//! | `splitting` | Estimates a chance that is too small to sample. |
//! | `stream` | The random numbers of each walk. |
//!
//! Given one rule and one stream, `plain`, `path` and `kernel` make the very same walk. The code
//! calls the moving piece "the knight", whichever piece it is.

mod doom;
pub mod exact;
mod heuristic;
mod kernel;
mod once;
mod path;
mod plain;
mod rule;
mod splitting;
mod stream;
#[cfg(test)]
mod tests;
mod walker;

pub use doom::{Doom, DoomCause, DoomFinder};
pub use heuristic::{
    Attempt, Domain, HEURISTIC_NAMES, HEURISTICS, Heuristic, MakePath, Rescue, RescueMethod,
    Strategy, register_heuristic,
};
pub use kernel::Kernel;
pub(crate) use path::NumberedPath;
pub use rule::{
    CRITERIA, Candidate, CustomCriterion, Order, Rule, RuleFamily, TieBreak, register_criterion,
};
pub(crate) use rule::{Lookahead, MoveList, MoveSet, Moves, Position};
pub use splitting::{Repeat, Splitter};
pub use walker::{
    CaseWalks, Effort, Ending, Forfeit, LaneGroup, Reach, Sweep, Tally, WalkIndex, WalkTrace,
    Walker, WantedWalks,
};
