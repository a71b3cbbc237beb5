//! What a run of walks adds up to.

/// The numbers of moves, walks and tours in a run.
#[derive(Default)]
pub struct BaselineTotals {
    /// One for each square visited, the first included, as in knightlab's `squares_visited`.
    pub moves: u64,
    pub walks: u64,
    pub tours: u64,
}

impl BaselineTotals {
    /// Counts a walk that ended after `length` of its board's `squares`.
    pub fn add_walk(&mut self, length: u64, squares: usize) {
        self.moves += length;
        self.walks += 1;
        self.tours += u64::from(length == squares as u64);
    }
}
