//! The sweep that keeps the most promising partial tours: a beam search for a cycle with the most or
//! the fewest of some pairs of edges.
//!
//! Each partial tour has a row, and a set of the chosen edges that may still form a pair. Those that
//! agree in both have the same futures, so only the best of them is kept. `children` lists and scores
//! the ways to go on, and `live` keeps the sets.

mod children;
mod live;

use children::{Child, ChildLister};
use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use live::{LiveEdges, Word};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::beliefs::{Beliefs, Weighting};
use super::guide::Guide;
use super::history::History;
use super::pairs::{ArcPairs, EdgePair};
use super::schedule::{Schedule, Slot};

/// The beliefs need not settle fully, since every search tilts them at random.
const PASSES: usize = 150;

/// The children of a step are cut down to the width whenever they are this many times as many.
const CHILDREN_PER_PLACE: usize = 4;

/// One search.
pub(crate) struct Beam<'a> {
    pub schedule: &'a Schedule,
    pub pairs: &'a [EdgePair],
    /// What a pair adds to the logarithm of a tour's weight. It is negative if the fewest are wanted. The
    /// larger it is, the less a partial tour's score cares for how many futures it has.
    pub reward: f64,
    /// The standard deviation of the logarithm of a random factor on each edge, in the beliefs alone.
    /// It makes searches differ where the beliefs would lead them all astray in one way.
    pub tilt: f64,
    /// The most partial tours that are kept.
    pub width: usize,
    /// Whether to end without a cycle, rather than drop a partial tour.
    pub must_be_complete: bool,
}

/// A cycle through every vertex, and how many of the pairs it has.
#[derive(Clone)]
pub(crate) struct ScoredCycle {
    pub vertices: Vec<u32>,
    pub pair_count: u32,
}

pub(crate) struct BeamOutcome {
    /// The best cycle, unless every partial tour that was kept has died.
    pub best: Option<ScoredCycle>,
    /// Whether no partial tour was dropped for lack of room, so that no cycle is better.
    pub is_complete: bool,
}

/// A partial tour that is kept.
#[derive(Clone, Copy)]
struct Member {
    /// Its place among the rows and the sets of its layer.
    place: u32,
    pair_count: u32,
    /// The logarithm of its worth, less an amount that is the same for the whole layer.
    log_worth: f32,
}

/// The partial tours after one step.
struct Layer {
    members: Vec<Member>,
    row_length: usize,
    rows: Vec<Slot>,
    set_length: usize,
    sets: Vec<Word>,
}

impl Layer {
    fn state(&self, place: u32) -> (&[Slot], &[Word]) {
        let place = place as usize;
        (
            &self.rows[place * self.row_length..][..self.row_length],
            &self.sets[place * self.set_length..][..self.set_length],
        )
    }

    /// A layer with the state of each of the `children`, and no members yet.
    fn states_of(&self, children: &[Child], lister: &ChildLister<'_>) -> Layer {
        let Layer { row_length, set_length, .. } = *self;
        let mut rows = Vec::with_capacity(children.len() * row_length);
        let mut sets = Vec::with_capacity(children.len() * set_length);
        for (place, child) in children.iter().enumerate() {
            let (row, set) = self.state(self.members[child.parent as usize].place);
            rows.extend_from_slice(row);
            sets.extend_from_slice(set);
            lister.apply(
                child.choice,
                &mut rows[place * row_length..],
                &mut sets[place * set_length..],
            );
        }
        Layer { members: Vec::new(), row_length, rows, set_length, sets }
    }
}

