//! Seeded simulations of sampled strata, at rates from 1e-5 to 1 - 1e-4.
//! `cargo test rare_tests -- --nocapture` prints each case.
//!
//! A *stratum* is a group of trials with a true rate of its own. A population's *shape* lists four
//! equally likely sorts of stratum. An interval *covers* if it holds the true rate.

use libm::{log, log1p};

use super::{Confidence, Contrast, Design, Pool, Proportion, Strata};
use crate::random::{Shuffle, SplitMix};

const RUNS: usize = 1000;
const RATES: [f64; 7] = [1e-5, 1e-4, 1e-3, 0.02, 0.3, 0.99, 1.0 - 1e-4];

/// So many that drawing strata with replacement is the same as drawing them without.
const DESIGN: Design = Design::Clustered { population: 1 << 50, is_random: true };

/// The strata's chances of the rarer outcome, as equally likely multiples of its mean.
type StratumMultiples = [f64; 4];
const SHAPES: [StratumMultiples; 3] = [[1.0; 4], [0.25, 0.75, 1.25, 1.75], [0.3, 0.3, 0.9, 2.5]];

/// A population with a known rate, and the size of the samples that are drawn from it.
#[derive(Clone, Copy, Debug)]
struct SimulatedCase {
    rate: f64,
    shape: StratumMultiples,
    strata: u64,
    /// The trials in each stratum.
    trials: u64,
}

/// Samples of 20 and 100 strata, with enough trials to expect so many of the rarer outcome.
fn cases(events: &[f64]) -> Vec<SimulatedCase> {
    let mut cases = Vec::new();
    for (rate, shape) in RATES.into_iter().flat_map(|rate| SHAPES.map(|shape| (rate, shape))) {
        for (events, strata) in events.iter().flat_map(|events| [(events, 20), (events, 100)]) {
            let trials = (events / rarer(rate) / strata as f64).round() as u64;
            if trials > 1 {
                cases.push(SimulatedCase { rate, shape, strata, trials });
            }
        }
    }
    cases
}

/// The chance of whichever outcome is rarer.
fn rarer(rate: f64) -> f64 {
    rate.min(1.0 - rate)
}

/// A random number of events. It skips from one event to the next, so its work grows with the
/// events and not with the trials.
fn binomial(trials: u64, chance: f64, random: &mut SplitMix) -> u64 {
    let mut left = trials as f64;
    let mut events = 0;
    let per_trial = log1p(-chance);
    loop {
        // This is above 0, so that it has a logarithm.
        let uniform = (random.below(1 << 53) + 1) as f64 / (1u64 << 53) as f64;
        left -= (log(uniform) / per_trial).floor() + 1.0;
        if left < 0.0 {
            return events;
        }
        events += 1;
    }
}

impl SimulatedCase {
    /// The successes in a stratum of this `sort`, which is an index into the shape.
    fn successes(&self, sort: usize, random: &mut SplitMix) -> u64 {
        let events = binomial(self.trials, rarer(self.rate) * self.shape[sort], random);
        if self.rate <= 0.5 { events } else { self.trials - events }
    }

    /// The true variance of a stratum's measured rate about its own chance.
    fn noise(&self) -> f64 {
        let chances = self.shape.map(|multiple| multiple * rarer(self.rate));
        chances.iter().map(|chance| chance * (1.0 - chance)).sum::<f64>() / (4 * self.trials) as f64
    }

    /// How far the chance of this `sort` of stratum is from the mean.
    fn deviation(&self, sort: usize) -> f64 {
        (self.shape[sort] - 1.0) * rarer(self.rate)
    }

    /// The true variance of the sample's rate.
    fn variance(&self) -> f64 {
        (mean_square(|sort| self.deviation(sort)) + self.noise()) / self.strata as f64
    }
}

/// The mean of the square of a function of the four sorts of stratum in a shape.
fn mean_square(of_sort: impl Fn(usize) -> f64) -> f64 {
    (0..4).map(|sort| of_sort(sort) * of_sort(sort)).sum::<f64>() / 4.0
}

