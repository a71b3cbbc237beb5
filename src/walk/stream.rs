//! The random streams. Users rely on a seed giving the same walks for good: nothing here may change.
//!
//! They are written out rather than taken from a crate because the kernel advances eight streams
//! in one vector, and because bounded draws and shuffles differ between a crate's versions.

use std::num::Wrapping;
use std::ops::{Add, BitXor, Shl, Shr};

use rustc_hash::FxHashMap;

use crate::board::{Board, Shape, Square};

/// Vigna's SplitMix64, which turns related numbers into unrelated ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitMix(u64);

impl SplitMix {
    const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

    pub fn new(seed: u64) -> SplitMix {
        SplitMix(seed)
    }

    /// The generator of all that is random on one board.
    pub fn of_board(seed: u64, board: Board) -> SplitMix {
        let shape = match board.shape() {
            Shape::Rectangle | Shape::Box => 0,
            Shape::Cylinder => 1,
            Shape::Torus => 2,
        };
        let words = [board.width(), board.height(), board.depth(), shape];
        words.into_iter().fold(SplitMix(seed), |mix, word| mix.absorb(word.into()))
    }

    /// A generator that depends on this one and on `word`.
    #[must_use]
    pub fn absorb(mut self, word: u64) -> SplitMix {
        SplitMix(self.draw() ^ word)
    }

    /// The generator of all the trials from one start.
    #[must_use]
    pub(super) fn at(self, start: Square) -> SplitMix {
        [start.x, start.y, start.z].into_iter().fold(self, |mix, word| mix.absorb(word.into()))
    }

    /// The stream of one trial, whose state is this generator's outputs `2 trial` and `2 trial + 1`.
    #[inline]
    pub(super) fn stream(self, trial: u64) -> Stream {
        let skipped = trial.wrapping_mul(2).wrapping_mul(SplitMix::GAMMA);
        let mut mix = SplitMix(self.absorb(0).0.wrapping_add(skipped));
        let (low, high) = (mix.draw(), mix.draw());
        Streams([[low as u32], [(low >> 32) as u32], [high as u32], [(high >> 32) as u32]])
    }

    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(SplitMix::GAMMA);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.draw()) * u128::from(bound)) >> 64) as u64
    }
}

/// The numbers below a bound in random order. Its memory grows only with the numbers taken.
pub(crate) struct Shuffle {
    mix: SplitMix,
    left: std::ops::Range<u64>,
    /// The places that no longer hold their own number.
    swapped: FxHashMap<u64, u64>,
}

impl Shuffle {
    pub fn new(bound: u64, mix: SplitMix) -> Shuffle {
        Shuffle { mix, left: 0..bound, swapped: FxHashMap::default() }
    }
}

impl Iterator for Shuffle {
    type Item = u64;

    /// One step of Fisher and Yates.
    fn next(&mut self) -> Option<u64> {
        let front = self.left.next()?;
        let place = front + self.mix.below(self.left.end - front);
        let displaced = self.swapped.get(&front).copied().unwrap_or(front);
        Some(self.swapped.insert(place, displaced).unwrap_or(place))
    }
}

/// `N` generators side by side, each Blackman and Vigna's xoshiro128++.
#[derive(Clone, Copy, Debug)]
pub(super) struct Streams<const N: usize>(pub [[u32; N]; 4]);

/// One walk's generator.
pub(super) type Stream = Streams<1>;

impl<const N: usize> Streams<N> {
    pub const UNSEEDED: Self = Streams([[0; N]; 4]);

    pub fn get(&self, lane: usize) -> Stream {
        Streams(std::array::from_fn(|word| [self.0[word][lane]]))
    }

    #[inline]
    pub fn set(&mut self, lane: usize, stream: Stream) {
        for (words, [word]) in self.0.iter_mut().zip(stream.0) {
            words[lane] = word;
        }
    }
}

impl Stream {
    pub fn draw(&mut self) -> Draw {
        let (Wrapping(draw), state) = advance(self.0.map(|[word]| Wrapping(word)));
        self.0 = state.map(|Wrapping(word)| [word]);
        Draw(draw)
    }
}

/// A generator's next draw and next state. A word is 32 bits that wrap, or a vector of them.
#[inline(always)]
pub(super) fn advance<W>([a, b, c, d]: [W; 4]) -> (W, [W; 4])
where
    W: Copy
        + Add<Output = W>
        + BitXor<Output = W>
        + Shl<usize, Output = W>
        + Shr<usize, Output = W>,
{
    let rotated = |word: W, by: usize| (word << by) ^ (word >> (32 - by));
    let draw = rotated(a + d, 7) + a;
    let (c, d) = (c ^ a, d ^ b);
    (draw, [a ^ d, b ^ c, c ^ (b << 9), rotated(d, 11)])
}

/// The 32 random bits that a walk takes for each move, whether or not there is a tie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draw(pub u32);

impl Draw {
    /// A number below `bound`; each is as likely as the next to within 2^-32.
    #[inline(always)]
    pub fn below(self, bound: u32) -> u32 {
        ((u64::from(self.0) * u64::from(bound)) >> 32) as u32
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::{RngCore, SeedableRng};
    use rand_xoshiro::{SplitMix64, Xoshiro128PlusPlus};

    use super::*;

    #[test]
    fn the_generators_are_the_published_ones() {
        let mut seeder = SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(99).next_u64());
        for trial in 0..3 {
            let mut theirs = Xoshiro128PlusPlus::from_rng(&mut seeder);
            let mut ours = SplitMix::new(99).stream(trial);
            assert!((0..1000).all(|_| ours.draw().0 == theirs.next_u32()));
        }
    }

    #[test]
    fn a_shuffle_gives_every_arrangement_equally_often() {
        let mut counts: FxHashMap<Vec<u64>, f64> = FxHashMap::default();
        for seed in 0..24_000 {
            *counts.entry(Shuffle::new(4, SplitMix::new(seed)).collect()).or_default() += 1.0;
        }
        assert_eq!(counts.len(), 24);
        let chi_squared: f64 = counts.values().map(|count| (count - 1e3).powi(2) / 1e3).sum();
        assert!(chi_squared < 49.7, "the 99.9% point of 23 degrees of freedom: {chi_squared}");
    }
}
