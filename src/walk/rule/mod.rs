//! Rules: criteria that narrow the candidates down, and a last word on the ties that remain.

mod criterion;
mod custom;
mod formula;
mod order;
mod parse;
mod schedule;

use std::fmt;

use super::stream::RandomDraw;
use super::{Moves, Position};
use crate::board::{Board, Goal, Move, Square, Starts};
use crate::error::Result;
use crate::stop::Stop;

pub(super) use criterion::{BuiltIn, Criterion, Dependence, Penalty, SquareCriterion, quadrant};
pub use custom::{Candidate, CustomCriterion, register_criterion};
pub(super) use formula::Reads;
#[cfg(test)]
pub(super) use formula::variable_names;
pub(crate) use order::Order;
pub(super) use order::{DECK, DECK_SIZE};
pub(crate) use parse::{CRITERIA, HEURISTIC_NAMES, HEURISTICS};
pub(super) use schedule::Schedule;

/// How a walk chooses its moves. It displays in one spelling, however it was written.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub(super) criteria: Vec<Criterion>,
    pub tie_break: TieBreak,
}

/// What chooses among the candidates that all the criteria keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieBreak {
    Random,
    Order(Order),
    SquirrelCull,
}

impl Rule {
    /// The criteria after the first, if that is `degree`.
    #[inline(always)]
    pub(super) fn after_degree(&self) -> Option<&[Criterion]> {
        let (first, rest) = self.criteria.split_first()?;
        matches!(first, Criterion::BuiltIn(BuiltIn::Degree)).then_some(rest)
    }

    /// Whether the rule is defined for walks from this square.
    pub fn covers(&self, board: Board, start: Square) -> bool {
        self.tie_break != TieBreak::SquirrelCull || Schedule::covers(board, start)
    }

    /// Those of the `starts` that it is defined from, if that is not all of them.
    pub fn covered_starts(
        &self,
        starts: &Starts,
        board: Board,
        goal: Goal,
        seed: u64,
    ) -> Option<Starts> {
        if self.tie_break != TieBreak::SquirrelCull {
            return None;
        }
        let (width, height) = (board.width(), board.height());
        let corners = [(1, 1), (width, 1), (1, height), (width, height)];
        let mut squares: Vec<Square> = corners.map(|(x, y)| Square::new(x, y)).into();
        match starts {
            Starts::All => {}
            Starts::Viable => squares.retain(|&corner| board.is_viable(corner, goal)),
            _ => squares = starts.squares(board, goal, seed),
        }
        squares.retain(|&square| self.covers(board, square));
        let covered = Starts::listed(squares, false);
        (covered.count(board, goal) < starts.count(board, goal)).then_some(covered)
    }

    /// Fails if a formula of position has no value on some square, whether or not a walk would ask.
    pub fn check_formulas(&self, board: Board, stop: &Stop) -> Result<()> {
        check_formulas(&self.criteria, board, stop)
    }

    /// The orders of a walk from `start`, unless its ties fall at random.
    pub(super) fn schedule(&self, board: Board, start: Square) -> Option<Schedule> {
        match self.tie_break {
            TieBreak::Random => None,
            TieBreak::Order(first) => Some(Schedule { first, switches: Vec::new() }),
            TieBreak::SquirrelCull => Some(Schedule::new(board, start)),
        }
    }
}

pub(super) fn check_formulas(criteria: &[Criterion], board: Board, stop: &Stop) -> Result<()> {
    for criterion in criteria {
        if let Dependence::Square(SquareCriterion::Formula(formula)) = criterion.dependence() {
            for (index, square) in board.squares().enumerate() {
                stop.check_now_and_then(index as u64)?;
                formula.of_square(board, square)?;
            }
        }
    }
    Ok(())
}

/// Those of the `candidates` that the `criteria` keep. None is asked once a single one is left.
#[inline(always)]
pub(super) fn narrow(
    criteria: &[Criterion],
    position: &impl Position,
    mut candidates: Moves,
) -> Result<Moves> {
    for criterion in criteria {
        if !candidates.is_tie() {
            break;
        }
        candidates = criterion.keep(position, candidates)?;
    }
    Ok(candidates)
}

/// The move that a draw picks from `ties`.
#[inline]
pub(super) fn pick_at_random(board: Board, mut ties: Moves, draw: RandomDraw) -> Option<Move> {
    if board.depth() == 1 {
        DECK[draw.below(DECK_SIZE as u32) as usize].first(ties)
    } else {
        ties.nth(draw.below(ties.0.count_ones()) as usize)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = match self.tie_break {
            TieBreak::SquirrelCull => return f.write_str("squirrel-cull"),
            TieBreak::Random => "random".into(),
            TieBreak::Order(order) => format!("order:{order}"),
        };
        self.criteria.iter().try_for_each(|criterion| write!(f, "{criterion}+"))?;
        f.write_str(&last)
    }
}
