//! A drawing of a graph in the plane: a point for each vertex, and a polyline for each edge.
//!
//! `layouts` makes the drawings of king's graphs, and `crossings` finds the crossings of any
//! drawing.

mod crossings;
mod geometry;
mod grid;
mod layouts;

use std::collections::BTreeMap;

pub use geometry::DrawingPoint;
pub use layouts::KingLayout;
pub(super) use layouts::UNIT;

use super::graph::{Edge, EdgeList};

/// Where the vertices and edges of a graph lie in the plane.
pub struct Drawing<'a> {
    graph: &'a EdgeList,
    /// The position of each vertex.
    points: Vec<DrawingPoint>,
    /// The bends of the edges that are not straight, from the lower vertex to the higher.
    bends: BTreeMap<Edge, Vec<DrawingPoint>>,
}

impl<'a> Drawing<'a> {
    /// The drawing with each vertex at its point and every edge straight.
    pub(super) fn straight(graph: &'a EdgeList, points: Vec<DrawingPoint>) -> Drawing<'a> {
        assert_eq!(points.len(), graph.vertex_count());
        Drawing { graph, points, bends: BTreeMap::new() }
    }

    /// Leads the edge between two vertices through `bends`.
    fn bend(&mut self, from: u32, to: u32, bends: &[DrawingPoint]) {
        let edge = [from.min(to), from.max(to)];
        assert!(self.graph.edges().binary_search(&edge).is_ok(), "only an edge can be bent");
        let mut bends = bends.to_vec();
        if from > to {
            bends.reverse();
        }
        self.bends.insert(edge, bends);
    }

    /// The position of each vertex.
    pub fn points(&self) -> &[DrawingPoint] {
        &self.points
    }

    /// Each edge, with its bends.
    pub fn edges(&self) -> impl Iterator<Item = (Edge, &[DrawingPoint])> {
        // The edges and the bends are both sorted, so one pass pairs them.
        let mut bent = self.bends.iter().peekable();
        self.graph.edges().iter().map(move |&edge| {
            match bent.next_if(|(other, _)| **other == edge) {
                Some((_, bends)) => (edge, bends.as_slice()),
                None => (edge, [].as_slice()),
            }
        })
    }
}
