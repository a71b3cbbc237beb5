//! Single tours: deciding whether one exists, building it, and checking it.
//!
//! [`find`] asks the theorems first. Then it cuts a knight's board into small blocks (`partition`),
//! solves each sort of block by complete search (`problem`) and splices the answers (`joint`,
//! `build`). `any_graph` searches all else whole, and `complete` finishes a given path.
//! `check` shares no logic with any of them, and sees
//! every tour before it is returned.

mod any_graph;
mod build;
mod check;
mod complete;
mod find;
mod joint;
mod links;
mod measure;
mod partition;
mod path;
mod problem;

mod spec;
mod symmetry;
#[cfg(test)]
mod tests;
mod wrapped;

pub(crate) use check::{PathFault, first_wrong_step};
pub use check::{check, closure, warnsdorff_breaks};
pub(crate) use find::{Answer, complete, find_from_any_start};
pub use find::{Reason, TourRequest, find, memory, reason_for_none};
pub use measure::{Measurer, Measures};
pub use path::SquarePath;
pub use spec::{Origin, Product, TourOutcome, TourSpec, describe};
pub use symmetry::Symmetry;
