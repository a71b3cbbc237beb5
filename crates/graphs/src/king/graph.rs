//! Simple graphs, and three independent ways to build the king's graph of a board. None uses a
//! formula for the number of edges.

use std::collections::BTreeMap;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::buckets::{Buckets, for_each_polling};
use crate::board::Board;

/// Two vertices, the lower first.
pub(crate) type Edge = [u32; 2];

/// A simple graph. A board's vertices are numbered as in [`Board::squares`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeList {
    vertex_count: usize,
    /// Sorted, so that equal graphs compare equal.
    edges: Vec<Edge>,
}

impl EdgeList {
    /// The graph whose edges are the pairs of vertices that `pairs` gives for each number below
    /// `source_count`. Loops and repeats are dropped.
    pub(super) fn from_pairs<I: Iterator<Item = (u32, u32)>>(
        vertex_count: usize,
        source_count: usize,
        stop: &Stop,
        pairs: impl Fn(usize) -> I,
    ) -> Result<EdgeList> {
        let higher_neighbours = Buckets::from_pairs(vertex_count, source_count, stop, |source| {
            pairs(source).filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b)))
        })?;

        let mut edges = Vec::new();
        let mut ends = Vec::new();
        for_each_polling(vertex_count, stop, |vertex| {
            higher_neighbours.get(vertex).clone_into(&mut ends);
            ends.sort_unstable();
            ends.dedup();
            edges.extend(ends.iter().map(|&end| [vertex as u32, end]));
        })?;
        Ok(EdgeList { vertex_count, edges })
    }

    /// Squares are joined when a king can move between them.
    pub fn of_king_moves(board: Board, stop: &Stop) -> Result<EdgeList> {
        const STEPS: [(i32, i32); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let width = board.width();
        let height = board.height();
        EdgeList::from_pairs(board.square_count(), board.square_count(), stop, |from| {
            let x = from as u32 % width;
            let y = from as u32 / width;
            STEPS.iter().filter_map(move |&(dx, dy)| {
                // A step off the left or the bottom wraps round to a very large coordinate.
                let x = x.wrapping_add_signed(dx);
                let y = y.wrapping_add_signed(dy);
                (x < width && y < height).then(|| (from as u32, y * width + x))
            })
        })
    }

    /// The graph in which each vertex is joined to the next.
    pub(super) fn path(vertex_count: u32) -> EdgeList {
        let edges = (1..vertex_count).map(|vertex| [vertex - 1, vertex]).collect();
        EdgeList { vertex_count: vertex_count as usize, edges }
    }

    /// Pairs of vertices are joined when they are equal or adjacent in each factor.
    pub(super) fn strong_product(&self, other: &EdgeList, stop: &Stop) -> Result<EdgeList> {
        let first = self.equal_or_adjacent_pairs();
        let second = other.equal_or_adjacent_pairs();
        let vertex = |a: u32, b: u32| b * self.vertex_count as u32 + a;
        let vertex_count = self.vertex_count * other.vertex_count;
        EdgeList::from_pairs(vertex_count, first.len() * second.len(), stop, |source| {
            let [a, b] = first[source % first.len()];
            let [c, d] = second[source / first.len()];
            // A pair from each factor spans a rectangle, perhaps a flat one. These are its
            // diagonals.
            [(vertex(a, c), vertex(b, d)), (vertex(a, d), vertex(b, c))].into_iter()
        })
    }

    /// Each vertex paired with itself, and then the edges.
    fn equal_or_adjacent_pairs(&self) -> Vec<[u32; 2]> {
        let equal_pairs = (0..self.vertex_count as u32).map(|vertex| [vertex; 2]);
        equal_pairs.chain(self.edges.iter().copied()).collect()
    }

    /// Squares are joined when, as regions of the plane, they share a point. Two that share a side
    /// share its ends, so the corners are the only points to look at.
    pub(super) fn of_touching_squares(board: Board, stop: &Stop) -> Result<EdgeList> {
        let corners_per_line = board.width() + 1;
        let corner_count = corners_per_line as usize * (board.height() as usize + 1);
        let squares_at_corner =
            Buckets::from_pairs(corner_count, board.square_count(), stop, |index| {
                let square = board.square(index);
                [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().map(move |(left, down)| {
                    let corner = (square.y - down) * corners_per_line + square.x - left;
                    (corner, index as u32)
                })
            })?;
        EdgeList::from_pairs(board.square_count(), corner_count, stop, |corner| {
            all_pairs(squares_at_corner.get(corner))
        })
    }

    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The degree of each vertex.
    pub fn degrees(&self, stop: &Stop) -> Result<Vec<u32>> {
        let mut degrees = vec![0; self.vertex_count];
        let ends = self.edges.as_flattened();
        for_each_polling(ends.len(), stop, |index| degrees[ends[index] as usize] += 1)?;
        Ok(degrees)
    }

    /// How many vertices have each degree.
    pub fn degree_distribution(&self, stop: &Stop) -> Result<BTreeMap<u32, u64>> {
        let mut distribution = BTreeMap::new();
        // Most neighbouring vertices have equal degrees, so counting runs saves most look-ups.
        for run in self.degrees(stop)?.chunk_by(u32::eq) {
            *distribution.entry(run[0]).or_default() += run.len() as u64;
        }
        Ok(distribution)
    }
}

/// Every pair of two of the `items`, with the earlier first.
pub(super) fn all_pairs(items: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (1..items.len())
        .flat_map(move |later| items[..later].iter().map(move |&item| (item, items[later])))
}

#[cfg(test)]
impl EdgeList {
    pub(super) fn of_edges(edges: &[(u32, u32)]) -> EdgeList {
        let vertex_count = edges.iter().map(|&(a, b)| a.max(b) as usize + 1).max().unwrap_or(0);
        EdgeList::from_pairs(vertex_count, 1, &Stop::default(), |_| edges.iter().copied()).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chessboard_has_its_known_graphs() {
        let board = Board::rectangle(8, 8).unwrap();
        let stop = Stop::default();
        let king = EdgeList::of_king_moves(board, &stop).unwrap();
        assert_eq!(king.edges().len(), 210);
        assert_eq!(king.degree_distribution(&stop), Ok([(3, 4), (5, 24), (8, 36)].into()));
        // This is the knight's graph.
        assert_eq!(crate::board::Graph::from(board).numbered_edges().count(), 168);
    }

    #[test]
    fn the_strong_product_of_complete_graphs_is_complete() {
        let triangle = EdgeList::of_edges(&[(0, 1), (1, 2), (2, 0)]);
        let product = triangle.strong_product(&EdgeList::path(2), &Stop::default()).unwrap();
        let every_pair: Vec<_> = all_pairs(&[0, 1, 2, 3, 4, 5]).collect();
        assert_eq!(product, EdgeList::of_edges(&every_pair));
    }
}
