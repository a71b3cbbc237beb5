//! A rate with its interval.

use super::Confidence;

/// A rate and its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    /// The sample size behind the interval; none if the rate is exact.
    pub effective_size: Option<f64>,
}

impl Estimate {
    /// A rate that involves no chance.
    pub fn exact(rate: f64) -> Estimate {
        Estimate { rate, low: rate, high: rate, effective_size: None }
    }

    pub(super) fn wilson(rate: f64, size: f64, Confidence { z, .. }: Confidence) -> Estimate {
        let pull = z * z / size;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let half = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        // Rounding must not leave a rate of 0 or 1 outside its own interval.
        let low = if rate == 0.0 { 0.0 } else { centre - half };
        let high = if rate == 1.0 { 1.0 } else { centre + half };
        Estimate { rate, low, high, effective_size: Some(size) }
    }

    /// Moves an end that is near 0 or 1 out to Poisson's two-sided limit, since Wilson's interval leaves
    /// too little room for a few events to have been luck. The events need not be a whole number.
    pub(super) fn allowing_for_luck(mut self, trials: f64, confidence: Confidence) -> Estimate {
        let size = self.effective_size.map_or(trials, |size| size.max(trials));
        let least = |rate: f64| {
            let events = poisson_lower_limit(rate * size, confidence);
            events / (events + (1.0 - rate) * size)
        };
        self.low = self.low.min(least(self.rate));
        self.high = self.high.max(1.0 - least(1.0 - self.rate));
        self
    }

    /// Widens the interval until it holds this `rate`.
    pub(super) fn reach(&mut self, rate: f64) {
        let rate = rate.clamp(0.0, 1.0);
        self.low = self.low.min(rate);
        self.high = self.high.max(rate);
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// The estimate for a whole of which this is a `share`, when the rest is certain to fail.
    #[must_use]
    pub fn diluted(self, share: f64) -> Estimate {
        Estimate { rate: self.rate * share, low: self.low * share, high: self.high * share, ..self }
    }
}

/// The mean under which so many `events` or more are seen as often as an interval may miss on one side.
/// The cube root of a gamma variable is nearly normal, and this errs on the low side.
fn poisson_lower_limit(events: f64, confidence: Confidence) -> f64 {
    if events < 0.5 {
        return 0.0;
    }
    let root = (1.0 - 1.0 / (9.0 * events) - confidence.z / (3.0 * events.sqrt())).max(0.0);
    events * root * root * root
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poissons_limits_are_near_those_of_the_tables_and_no_higher() {
        for (events, exact) in [(1.0, 0.0253), (2.0, 0.2422), (10.0, 4.7954), (100.0, 81.364)] {
            assert!(
                (0.0..0.02).contains(&(exact - poisson_lower_limit(events, Confidence::USUAL))),
                "{events}"
            );
        }
    }
}
