//! Statistics of rates, and fits of models.
//!
//! A *rate* is the share of some trials that succeed. Trials are often made in *strata*, groups
//! whose true rates may differ, and the strata may themselves be a sample.
//!
//! - `rate` gives one rate its interval: see [`Strata`], [`MeanOfRepeats`] and [`Total`].
//! - `comparison` compares two rates: see [`Contrast`] and [`FailurePairs`].
//! - `fit` fits a model to many rows: see [`Fit`].
//! - `distributions` has the tails and quantiles that those need, and `display` writes rates.
//!
//! The three modules of tests measure how often the intervals hold rates that are known exactly.

mod comparison;
mod confidence;
#[cfg(test)]
mod coverage_tests;
mod display;
mod distributions;
mod fit;
mod proportion;
#[cfg(test)]
mod rare_tests;
mod rate;
#[cfg(test)]
mod sampled_tests;
mod weighted_mean;

pub use comparison::contrast::{Contrast, Pool, ROUNDING};
pub use comparison::holm::holm;
pub use comparison::ratio::{FailurePairs, Ratio, Weight};
pub use comparison::verdict::{LEAST_P_VALUE, Verdict};
pub use confidence::Confidence;
pub use display::{is_extreme, show_ends, show_interval, show_points, show_probability, show_rate};
use distributions::student::{critical_value, two_sided_tail};
pub use fit::{
    Clustering, Fit, Inference, MISFIT_LEVEL, Measurement, Misfit, Model, Observation, Parameter,
    Problem, Quantity, Unfit, Widening, allow_for_clusters,
};
pub use proportion::Proportion;
pub use rate::estimate::Estimate;
pub use rate::repeats::MeanOfRepeats;
pub use rate::strata::{Design, Strata};
pub use rate::target::{Target, looks};
pub use rate::total::{Sample, Total};
pub use weighted_mean::WeightedMean;
