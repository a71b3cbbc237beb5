//! Counting cycles one by one, in parts that can be made in any order.

use std::collections::BTreeMap;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::conflicts::ConflictCounts;
use super::partial::{EdgeDecision, PartialCycle};
use super::{CycleProblem, EdgeId, HAS_UNDECIDED_EDGE};

/// The tree is cut this many guesses below the depth at which it could first have a branch for
/// each part, so that every part gets many branches and their sizes even out.
const EXTRA_DEPTH: u32 = 10;

/// Before counting, this many short searches show where contradictions are common.
const TRAINING_SEARCHES: u32 = 20;
const GUESSES_IN_TRAINING: u32 = 500;

/// How many nodes of the search tree are visited between looks at the request to stop.
const NODES_BETWEEN_STOPS: u64 = 256;

/// The time of one node of the search tree is a fixed part, and a part for each vertex.
const SECONDS_PER_NODE: f64 = 7e-7;
const SECONDS_PER_VERTEX: f64 = 7e-9;

/// About the work allowed for an estimate. Following one more node at each level costs the square
/// of the number of edges.
const ESTIMATE_WORK: u64 = 10_000_000;

/// The most nodes that an estimate follows at each level.
const MOST_FOLLOWED: u64 = 256;

/// A float holds every whole number below this exactly.
const EXACT_IN_A_FLOAT: u64 = 1 << 53;

/// Gives a function that chooses the edge of each guess. It is learnt in the same way each time, so
/// every part sees the same tree. Journals hold the counts of parts: a change to the tree needs new
/// keys for them.
fn learn_where_to_guess(root: &PartialCycle<'_>) -> impl Fn(&PartialCycle<'_>) -> EdgeId + use<> {
    let mut counts = ConflictCounts::new(root);
    'training: for _ in 0..TRAINING_SEARCHES {
        let mut state = root.clone();
        for _ in 0..GUESSES_IN_TRAINING {
            counts.learn(&state);
            let has_more = if state.is_complete() {
                state.skip()
            } else {
                state.guess(counts.choose(&state).expect(HAS_UNDECIDED_EDGE))
            };
            if !has_more {
                break 'training;
            }
        }
    }
    move |state| counts.choose(state).expect(HAS_UNDECIDED_EDGE)
}

/// A node of the search tree that an estimate follows in place of several like it.
struct Representative<'a> {
    state: PartialCycle<'a>,
    /// How many nodes it stands for.
    weight: f64,
}

impl CycleProblem {
    /// The undirected cycles in part number `part`, from 0, when the search is cut into this many
    /// `parts`.
    ///
    /// Every part walks the top of the search tree. The branches at one depth are dealt to the
    /// parts in turn, and each part goes down only its own.
    pub fn count(&self, part: u32, parts: u32, stop: &Stop) -> Result<u64> {
        let Some(mut state) = PartialCycle::new(self) else { return Ok(0) };
        let choose = learn_where_to_guess(&state);
        let cut_depth = parts.ilog2() + EXTRA_DEPTH;
        let mut branches = 0u64;
        let mut cycles = 0;
        for nodes in 0u64.. {
            if nodes % NODES_BETWEEN_STOPS == 0 {
                stop.check()?;
            }
            // A cycle that is complete above the cut is a branch of its own.
            let is_branch =
                state.depth == cut_depth || (state.depth < cut_depth && state.is_complete());
            branches += u64::from(is_branch);
            let is_ours = !is_branch || branches % u64::from(parts) == part.into();
            cycles += u64::from(is_ours && state.is_complete());

            let has_more = if is_ours && !state.is_complete() {
                state.guess(choose(&state))
            } else {
                state.skip()
            };
            if !has_more {
                break;
            }
        }
        Ok(cycles)
    }

    /// An estimate of the seconds that [`CycleProblem::count`] takes on one thread, the same on
    /// every machine. It can be out by a factor of ten or more, and gives up once it is past
    /// `enough`.
    ///
    /// This is Chen's stratified sampling. Nodes with equally many decided edges are taken to be
    /// alike: a few of them are followed, and each stands for those that were dropped.
    pub fn counting_seconds(&self, enough: f64) -> f64 {
        let Some(root) = PartialCycle::new(self) else { return 0.0 };
        let choose = learn_where_to_guess(&root);
        let mut random = SplitMix::new(0);
        let node_seconds = SECONDS_PER_NODE + SECONDS_PER_VERTEX * self.vertex_count() as f64;
        let followed =
            (ESTIMATE_WORK / (self.edges.len() as u64 + 1).pow(2)).clamp(1, MOST_FOLLOWED);

        // A stratum is a number of decided edges, and one of the `followed` slots for a node at
        // that level.
        let mut strata = BTreeMap::from([((0, 0), Representative { state: root, weight: 1.0 })]);
        let mut seconds = 0.0;
        while seconds <= enough
            && let Some((_, Representative { state, weight })) = strata.pop_first()
        {
            seconds += weight * node_seconds;
            if state.is_complete() {
                continue;
            }
            let edge = choose(&state);
            for (mut child, is_taken) in [(state.clone(), true), (state, false)] {
                if !child.decide(EdgeDecision { edge, is_taken }) {
                    continue;
                }
                let stratum = (child.decided_count(), random.below(followed));
                let kept = strata
                    .entry(stratum)
                    .or_insert_with(|| Representative { state: child.clone(), weight: 0.0 });
                kept.weight += weight;
                // The child takes the slot with a probability that is its share of the weight.
                let draw = random.below(EXACT_IN_A_FLOAT) as f64;
                if draw * kept.weight < weight * EXACT_IN_A_FLOAT as f64 {
                    kept.state = child;
                }
            }
        }
        seconds
    }
}
