//! Many walks of one heuristic on one graph, by the quickest means that can make them.
//!
//! A rule's greedy walks go to a kernel if one suits the graph, which is the *fast path*. All other
//! walks are *traced*: the strategy makes them one at a time, and gives their paths.

mod cost;
mod group;
mod legality;
mod sweep;
pub(super) mod tally;
mod trace;

use std::ops::Range;
use std::sync::OnceLock;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

pub use self::group::{CaseWalks, LaneGroup};
pub use self::sweep::Sweep;
pub use self::tally::{Effort, Reach, Tally};
use self::tally::{FailedWalk, FailureSink, OnFailure, WalkIndex};
pub use self::trace::{Ending, Forfeit, WalkTrace};
use super::heuristic::RescueReport;
use super::kernel::{
    BoardWalks, FormulaMode, MAX_LANES, PaddedBoard, RuleTables, TableWalks, TileTables,
};
use super::once::get_or_build;
use super::path::MoveTable;
use super::stream::{Stream, seed_of_start};
use super::{Attempt, Heuristic, Kernel, MakePath, Rule};
use crate::board::{Goal, Graph, Square};

/// A rule whose greedy walks a kernel can make side by side, without keeping their paths.
#[derive(Clone, Copy)]
struct FastPath<'a> {
    rule: &'a Rule,
    storage: GraphStorage,
}

/// How a kernel holds the graph.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GraphStorage {
    /// As the tiles of a knight's board.
    Tiles,
    /// As a table of moves.
    Table,
}

