//! Numbers grouped under small keys, by counting sort.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

pub(super) struct Buckets {
    /// Bucket `key` is `items[bounds[key]..bounds[key + 1]]`.
    bounds: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Gathers the pairs (key, item) that each of `0..sources` gives. Every key is below `keys`.
    pub fn gather<I: Iterator<Item = (u32, u32)>>(
        keys: usize,
        sources: usize,
        stop: &Stop,
        pairs: impl Fn(usize) -> I,
    ) -> Result<Buckets> {
        let mut bounds = vec![0; keys + 2];
        for_each_polling(sources, stop, |source| {
            for (key, _) in pairs(source) {
                bounds[key as usize + 2] += 1;
            }
        })?;
        for key in 2..bounds.len() {
            bounds[key] += bounds[key - 1];
        }
        let mut items = vec![0; bounds[keys + 1] as usize];
        // Filling a bucket moves the bound after it from the bucket's start to its end.
        for_each_polling(sources, stop, |source| {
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
        (start..count.min(start + STEPS_BETWEEN_POLLS)).for_each(&mut step);
    }
    Ok(())
}
