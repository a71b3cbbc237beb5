//! How often the intervals hold the true rate, in seeded simulations of exactly known rates.

use knightlab_base::random::SplitMix;
use knightlab_base::stats::{Confidence, Design, Strata};
use knightlab_graphs::board::{Board, Goal, Square, Starts};

const RUNS: u64 = 2000;

/// The exact probability of success from a start of a square board, by its symmetry.
fn exact(board: Board, start: Square, goal: Goal) -> f64 {
    let [x, y] = [start.x, start.y].map(|at| at.min(board.width() + 1 - at));
    let row = format!("{board},degree+random,{},{},", x.max(y), x.min(y));
    let table = include_str!("../../../tests/data/exact.csv");
    let cells = table.lines().find_map(|line| line.strip_prefix(&row)).unwrap();
    cells.split(',').nth(usize::from(goal == Goal::Closed)).unwrap().parse().unwrap()
}

/// The share of runs whose interval holds the mean rate of the viable starts.
fn coverage(side: u32, goal: Goal, starts: &Starts, trials: u64) -> f64 {
    let board = Board::rectangle(side, side).unwrap();
    let rates: Vec<f64> = board.squares().map(|start| exact(board, start, goal)).collect();
    let population = board.viable_count(goal) as u64;
    let (truth, design) = match starts {
        Starts::Listed { .. } => (rates[0], Design::Single),
        Starts::Sample(_) => {
            (mean(&rates, population), Design::Clustered { population, is_random: true })
        }
        _ => (mean(&rates, population), Design::Stratified),
    };
    let mut random = SplitMix::new(trials);
    let covers = |&seed: &u64| {
        let successes = starts.squares(&board.into(), goal, seed).into_iter().map(|start| {
            let threshold = (rates[board.index(start)] * 1e15) as u64;
            (0..trials).filter(|_| random.below(10u64.pow(15)) < threshold).count() as u64
        });
        let estimate = Strata::new(trials, successes).estimate(design, Confidence::USUAL).unwrap();
        (estimate.low..=estimate.high).contains(&truth)
    };
    (0..RUNS).filter(covers).count() as f64 / RUNS as f64
}

fn mean(rates: &[f64], viable: u64) -> f64 {
    rates.iter().sum::<f64>() / viable as f64
}

const CASES: [(u32, Goal); 6] = [
    (5, Goal::Open),
    (6, Goal::Open),
    (7, Goal::Open),
    (8, Goal::Open),
    (6, Goal::Closed),
    (8, Goal::Closed),
];

fn coverages(starts: &Starts) -> Vec<f64> {
    let by_trials = |(side, goal)| [1, 10, 300].map(|trials| coverage(side, goal, starts, trials));
    CASES.into_iter().flat_map(by_trials).collect()
}

#[test]
fn the_interval_of_one_start_covers_about_95_times_in_100() {
    let corner = Starts::listed(vec![Square::CORNER], false);
    for side in [7, 8] {
        let found = coverage(side, Goal::Open, &corner, 1000);
        assert!((0.93..0.97).contains(&found), "{side}: {found}");
    }
}

#[test]
fn the_interval_of_all_starts_covers_about_95_times_in_100() {
    let found = coverages(&Starts::Viable);
    assert!(found.iter().all(|&coverage| coverage > 0.93), "{found:?}");
    assert!(found.iter().sum::<f64>() / (found.len() as f64) < 0.97, "too wide: {found:?}");
}

#[test]
fn the_interval_of_ten_sampled_starts_covers_at_least_93_times_in_100() {
    let found = coverages(&Starts::Sample(10));
    assert!(found.iter().all(|&coverage| coverage > 0.93), "{found:?}");
    assert!(found.iter().sum::<f64>() / (found.len() as f64) < 0.985, "too wide: {found:?}");
}
