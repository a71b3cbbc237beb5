//! What a [`WalkPath`](super::WalkPath) remembers: every square, or only enough to walk on.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd};

use super::NumberedPath;

/// An integer that holds the number of a square's unvisited neighbours, plus
/// [`DegreeCell::VISITED`] if the square itself is visited.
pub(crate) trait DegreeCell: PrimInt + WrappingAdd + Into<u32> + 'static {
    /// The top bit, so that a visited square's cell is never the lowest.
    const VISITED: Self;
    /// The cell of a hole or of a missing move. It looks visited even after steps have changed it.
    const DUMMY: Self;

    /// The low bits of a number, so that adding those of -1 subtracts one.
    fn wrapping(number: i32) -> Self;
}

macro_rules! degree_cells {
    ($($type:ty),*) => {$(
        impl DegreeCell for $type {
            const VISITED: Self = 1 << (Self::BITS - 1);
            const DUMMY: Self = Self::VISITED + Self::VISITED / 2;

            #[inline(always)]
            fn wrapping(number: i32) -> Self {
                number.as_()
            }
        }
    )*};
}

degree_cells!(u8, u32);

/// A path's record of its squares, which are given by [`Graph::index`](crate::board::Graph::index).
pub(crate) trait Trail {
    /// The integer in which such a path keeps each square's degree.
    type Cell: DegreeCell;

    fn push(&mut self, square: u32);
    /// The number of its squares.
    fn length(&self) -> usize;
    fn start(&self) -> u32;
    fn end(&self) -> u32;
    /// The square before the last, or `None` if the path has only one.
    fn before_end(&self) -> Option<u32>;
}

impl Trail for NumberedPath {
    type Cell = u32;

    #[inline(always)]
    fn push(&mut self, square: u32) {
        NumberedPath::push(self, square);
    }

    #[inline(always)]
    fn length(&self) -> usize {
        self.squares().len()
    }

    #[inline(always)]
    fn start(&self) -> u32 {
        self.squares()[0]
    }

    #[inline(always)]
    fn end(&self) -> u32 {
        self.squares()[self.length() - 1]
    }

    fn before_end(&self) -> Option<u32> {
        self.squares().last_chunk().map(|&[before, _]| before)
    }
}

/// The ends of a path and its length. With it a path takes one byte a square, and is quick to copy.
#[derive(Clone, Copy, Default)]
pub(crate) struct EndsOnly {
    start: u32,
    before_end: u32,
    end: u32,
    length: usize,
}

impl EndsOnly {
    /// The most neighbours that a square may have, for its degree to fit in a byte's cell.
    pub const MOST_NEIGHBOURS: usize = u8::VISITED as usize - 1;
}

impl Trail for EndsOnly {
    type Cell = u8;

    #[inline(always)]
    fn push(&mut self, square: u32) {
        self.start = if self.length == 0 { square } else { self.start };
        self.before_end = self.end;
        self.end = square;
        self.length += 1;
    }

    #[inline(always)]
    fn length(&self) -> usize {
        self.length
    }

    #[inline(always)]
    fn start(&self) -> u32 {
        self.start
    }

    #[inline(always)]
    fn end(&self) -> u32 {
        self.end
    }

    fn before_end(&self) -> Option<u32> {
        (self.length > 1).then_some(self.before_end)
    }
}
