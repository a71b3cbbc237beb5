//! Searching for the tour with the fewest or the most turns or crossings.
//!
//! A search first tries to keep every partial tour, which would be a proof. It is then a sequence of
//! independent *attempts*, and each unit of *effort* makes the next few. So more
//! effort carries on from less, and never gives a worse tour.

mod attempt;
mod objective;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicU64, Ordering};

use attempt::{Attempt, AttemptOutcome};
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
pub use objective::{Extreme, Objective, Quantity};
use rayon::prelude::*;

use super::SquarePath;
use super::as_cycles::TourCycles;
use crate::board::Graph;
use crate::count::GraphTours;
use crate::population::{Beam, EdgePair, ScoredCycle, order};

const MAX_EDGES: usize = 40_000;

/// A unit of effort makes this many attempts on a graph of up to so many edges, and fewer on a larger one.
const MOST_ATTEMPTS: u64 = 32;
const EDGES_WITH_MOST_ATTEMPTS: u64 = 1300;
const FEWEST_ATTEMPTS: u64 = 2;

/// The most memory of one beam.
const MOST_BYTES: usize = 512 << 20;

/// About the time that a beam takes for each edge and each unit of its width.
const SECONDS_PER_EDGE: f64 = 3e-8;

/// The best tour so far.
pub struct BestTour {
    pub path: SquarePath,
    /// Whether it is proved that none is better.
    pub is_proved: bool,
}

pub(super) struct ExtremeSearch {
    cycles: TourCycles,
    objective: Objective,
    pairs: Vec<EdgePair>,
    random: SplitMix,
    /// The tour that an attempt begins from if its first beam dies.
    fallback: ScoredCycle,
}

impl ExtremeSearch {
    /// Refuses a graph that it cannot take.
    pub fn check_graph(graph: &Graph) -> Result<()> {
        if !graph.is_flat() {
            return Err(Error::new(format!("{graph} has no turns or crossings to count"))
                .fix("use a flat board, whose edges are not joined; it may have holes"));
        }
        if graph.most_edges() > MAX_EDGES {
            let limit = text::grouped(MAX_EDGES);
            return Err(Error::limit(format!("extreme tours are looked for on graphs of at most {limit} edges, as the knight has on 100x100"))
                .fix(format!("use a smaller board than {graph}")));
        }
        Ok(())
    }

    /// About the seconds of one thread that a unit of effort takes.
    pub fn seconds_per_effort(graph: &Graph) -> f64 {
        let widths = (0..attempts_per_effort(graph)).map(|number| {
            first_width(graph, number) + attempt::WINDOWS * attempt::WINDOW_WIDTH / 2
        });
        SECONDS_PER_EDGE * graph.most_edges() as f64 * widths.sum::<usize>() as f64
    }

    /// About the most bytes that this much `effort` takes. The widths of attempts that run together add up
    /// to little more than twice the greatest.
    pub fn bytes(graph: &Graph, effort: u64) -> u64 {
        let widest_attempt = (1 << (effort * attempts_per_effort(graph)).ilog2()) - 1;
        (3 * first_width(graph, widest_attempt) * bytes_per_member(graph)).max(MOST_BYTES) as u64
    }

    /// A search among some `tours`, of which `any_tour` is one.
    pub fn new(
        tours: &GraphTours,
        objective: Objective,
        any_tour: &SquarePath,
        random: SplitMix,
    ) -> ExtremeSearch {
        let cycles = TourCycles::new(tours);
        let pairs = objective.pairs(&cycles);
        let fallback = scored(&cycles, objective, any_tour);
        ExtremeSearch { cycles, objective, pairs, random, fallback }
    }

    /// Spends one unit of effort on all the threads, after `effort_spent` others. If it is stopped,
    /// `best` still gains from what the attempts have found.
    pub fn improve(&self, best: &mut BestTour, effort_spent: u64, stop: &Stop) -> Result<()> {
        let graph = self.cycles.graph();
        if effort_spent == 0 {
            let attempt = Attempt { search: self, random: self.random, stop };
            if let Some(cycle) = attempt.prove(most_width(graph))? {
                return self.take_in(AttemptOutcome { cycle, is_proved: true }, best);
            }
        }

        // The attempts after one that gives a proof are not needed.
        let first_proof = AtomicU64::new(u64::MAX);
        let make = |number: u64| {
            if number > first_proof.load(Ordering::Relaxed) {
                return None;
            }
            let attempt = Attempt { search: self, random: self.random.absorb(number), stop };
            let outcome = attempt.make(first_width(graph, number));
            if outcome.as_ref().is_ok_and(|outcome| outcome.is_proved) {
                first_proof.fetch_min(number, Ordering::Relaxed);
            }
            Some((number, outcome))
        };
        let count = attempts_per_effort(graph);
        let numbers = effort_spent * count..(effort_spent + 1) * count;
        let mut outcomes: Vec<_> = numbers.par_bridge().filter_map(make).collect();
        outcomes.sort_by_key(|&(number, _)| number);

        // An attempt that was cut short gives no error, and must not pass for a whole one.
        let mut ending = stop.check();
        for (_, outcome) in outcomes {
            match outcome {
                _ if best.is_proved => break,
                Ok(outcome) => self.take_in(outcome, best)?,
                Err(error) => ending = Err(error),
            }
        }
        ending
    }

    fn take_in(&self, outcome: AttemptOutcome, best: &mut BestTour) -> Result<()> {
        let AttemptOutcome { cycle, is_proved } = outcome;
        let merit = self.merit(&cycle);
        let merit_so_far = self.merit(&scored(&self.cycles, self.objective, &best.path));
        let path = self.cycles.tour(cycle.vertices)?;
        // The measurer counts them in another way than the beam.
        let measured = self.merit(&scored(&self.cycles, self.objective, &path));
        if measured != merit || (is_proved && merit < merit_so_far) {
            return Err(Error::new(format!(
                "the search has miscounted the {} of a tour",
                self.objective.quantity
            ))
            .fix("report this as a fault in knightlab"));
        }
        if merit > merit_so_far {
            best.path = path;
        }
        best.is_proved = is_proved;
        Ok(())
    }

    /// A number that is greater for a better cycle.
    fn merit(&self, cycle: &ScoredCycle) -> i64 {
        let pairs = i64::from(cycle.pair_count);
        if self.objective.wants_most_pairs() { pairs } else { -pairs }
    }

    /// Whether a cycle has none of the pairs that are to be avoided, or all of those that are wanted.
    fn is_at_bound(&self, cycle: &ScoredCycle) -> bool {
        cycle.pair_count as usize
            == if self.objective.wants_most_pairs() { self.pairs.len() } else { 0 }
    }
}

fn scored(cycles: &TourCycles, objective: Objective, tour: &SquarePath) -> ScoredCycle {
    let measures = cycles.measure(tour).expect("the board is flat");
    ScoredCycle { vertices: cycles.cycle(tour), pair_count: objective.pair_count(measures, cycles) }
}

fn attempts_per_effort(graph: &Graph) -> u64 {
    let edges = graph.most_edges().max(1) as u64;
    (MOST_ATTEMPTS * EDGES_WITH_MOST_ATTEMPTS / edges).clamp(FEWEST_ATTEMPTS, MOST_ATTEMPTS)
}

fn bytes_per_member(graph: &Graph) -> usize {
    Beam::bytes_per_member(order::most_open_vertices(graph))
}

fn first_width(graph: &Graph, attempt_number: u64) -> usize {
    attempt::first_width(attempt_number).min(most_width(graph))
}

fn most_width(graph: &Graph) -> usize {
    MOST_BYTES / bytes_per_member(graph)
}
