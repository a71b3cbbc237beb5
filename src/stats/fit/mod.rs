//! Fitting a model by binomial likelihood or least squares, with Wald's intervals.
//!
//! Every sum is taken in the order of the rows and every function is `libm`'s, so a fit has the
//! same bits on every machine.

mod matrix;
mod misfit;
mod search;

use super::{Confidence, critical_value};
use matrix::{Matrix, dot};
use search::Search;

/// What one row has measured. All the rows of a fit are of one sort.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Measurement {
    Count {
        successes: f64,
        trials: f64,
    },
    /// With its standard error.
    Weighted {
        value: f64,
        error: f64,
    },
    /// Its error is unknown, and the same in every row.
    Plain(f64),
}

/// A function of some parameters, at each of some rows. It is `None` where it is undefined.
pub(crate) trait Model {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64>;

    /// The value, and its derivative by each parameter.
    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)>;
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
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
pub(crate) struct Misfit {
    /// The rows less the parameters.
    pub freedom: usize,
    pub deviance: f64,
    /// Pearson's: the sum of the squared misses, each in its standard errors.
    pub chi_square: f64,
    /// The chance of so poor a fit, if the model is right.
    pub p_value: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub parameters: Vec<f64>,
    pub misfit: Misfit,
    /// A rate is held at 0 or 1 by the data, where intervals are rough.
    pub is_at_a_bound: bool,
    /// How many standard errors an interval reaches to each side.
    pub reach: f64,
    covariance: Matrix,
    is_of_rates: bool,
}

impl Fit {
    /// Searches from the `first` parameters. If it `widens`, errors grow with any scatter that is
    /// beyond chance. Plain values must be in an order along which a wrong model would miss in runs.
    pub fn new(
        model: &dyn Model,
        measurements: &[Measurement],
        first: &[f64],
        (confidence, widens): (Confidence, bool),
    ) -> Result<Fit, Unfit> {
        let is_plain = matches!(measurements.first(), Some(Measurement::Plain(_)));
        let freedom = measurements.len().checked_sub(first.len());
        let freedom =
            freedom.filter(|&it| it > 0 || !(is_plain || widens)).ok_or(Unfit::TooFewRows)?;
        let best = Search { model, measurements }.run(first)?;

        let (mut information, mut misses) = (Matrix::zero(first.len()), Vec::new());
        let mut certain = Vec::new();
        for (row, &measurement) in measurements.iter().enumerate() {
            let (fitted, slopes) =
                model.with_slopes(&best.parameters, row).ok_or(Unfit::NoSlope)?;
            let mut error = measurement.error(fitted);
            misses.push((measurement.value() - fitted) / error);
            if let Measurement::Count { trials, .. } = measurement
                && measurement.is_certain(fitted)
            {
                // At 0 or 1 a rate would seem to be known exactly. It is known to about one count.
                error = 1.0 / trials;
                certain.push((fitted.min(1.0 - fitted), slopes.clone()));
            }
            information.add_square(&Vec::from_iter(slopes.iter().map(|slope| slope / error)));
        }
        if measurements.len() - certain.len() < first.len() {
            return Err(Unfit::Undetermined);
        }
        let chi_square = dot(&misses, &misses);
        let p_value = match is_plain {
            true => runs_test(measurements, &misses),
            false => (freedom > 0).then(|| misfit::chi_square_tail(chi_square, freedom)),
        };
        let scatter = chi_square / freedom as f64;
        let (variance, reach) = match (is_plain, widens) {
            (false, false) => (1.0, confidence.z),
            (true, _) => (scatter, critical_value(freedom as f64, confidence)),
            (false, true) => (scatter.max(1.0), critical_value(freedom as f64, confidence)),
        };
        let mut fit = Fit {
            parameters: best.parameters,
            misfit: Misfit { freedom, deviance: best.deviance, chi_square, p_value },
            is_at_a_bound: false,
            reach,
            covariance: information.inverse(0.0).ok_or(Unfit::Undetermined)?.scaled(variance),
            is_of_rates: matches!(measurements[0], Measurement::Count { .. }),
        };
        fit.is_at_a_bound =
            certain.iter().any(|(room, slopes)| fit.error_of(slopes) > 1e3 * room.max(1e-15));
        Ok(fit)
    }

    /// The standard error of one parameter.
    pub fn error(&self, parameter: usize) -> f64 {
        self.covariance.diagonal(parameter).sqrt()
    }

    /// The standard error of a function of the parameters that has these slopes.
    pub fn error_of(&self, slopes: &[f64]) -> f64 {
        dot(slopes, &self.covariance.times(slopes)).max(0.0).sqrt()
    }

    /// The model's value at a row, and the ends of its interval. Those are the model's own values
    /// where the parameters move it most, so the band of a logistic or exponential curve bends with it.
    pub fn predict(&self, model: &dyn Model, row: usize) -> Option<[f64; 3]> {
        let (value, slopes) = model.with_slopes(&self.parameters, row)?;
        let (error, direction) = (self.error_of(&slopes), self.covariance.times(&slopes));
        let [low, high] = [-self.reach, self.reach].map(|reach| {
            let moved =
                self.parameters.iter().zip(&direction).map(|(at, by)| at + reach * by / error);
            let end = (error > 0.0).then(|| model.value(&Vec::from_iter(moved), row)).flatten();
            let end = end.filter(|end| (end - value) * reach > 0.0);
            end.unwrap_or(value + reach * error)
        });
        Some([value, low, high].map(|it| if self.is_of_rates { it.clamp(0.0, 1.0) } else { it }))
    }
}

/// `None` for a law that is exact, whose misses are rounding.
fn runs_test(measurements: &[Measurement], misses: &[f64]) -> Option<f64> {
    let largest = measurements.iter().map(|it| it.value().abs()).fold(0.0, f64::max);
    let real = misses.iter().filter(|miss| miss.abs() > 1e-9 * largest);
    let signs = Vec::from_iter(real.map(|&miss| miss > 0.0));
    (!signs.is_empty()).then(|| misfit::runs_tail(&signs))
}

#[cfg(test)]
mod tests;
