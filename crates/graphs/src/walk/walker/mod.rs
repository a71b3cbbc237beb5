//! Many walks of one heuristic on one graph, by the quickest walker that can make them.

mod cost;
mod group;

use std::ops::Range;
use std::sync::OnceLock;

pub use group::{CaseWalks, LaneGroup};
use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::kernel::{
    BoardWalks, Formulas, MAX_LANES, PaddedBoard, Prepared, RuleTables, TableWalks,
};
use super::rescue::Attempt;
use super::stream::{Stream, at_start};
use super::table::MoveTable;
use super::tally::{Failure, FailureSink, OnFailure, Reach};
use super::{Ending, Heuristic, Kernel, MoveList, Moves, Tally, WalkTrace, plain};
use crate::board::{Goal, Graph, Square};

/// How greedy walks are made when their paths are not wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// In lanes, on the tiles of a knight's board.
    Tiles,
    /// In lanes, by a table of moves.
    Table,
    /// One at a time.
    Trace,
}

impl Method {
    fn quickest(graph: &Graph) -> Method {
        match (PaddedBoard::suits(graph), MoveTable::has_short_rows(graph)) {
            (true, _) => Method::Tiles,
            (false, true) => Method::Table,
            (false, false) => Method::Trace,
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
    /// Whether the formulas of position have a value on every square.
    checked: OnceLock<Result<()>>,
    table: OnceLock<Result<MoveTable>>,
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
        let (prepared, checked, table, rule_tables) = Default::default();
        let graph = graph.into();
        let mix = graph.random(seed);
        Walker { graph, heuristic, goal, mix, kernel, prepared, checked, table, rule_tables }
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
            if self.heuristic.rescue.is_some() {
                tallies[slot].count_effort(&trace);
            }
            Ok(())
        };
        if !self.uses_lanes(memory) {
            each_walk(starts, trials).try_for_each(|walk| add_traced(&mut tallies, walk))?;
        } else if self.heuristic.rescue.is_none() {
            tallies = self.in_lanes((starts, trials), memory, None, stop)?;
        } else {
            // Only a walk that fails needs its path, and is made again for that.
            let mut failed = Vec::new();
            let mut note = |failure: Failure<'_>| failed.push((failure.slot, failure.trial));
            tallies = self.in_lanes((starts, trials), memory, Some(&mut note), stop)?;
            tallies.iter_mut().for_each(Tally::count_no_effort);
            failed.into_iter().try_for_each(|walk| add_traced(&mut tallies, walk))?;
        }
        Ok(tallies)
    }

    /// The greedy walks, by a kernel.
    fn in_lanes(
        &self,
        (starts, trials): (&[Square], Range<u64>),
        memory: u64,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let Walker { ref graph, heuristic: Heuristic { rule, .. }, goal, mix, kernel, .. } = *self;
        let quickest = Formulas::quickest(rule, graph);
        let formulas =
            if self.bytes(quickest, 1) <= memory { quickest } else { Formulas::AsWritten };
        let fits = |&lanes: &usize| self.bytes(formulas, lanes) <= memory;
        let lanes = (1..=MAX_LANES).rfind(fits).unwrap_or(1);
        if self.method() == Method::Table {
            let tables =
                shared(&self.rule_tables, || RuleTables::new(graph, (rule, formulas), stop))?;
            let walks = TableWalks { tables, starts, trials, goal, mix };
            return kernel.tally_by_table(&walks, lanes, failures, stop);
        }
        let prepared =
            shared(&self.prepared, || Prepared::new((graph, 0), (rule, formulas), stop))?;
        prepared.spares.allow(memory.saturating_sub(self.bytes(formulas, lanes)));
        let mut tallies = match failures {
            None => Walker::interleave(&[(&(self, starts, trials), prepared)], lanes, stop)?,
            Some(_) => {
                let walks = BoardWalks { prepared, starts, trials, goal, mix };
                kernel.tally(&[walks], lanes, failures, stop)?
            }
        };
        Ok(tallies.remove(0))
    }

    fn table(&self, stop: &Stop) -> Result<&MoveTable> {
        shared(&self.table, || MoveTable::new(&self.graph, stop))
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
        if self.uses_lanes(memory) {
            let mut failed = Vec::new();
            let mut note = |failure: Failure<'_>| match self.heuristic.rescue {
                Some(_) => failed.push((failure.slot, failure.trial)),
                None => on_failure(failure.end, &(failure.visited)()),
            };
            self.in_lanes((starts, trials), memory, Some(&mut note), stop)?;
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
        let Walker { ref graph, heuristic: Heuristic { rule, rescue }, goal, .. } = *self;
        let stream = Stream::of_trial(at_start(self.mix, start), trial);
        shared(&self.checked, || rule.check_formulas(graph, stop))?;
        if self.kernel != Kernel::Plain || rescue.is_some() {
            let table = self.table(stop)?;
            let ends = (start, goal);
            return if table.is_wide() {
                Attempt::<MoveList>::new(table, rule, ends, stream, stop).finish(*rescue)
            } else {
                Attempt::<Moves>::new(table, rule, ends, stream, stop).finish(*rescue)
            };
        }
        let squares = plain::walk(graph, rule, start, stream, stop)?;
        let succeeded = Reach::of(&squares, graph).meets(goal);
        let ending = if succeeded { Ending::Success } else { Ending::Stuck };
        Ok(WalkTrace { squares, ending, rescue_moves: 0 })
    }

    fn method(&self) -> Method {
        match self.kernel {
            Kernel::Plain => Method::Trace,
            Kernel::Avx2 | Kernel::Portable => Method::quickest(&self.graph),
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
