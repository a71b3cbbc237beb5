//! What a caller gives to a fit, and the reasons for which it may get none.

use super::Observation;
use crate::stats::Confidence;

/// A function of some parameters, at each of some rows. It is `None` where it is undefined.
pub trait Model {
    /// The value at one row.
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64>;

    /// The value, and its derivative by each parameter.
    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)>;
}

/// A function of the parameters whose interval is wanted.
pub trait Quantity {
    /// The value, and its derivative by each parameter.
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)>;
}

/// The quantity that is simply the parameter with this index.
pub struct Parameter(pub usize);

impl Quantity for Parameter {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        let Parameter(chosen) = *self;
        let slopes = (0..parameters.len()).map(|index| f64::from(index == chosen));
        Some((parameters[chosen], slopes.collect()))
    }
}

/// When to widen intervals to match a scatter of the rows that is beyond chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widening {
    Never,
    /// Only if the model's p-value is below [`MISFIT_LEVEL`](super::MISFIT_LEVEL).
    OnMisfit,
    Always,
}

/// What a model is fitted to, and how.
pub struct Problem<'a> {
    /// The rows. Neighbouring rows should be alike in the model's inputs, since sparse counts are
    /// tested together with their neighbours.
    pub observations: &'a [Observation],
    /// The model's inputs that are numbers, each with a value for every row.
    pub inputs: &'a [Vec<f64>],
    /// The parameters from which the search starts.
    pub first_guesses: &'a [f64],
    pub confidence: Confidence,
    pub widening: Widening,
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// The rows leave too few degrees of freedom.
    TooFewRows,
    /// The model has no value at the first parameters.
    BadStart,
    /// The model has no finite derivative somewhere on the way.
    NoSlope,
    /// The rows are counts, and the model cannot be brought between 0 and 1.
    NotARate,
    /// No single, finite set of parameters is best.
    Undetermined,
    /// The search ended before it reached an optimum.
    Unsettled,
}

impl Unfit {
    /// The cause and then the fix, for a message.
    pub fn explain(self) -> &'static str {
        match self {
            Unfit::TooFewRows => {
                "there are too few rows for its parameters; check `where`, or use fewer"
            }
            Unfit::BadStart => "the model has no value at the first `params`; start from others",
            Unfit::NoSlope => "the model has no finite slope on the way; start from other `params`",
            Unfit::NotARate => {
                "the model cannot be brought between 0 and 1; start from other `params`, or use one that is a rate"
            }
            Unfit::Undetermined => {
                "the rows do not determine every parameter; use fewer, or start from other `params`"
            }
            Unfit::Unsettled => "the search does not settle; start from other `params`",
        }
    }
}
