//! Single tours: deciding whether one exists, building it, and checking it.
//!
//! [`find`] asks the theorems first. Then it cuts the board into small blocks (`layout`), solves each
//! sort of block by complete search (`puzzle`, `search`) and splices the answers (`joint`, `build`).
//! `complete` finishes a given path. `check` shares no logic with any of them, and sees every tour
//! before it is returned.

mod build;
mod check;
mod complete;
mod find;
mod job;
mod joint;
mod layout;
mod links;
mod path;
mod puzzle;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;
mod wrapped;

pub(crate) use check::{Fault, check, closure, first_wrong_step, warnsdorff_breaks};
pub(crate) use find::{Answer, Method, Reason, Request, complete, find, memory, reason_for_none};
pub(crate) use job::{Job, Outcome, Product, Source, describe, start};
pub(crate) use path::KnightPath;
pub(crate) use symmetry::Symmetry;
