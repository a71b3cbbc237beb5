//! Counting cycles one by one, in parts that can be made in any order.

use super::partial::PartialCycle;
use super::{CycleProblem, Edge};
use crate::error::Result;
use crate::random::SplitMix;
use crate::stop::Stop;

/// The tree is cut this many guesses below the depth at which it could first have a branch for
/// each part, so that every part gets many branches and their sizes even out.
const EXTRA_DEPTH: u32 = 10;

/// An edge between two vertices with few choices left. It depends on the decided edges alone, so
/// every part sees the same tree.
fn choose(state: &PartialCycle<'_>) -> Edge {
    let choices = |vertex: u32| {
        let vertex = state.vertices[vertex as usize];
        2 * vertex.possible - vertex.taken
    };
    let vertex = state.needy().min_by_key(|&vertex| choices(vertex));
    let edge = vertex.and_then(|it| state.undecided(it).min_by_key(|&(other, _)| choices(other)));
    edge.expect("a cycle that is neither whole nor impossible has an undecided edge").1
}

impl CycleProblem {
    /// The undirected cycles in one of some `parts`, which is counted from 0.
    pub fn count(&self, part: u32, parts: u32, stop: &Stop) -> Result<u64> {
        let Some(mut state) = PartialCycle::new(self) else { return Ok(0) };
        let (cut, mut branches, mut cycles) = (parts.ilog2() + EXTRA_DEPTH, 0u64, 0);
        for places in 0u64.. {
            if places % 256 == 0 {
                stop.check()?;
            }
            let is_branch = state.depth == cut || state.depth < cut && state.is_whole();
            branches += u64::from(is_branch);
            let is_ours = !is_branch || branches % u64::from(parts) == part.into();
            cycles += u64::from(is_ours && state.is_whole());
            let goes_on = match is_ours && !state.is_whole() {
                true => state.guess(choose(&state)),
                false => state.skip(),
            };
            if !goes_on {
                break;
            }
        }
        Ok(cycles)
    }

    /// An estimate of the seconds that [`CycleProblem::count`] takes on one thread, the same on
    /// every machine. It goes down the tree with a few places at each depth, each of which stands
    /// for those that were dropped, and gives up once it is past `enough`.
    pub fn counting_seconds(&self, enough: f64) -> f64 {
        let seconds_a_place = 2e-7 + 1.5e-9 * self.vertex_count() as f64;
        let most = (2_000_000 / (self.edges.len() + 1)).clamp(8, 64);
        let mut layer = Vec::from_iter(PartialCycle::new(self));
        let (mut weight, mut seconds, mut mix) = (1.0, 0.0, SplitMix::new(0));
        while !layer.is_empty() && seconds <= enough {
            seconds += weight * layer.len() as f64 * seconds_a_place;
            let mut next = Vec::new();
            for state in layer.into_iter().filter(|state| !state.is_whole()) {
                let edge = choose(&state);
                for (mut child, taken) in [(state.clone(), true), (state, false)] {
                    next.extend(child.decide((edge, taken)).then_some(child));
                }
            }
            weight *= next.len().max(most) as f64 / most as f64;
            while next.len() > most {
                next.swap_remove(mix.below(next.len() as u64) as usize);
            }
            layer = next;
        }
        seconds
    }
}
