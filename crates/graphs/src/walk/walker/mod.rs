//! Many walks of one heuristic on one graph, by the quickest walker that can make them.

mod cost;
mod group;
mod legality;

use std::ops::Range;
use std::sync::OnceLock;

pub use group::{CaseWalks, LaneGroup};
use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::kernel::{
    BoardWalks, Formulas, MAX_LANES, PaddedBoard, Prepared, RuleTables, TableWalks,
};
use super::strategy::RescueReport;
use super::stream::{Stream, at_start};
use super::table::MoveTable;
use super::tally::{Failure, FailureSink, OnFailure, Reach};
use super::{Attempt, Ending, Heuristic, Kernel, MakePath, Rule, Tally, WalkTrace};
use crate::board::{Goal, Graph, Square};

/// The fast path for a rule: a kernel makes its greedy walks side by side, and keeps no paths.
#[derive(Clone, Copy)]
struct FastPath<'a> {
    rule: &'a Rule,
    storage: Storage,
}

/// How a kernel holds the graph.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    /// As the tiles of a knight's board.
    Tiles,
    /// As a table of moves.
    Table,
}

impl<'a> FastPath<'a> {
    /// There is none for a strategy that is no rule, or for a graph with too many moves.
    fn of(heuristic: &'a Heuristic, graph: &Graph) -> Option<FastPath<'a>> {
        let rule = heuristic.rule()?;
        if PaddedBoard::suits(graph) {
            Some(FastPath { rule, storage: Storage::Tiles })
        } else if MoveTable::has_short_rows(graph) {
            Some(FastPath { rule, storage: Storage::Table })
        } else {
            None
        }
    }
}

/// A heuristic on a graph. It builds its tables when they are first needed, and threads share them.
pub struct Walker<'a> {
    graph: Graph,
    heuristic: &'a Heuristic,
    goal: Goal,
    mix: SplitMix,
    kernel: Kernel,
    prepared: OnceLock<Result<Prepared<'a>>>,
    make_path: OnceLock<Result<MakePath<'a>>>,
    rule_tables: OnceLock<Result<RuleTables<'a>>>,
}

