//! What rules a tour out without a search, and the wording of each reason.
//!
//! `knight` has the theorems for the knight on a whole board. `any_graph` has the arguments that
//! hold for every graph, and `structure` finds the facts that those rest on.

mod any_graph;
mod knight;
mod structure;

use std::fmt;

use knightlab_base::text;
pub(super) use structure::Structure;

/// A proof that there is no tour; it displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    // These are for the knight on a whole board.
    SingleSquare,
    Disconnected,
    OddSquareCount,
    MinorityColour,
    SideOfFour,
    InnerLine,
    NoOpenTour,
    NoClosedTour,

    // These hold for any graph.
    SeveralParts,
    TooFewSquares,
    /// One colour has this many more squares than the other.
    UnequalColours(u64),
    ScarceColour,
    DeadEnd,
    TwoDeadEnds,
    ThreeDeadEnds,
    SameEnds,
    /// The two ends are of one colour and should not be, or the reverse.
    EndColours {
        are_alike: bool,
    },
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Obstacle::SingleSquare => "a single square has no move to close a tour with",
            Obstacle::Disconnected => "the knight cannot reach every square of this board",
            Obstacle::OddSquareCount => {
                "every move changes colour, so a closed tour needs an even number of squares"
            }
            Obstacle::MinorityColour => {
                "every move changes colour and the corners' colour has one square more, \
                 so a tour must start and end on that colour"
            }
            Obstacle::SideOfFour => {
                "across a side of 4, the two outer lines lead only to the two inner ones, so a \
                 closed tour would alternate between them and meet outer squares of one colour only"
            }
            Obstacle::InnerLine => {
                "across a side of 4, the two outer lines lead only to the two inner ones, so a \
                 tour from an inner line would alternate between them and meet outer squares of \
                 one colour only"
            }
            Obstacle::NoOpenTour => {
                "3x3, 3x5, 3x6 and 4x4 have no tour (the theorem of Chia and Ong, 2005)"
            }
            Obstacle::NoClosedTour => {
                "3x4, 3x6 and 3x8 have no closed tour (the theorem of Schwenk, 1991)"
            }
            Obstacle::SeveralParts => "some squares cannot be reached from others",
            Obstacle::TooFewSquares => "a closed tour has at least 3 squares",
            Obstacle::UnequalColours(surplus) => {
                let more = text::counted(*surplus, "square");
                &format!("every move changes colour, and one colour has {more} more than the other")
            }
            Obstacle::ScarceColour => {
                "every move changes colour and one colour has one square more, \
                 so a tour must start and end on that colour"
            }
            Obstacle::DeadEnd => "a square has only one neighbour, and a closed tour needs two",
            Obstacle::TwoDeadEnds => {
                "two squares have only one neighbour each, so a tour must start and end on those"
            }
            Obstacle::ThreeDeadEnds => {
                "three or more squares have only one neighbour each, and a tour has only two ends"
            }
            Obstacle::SameEnds => {
                "a tour visits each square once, so it cannot end where it starts"
            }
            Obstacle::EndColours { are_alike: true } => {
                "every move changes colour and the number of moves is odd, \
                 so the two ends cannot have one colour"
            }
            Obstacle::EndColours { are_alike: false } => {
                "every move changes colour and the number of moves is even, \
                 so the two ends must have one colour"
            }
        };
        f.write_str(sentence)
    }
}
