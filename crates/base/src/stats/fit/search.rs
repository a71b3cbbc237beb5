//! The search for a model's best parameters: Fisher's scoring, with Marquardt's damping.
//!
//! The *deviance* is twice the log-likelihood that some parameters lose against a model that meets
//! every row. The search goes downhill in it.

use super::matrix::{Matrix, dot};
use super::{Measurement, Model, Unfit};

/// The most steps in one descent.
const MOST_STEPS: usize = 1000;

/// A step that would gain less than this, in units of chi-square, is not worth taking.
const NEGLIGIBLE_GAIN: f64 = 1e-14;

/// Rounding may end a descent sooner. It has still reached an optimum if the next step would gain
/// less than this.
const GAIN_AT_OPTIMUM: f64 = 1e-6;

/// At an optimum, the next step moves no parameter by more than this share of its size or its
/// error.
const SETTLED_SHARE: f64 = 2e-3;

/// The damping of the first step, the least that it falls to, and that at which the search gives
/// up.
const FIRST_DAMPING: f64 = 1e-3;
const LEAST_DAMPING: f64 = 1e-16;
const MOST_DAMPING: f64 = 1e20;

/// The damping is multiplied by the first after a step that fails, and divided by the second after
/// one that gains.
const DAMPING_RISE: f64 = 4.0;
const DAMPING_FALL: f64 = 10.0;

/// In looking for a start, the errors of rows whose rates are out of range are divided by the first
/// of these, at most as often as the second.
const PULL_FACTOR: f64 = 10.0;
const MOST_PULLS: usize = 12;

/// A count with no failure lets the rate run into 1, where the search can stall, and one with no
/// success lets it run into 0. These ever smaller parts of a count are then added in turn, to keep
/// the rate off the bound until the search has found its way.
const PADDINGS: [f64; 4] = [1e-1, 1e-3, 1e-5, 1e-7];

/// A padded search replaces one that reached an optimum only if its deviance is this much lower.
const CLEAR_IMPROVEMENT: f64 = 1e-3;

/// Values without errors are taken to scatter by at least this share of the sum of their squares.
const LEAST_SCATTER: f64 = 1e-20;

/// A model and what it is fitted to.
pub(super) struct FitSearch<'a> {
    pub model: &'a dyn Model,
    pub measurements: &'a [Measurement],
}

/// Some parameters, with their deviance.
#[derive(Clone, Debug)]
pub(super) struct FitPoint {
    pub parameters: Vec<f64>,
    pub deviance: f64,
}

/// The shape of the log-likelihood around some parameters.
struct LocalShape {
    /// The curvature.
    information: Matrix,
    gradient: Vec<f64>,
}

impl LocalShape {
    /// The step towards the optimum under this damping, or `None` if the curvature has no inverse.
    fn step(&self, damping: f64) -> Option<Vec<f64>> {
        Some(self.information.inverse(damping)?.times(&self.gradient))
    }
}

