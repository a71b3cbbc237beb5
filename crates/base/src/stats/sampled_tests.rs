//! How often the interval from ten sampled strata holds the mean of a population whose strata
//! differ. The populations are measured rates. `cargo test stats::sampled_tests -- --nocapture`
//! prints each case.

use super::{Confidence, Design, Strata};
use crate::random::{Shuffle, SplitMix};

const RUNS: u64 = 2000;
const SAMPLED_STRATA: u64 = 10;
const TRIALS: u64 = 200;

/// How the intervals of many samples turned out.
struct SampledCoverage {
    coverage: f64,
    median_width: f64,
}

/// Each case's name, with the rate of each of its strata.
fn cases() -> impl Iterator<Item = (&'static str, Vec<f64>)> {
    include_str!("../../../../tests/data/start-rates.csv").lines().skip(1).map(|line| {
        let (name, successes) = line.split_once(',').unwrap();
        (name, successes.split(' ').map(|count| count.parse::<f64>().unwrap() / 1000.0).collect())
    })
}

/// Draws many samples from strata that have these true `rates`.
fn simulate(rates: &[f64]) -> SampledCoverage {
    let population = rates.len() as u64;
    let truth = rates.iter().sum::<f64>() / population as f64;
    let design = Design::Clustered { population, is_random: true };
    let mut mix = SplitMix::new(1);
    let mut covered = 0;
    let mut widths = Vec::new();
    for run in 0..RUNS {
        let strata =
            Shuffle::new(population, SplitMix::new(2).absorb(run)).take(SAMPLED_STRATA as usize);
        let successes = strata.map(|stratum| {
            (0..TRIALS).filter(|_| mix.uniform() < rates[stratum as usize]).count() as u64
        });
        let estimate = Strata::new(TRIALS, successes).estimate(design, Confidence::USUAL).unwrap();
        covered += u32::from((estimate.low..=estimate.high).contains(&truth));
        widths.push(estimate.high - estimate.low);
    }
    widths.sort_by(f64::total_cmp);
    SampledCoverage {
        coverage: f64::from(covered) / RUNS as f64,
        median_width: widths[widths.len() / 2],
    }
}

#[test]
fn ten_strata_of_an_uneven_population_are_covered_without_needless_width() {
    for (name, rates) in cases() {
        let SampledCoverage { coverage, median_width } = simulate(&rates);
        println!("{name}: {coverage:.3} cover, with a median width of {median_width:.4}");
        match name {
            "warnsdorff on 20x20" => assert!(coverage >= 0.935 && median_width < 0.17),
            // A few strata hold most of its failures, and the rest give no sign of them.
            "pohl on 24x24" => assert!(coverage >= 0.88),
            _ => assert!(coverage >= 0.92, "{name}"),
        }
    }
}
