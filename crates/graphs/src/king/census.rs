//! All that is counted on one board's king's graph, and how it compares with the formulas.

use std::collections::BTreeMap;
use std::fmt::Debug;

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum, text};
use serde::{Deserialize, Serialize};

use super::{Certificate, EdgeList, KingLayout, formula};
use crate::board::Board;

/// The most squares of a board whose graph is built. Indices then fit 32 bits, and coordinates 30.
const MAX_SQUARES: usize = 25_000_000;

/// Refuses a board whose graph is too large to build.
pub fn check_size(board: Board) -> Result<()> {
    if board.square_count() <= MAX_SQUARES {
        return Ok(());
    }
    let limit = text::grouped(MAX_SQUARES);
    Err(Error::new(format!("a graph is built for at most {limit} squares, and {board} has more"))
        .fix("use a smaller board; the largest square one is 5000x5000"))
}

/// Counts made on the graph and its drawings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KingCensus {
    pub vertices: u64,
    pub edges: u64,
    /// Whether king moves, the strong product of paths and touching squares gave the same edges.
    pub constructions_agree: bool,
    /// How many vertices have each degree.
    pub degrees: BTreeMap<u32, u64>,
    pub straight: u64,
    pub rerouted: Option<u64>,
    /// The crossings of [`KingLayout::best`], unless the board is too long for it.
    pub best: Option<u64>,
}

named_enum! {
    /// The grounds on which a crossing number is known, or is not.
    pub enum Basis {
        /// There is a drawing without crossings.
        Planar = "planar",
        /// The best drawing was counted, and an exhaustive search found none better.
        Certified = "certified",
        /// The published theorem.
        Theorem = "theorem",
        /// The best drawing may not be the best there is.
        UpperBound = "upper-bound",
    }
}

impl KingCensus {
    /// About the most bytes that [`KingCensus::of`] takes.
    pub fn memory(board: Board) -> u64 {
        160 * board.square_count() as u64
    }

    /// About how long [`KingCensus::of`] takes.
    pub fn seconds(board: Board) -> f64 {
        let squares = board.square_count() as f64;
        let nested = if KingLayout::Nested.fits(board) { 1e-8 * squares * squares } else { 0.0 };
        2e-5 + 1.4e-6 * squares + nested
    }

    /// `board` is a rectangle that passes [`check_size`].
    pub fn of(board: Board, stop: &Stop) -> Result<KingCensus> {
        let graph = EdgeList::of_king_moves(board, stop)?;
        let across = EdgeList::path(board.width());
        let up = EdgeList::path(board.height());
        let is_product = graph == across.strong_product(&up, stop)?;
        let is_map = graph == EdgeList::of_touching_squares(board, stop)?;
        let count = |layout: KingLayout| {
            layout.draw(board, &graph).map(|drawing| drawing.count_crossings(stop)).transpose()
        };
        let straight = count(KingLayout::Straight)?;
        let rerouted = count(KingLayout::Rerouted)?;
        Ok(KingCensus {
            vertices: graph.vertex_count() as u64,
            edges: graph.edges().len() as u64,
            constructions_agree: is_product && is_map,
            degrees: graph.degree_distribution(stop)?,
            straight: straight.expect("every board has a straight drawing"),
            rerouted,
            best: match KingLayout::best(board) {
                KingLayout::Straight => straight,
                KingLayout::Rerouted => rerouted,
                special => count(special)?,
            },
        })
    }

    /// The crossing number, if it is proved, and on what grounds.
    pub fn crossing_number(
        &self,
        board: Board,
        certificate: Option<Certificate>,
    ) -> (Option<u64>, Basis) {
        // The nested drawing of two files is planar at any length, though not drawn past its limit.
        if self.best.map_or(formula::sides(board).0 <= 2, |best| best == 0) {
            return (Some(0), Basis::Planar);
        }
        match (certificate, formula::theorem(board)) {
            (Some(Certificate { crossing_number }), _) => (Some(crossing_number), Basis::Certified),
            (None, Some(number)) => (Some(number), Basis::Theorem),
            (None, None) => (None, Basis::UpperBound),
        }
    }

    /// A sentence for each count that is not what its formula says.
    pub fn disagreements(&self, board: Board, certificate: Option<Certificate>) -> Vec<String> {
        let certified = certificate.map(|certificate| certificate.crossing_number);
        [
            (!self.constructions_agree).then(|| "the three constructions differ".into()),
            differs::<u64>("vertices", self.vertices, board.square_count() as u64),
            differs::<u64>("edges", self.edges, formula::edges(board)),
            differs::<u64>("a square board's edges", self.edges, formula::square_edges(board)),
            differs::<&BTreeMap<_, _>>("degrees", &self.degrees, &formula::degrees(board)),
            differs::<u64>("straight crossings", self.straight, formula::straight_crossings(board)),
            differs::<u64>("rerouted crossings", self.rerouted, formula::rerouted_crossings(board)),
            differs::<u64>("best crossings", self.best, formula::best_crossings(board)),
            differs::<u64>("crossing number", certified, self.best),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// A sentence, if there are both a count and an expectation and they are unequal.
pub(super) fn differs<T: PartialEq + Debug>(
    what: &str,
    counted: impl Into<Option<T>>,
    expected: impl Into<Option<T>>,
) -> Option<String> {
    let counted = counted.into()?;
    let expected = expected.into()?;
    (counted != expected).then(|| format!("{what}: counted {counted:?}, but expected {expected:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn census(width: u32, height: u32) -> (Board, KingCensus) {
        let board = Board::rectangle(width, height).unwrap();
        (board, KingCensus::of(board, &Stop::default()).unwrap())
    }

    #[test]
    fn every_small_board_agrees_with_the_formulas() {
        for width in 1..=9 {
            for height in 1..=9 {
                let (board, census) = census(width, height);
                assert_eq!(census.disagreements(board, None), [""; 0], "{board}");
                assert_eq!(census.rerouted.is_some(), width.min(height) >= 3);
            }
        }
    }

    #[test]
    fn a_wrong_count_is_named() {
        let (board, right) = census(8, 8);
        let wrong = KingCensus { rerouted: Some(44), constructions_agree: false, ..right };
        assert_eq!(
            wrong.disagreements(board, None),
            ["the three constructions differ", "rerouted crossings: counted 44, but expected 45"]
        );
    }

    #[test]
    fn only_a_proved_crossing_number_is_given() {
        let known = |width, height| {
            let (board, census) = census(width, height);
            census.crossing_number(board, None)
        };
        assert_eq!([known(1, 9), known(3, 3), known(2, 2001)], [(Some(0), Basis::Planar); 3]);
        assert_eq!([known(3, 4), known(4, 4), known(2001, 3)], [(None, Basis::UpperBound); 3]);
        assert_eq!(known(5, 4), (Some(8), Basis::Theorem));
    }
}
