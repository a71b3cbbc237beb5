//! One walk's own cells, and making them fresh again.

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::layout::{Frame, Layout};
use super::tile::{TILE, Tile};

/// The rounds from one footprint to the next. With one more at each end of a walk, the knight is
/// never over two moves, and so never over a tile, from a footprint.
pub(super) const ROUNDS_BETWEEN_FOOTPRINTS: u64 = 4;

/// The tiles that share a footprint.
const PATCH: usize = 8;

/// A trail has room for a footprint for this many cells. A walk that fills it has cost more than
/// restoring the whole board does.
const CELLS_A_FOOTPRINT: usize = 128;

/// With more cells than this, walks that die young are common, and restoring the whole board would
/// cost more than noting where they go.
const LARGE: usize = 1 << 19;

/// Cells laid out by some [`Layout`]. Their free ones are always squares of its board.
#[derive(Default)]
pub(super) struct Field {
    frame: Option<Frame>,
    tiles: Vec<Tile>,
    /// The patch of each footprint of the latest walk, while there is room, and their number.
    /// Growing it would put a call in the kernel's inner loop.
    trail: Box<[u32]>,
    footprints: usize,
    /// Whether the latest walk is over, and changed only the cells near its trail.
    has_whole_trail: bool,
    /// For each patch, whether it has just been restored. All are false between resets.
    restored: Box<[bool]>,
}

impl Field {
    pub fn bytes(frame: Frame) -> u64 {
        let trail = Field::longest_trail(frame) * size_of::<u32>();
        (frame.tile_count() * TILE + trail + frame.tile_count() / PATCH) as u64
    }

    pub fn is_large(frame: Frame) -> bool {
        frame.tile_count() * TILE > LARGE
    }

    /// Whether a walk of this many squares would leave most of a trail empty.
    pub fn is_short_walk(frame: Frame, squares: u64) -> bool {
        2 * (2 + squares / ROUNDS_BETWEEN_FOOTPRINTS) < Field::longest_trail(frame) as u64
    }

    fn longest_trail(frame: Frame) -> usize {
        frame.tile_count() * TILE / CELLS_A_FOOTPRINT
    }

    /// Readies it for a walk on this layout, whatever it was used for before.
    #[inline]
    pub fn reset(&mut self, layout: &Layout) {
        if self.frame != Some(layout.frame) {
            self.resize(layout.frame);
        }
        if std::mem::take(&mut self.has_whole_trail) {
            self.restore_trodden(layout);
        } else {
            layout.restore(&mut self.tiles, layout.live_tiles());
        }
        self.footprints = 0;
    }

    #[cold]
    fn resize(&mut self, frame: Frame) {
        let count = frame.tile_count();
        (self.frame, self.has_whole_trail) = (Some(frame), false);
        self.tiles.clear();
        self.tiles.reserve_exact(count);
        self.tiles.resize(count, Tile::PADDING);
        self.trail = vec![0; Field::longest_trail(frame)].into();
        self.restored = vec![false; count.div_ceil(PATCH)].into();
    }

    /// Takes time in proportion to the trail, however large the board is.
    fn restore_trodden(&mut self, layout: &Layout) {
        let (band, trail) = (layout.stride / TILE, &self.trail[..self.footprints]);
        for &patch in trail {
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
        trail.iter().for_each(|&patch| self.restored[patch as usize] = false);
    }

    #[inline(always)]
    pub fn leave_footprint(&mut self, anchor: usize) {
        if let Some(place) = self.trail.get_mut(self.footprints) {
            *place = (anchor / (PATCH * TILE)) as u32;
            self.footprints += 1;
        }
    }

    /// Notes that a walk has ended, and offered all its footprints.
    pub fn trust_trail(&mut self) {
        self.has_whole_trail = self.footprints < self.trail.len();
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
    pub fn cells(&self) -> &[u8] {
        // SAFETY: a tile is nothing but its cells.
        unsafe { slice::from_raw_parts(self.tiles.as_ptr().cast(), self.tiles.len() * TILE) }
    }
}

/// Used fields, kept between batches: new memory costs more than a reset.
#[derive(Default)]
pub(super) struct Spares {
    fields: Mutex<Vec<Field>>,
    /// The bytes that large fields may take.
    allowance: AtomicU64,
}

impl Spares {
    pub fn allow(&self, bytes: u64) {
        self.allowance.store(bytes, Ordering::Relaxed);
    }

    pub fn take(&self) -> Field {
        self.fields.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    /// Keeps a field of modest size, or a large one whose walk cost much less than a new field would.
    pub fn give_back(&self, field: Field) {
        const MODEST: u64 = 1 << 23;
        let mut fields = self.fields.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = field.frame.map_or(0, Field::bytes);
        let fits = (fields.len() as u64 + 1) * bytes <= self.allowance.load(Ordering::Relaxed);
        if bytes <= MODEST || field.has_whole_trail && fits {
            fields.push(field);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Batch, Kernel, Prepared};
    use super::*;
    use crate::board::{Board, Goal, Square};
    use crate::random::SplitMix;
    use crate::stop::Stop;

    /// Makes random walks one by one, and gives the number after which only the trail was restored.
    fn restore_after_each(width: u32, height: u32, walks: u64) -> u64 {
        let (board, stop) = (Board::rectangle(width, height).unwrap(), Stop::default());
        let rule = "random".parse().unwrap();
        let prepared = &Prepared::new(Frame::new(board, 0), &rule, &stop).unwrap();
        prepared.allow_spares(u64::MAX);
        let mut fresh = Field::default();
        fresh.reset(&prepared.layout);
        let places = |side: u32| [1, side.min(2), side.div_ceil(2), side.max(2) - 1, side];
        let starts = places(width).into_iter().flat_map(|x| places(height).map(|y| (x, y)));
        let mut by_trail = 0;
        for (trial, (x, y)) in (0..walks).zip(starts.cycle()) {
            let (starts, mix) = (&[Square::new(x, y)], SplitMix::new(1));
            let batch = Batch { prepared, starts, trials: trial..trial + 1, goal: Goal::Open, mix };
            Kernel::best().tally(&[batch], 1, None, &stop).unwrap();
            let mut used = prepared.spares.take();
            by_trail += u64::from(used.has_whole_trail);
            assert!(used.cells() != fresh.cells());
            used.reset(&prepared.layout);
            assert!(used.cells() == fresh.cells(), "{board}: trial {trial} from {x},{y}");
            prepared.spares.give_back(used);
        }
        by_trail
    }

    #[test]
    fn restoring_what_was_trodden_restores_everything() {
        assert!(restore_after_each(803, 701, 300) > 290);
        assert!(restore_after_each(3, 20_000, 300) > 290);
        assert!(restore_after_each(20_000, 5, 300) > 290);
    }

    #[test]
    fn a_short_walk_does_not_restore_the_whole_of_a_thin_or_a_huge_board() {
        assert_eq!(restore_after_each(1, 300_000, 25), 25);
        assert_eq!(restore_after_each(3000, 3000, 25), 25);
        // On a smaller board the first walks show that trails will pay.
        assert_eq!(restore_after_each(1, 3000, 25), 24);
    }
}
