//! A sequence of squares.

use crate::board::{Board, Graph, Square};

/// Squares of one graph, in order. Nothing is promised of the steps until [`check`](super::check())
/// has seen them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SquarePath {
    graph: Graph,
    /// By [`Graph::index`], which takes a third of the memory of the squares themselves.
    indices: Vec<u32>,
}

impl SquarePath {
    /// The path through some squares, which must all be in the graph's frame.
    pub fn new(graph: impl Into<Graph>, squares: impl IntoIterator<Item = Square>) -> SquarePath {
        let graph = graph.into();
        let indices = squares.into_iter().map(|square| graph.index(square) as u32).collect();
        SquarePath { graph, indices }
    }

    /// The path through the squares with these [indices](Graph::index).
    pub fn from_indices(graph: impl Into<Graph>, indices: Vec<u32>) -> SquarePath {
        SquarePath { graph: graph.into(), indices }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The graph's [frame](Graph::frame).
    pub fn frame(&self) -> Board {
        self.graph.frame()
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    pub fn into_indices(self) -> Vec<u32> {
        self.indices
    }

    /// The number of squares, which is one more than the number of moves.
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn squares(&self) -> impl DoubleEndedIterator<Item = Square> + ExactSizeIterator + Clone {
        let frame = self.frame();
        self.indices.iter().map(move |&index| frame.square(index as usize))
    }

    /// The first square and the last.
    pub fn ends(&self) -> Option<[Square; 2]> {
        Some([self.squares().next()?, self.squares().next_back()?])
    }

    /// For each index of the graph, its position in the path from 1, or 0 if it is not visited.
    pub fn numbering(&self) -> Vec<u32> {
        let mut numbers = vec![0; self.graph.index_count()];
        for (number, &index) in (1..).zip(&self.indices) {
            numbers[index as usize] = number;
        }
        numbers
    }

    /// The same closed tour, begun at `start`.
    pub(super) fn begun_at(mut self, start: Square) -> SquarePath {
        let start = self.graph.index(start) as u32;
        let position = self.indices.iter().position(|&index| index == start);
        self.indices.rotate_left(position.expect("a tour has every square"));
        self
    }
}
