//! Breaking ties by orders of the moves that change in the course of a walk.

use super::Order;
use crate::board::{Board, Square};

/// Gives each start its [`Schedule`]. On one board the schedules of all starts must be mirror
/// images of each other, since only one of them is walked for a tally.
#[derive(Debug)]
pub struct Scheduler {
    /// Stands for the whole rule, in tables and in the keys of stored work.
    pub(crate) name: &'static str,
    /// Makes the schedule of a start on a board.
    pub(crate) schedule: fn(Board, Square) -> Schedule,
}

impl PartialEq for Scheduler {
    fn eq(&self, other: &Scheduler) -> bool {
        self.name == other.name
    }
}

impl Eq for Scheduler {}

/// Orders that take over from one another as the knight reaches certain squares.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// The order with which the walk begins.
    pub first: Order,
    /// Squares, each with the order that holds from the move out of it. A switch counts only if
    /// the knight comes to it after the switch before.
    pub switches: Vec<(Square, Order)>,
}

impl Schedule {
    /// The order in force. `step_of` gives the step at which a square was visited, if it was.
    pub fn order(&self, step_of: impl Fn(Square) -> Option<u32>) -> Order {
        let mut order = self.first;
        let mut step_of_last_switch = 0;
        for &(square, next_order) in &self.switches {
            match step_of(square) {
                Some(step) if step > step_of_last_switch => {
                    order = next_order;
                    step_of_last_switch = step;
                }
                _ => break,
            }
        }
        order
    }
}
