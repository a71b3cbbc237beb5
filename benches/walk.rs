//! The time per square of each kernel and rule, as a ratio to the plain walker in the same run.
//!
//! `cargo bench --bench walk`, perhaps followed by `--` and the rules to measure.

use std::time::Instant;

use knightlab::{Board, Kernel, Result, Square, Sweep};

const SIDES: [u32; 4] = [8, 100, 300, 1000];
const RULES: [&str; 6] = [
    "warnsdorff",
    "degree+order:12345678",
    "roth",
    "degree+least(x*y)",
    "pohl",
    "degree+most(dx*last_dx+dy*last_dy)",
];

/// Each measurement is the least of this many timings, which is the least disturbed.
const TIMINGS: usize = 5;

/// The plain walker is slow, so it is timed on only this many squares.
const PLAIN_SQUARES: usize = 100_000;

/// The nanoseconds that a square takes, in walks that add up to about this many `squares`.
fn nanoseconds_per_square(rule: &str, board: Board, kernel: Kernel, squares: usize) -> Result<f64> {
    // Deterministic rules walk once from each start, so the walks are given as starts.
    let walks = squares.div_ceil(board.square_count());
    let starts: Vec<Square> = board.squares().step_by(3).collect();
    let starts: Vec<Square> = starts.into_iter().cycle().take(walks).collect();
    let sweep = Sweep::new(board, rule.parse()?).kernel(kernel);

    let mut least = f64::INFINITY;
    for _ in 0..TIMINGS {
        let began = Instant::now();
        let visited: u64 = sweep.run(&starts)?.iter().map(|tally| tally.squares_visited).sum();
        least = least.min(began.elapsed().as_secs_f64() * 1e9 / visited as f64);
    }
    Ok(least)
}

fn main() -> Result<()> {
    let requested_rules: Vec<String> =
        std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let rules =
        if requested_rules.is_empty() { RULES.map(String::from).into() } else { requested_rules };
    println!("{:36} {:>9} {:>9} {:>8} {:>8}", "rule", "board", "kernel", "ns", "x plain");
    for rule in &rules {
        for side in SIDES {
            let board = Board::rectangle(side, side)?;
            let plain = nanoseconds_per_square(rule, board, Kernel::Plain, PLAIN_SQUARES)?;
            // A timing has at least four million squares, and more on a larger board.
            let kernel_squares = (side as usize * 64_000).max(4_000_000);
            for kernel in [Kernel::best(), Kernel::Portable] {
                let fast = nanoseconds_per_square(rule, board, kernel, kernel_squares)?;
                let board = board.to_string();
                let kernel = kernel.to_string();
                println!("{rule:36} {board:>9} {kernel:>9} {fast:8.2} {:8.1}", plain / fast);
            }
        }
    }
    Ok(())
}
