//! What a row has measured, and how likely that is under a model's value.

use libm::log1p;

use crate::stats::Confidence;

/// A fitted rate may have been rounded to 0 or 1. It is taken to be at least this far from each, so
/// that its error is not 0.
const LEAST_RATE: f64 = 1e-280;
const LEAST_FAILURE_RATE: f64 = 1e-16;

/// A curvature is capped so that sums of them stay finite.
const MOST_CURVATURE: f64 = 1e300;

/// A count whose variance is below this has all but ruled out its rarer outcome.
const NEGLIGIBLE_VARIANCE: f64 = 1e-4;

/// The most that the error on one side of a lopsided value may be, over that on the other.
const MOST_LOPSIDEDNESS: f64 = 20.0;

/// What one row has measured. If any row of a fit is a count, all must be, and likewise if any is
/// plain. Weighted and lopsided rows may be mixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measurement {
    /// The successes in some independent trials. Neither number need be whole.
    Count { successes: f64, trials: f64 },
    /// A value with its standard error.
    Weighted { value: f64, error: f64 },
    /// A value whose interval is longer on one side.
    Lopsided(Lopsided),
    /// A value whose error is unknown, but is the same in every row.
    Plain(f64),
}

/// A value whose interval is longer on one side, as that of a rare rate is. Its variance is taken
/// to grow in a straight line towards that side, just as a count's does, so that each end is at the
/// right number of standard errors. One fixed error would give too much weight to rows that came
/// out low.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lopsided {
    value: f64,
    /// The variance if the truth is the value.
    variance: f64,
    /// The derivative of the variance by the truth.
    growth: f64,
    /// The variance at the near end and beyond it, where the line would soon reach 0.
    least_variance: f64,
}

impl Measurement {
    /// A value with the `ends` of its interval, which must differ.
    pub fn with_interval(value: f64, ends: [f64; 2], confidence: Confidence) -> Measurement {
        let below = (value - ends[0].min(ends[1])) / confidence.z;
        let above = (ends[0].max(ends[1]) - value) / confidence.z;
        if below == above || below < 0.0 || above < 0.0 {
            return Measurement::Weighted { value, error: f64::midpoint(below, above) };
        }
        // A rate of 0 is at its own near end, and would have an infinite weight there.
        let least_error = below.min(above).max(below.max(above) / MOST_LOPSIDEDNESS);
        Measurement::Lopsided(Lopsided {
            value,
            variance: below * above,
            growth: (above - below) / confidence.z,
            least_variance: least_error * least_error,
        })
    }

    /// The measured value, which for a count is its rate.
    pub fn value(self) -> f64 {
        match self {
            Measurement::Count { successes, trials } => successes / trials,
            Measurement::Weighted { value, .. }
            | Measurement::Lopsided(Lopsided { value, .. })
            | Measurement::Plain(value) => value,
        }
    }

    /// The measurement's standard error, if the model's value is `fitted`.
    pub(super) fn error(self, fitted: f64) -> f64 {
        match self {
            Measurement::Count { trials, .. } => {
                (fitted.max(LEAST_RATE) * (1.0 - fitted).max(LEAST_FAILURE_RATE) / trials).sqrt()
            }
            Measurement::Weighted { error, .. } => error,
            Measurement::Lopsided(lopsided) => lopsided.variance_at(fitted - lopsided.value).sqrt(),
            Measurement::Plain(_) => 1.0,
        }
    }

    /// The weight of the row's squared slopes in a step of the search. That is Fisher's expected
    /// information, or the observed information if that is more, as it is near a rate that the
    /// count rules out.
    pub(super) fn curvature(self, fitted: f64) -> f64 {
        let expected = (self.error(fitted) * self.error(fitted)).recip();
        let Measurement::Count { successes, trials } = self else { return expected };
        let part = |count: f64, rate: f64| if count > 0.0 { count / rate / rate } else { 0.0 };
        expected
            .max(part(successes, fitted) + part(trials - successes, 1.0 - fitted))
            .min(MOST_CURVATURE)
    }

