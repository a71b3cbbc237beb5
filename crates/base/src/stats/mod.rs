//! Statistics of rates, and fits. Nothing here knows of chess.

mod confidence;
mod contrast;
#[cfg(test)]
mod coverage_tests;
mod display;
mod few_events;
mod fit;
mod holm;
mod interval;
mod proportion;
#[cfg(test)]
mod rare_tests;
mod ratio;
mod repeats;
#[cfg(test)]
mod sampled_tests;
mod strata;
mod student;
mod target;
mod total;
mod unseen;
mod verdict;

pub use confidence::Confidence;
pub use contrast::{Contrast, Pool, ROUNDING};
pub use display::{is_extreme, show_ends, show_interval, show_points, show_probability, show_rate};
pub use fit::{
    Clustering, Fit, Inference, MISFIT_LEVEL, Measurement, Misfit, Model, Observation, Parameter,
    Problem, Quantity, Unfit, Widening, allow_for_clusters,
};
pub use holm::holm;
pub use interval::Estimate;
pub use proportion::Proportion;
pub use ratio::{FailurePairs, Ratio, Weight};
pub use repeats::MeanOfRepeats;
pub use strata::{Design, Strata};
pub(crate) use student::{critical_value, two_sided_tail};
pub use target::{Target, looks};
pub use total::{Sample, Total};
pub use verdict::{LEAST_P_VALUE, Verdict};
