//! Counting cycles one by one, in parts that can be made in any order.

use std::collections::BTreeMap;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::conflicts::ConflictCounts;
use super::partial::PartialCycle;
use super::{CycleProblem, Edge};

/// The tree is cut this many guesses below the depth at which it could first have a branch for
/// each part, so that every part gets many branches and their sizes even out.
const EXTRA_DEPTH: u32 = 10;

/// The searches from which counting learns where to guess, and the guesses of each.
const LESSONS: (u32, u32) = (20, 500);

/// Where to guess. It is learnt in the same way each time, so every part sees the same tree.
/// Journals hold the counts of parts: a change to the tree needs new keys for them.
fn learn(root: &PartialCycle<'_>) -> impl Fn(&PartialCycle<'_>) -> Edge + use<> {
    const HAS_EDGE: &str = "a cycle that is not whole has an undecided edge";
    let mut counts = ConflictCounts::new(root);
    'lessons: for _ in 0..LESSONS.0 {
        let mut state = root.clone();
        for _ in 0..LESSONS.1 {
            counts.learn(&state);
            let goes_on = if state.is_whole() {
                state.skip()
            } else {
                state.guess(counts.choose(&state).expect(HAS_EDGE))
            };
            if !goes_on {
                break 'lessons;
            }
        }
    }
    move |state| counts.choose(state).expect(HAS_EDGE)
}

impl CycleProblem {
    /// The undirected cycles in one of some `parts`, which is counted from 0.
    pub fn count(&self, part: u32, parts: u32, stop: &Stop) -> Result<u64> {
        let Some(mut state) = PartialCycle::new(self) else { return Ok(0) };
        let choose = learn(&state);
        let cut = parts.ilog2() + EXTRA_DEPTH;
        let mut branches = 0u64;
        let mut cycles = 0;
        for places in 0u64.. {
            if places % 256 == 0 {
                stop.check()?;
            }
            let is_branch = state.depth == cut || state.depth < cut && state.is_whole();
            branches += u64::from(is_branch);
            let is_ours = !is_branch || branches % u64::from(parts) == part.into();
            cycles += u64::from(is_ours && state.is_whole());
            let goes_on = if is_ours && !state.is_whole() {
                state.guess(choose(&state))
            } else {
                state.skip()
            };
            if !goes_on {
                break;
            }
        }
        Ok(cycles)
    }

    /// An estimate of the seconds that [`CycleProblem::count`] takes on one thread, the same on
    /// every machine. It can be out by a factor of ten or more, and gives up once it is past `enough`.
    ///
    /// This is Chen's stratified sampling. Places with equally many decided edges are taken to be
    /// alike: a few of them are followed, and each stands for those that were dropped.
    pub fn counting_seconds(&self, enough: f64) -> f64 {
        let Some(root) = PartialCycle::new(self) else { return 0.0 };
        let choose = learn(&root);
        let mut mix = SplitMix::new(0);
        let seconds_a_place = 7e-7 + 7e-9 * self.vertex_count() as f64;
        let kept = (10_000_000 / (self.edges.len() as u64 + 1).pow(2)).clamp(1, 256);
        let mut strata = BTreeMap::from([((0, 0), (root, 1.0))]);
        let mut seconds = 0.0;
        while let Some((_, (state, weight))) = strata.pop_first().filter(|_| seconds <= enough) {
            seconds += weight * seconds_a_place;
            if state.is_whole() {
                continue;
            }
            let edge = choose(&state);
            for (mut child, taken) in [(state.clone(), true), (state, false)] {
                if child.decide((edge, taken)) {
                    let stratum = (child.decided(), mix.below(kept));
                    let (followed, total) =
                        strata.entry(stratum).or_insert_with(|| (child.clone(), 0.0));
                    *total += weight;
                    if mix.below(1 << 53) as f64 * *total < weight * (1u64 << 53) as f64 {
                        *followed = child;
                    }
                }
            }
        }
        seconds
    }
}
