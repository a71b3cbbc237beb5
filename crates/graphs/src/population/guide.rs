//! How each step changes what a partial tour is worth.
//!
//! A partial tour is worth the product of the [worths](super::beliefs) of its unfinished vertices. That
//! is 1 for a whole tour, so the changes of all the steps cancel the worth at the start.

use super::beliefs::{Beliefs, NOTHING_UNDECIDED, Worth};
use super::schedule::{Schedule, Slot};

/// A vertex that can no longer get two edges is worth this share of what it was, rather than 0, so that
/// one may divide by any worth. Such a partial tour dies at the latest when that vertex is finished.
const DOOMED: f64 = 1e-40;

/// A later neighbour of a step's vertex. The factors are indexed by the edges that it has.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub slot: Slot,
    /// The factor on its worth if the step does not join it.
    pub if_passed: [f64; 3],
    /// The further factor if the step joins it.
    pub if_joined: [f64; 3],
}

pub(super) struct StepGuide {
    /// The slot of the vertex that the step finishes.
    pub slot: Slot,
    /// The factor for dropping that vertex's own worth, by the edges that it has.
    pub if_finished: [f64; 3],
    pub targets: Vec<Target>,
}

pub(super) struct Guide {
    /// The logarithm of the worth of the partial tour that has no edge.
    pub log_first_worth: f64,
    pub steps: Vec<StepGuide>,
}

impl Guide {
    pub fn new(schedule: &Schedule, beliefs: &Beliefs<'_>) -> Guide {
        let worths = beliefs.worths_before();
        let worth_from = |vertex: usize, arc: usize| -> Worth {
            let arcs = schedule.arcs(vertex);
            let worth = if arcs.contains(&arc) { worths[arc] } else { NOTHING_UNDECIDED };
            // Messages have no common scale, so each vertex gives its own.
            let scale = if arcs.is_empty() { 1.0 } else { worths[arcs.start][1] };
            let or_doomed =
                |worth: f64, usual: f64| if worth > 0.0 { worth } else { DOOMED * usual };
            [or_doomed(worth[0], scale * scale), or_doomed(worth[1], scale), 1.0]
        };

        let mut guide = Guide { log_first_worth: 0.0, steps: Vec::new() };
        for vertex in 0..schedule.step_count() {
            guide.log_first_worth += libm::log(worth_from(vertex, schedule.arcs(vertex).start)[0]);
            let mut targets = Vec::new();
            for arc in schedule.later_arcs(vertex) {
                let target = schedule.head(arc);
                let before = worth_from(target, schedule.reverse(arc));
                let after = worth_from(target, schedule.reverse(arc) + 1);
                targets.push(Target {
                    slot: schedule.slot(target),
                    if_passed: [after[0] / before[0], after[1] / before[1], 1.0],
                    if_joined: [after[1] / after[0], 1.0 / after[1], 0.0],
                });
            }
            let if_finished = worth_from(vertex, schedule.later_arcs(vertex).start).map(f64::recip);
            guide.steps.push(StepGuide { slot: schedule.slot(vertex), if_finished, targets });
        }
        guide
    }
}
