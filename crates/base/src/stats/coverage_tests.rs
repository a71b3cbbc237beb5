//! How often the intervals of few successes or failures hold the true rate, by exact calculation.
//! `cargo test stats::coverage_tests -- --nocapture` prints the worst cases.

use libm::{exp, log, log1p};

use super::distributions::binomial::log_choose;
use super::{Confidence, Design, Estimate, Sample, Strata, Total};

/// The probability of exactly so many `events`.
fn binomial(events: u64, trials: u64, chance: f64) -> f64 {
    let log_ways = log_choose(trials as usize, events as usize);
    exp(log_ways + events as f64 * log(chance) + (trials - events) as f64 * log1p(-chance))
}

/// The least coverage of a chance below `highest`, where `intervals[k]` is for k events in the
/// `trials`. Coverage jumps at the ends of intervals, so its lowest points lie just outside them.
fn least_coverage(intervals: &[[f64; 2]], trials: u64, highest: f64) -> f64 {
    let coverage = |chance: f64| {
        let holding =
            (0..).zip(intervals).filter(|(_, [low, high])| (*low..=*high).contains(&chance));
        holding.map(|(events, _)| binomial(events, trials, chance)).sum::<f64>()
    };
    let outside =
        intervals.iter().flat_map(|[low, high]| [low * (1.0 - 1e-9), high * (1.0 + 1e-9)]);
    outside.filter(|&chance| 0.0 < chance && chance < highest).map(coverage).fold(1.0, f64::min)
}

/// The least coverage of the intervals that `interval` gives for each number of events. It takes up
/// to 150 events, which is enough for chances at which up to 80 are expected.
fn least_coverage_of(trials: u64, interval: impl Fn(u64) -> [f64; 2]) -> f64 {
    let intervals: Vec<_> = (0..=trials.min(150)).map(interval).collect();
    let highest = if trials <= 150 { 1.0 } else { 80.0 / trials as f64 };
    least_coverage(&intervals, trials, highest)
}

fn ends(estimate: Option<Estimate>) -> [f64; 2] {
    let estimate = estimate.unwrap();
    [estimate.low, estimate.high]
}

/// The events in each of some `strata`, when so many `events` are spread evenly over them.
fn spread_over(events: u64, strata: u64) -> impl Iterator<Item = u64> {
    (0..strata).map(move |stratum| events / strata + u64::from(stratum < events % strata))
}

#[test]
fn one_stratum_is_covered_at_every_rate() {
    for (level, least) in [(0.95, 0.91), (0.99, 0.98)] {
        let confidence = Confidence::new(level).unwrap();
        let coverages = (1..=60).chain([150, 1000, 1_000_000]).map(|trials| {
            least_coverage_of(trials, |events| {
                ends(Strata::new(trials, [events]).estimate(Design::Single, confidence))
            })
        });
        let worst = coverages.fold(1.0, f64::min);
        println!("one stratum at {confidence}: {worst:.4}");
        assert!(worst >= least, "{worst} at {confidence}");
    }
}

#[test]
fn listed_and_sampled_strata_of_one_trial_are_covered_at_every_rate() {
    let sampled = Design::Clustered { population: 1 << 40, is_random: true };
    for design in [Design::Stratified, sampled] {
        let coverages = (1..=40).chain([1000]).map(|trials| {
            least_coverage_of(trials, |events| {
                ends(Strata::of_single_trials(trials, events).estimate(design, Confidence::USUAL))
            })
        });
        let worst = coverages.fold(1.0, f64::min);
        println!("{design}: {worst:.4}");
        assert!(worst >= 0.91, "{worst}: {design}");
    }
}

/// The rate is near a half, and yet all its uncertainty is that of a few events.
#[test]
fn rare_events_beside_strata_that_always_succeed_are_covered() {
    let trials_each = 1000;
    let worst = least_coverage_of(200 * trials_each, |events| {
        let successes = spread_over(events, 200).chain([trials_each; 200]);
        let estimate =
            Strata::new(trials_each, successes).estimate(Design::Stratified, Confidence::USUAL);
        ends(estimate).map(|end| 2.0 * end - 1.0)
    });
    println!("beside certain strata: {worst:.4}");
    assert!(worst >= 0.91, "{worst}");
}

#[test]
fn the_mean_of_rows_with_rare_events_is_covered() {
    let trials_each = 1000;
    let worst = least_coverage_of(200 * trials_each, |events| {
        let mut total = Total::default();
        for (row, successes) in spread_over(events, 200).enumerate() {
            let estimate =
                Strata::new(trials_each, [successes]).estimate(Design::Single, Confidence::USUAL);
            let size = Some(trials_each as f64);
            let sample = Sample { size, stream: row.to_string(), ..Sample::default() };
            total.add(successes as f64 / trials_each as f64, ends(estimate), sample).unwrap();
        }
        total.interval().unwrap().map(|end| end / 200.0)
    });
    println!("the mean of 200 rows: {worst:.4}");
    assert!(worst >= 0.91, "{worst}");
}
