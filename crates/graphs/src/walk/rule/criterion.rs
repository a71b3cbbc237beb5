//! The criteria, and how each scores a candidate.
//!
//! Every `match` on a criterion here names all its cases, so that a new one cannot be overlooked.
//! The walkers, the kernel and the exact search learn all they need from [`Criterion::dependence`].

use std::fmt;
use std::ops::Neg;

use knightlab_base::expr::Number;
use knightlab_base::{Result, named_enum};

use super::custom::RegisteredCriterion;
use super::formula::FormulaCriterion;
use super::variable::Reads;
use crate::board::{Board, Graph, Move, Square};
use crate::walk::{MoveSet, Position};

/// One way of preferring some candidates to others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Criterion {
    BuiltIn(BuiltIn),
    Formula(FormulaCriterion),
    Custom(RegisteredCriterion),
}

named_enum! {
    /// A criterion that takes no argument.
    pub(crate) enum BuiltIn {
        Degree = "degree",
        LookaheadSum = "lookahead-sum",
        LookaheadMin = "lookahead-min",
        FarFromCentre = "far-from-centre",
        NearEdge = "near-edge",
        NearCorner = "near-corner",
        FarFromStart = "far-from-start",
        SameQuadrant = "same-quadrant",
        KeepHome = "keep-home",
    }
}

/// What a criterion's scores depend on. That decides whether the kernel may rank them once for a
/// board, and which positions and symmetries the exact search may take to be alike.
pub(crate) enum Dependence<'a> {
    /// The candidate's square, and nothing that changes during a walk.
    Square(SquareCriterion<'a>),
    /// Whether the move leaves the knight's quadrant.
    Quadrant,
    /// The distance from the start, which ignores wrapping.
    DistanceFromStart,
    /// The walk so far.
    Walk(Reads),
}

/// A criterion that scores a square without a walk.
#[derive(Clone, Copy)]
pub(crate) enum SquareCriterion<'a> {
    FarFromCentre,
    NearEdge,
    NearCorner,
    Formula(&'a FormulaCriterion),
}

/// A candidate's score under one criterion. The lowest wins, and only equal values tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Penalty(i128);

impl Penalty {
    pub const WORST: Penalty = Penalty(i128::MAX);

    fn new(value: impl Into<i128>) -> Penalty {
        Penalty(value.into())
    }
}

impl Neg for Penalty {
    type Output = Penalty;

    fn neg(self) -> Penalty {
        Penalty(-self.0)
    }
}

impl From<Number> for Penalty {
    /// Keeps the order of the numbers exactly. The high bits are those of the nearest `f64`, whose
    /// bits are ordered as its magnitude is. The low bits hold what rounding took from a large
    /// integer, so that two integers with the same nearest `f64` still differ.
    #[inline]
    fn from(number: Number) -> Penalty {
        let real = number.real();
        let magnitude = i128::from(real.abs().to_bits()) << 32;
        let rounding_error = match number {
            Number::Integer(integer) => i128::from(integer) - real as i128,
            Number::Real(_) => 0,
        };
        let rounded = if real < 0.0 { -magnitude } else { magnitude };
        Penalty(rounded + rounding_error)
    }
}

impl BuiltIn {
    /// Describes the candidates that it keeps, for `knightlab list`.
    pub fn meaning(self) -> &'static str {
        match self {
            BuiltIn::Degree => "the fewest unvisited neighbours",
            BuiltIn::LookaheadSum => "the lowest sum of those neighbours' degrees",
            BuiltIn::LookaheadMin => "the lowest minimum of those neighbours' degrees",
            BuiltIn::FarFromCentre => "the farthest from the board's centre",
            BuiltIn::NearEdge => "the nearest to an edge",
            BuiltIn::NearCorner => "the nearest to a corner",
            BuiltIn::FarFromStart => "the farthest from the start",
            BuiltIn::SameQuadrant => "those in the knight's quadrant, if any",
            BuiltIn::KeepHome => "all but the start's last unvisited neighbour",
        }
    }

    fn dependence(self) -> Dependence<'static> {
        match self {
            BuiltIn::Degree | BuiltIn::LookaheadSum | BuiltIn::LookaheadMin | BuiltIn::KeepHome => {
                Dependence::Walk(Reads::Counts)
            }
            BuiltIn::FarFromCentre => Dependence::Square(SquareCriterion::FarFromCentre),
            BuiltIn::NearEdge => Dependence::Square(SquareCriterion::NearEdge),
            BuiltIn::NearCorner => Dependence::Square(SquareCriterion::NearCorner),
            BuiltIn::FarFromStart => Dependence::DistanceFromStart,
            BuiltIn::SameQuadrant => Dependence::Quadrant,
        }
    }

    #[inline(always)]
    fn penalty(self, position: &impl Position, by: Move) -> Result<Penalty> {
        let graph = position.graph();
        let to = || position.target(by);
        Ok(match self {
            BuiltIn::Degree => Penalty::new(position.degree(by)),
            BuiltIn::LookaheadSum => Penalty::new(position.lookahead(by).sum),
            BuiltIn::LookaheadMin => Penalty::new(position.lookahead(by).min),
            BuiltIn::FarFromCentre => SquareCriterion::FarFromCentre.penalty(graph, to())?,
            BuiltIn::NearEdge => SquareCriterion::NearEdge.penalty(graph, to())?,
            BuiltIn::NearCorner => SquareCriterion::NearCorner.penalty(graph, to())?,
            BuiltIn::FarFromStart => {
                let to = to();
                let start = position.start();
                -squared_length([
                    to.x.abs_diff(start.x),
                    to.y.abs_diff(start.y),
                    to.z.abs_diff(start.z),
                ])
            }
            BuiltIn::SameQuadrant => {
                Penalty::new(!is_same_quadrant(graph.frame(), to(), position.knight()))
            }
            BuiltIn::KeepHome => {
                Penalty::new(position.is_way_home(by) && position.ways_home() == 1)
            }
        })
    }
}

