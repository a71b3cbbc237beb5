//! A drawing of a graph in the plane: a point for each vertex, and a polyline for each edge.

use std::collections::BTreeMap;

use super::geometry::Point;
use super::graph::{Edge, EdgeList};

pub struct Drawing<'a> {
    pub(super) graph: &'a EdgeList,
    /// One for each vertex.
    pub(super) points: Vec<Point>,
    /// The bends of the edges that are not straight, from the lower vertex to the higher.
    bends: BTreeMap<Edge, Vec<Point>>,
}

impl<'a> Drawing<'a> {
    pub(super) fn straight(graph: &'a EdgeList, points: Vec<Point>) -> Drawing<'a> {
        assert_eq!(points.len(), graph.vertex_count());
        Drawing { graph, points, bends: BTreeMap::new() }
    }

    /// Leads the edge between two vertices through `bends`.
    pub(super) fn bend(&mut self, from: u32, to: u32, bends: &[Point]) {
        let edge = [from.min(to), from.max(to)];
        assert!(self.graph.edges().binary_search(&edge).is_ok(), "only an edge can be bent");
        let mut bends = bends.to_vec();
        if from > to {
            bends.reverse();
        }
        self.bends.insert(edge, bends);
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Each edge, with its bends.
    pub fn edges(&self) -> impl Iterator<Item = (Edge, &[Point])> {
        // Both are sorted, so one pass pairs them.
        let mut bent = self.bends.iter().peekable();
        self.graph.edges().iter().map(move |&edge| {
            let bends = bent.next_if(|(other, _)| **other == edge);
            (edge, bends.map_or(&[][..], |(_, bends)| bends))
        })
    }
}
