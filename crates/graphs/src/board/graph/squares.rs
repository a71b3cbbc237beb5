//! A graph's squares: their indices, and how users name them.

use knightlab_base::{Error, Result, text};

use super::{Form, Graph};
use crate::board::Square;
use crate::board::holes::Holes;

impl Graph {
    #[inline]
    pub(super) fn holes(&self) -> Option<&Holes> {
        match &self.0.form {
            Form::Board { holes, .. } => holes.as_deref(),
            Form::File(_) => None,
        }
    }

    /// The length of a tour. Holes do not count.
    #[inline]
    pub fn square_count(&self) -> usize {
        self.index_count() - self.holes().map_or(0, Holes::count)
    }

    /// The length of a list by [`Graph::index`]. Holes count.
    #[inline]
    pub fn index_count(&self) -> usize {
        self.frame().square_count()
    }

    /// A square's place in its frame.
    #[inline]
    pub fn index(&self, square: Square) -> usize {
        self.frame().index(square)
    }

    /// The inverse of [`Graph::index`].
    #[inline]
    pub fn square(&self, index: usize) -> Square {
        self.frame().square(index)
    }

    #[inline]
    pub fn is_hole(&self, index: usize) -> bool {
        self.holes().is_some_and(|holes| holes.contains(index))
    }

    /// Every square, in the order of their indices.
    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + Clone {
        (0..self.index_count()).filter(|&at| !self.is_hole(at)).map(|at| self.square(at))
    }

    pub fn contains(&self, square: Square) -> bool {
        self.frame().contains(square) && !self.is_hole(self.index(square))
    }

    /// `square`, or an error if it is not one of these.
    pub fn require(&self, square: Square) -> Result<Square> {
        if self.contains(square) {
            return Ok(square);
        }
        let name = self.board_name();
        let count = self.square_count();
        Err(if self.piece().is_none() {
            Error::new(format!("{name} has no vertex {square}"))
                .fix(format!("vertex k is the square k,1, from 1,1 to {count},1"))
        } else if self.frame().contains(square) {
            Error::new(format!("{} is a hole of {name}", self.name(square)))
                .fix(format!("choose one of its squares, such as {}", self.name(self.corner())))
        } else {
            return self.frame().require(square);
        })
    }

    /// The first square, by rows from the bottom left.
    pub fn corner(&self) -> Square {
        self.squares().next().expect("a graph has a square")
    }

    /// The last square, by rows from the bottom left.
    pub fn far_corner(&self) -> Square {
        self.squares().next_back().expect("a graph has a square")
    }

    /// The centre of the frame, or an error if that is no square.
    pub fn centre(&self) -> Result<Square> {
        self.require_geometry("the start `centre`")?;
        self.require(self.frame().centre())
    }

    /// A square as options and tables spell it: `x,y`, or `x,y,z` on a box.
    pub fn name(&self, square: Square) -> String {
        self.frame().name(square)
    }

    /// What a file calls its vertices; none if they go by their numbers, or are a board's squares.
    pub fn vertex_names(&self) -> &[String] {
        match &self.0.form {
            Form::Board { .. } => &[],
            Form::File(vertices) => &vertices.names,
        }
    }

    /// What its file calls a vertex. The square of a board has no such name.
    pub fn vertex_name(&self, square: Square) -> Option<String> {
        let name = || self.vertex_names().get(self.index(square)).cloned();
        self.piece().is_none().then(|| name().unwrap_or_else(|| square.x.to_string()))
    }

    /// A square in a sentence: `2,3`, or `vertex 7`.
    pub fn describe(&self, square: Square) -> String {
        let vertex = |name: String| format!("vertex {}", text::excerpt(&name));
        self.vertex_name(square).map_or_else(|| self.name(square), vertex)
    }
}
