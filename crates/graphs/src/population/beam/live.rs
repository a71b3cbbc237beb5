//! The chosen edges that may still form a pair, as a set of bits.
//!
//! An edge is *live* from the step that decides it until the step that decides the last edge that it is
//! paired with. It has a bit of the set for that time.

use crate::population::beliefs::Beliefs;
use crate::population::pairs::ArcPairs;
use crate::population::schedule::{Choice, Schedule};

/// A part of a set.
pub(super) type Word = u64;

const WORD_BITS: usize = Word::BITS as usize;

/// Gives out the bits, as a sweep goes along.
pub(super) struct LiveEdges<'a> {
    schedule: &'a Schedule,
    pairs: &'a ArcPairs,
    /// The bit of each edge that is ever live.
    bits: Vec<Option<usize>>,
    /// For each edge, the step that decides the last of its partners.
    last_steps: Vec<usize>,
    word_count: usize,
    /// The edges that are live before the next step.
    edges: Vec<usize>,
}

/// What one edge of a step does to the set.
struct NewEdge {
    bit: Option<usize>,
    /// The live edges that it is paired with.
    partners: Vec<Word>,
    /// The live edges, perhaps with this one, that can form no more pairs once its later end is full.
    spent_if_full: Vec<Word>,
}

/// What one step does to the set.
pub(super) struct StepEdges {
    /// One for each later neighbour.
    new: Vec<NewEdge>,
    /// The choices whose two edges are a pair.
    paired_choices: Vec<Choice>,
    /// The bits of the edges that are live after the step.
    kept: Vec<Word>,
    /// The [promise](Beliefs::promise) of each bit's edge after the step.
    promises: Vec<f32>,
}

impl<'a> LiveEdges<'a> {
    pub fn new(schedule: &'a Schedule, pairs: &'a ArcPairs) -> LiveEdges<'a> {
        let mut bits = vec![None; schedule.arc_count()];
        let mut last_steps = vec![0; schedule.arc_count()];
        // For each bit, the last step that reads it for its present edge.
        let mut taken_until: Vec<usize> = Vec::new();
        for step in 0..schedule.step_count() {
            for edge in schedule.later_arcs(step) {
                let steps = pairs.partners(schedule, edge).map(|other| schedule.tail(other));
                let Some(last_step) = steps.max().filter(|&last| last > step) else { continue };
                let bit =
                    taken_until.iter().position(|&until| until < step).unwrap_or(taken_until.len());
                taken_until.resize(taken_until.len().max(bit + 1), 0);
                taken_until[bit] = last_step;
                bits[edge] = Some(bit);
                last_steps[edge] = last_step;
            }
        }
        let word_count = taken_until.len().div_ceil(WORD_BITS).max(1);
        LiveEdges { schedule, pairs, bits, last_steps, word_count, edges: Vec::new() }
    }

    /// The length of a set.
    pub fn word_count(&self) -> usize {
        self.word_count
    }

    /// Describes a step. It must be called for each in turn.
    pub fn step(&mut self, step: usize, beliefs: &Beliefs<'_>) -> StepEdges {
        let LiveEdges { schedule, pairs, .. } = *self;
        let decided = schedule.later_arcs(step);
        self.edges.extend(decided.clone().filter(|&edge| self.bits[edge].is_some()));
        self.edges.retain(|&edge| self.last_steps[edge] > step);

        let end_of = |edge: usize| (edge - decided.start + 1) as u16;
        let mut new = Vec::new();
        let mut paired_choices = Vec::new();
        for edge in decided.clone() {
            let beside = pairs.partners(schedule, edge).filter(|other| decided.contains(other));
            paired_choices.extend(beside.map(|other| [end_of(edge), end_of(other)]));
            let earlier = pairs.partners(schedule, edge).filter(|&other| other < decided.start);
            let is_spent = |&other: &usize| {
                schedule.head(other) == schedule.head(edge) && pairs.apart[other].is_empty()
            };
            new.push(NewEdge {
                bit: self.bits[edge],
                partners: self.set_of(earlier),
                spent_if_full: self.set_of(self.edges.iter().copied().filter(is_spent)),
            });
        }

        let mut promises = vec![0.0; self.word_count * WORD_BITS];
        for &edge in &self.edges {
            promises[self.bits[edge].expect("a live edge has a bit")] =
                beliefs.promise(edge, step) as f32;
        }
        StepEdges { new, paired_choices, kept: self.set_of(self.edges.iter().copied()), promises }
    }

    fn set_of(&self, edges: impl Iterator<Item = usize>) -> Vec<Word> {
        let mut set = vec![0; self.word_count];
        for bit in edges.filter_map(|edge| self.bits[edge]) {
            set[bit / WORD_BITS] |= 1 << (bit % WORD_BITS);
        }
        set
    }
}

impl StepEdges {
    /// The sum of the promises of a set's edges.
    pub fn promise_of(&self, set: impl Iterator<Item = Word>) -> f32 {
        let mut sum = 0.0;
        for (mut word, promises) in set.zip(self.promises.chunks_exact(WORD_BITS)) {
            while word != 0 {
                sum += promises[word.trailing_zeros() as usize];
                word &= word - 1;
            }
        }
        sum
    }

    /// How the promise of a `set` changes with the edge to one `target`, which that edge may make full.
    pub fn promise_gained(&self, target: usize, set: &[Word], makes_full: bool) -> f32 {
        let NewEdge { bit, spent_if_full, .. } = &self.new[target];
        let own = bit.map_or(0.0, |bit| self.promises[bit]);
        if !makes_full {
            return own;
        }
        let is_spent =
            bit.is_some_and(|bit| spent_if_full[bit / WORD_BITS] >> (bit % WORD_BITS) & 1 == 1);
        let lost = self.promise_of(set.iter().zip(spent_if_full).map(|(word, spent)| word & spent));
        if is_spent { -lost } else { own - lost }
    }

    /// The pairs that the edge to one `target` forms with the edges of a `set`.
    pub fn pairs_gained(&self, target: usize, set: &[Word]) -> u32 {
        set.iter()
            .zip(&self.new[target].partners)
            .map(|(word, partners)| (word & partners).count_ones())
            .sum()
    }

    pub fn are_paired(&self, choice: Choice) -> bool {
        self.paired_choices.contains(&choice)
    }

    /// Brings a `set` up to date after a `choice`. `is_full` says whether an end now has two edges.
    pub fn apply(&self, choice: Choice, is_full: impl Fn(usize) -> bool, set: &mut [Word]) {
        for end in choice.into_iter().map(usize::from).filter(|&end| end > 0) {
            let NewEdge { bit, spent_if_full, .. } = &self.new[end - 1];
            if let Some(bit) = bit {
                set[bit / WORD_BITS] |= 1 << (bit % WORD_BITS);
            }
            if is_full(end) {
                for (word, spent) in set.iter_mut().zip(spent_if_full) {
                    *word &= !spent;
                }
            }
        }
        for (word, kept) in set.iter_mut().zip(&self.kept) {
            *word &= kept;
        }
    }
}
