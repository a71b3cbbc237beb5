//! The time of one step of one member in an estimate of the number of tours, as a ratio to the plain
//! twin in the same run.
//!
//! `cargo bench --bench estimate`

use std::hint::black_box;
use std::time::Instant;

use knightlab::{Goal, Graph, Result, Stop};
use knightlab_base::random::SplitMix;
use knightlab_graphs::count::GraphTours;
use knightlab_graphs::tour::TourSampler;

/// Boards with their usual populations.
const CASES: [(&str, u64); 3] = [("10", 2048), ("30", 4096), ("60", 16_384)];

/// Each measurement is the least of this many timings, which is the least disturbed.
const TIMINGS: u64 = 3;

fn least_seconds(mut repeat: impl FnMut(SplitMix) -> Result<()>) -> Result<f64> {
    let mut least = f64::INFINITY;
    for seed in 0..TIMINGS {
        let began = Instant::now();
        repeat(SplitMix::new(seed))?;
        least = least.min(began.elapsed().as_secs_f64());
    }
    Ok(least)
}

fn main() -> Result<()> {
    let stop = Stop::default();
    println!("{:>9} {:>10} {:>8} {:>8} {:>8}", "board", "population", "ns", "plain", "x plain");
    for (board, population) in CASES {
        let graph = Graph::open(board)?;
        let sampler = TourSampler::new(&GraphTours::all(&graph, Goal::Closed), &stop)?;
        let fast = least_seconds(|random| {
            black_box(sampler.repeat(population, random, &stop)?);
            Ok(())
        })?;
        let plain = least_seconds(|random| {
            black_box(sampler.plain_repeat(population, random));
            Ok(())
        })?;
        let billions_of_steps = population as f64 * graph.square_count() as f64 / 1e9;
        let [fast, plain] = [fast, plain].map(|seconds| seconds / billions_of_steps);
        println!(
            "{:>9} {population:10} {fast:8.1} {plain:8.1} {:8.1}",
            graph.to_string(),
            plain / fast
        );
    }
    Ok(())
}