impl Beam<'_> {
    /// About the bytes for each unit of width, if this many vertices are open at once.
    pub fn bytes_per_member(open_vertices: usize) -> usize {
        400 + 6 * open_vertices
    }

    pub fn search(&self, random: &mut SplitMix, stop: &Stop) -> Result<BeamOutcome> {
        let Beam { schedule, reward, width, .. } = *self;
        let pairs = ArcPairs::new(schedule, self.pairs);
        let tilts = (0..schedule.arc_count()).map(|_| libm::exp(self.tilt * random.normal()));
        let weighting = Weighting { pairs: &pairs, reward, tilts: tilts.collect() };
        let beliefs = Beliefs::settle(schedule, weighting, PASSES, stop)?;
        let guide = Guide::new(schedule, &beliefs);
        let mut live_edges = LiveEdges::new(schedule, &pairs);

        let mut layer = Layer {
            members: vec![Member { place: 0, pair_count: 0, log_worth: 0.0 }],
            row_length: schedule.slot_count(),
            rows: schedule.empty_row(),
            set_length: live_edges.word_count(),
            sets: vec![0; live_edges.word_count()],
        };
        let mut history = History::default();
        let mut children = Vec::new();
        let mut is_complete = true;
        for (step, guide) in guide.steps.iter().enumerate() {
            stop.check()?;
            let edges = live_edges.step(step, &beliefs);
            let mut lister = ChildLister::new(schedule, step, guide, edges, reward as f32);
            children.clear();
            for parent in 0..layer.members.len() {
                lister.list(&layer, parent, &mut children);
                let is_last = parent + 1 == layer.members.len();
                if children.len() > if is_last { width } else { CHILDREN_PER_PLACE * width } {
                    if self.must_be_complete {
                        return Ok(BeamOutcome { best: None, is_complete: false });
                    }
                    keep_best(&mut children, width);
                    is_complete = false;
                }
            }
            if children.is_empty() {
                return Ok(BeamOutcome { best: None, is_complete });
            }
            layer = layer.states_of(&children, &lister);
            self.merge_equal(&children, &mut layer, &mut history);
        }

        // All whole tours have the same state, so one is left.
        let vertices = schedule.cycle(&history.choices(0));
        let best = ScoredCycle { vertices, pair_count: layer.members[0].pair_count };
        Ok(BeamOutcome { best: Some(best), is_complete })
    }

    /// Makes the best of the `children` in each state a member of the `layer` that has their states.
    fn merge_equal(&self, children: &[Child], layer: &mut Layer, history: &mut History) {
        let merit = |child: &Child| self.reward * f64::from(child.pair_count);
        let mut places: Vec<u32> = Vec::with_capacity(children.len());
        let mut indices = FxHashMap::with_capacity_and_hasher(children.len(), FxBuildHasher);
        for (place, child) in (0..).zip(children) {
            let index = *indices.entry(layer.state(place)).or_insert(places.len());
            match places.get_mut(index) {
                None => places.push(place),
                Some(best) if merit(child) > merit(&children[*best as usize]) => *best = place,
                Some(_) => {}
            }
        }

        let kept = || places.iter().map(|&place| (place, &children[place as usize]));
        history.push(
            kept().map(|(_, child)| child.parent).collect(),
            kept().map(|(_, child)| child.choice).collect(),
        );
        // Worths are kept near 0, where an `f32` is precise.
        let origin = children[0].log_worth;
        layer.members = kept()
            .map(|(place, child)| Member {
                place,
                pair_count: child.pair_count,
                log_worth: child.log_worth - origin,
            })
            .collect();
    }
}

/// Keeps the `count` children with the highest scores, of which there must be more. They stay in their
/// order, and the earlier win ties, so the result does not depend on how the library selects.
fn keep_best(children: &mut Vec<Child>, count: usize) {
    let mut scores: Vec<f32> = children.iter().map(|child| child.score).collect();
    let (better, &mut least, _) = scores.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a));
    let mut room_for_ties = count - better.iter().filter(|&&score| score > least).count();
    children.retain(|child| {
        let is_kept_tie = child.score == least && room_for_ties > 0;
        room_for_ties -= usize::from(is_kept_tie);
        child.score > least || is_kept_tie
    });
}