impl<'a> FastPath<'a> {
    /// The fast path that suits, or `None` for a strategy that is not a rule, or for a graph with
    /// too many moves.
    fn find(heuristic: &'a Heuristic, graph: &Graph) -> Option<FastPath<'a>> {
        let rule = heuristic.rule()?;
        if PaddedBoard::suits(graph) {
            Some(FastPath { rule, storage: GraphStorage::Tiles })
        } else if MoveTable::has_short_rows(graph) {
            Some(FastPath { rule, storage: GraphStorage::Table })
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
    /// The seed mixed with the graph, from which the stream of every walk follows.
    graph_seed: SplitMix,
    kernel: Kernel,
    /// For the fast path on tiles.
    tile_tables: OnceLock<Result<TileTables<'a>>>,
    /// For the fast path by a table of moves.
    rule_tables: OnceLock<Result<RuleTables<'a>>>,
    /// For traced walks.
    make_path: OnceLock<Result<MakePath<'a>>>,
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
        Walker {
            graph_seed: graph.random(seed),
            graph,
            heuristic,
            goal,
            kernel,
            tile_tables: OnceLock::new(),
            rule_tables: OnceLock::new(),
            make_path: OnceLock::new(),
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
        let Some(fast) = self.fast_path_within(memory) else {
            let mut tallies = vec![Tally::default(); starts.len()];
            self.count_traced(WalkIndex::all(starts, trials), starts, &mut tallies, stop)?;
            return Ok(tallies);
        };
        if self.heuristic.rescue().is_none() {
            return self.run_kernel(fast, starts, trials, memory, None, stop);
        }

        // Only a walk that fails needs its path for the rescue, so only those are made again.
        let mut failed = Vec::new();
        let mut note = |failure: FailedWalk<'_>| failed.push(failure.walk);
        let mut tallies = self.run_kernel(fast, starts, trials, memory, Some(&mut note), stop)?;
        for tally in &mut tallies {
            tally.count_no_effort();
        }
        self.count_traced(failed, starts, &mut tallies, stop)?;
        Ok(tallies)
    }

    /// Makes the walks that [`Walker::tally`] would, and reports those that miss the goal, in no
    /// fixed order.
    pub fn find_failures(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        on_failure: OnFailure<'_>,
        stop: &Stop,
    ) -> Result<()> {
        let Some(fast) = self.fast_path_within(memory) else {
            return self.report_traced(WalkIndex::all(starts, trials), starts, on_failure, stop);
        };
        let mut to_rescue = Vec::new();
        let mut note = |failure: FailedWalk<'_>| {
            if self.heuristic.rescue().is_some() {
                to_rescue.push(failure.walk);
            } else {
                on_failure(failure.end, &(failure.visited)());
            }
        };
        self.run_kernel(fast, starts, trials, memory, Some(&mut note), stop)?;
        self.report_traced(to_rescue, starts, on_failure, stop)
    }

    /// One walk, square by square.
    pub fn trace(&self, start: Square, trial: u64, stop: &Stop) -> Result<WalkTrace> {
        let Walker { ref graph, heuristic, goal, kernel, .. } = *self;
        let make_path =
            get_or_build(&self.make_path, || heuristic.strategy().prepare(graph, goal, stop))?;
        let mut attempt = Attempt {
            graph,
            start,
            stream: Stream::of_trial(seed_of_start(self.graph_seed, start), trial),
            stop,
            kernel,
            rescue: heuristic.rescue(),
            rescue_report: None,
            forfeit: None,
        };
        let squares = make_path(&mut attempt)?;

        // A rule can only pick among legal moves, so its paths need no check.
        if heuristic.rule().is_none() {
            legality::check(graph, start, &squares).map_err(|error| {
                let start = graph.name(start);
                error.within(format!("trial {trial} of `{heuristic}` from {start} of {graph}"))
            })?;
        }

        let report = attempt.rescue_report.unwrap_or_else(|| {
            let succeeded =
                attempt.forfeit.is_none() && Reach::of_path(&squares, graph).meets(goal);
            let ending = if succeeded { Ending::Success } else { Ending::Stuck };
            RescueReport { ending, moves: 0 }
        });
        Ok(WalkTrace {
            squares,
            ending: report.ending,
            rescue_moves: report.moves,
            forfeit: attempt.forfeit,
        })
    }

    /// Traces the `walks`, and adds each to the tally of its start.
    fn count_traced(
        &self,
        walks: impl IntoIterator<Item = WalkIndex>,
        starts: &[Square],
        tallies: &mut [Tally],
        stop: &Stop,
    ) -> Result<()> {
        for WalkIndex { start_index, trial } in walks {
            stop.check()?;
            let trace = self.trace(starts[start_index], trial, stop)?;
            let tally = &mut tallies[start_index];
            tally.count(trial, Reach::of_path(&trace.squares, &self.graph), self.goal);
            if self.heuristic.rescue().is_some() {
                tally.count_effort(&trace);
            }
        }
        Ok(())
    }

    /// Traces the `walks`, and reports those that miss the goal.
    fn report_traced(
        &self,
        walks: impl IntoIterator<Item = WalkIndex>,
        starts: &[Square],
        on_failure: OnFailure<'_>,
        stop: &Stop,
    ) -> Result<()> {
        for WalkIndex { start_index, trial } in walks {
            stop.check()?;
            let WalkTrace { squares, ending, .. } = self.trace(starts[start_index], trial, stop)?;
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

    /// Tallies the greedy walks by a kernel, with as many tables and lanes as `memory` allows.
    fn run_kernel(
        &self,
        fast: FastPath<'a>,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let Walker { ref graph, goal, graph_seed, kernel, .. } = *self;
        let rule = fast.rule;
        let fits = |mode, lanes| self.kernel_bytes(fast, mode, lanes) <= memory;
        let quickest = FormulaMode::quickest(rule, graph);
        let mode = if fits(quickest, 1) { quickest } else { FormulaMode::AsWritten };
        let lanes = (1..=MAX_LANES).rfind(|&lanes| fits(mode, lanes)).unwrap_or(1);

        if fast.storage == GraphStorage::Table {
            let tables =
                get_or_build(&self.rule_tables, || RuleTables::new(graph, rule, mode, stop))?;
            let walks = TableWalks { tables, starts, trials, goal, graph_seed };
            return kernel.tally_by_table(&walks, lanes, failures, stop);
        }

        let tables = get_or_build(&self.tile_tables, || {
            TileTables::new(graph, PaddedBoard::new(graph), rule, mode, stop)
        })?;
        tables.spares.allow(memory.saturating_sub(self.kernel_bytes(fast, mode, lanes)));
        let walks = BoardWalks { tables, starts, trials, goal, graph_seed };
        let mut by_board = if failures.is_some() {
            // A failure's squares depend on its start, so no start may stand for another.
            kernel.tally_by_tiles(&[walks], lanes, failures, stop)?
        } else {
            self.tally_boards(vec![walks], lanes, stop)?
        };
        Ok(by_board.remove(0))
    }

    /// The fast path, or `None` if there is none or the plain walker was asked for.
    fn fast_path(&self) -> Option<FastPath<'a>> {
        match self.kernel {
            Kernel::Plain => None,
            Kernel::Avx2 | Kernel::Portable => FastPath::find(self.heuristic, &self.graph),
        }
    }
}
