//! The state of a sweep: all that matters about a partial tour, which is a set of disjoint paths.
//!
//! Only the vertices that can still take edges matter, so each of those has a slot of a few bits.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The index of one vertex's field of bits in a [`PathState`]. A vertex holds one from its first
/// edge until it is finished with.
pub(crate) type Slot = u8;

/// The number of slots in a [`PathState`].
pub(crate) const SLOTS: usize = 25;

/// The width of the code in each slot.
const BITS_PER_SLOT: u32 = 5;
/// The code of a vertex with no edge. The end of a path has the other end's slot plus one.
const UNUSED: u8 = 0;
/// The code of a vertex with both its edges.
const FULL: u8 = 31;
/// The lowest bit of every slot.
const LOWEST_BITS: u128 = ((1 << (BITS_PER_SLOT * SLOTS as u32)) - 1) / FULL as u128;

/// For each slot, whether its vertex is unused, inside a path, or the end of one; and which ends
/// belong together. Sets of paths with equal states can be completed in the same ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PathState(u128);

impl PathState {
    /// The state in which these slots are inside paths and the others are unused.
    pub fn full(slots: impl IntoIterator<Item = Slot>) -> PathState {
        let mut state = PathState::default();
        for slot in slots {
            state = state.with_code(slot, FULL);
        }
        state
    }

    fn code(self, slot: Slot) -> u8 {
        (self.0 >> (BITS_PER_SLOT * u32::from(slot))) as u8 & FULL
    }

    fn with_code(self, slot: Slot, code: u8) -> PathState {
        let changed_bits = u128::from(self.code(slot) ^ code);
        PathState(self.0 ^ (changed_bits << (BITS_PER_SLOT * u32::from(slot))))
    }

    /// The number of edges that the vertex in `slot` has.
    pub fn degree(self, slot: Slot) -> u8 {
        let code = self.code(slot);
        u8::from(code != UNUSED) + u8::from(code == FULL)
    }

    /// The other end of the path that ends at `slot`. An unused vertex is a path by itself.
    pub fn other_end(self, slot: Slot) -> Slot {
        match self.code(slot) {
            UNUSED => slot,
            code => code - 1,
        }
    }

    /// Adds an edge between two slots of degree 0 or 1, or gives `None` if it would close a cycle.
    #[inline]
    pub fn join(self, a: Slot, b: Slot) -> Option<PathState> {
        let far_a = self.other_end(a);
        let far_b = self.other_end(b);
        if far_a == b {
            return None;
        }
        // A vertex that was unused is its own far end, so it goes from full to the end of the path.
        Some(self.fill(a, b).with_code(far_a, far_b + 1).with_code(far_b, far_a + 1))
    }

    /// Marks two slots as inside a path or cycle.
    pub fn fill(self, a: Slot, b: Slot) -> PathState {
        PathState(self.0 | PathState::mask(a) | PathState::mask(b))
    }

    /// Frees the slot of a vertex that ends no path.
    pub fn release(self, slot: Slot) -> PathState {
        PathState(self.0 & !PathState::mask(slot))
    }

    fn mask(slot: Slot) -> u128 {
        u128::from(FULL) << (BITS_PER_SLOT * u32::from(slot))
    }

    /// Frees the slots that are full in `slots`, whose vertices end no path.
    pub fn release_all(self, slots: PathState) -> PathState {
        PathState(self.0 & !slots.0)
    }

    /// The slots whose vertices have an edge, from the lowest.
    fn used_slots(self) -> impl Iterator<Item = Slot> {
        let mut codes = self.0;
        std::iter::from_fn(move || {
            let slot = (codes != 0).then(|| (codes.trailing_zeros() / BITS_PER_SLOT) as Slot)?;
            codes &= !PathState::mask(slot);
            Some(slot)
        })
    }

    /// The same paths, when each vertex has moved to a `new_slot`.
    pub fn moved(self, new_slot: impl Fn(Slot) -> Slot) -> PathState {
        let mut moved = PathState::default();
        for slot in self.used_slots() {
            let code = match self.code(slot) {
                FULL => FULL,
                code => new_slot(code - 1) + 1,
            };
            moved = moved.with_code(new_slot(slot), code);
        }
        moved
    }

    /// The paths of both states together, which must give no vertex more than two edges. If they
    /// close a cycle, the error is the state at that moment.
    #[inline]
    pub fn union(self, other: PathState) -> Result<PathState, PathState> {
        let inner = other.full_bits() * u128::from(FULL);
        let mut both = PathState(self.0 | inner);
        for end in PathState(other.0 & !inner).used_slots() {
            let other_end = other.other_end(end);
            if end < other_end {
                both = both.join(end, other_end).ok_or(both.fill(end, other_end))?;
            }
        }
        Ok(both)
    }

