//! Finding one cycle. A search that drags on starts again with other guesses, so one bad early guess
//! costs little, and any search that comes to its end is a proof that there is none.

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::conflicts::ConflictCounts;
use super::partial::PartialCycle;
use super::{CycleProblem, Edge};

/// How some guesses ended.
enum SearchEnd {
    Found,
    Exhausted,
    OverLimit,
}

/// Makes at most `limit` guesses, each of the edge that `choose` gives.
fn search(
    state: &mut PartialCycle<'_>,
    limit: u64,
    stop: &Stop,
    mut choose: impl FnMut(&PartialCycle<'_>) -> Option<Edge>,
) -> Result<SearchEnd> {
    for guesses in 0..limit {
        if guesses % 64 == 0 {
            stop.check()?;
        }
        if state.is_whole() {
            return Ok(SearchEnd::Found);
        }
        let edge = choose(state).expect("a cycle that is not whole has an undecided edge");
        if !state.guess(edge) {
            return Ok(SearchEnd::Exhausted);
        }
    }
    Ok(if state.is_whole() { SearchEnd::Found } else { SearchEnd::OverLimit })
}

/// The edge from a vertex to its neighbour with the fewest choices left.
fn likeliest_edge(state: &PartialCycle<'_>, vertex: u32, ties: &mut SplitMix) -> Option<Edge> {
    let merit = |&(other, _): &(u32, Edge)| (state.choices(other), ties.draw());
    state.undecided(vertex).min_by_key(merit).map(|(_, edge)| edge)
}

impl CycleProblem {
    /// The vertices of a cycle in order from vertex 0, or `None` if there is no cycle. It is for
    /// the small blocks of a knight's tour: a seed must go on giving the same tour, so every draw
    /// here is fixed.
    pub fn small_cycle(&self, ties: &mut SplitMix, stop: &Stop) -> Result<Option<Vec<u32>>> {
        let Some(root) = PartialCycle::new(self) else { return Ok(None) };
        let mut choose = |state: &PartialCycle<'_>| {
            let vertex = state.needy().min_by_key(|&it| (state.choices(it), ties.draw()))?;
            likeliest_edge(state, vertex, ties)
        };
        let mut limit = 2 * self.vertex_count() as u64;
        loop {
            let mut state = root.clone();
            match search(&mut state, limit, stop, &mut choose)? {
                SearchEnd::Found => return Ok(Some(state.cycle())),
                SearchEnd::Exhausted => return Ok(None),
                SearchEnd::OverLimit => _ = choose(&state),
            }
            limit += limit / 8 + 1;
        }
    }

    /// The same for a graph of any size. Two searches take turns. One looks for a cycle, with quick
    /// guesses and frequent fresh starts. The other looks for a proof, and guesses where
    /// contradictions have been met before.
    pub fn cycle(&self, ties: &mut SplitMix, stop: &Stop) -> Result<Option<Vec<u32>>> {
        let Some(root) = PartialCycle::new(self) else { return Ok(None) };
        let vertices = self.vertex_count() as u64;
        let mut proof = root.clone();
        let mut conflicts = ConflictCounts::new(&root);
        for turn in 1u64.. {
            // Mostly short, with a long one now and then: 1, 2, 1, 4, 1, 2, 1, 8.
            let limit = vertices + 200 * (1 << turn.trailing_zeros());
            let mut state = root.clone();
            let mut queue = VertexQueue::new(&root, ties);
            let mut end = search(&mut state, limit, stop, |state| {
                likeliest_edge(state, queue.most_urgent(state)?, ties)
            })?;
            if matches!(end, SearchEnd::OverLimit) {
                // The counts are worth most at the top of the tree, so it is begun again with them.
                if turn.is_power_of_two() && turn.trailing_zeros() % 2 == 0 {
                    proof = root.clone();
                }
                // Each of its guesses looks at every vertex.
                let limit = 4 * limit / (1 + vertices / 256);
                end = search(&mut proof, limit, stop, |state| {
                    conflicts.learn(state);
                    conflicts.choose(state)
                })?;
                if matches!(end, SearchEnd::Found) {
                    state = proof.clone();
                }
            }
            match end {
                SearchEnd::Found => return Ok(Some(state.cycle())),
                SearchEnd::Exhausted => break,
                SearchEnd::OverLimit => {}
            }
        }
        Ok(None)
    }
}

/// The needy vertices by their choices, and among equals the latest to change first, so that the
/// decided edges stay close together. It may also hold a vertex where it no longer belongs.
struct VertexQueue {
    stacks: [Vec<u32>; VertexQueue::LEVELS],
    /// For each vertex, a bit for each stack that holds it.
    held: Vec<u32>,
}

impl VertexQueue {
    const LEVELS: usize = 32;

    fn new(state: &PartialCycle<'_>, ties: &mut SplitMix) -> VertexQueue {
        let mut queue =
            VertexQueue { stacks: Default::default(), held: vec![0; state.vertex_count()] };
        let mut vertices = Vec::from_iter(state.needy());
        vertices.sort_by_cached_key(|_| ties.draw());
        for vertex in vertices {
            queue.add(state, vertex);
        }
        queue
    }

    fn level(state: &PartialCycle<'_>, vertex: u32) -> Option<usize> {
        let (possible, lacking) = state.choices(vertex);
        let level = (2 * possible + lacking).saturating_sub(7) as usize;
        (lacking > 0).then_some(level.min(VertexQueue::LEVELS - 1))
    }

    fn add(&mut self, state: &PartialCycle<'_>, vertex: u32) {
        let held = &mut self.held[vertex as usize];
        if let Some(level) =
            VertexQueue::level(state, vertex).filter(|level| *held >> level & 1 == 0)
        {
            *held |= 1 << level;
            self.stacks[level].push(vertex);
        }
    }

    fn most_urgent(&mut self, state: &PartialCycle<'_>) -> Option<u32> {
        for vertex in state.touched() {
            self.add(state, vertex);
        }
        self.stacks.iter_mut().enumerate().find_map(|(level, stack)| {
            while let Some(moved) = stack.pop_if(|it| VertexQueue::level(state, *it) != Some(level))
            {
                self.held[moved as usize] ^= 1 << level;
            }
            stack.last().copied()
        })
    }
}
