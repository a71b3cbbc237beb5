//! Writing the moves of a route as vectors, such as `34(1,2) + (2,-1) + 31(2,1)`.
//!
//! Each term is a *leg*: one move, made several times.

use knightlab_graphs::board::{Graph, Piece, Step};
use knightlab_graphs::distance::Leg;

/// What is needed to write the moves of one piece on one shape of board.
pub(super) struct VectorNotation<'a> {
    /// The step of each move.
    steps: &'a [Step],
    /// The number of coordinates that are written.
    axes: usize,
}

impl VectorNotation<'_> {
    pub fn of(graph: &Graph) -> VectorNotation<'_> {
        let axes = if graph.frame().depth() > 1 { 3 } else { 2 };
        VectorNotation { steps: graph.steps(), axes }
    }

    /// The notation for the knight on a flat board of any size.
    pub fn of_flat_knight() -> VectorNotation<'static> {
        let is_box = false;
        VectorNotation { steps: Piece::knight().steps(is_box), axes: 2 }
    }

    /// One leg, such as `34(1,2)`.
    pub fn term(&self, leg: &Leg) -> String {
        let coordinates = self.steps[leg.by.index()].map(|along| along.to_string());
        let step = coordinates[..self.axes].join(",");
        if leg.times == 1 { format!("({step})") } else { format!("{}({step})", leg.times) }
    }

    /// The sum of the legs, with one term for each different move.
    pub fn sum(&self, legs: &[Leg]) -> String {
        let totals = Leg::totals(legs.iter().copied());
        let terms: Vec<String> = totals.iter().map(|leg| self.term(leg)).collect();
        if terms.is_empty() { "0".into() } else { terms.join(" + ") }
    }
}
