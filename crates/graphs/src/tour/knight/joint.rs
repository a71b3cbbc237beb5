//! How the path of a block, the child, is spliced into that of its neighbour, the parent.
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

/// A square in the picture above.
#[derive(Clone, Copy)]
struct JointPoint {
    /// The column: 0 for the first to the right of the cut, and -1 for the first to its left.
    right: i64,
    /// The row: 0 for that of `A`.
    up: u32,
}

/// `A` and `B`.
const SOCKET: [JointPoint; 2] = [JointPoint { right: -1, up: 0 }, JointPoint { right: -2, up: 2 }];

/// `a` and `b`.
const PLUG: [JointPoint; 2] = [JointPoint { right: 0, up: 2 }, JointPoint { right: 0, up: 1 }];

/// The plug for a [`Cover::Half`], and for tubes so thin that `a` and `b` would be one square.
const SLANTED_PLUG: [JointPoint; 2] =
    [JointPoint { right: 1, up: 1 }, JointPoint { right: 0, up: 3 }];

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
    /// The way from the parent to the child, which is to the right in the picture.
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
        SOCKET.map(|point| {
            square_at(self.locate(JointPoint { right: point.right + length, ..point }))
        })
    }

    /// `A` and `B` as distances from the child's own corner 1,1, some of them negative.
    pub fn socket_from_child(self) -> [[i64; 3]; 2] {
        SOCKET.map(|point| self.locate(point))
    }

    /// `a` and `b` among the squares of the child.
    pub fn plug(self) -> [Square; 2] {
        let plug = if self.cover == Cover::Whole { PLUG } else { SLANTED_PLUG };
        plug.map(|point| square_at(self.locate(point)))
    }

    /// Whether the child's path visits this square of the child.
    pub fn covers(self, square: Square) -> bool {
        match self.cover {
            Cover::Whole | Cover::Tube => true,
            Cover::Half { .. } => {
                self.is_in_first_half(square) == self.is_in_first_half(self.plug()[0])
            }
        }
    }

    /// Tells apart the two halves of a [`Cover::Half`].
    fn is_in_first_half(self, square: Square) -> bool {
        let line = [square.x, square.y, square.z][self.up];
        let is_inner = matches!(line, 2 | 3);
        is_inner == square.has_corner_colour()
    }

    /// A point's distances along x, y and z from the corner 1,1 of a block that is right of the
    /// cut.
    fn locate(self, point: JointPoint) -> [i64; 3] {
        let Direction { axis: across, forwards } = self.direction;
        let is_upside_down = self.cover == Cover::Half { upside_down: true };
        std::array::from_fn(|axis| {
            // A corner has room for few forced moves, so each direction uses a different corner.
            let corner_is_high = forwards == (axis == (across + 1) % 3);
            let (distance, is_from_high_end) = if axis == across {
                (point.right, !forwards)
            } else if axis == self.up {
                ((point.up % self.sides[axis]).into(), corner_is_high != is_upside_down)
            } else {
                (0, corner_is_high)
            };
            if is_from_high_end { i64::from(self.sides[axis]) - 1 - distance } else { distance }
        })
    }
}

/// The square at these distances from the corner 1,1.
fn square_at(distances: [i64; 3]) -> Square {
    let [x, y, z] = distances.map(|distance| distance as u32 + 1);
    Square { x, y, z }
}
