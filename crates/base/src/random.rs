//! Seeded random numbers.
//!
//! Users rely on a seed giving the same results in every release. Libraries change their bounded
//! draws and shuffles between versions, so these are written out here, and must never change.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Vigna's SplitMix64, which turns related numbers into unrelated ones.
#[derive(Clone, Copy, Debug)]
pub struct SplitMix {
    state: u64,
}

impl SplitMix {
    /// What each draw adds to the state: 2^64 divided by the golden ratio.
    const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline]
    pub fn new(seed: u64) -> SplitMix {
        SplitMix { state: seed }
    }

    /// A generator that depends on this one and on `word`.
    #[inline]
    #[must_use]
    pub fn absorb(mut self, word: u64) -> SplitMix {
        SplitMix::new(self.draw() ^ word)
    }

    /// This generator as it will be after so many draws.
    #[inline]
    #[must_use]
    pub fn skip(self, draws: u64) -> SplitMix {
        SplitMix::new(self.state.wrapping_add(draws.wrapping_mul(SplitMix::GAMMA)))
    }

    /// The next 64 random bits.
    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.state = self.state.wrapping_add(SplitMix::GAMMA);
        let z = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        const BITS: u32 = f64::MANTISSA_DIGITS;
        // The top 53 bits of the draw are all that an `f64` can keep.
        (self.draw() >> (u64::BITS - BITS)) as f64 / (1u64 << BITS) as f64
    }

    /// A standard normal variable, by the method of Box and Muller.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    /// A number below `bound`.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        // The high half of the product scales the draw from 2^64 down to the bound.
        ((u128::from(self.draw()) * u128::from(bound)) >> 64) as u64
    }
}

/// The numbers below a bound of at most 2^32, in random order.
pub struct Shuffle {
    mix: SplitMix,
    /// The indices whose numbers have not yet been given out.
    indices_left: std::ops::Range<u64>,
    numbers_by_index: ShuffledNumbers,
}

/// The number at each index. Both forms give the same order.
enum ShuffledNumbers {
    /// Only the indices that no longer hold their own number.
    Swapped(FxHashMap<u32, u32>),
    All(Vec<u32>),
}

impl Shuffle {
    /// A shuffle whose memory grows only with the numbers that are taken from it.
    pub fn new(bound: u64, mix: SplitMix) -> Shuffle {
        Shuffle::for_draws(bound, 0, mix)
    }

    /// A shuffle that needs only [`Shuffle::bytes`] to give `draws` numbers. It can also give more.
    pub fn for_draws(bound: u64, draws: u64, mix: SplitMix) -> Shuffle {
        assert!(bound <= 1 << u32::BITS, "a shuffle's numbers have 32 bits");
        let numbers_by_index = if Shuffle::map_bytes(draws) < Shuffle::list_bytes(bound) {
            ShuffledNumbers::Swapped(FxHashMap::with_capacity_and_hasher(
                draws as usize,
                FxBuildHasher,
            ))
        } else {
            ShuffledNumbers::All((0..bound).map(|number| number as u32).collect())
        };
        Shuffle { mix, indices_left: 0..bound, numbers_by_index }
    }

    /// The memory that [`Shuffle::for_draws`] needs.
    pub fn bytes(bound: u64, draws: u64) -> u64 {
        Shuffle::map_bytes(draws).min(Shuffle::list_bytes(bound))
    }

    /// A map has a power of two of slots, at most 7 in 8 of them used, and a byte to mark each.
    fn map_bytes(draws: u64) -> u64 {
        (draws * 8 / 7).next_power_of_two() * (size_of::<(u32, u32)>() as u64 + 1)
    }

    fn list_bytes(bound: u64) -> u64 {
        bound * size_of::<u32>() as u64
    }
}

impl Iterator for Shuffle {
    type Item = u64;

    /// One step of the Fisher-Yates shuffle: swaps the number at a random later index to the front,
    /// and gives that number.
    #[inline]
    fn next(&mut self) -> Option<u64> {
        let front = self.indices_left.next()?;
        let chosen = front + self.mix.below(self.indices_left.end - front);
        let front = front as u32;
        let chosen = chosen as u32;
        let number = match &mut self.numbers_by_index {
            ShuffledNumbers::Swapped(swapped) => {
                let displaced = swapped.get(&front).copied().unwrap_or(front);
                swapped.insert(chosen, displaced).unwrap_or(chosen)
            }
            ShuffledNumbers::All(numbers) => {
                numbers.swap(front as usize, chosen as usize);
                numbers[front as usize]
            }
        };
        Some(u64::from(number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_has_one_order_however_it_is_stored() {
        let by_map = Shuffle::for_draws(500, 0, SplitMix::new(7));
        let by_list = Shuffle::for_draws(500, 500, SplitMix::new(7));
        assert!(matches!(by_map.numbers_by_index, ShuffledNumbers::Swapped(_)));
        assert!(matches!(by_list.numbers_by_index, ShuffledNumbers::All(_)));
        assert!(by_map.eq(by_list));
    }

    #[test]
    fn a_shuffle_gives_every_arrangement_equally_often() {
        // Four numbers have 24 arrangements, so each is expected 1,000 times.
        let mut counts: FxHashMap<Vec<u64>, f64> = FxHashMap::default();
        for seed in 0..24_000 {
            *counts.entry(Shuffle::new(4, SplitMix::new(seed)).collect()).or_default() += 1.0;
        }
        assert_eq!(counts.len(), 24);
        let chi_squared: f64 = counts.values().map(|count| (count - 1e3).powi(2) / 1e3).sum();
        assert!(chi_squared < 49.7, "the 99.9% point of 23 degrees of freedom: {chi_squared}");
    }
}
