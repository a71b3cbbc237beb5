//! Rules: criteria that narrow the candidates down, and a last word on the ties that remain.

mod criterion;
mod custom;
mod family;
mod formula;
mod order;
mod parse;
mod phases;
mod schedule;
mod variable;

use std::fmt;

pub(super) use criterion::{BuiltIn, Criterion, Dependence, Penalty, SquareCriterion, quadrant};
pub(super) use custom::Registered;
pub use custom::{Candidate, CustomCriterion, register_criterion};
pub use family::RuleFamily;
pub(super) use formula::{Formula, along_row};
use knightlab_base::stop::Stop;
use knightlab_base::{Result, text};
pub use order::Order;
pub(super) use order::{DECK, DECK_SIZE};
pub use parse::CRITERIA;
pub(super) use phases::{MOST_PHASES, Phase, may_have_phases, phases};
pub(super) use schedule::{Schedule, Scheduler};
#[cfg(test)]
pub(super) use variable::formula_names;
pub(super) use variable::{Reads, SLOTS, SquareVariable, WalkVariable};

use super::stream::RandomDraw;
use super::{MoveSet, Position};
use crate::board::{Graph, Move, Square};

/// How a walk chooses its moves. It displays in one spelling, however it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(super) criteria: Vec<Criterion>,
    pub tie_break: TieBreak,
}

/// What chooses among the candidates that all the criteria keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreak {
    Random,
    /// The lowest move number.
    First,
    Order(Order),
    Scheduled(&'static Scheduler),
}

impl TieBreak {
    /// The order that it follows from the first move to the last, if there is one.
    pub(super) fn fixed_order(self) -> Option<Order> {
        match self {
            TieBreak::First => Some(Order::ASCENDING),
            TieBreak::Order(order) => Some(order),
            TieBreak::Random | TieBreak::Scheduled(_) => None,
        }
    }
}

impl Rule {
    /// The criteria after the first, if that is `degree`.
    #[inline(always)]
    pub(super) fn after_degree(&self) -> Option<&[Criterion]> {
        let (first, rest) = self.criteria.split_first()?;
        matches!(first, Criterion::BuiltIn(BuiltIn::Degree)).then_some(rest)
    }

    /// Refuses a graph that lacks what some criterion reads.
    pub fn require_readable(&self, graph: &Graph) -> Result<()> {
        let unreadable = |it: &&Criterion| graph.piece().is_none() && it.needs_geometry();
        let Some(criterion) = self.criteria.iter().find(unreadable) else { return Ok(()) };
        let purpose = format!("the criterion `{}`", text::excerpt(&criterion.to_string()));
        graph.require_geometry(&purpose).map(drop).map_err(|error| {
            error.fix("on a graph, use degree, the look-aheads, keep-home, step and first")
        })
    }

    /// Fails if a formula of position has no value on some square, whether or not a walk would ask.
    pub fn check_formulas(&self, graph: &Graph, stop: &Stop) -> Result<()> {
        check_formulas(&self.criteria, graph, stop)
    }

    /// The orders of a walk from `start`, unless its ties fall at random.
    pub(super) fn schedule(&self, graph: &Graph, start: Square) -> Option<Schedule> {
        if let TieBreak::Scheduled(scheduler) = self.tie_break {
            return Some((scheduler.schedule)(graph.frame(), start));
        }
        self.tie_break.fixed_order().map(|first| Schedule { first, switches: Vec::new() })
    }
}

pub(super) fn check_formulas(criteria: &[Criterion], graph: &Graph, stop: &Stop) -> Result<()> {
    for criterion in criteria {
        if let Dependence::Square(SquareCriterion::Formula(formula)) = criterion.dependence() {
            for (index, square) in graph.squares().enumerate() {
                stop.check_now_and_then(index as u64)?;
                formula.of_square(graph, square)?;
            }
        }
    }
    Ok(())
}

/// Those of the `candidates` that the `criteria` keep. None is asked once a single one is left.
#[inline(always)]
pub(super) fn narrow<M: MoveSet>(
    criteria: &[Criterion],
    position: &impl Position,
    mut candidates: M,
) -> Result<M> {
    for criterion in criteria {
        if !candidates.is_tie() {
            break;
        }
        candidates = criterion.keep(position, candidates)?;
    }
    Ok(candidates)
}

/// The move that a draw picks from `ties`, on a graph that has this many `moves`.
#[inline(always)]
pub(super) fn pick_at_random(moves: usize, ties: impl MoveSet, draw: RandomDraw) -> Option<Move> {
    if moves <= 8 {
        ties.first_in(DECK[draw.below(DECK_SIZE as u32) as usize])
    } else {
        let place = draw.below(ties.size() as u32);
        ties.into_iter().nth(place as usize)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = match self.tie_break {
            TieBreak::Scheduled(scheduler) => return f.write_str(scheduler.name),
            TieBreak::Random => "random".into(),
            TieBreak::First => "first".into(),
            TieBreak::Order(order) => format!("order:{order}"),
        };
        self.criteria.iter().try_for_each(|criterion| write!(f, "{criterion}+"))?;
        f.write_str(&last)
    }
}
