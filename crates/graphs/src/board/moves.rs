//! The knight's moves, and the graph that they make of a board.

use super::{Board, Piece, Shape, Square, Step};

/// A move, by its number. The knight's are 1 to 8 clockwise from (+1,+2) in the plane (x,y), then
/// the same pattern in (x,z) and in (y,z). Those of another piece are in the order of
/// [`Piece::steps`], and those of a file's graph lead to a vertex's neighbours in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u32);

impl Move {
    /// The steps (dx, dy) of the knight's moves 1 to 8.
    pub const FLAT: [(i32, i32); 8] =
        [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

    /// The move numbered `index + 1`.
    pub const fn from_index(index: usize) -> Move {
        Move(index as u32)
    }

    /// The move's number less one.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The step of the knight's move of this number.
    pub const fn knight_step(self) -> Step {
        let (first, second) = Move::FLAT[self.index() % Move::FLAT.len()];
        let plane = self.index() / Move::FLAT.len();
        match plane {
            0 => [first, second, 0],
            1 => [first, 0, second],
            _ => [0, first, second],
        }
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Board {
    /// The moves that this board's knight has, in ascending order.
    pub(crate) fn moves(self) -> impl Iterator<Item = Move> {
        let planes = if self.shape == Shape::Box { 3 } else { 1 };
        (0..planes * Move::FLAT.len()).map(Move::from_index)
    }

    /// Where a move lands, if on the board. On a small wrapped board that can be `from` itself.
    pub(crate) fn land(self, from: Square, by: Move) -> Option<Square> {
        self.shifted(from, by.knight_step())
    }

    /// Where any step lands, if on the board.
    #[inline(always)]
    pub(super) fn shifted(self, from: Square, step: Step) -> Option<Square> {
        let [dx, dy, dz] = step;
        let along = |coordinate: u32, step: i32, side: u32, wraps: bool| {
            let moved = i64::from(coordinate) - 1 + i64::from(step);
            if (0..i64::from(side)).contains(&moved) {
                Some(moved as u32 + 1)
            } else {
                wraps.then(|| moved.rem_euclid(side.into()) as u32 + 1)
            }
        };
        let [wraps_x, wraps_y, wraps_z] = self.wraps();
        Some(Square {
            x: along(from.x, dx, self.width, wraps_x)?,
            y: along(from.y, dy, self.height, wraps_y)?,
            z: along(from.z, dz, self.depth, wraps_z)?,
        })
    }

    /// Whether joining the edges may make two moves of a piece land on one square, or one go
    /// nowhere.
    #[inline]
    pub(super) fn moves_may_coincide(self, piece: &Piece) -> bool {
        self.wraps().contains(&true) && self.width.min(self.height) <= 2 * piece.reach()
    }

    /// The squares a knight's move away, each once, with the lowest move that reaches it.
    pub(crate) fn neighbours(self, from: Square) -> impl Iterator<Item = (Move, Square)> {
        let moves_may_coincide = self.moves_may_coincide(Piece::knight());
        self.moves().filter_map(move |by| {
            let to = self.land(from, by)?;
            let mut earlier = self.moves().take(by.index());
            let is_repeat = moves_may_coincide
                && (to == from || earlier.any(|other| self.land(from, other) == Some(to)));
            (!is_repeat).then_some((by, to))
        })
    }

    /// Whether a knight can move between two squares.
    pub fn adjacent(self, from: Square, to: Square) -> bool {
        from != to && self.moves().any(|by| self.land(from, by) == Some(to))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn degree(board: &str, square: &str) -> usize {
        board.parse::<Board>().unwrap().neighbours(square.parse().unwrap()).count()
    }

    #[test]
    fn each_shape_has_its_degrees() {
        assert_eq!(degree("8", "1,1"), 2);
        assert_eq!(degree("8x8:cylinder", "1,1"), 4);
        assert_eq!(degree("8x8:torus", "1,1"), 8);
        assert_eq!(degree("5x5x5", "3,3,3"), 24);
    }

    #[test]
    fn a_wrapped_graph_is_simple() {
        assert_eq!(degree("4x4:torus", "1,1"), 4);
        assert_eq!(degree("1x1:torus", "1,1"), 0);
    }
}
