//! Seeded simulations of trials that stop at a target, from exactly known rates: how often a rate's
//! interval holds it, how biased it is, and how two rules compare when they stop at different trials.
//! `cargo test stopping_tests -- --nocapture` prints the shares.
//!
//! A *look* is a number of trials after which the results are checked against the target.

use knightlab_base::random::SplitMix;
use knightlab_base::stats::{Estimate, Strata, Target, looks};

use super::calibration::SimulatedStarts::{Listed, Sampled};
use super::calibration::{POPULATION, SimulatedStarts, add_board, case, challenger, differs};
use super::*;

/// The walks on a board before the first look at their results, and the most that it may have.
const FEWEST_WALKS: u64 = 32;
const MOST_WALKS: u64 = 40_000;

/// The keys of a simulated experiment whose trials stop at a target.
#[derive(Clone, Copy, Debug)]
struct StoppingScenario {
    starts: SimulatedStarts,
    target: Target,
    confidence: Confidence,
}

/// A made-up rule whose chance of success is known.
#[derive(Clone, Copy, Debug)]
struct SimulatedRule {
    rate: f64,
    /// How far the chance is above the rate from even starts and below it from odd ones, as a share
    /// of the rate of the rarer outcome.
    swing: f64,
    /// Whether it succeeds on high draws. Other rules succeed on low ones.
    is_opposed: bool,
}

impl SimulatedRule {
    fn succeeds(self, draw: f64, chance: f64) -> bool {
        if self.is_opposed { 1.0 - draw < chance } else { draw < chance }
    }
}

/// A rule's walks up to the look at which they stopped.
struct StoppedWalks {
    trials: u64,
    /// The successes from each start.
    successes: Vec<u64>,
    estimate: Estimate,
}

/// Each target with three choices of starts, and once with a stricter confidence.
fn scenarios(targets: &[Target]) -> Vec<StoppingScenario> {
    let mut scenarios = Vec::new();
    for &target in targets {
        for starts in [Listed(1), Listed(8), Sampled(40)] {
            scenarios.push(StoppingScenario { starts, target, confidence: Confidence::USUAL });
        }
        let confidence = Confidence::new(0.99).unwrap();
        scenarios.push(StoppingScenario { starts: Listed(1), target, confidence });
    }
    scenarios
}

impl StoppingScenario {
    /// Adds trials, look by look, until the target is met.
    fn walk(self, rule: SimulatedRule, run: u64) -> StoppedWalks {
        let mix = SplitMix::new(run);
        let starts = self.starts.choose(POPULATION, mix);
        let count = starts.len() as u64;
        let swing = if count == 1 { 0.0 } else { rule.swing * rule.rate.min(1.0 - rule.rate) };
        let most_trials = MOST_WALKS / count;

        let mut streams: Vec<_> = starts.iter().map(|&start| mix.absorb(start)).collect();
        let mut trials = 0;
        let mut successes = vec![0; starts.len()];
        for look in looks(FEWEST_WALKS.div_ceil(count), most_trials) {
            for (index, start) in starts.iter().enumerate() {
                let chance = rule.rate + if start % 2 == 0 { swing } else { -swing };
                for _ in trials..look {
                    successes[index] += u64::from(rule.succeeds(streams[index].uniform(), chance));
                }
            }
            trials = look;
            let strata = Strata::new(trials, successes.iter().copied());
            let estimate = strata.estimate(self.starts.design(POPULATION), self.confidence);
            if self.target.is_met(strata.total(), estimate) || trials == most_trials {
                return StoppedWalks { trials, successes, estimate: estimate.unwrap() };
            }
        }
        unreachable!("the last look is at the most trials")
    }

    /// The share that should miss, plus 2.5 standard errors of a simulation of this many runs.
    fn most_misses(self, runs: u64) -> f64 {
        let tail = self.confidence.tail;
        tail + 2.5 * (tail * (1.0 - tail) / runs as f64).sqrt()
    }

