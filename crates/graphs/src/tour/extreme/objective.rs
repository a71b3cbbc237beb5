//! What an extreme tour has the most or the fewest of, as pairs of edges.
//!
//! A crossing is a pair of edges. A turn is the lack of one: a square that is no end of the tour is a
//! turn unless it has two edges in line.

use std::fmt;

use knightlab_base::named_enum;
use rustc_hash::FxHashMap;

use crate::board::Square;
use crate::population::EdgePair;
use crate::tour::Measures;
use crate::tour::as_cycles::TourCycles;
use crate::tour::measure::cross;

named_enum! {
    /// Something that a tour has a number of.
    pub enum Quantity {
        Turns = "turns",
        Crossings = "crossings",
    }
}

named_enum! {
    pub enum Extreme {
        Fewest = "fewest",
        Most = "most",
    }
}

/// It displays as in "fewest turns".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Objective {
    pub extreme: Extreme,
    pub quantity: Quantity,
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.extreme, self.quantity)
    }
}

type Point = [i64; 2];

fn point(square: Square) -> Point {
    [square.x.into(), square.y.into()]
}

fn step(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

impl Objective {
    pub fn value(self, measures: Measures) -> u64 {
        match self.quantity {
            Quantity::Turns => measures.turns,
            Quantity::Crossings => measures.crossings,
        }
    }

    pub(super) fn wants_most_pairs(self) -> bool {
        (self.extreme == Extreme::Most) == (self.quantity == Quantity::Crossings)
    }

    /// A beam's reward of this `size`.
    pub(super) fn reward(self, size: f64) -> f64 {
        if self.wants_most_pairs() { size } else { -size }
    }

    /// The range of the sizes of a reward that have given the best tours of the knight.
    pub(super) fn reward_sizes(self) -> [f64; 2] {
        match self.quantity {
            Quantity::Turns => [1.5, 4.0],
            Quantity::Crossings => [0.5, 1.5],
        }
    }

    /// The number of pairs in a tour with these `measures`.
    pub(super) fn pair_count(self, measures: Measures, cycles: &TourCycles) -> u32 {
        let end_count = if cycles.is_closed() { 0 } else { 2 };
        match self.quantity {
            Quantity::Turns => {
                (cycles.joined.squares.len() as u64 - end_count - measures.turns) as u32
            }
            Quantity::Crossings => measures.crossings as u32,
        }
    }

    /// All the pairs of a flat board.
    pub(super) fn pairs(self, cycles: &TourCycles) -> Vec<EdgePair> {
        let points: Vec<Point> = cycles.joined.squares.iter().copied().map(point).collect();
        let vertices: FxHashMap<Point, u32> = points.iter().copied().zip(0..).collect();
        let graph = cycles.graph().adjacency();
        let span = 2 * i64::from(cycles.graph().piece().map_or(0, |piece| piece.reach()));
        let step_of = |[from, to]: [u32; 2]| step(points[from as usize], points[to as usize]);
        let edges_from = |from: u32| {
            graph.neighbours(from).iter().filter(move |&&to| to > from).map(move |&to| [from, to])
        };

        let mut pairs = Vec::new();
        for edge in graph.edges() {
            let [from, to] = edge;
            if self.quantity == Quantity::Turns {
                let onward = edges_from(to).find(|&other| step_of(other) == step_of(edge));
                pairs.extend(onward.map(|other| [edge, other]));
                continue;
            }
            let [x, y] = points[from as usize];
            for offset in (0..=span).flat_map(|dy| (-span..=span).map(move |dx| [dx, dy])) {
                let nearby = vertices.get(&[x + offset[0], y + offset[1]]);
                let Some(&later) = nearby.filter(|&&vertex| vertex > from) else { continue };
                let crossing =
                    edges_from(later).filter(|&other| cross(step_of(edge), offset, step_of(other)));
                pairs.extend(crossing.map(|other| [edge, other]));
            }
        }
        pairs
    }
}
