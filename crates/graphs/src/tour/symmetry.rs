//! The symmetries that a tour of a rectangle can have.

use std::iter;
use std::str::FromStr;

use knightlab_base::{Error, Result, named_enum, parse};

use super::{SquarePath, closure};
use crate::board::{Board, Goal, Graph, Square};

named_enum! {
    /// A way to turn or flip a rectangle that may leave a tour's moves where they were.
    ///
    /// A symmetry either shifts a closed tour along itself or reverses it. Reversing leaves just
    /// two points of the tour unchanged, each a square or the middle of a move. That rules out a
    /// mirror along a diagonal or a middle line of squares, so the only mirror lies between the
    /// halves of an even side.
    pub enum Symmetry {
        QuarterTurn = "quarter-turn",
        HalfTurn = "half-turn",
        Mirror = "mirror",
    }
}

impl Symmetry {
    /// Whether a graph is a knight's whole rectangle. Other pieces and shapes can have further
    /// symmetries, such as a mirror along a diagonal, so none is worked out for them.
    pub fn is_defined_on(graph: &Graph) -> bool {
        graph.knight_board().is_some_and(Board::is_rectangle)
    }

    /// The strongest symmetry of a tour: a quarter turn is tried before the half turn it implies.
    pub fn of(tour: &SquarePath) -> Option<Symmetry> {
        Symmetry::ALL.into_iter().find(|symmetry| symmetry.holds(tour))
    }

    /// Whether the tour's image is the tour itself, reversed or, if it is closed, shifted.
    pub(super) fn holds(self, tour: &SquarePath) -> bool {
        let board = tour.frame();
        let suits_board = self != Symmetry::QuarterTurn || board.width() == board.height();
        if !Symmetry::is_defined_on(tour.graph()) || !suits_board || tour.len() < 2 {
            return false;
        }
        let images = || tour.squares().map(|square| board.index(self.image(board, square)) as u32);
        let indices = tour.indices();
        if closure(tour) == Goal::Open {
            return images().eq(indices.iter().rev().copied());
        }

        // The image must be the tour read from the image of its start, one way or the other.
        let first_image = images().next();
        let Some(shift) = indices.iter().position(|&index| Some(index) == first_image) else {
            return false;
        };
        let forwards = indices[shift..].iter().chain(&indices[..shift]);
        let backwards = indices[shift + 1..].iter().chain(&indices[..=shift]).rev();
        images().eq(forwards.copied()) || images().eq(backwards.copied())
    }

    /// Where the turn or flip takes a square.
    pub(super) fn image(self, board: Board, square: Square) -> Square {
        let Square { x, y, .. } = square;
        let flipped_x = board.width() + 1 - x;
        let flipped_y = board.height() + 1 - y;
        match self {
            Symmetry::QuarterTurn => Square::new(flipped_y, x),
            Symmetry::HalfTurn => Square::new(flipped_x, flipped_y),
            Symmetry::Mirror if board.width().is_multiple_of(2) => Square::new(flipped_x, y),
            Symmetry::Mirror => Square::new(x, flipped_y),
        }
    }

    /// A move and its images.
    pub fn orbit(self, board: Board, ends: [Square; 2]) -> impl Iterator<Item = [Square; 2]> {
        let next = move |ends: &[Square; 2]| Some(ends.map(|end| self.image(board, end)));
        iter::successors(Some(ends), next).take(if self == Symmetry::QuarterTurn { 4 } else { 2 })
    }

    /// Why a rectangle that has closed tours has none with this symmetry, if colours show it.
    pub(super) fn obstacle(self, board: Board) -> Option<&'static str> {
        let squares = board.square_count();
        match self {
            Symmetry::QuarterTurn if board.width() != board.height() => {
                Some("only a square board can be given a quarter turn")
            }
            Symmetry::QuarterTurn if squares.is_multiple_of(8) => Some(
                "a quarter turn swaps the colours, so a quarter of the tour would be an odd number \
                 of moves; the side must be 6, 10, 14 and so on",
            ),
            Symmetry::Mirror if squares.is_multiple_of(4) => Some(
                "the mirror swaps the colours, so half the tour would be an odd number of moves; \
                 one side must be odd and the other 6, 10, 14 and so on",
            ),
            _ => None,
        }
    }

    /// The moves that every closed tour with this symmetry has.
    ///
    /// With one odd side a half turn swaps the colours, so it cannot shift the tour by an even
    /// number of moves. It must then reverse the tour, about the two moves through the centre.
    pub(super) fn forced_moves(self, board: Board) -> Vec<[Square; 2]> {
        let swaps_colours = (board.width() + board.height()) % 2 == 1;
        if self != Symmetry::HalfTurn || !swaps_colours || !board.square_count().is_multiple_of(4) {
            return Vec::new();
        }
        let with_images = board.squares().map(|square| [square, self.image(board, square)]);
        with_images.filter(|&[a, b]| a < b && board.adjacent(a, b)).collect()
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Symmetry> {
        parse::choice("symmetry", name, &Symmetry::NAMED)
    }
}
