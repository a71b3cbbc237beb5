//! Statistics of rates, and fits. Nothing here knows of chess.

mod confidence;
mod contrast;
mod display;
mod fit;
mod holm;
mod interval;
mod proportion;
#[cfg(test)]
mod rare_tests;
mod ratio;
mod repeats;
mod student;
mod target;
mod total;
mod unseen;
mod verdict;

pub(crate) use confidence::Confidence;
pub(crate) use contrast::{Contrast, Pool, ROUNDING};
pub(crate) use display::{is_extreme, show_interval, show_points, show_probability, show_rate};
pub(crate) use fit::{Fit, Measurement, Misfit, Model, Unfit};
pub(crate) use holm::holm;
pub(crate) use interval::{Design, Estimate, Strata};
pub(crate) use proportion::Proportion;
pub(crate) use ratio::{FailurePairs, Ratio, Weight};
pub(crate) use repeats::mean_of_repeats;
pub(crate) use student::{critical_value, two_sided_tail};
pub(crate) use target::{Target, looks};
pub(crate) use total::{Sample, Total};
pub(crate) use verdict::{LEAST_P_VALUE, Verdict};
