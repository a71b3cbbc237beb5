//! Choosing the edge to guess next. Guessing near earlier contradictions keeps the search tree
//! small.

use super::EdgeId;
use super::partial::{PartialCycle, VertexChoices};

/// How often the search has met a contradiction at each vertex.
pub(super) struct ConflictCounts {
    /// Each is one more than the count, so that a vertex without contradictions still has weight.
    weights: Vec<f32>,
}

impl ConflictCounts {
    pub fn new(state: &PartialCycle<'_>) -> ConflictCounts {
        ConflictCounts { weights: vec![1.0; state.vertex_count()] }
    }

    /// Counts the contradictions that the search met in its latest guess or backtrack.
    pub fn learn(&mut self, state: &PartialCycle<'_>) {
        for &vertex in &state.conflicts {
            self.weights[vertex as usize] += 1.0;
        }
    }

    /// An edge between vertices that have many contradictions for each choice that they have left.
    /// It depends on these counts and the decided edges alone.
    pub fn choose(&self, state: &PartialCycle<'_>) -> Option<EdgeId> {
        let urgency = |vertex: u32| {
            let VertexChoices { possible, edges_needed } = state.choices(vertex);
            // The vertex has taken `2 - edges_needed` of its possible edges.
            let undecided = (possible + edges_needed - 2) as f32;
            let ways = if edges_needed == 2 { undecided * undecided } else { undecided };
            // Positive numbers are in the order of their bits, which unlike floats are `Ord`.
            (self.weights[vertex as usize] / ways).to_bits()
        };
        let vertex = state.unfinished_vertices().max_by_key(|&vertex| urgency(vertex))?;
        let (_, edge) = state.undecided(vertex).max_by_key(|&(neighbour, _)| urgency(neighbour))?;
        Some(edge)
    }
}
