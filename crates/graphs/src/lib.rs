//! Chessboard graphs.

pub mod board;
pub mod count;
mod cycle;
pub mod distance;
pub mod format;
pub mod king;
pub mod tour;
pub mod walk;

pub use board::{Board, Goal, Graph, Piece, Square};
pub use distance::{corner_distance, knight_distance};
pub use knightlab_base::{Error, Result};
pub use walk::{
    Candidate, CustomCriterion, Heuristic, Kernel, Rescue, RescueMethod, Sweep, Tally,
    register_criterion,
};
