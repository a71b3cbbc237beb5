//! Guessing where the search has met contradictions before, which keeps its tree small.

use super::Edge;
use super::partial::PartialCycle;

/// For each vertex, one more than the contradictions that were met at it.
pub(super) struct ConflictCounts(Vec<f32>);

impl ConflictCounts {
    pub fn new(state: &PartialCycle<'_>) -> ConflictCounts {
        ConflictCounts(vec![1.0; state.vertex_count()])
    }

    /// Counts the contradictions on the way to this place.
    pub fn learn(&mut self, state: &PartialCycle<'_>) {
        for &vertex in &state.conflicts {
            self.0[vertex as usize] += 1.0;
        }
    }

    /// An edge between vertices that have many contradictions for each choice that they have left.
    /// It depends on these counts and the decided edges alone.
    pub fn choose(&self, state: &PartialCycle<'_>) -> Option<Edge> {
        let urgency = |vertex: u32| {
            let (possible, lacking) = state.choices(vertex);
            let undecided = (possible + lacking - 2) as f32;
            let ways = if lacking == 2 { undecided * undecided } else { undecided };
            (self.0[vertex as usize] / ways).to_bits()
        };
        let vertex = state.needy().max_by_key(|&vertex| urgency(vertex))?;
        state.undecided(vertex).max_by_key(|&(other, _)| urgency(other)).map(|(_, edge)| edge)
    }
}
