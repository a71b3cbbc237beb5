//! The step for x86-64, whose `phminposuw` finds the least of eight keys in one instruction.
//!
//! A step turns [cells](crate::walk::kernel::cell) into [keys](super::keys).
//! [`tile`](crate::walk::kernel::by_tiles::tile) defines bands, quads, anchors and alignments.

use std::arch::x86_64::*;
use std::mem::transmute;

use knightlab_base::expr::Reals;

use super::keys::{BLOCKED_BIT, MoveKeys, OrderBits, RankBits};
use super::{Instructions, Lookaheads, ZEROED};
use crate::walk::Moves;
use crate::walk::kernel::MAX_LANES;
use crate::walk::kernel::by_table::window::Window;
use crate::walk::kernel::by_tiles::Knight;
use crate::walk::kernel::by_tiles::tile::{REACH, SIDE, Spot, TILE, TileQuad, VISITS, locate};
use crate::walk::kernel::cell::VISITED;
use crate::walk::rule::DECK_SIZE;
use crate::walk::stream::Streams;

/// Proof that the processor has AVX2, and with it BMI2 and POPCNT. Only [`Avx2::detect`] makes one.
///
/// BMI2 is there for its shifts. Its `pdep` and `pext` are not used, since they take many times as
/// long on AMD's processors before Zen 3.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let has_bit_instructions =
            is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt");
        (is_x86_feature_detected!("avx2") && has_bit_instructions).then_some(Avx2(()))
    }
}

/// Eight keys. Only an [`Avx2`] makes them, so they too prove that the processor has AVX2.
#[derive(Clone, Copy)]
pub(crate) struct Avx2Keys(__m128i);

/// For each alignment: the shuffles that put each neighbour's cell in the high byte of its key.
static NEIGHBOUR_SHUFFLES: [TileQuad; TILE] = {
    let mut shuffles = [TileQuad([[ZEROED; 2 * TILE]; 2]); TILE];
    let mut counter = 0;
    while counter < 8 * TILE {
        let alignment = counter / 8;
        let by = counter % 8;
        let target = Spot::of_alignment(alignment).knight().moved(by);
        let tile = target.along_band() / TILE;
        let cell = target.along_band() % TILE;
        shuffles[alignment].0[target.band()][tile * TILE + 2 * by + 1] = cell as u8;
        counter += 1;
    }
    shuffles
};

/// The shuffles that gather the cells two moves from the knight, which lie in three tiles by three.
/// There is one for each alignment, band and tile. It takes two copies of the tile, and gives each
/// first move four bytes. One byte serves two onward moves, whose ends are four cells apart and so
/// are never in one tile.
static ONWARD_SHUFFLES: [[[__m256i; 3]; 3]; TILE] = {
    // The byte of each onward move, counted from the first of its first move's.
    const BYTES: [usize; 8] = [0, TILE, TILE + 1, 0, 1, TILE + 1, TILE, 1];
    let mut shuffles = [[[[ZEROED; 2 * TILE]; 3]; 3]; TILE];
    let mut counter = 0;
    while counter < 64 * TILE {
        let alignment = counter / 64;
        let by = counter / 8 % 8;
        let onward = counter % 8;
        let Spot { column, row } = Spot::of_alignment(alignment).knight();
        let knight = Spot { column: column % SIDE + SIDE, row: row % SIDE + SIDE };
        let end = knight.moved(by).moved(onward);
        let tile = end.along_band() / TILE;
        let cell = end.along_band() % TILE;
        shuffles[alignment][end.band()][tile][2 * by + BYTES[onward]] = cell as u8;
        counter += 1;
    }
    // SAFETY: a vector is 32 plain bytes.
    unsafe { transmute(shuffles) }
};

// SAFETY: a visit puts each cell in the high byte of its key, so the key's top bit is the cell's
// and its low byte is 0. Look-aheads are cells or sums of cells, and so are multiples of 8. A draw
// times the deck's size, over 2^32, is below that size.
unsafe impl Instructions for Avx2 {
    type MoveKeys = Avx2Keys;

    #[inline(always)]
    fn keys_from(self, words: [u16; 8]) -> Avx2Keys {
        Avx2Keys(load(words))
    }

