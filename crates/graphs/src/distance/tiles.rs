//! Breadth-first search on a rectangle, 256 squares at a time.
//!
//! The board is cut into tiles of 16 by 16 bits, and a level looks only at the tiles that the last
//! level came near. A tile is 16 words with the same few shifts applied to each, which the compiler
//! turns into vector instructions on any processor. Every move changes colour, so with one plane of
//! bits for each colour a level reads one plane and writes the other, and nothing is ever cleared.

use std::array;

use crate::board::{Board, Square};

const SIDE: usize = 16;

/// The furthest that a move goes along one axis.
const REACH: usize = 2;

/// Only a very long board a few squares wide needs more than this, its tiles being mostly empty.
pub(super) const MOST_BYTES: u64 = 400 << 20;

/// A word for each row from the bottom, with the leftmost square in the lowest bit.
type Bits = [u16; SIDE];

/// A tile's place. Empty tiles surround the board, so its first tile is at (1, 1).
#[derive(Clone, Copy)]
struct TilePlace {
    column: u32,
    row: u32,
}

/// The squares of one tile that a level has just reached; there may be none.
pub(super) struct NewSquares<'a> {
    tile: TilePlace,
    bits: &'a Bits,
}

impl NewSquares<'_> {
    /// The tile's last square, which may be off the board.
    pub fn top_right(&self) -> Square {
        Square::new(self.tile.column * SIDE as u32, self.tile.row * SIDE as u32)
    }

    pub fn for_each(&self, mut visit: impl FnMut(Square)) {
        let [left, bottom] = [self.tile.column, self.tile.row].map(|at| (at - 1) * SIDE as u32 + 1);
        for (y, &(mut word)) in (bottom..).zip(self.bits) {
            while word != 0 {
                visit(Square::new(left + word.trailing_zeros(), y));
                word &= word - 1;
            }
        }
    }
}

pub(super) struct TileSearch {
    /// The squares reached in an even and in an odd number of moves, a column of tiles at a time.
    planes: [Vec<u16>; 2],
    /// For each column of tiles, the bits of a word that are on the board.
    in_width: Vec<u16>,
    /// For each row of tiles, the words that are on the board.
    in_height: Vec<Bits>,
    pending: PendingTiles,
    /// The tiles of the level in hand, kept for their allocation.
    current: Vec<TilePlace>,
}

impl TileSearch {
    pub fn suits(board: Board) -> bool {
        board.is_rectangle() && TileSearch::memory(board) <= MOST_BYTES
    }

    /// The bytes that a search of `board` takes.
    pub fn memory(board: Board) -> u64 {
        let [columns, rows] = tile_counts(board);
        (columns * rows * (2 * size_of::<Bits>() + size_of::<u32>())) as u64
    }

    pub fn new(board: Board, from: Square) -> TileSearch {
        let [columns, rows] = tile_counts(board);
        let within = |side: u32, at: usize| (SIDE..SIDE + side as usize).contains(&at);
        let in_width = (0..columns).map(|column| {
            (0..SIDE).map(|x| u16::from(within(board.width(), column * SIDE + x)) << x).sum()
        });
        let in_height = (0..rows).map(|row| {
            array::from_fn(|y| u16::MAX * u16::from(within(board.height(), row * SIDE + y)))
        });
        let mut search = TileSearch {
            planes: array::from_fn(|_| vec![0; columns * rows * SIDE]),
            in_width: in_width.collect(),
            in_height: in_height.collect(),
            pending: PendingTiles::new(columns, rows),
            current: Vec::new(),
        };
        let (tile, y, bit) = locate(from);
        search.planes[0][search.pending.index(tile) * SIDE + y] = bit;
        search.pending.add_around(tile, &array::from_fn(|row| if row == y { bit } else { 0 }));
        search
    }

    pub fn has_reached(&self, square: Square) -> bool {
        let (tile, y, bit) = locate(square);
        self.planes.iter().any(|plane| plane[self.pending.index(tile) * SIDE + y] & bit != 0)
    }