impl Criterion {
    pub fn dependence(&self) -> Dependence<'_> {
        match self {
            Criterion::BuiltIn(built_in) => built_in.dependence(),
            Criterion::Formula(formula) => match formula.reads() {
                Some(reads) => Dependence::Walk(reads),
                None => Dependence::Square(SquareCriterion::Formula(formula)),
            },
            // Nothing is known of it, so assume that it reads all that a `Candidate` offers.
            Criterion::Custom(_) => Dependence::Walk(Reads::LastMove),
        }
    }

    /// Whether it reads coordinates, which a file's graph does not have.
    pub fn needs_geometry(&self) -> bool {
        match self {
            Criterion::BuiltIn(_) => !matches!(self.dependence(), Dependence::Walk(Reads::Counts)),
            Criterion::Formula(formula) => formula.needs_geometry(),
            Criterion::Custom(custom) => custom.needs_geometry(),
        }
    }

    /// Those of the `candidates` that score best.
    #[inline(always)]
    pub fn keep<M: MoveSet>(&self, position: &impl Position, candidates: M) -> Result<M> {
        let worst = Penalty::WORST;
        match self {
            Criterion::BuiltIn(built_in) => candidates.lowest(
                worst,
                #[inline(always)]
                |by| built_in.penalty(position, by),
            ),
            Criterion::Formula(formula) => {
                candidates.lowest(worst, |by| formula.of_move(position, by))
            }
            Criterion::Custom(custom) => {
                candidates.lowest(worst, |by| custom.penalty(position, by))
            }
        }
    }
}

impl SquareCriterion<'_> {
    /// Writes the penalties of row `y` of a flat board to the beginning of `penalties`.
    pub fn penalise_row(self, graph: &Graph, y: u32, penalties: &mut [Penalty]) -> Result<()> {
        if let SquareCriterion::Formula(formula) = self {
            return formula.of_row(graph, y, penalties);
        }
        for (x, penalty) in (1..graph.frame().width() + 1).zip(penalties) {
            *penalty = self.penalty(graph, Square::new(x, y))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn penalty(self, graph: &Graph, square: Square) -> Result<Penalty> {
        let board = graph.frame();
        let axes =
            [(square.x, board.width()), (square.y, board.height()), (square.z, board.depth())];
        let to_edges = axes.map(|(coordinate, side)| (coordinate - 1).min(side - coordinate));
        Ok(match self {
            Self::FarFromCentre => {
                // The distances are doubled, so that the centre of an even side is whole.
                let to_centre = axes.map(|(coordinate, side)| (2 * coordinate).abs_diff(side + 1));
                -squared_length(to_centre)
            }
            Self::NearEdge if board.depth() == 1 => Penalty::new(to_edges[0].min(to_edges[1])),
            Self::NearEdge => Penalty::new(to_edges[0].min(to_edges[1]).min(to_edges[2])),
            Self::NearCorner => squared_length(to_edges),
            Self::Formula(formula) => formula.of_square(graph, square)?,
        })
    }
}

/// Whether two squares are in one quadrant. The middle of an odd side belongs to its lower half.
#[inline]
pub(crate) fn is_same_quadrant(board: Board, first: Square, second: Square) -> bool {
    let centre = board.centre();
    let quadrant = |square: Square| (square.x <= centre.x, square.y <= centre.y);
    quadrant(first) == quadrant(second)
}

/// The square of a Euclidean distance, given its parts along the axes.
fn squared_length(distances: [u32; 3]) -> Penalty {
    Penalty::new(distances.map(|distance| u64::from(distance).pow(2)).iter().sum::<u64>())
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Criterion::BuiltIn(built_in) => built_in.fmt(f),
            Criterion::Formula(formula) => formula.fmt(f),
            Criterion::Custom(custom) => custom.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Small floating-point numbers, and numbers near 0 or so large that neighbouring integers
    /// round to one `f64`.
    fn number() -> impl Strategy<Value = Number> {
        let near_2_to_60 = (-300..300i64, prop::sample::select(&[-1, 0, 1][..]))
            .prop_map(|(offset, sign)| sign * (1 << 60) + offset);
        prop_oneof![
            near_2_to_60.clone().prop_map(Number::Integer),
            near_2_to_60.prop_map(|integer| Number::Real(integer as f64)),
            (-300.0..300.0).prop_map(Number::Real),
        ]
    }

    proptest! {
        #[test]
        fn penalties_are_ordered_exactly_as_their_numbers(a in number(), b in number()) {
            prop_assert_eq!(Penalty::from(a).cmp(&Penalty::from(b)), a.cmp(&b));
        }
    }
}
