//! The byte that a kernel keeps for each square, which is its *cell*.
//!
//! The top bit is set if the square is visited, and the four below it hold the number of the
//! square's unvisited neighbours. A cell whose top bit is clear is *free*.

/// What each unvisited neighbour adds to a square's cell.
pub(super) const DEGREE_UNIT: u8 = 8;

/// The bit that is set in the cell of a visited square.
pub(super) const VISITED: u8 = 0x80;

/// The value of a cell that is off the board. It still looks visited after [`DEGREE_UNIT`] has been
/// subtracted eight times, but not after nine.
pub(super) const PADDING: u8 = VISITED + 8 * DEGREE_UNIT;

/// Whether a cell is that of an unvisited square.
pub(super) fn is_free(cell: u8) -> bool {
    cell < VISITED
}

/// The number of a square's unvisited neighbours, whether or not it is visited itself.
pub(super) fn degree(cell: u8) -> u32 {
    (cell % VISITED / DEGREE_UNIT).into()
}
