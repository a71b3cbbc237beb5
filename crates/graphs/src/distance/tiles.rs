//! Breadth-first search on a rectangle, 256 squares at a time.
//!
//! The board is cut into tiles of 16 by 16 bits, and each *level* (the squares at one distance from
//! the start) looks only at the tiles that the last level came near. A tile is 16 words with the
//! same few shifts applied to each, which the compiler turns into vector instructions on any
//! processor. Every move changes colour, so with one plane of bits for each colour a level reads
//! one plane and writes the other, and nothing is ever cleared.

use std::array;

use crate::board::{Board, Square};

/// The squares along each side of a tile.
const SIDE: usize = 16;

/// The furthest that a move goes along one axis.
const REACH: usize = 2;

/// The most memory that tiles may take. Only a very long board a few squares wide would need more,
/// because its tiles are mostly empty.
pub(super) const MOST_BYTES: u64 = 400 << 20;

/// Some squares of a tile: a word for each row from the bottom, with the leftmost square in the
/// lowest bit.
type TileBits = [u16; SIDE];

/// A tile's column and row. Empty tiles suraround the board, so its first tile is at (1, 1).
#[derive(Clone, Copy)]
struct TilePosition {
    column: u32,
    row: u32,
}

/// The squares of one tile that a level has just reached; there may be none.
pub(super) struct NewSquares<'a> {
    tile: TilePosition,
    bits: &'a TileBits,
}

impl NewSquares<'_> {
    /// The tile's last square, which may be off the board.
    pub fn top_right(&self) -> Square {
        Square::new(self.tile.column * SIDE as u32, self.tile.row * SIDE as u32)
    }

    pub fn for_each(&self, mut visit: impl FnMut(Square)) {
        let left = (self.tile.column - 1) * SIDE as u32 + 1;
        let bottom = (self.tile.row - 1) * SIDE as u32 + 1;
        for (y, mut word) in (bottom..).zip(self.bits.iter().copied()) {
            while word != 0 {
                visit(Square::new(left + word.trailing_zeros(), y));
                // This clears the lowest bit that is set.
                word &= word - 1;
            }
        }
    }
}

/// A search of a rectangle outwards from one square, a level at a time.
pub(super) struct TileSearch {
    /// The squares reached in an even and in an odd number of moves, a column of tiles at a time.
    planes: [Vec<u16>; 2],
    /// For each column of tiles, the bits of a word that are on the board.
    in_width: Vec<u16>,
    /// For each row of tiles, the words that are on the board.
    in_height: Vec<TileBits>,
    pending: PendingTiles,
    /// The tiles that the current level looks at. The list is kept so that its memory is reused.
    current: Vec<TilePosition>,
}

impl TileSearch {
    /// Whether `board` can be searched in tiles.
    pub fn suits(board: Board) -> bool {
        board.is_rectangle() && TileSearch::memory(board) <= MOST_BYTES
    }

    /// The bytes that a search of `board` takes.
    pub fn memory(board: Board) -> u64 {
        let [columns, rows] = tile_counts(board);
        // A tile has its bits in both planes, and the level for which it was last listed.
        let bytes_per_tile = 2 * size_of::<TileBits>() + size_of::<u32>();
        (columns * rows * bytes_per_tile) as u64
    }

    pub fn new(board: Board, from: Square) -> TileSearch {
        let [columns, rows] = tile_counts(board);
        // Positions along a side are counted from the start of the empty tile before the board.
        let within = |side: u32, position: usize| (SIDE..SIDE + side as usize).contains(&position);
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

        let BitPosition { tile, word, bit } = locate(from);
        search.planes[0][search.pending.index(tile) * SIDE + word] = bit;
        let mut start: TileBits = [0; SIDE];
        start[word] = bit;
        search.pending.add_around(tile, &start);
        search
    }

    pub fn has_reached(&self, square: Square) -> bool {
        let BitPosition { tile, word, bit } = locate(square);
        let index = self.pending.index(tile) * SIDE + word;
        self.planes.iter().any(|plane| plane[index] & bit != 0)
    }

