//! The interval of a rate that was measured by equally many trials in each of some strata.
//!
//! Every design starts from Wilson's interval, at the sample size that independent trials would
//! need to be as precise. That keeps the interval within 0 to 1, and gives it width at both.
//!
//! A *stratum* is a group of trials with a true rate of its own, such as the trials from one start.

use std::fmt;

use super::few_events::CountMargins;
use super::unseen::Scatter;
use crate::stats::{Confidence, Estimate, Proportion, critical_value};

/// The variance within strata is blended with the cautious guess that all strata are alike, which
/// is given this many degrees of freedom. The guess decides when each stratum has one trial, and
/// fades as trials are added.
const PRIOR_FREEDOM: f64 = 4.0;

/// How the trials were chosen. It displays as the name of its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// Every stratum of interest, with outcomes that involve no chance.
    Census,
    /// Random trials of one stratum.
    Single,
    /// Random trials of every stratum of interest.
    Stratified,
    /// Some strata, drawn without replacement from a `population` of them. `is_random` says whether
    /// the outcomes within a stratum involve chance.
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

/// The successes of some strata that have equally many trials, summed exactly.
#[derive(Clone, Copy, Debug)]
pub struct Strata {
    trials_each: u64,
    /// The number of strata.
    count: u64,
    successes: u64,
    /// The sum over the strata of the square of each one's successes.
    squared_successes: u128,
    /// The trials of the strata in which most of them succeed.
    mostly_successful: Proportion,
}

impl Strata {
    /// Strata with these numbers of `successes`, out of `trials_each` trials in each.
    pub fn new(trials_each: u64, successes: impl IntoIterator<Item = u64>) -> Strata {
        let mut strata = Strata {
            trials_each,
            count: 0,
            successes: 0,
            squared_successes: 0,
            mostly_successful: Proportion { successes: 0, trials: 0 },
        };
        for successes in successes {
            strata.add(successes);
        }
        strata
    }

    /// Takes in another stratum.
    pub fn add(&mut self, successes: u64) {
        self.count += 1;
        self.successes += successes;
        self.squared_successes += u128::from(successes).pow(2);
        if 2 * successes > self.trials_each {
            self.mostly_successful.successes += successes;
            self.mostly_successful.trials += self.trials_each;
        }
    }

