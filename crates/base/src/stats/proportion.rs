//! A count of successes in some trials.

/// The successes in some trials. An outcome that involves no chance counts as a single trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proportion {
    pub successes: u64,
    pub trials: u64,
}

impl Proportion {
    pub fn rate(self) -> f64 {
        self.successes as f64 / self.trials as f64
    }

    pub fn failures(self) -> u64 {
        self.trials - self.successes
    }

    /// The variance of one trial.
    pub fn spread(self) -> f64 {
        self.rate() * (1.0 - self.rate())
    }

    /// An unbiased estimate of the variance of the rate. It is 0 for a single trial.
    pub fn variance_of_rate(self) -> f64 {
        self.spread() / (self.trials - 1).max(1) as f64
    }

    /// Whether every trial had the same outcome.
    pub fn is_constant(self) -> bool {
        self.successes == 0 || self.successes == self.trials
    }

    /// The sum of the `parts`, if they have equally many trials, so that its rate is their mean.
    pub fn sum_if_even(mut parts: impl Iterator<Item = Proportion>) -> Option<Proportion> {
        let first = parts.next()?;
        let mut sum = first;
        for part in parts {
            if part.trials != first.trials {
                return None;
            }
            sum.successes += part.successes;
            sum.trials += part.trials;
        }
        Some(sum)
    }
}
