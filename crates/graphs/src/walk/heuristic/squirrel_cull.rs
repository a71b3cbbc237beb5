//! The strategy of Squirrel and Cull (1996), as Ganzfried (2004) reports it: Warnsdorff's rule,
//! with ties broken by orders of the moves that change at fixed squares.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{Domain, Heuristic, MakePath, Strategy};
use crate::board::{Board, Goal, Graph, Square};
use crate::walk::rule::{BuiltIn, Criterion, Schedule, Scheduler};
use crate::walk::{Order, Rule, TieBreak};

/// A rule whose ties follow the published schedule, which exists only for some starts.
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
                let corners = [(1, 1), (side, 1), (1, side), (side, side)];
                corners.map(|(x, y)| Square::new(x, y)).to_vec()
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
    let square_on_board = |row: i64, column: i64| {
        let x = if from_right { side + 1 - column } else { column };
        let y = if from_bottom { row } else { side + 1 - row };
        let square = Square::new(x.try_into().ok()?, y.try_into().ok()?);
        board.contains(square).then_some(square)
    };

    let mut switches = Vec::new();
    for switch in published_switches(side) {
        // Nothing follows a switch that is off the board, since the knight never gets there.
        let Some(square) = square_on_board(switch.row, switch.column) else { break };
        switches.push((square, order(switch.order)));
    }
    Schedule { first: order(published_first_order(side)), switches }
}

/// A square at which the order changes. Rows and columns are counted from the top left.
struct PublishedSwitch {
    row: i64,
    column: i64,
    /// The digits of the order that holds from there on.
    order: u32,
}

/// The digits of the order with which a walk on a board of side `m` begins.
fn published_first_order(m: i64) -> u32 {
    if m % 4 == 3 { 34625718 } else { 34261578 }
}

/// The switches for a board of side `m`, in the order in which the knight meets them.
fn published_switches(m: i64) -> Vec<PublishedSwitch> {
    let switch = |row, column, order| PublishedSwitch { row, column, order };
    match m % 8 {
        0 => vec![
            switch(m - 1, m - 2, 87642135),
            switch(2, 2, 51867342),
            switch(m - 8, 1, 51342678),
            switch(7, m - 3, 21435678),
        ],
        1 => vec![
            switch(m - 1, m - 2, 87642135),
            switch(2, 2, 51324678),
            switch(m - 6, (m + 9) / 2, 32481765),
        ],
        2 => vec![
            switch(6, 1, 87642135),
            switch(3, 1, 54132678),
            switch(m - 15, 4, 52431678),
            switch(10, m - 2, 85647123),
            switch(5, (m - 6) / 2, 15746823),
        ],
        3 => vec![
            switch(m - 1, m - 2, 42681357),
            switch(m - 6, m, 86512347),
            switch(2, 5, 51867342),
            switch(m - 10, 3, 61825437),
            switch((m + 1) / 2, m - 2, 71642538),
        ],
        4 => vec![
            switch(m - 1, m - 2, 87642135),
            switch(2, 2, 51867342),
            switch(m - 8, 1, 51342678),
            switch(10, m - 5, 86753421),
            switch(13, (m + 2) / 2, 78563421),
        ],
        5 => vec![
            switch(m - 1, m - 2, 87642135),
            switch(2, 2, 51324678),
            switch(m - 2, if m % 16 == 5 { (m - 5) / 2 } else { (m - 13) / 2 }, 15234678),
        ],
        6 => vec![
            switch(6, 1, 87642135),
            switch(3, 1, 54132678),
            switch(m - 10, 1, 52431678),
            switch(10, m - 2, 85647123),
            switch(3, (m + 8) / 2, 12453678),
        ],
        _ => vec![
            switch(m - 1, m - 2, 42681357),
            switch(m - 6, m, 86512347),
            switch(2, 5, 51867342),
            switch(m - 6, 3, 61825437),
            switch((m + 1) / 2, m - 2, 61357284),
        ],
    }
}
