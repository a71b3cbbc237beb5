//! A criterion written in Rust, compared with Warnsdorff's rule.
//!
//! `cargo run --release --example own_criterion` prints both results. With arguments it is the
//! whole `knightlab` program, whose experiment files can then name `near-diagonal` in a rule:
//! `cargo run --release --example own_criterion -- run mine.toml`.

use std::process::ExitCode;

use knightlab::{Board, Candidate, Result, Square, Sweep};

/// Lower is better: the steps from the square to the nearer long diagonal.
fn near_diagonal(candidate: &Candidate<'_>) -> f64 {
    let Square { x, y, .. } = candidate.square();
    f64::from(x.abs_diff(y).min((x + y).abs_diff(candidate.board().width() + 1)))
}

fn compare() -> Result<()> {
    let board = Board::rectangle(40, 40)?;
    for rule in ["warnsdorff", "degree+near-diagonal"] {
        let tally = &Sweep::new(board, rule.parse()?).trials(1000).run(&[Square::CORNER])?[0];
        println!("{rule}: {} tours of {board} in {} walks", tally.tours, tally.walks);
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    // Raise the version after any change to the function, so that stored walks are not reused.
    let version = 1;
    knightlab::register_criterion("near-diagonal", version, near_diagonal)?;
    if std::env::args_os().len() > 1 {
        return Ok(knightlab::cli::main());
    }
    compare().map(|()| ExitCode::SUCCESS)
}
