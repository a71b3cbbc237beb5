//! Seeded simulations of trials that stop at a target, from exactly known rates: how often a rate's
//! interval holds it, how biased it is, and how two rules compare when they stop at different trials.
//! `cargo test stopping_tests -- --nocapture` prints the shares.

use knightlab_base::random::{Shuffle, SplitMix};
use knightlab_base::stats::{Estimate, Strata, Target, looks};
use knightlab_graphs::board::Board;

use super::calibration::{case, challenger, design, differs};
use super::*;

const POPULATION: u64 = 1000;

/// The starts are `(count, is_sample)`.
#[derive(Clone, Copy, Debug)]
struct Setting {
    starts: (u64, bool),
    target: Target,
    confidence: Confidence,
}

/// A rule whose chance from even and from odd starts is this much above and below its `rate`.
#[derive(Clone, Copy, Debug)]
struct Rule {
    rate: f64,
    swing: f64,
    /// It succeeds on high draws, where the other does on low ones.
    is_opposed: bool,
}

fn settings(targets: &[Target]) -> impl Iterator<Item = Setting> {
    let with = |target| {
        let usual = |starts| Setting { starts, target, confidence: Confidence::USUAL };
        let strict = Setting { confidence: Confidence::new(0.99).unwrap(), ..usual((1, false)) };
        [usual((1, false)), usual((8, false)), usual((40, true)), strict]
    };
    targets.iter().copied().flat_map(with)
}

/// The trials that it stops after, the successes from each start, and its estimate.
fn walk(setting: Setting, rule: Rule, run: u64) -> (u64, Vec<u64>, Estimate) {
    let (count, is_sample) = setting.starts;
    let mix = SplitMix::new(run);
    let starts = if is_sample {
        Shuffle::new(POPULATION, mix).take(count as usize).collect::<Vec<_>>()
    } else {
        Vec::from_iter(0..count)
    };
    let swing = if count == 1 { 0.0 } else { rule.swing * rule.rate.min(1.0 - rule.rate) };
    let mut streams: Vec<_> = starts.iter().map(|&start| mix.absorb(start)).collect();
    let mut made = 0;
    let mut successes = vec![0; starts.len()];
    let most = 40_000 / count;
    for look in looks(32u64.div_ceil(count), most) {
        for ((start, stream), successes) in starts.iter().zip(&mut streams).zip(&mut successes) {
            let chance = rule.rate + if start % 2 == 0 { swing } else { -swing };
            let draws = (made..look).map(|_| stream.uniform());
            *successes += draws
                .filter(|&it| if rule.is_opposed { 1.0 - it } else { it } < chance)
                .count() as u64;
        }
        made = look;
        let strata = Strata::new(made, successes.iter().copied());
        let estimate = strata.estimate(design(setting.starts, POPULATION), setting.confidence);
        if setting.target.is_met(strata.total(), estimate) || made == most {
            return (made, successes, estimate.unwrap());
        }
    }
    unreachable!("the last look is at the most trials")
}

/// The share that should miss, and 2.5 standard errors of a simulation of so many runs.
fn most_misses(setting: Setting, runs: u64) -> f64 {
    let tail = setting.confidence.tail;
    tail + 2.5 * (tail * (1.0 - tail) / runs as f64).sqrt()
}

#[test]
fn intervals_still_cover_and_the_bias_is_under_one_over_the_count() {
    const RUNS: u64 = 2000;
    let counts = [10, 100].map(Target::Successes);
    for setting in settings(&[counts[0], counts[1], Target::Failures(10), Target::Precision(0.3)]) {
        for chance in [0.03, 0.4] {
            // A target counts the outcome that has this chance.
            let is_of_failures = matches!(setting.target, Target::Failures(_));
            let rule = Rule {
                rate: if is_of_failures { 1.0 - chance } else { chance },
                swing: 0.3,
                is_opposed: false,
            };
            let estimates: Vec<_> = (0..RUNS).map(|run| walk(setting, rule, run).2).collect();
            let misses =
                estimates.iter().filter(|it| !(it.low..=it.high).contains(&rule.rate)).count();
            let mean = estimates.iter().map(|it| it.rate).sum::<f64>() / RUNS as f64;
            let misses = misses as f64 / RUNS as f64;
            let bias = (mean - rule.rate).abs() / chance;
            println!("misses {misses:.4}, bias {bias:.4}: {setting:?}, {chance}");
            let count = match setting.target {
                Target::Successes(count) | Target::Failures(count) => count as f64,
                Target::Precision(share) => (Confidence::USUAL.z / share).powi(2),
            };
            let noise = 3.0 / (count * RUNS as f64).sqrt();
            assert!(
                misses <= most_misses(setting, RUNS) && bias < 1.0 / count + noise,
                "{setting:?}, {chance}"
            );
        }
    }
}

#[test]
fn comparisons_stay_calibrated_when_the_rules_stop_at_different_trials() {
    const RUNS: u64 = 500;
    let mut uneven = 0;
    for setting in settings(&[Target::Successes(30), Target::Failures(30), Target::Precision(0.3)])
    {
        for (rates, is_opposed) in
            [([0.1; 2], true), ([0.5; 2], true), ([0.05, 0.5], false), ([0.97, 0.8], true)]
        {
            let rules = [
                Rule { rate: rates[0], swing: 0.3, is_opposed: false },
                Rule { rate: rates[1], swing: -0.3, is_opposed },
            ];
            let mut errors = [0; 2];
            for run in 0..RUNS {
                let walked = rules.map(|rule| walk(setting, rule, run));
                uneven += u64::from(walked[0].0 != walked[1].0);
                for (errors, per_start) in errors.iter_mut().zip([true, false]) {
                    let mut measured = Measured::default();
                    measured.confidence = setting.confidence;
                    for (index, (trials, successes, _)) in walked.iter().enumerate() {
                        let case =
                            case(design(setting.starts, POPULATION), *trials, successes, per_start);
                        let place = measured.place(&index.to_string());
                        let board = Board::rectangle(8, 8).unwrap();
                        measured.boards.entry(board.into()).or_default().insert(place, case);
                    }
                    let comparison = Comparison::of(&measured, &Choice::default()).unwrap();
                    let [low, high] = challenger(&comparison).gap.unwrap().interval();
                    let is_alarm = rates[0] == rates[1] && differs(challenger(&comparison));
                    *errors +=
                        u64::from(is_alarm || !(low..=high).contains(&(rates[1] - rates[0])));
                }
            }
            let errors = errors.map(|count| count as f64 / RUNS as f64);
            println!("errors {errors:?} with and without starts: {setting:?}, {rates:?}");
            assert!(
                errors.iter().all(|&share| share <= most_misses(setting, RUNS)),
                "{errors:?}: {setting:?}, {rates:?}"
            );
        }
    }
    assert!(uneven > 24 * RUNS, "only {uneven} pairs stopped at different trials");
}
