//! The interval of a rate that was measured by equally many trials in each of some strata.
//!
//! Every design ends in Wilson's interval, at the sample size that independent trials would need
//! to be as precise. That keeps the interval within 0 to 1, and gives it width at both.

use std::fmt;

use super::unseen::unseen_distance;
use super::{Confidence, Proportion, critical_value};

/// The degrees of freedom given to the cautious guess that all strata are alike. They decide the
/// variance when there is one trial in each, and fade as trials are added.
const CAUTION: f64 = 4.0;

/// How the trials were chosen. It displays as the name of its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    /// Every stratum of interest, with outcomes that involve no chance.
    Census,
    /// Random trials of one stratum.
    Single,
    /// Random trials of every stratum of interest.
    Stratified,
    /// Some strata, drawn without replacement from `population`.
    Clustered { population: u64, is_random: bool },
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Design::Census => "none",
            Design::Single => "wilson",
            Design::Stratified => "stratified",
            Design::Clustered { .. } => "clustered",
        })
    }
}

/// A rate and its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
    /// The sample size behind the interval; none if the rate is exact.
    pub effective_size: Option<f64>,
}

impl Estimate {
    pub(super) fn wilson(rate: f64, size: f64, Confidence { z, .. }: Confidence) -> Estimate {
        let pull = z * z / size;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let half = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        // Rounding must not leave a rate of 0 or 1 outside its own interval.
        let low = if rate == 0.0 { 0.0 } else { centre - half };
        let high = if rate == 1.0 { 1.0 } else { centre + half };
        Estimate { rate, low, high, effective_size: Some(size) }
    }

    /// Wilson's interval leaves too little room for a few events to have been luck: it covers as
    /// seldom as 84% of the time. This moves an end that is near 0 or 1 out to Poisson's limit.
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

/// The successes of some strata, summed exactly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strata {
    trials_each: u64,
    count: u64,
    successes: u64,
    squared_successes: u128,
}

impl Strata {
    pub fn new(trials_each: u64, successes: impl IntoIterator<Item = u64>) -> Strata {
        let mut strata = Strata { trials_each, count: 0, successes: 0, squared_successes: 0 };
        successes.into_iter().for_each(|successes| strata.add(successes));
        strata
    }

    /// Takes in another stratum.
    pub fn add(&mut self, successes: u64) {
        self.count += 1;
        self.successes += successes;
        self.squared_successes += u128::from(successes).pow(2);
    }

    /// Spares a simulation the listing of millions of strata.
    #[cfg(test)]
    pub fn of_single_trials(count: u64, successes: u64) -> Strata {
        Strata { trials_each: 1, count, successes, squared_successes: successes.into() }
    }

    pub fn trials(&self) -> u64 {
        self.count * self.trials_each
    }

    pub fn successes(&self) -> u64 {
        self.successes
    }

    pub fn total(&self) -> Proportion {
        Proportion { successes: self.successes, trials: self.trials() }
    }

    /// The rate and its interval, unless there were no trials.
    pub fn estimate(&self, design: Design, confidence: Confidence) -> Option<Estimate> {
        let trials = Some(self.trials() as f64).filter(|&trials| trials > 0.0)?;
        let rate = self.successes as f64 / trials;
        let spread = rate * (1.0 - rate);
        let size = match design {
            Design::Census => {
                return Some(Estimate { rate, low: rate, high: rate, effective_size: None });
            }
            Design::Single => trials,
            Design::Stratified if spread == 0.0 => trials,
            Design::Stratified => trials * spread / self.within(spread),
            Design::Clustered { population, is_random } => {
                let size = self.size_of_sample(spread, population, is_random, confidence);
                return Some(
                    Estimate::wilson(rate, size, confidence).allowing_for_luck(trials, confidence),
                );
            }
        };
        Some(Estimate::wilson(rate, size, confidence))
    }

