//! The ratio of two counts of failures, from paired trials in the same strata.
//!
//! Two counts vary most against each other if no pair ever fails on both sides. Each failure then
//! belongs to one side or the other as if by the toss of a biased coin. So the interval of one
//! side's share of the failures gives an interval for the ratio that holds however the pairs are
//! correlated.
//!
//! A *stratum* is a group of trials with a true rate of its own. The two things that are compared
//! are the two *sides*.

use crate::stats::{Confidence, Estimate, Verdict};

/// Failures that gather in one stratum form a clump. So few clumps may agree by luck, and are taken
/// to show nothing of how strata differ.
const FEW_CLUMPS: f64 = 10.0;

/// The failures of two sides, added up a stratum at a time. Each array has a number for each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct FailurePairs {
    /// The numbers of failures.
    pub totals: [u64; 2],
    /// The sum over the sampled strata of the square of a side's failures.
    squares: [f64; 2],
    /// The sum over the sampled strata of the product of the two sides' failures.
    products: f64,
    /// The sum of the weights of a side's failures.
    weighted_sums: [f64; 2],
    /// The variance of that sum.
    variances: [f64; 2],
    /// The most that one more independent failure could add to that sum.
    largest_weights: [f64; 2],
}

/// What each failure of one side counts for.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    /// The weight of one failure.
    pub each: f64,
    /// How many failures are worth one independent failure, if their strata are not told apart.
    pub clump: f64,
}

/// A ratio with the ends of its interval. Any of them that would be infinite, or 0 over 0, is
/// `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// A ratio or one of its ends to three significant digits, or more if it is a thousand or more.
fn three_digits(number: Option<f64>) -> String {
    match number {
        Some(number) if number > 0.0 => {
            let places = (2.0 - libm::log10(number).floor()).max(0.0) as usize;
            format!("{number:.places$}")
        }
        Some(_) => "0".into(),
        None => "infinite".into(),
    }
}

impl Ratio {
    /// How the first side stands against the second. Fewer failures are better.
    pub fn verdict(self) -> Verdict {
        match (self.low, self.high) {
            (_, Some(..1.0)) => Verdict::Better,
            (Some(low), _) if low > 1.0 => Verdict::Worse,
            _ => Verdict::Undetected,
        }
    }

    /// The value and the ends, in that order and to three digits, or `None` if neither side failed.
    pub fn spelt(self) -> Option<[String; 3]> {
        self.low.is_some().then(|| [self.value, self.low, self.high].map(three_digits))
    }

    /// The ratio for a sentence: "0.0520 (95% interval 0.0410 to 0.0670)".
    pub fn show(self, confidence: Confidence) -> String {
        match self.spelt() {
            Some([value, low, high]) => format!("{value} ({confidence} interval {low} to {high})"),
            None => "unknown, since neither failed".into(),
        }
    }
}

impl FailurePairs {
    /// Adds the failures of both sides in one stratum. `is_sampled` says whether the stratum was
    /// drawn at random from a larger population.
    pub fn add(&mut self, failures: [u64; 2], is_sampled: bool) {
        self.add_weighted(failures, [Weight { each: 1.0, clump: 1.0 }; 2], is_sampled);
    }

    /// Adds the failures in one stratum with a weight for each side, for when strata or sides have
    /// unequal numbers of trials.
    pub fn add_weighted(&mut self, failures: [u64; 2], weights: [Weight; 2], is_sampled: bool) {
        for (side, Weight { each, clump }) in weights.into_iter().enumerate() {
            let count = failures[side] as f64;
            self.totals[side] += failures[side];
            self.weighted_sums[side] += count * each;
            self.variances[side] += count * each * each * clump;
            self.largest_weights[side] = self.largest_weights[side].max(each * clump);
            if is_sampled {
                self.squares[side] += count * count;
            }
        }
        if is_sampled {
            self.products += failures[0] as f64 * failures[1] as f64;
        }
    }

    /// The first side's failures over the second's.
    pub fn ratio(&self, confidence: Confidence) -> Ratio {
        if self.totals == [0, 0] {
            return Ratio::default();
        }
        // Each side is taken as so many failures of one weight, with the same sum and variance.
        let weight_a = self.effective_weight(0);
        let weight_b = self.effective_weight(1);
        let a = self.weighted_sums[0] / weight_a;
        let b = self.weighted_sums[1] / weight_b;

        let size = (a + b) / self.clumping();
        let share =
            Estimate::wilson(a / (a + b), size, confidence).allowing_for_luck(size, confidence);
        let scale = weight_a / weight_b;
        let odds = |share: f64| (share < 1.0).then(|| scale * share / (1.0 - share));
        Ratio {
            value: (b > 0.0).then(|| scale * a / b),
            low: odds(share.low),
            high: odds(share.high),
        }
    }

    /// The weight of equal, independent failures that would have a side's sum and variance.
    fn effective_weight(&self, side: usize) -> f64 {
        match self.totals[side] {
            0 => self.largest_weights[side],
            _ => self.variances[side] / self.weighted_sums[side],
        }
    }

