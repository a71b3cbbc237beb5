//! Greedy walks.
//!
//! A [`Rule`] says which candidates to keep. Three walkers follow rules, and make the very same
//! walks: `plain` recounts everything and is the reference; `path` keeps degrees on any graph and
//! can take moves back; `kernel` interleaves several walks of up to eight moves and keeps no paths.

mod euler;
pub mod exact;
mod greedy;
mod heuristic;
mod kernel;
mod move_set;
mod names;
mod path;
mod plain;
mod position;
mod rescue;
mod rule;
mod splitting;
mod squirrel_cull;
mod strategy;
#[cfg(test)]
mod strategy_tests;
mod stream;
mod sweep;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod trail;
mod walker;

pub(crate) use euler::NumberedPath;
pub use heuristic::Heuristic;
pub(crate) use heuristic::{Ending, WalkTrace};
pub use kernel::Kernel;
pub use move_set::Moves;
pub(crate) use move_set::{MoveList, MoveSet};
pub use names::{HEURISTIC_NAMES, HEURISTICS, register_heuristic};
pub(crate) use position::{Lookahead, Position};
pub use rescue::{Rescue, RescueMethod};
pub use rule::{
    CRITERIA, Candidate, CustomCriterion, Order, Rule, RuleFamily, TieBreak, register_criterion,
};
pub use splitting::{Repeat, Splitter};
pub use strategy::{Attempt, Domain, MakePath, Strategy};
pub use sweep::Sweep;
pub use tally::{Effort, Tally};
pub use walker::{CaseWalks, LaneGroup, Walker};
