//! Numbers grouped under small keys, by counting sort.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

/// A list of numbers for each key from 0 up, all in one allocation.
pub(super) struct Buckets {
    /// Bucket `key` is `items[bounds[key]..bounds[key + 1]]`.
    bounds: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Groups the pairs (key, item) that `pairs` gives for each number below `source_count`. It is
    /// called twice for each, and every key must be below `key_count`.
    pub fn from_pairs<I: Iterator<Item = (u32, u32)>>(
        key_count: usize,
        source_count: usize,
        stop: &Stop,
        pairs: impl Fn(usize) -> I,
    ) -> Result<Buckets> {
        // A bucket's size is counted at `key + 2`, so the running sums leave its start at `key +
        // 1`.
        let mut bounds = vec![0; key_count + 2];
        for_each_polling(source_count, stop, |source| {
            for (key, _) in pairs(source) {
                bounds[key as usize + 2] += 1;
            }
        })?;
        for key in 2..bounds.len() {
            bounds[key] += bounds[key - 1];
        }

        let mut items = vec![0; bounds[key_count + 1] as usize];
        // Filling a bucket moves the bound after it from the bucket's start to its end.
        for_each_polling(source_count, stop, |source| {
            for (key, item) in pairs(source) {
                let next = &mut bounds[key as usize + 1];
                items[*next as usize] = item;
                *next += 1;
            }
        })?;
        bounds.pop();
        Ok(Buckets { bounds, items })
    }

    /// A bucket's items, in the order in which they were given.
    pub fn get(&self, key: usize) -> &[u32] {
        &self.items[self.bounds[key] as usize..self.bounds[key + 1] as usize]
    }
}

/// Calls `step` with each of `0..count`, polling `stop` now and then.
pub(super) fn for_each_polling(
    count: usize,
    stop: &Stop,
    mut step: impl FnMut(usize),
) -> Result<()> {
    const STEPS_BETWEEN_POLLS: usize = 1 << 14;
    for start in (0..count).step_by(STEPS_BETWEEN_POLLS) {
        stop.check()?;
        for index in start..count.min(start + STEPS_BETWEEN_POLLS) {
            step(index);
        }
    }
    Ok(())
}
