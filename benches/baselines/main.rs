//! Other ways to do knightlab's work, as baselines for its speed. They use none of its code.
//!
//! Run one with `cargo bench --bench baselines -- lanes 100 7e7`. It prints a line that begins
//! with the nanoseconds for a move or a square, by the clock. The line's second number is how many
//! there were, for a script that would rather time the process itself.

mod bfs;
#[cfg(target_arch = "x86_64")]
mod choice;
mod knight;
#[cfg(target_arch = "x86_64")]
mod lanes;
mod padded;
mod random;
#[cfg(target_arch = "x86_64")]
mod table;
mod textbook;
mod totals;
#[cfg(target_arch = "x86_64")]
mod turns;

use std::process::ExitCode;
use std::time::Instant;

use totals::BaselineTotals;

/// The squares of a larger board, with its padding, might not be numbered in 32 bits.
const MAX_SIDE: usize = 65_000;

/// Why a baseline was not run.
enum BaselineFailure {
    /// The arguments are not valid.
    Usage,
    /// The processor lacks the instructions.
    Processor,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(BaselineFailure::Usage) => {
            eprintln!("usage: baselines [textbook|lanes|table N MOVES]");
            eprintln!("       baselines bfs N");
            eprintln!("N is a side from 1 to {MAX_SIDE}. MOVES is 1 or more, such as 5000 or 7e7.");
            ExitCode::from(2)
        }
        Err(BaselineFailure::Processor) => {
            eprintln!("lanes and table need an x86-64 processor with AVX2, BMI1, BMI2 and POPCNT");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<(), BaselineFailure> {
    match *arguments {
        [] => {
            for (name, budget) in [("textbook", 5e6), ("lanes", 7e7), ("table", 7e7)] {
                println!("{} ({name})", time_walks(name, 100, budget as u64)?);
            }
        }
        ["bfs", side] => println!("{}", time_searches(parse_side(side)?)),
        [name, side, moves] => {
            println!("{}", time_walks(name, parse_side(side)?, parse_budget(moves)?)?);
        }
        _ => return Err(BaselineFailure::Usage),
    }
    Ok(())
}

fn parse_side(text: &str) -> Result<usize, BaselineFailure> {
    match text.parse() {
        Ok(side @ 1..=MAX_SIDE) => Ok(side),
        _ => Err(BaselineFailure::Usage),
    }
}

fn parse_budget(text: &str) -> Result<u64, BaselineFailure> {
    match text.parse::<f64>() {
        Ok(moves) if moves.is_finite() && moves >= 1.0 => Ok(moves as u64),
        _ => Err(BaselineFailure::Usage),
    }
}

/// Walks until the walks that have ended add up to `budget` moves.
fn time_walks(name: &str, side: usize, budget: u64) -> Result<String, BaselineFailure> {
    let began = Instant::now();
    let BaselineTotals { moves, walks, tours } = match name {
        "textbook" => textbook::walks(side, budget),
        #[cfg(target_arch = "x86_64")]
        "lanes" => {
            let totals = if lanes::has_quick_pext() {
                turns::walks(&lanes::DegreeBoard::<true>::new(side), budget)
            } else {
                turns::walks(&lanes::DegreeBoard::<false>::new(side), budget)
            };
            totals.ok_or(BaselineFailure::Processor)?
        }
        #[cfg(target_arch = "x86_64")]
        "table" => {
            turns::walks(&table::Torus::new(side), budget).ok_or(BaselineFailure::Processor)?
        }
        #[cfg(not(target_arch = "x86_64"))]
        "lanes" | "table" => return Err(BaselineFailure::Processor),
        _ => return Err(BaselineFailure::Usage),
    };
    Ok(format!("{}, {tours} of {walks} walks are tours", rate(began, moves, "move")))
}

/// Searches every square board up to the `largest` side. Every square of each board is counted,
/// though its search stops at the far corner.
fn time_searches(largest: usize) -> String {
    let began = Instant::now();
    let mut search = bfs::CornerSearch::default();
    let sum: u64 = (1..=largest).filter_map(|side| search.corner_to_corner(side)).sum();
    let squares = (1..=largest as u64).map(|side| side * side).sum();
    format!("{}, distances sum to {sum}", rate(began, squares, "square"))
}

/// The start of a line of output: the time for each of `count` units since `began`, and their number.
fn rate(began: Instant, count: u64, unit: &str) -> String {
    let nanoseconds = 1e9 * began.elapsed().as_secs_f64() / count as f64;
    format!("{nanoseconds:.2} ns/{unit} {count} {unit}s")
}
