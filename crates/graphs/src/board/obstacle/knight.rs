//! The theorems that rule out a knight's tour of a whole board.

use super::Obstacle;
use crate::board::{Board, Goal, Shape, Square};

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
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
        if let Some(obstacle) = self.obstacle(goal) {
            return Some(obstacle);
        }
        if self.has_spare_square() && !start.has_corner_colour() {
            return Some(Obstacle::MinorityColour);
        }
        let mut axes = self.sides_of_four().into_iter().zip([start.x, start.y, start.z]);
        let is_on_inner_line = axes.any(|(is_four, line)| is_four && matches!(line, 2 | 3));
        is_on_inner_line.then_some(Obstacle::InnerLine)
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
    pub(crate) fn alternates_colours(self) -> bool {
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

    /// Whether the argument of [`Obstacle::SideOfFour`] holds across the width, height and depth.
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
    pub(crate) fn sorted_sides(self) -> [u32; 3] {
        let mut sides = self.sides();
        sides.sort_unstable();
        sides
    }

    fn is_disconnected(self) -> bool {
        let [_, middle, longest] = self.sorted_sides();
        match self.shape {
            // If only one side is above 2, every move goes two squares along that side. If no side
            // is above 3, the centre has no move.
            Shape::Rectangle | Shape::Box => middle <= 2 || longest == 3,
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
            let is_called_disconnected = board.obstacle(Goal::Open) == Some(Obstacle::Disconnected);
            assert_eq!(is_called_disconnected, reached.len() < board.square_count(), "{board}");
        }
    }
}