/// The share of the intervals that hold the `truth`, and their median width.
fn measure(truth: f64, intervals: impl Iterator<Item = [f64; 2]>) -> (f64, f64) {
    let intervals: Vec<[f64; 2]> = intervals.collect();
    let covering = intervals.iter().filter(|[low, high]| (low..=high).contains(&&truth)).count();
    let mut widths: Vec<f64> = intervals.iter().map(|[low, high]| high - low).collect();
    widths.sort_by(f64::total_cmp);
    (covering as f64 / widths.len() as f64, widths[widths.len() / 2])
}

/// The width of a normal interval with this variance.
fn normal_width(variance: f64) -> f64 {
    2.0 * Confidence::USUAL.z * variance.sqrt()
}

/// The coverage of a rate's interval, and its median width over that from the true variance.
fn measure_rate(case: SimulatedCase, sample: impl Fn(&mut SplitMix) -> Strata) -> (f64, f64) {
    let mut random = SplitMix::new(case.trials).absorb(case.strata);
    let estimates =
        (0..RUNS).map(|_| sample(&mut random).estimate(DESIGN, Confidence::USUAL).unwrap());
    let (coverage, width) =
        measure(case.rate, estimates.map(|estimate| [estimate.low, estimate.high]));
    let ratio = width / normal_width(case.variance());
    println!("rate: covers {coverage:.3}, width {ratio:.2}: {case:?}");
    (coverage, ratio)
}

/// What [`measure_rate`] gives for samples whose strata each have many trials.
fn with_many_trials(case: SimulatedCase) -> (f64, f64) {
    let sample = |random: &mut SplitMix| {
        let stratum = |_| case.successes(random.below(4) as usize, random);
        Strata::new(case.trials, (0..case.strata).map(stratum))
    };
    measure_rate(case, sample)
}

#[test]
fn rates_from_many_trials_a_stratum_are_covered_within_twice_the_true_width() {
    for case in cases(&[2.0, 20.0, 500.0]) {
        let (coverage, ratio) = with_many_trials(case);
        assert!(coverage >= 0.93 && ratio < 2.0, "{coverage}, {ratio}: {case:?}");
    }
}

/// Most of these samples see no event, and their intervals are wide by design.
#[test]
fn rates_too_rare_to_expect_one_event_are_covered() {
    for case in cases(&[0.15, 0.5]) {
        let (coverage, _) = with_many_trials(case);
        assert!(coverage >= 0.93, "{coverage}: {case:?}");
    }
}

/// A quarter of these samples see no failure, however many trials they have.
#[test]
fn a_few_strata_that_always_fail_are_allowed_for() {
    let design = Design::Clustered { population: 36, is_random: true };
    let intervals = (0..RUNS as u64).map(|seed| {
        let strata = Shuffle::new(36, SplitMix::new(seed)).take(10);
        let successes = strata.map(|stratum| if stratum < 4 { 0 } else { 300 });
        let estimate = Strata::new(300, successes).estimate(design, Confidence::USUAL).unwrap();
        [estimate.low, estimate.high]
    });
    let (coverage, _) = measure(32.0 / 36.0, intervals);
    assert!(coverage >= 0.93, "{coverage}");
}

/// With one trial each, the total is binomial however the strata differ.
#[test]
fn rates_from_one_trial_a_stratum_are_covered_within_twice_the_true_width() {
    for rate in RATES {
        for events in [0.15, 0.5, 1.0, 4.0, 30.0] {
            let strata = ((events / rarer(rate)).ceil() as u64).max(20);
            let as_one_stratum =
                SimulatedCase { rate, shape: SHAPES[0], strata: 1, trials: strata };
            let sample = |random: &mut SplitMix| {
                Strata::of_single_trials(strata, as_one_stratum.successes(0, random))
            };
            let (coverage, ratio) =
                measure_rate(SimulatedCase { strata, trials: 1, ..as_one_stratum }, sample);
            assert!(coverage >= 0.93, "{rate}, {events}");
            // No interval can be as narrow as a normal one when under one event is expected.
            if events >= 1.0 {
                assert!(ratio < 2.0, "{rate}, {events}");
            }
        }
    }
}

