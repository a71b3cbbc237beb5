//! How one block hangs on another.
//!
//! The parent's path makes a certain move out of one corner, the *socket*. The child's path runs
//! between two squares, the *plug*, each a knight's move from one end of the socket. Going from `A`
//! to `a`, through the child to `b` and back to `B`, in place of the move from `A` to `B`, takes in
//! the whole child:
//!
//! ```text
//!   . B . | a . .
//!   . . . | b . .
//!   . . A | . . .
//! ```

use super::partition::{Direction, Triple};
use crate::board::Square;

/// A point in the picture: squares to the right of the cut, from 0, and up from `A`.
type JointPoint = (i64, u32);

const SOCKET: [JointPoint; 2] = [(-1, 0), (-2, 2)];
const PLUG: [JointPoint; 2] = [(0, 2), (0, 1)];
/// For a [`Cover::Half`], and for tubes so thin that `a` and `b` would be one square.
const SLANTED_PLUG: [JointPoint; 2] = [(1, 1), (0, 3)];

/// The squares that a child's path covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cover {
    Whole,
    /// The whole of a block whose top and bottom, in the picture, are joined.
    Tube,
    /// Across a side of 4, the outer squares of one colour with the inner squares of the other. A
    /// tour crosses between the two halves only once, so a child has a path for each, and the
    /// second is the first upside down.
    Half {
        upside_down: bool,
    },
}

/// The cut between two blocks, seen from one of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub direction: Direction,
    pub cover: Cover,
    /// The axis that runs up the picture.
    pub up: usize,
    /// The sides of the block that it is seen from.
    pub sides: Triple,
}

impl Joint {
    /// `A` and `B` among the squares of the parent.
    pub fn socket(self) -> [Square; 2] {
        let length = i64::from(self.sides[self.direction.axis]);
        SOCKET.map(|(right, up)| square(self.locate((right + length, up))))
    }

    /// `A` and `B` as distances from the child's own corner 1,1, some of them negative.
    pub fn socket_from_child(self) -> [[i64; 3]; 2] {
        SOCKET.map(|point| self.locate(point))
    }

    /// `a` and `b` among the squares of the child.
    pub fn plug(self) -> [Square; 2] {
        let plug = if self.cover == Cover::Whole { PLUG } else { SLANTED_PLUG };
        plug.map(|point| square(self.locate(point)))
    }

    /// Whether the child's path visits this square of the child.
    pub fn covers(self, square: Square) -> bool {
        let half = |square: Square| {
            matches!([square.x, square.y, square.z][self.up], 2 | 3) == square.has_corner_colour()
        };
        !matches!(self.cover, Cover::Half { .. }) || half(square) == half(self.plug()[0])
    }

    fn locate(self, (right, up): JointPoint) -> [i64; 3] {
        let Direction { axis, forwards } = self.direction;
        let flipped = self.cover == Cover::Half { upside_down: true };
        std::array::from_fn(|along| {
            // A corner has room for few forced moves, so each direction is given another.
            let from_high_end = forwards == (along == (axis + 1) % 3);
            let (distance, from_high_end) = match along {
                _ if along == axis => (right, !forwards),
                _ if along == self.up => {
                    ((up % self.sides[along]).into(), from_high_end != flipped)
                }
                _ => (0, from_high_end),
            };
            if from_high_end { i64::from(self.sides[along]) - 1 - distance } else { distance }
        })
    }
}

fn square(distances: [i64; 3]) -> Square {
    let [x, y, z] = distances.map(|distance| distance as u32 + 1);
    Square { x, y, z }
}