    /// The number of independent trials that these sampled strata are worth.
    fn size_of_sample(
        &self,
        spread: f64,
        population: u64,
        is_random: bool,
        confidence: Confidence,
    ) -> f64 {
        let count = self.count as f64;
        // Nothing shows how strata differ, and the unseen ones might be the opposite. That is no
        // remote case: on 6x6 `pohl` always fails from 4 starts, and never from the other 32.
        if spread == 0.0 || self.count == 1 {
            return count;
        }
        let chance = if is_random { self.within(spread) / self.trials_each as f64 } else { 0.0 };
        let unseen = unseen_distance(self.between() - chance, spread);
        let between = self.between() + unseen * unseen / (count - 1.0);
        let seen = count / population as f64;
        let variance = (between * (1.0 - seen) + chance * seen).max(chance) / count;
        let widening = critical_value(count - 1.0, confidence) / confidence.z;
        // No sample is less precise than one trial from each of its strata.
        (spread / (variance * widening * widening)).max(count)
    }

    /// The variance of one trial about its stratum's rate.
    fn within(&self, spread: f64) -> f64 {
        let each = u128::from(self.trials_each);
        let squares = (u128::from(self.successes) * each - self.squared_successes) as f64;
        let freedom = (self.trials() - self.count) as f64;
        (squares / each as f64 + CAUTION * spread) / (freedom + CAUTION)
    }

    /// The variance of the strata's rates.
    fn between(&self) -> f64 {
        let (count, each) = (u128::from(self.count), self.trials_each as f64);
        let squares = count * self.squared_successes - u128::from(self.successes).pow(2);
        squares as f64 / ((count * (count - 1)) as f64 * each * each)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(trials: u64, successes: &[u64], design: Design) -> (f64, f64) {
        let estimate = Strata::new(trials, successes.iter().copied())
            .estimate(design, Confidence::USUAL)
            .unwrap();
        ((estimate.low * 1e4).round() / 1e4, (estimate.high * 1e4).round() / 1e4)
    }

    #[test]
    fn one_stratum_gets_wilsons_interval() {
        assert_eq!(ends(263, &[81], Design::Single), (0.2553, 0.3662));
        assert_eq!(ends(20, &[0], Design::Single), (0.0, 0.1611));
    }

    #[test]
    fn only_a_census_has_no_width() {
        assert_eq!(ends(1, &[1, 0, 1, 1], Design::Census), (0.75, 0.75));
        let clustered = Design::Clustered { population: 9, is_random: true };
        for design in [Design::Stratified, clustered] {
            for successes in [[0, 0], [10, 10], [0, 10], [5, 5]] {
                let (low, high) = ends(10, &successes, design);
                assert!(high - low > 0.1, "{design} {successes:?}");
            }
        }
    }

    #[test]
    fn a_sample_without_a_success_bounds_only_the_share_of_strata_that_could_have_one() {
        let clustered = Design::Clustered { population: 36, is_random: true };
        assert_eq!(ends(20_000, &[0; 10], clustered), ends(10, &[0], Design::Single));
    }

    #[test]
    fn the_interval_of_a_sample_shrinks_with_the_rate_at_either_end() {
        let clustered = Design::Clustered { population: 36, is_random: true };
        let events = [75, 55, 30, 27, 49, 87, 58, 28, 15, 10];
        let interval = |trials, successes: [u64; 10]| {
            let estimate =
                Strata::new(trials, successes).estimate(clustered, Confidence::USUAL).unwrap();
            [estimate.low, estimate.high]
        };
        let [low, high] = interval(100_000, events).map(|end| end * 1e5);
        let rarer = interval(100_000_000, events).map(|end| end * 1e8);
        let mirrored = interval(100_000, events.map(|count| 100_000 - count));
        let mirrored = [mirrored[1], mirrored[0]].map(|end| (1.0 - end) * 1e5);
        for ends in [rarer, mirrored] {
            assert!((ends[0] - low).abs() < 0.1 && (ends[1] - high).abs() < 0.1, "{ends:?}");
        }
    }

    #[test]
    fn poissons_limits_are_near_those_of_the_tables_and_no_higher() {
        for (events, exact) in [(1.0, 0.0253), (2.0, 0.2422), (10.0, 4.7954), (100.0, 81.364)] {
            assert!(
                (0.0..0.02).contains(&(exact - poisson_lower_limit(events, Confidence::USUAL))),
                "{events}"
            );
        }
    }

    #[test]
    fn one_trial_in_each_stratum_is_treated_as_one_pool() {
        assert_eq!(ends(1, &[1, 0, 1, 1], Design::Stratified), ends(4, &[3], Design::Single));
    }
}