/// The contrast from the strata's own counts, and that from the totals alone.
fn contrasts(sides: [SimulatedCase; 2], random: &mut SplitMix) -> [Contrast; 2] {
    let SimulatedCase { strata, trials, .. } = sides[0];
    let pair = |_| {
        let sort = random.below(4) as usize;
        sides.map(|side| Proportion { successes: side.successes(sort, random), trials })
    };
    let pairs: Vec<[Proportion; 2]> = (0..strata).map(pair).collect();
    let pool = |side: usize| {
        let sample = Strata::new(trials, pairs.iter().map(|pair| pair[side].successes));
        let effective_size = sample.estimate(DESIGN, Confidence::USUAL).unwrap().effective_size;
        Pool { total: sample.total(), pieces: strata, effective_size }
    };
    [Contrast::clustered(&pairs), Contrast::pooled(pool(0), pool(1))]
}

/// Holds both contrasts to their coverage and width, and gives how often each finds a difference.
fn check_contrasts(a: SimulatedCase, b: SimulatedCase) -> [f64; 2] {
    let mut random = SplitMix::new(a.trials).absorb(a.strata);
    let runs: Vec<[Contrast; 2]> = (0..RUNS / 2).map(|_| contrasts([a, b], &mut random)).collect();
    let between = mean_square(|sort| a.deviation(sort) - b.deviation(sort));
    let paired = (between + a.noise() + b.noise()) / a.strata as f64;
    // Totals do not show the pairing, so they must allow for the two errors being opposed.
    let opposed = normal_width(a.variance()) + normal_width(b.variance());

    let check = |method: usize, name: &str, true_width: f64| {
        let all = || runs.iter().map(|run| run[method]);
        let intervals = all().map(|contrast| contrast.interval(Confidence::USUAL));
        let (coverage, width) = measure(a.rate - b.rate, intervals);
        let ratio = width / true_width;
        let detections = all().filter(|contrast| contrast.p_value().unwrap() < 0.05).count();
        let detected_share = detections as f64 / runs.len() as f64;
        let report =
            format!("{name}: covers {coverage:.3}, width {ratio:.2}, found {detected_share:.3}");
        println!("{report}: {a:?} against {}, {:?}", b.rate, b.shape);
        assert!(coverage >= 0.93 && ratio < 2.0, "{report}: {a:?} against {b:?}");
        detected_share
    };
    [check(0, "clustered", normal_width(paired)), check(1, "pooled", opposed)]
}

#[test]
fn equal_rates_are_seldom_called_different() {
    for case in cases(&[5.0, 200.0]) {
        let mut reversed = case.shape;
        reversed.reverse();
        for shape in [case.shape, reversed] {
            let alarms = check_contrasts(case, SimulatedCase { shape, ..case });
            assert!(alarms.iter().all(|&share| share <= 0.07), "{alarms:?}: {case:?}");
        }
    }
}

#[test]
fn a_third_as_many_rare_events_is_found() {
    for case in cases(&[300.0]) {
        let third = rarer(case.rate) / 3.0;
        let rate = if case.rate <= 0.5 { third } else { 1.0 - third };
        let [clustered, pooled] = check_contrasts(case, SimulatedCase { rate, ..case });
        assert!(clustered > 0.9, "{case:?}");
        // The totals alone are expected to show the difference only in the larger samples.
        if case.strata >= 100 {
            assert!(pooled > 0.9, "{case:?}");
        }
    }
}

#[test]
fn more_trials_go_on_narrowing_a_difference_between_strata_that_are_alike() {
    let case = SimulatedCase { rate: 3e-5, shape: SHAPES[0], strata: 20, trials: 20_000_000 };
    assert_eq!(check_contrasts(case, SimulatedCase { rate: 1e-5, ..case }), [1.0; 2]);
}

#[test]
fn rare_events_from_one_trial_a_stratum_are_compared_as_well() {
    for rate in [1e-3, 1.0 - 1e-3] {
        let case = SimulatedCase { rate, shape: SHAPES[1], strata: 5000, trials: 1 };
        let alarms = check_contrasts(case, case);
        assert!(alarms.iter().all(|&share| share <= 0.07), "{alarms:?}: {case:?}");
    }
}
