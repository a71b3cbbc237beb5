//! A user's expression as a criterion, and the variables that it may read.

use std::{array, fmt};

use super::Penalty;
use crate::board::{Board, Graph, Move, Square};
use crate::error::{Error, Result};
use crate::expr::{Number, Score};
use crate::named::named_enum;
use crate::walk::Position;

/// How much of a walk a criterion looks at. Each includes those before it, so a later one is
/// always right, and only makes the exact search slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::walk) enum Reads {
    /// Numbers of squares, which no symmetry of the board changes. A distance is not one: sliding
    /// round a wrapped board is a symmetry too.
    Counts,
    /// Places and directions too, as far as the start, the knight and the visited squares fix them.
    Coordinates,
    /// The move before too. Nothing earlier may be read: the exact search would not tell it apart.
    LastMove,
}

named_enum! {
    /// A variable that the board and the candidate's square decide.
    enum SquareVariable {
        X = "x",
        Y = "y",
        Z = "z",
        Width = "w",
        Height = "h",
        Depth = "d",
    }
}

named_enum! {
    /// A variable that the walk so far has a say in.
    enum WalkVariable {
        Degree = "degree",
        LookaheadSum = "lookahead_sum",
        LookaheadMin = "lookahead_min",
        Dx = "dx",
        Dy = "dy",
        Dz = "dz",
        LastDx = "last_dx",
        LastDy = "last_dy",
        LastDz = "last_dz",
        Step = "step",
        StartX = "start_x",
        StartY = "start_y",
        StartZ = "start_z",
    }
}

impl SquareVariable {
    #[inline(always)]
    fn value(self, board: Board, square: Square) -> i64 {
        match self {
            Self::X => square.x.into(),
            Self::Y => square.y.into(),
            Self::Z => square.z.into(),
            Self::Width => board.width().into(),
            Self::Height => board.height().into(),
            Self::Depth => board.depth().into(),
        }
    }

    fn reads(self) -> Reads {
        match self {
            Self::X | Self::Y | Self::Z => Reads::Coordinates,
            Self::Width | Self::Height | Self::Depth => Reads::Counts,
        }
    }
}

impl WalkVariable {
    #[inline(always)]
    fn value(self, position: &impl Position, by: Move) -> i64 {
        let last_step = || position.last_move().map_or([0; 3], |last| position.offset(last));
        match self {
            Self::Degree => position.degree(by).into(),
            Self::LookaheadSum => position.lookahead(by).sum.into(),
            Self::LookaheadMin => position.lookahead(by).min.into(),
            Self::Dx => position.offset(by)[0].into(),
            Self::Dy => position.offset(by)[1].into(),
            Self::Dz => position.offset(by)[2].into(),
            Self::LastDx => last_step()[0].into(),
            Self::LastDy => last_step()[1].into(),
            Self::LastDz => last_step()[2].into(),
            Self::Step => position.step().into(),
            Self::StartX => position.start().x.into(),
            Self::StartY => position.start().y.into(),
            Self::StartZ => position.start().z.into(),
        }
    }

    fn reads(self) -> Reads {
        match self {
            Self::Degree | Self::LookaheadSum | Self::LookaheadMin | Self::Step => Reads::Counts,
            Self::Dx | Self::Dy | Self::Dz => Reads::Coordinates,
            Self::StartX | Self::StartY | Self::StartZ => Reads::Coordinates,
            Self::LastDx | Self::LastDy | Self::LastDz => Reads::LastMove,
        }
    }
}

/// An expression's slots are those of the square's variables, and from this one on the walk's.
const FIRST_OF_WALK: usize = SquareVariable::ALL.len();

/// The name of the variable in each slot.
pub(in crate::walk) fn variable_names() -> Vec<&'static str> {
    [&SquareVariable::ALL.map(SquareVariable::name)[..], &WalkVariable::ALL.map(WalkVariable::name)]
        .concat()
}

/// `least(EXPR)` or `most(EXPR)`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::walk) struct Formula {
    score: Score,
    is_most: bool,
    /// Those that the score reads.
    walk_variables: Vec<WalkVariable>,
}

impl Formula {
    pub fn parse(source: &str, is_most: bool) -> Result<Formula> {
        let score = Score::parse(source, &variable_names())?;
        let places = score.slots().iter().filter_map(|slot| slot.checked_sub(FIRST_OF_WALK));
        let walk_variables = places.map(|place| WalkVariable::ALL[place]).collect();
        Ok(Formula { score, is_most, walk_variables })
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

    /// Like [`Formula::of_square`] for each square of a row, and several times as fast.
    pub fn of_row(&self, graph: &Graph, y: u32, penalties: &mut [Penalty]) -> Result<()> {
        const AT_ONCE: usize = 32;
        let (board, mut values) = (graph.frame(), [[0; AT_ONCE]; FIRST_OF_WALK]);
        let chunks = penalties[..board.width() as usize].chunks_mut(AT_ONCE);
        for (first, chunk) in (1..).step_by(AT_ONCE).zip(chunks) {
            let square = |index: usize| Square::new(first + index as u32, y);
            for variable in self.square_variables() {
                values[variable as usize] = array::from_fn(|at| variable.value(board, square(at)));
            }
            for (at, value) in self.score.eval_quickly(&values).take(chunk.len()).enumerate() {
                let quick = value.map(|value| Ok(self.penalty(value)));
                chunk[at] = quick.unwrap_or_else(|| self.of_square(graph, square(at)))?;
            }
        }
        Ok(())
    }

    pub fn of_move(&self, position: &impl Position, by: Move) -> Result<Penalty> {
        let (graph, square) = (position.graph(), position.target(by));
        let mut values = [0; FIRST_OF_WALK + WalkVariable::ALL.len()];
        for variable in SquareVariable::ALL {
            values[variable as usize] = variable.value(graph.frame(), square);
        }
        for &variable in &self.walk_variables {
            values[FIRST_OF_WALK + variable as usize] = variable.value(position, by);
        }
        self.evaluate(&values, graph, square)
    }

    #[inline]
    fn evaluate(&self, values: &[i64], graph: &Graph, square: Square) -> Result<Penalty> {
        self.score.eval(values).map(|value| self.penalty(value)).map_err(|fault| {
            let (score, square) = (&self.score, graph.name(square));
            Error::from(fault).within(format!("`{score}` has no value at {square} of {graph}"))
        })
    }

    #[inline]
    fn penalty(&self, value: Number) -> Penalty {
        if self.is_most { -Penalty::from(value) } else { value.into() }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", if self.is_most { "most" } else { "least" }, self.score)
    }
}
