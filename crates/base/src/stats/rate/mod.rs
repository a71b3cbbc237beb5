//! The interval of one rate.
//!
//! [`strata`] makes an [`estimate`] from counts of successes, and widens it for [`few_events`] and
//! for [`unseen`] strata. [`repeats`] averages estimates of a very small rate, [`total`] adds up
//! estimates that have intervals already, and [`target`] says when there are enough trials.
//! [`bounded`] is for a sample of members that each have a rate of their own.

mod bounded;
pub(super) mod estimate;
mod few_events;
pub(super) mod repeats;
pub(super) mod strata;
pub(super) mod target;
pub(super) mod total;
pub(super) mod unseen;
