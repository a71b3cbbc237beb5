//! Research experiments on chessboard graphs.
//!
//! Most work is done with the `knightlab` program and its experiment files. The library offers
//! its experiments, its walks and its distances to Rust programs.
//!
//! ```
//! use knightlab::{Board, Square, Sweep};
//!
//! // How often does Warnsdorff's rule finish a tour of 7x7 from a corner? Exactly 73.69%.
//! let sweep = Sweep::new(Board::rectangle(7, 7)?, "warnsdorff".parse()?).seed(1).trials(10_000);
//! let tally = &sweep.run(&[Square::CORNER])?[0];
//! assert!((7200..7550).contains(&tally.tours));
//! # Ok::<(), knightlab::Error>(())
//! ```
//!
//! - [`Run`] runs an experiment file, and [`Table`] reads its results.
//! - [`Sweep`] tallies many walks of a [`Heuristic`], and [`Heuristic::walk`] replays one.
//! - [`register_criterion`] adds a criterion of your own to every rule, and [`cli::main`] is then
//!   the whole program with that criterion in it.
//! - [`knight_distance`] and [`corner_distance`] count the fewest moves.

#![warn(missing_docs)]

mod charts;
pub mod cli;
mod compare;
mod draw;
mod experiment;
mod kind;
mod library;

pub use experiment::Summary;
pub use knightlab_graphs::{
    Attempt, Board, Candidate, CustomCriterion, Domain, Error, ErrorKind, Goal, Graph, Heuristic,
    Kernel, MakePath, Piece, Rescue, RescueMethod, Result, Square, Stop, Strategy, Sweep, Tally,
    corner_distance, knight_distance, register_criterion, register_heuristic,
};
pub use library::{Progress, Run, SearchOutcome, Table, TableRow, Tour, TourSearch};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod library_page {}
