//! Fitting a model by binomial likelihood or least squares, with intervals by the profile
//! likelihood.
//!
//! A [`Problem`] has a [`Measurement`] for each row. `search` finds the best parameters, and
//! `profile` the interval of any function of them. Whether the model fits is tested by `chi_square`
//! if the rows' errors are known, and by `patterns` if they are not. A row's *miss* is its
//! measurement less the model's value.
//!
//! Every sum is taken in the order of the rows and every function is `libm`'s, so a fit has the
//! same bits on every machine.

mod chi_square;
mod dependence;
mod matrix;
mod measurement;
mod patterns;
mod problem;
mod profile;
mod runs;
mod search;

use std::collections::BTreeMap;

pub use dependence::{Clustering, Observation, allow_for_clusters};
use matrix::{Matrix, dot};
pub use measurement::Measurement;
pub use problem::{Model, Parameter, Problem, Quantity, Unfit, Widening};
use profile::{Profile, ProfileEnd};
use search::{FitPoint, FitSearch};

use super::critical_value;

/// A model is called wrong if its p-value is below this.
pub const MISFIT_LEVEL: f64 = 0.01;

/// The relative error that is accepted in the distance to an end of an interval, for a table.
const TABLE_TOLERANCE: f64 = 1e-7;

/// The same for a drawing.
const DRAWING_TOLERANCE: f64 = 5e-3;

/// A miss below this share of the largest value is taken as rounding.
const ROUNDING_OF_MISSES: f64 = 1e-9;

/// An interval that reaches less than this share of its value has no profile to follow.
const ROUNDING_OF_ENDS: f64 = 1e-12;

/// How far the rows lie from the model.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// The number of rows less the number of parameters.
    pub freedom: usize,
    /// Twice the log-likelihood that the model loses against one that meets every row.
    pub deviance: f64,
    /// Pearson's statistic: the sum of the squared misses, each in its standard errors.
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
    /// The model's value.
    fitted: f64,
    /// The measurement less the fitted value, in standard errors.
    miss: f64,
    /// The model's derivative by each parameter, in standard errors.
    slopes: Vec<f64>,
}

/// Where the size of the errors comes from.
#[derive(Clone, Copy, Debug)]
enum ErrorScale {
    /// The rows have the errors that their measurements imply.
    Known,
    /// The rows have known errors, but their variance is `scatter` times as great as those imply.
    Widened { scatter: f64 },
    /// The rows have no errors of their own, and `scatter` is the variance of their misses.
    Unknown { scatter: f64 },
    /// The law is exact, and its misses are rounding.
    Rounding { scatter: f64 },
}

/// A model's best parameters, with what is needed to give intervals to any function of them.
#[derive(Clone, Debug)]
pub struct Fit {
    pub misfit: Misfit,
    best: FitPoint,
    rows: Vec<FittedRow>,
    /// The inverse of the information matrix, with every error as its measurement implies.
    covariance: Matrix,
    errors: ErrorScale,
    /// How many standard errors an interval would reach to each side if it were symmetric.
    reach: f64,
}

impl Fit {
    /// Finds the best parameters, and tests whether the model fits.
    pub fn new(model: &dyn Model, problem: &Problem<'_>) -> Result<Fit, Unfit> {
        let Problem { observations, first_guesses, confidence, widening, .. } = *problem;
        let measurements: Vec<_> = observations.iter().map(|row| row.measurement).collect();
        let is_plain = matches!(measurements.first(), Some(Measurement::Plain(_)));
        let freedom =
            measurements.len().checked_sub(first_guesses.len()).ok_or(Unfit::TooFewRows)?;
        if freedom == 0 && (is_plain || widening == Widening::Always) {
            return Err(Unfit::TooFewRows);
        }
        let best = FitSearch { model, measurements: &measurements }.run(first_guesses)?;
        let rows = fitted_rows(model, observations, &best.parameters)?;
        let mut information = Matrix::zero(first_guesses.len());
        for row in &rows {
            information.add_square(&row.slopes);
        }
        let covariance = information.inverse(0.0).ok_or(Unfit::Undetermined)?;

        let chi_square =
            rows.iter().map(|row| row.miss * row.miss / row.observation.inflation).sum();
        let misfit = Misfit { freedom, deviance: best.deviance, chi_square, p_value: None };
        let mut fit =
            Fit { misfit, best, rows, covariance, errors: ErrorScale::Known, reach: confidence.z };
        if is_plain {
            fit.judge_by_pattern(problem);
        } else if freedom > 0 {
            fit.judge_by_size(problem);
        }
        Ok(fit)
    }