    /// The lowest bit of each slot that is full.
    #[inline]
    fn full_bits(self) -> u128 {
        (0..BITS_PER_SLOT).fold(LOWEST_BITS, |all, bit| all & (self.0 >> bit))
    }

    #[inline]
    pub fn degrees(self) -> Degrees {
        // A slot is used if any of its bits is set, and full if all are. Their sum is its degree.
        let used = (0..BITS_PER_SLOT).fold(0, |any, bit| any | (self.0 >> bit)) & LOWEST_BITS;
        Degrees(used + self.full_bits())
    }

    /// A 32-bit hash of the degrees alone. The slots that are full in `ignored` are left out.
    pub fn hash_of_degrees(self, ignored: PathState) -> u64 {
        PathState(self.release_all(ignored).degrees().0).hash()
    }

    /// Mixes all the bits into 32, by multiplying with arbitrary odd constants.
    fn hash(self) -> u64 {
        let low = self.0 as u64 ^ 0x9E37_79B9_7F4A_7C15;
        let high = (self.0 >> 64) as u64 ^ 0xD6E8_FEB8_6659_FD93;
        let product = u128::from(low) * u128::from(high);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
    }
}

/// The number of edges of the vertex in each slot, laid out as a [`PathState`] is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Degrees(u128);

impl Degrees {
    /// The degrees in the slots that are full in `slots`, and 0 elsewhere.
    pub fn within(self, slots: PathState) -> Degrees {
        Degrees(self.0 & slots.0)
    }

    /// How many edges are lacking in the slots that are full in `slots`, and 0 elsewhere.
    pub fn lacking_within(self, slots: PathState) -> Degrees {
        Degrees(2 * LOWEST_BITS - self.0).within(slots)
    }
}

/// The degrees that each slot may have, in a form that tests all the slots at once.
#[derive(Clone, Copy, Default)]
pub(crate) struct DegreeLimits {
    /// Added to a degree, this reaches [`DegreeLimits::CARRY`] if the degree is high enough.
    to_least: u128,
    /// Added to a degree, this reaches it if the degree is too high.
    to_excess: u128,
    /// That bit of every slot that has limits.
    carries: u128,
}

impl DegreeLimits {
    const CARRY: u8 = 8;

    /// Limits a slot that has no limits yet.
    pub fn set(&mut self, slot: Slot, allowed: RangeInclusive<u8>) {
        let in_slot = |value: u8| u128::from(value) << (BITS_PER_SLOT * u32::from(slot));
        self.to_least |= in_slot(DegreeLimits::CARRY - allowed.start());
        self.to_excess |= in_slot(DegreeLimits::CARRY - allowed.end() - 1);
        self.carries |= in_slot(DegreeLimits::CARRY);
    }

    /// Whether the sums of two sets of degrees are all within the limits.
    #[inline]
    pub fn allow(self, first: Degrees, second: Degrees) -> bool {
        let sums = first.0 + second.0;
        (sums + self.to_least) & !(sums + self.to_excess) & self.carries == self.carries
    }
}

/// A hash table that finds the repeats in a list of states. It holds only their indices in the
/// list, so it stays in the cache.
#[derive(Default)]
pub(super) struct StateIndex {
    /// Indices into the caller's list. The length is a power of two, and at most a third are used.
    entries: Vec<u32>,
}

impl StateIndex {
    const VACANT: u32 = u32::MAX;

    /// Forgets everything, and makes room for this many `states`.
    pub fn reset(&mut self, states: usize) {
        assert!(states < StateIndex::VACANT as usize, "a list of states is smaller than 64 GiB");
        self.entries.clear();
        self.entries.resize((3 * states).next_power_of_two(), StateIndex::VACANT);
    }

    /// The index of an equal `state` in the caller's list, which `state_at` reads. If there is
    /// none, the caller must put this state at `next_index`.
    #[inline]
    pub fn find(
        &mut self,
        state: PathState,
        next_index: usize,
        state_at: impl Fn(usize) -> PathState,
    ) -> Option<usize> {
        let mask = self.entries.len() - 1;
        let mut probe = state.hash() as usize;
        loop {
            let entry = &mut self.entries[probe & mask];
            if *entry == StateIndex::VACANT {
                *entry = next_index as u32;
                return None;
            }
            if state_at(*entry as usize) == state {
                return Some(*entry as usize);
            }
            probe += 1;
        }
    }
}
