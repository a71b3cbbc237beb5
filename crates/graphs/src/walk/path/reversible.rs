//! What a path can do only if it remembers every square: take moves back, and reverse its tail.

use std::sync::PoisonError;

use petgraph::unionfind::UnionFind;

use super::{FreshCells, MoveTable, NEEDED_DEGREE, NumberedPath, WalkPath, shortfall_of};
use crate::board::{Goal, Move, Square};
use crate::walk::Position;

/// Setting up the cells of this many squares for a new path costs as much as one step of a walk.
const SQUARES_FOR_EACH_STEP_OF_SETUP: usize = 20;

/// The memory of a [`WalkPath`] that has no square yet.
pub(super) struct EmptyPath {
    trail: NumberedPath,
    fresh: FreshCells<u32>,
}

impl<'a, const PRUNES: bool> WalkPath<'a, PRUNES> {
    /// A path of just its start, in the memory of a [recycled](WalkPath::recycle) one if possible.
    pub fn new(table: &'a MoveTable, start: Square) -> Self {
        let spare = table.spares.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let EmptyPath { trail, fresh } = spare.unwrap_or_else(|| EmptyPath {
            fresh: table.fresh_cells.get_or_init(|| FreshCells::new(table)).clone(),
            trail: NumberedPath::new(&table.graph, Vec::new()),
        });
        WalkPath::begin(table, trail, fresh, start)
    }

    /// Keeps the memory for the next path, if taking every move back is quicker than making one.
    pub fn recycle(mut self) {
        if SQUARES_FOR_EACH_STEP_OF_SETUP * self.squares().len() < self.cells.len() {
            self.truncate(0);
            let fresh = FreshCells { cells: self.cells, shortfall: self.shortfall };
            let mut spares = self.table.spares.lock().unwrap_or_else(PoisonError::into_inner);
            spares.push(EmptyPath { trail: self.trail, fresh });
        }
    }

    pub fn squares(&self) -> &[u32] {
        self.trail.squares()
    }

    /// The step, from 1, at which a square was visited.
    pub fn step_of(&self, square: Square) -> Option<u32> {
        let step = self.trail.steps()[self.graph().index(square)];
        (step != 0).then_some(step)
    }

    /// The move that reached the square at this index of the path, or `None` for the start.
    pub fn move_to(&self, index: usize) -> Option<Move> {
        let &[from, to] = self.squares()[..=index].last_chunk()?;
        self.move_between(from, to)
    }

    /// Takes moves back until `length` squares are left.
    pub fn truncate(&mut self, length: usize) {
        while self.pop_beyond(length).is_some() {}
    }

    /// Takes a move back and gives its square, or gives `None` if at most `length` squares are
    /// left.
    #[inline(always)]
    pub fn pop_beyond(&mut self, length: usize) -> Option<u32> {
        let square = self.trail.pop_beyond(length)?;
        let lacking_one_less = self.toggle(square, 1, NEEDED_DEGREE + 1);
        if PRUNES {
            self.shortfall =
                self.shortfall + shortfall_of(self.degree_of(square)) - lacking_one_less;
        }
        Some(square)
    }

    /// The indices in the path from which the tail can be reversed. The square at such an index
    /// becomes the end.
    pub fn pivots(&self) -> impl Iterator<Item = usize> {
        self.trail.pivots(self.table.targets(self.end()).iter().copied())
    }

    /// Whether reversing the tail from `pivot` would let the knight go on, or close the tour.
    pub fn is_way_out(&self, pivot: usize) -> bool {
        let new_end = self.squares()[pivot];
        self.degree_of(new_end) > 0 || (self.meets(Goal::Open) && self.is_beside_start(new_end))
    }

    pub fn reverse_from(&mut self, pivot: usize) {
        self.trail.reverse_from(pivot);
    }

    /// The length of the longest beginning of the path that leaves the unvisited squares in one
    /// region. No longer one can become a tour. It takes time in proportion to the board.
    pub fn length_before_split(&self) -> usize {
        let mut regions = UnionFind::new(self.cells.len());
        // Adds a square to those already present, and gives the change in the number of regions.
        let mut add = |square: u32, is_present: &dyn Fn(u32) -> bool| {
            let neighbours = self.table.targets(square).iter().filter(|&&to| is_present(to));
            let regions_joined = neighbours.filter(|&&to| regions.union(square, to)).count();
            1 - regions_joined as i64
        };

        let mut region_count = 0;
        for square in (0..self.cells.len() as u32).filter(|&square| self.is_free(square)) {
            region_count += add(square, &|to| to < square && self.is_free(to));
        }

        // Give the path's squares back, from its end, until they have joined the regions up.
        let steps = self.trail.steps();
        let mut length = self.squares().len();
        while region_count > 1 && length > 1 {
            let is_present = |to: u32| self.is_free(to) || steps[to as usize] as usize >= length;
            region_count += add(self.squares()[length - 1], &is_present);
            length -= 1;
        }
        length
    }
}
