//! What counting by halves costs. Few boards can be cut, so a table serves better than a formula.

use crate::board::{Board, Goal};
use crate::count::Cost;

/// The mebibytes in a gibibyte.
const GIB: u64 = 1024;

/// The time of all the parts of a count, and the memory of the largest.
///
/// The seconds come from whole runs or samples of parts. The memory is about one and a half times
/// the peak of the largest parts; above 4 GiB it is extrapolated from the two narrower boards.
pub(super) fn estimate(board: Board, goal: Goal) -> Cost {
    let shorter = board.width().min(board.height());
    let longer = board.width().max(board.height());
    let (seconds, mebibytes): (f64, u64) = match (goal, shorter, longer) {
        (Goal::Closed, ..=5, _) | (Goal::Closed, 6, ..=6) => (0.01, 4),
        (Goal::Closed, 6, ..=8) => (0.1, 8),
        (Goal::Closed, 6, _) => (1.5, 100),
        (Goal::Closed, 7, ..=8) => (4.3, 80),
        (Goal::Closed, 7, _) => (500.0, 1000),
        (Goal::Closed, _, ..=8) => (90.0, 512),
        (Goal::Closed, _, _) => (1e5, 12 * GIB),
        (Goal::Open, ..=4, _) | (Goal::Open, 5, ..=6) => (0.04, 8),
        (Goal::Open, 5, ..=8) | (Goal::Open, 6, ..=6) => (0.3, 28),
        (Goal::Open, 5, _) => (1.5, 100),
        (Goal::Open, 6, ..=8) => (5.0, 192),
        (Goal::Open, 6, _) => (600.0, 1500),
        (Goal::Open, 7, ..=7) => (80.0, 768),
        (Goal::Open, 7, 8) => (450.0, 2200),
        (Goal::Open, 7, 9) => (3e4, 12 * GIB),
        (Goal::Open, 7, _) => (1e5, 24 * GIB),
        (Goal::Open, _, ..=8) => (4.5e4, 24 * GIB),
        (Goal::Open, _, _) => (1e7, 300 * GIB),
    };
    Cost { seconds, memory: mebibytes << 20 }
}