    #[inline(always)]
    fn keys_of(self, cells: u64) -> Avx2Keys {
        // SAFETY: `self` proves that the processor has AVX2.
        Avx2Keys(unsafe { _mm_unpacklo_epi8(_mm_setzero_si128(), _mm_cvtsi64_si128(cells as i64)) })
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { enabled(work) }
    }

    /// [`advance`](crate::walk::stream::advance), in vectors twice as wide as the portable ones.
    #[inline(always)]
    fn draw(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES] {
        // SAFETY: `self` proves that the processor has AVX2, and eight `u32` are a plain vector.
        unsafe {
            let [a, b, c, d]: [__m256i; 4] = transmute(streams.0);
            let sum = _mm256_add_epi32(a, d);
            let rotated =
                _mm256_or_si256(_mm256_slli_epi32::<7>(sum), _mm256_srli_epi32::<25>(sum));
            let draws = _mm256_add_epi32(rotated, a);
            let c = _mm256_xor_si256(c, a);
            let d = _mm256_xor_si256(d, b);
            streams.0 = transmute::<[__m256i; 4], [[u32; 8]; 4]>([
                _mm256_xor_si256(a, d),
                _mm256_xor_si256(b, c),
                _mm256_xor_si256(c, _mm256_slli_epi32::<9>(b)),
                _mm256_or_si256(_mm256_slli_epi32::<11>(d), _mm256_srli_epi32::<21>(d)),
            ]);
            transmute(draws)
        }
    }

