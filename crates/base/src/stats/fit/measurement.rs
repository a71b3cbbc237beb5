//! What a row has measured, and how likely that is under a model's value.

use libm::log1p;

use crate::stats::Confidence;

/// What one row has measured. Either all the rows of a fit are counts, or all are plain, or none is either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measurement {
    Count {
        successes: f64,
        trials: f64,
    },
    /// With its standard error.
    Weighted {
        value: f64,
        error: f64,
    },
    Lopsided(Lopsided),
    /// Its error is unknown, and the same in every row.
    Plain(f64),
}

/// A value whose interval is longer on one side, as that of a rare rate is. Its variance is taken to
/// grow in a straight line towards that side, just as a count's does, so that each end is at the right
/// number of standard errors. One fixed error would give too much weight to rows that came out low.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lopsided {
    value: f64,
    /// The variance if the truth is the value, and its derivative by the truth.
    variance: f64,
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
        let least_error = below.min(above).max(below.max(above) / 20.0);
        Measurement::Lopsided(Lopsided {
            value,
            variance: below * above,
            growth: (above - below) / confidence.z,
            least_variance: least_error * least_error,
        })
    }

    pub fn value(self) -> f64 {
        match self {
            Measurement::Count { successes, trials } => successes / trials,
            Measurement::Weighted { value, .. }
            | Measurement::Lopsided(Lopsided { value, .. })
            | Measurement::Plain(value) => value,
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
            Measurement::Lopsided(lopsided) => lopsided.variance_at(fitted - lopsided.value).sqrt(),
            Measurement::Plain(_) => 1.0,
        }
    }

    /// The weight of its squared slopes in a step: Fisher's, or more if the count itself bends the
    /// likelihood more sharply, as it does near a rate that it rules out.
    pub(super) fn curvature(self, fitted: f64) -> f64 {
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

    /// A count with at least so much of each outcome.
    pub(super) fn padded(self, padding: f64) -> Measurement {
        let Measurement::Count { successes, trials } = self else { return self };
        let failures = (trials - successes).max(padding);
        let successes = successes.max(padding);
        Measurement::Count { successes, trials: successes + failures }
    }

    /// Twice the log-likelihood that `fitted` loses; `None` if it could not have given this.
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
    /// If the truth is so far above the value.
    fn variance_at(self, offset: f64) -> f64 {
        (self.variance + self.growth * offset).max(self.least_variance)
    }

    /// The quasi-deviance: twice the integral of t / variance(t), from 0 to the `offset`.
    fn deviance(self, offset: f64) -> f64 {
        let corner = (self.least_variance - self.variance) / self.growth;
        let corner = corner.clamp(offset.min(0.0), offset.max(0.0));
        self.deviance_between(0.0, corner) + self.deviance_between(corner, offset)
    }

    /// The part of that integral over which the variance is one straight line.
    fn deviance_between(self, from: f64, to: f64) -> f64 {
        let length = to - from;
        let first = self.variance_at(from);
        let rise = self.variance_at(to) / first - 1.0;
        // This is (rise - ln(1 + rise)) / rise², which near 0 is lost to rounding unless it is a series.
        let bend = if rise.abs() < 1e-4 {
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
                let deviance = |at: f64| measurement.deviance(at).unwrap();
                let slope = (deviance(fitted + 1e-6) - deviance(fitted - 1e-6)) / 2e-6;
                let expected = 2.0 * (fitted - 3.0) / measurement.error(fitted).powi(2);
                assert!((slope / expected - 1.0).abs() < 1e-5, "{ends:?} at {fitted}");
            }
        }
    }
}
