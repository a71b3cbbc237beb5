//! Exact limits for a count of few successes or few failures.
//!
//! Intervals from the normal distribution leave too little room for such a count to have been luck:
//! Wilson's 95% interval covers as seldom as 84% of the time. Each end is therefore moved out to
//! the exact one-sided limit, if that is further, so that no end alone misses more than the
//! interval may.

use crate::stats::distributions::binomial::chance_at_which_at_most;
use crate::stats::{Confidence, Proportion};

/// How many fewer successes, and how many more, might truly be expected than were counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CountMargins {
    pub fewer: f64,
    pub more: f64,
}

impl CountMargins {
    /// The margins of these counts. They are 0 if both outcomes are so frequent that a normal
    /// interval reaches further anyway.
    pub fn of(counts: Proportion, confidence: Confidence) -> CountMargins {
        // The events are whichever outcome is rarer.
        let events = counts.successes.min(counts.failures());
        // The exact limits fall inside Wilson's at about z⁴ events, and inside a symmetric interval
        // at twice that.
        if counts.trials == 0 || events as f64 > 2.0 * confidence.z.powi(4) {
            return CountMargins::default();
        }
        let trials = counts.trials as f64;
        let lowest = match events {
            0 => 0.0,
            _ => chance_at_which_at_most(events - 1, trials, confidence.level()),
        };
        let highest = chance_at_which_at_most(events, trials, confidence.tail);
        let fewer_events = (events as f64 - lowest * trials).max(0.0);
        let more_events = (highest * trials - events as f64).max(0.0);
        if events == counts.successes {
            CountMargins { fewer: fewer_events, more: more_events }
        } else {
            CountMargins { fewer: more_events, more: fewer_events }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(successes: u64, trials: u64) -> [f64; 2] {
        let margins = CountMargins::of(Proportion { successes, trials }, Confidence::USUAL);
        [successes as f64 - margins.fewer, successes as f64 + margins.more]
    }

    /// The expected values are SciPy's quantiles of the beta and gamma distributions.
    #[test]
    fn the_limits_are_the_one_sided_ones_of_clopper_and_pearson() {
        for (successes, trials, expected) in [
            (0, 1, [0.0, 0.95]),
            (1, 1_000_000_000_000, [0.051_293, 4.743_865]),
            (3, 1_000_000_000_000, [0.817_691, 7.753_657]),
            (5, 5, [2.746_401, 5.0]),
        ] {
            let actual = limits(successes, trials);
            let is_near = |end: usize| (actual[end] - expected[end]).abs() < 1e-6;
            assert!(is_near(0) && is_near(1), "{successes} of {trials}: {actual:?}");
        }
        assert_eq!(limits(81, 263), [81.0, 81.0]);
    }
}
