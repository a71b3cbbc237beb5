//! The memory and the time that a walker's walks take.

use std::ops::RangeInclusive;

use super::{FastPath, Storage, Walker};
use crate::board::Graph;
use crate::walk::kernel::{Formulas, MAX_LANES, PaddedBoard, Prepared, RuleTables};
use crate::walk::table::MoveTable;
use crate::walk::{Heuristic, Moves, rescue};

impl<'a> Walker<'a> {
    /// The memory to give [`Walker::tally`] for this many walks, in bytes: what it can put to use of
    /// the `allowance`, or else the least that it needs.
    pub fn memory(&self, walks: u64, allowance: u64) -> u64 {
        let Some(fast) = self.fast_path() else { return Walker::tracing_bytes(&self.graph) };
        let least = match self.heuristic.rescue() {
            Some(_) => Walker::tracing_bytes(&self.graph),
            None => self.bytes(fast, Formulas::AsWritten, 1),
        };
        let formulas = Formulas::quickest(fast.rule, &self.graph);
        allowance
            .min(self.bytes(fast, formulas, walks.clamp(1, MAX_LANES as u64) as usize))
            .max(least)
    }

    /// The memory that [`Walker::trace`] needs.
    pub fn tracing_bytes(graph: &Graph) -> u64 {
        // A list of the moves that were tried takes a vector's memory, where bits take a word's.
        let lists = if graph.move_count() > Moves::CAPACITY { 64 } else { 0 };
        MoveTable::bytes(graph) + (rescue::BYTES_PER_SQUARE + lists) * graph.index_count() as u64
    }

    /// The fast path, if it is to be used. A rescue can do without, if `memory` is short.
    pub(super) fn fast_path_within(&self, memory: u64) -> Option<FastPath<'a>> {
        let fast = self.fast_path()?;
        let is_used =
            self.heuristic.rescue().is_none() || self.bytes(fast, Formulas::AsWritten, 1) <= memory;
        is_used.then_some(fast)
    }

    pub(super) fn bytes(&self, fast: FastPath<'_>, formulas: Formulas, lanes: usize) -> u64 {
        let graph = &self.graph;
        let rule = (fast.rule, formulas);
        let kernel = match fast.storage {
            Storage::Tiles => Prepared::bytes(PaddedBoard::new(graph, 0), rule, lanes),
            Storage::Table => RuleTables::bytes(graph, rule, lanes),
        };
        kernel + self.heuristic.rescue().map_or(0, |_| Walker::tracing_bytes(graph))
    }

    /// How many walks to ask for in one call, which keeps none if it is stopped: from a number that
    /// is surely brief, to the most that the time of earlier walks can vouch for.
    pub fn walks_at_once(&self) -> RangeInclusive<u64> {
        // The squares that the kernel walks in about a second, and that a long formula does.
        const QUICK_SECOND: u64 = 1 << 28;
        const SLOW_SECOND: u64 = 1 << 18;
        let squares = self.graph.square_count() as u64;
        let lanes = MAX_LANES as u64;
        let in_full_lanes = (QUICK_SECOND / squares).max(1).next_multiple_of(lanes);
        let most = in_full_lanes.min(2 * QUICK_SECOND / squares).max(1);
        if self.heuristic.rescue().is_some() {
            // One rescue may take a million times as long as the last, so just fill the lanes.
            1..=most.min(8 * lanes)
        } else if self.heuristic.rule().is_none() {
            // Nothing is known of the time that another strategy takes.
            1..=most
        } else if self
            .fast_path()
            .is_some_and(|fast| fast.storage == Storage::Tiles && !Prepared::scores_ties(fast.rule))
        {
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
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Heuristic {
    /// The rough cost of a square on the best kernel, in nanoseconds, the same on every machine.
    pub fn nanoseconds_per_square(&self, graph: &Graph, walks: u64) -> u64 {
        let mean_degree = graph.listed_edges().map(|it| 2 * it.edge_count() / it.vertex_count());
        let traced = 26 + 3 * mean_degree.unwrap_or(graph.move_count()) as u64;
        let Some(fast) = FastPath::of(self, graph) else { return traced };
        let in_lanes = match fast.storage {
            Storage::Tiles => Prepared::nanoseconds_per_square(fast.rule, walks),
            Storage::Table => RuleTables::nanoseconds_per_square(graph, fast.rule, walks),
        };
        // How many walks will need their rescue is not known, so a half are taken to.
        in_lanes + self.rescue().map_or(0, |_| traced / 2)
    }
}
