//! The search for a model's best parameters: Fisher's scoring, with Marquardt's damping.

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

/// A model and what it is fitted to.
pub(super) struct Search<'a> {
    pub model: &'a dyn Model,
    pub measurements: &'a [Measurement],
}

/// Some parameters, with their deviance.
#[derive(Clone, Debug)]
pub(super) struct Position {
    pub parameters: Vec<f64>,
    pub deviance: f64,
}

impl Search<'_> {
    /// The best parameters that can be reached from the `first`.
    pub fn run(&self, first: &[f64]) -> Result<Position, Unfit> {
        let direct = self.require_arrival(self.descend(self.start(first)?)?);
        match direct {
            Err(unfit) if matches!(self.measurements[0], Measurement::Count { .. }) => {
                self.run_padded(first).map_err(|_| unfit)
            }
            // At 0 or 1, steps are so short that a stall looks like an arrival.
            Ok(position) if self.touches_a_bound(&position) => {
                let is_better = |other: &Position| other.deviance < position.deviance - 1e-3;
                Ok(self.run_padded(first).ok().filter(is_better).unwrap_or(position))
            }
            direct => direct,
        }
    }

    /// The lowest position that can be reached from this one, whether or not it is an optimum.
    pub fn lowest_from(&self, position: Position) -> Position {
        let Ok(direct) = self.descend(position.clone()) else { return position };
        if !self.touches_a_bound(&direct) {
            return direct;
        }
        let padded = PADDINGS.into_iter().try_fold(direct.parameters.clone(), |first, padding| {
            let measurements = &self.padded(padding);
            let search = Search { measurements, ..*self };
            Ok::<_, Unfit>(search.descend(search.start(&first)?)?.parameters)
        });
        let padded = padded.ok().and_then(|parameters| self.position(parameters));
        padded.filter(|padded| padded.deviance < direct.deviance).unwrap_or(direct)
    }

    fn touches_a_bound(&self, position: &Position) -> bool {
        self.measurements.iter().enumerate().any(|(row, measurement)| {
            matches!(measurement, Measurement::Count { .. })
                && self
                    .model
                    .value(&position.parameters, row)
                    .is_some_and(|fitted| measurement.is_certain(fitted))
        })
    }

    fn padded(&self, padding: f64) -> Vec<Measurement> {
        self.measurements.iter().map(|measurement| measurement.padded(padding)).collect()
    }

    fn run_padded(&self, first: &[f64]) -> Result<Position, Unfit> {
        let mut parameters = first.to_vec();
        let mut outcome = Err(Unfit::Unsettled);
        for padding in PADDINGS {
            let measurements = &self.padded(padding);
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
        let step = inverse.times(&gradient);
        let unit = self.unit(&best);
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

    /// `None` where the model could not have given the measurements.
    pub fn position(&self, parameters: Vec<f64>) -> Option<Position> {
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
        let mut weighted: Vec<_> = self.measurements.iter().map(as_weighted).collect();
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
            // A gain within the rounding of a long sum cannot be seen, however many steps are tried.
            let rounding =
                f64::EPSILON * position.deviance * (self.measurements.len() as f64).sqrt();
            if gain.is_some_and(|gain| gain <= rounding.max(NEGLIGIBLE * self.unit(&position))) {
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
            let error = measurement.error(fitted);
            let weight = measurement.curvature(fitted).sqrt();
            let miss = (measurement.value() - fitted) / error;
            for (sum, slope) in gradient.iter_mut().zip(&slopes) {
                *sum += miss * (slope / error);
            }
            for slope in &mut slopes {
                *slope *= weight;
            }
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