impl FitSearch<'_> {
    /// The best parameters that can be reached from the `first_guesses`.
    pub fn run(&self, first_guesses: &[f64]) -> Result<FitPoint, Unfit> {
        let lowest = self.descend(self.start(first_guesses)?)?;
        match self.require_optimum(lowest) {
            Err(unfit) if matches!(self.measurements[0], Measurement::Count { .. }) => {
                self.run_padded(first_guesses).map_err(|_| unfit)
            }
            // At 0 or 1, steps are so short that a stall looks like an optimum.
            Ok(direct_point) if self.touches_a_bound(&direct_point) => {
                match self.run_padded(first_guesses) {
                    Ok(padded) if padded.deviance < direct_point.deviance - CLEAR_IMPROVEMENT => {
                        Ok(padded)
                    }
                    _ => Ok(direct_point),
                }
            }
            outcome => outcome,
        }
    }

    /// The lowest point that can be reached from `start`, whether or not it is an optimum.
    pub fn lowest_from(&self, start: FitPoint) -> FitPoint {
        let Ok(direct_point) = self.descend(start.clone()) else { return start };
        if self.touches_a_bound(&direct_point)
            && let Ok(padded) = self.descend_padded(&direct_point.parameters)
            && let Some(unpadded) = self.point_at(padded.parameters)
            && unpadded.deviance < direct_point.deviance
        {
            return unpadded;
        }
        direct_point
    }

    /// These parameters with their deviance, or `None` if they could not have given the
    /// measurements.
    pub fn point_at(&self, parameters: Vec<f64>) -> Option<FitPoint> {
        let rows = self.measurements.iter().enumerate();
        let deviances = rows
            .map(|(row, measurement)| measurement.deviance(self.model.value(&parameters, row)?));
        let deviance = deviances.sum::<Option<f64>>()?;
        Some(FitPoint { parameters, deviance })
    }

    /// Whether the model gives any count a rate that is all but 0 or 1.
    fn touches_a_bound(&self, point: &FitPoint) -> bool {
        for (row, measurement) in self.measurements.iter().enumerate() {
            if matches!(measurement, Measurement::Count { .. })
                && let Some(fitted) = self.model.value(&point.parameters, row)
                && measurement.is_certain(fitted)
            {
                return true;
            }
        }
        false
    }

    fn padded(&self, padding: f64) -> Vec<Measurement> {
        self.measurements.iter().map(|measurement| measurement.padded(padding)).collect()
    }

    /// Descends with each of the [`PADDINGS`] in turn. The deviance is that under the last one.
    fn descend_padded(&self, first_guesses: &[f64]) -> Result<FitPoint, Unfit> {
        let descend_with = |padding: f64, first_guesses: &[f64]| {
            let search = FitSearch { model: self.model, measurements: &self.padded(padding) };
            search.descend(search.start(first_guesses)?)
        };
        let mut point = descend_with(PADDINGS[0], first_guesses)?;
        for &padding in &PADDINGS[1..] {
            point = descend_with(padding, &point.parameters)?;
        }
        Ok(point)
    }

    /// The optimum under the last of the [`PADDINGS`].
    fn run_padded(&self, first_guesses: &[f64]) -> Result<FitPoint, Unfit> {
        let lowest = self.descend_padded(first_guesses)?;
        let [.., least_padding] = PADDINGS;
        let search = FitSearch { model: self.model, measurements: &self.padded(least_padding) };
        search.require_optimum(lowest)
    }

    /// The point, if it is an optimum.
    fn require_optimum(&self, point: FitPoint) -> Result<FitPoint, Unfit> {
        let shape = self.shape_at(&point.parameters)?;
        let covariance = shape.information.inverse(0.0).ok_or(Unfit::Undetermined)?;
        let step = covariance.times(&shape.gradient);
        let unit = self.chi_square_unit(&point);
        let gains_little = dot(&step, &shape.gradient) <= GAIN_AT_OPTIMUM * unit;
        if !gains_little {
            return Err(Unfit::Unsettled);
        }

        // A parameter that runs off to infinity gains ever less, but by steps that do not shrink.
        let is_settled = |index: usize| {
            let error = (covariance.diagonal(index) * unit).sqrt();
            step[index].abs() <= SETTLED_SHARE * point.parameters[index].abs().max(error.min(1.0))
        };
        if (0..step.len()).all(is_settled) { Ok(point) } else { Err(Unfit::Undetermined) }
    }

    /// The point from which to descend, which is normally the `first_guesses`. If they give rates
    /// that could not have given the counts, least squares pulls those rates towards the measured
    /// ones, ever harder.
    fn start(&self, first_guesses: &[f64]) -> Result<FitPoint, Unfit> {
        let mut weighted: Vec<_> =
            self.measurements.iter().copied().map(count_as_weighted).collect();
        let mut parameters = first_guesses.to_vec();
        for _ in 0..MOST_PULLS {
            if let Some(point) = self.point_at(parameters.clone()) {
                return Ok(point);
            }
            let least_squares = FitSearch { model: self.model, measurements: &weighted };
            let start = least_squares.point_at(parameters).ok_or(Unfit::BadStart)?;
            parameters = least_squares.descend(start)?.parameters;

            for (row, pulled) in weighted.iter_mut().enumerate() {
                if let Measurement::Weighted { error, .. } = pulled
                    && !self.is_possible(&parameters, row)
                {
                    *error /= PULL_FACTOR;
                }
            }
        }
        Err(Unfit::NotARate)
    }

    /// Whether these parameters could have given the measurement of one row.
    fn is_possible(&self, parameters: &[f64], row: usize) -> bool {
        let Some(fitted) = self.model.value(parameters, row) else { return false };
        self.measurements[row].deviance(fitted).is_some()
    }

    /// Goes downhill for as long as that gains anything.
    fn descend(&self, mut point: FitPoint) -> Result<FitPoint, Unfit> {
        let mut damping = FIRST_DAMPING;
        for _ in 0..MOST_STEPS {
            let shape = self.shape_at(&point.parameters)?;
            if self.has_nothing_to_gain(&point, &shape) {
                break;
            }
            // More damping gives a shorter step, which is likelier to go downhill.
            point = loop {
                match self.step_down(&point, &shape, damping) {
                    Some(lower) => break lower,
                    None if damping > MOST_DAMPING => return Ok(point),
                    None => damping *= DAMPING_RISE,
                }
            };
            damping = (damping / DAMPING_FALL).max(LEAST_DAMPING);
        }
        Ok(point)
    }

    /// Whether even an undamped step promises too little to be worth taking.
    fn has_nothing_to_gain(&self, point: &FitPoint, shape: &LocalShape) -> bool {
        let Some(step) = shape.step(0.0) else { return false };
        // A gain within the rounding of a long sum cannot be seen, however many steps are tried.
        let rounding = f64::EPSILON * point.deviance * (self.measurements.len() as f64).sqrt();
        dot(&step, &shape.gradient) <= rounding.max(NEGLIGIBLE_GAIN * self.chi_square_unit(point))
    }

    /// The point after one step with this damping, if it is lower.
    fn step_down(&self, from: &FitPoint, shape: &LocalShape, damping: f64) -> Option<FitPoint> {
        let step = shape.step(damping)?;
        let moved = from.parameters.iter().zip(step).map(|(parameter, change)| parameter + change);
        self.point_at(moved.collect()).filter(|next| next.deviance < from.deviance)
    }

    fn shape_at(&self, parameters: &[f64]) -> Result<LocalShape, Unfit> {
        let mut information = Matrix::zero(parameters.len());
        let mut gradient = vec![0.0; parameters.len()];
        for (row, measurement) in self.measurements.iter().enumerate() {
            let (fitted, mut slopes) =
                self.model.with_slopes(parameters, row).ok_or(Unfit::NoSlope)?;
            let error = measurement.error(fitted);
            let miss = (measurement.value() - fitted) / error;
            for (sum, slope) in gradient.iter_mut().zip(&slopes) {
                *sum += miss * (slope / error);
            }

            let weight = measurement.curvature(fitted).sqrt();
            for slope in &mut slopes {
                *slope *= weight;
            }
            information.add_square(&slopes);
        }
        Ok(LocalShape { information, gradient })
    }

    /// The deviance that counts as one unit of chi-square. Values without errors have only their
    /// own scatter to go by, which for an exact law is rounding.
    fn chi_square_unit(&self, point: &FitPoint) -> f64 {
        if !matches!(self.measurements[0], Measurement::Plain(_)) {
            return 1.0;
        }
        let squares: f64 = self.measurements.iter().map(|row| row.value() * row.value()).sum();
        (point.deviance / self.measurements.len() as f64).max(LEAST_SCATTER * squares)
    }
}

/// A count as a rate with an error, which unlike the count rules out no value of the model. Half a
/// success and half a failure are added, so that the error is not 0. Other measurements stay as
/// they are.
fn count_as_weighted(measurement: Measurement) -> Measurement {
    let Measurement::Count { successes, trials } = measurement else { return measurement };
    let value = (successes + 0.5) / (trials + 1.0);
    Measurement::Weighted { value, error: measurement.error(value) }
}
