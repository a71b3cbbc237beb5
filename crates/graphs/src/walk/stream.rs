//! The random streams, of which each walk has its own. Users rely on a seed giving the same walks
//! for good: nothing here may change.
//!
//! They are written out rather than taken from a crate because the kernel advances eight streams
//! in one vector, and because bounded draws and shuffles differ between a crate's versions.

use std::num::Wrapping;
use std::ops::{Add, BitXor, Shl, Shr};

use knightlab_base::random::SplitMix;

use crate::board::Square;

/// The seed of all the trials from one start, given the seed of the graph.
#[must_use]
pub(crate) fn seed_of_start(graph_seed: SplitMix, start: Square) -> SplitMix {
    graph_seed.absorb(start.x.into()).absorb(start.y.into()).absorb(start.z.into())
}

/// `N` generators side by side, each Blackman and Vigna's xoshiro128++. The array holds the first
/// word of every state, then the second of every state, and so on, so that a word fills a vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams<const N: usize>(pub [[u32; N]; 4]);

/// One walk's generator.
pub(crate) type Stream = Streams<1>;

impl<const N: usize> Streams<N> {
    /// Generators that give only zeros until they are [set](Streams::set).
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
    /// The stream of one trial. Its state is the outputs numbered `2 * trial` and `2 * trial + 1`
    /// of the start's seed.
    #[inline]
    pub fn of_trial(start_seed: SplitMix, trial: u64) -> Stream {
        let mut mix = start_seed.absorb(0).skip(trial.wrapping_mul(2));
        let low = mix.draw();
        let high = mix.draw();
        Streams([[low as u32], [(low >> 32) as u32], [high as u32], [(high >> 32) as u32]])
    }

    pub fn draw(&mut self) -> RandomDraw {
        let (Wrapping(draw), state) = advance(self.0.map(|[word]| Wrapping(word)));
        self.0 = state.map(|Wrapping(word)| [word]);
        RandomDraw(draw)
    }
}

/// One step of xoshiro128++: the next draw and the next state. A word `W` is 32 bits that wrap, or
/// a vector of such.
#[inline(always)]
pub(crate) fn advance<W>(state: [W; 4]) -> (W, [W; 4])
where
    W: Copy
        + Add<Output = W>
        + BitXor<Output = W>
        + Shl<usize, Output = W>
        + Shr<usize, Output = W>,
{
    let [a, b, c, d] = state;
    let rotated = |word: W, by: usize| (word << by) ^ (word >> (32 - by));
    let draw = rotated(a + d, 7) + a;
    let c = c ^ a;
    let d = d ^ b;
    (draw, [a ^ d, b ^ c, c ^ (b << 9), rotated(d, 11)])
}

/// The 32 random bits that a walk takes for each move, whether or not there is a tie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RandomDraw(pub u32);

impl RandomDraw {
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
            let mut ours = Stream::of_trial(SplitMix::new(99), trial);
            for _ in 0..1000 {
                assert_eq!(ours.draw().0, theirs.next_u32());
            }
        }
    }
}
