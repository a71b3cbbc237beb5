//! Seeded random numbers. Users rely on a seed giving the same results for good, and bounded draws
//! and shuffles differ between a crate's versions, so these are written out and may never change.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Vigna's SplitMix64, which turns related numbers into unrelated ones.
#[derive(Clone, Copy, Debug)]
pub struct SplitMix(u64);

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

    /// A number from 0 up to but not including 1.
    pub fn uniform(&mut self) -> f64 {
        (self.draw() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// A standard normal variable, by the method of Box and Muller.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.uniform())
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.draw()) * u128::from(bound)) >> 64) as u64
    }
}

/// The numbers below a bound of at most 2^32, in random order.
pub struct Shuffle {
    mix: SplitMix,
    left: std::ops::Range<u64>,
    places: Places,
}

/// The number in each place. Both forms give the same order.
enum Places {
    /// Only the places that no longer hold their own number.
    Swapped(FxHashMap<u32, u32>),
    All(Vec<u32>),
}

impl Shuffle {
    /// Its memory grows only with the numbers taken.
    pub fn new(bound: u64, mix: SplitMix) -> Shuffle {
        Shuffle::for_draws(bound, 0, mix)
    }

    /// One that needs only [`Shuffle::bytes`] to give this many numbers. It can give more.
    pub fn for_draws(bound: u64, draws: u64, mix: SplitMix) -> Shuffle {
        assert!(bound <= 1 << u32::BITS, "a shuffle's numbers have 32 bits");
        let places = if Shuffle::map_bytes(draws) < Shuffle::list_bytes(bound) {
            Places::Swapped(FxHashMap::with_capacity_and_hasher(draws as usize, FxBuildHasher))
        } else {
            Places::All((0..bound).map(|number| number as u32).collect())
        };
        Shuffle { mix, left: 0..bound, places }
    }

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

    /// One step of Fisher and Yates.
    fn next(&mut self) -> Option<u64> {
        let front = self.left.next()?;
        let place = front + self.mix.below(self.left.end - front);
        let front = front as u32;
        let place = place as u32;
        Some(u64::from(match &mut self.places {
            Places::Swapped(swapped) => {
                let displaced = swapped.get(&front).copied().unwrap_or(front);
                swapped.insert(place, displaced).unwrap_or(place)
            }
            Places::All(numbers) => {
                numbers.swap(front as usize, place as usize);
                numbers[front as usize]
            }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_has_one_order_however_it_is_stored() {
        let [by_map, by_list] =
            [0, 500].map(|draws| Shuffle::for_draws(500, draws, SplitMix::new(7)));
        assert!(matches!((&by_map.places, &by_list.places), (Places::Swapped(_), Places::All(_))));
        assert!(by_map.eq(by_list));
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
