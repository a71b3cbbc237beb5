//! Seeded random numbers. Users rely on a seed giving the same results for good, and bounded draws
//! and shuffles differ between a crate's versions, so these are written out and may never change.

use rustc_hash::FxHashMap;

/// Vigna's SplitMix64, which turns related numbers into unrelated ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitMix(u64);

impl SplitMix {
    const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

    pub fn new(seed: u64) -> SplitMix {
        SplitMix(seed)
    }

    /// A generator that depends on this one and on `word`.
    #[must_use]
    pub fn absorb(mut self, word: u64) -> SplitMix {
        SplitMix(self.draw() ^ word)
    }

    /// This generator as it will be after so many draws.
    #[inline]
    #[must_use]
    pub fn skip(self, draws: u64) -> SplitMix {
        SplitMix(self.0.wrapping_add(draws.wrapping_mul(SplitMix::GAMMA)))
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

#[cfg(test)]
mod tests {
    use super::*;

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
