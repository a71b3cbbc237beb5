//! The theorems that rule out a knight's tour of a whole board, and the wording of every obstacle.

use std::fmt;

use knightlab_base::named_enum;

use super::{Board, Shape, Square};

named_enum! {
    /// The sort of tour that is wanted.
    #[derive(Hash)]
    pub enum Goal {
        /// Any tour, whether or not it could be closed.
        Open = "open",
        /// A tour of three or more squares that ends a knight's move from its start.
        Closed = "closed",
    }
}

/// A proof that there is no tour; it displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    SingleSquare,
    Disconnected,
    OddSquareCount,
    MinorityColour,
    SideOfFour,
    InnerLine,
    NoOpenTour,
    NoClosedTour,
    // The rest hold for any graph.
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
        f.write_str(match self {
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
                "across a side of 4, the two outer lines lead only to the two inner ones, so a closed \
                 tour would alternate between them and meet outer squares of one colour only"
            }
            Obstacle::InnerLine => {
                "across a side of 4, the two outer lines lead only to the two inner ones, so a tour from \
                 an inner line would alternate between them and meet outer squares of one colour only"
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
                let more = knightlab_base::text::counted(*surplus, "square");
                return write!(f, "every move changes colour, and one colour has {more} more than the other");
            }
            Obstacle::ScarceColour => {
                "every move changes colour and one colour has one square more, \
                 so a tour must start and end on that colour"
            }
            Obstacle::SameEnds => "a tour visits each square once, so it cannot end where it starts",
Obstacle::EndColours { are_alike: true } => {
 "every move changes colour and the number of moves is odd, \
                 so the two ends cannot have one colour"
}
Obstacle::EndColours { are_alike: false } => {
 "every move changes colour and the number of moves is even, \
                 so the two ends must have one colour"
}
Obstacle::DeadEnd => "a square has only one neighbour, and a closed tour needs two",
            Obstacle::TwoDeadEnds => {
                "two squares have only one neighbour each, so a tour must start and end on those"
            }
            Obstacle::ThreeDeadEnds => {
                "three or more squares have only one neighbour each, and a tour has only two ends"
            }
        })
    }
}

impl Board {
    /// The theorem that rules out such a tour from every start.
    pub fn obstacle(self, goal: Goal) -> Option<Obstacle> {
        if self.square_count() == 1 {
            return (goal == Goal::Closed).then_some(Obstacle::SingleSquare);
        }
        if self.is_disconnected() {
            return Some(Obstacle::Disconnected);
        }
        let rectangle = self.as_rectangle();
        match goal {
            Goal::Closed if self.square_count() == 2 => Some(Obstacle::TooFewSquares),
            Goal::Closed if self.has_spare_square() => Some(Obstacle::OddSquareCount),
            Goal::Closed if self.sides_of_four().contains(&true) => Some(Obstacle::SideOfFour),
            Goal::Closed if matches!(rectangle, Some((3, 6 | 8))) => Some(Obstacle::NoClosedTour),
            Goal::Open if matches!(rectangle, Some((3, 5 | 6) | (4, 4))) => {
                Some(Obstacle::NoOpenTour)
            }
            _ => None,
        }
    }

    /// The theorem that rules out such a tour from `start`. A start with none is *viable*.
    pub fn obstacle_from(self, start: Square, goal: Goal) -> Option<Obstacle> {
        let mut across = self.sides_of_four().into_iter().zip([start.x, start.y, start.z]);
        self.obstacle(goal).or(if self.has_spare_square() && !start.has_corner_colour() {
            Some(Obstacle::MinorityColour)
        } else if across.any(|(four, line)| four && matches!(line, 2 | 3)) {
            Some(Obstacle::InnerLine)
        } else {
            None
        })
    }

    pub fn is_viable(self, start: Square, goal: Goal) -> bool {
        self.obstacle_from(start, goal).is_none()
    }

    /// The number of viable starts, without visiting them.
    pub fn viable_count(self, goal: Goal) -> usize {
        if self.obstacle(goal).is_some() {
            0
        } else if self.has_spare_square() || self.sides_of_four().contains(&true) {
            self.square_count().div_ceil(2)
        } else {
            self.square_count()
        }
    }

    /// Whether every move changes colour, which joining the ends of an odd side spoils.
    pub fn alternates_colours(self) -> bool {
        match self.shape {
            Shape::Rectangle | Shape::Box => true,
            Shape::Cylinder => self.width.is_multiple_of(2),
            Shape::Torus => self.width.is_multiple_of(2) && self.height.is_multiple_of(2),
        }
    }

    /// Whether colours alternate and the corners' colour has one square more than the other.
    fn has_spare_square(self) -> bool {
        self.alternates_colours() && !self.square_count().is_multiple_of(2)
    }

    /// Whether the side-4 argument holds across the width, the height and the depth.
    fn sides_of_four(self) -> [bool; 3] {
        if self.shape == Shape::Cylinder {
            return [false, self.height == 4 && self.alternates_colours(), false];
        }
        self.sides().map(|side| side == 4 && self.as_rectangle().is_some())
    }

    /// The shorter and longer side of a rectangle, or of a box that is a rectangle stood on edge.
    fn as_rectangle(self) -> Option<(u32, u32)> {
        let [thickness, shorter, longer] = self.sorted_sides();
        let unwrapped = matches!(self.shape, Shape::Rectangle | Shape::Box);
        (unwrapped && thickness == 1).then_some((shorter, longer))
    }

    /// The width, height and depth, in ascending order.
    pub fn sorted_sides(self) -> [u32; 3] {
        let mut sides = self.sides();
        sides.sort_unstable();
        sides
    }

    fn is_disconnected(self) -> bool {
        let sides = self.sorted_sides();
        match self.shape {
            // With one long side, a move shifts along it by 2. With none above 3, the centre has no move.
            Shape::Rectangle | Shape::Box => sides[1] <= 2 || sides[2] == 3,
            Shape::Cylinder => self.height == 1 || (self.height == 2 && self.alternates_colours()),
            Shape::Torus => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_boards() -> Vec<Board> {
        let mut list = crate::board::BoardList::default();
        for spelling in ["1..9x1..9", "1..9x1..9:cylinder", "1..6x1..6:torus", "1..5x1..5x2..5"] {
            list.add(spelling).unwrap();
        }
        list.into_boards()
    }

    #[test]
    fn the_count_of_viable_starts_is_the_number_that_are_viable() {
        for board in small_boards() {
            for goal in [Goal::Open, Goal::Closed] {
                let viable = board.squares().filter(|&start| board.is_viable(start, goal)).count();
                assert_eq!(board.viable_count(goal), viable, "{board} {goal}");
            }
        }
    }

    #[test]
    fn a_board_is_called_disconnected_exactly_when_a_flood_leaves_squares_out() {
        for board in small_boards() {
            let mut reached = vec![Square::CORNER];
            let mut next = 0;
            while let Some(&from) = reached.get(next) {
                let new: Vec<_> = board
                    .neighbours(from)
                    .map(|(_, to)| to)
                    .filter(|to| !reached.contains(to))
                    .collect();
                reached.extend(new);
                next += 1;
            }
            let called = board.obstacle(Goal::Open) == Some(Obstacle::Disconnected);
            assert_eq!(called, reached.len() < board.square_count(), "{board}");
        }
    }
}
