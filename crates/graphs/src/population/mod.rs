//! Sweeps that keep only a population of partial tours, for graphs too wide to keep them all.
//!
//! Like the exact [count](crate::count), they finish one vertex at a time, and see each tour as a cycle.
//! `order` and `schedule` give the steps. `beliefs` judge what the future of a partial tour is worth, and
//! `guide` how each step changes that. `history` remembers the choices, so that whole tours can be read
//! back.
//!
//! - `sampler` keeps random partial tours. It estimates the number of tours, and draws typical ones.
//! - `beam` keeps the most promising, in search of a tour with the most or the fewest of some `pairs`.

mod beam;
mod beliefs;
mod guide;
mod history;
pub(crate) mod order;
mod pairs;
mod sampler;
mod schedule;
#[cfg(test)]
mod tests;

pub(crate) use beam::{Beam, BeamOutcome, ScoredCycle};
pub(crate) use pairs::EdgePair;
pub(crate) use sampler::{Sampler, Survivors};
pub(crate) use schedule::Schedule;
