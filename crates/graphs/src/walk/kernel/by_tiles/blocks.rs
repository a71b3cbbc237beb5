//! A board of [tiles](super::tile) seen in *blocks* of eight columns by eight rows, which are two
//! tiles by two. A set of a block's squares is a word, with a byte for each column.
//!
//! Each square has a byte, its [cell](crate::walk::kernel::cell), and is *free* if it is unvisited.

use std::array;
use std::ops::Range;

use wide::u8x16;

use super::layout::{CellLayout, PaddedBoard};
use super::tile::{SIDE, Spot, TILE};
use crate::walk::kernel::cell::{DEGREE_UNIT, PADDING, VISITED};

/// The columns of a block, and its rows.
const BLOCK_SIDE: usize = 2 * SIDE;

/// The cells that a block has in each of its two bands.
const HALF: usize = 2 * TILE;

/// The numbering of a board's blocks. They are in rows, each of which begins and ends with a block
/// that has no cells. So does the top row, and the lowest is all padding. So every block that has a
/// square has eight others around it.
#[derive(Clone, Copy)]
pub(super) struct BlockGrid {
    /// The number of cells in a band.
    stride: usize,
    /// The number of blocks in a row.
    columns: usize,
    rows: usize,
}

/// A block's column and row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Block {
    column: u32,
    row: u32,
}

impl BlockGrid {
    pub fn new(padded: PaddedBoard) -> BlockGrid {
        let stride = padded.stride();
        let columns = stride.div_ceil(HALF) + 2;
        BlockGrid { stride, columns, rows: (padded.cell_count() / stride).div_ceil(2) + 1 }
    }

    pub fn count(self) -> usize {
        self.columns * self.rows
    }

    /// A block's index, which is below [`BlockGrid::count`].
    #[inline(always)]
    pub fn index(self, block: Block) -> usize {
        block.row as usize * self.columns + block.column as usize
    }

    /// The index of the first of three blocks in each of three rows, which have this one in their
    /// middle.
    #[inline(always)]
    pub fn rows_around(self, block: Block) -> [usize; 3] {
        let left = self.index(block) - 1;
        [left - self.columns, left, left + self.columns]
    }

    /// Every block that may have a square.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        let row = move |row| (1..self.columns as u32 - 1).map(move |column| Block { column, row });
        (1..self.rows as u32 - 1).flat_map(row)
    }

    /// The block that has the square of an anchor.
    #[inline(always)]
    pub fn block_of(layout: &CellLayout, anchor: u32) -> Block {
        let Spot { column, row } = layout.spot_of(anchor).knight();
        Block { column: (column / BLOCK_SIDE) as u32 + 1, row: (row / BLOCK_SIDE) as u32 }
    }

    /// The cells that some columns of a row of blocks have in its two bands.
    #[inline(always)]
    fn ranges(self, row: usize, columns: Range<usize>, cell_count: usize) -> [Range<usize>; 2] {
        let along = |column: usize| (column.saturating_sub(1) * HALF).min(self.stride);
        array::from_fn(|band| {
            let first = (2 * row + band) * self.stride;
            let within = |column| (first + along(column)).min(cell_count);
            within(columns.start)..within(columns.end)
        })
    }

    /// The index of a block's first cell. For a block that has none, it means nothing.
    #[inline(always)]
    pub fn first_cell(self, block: Block) -> usize {
        (2 * block.row as usize * self.stride + block.column as usize * HALF).wrapping_sub(HALF)
    }

    /// A block's cells in its lower band and in its upper. Those that it lacks are padding.
    #[inline(always)]
    pub fn cells(self, cells: &[u8], block: Block) -> BlockCells {
        let first = self.first_cell(block);
        if (1..=self.stride / HALF).contains(&(block.column as usize))
            && let Some(both) = cells.get(first..first + self.stride + HALF)
            && let (Some(lower), Some(upper)) = (both.first_chunk(), both.last_chunk())
        {
            return BlockCells([*lower, *upper]);
        }
        self.cells_at_edge(cells, block)
    }

    #[cold]
    fn cells_at_edge(self, cells: &[u8], block: Block) -> BlockCells {
        let column = block.column as usize;
        let mut halves = [[PADDING; HALF]; 2];
        let ranges = self.ranges(block.row as usize, column..column + 1, cells.len());
        for (half, range) in halves.iter_mut().zip(ranges) {
            half[..range.len()].copy_from_slice(&cells[range]);
        }
        BlockCells(halves)
    }

    /// Makes the cells `to` equal those `from`, given the summary of each block of both. Only the
    /// blocks that may differ are copied.
    #[inline(always)]
    pub fn copy(self, from: &[u8], to: &mut [u8], summaries: [&[Summary]; 2]) {
        let rows = summaries[0].chunks(self.columns).zip(summaries[1].chunks(self.columns));
        for (row, (ours, theirs)) in rows.enumerate() {
            let pieces = ours.chunks(u64::BITS as usize).zip(theirs.chunks(u64::BITS as usize));
            for (piece, (ours, theirs)) in pieces.enumerate() {
                let mut unlike = 0u64;
                for (bit, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                    unlike |= u64::from(!ours.proves_equal(*theirs)) << bit;
                }
                while unlike != 0 {
                    let first = piece * u64::BITS as usize + unlike.trailing_zeros() as usize;
                    let length = (unlike >> unlike.trailing_zeros()).trailing_ones() as usize;
                    // This clears the lowest run of bits that are set.
                    unlike &= (unlike | (unlike - 1)).wrapping_add(1);
                    for range in self.ranges(row, first..first + length, from.len()) {
                        to[range.clone()].copy_from_slice(&from[range]);
                    }
                }
            }
        }
    }
}

