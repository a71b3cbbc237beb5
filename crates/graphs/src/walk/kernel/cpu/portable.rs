//! The step for any processor. The `wide` crate makes it SSE2 on x86-64 and NEON on ARM.
//!
//! A step turns [cells](crate::walk::kernel::cell) into [keys](super::keys).
//! [`tile`](crate::walk::kernel::by_tiles::tile) defines bands, quads, anchors and alignments.

use std::array;
use std::hint::select_unpredictable;

use bytemuck::cast;
use knightlab_base::expr::{Reals, map};
use wide::{i16x8, u8x16, u32x8};

use super::keys::{BLOCKED_BIT, MoveKeys, OrderBits, RankBits};
use super::{Instructions, Lookaheads};
use crate::board::Move;
use crate::walk::kernel::MAX_LANES;
use crate::walk::kernel::by_table::window::{RUN, Window};
use crate::walk::kernel::by_tiles::Knight;
use crate::walk::kernel::by_tiles::tile::{SIDE, TILE, VISITS, locate};
use crate::walk::kernel::cell::{DEGREE_UNIT, VISITED};
use crate::walk::rule::DECK_SIZE;
use crate::walk::stream::{Streams, advance};
use crate::walk::{MoveSet, Moves};

/// The instructions that every processor has.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

/// Eight keys. They are signed because SSE2 has no unsigned minimum: blocked ones are negative.
#[derive(Clone, Copy)]
pub(crate) struct PortableKeys(i16x8);

const BLOCKED: i16x8 = i16x8::splat(BLOCKED_BIT.cast_signed());

// SAFETY: a visit puts each cell in the high byte of its key, so the key's top bit is the cell's
// and its low byte is 0. Look-aheads are cells or sums of cells, and so are multiples of 8. A draw
// times the deck's size, over 2^32, is below that size.
unsafe impl Instructions for Portable {
    type MoveKeys = PortableKeys;

    #[inline(always)]
    fn keys_from(self, words: [u16; 8]) -> PortableKeys {
        PortableKeys(cast(words))
    }

    #[inline(always)]
    fn keys_of(self, cells: u64) -> PortableKeys {
        PortableKeys(i16x8::from_array(cells.to_le_bytes().map(i16::from)) << 8)
    }

    #[inline(never)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn draw(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES] {
        let (draws, state) = advance(streams.0.map(u32x8::from_array));
        streams.0 = state.map(u32x8::to_array);
        draws.to_array()
    }

    #[inline(always)]
    fn draw_orders(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES] {
        u32x8::from_array(self.draw(streams))
            .mul_keep_high(u32x8::splat(DECK_SIZE as u32))
            .to_array()
    }

    #[inline(always)]
    fn lowest(self, penalties: Reals, among: Moves) -> Option<Moves> {
        let is_among = |by: usize| among.0 >> by & 1 == 1;
        let penalties: Reals =
            array::from_fn(|by| select_unpredictable(is_among(by), penalties[by], f64::INFINITY));
        let least = penalties.into_iter().fold(f64::INFINITY, |a, b| if b < a { b } else { a });
        let has_nan = penalties.into_iter().fold(false, |any, penalty| any | penalty.is_nan());
        (!has_nan).then(|| Moves::of_flags(penalties.into_iter().map(|penalty| penalty == least)))
    }

    #[inline(always)]
    unsafe fn visit(self, Knight { anchor, stride, .. }: Knight<'_>) -> PortableKeys {
        let (first, alignment) = locate(anchor);
        // SAFETY: the caller promises that the anchor is a square's, and the layout has room for
        // the whole quad of every square. Tiles and `VISITS` are aligned as these vectors must be.
        unsafe {
            // Read first: a load that spans two recent stores has to wait for both.
            let keys = neighbour_cells(anchor, stride);
            let decrements: &[u8x16; 4] = &*(&raw const VISITS[alignment]).cast();
            for (offset, decrement) in [0, TILE, stride, stride + TILE].into_iter().zip(decrements)
            {
                *first.add(offset).cast::<u8x16>() -= *decrement;
            }
            PortableKeys(keys - i16x8::splat(i16::from(DEGREE_UNIT) << 8))
        }
    }

    #[inline(always)]
    unsafe fn visit_window<const N: usize>(
        self,
        cell: *mut u8,
        window: &Window,
    ) -> [PortableKeys; N] {
        let mut words = [0; N];
        // SAFETY: the caller promises that each run is among the cells, and the runs hold the target
        // of every move. A missing move reads the square's own cell.
        unsafe {
            for run in &window.runs {
                let first = cell.offset(run.offset).cast::<[u8; RUN]>();
                *first = (u8x16::from_array(*first) - u8x16::from_array(run.decrements)).to_array();
            }
            for (word, moves) in words.iter_mut().zip(window.moves.chunks(8)) {
                *word = moves
                    .iter()
                    .rfold(0, |later, &by| later << 8 | u64::from(*cell.offset(by as isize)));
            }
        }
        array::from_fn(|chunk| self.keys_of(words[chunk]).or(window.missing[chunk]))
    }

    #[inline(always)]
    unsafe fn lookaheads(
        self,
        Knight { anchor, stride, layout, .. }: Knight<'_>,
    ) -> Lookaheads<PortableKeys> {
        // Two moves end in the same place whichever comes first, so the neighbours of one target
        // give one term of every move's sum.
        let mut sums = i16x8::ZERO;
        let mut flipped = i16x8::ZERO;
        // With its low bits flipped, the least free cell is the greatest, and any is above 0.
        let flip = i16x8::splat(i16::from(VISITED - 1) << 8);
        for &offset in layout.flat_moves(anchor.addr()) {
            // SAFETY: the caller promises that the anchor is a square's, so this is a move from
            // one.
            let cells = unsafe { neighbour_cells(anchor.offset(offset), stride) };
            sums += cells.max(i16x8::ZERO) >> 8;
            flipped = flipped.max(cells ^ flip);
        }
        // With no free cell the sum is 0, which this makes the minimum too.
        let minima = sums.min((flipped ^ flip) >> 8);
        Lookaheads { sums: PortableKeys(sums), minima: PortableKeys(minima) }
    }
}

