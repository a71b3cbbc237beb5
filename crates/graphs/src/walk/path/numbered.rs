//! A path whose tail can be reversed, which is Euler's method of giving it a new end.
//!
//! If the last square is a move from an earlier one, reversing all that follows the
//! earlier one gives a path through the same squares that ends elsewhere. The completion of a
//! given path chooses such reversals with a purpose. A rescue draws many more, at random, and so
//! uses a [`SegmentedPath`](super::segmented::SegmentedPath).

use super::table::MOVES_PER_CHUNK;
use crate::board::Graph;

/// A path that knows the step at which it visits each square. Squares are given by
/// [`Graph::index`], and the indices past the last, which stand for no square, are never visited.
#[derive(Clone)]
pub(crate) struct NumberedPath {
    squares: Vec<u32>,
    steps: Vec<u32>,
}

impl NumberedPath {
    pub fn new(graph: &Graph, squares: Vec<u32>) -> NumberedPath {
        let mut steps = vec![0; graph.index_count() + MOVES_PER_CHUNK];
        for (&square, step) in squares.iter().zip(1..) {
            steps[square as usize] = step;
        }
        NumberedPath { squares, steps }
    }

    pub fn squares(&self) -> &[u32] {
        &self.squares
    }

    /// The step at which each square is visited, from 1, or 0 if it is not.
    pub fn steps(&self) -> &[u32] {
        &self.steps
    }

    /// Removes every square, in time that grows with the graph.
    pub fn clear(&mut self) {
        self.squares.clear();
        self.steps.fill(0);
    }

    /// Makes room for a path of this length.
    pub fn reserve(&mut self, length: usize) {
        self.squares.reserve_exact(length - self.squares.len());
    }

    #[inline(always)]
    pub fn push(&mut self, square: u32) {
        self.squares.push(square);
        self.steps[square as usize] = self.squares.len() as u32;
    }

    /// Removes the last square and gives it, or gives `None` if at most `length` squares are left.
    #[inline(always)]
    pub fn pop_beyond(&mut self, length: usize) -> Option<u32> {
        if self.squares.len() <= length {
            return None;
        }
        let square = self.squares.pop()?;
        self.steps[square as usize] = 0;
        Some(square)
    }

    /// The indices in the path from which the tail can be reversed, given the `neighbours` of the
    /// last square. The square at such an index becomes the end.
    pub fn pivots(&self, neighbours: impl Iterator<Item = u32>) -> impl Iterator<Item = usize> {
        let steps = neighbours.map(|square| self.steps[square as usize] as usize);
        steps.filter(|&step| step != 0 && step < self.squares.len() - 1)
    }

    /// Reverses the squares from the index `pivot` to the end.
    pub fn reverse_from(&mut self, pivot: usize) {
        self.squares[pivot..].reverse();
        self.renumber_from(pivot);
    }

    /// Takes the same squares in another order, and leaves the old list in their place.
    pub fn reorder(&mut self, squares: &mut Vec<u32>) {
        std::mem::swap(&mut self.squares, squares);
        self.renumber_from(0);
    }

    fn renumber_from(&mut self, first: usize) {
        let steps = &mut self.steps[..];
        let mut step = first as u32;
        let mut renumber = |square: u32| {
            step += 1;
            steps[square as usize] = step;
        };
        // A loop over single squares is so short that its speed halves or doubles with where the
        // linker puts it, so this takes eight at a time.
        let (eights, rest) = self.squares[first..].as_chunks::<8>();
        for eight in eights {
            for &square in eight {
                renumber(square);
            }
        }
        for &square in rest {
            renumber(square);
        }
    }
}
