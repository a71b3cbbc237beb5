//! Boards, pieces and graphs: squares, the moves between them, and what rules a tour out.

mod adjacency;
pub(crate) mod drawing;
mod goal;
mod graph;
mod holes;
mod list;
mod moves;
mod obstacle;
mod piece;
mod random;
mod square;

mod starts;

#[cfg(test)]
mod testing;

use std::fmt;
use std::str::FromStr;

pub use adjacency::Adjacency;
pub use goal::Goal;
pub use graph::Graph;
pub(crate) use graph::Meaning;
use knightlab_base::random::SplitMix;
use knightlab_base::{Error, Result, text};
pub use list::{BoardList, MAX_BOARDS};
pub(crate) use moves::Move;
pub use obstacle::Obstacle;
pub use piece::{PIECES, Piece, Step};
pub use random::{Instance, RandomFamily, RandomModel};
pub use square::Square;

pub use starts::{StartList, StartMemory, Starts};
#[cfg(test)]
pub(crate) use testing::{
    any_graph, any_graph_with_fixed_edges, any_piece_on_a_board, directed_tours, graph,
};

/// The most squares that a board may have.
const MAX_SQUARES: u64 = 1_000_000_000;

/// How a board's edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Rectangle,
    /// The left edge is joined to the right.
    Cylinder,
    /// Both pairs of edges are joined.
    Torus,
    /// Two or more layers.
    Box,
}

/// A rectangle, cylinder, torus or three-dimensional box of squares.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// let board: knightlab::Board = "8x4:torus".parse()?;
/// assert_eq!((board.width(), board.height(), board.square_count()), (8, 4, 32));
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    shape: Shape,
    width: u32,
    height: u32,
    depth: u32,
}

impl Board {
    /// A flat board.
    ///
    /// # Errors
    /// If a side is 0, or there would be more than 10^9 squares.
    pub fn rectangle(width: u32, height: u32) -> Result<Board> {
        Board::new([width.into(), height.into(), 1], Shape::Rectangle)
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The number of layers: 1 unless the board is a box.
    pub fn depth(self) -> u32 {
        self.depth
    }

    /// The number of squares.
    pub fn square_count(self) -> usize {
        self.width as usize * self.height as usize * self.depth as usize
    }

    /// Every square: along each row, rows from the bottom, layer by layer.
    pub fn squares(self) -> impl ExactSizeIterator<Item = Square> + Clone {
        (0..self.square_count()).map(move |index| self.square(index))
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Board {
    /// A board with these sides along x, y and z. A box of one layer is made a rectangle, and a
    /// rectangle of several layers a box.
    pub fn new(sides: [u64; 3], shape: Shape) -> Result<Board> {
        if sides.contains(&0) {
            return Err(Error::new("a board's side cannot be 0").fix("the smallest board is 1x1"));
        }
        if sides.into_iter().fold(1, u64::saturating_mul) > MAX_SQUARES {
            let limit = text::grouped(MAX_SQUARES);
            return Err(Error::limit(format!("a board may have at most {limit} squares"))
                .fix("use a smaller board; no command takes a square one above 31622x31622"));
        }

        let [width, height, depth] = sides.map(|side| side as u32);
        let shape = match shape {
            Shape::Rectangle | Shape::Box if depth == 1 => Shape::Rectangle,
            Shape::Rectangle | Shape::Box => Shape::Box,
            Shape::Cylinder | Shape::Torus if depth == 1 => shape,
            Shape::Cylinder | Shape::Torus => {
                return Err(Error::new("a three-dimensional board cannot wrap")
                    .fix("give two sides, as in 8x8:torus, or leave out the shape"));
            }
        };
        Ok(Board { shape, width, height, depth })
    }

    /// The board's lengths along x, y and z.
    pub fn sides(self) -> [u32; 3] {
        [self.width, self.height, self.depth]
    }

    /// For each of x, y and z, whether the two ends of that side are joined.
    pub fn wraps(self) -> [bool; 3] {
        [matches!(self.shape, Shape::Cylinder | Shape::Torus), self.shape == Shape::Torus, false]
    }

    pub fn shape(self) -> Shape {
        self.shape
    }

    /// Whether it is flat, with no edges joined.
    pub fn is_rectangle(self) -> bool {
        self.shape == Shape::Rectangle
    }

    /// This board, or an error saying that `purpose` ("counting") works on rectangles only.
    pub fn require_rectangle(self, purpose: &str) -> Result<Board> {
        if self.is_rectangle() {
            return Ok(self);
        }
        Err(Error::new(format!("{purpose} works on flat rectangles only, and {self} is not one"))
            .fix(format!("use a board such as {}x{}", self.width, self.height)))
    }

    pub fn contains(self, square: Square) -> bool {
        (1..=self.width).contains(&square.x)
            && (1..=self.height).contains(&square.y)
            && (1..=self.depth).contains(&square.z)
    }

    /// `square`, or an error if it is off this board.
    pub fn require(self, square: Square) -> Result<Square> {
        if self.contains(square) {
            return Ok(square);
        }
        let first = self.name(Square::CORNER);
        let last = self.name(self.far_corner());
        Err(Error::new(format!("the square {square} is off the {self} board"))
            .fix(format!("its squares run from {first} to {last}")))
    }

    /// A square as this board spells it: `x,y`, or `x,y,z` on a box.
    pub fn name(self, square: Square) -> String {
        match self.shape {
            Shape::Box => format!("{},{},{}", square.x, square.y, square.z),
            _ => square.to_string(),
        }
    }

    /// The corner opposite 1,1.
    pub fn far_corner(self) -> Square {
        Square { x: self.width, y: self.height, z: self.depth }
    }

    /// The middle square, or the lowest of the middle ones.
    pub fn centre(self) -> Square {
        Square { x: self.width.div_ceil(2), y: self.height.div_ceil(2), z: self.depth.div_ceil(2) }
    }

    /// A square's index in [`Board::squares`]. For a square off the board the number means nothing.
    pub fn index(self, square: Square) -> usize {
        // The arithmetic wraps, because the library's callers may pass any square.
        let [x, y, z] =
            [square.x, square.y, square.z].map(|coordinate| (coordinate as usize).wrapping_sub(1));
        let row = z.wrapping_mul(self.height as usize).wrapping_add(y);
        row.wrapping_mul(self.width as usize).wrapping_add(x)
    }

    /// The inverse of [`Board::index`].
    pub fn square(self, index: usize) -> Square {
        let row = index as u32 / self.width;
        let x = index as u32 % self.width;
        Square { x: x + 1, y: row % self.height + 1, z: row / self.height + 1 }
    }

    /// The generator behind every random choice on this board. Users rely on it never changing.
    pub fn random(self, seed: u64) -> SplitMix {
        let joined_pairs_of_edges = match self.shape {
            Shape::Rectangle | Shape::Box => 0,
            Shape::Cylinder => 1,
            Shape::Torus => 2,
        };
        SplitMix::new(seed)
            .absorb(self.width.into())
            .absorb(self.height.into())
            .absorb(self.depth.into())
            .absorb(joined_pairs_of_edges)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)?;
        match self.shape {
            Shape::Rectangle => Ok(()),
            Shape::Cylinder => f.write_str(":cylinder"),
            Shape::Torus => f.write_str(":torus"),
            Shape::Box => write!(f, "x{}", self.depth),
        }
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Board> {
        list::parse_one(spelling)
    }
}
