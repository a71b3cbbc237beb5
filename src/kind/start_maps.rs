//! Which boards get a default figure of the success from each square.

/// A map needs at least this many starts, so that the four corners of a small board get none.
const FEWEST_STARTS: usize = 5;

/// Whether the starts fill at least half of a board's `squares`. `starts` is a table's cell that
/// counts them.
pub(super) fn is_worth_a_map(starts: &str, squares: usize) -> bool {
    starts.parse().is_ok_and(|starts: usize| starts >= FEWEST_STARTS && 2 * starts >= squares)
}
