//! A user's expression as a criterion, and the variables that it may read.

use std::fmt;

use crate::board::{Board, Move, Square};
use crate::error::{Error, Result};
use crate::expr::{Number, Score};
use crate::walk::Position;

type Read = fn(&dyn Position, Move) -> i64;

/// The variables of position, in the order in which [`fixed_values`] gives them.
const FIXED: [&str; 6] = ["x", "y", "z", "w", "h", "d"];

/// The variables that change during a walk.
const CHANGING: [(&str, Read); 13] = [
    ("degree", |position, by| position.degree(by).into()),
    ("lookahead_sum", |position, by| position.lookahead(by).sum.into()),
    ("lookahead_min", |position, by| position.lookahead(by).min.into()),
    ("dx", |_, by| by.step()[0].into()),
    ("dy", |_, by| by.step()[1].into()),
    ("dz", |_, by| by.step()[2].into()),
    ("last_dx", |position, _| last_step(position)[0].into()),
    ("last_dy", |position, _| last_step(position)[1].into()),
    ("last_dz", |position, _| last_step(position)[2].into()),
    ("step", |position, _| position.step().into()),
    ("start_x", |position, _| position.start().x.into()),
    ("start_y", |position, _| position.start().y.into()),
    ("start_z", |position, _| position.start().z.into()),
];

fn fixed_values(board: Board, at: Square) -> [i64; FIXED.len()] {
    [at.x, at.y, at.z, board.width(), board.height(), board.depth()].map(i64::from)
}

fn last_step(position: &dyn Position) -> [i32; 3] {
    position.last_move().map_or([0; 3], Move::step)
}

/// The argument of `least` or `most`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::walk) struct Formula(Score);

impl Formula {
    pub fn parse(source: &str) -> Result<Formula> {
        let names: Vec<&str> = FIXED.into_iter().chain(CHANGING.map(|(name, _)| name)).collect();
        Score::parse(source, &names).map(Formula)
    }

    /// Whether it reads nothing that changes during a walk.
    pub fn is_fixed(&self) -> bool {
        self.0.slots().iter().all(|&slot| slot < FIXED.len())
    }

    pub fn sees_last_move(&self) -> bool {
        self.variables().any(|name| name.starts_with("last_"))
    }

    /// Whether it reads only numbers of squares, which no symmetry of the board changes.
    pub fn only_counts(&self) -> bool {
        const COUNTS: [&str; 7] =
            ["w", "h", "d", "degree", "lookahead_sum", "lookahead_min", "step"];
        self.variables().all(|name| COUNTS.contains(&name))
    }

    fn variables(&self) -> impl Iterator<Item = &'static str> {
        let name = |slot: usize| match slot.checked_sub(FIXED.len()) {
            Some(changing) => CHANGING[changing].0,
            None => FIXED[slot],
        };
        self.0.slots().iter().copied().map(name)
    }

    /// The value of a formula that [is fixed](Formula::is_fixed).
    #[inline]
    pub fn of_square(&self, board: Board, square: Square) -> Result<Number> {
        self.value(&fixed_values(board, square), board, square)
    }

    /// Like [`Formula::of_square`] for each square of a row, in turn, and several times as fast.
    pub fn of_row(&self, board: Board, y: u32, mut found: impl FnMut(usize, Number)) -> Result<()> {
        const AT_ONCE: usize = 32;
        let mut variables = fixed_values(board, Square::new(1, y)).map(|value| [value; AT_ONCE]);
        for first in (1..=board.width()).step_by(AT_ONCE) {
            variables[0] = std::array::from_fn(|index| i64::from(first) + index as i64);
            for (x, value) in (first..board.width() + 1).zip(self.0.eval_quickly(&variables)) {
                let value = value.map_or_else(|| self.of_square(board, Square::new(x, y)), Ok)?;
                found(x as usize - 1, value);
            }
        }
        Ok(())
    }

    pub fn of_move(&self, position: &dyn Position, by: Move) -> Result<Number> {
        let (board, square) = (position.board(), position.target(by));
        let mut values = [0; FIXED.len() + CHANGING.len()];
        values[..FIXED.len()].copy_from_slice(&fixed_values(board, square));
        for &slot in self.0.slots().iter().filter(|&&slot| slot >= FIXED.len()) {
            values[slot] = CHANGING[slot - FIXED.len()].1(position, by);
        }
        self.value(&values, board, square)
    }

    #[inline]
    fn value(&self, values: &[i64], board: Board, square: Square) -> Result<Number> {
        self.0.eval(values).map_err(|fault| {
            let square = board.name(square);
            Error::from(fault).within(format!("`{self}` has no value at {square} of {board}"))
        })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
