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
    Err(Error::limit(format!("a graph is built for at most {limit} squares, and {board} has more"))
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
    /// The crossings of the straight drawing.
    pub straight: u64,
    /// The crossings of the rerouted drawing, if the board has one.
    pub rerouted: Option<u64>,
    /// The crossings of [`KingLayout::best`], or `None` if the board is too long for it.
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
        const BYTES_PER_SQUARE: u64 = 160;
        BYTES_PER_SQUARE * board.square_count() as u64
    }

    /// About how long [`KingCensus::of`] takes.
    pub fn seconds(board: Board) -> f64 {
        let squares = board.square_count() as f64;
        // The edges of the nested drawing are long, so counting its crossings takes quadratic time.
        let nested = if KingLayout::Nested.fits(board) { 1e-8 * squares * squares } else { 0.0 };
        // The rest is a fixed time, and a time for each square.
        2e-5 + 1.4e-6 * squares + nested
    }

    /// Builds and counts the king's graph of `board`, a rectangle that passes [`check_size`].
    pub fn of(board: Board, stop: &Stop) -> Result<KingCensus> {
        let graph = EdgeList::of_king_moves(board, stop)?;
        let across = EdgeList::path(board.width());
        let up = EdgeList::path(board.height());
        let is_product = graph == across.strong_product(&up, stop)?;
        let is_map_graph = graph == EdgeList::of_touching_squares(board, stop)?;

        let crossings = |layout: KingLayout| -> Result<Option<u64>> {
            let Some(drawing) = layout.draw(board, &graph) else { return Ok(None) };
            Ok(Some(drawing.count_crossings(stop)?))
        };
        let straight = crossings(KingLayout::Straight)?;
        let rerouted = crossings(KingLayout::Rerouted)?;
        let best = match KingLayout::best(board) {
            KingLayout::Straight => straight,
            KingLayout::Rerouted => rerouted,
            other => crossings(other)?,
        };

        Ok(KingCensus {
            vertices: graph.vertex_count() as u64,
            edges: graph.edges().len() as u64,
            constructions_agree: is_product && is_map_graph,
            degrees: graph.degree_distribution(stop)?,
            straight: straight.expect("every board has a straight drawing"),
            rerouted,
            best,
        })
    }

    /// The crossing number, if it is proved, and on what grounds.
    pub fn crossing_number(
        &self,
        board: Board,
        certificate: Option<Certificate>,
    ) -> (Option<u64>, Basis) {
        let (shorter_side, _) = formula::sides(board);
        let is_planar = match self.best {
            Some(crossings) => crossings == 0,
            // The board is too long to draw nested, but that drawing of two files never crosses.
            None => shorter_side <= 2,
        };
        if is_planar {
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
        let mut checks = FormulaChecks::default();
        if !self.constructions_agree {
            checks.disagreements.push("the three constructions differ".into());
        }
        checks.compare("vertices", self.vertices, board.square_count() as u64);
        checks.compare("edges", self.edges, formula::edges(board));
        if let Some(expected) = formula::square_edges(board) {
            checks.compare("a square board's edges", self.edges, expected);
        }
        checks.compare("degrees", &self.degrees, &formula::degrees(board));

        checks.compare("straight crossings", self.straight, formula::straight_crossings(board));
        if let Some(counted) = self.rerouted
            && let Some(expected) = formula::rerouted_crossings(board)
        {
            checks.compare("rerouted crossings", counted, expected);
        }
        if let Some(best) = self.best {
            checks.compare("best crossings", best, formula::best_crossings(board));
            if let Some(certificate) = certificate {
                checks.compare("crossing number", certificate.crossing_number, best);
            }
        }
        checks.disagreements
    }
}

/// Comparisons of counts with what formulas say of them.
#[derive(Default)]
pub(super) struct FormulaChecks {
    /// A sentence for each count that differed.
    pub disagreements: Vec<String>,
}

impl FormulaChecks {
    pub fn compare<T: PartialEq + Debug>(&mut self, what: &str, counted: T, expected: T) {
        if counted != expected {
            self.disagreements
                .push(format!("{what}: counted {counted:?}, but expected {expected:?}"));
        }
    }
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
