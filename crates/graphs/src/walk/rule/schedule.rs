//! Breaking ties by orders of the moves that change in the course of a walk.

use super::Order;
use crate::board::{Board, Square};

/// Gives each start its [`Schedule`]. On one board the schedules of all starts must be mirror images
/// of each other, since only one of them is walked for a tally.
#[derive(Debug)]
pub struct Scheduler {
    /// Stands for the whole rule, in tables and in the keys of stored work.
    pub(in crate::walk) name: &'static str,
    pub(in crate::walk) schedule: fn(Board, Square) -> Schedule,
}

impl PartialEq for Scheduler {
    fn eq(&self, other: &Scheduler) -> bool {
        self.name == other.name
    }
}

impl Eq for Scheduler {}

/// Orders that take over from one another as the knight reaches certain squares.
#[derive(Clone, Debug)]
pub(in crate::walk) struct Schedule {
    pub first: Order,
    /// Each square, with the order that holds from the move out of it.
    pub switches: Vec<(Square, Order)>,
}

impl Schedule {
    /// The order in force, given the step at which the knight stood on each square that it has.
    pub fn order(&self, step_of: impl Fn(Square) -> Option<u32>) -> Order {
        let mut order = self.first;
        let mut since = 0;
        for &(square, next) in &self.switches {
            match step_of(square) {
                Some(step) if step > since => (order, since) = (next, step),
                _ => break,
            }
        }
        order
    }
}
