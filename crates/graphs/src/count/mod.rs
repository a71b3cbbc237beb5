//! The exact numbers of tours.
//!
//! Counts are of undirected tours unless they say otherwise. A closed tour has no first square, and
//! the open tours include the paths that could be closed.
//!
//! A [`Counter`] is the method that was chosen for one graph:
//!
//! - [`Strip`] sweeps a narrow rectangle of the knight's, row by row.
//! - [`Halves`] cuts a wider rectangle in two and combines the halves.
//! - [`Frontier`] sweeps any graph whose vertices have a narrow order.
//! - [`OneByOne`] searches any graph that has few tours.
//!
//! The first three finish one vertex at a time (`step`), and merge the partial tours that can be
//! completed in the same ways (`state`). For open tours they add an *apex*, an extra vertex that is
//! next to every square, because an open tour is a cycle through it.
//!
//! [`Backtracking`] counts the tours from each start, and [`SymmetricTours`] those with a symmetry.

mod any_graph;
mod backtrack;
mod counter;
mod frontier;
mod halves;
mod small_board;
mod state;
mod step;
mod sweep;
mod symmetric;

pub use any_graph::{GraphTours, OneByOne};
pub use backtrack::Backtracking;
pub use counter::{Cost, CountMethod, Counter, ESTIMATE_THEM, directed};
pub use frontier::Frontier;
pub(crate) use frontier::greedy_order;
pub use halves::Halves;
pub(crate) use state::{DegreeLimits, Degrees, PathState, SLOTS, Slot};
pub use sweep::{Strip, SweepState};
pub use symmetric::{Isometry, SymmetricTours};