impl Block {
    /// One of three blocks by three, which have this one at row 1 and column 1.
    #[inline(always)]
    pub fn beside(self, row: usize, column: usize) -> Block {
        Block { column: self.column + column as u32 - 1, row: self.row + row as u32 - 1 }
    }
}

/// Some blocks, in the order in which they were first inserted.
pub(super) struct BlockList {
    grid: BlockGrid,
    /// It has room for every block and one more.
    room: Vec<Block>,
    length: usize,
    /// Whether each block, by index, is in the list.
    is_listed: Vec<bool>,
}

impl BlockList {
    pub fn new(grid: BlockGrid) -> BlockList {
        let room = vec![Block { column: 0, row: 0 }; grid.count() + 1];
        BlockList { grid, room, length: 0, is_listed: vec![false; grid.count()] }
    }

    /// The block is written and then counted or not, so that there is no branch to mispredict.
    #[inline(always)]
    pub fn insert(&mut self, block: Block) {
        let was_listed = std::mem::replace(&mut self.is_listed[self.grid.index(block)], true);
        self.room[self.length] = block;
        self.length += usize::from(!was_listed);
    }

    pub fn blocks(&self) -> &[Block] {
        &self.room[..self.length]
    }

    pub fn clear(&mut self) {
        for &block in &self.room[..self.length] {
            self.is_listed[self.grid.index(block)] = false;
        }
        self.length = 0;
    }
}

/// A block's cells in its lower band and in its upper.
pub(super) struct BlockCells([[u8; HALF]; 2]);

impl BlockCells {
    /// The set of its free squares.
    #[inline(always)]
    pub fn free(&self) -> u64 {
        // A band has four bits of each column, which are spread out to one byte each.
        let spread = |half: [u8; HALF]| {
            let [left, right]: [u8x16; 2] = bytemuck::cast(half);
            let mut bits = u64::from(left.to_bitmask()) | u64::from(right.to_bitmask()) << 32;
            bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
            (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f
        };
        // The masks have each cell's top bit, which is set if it is not free.
        !(spread(self.0[0]) | spread(self.0[1]) << SIDE)
    }

    #[inline(always)]
    pub fn summary(&self) -> Summary {
        let mut degrees = 0u16;
        let mut shortfall = 0u8;
        let mut unfinished = 0;
        for &cell in self.0.as_flattened() {
            degrees += u16::from(cell.cast_signed().max(0).cast_unsigned());
            shortfall += u8::from(cell < 2 * DEGREE_UNIT) + u8::from(cell < DEGREE_UNIT);
            unfinished |= cell ^ VISITED;
        }
        let degrees = degrees / u16::from(DEGREE_UNIT);
        let is_uniform = unfinished == 0 || degrees == Summary::MOST_DEGREES;
        let shortfall = u16::from(shortfall).min(Summary::MOST_SHORTFALL);
        Summary(degrees | shortfall << Summary::SHORTFALL_SHIFT | u16::from(is_uniform) << 15)
    }
}

/// What is worth knowing of a block without reading its cells.
///
/// | bits | hold |
/// | --- | --- |
/// | 15 | set if it is *uniform*: all its squares have eight free neighbours, or none is or has one |
/// | 11 and 10 | by how much its free squares' degrees fall short of two, in total |
/// | 9 to 0 | the sum of those degrees |
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Summary(u16);

impl Summary {
    const MOST_DEGREES: u16 = 8 * (BLOCK_SIDE * BLOCK_SIDE) as u16;
    const SHORTFALL_SHIFT: u32 = 10;

    /// A greater shortfall counts as this, which is already too much for any tour.
    const MOST_SHORTFALL: u16 = 3;

    #[inline(always)]
    pub fn degrees(self) -> u64 {
        u64::from(self.0 % (1 << Summary::SHORTFALL_SHIFT))
    }

    #[inline(always)]
    pub fn shortfall(self) -> u64 {
        u64::from(self.0 >> Summary::SHORTFALL_SHIFT & Summary::MOST_SHORTFALL)
    }

    /// Whether two blocks that have these summaries must have the same cells.
    #[inline(always)]
    fn proves_equal(self, other: Summary) -> bool {
        (self == other) & (self.0 >> 15 == 1)
    }
}

/// The squares of a block that are a knight's move from those of some sets. The sets are of the
/// block and those around it, by row and then by column.
#[inline(always)]
pub(super) fn one_move_from(sets: [[u64; 3]; 3]) -> u64 {
    const EACH_COLUMN: u64 = u64::MAX / 0xff;
    let sideways = |[left, middle, right]: [u64; 3], columns: usize| {
        let bits = BLOCK_SIDE * columns;
        middle << bits | left >> (64 - bits) | middle >> bits | right << (64 - bits)
    };
    let up_or_down = |[below, middle, above]: [u64; 3], rows: usize| {
        let lowest = EACH_COLUMN * ((1 << rows) - 1);
        let highest = lowest << (BLOCK_SIDE - rows);
        let up = (middle & !highest) << rows | (below & highest) >> (BLOCK_SIDE - rows);
        let down = (middle & !lowest) >> rows | (above & lowest) << (BLOCK_SIDE - rows);
        up | down
    };
    up_or_down(array::from_fn(|row| sideways(sets[row], 1)), 2)
        | up_or_down(array::from_fn(|row| sideways(sets[row], 2)), 1)
}
