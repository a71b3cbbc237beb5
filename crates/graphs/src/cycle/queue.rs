//! Finding the vertex with the fewest choices left, without looking at every vertex.

use knightlab_base::random::SplitMix;

use super::partial::{PartialCycle, VertexChoices};

/// The number of stacks. A vertex's *level* rises with its choices, and each level has a stack.
/// Each stack has one bit of a `u32`, and the last takes all the higher levels.
const LEVELS: usize = 32;

/// The unfinished vertices by their choices. Among equals the latest to change comes first, so that
/// the decided edges stay close together.
pub(super) struct VertexQueue {
    /// A stack for each level. A vertex whose level has changed is dropped when it comes to the
    /// top.
    stacks: [Vec<u32>; LEVELS],
    /// For each vertex, a bit for each stack that holds it.
    held: Vec<u32>,
}

/// The stack that a vertex belongs in, or `None` if it has both its edges.
fn level_of(state: &PartialCycle<'_>, vertex: u32) -> Option<usize> {
    /// The rank of the most urgent vertex, which has three possible edges and lacks one.
    const LOWEST_RANK: u32 = 2 * 3 + 1;

    let VertexChoices { possible, edges_needed } = state.choices(vertex);
    let level = (2 * possible + edges_needed).saturating_sub(LOWEST_RANK) as usize;
    (edges_needed > 0).then_some(level.min(LEVELS - 1))
}

impl VertexQueue {
    /// A queue of all the unfinished vertices, with equals in a random order.
    pub fn new(state: &PartialCycle<'_>, ties: &mut SplitMix) -> VertexQueue {
        let mut vertices: Vec<u32> = state.unfinished_vertices().collect();
        vertices.sort_by_cached_key(|_| ties.draw());

        let mut queue =
            VertexQueue { stacks: Default::default(), held: vec![0; state.vertex_count()] };
        for vertex in vertices {
            queue.add(state, vertex);
        }
        queue
    }

    fn add(&mut self, state: &PartialCycle<'_>, vertex: u32) {
        let Some(level) = level_of(state, vertex) else { return };
        let held = &mut self.held[vertex as usize];
        if *held & (1 << level) == 0 {
            *held |= 1 << level;
            self.stacks[level].push(vertex);
        }
    }

    /// The vertex with the fewest choices. It must be asked for after every move of the search,
    /// since it takes in only what the latest move changed.
    pub fn most_urgent(&mut self, state: &PartialCycle<'_>) -> Option<u32> {
        for vertex in state.touched() {
            self.add(state, vertex);
        }
        for (level, stack) in self.stacks.iter_mut().enumerate() {
            while let Some(&vertex) = stack.last() {
                if level_of(state, vertex) == Some(level) {
                    return Some(vertex);
                }
                stack.pop();
                self.held[vertex as usize] ^= 1 << level;
            }
        }
        None
    }
}
