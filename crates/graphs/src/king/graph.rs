//! Simple graphs, and the ways to build those of a board. None knows how many edges to expect.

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
    /// The graph of the pairs that each of `0..sources` gives. Loops and repeats are dropped.
    pub(super) fn gather<I: Iterator<Item = (u32, u32)>>(
        vertex_count: usize,
        sources: usize,
        stop: &Stop,
        pairs: impl Fn(usize) -> I,
    ) -> Result<EdgeList> {
        let higher = Buckets::gather(vertex_count, sources, stop, |source| {
            pairs(source).filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b)))
        })?;
        let mut edges = Vec::new();
        let mut ends = Vec::new();
        for_each_polling(vertex_count, stop, |vertex| {
            higher.get(vertex).clone_into(&mut ends);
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
        EdgeList::gather(board.square_count(), board.square_count(), stop, |from| {
            let x = from as u32 % width;
            let y = from as u32 / width;
            STEPS.iter().filter_map(move |&(dx, dy)| {
                let x = x.wrapping_add_signed(dx);
                let y = y.wrapping_add_signed(dy);
                (x < width && y < height).then(|| (from as u32, y * width + x))
            })
        })
    }

    pub(super) fn path(vertex_count: u32) -> EdgeList {
        let edges = (1..vertex_count).map(|vertex| [vertex - 1, vertex]).collect();
        EdgeList { vertex_count: vertex_count as usize, edges }
    }

    /// Pairs of vertices are joined when they are equal or adjacent in each factor.
    pub(super) fn strong_product(&self, other: &EdgeList, stop: &Stop) -> Result<EdgeList> {
        // A vertex is an edge of length 0 here. Two edges, one from each factor, give two diagonals.
        let spans = |graph: &EdgeList| -> Vec<Edge> {
            let vertices = (0..graph.vertex_count as u32).map(|vertex| [vertex; 2]);
            vertices.chain(graph.edges.iter().copied()).collect()
        };
        let first = spans(self);
        let second = spans(other);
        let pair = |a: u32, b: u32| b * self.vertex_count as u32 + a;
        let vertex_count = self.vertex_count * other.vertex_count;
        EdgeList::gather(vertex_count, first.len() * second.len(), stop, |source| {
            let [a, b] = first[source % first.len()];
            let [c, d] = second[source / first.len()];
            [(pair(a, c), pair(b, d)), (pair(a, d), pair(b, c))].into_iter()
        })
    }

    /// Squares are joined when, as regions of the plane, they share a point. Two that share a side
    /// share its ends, so the corners are the only points to look at.
    pub(super) fn of_touching_squares(board: Board, stop: &Stop) -> Result<EdgeList> {
        let per_line = board.width() + 1;
        let points = per_line as usize * (board.height() as usize + 1);
        let around = Buckets::gather(points, board.square_count(), stop, |region| {
            let square = board.square(region);
            let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            corners.map(move |(left, down)| {
                ((square.y - down) * per_line + square.x - left, region as u32)
            })
        })?;
        EdgeList::gather(board.square_count(), points, stop, |point| all_pairs(around.get(point)))
    }

    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn degrees(&self, stop: &Stop) -> Result<Vec<u32>> {
        let mut degrees = vec![0; self.vertex_count];
        let ends = self.edges.as_flattened();
        for_each_polling(ends.len(), stop, |at| degrees[ends[at] as usize] += 1)?;
        Ok(degrees)
    }

    /// How many vertices have each degree.
    pub fn degree_distribution(&self, stop: &Stop) -> Result<BTreeMap<u32, u64>> {
        let mut distribution = BTreeMap::new();
        for run in self.degrees(stop)?.chunk_by(u32::eq) {
            *distribution.entry(run[0]).or_default() += run.len() as u64;
        }
        Ok(distribution)
    }
}

pub(super) fn all_pairs(items: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (1..items.len()).flat_map(move |at| items[..at].iter().map(move |&item| (item, items[at])))
}

#[cfg(test)]
impl EdgeList {
    pub(super) fn of_edges(edges: &[(u32, u32)]) -> EdgeList {
        let vertex_count = edges.iter().map(|&(a, b)| a.max(b) as usize + 1).max().unwrap_or(0);
        EdgeList::gather(vertex_count, 1, &Stop::default(), |_| edges.iter().copied()).unwrap()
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
        assert_eq!(crate::board::Graph::from(board).numbered_edges().count(), 168);
    }

    #[test]
    fn the_strong_product_of_complete_graphs_is_complete() {
        let triangle = EdgeList::of_edges(&[(0, 1), (1, 2), (2, 0)]);
        let product = triangle.strong_product(&EdgeList::path(2), &Stop::default()).unwrap();
        assert_eq!(product, EdgeList::of_edges(&Vec::from_iter(all_pairs(&[0, 1, 2, 3, 4, 5]))));
    }
}
