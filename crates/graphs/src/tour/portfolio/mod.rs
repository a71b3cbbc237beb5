//! Settling any graph by letting four methods take turns, since each fails on other graphs.
//!
//! | method | is good at |
//! | --- | --- |
//! | the search of `cycle` | small graphs, and most boards |
//! | Euler's method | very large boards |
//! | `sweep` | graphs that small cuts take apart |
//! | `sat` | graphs that encode a hard puzzle |
//!
//! The method that has done the least *work* takes the next step. Work is counted, in units of about
//! a nanosecond, and never timed, so a seed gives the same answer on every machine.

mod sat;
mod sweep;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use knightlab_base::Result;
use sat::SubtourCuts;
use sweep::TreeSweep;

use super::complete::Completion;
use super::find::{Finding, FoundTour, Solver, TourMethod};
use super::{SquarePath, TourRequest};
use crate::board::Goal;
use crate::cycle::{CycleMethod, CycleProblem, CycleSearch, Progress, TourEnds, TourGraph};

/// The search settles most graphs at once, so it has this much work before any other method begins.
const HEAD_START: u64 = 5_000_000;

/// The work for each edge of making the list of edges on which all but Euler's method work.
const LISTING_WORK: u64 = 100;

/// The work for each edge of writing the SAT solver's formula.
const FORMULA_WORK: u64 = 2000;

/// With more edges than these, the sweep and the SAT solver would need gigabytes to begin.
const MOST_EDGES_TO_SWEEP: u64 = 1_000_000;
const MOST_EDGES_FOR_SAT: u64 = 300_000;

/// A method that takes turns with others.
struct Participant<'a> {
    method: TourMethod,
    /// The work that it counts as having done before it begins.
    handicap: u64,
    /// `None` until its first turn, since beginning may cost more than another method needs in all.
    begun: Option<Box<dyn CycleMethod + 'a>>,
}

impl Participant<'_> {
    fn work(&self) -> u64 {
        self.begun.as_ref().map_or(0, |begun| begun.work())
    }
}

/// The tours of a graph that have some ends, as cycles.
struct AsCycles {
    graph: TourGraph,
    problem: CycleProblem,
}

/// A tour that is wanted, and what the methods share in looking for it.
pub(super) struct Portfolio<'a> {
    /// Its start matters only to Euler's method, which must begin somewhere.
    request: &'a TourRequest,
    ends: TourEnds,
    as_cycles: OnceCell<AsCycles>,
}

impl<'a> Portfolio<'a> {
    pub const EVERY_METHOD: [TourMethod; 4] =
        [TourMethod::Search, TourMethod::Euler, TourMethod::Sweep, TourMethod::Sat];

    pub fn new(request: &'a TourRequest, ends: TourEnds) -> Portfolio<'a> {
        Portfolio { request, ends, as_cycles: OnceCell::new() }
    }

    /// Lets the `methods` take turns until one settles the matter, or the solver has no work left.
    pub fn run(&self, methods: &[TourMethod], solver: &mut Solver<'_>) -> Result<Finding> {
        let mut participants = Vec::new();
        for &method in methods {
            if let Some(handicap) = self.handicap(method) {
                participants.push(Participant { method, handicap, begun: None });
            }
        }

        while solver.work_left > 0 {
            solver.stop.check()?;
            let next = participants.iter_mut().min_by_key(|each| each.handicap + each.work());
            let Some(participant) = next else { break };
            let method = participant.method;
            let work_before = participant.work();
            if participant.begun.is_none() {
                participant.begun = self.begin(method, solver)?;
            }
            let Some(begun) = &mut participant.begun else { return Ok(Finding::NoTour) };
            let progress = begun.step()?;
            solver.work_left = solver.work_left.saturating_sub(begun.work() - work_before);

            match progress {
                Progress::Found(vertices) => return Ok(Finding::Tour(self.tour(vertices, method))),
                Progress::NoCycle => return Ok(Finding::NoTour),
                Progress::GaveUp => participants.retain(|other| other.method != method),
                Progress::Undecided => {}
            }
        }
        Ok(Finding::Undecided)
    }

    /// The [`Participant::handicap`] of a method, or `None` if it is of no use on this graph.
    fn handicap(&self, method: TourMethod) -> Option<u64> {
        let graph = &self.request.graph;
        let edges = graph.most_edges() as u64;
        let listing = LISTING_WORK * edges;
        match method {
            TourMethod::Search => Some(listing),
            TourMethod::Euler => graph.fixed_edges().is_empty().then_some(HEAD_START),
            TourMethod::Sweep => (edges <= MOST_EDGES_TO_SWEEP).then_some(HEAD_START + listing),
            TourMethod::Sat => {
                (edges <= MOST_EDGES_FOR_SAT).then_some(HEAD_START + listing + FORMULA_WORK * edges)
            }
            TourMethod::Construction => None,
        }
    }

    /// Readies a method for its first step. Gives `None` if the degrees show that there is no tour.
    fn begin<'s>(
        &'s self,
        method: TourMethod,
        solver: &Solver<'s>,
    ) -> Result<Option<Box<dyn CycleMethod + 's>>> {
        let Solver { ties, stop, .. } = *solver;
        if method == TourMethod::Euler {
            let just_start = SquarePath::new(&self.request.graph, [self.request.start]);
            return Ok(Some(Box::new(Completion::new(just_start, self.request, ties, stop))));
        }
        let problem = &self.as_cycles().problem;
        if method == TourMethod::Search {
            return Ok(CycleSearch::new(problem, ties, stop).map(|search| Box::new(search) as _));
        }
        let Some(edges) = problem.possible_edges() else { return Ok(None) };
        if method == TourMethod::Sweep {
            return Ok(Some(Box::new(TreeSweep::new(edges))));
        }
        Ok(Some(Box::new(SubtourCuts::new(&edges, stop)?)))
    }

    fn as_cycles(&self) -> &AsCycles {
        self.as_cycles.get_or_init(|| {
            let mut graph = TourGraph::new(&self.request.graph, self.ends);
            if self.request.goal == Goal::Closed {
                graph.assume_closing_move();
            }
            AsCycles { problem: graph.problem(), graph }
        })
    }

    /// The tour of the `vertices` that a method has found. Euler's method works on the graph itself.
    fn tour(&self, vertices: Vec<u32>, method: TourMethod) -> FoundTour {
        let graph = &self.request.graph;
        let path = match method {
            TourMethod::Euler => SquarePath::from_indices(graph, vertices),
            _ => SquarePath::new(graph, self.as_cycles().graph.tour(vertices)),
        };
        FoundTour { path, method }
    }
}
