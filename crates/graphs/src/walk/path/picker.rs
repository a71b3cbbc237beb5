//! A rule's choice of one move, on a [`WalkPath`] of any kind.

use knightlab_base::Result;

use super::WalkPath;
use super::trail::Trail;
use crate::board::{Graph, Move, Square};
use crate::walk::rule::{Schedule, pick_at_random};
use crate::walk::stream::Stream;
use crate::walk::{MoveSet, Rule};

/// A rule, with what breaks its ties in one walk.
pub(super) struct MovePicker<'a> {
    rule: &'a Rule,
    /// The orders that break ties, or `None` if they are broken at random.
    schedule: Option<Schedule>,
    pub stream: Stream,
    /// The most moves that a square of the graph has.
    move_count: usize,
}

impl<'a> MovePicker<'a> {
    pub fn new(graph: &Graph, rule: &'a Rule, start: Square, stream: Stream) -> MovePicker<'a> {
        let schedule = rule.schedule(graph, start);
        MovePicker { rule, schedule, stream, move_count: graph.move_count() }
    }

    /// The rule's choice among the candidates that are not `tried`. `step_of` gives the step at
    /// which the path visits a square.
    #[inline(always)]
    pub fn pick<M: MoveSet, const PRUNES: bool, T: Trail>(
        &mut self,
        path: &WalkPath<'_, PRUNES, T>,
        tried: &M,
        step_of: impl Fn(Square) -> Option<u32>,
    ) -> Result<Option<Move>> {
        let ties = path.ties(self.rule, tried)?;
        if ties.is_empty() {
            return Ok(None);
        }
        Ok(match &self.schedule {
            Some(schedule) => ties.first_in(schedule.order(step_of)),
            None => pick_at_random(self.move_count, ties, self.stream.draw()),
        })
    }

    /// Takes from the stream what picking so many moves would have.
    pub fn skip(&mut self, moves: usize) {
        if self.schedule.is_none() {
            for _ in 0..moves {
                self.stream.draw();
            }
        }
    }
}