    #[inline(always)]
    fn draw_orders(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES] {
        // SAFETY: `self` proves that the processor has AVX2, and eight `u32` are a plain vector.
        unsafe {
            let draws: __m256i = transmute(self.draw(streams));
            let size = _mm256_set1_epi32(DECK_SIZE as i32);
            // Each index is the high half of a 64-bit product, and a vector holds four of those.
            let even = _mm256_srli_epi64::<32>(_mm256_mul_epu32(draws, size));
            let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(draws), size);
            transmute(_mm256_blend_epi32::<0xaa>(even, odd))
        }
    }

    #[inline(always)]
    fn store(self, [a, b, c, d, e, f, g, h]: Reals, to: &mut Reals) {
        // SAFETY: `self` proves that the processor has AVX2, and `to` has room for two vectors.
        unsafe {
            _mm256_storeu_pd(to.as_mut_ptr(), _mm256_setr_pd(a, b, c, d));
            _mm256_storeu_pd(to.as_mut_ptr().add(4), _mm256_setr_pd(e, f, g, h));
        }
    }

    #[inline(always)]
    fn lowest(self, penalties: Reals, among: Moves) -> Option<Moves> {
        // SAFETY: `self` proves that the processor has AVX2, and eight `f64` are two plain vectors.
        unsafe {
            let [low, high]: [__m256d; 2] = transmute(penalties);
            // Give the moves outside the set the worst penalty. A blend chooses by the sign bit, so
            // each move's bit is shifted there.
            let set = _mm256_set1_epi64x(among.0.into());
            let worst = _mm256_set1_pd(f64::INFINITY);
            let signs_low = _mm256_sllv_epi64(set, _mm256_setr_epi64x(63, 62, 61, 60));
            let signs_high = _mm256_sllv_epi64(set, _mm256_setr_epi64x(59, 58, 57, 56));
            let low = _mm256_blendv_pd(worst, low, _mm256_castsi256_pd(signs_low));
            let high = _mm256_blendv_pd(worst, high, _mm256_castsi256_pd(signs_high));
            if _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_UNORD_Q>(low, high)) != 0 {
                return None;
            }
            // Spread the minimum to all four elements, and find the moves that equal it.
            let least = _mm256_min_pd(low, high);
            let least = _mm256_min_pd(least, _mm256_permute2f128_pd::<1>(least, least));
            let least = _mm256_min_pd(least, _mm256_permute_pd::<0b0101>(least));
            let low = _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_EQ_OQ>(low, least));
            let high = _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_EQ_OQ>(high, least));
            Some(Moves((low | high << 4) as u32))
        }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    unsafe fn visit(self, Knight { anchor, stride, .. }: Knight<'_>) -> Avx2Keys {
        let (first, alignment) = locate(anchor);
        // SAFETY: `self` proves that the processor has AVX2. The caller promises that the anchor
        // is a square's, and the layout has room for the whole quad of every square.
        unsafe {
            // Updates the two tiles of one band of the quad, and picks out the neighbours there.
            let half = |band: usize| {
                let table = |quads: &[TileQuad; TILE]| transmute(quads[alignment].0[band]);
                let tiles = first.add(band * stride).cast();
                let cells = _mm256_sub_epi8(_mm256_loadu_si256(tiles), table(&VISITS));
                _mm256_storeu_si256(tiles, cells);
                _mm256_shuffle_epi8(cells, table(&NEIGHBOUR_SHUFFLES))
            };
            let keys = _mm256_or_si256(half(0), half(1));
            Avx2Keys(_mm256_castsi256_si128(keys)).or(_mm256_extracti128_si256::<1>(keys))
        }
    }

    #[inline(always)]
    unsafe fn visit_window<const N: usize>(self, cell: *mut u8, window: &Window) -> [Avx2Keys; N] {
        let mut keys = std::array::from_fn(|chunk| self.keys_from(window.missing[chunk]));
        for run in &window.runs {
            // SAFETY: `self` proves that the processor has AVX2, and the caller promises that each
            // run is among the cells.
            unsafe {
                let first = cell.offset(run.offset).cast();
                let cells = _mm_sub_epi8(_mm_loadu_si128(first), bytemuck::cast(run.decrements));
                _mm_storeu_si128(first, cells);
                for (keys, &shuffle) in keys.iter_mut().zip(&run.shuffles) {
                    *keys = Avx2Keys::or(*keys, _mm_shuffle_epi8(cells, bytemuck::cast(shuffle)));
                }
            }
        }
        keys
    }

    #[inline(always)]
    unsafe fn lookaheads(self, Knight { anchor, stride, .. }: Knight<'_>) -> Lookaheads<Avx2Keys> {
        // Two moves reach twice as far as one, so find the tile of the cell that is as far again
        // to the left of the anchor, and then as far again below it.
        let (first, _) = locate(anchor.wrapping_sub(REACH * SIDE));
        let (_, alignment) = locate(anchor);
        let bands_down = usize::from(alignment % SIDE < REACH);
        // SAFETY: `self` proves that the processor has AVX2. The caller promises that the anchor
        // is a square's, and the layout's margins hold every tile within two moves of a square.
        unsafe {
            let first = first.sub(bands_down * stride);
            // With its low bits flipped, the least free cell is the greatest, and any is above 0.
            let flip = _mm256_set1_epi8((VISITED - 1) as i8);
            let mut pairs = _mm256_setzero_si256();
            let mut flipped = _mm256_setzero_si256();
            for (band, shuffles) in ONWARD_SHUFFLES[alignment].iter().enumerate() {
                for (tile, &shuffle) in shuffles.iter().enumerate() {
                    let cells = _mm_load_si128(first.add(band * stride + tile * TILE).cast());
                    let cells = _mm256_broadcastsi128_si256(cells);
                    let free = _mm256_max_epi8(cells, _mm256_setzero_si256());
                    pairs = _mm256_add_epi8(pairs, _mm256_shuffle_epi8(free, shuffle));
                    let onward = _mm256_shuffle_epi8(_mm256_xor_si256(cells, flip), shuffle);
                    flipped = _mm256_max_epi8(flipped, onward);
                }
            }
            // Each move has four bytes of each result, which are now reduced to one word.
            let sums = _mm256_maddubs_epi16(pairs, _mm256_set1_epi8(1));
            let sums =
                _mm_add_epi16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            let cells = _mm256_xor_si256(flipped, flip);
            let least =
                _mm_min_epu8(_mm256_castsi256_si128(cells), _mm256_extracti128_si256::<1>(cells));
            let least = _mm_min_epu8(least, _mm_srli_epi16::<8>(least));
            // With no free cell the sum is 0, which this makes the minimum too.
            Lookaheads { sums: Avx2Keys(sums), minima: Avx2Keys(_mm_min_epu16(least, sums)) }
        }
    }
}

#[inline(always)]
fn load(words: [u16; 8]) -> __m128i {
    // SAFETY: both are 16 plain bytes.
    unsafe { transmute(words) }
}

