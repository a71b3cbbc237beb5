//! A rate with its interval, and the steps by which that interval is made and widened.

use crate::stats::Confidence;

/// A rate and its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    /// The number of independent trials that would give so wide an interval. An exact rate has
    /// none.
    pub effective_size: Option<f64>,
}

impl Estimate {
    /// A rate that involves no chance.
    pub fn exact(rate: f64) -> Estimate {
        Estimate { rate, low: rate, high: rate, effective_size: None }
    }

    /// Wilson's score interval for a rate from `size` independent trials.
    pub(crate) fn wilson(rate: f64, size: f64, confidence: Confidence) -> Estimate {
        let z = confidence.z;
        // How strongly the centre is drawn from the rate towards a half.
        let pull = z * z / size;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let half_width = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        // Rounding must not leave a rate of 0 or 1 outside its own interval.
        let low = if rate == 0.0 { 0.0 } else { centre - half_width };
        let high = if rate == 1.0 { 1.0 } else { centre + half_width };
        Estimate { rate, low, high, effective_size: Some(size) }
    }

    /// Moves an end that is near 0 or 1 out to Poisson's two-sided limit, since Wilson's interval
    /// leaves too little room for a few events to have been luck. The events need not be a whole
    /// number.
    pub(crate) fn allowing_for_luck(mut self, trials: f64, confidence: Confidence) -> Estimate {
        let size = self.effective_size.map_or(trials, |size| size.max(trials));
        let lowest_rate = |rate: f64| {
            let events = poisson_lower_limit(rate * size, confidence);
            events / (events + (1.0 - rate) * size)
        };
        self.low = self.low.min(lowest_rate(self.rate));
        self.high = self.high.max(1.0 - lowest_rate(1.0 - self.rate));
        self
    }

    /// Widens the interval until it holds this `rate`.
    pub(crate) fn reach(&mut self, rate: f64) {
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

/// The lower limit of a Poisson mean: the mean under which so many `events` or more are seen as
/// often as an interval may miss on one side. It uses the approximation that the cube root of a
/// gamma variable is normal, which errs on the low side.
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
