//! Fitting a model by binomial likelihood or least squares, with intervals by the profile likelihood.
//!
//! Every sum is taken in the order of the rows and every function is `libm`'s, so a fit has the
//! same bits on every machine.

mod chi_square;
mod dependence;
mod matrix;
mod measurement;
mod patterns;
mod profile;
mod runs;
mod search;

use std::collections::BTreeMap;

pub use dependence::{Clustering, Observation, allow_for_clusters};
use matrix::{Matrix, dot};
pub use measurement::Measurement;
use profile::{End, Profile};
use search::{Position, Search};

use super::{Confidence, critical_value};

/// A model is called wrong if its p-value is below this.
pub const MISFIT_LEVEL: f64 = 0.01;

/// The relative error that is accepted in the distance to an end of an interval, in a table and in a drawing.
const TABLE_TOLERANCE: f64 = 1e-7;
const DRAWING_TOLERANCE: f64 = 5e-3;

/// A function of some parameters, at each of some rows. It is `None` where it is undefined.
pub trait Model {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64>;

    /// The value, and its derivative by each parameter.
    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)>;
}

/// A function of the parameters whose interval is wanted.
pub trait Quantity {
    /// The value, and its derivative by each parameter.
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)>;
}

/// The parameter at this place.
pub struct Parameter(pub usize);

impl Quantity for Parameter {
    fn with_slopes(&self, parameters: &[f64]) -> Option<(f64, Vec<f64>)> {
        let slopes = (0..parameters.len()).map(|place| f64::from(place == self.0));
        Some((parameters[self.0], slopes.collect()))
    }
}

/// When intervals grow with a scatter that is beyond chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widening {
    Never,
    OnMisfit,
    Always,
}

/// What a model is fitted to, and how.
pub struct Problem<'a> {
    /// Neighbours should be alike in the model's inputs, since sparse counts are tested together.
    pub observations: &'a [Observation],
    /// The model's inputs that are numbers, each with a value for every row.
    pub inputs: &'a [Vec<f64>],
    /// The parameters from which the search starts.
    pub first: &'a [f64],
    pub confidence: Confidence,
    pub widening: Widening,
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    TooFewRows,
    BadStart,
    NoSlope,
    NotARate,
    Undetermined,
    Unsettled,
}

impl Unfit {
    /// The cause, and then the fix.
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

/// How far the rows lie from the model.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// The rows less the parameters.
    pub freedom: usize,
    pub deviance: f64,
    /// Pearson's: the sum of the squared misses, each in its standard errors.
    pub chi_square: f64,
    /// The chance of so poor a fit, if the model is right.
    pub p_value: Option<f64>,
}

/// A quantity at the best parameters, with its interval.
#[derive(Clone, Debug)]
pub struct Inference {
    pub value: f64,
    pub standard_error: f64,
    /// An end is `None` if the data do not bound the quantity on that side.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The parameters at the ends.
    pub extremes: Vec<Vec<f64>>,
}

/// A row at the best parameters.
#[derive(Clone, Debug)]
struct FittedRow {
    observation: Observation,
    fitted: f64,
    /// The measurement less the fitted value, and the model's derivatives; both in standard errors.
    miss: f64,
    slopes: Vec<f64>,
}

/// Where the size of the errors comes from.
#[derive(Clone, Copy, Debug)]
enum Errors {
    Known,
    /// They are known, but the rows' variance is this many times as great.
    Widened {
        scatter: f64,
    },
    /// Only the variance of the misses tells.
    Unknown {
        scatter: f64,
    },
    /// The law is exact, and its misses are rounding.
    Rounding {
        scatter: f64,
    },
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub misfit: Misfit,
    best: Position,
    rows: Vec<FittedRow>,
    /// The inverse of the information, which takes every error to be as its measurement implies.
    covariance: Matrix,
    errors: Errors,
    /// How many standard errors an interval would reach to each side if it were symmetric.
    reach: f64,
}

impl Fit {
    pub fn new(model: &dyn Model, problem: &Problem<'_>) -> Result<Fit, Unfit> {
        let Problem { observations, first, confidence, widening, .. } = *problem;
        let measurements: Vec<_> = observations.iter().map(|row| row.measurement).collect();
        let is_plain = matches!(measurements.first(), Some(Measurement::Plain(_)));
        let freedom = measurements.len().checked_sub(first.len()).ok_or(Unfit::TooFewRows)?;
        if freedom == 0 && (is_plain || widening == Widening::Always) {
            return Err(Unfit::TooFewRows);
        }
        let best = Search { model, measurements: &measurements }.run(first)?;
        let rows = fitted_rows(model, observations, &best.parameters)?;
        let mut information = Matrix::zero(first.len());
        for row in &rows {
            information.add_square(&row.slopes);
        }
        let covariance = information.inverse(0.0).ok_or(Unfit::Undetermined)?;

        let chi_square =
            rows.iter().map(|row| row.miss * row.miss / row.observation.inflation).sum();
        let misfit = Misfit { freedom, deviance: best.deviance, chi_square, p_value: None };
        let mut fit =
            Fit { misfit, best, rows, covariance, errors: Errors::Known, reach: confidence.z };
        if is_plain {
            fit.judge_by_pattern(problem);
        } else if freedom > 0 {
            fit.judge_by_size(problem);
        }
        Ok(fit)
    }