impl Avx2Keys {
    /// All ones for each key that is least.
    #[inline(always)]
    fn are_least(self) -> __m128i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm_cmpeq_epi16(self.0, _mm_broadcastw_epi16(_mm_minpos_epu16(self.0))) }
    }

    #[inline(always)]
    fn or(self, bits: __m128i) -> Avx2Keys {
        // SAFETY: `self` proves that the processor has AVX2.
        Avx2Keys(unsafe { _mm_or_si128(self.0, bits) })
    }

    /// Rules out each key for which `kept` is not all ones.
    #[inline(always)]
    fn keep_where(self, kept: __m128i) -> Avx2Keys {
        // SAFETY: `self` proves that the processor has AVX2.
        self.or(unsafe { _mm_andnot_si128(kept, load([BLOCKED_BIT; 8])) })
    }
}

// SAFETY: every operation either only sets bits or masks with the top bit kept, so a blocked key
// stays blocked. `least` reads the index from the last three bits of the least key. Only the order
// sets those, and it gives each key its own index.
unsafe impl MoveKeys for Avx2Keys {
    #[inline(always)]
    fn with_bits_of(self, others: Avx2Keys) -> Avx2Keys {
        self.or(others.0)
    }

    #[inline(always)]
    fn ranked(self, ranks: &RankBits) -> Avx2Keys {
        self.or(load(ranks.get()))
    }

    #[inline(always)]
    fn degrees_if(self, keep: bool) -> Avx2Keys {
        let mask = if keep { u16::MAX } else { BLOCKED_BIT };
        // SAFETY: `self` proves that the processor has AVX2.
        Avx2Keys(unsafe { _mm_and_si128(self.0, load([mask; 8])) })
    }

    #[inline(always)]
    fn keep_least(self, scores: Avx2Keys) -> Avx2Keys {
        self.keep_where(self.or(scores.0).are_least())
    }

    #[inline(always)]
    fn keep(self, kept: Moves) -> Avx2Keys {
        let bits = load([1, 2, 4, 8, 16, 32, 64, 128]);
        // SAFETY: `self` proves that the processor has AVX2.
        self.keep_where(unsafe {
            _mm_cmpeq_epi16(_mm_and_si128(load([kept.0 as u16; 8]), bits), bits)
        })
    }

    #[inline(always)]
    fn reals(self, shift: u32) -> Reals {
        // SAFETY: `self` proves that the processor has AVX2, and eight `f64` are two plain vectors.
        unsafe {
            let whole =
                _mm256_cvtepu16_epi32(_mm_srl_epi16(self.0, _mm_cvtsi32_si128(shift as i32)));
            let low = _mm256_cvtepi32_pd(_mm256_castsi256_si128(whole));
            transmute([low, _mm256_cvtepi32_pd(_mm256_extracti128_si256::<1>(whole))])
        }
    }

    #[inline(always)]
    fn ties_among<const N: usize>(all: [Avx2Keys; N]) -> Moves {
        // SAFETY: keys prove that the processor has AVX2.
        unsafe {
            let mut least = all[0].0;
            let mut ties = 0;
            for keys in all {
                least = _mm_min_epu16(least, keys.0);
            }
            let least = _mm_broadcastw_epi16(_mm_minpos_epu16(least));
            // The top bit of each of these is set if the key is least and is not blocked.
            let mut are_tied = [_mm_setzero_si128(); 4];
            for (are_tied, keys) in are_tied.iter_mut().zip(all) {
                *are_tied = _mm_andnot_si128(keys.0, _mm_cmpeq_epi16(keys.0, least));
            }
            for pair in 0..N.div_ceil(2) {
                let bytes = _mm_packs_epi16(are_tied[2 * pair], are_tied[2 * pair + 1]);
                ties |= _mm_movemask_epi8(bytes) << (16 * pair);
            }
            Moves(ties as u32)
        }
    }

    #[inline(always)]
    fn least(self, order: &OrderBits) -> Option<usize> {
        let keys = self.or(load(order.get()));
        // SAFETY: `self` proves that the processor has AVX2.
        let least_key = unsafe { _mm_cvtsi128_si32(_mm_minpos_epu16(keys.0)) } as u16;
        (least_key & BLOCKED_BIT == 0).then_some(usize::from(least_key & 7))
    }
}
