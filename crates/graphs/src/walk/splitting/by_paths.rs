//! The walks of [splitting](super), its *copies*, on any graph. They are made one at a time, which
//! also makes this the plain twin of the kernels' copies.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::copies::{Copies, CopyReport, Needs, Stage};
use super::regions::RegionSearch;
use crate::board::{Goal, Graph, Move, Square};
use crate::walk::path::{EndsOnly, MoveTable, WalkPath};
use crate::walk::rule::pick_at_random;
use crate::walk::stream::Stream;
use crate::walk::{MoveList, MoveSet, Moves, Position, Rule};

/// A path that is quick to copy.
pub(super) type LightPath<'a> = WalkPath<'a, true, EndsOnly>;

/// The copies of one repeat.
pub(super) struct PathCopies<'a> {
    rule: &'a Rule,
    goal: Goal,
    copies: Vec<PathCopy<'a>>,
    search: RegionSearch,
    /// The squares that the latest copy has visited in its stage.
    visited: Vec<u32>,
}

struct PathCopy<'a> {
    path: LightPath<'a>,
    /// The move that it has chosen, or `None` before its first choice and once it is stuck.
    next: Option<Move>,
    /// The edges among the unvisited squares.
    edges: u64,
}

impl<'a> PathCopies<'a> {
    /// The memory of so many copies and of their table.
    pub fn bytes(graph: &Graph, copies: u64) -> u64 {
        let indices = graph.index_count() as u64;
        let per_copy = indices + size_of::<PathCopy<'_>>() as u64;
        MoveTable::bytes(graph) + RegionSearch::BYTES_PER_SQUARE * indices + copies * per_copy
    }

    pub fn new(table: &'a MoveTable, rule: &'a Rule, starts: &[Square], goal: Goal) -> Self {
        let graph = &table.graph;
        let degree = |square| u64::from(table.degree(graph.index(square) as u32));
        let all_edges = graph.squares().map(degree).sum::<u64>() / 2;
        let copy = |(path, &start)| PathCopy { path, next: None, edges: all_edges - degree(start) };
        let copies = WalkPath::from_each(table, starts).into_iter().zip(starts).map(copy).collect();
        let search = RegionSearch::new(graph.index_count());
        PathCopies { rule, goal, copies, search, visited: Vec::new() }
    }
}

impl PathCopy<'_> {
    /// Makes so many `choices`, or as many as it can, and gives their number. It adds the squares that
    /// it visits to a list. The set `M` must have room for every move of the graph.
    fn walk<M: MoveSet>(
        &mut self,
        rule: &Rule,
        choices: u64,
        mut stream: Stream,
        visited: &mut Vec<u32>,
        stop: &Stop,
    ) -> Result<u64> {
        let move_count = self.path.graph().move_count();
        let none_tried = M::default();
        for made in 0..choices {
            if let Some(by) = self.next {
                let square = self.path.advance(by);
                self.edges -= u64::from(self.path.degree_of(square));
            }
            visited.push(self.path.end());
            self.next =
                pick_at_random(move_count, self.path.ties(rule, &none_tried)?, stream.draw());
            if self.next.is_none() {
                return Ok(made);
            }
            stop.check_now_and_then(made)?;
        }
        Ok(choices)
    }

    /// What its unvisited squares lack, or `None` if it is stuck.
    fn needs(&self) -> Option<Needs> {
        Some(Needs {
            shortfall: self.path.shortfall().into(),
            next_degree: self.path.degree(self.next?),
            least_degree_beside_start: self.path.least_degree_beside_start(),
        })
    }
}

impl Copies for PathCopies<'_> {
    fn walk(&mut self, stage: &Stage, stop: &Stop) -> Result<Vec<CopyReport>> {
        let PathCopies { rule, goal, copies, search, visited } = self;
        let mut reports = Vec::new();
        for (slot, copy) in copies.iter_mut().enumerate() {
            stop.check()?;
            visited.clear();
            let is_wide = copy.path.table().is_wide();
            let walk = if is_wide { PathCopy::walk::<MoveList> } else { PathCopy::walk::<Moves> };
            let moves = walk(copy, rule, stage.length(), stage.stream(slot), visited, stop)?;
            let is_alive = copy.needs().is_some_and(|needs| needs.can_be_met(*goal))
                && !search.is_cut(copy.path.table(), copy.path.cells(), visited);
            reports.push(CopyReport { moves, edges: is_alive.then_some(copy.edges) });
        }
        Ok(reports)
    }

    fn duplicate(&mut self, from: usize, to: usize) {
        let [from, to] = self.copies.get_disjoint_mut([from, to]).expect("the slots differ");
        to.path.copy_from(&from.path);
        to.next = from.next;
        to.edges = from.edges;
    }
}
