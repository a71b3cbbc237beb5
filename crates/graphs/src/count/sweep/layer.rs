//! States with weights of any size, and one step of a sweep over them on all threads.
//!
//! A [state](crate::count::state)'s *weight* is the number of partial tours that have that state. A
//! *layer* is all the states after some steps.

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use num_bigint::BigUint;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::count::state::{PathState, StateIndex};
use crate::count::step::SweepStep;

/// States, each with a weight of `limbs` words, least significant first. A carry out of the last
/// word widens them all, so no weight overflows.
#[derive(Clone, Default, Serialize, Deserialize)]
struct StateList {
    states: Vec<PathState>,
    limbs: usize,
    /// The weights, one after another.
    words: Vec<u64>,
}

impl StateList {
    /// Each state with its weight.
    fn iter(&self) -> impl Iterator<Item = (PathState, &[u64])> {
        self.states.iter().copied().zip(self.words.chunks_exact(self.limbs.max(1)))
    }

    /// Pads every weight to `limbs` words.
    fn widen(&mut self, limbs: usize) {
        let mut words = Vec::with_capacity(self.states.capacity() * limbs);
        for (_, weight) in self.iter() {
            words.extend_from_slice(weight);
            words.resize(words.len() + limbs - self.limbs, 0);
        }
        self.limbs = limbs;
        self.words = words;
    }

    fn push(&mut self, state: PathState, weight: &[u64]) {
        if weight.len() > self.limbs {
            self.widen(weight.len());
        }
        self.states.push(state);
        self.words.extend_from_slice(weight);
        self.words.resize(self.states.len() * self.limbs, 0);
    }

    /// Adds `weight` to that of the state at `index`.
    fn add(&mut self, index: usize, weight: &[u64]) {
        if weight.len() > self.limbs {
            self.widen(weight.len());
        }
        let mut carry = false;
        let sum = &mut self.words[index * self.limbs..][..self.limbs];
        for (limb, word) in sum.iter_mut().enumerate() {
            let addend = weight.get(limb).copied().unwrap_or(0);
            (*word, carry) = word.carrying_add(addend, carry);
        }
        if carry {
            self.widen(self.limbs + 1);
            self.words[(index + 1) * self.limbs - 1] = 1;
        }
    }

    fn shrink(&mut self) {
        self.states.shrink_to_fit();
        self.words.shrink_to_fit();
    }
}

/// All the states of a sweep at one square, in groups that threads take one at a time.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SweepLayer {
    groups: Vec<Vec<StateList>>,
}

impl SweepLayer {
    /// A group of about this many states stays in the cache.
    const GROUP_SIZE: usize = 4096;
    /// Regrouping makes a list for each pair of an old and a new group, so their number is limited.
    const MOST_GROUPS: usize = 256;

    /// The layer before the first square, when there is one way to have no edges.
    pub fn start() -> SweepLayer {
        let mut list = StateList::default();
        list.push(PathState::default(), &[1]);
        SweepLayer { groups: vec![vec![list]] }
    }

    fn lists(&self) -> impl Iterator<Item = &StateList> {
        self.groups.iter().flatten()
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.lists().map(|list| list.states.len()).sum()
    }

    /// The size of the states and weights.
    pub fn bytes(&self) -> usize {
        self.lists().map(|list| size_of_val(&*list.states) + size_of_val(&*list.words)).sum()
    }

    /// The sum of the weights.
    pub fn total(&self) -> BigUint {
        let to_number = |weight: &[u64]| {
            weight.iter().rev().fold(BigUint::ZERO, |number, &word| (number << 64) + word)
        };
        self.lists().flat_map(StateList::iter).map(|(_, weight)| to_number(weight)).sum()
    }

    /// The layer after `step`. This one is rearranged but keeps its contents, even if stopped.
    pub fn after(&mut self, step: &SweepStep, stop: &Stop) -> Result<SweepLayer> {
        self.regroup(step.touched());
        let groups = self.groups.par_iter().map(|group| {
            stop.check()?;
            Ok(vec![successors(group, step)])
        });
        Ok(SweepLayer { groups: groups.collect::<Result<_>>()? })
    }

    /// Groups the states by the degrees that a step cannot change. States of different groups then
    /// have no successor in common, so threads need share nothing.
    fn regroup(&mut self, touched: PathState) {
        let count = (self.len() / SweepLayer::GROUP_SIZE).clamp(1, SweepLayer::MOST_GROUPS);
        if count == 1 {
            self.groups = vec![self.groups.drain(..).flatten().collect()];
            return;
        }

        let split = |group: Vec<StateList>| {
            let mut shares = vec![StateList::default(); count];
            for (state, weight) in group.iter().flat_map(StateList::iter) {
                // This scales the 32-bit hash down to the number of a group.
                let share = (state.hash_of_degrees(touched) * count as u64) >> 32;
                shares[share as usize].push(state, weight);
            }
            for share in &mut shares {
                share.shrink();
            }
            shares
        };
        let sources: Vec<Vec<StateList>> = self.groups.par_drain(..).map(split).collect();

        self.groups.resize_with(count, Vec::new);
        for shares in sources {
            for (group, share) in self.groups.iter_mut().zip(shares) {
                group.push(share);
            }
        }
    }
}

/// The states that `step` makes from a group, with the weights of equal ones added up.
fn successors(group: &[StateList], step: &SweepStep) -> StateList {
    let mut unmerged = Vec::new();
    for (state, weight) in group.iter().flat_map(StateList::iter) {
        step.successors(state, 2, |state| unmerged.push((state, weight)));
    }

    let mut seen = StateIndex::default();
    seen.reset(unmerged.len());
    let mut merged = StateList::default();
    for (state, weight) in unmerged {
        match seen.find(state, merged.states.len(), |index| merged.states[index]) {
            Some(index) => merged.add(index, weight),
            None => merged.push(state, weight),
        }
    }
    merged.shrink();
    merged
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn weights_add_up_like_big_integers(
            weights in prop::collection::vec(
                (0..4usize, prop::collection::vec(prop_oneof![Just(u64::MAX), any::<u64>()], 1..4)),
                1..12,
            )
        ) {
            let mut list = StateList::default();
            let mut expected = BigUint::ZERO;
            for (index, weight) in &weights {
                if *index < list.states.len() {
                    list.add(*index, weight);
                } else {
                    list.push(PathState::default(), weight);
                }
                let bytes: Vec<u8> = weight.iter().flat_map(|word| word.to_le_bytes()).collect();
                expected += BigUint::from_bytes_le(&bytes);
            }
            prop_assert_eq!(SweepLayer { groups: vec![vec![list]] }.total(), expected);
        }
    }
}
