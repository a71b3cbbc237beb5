//! The search for a model's best parameters: Fisher's scoring, with Marquardt's damping.

use libm::log1p;

use super::matrix::{Matrix, dot};
use super::{Measurement, Model, Unfit};

const MOST_STEPS: usize = 1000;

/// What the next step would gain, in units of chi-square, when it is not worth taking; and when
/// the search counts as having arrived, although rounding may stop it from going on.
const NEGLIGIBLE: f64 = 1e-14;
const ARRIVED: f64 = 1e-6;

/// How often the rows whose rates are out of range get more weight, in looking for a start.
const MOST_PULLS: usize = 12;

/// A count with no failure lets the rate run into 1, where the search can stall; likewise with no
/// success. These ever smaller parts of a count then keep it off until it has found its way.
const PADDINGS: [f64; 4] = [1e-1, 1e-3, 1e-5, 1e-7];

impl Measurement {
    pub(super) fn value(self) -> f64 {
        match self {
            Measurement::Count { successes, trials } => successes / trials,
            Measurement::Weighted { value, .. } | Measurement::Plain(value) => value,
        }
    }

    /// Its standard error, if the model's value is `fitted`.
    pub(super) fn error(self, fitted: f64) -> f64 {
        match self {
            // A rate may have been rounded to 0 or 1.
            Measurement::Count { trials, .. } => {
                (fitted.max(1e-280) * (1.0 - fitted).max(1e-16) / trials).sqrt()
            }
            Measurement::Weighted { error, .. } => error,
            Measurement::Plain(_) => 1.0,
        }
    }

    /// The weight of its squared slopes in a step: Fisher's, or more if the count itself bends the
    /// likelihood more sharply, as it does near a rate that it rules out.
    fn curvature(self, fitted: f64) -> f64 {
        let expected = (self.error(fitted) * self.error(fitted)).recip();
        let Measurement::Count { successes, trials } = self else { return expected };
        let part = |count: f64, rate: f64| if count > 0.0 { count / rate / rate } else { 0.0 };
        expected.max(part(successes, fitted) + part(trials - successes, 1.0 - fitted)).min(1e300)
    }

    /// Whether it is a count that says nothing of where a `fitted` rate lies, since its rarer outcome
    /// is all but ruled out.
    pub(super) fn is_certain(self, fitted: f64) -> bool {
        matches!(self, Measurement::Count { trials, .. } if trials * fitted * (1.0 - fitted) < 1e-4)
    }

    fn padded(self, padding: f64) -> Measurement {
        let Measurement::Count { successes, trials } = self else { return self };
        let failures = (trials - successes).max(padding);
        Measurement::Count {
            successes: successes.max(padding),
            trials: successes.max(padding) + failures,
        }
    }

    /// Twice the log-likelihood that `fitted` loses; `None` if it could not have given this.
    fn deviance(self, fitted: f64) -> Option<f64> {
        let miss = self.value() - fitted;
        let deviance = match self {
            Measurement::Count { .. } if !(0.0..=1.0).contains(&fitted) => return None,
            Measurement::Count { successes, trials } => {
                let part =
                    |count: f64, excess: f64| if count > 0.0 { count * log1p(excess) } else { 0.0 };
                2.0 * (part(successes, miss / fitted)
                    + part(trials - successes, -miss / (1.0 - fitted)))
            }
            _ => (miss / self.error(fitted)) * (miss / self.error(fitted)),
        };
        deviance.is_finite().then_some(deviance)
    }
}

/// A model and what it is fitted to.
pub(super) struct Search<'a> {
    pub model: &'a dyn Model,
    pub measurements: &'a [Measurement],
}

/// Some parameters, with their deviance.
pub(super) struct Position {
    pub parameters: Vec<f64>,
    pub deviance: f64,
}

