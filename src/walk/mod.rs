//! Greedy walks.
//!
//! A [`Rule`] says which candidates to keep. Three walkers follow rules, and make the very same
//! walks: `plain` recounts everything and is the reference; `path` keeps degrees on any graph and
//! can take moves back; `kernel` interleaves several walks of up to eight moves and keeps no paths.

mod euler;
pub(crate) mod exact;
mod heuristic;
mod kernel;
mod move_set;
mod path;
mod plain;
mod position;
mod rescue;
mod rule;
mod splitting;
mod stream;
mod sweep;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod trail;
mod walker;

pub use heuristic::Heuristic;
pub use kernel::Kernel;
pub use rescue::{Rescue, RescueMethod};
pub use rule::{Candidate, CustomCriterion, register_criterion};
pub use sweep::Sweep;
pub use tally::Tally;

pub(crate) use euler::NumberedPath;
pub(crate) use heuristic::{Ending, WalkTrace};
pub(crate) use move_set::{MoveList, MoveSet, Moves};
pub(crate) use position::{Lookahead, Position};
pub(crate) use rule::{CRITERIA, HEURISTIC_NAMES, HEURISTICS, Order, Rule, RuleFamily, TieBreak};
pub(crate) use splitting::{Repeat, Splitter};
pub(crate) use tally::Effort;
pub(crate) use walker::{CaseWalks, LaneGroup, Walker};
