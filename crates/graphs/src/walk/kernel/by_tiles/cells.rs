//! One walk's own [cells](crate::walk::kernel::cell), and resetting them for the next walk.
//!
//! A short walk on a large board changes few cells. So such a walk logs where the knight is every
//! few rounds (a round is one step of each walk). These are its *waypoints*, and only the
//! [tiles](super::tile) near them are restored after it.
//!
//! A mistake in this safe code is undefined behaviour: padding that is not restored comes to look
//! free, and the unchecked step then leaves the tiles.

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::layout::{CellLayout, PaddedBoard};
use super::tile::{TILE, Tile};

/// The rounds from one waypoint to the next. A walk's start and end are waypoints too, so the
/// knight is always within two moves, and so within one tile, of a waypoint.
pub(crate) const ROUNDS_BETWEEN_WAYPOINTS: u64 = 4;

/// A waypoint is logged only as its *patch*: a run of this many tiles in memory.
const TILES_PER_PATCH: usize = 8;

/// A log has room for one waypoint for every this many cells. A walk that fills it has cost more
/// than restoring the whole board does.
const CELLS_PER_WAYPOINT: usize = 128;

/// With more cells than this, short walks are common, and restoring the whole board would
/// cost more than noting where they go.
const LARGE_BOARD_CELLS: usize = 1 << 19;

/// Cells of up to this many bytes are always worth keeping for the next call.
const MODEST_BYTES: u64 = 1 << 23;

/// The bytes of a page of memory, on most processors.
const PAGE: usize = 4096;

/// The most times that a small board's cells are allocated again, to get them into one page. The
/// allocator first offers the places that earlier lanes have rejected.
const MOST_REALLOCATIONS: usize = 100;

/// Cells laid out by some [`CellLayout`]. Every free cell is a square of that layout's board.
#[derive(Default)]
pub(super) struct LaneCells {
    /// The board that they are sized for, or `None` before their first reset.
    padded: Option<PaddedBoard>,
    tiles: Vec<Tile>,
    /// The patch of each waypoint of the latest walk, while there is room. It cannot grow, since
    /// that would put a call in the kernel's inner loop.
    log: Box<[u32]>,
    /// The number of waypoints in the log.
    waypoints: usize,
    /// Whether the latest walk is over, and changed only the cells near its waypoints.
    has_whole_log: bool,
    /// For each patch, whether it has just been restored. All are false between resets.
    restored: Box<[bool]>,
}

impl LaneCells {
    /// The memory of one lane's cells on this board.
    pub fn bytes(padded: PaddedBoard) -> u64 {
        let log = LaneCells::longest_log(padded) * size_of::<u32>();
        let restored = padded.tile_count() / TILES_PER_PATCH;
        (padded.cell_count() + log + restored) as u64
    }

    /// Whether a board has so many cells that they overflow the nearer caches, and that restoring
    /// them all would take longer than a short walk.
    pub fn is_large(padded: PaddedBoard) -> bool {
        padded.cell_count() > LARGE_BOARD_CELLS
    }

    /// Whether walks of this many `squares` on average should log their waypoints. On a small board
    /// that pays if most logs stay half empty, and on a large one if a good share do not overflow.
    pub fn is_short_walk(padded: PaddedBoard, squares: u64) -> bool {
        let waypoints = 2 + squares / ROUNDS_BETWEEN_WAYPOINTS;
        let room = LaneCells::longest_log(padded) as u64;
        if LaneCells::is_large(padded) { waypoints < 2 * room } else { 2 * waypoints < room }
    }

    fn longest_log(padded: PaddedBoard) -> usize {
        padded.cell_count() / CELLS_PER_WAYPOINT
    }

    /// Makes every cell, padding included, as it is before a walk on this layout.
    #[inline]
    pub fn reset(&mut self, layout: &CellLayout) {
        if self.padded != Some(layout.padded) {
            self.resize(layout.padded);
        }
        if std::mem::take(&mut self.has_whole_log) {
            self.restore_logged(layout);
        } else {
            layout.restore(&mut self.tiles, layout.live_tiles());
        }
        self.waypoints = 0;
    }

