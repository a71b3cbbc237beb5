//! The tables that are built once for a rule on a graph, and that all its walks then read.
//!
//! A [cell](crate::walk::kernel::cell) is a square's byte, and a lane holds one walk.
//! [`stages`](crate::walk::kernel::stages) explains phases, and staged and ranked criteria.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::window::Window;
use crate::board::{Graph, Square};
use crate::walk::Rule;
use crate::walk::kernel::cell::{DEGREE_UNIT, PADDING};
use crate::walk::kernel::cpu::keys::{RankBits, RankPattern, rank};
use crate::walk::kernel::stages::{
    FormulaMode, KernelLayout, PhaseTables, Stages, phase_bytes, phase_tables,
};
use crate::walk::path::{MOVES_PER_CHUNK, MoveTable};
use crate::walk::rule::{Criterion, Dependence, Penalty};

/// A lane's log has one entry for this many cells. Restoring one logged square and its neighbours
/// costs about as much as copying this many cells, so after a longer walk it is quicker to copy them
/// all.
const CELLS_PER_LOGGED_SQUARE: usize = 128;

/// The tables of one phase of a walk. Its ranks are those of each square, by index.
pub(super) type TablePhase = PhaseTables<Vec<RankBits>>;

/// All that the walks of one rule on one graph share, between lanes and between threads.
pub(crate) struct RuleTables<'a> {
    pub(super) rule: &'a Rule,
    pub(super) moves: MoveTable,
    pub(super) window: Window,
    /// The phases in order. There is at least one.
    pub(super) phases: Vec<TablePhase>,
    /// The cells before a walk: one for each square, and then the dummy cells, which are the
    /// targets of the moves that a square lacks.
    pub(super) fresh: Vec<u8>,
}

/// What each unvisited neighbour adds to a cell, if a row of the table has this many `moves`. With
/// more than eight, the degree also takes up the bits of a key that would hold its rank.
#[inline(always)]
pub(super) const fn degree_unit(moves: usize) -> u8 {
    if moves <= MOVES_PER_CHUNK { DEGREE_UNIT } else { 1 }
}

impl<'a> RuleTables<'a> {
    pub fn new(
        graph: &Graph,
        rule: &'a Rule,
        mode: FormulaMode,
        stop: &Stop,
    ) -> Result<RuleTables<'a>> {
        let moves = MoveTable::new(graph, stop)?;
        let unit = degree_unit(moves.row_length());
        let cell = |square: u32| {
            if graph.is_hole(square as usize) { PADDING } else { moves.degree(square) as u8 * unit }
        };
        let fresh =
            (0..graph.index_count() as u32).map(cell).chain([PADDING; MOVES_PER_CHUNK]).collect();
        let phases = phase_tables(&moves, rule, mode, stop)?;
        Ok(RuleTables { rule, window: Window::new(&moves), moves, phases, fresh })
    }

    /// The room that a lane's log needs, to undo short walks or to keep every path.
    pub(super) fn log_length(&self, keeps_paths: bool) -> usize {
        if keeps_paths { self.fresh.len() } else { self.fresh.len() / CELLS_PER_LOGGED_SQUARE }
    }

    /// The memory of the tables and of this many lanes.
    pub fn bytes(graph: &Graph, rule: &Rule, mode: FormulaMode, lanes: usize) -> u64 {
        let entries = graph.index_count() + MOVES_PER_CHUNK;
        let rank_bytes_per_entry =
            size_of::<Penalty>() + size_of::<RankPattern>() + size_of::<RankBits>();
        let stages = Stages::by_table(&rule.criteria, graph);
        let phases = phase_bytes(stages, mode, entries, (entries * rank_bytes_per_entry) as u64);
        // Besides each lane's cells, there are the fresh ones, and as much again for the logs and for
        // the window.
        let cells = entries * (lanes + 3);
        MoveTable::bytes(graph) + phases + cells as u64
    }

    /// The further memory of a lane that keeps its path.
    pub fn path_bytes(graph: &Graph) -> u64 {
        (graph.index_count() * size_of::<u32>()) as u64
    }

    /// The rough cost of a square of one of so many `walks`. The numbers are all nanoseconds for
    /// each eight moves.
    pub fn nanoseconds_per_square(graph: &Graph, rule: &Rule, walks: u64) -> u64 {
        let Stages { staged, ranked, .. } = Stages::by_table(&rule.criteria, graph);
        let step = 8 + 20 * staged.len() as u64;
        // The tables are made once, however few the walks.
        let setup = 60 + 50 * ranked.len() as u64;
        let chunks = graph.move_count().div_ceil(MOVES_PER_CHUNK).max(1) as u64;
        chunks * (step + setup / walks.max(1))
    }
}

impl KernelLayout for MoveTable {
    /// The list is empty if no criterion is ranked.
    type Ranks = Vec<RankBits>;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn stages<'c>(&self, criteria: &'c [Criterion]) -> Stages<'c> {
        Stages::by_table(criteria, &self.graph)
    }

    fn ranks(&self, criteria: &[Criterion], stop: &Stop) -> Result<Vec<RankBits>> {
        let graph = &self.graph;
        let mut patterns = Vec::new();
        for criterion in criteria {
            let Dependence::Square(criterion) = criterion.dependence() else { continue };
            let mut penalties = vec![Penalty::WORST; self.entry_count()];
            for (count, square) in (0..).zip(graph.squares()) {
                stop.check_now_and_then(count)?;
                penalties[graph.index(square)] = criterion.penalty(graph, square)?;
            }

            // Each criterion only breaks the ties of the ranks so far.
            patterns.resize(graph.index_count(), [0; MOVES_PER_CHUNK]);
            for (square, pattern) in (0..).zip(&mut patterns) {
                stop.check_now_and_then(square.into())?;
                let targets = self.targets(square);
                *pattern =
                    rank(std::array::from_fn(|by| (pattern[by], penalties[targets[by] as usize])));
            }
        }
        Ok(patterns.into_iter().map(RankBits::new).collect())
    }

    fn entry(&self, square: Square) -> usize {
        self.graph.index(square)
    }

    fn entry_count(&self) -> usize {
        self.graph.index_count() + MOVES_PER_CHUNK
    }
}
