//! A linear congruential generator: weak, but as cheap as any, which suits a baseline.

/// The state of the generator.
pub struct CheapRandom(u64);

impl CheapRandom {
    pub fn new(seed: usize) -> Self {
        // Small seeds would all begin with much the same numbers, so they are spread out.
        // The factor is 2^64 divided by the golden ratio.
        Self((seed as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// A number less than `limit`, made from the high bits, as the low ones have short periods.
    pub fn below(&mut self, limit: u32) -> usize {
        // Knuth's constants for MMIX.
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        // The high 32 bits are a fraction of 2^32, which is scaled to `limit`.
        (((self.0 >> 32) * u64::from(limit)) >> 32) as usize
    }
}
