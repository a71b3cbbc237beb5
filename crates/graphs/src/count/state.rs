//! What a set of disjoint paths looks like from the vertices that can still take edges.

use serde::{Deserialize, Serialize};

/// A place in a [`State`]. A vertex holds one from its first edge until it is finished with.
pub(super) type Slot = u8;

/// The number of slots in a [`State`].
pub(super) const SLOTS: usize = 25;

const BITS: u32 = 5;
/// The code of a vertex with no edge. The end of a path has the other end's slot plus one.
const UNUSED: u8 = 0;
/// The code of a vertex with both its edges.
const FULL: u8 = 31;

/// For each slot, whether its vertex is unused, inside a path, or the end of one; and which ends
/// belong together. Sets of paths with equal states can be completed in the same ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State(u128);

impl State {
    /// The state in which these slots are inside paths and the others are unused.
    pub fn full(slots: impl IntoIterator<Item = Slot>) -> State {
        slots.into_iter().fold(State::default(), |state, slot| state.with(slot, FULL))
    }

    fn code(self, slot: Slot) -> u8 {
        (self.0 >> (BITS * u32::from(slot))) as u8 & FULL
    }

    fn with(self, slot: Slot, code: u8) -> State {
        State(self.0 ^ u128::from(self.code(slot) ^ code) << (BITS * u32::from(slot)))
    }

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

    /// Adds an edge between two slots of degree 0 or 1, unless it would close a cycle.
    #[inline]
    pub fn join(self, a: Slot, b: Slot) -> Option<State> {
        let far_a = self.other_end(a);
        let far_b = self.other_end(b);
        // A vertex that was unused is its own far end, and so is overwritten.
        (far_a != b).then(|| self.fill(a, b).with(far_a, far_b + 1).with(far_b, far_a + 1))
    }

    /// Marks two slots as inside a path or cycle.
    pub fn fill(self, a: Slot, b: Slot) -> State {
        State(self.0 | State::mask(a) | State::mask(b))
    }

    /// Frees the slot of a vertex that ends no path.
    pub fn release(self, slot: Slot) -> State {
        State(self.0 & !State::mask(slot))
    }

    fn mask(slot: Slot) -> u128 {
        u128::from(FULL) << (BITS * u32::from(slot))
    }

    /// A hash of the degrees alone, of the slots that are unused in `ignored`.
    pub fn hash_of_degrees(self, ignored: State) -> u64 {
        const LOWEST_BITS: u128 = ((1 << (BITS * SLOTS as u32)) - 1) / FULL as u128;
        let codes = self.0 & !ignored.0;
        let used = (0..BITS).fold(0, |any, bit| any | codes >> bit) & LOWEST_BITS;
        let full = (0..BITS).fold(LOWEST_BITS, |all, bit| all & codes >> bit);
        State(used + full).hash()
    }

    fn hash(self) -> u64 {
        let low = self.0 as u64 ^ 0x9E37_79B9_7F4A_7C15;
        let high = (self.0 >> 64) as u64 ^ 0xD6E8_FEB8_6659_FD93;
        let product = u128::from(low) * u128::from(high);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
    }
}

/// Finds the repeats in a list of states. It holds only their places, so it stays in the cache.
#[derive(Default)]
pub(super) struct Repeats {
    places: Vec<u32>,
}

impl Repeats {
    const VACANT: u32 = u32::MAX;

    /// Forgets everything, and makes room for `states` of them.
    pub fn reset(&mut self, states: usize) {
        assert!(states < Repeats::VACANT as usize, "a list of states is smaller than 64 GiB");
        self.places.clear();
        self.places.resize((3 * states).next_power_of_two(), Repeats::VACANT);
    }

    /// The place of an earlier `state`. If there is none, the caller must put this one at `next`.
    #[inline]
    pub fn find(
        &mut self,
        state: State,
        next: usize,
        at: impl Fn(usize) -> State,
    ) -> Option<usize> {
        let mask = self.places.len() - 1;
        let mut probe = state.hash() as usize;
        loop {
            let place = &mut self.places[probe & mask];
            if *place == Repeats::VACANT {
                *place = next as u32;
                return None;
            }
            if at(*place as usize) == state {
                return Some(*place as usize);
            }
            probe += 1;
        }
    }
}
