//! The strategy of Squirrel and Cull (1996), as Ganzfried (2004) reports it: Warnsdorff's rule, with
//! ties broken by orders of the moves that change at fixed squares.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::rule::{BuiltIn, Criterion, Schedule, Scheduler};
use super::{Domain, Heuristic, MakePath, Order, Rule, Strategy, TieBreak};
use crate::board::{Board, Goal, Graph, Square};

pub(super) struct SquirrelCull {
    rule: Rule,
}

impl SquirrelCull {
    pub const NAME: &str = "squirrel-cull";

    pub fn heuristic() -> Heuristic {
        const SCHEDULER: Scheduler = Scheduler { name: SquirrelCull::NAME, schedule };
        let criteria = vec![Criterion::BuiltIn(BuiltIn::Degree)];
        let rule = Rule { criteria, tie_break: TieBreak::Scheduled(&SCHEDULER) };
        Heuristic::with_spelling(SquirrelCull::NAME.into(), SquirrelCull { rule })
    }
}

impl Strategy for SquirrelCull {
    fn prepare(&self, graph: &Graph, goal: Goal, stop: &Stop) -> Result<MakePath<'_>> {
        self.rule.prepare(graph, goal, stop)
    }

    fn is_random(&self) -> bool {
        false
    }

    fn domain(&self, graph: &Graph) -> Option<Domain> {
        let starts = match graph.knight_board() {
            Some(board) if board.is_rectangle() && board.width() == board.height() => {
                let side = board.width();
                [(1, 1), (side, 1), (1, side), (side, side)].map(|(x, y)| Square::new(x, y)).into()
            }
            _ => Vec::new(),
        };
        Some(Domain { starts, description: "the corners of a square board, for the knight" })
    }

    fn rule(&self) -> Option<&Rule> {
        Some(&self.rule)
    }
}

/// The published schedule begins at the top left. It is mirrored for the other corners.
fn schedule(board: Board, start: Square) -> Schedule {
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
    let switches = switches.into_iter().map_while(|(at, then)| Some((square(at)?, order(then))));
    Schedule { first: order(first), switches: switches.collect() }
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
