//! Many walks of one heuristic on one graph, by the quickest walker that can make them.

mod group;

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use super::kernel::{BoardWalks, MAX_LANES, PaddedBoard, Prepared, RuleTables, TableWalks};
use super::rescue::{self, Attempt};
use super::stream::{Stream, at_start};
use super::table::{MoveTable, ROW};
use super::tally::{OnFailure, Reach};
use super::{Ending, Heuristic, Kernel, MoveList, Moves, Tally, WalkTrace, plain};
use crate::board::{Goal, Graph, Square};
use crate::error::Result;
use crate::random::SplitMix;
use crate::stop::Stop;

pub(crate) use group::{CaseWalks, LaneGroup};

/// How walks are made when their paths are not wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// In lanes, on the tiles of a knight's rectangle.
    Tiles,
    /// In lanes, by a table of moves.
    Table,
    /// One at a time.
    Trace,
}

impl Method {
    fn quickest(heuristic: &Heuristic, graph: &Graph) -> Method {
        match graph.knight_board() {
            _ if heuristic.rescue.is_some() || graph.move_count() > ROW => Method::Trace,
            Some(board) if board.is_rectangle() => Method::Tiles,
            _ => Method::Table,
        }
    }
}

/// A heuristic on a graph. It builds its tables when they are first needed, and threads share them.
pub(crate) struct Walker<'a> {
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
        let Walker { ref graph, heuristic, goal, .. } = *self;
        let lanes = (1..=MAX_LANES).rfind(|&lanes| self.bytes(lanes) <= memory).unwrap_or(1);
        if self.method() == Method::Table {
            return self.kernel.tally_by_table(
                &self.by_table(starts, trials, stop)?,
                lanes,
                None,
                stop,
            );
        } else if self.method() == Method::Tiles {
            let (case, prepared) = ((self, starts, trials), self.prepared(stop)?);
            prepared.spares.allow(memory.saturating_sub(self.bytes(lanes)));
            return Ok(Walker::interleave(&[(&case, prepared)], lanes, stop)?.remove(0));
        }
        let from = |&start: &Square| {
            let mut tally = Tally::default();
            for trial in trials.clone() {
                stop.check()?;
                let trace = self.trace(start, trial, stop)?;
                tally.count(trial, Reach::of(&trace.squares, graph), goal);
                if heuristic.rescue.is_some() {
                    tally.count_effort(&trace);
                }
            }
            Ok(tally)
        };
        starts.iter().map(from).collect()
    }

    fn prepared(&self, stop: &Stop) -> Result<&Prepared<'a>> {
        let prepare =
            || Prepared::new(PaddedBoard::new(self.graph.frame(), 0), &self.heuristic.rule, stop);
        self.prepared.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }

    fn table(&self, stop: &Stop) -> Result<&MoveTable> {
        self.table.get_or_init(|| MoveTable::new(&self.graph, stop)).as_ref().map_err(Clone::clone)
    }

    fn by_table<'s>(
        &'s self,
        starts: &'s [Square],
        trials: Range<u64>,
        stop: &Stop,
    ) -> Result<TableWalks<'s>> {
        let table = self.table(stop)?;
        let tables =
            self.rule_tables.get_or_init(|| RuleTables::new(table, &self.heuristic.rule, stop));
        let tables = tables.as_ref().map_err(Clone::clone)?;
        Ok(TableWalks { table, tables, starts, trials, goal: self.goal, mix: self.mix })
    }

    /// Makes these trials from each start, and reports those that miss the goal, in no set order.
    pub fn find_failures(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        on_failure: OnFailure<'_>,
        stop: &Stop,
    ) -> Result<()> {
        if self.method() == Method::Table {
            let walks = self.by_table(starts, trials, stop)?;
            return self.kernel.tally_by_table(&walks, MAX_LANES, Some(on_failure), stop).map(drop);
        } else if self.method() == Method::Tiles {
            let (prepared, Walker { goal, mix, .. }) = (self.prepared(stop)?, self);
            let walks = BoardWalks { prepared, starts, trials, goal: *goal, mix: *mix };
            return self.kernel.tally(&[walks], MAX_LANES, Some(on_failure), stop).map(drop);
        }
        let walks =
            starts.iter().flat_map(|&start| trials.clone().map(move |trial| (start, trial)));
        for (start, trial) in walks {
            stop.check()?;
            let WalkTrace { squares, ending, .. } = self.trace(start, trial, stop)?;
            if ending != Ending::Success {
                let mut visited = vec![false; self.graph.index_count()];
                squares.iter().for_each(|&square| visited[self.graph.index(square)] = true);
                on_failure(squares[squares.len() - 1], &visited);
            }
        }
        Ok(())
    }

    /// One walk, square by square.
    pub fn trace(&self, start: Square, trial: u64, stop: &Stop) -> Result<WalkTrace> {
        let Walker { ref graph, heuristic: Heuristic { rule, rescue }, goal, .. } = *self;
        let stream = Stream::of_trial(at_start(self.mix, start), trial);
        self.checked.get_or_init(|| rule.check_formulas(graph, stop)).clone()?;
        if self.kernel != Kernel::Plain || rescue.is_some() {
            let (table, ends) = (self.table(stop)?, (start, goal));
            return match table.is_wide() {
                true => Attempt::<MoveList>::new(table, rule, ends, stream, stop).finish(*rescue),
                false => Attempt::<Moves>::new(table, rule, ends, stream, stop).finish(*rescue),
            };
        }
        let squares = plain::walk(graph, rule, start, stream, stop)?;
        let succeeded = Reach::of(&squares, graph).meets(goal);
        let ending = if succeeded { Ending::Success } else { Ending::Stuck };
        Ok(WalkTrace { squares, ending, rescue_moves: 0 })
    }

    /// The memory to give [`Walker::tally`] for this many walks, in bytes: what it can put to use of
    /// the `allowance`, or else the least that it needs.
    pub fn memory(&self, walks: u64, allowance: u64) -> u64 {
        allowance.clamp(self.bytes(1), self.bytes(walks.clamp(1, MAX_LANES as u64) as usize))
    }

    /// How many walks to ask for in one call, which keeps none if it is stopped: from a number that
    /// is surely brief, to the most that the time of earlier walks can vouch for.
    pub fn walks_at_once(&self) -> RangeInclusive<u64> {
        // The squares that the kernel walks in about a second, and that a long formula does.
        const QUICK_SECOND: u64 = 1 << 28;
        const SLOW_SECOND: u64 = 1 << 18;
        let (squares, lanes) = (self.graph.square_count() as u64, MAX_LANES as u64);
        let in_full_lanes = (QUICK_SECOND / squares).max(1).next_multiple_of(lanes);
        let most = in_full_lanes.min(2 * QUICK_SECOND / squares).max(1);
        if self.heuristic.rescue.is_some() {
            // One rescue may take a million times as long as the last.
            1..=1
        } else if self.method() == Method::Tiles && !Prepared::scores_ties(&self.heuristic.rule) {
            most..=most
        } else {
            (SLOW_SECOND / squares).max(1)..=most
        }
    }

    /// Equal for the walkers of one heuristic that should take about the same time for a square.
    pub fn speed_class(&self) -> String {
        let mut class = format!("{:?} {}", self.graph.frame().shape(), self.graph.move_count());
        if self.graph.knight_board().is_none() {
            class += &self.graph.piece().map_or(" graph".into(), |piece| format!(" {piece}"));
        }
        class
    }

    /// The memory that [`Walker::trace`] needs.
    pub fn tracing_bytes(graph: &Graph) -> u64 {
        // A list of the moves that were tried takes a vector's memory, where bits take a word's.
        let lists = if graph.move_count() > Moves::CAPACITY { 64 } else { 0 };
        MoveTable::bytes(graph) + (rescue::BYTES_PER_SQUARE + lists) * graph.index_count() as u64
    }

    fn bytes(&self, lanes: usize) -> u64 {
        let (graph, rule) = (&self.graph, &self.heuristic.rule);
        match self.method() {
            Method::Tiles => Prepared::bytes(PaddedBoard::new(graph.frame(), 0), rule, lanes),
            Method::Table => RuleTables::bytes(graph, rule, lanes),
            Method::Trace => Walker::tracing_bytes(graph),
        }
    }

    fn method(&self) -> Method {
        match self.kernel {
            Kernel::Plain => Method::Trace,
            Kernel::Avx2 | Kernel::Portable => Method::quickest(self.heuristic, &self.graph),
        }
    }
}

impl Heuristic {
    /// The rough cost of a square on the best kernel, in nanoseconds, the same on every machine.
    pub(crate) fn nanoseconds_per_square(&self, graph: &Graph, walks: u64) -> u64 {
        match Method::quickest(self, graph) {
            Method::Tiles => Prepared::nanoseconds_per_square(&self.rule, walks),
            Method::Table => RuleTables::nanoseconds_per_square(&self.rule, walks),
            Method::Trace => {
                let mean_degree =
                    graph.listed_edges().map(|it| 2 * it.edge_count() / it.vertex_count());
                26 + 3 * mean_degree.unwrap_or(graph.move_count()) as u64
            }
        }
    }

    /// Whether the kernel for the knight's rectangles can make its walks.
    pub(crate) fn is_walked_on_tiles(&self, graph: &Graph) -> bool {
        Method::quickest(self, graph) == Method::Tiles
    }
}