impl<'a> Walker<'a> {
    pub fn new(
        graph: impl Into<Graph>,
        heuristic: &'a Heuristic,
        goal: Goal,
        seed: u64,
        kernel: Kernel,
    ) -> Walker<'a> {
        let graph = graph.into();
        let mix = graph.random(seed);
        Walker {
            graph,
            heuristic,
            goal,
            mix,
            kernel,
            prepared: OnceLock::new(),
            make_path: OnceLock::new(),
            rule_tables: OnceLock::new(),
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The totals of these trials from each start, using about `memory` bytes at most.
    /// The heuristic must be defined from each of the `starts`.
    pub fn tally(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let mut tallies = vec![Tally::default(); starts.len()];
        let add_traced = |tallies: &mut [Tally], (slot, trial): (usize, u64)| -> Result<()> {
            stop.check()?;
            let trace = self.trace(starts[slot], trial, stop)?;
            tallies[slot].count(trial, Reach::of(&trace.squares, &self.graph), self.goal);
            if self.heuristic.rescue().is_some() {
                tallies[slot].count_effort(&trace);
            }
            Ok(())
        };
        let Some(fast) = self.fast_path_within(memory) else {
            each_walk(starts, trials).try_for_each(|walk| add_traced(&mut tallies, walk))?;
            return Ok(tallies);
        };
        if self.heuristic.rescue().is_none() {
            tallies = self.in_lanes(fast, starts, trials, memory, None, stop)?;
        } else {
            // Only a walk that fails needs its path, and is made again for that.
            let mut failed = Vec::new();
            let mut note = |failure: Failure<'_>| failed.push((failure.slot, failure.trial));
            tallies = self.in_lanes(fast, starts, trials, memory, Some(&mut note), stop)?;
            tallies.iter_mut().for_each(Tally::count_no_effort);
            failed.into_iter().try_for_each(|walk| add_traced(&mut tallies, walk))?;
        }
        Ok(tallies)
    }

    /// The greedy walks, by a kernel.
    fn in_lanes(
        &self,
        fast: FastPath<'a>,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let Walker { ref graph, goal, mix, kernel, .. } = *self;
        let rule = fast.rule;
        let quickest = Formulas::quickest(rule, graph);
        let formulas =
            if self.bytes(fast, quickest, 1) <= memory { quickest } else { Formulas::AsWritten };
        let fits = |&lanes: &usize| self.bytes(fast, formulas, lanes) <= memory;
        let lanes = (1..=MAX_LANES).rfind(fits).unwrap_or(1);
        if fast.storage == Storage::Table {
            let tables =
                shared(&self.rule_tables, || RuleTables::new(graph, (rule, formulas), stop))?;
            let walks = TableWalks { tables, starts, trials, goal, mix };
            return kernel.tally_by_table(&walks, lanes, failures, stop);
        }
        let prepared =
            shared(&self.prepared, || Prepared::new((graph, 0), (rule, formulas), stop))?;
        prepared.spares.allow(memory.saturating_sub(self.bytes(fast, formulas, lanes)));
        let mut tallies = match failures {
            None => Walker::interleave(&[(&(self, starts, trials), prepared)], lanes, stop)?,
            Some(_) => {
                let walks = BoardWalks { prepared, starts, trials, goal, mix };
                kernel.tally(&[walks], lanes, failures, stop)?
            }
        };
        Ok(tallies.remove(0))
    }

    /// Like [`Walker::tally`], and reports the walks that miss the goal, in no set order.
    pub fn find_failures(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        (memory, on_failure): (u64, OnFailure<'_>),
        stop: &Stop,
    ) -> Result<()> {
        let mut walks: Box<dyn Iterator<Item = (usize, u64)>> =
            Box::new(each_walk(starts, trials.clone()));
        if let Some(fast) = self.fast_path_within(memory) {
            let mut failed = Vec::new();
            let mut note = |failure: Failure<'_>| match self.heuristic.rescue() {
                Some(_) => failed.push((failure.slot, failure.trial)),
                None => on_failure(failure.end, &(failure.visited)()),
            };
            self.in_lanes(fast, starts, trials, memory, Some(&mut note), stop)?;
            walks = Box::new(failed.into_iter());
        }
        for (slot, trial) in walks {
            stop.check()?;
            let WalkTrace { squares, ending, .. } = self.trace(starts[slot], trial, stop)?;
            if ending != Ending::Success {
                let mut visited = vec![false; self.graph.index_count()];
                for &square in &squares {
                    visited[self.graph.index(square)] = true;
                }
                on_failure(squares[squares.len() - 1], &visited);
            }
        }
        Ok(())
    }

    /// One walk, square by square.
    pub fn trace(&self, start: Square, trial: u64, stop: &Stop) -> Result<WalkTrace> {
        let Walker { ref graph, heuristic, goal, kernel, .. } = *self;
        let make_path =
            shared(&self.make_path, || heuristic.strategy().prepare(graph, goal, stop))?;
        let stream = Stream::of_trial(at_start(self.mix, start), trial);
        let rescue = heuristic.rescue();
        let mut attempt =
            Attempt { graph, start, stream, stop, kernel, rescue, rescue_report: None };
        let squares = make_path(&mut attempt)?;
        // A rule can only pick among legal moves.
        if heuristic.rule().is_none() {
            legality::check(graph, start, &squares).map_err(|error| {
                let start = graph.name(start);
                error.within(format!("trial {trial} of `{heuristic}` from {start} of {graph}"))
            })?;
        }
        let report = attempt.rescue_report.unwrap_or_else(|| {
            let succeeded = Reach::of(&squares, graph).meets(goal);
            RescueReport {
                ending: if succeeded { Ending::Success } else { Ending::Stuck },
                moves: 0,
            }
        });
        Ok(WalkTrace { squares, ending: report.ending, rescue_moves: report.moves })
    }

    fn fast_path(&self) -> Option<FastPath<'a>> {
        match self.kernel {
            Kernel::Plain => None,
            Kernel::Avx2 | Kernel::Portable => FastPath::of(self.heuristic, &self.graph),
        }
    }
}

/// What the first thread to ask has made, or its error.
pub(super) fn shared<T>(
    cell: &OnceLock<Result<T>>,
    make: impl FnOnce() -> Result<T>,
) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Clone::clone)
}

/// Each trial from each start, which is given by its place.
fn each_walk(starts: &[Square], trials: Range<u64>) -> impl Iterator<Item = (usize, u64)> {
    (0..starts.len()).flat_map(move |slot| trials.clone().map(move |trial| (slot, trial)))
}
