//! Rules: criteria that narrow the candidates down, and a way to break the ties that remain.
//!
//! A `criterion` is built in, is a `formula` over some `variable`s, or is `custom` Rust. It reads
//! a walk's `position` and keeps part of a `move_set`. Ties follow an `order` of the moves or a
//! `schedule` of orders. `parse` and `family` read rules from text, and `phases` simplifies them
//! for the kernels.

mod criterion;
mod custom;
mod family;
mod formula;
mod move_set;
mod order;
mod parse;
mod phases;
mod position;
mod schedule;
mod variable;

use std::fmt;

use knightlab_base::stop::Stop;
use knightlab_base::{Result, text};

pub(super) use self::criterion::{
    BuiltIn, Criterion, Dependence, Penalty, SquareCriterion, is_same_quadrant,
};
pub(super) use self::custom::RegisteredCriterion;
pub use self::custom::{Candidate, CustomCriterion, register_criterion};
pub use self::family::RuleFamily;
pub(super) use self::formula::{Extreme, FormulaCriterion, along_row, is_of_offset, starting_from};
pub(crate) use self::move_set::{MoveList, MoveSet, Moves};
pub use self::order::Order;
pub(super) use self::order::{DECK, DECK_SIZE};
pub use self::parse::CRITERIA;
pub(super) use self::phases::{MOST_PHASES, Phase, may_have_phases, phases};
pub(crate) use self::position::{Lookahead, Position};
pub(super) use self::schedule::{Schedule, Scheduler};
#[cfg(test)]
pub(super) use self::variable::formula_names;
pub(super) use self::variable::{Reads, SLOTS, SquareVariable, WalkVariable};
use super::stream::RandomDraw;
use crate::board::{Graph, Move, Square};

/// How a walk chooses its moves. It displays in one spelling, however it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Each is applied to the candidates that those before it have kept.
    pub(super) criteria: Vec<Criterion>,
    pub tie_break: TieBreak,
}

/// What chooses among the candidates that all the criteria keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreak {
    /// A uniformly random one.
    Random,
    /// The lowest move number.
    First,
    /// The earliest in this order.
    Order(Order),
    /// The earliest in an order that changes during the walk.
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
    pub(super) fn require_readable(&self, graph: &Graph) -> Result<()> {
        for criterion in &self.criteria {
            if graph.piece().is_none() && criterion.needs_geometry() {
                let purpose = format!("the criterion `{}`", text::excerpt(&criterion.to_string()));
                graph.require_geometry(&purpose).map_err(|error| {
                    error.fix("on a graph, use degree, the look-aheads, keep-home, step and first")
                })?;
            }
        }
        Ok(())
    }

    /// Fails if a formula of position has no value on some square, whether or not a walk would ask.
    pub(super) fn check_formulas(&self, graph: &Graph, stop: &Stop) -> Result<()> {
        check_formulas(&self.criteria, graph, stop)
    }

    /// The orders that break the ties of a walk from `start`, or `None` if they are broken at
    /// random.
    pub(super) fn schedule(&self, graph: &Graph, start: Square) -> Option<Schedule> {
        if let TieBreak::Scheduled(scheduler) = self.tie_break {
            return Some((scheduler.schedule)(graph.frame(), start));
        }
        self.tie_break.fixed_order().map(|first| Schedule { first, switches: Vec::new() })
    }
}

/// Fails if one of the `criteria` is a formula of position that has no value on some square.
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

/// Those of the `candidates` that the `criteria` keep. Once a single move is left, the later
/// criteria are not evaluated, and so cannot fail.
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

/// The move that a draw picks from `ties`, on a graph whose squares have at most `move_count`
/// moves. Both ways of picking are part of the promised random streams.
#[inline(always)]
pub(super) fn pick_at_random(
    move_count: usize,
    ties: impl MoveSet,
    draw: RandomDraw,
) -> Option<Move> {
    if move_count <= Order::LENGTH {
        ties.first_in(DECK[draw.below(DECK_SIZE as u32) as usize])
    } else {
        let index = draw.below(ties.size() as u32);
        ties.into_iter().nth(index as usize)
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
        for criterion in &self.criteria {
            write!(f, "{criterion}+")?;
        }
        f.write_str(&last)
    }
}
