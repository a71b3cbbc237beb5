//! Chessboard graphs: boards, pieces and graphs, with their walks, tours, counts and distances.
//!
//! The crate knows nothing of experiments, journals or figures, and prints nothing. The `knightlab`
//! crate exports the part of it that is promised to stay; the rest may change in any release.
//!
//! # Layers
//!
//! A module imports only from the rows below its own.
//!
//! | module | job |
//! | --- | --- |
//! | [`format`](mod@format) | Reads and writes the files of shapes, graphs and tours. |
//! | [`tour`] | Finds, draws, checks and measures tours, and estimates how many there are. |
//! | `population` | Sweeps a graph with a population of partial tours: random ones, or the best. |
//! | [`count`] | Counts all tours exactly. |
//! | [`distance`] | Finds shortest routes and diameters. |
//! | [`king`] | Builds and draws king's graphs, and counts their crossings. |
//! | [`walk`] | Follows heuristics such as Warnsdorff's rule, and tallies their walks. |
//! | `cycle` | Searches any graph for a cycle through every vertex. |
//! | [`board`] | Boards, pieces and graphs, and the theorems that rule tours out. |
//!
//! # Example
//!
//! From which squares of 5x5 does Warnsdorff's rule find a tour? A tour can begin only on the 13
//! squares that have the colour of the corners.
//!
//! ```
//! use knightlab_graphs::{Graph, Square, Sweep};
//!
//! let graph = Graph::open("5x5")?;
//! let starts: Vec<Square> = graph.squares().collect();
//! let tallies = Sweep::on_graph(&graph, "warnsdorff".parse()?).trials(100).run(&starts)?;
//! assert_eq!(tallies.iter().filter(|tally| tally.tours > 0).count(), 13);
//! # Ok::<(), knightlab_graphs::Error>(())
//! ```

pub mod board;
pub mod count;
mod cycle;
pub mod distance;
pub mod format;
pub mod king;
mod population;
pub mod tour;
pub mod walk;

pub use board::{Board, Goal, Graph, Piece, Square};
pub use distance::{corner_distance, knight_distance};
pub use knightlab_base::stop::Stop;
pub use knightlab_base::{Error, ErrorKind, Result};
pub use walk::{
    Attempt, Candidate, CustomCriterion, Domain, Heuristic, Kernel, MakePath, Rescue, RescueMethod,
    Strategy, Sweep, Tally, register_criterion, register_heuristic,
};
