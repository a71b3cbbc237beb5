//! The step for any processor. The `wide` crate makes it SSE2 on x86-64 and NEON on ARM.

use std::array;

use bytemuck::cast;
use wide::{i16x8, u8x16, u32x8, u64x2};

use super::MAX_LANES;
use super::keys::{BLOCKED_BIT, Instructions, Keys, OrderBits, RankBits};
use super::lane::Knight;
use super::layout::Layout;
use super::tile::{SIDE, TILE, VISITS, locate};
use crate::walk::Moves;
use crate::walk::rule::DECK_SIZE;
use crate::walk::stream::{Streams, advance};

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// Eight keys. They are signed because SSE2 has no unsigned minimum: blocked ones are negative.
#[derive(Clone, Copy)]
pub(super) struct Words(i16x8);

const BLOCKED: i16x8 = i16x8::splat(BLOCKED_BIT.cast_signed());

// SAFETY: a key is its cell shifted up a byte, and cells are multiples of 8, as are their sums.
unsafe impl Instructions for Portable {
    type Keys = Words;

    #[inline(always)]
    fn no_keys(self) -> Words {
        Words(BLOCKED)
    }

    #[inline(never)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn deal(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES] {
        let (draws, state) = advance(streams.0.map(u32x8::from_array));
        streams.0 = state.map(u32x8::to_array);
        draws.mul_keep_high(u32x8::splat(DECK_SIZE as u32)).to_array()
    }

    #[inline(always)]
    unsafe fn visit(self, Knight { anchor, layout }: Knight<'_>) -> Words {
        let ((first, phase), stride) = (locate(anchor), layout.stride);
        // SAFETY: the caller's anchor is a square's, so the layout holds its block, in aligned tiles.
        unsafe {
            // Read first: a load that spans two recent stores has to wait for both.
            let keys = around(anchor, layout);
            let decrements: &[u8x16; 4] = &*(&raw const VISITS[phase]).cast();
            for (offset, decrement) in [0, TILE, stride, stride + TILE].into_iter().zip(decrements)
            {
                *first.add(offset).cast::<u8x16>() -= *decrement;
            }
            Words(keys)
        }
    }

    #[inline(always)]
    unsafe fn lookahead(self, Knight { anchor, layout }: Knight<'_>) -> Words {
        // Two moves end in the same place whichever comes first, so the neighbours of one target
        // give one term of every move's sum.
        let mut sums = i16x8::ZERO;
        for &offset in layout.moves(anchor.addr()) {
            // SAFETY: the caller's anchor is a square's, so the margins hold all within two moves.
            sums += unsafe { around(anchor.offset(offset), layout) }.max(i16x8::ZERO) >> 8;
        }
        Words(sums)
    }
}

/// The cells of an anchor's neighbours, each in the high byte of a word.
///
/// # Safety
/// The anchor must be in tiles of this layout, and at most a move from a square's.
#[inline(always)]
unsafe fn around(anchor: *const u8, layout: &Layout) -> i16x8 {
    const HIGH_BYTE: usize = cfg!(target_endian = "little") as usize;
    let &[_, _, _, _, lowest, low, high, highest] = layout.neighbours(anchor.addr());
    // Moves that differ only in direction along the row are a fixed distance apart.
    let (two, four) = (2 * SIDE as isize, 4 * SIDE as isize);
    let cells = [highest + two, high + four, low + four, lowest + two, lowest, low, high, highest];
    // Four words, of which the one for this move ends in its cell.
    // SAFETY: the margins hold more than seven cells before and after any that is so near a square.
    let words = |by: usize| unsafe {
        anchor.offset(cells[by]).sub(2 * (by % 4) + HIGH_BYTE).cast::<u64>().read_unaligned()
    };
    let two_keys = |by: usize| {
        let mask =
            i16x8::from_array(array::from_fn(|word| if word % 4 == by { -1 << 8 } else { 0 }));
        cast::<_, i16x8>(u64x2::from_array([words(by), words(by + 4)])) & mask
    };
    two_keys(0) | two_keys(1) | two_keys(2) | two_keys(3)
}

impl Words {
    #[inline(always)]
    fn or(self, bits: [u16; 8]) -> Words {
        Words(self.0 | cast::<_, i16x8>(bits))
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

    #[inline(always)]
    fn keep_where(self, kept: i16x8) -> Words {
        Words(self.0 | !kept & BLOCKED)
    }
}

// SAFETY: each operation sets bits or keeps the top one. An order holds each key's index in its
// last three bits, which nothing else sets.
unsafe impl Keys for Words {
    #[inline(always)]
    fn ranked(self, ranks: &RankBits) -> Words {
        self.or(ranks.get())
    }

    #[inline(always)]
    fn degrees_if(self, keep: bool) -> Words {
        if keep { self } else { Words(self.0 & BLOCKED) }
    }

    #[inline(always)]
    fn keep_least(self, scores: Words) -> Words {
        self.keep_where(Words(self.0 | scores.0).are_least())
    }

    #[inline(always)]
    fn keep(self, kept: Moves) -> Words {
        let bits = i16x8::from_array([1, 2, 4, 8, 16, 32, 64, 128]);
        self.keep_where((i16x8::splat(kept.0 as i16) & bits).simd_eq(bits))
    }

    #[inline(always)]
    fn ties(self) -> Moves {
        Moves((self.are_least() & !self.0).to_bitmask())
    }

    #[inline(always)]
    fn least(self, order: &OrderBits) -> Option<usize> {
        let least = self.or(order.get()).minimum();
        (least < 0).then_some(least as usize & 7)
    }
}