impl Search<'_> {
    /// The best parameters that can be reached from the `first`.
    pub fn run(&self, first: &[f64]) -> Result<Position, Unfit> {
        let direct = self.require_arrival(self.descend(self.start(first)?)?);
        let is_certain = |position: &Position, row: usize| {
            let fitted = self.model.value(&position.parameters, row);
            fitted.is_some_and(|fitted| self.measurements[row].is_certain(fitted))
        };
        match direct {
            Err(unfit) if matches!(self.measurements[0], Measurement::Count { .. }) => {
                self.run_padded(first).map_err(|_| unfit)
            }
            // At 0 or 1, steps are so short that a stall looks like an arrival.
            Ok(position) if (0..self.measurements.len()).any(|row| is_certain(&position, row)) => {
                let is_better = |other: &Position| other.deviance < position.deviance - 1e-3;
                Ok(self.run_padded(first).ok().filter(is_better).unwrap_or(position))
            }
            direct => direct,
        }
    }

    fn run_padded(&self, first: &[f64]) -> Result<Position, Unfit> {
        let (mut parameters, mut outcome) = (first.to_vec(), Err(Unfit::Unsettled));
        for padding in PADDINGS {
            let measurements =
                &Vec::from_iter(self.measurements.iter().map(|it| it.padded(padding)));
            let search = Search { measurements, ..*self };
            let position = search.descend(search.start(&parameters)?)?;
            parameters.clone_from(&position.parameters);
            outcome = search.require_arrival(position);
        }
        outcome
    }

    /// The position, if it is an optimum.
    fn require_arrival(&self, best: Position) -> Result<Position, Unfit> {
        let (information, gradient) = self.slopes(&best.parameters)?;
        let inverse = information.inverse(0.0).ok_or(Unfit::Undetermined)?;
        let (step, unit) = (inverse.times(&gradient), self.unit(&best));
        // A parameter that runs off to infinity gains ever less, but by steps that do not shrink.
        let is_settled = |at: usize| {
            let error = (inverse.diagonal(at) * unit).sqrt();
            step[at].abs() <= 2e-3 * best.parameters[at].abs().max(error.min(1.0))
        };
        match dot(&step, &gradient) <= ARRIVED * unit {
            true if (0..step.len()).all(is_settled) => Ok(best),
            true => Err(Unfit::Undetermined),
            false => Err(Unfit::Unsettled),
        }
    }

    fn position(&self, parameters: Vec<f64>) -> Option<Position> {
        let rows = self.measurements.iter().enumerate();
        let deviances = rows.map(|(row, it)| it.deviance(self.model.value(&parameters, row)?));
        Some(Position { deviance: deviances.sum::<Option<f64>>()?, parameters })
    }

    /// The `first` parameters, unless they give rates that could not have given the counts. Least
    /// squares then pulls those rates towards the measured ones.
    fn start(&self, first: &[f64]) -> Result<Position, Unfit> {
        let as_weighted = |measurement: &Measurement| match *measurement {
            Measurement::Count { successes, trials } => {
                let value = (successes + 0.5) / (trials + 1.0);
                Measurement::Weighted { value, error: measurement.error(value) }
            }
            other => other,
        };
        let mut weighted = Vec::from_iter(self.measurements.iter().map(as_weighted));
        let mut parameters = first.to_vec();
        for _ in 0..MOST_PULLS {
            if let Some(position) = self.position(parameters.clone()) {
                return Ok(position);
            }
            let search = Search { measurements: &weighted, ..*self };
            parameters =
                search.descend(search.position(parameters).ok_or(Unfit::BadStart)?)?.parameters;
            for (row, (pulled, own)) in weighted.iter_mut().zip(self.measurements).enumerate() {
                if let Measurement::Weighted { error, .. } = pulled
                    && self.model.value(&parameters, row).and_then(|it| own.deviance(it)).is_none()
                {
                    *error /= 10.0;
                }
            }
        }
        Err(Unfit::NotARate)
    }

    /// Goes downhill for as long as that gains anything.
    fn descend(&self, mut position: Position) -> Result<Position, Unfit> {
        let mut damping = 1e-3;
        for _ in 0..MOST_STEPS {
            let (information, gradient) = self.slopes(&position.parameters)?;
            let step = |damping: f64| Some(information.inverse(damping)?.times(&gradient));
            let gain = step(0.0).map(|step| dot(&step, &gradient));
            if gain.is_some_and(|gain| gain <= NEGLIGIBLE * self.unit(&position)) {
                break;
            }
            position = loop {
                let moved = |step: Vec<f64>| {
                    self.position(
                        position.parameters.iter().zip(step).map(|(a, b)| a + b).collect(),
                    )
                };
                match step(damping).and_then(moved).filter(|it| it.deviance < position.deviance) {
                    Some(lower) => break lower,
                    None if damping > 1e20 => return Ok(position),
                    None => damping *= 4.0,
                }
            };
            damping = (damping / 10.0).max(1e-16);
        }
        Ok(position)
    }

    /// The curvature and the gradient of the log-likelihood.
    fn slopes(&self, parameters: &[f64]) -> Result<(Matrix, Vec<f64>), Unfit> {
        let mut information = Matrix::zero(parameters.len());
        let mut gradient = vec![0.0; parameters.len()];
        for (row, measurement) in self.measurements.iter().enumerate() {
            let (fitted, mut slopes) =
                self.model.with_slopes(parameters, row).ok_or(Unfit::NoSlope)?;
            let (error, weight) = (measurement.error(fitted), measurement.curvature(fitted).sqrt());
            let miss = (measurement.value() - fitted) / error;
            gradient
                .iter_mut()
                .zip(&slopes)
                .for_each(|(sum, slope)| *sum += miss * (slope / error));
            slopes.iter_mut().for_each(|slope| *slope *= weight);
            information.add_square(&slopes);
        }
        Ok((information, gradient))
    }

    /// The deviance that counts as one unit of chi-square. Values without errors have only their
    /// own scatter to go by, which for an exact law is rounding.
    fn unit(&self, position: &Position) -> f64 {
        if !matches!(self.measurements[0], Measurement::Plain(_)) {
            return 1.0;
        }
        let squares: f64 = self.measurements.iter().map(|it| it.value() * it.value()).sum();
        (position.deviance / self.measurements.len() as f64).max(1e-20 * squares)
    }
}
