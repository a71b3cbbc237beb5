//! Many walks of one heuristic on one graph, by the quickest means that can make them.
//!
//! A rule's greedy walks go to a kernel if one suits the graph, which is the *fast path*. All other
//! walks are made by their strategy, one at a time. A walk is *traced* if its path is kept.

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
pub use self::tally::{Effort, Reach, Tally, WalkIndex};
pub use self::trace::{Ending, Forfeit, WalkTrace, WantedWalks};
use super::heuristic::RescueReport;
use super::kernel::{
    BoardWalks, FormulaMode, MAX_LANES, PaddedBoard, PathSink, RuleTables, TableWalks, TileTables,
};
use super::once::get_or_build;
use super::path::MoveTable;
use super::stream::{Stream, seed_of_start};
use super::{Attempt, Heuristic, Kernel, MakePath, Rule};
use crate::board::{Goal, Graph, Square};

/// A rule whose greedy walks a kernel can make side by side.
#[derive(Clone, Copy)]
struct FastPath<'a> {
    rule: &'a Rule,
    storage: GraphStorage,
    /// Whether the kernel is to give the walks' paths.
    keeps_paths: bool,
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
        let storage = if PaddedBoard::suits(graph) {
            GraphStorage::Tiles
        } else if MoveTable::has_short_rows(graph) {
            GraphStorage::Table
        } else {
            return None;
        };
        // A rescue goes on from the path of a greedy walk.
        Some(FastPath { rule, storage, keeps_paths: heuristic.rescue().is_some() })
    }

    #[must_use]
    fn keeping_paths(self) -> FastPath<'a> {
        FastPath { keeps_paths: true, ..self }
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
    /// About how many walks it will make in all, which decides the tables that are worth building.
    expected_walks: u64,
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
            expected_walks: u64::MAX,
            tile_tables: OnceLock::new(),
            rule_tables: OnceLock::new(),
            make_path: OnceLock::new(),
        }
    }

    /// Says about how many walks it will make in all. By default there are very many.
    #[must_use]
    pub fn expecting(self, walks: u64) -> Walker<'a> {
        Walker { expected_walks: walks, ..self }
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
        let fast = self.fast_path().filter(|&fast| self.can_follow(fast, memory));
        if let Some(fast) = fast.filter(|fast| !fast.keeps_paths) {
            return self.run_kernel(fast, starts, trials, memory, None, stop);
        }

        let mut tallies = vec![Tally::default(); starts.len()];
        let mut count = |walk: WalkIndex, greedy| {
            let trace = self.complete(starts[walk.start_index], walk.trial, greedy, stop)?;
            let tally = &mut tallies[walk.start_index];
            tally.count(walk.trial, Reach::of_path(&trace.squares, &self.graph), self.goal);
            if self.heuristic.rescue().is_some() {
                tally.count_effort(&trace);
            }
            Ok(())
        };
        let Some(fast) = fast else {
            for walk in WalkIndex::all(starts, trials) {
                count(walk, None)?;
            }
            return Ok(tallies);
        };

        let take = &mut |walk, greedy| count(walk, Some(greedy));
        let to_rescue = PathSink { wanted: WantedWalks::Failed, take };
        let successes = self.run_kernel(fast, starts, trials, memory, Some(to_rescue), stop)?;
        for (tally, mut more) in tallies.iter_mut().zip(successes) {
            more.count_no_effort();
            tally.add(&more);
        }
        Ok(tallies)
    }

    /// Makes the walks that [`Walker::tally`] would, and gives the `wanted` ones to `on_walk`, in no
    /// fixed order. It uses about `memory` bytes at most.
    pub fn trace_each(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        wanted: WantedWalks,
        memory: u64,
        on_walk: &mut dyn FnMut(WalkIndex, WalkTrace) -> Result<()>,
        stop: &Stop,
    ) -> Result<()> {
        let mut report = |walk: WalkIndex, greedy| {
            let trace = self.complete(starts[walk.start_index], walk.trial, greedy, stop)?;
            let is_wanted = wanted == WantedWalks::All || trace.ending != Ending::Success;
            if is_wanted { on_walk(walk, trace) } else { Ok(()) }
        };
        let fast = self.fast_path().map(FastPath::keeping_paths);
        let Some(fast) = fast.filter(|&fast| self.can_follow(fast, memory)) else {
            for walk in WalkIndex::all(starts, trials) {
                report(walk, None)?;
            }
            return Ok(());
        };
        let sink = PathSink { wanted, take: &mut |walk, greedy| report(walk, Some(greedy)) };
        self.run_kernel(fast, starts, trials, memory, Some(sink), stop)?;
        Ok(())
    }

    /// One walk, square by square.
    pub fn trace(&self, start: Square, trial: u64, stop: &Stop) -> Result<WalkTrace> {
        self.complete(start, trial, None, stop)
    }

    /// The same, given the path of its `greedy` part if a kernel has made that.
    fn complete(
        &self,
        start: Square,
        trial: u64,
        mut greedy: Option<Vec<Square>>,
        stop: &Stop,
    ) -> Result<WalkTrace> {
        stop.check()?;
        let succeeds = |squares: &[Square]| Reach::of_path(squares, &self.graph).meets(self.goal);
        let has_rescue = self.heuristic.rescue().is_some();
        if let Some(squares) = greedy.take_if(|squares| !has_rescue || succeeds(squares)) {
            let ending = if succeeds(&squares) { Ending::Success } else { Ending::Stuck };
            return Ok(WalkTrace { squares, ending, rescue_moves: 0, forfeit: None });
        }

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
            greedy,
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
            let succeeded = attempt.forfeit.is_none() && succeeds(&squares);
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

    /// Tallies the greedy walks by a kernel, with as many tables and lanes as `memory` allows.
    fn run_kernel(
        &self,
        fast: FastPath<'a>,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        paths: Option<PathSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let Walker { ref graph, goal, graph_seed, kernel, .. } = *self;
        let rule = fast.rule;
        let fits = |mode, lanes| self.kernel_bytes(fast, mode, lanes) <= memory;
        let mode =
            FormulaMode::quickest_that(rule, graph, self.expected_walks, |mode| fits(mode, 1));
        let lanes = (1..=MAX_LANES).rfind(|&lanes| fits(mode, lanes)).unwrap_or(1);

        if fast.storage == GraphStorage::Table {
            let tables =
                get_or_build(&self.rule_tables, || RuleTables::new(graph, rule, mode, stop))?;
            let walks = TableWalks { tables, starts, trials, goal, graph_seed };
            return kernel.tally_by_table(&walks, lanes, paths, stop);
        }

        let tables = get_or_build(&self.tile_tables, || {
            TileTables::new(graph, PaddedBoard::new(graph), rule, mode, stop)
        })?;
        tables.spares.allow(memory.saturating_sub(self.kernel_bytes(fast, mode, lanes)));
        let walks = BoardWalks { tables, starts, trials, goal, graph_seed };
        let mut by_board = if paths.is_some() {
            // A path depends on its start, so no start may stand for another.
            kernel.tally_by_tiles(&[walks], lanes, paths, stop)?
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
