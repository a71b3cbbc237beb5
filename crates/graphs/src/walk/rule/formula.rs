//! A user's expression as a criterion.

use std::{array, fmt};

use knightlab_base::expr::{Number, Score};
use knightlab_base::{Error, Result};

use super::Penalty;
use super::variable::{
    FIRST_OF_WALK, Reads, SHORTHANDS, SLOTS, SquareVariable, WalkVariable, variable_names,
};
use crate::board::{Board, Graph, Move, Square};
use crate::walk::Position;

/// `least(EXPR)` or `most(EXPR)`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::walk) struct Formula {
    pub score: Score,
    pub is_most: bool,
    /// Those that the score reads.
    walk_variables: Vec<WalkVariable>,
}

impl Formula {
    pub fn parse(source: &str, is_most: bool) -> Result<Formula> {
        Ok(Formula::new(Score::parse_with(source, &variable_names(), &SHORTHANDS)?, is_most))
    }

    pub fn new(score: Score, is_most: bool) -> Formula {
        let walk_variables = score.slots().iter().copied().filter_map(WalkVariable::in_slot);
        Formula { walk_variables: walk_variables.collect(), score, is_most }
    }

    /// Its score, with all that is the same everywhere on this board worked out.
    pub fn score_on(&self, board: Board) -> Score {
        self.score.given(|slot| {
            if slot == WalkVariable::StartZ.slot() && board.depth() == 1 {
                return Some(1);
            }
            let variable = *SquareVariable::ALL.get(slot)?;
            let is_fixed = variable.reads() == Reads::Counts
                || variable == SquareVariable::Z && board.depth() == 1;
            is_fixed.then(|| variable.value(board, Square::CORNER))
        })
    }

    /// `None` if the board and the square alone decide its value.
    pub fn reads(&self) -> Option<Reads> {
        let of_walk = self.walk_variables.iter().map(|variable| variable.reads()).max()?;
        Some(self.square_variables().map(SquareVariable::reads).fold(of_walk, Reads::max))
    }

    pub fn needs_geometry(&self) -> bool {
        self.square_variables().next().is_some() || self.reads() > Some(Reads::Counts)
    }

    fn square_variables(&self) -> impl Iterator<Item = SquareVariable> {
        self.score.slots().iter().filter_map(|&slot| SquareVariable::ALL.get(slot).copied())
    }

    /// Only for a formula that [reads](Formula::reads) nothing of the walk.
    #[inline]
    pub fn of_square(&self, graph: &Graph, square: Square) -> Result<Penalty> {
        let values = SquareVariable::ALL.map(|variable| variable.value(graph.frame(), square));
        self.evaluate(&values, graph, square)
    }

    /// Like [`Formula::of_square`] for each square of a row, and several times as fast. What it
    /// gives a hole means nothing.
    pub fn of_row(&self, graph: &Graph, y: u32, penalties: &mut [Penalty]) -> Result<()> {
        along_row(&self.score, graph.frame(), Square::new(1, y), |square, value| {
            penalties[square.x as usize - 1] = match value {
                Some(value) => self.penalty(value),
                None if graph.contains(square) => self.of_square(graph, square)?,
                None => Penalty::WORST,
            };
            Ok(())
        })
    }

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
        if self.is_most { -Penalty::from(value) } else { value.into() }
    }
}

/// Finds the value of a score of position on each square of the row that begins with `first`,
/// where it is not in doubt.
#[inline(always)]
pub(in crate::walk) fn along_row(
    score: &Score,
    board: Board,
    first: Square,
    mut found: impl FnMut(Square, Option<Number>) -> Result<()>,
) -> Result<()> {
    const AT_ONCE: usize = 32;
    let mut values = [[0; AT_ONCE]; FIRST_OF_WALK];
    for x in (1..=board.width()).step_by(AT_ONCE) {
        let square = |place: usize| Square { x: x + place as u32, ..first };
        for &slot in score.slots() {
            values[slot] = array::from_fn(|at| SquareVariable::ALL[slot].value(board, square(at)));
        }
        let count = (board.width() + 1 - x) as usize;
        for (place, value) in score.eval_quickly(&values).take(count).enumerate() {
            found(square(place), value)?;
        }
    }
    Ok(())
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", if self.is_most { "most" } else { "least" }, self.score)
    }
}
