//! The criteria, and how each scores a candidate.

use std::fmt;
use std::ops::Neg;

use super::custom::Registered;
use super::formula::Formula;
use crate::board::{Board, Move, Square};
use crate::error::Result;
use crate::expr::Number;
use crate::walk::{Moves, Position};

/// One way of preferring some candidates to others.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::walk) enum Criterion {
    Degree,
    LookaheadSum,
    LookaheadMin,
    FarFromStart,
    SameQuadrant,
    KeepHome,
    /// Depends on the candidate's square and on nothing that changes.
    Place(Place),
    Least(Formula),
    Most(Formula),
    Custom(Registered),
}

/// A criterion of position alone, which can be ranked once for a board.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::walk) enum Place {
    FarFromCentre,
    NearEdge,
    NearCorner,
    Least(Formula),
    Most(Formula),
}

/// The criteria that take no argument.
pub(super) const NAMED: [(&str, &Criterion); 9] = [
    ("degree", &Criterion::Degree),
    ("lookahead-sum", &Criterion::LookaheadSum),
    ("lookahead-min", &Criterion::LookaheadMin),
    ("far-from-centre", &Criterion::Place(Place::FarFromCentre)),
    ("near-edge", &Criterion::Place(Place::NearEdge)),
    ("near-corner", &Criterion::Place(Place::NearCorner)),
    ("far-from-start", &Criterion::FarFromStart),
    ("same-quadrant", &Criterion::SameQuadrant),
    ("keep-home", &Criterion::KeepHome),
];

/// A candidate's score under one criterion. The lowest wins, and only equal values tie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::walk) struct Cost(i128);

impl Cost {
    pub const WORST: Cost = Cost(i128::MAX);

    fn of(value: impl Into<i128>) -> Cost {
        Cost(value.into())
    }
}

impl Neg for Cost {
    type Output = Cost;

    fn neg(self) -> Cost {
        Cost(-self.0)
    }
}

impl From<Number> for Cost {
    /// The nearest real decides, and then whatever an integer has beyond it.
    #[inline]
    fn from(number: Number) -> Cost {
        let real = number.real();
        let magnitude = i128::from(real.abs().to_bits()) << 32;
        let beyond = match number {
            Number::Integer(integer) => i128::from(integer) - real as i128,
            Number::Real(_) => 0,
        };
        Cost(if real < 0.0 { -magnitude } else { magnitude } + beyond)
    }
}

impl Criterion {
    /// Whether a score may depend on the move before.
    pub fn sees_last_move(&self) -> bool {
        match self {
            Criterion::Least(formula) | Criterion::Most(formula) => formula.sees_last_move(),
            Criterion::Custom(_) => true,
            Criterion::Degree
            | Criterion::LookaheadSum
            | Criterion::LookaheadMin
            | Criterion::FarFromStart
            | Criterion::SameQuadrant
            | Criterion::KeepHome
            | Criterion::Place(_) => false,
        }
    }

    /// Those of the `candidates` that score best.
    #[inline(always)]
    pub fn keep(&self, position: &impl Position, candidates: Moves) -> Result<Moves> {
        let (mut kept, mut best) = (Moves::default(), Cost::WORST);
        for by in candidates {
            let cost = self.cost(position, by)?;
            let earlier = if cost < best { 0 } else { kept.0 };
            kept = Moves(earlier | u32::from(cost <= best) << by.index());
            best = best.min(cost);
        }
        Ok(kept)
    }

    #[inline(always)]
    fn cost(&self, position: &impl Position, by: Move) -> Result<Cost> {
        Ok(match self {
            Criterion::Degree => Cost::of(position.degree(by)),
            Criterion::LookaheadSum => Cost::of(position.lookahead(by).sum),
            Criterion::LookaheadMin => Cost::of(position.lookahead(by).min),
            Criterion::FarFromStart => {
                let (to, start) = (position.target(by), position.start());
                -squared([to.x.abs_diff(start.x), to.y.abs_diff(start.y), to.z.abs_diff(start.z)])
            }
            Criterion::SameQuadrant => {
                let board = position.board();
                Cost::of(quadrant(board, position.target(by)) != quadrant(board, position.knight()))
            }
            Criterion::KeepHome => Cost::of(position.is_way_home(by) && position.ways_home() == 1),
            Criterion::Place(place) => place.cost(position.board(), position.target(by))?,
            Criterion::Least(formula) => formula.of_move(position, by)?.into(),
            Criterion::Most(formula) => -Cost::from(formula.of_move(position, by)?),
            Criterion::Custom(custom) => custom.score(position, by)?.into(),
        })
    }
}

impl Place {
    /// Gives the first of `costs` those of a row of a flat board.
    pub fn cost_row(&self, board: Board, y: u32, costs: &mut [Cost]) -> Result<()> {
        match self {
            Place::Least(formula) => formula.of_row(board, y, |at, value| costs[at] = value.into()),
            Place::Most(formula) => {
                formula.of_row(board, y, |at, value| costs[at] = -Cost::from(value))
            }
            _ => (1..board.width() + 1).zip(costs).try_for_each(|(x, cost)| {
                *cost = self.cost(board, Square::new(x, y))?;
                Ok(())
            }),
        }
    }

    #[inline(always)]
    pub fn cost(&self, board: Board, square: Square) -> Result<Cost> {
        let axes =
            [(square.x, board.width()), (square.y, board.height()), (square.z, board.depth())];
        let to_edges = axes.map(|(at, side)| (at - 1).min(side - at));
        Ok(match self {
            // Doubled, so that the centre of an even side is whole.
            Place::FarFromCentre => -squared(axes.map(|(at, side)| (2 * at).abs_diff(side + 1))),
            Place::NearEdge if board.depth() == 1 => Cost::of(to_edges[0].min(to_edges[1])),
            Place::NearEdge => Cost::of(to_edges[0].min(to_edges[1]).min(to_edges[2])),
            Place::NearCorner => squared(to_edges),
            Place::Least(formula) => formula.of_square(board, square)?.into(),
            Place::Most(formula) => -Cost::from(formula.of_square(board, square)?),
        })
    }
}

/// Whether a square is in the left half, and whether in the lower.
pub(in crate::walk) fn quadrant(board: Board, square: Square) -> (bool, bool) {
    (square.x <= board.centre().x, square.y <= board.centre().y)
}

fn squared(distances: [u32; 3]) -> Cost {
    Cost::of(distances.map(|distance| u64::from(distance).pow(2)).iter().sum::<u64>())
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Criterion::Least(formula) | Criterion::Place(Place::Least(formula)) => {
                write!(f, "least({formula})")
            }
            Criterion::Most(formula) | Criterion::Place(Place::Most(formula)) => {
                write!(f, "most({formula})")
            }
            Criterion::Custom(custom) => custom.fmt(f),
            plain => {
                let named = NAMED.iter().find(|(_, criterion)| *criterion == plain);
                f.write_str(named.expect("every other criterion is in the list").0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
        fn costs_are_ordered_exactly_as_their_numbers(a in number(), b in number()) {
            prop_assert_eq!(Cost::from(a).cmp(&Cost::from(b)), a.cmp(&b));
        }
    }
}
