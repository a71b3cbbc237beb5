//! The ways in which the partial tours of a beam can make one step, and their scores.
//!
//! A score adds the reward for the pairs so far, the logarithm of the partial tour's worth, and the
//! pairs that its live edges promise.

use super::Layer;
use super::live::{StepEdges, Word};
use crate::population::guide::StepGuide;
use crate::population::schedule::{Choice, FULL, NO_EDGES, Schedule, Slot, degree};

/// A partial tour after one more step, before its state is written.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub score: f32,
    pub log_worth: f32,
    /// The index of the member that it comes from.
    pub parent: u32,
    pub pair_count: u32,
    pub choice: Choice,
}

/// A later neighbour of the step's vertex. The logarithms are indexed by the edges that it has.
struct LogTarget {
    slot: Slot,
    /// Its edges that are still undecided after the step.
    edges_left: usize,
    if_passed: [f32; 3],
    if_joined: [f32; 3],
}

/// What one end of a [`Choice`] adds to a child.
#[derive(Clone, Copy, Default)]
struct Gain {
    end: u16,
    /// The slot of the far end of its path.
    mate: Slot,
    log_worth: f32,
    promise: f32,
    pair_count: u32,
    /// Whether it cannot get two edges without this one.
    is_forced: bool,
}

/// Lists the children of one step.
pub(super) struct ChildLister<'a> {
    schedule: &'a Schedule,
    step: usize,
    edges: StepEdges,
    reward: f32,
    end_slots: Vec<Slot>,
    log_if_finished: [f32; 3],
    targets: Vec<LogTarget>,
    /// The gains of the latest parent, which are kept only to reuse their memory.
    gains: Vec<Gain>,
}

impl<'a> ChildLister<'a> {
    pub fn new(
        schedule: &'a Schedule,
        step: usize,
        guide: &StepGuide,
        edges: StepEdges,
        reward: f32,
    ) -> ChildLister<'a> {
        let logarithms = |factors: [f64; 3]| factors.map(|factor| libm::log(factor) as f32);
        let mut targets = Vec::new();
        for (arc, target) in schedule.later_arcs(step).zip(&guide.targets) {
            targets.push(LogTarget {
                slot: target.slot,
                edges_left: schedule.arcs(schedule.head(arc)).end - schedule.reverse(arc) - 1,
                if_passed: logarithms(target.if_passed),
                if_joined: logarithms(std::array::from_fn(|degree| {
                    target.if_passed[degree] * target.if_joined[degree]
                })),
            });
        }
        let end_slots =
            std::iter::once(guide.slot).chain(targets.iter().map(|target| target.slot)).collect();
        let log_if_finished = logarithms(guide.if_finished);
        ChildLister {
            schedule,
            step,
            edges,
            reward,
            end_slots,
            log_if_finished,
            targets,
            gains: Vec::new(),
        }
    }

    /// Adds those children of one member of a `layer` that can still become tours, as far as the step shows.
    pub fn list(&mut self, layer: &Layer, parent: usize, children: &mut Vec<Child>) {
        let member = layer.members[parent];
        let (row, set) = layer.state(member.place);
        let own_slot = self.end_slots[0];
        let own = Gain { mate: row[usize::from(own_slot)], ..Gain::default() };
        let own_degree = degree(own_slot, own.mate);

        let log_worth =
            member.log_worth + self.log_if_finished[own_degree] + self.find_gains(row, set);
        let promise = self.edges.promise_of(set.iter().copied());
        let forced_count = self.gains.iter().filter(|gain| gain.is_forced).count();
        let mut add = |one: &Gain, other: &Gain, own_pairs: u32| {
            let choice = [one.end, other.end];
            let closes_cycle =
                choice != NO_EDGES && one.mate == self.end_slots[usize::from(other.end)];
            if usize::from(one.is_forced) + usize::from(other.is_forced) < forced_count
                || (closes_cycle && !self.join(choice, &mut row.to_vec()))
            {
                return;
            }
            let log_worth = log_worth + one.log_worth + other.log_worth;
            let pair_count = member.pair_count + one.pair_count + other.pair_count + own_pairs;
            let score =
                log_worth + promise + one.promise + other.promise + self.reward * pair_count as f32;
            children.push(Child { score, log_worth, parent: parent as u32, pair_count, choice });
        };

        if own_degree == 2 {
            add(&own, &own, 0);
            return;
        }
        for (index, gain) in self.gains.iter().enumerate() {
            if own_degree == 1 {
                add(&own, gain, 0);
                continue;
            }
            for other in &self.gains[index + 1..] {
                add(gain, other, self.edges.are_paired([gain.end, other.end]).into());
            }
        }
    }

    /// Finds the gain of each target that is not full. Returns the change in the logarithm of the worth
    /// that those gains are relative to.
    fn find_gains(&mut self, row: &[Slot], set: &[Word]) -> f32 {
        self.gains.clear();
        let mut if_all_passed = 0.0;
        for (index, target) in self.targets.iter().enumerate() {
            let mate = row[usize::from(target.slot)];
            let degree = degree(target.slot, mate);
            if degree == 2 {
                continue;
            }
            let is_forced = degree + target.edges_left < 2;
            let if_passed = if is_forced { 0.0 } else { target.if_passed[degree] };
            if_all_passed += if_passed;
            self.gains.push(Gain {
                end: index as u16 + 1,
                mate,
                log_worth: target.if_joined[degree] - if_passed,
                promise: self.edges.promise_gained(index, set, degree == 1),
                pair_count: self.edges.pairs_gained(index, set),
                is_forced,
            });
        }
        if_all_passed
    }

    /// See [`Schedule::join`].
    fn join(&self, choice: Choice, row: &mut [Slot]) -> bool {
        self.schedule.join(self.step, row, choice.map(|end| self.end_slots[usize::from(end)]))
    }

    /// Turns a parent's `row` and `set` into those of its child with this `choice`.
    pub fn apply(&self, choice: Choice, row: &mut [Slot], set: &mut [Word]) {
        if choice != NO_EDGES {
            self.join(choice, row);
        }
        self.edges.apply(choice, |end| row[usize::from(self.end_slots[end])] == FULL, set);
        let own = self.end_slots[0];
        row[usize::from(own)] = own;
    }
}
