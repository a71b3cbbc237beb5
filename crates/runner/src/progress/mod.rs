//! How much of a plan is done, and how long the rest will take.
//!
//! An [`outline`] looks over a plan without making all its units. A [`survey`] adds up what the
//! outline shows. A [`forecast`] turns estimates into real time, at a pace that is taken from the
//! journal or from [`timing`] a sample.

pub(crate) mod forecast;
pub(crate) mod outline;
pub(crate) mod survey;
mod timing;
