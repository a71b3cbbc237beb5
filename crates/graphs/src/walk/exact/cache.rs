//! The outcomes of the positions searched lately, in bounded memory.

/// Most positions that meet again do so soon, so a larger cache gains little.
pub(super) const MAX_BYTES: usize = 16 << 20;

const FIRST_SLOTS: usize = 256;

/// Each key has one slot, and a newcomer takes it over. Whole keys are compared, so a value is
/// never given for the wrong one. Keys have one length, and are never all zeros.
#[derive(Default)]
pub(super) struct Cache<V> {
    keys: Vec<u64>,
    values: Vec<V>,
    insertions: usize,
}

impl<V: Clone + Default> Cache<V> {
    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<&V> {
        let slot = self.slot(key);
        let held = self.keys.get(slot * key.len()..(slot + 1) * key.len())?;
        let difference = held.iter().zip(key).fold(0, |bits, (a, b)| bits | a ^ b);
        (difference == 0).then(|| &self.values[slot])
    }

    #[inline(always)]
    pub fn insert(&mut self, key: &[u64], value: V) {
        let slots = self.values.len();
        let slot_bytes = size_of_val(key) + size_of::<V>();
        self.insertions += 1;
        if 4 * self.insertions > slots && 2 * slots * slot_bytes <= MAX_BYTES {
            self.grow(key.len());
        }
        self.place(key, value);
    }

    #[cold]
    fn grow(&mut self, width: usize) {
        let slots = (2 * self.values.len()).max(FIRST_SLOTS);
        let keys = std::mem::replace(&mut self.keys, vec![0; slots * width]);
        let values = std::mem::replace(&mut self.values, vec![V::default(); slots]);
        for (key, value) in keys.chunks(width).zip(values) {
            if key.iter().any(|&word| word != 0) {
                self.place(key, value);
            }
        }
    }

    #[inline]
    fn place(&mut self, key: &[u64], value: V) {
        let slot = self.slot(key);
        self.keys[slot * key.len()..][..key.len()].copy_from_slice(key);
        self.values[slot] = value;
    }

    #[inline]
    fn slot(&self, key: &[u64]) -> usize {
        let stir = |hash: u64, &word: &u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        key.iter().fold(0, stir) as usize & self.values.len().saturating_sub(1)
    }
}
