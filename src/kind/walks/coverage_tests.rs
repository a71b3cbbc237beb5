//! How often the intervals hold the true rate, in seeded simulations of exactly known rates.

use knightlab_base::random::SplitMix;
use knightlab_base::stats::{Confidence, Design, Strata};
use knightlab_graphs::board::{Board, Goal, Square, Starts};

const RUNS: u64 = 2000;

/// A trial draws a number below this, and succeeds if that is below `rate * DRAW_RANGE`.
const DRAW_RANGE: u64 = 10u64.pow(15);

/// The sides of the square boards, and the goals, whose exact rates are known.
const CASES: [(u32, Goal); 6] = [
    (5, Goal::Open),
    (6, Goal::Open),
    (7, Goal::Open),
    (8, Goal::Open),
    (6, Goal::Closed),
    (8, Goal::Closed),
];

/// The exact rate of Warnsdorff's rule from a start of a square board. The table has only one eighth
/// of each board, and the rest follows by symmetry.
fn exact_rate(board: Board, start: Square, goal: Goal) -> f64 {
    let x = start.x.min(board.width() + 1 - start.x);
    let y = start.y.min(board.width() + 1 - start.y);
    let row_start = format!("{board},degree+random,{},{},", x.max(y), x.min(y));
    let table = include_str!("../../../tests/data/exact.csv");
    let cells = table.lines().find_map(|line| line.strip_prefix(&row_start)).unwrap();
    // The next two cells are the probabilities of a tour and of a closed tour.
    let column = if goal == Goal::Closed { 1 } else { 0 };
    cells.split(',').nth(column).unwrap().parse().unwrap()
}

/// The share of runs whose interval holds the true rate. Listed `starts` must be the corner alone.
fn coverage(side: u32, goal: Goal, starts: &Starts, trials: u64) -> f64 {
    let board = Board::rectangle(side, side).unwrap();
    let rates: Vec<f64> = board.squares().map(|start| exact_rate(board, start, goal)).collect();
    let population = board.viable_count(goal) as u64;
    let viable_mean = rates.iter().sum::<f64>() / population as f64;
    let (truth, design) = match starts {
        Starts::Listed { .. } => (rates[0], Design::Single),
        Starts::Sample(_) => (viable_mean, Design::Clustered { population, is_random: true }),
        _ => (viable_mean, Design::Stratified),
    };

    let mut random = SplitMix::new(trials);
    let mut covered = 0;
    for seed in 0..RUNS {
        let successes = starts.squares(&board.into(), goal, seed).into_iter().map(|start| {
            let threshold = (rates[board.index(start)] * DRAW_RANGE as f64) as u64;
            (0..trials).filter(|_| random.below(DRAW_RANGE) < threshold).count() as u64
        });
        let estimate = Strata::new(trials, successes).estimate(design, Confidence::USUAL).unwrap();
        if (estimate.low..=estimate.high).contains(&truth) {
            covered += 1;
        }
    }
    f64::from(covered) / RUNS as f64
}

/// The coverage in every case, with few trials and with many.
fn coverages(starts: &Starts) -> Vec<f64> {
    let mut coverages = Vec::new();
    for (side, goal) in CASES {
        for trials in [1, 10, 300] {
            coverages.push(coverage(side, goal, starts, trials));
        }
    }
    coverages
}

#[test]
fn the_interval_of_one_start_covers_about_95_times_in_100() {
    let has_centre = false;
    let corner = Starts::listed(vec![Square::CORNER], has_centre);
    for side in [7, 8] {
        let share = coverage(side, Goal::Open, &corner, 1000);
        assert!((0.93..0.97).contains(&share), "{side}: {share}");
    }
}

#[test]
fn the_interval_of_all_starts_covers_about_95_times_in_100() {
    let shares = coverages(&Starts::Viable);
    assert!(shares.iter().all(|&coverage| coverage > 0.93), "{shares:?}");
    assert!(shares.iter().sum::<f64>() / (shares.len() as f64) < 0.97, "too wide: {shares:?}");
}

#[test]
fn the_interval_of_ten_sampled_starts_covers_at_least_93_times_in_100() {
    let shares = coverages(&Starts::Sample(10));
    assert!(shares.iter().all(|&coverage| coverage > 0.93), "{shares:?}");
    assert!(shares.iter().sum::<f64>() / (shares.len() as f64) < 0.985, "too wide: {shares:?}");
}
