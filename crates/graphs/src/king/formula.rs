//! What formulas and theorems say of the m by n king's graph. Nothing here builds or counts.

use std::collections::BTreeMap;

use crate::board::Board;

/// The shorter side and the longer.
pub(super) fn sides(board: Board) -> (u64, u64) {
    let width = u64::from(board.width());
    let height = u64::from(board.height());
    (width.min(height), width.max(height))
}

/// The number of edges, 4mn - 3(m + n) + 2.
pub fn edges(board: Board) -> u64 {
    let (m, n) = sides(board);
    4 * m * n + 2 - 3 * (m + n)
}

/// The number of edges of a square board, (2n - 2)(2n - 1).
pub fn square_edges(board: Board) -> Option<u64> {
    let (m, n) = sides(board);
    (m == n).then(|| (2 * n - 2) * (2 * n - 1))
}

/// How many vertices have each degree. A square and its neighbours fill a block of up to 3 by 3.
pub fn degrees(board: Board) -> BTreeMap<u32, u64> {
    let (m, n) = sides(board);
    let mut degrees = BTreeMap::new();
    for (across, columns) in block_lengths(m) {
        for (up, rows) in block_lengths(n) {
            *degrees.entry(across * up - 1).or_default() += columns * rows;
        }
    }
    degrees.retain(|_, vertices| *vertices > 0);
    degrees
}

/// Each length that a square's block can have along one side of the board, with the number of
/// positions on that side that give it.
fn block_lengths(side: u64) -> Vec<(u32, u64)> {
    if side == 1 { vec![(1, 1)] } else { vec![(2, 2), (3, side - 2)] }
}

/// The crossings of the straight drawing, (m - 1)(n - 1).
pub fn straight_crossings(board: Board) -> u64 {
    let (m, n) = sides(board);
    (m - 1) * (n - 1)
}

/// The crossings of the rerouted drawing, (m - 1)(n - 1) - 4. It needs both sides to be 3 or more.
pub fn rerouted_crossings(board: Board) -> Option<u64> {
    let (shorter, _) = sides(board);
    (shorter >= 3).then(|| straight_crossings(board) - 4)
}

/// The fewest crossings of any drawing that is known.
pub fn best_crossings(board: Board) -> u64 {
    match sides(board) {
        (1 | 2, _) => 0,
        (3, n) => n - 3,
        (4, 4) => 4,
        _ => straight_crossings(board) - 4,
    }
}

/// The crossing number where the published theorem gives it: both sides 4 or more, except 4x4.
/// (Klešč, Petrillová and Valo 2013; Ma 2017; both at second hand.)
pub fn theorem(board: Board) -> Option<u64> {
    let (m, n) = sides(board);
    if m >= 4 && n >= 5 { rerouted_crossings(board) } else { None }
}
