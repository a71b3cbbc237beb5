//! The weighted states of one half, and the number of ways in which two halves make one cycle.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result};

use crate::count::state::{Repeats, State};
use crate::count::step::{Step, slots};

/// A state, with the number of sets of paths that give it. Even the sum of all the weights fits: a
/// half has at most 112 moves to choose among, and under 2^11 pairs of tour ends.
type Weighted = (State, u128);

pub(super) type HalfLayer = Vec<Weighted>;

/// `sum + a * b`, or an error rather than a wrong number.
pub(super) fn add_product(sum: u128, a: u128, b: u128) -> Result<u128> {
    a.checked_mul(b).and_then(|product| product.checked_add(sum)).ok_or_else(|| {
        Error::new("one part of the count exceeds 128 bits").fix("use the method `sweep`")
    })
}

/// Makes new layers and merges their equal states, polling for a stop as it goes.
pub(super) struct Merger<'a> {
    repeats: Repeats,
    stop: &'a Stop,
    since_poll: usize,
}

impl<'a> Merger<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        Merger { repeats: Repeats::default(), stop, since_poll: 0 }
    }

    /// The layer after a step that brings its vertex to `degree`.
    pub fn advance(&mut self, layer: &[Weighted], step: &Step, degree: u8) -> Result<HalfLayer> {
        let mut next = Vec::with_capacity(2 * layer.len());
        for &(state, weight) in layer {
            step.successors(state, degree, |state| next.push((state, weight)));
        }
        self.merge(next)
    }

    /// The weighted number of pairs of a lower and an upper state that form a single cycle.
    /// All states pair up the same `ends`.
    ///
    /// Lower states that pair the first end alike are taken together: their shared path is added
    /// to every upper state, after which many of those coincide. That takes about k² operations
    /// for each pairing of 2k ends, where trying all pairs would take one for each other pairing.
    pub fn cycles(
        &mut self,
        lower: &mut [Weighted],
        upper: &[Weighted],
        ends: u32,
    ) -> Result<u128> {
        if ends.count_ones() == 2 {
            let total = |layer: &[Weighted]| layer.iter().map(|entry| entry.1).sum::<u128>();
            return add_product(0, total(lower), total(upper));
        }
        let Some(first) = slots(ends).next() else { return Ok(0) };
        lower.sort_unstable_by_key(|(state, _)| state.other_end(first));
        let mut cycles = 0;
        for group in lower.chunk_by_mut(|a, b| a.0.other_end(first) == b.0.other_end(first)) {
            let second = group[0].0.other_end(first);
            let joined = upper.iter().filter_map(|&(state, weight)| {
                state.join(first, second).map(|state| (state, weight))
            });
            let joined = self.merge(joined.collect())?;
            let rest = ends & !(1 << first | 1 << second);
            cycles = add_product(cycles, 1, self.cycles(group, &joined, rest)?)?;
        }
        Ok(cycles)
    }

    /// Adds up the weights of equal states.
    fn merge(&mut self, mut layer: HalfLayer) -> Result<HalfLayer> {
        self.since_poll += layer.len() + 1;
        if self.since_poll > 1 << 16 {
            self.since_poll = 0;
            self.stop.check()?;
        }
        self.repeats.reset(layer.len());
        let mut kept = 0;
        for index in 0..layer.len() {
            let (state, weight) = layer[index];
            if let Some(earlier) = self.repeats.find(state, kept, |place| layer[place].0) {
                layer[earlier].1 += weight;
            } else {
                layer[kept] = (state, weight);
                kept += 1;
            }
        }
        layer.truncate(kept);
        layer.shrink_to_fit();
        Ok(layer)
    }
}
