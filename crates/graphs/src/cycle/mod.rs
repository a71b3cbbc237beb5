//! Cycles through every vertex of a graph: finding one, proving that there is none, and counting
//! them one by one.
//!
//! The search decides edges, not the order of vertices: each vertex needs exactly two, and no cycle
//! may close early. `partial` follows up all that one decision forces; `find` and `count` choose
//! the decisions. `ends` turns a question about paths into one about cycles, and `method` lets the
//! search take turns with other methods.

mod conflicts;
mod count;
mod cover;
mod ends;
mod find;
mod method;
mod partial;
mod queue;
#[cfg(test)]
mod tests;

pub(crate) use cover::CycleCover;
pub use ends::TourEnds;
pub(crate) use ends::TourGraph;
pub(crate) use find::CycleSearch;
pub(crate) use method::{CycleMethod, PossibleEdges, Progress, STEP_WORK};

use crate::board::Adjacency;

/// An edge's index in a problem's list of edges.
type EdgeId = u32;

/// Why a search can always choose an edge to guess.
const HAS_UNDECIDED_EDGE: &str = "a cycle that is not complete has an undecided edge";

/// A simple graph, with conditions on the cycle.
pub(crate) struct CycleProblem {
    /// For each vertex, its neighbours with the edges that lead to them.
    incident: Vec<Vec<(u32, EdgeId)>>,
    edges: Vec<[u32; 2]>,
    /// For each edge, another that must be in the cycle whenever it is. Empty without a symmetry.
    twins: Vec<EdgeId>,
    /// The edges that must be in the cycle.
    forced: Vec<EdgeId>,
}

impl CycleProblem {
    /// A problem with this many vertices, and no edges yet.
    pub fn new(vertices: usize) -> CycleProblem {
        let incident = vec![Vec::new(); vertices];
        CycleProblem { incident, edges: Vec::new(), twins: Vec::new(), forced: Vec::new() }
    }

    /// The problem of any cycle through every vertex of a graph.
    pub fn of(graph: &Adjacency) -> CycleProblem {
        let mut problem = CycleProblem::new(graph.vertex_count());
        for ends in graph.edges() {
            problem.join(ends);
        }
        problem
    }

    /// Adds an edge.
    pub fn join(&mut self, ends: [u32; 2]) {
        let [a, b] = ends;
        let edge = self.edges.len() as EdgeId;
        self.incident[a as usize].push((b, edge));
        self.incident[b as usize].push((a, edge));
        self.edges.push([a, b]);
    }

    /// Demands that the cycle has this edge.
    pub fn force(&mut self, ends: [u32; 2]) {
        self.forced.push(self.edge(ends).expect("only an edge can be forced"));
    }

    /// Demands that an automorphism of the graph leaves the cycle as it is.
    pub fn preserve(&mut self, image: impl Fn(u32) -> u32) {
        let twin = |ends: &[u32; 2]| self.edge(ends.map(&image)).expect("an edge maps to one");
        self.twins = self.edges.iter().map(twin).collect();
    }

    fn vertex_count(&self) -> usize {
        self.incident.len()
    }

    /// The edge between two vertices, if there is one. It is looked for from the end with fewer
    /// neighbours, since one vertex may be joined to all the others.
    #[inline]
    fn edge(&self, ends: [u32; 2]) -> Option<EdgeId> {
        let [a, b] = ends;
        let at_a = &self.incident[a as usize];
        let at_b = &self.incident[b as usize];
        let (incident, other) = if at_a.len() <= at_b.len() { (at_a, b) } else { (at_b, a) };
        incident.iter().find(|&&(vertex, _)| vertex == other).map(|&(_, edge)| edge)
    }
}