    #[cold]
    fn resize(&mut self, padded: PaddedBoard) {
        let count = padded.tile_count();
        self.padded = Some(padded);
        self.has_whole_log = false;
        self.tiles.clear();
        self.tiles.reserve_exact(count);
        self.tiles.resize(count, Tile::PADDING);
        if count * TILE <= PAGE / 2 {
            self.move_into_one_page();
        }
        self.log = vec![0; LaneCells::longest_log(padded)].into();
        self.restored = vec![false; count.div_ceil(TILES_PER_PATCH)].into();
    }

    /// Moves a few tiles elsewhere if they lie across two pages. A vector that is stored across pages
    /// is so slow that two such lanes can make all the walks of 8x8 take half as long again.
    fn move_into_one_page(&mut self) {
        // These are held until the end, so that the allocator cannot offer them again.
        let mut rejected = Vec::new();
        while self.spans_pages() && rejected.len() < MOST_REALLOCATIONS {
            let copy = self.tiles.clone();
            rejected.push(std::mem::replace(&mut self.tiles, copy));
        }
    }

    fn spans_pages(&self) -> bool {
        self.address() % PAGE + self.tiles.len() * TILE > PAGE
    }

    /// Restores the tiles near the waypoints, in a time that does not grow with the board.
    fn restore_logged(&mut self, layout: &CellLayout) {
        let band = layout.stride / TILE;
        let log = &self.log[..self.waypoints];
        for &patch in log {
            if std::mem::replace(&mut self.restored[patch as usize], true) {
                continue;
            }
            // Between waypoints the anchor strays by at most a tile in each direction, and a step
            // changes the two tiles by two that begin with the anchor's. So the changed tiles run
            // from one before the patch to two after it, in the bands from one below to two above.
            for bands_up in 0..4 {
                let from =
                    (patch as usize * TILES_PER_PATCH + bands_up * band).saturating_sub(band + 1);
                let changed = from..self.tiles.len().min(from + TILES_PER_PATCH + 3);
                layout.restore(&mut self.tiles, changed);
            }
        }
        for &patch in log {
            self.restored[patch as usize] = false;
        }
    }

    /// Notes that the knight is at this anchor, unless the log is full.
    #[inline(always)]
    pub fn log_waypoint(&mut self, anchor: usize) {
        if let Some(entry) = self.log.get_mut(self.waypoints) {
            *entry = (anchor / (TILES_PER_PATCH * TILE)) as u32;
            self.waypoints += 1;
        }
    }

    /// Lets the next reset restore only the cells near the waypoints, if the log had room for them
    /// all. The walk must have logged its start, its end, and a waypoint every
    /// [`ROUNDS_BETWEEN_WAYPOINTS`].
    pub fn trust_log(&mut self) {
        self.has_whole_log = self.waypoints < self.log.len();
    }

    #[inline(always)]
    pub fn first_cell(&mut self) -> *mut u8 {
        self.tiles.as_mut_ptr().cast()
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        self.tiles.as_ptr().addr()
    }

    #[inline(always)]
    pub fn all(&self) -> &[u8] {
        // SAFETY: a tile is `TILE` bytes with nothing between them, and the tiles are contiguous.
        unsafe { slice::from_raw_parts(self.tiles.as_ptr().cast(), self.tiles.len() * TILE) }
    }

    /// All the cells. The next reset restores every one, whatever is done to them.
    pub fn all_mut(&mut self) -> &mut [u8] {
        self.has_whole_log = false;
        // SAFETY: as for `all`, and any byte is a valid part of a tile.
        unsafe { slice::from_raw_parts_mut(self.first_cell(), self.tiles.len() * TILE) }
    }
}

/// Used cells that are kept between calls, since new memory costs more than a reset.
#[derive(Default)]
pub(crate) struct SpareCells {
    kept: Mutex<Vec<LaneCells>>,
    /// The most bytes of the cells of a large board that may be kept.
    allowance: AtomicU64,
}

