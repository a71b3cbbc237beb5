//! The time and memory of counting a board's tours by cutting it into two halves.
//!
//! The *halves* are the two sides of the cut. The *parts* are independent pieces of the work, each
//! of which covers both halves, and their counts add up to the total. The method takes only boards
//! of up to 8x10. Those are so few that a table of measurements serves better than a formula.

use crate::board::{Board, Goal};
use crate::count::Cost;

/// The bytes in a mebibyte and in a gibibyte.
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The time of all the parts of a count, and the memory of the largest.
///
/// The seconds come from whole runs or samples of parts. The memory is about one and a half times
/// the peak of the largest parts; above 4 GiB it is extrapolated from the two narrower boards.
pub(super) fn estimate(board: Board, goal: Goal) -> Cost {
    let shorter = board.width().min(board.height());
    let longer = board.width().max(board.height());
    // The shorter side is at most 8 and the longer at most 10. So `_` for the shorter side means 8,
    // and `_` for the longer means the lengths up to 10 that no earlier arm has taken.
    let (seconds, memory) = match (goal, shorter, longer) {
        (Goal::Closed, ..=5, _) | (Goal::Closed, 6, ..=6) => (0.01, 4 * MIB),
        (Goal::Closed, 6, ..=8) => (0.1, 8 * MIB),
        (Goal::Closed, 6, _) => (1.5, 100 * MIB),
        (Goal::Closed, 7, ..=8) => (4.3, 80 * MIB),
        (Goal::Closed, 7, _) => (500.0, 1000 * MIB),
        (Goal::Closed, _, ..=8) => (90.0, 512 * MIB),
        (Goal::Closed, _, _) => (1e5, 12 * GIB),
        (Goal::Open, ..=4, _) | (Goal::Open, 5, ..=6) => (0.04, 8 * MIB),
        (Goal::Open, 5, ..=8) | (Goal::Open, 6, ..=6) => (0.3, 28 * MIB),
        (Goal::Open, 5, _) => (1.5, 100 * MIB),
        (Goal::Open, 6, ..=8) => (5.0, 192 * MIB),
        (Goal::Open, 6, _) => (600.0, 1500 * MIB),
        (Goal::Open, 7, ..=7) => (80.0, 768 * MIB),
        (Goal::Open, 7, 8) => (450.0, 2200 * MIB),
        (Goal::Open, 7, 9) => (3e4, 12 * GIB),
        (Goal::Open, 7, _) => (1e5, 24 * GIB),
        (Goal::Open, _, ..=8) => (4.5e4, 24 * GIB),
        (Goal::Open, _, _) => (1e7, 300 * GIB),
    };
    Cost { seconds, memory }
}
