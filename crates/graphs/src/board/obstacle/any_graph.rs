//! The arguments against a tour that hold for any graph: disconnection, colours and dead ends.
//!
//! For the knight on a whole board, each method here defers to the knight's stronger theorems.

use super::Obstacle;
use crate::board::{Goal, Graph, Square};

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Graph {
    /// Whether a square has the colour of the corner, if every move changes colour. Only a
    /// connected graph is coloured.
    pub(crate) fn has_corner_colour(&self, square: Square) -> Option<bool> {
        if let Some(board) = self.knight_board() {
            return board.alternates_colours().then(|| square.has_corner_colour());
        }
        let colours = self.structure().colours.as_ref()?;
        match colours.is_like_corner.get(self.index(square)) {
            Some(&is_like_corner) => Some(is_like_corner),
            None => Some(square.has_corner_colour()),
        }
    }

    /// How many more squares have the corner's colour than the other; 0 if there are no colours.
    fn colour_surplus(&self) -> i64 {
        self.structure().colours.as_ref().map_or(0, |colours| colours.surplus)
    }

    /// The argument that rules out such a tour from every start.
    pub fn obstacle(&self, goal: Goal) -> Option<Obstacle> {
        if let Some(board) = self.knight_board() {
            return board.obstacle(goal);
        }
        if !self.structure().is_connected {
            return Some(Obstacle::SeveralParts);
        }
        let surplus = self.colour_surplus().unsigned_abs();
        let dead_ends = self.structure().dead_ends.len();
        match goal {
            Goal::Closed if !self.has_room_to_close() => Some(Obstacle::TooFewSquares),
            Goal::Closed if surplus > 0 => Some(Obstacle::UnequalColours(surplus)),
            Goal::Closed if dead_ends > 0 => Some(Obstacle::DeadEnd),
            Goal::Open if surplus > 1 => Some(Obstacle::UnequalColours(surplus)),
            Goal::Open if dead_ends > 2 => Some(Obstacle::ThreeDeadEnds),
            Goal::Open | Goal::Closed => None,
        }
    }

    /// The argument that rules out such a tour from `start`. A start with none is *viable*.
    pub fn obstacle_from(&self, start: Square, goal: Goal) -> Option<Obstacle> {
        if let Some(board) = self.knight_board() {
            return board.obstacle_from(start, goal);
        }
        if let Some(obstacle) = self.obstacle(goal) {
            return Some(obstacle);
        }
        let surplus = self.colour_surplus();
        if surplus != 0 && self.has_corner_colour(start) != Some(surplus > 0) {
            return Some(Obstacle::ScarceColour);
        }
        let dead_ends = &self.structure().dead_ends;
        if dead_ends.len() == 2 && !dead_ends.contains(&start) {
            return Some(Obstacle::TwoDeadEnds);
        }
        None
    }

    /// The argument that rules out a tour from one square to another.
    pub(crate) fn obstacle_between(&self, ends: [Square; 2]) -> Option<Obstacle> {
        let [start, end] = ends;
        let count = self.square_count();
        if (start == end) != (count == 1) {
            return Some(Obstacle::SameEnds);
        }
        if let Some(obstacle) = self.obstacle_from(start, Goal::Open) {
            return Some(obstacle);
        }
        if let Some(start_colour) = self.has_corner_colour(start) {
            let are_alike = self.has_corner_colour(end) == Some(start_colour);
            let must_be_alike = !count.is_multiple_of(2);
            if are_alike != must_be_alike {
                return Some(Obstacle::EndColours { are_alike });
            }
        }
        self.obstacle_from(end, Goal::Open)
    }

    pub fn is_viable(&self, start: Square, goal: Goal) -> bool {
        self.obstacle_from(start, goal).is_none()
    }

    /// The number of viable starts, without visiting them.
    pub fn viable_count(&self, goal: Goal) -> usize {
        if let Some(board) = self.knight_board() {
            return board.viable_count(goal);
        }
        let dead_ends = &self.structure().dead_ends;
        if self.obstacle(goal).is_some() {
            0
        } else if dead_ends.len() == 2 {
            dead_ends.iter().filter(|&&end| self.is_viable(end, goal)).count()
        } else if self.colour_surplus() != 0 {
            self.square_count().div_ceil(2)
        } else {
            self.square_count()
        }
    }
}
