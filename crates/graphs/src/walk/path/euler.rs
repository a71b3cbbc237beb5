//! Euler's rescue: at a dead end, reverse a tail of the path so that it ends elsewhere.
//!
//! If the last square is a move from an earlier one, its *pivot*, then reversing all that follows
//! the pivot gives a path through the same squares.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::WalkPath;
use super::picker::MovePicker;
use super::segmented::SegmentedPath;
use super::trail::Trail;
use crate::board::Goal;
use crate::walk::{Ending, MoveSet, Position, WalkTrace};

/// The reversals from one look for a request to stop to the next.
const MOVES_BETWEEN_CHECKS: u64 = 256;

/// A walk that has met its first dead end.
pub(super) struct EulerWalk<'a> {
    path: WalkPath<'a, false, SegmentedPath>,
    picker: MovePicker<'a>,
    goal: Goal,
    /// The first of the longest paths that have reached a dead end, or the tour.
    longest: Vec<u32>,
    /// The moves and the reversals made.
    moves: u64,
    /// For each square, whether a neighbour of it had an unvisited neighbour when the rescue began.
    /// No other pivot can let the knight go on, and most reversals are far from any.
    is_near_unvisited: Vec<bool>,
    /// Room for a list of pivots.
    pivots: Vec<u32>,
}

impl<'a> EulerWalk<'a> {
    pub fn new(stuck: WalkPath<'a, true>, picker: MovePicker<'a>, goal: Goal) -> EulerWalk<'a> {
        let WalkPath { table, tour_length, trail, cells, shortfall } = stuck;
        let trail = SegmentedPath::new(trail);
        let path = WalkPath { table, tour_length, trail, cells, shortfall };
        let mut is_near_unvisited = vec![false; path.cells.len()];
        for square in
            (0..table.graph.index_count() as u32).filter(|&square| path.degree_of(square) > 0)
        {
            for &to in table.targets(square) {
                is_near_unvisited[to as usize] = true;
            }
        }
        let pivots = vec![0; table.graph.move_count() + 1];
        EulerWalk { path, picker, goal, longest: Vec::new(), moves: 0, is_near_unvisited, pivots }
    }

    /// Goes on until the goal is met or the rescue can do no more. The set `M` must have room for
    /// every move of the graph.
    pub fn finish<M: MoveSet>(mut self, budget: u64, stop: &Stop) -> Result<WalkTrace> {
        let ending = self.go_on::<M>(budget, stop)?;
        self.update_longest();
        let WalkPath { table, tour_length, trail, cells, shortfall } = self.path;
        WalkPath::<true> { table, tour_length, trail: trail.into_stored(), cells, shortfall }
            .reset_and_recycle();
        let squares = table.squares_of(&self.longest);
        Ok(WalkTrace { squares, ending, rescue_moves: self.moves, forfeit: None })
    }

    fn go_on<M: MoveSet>(&mut self, budget: u64, stop: &Stop) -> Result<Ending> {
        while !self.path.meets(self.goal) {
            let path = &self.path;
            let mut next = None;
            if path.degree_of(path.end()) > 0 {
                let step_of = |square| path.trail.step_of(path.graph().index(square) as u32);
                next = self.picker.pick(path, &M::default(), step_of)?;
            } else {
                self.update_longest();
            }

            match next {
                None if self.path.trail.length() == 1 => return Ok(Ending::Stuck),
                _ if self.moves == budget => return Ok(Ending::BudgetSpent),
                Some(by) => _ = self.path.advance(by),
                None => match self.choose_pivot() {
                    Some(pivot) => self.path.trail.reverse_after(pivot),
                    None => return Ok(Ending::Stuck),
                },
            }
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_BETWEEN_CHECKS) {
                stop.check()?;
            }
        }
        Ok(Ending::Success)
    }

    /// A random one of the pivots that let the knight go on or close the tour, or of all of them if
    /// none does.
    #[inline(always)]
    fn choose_pivot(&mut self) -> Option<u32> {
        let EulerWalk { path, pivots, is_near_unvisited, .. } = self;
        let before_end = path.trail.before_end()?;
        let index_count = path.graph().index_count() as u32;
        let is_tour = path.meets(Goal::Open);

        // At a dead end every neighbour is visited. Each is written to the list and then counted or
        // not, so that there is no branch to mispredict.
        let mut count = 0;
        let mut may_have_way_out = is_tour;
        for &square in path.table().targets(path.end()) {
            let is_pivot = (square < index_count) & (square != before_end);
            pivots[count] = square;
            count += usize::from(is_pivot);
            may_have_way_out |= is_pivot & is_near_unvisited[square as usize];
        }

        if may_have_way_out {
            let mut ways_out = 0;
            for index in 0..count {
                let new_end = path.trail.after(pivots[index]).expect("a pivot is not the end");
                if path.degree_of(new_end) > 0 || (is_tour && path.is_beside_start(new_end)) {
                    pivots[ways_out] = pivots[index];
                    ways_out += 1;
                }
            }
            if ways_out > 0 {
                count = ways_out;
            }
        }
        pivots[..count].get(self.picker.stream.draw().below(count as u32) as usize).copied()
    }

    /// Copies the path to `longest`, if it is longer or meets the goal.
    #[inline(always)]
    fn update_longest(&mut self) {
        if self.path.trail.length() > self.longest.len() || self.path.meets(self.goal) {
            self.path.trail.copy_into(&mut self.longest);
        }
    }
}
