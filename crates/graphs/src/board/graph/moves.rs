//! The moves between a graph's squares.

use super::{Form, Graph};
use crate::board::{Adjacency, Move, Square, Step};

impl Graph {
    /// The step of each move in turn. A file's graph has none.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        self.piece().map_or(&[], |piece| piece.steps(self.frame().depth() > 1))
    }

    /// How many numbers its moves have: the piece's moves, or the highest degree of a file's graph.
    #[inline]
    pub fn move_count(&self) -> usize {
        match &self.0.form {
            Form::Board { .. } => self.steps().len(),
            Form::File(vertices) => vertices.highest_degree,
        }
    }

    /// Where a move lands, if on a square. On a small wrapped board that can be `from` itself.
    pub fn land(&self, from: Square, by: Move) -> Option<Square> {
        match self.listed_edges() {
            Some(edges) => Some(Square::new(edges.neighbours(from.x - 1).get(by.index())? + 1, 1)),
            None => (self.frame().shifted(from, self.steps()[by.index()]))
                .filter(|&to| self.holes().is_none_or(|holes| !holes.contains(self.index(to)))),
        }
    }

    /// The squares a move away, each once, under the lowest move that reaches it.
    #[inline]
    pub fn neighbours(&self, from: Square) -> impl Iterator<Item = (Move, Square)> {
        let frame = self.frame();
        let steps = self.steps();
        let holes = self.holes();
        let listed = self.listed_edges().map_or(&[][..], |edges| edges.neighbours(from.x - 1));
        let folds = self.piece().is_some_and(|piece| frame.folds(piece));
        (0..steps.len() + listed.len()).filter_map(move |by| {
            let Some(&step) = steps.get(by) else {
                return Some((Move::from_index(by), Square::new(listed[by] + 1, 1)));
            };
            let to = frame.shifted(from, step)?;
            let is_hole = holes.is_some_and(|holes| holes.contains(frame.index(to)));
            let mut earlier = steps[..by].iter().map(|&other| frame.shifted(from, other));
            let repeated = folds && (to == from || earlier.any(|other| other == Some(to)));
            (!is_hole && !repeated).then_some((Move::from_index(by), to))
        })
    }

    /// The number of moves out of a square while none is visited.
    pub fn degree(&self, square: Square) -> u32 {
        self.neighbours(square).count() as u32
    }

    /// Whether a move joins two squares.
    pub fn adjacent(&self, from: Square, to: Square) -> bool {
        match self.listed_edges() {
            Some(edges) => edges.neighbours(from.x - 1).binary_search(&(to.x - 1)).is_ok(),
            None => self.neighbours(from).any(|(_, square)| square == to),
        }
    }

    /// Whether a tour that ends a move from its start is closed. With two squares, the closing
    /// move would be the first one again.
    pub fn has_room_to_close(&self) -> bool {
        self.square_count() >= 3
    }

    /// Each edge once, with the squares numbered from 0 in the order of [`Graph::squares`].
    pub fn numbered_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut numbers = vec![0; self.index_count()];
        for (square, number) in self.squares().zip(0..) {
            numbers[self.index(square)] = number;
        }
        let moves =
            self.squares().flat_map(|from| self.neighbours(from).map(move |(_, to)| [from, to]));
        moves.map(move |ends| ends.map(|end| numbers[self.index(end)])).filter(|[a, b]| a < b)
    }

    /// The graph of [`Graph::numbered_edges`].
    pub fn adjacency(&self) -> Adjacency {
        Adjacency::from_edges(self.square_count(), self.numbered_edges().collect())
    }
}