impl SpareCells {
    /// Allows this many bytes of the cells of large boards to be kept.
    pub fn allow(&self, bytes: u64) {
        self.allowance.store(bytes, Ordering::Relaxed);
    }

    /// Cells that were kept, or else empty ones. Either must be reset before a walk.
    pub(super) fn take(&self) -> LaneCells {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    /// Keeps the cells of a modest board. Those of a large one are kept only if they are quick to
    /// reset, and fit in the allowance.
    pub(super) fn give_back(&self, cells: LaneCells) {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = cells.padded.map_or(0, LaneCells::bytes);
        let fits = (kept.len() as u64 + 1) * bytes <= self.allowance.load(Ordering::Relaxed);
        if bytes <= MODEST_BYTES || (cells.has_whole_log && fits) {
            kept.push(cells);
        }
    }
}

#[cfg(test)]
mod tests {
    use knightlab_base::random::SplitMix;
    use knightlab_base::stop::Stop;

    use super::*;
    use crate::board::{Goal, Square, graph};
    use crate::walk::kernel::{BoardWalks, FormulaMode, Kernel, TileTables};
    use crate::walk::tests::rule_of;

    /// Makes random walks one by one, and asserts that a reset undoes each. Gives the number that
    /// were undone from their logs.
    fn restore_after_each(board: &str, walks: u64) -> u64 {
        let graph = graph(board);
        let stop = Stop::default();
        let rule = rule_of("random");
        let padded = PaddedBoard::new(&graph);
        let tables =
            &TileTables::new(&graph, padded, &rule, FormulaMode::AsWritten, &stop).unwrap();
        tables.spares.allow(u64::MAX);
        let mut fresh = LaneCells::default();
        fresh.reset(&tables.layout);

        // The starts are on the edges, beside them and in the middle.
        let [width, height, _] = graph.frame().sides();
        let coordinates = |side: u32| [1, side.min(2), side.div_ceil(2), side.max(2) - 1, side];
        let starts =
            coordinates(width).into_iter().flat_map(|x| coordinates(height).map(|y| (x, y)));
        let mut undone_from_log = 0;
        for (trial, (x, y)) in (0..walks).zip(starts.cycle()) {
            let walk = BoardWalks {
                tables,
                starts: &[Square::new(x, y)],
                trials: trial..trial + 1,
                goal: Goal::Open,
                graph_seed: SplitMix::new(1),
            };
            Kernel::best().tally_by_tiles(&[walk], 1, None, &stop).unwrap();
            let mut used = tables.spares.take();
            undone_from_log += u64::from(used.has_whole_log);
            assert!(used.all() != fresh.all());
            used.reset(&tables.layout);
            assert!(used.all() == fresh.all(), "{board}: trial {trial} from {x},{y}");
            tables.spares.give_back(used);
        }
        undone_from_log
    }

    #[test]
    fn the_cells_of_a_small_board_lie_in_one_page() {
        let padded = PaddedBoard::new(&graph("8"));
        let mut lanes: Vec<LaneCells> = (0..64).map(|_| LaneCells::default()).collect();
        for cells in &mut lanes {
            cells.resize(padded);
        }
        assert_eq!(lanes.iter().filter(|cells| cells.spans_pages()).count(), 0);
    }

    #[test]
    fn restoring_the_cells_near_the_waypoints_restores_everything() {
        assert!(restore_after_each("803x701", 300) > 290);
        assert!(restore_after_each("3x20000", 300) > 290);
        assert!(restore_after_each("20000x5", 300) > 290);
        assert!(restore_after_each("803x701:torus", 100) > 50);
        assert!(restore_after_each("801x702:cylinder", 100) > 50);
    }

    #[test]
    fn a_short_walk_does_not_restore_the_whole_of_a_thin_or_a_huge_board() {
        assert_eq!(restore_after_each("1x300000", 25), 25);
        assert_eq!(restore_after_each("3000", 25), 25);
        // On a smaller board the first walks show that logs will pay.
        assert_eq!(restore_after_each("1x3000", 25), 24);
    }
}