    /// How many failures are worth one independent failure, since they may gather in sampled
    /// strata.
    fn clumping(&self) -> f64 {
        // `between` sums, over the strata, the squared difference of the sides' shares of their own
        // failures. Independent failures would make it about `a + b`.
        let reciprocal = |total: u64| if total == 0 { 0.0 } else { 1.0 / total as f64 };
        let a = reciprocal(self.totals[0]);
        let b = reciprocal(self.totals[1]);
        let between =
            self.squares[0] * a * a + self.squares[1] * b * b - 2.0 * self.products * a * b;
        let observed_clumping = (between / (a + b)).max(1.0);

        // At worst, all of one side's failures in a stratum come together or not at all. The fewer
        // the clumps, the more that is assumed.
        let failures = (self.totals[0] + self.totals[1]) as f64;
        let worst_clumping = (self.squares[0] + self.squares[1]) / failures;
        observed_clumping
            + (worst_clumping - observed_clumping).max(0.0)
                * (FEW_CLUMPS * worst_clumping / failures).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    /// How often the interval holds the true ratio, when one stratum in `bad_every` can fail.
    fn coverage(chances: [f64; 2], bad_every: u64, trials: u64, is_opposed: bool) -> f64 {
        let mut mix = SplitMix::new(trials);
        let covers = |_: &u32| {
            let mut pairs = FailurePairs::default();
            for _ in 0..300 {
                let are_bad = [(); 2].map(|()| mix.below(bad_every) == 0);
                let mut failures = [0; 2];
                for _ in 0..trials {
                    let draw = mix.uniform();
                    let draws = [draw, if is_opposed { 1.0 - draw } else { draw }];
                    for side in 0..2 {
                        failures[side] += u64::from(are_bad[side] && draws[side] < chances[side]);
                    }
                }
                pairs.add(failures, true);
            }
            let Ratio { low, high, .. } = pairs.ratio(Confidence::USUAL);
            let truth = chances[0] / chances[1];
            low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
        };
        (0..1000).filter(covers).count() as f64 / 1000.0
    }

    #[test]
    fn the_interval_holds_the_ratio_whether_failures_are_lone_paired_or_gathered() {
        for (chances, bad_every, trials) in
            [([0.01, 0.1], 1, 1), ([0.4, 0.4], 1, 1), ([0.2, 0.6], 10, 10)]
        {
            for is_opposed in [false, true] {
                let covered_share = coverage(chances, bad_every, trials, is_opposed);
                assert!(
                    covered_share > 0.93,
                    "{covered_share}: {chances:?}, {bad_every}, {is_opposed}"
                );
            }
        }
    }

    #[test]
    fn a_few_sampled_strata_with_many_trials_do_not_tell_equal_sides_apart() {
        let mut mix = SplitMix::new(1);
        for count in [1, 2, 3, 5, 10, 30] {
            let is_alarm = |_: &u32| {
                let mut pairs = FailurePairs::default();
                for _ in 0..count {
                    pairs.add([(); 2].map(|()| mix.below(1000)), true);
                }
                pairs.ratio(Confidence::USUAL).verdict() != Verdict::Undetected
            };
            let alarms = (0..2000).filter(is_alarm).count();
            assert!(alarms <= 100, "{alarms} of 2,000 from {count} strata");
        }
    }

    #[test]
    fn the_interval_holds_the_ratio_of_mean_rates_from_unequal_trials() {
        let mut mix = SplitMix::new(2);
        // The trials and the chance of failure of each side, in each stratum.
        let strata =
            [[(50, 0.1), (400, 0.2)], [(2000, 0.004), (100, 0.05)], [(300, 0.0), (300, 0.01)]];
        let covers = |_: &u32| {
            let mut pairs = FailurePairs::default();
            for sides in strata {
                let failures = sides
                    .map(|(n, chance)| (0..n).filter(|_| mix.uniform() < chance).count() as u64);
                let weights = sides.map(|(n, _)| Weight { each: 1.0 / f64::from(n), clump: 1.0 });
                pairs.add_weighted(failures, weights, false);
            }
            let Ratio { low, high, .. } = pairs.ratio(Confidence::USUAL);
            // These are the sums of each side's chances over the three strata.
            (low.unwrap()..=high.unwrap()).contains(&(0.104 / 0.26))
        };
        let covered = (0..1000).filter(covers).count();
        assert!((935..995).contains(&covered), "{covered}");
    }

    #[test]
    fn no_failure_on_one_side_leaves_one_end() {
        let ratio = |failures| {
            let mut pairs = FailurePairs::default();
            pairs.add(failures, false);
            let Ratio { value, low, high } = pairs.ratio(Confidence::USUAL);
            [value, low, high].map(|part| part.map(|number| (number * 1000.0).round() / 1000.0))
        };
        assert_eq!(ratio([0, 100]), [Some(0.0), Some(0.0), Some(0.038)]);
        assert_eq!(ratio([100, 0]), [None, Some(26.032), None]);
        assert_eq!(ratio([0, 0]), [None; 3]);
    }
}
