//! Cycles through every vertex of a graph: finding one, proving that there is none, and counting
//! them one by one.
//!
//! The search decides edges, not the order of vertices: each vertex needs exactly two, and no cycle
//! may close early. `partial` follows up all that one decision forces; `find` and `count` choose
//! the decisions. `ends` turns a question about paths into one about cycles.

mod conflicts;
mod count;
mod ends;
mod find;
mod partial;
#[cfg(test)]
mod tests;

pub(crate) use ends::{TourEnds, TourGraph};

use crate::board::Adjacency;

/// An edge's place among a problem's.
type Edge = u32;

/// A simple graph, with conditions on the cycle.
pub(crate) struct CycleProblem {
    /// For each vertex, its neighbours with the edges that lead to them.
    around: Vec<Vec<(u32, Edge)>>,
    edges: Vec<[u32; 2]>,
    /// For each edge, one that is in the cycle if and only if it is. Empty without such a condition.
    twins: Vec<Edge>,
    forced: Vec<Edge>,
}

impl CycleProblem {
    pub fn new(vertices: usize) -> CycleProblem {
        let around = vec![Vec::new(); vertices];
        CycleProblem { around, edges: Vec::new(), twins: Vec::new(), forced: Vec::new() }
    }

    pub fn of(graph: &Adjacency) -> CycleProblem {
        let mut problem = CycleProblem::new(graph.vertex_count());
        for ends in graph.edges() {
            problem.join(ends);
        }
        problem
    }

    pub fn join(&mut self, [a, b]: [u32; 2]) {
        let edge = self.edges.len() as Edge;
        self.around[a as usize].push((b, edge));
        self.around[b as usize].push((a, edge));
        self.edges.push([a, b]);
    }

    /// Demands an edge of the cycle.
    pub fn force(&mut self, ends: [u32; 2]) {
        self.forced.push(self.edge(ends).expect("only an edge can be forced"));
    }

    /// Demands that an automorphism of the graph leaves the cycle as it is.
    pub fn preserve(&mut self, image: impl Fn(u32) -> u32) {
        let twin = |ends: &[u32; 2]| self.edge(ends.map(&image)).expect("an edge maps to one");
        self.twins = self.edges.iter().map(twin).collect();
    }

    fn vertex_count(&self) -> usize {
        self.around.len()
    }

    /// It looks from the end with fewer neighbours, since one vertex may be joined to all.
    #[inline]
    fn edge(&self, [a, b]: [u32; 2]) -> Option<Edge> {
        let of_a = &self.around[a as usize];
        let of_b = &self.around[b as usize];
        let (around, other) = if of_a.len() <= of_b.len() { (of_a, b) } else { (of_b, a) };
        around.iter().find(|&&(vertex, _)| vertex == other).map(|&(_, edge)| edge)
    }
}
