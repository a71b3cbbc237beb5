//! Statistics of rates. Nothing here knows of chess.

mod contrast;
mod display;
mod holm;
mod interval;
mod proportion;
#[cfg(test)]
mod rare_tests;
mod student;
mod unseen;

pub(crate) use contrast::{Contrast, Pool, ROUNDING};
pub(crate) use display::{is_extreme, show_interval, show_points, show_probability, show_rate};
pub(crate) use holm::holm;
pub(crate) use interval::{Design, Estimate, Strata};
pub(crate) use proportion::Proportion;
pub(crate) use student::{Z_95, critical_value, two_sided_tail};