    /// Reaches the squares that are one move further away, and says whether there were any.
    pub fn advance(&mut self, mut report: impl FnMut(NewSquares<'_>)) -> bool {
        let [even, odd] = &mut self.planes;
        let (source, target) = if self.pending.level % 2 == 1 { (even, odd) } else { (odd, even) };
        let target = target.as_chunks_mut::<SIDE>().0;
        self.pending.begin_level(&mut self.current);
        for &tile in &self.current {
            let index = self.pending.index(tile);
            let attacked = attacked(source, index * SIDE, self.pending.rows * SIDE);
            let in_width = self.in_width[tile.column as usize];
            let in_height = self.in_height[tile.row as usize];
            let old = target[index];
            let new: Bits = array::from_fn(|y| attacked[y] & in_width & in_height[y] & !old[y]);
            target[index] = array::from_fn(|y| old[y] | new[y]);
            self.pending.add_around(tile, &new);
            report(NewSquares { tile, bits: &new });
        }
        !self.pending.tiles.is_empty()
    }
}

/// The columns and rows of tiles, with the surround.
fn tile_counts(board: Board) -> [usize; 2] {
    [board.width(), board.height()].map(|side| (side as usize).div_ceil(SIDE) + 2)
}

/// A square's tile, word and bit.
fn locate(square: Square) -> (TilePlace, usize, u16) {
    let x = square.x - 1;
    let y = square.y - 1;
    let side = SIDE as u32;
    (TilePlace { column: x / side + 1, row: y / side + 1 }, (y % side) as usize, 1 << (x % side))
}

/// The squares that a plane's knights attack in the tile that begins at word `start`. The tiles to
/// its left and right are `stride` words away.
#[inline(always)]
fn attacked(plane: &[u16], start: usize, stride: usize) -> Bits {
    let window = |start: usize| &plane[start - REACH..][..SIDE + 2 * REACH];
    let left = window(start - stride);
    let middle = window(start);
    let right = window(start + stride);
    let mut attacked = [0; SIDE];
    for (y, word) in attacked.iter_mut().enumerate() {
        let from = |across: usize, up: usize| {
            let rows = |words: &[u16]| words[y + REACH - up] | words[y + REACH + up];
            let inside = rows(middle) << across | rows(middle) >> across;
            inside | rows(left) >> (SIDE - across) | rows(right) << (SIDE - across)
        };
        *word = from(1, 2) | from(2, 1);
    }
    attacked
}

/// The columns in which any bit is set. Four words at a time measured faster than one.
#[inline(always)]
fn union(bits: &Bits) -> u16 {
    let pack = |words: &[u16; 4]| words.iter().rfold(0, |all, &word| all << SIDE | u64::from(word));
    let four = bits.as_chunks().0.iter().fold(0, |union, words| union | pack(words));
    let two = four | four >> (2 * SIDE);
    (two | two >> SIDE) as u16
}

/// The tiles that the next level must look at.
struct PendingTiles {
    /// The next level's distance from the start.
    level: u32,
    tiles: Vec<TilePlace>,
    /// The last level for which each tile was listed. The surround is listed for ever.
    listed: Vec<u32>,
    rows: usize,
}

impl PendingTiles {
    fn new(columns: usize, rows: usize) -> PendingTiles {
        let mut listed = vec![u32::MAX; columns * rows];
        for column in listed.chunks_mut(rows).take(columns - 1).skip(1) {
            column[1..rows - 1].fill(0);
        }
        PendingTiles { level: 1, tiles: Vec::new(), listed, rows }
    }

    fn index(&self, tile: TilePlace) -> usize {
        tile.column as usize * self.rows + tile.row as usize
    }

    /// Hands the listed tiles over, and starts a list for the level after.
    fn begin_level(&mut self, current: &mut Vec<TilePlace>) {
        std::mem::swap(&mut self.tiles, current);
        self.tiles.clear();
        self.level += 1;
    }

    /// Lists the tiles within reach of the `new` squares of `tile`.
    #[inline(always)]
    fn add_around(&mut self, tile: TilePlace, new: &Bits) {
        self.add_along(TilePlace { row: tile.row - 1, ..tile }, new[0] | new[1]);
        self.add_along(tile, union(new));
        self.add_along(TilePlace { row: tile.row + 1, ..tile }, new[SIDE - 2] | new[SIDE - 1]);
    }

    #[inline(always)]
    fn add_along(&mut self, tile: TilePlace, columns: u16) {
        if columns == 0 {
            return;
        }
        self.add(tile);
        if columns << (SIDE - REACH) != 0 {
            self.add(TilePlace { column: tile.column - 1, ..tile });
        }
        if columns >> (SIDE - REACH) != 0 {
            self.add(TilePlace { column: tile.column + 1, ..tile });
        }
    }

    #[inline(always)]
    fn add(&mut self, tile: TilePlace) {
        let index = self.index(tile);
        if self.listed[index] < self.level {
            self.listed[index] = self.level;
            self.tiles.push(tile);
        }
    }
}
