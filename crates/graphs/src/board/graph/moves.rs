//! The moves between a graph's squares.

use super::{Graph, GraphKind};
use crate::board::{Adjacency, Move, Square, Step};

impl Graph {
    /// The squares that are one move from `square`, each once, in a fixed order. There are none if
    /// the graph does not [contain](Graph::contains) it.
    pub fn neighbours_of(&self, square: Square) -> impl Iterator<Item = Square> {
        let moves = self.contains(square).then(|| self.neighbours(square));
        moves.into_iter().flatten().map(|(_, to)| to)
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Graph {
    /// The step of each move in turn. A file's graph has none.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        match self.piece() {
            Some(piece) => piece.steps(self.frame().depth() > 1),
            None => &[],
        }
    }

    /// How many different moves there are: the piece's, or the highest degree of a file's graph.
    #[inline]
    pub fn move_count(&self) -> usize {
        match &self.0.kind {
            GraphKind::Board { .. } => self.steps().len(),
            GraphKind::File(vertices) => vertices.highest_degree,
        }
    }

    /// The number of edges of a file's graph. For a board it is a little too high, since it takes
    /// every move to land on a square.
    pub fn most_edges(&self) -> usize {
        match self.listed_edges() {
            Some(listed) => listed.edge_count(),
            None => self.square_count() * self.move_count() / 2,
        }
    }

    /// Where a move lands, if on a square. On a small wrapped board that can be `from` itself.
    pub(crate) fn land(&self, from: Square, by: Move) -> Option<Square> {
        if let Some(edges) = self.listed_edges() {
            let vertex = edges.neighbours(from.x - 1).get(by.index())?;
            return Some(Square::new(vertex + 1, 1));
        }
        let to = self.frame().shifted(from, self.steps()[by.index()])?;
        let is_hole = self.holes().is_some_and(|holes| holes.contains(self.index(to)));
        if is_hole { None } else { Some(to) }
    }

    /// The squares a move away, each once, with the lowest move that reaches it. `from` must be in
    /// the frame.
    #[inline]
    pub fn neighbours(&self, from: Square) -> impl Iterator<Item = (Move, Square)> {
        let frame = self.frame();
        let holes = self.holes();
        let moves_may_coincide = self.piece().is_some_and(|piece| frame.moves_may_coincide(piece));

        // A board has only steps, and a file's graph has only listed neighbours.
        let steps = self.steps();
        let listed = match self.listed_edges() {
            Some(edges) => edges.neighbours(from.x - 1),
            None => &[],
        };
        (0..steps.len() + listed.len()).filter_map(move |by| {
            let Some(&step) = steps.get(by) else {
                return Some((Move::from_index(by), Square::new(listed[by] + 1, 1)));
            };
            let to = frame.shifted(from, step)?;
            let is_hole = holes.is_some_and(|holes| holes.contains(frame.index(to)));
            let mut earlier = steps[..by].iter().map(|&other| frame.shifted(from, other));
            let is_repeat =
                moves_may_coincide && (to == from || earlier.any(|other| other == Some(to)));
            (!is_hole && !is_repeat).then_some((Move::from_index(by), to))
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

    /// Whether the graph has the three or more squares that a closed tour needs. With two, the
    /// closing move would be the first one again.
    pub fn has_room_to_close(&self) -> bool {
        self.square_count() >= 3
    }

    /// Each edge once, with the squares numbered from 0 in the order of [`Graph::squares`].
    pub(crate) fn numbered_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut numbers = vec![0; self.index_count()];
        for (square, number) in self.squares().zip(0..) {
            numbers[self.index(square)] = number;
        }
        self.squares()
            .flat_map(|from| self.neighbours(from).map(move |(_, to)| [from, to]))
            .map(move |ends| ends.map(|end| numbers[self.index(end)]))
            .filter(|[from, to]| from < to)
    }

    /// The same graph, with its squares numbered from 0 in the order of [`Graph::squares`].
    pub fn adjacency(&self) -> Adjacency {
        Adjacency::from_edges(self.square_count(), self.numbered_edges().collect())
    }
}