    /// `count` strata of one trial each. This spares a simulation the listing of millions of them.
    #[cfg(test)]
    pub fn of_single_trials(count: u64, successes: u64) -> Strata {
        Strata {
            trials_each: 1,
            count,
            successes,
            squared_successes: successes.into(),
            mostly_successful: Proportion { successes, trials: successes },
        }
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

    /// The rate and its interval, or `None` if there were no trials.
    pub fn estimate(&self, design: Design, confidence: Confidence) -> Option<Estimate> {
        if self.trials() == 0 {
            return None;
        }
        Some(match design {
            Design::Census => Estimate::exact(self.total().rate()),
            Design::Single => of_independent_trials(self.total(), confidence),
            Design::Stratified => self.of_all_strata(confidence),
            Design::Clustered { population, is_random } => {
                self.of_sampled_strata(population, is_random, confidence)
            }
        })
    }

    /// The estimate when every stratum was tried, so that only the variance within strata counts.
    fn of_all_strata(&self, confidence: Confidence) -> Estimate {
        let total = self.total();
        if total.is_constant() || self.trials_each == 1 {
            return of_independent_trials(total, confidence);
        }
        let size = total.trials as f64 * total.spread() / self.variance_within(total.spread());
        let mut estimate = Estimate::wilson(total.rate(), size, confidence);
        // Where some strata nearly always succeed and others nearly always fail, the variance rests
        // on the few exceptions in each group, although both outcomes are frequent.
        let mostly_failing = Proportion {
            successes: total.successes - self.mostly_successful.successes,
            trials: total.trials - self.mostly_successful.trials,
        };
        for part in [total, self.mostly_successful, mostly_failing] {
            widen_by_margins(CountMargins::of(part, confidence), total, &mut estimate);
        }
        estimate
    }

    /// The estimate when the strata are a sample, so that the variance between them counts too.
    fn of_sampled_strata(
        &self,
        population: u64,
        is_random: bool,
        confidence: Confidence,
    ) -> Estimate {
        let total = self.total();
        let rate = total.rate();
        let count = self.count as f64;
        if total.is_constant() || self.count == 1 {
            return self.of_strata_without_scatter(confidence);
        }

        let spread = total.spread();
        let by_chance =
            if is_random { self.variance_within(spread) / self.trials_each as f64 } else { 0.0 };
        let scatter =
            Scatter { strata: count, between: self.variance_between(), by_chance, spread };
        let sampled_share = count / population as f64;
        // Wilson's interval uses the normal distribution, and this factor turns that into
        // Student's.
        let widening = critical_value(count - 1.0, confidence) / confidence.z;
        let with_missed_stratum_at = |distance: f64| {
            let between = scatter.between + distance * distance / (count - 1.0);
            let variance = (between * (1.0 - sampled_share) + by_chance * sampled_share)
                .max(by_chance)
                / count;
            // No sample is less precise than one trial from each of its strata.
            let size = (spread / (variance * widening * widening)).max(count);
            Estimate::wilson(rate, size, confidence)
        };

        let mut estimate = with_missed_stratum_at(scatter.unseen_distance());
        // The end that means more of the rarer outcome allows for a stratum that is further off.
        let cautious_estimate = with_missed_stratum_at(scatter.far_unseen_distance());
        if rate >= 0.5 {
            estimate.reach(cautious_estimate.low);
        }
        if rate <= 0.5 {
            estimate.reach(cautious_estimate.high);
        }
        if estimate.effective_size.is_some_and(|size| size <= total.trials as f64) {
            widen_by_margins(CountMargins::of(total, confidence), total, &mut estimate);
        }
        estimate.allowing_for_luck(total.trials as f64, confidence)
    }

    /// The estimate from a sample that shows nothing of how strata differ, because it has one
    /// stratum or one outcome. The unseen strata might be the opposite, so each stratum counts as
    /// one trial. That does happen: a method may always fail in 4 strata out of 36, and never in
    /// the others.
    fn of_strata_without_scatter(&self, confidence: Confidence) -> Estimate {
        let total = self.total();
        let count = self.count as f64;
        let mut estimate = Estimate::wilson(total.rate(), count, confidence);
        let successes = (total.rate() * count).round() as u64;
        let one_trial_each = Proportion { successes, trials: self.count };
        widen_by_margins(
            CountMargins::of(one_trial_each, confidence),
            one_trial_each,
            &mut estimate,
        );
        estimate.allowing_for_luck(total.trials as f64, confidence)
    }

    /// The variance of one trial about its stratum's rate. `spread` is its variance about the rate
    /// of all strata.
    fn variance_within(&self, spread: f64) -> f64 {
        let trials_each = u128::from(self.trials_each);
        let squares = (u128::from(self.successes) * trials_each - self.squared_successes) as f64;
        let freedom = (self.trials() - self.count) as f64;
        (squares / trials_each as f64 + PRIOR_FREEDOM * spread) / (freedom + PRIOR_FREEDOM)
    }

    /// The variance of the strata's rates.
    fn variance_between(&self) -> f64 {
        let count = u128::from(self.count);
        let trials_each = self.trials_each as f64;
        let squares = count * self.squared_successes - u128::from(self.successes).pow(2);
        squares as f64 / ((count * (count - 1)) as f64 * trials_each * trials_each)
    }
}

/// Wilson's interval, widened to the exact limits if successes or failures are few.
fn of_independent_trials(counts: Proportion, confidence: Confidence) -> Estimate {
    let mut estimate = Estimate::wilson(counts.rate(), counts.trials as f64, confidence);
    widen_by_margins(CountMargins::of(counts, confidence), counts, &mut estimate);
    estimate
}

/// Widens the `estimate` of a `total` to take in the `margins` of some or all of its trials.
fn widen_by_margins(margins: CountMargins, total: Proportion, estimate: &mut Estimate) {
    let trials = total.trials as f64;
    estimate.reach(total.rate() - margins.fewer / trials);
    estimate.reach(total.rate() + margins.more / trials);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ends of the interval, to four places.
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
    fn one_trial_in_each_stratum_is_treated_as_one_pool() {
        assert_eq!(ends(1, &[1, 0, 1, 1], Design::Stratified), ends(4, &[3], Design::Single));
    }
}
