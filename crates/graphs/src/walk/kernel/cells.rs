//! One walk's own cells, and making them fresh again.
//!
//! A mistake in this safe code is undefined behaviour: padding that is not restored comes to look
//! free, and the unchecked step then leaves the tiles.

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::layout::{CellLayout, PaddedBoard};
use super::tile::{TILE, Tile};

/// The rounds from one waypoint to the next. With one more at each end of a walk, the knight is
/// never over two moves, and so never over a tile, from a waypoint.
pub(super) const ROUNDS_BETWEEN_WAYPOINTS: u64 = 4;

/// The tiles that share a waypoint.
const PATCH: usize = 8;

/// A log has room for a waypoint for this many cells. A walk that fills it has cost more than
/// restoring the whole board does.
const CELLS_A_WAYPOINT: usize = 128;

/// With more cells than this, short walks are common, and restoring the whole board would
/// cost more than noting where they go.
const LARGE: usize = 1 << 19;

/// Cells laid out by some [`CellLayout`]. Their free ones are always squares of its board.
#[derive(Default)]
pub(super) struct LaneCells {
    padded: Option<PaddedBoard>,
    tiles: Vec<Tile>,
    /// The patch of each waypoint of the latest walk, while there is room, and their number.
    /// Growing it would put a call in the kernel's inner loop.
    log: Box<[u32]>,
    waypoints: usize,
    /// Whether the latest walk is over, and changed only the cells near its waypoints.
    has_whole_log: bool,
    /// For each patch, whether it has just been restored. All are false between resets.
    restored: Box<[bool]>,
}

impl LaneCells {
    pub fn bytes(padded: PaddedBoard) -> u64 {
        let log = LaneCells::longest_log(padded) * size_of::<u32>();
        (padded.tile_count() * TILE + log + padded.tile_count() / PATCH) as u64
    }

    pub fn is_large(padded: PaddedBoard) -> bool {
        padded.tile_count() * TILE > LARGE
    }

    /// Whether a walk of this many squares would leave most of a log empty.
    pub fn is_short_walk(padded: PaddedBoard, squares: u64) -> bool {
        2 * (2 + squares / ROUNDS_BETWEEN_WAYPOINTS) < LaneCells::longest_log(padded) as u64
    }

    fn longest_log(padded: PaddedBoard) -> usize {
        padded.tile_count() * TILE / CELLS_A_WAYPOINT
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
        self.log = vec![0; LaneCells::longest_log(padded)].into();
        self.restored = vec![false; count.div_ceil(PATCH)].into();
    }

    /// Takes time in proportion to the log, however large the board is.
    fn restore_logged(&mut self, layout: &CellLayout) {
        let band = layout.stride / TILE;
        let log = &self.log[..self.waypoints];
        for &patch in log {
            if std::mem::replace(&mut self.restored[patch as usize], true) {
                continue;
            }
            for bands_up in 0..4 {
                // An anchor strays by a tile each way, and a step changes two tiles by two.
                let from = (patch as usize * PATCH + bands_up * band).saturating_sub(band + 1);
                let changed = from..self.tiles.len().min(from + PATCH + 3);
                layout.restore(&mut self.tiles, changed);
            }
        }
        for &patch in log {
            self.restored[patch as usize] = false;
        }
    }

    #[inline(always)]
    pub fn log_waypoint(&mut self, anchor: usize) {
        if let Some(place) = self.log.get_mut(self.waypoints) {
            *place = (anchor / (PATCH * TILE)) as u32;
            self.waypoints += 1;
        }
    }

    /// Lets the next reset restore only what is near the log, so the walk must have logged its
    /// start, its end, and a waypoint every [`ROUNDS_BETWEEN_WAYPOINTS`].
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
        // SAFETY: a tile is nothing but its cells.
        unsafe { slice::from_raw_parts(self.tiles.as_ptr().cast(), self.tiles.len() * TILE) }
    }
}

/// Used cells, kept between calls: new memory costs more than a reset.
#[derive(Default)]
pub(in crate::walk) struct SpareCells {
    kept: Mutex<Vec<LaneCells>>,
    allowance: AtomicU64,
}

impl SpareCells {
    /// Lets it keep this many bytes of the cells of large boards.
    pub fn allow(&self, bytes: u64) {
        self.allowance.store(bytes, Ordering::Relaxed);
    }

    pub(super) fn take(&self) -> LaneCells {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    /// Keeps those of a modest board, or of a large one whose walk cost much less than new ones.
    pub(super) fn give_back(&self, cells: LaneCells) {
        const MODEST: u64 = 1 << 23;
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = cells.padded.map_or(0, LaneCells::bytes);
        let fits = (kept.len() as u64 + 1) * bytes <= self.allowance.load(Ordering::Relaxed);
        if bytes <= MODEST || cells.has_whole_log && fits {
            kept.push(cells);
        }
    }
}

#[cfg(test)]
mod tests {
    use knightlab_base::random::SplitMix;
    use knightlab_base::stop::Stop;

    use super::super::{BoardWalks, Formulas, Kernel, Prepared};
    use super::*;
    use crate::board::{Goal, Square, graph};

    /// Makes random walks one by one, and gives the number that were undone from their logs.
    fn restore_after_each(board: &str, walks: u64) -> u64 {
        let graph = graph(board);
        let stop = Stop::default();
        let [width, height, _] = graph.frame().sides();
        let rule = "random".parse().unwrap();
        let prepared = &Prepared::new((&graph, 0), (&rule, Formulas::AsWritten), &stop).unwrap();
        prepared.spares.allow(u64::MAX);
        let mut fresh = LaneCells::default();
        fresh.reset(&prepared.layout);
        let places = |side: u32| [1, side.min(2), side.div_ceil(2), side.max(2) - 1, side];
        let starts = places(width).into_iter().flat_map(|x| places(height).map(|y| (x, y)));
        let mut by_log = 0;
        for (trial, (x, y)) in (0..walks).zip(starts.cycle()) {
            let starts = &[Square::new(x, y)];
            let mix = SplitMix::new(1);
            let walks =
                BoardWalks { prepared, starts, trials: trial..trial + 1, goal: Goal::Open, mix };
            Kernel::best().tally(&[walks], 1, None, &stop).unwrap();
            let mut used = prepared.spares.take();
            by_log += u64::from(used.has_whole_log);
            assert!(used.all() != fresh.all());
            used.reset(&prepared.layout);
            assert!(used.all() == fresh.all(), "{board}: trial {trial} from {x},{y}");
            prepared.spares.give_back(used);
        }
        by_log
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