    fn judge_by_pattern(&mut self, problem: &Problem<'_>) {
        let values = self.rows.iter().map(|row| row.observation.measurement.value().abs());
        let rounding = 1e-9 * values.fold(0.0, f64::max);
        let freedom = self.misfit.freedom as f64;
        let scatter = self.misfit.chi_square / freedom;
        self.reach = critical_value(freedom, problem.confidence);
        if self.rows.iter().all(|row| row.miss.abs() <= rounding) {
            self.errors = Errors::Rounding { scatter };
            return;
        }
        self.errors = Errors::Unknown { scatter };
        // One degree of freedom allows just one pattern of misses, whatever the data.
        if self.misfit.freedom > 1 {
            self.misfit.p_value = Some(patterns::test(&self.rows, problem.inputs, rounding));
        }
    }

    fn judge_by_size(&mut self, problem: &Problem<'_>) {
        let test = chi_square::test(&self.rows, &self.covariance);
        self.misfit.p_value = Some(test.p_value);
        let widens = match problem.widening {
            Widening::Never => false,
            Widening::OnMisfit => test.p_value < MISFIT_LEVEL,
            Widening::Always => true,
        };
        if widens {
            self.errors = Errors::Widened { scatter: test.scatter };
            self.reach = critical_value(test.freedom as f64, problem.confidence);
        }
    }

    pub fn parameters(&self) -> &[f64] {
        &self.best.parameters
    }

    /// The `model` must be the one that was fitted. `None` if the quantity has no value or no slope.
    pub fn infer(&self, model: &dyn Model, quantity: &dyn Quantity) -> Option<Inference> {
        self.infer_within(TABLE_TOLERANCE, model, quantity)
    }

    /// The same, but only as accurately as a drawing needs, which is several times quicker.
    pub fn infer_roughly(&self, model: &dyn Model, quantity: &dyn Quantity) -> Option<Inference> {
        self.infer_within(DRAWING_TOLERANCE, model, quantity)
    }

    fn infer_within(
        &self,
        tolerance: f64,
        model: &dyn Model,
        quantity: &dyn Quantity,
    ) -> Option<Inference> {
        let (value, slopes) = quantity.with_slopes(self.parameters())?;
        let sensitivity = self.covariance.times(&slopes);
        let nominal_variance = dot(&slopes, &sensitivity);
        let standard_error = self.variance(&sensitivity).sqrt();
        let distance = self.reach * standard_error;
        let measurements =
            &self.rows.iter().map(|row| row.observation.measurement).collect::<Vec<_>>();
        let end = |usual_distance: f64| {
            // Within rounding there is no profile to follow.
            if matches!(self.errors, Errors::Rounding { .. }) || distance <= 1e-12 * value.abs() {
                let parameters = self.parameters().to_vec();
                return End { parameters, value: Some(value + usual_distance) };
            }
            let profile = Profile {
                search: Search { model, measurements },
                best: &self.best,
                quantity,
                value,
                error: nominal_variance.sqrt(),
                direction: sensitivity.iter().map(|part| part / nominal_variance).collect(),
                usual_distance,
                tolerance,
            };
            profile.end()
        };
        let low = end(-distance);
        let high = end(distance);
        let extremes = vec![low.parameters, high.parameters];
        Some(Inference { value, standard_error, low: low.value, high: high.value, extremes })
    }

    /// The variance of a quantity, given the covariance times its slopes. Each row moves the quantity
    /// by its own miss, and the moves of the rows of one stream are added as if all went one way.
    fn variance(&self, sensitivity: &[f64]) -> f64 {
        let mut apart = 0.0;
        let mut streams: BTreeMap<usize, f64> = BTreeMap::new();
        for FittedRow { observation, slopes, .. } in &self.rows {
            let deviation = dot(sensitivity, slopes).abs() * observation.inflation.sqrt();
            apart += deviation * deviation;
            *streams.entry(observation.stream).or_default() += deviation;
        }
        let together: f64 = streams.values().map(|deviation| deviation * deviation).sum();
        match self.errors {
            Errors::Known => together,
            Errors::Widened { scatter } => together.max(scatter * apart),
            Errors::Unknown { scatter } | Errors::Rounding { scatter } => scatter * together,
        }
    }
}

fn fitted_rows(
    model: &dyn Model,
    observations: &[Observation],
    parameters: &[f64],
) -> Result<Vec<FittedRow>, Unfit> {
    let mut rows = Vec::new();
    let mut informative = 0;
    for (row, &observation) in observations.iter().enumerate() {
        let measurement = observation.measurement;
        let (fitted, slopes) = model.with_slopes(parameters, row).ok_or(Unfit::NoSlope)?;
        let mut error = measurement.error(fitted);
        let miss = (measurement.value() - fitted) / error;
        match measurement {
            // At 0 or 1 a rate would seem to be known exactly. It is known to about one count.
            Measurement::Count { trials, .. } if measurement.is_certain(fitted) => {
                error = 1.0 / trials
            }
            _ => informative += 1,
        }
        let slopes = slopes.iter().map(|slope| slope / error).collect();
        rows.push(FittedRow { observation, fitted, miss, slopes });
    }
    if informative < parameters.len() { Err(Unfit::Undetermined) } else { Ok(rows) }
}

#[cfg(test)]
mod tests;
