//! Single tours: deciding whether one exists, building it, and checking it.
//!
//! [`find()`] asks the theorems first. Then `knight` builds the tour of a knight's whole board from
//! small blocks, and `any_graph` gives anything else to the `portfolio` of methods. `complete` finishes a given path.
//! `check` shares no logic with any of them, and sees every tour before it is returned.

mod any_graph;
mod check;
mod complete;
mod find;
mod knight;
mod measure;
mod path;
mod portfolio;
mod spec;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use check::{PathFault, first_wrong_step};
pub use check::{check, closure, warnsdorff_breaks};
pub use find::{Answer, Reason, TourRequest, find, find_within, memory, reason_for_none};
pub(crate) use find::{complete, find_from_any_start};
pub use measure::{Measurer, Measures};
pub use path::SquarePath;
pub use spec::{Origin, Product, TourOutcome, TourSpec, describe};
pub use symmetry::Symmetry;
