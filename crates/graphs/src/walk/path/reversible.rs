//! What a path can do only if it remembers every square: take moves back.

use std::sync::PoisonError;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use petgraph::unionfind::UnionFind;

use super::trail::DegreeCell;
use super::{FreshCells, MoveTable, NEEDED_DEGREE, NumberedPath, WalkPath, shortfall_of};
use crate::board::{Move, Square};
use crate::walk::Position;

/// Resetting the cells of this many squares at once costs as much as taking one move back.
const SQUARES_FOR_EACH_STEP_OF_RESET: usize = 20;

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

    /// Goes on along some `squares`, of which the first is the start. The path must have no other.
    pub fn follow(&mut self, squares: &[Square], stop: &Stop) -> Result<()> {
        let graph = &self.table.graph;
        let onward = (0..).zip(&squares[1..]).map(|(count, &square)| {
            stop.check_now_and_then(count).map(|()| graph.index(square) as u32)
        });
        if 2 * squares.len() < self.tour_length {
            for square in onward {
                self.push(square?);
            }
            return Ok(());
        }

        // Fewer degrees change if every square is taken as visited, and the others are freed.
        self.trail.reserve(self.tour_length);
        for square in onward {
            self.trail.push(square?);
        }
        self.cells[..graph.index_count()].fill(u32::VISITED);
        self.shortfall = 0;
        for index in 0..graph.index_count() {
            stop.check_now_and_then(index as u64)?;
            if self.trail.steps()[index] != 0 {
                continue;
            }
            if graph.is_hole(index) {
                self.cells[index] = u32::DUMMY;
            } else {
                self.free(index as u32);
            }
        }
        Ok(())
    }

    /// Keeps the memory for the next path, since new memory costs more than a reset.
    pub fn recycle(mut self) {
        if SQUARES_FOR_EACH_STEP_OF_RESET * self.squares().len() >= self.cells.len() {
            return self.reset_and_recycle();
        }
        self.truncate(0);
        self.give_back();
    }

    /// The same in time that grows with the graph, whatever the path holds.
    pub(super) fn reset_and_recycle(mut self) {
        let fresh = self.table.fresh_cells.get().expect("the first path has made them");
        self.cells.copy_from_slice(&fresh.cells);
        self.shortfall = fresh.shortfall;
        self.trail.clear();
        self.give_back();
    }

    fn give_back(self) {
        let fresh = FreshCells { cells: self.cells, shortfall: self.shortfall };
        let mut spares = self.table.spares.lock().unwrap_or_else(PoisonError::into_inner);
        spares.push(EmptyPath { trail: self.trail, fresh });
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
        self.free(square);
        Some(square)
    }

    /// Makes a square's cell that of an unvisited one.
    #[inline(always)]
    fn free(&mut self, square: u32) {
        let lacking_one_less = self.toggle(square, 1, NEEDED_DEGREE + 1);
        if PRUNES {
            self.shortfall =
                self.shortfall + shortfall_of(self.degree_of(square)) - lacking_one_less;
        }
    }

    /// If the unvisited squares are in several regions, the length from which they have been. No
    /// beginning of the path that is so long can become a tour. It takes time in proportion to the
    /// board.
    pub fn length_at_cut(&self) -> Option<usize> {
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
        let mut length_at_cut = None;
        for (length, &square) in (1..self.squares().len() + 1).zip(self.squares()).rev() {
            if region_count <= 1 {
                break;
            }
            length_at_cut = Some(length);
            region_count +=
                add(square, &|to| self.is_free(to) || steps[to as usize] as usize >= length);
        }
        length_at_cut
    }
}