/// The cells of an anchor's neighbours, each in the high byte of a word.
///
/// # Safety
/// The anchor must be in tiles laid out with this stride, and at most a move from a square's.
#[inline(always)]
unsafe fn neighbour_cells(anchor: *const u8, stride: usize) -> i16x8 {
    const HIGH_BYTE: usize = cfg!(target_endian = "little") as usize;
    // From the anchor to the cell some rows above it. Computing it is quicker than looking it up.
    let up = |rows: usize| {
        let is_next_band = anchor.addr() % SIDE + rows >= SIDE;
        rows + select_unpredictable(is_next_band, stride - SIDE, 0)
    };
    let cell = |(dx, dy): (i32, i32)| up((dy + 2) as usize) + SIDE * (dx + 2) as usize;
    // SAFETY: each cell read is at most two moves from a square, and the layout's margins hold all
    // of those, with a vector's worth of bytes after each and one before.
    let words = unsafe {
        let word = |by: usize| anchor.add(cell(Move::FLAT[by])).sub(HIGH_BYTE).cast::<i16>();
        // Put into a vector that is already loaded, each word takes one instruction.
        (word(0).cast::<i16x8>().read_unaligned())
            .replace_const::<1>(word(1).read_unaligned())
            .replace_const::<2>(word(2).read_unaligned())
            .replace_const::<3>(word(3).read_unaligned())
            .replace_const::<4>(word(4).read_unaligned())
            .replace_const::<5>(word(5).read_unaligned())
            .replace_const::<6>(word(6).read_unaligned())
            .replace_const::<7>(word(7).read_unaligned())
    };
    // Each word's low byte is some other cell, which is cleared.
    words & i16x8::splat(-1 << 8)
}

impl PortableKeys {
    #[inline(always)]
    fn or(self, bits: [u16; 8]) -> PortableKeys {
        PortableKeys(self.0 | cast::<_, i16x8>(bits))
    }

    /// The least key with its top bit flipped, which makes it negative unless it is blocked.
    #[inline(always)]
    fn minimum(self) -> i16 {
        (self.0 ^ BLOCKED).reduce_min()
    }

    /// All ones for each key that is least.
    #[inline(always)]
    fn are_least(self) -> i16x8 {
        (self.0 ^ BLOCKED).simd_eq(i16x8::splat(self.minimum()))
    }

    /// Rules out each key for which `kept` is not all ones.
    #[inline(always)]
    fn keep_where(self, kept: i16x8) -> PortableKeys {
        PortableKeys(self.0 | !kept & BLOCKED)
    }
}

// SAFETY: every operation either only sets bits or masks with the top bit kept, so a blocked key
// stays blocked. `least` reads the index from the last three bits of the least key. Only the order
// sets those, and it gives each key its own index.
unsafe impl MoveKeys for PortableKeys {
    #[inline(always)]
    fn with_bits_of(self, others: PortableKeys) -> PortableKeys {
        PortableKeys(self.0 | others.0)
    }

    #[inline(always)]
    fn ranked(self, ranks: &RankBits) -> PortableKeys {
        self.or(ranks.get())
    }

    #[inline(always)]
    fn degrees_if(self, keep: bool) -> PortableKeys {
        if keep { self } else { PortableKeys(self.0 & BLOCKED) }
    }

    #[inline(always)]
    fn keep_least(self, scores: PortableKeys) -> PortableKeys {
        self.keep_where(PortableKeys(self.0 | scores.0).are_least())
    }

    #[inline(always)]
    fn keep(self, kept: Moves) -> PortableKeys {
        let bits = i16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
        self.keep_where((i16x8::splat(kept.0 as i16) & bits).simd_eq(bits))
    }

    #[inline(always)]
    fn reals(self, shift: u32) -> Reals {
        map(self.0.to_array(), |word| f64::from(word.cast_unsigned() >> shift))
    }

    #[inline(always)]
    fn ties_among<const N: usize>(all: [PortableKeys; N]) -> Moves {
        let flipped = all.map(|keys| keys.0 ^ BLOCKED);
        let least = i16x8::splat(flipped.into_iter().fold(flipped[0], i16x8::min).reduce_min());
        // The mask takes each word's top bit, which is set if the key is least and is not blocked.
        let ties = |keys: i16x8| (keys.simd_eq(least) & keys).to_bitmask();
        Moves(flipped.into_iter().rfold(0, |later, keys| later << 8 | ties(keys)))
    }

    #[inline(always)]
    fn least(self, order: &OrderBits) -> Option<usize> {
        let least = self.or(order.get()).minimum();
        (least < 0).then_some(least as usize & 7)
    }
}
