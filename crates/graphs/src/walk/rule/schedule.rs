//! The move orders of Squirrel and Cull (1996), as Ganzfried (2004) reports them.

use super::Order;
use crate::board::{Board, Square};

/// Orders that take over from one another as the knight reaches certain squares.
#[derive(Clone, Debug)]
pub(in crate::walk) struct Schedule {
    pub first: Order,
    /// Each square, with the order that holds from the move out of it.
    pub switches: Vec<(Square, Order)>,
}

impl Schedule {
    /// Whether the schedule is defined: on a square board, from a corner.
    pub fn covers(board: Board, start: Square) -> bool {
        let side = board.width();
        let at_an_end = |coordinate| coordinate == 1 || coordinate == side;
        board.is_rectangle() && board.height() == side && at_an_end(start.x) && at_an_end(start.y)
    }

    /// The schedule from a corner that it [covers](Schedule::covers).
    pub fn new(board: Board, start: Square) -> Schedule {
        let side = i64::from(board.width());
        let from_right = start.x != 1;
        let from_bottom = start.y != board.height();
        let order = |digits| Order::from_digits(digits).mirrored(from_right, from_bottom);
        let square = |(row, column): (i64, i64)| {
            let x = if from_right { side + 1 - column } else { column };
            let y = if from_bottom { row } else { side + 1 - row };
            let square = Square::new(x.try_into().ok()?, y.try_into().ok()?);
            board.contains(square).then_some(square)
        };
        let (first, switches) = published(side);
        // Nothing follows a switch that is off the board, since the knight never gets there.
        let switches =
            switches.into_iter().map_while(|(at, then)| Some((square(at)?, order(then))));
        Schedule { first: order(first), switches: switches.collect() }
    }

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

/// A (row, column), counted from the top left, and the order that follows it.
type Switch = ((i64, i64), u32);

/// The first order and the switches for a board of side `m`.
#[rustfmt::skip]
fn published(m: i64) -> (u32, Vec<Switch>) {
    match m % 8 {
        0 => (34261578, vec![((m - 1, m - 2), 87642135), ((2, 2), 51867342), ((m - 8, 1), 51342678),
                             ((7, m - 3), 21435678)]),
        1 => (34261578, vec![((m - 1, m - 2), 87642135), ((2, 2), 51324678),
                             ((m - 6, (m + 9) / 2), 32481765)]),
        2 => (34261578, vec![((6, 1), 87642135), ((3, 1), 54132678), ((m - 15, 4), 52431678),
                             ((10, m - 2), 85647123), ((5, (m - 6) / 2), 15746823)]),
        3 => (34625718, vec![((m - 1, m - 2), 42681357), ((m - 6, m), 86512347), ((2, 5), 51867342),
                             ((m - 10, 3), 61825437), (((m + 1) / 2, m - 2), 71642538)]),
        4 => (34261578, vec![((m - 1, m - 2), 87642135), ((2, 2), 51867342), ((m - 8, 1), 51342678),
                             ((10, m - 5), 86753421), ((13, (m + 2) / 2), 78563421)]),
        5 => (34261578, vec![((m - 1, m - 2), 87642135), ((2, 2), 51324678),
                             ((m - 2, (m - if m % 16 == 5 { 5 } else { 13 }) / 2), 15234678)]),
        6 => (34261578, vec![((6, 1), 87642135), ((3, 1), 54132678), ((m - 10, 1), 52431678),
                             ((10, m - 2), 85647123), ((3, (m + 8) / 2), 12453678)]),
        _ => (34625718, vec![((m - 1, m - 2), 42681357), ((m - 6, m), 86512347), ((2, 5), 51867342),
                             ((m - 6, 3), 61825437), (((m + 1) / 2, m - 2), 61357284)]),
    }
}