    /// Whether the comparison of two rules' walks misses the true difference, or calls equal rules
    /// different.
    fn misleads(self, walks: &[StoppedWalks; 2], true_difference: f64, per_start: bool) -> bool {
        let design = self.starts.design(POPULATION);
        let cases =
            walks.iter().map(|walks| case(design, walks.trials, &walks.successes, per_start));
        let mut measurements = Measurements::default();
        measurements.confidence = self.confidence;
        add_board(&mut measurements, cases);

        let comparison = Comparison::new(&measurements, &Choice::default()).unwrap();
        let standing = challenger(&comparison);
        let [low, high] = standing.gap.unwrap().interval();
        let is_false_alarm = true_difference == 0.0 && differs(standing);
        is_false_alarm || !(low..=high).contains(&true_difference)
    }
}

#[test]
fn intervals_still_cover_and_the_bias_is_under_one_over_the_count() {
    const RUNS: u64 = 2000;
    let targets = [
        Target::Successes(10),
        Target::Successes(100),
        Target::Failures(10),
        Target::Precision(0.3),
    ];
    for scenario in scenarios(&targets) {
        for chance in [0.03, 0.4] {
            // A target counts the outcome that has this chance.
            let counts_failures = matches!(scenario.target, Target::Failures(_));
            let rate = if counts_failures { 1.0 - chance } else { chance };
            let rule = SimulatedRule { rate, swing: 0.3, is_opposed: false };
            let estimates: Vec<_> =
                (0..RUNS).map(|run| scenario.walk(rule, run).estimate).collect();

            let covers = |estimate: &Estimate| (estimate.low..=estimate.high).contains(&rate);
            let misses = estimates.iter().filter(|estimate| !covers(estimate)).count();
            let misses = misses as f64 / RUNS as f64;
            let mean = estimates.iter().map(|estimate| estimate.rate).sum::<f64>() / RUNS as f64;
            let bias = (mean - rate).abs() / chance;
            println!("misses {misses:.4}, bias {bias:.4}: {scenario:?}, {chance}");

            let count = match scenario.target {
                Target::Successes(count) | Target::Failures(count) => count as f64,
                Target::Precision(share) => (Confidence::USUAL.z / share).powi(2),
            };
            let noise = 3.0 / (count * RUNS as f64).sqrt();
            assert!(misses <= scenario.most_misses(RUNS), "{scenario:?}, {chance}");
            assert!(bias < 1.0 / count + noise, "{scenario:?}, {chance}");
        }
    }
}

#[test]
fn comparisons_stay_calibrated_when_the_rules_stop_at_different_trials() {
    const RUNS: u64 = 500;
    let baseline = |rate| SimulatedRule { rate, swing: 0.3, is_opposed: false };
    let opposed = |rate| SimulatedRule { rate, swing: -0.3, is_opposed: true };
    let pairs = [
        [baseline(0.1), opposed(0.1)],
        [baseline(0.5), opposed(0.5)],
        [baseline(0.05), SimulatedRule { is_opposed: false, ..opposed(0.5) }],
        [baseline(0.97), opposed(0.8)],
    ];

    let mut unequal_stops = 0;
    let targets = [Target::Successes(30), Target::Failures(30), Target::Precision(0.3)];
    for scenario in scenarios(&targets) {
        for rules in pairs {
            let rates = rules.map(|rule| rule.rate);
            let runs: Vec<_> =
                (0..RUNS).map(|run| rules.map(|rule| scenario.walk(rule, run))).collect();
            unequal_stops +=
                runs.iter().filter(|[first, second]| first.trials != second.trials).count();

            for per_start in [true, false] {
                let misleads =
                    |walks: &&_| scenario.misleads(walks, rates[1] - rates[0], per_start);
                let errors = runs.iter().filter(misleads).count() as f64 / RUNS as f64;
                let report =
                    format!("errors {errors}, per_start {per_start}: {scenario:?}, {rates:?}");
                println!("{report}");
                assert!(errors <= scenario.most_misses(RUNS), "{report}");
            }
        }
    }
    // There are 48 cases, so this is half of all the runs.
    assert!(
        unequal_stops as u64 > 24 * RUNS,
        "only {unequal_stops} pairs stopped at different trials"
    );
}
