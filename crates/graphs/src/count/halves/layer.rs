//! The weighted states of one half, and the number of ways in which two halves make one cycle.
//!
//! A [state](crate::count::state) sums up a set of disjoint paths, and its *weight* is the number
//! of such sets. A *layer* is all the states after some steps of a sweep.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};

use crate::count::state::{PathState, StateIndex};
use crate::count::step::{SweepStep, slots};

/// About how many states are merged between two polls for a stop.
const STATES_BETWEEN_POLLS: usize = 1 << 16;

/// A state, with the number of sets of paths that give it.
#[derive(Clone, Copy)]
pub(super) struct WeightedState {
    state: PathState,
    /// Even the sum of all the weights fits: a half has at most 112 moves to choose among, and
    /// under 2^11 pairs of tour ends.
    weight: u128,
}

/// All the states of one half after some steps.
pub(super) type HalfLayer = Vec<WeightedState>;

/// The layer before the first step, when there is one way to have no edges.
pub(super) fn first_layer() -> HalfLayer {
    vec![WeightedState { state: PathState::default(), weight: 1 }]
}

/// `a + b`, or an error rather than a wrong number.
pub(super) fn exact_sum(a: u128, b: u128) -> Result<u128> {
    a.checked_add(b).ok_or_else(overflow)
}

/// `a * b`, or an error rather than a wrong number.
pub(super) fn exact_product(a: u128, b: u128) -> Result<u128> {
    a.checked_mul(b).ok_or_else(overflow)
}

fn overflow() -> Error {
    Error::limit("one part of the count exceeds 128 bits").fix("use the method `sweep`")
}

fn total_weight(layer: &[WeightedState]) -> u128 {
    layer.iter().map(|entry| entry.weight).sum()
}

/// Makes new layers and merges their equal states, polling for a stop as it goes.
pub(super) struct Merger<'a> {
    index: StateIndex,
    stop: &'a Stop,
    states_since_poll: usize,
}

impl<'a> Merger<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Merger { index: StateIndex::default(), stop, states_since_poll: 0 }
    }

    /// The layer after a step that brings its vertex to `degree`.
    pub fn advance(
        &mut self,
        layer: &[WeightedState],
        step: &SweepStep,
        degree: u8,
    ) -> Result<HalfLayer> {
        let mut next = Vec::with_capacity(2 * layer.len());
        for &WeightedState { state, weight } in layer {
            step.successors(state, degree, |state| next.push(WeightedState { state, weight }));
        }
        self.merge(next)
    }

    /// The weighted number of pairs of a lower and an upper state that form a single cycle.
    /// All the states pair up the same `ends`, a set with a bit for each slot.
    ///
    /// Lower states that pair the first end alike are taken together: their shared path is added
    /// to every upper state, after which many of those coincide. That takes about k² operations
    /// for each pairing of 2k ends, where trying all pairs would take one for each other pairing.
    pub fn cycles(
        &mut self,
        lower: &mut [WeightedState],
        upper: &[WeightedState],
        ends: u32,
    ) -> Result<u128> {
        if ends.count_ones() == 2 {
            // Each half is one path between the same two ends, so every pair forms a cycle.
            return exact_product(total_weight(lower), total_weight(upper));
        }
        let Some(first) = slots(ends).next() else { return Ok(0) };
        let partner = |entry: &WeightedState| entry.state.other_end(first);
        lower.sort_unstable_by_key(partner);

        let mut cycles = 0;
        for group in lower.chunk_by_mut(|a, b| partner(a) == partner(b)) {
            let second = partner(&group[0]);
            let joined = upper.iter().filter_map(|&WeightedState { state, weight }| {
                Some(WeightedState { state: state.join(first, second)?, weight })
            });
            let joined = self.merge(joined.collect())?;
            let other_ends = ends & !((1 << first) | (1 << second));
            cycles = exact_sum(cycles, self.cycles(group, &joined, other_ends)?)?;
        }
        Ok(cycles)
    }

    /// Adds up the weights of equal states.
    fn merge(&mut self, mut layer: HalfLayer) -> Result<HalfLayer> {
        self.states_since_poll += layer.len() + 1;
        if self.states_since_poll > STATES_BETWEEN_POLLS {
            self.states_since_poll = 0;
            self.stop.check()?;
        }

        // The different states are gathered at the front of the list.
        self.index.reset(layer.len());
        let mut kept = 0;
        for next in 0..layer.len() {
            let entry = layer[next];
            if let Some(earlier) = self.index.find(entry.state, kept, |index| layer[index].state) {
                layer[earlier].weight += entry.weight;
            } else {
                layer[kept] = entry;
                kept += 1;
            }
        }
        layer.truncate(kept);
        layer.shrink_to_fit();
        Ok(layer)
    }
}
