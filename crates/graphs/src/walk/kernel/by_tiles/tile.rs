//! [Cells](crate::walk::kernel::cell) in tiles of four columns by four rows, and what a step does
//! to them on any board.
//!
//! A row of tiles is a *band*. A knight's moves stay within five columns and five rows, which
//! always lie in two tiles by two: a *quad*. The knight is known by its *anchor*: the cell at the
//! lower left of those 25. An anchor's index in its tile is its *alignment*, and decides where in
//! the quad each neighbour is.

use crate::board::Move;
use crate::walk::kernel::cell::{DEGREE_UNIT, PADDING, VISITED};

/// The columns of a tile, and its rows.
pub(crate) const SIDE: usize = 4;

/// The cells of a tile, and so the number of alignments.
pub(crate) const TILE: usize = SIDE * SIDE;

/// The columns, and the rows, from an anchor to the knight's own cell.
pub(crate) const REACH: usize = 2;

/// Cells, column after column. A tile's address is a multiple of its size, so the low bits of a
/// cell's address give its alignment.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct Tile(pub [u8; TILE]);

impl Tile {
    pub const PADDING: Tile = Tile([PADDING; TILE]);

    /// The cell that has this index among those of some `tiles`.
    pub fn cell(tiles: &mut [Tile], index: usize) -> &mut u8 {
        &mut tiles[index / TILE].0[index % TILE]
    }
}

/// A cell, counted from the lower left of some tile.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub column: usize,
    pub row: usize,
}

impl Spot {
    /// The cell that has this index in the first tile.
    pub const fn of_alignment(alignment: usize) -> Spot {
        Spot { column: alignment / SIDE, row: alignment % SIDE }
    }

    /// The cell that is so far `along` a band.
    pub const fn in_band(band: usize, along: usize) -> Spot {
        Spot { column: along / SIDE, row: band * SIDE + along % SIDE }
    }

    /// The knight's own cell, if this is its anchor.
    pub const fn knight(self) -> Spot {
        Spot { column: self.column + REACH, row: self.row + REACH }
    }

    /// The cell that the knight's move with this index reaches.
    pub const fn moved(self, by: usize) -> Spot {
        let (dx, dy) = Move::FLAT[by];
        let column = self.column.wrapping_add_signed(dx as isize);
        Spot { column, row: self.row.wrapping_add_signed(dy as isize) }
    }

    /// The row of tiles that it is in.
    pub const fn band(self) -> usize {
        self.row / SIDE
    }

    /// The cell's distance in memory from the first cell of its band.
    pub const fn along_band(self) -> usize {
        self.column * SIDE + self.row % SIDE
    }

    /// The cell's distance in memory from the first cell, if each band is a `stride` after the one
    /// below.
    pub const fn index(self, stride: usize) -> usize {
        self.band() * stride + self.along_band()
    }
}

/// A byte for each cell of the lower two tiles around a knight, and of the upper two.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct TileQuad(pub [[u8; 2 * TILE]; 2]);

/// For each alignment, what to subtract from the quad so as to visit the knight's square. That
/// lowers each neighbour's degree, and sets the top bit of the knight's own cell, since the
/// subtraction wraps.
pub(crate) static VISITS: [TileQuad; TILE] = {
    let mut quads = [TileQuad([[0; 2 * TILE]; 2]); TILE];
    // A constant cannot use `for`, so one counter runs over every alignment and move.
    let mut counter = 0;
    while counter < 8 * TILE {
        let alignment = counter / 8;
        let by = counter % 8;
        let knight = Spot::of_alignment(alignment).knight();
        let target = knight.moved(by);
        quads[alignment].0[knight.band()][knight.along_band()] = VISITED;
        quads[alignment].0[target.band()][target.along_band()] = DEGREE_UNIT;
        counter += 1;
    }
    quads
};

/// The first cell of an anchor's tile, and the anchor's alignment.
#[inline(always)]
pub(crate) fn locate(anchor: *mut u8) -> (*mut u8, usize) {
    (anchor.map_addr(|address| address & !(TILE - 1)), anchor.addr() % TILE)
}
