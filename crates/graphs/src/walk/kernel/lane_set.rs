//! A set of *lanes*, each of which holds one of the walks that take turns.

use super::MAX_LANES;

/// A bit for each lane. Gathering lanes into a set, and then going through it, avoids a branch for
/// each lane that the processor could not predict. It iterates in ascending order.
#[derive(Clone, Copy, Default)]
pub(super) struct LaneSet(u32);

impl LaneSet {
    #[inline(always)]
    pub fn insert_if(&mut self, lane: usize, is_wanted: bool) {
        self.0 |= u32::from(is_wanted) << lane;
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its lanes that pass a test.
    #[inline(always)]
    #[must_use]
    pub fn those(self, test: impl Fn(usize) -> bool) -> LaneSet {
        let mut passed = LaneSet::default();
        for lane in self {
            passed.insert_if(lane, test(lane));
        }
        passed
    }

    /// Takes out its lanes that pass a test.
    #[inline(always)]
    pub fn extract(&mut self, test: impl Fn(usize) -> bool) -> LaneSet {
        let taken = self.those(test);
        self.0 ^= taken.0;
        taken
    }

    #[inline(always)]
    pub fn first(mut self) -> Option<usize> {
        self.next()
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        // The remainder changes nothing, but shows the compiler that the index is in bounds.
        let lowest = self.0.trailing_zeros() as usize % MAX_LANES;
        // This clears the lowest bit that is set.
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
