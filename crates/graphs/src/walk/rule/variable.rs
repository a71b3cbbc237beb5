//! The variables that a formula may read.
//!
//! An expression finds the value of each variable at an index of an array, which is its *slot*.

use knightlab_base::named_enum;

use crate::board::{Board, Move, Square};
use crate::walk::Position;

/// How much of a walk a criterion looks at. Each includes those before it, so a later one is
/// always right, and only makes the exact search slower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reads {
    /// Numbers of squares, which no symmetry of the board changes. A distance is not one: sliding
    /// along a wrapped board is a symmetry too.
    Counts,
    /// Also the coordinates and directions that follow from the start, the knight's square and the
    /// set of visited squares.
    Coordinates,
    /// Also the previous move. No criterion may read an earlier one, since the exact search merges
    /// positions that differ only in those.
    LastMove,
}

named_enum! {
    /// A variable that the board and the candidate's square decide.
    pub(crate) enum SquareVariable {
        X = "x",
        Y = "y",
        Z = "z",
        Width = "w",
        Height = "h",
        Depth = "d",
    }
}

named_enum! {
    /// A variable that depends on the walk so far, or on the move.
    pub(crate) enum WalkVariable {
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
        Remaining = "remaining",
        StartX = "start_x",
        StartY = "start_y",
        StartZ = "start_z",
    }
}

impl SquareVariable {
    #[inline(always)]
    pub fn value(self, board: Board, square: Square) -> i64 {
        match self {
            Self::X => square.x.into(),
            Self::Y => square.y.into(),
            Self::Z => square.z.into(),
            Self::Width => board.width().into(),
            Self::Height => board.height().into(),
            Self::Depth => board.depth().into(),
        }
    }

    pub fn reads(self) -> Reads {
        match self {
            Self::X | Self::Y | Self::Z => Reads::Coordinates,
            Self::Width | Self::Height | Self::Depth => Reads::Counts,
        }
    }
}

impl WalkVariable {
    /// The variables that tell only how far the walk has got.
    pub const OF_PROGRESS: [Self; 2] = [Self::Step, Self::Remaining];

    /// The candidate move, along each axis.
    pub const OF_MOVE: [Self; 3] = [Self::Dx, Self::Dy, Self::Dz];

    /// The previous move, along each axis.
    pub const OF_LAST_MOVE: [Self; 3] = [Self::LastDx, Self::LastDy, Self::LastDz];

    pub fn slot(self) -> usize {
        FIRST_WALK_SLOT + self as usize
    }

    pub fn is_same_for_every_move(self) -> bool {
        matches!(self, Self::Step | Self::Remaining | Self::StartX | Self::StartY | Self::StartZ)
    }

    /// The variable in a slot, or `None` if that is a [`SquareVariable`]'s.
    pub fn in_slot(slot: usize) -> Option<WalkVariable> {
        slot.checked_sub(FIRST_WALK_SLOT).map(|index| WalkVariable::ALL[index])
    }

    #[inline(always)]
    pub fn value(self, position: &impl Position, by: Move) -> i64 {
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
            Self::Remaining => position.graph().square_count() as i64 - i64::from(position.step()),
            Self::StartX => position.start().x.into(),
            Self::StartY => position.start().y.into(),
            Self::StartZ => position.start().z.into(),
        }
    }

    pub fn reads(self) -> Reads {
        match self {
            Self::Degree | Self::LookaheadSum | Self::LookaheadMin => Reads::Counts,
            Self::Step | Self::Remaining => Reads::Counts,
            Self::Dx | Self::Dy | Self::Dz => Reads::Coordinates,
            Self::StartX | Self::StartY | Self::StartZ => Reads::Coordinates,
            Self::LastDx | Self::LastDy | Self::LastDz => Reads::LastMove,
        }
    }
}

/// The first slot of a [`WalkVariable`]. Those before it belong to the [`SquareVariable`]s.
pub(crate) const FIRST_WALK_SLOT: usize = SquareVariable::ALL.len();

/// The number of slots.
pub(crate) const SLOTS: usize = FIRST_WALK_SLOT + WalkVariable::ALL.len();

/// The name of the variable in each slot.
pub(crate) fn variable_names() -> Vec<&'static str> {
    let mut names = SquareVariable::ALL.map(SquareVariable::name).to_vec();
    names.extend(WalkVariable::ALL.map(WalkVariable::name));
    names
}

/// Names that stand for expressions in the variables.
pub(crate) const SHORTHANDS: [(&str, &str); 4] = [
    ("cx", "(w+1)/2"),
    ("cy", "(h+1)/2"),
    ("cz", "(d+1)/2"),
    ("from_start", "(x-start_x)^2+(y-start_y)^2+(z-start_z)^2"),
];

/// Every name that a formula may use.
pub(crate) fn formula_names() -> Vec<&'static str> {
    let mut names = variable_names();
    names.extend(SHORTHANDS.map(|(name, _)| name));
    names
}
