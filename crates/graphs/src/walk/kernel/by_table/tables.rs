//! The tables of one rule on one graph.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use crate::board::{Graph, Square};
use crate::walk::Rule;
use crate::walk::kernel::keys::RankBits;
use crate::walk::kernel::ranks::rank;
use crate::walk::kernel::stages::{
    Formulas, Layout, PhaseTables, Stages, phase_bytes, phase_tables,
};
use crate::walk::kernel::tile::{DEGREE_UNIT, PADDING};
use crate::walk::rule::{Criterion, Dependence, Penalty};
use crate::walk::table::{MoveTable, ROW};

pub(super) type TablePhase = PhaseTables<Vec<RankBits>>;

pub(in crate::walk) struct RuleTables<'a> {
    pub(super) rule: &'a Rule,
    pub(super) moves: MoveTable,
    pub(super) phases: Vec<TablePhase>,
    /// The cells before a walk: the squares', and then those that missing moves lead to.
    pub(super) fresh: Vec<u8>,
}

/// What each unvisited neighbour adds to a cell, if there are so many `moves`. A larger degree
/// needs the bits of a key that would hold its rank.
#[inline(always)]
pub(super) const fn degree_unit(moves: usize) -> u8 {
    if moves <= ROW { DEGREE_UNIT } else { 1 }
}

impl<'a> RuleTables<'a> {
    pub fn new(
        graph: &Graph,
        (rule, formulas): (&'a Rule, Formulas),
        stop: &Stop,
    ) -> Result<RuleTables<'a>> {
        let moves = MoveTable::new(graph, stop)?;
        let cell = |square| moves.degree(square) as u8 * degree_unit(moves.row_length());
        let fresh = (0..graph.index_count() as u32).map(cell).chain([PADDING; ROW]).collect();
        Ok(RuleTables { rule, phases: phase_tables(&moves, (rule, formulas), stop)?, moves, fresh })
    }

    /// The memory of the tables and of this many lanes.
    pub fn bytes(graph: &Graph, (rule, formulas): (&Rule, Formulas), lanes: usize) -> u64 {
        let ranking = size_of::<Penalty>() + ROW + size_of::<RankBits>();
        let places = graph.index_count() + ROW;
        let sizes = (places, (places * ranking) as u64);
        let phases = phase_bytes(Stages::by_table(&rule.criteria, graph), formulas, sizes);
        MoveTable::bytes(graph) + phases + (places * (2 + lanes)) as u64
    }

    /// The tables are made however few the `walks`.
    pub fn nanoseconds_per_square(graph: &Graph, rule: &Rule, walks: u64) -> u64 {
        let Stages { staged, ranked, .. } = Stages::by_table(&rule.criteria, graph);
        let once = 60 + 50 * ranked.len() as u64;
        let rows = graph.move_count().div_ceil(ROW).max(1) as u64;
        rows * (8 + 20 * staged.len() as u64 + once / walks.max(1))
    }
}

impl Layout for MoveTable {
    /// It is empty if nothing is ranked.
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
            let mut penalties = vec![Penalty::WORST; self.place_count()];
            for (count, square) in (0..).zip(graph.squares()) {
                stop.check_now_and_then(count)?;
                penalties[graph.index(square)] = criterion.penalty(graph, square)?;
            }
            patterns.resize(graph.index_count(), [0; ROW]);
            for (square, pattern) in (0..).zip(&mut patterns) {
                stop.check_now_and_then(square.into())?;
                let targets = self.targets(square);
                *pattern =
                    rank(std::array::from_fn(|by| (pattern[by], penalties[targets[by] as usize])));
            }
        }
        Ok(patterns.into_iter().map(RankBits::of).collect())
    }

    fn place(&self, square: Square) -> usize {
        self.graph.index(square)
    }

    fn place_count(&self) -> usize {
        self.graph.index_count() + ROW
    }
}