    /// Whether it is a count that says nothing of where a `fitted` rate lies, since its rarer
    /// outcome is all but ruled out.
    pub(super) fn is_certain(self, fitted: f64) -> bool {
        let Measurement::Count { trials, .. } = self else { return false };
        trials * fitted * (1.0 - fitted) < NEGLIGIBLE_VARIANCE
    }

    /// The same count with at least `padding` successes and as many failures.
    pub(super) fn padded(self, padding: f64) -> Measurement {
        let Measurement::Count { successes, trials } = self else { return self };
        let failures = (trials - successes).max(padding);
        let successes = successes.max(padding);
        Measurement::Count { successes, trials: successes + failures }
    }

    /// Twice the log-likelihood that a model loses by having the value `fitted`. It is `None` if
    /// that value could not have given this measurement.
    pub(super) fn deviance(self, fitted: f64) -> Option<f64> {
        let miss = self.value() - fitted;
        let deviance = match self {
            Measurement::Count { .. } if !(0.0..=1.0).contains(&fitted) => return None,
            Measurement::Count { successes, trials } => {
                let part =
                    |count: f64, excess: f64| if count > 0.0 { count * log1p(excess) } else { 0.0 };
                2.0 * (part(successes, miss / fitted)
                    + part(trials - successes, -miss / (1.0 - fitted)))
            }
            Measurement::Lopsided(lopsided) => lopsided.deviance(-miss),
            _ => (miss / self.error(fitted)) * (miss / self.error(fitted)),
        };
        deviance.is_finite().then_some(deviance)
    }
}

impl Lopsided {
    /// The variance if the truth is `offset` above the value.
    fn variance_at(self, offset: f64) -> f64 {
        (self.variance + self.growth * offset).max(self.least_variance)
    }

    /// The quasi-deviance: twice the integral of t / variance(t), from 0 to the `offset`.
    fn deviance(self, offset: f64) -> f64 {
        // The corner is the offset at which the straight line meets the least variance.
        let corner = (self.least_variance - self.variance) / self.growth;
        let corner = corner.clamp(offset.min(0.0), offset.max(0.0));
        self.deviance_between(0.0, corner) + self.deviance_between(corner, offset)
    }

    /// The part of that integral over which the variance is one straight line.
    fn deviance_between(self, from: f64, to: f64) -> f64 {
        let length = to - from;
        let first = self.variance_at(from);
        let rise = self.variance_at(to) / first - 1.0;
        // This is (rise - ln(1 + rise)) / rise². Near 0 rounding would swamp it, so a series is
        // used.
        const SERIES_BELOW: f64 = 1e-4;
        let bend = if rise.abs() < SERIES_BELOW {
            0.5 - rise / 3.0 + rise * rise / 4.0
        } else {
            (rise - log1p(rise)) / (rise * rise)
        };
        2.0 * length / first * (from * (1.0 - rise * bend) + length * bend)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_end_of_a_lopsided_interval_is_at_its_number_of_standard_errors() {
        let measurement = Measurement::with_interval(3.0, [1.0, 9.0], Confidence::USUAL);
        for end in [1.0f64, 9.0] {
            let errors = (end - 3.0).abs() / measurement.error(end);
            assert!((errors - Confidence::USUAL.z).abs() < 1e-12, "{end}: {errors}");
        }
    }

    #[test]
    fn the_deviance_of_a_lopsided_interval_has_the_slope_that_the_search_assumes() {
        for ends in [[1.0, 9.0], [3.0, 7.0], [-5.0, 3.5], [1.0, 5.000_001]] {
            let measurement = Measurement::with_interval(3.0, ends, Confidence::USUAL);
            assert_eq!(measurement.deviance(3.0), Some(0.0));
            for fitted in [-20.0, 0.5, 2.0, 3.001, 4.0, 30.0] {
                let deviance = |value: f64| measurement.deviance(value).unwrap();
                let slope = (deviance(fitted + 1e-6) - deviance(fitted - 1e-6)) / 2e-6;
                let expected = 2.0 * (fitted - 3.0) / measurement.error(fitted).powi(2);
                assert!((slope / expected - 1.0).abs() < 1e-5, "{ends:?} at {fitted}");
            }
        }
    }
}
