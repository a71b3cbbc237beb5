//! One walk's own cells, and making them fresh again.

use std::slice;
use std::sync::{Mutex, PoisonError};

use super::layout::{Frame, Layout};
use super::tile::{TILE, Tile};
use crate::board::Board;

/// The rounds from one footprint to the next. With one more at each end of a walk, the knight is
/// never over two moves, and so never over a tile, from a footprint.
pub(super) const ROUNDS_BETWEEN_FOOTPRINTS: u64 = 4;

/// The tiles that share a footprint.
const PATCH: usize = 8;

/// On a board of more squares than this, walks that die young are common, and restoring the whole
/// board would cost more than noting where they go.
const TRACK_FROM: usize = 1 << 19;

/// Cells laid out by some [`Layout`]. Their free ones are always squares of its board.
#[derive(Default)]
pub(super) struct Field {
    frame: Option<Frame>,
    tiles: Vec<Tile>,
    /// For each patch, whether the knight's anchor was seen in it.
    footprints: Vec<bool>,
    /// Whether the latest walk is over, and changed only the cells near its footprints.
    has_whole_trail: bool,
}

impl Field {
    pub fn is_worth_tracking(board: Board) -> bool {
        board.square_count() > TRACK_FROM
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
        if Field::is_worth_tracking(layout.board()) {
            self.footprints.fill(false);
        }
    }

    #[cold]
    fn resize(&mut self, frame: Frame) {
        let count = frame.tile_count();
        (self.frame, self.has_whole_trail) = (Some(frame), false);
        self.tiles.clear();
        self.tiles.reserve_exact(count);
        self.tiles.resize(count, Tile::PADDING);
        self.footprints.resize(count.div_ceil(PATCH), false);
    }

    fn restore_trodden(&mut self, layout: &Layout) {
        let (band, mut first) = (layout.stride / TILE, 0);
        for run in self.footprints.chunk_by(|a, b| a == b) {
            let length = run.len() * PATCH;
            for bands_up in (0..4).filter(|_| run[0]) {
                // An anchor strays by a tile each way, and a step changes two tiles by two.
                let from = (first + bands_up * band).saturating_sub(band + 1);
                let changed = from..self.tiles.len().min(from + length + 3);
                layout.restore(&mut self.tiles, changed);
            }
            first += length;
        }
    }

    #[inline(always)]
    pub fn leave_footprint(&mut self, anchor: usize) {
        self.footprints[anchor / (PATCH * TILE)] = true;
    }

    /// Notes that a walk of this many squares has ended, and left all its footprints.
    pub fn trust_footprints(&mut self, squares: u64) {
        self.has_whole_trail = squares < (self.tiles.len() * TILE / 4) as u64;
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
pub(super) struct Spares(Mutex<Vec<Field>>);

impl Spares {
    pub fn take(&self) -> Field {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    pub fn give_back(&self, field: Field) {
        // Spares are outside any unit's allowance of memory, so only modest ones are kept.
        if field.tiles.capacity() * TILE <= 1 << 23 {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(field);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Batch, Kernel, Prepared};
    use super::*;
    use crate::board::{Goal, Square};
    use crate::stop::Stop;
    use crate::walk::SplitMix;

    #[test]
    fn restoring_what_was_trodden_restores_everything() {
        let (board, stop) = (Board::rectangle(803, 701).unwrap(), Stop::default());
        let rule = "random".parse().unwrap();
        let prepared = &Prepared::new(Frame::new(board, 0), &rule, &stop).unwrap();
        let mut fresh = Field::default();
        fresh.reset(&prepared.layout);
        let starts = [(1, 1), (803, 1), (1, 701), (803, 701), (2, 350), (802, 350), (400, 350)];
        for (trial, (x, y)) in (0..280).zip(starts.into_iter().cycle()) {
            let (starts, mix) = (&[Square::new(x, y)], SplitMix::new(1));
            let batch = Batch { prepared, starts, trials: trial..trial + 1, goal: Goal::Open, mix };
            Kernel::best().tally(&[batch], 1, None, &stop).unwrap();
            let mut used = prepared.spares.take();
            assert!(used.has_whole_trail && used.cells() != fresh.cells());
            used.reset(&prepared.layout);
            assert!(used.cells() == fresh.cells(), "trial {trial} from {x},{y}");
        }
    }
}
