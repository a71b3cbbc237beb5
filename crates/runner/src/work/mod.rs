//! How a plan describes its work to the runner.
//!
//! The smallest piece is a [`unit`](mod@unit). A long unit is computed in [`slices`], and short
//! ones may be computed in a [`group`]. Units are listed in a [`batch`] of similar ones, and work
//! that depends on earlier results is listed in the rounds of an [`agenda`].

pub(crate) mod agenda;
mod audit;
pub(crate) mod batch;
pub(crate) mod group;
pub(crate) mod slices;
pub(crate) mod unit;
