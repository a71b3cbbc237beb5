//! Breadth-first search one square at a time, on any graph.

use crate::board::{Graph, Square};

/// A search outwards from one square, a level at a time. A level is the squares at one distance.
pub(super) struct QueueSearch {
    graph: Graph,
    /// A bit for each square, by its index.
    reached: Vec<u64>,
    /// The squares of the latest level.
    frontier: Vec<Square>,
}

impl QueueSearch {
    pub fn new(graph: &Graph, from: Square) -> QueueSearch {
        let reached = vec![0; graph.index_count().div_ceil(64)];
        let mut search = QueueSearch { graph: graph.clone(), reached, frontier: Vec::new() };
        search.reach(from);
        search
    }

    pub fn has_reached(&self, square: Square) -> bool {
        let index = self.graph.index(square);
        (self.reached[index / 64] >> (index % 64)) & 1 == 1
    }

    fn reach(&mut self, square: Square) {
        let index = self.graph.index(square);
        self.reached[index / 64] |= 1 << (index % 64);
        self.frontier.push(square);
    }

    /// Reaches the squares that are one move further away, and returns them.
    pub fn advance(&mut self) -> &[Square] {
        let graph = self.graph.clone();
        for from in std::mem::take(&mut self.frontier) {
            for (_, to) in graph.neighbours(from) {
                if !self.has_reached(to) {
                    self.reach(to);
                }
            }
        }
        &self.frontier
    }
}
