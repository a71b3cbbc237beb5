//! The symmetries that a tour of a rectangle can have.

use std::iter;
use std::str::FromStr;

use knightlab_base::{Error, Result, named_enum, parse};

use super::{SquarePath, closure};
use crate::board::{Board, Goal, Graph, Square};

named_enum! {
    /// A way to turn or flip a rectangle that may leave a tour's moves where they were.
    ///
    /// A symmetry either shifts a closed tour along itself or reverses it. Reversing fixes just two
    /// places, each a square or the middle of a move. That rules out a mirror along a diagonal or a
    /// middle line of squares, so the only mirror lies between the halves of an even side.
    pub enum Symmetry {
        QuarterTurn = "quarter-turn",
        HalfTurn = "half-turn",
        Mirror = "mirror",
    }
}

impl Symmetry {
    /// Other pieces and shapes can have symmetries beside these, such as a mirror along a diagonal.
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
        let fits = self != Symmetry::QuarterTurn || board.width() == board.height();
        if !Symmetry::is_defined_on(tour.graph()) || !fits || tour.len() < 2 {
            return false;
        }
        let images = || tour.squares().map(|square| board.index(self.image(board, square)) as u32);
        let indices = tour.indices();
        if closure(tour) == Goal::Open {
            return images().eq(indices.iter().rev().copied());
        }
        let first = images().next();
        indices.iter().position(|&index| Some(index) == first).is_some_and(|place| {
            let (before, after) = indices.split_at(place);
            let (back, round) = indices.split_at(place + 1);
            images().eq(after.iter().chain(before).copied())
                || images().eq(round.iter().chain(back).rev().copied())
        })
    }

    pub(super) fn image(self, board: Board, Square { x, y, .. }: Square) -> Square {
        let left = board.width() + 1 - x;
        let down = board.height() + 1 - y;
        match self {
            Symmetry::QuarterTurn => Square::new(down, x),
            Symmetry::HalfTurn => Square::new(left, down),
            Symmetry::Mirror if board.width().is_multiple_of(2) => Square::new(left, y),
            Symmetry::Mirror => Square::new(x, down),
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
