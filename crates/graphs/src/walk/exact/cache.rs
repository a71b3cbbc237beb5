//! The outcomes of the positions searched lately, in bounded memory.

/// Most positions that meet again do so soon, so a larger cache gains little.
pub(super) const MAX_BYTES: usize = 16 << 20;

/// The size of the smallest cache. Every size is a power of two.
const FIRST_SLOTS: usize = 256;

/// The cache doubles, if it may, once it has fewer slots than this for each insertion so far.
const SLOTS_PER_INSERTION: usize = 4;

/// 2^64 over the golden ratio, which is the usual multiplier for spreading a word's bits.
const HASH_MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15;

/// A hash table in which each key has just one slot, and a new key replaces what is there. Whole
/// keys are compared, so a value is never given for the wrong one. All keys must have one length,
/// and none may be all zeros, which marks an empty slot.
#[derive(Default)]
pub(super) struct PositionCache<V> {
    /// The key of each slot, one after another.
    keys: Vec<u64>,
    values: Vec<V>,
    insertions: usize,
}

impl<V: Clone + Default> PositionCache<V> {
    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<&V> {
        let slot = self.slot(key);
        let held = self.keys.get(slot * key.len()..(slot + 1) * key.len())?;
        // Keys are short, so this is quicker than a comparison that stops early.
        let difference = held.iter().zip(key).fold(0, |bits, (a, b)| bits | a ^ b);
        (difference == 0).then(|| &self.values[slot])
    }

    #[inline(always)]
    pub fn insert(&mut self, key: &[u64], value: V) {
        let slots = self.values.len();
        let slot_bytes = size_of_val(key) + size_of::<V>();
        self.insertions += 1;
        if SLOTS_PER_INSERTION * self.insertions > slots && 2 * slots * slot_bytes <= MAX_BYTES {
            self.grow(key.len());
        }
        self.store(key, value);
    }

    /// Doubles the number of slots.
    #[cold]
    fn grow(&mut self, key_length: usize) {
        let slots = (2 * self.values.len()).max(FIRST_SLOTS);
        let keys = std::mem::replace(&mut self.keys, vec![0; slots * key_length]);
        let values = std::mem::replace(&mut self.values, vec![V::default(); slots]);
        for (key, value) in keys.chunks(key_length).zip(values) {
            if key.iter().any(|&word| word != 0) {
                self.store(key, value);
            }
        }
    }

    #[inline]
    fn store(&mut self, key: &[u64], value: V) {
        let slot = self.slot(key);
        self.keys[slot * key.len()..][..key.len()].copy_from_slice(key);
        self.values[slot] = value;
    }

    #[inline]
    fn slot(&self, key: &[u64]) -> usize {
        let mut hash = 0;
        for &word in key {
            let product = u128::from(hash ^ word) * HASH_MULTIPLIER;
            hash = product as u64 ^ (product >> 64) as u64;
        }
        hash as usize & self.values.len().saturating_sub(1)
    }
}