    /// Tests a fit to values without errors, whose misses can show only a pattern.
    fn judge_by_pattern(&mut self, problem: &Problem<'_>) {
        let values = self.rows.iter().map(|row| row.observation.measurement.value().abs());
        let rounding = ROUNDING_OF_MISSES * values.fold(0.0, f64::max);
        let freedom = self.misfit.freedom as f64;
        let scatter = self.misfit.chi_square / freedom;
        self.reach = critical_value(freedom, problem.confidence);
        if self.rows.iter().all(|row| row.miss.abs() <= rounding) {
            self.errors = ErrorScale::Rounding { scatter };
            return;
        }
        self.errors = ErrorScale::Unknown { scatter };
        // One degree of freedom allows just one pattern of misses, whatever the data.
        if self.misfit.freedom > 1 {
            self.misfit.p_value = Some(patterns::test(&self.rows, problem.inputs, rounding));
        }
    }

    /// Tests a fit to values with known errors, and widens its intervals if that is called for.
    fn judge_by_size(&mut self, problem: &Problem<'_>) {
        let test = chi_square::test(&self.rows, &self.covariance);
        self.misfit.p_value = Some(test.p_value);
        let should_widen = match problem.widening {
            Widening::Never => false,
            Widening::OnMisfit => test.p_value < MISFIT_LEVEL,
            Widening::Always => true,
        };
        if should_widen {
            self.errors = ErrorScale::Widened { scatter: test.scatter };
            self.reach = critical_value(test.freedom as f64, problem.confidence);
        }
    }

    /// The best parameters.
    pub fn parameters(&self) -> &[f64] {
        &self.best.parameters
    }

    /// A quantity with its interval, or `None` if it has no value or no slope. The `model` must be
    /// the one that was fitted.
    pub fn infer(&self, model: &dyn Model, quantity: &dyn Quantity) -> Option<Inference> {
        self.infer_within(TABLE_TOLERANCE, model, quantity)
    }

    /// What [`Fit::infer`] gives, but only as accurately as a drawing needs, which is several times
    /// quicker.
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
        let is_within_rounding = matches!(self.errors, ErrorScale::Rounding { .. })
            || distance <= ROUNDING_OF_ENDS * value.abs();

        let end = |symmetric_distance: f64| {
            if is_within_rounding {
                let parameters = self.parameters().to_vec();
                return ProfileEnd { parameters, value: Some(value + symmetric_distance) };
            }
            let profile = Profile {
                search: FitSearch { model, measurements },
                best: &self.best,
                quantity,
                value,
                error: nominal_variance.sqrt(),
                direction: sensitivity.iter().map(|part| part / nominal_variance).collect(),
                symmetric_distance,
                tolerance,
            };
            profile.end()
        };
        let low = end(-distance);
        let high = end(distance);
        let extremes = vec![low.parameters, high.parameters];
        Some(Inference { value, standard_error, low: low.value, high: high.value, extremes })
    }

    /// The variance of a quantity, given the covariance times its slopes. Each row moves the
    /// quantity by its own miss, and the moves of the rows of one stream are added as if all went
    /// one way.
    fn variance(&self, sensitivity: &[f64]) -> f64 {
        let mut if_independent = 0.0;
        let mut streams: BTreeMap<usize, f64> = BTreeMap::new();
        for FittedRow { observation, slopes, .. } in &self.rows {
            let deviation = dot(sensitivity, slopes).abs() * observation.inflation.sqrt();
            if_independent += deviation * deviation;
            *streams.entry(observation.stream).or_default() += deviation;
        }
        let if_correlated: f64 = streams.values().map(|deviation| deviation * deviation).sum();
        match self.errors {
            ErrorScale::Known => if_correlated,
            ErrorScale::Widened { scatter } => if_correlated.max(scatter * if_independent),
            ErrorScale::Unknown { scatter } | ErrorScale::Rounding { scatter } => {
                scatter * if_correlated
            }
        }
    }
}

/// The rows at the best `parameters`. It fails if too few of them say anything about the
/// parameters.
fn fitted_rows(
    model: &dyn Model,
    observations: &[Observation],
    parameters: &[f64],
) -> Result<Vec<FittedRow>, Unfit> {
    let mut rows = Vec::new();
    let mut informative_rows = 0;
    for (row, &observation) in observations.iter().enumerate() {
        let measurement = observation.measurement;
        let (fitted, slopes) = model.with_slopes(parameters, row).ok_or(Unfit::NoSlope)?;
        let mut error = measurement.error(fitted);
        let miss = (measurement.value() - fitted) / error;
        if let Measurement::Count { trials, .. } = measurement
            && measurement.is_certain(fitted)
        {
            // At 0 or 1 a rate would seem to be known exactly, but it is known only to about one
            // count.
            error = 1.0 / trials;
        } else {
            informative_rows += 1;
        }
        let slopes = slopes.iter().map(|slope| slope / error).collect();
        rows.push(FittedRow { observation, fitted, miss, slopes });
    }
    if informative_rows < parameters.len() { Err(Unfit::Undetermined) } else { Ok(rows) }
}

#[cfg(test)]
mod tests;
