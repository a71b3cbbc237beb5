//! Single tours: deciding whether one exists, building it, and checking it.
//!
//! [`find()`] asks the theorems first. Then `knight` builds the tour of a knight's whole board from
//! small blocks, and `any_graph` gives anything else to the `portfolio` of methods. `complete` finishes a given path.
//! `check` shares no logic with any of them, and sees every tour before it is returned.
//!
//! `typical` estimates the number of tours and draws them uniformly, and `extreme` looks for those with the
//! fewest or the most turns or crossings. A [`Selection`] asks either for one tour.

mod any_graph;
mod as_cycles;
mod check;
mod complete;
mod extreme;
mod find;
mod knight;
mod measure;
mod path;
mod portfolio;
mod selection;
mod spec;
mod symmetry;
#[cfg(test)]
mod tests;
mod typical;

pub(crate) use check::{PathFault, first_wrong_step};
pub use check::{check, closure, warnsdorff_breaks};
pub use extreme::{BestTour, Extreme, Objective, Quantity};
pub use find::{Answer, Reason, TourRequest, find, find_within, memory, reason_for_none};
pub(crate) use find::{complete, find_from_any_start};
pub use measure::{Measurer, Measures};
pub use path::SquarePath;
pub use selection::{Preference, Selection};
pub use spec::{Origin, Product, TourOutcome, TourSpec, describe};
pub use symmetry::Symmetry;
pub use typical::{CountRepeat, DrawSettings, DrawnTour, PooledRepeats, SweepCost, TourSampler};