    /// Reaches the squares that are one move further away, and says whether there were any.
    /// `report` is called for each tile that is looked at.
    pub fn advance(&mut self, mut report: impl FnMut(NewSquares<'_>)) -> bool {
        let [even, odd] = &mut self.planes;
        let (source, target) = if self.pending.level % 2 == 1 { (even, odd) } else { (odd, even) };
        let (target, _) = target.as_chunks_mut::<SIDE>();
        self.pending.begin_level(&mut self.current);
        for &tile in &self.current {
            let index = self.pending.index(tile);
            let attacked = attacked(source, index * SIDE, self.pending.rows * SIDE);
            let in_width = self.in_width[tile.column as usize];
            let in_height = self.in_height[tile.row as usize];
            let old = target[index];
            let new: TileBits = array::from_fn(|y| attacked[y] & in_width & in_height[y] & !old[y]);
            target[index] = array::from_fn(|y| old[y] | new[y]);
            self.pending.add_around(tile, &new);
            report(NewSquares { tile, bits: &new });
        }
        !self.pending.tiles.is_empty()
    }
}

/// The columns and rows of tiles, including the empty ones around the board.
fn tile_counts(board: Board) -> [usize; 2] {
    [board.width(), board.height()].map(|side| (side as usize).div_ceil(SIDE) + 2)
}

/// Where a square's bit is.
struct BitPosition {
    tile: TilePosition,
    /// The row within the tile.
    word: usize,
    /// A word in which only the square's bit is set.
    bit: u16,
}

fn locate(square: Square) -> BitPosition {
    let x = square.x - 1;
    let y = square.y - 1;
    let side = SIDE as u32;
    BitPosition {
        tile: TilePosition { column: x / side + 1, row: y / side + 1 },
        word: (y % side) as usize,
        bit: 1 << (x % side),
    }
}

/// The squares that a plane's knights attack in the tile that begins at word `start`. The tiles to
/// its left and right are `stride` words away.
#[inline(always)]
fn attacked(plane: &[u16], start: usize, stride: usize) -> TileBits {
    // A window is a tile's words, with those below and above it that a move can come from.
    let window = |start: usize| &plane[start - REACH..][..SIDE + 2 * REACH];
    let left = window(start - stride);
    let middle = window(start);
    let right = window(start + stride);
    let mut attacked = [0; SIDE];
    for (y, word) in attacked.iter_mut().enumerate() {
        // The squares of row `y` that are reached by going `across` and `up`, in any direction.
        let reached_by = |across: usize, up: usize| {
            let knights = |words: &[u16]| words[y + REACH - up] | words[y + REACH + up];
            let from_middle = (knights(middle) << across) | (knights(middle) >> across);
            let from_left = knights(left) >> (SIDE - across);
            let from_right = knights(right) << (SIDE - across);
            from_middle | from_left | from_right
        };
        *word = reached_by(1, 2) | reached_by(2, 1);
    }
    attacked
}

/// The columns in which any bit is set. Packing four words into one is faster than taking them
/// singly.
#[inline(always)]
fn occupied_columns(bits: &TileBits) -> u16 {
    let pack =
        |words: &[u16; 4]| words.iter().rfold(0, |all, &word| (all << SIDE) | u64::from(word));
    let (quarters, _) = bits.as_chunks();
    let four_words = quarters.iter().fold(0, |union, words| union | pack(words));
    let two_words = four_words | (four_words >> (2 * SIDE));
    (two_words | (two_words >> SIDE)) as u16
}

/// The tiles that the next level must look at.
struct PendingTiles {
    /// The next level's distance from the start.
    level: u32,
    tiles: Vec<TilePosition>,
    /// The last level for which each tile was listed. The empty tiles around the board have
    /// `u32::MAX`, so that they are never listed.
    listed: Vec<u32>,
    /// The number of tiles in a column.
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

    fn index(&self, tile: TilePosition) -> usize {
        tile.column as usize * self.rows + tile.row as usize
    }

    /// Hands the listed tiles over, and starts a list for the level after.
    fn begin_level(&mut self, current: &mut Vec<TilePosition>) {
        std::mem::swap(&mut self.tiles, current);
        self.tiles.clear();
        self.level += 1;
    }

    /// Lists the tiles within reach of the `new` squares of `tile`.
    #[inline(always)]
    fn add_around(&mut self, tile: TilePosition, new: &TileBits) {
        self.add_along(TilePosition { row: tile.row - 1, ..tile }, new[0] | new[1]);
        self.add_along(tile, occupied_columns(new));
        self.add_along(TilePosition { row: tile.row + 1, ..tile }, new[SIDE - 2] | new[SIDE - 1]);
    }

    /// Lists `tile` if any of its `columns` is set, and the tile to either side if one near that
    /// side is.
    #[inline(always)]
    fn add_along(&mut self, tile: TilePosition, columns: u16) {
        if columns == 0 {
            return;
        }
        self.add(tile);
        if columns << (SIDE - REACH) != 0 {
            self.add(TilePosition { column: tile.column - 1, ..tile });
        }
        if columns >> (SIDE - REACH) != 0 {
            self.add(TilePosition { column: tile.column + 1, ..tile });
        }
    }

    /// Lists a tile, unless it is listed already or is off the board.
    #[inline(always)]
    fn add(&mut self, tile: TilePosition) {
        let index = self.index(tile);
        if self.listed[index] < self.level {
            self.listed[index] = self.level;
            self.tiles.push(tile);
        }
    }
}
