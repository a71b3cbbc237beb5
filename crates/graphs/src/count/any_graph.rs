//! Counting the tours of anything but the knight's rectangles: by a sweep, or one by one.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};

use super::frontier::Frontier;
use super::{CountMethod, Counter, MODEST_MEMORY};
use crate::board::{Goal, Graph};
use crate::cycle::{CycleProblem, TourEnds, TourGraph};

const MAX_SQUARES: usize = 100_000;

/// The most squares whose tours are counted one by one.
const MAX_SEARCHED: usize = 2_000;

/// What no machine should be asked for: about four months of one thread, and a terabyte.
const MAX_SECONDS: f64 = 1e7;
const MAX_MEMORY: u64 = 1 << 40;

/// A sweep of fewer seconds than this is not worth comparing with a search.
const BRIEF: f64 = 0.2;

const SECONDS_A_PART: f64 = 2.0;
const MAX_PARTS: u32 = 4096;

/// The tours that are to be counted. Those from a given start are directed, and the others not.
#[derive(Clone)]
pub struct GraphTours {
    pub graph: Graph,
    pub ends: TourEnds,
}

impl GraphTours {
    pub(super) fn joined(&self) -> TourGraph {
        TourGraph::new(&self.graph, self.ends)
    }

    /// All that determines their number.
    pub fn key(&self) -> String {
        let ends = match self.ends {
            TourEnds::Joined => "closed".into(),
            TourEnds::Anywhere => "open".into(),
            TourEnds::From(start) => format!("from {start}"),
            TourEnds::Between([start, end]) => format!("from {start} to {end}"),
        };
        format!("{} {ends}", self.graph.key())
    }

    /// The choice cannot depend on the machine, because shards must agree on it.
    pub(super) fn counter(self, method: CountMethod) -> Result<Counter> {
        let graph = &self.graph;
        let squares = self.graph.square_count();
        if method == CountMethod::Halves {
            return Err(Error::new(format!(
                "the method `halves` is for the knight's rectangles, not {graph}"
            ))
            .fix("use auto, sweep or search"));
        } else if squares > MAX_SQUARES {
            let limit = text::grouped(MAX_SQUARES);
            return Err(Error::new(format!("tours are counted on at most {limit} squares"))
                .fix(format!("use a smaller board than {graph}")));
        }
        let joined = self.joined();
        let sweep =
            (method != CountMethod::Search).then(|| Frontier::new(&self, &joined)).flatten();
        let sweep =
            sweep.filter(|it| it.cost.seconds <= MAX_SECONDS && it.cost.memory <= MAX_MEMORY);
        // A search needs next to no memory, so it may be slower than a sweep that needs much.
        let handicap = |it: &Frontier| if it.cost.memory > MODEST_MEMORY { 100.0 } else { 1.0 };
        let to_beat = sweep.as_ref().map_or(MAX_SECONDS, |it| it.cost.seconds * handicap(it));
        if method != CountMethod::Sweep && to_beat > BRIEF && squares <= MAX_SEARCHED {
            let seconds = CycleProblem::of(&joined.adjacency).counting_seconds(to_beat);
            if seconds <= to_beat.min(MAX_SECONDS) {
                let parts = ((seconds / SECONDS_A_PART) as u32).min(MAX_PARTS).next_power_of_two();
                return Ok(Counter::Search(OneByOne { tours: self, parts, seconds }));
            }
        }
        sweep.map(Counter::Frontier).ok_or_else(|| self.refusal(method))
    }

    fn refusal(&self, method: CountMethod) -> Error {
        let sort = if self.ends == TourEnds::Joined { Goal::Closed } else { Goal::Open };
        let wide = "its frontier is too wide for a sweep";
        let many = "a search would take months";
        let reason = match method {
            CountMethod::Sweep => wide.into(),
            CountMethod::Search => many.into(),
            CountMethod::Auto | CountMethod::Halves => format!("{wide}, and {many}"),
        };
        Error::new(format!("the {sort} tours of {} cannot be counted: {reason}", self.graph))
            .fix("use a narrower or smaller board; closed tours are easier than open ones")
    }
}

/// A search that meets every tour, in parts.
pub struct OneByOne {
    pub tours: GraphTours,
    pub parts: u32,
    /// An estimate for all the parts.
    pub seconds: f64,
}

impl OneByOne {
    pub fn count(&self, part: u32, stop: &Stop) -> Result<u64> {
        CycleProblem::of(&self.tours.joined().adjacency).count(part, self.parts, stop)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use proptest::prelude::*;

    use super::*;
    use crate::board::{any_graph, any_piece_on_a_board};
    use crate::count::SweepState;

    fn counted(tours: &GraphTours, method: CountMethod) -> BigUint {
        let stop = Stop::default();
        match Counter::of_graph(tours.clone(), method).unwrap() {
            Counter::Impossible(_) => BigUint::ZERO,
            Counter::SingleSquare => 1u8.into(),
            Counter::Search(search) => {
                (0..search.parts).map(|part| search.count(part, &stop).unwrap()).sum()
            }
            Counter::Frontier(sweep) => {
                let step = sweep.stepper();
                let mut state = SweepState::default();
                for _ in 0..sweep.steps() {
                    step(&mut state, &stop).unwrap();
                    assert!(state.bytes() as u64 <= sweep.cost.memory, "{}", tours.key());
                }
                state.total().unwrap().clone()
            }
            Counter::Sweep(_) | Counter::Halves(_) => unreachable!("those are the knight's"),
        }
    }

    proptest! {
        #[test]
        fn a_sweep_counts_what_a_search_meets(
            graph in prop_oneof![any_graph(1..10), any_piece_on_a_board(1..5)]
                .prop_filter("few tours", |it| it.square_count() * it.move_count().min(it.square_count()) <= 100),
        ) {
            for ends in [TourEnds::Joined, TourEnds::Anywhere, TourEnds::From(graph.far_corner())] {
                let tours = GraphTours { graph: graph.clone(), ends };
                prop_assert_eq!(counted(&tours, CountMethod::Sweep), counted(&tours, CountMethod::Search));
            }
        }
    }
}
