//! The memory and the time that a walker's walks take.
//!
//! A walk is either made by a kernel, in one of its *lanes* (the *fast path*), or is made alone. It
//! is *traced* if its path is kept.

use std::ops::RangeInclusive;

use super::{FastPath, GraphStorage, Walker};
use crate::board::{Graph, Square};
use crate::walk::kernel::{FormulaMode, MAX_LANES, PaddedBoard, RuleTables, TileTables};
use crate::walk::path::{MoveTable, RULE_WALK_BYTES_PER_SQUARE};
use crate::walk::{Heuristic, Moves};

/// The extra bytes for each square of a traced walk, if the moves tried from it need a list.
const MOVE_LIST_BYTES: u64 = 64;

/// The squares that the kernel walks in about a second.
const SQUARES_IN_A_QUICK_SECOND: u64 = 1 << 28;

/// The squares that a rule with a long formula walks in about a second.
const SQUARES_IN_A_SLOW_SECOND: u64 = 1 << 18;

impl<'a> Walker<'a> {
    /// The memory to give [`Walker::tally`] for this many walks, in bytes: as much of the
    /// `allowance` as it can use, or else the least that it needs.
    pub fn memory(&self, walks: u64, allowance: u64) -> u64 {
        self.memory_by(self.fast_path(), walks, allowance)
    }

    /// The same for [`Walker::trace_each`].
    pub fn memory_to_trace(&self, walks: u64, allowance: u64) -> u64 {
        self.memory_by(self.fast_path().map(FastPath::keeping_paths), walks, allowance)
    }

    fn memory_by(&self, fast: Option<FastPath<'_>>, walks: u64, allowance: u64) -> u64 {
        let alone = Walker::tracing_bytes(&self.graph);
        let Some(fast) = fast.filter(|&fast| self.can_follow(fast, u64::MAX)) else { return alone };
        let least = if fast.keeps_paths {
            alone
        } else {
            self.kernel_bytes(fast, FormulaMode::AsWritten, 1)
        };
        let lanes = walks.clamp(1, MAX_LANES as u64) as usize;
        let most = self.kernel_bytes(
            fast,
            FormulaMode::quickest(fast.rule, &self.graph, self.expected_walks),
            lanes,
        );
        allowance.min(most).max(least)
    }

    /// The memory that [`Walker::trace`] needs.
    pub fn tracing_bytes(graph: &Graph) -> u64 {
        let mut per_square = RULE_WALK_BYTES_PER_SQUARE;
        if graph.move_count() > Moves::CAPACITY {
            per_square += MOVE_LIST_BYTES;
        }
        MoveTable::bytes(graph) + per_square * graph.index_count() as u64
    }

    /// Whether the fast path can be followed within `memory`. Walks whose paths are wanted have the
    /// memory to be made alone, and so go without the kernel if there is too little for it.
    pub(super) fn can_follow(&self, fast: FastPath<'_>, memory: u64) -> bool {
        !fast.keeps_paths
            || (self.path_bytes(fast).is_some()
                && self.kernel_bytes(fast, FormulaMode::AsWritten, 1) <= memory)
    }

    /// The memory for a lane's path, or `None` if the kernel cannot keep paths on this graph.
    fn path_bytes(&self, fast: FastPath<'_>) -> Option<u64> {
        match fast.storage {
            GraphStorage::Tiles => TileTables::path_bytes(PaddedBoard::new(&self.graph)),
            GraphStorage::Table => Some(RuleTables::path_bytes(&self.graph)),
        }
    }

    /// The memory of the fast path with this many lanes, and of any paths and rescue.
    pub(super) fn kernel_bytes(&self, fast: FastPath<'_>, mode: FormulaMode, lanes: usize) -> u64 {
        let graph = &self.graph;
        let mut bytes = match fast.storage {
            GraphStorage::Tiles => {
                TileTables::bytes(PaddedBoard::new(graph), fast.rule, mode, lanes)
            }
            GraphStorage::Table => RuleTables::bytes(graph, fast.rule, mode, lanes),
        };
        if fast.keeps_paths {
            let handed_over = (graph.square_count() * size_of::<Square>()) as u64;
            bytes += handed_over + lanes as u64 * self.path_bytes(fast).unwrap_or(0);
        }
        if self.heuristic.rescue().is_some() {
            bytes += Walker::tracing_bytes(graph);
        }
        bytes
    }

    /// How many walks to ask for in one call, whose work is all lost if it is stopped. The low end
    /// is surely brief. The high end is for a caller that has timed earlier walks.
    pub fn walks_at_once(&self) -> RangeInclusive<u64> {
        let squares = self.graph.square_count() as u64;
        let lanes = MAX_LANES as u64;
        let in_full_lanes = (SQUARES_IN_A_QUICK_SECOND / squares).max(1).next_multiple_of(lanes);
        let most = in_full_lanes.min(2 * SQUARES_IN_A_QUICK_SECOND / squares).max(1);
        let is_surely_quick = self.fast_path().is_some_and(|fast| {
            fast.storage == GraphStorage::Tiles && !TileTables::scores_ties(fast.rule)
        });

        if self.heuristic.rescue().is_some() {
            // One rescue may take a million times as long as the last, so just fill the lanes.
            1..=most.min(8 * lanes)
        } else if self.heuristic.rule().is_none() {
            // Nothing is known of the time that another strategy takes.
            1..=most
        } else if is_surely_quick {
            most..=most
        } else {
            (SQUARES_IN_A_SLOW_SECOND / squares).max(1)..=most
        }
    }

    /// A label that is equal for those walkers of one heuristic that should take about the same
    /// time for a square.
    pub fn speed_class(&self) -> String {
        let graph = &self.graph;
        let class = format!("{:?} {}", graph.frame().shape(), graph.move_count());
        if graph.knight_board().is_some() {
            return class;
        }
        match graph.piece() {
            Some(piece) => format!("{class} {piece}"),
            None => format!("{class} graph"),
        }
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Heuristic {
    /// The rough cost of a square on the best kernel, in nanoseconds, the same on every machine.
    pub fn nanoseconds_per_square(&self, graph: &Graph, walks: u64) -> u64 {
        let traced = traced_nanoseconds_per_square(graph);
        let Some(fast) = FastPath::find(self, graph) else { return traced };
        let in_lanes = match fast.storage {
            GraphStorage::Tiles => TileTables::nanoseconds_per_square(fast.rule, walks),
            GraphStorage::Table => RuleTables::nanoseconds_per_square(graph, fast.rule, walks),
        };
        // How many walks will need their rescue is not known, so assume that half of them do.
        if self.rescue().is_some() { in_lanes + traced / 2 } else { in_lanes }
    }
}

/// The rough cost of a square of a traced walk, which grows with the square's neighbours.
fn traced_nanoseconds_per_square(graph: &Graph) -> u64 {
    const FOR_THE_SQUARE: u64 = 26;
    const FOR_EACH_NEIGHBOUR: u64 = 3;
    let neighbours = match graph.listed_edges() {
        Some(edges) => 2 * edges.edge_count() / edges.vertex_count(),
        None => graph.move_count(),
    };
    FOR_THE_SQUARE + FOR_EACH_NEIGHBOUR * neighbours as u64
}
