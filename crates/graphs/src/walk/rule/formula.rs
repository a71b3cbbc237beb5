//! A user's expression as a criterion.

use std::{array, fmt};

use knightlab_base::expr::{Number, Score};
use knightlab_base::{Error, Result};

use super::Penalty;
use super::variable::{
    FIRST_WALK_SLOT, Reads, SHORTHANDS, SLOTS, SquareVariable, WalkVariable, variable_names,
};
use crate::board::{Board, Graph, Move, Square};
use crate::walk::Position;

/// Which end of an expression's values a criterion prefers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Least,
    Most,
}

/// The criterion `least(EXPR)` or `most(EXPR)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FormulaCriterion {
    pub score: Score,
    pub extreme: Extreme,
    /// The variables of the walk that the score reads, so that no others need be worked out.
    walk_variables: Vec<WalkVariable>,
}

impl FormulaCriterion {
    pub fn parse(source: &str, extreme: Extreme) -> Result<FormulaCriterion> {
        Ok(FormulaCriterion::new(
            Score::parse_with(source, &variable_names(), &SHORTHANDS)?,
            extreme,
        ))
    }

    pub fn new(score: Score, extreme: Extreme) -> FormulaCriterion {
        let walk_variables = score.slots().iter().copied().filter_map(WalkVariable::in_slot);
        FormulaCriterion { walk_variables: walk_variables.collect(), score, extreme }
    }

    /// The score, with the variables that are constant on this board replaced by their values.
    pub fn score_on(&self, board: Board) -> Score {
        let is_flat = board.depth() == 1;
        self.score.given(|slot| {
            if is_flat && slot == WalkVariable::StartZ.slot() {
                return Some(1);
            }
            let variable = *SquareVariable::ALL.get(slot)?;
            let is_side = variable.reads() == Reads::Counts;
            let is_fixed = is_side || (is_flat && variable == SquareVariable::Z);
            is_fixed.then(|| variable.value(board, Square::CORNER))
        })
    }

    /// The same criterion as a formula of position on a board of offsets, on which every walk starts
    /// from `origin`. It is `None` unless the formula [reads only the offset](is_of_offset).
    pub fn of_offset(&self, origin: Square) -> Option<FormulaCriterion> {
        is_of_offset(&self.score)
            .then(|| FormulaCriterion::new(starting_from(&self.score, origin), self.extreme))
    }

    /// How much of the walk it looks at, or `None` if the board and the square alone decide its
    /// value. Such a formula is called a formula *of position*.
    pub fn reads(&self) -> Option<Reads> {
        let of_walk = self.walk_variables.iter().map(|variable| variable.reads()).max()?;
        Some(self.square_variables().map(SquareVariable::reads).fold(of_walk, Reads::max))
    }

    /// Whether it reads coordinates or sides, which a file's graph does not have.
    pub fn needs_geometry(&self) -> bool {
        self.square_variables().next().is_some() || self.reads() > Some(Reads::Counts)
    }

    fn square_variables(&self) -> impl Iterator<Item = SquareVariable> {
        self.score.slots().iter().filter_map(|&slot| SquareVariable::ALL.get(slot).copied())
    }

    /// The penalty of a square. The formula must read nothing of the walk.
    #[inline]
    pub fn of_square(&self, graph: &Graph, square: Square) -> Result<Penalty> {
        let values = SquareVariable::ALL.map(|variable| variable.value(graph.frame(), square));
        self.evaluate(&values, graph, square)
    }

    /// Writes the penalty of each square of row `y`, several times as fast as
    /// [`FormulaCriterion::of_square`] would. The penalty of a hole means nothing.
    pub fn of_row(&self, graph: &Graph, y: u32, penalties: &mut [Penalty]) -> Result<()> {
        along_row(&self.score, graph.frame(), Square::new(1, y), |square, value| {
            penalties[square.x as usize - 1] = match value {
                Some(value) => self.penalty(value),
                // The quick arithmetic could not vouch for the value.
                None if graph.contains(square) => self.of_square(graph, square)?,
                None => Penalty::WORST,
            };
            Ok(())
        })
    }

    /// The penalty of a move in a walk.
    pub fn of_move(&self, position: &impl Position, by: Move) -> Result<Penalty> {
        let graph = position.graph();
        let square = position.target(by);
        let mut values = [0; SLOTS];
        for variable in SquareVariable::ALL {
            values[variable as usize] = variable.value(graph.frame(), square);
        }
        for &variable in &self.walk_variables {
            values[variable.slot()] = variable.value(position, by);
        }
        self.evaluate(&values, graph, square)
    }

    #[inline]
    fn evaluate(&self, values: &[i64], graph: &Graph, square: Square) -> Result<Penalty> {
        self.score.eval(values).map(|value| self.penalty(value)).map_err(|fault| {
            let score = &self.score;
            let square = graph.name(square);
            Error::from(fault).within(format!("`{score}` has no value at {square} of {graph}"))
        })
    }

    #[inline]
    fn penalty(&self, value: Number) -> Penalty {
        match self.extreme {
            Extreme::Least => Penalty::from(value),
            Extreme::Most => -Penalty::from(value),
        }
    }
}

/// Whether a score on a flat board reads nothing but the candidate's *offset* from the start:
/// `x-start_x` and `y-start_y`, as `from_start` does.
pub(crate) fn is_of_offset(score: &Score) -> bool {
    score.reads_only_differences(&[
        [SquareVariable::X as usize, WalkVariable::StartX.slot()],
        [SquareVariable::Y as usize, WalkVariable::StartY.slot()],
    ])
}

/// A score on a flat board, for the walks from one `start`.
pub(crate) fn starting_from(score: &Score, start: Square) -> Score {
    score.given(|slot| match WalkVariable::in_slot(slot)? {
        WalkVariable::StartX => Some(start.x.into()),
        WalkVariable::StartY => Some(start.y.into()),
        _ => None,
    })
}

/// Evaluates a score of position on each square of the row that begins with `first`, many at a
/// time. `on_value` is given each value, or `None` where the quick arithmetic cannot vouch for it.
#[inline(always)]
pub(crate) fn along_row(
    score: &Score,
    board: Board,
    first: Square,
    mut on_value: impl FnMut(Square, Option<Number>) -> Result<()>,
) -> Result<()> {
    const AT_ONCE: usize = 32;
    let mut values = [[0; AT_ONCE]; FIRST_WALK_SLOT];
    for x in (1..=board.width()).step_by(AT_ONCE) {
        let square = |offset: usize| Square { x: x + offset as u32, ..first };
        for &slot in score.slots() {
            let variable = SquareVariable::ALL[slot];
            values[slot] = array::from_fn(|offset| variable.value(board, square(offset)));
        }
        let count = (board.width() + 1 - x) as usize;
        for (offset, value) in score.eval_quickly(&values).take(count).enumerate() {
            on_value(square(offset), value)?;
        }
    }
    Ok(())
}

impl fmt::Display for FormulaCriterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.extreme {
            Extreme::Least => write!(f, "least({})", self.score),
            Extreme::Most => write!(f, "most({})", self.score),
        }
    }
}
