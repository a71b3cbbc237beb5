//! Whether the free squares of the [blocks](super::blocks) that a walk has changed can all reach one
//! another. If the board's free squares were one region before, they then still are.
//!
//! A *flood* is a set of free squares that are known to be connected. The main one takes in the
//! blocks, in sweeps to and fro. Where it leaves a square out, a second one, the *probe*, spreads
//! from there until it meets the main one, or until either has nowhere to go. The two spread in
//! turn, so the time goes by the smaller of two regions, and not by the board.

use super::blocks::{Block, BlockGrid, one_move_from};

/// The blocks that a probe spreads from before the main flood takes its first turn. Nearly every
/// probe has ended by then.
const HEAD_START: usize = 8;

/// A block that has free squares, and is near a walk's latest moves.
#[derive(Clone, Copy)]
pub(super) struct NearbyBlock {
    pub block: Block,
    pub free: u64,
    /// If it has not changed, it need not be reached, and only helps to connect those that have.
    pub has_changed: bool,
}

/// Memory for the floods, which is used again and again.
pub(super) struct Floods {
    main: Flood,
    probe: Flood,
}

struct Flood {
    grid: BlockGrid,
    /// The flood's squares in each block.
    reached: Vec<u64>,
    /// A block for each time that one gained squares.
    gains: Vec<Block>,
    /// The number of the gains that have been spread to the blocks around them.
    spread: usize,
}

impl Floods {
    /// A bound on the memory for each block.
    pub const BYTES_PER_BLOCK: u64 = 128;

    pub fn new(grid: BlockGrid) -> Floods {
        let flood = || Flood { grid, reached: vec![0; grid.count()], gains: Vec::new(), spread: 0 };
        Floods { main: flood(), probe: flood() }
    }

    /// Whether the free squares of those `blocks` that have changed are in several regions of the
    /// `cells`. It is quickest if each block is beside an earlier one. The list is used up.
    #[inline(always)]
    pub fn is_cut(&mut self, cells: &[u8], blocks: &mut Vec<NearbyBlock>) -> bool {
        let is_cut = self.find_cut(cells, blocks);
        self.main.clear();
        self.probe.clear();
        is_cut
    }

    #[inline(always)]
    fn find_cut(&mut self, cells: &[u8], pending: &mut Vec<NearbyBlock>) -> bool {
        let mut is_stalled = true;
        while let Some(&NearbyBlock { block, free, .. }) =
            pending.iter().find(|nearby| nearby.has_changed)
        {
            if is_stalled {
                let left_out = lowest(free & !self.main.at(block));
                if self.main.gains.is_empty() {
                    self.main.add(block, left_out, free);
                } else if !self.joins(cells, block, left_out, free) {
                    return true;
                }
            }

            let gains_before = self.main.gains.len();
            let mut kept = 0;
            for index in 0..pending.len() {
                let nearby = pending[index];
                self.main.take_in(nearby.block, nearby.free);
                pending[kept] = nearby;
                kept += usize::from(self.main.at(nearby.block) != nearby.free);
            }
            pending.truncate(kept);
            pending.reverse();
            is_stalled = self.main.gains.len() == gains_before;
        }
        false
    }

    /// Whether a `square` of a block is connected to the main flood, to which it is then added.
    #[inline(always)]
    fn joins(&mut self, cells: &[u8], block: Block, square: u64, free: u64) -> bool {
        let Floods { main, probe } = self;
        probe.add(block, square, free);
        loop {
            let Some(latest) = probe.spread_further(cells) else { return false };
            if probe.at(latest) & main.at(latest) != 0 || main.at(block) & square != 0 {
                break;
            }
            if probe.spread > HEAD_START && main.spread_further(cells).is_none() {
                return false;
            }
        }
        for &block in &probe.gains {
            main.reached[main.grid.index(block)] |= probe.at(block);
            main.gains.push(block);
        }
        probe.clear();
        true
    }
}

impl Flood {
    #[inline(always)]
    fn at(&self, block: Block) -> u64 {
        self.reached[self.grid.index(block)]
    }

    /// Adds those of some `squares` that are `free`, and all that they reach within their block.
    #[inline(always)]
    fn add(&mut self, block: Block, squares: u64, free: u64) {
        let reached = &mut self.reached[self.grid.index(block)];
        let mut new = squares & free & !*reached;
        if new == 0 {
            return;
        }
        self.gains.push(block);
        // A knight can reach every square of an empty block.
        if free == u64::MAX {
            new = free;
        }
        while new != 0 {
            *reached |= new;
            new = one_move_from([[0; 3], [0, new, 0], [0; 3]]) & free & !*reached;
        }
    }

    /// Adds the `free` squares of a block that it can reach from the blocks around.
    #[inline(always)]
    fn take_in(&mut self, block: Block, free: u64) {
        let rows = self.grid.rows_around(block);
        let mut sets = [[0; 3]; 3];
        for (sets, row) in sets.iter_mut().zip(rows) {
            sets.copy_from_slice(&self.reached[row..row + 3]);
        }
        self.add(block, one_move_from(sets), free);
    }

    /// Spreads the earliest gain that is left to the blocks around, and gives its block.
    #[inline(always)]
    fn spread_further(&mut self, cells: &[u8]) -> Option<Block> {
        let block = *self.gains.get(self.spread)?;
        self.spread += 1;
        let own = self.at(block);
        let mut beyond = [[0; 3]; 3];
        for row in 0..3 {
            for column in 0..3 {
                // The sets as the other block sees them.
                let mut sets = [[0; 3]; 3];
                sets[2 - row][2 - column] = own;
                beyond[row][column] = one_move_from(sets);
            }
        }
        for (index, &squares) in beyond.as_flattened().iter().enumerate() {
            let other = block.beside(index / 3, index % 3);
            if squares & !self.at(other) != 0 {
                self.add(other, squares, self.grid.cells(cells, other).free());
            }
        }
        Some(block)
    }

    /// Empties it, in time that does not grow with the board.
    fn clear(&mut self) {
        for block in self.gains.drain(..) {
            self.reached[self.grid.index(block)] = 0;
        }
        self.spread = 0;
    }
}

/// The set of just the first square of a set.
fn lowest(squares: u64) -> u64 {
    squares & squares.wrapping_neg()
}
