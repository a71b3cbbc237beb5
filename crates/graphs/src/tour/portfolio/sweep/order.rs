//! The order in which the sweep finishes the vertices.
//!
//! Finishing a vertex ties all its neighbours into one part, so they count as neighbours of each
//! other from then on. Always taking the vertex that makes the fewest new neighbours is the usual
//! "minimum fill-in" way to a narrow tree decomposition.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::count::SLOTS;
use crate::cycle::PossibleEdges;

/// The work of one look into a set of neighbours.
const LOOKUP_WORK: u64 = 12;

/// How good a vertex is to finish next. The better it is, the earlier it sorts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The number of pairs of its neighbours that are not neighbours yet.
    fill_in: u32,
    degree: u32,
    vertex: u32,
}

/// An order that is being chosen.
pub(super) struct Ordering {
    /// For each vertex that is not in the order yet, its neighbours among those.
    neighbours: Vec<FxHashSet<u32>>,
    /// The rank of each vertex, or `None` if it is in the order or has too many neighbours.
    ranks: Vec<Option<Rank>>,
    /// Every rank that a vertex has had. Those that it no longer has are passed over.
    queue: BinaryHeap<Reverse<Rank>>,
    /// The vertices whose ranks must be worked out before the next is chosen.
    unranked: Vec<u32>,
    pub order: Vec<u32>,
    pub work: u64,
}

impl Ordering {
    pub fn new(graph: &PossibleEdges) -> Ordering {
        let mut neighbours = vec![FxHashSet::default(); graph.vertex_count];
        for edge in &graph.edges {
            let [a, b] = edge.ends;
            neighbours[a as usize].insert(b);
            neighbours[b as usize].insert(a);
        }
        Ordering {
            neighbours,
            ranks: vec![None; graph.vertex_count],
            queue: BinaryHeap::new(),
            unranked: (0..graph.vertex_count as u32).collect(),
            order: Vec::new(),
            work: 8 * LOOKUP_WORK * graph.edges.len() as u64,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.order.len() == self.ranks.len()
    }

    /// Ranks one vertex, or adds one to the order. False if all that are left have more neighbours
    /// than a state has room for.
    pub fn advance(&mut self) -> bool {
        if let Some(vertex) = self.unranked.pop() {
            self.rank(vertex);
            return true;
        }
        while let Some(Reverse(rank)) = self.queue.pop() {
            if self.ranks[rank.vertex as usize] == Some(rank) {
                self.finish(rank.vertex);
                return true;
            }
        }
        false
    }

    fn rank(&mut self, vertex: u32) {
        let degree = self.neighbours[vertex as usize].len();
        self.work += 4 * LOOKUP_WORK;
        if degree >= SLOTS {
            self.ranks[vertex as usize] = None;
            return;
        }
        let fill_in = self.missing_edges(vertex).len() as u32;
        let rank = Rank { fill_in, degree: degree as u32, vertex };
        self.ranks[vertex as usize] = Some(rank);
        self.queue.push(Reverse(rank));
    }

    /// The pairs of a vertex's neighbours that are not neighbours of each other.
    fn missing_edges(&mut self, vertex: u32) -> Vec<[u32; 2]> {
        let around: Vec<u32> = self.neighbours[vertex as usize].iter().copied().collect();
        self.work += LOOKUP_WORK * (around.len() * around.len() / 2) as u64;
        let mut missing = Vec::new();
        for (index, &a) in around.iter().enumerate() {
            for &b in &around[..index] {
                if !self.neighbours[a as usize].contains(&b) {
                    missing.push([a, b]);
                }
            }
        }
        missing
    }

    fn finish(&mut self, vertex: u32) {
        let missing = self.missing_edges(vertex);
        for neighbour in std::mem::take(&mut self.neighbours[vertex as usize]) {
            self.neighbours[neighbour as usize].remove(&vertex);
            self.unranked.push(neighbour);
        }
        for [a, b] in missing {
            // The new edge is no longer missing around any vertex that is next to both its ends.
            let mut sets = [&self.neighbours[a as usize], &self.neighbours[b as usize]];
            sets.sort_by_key(|set| set.len());
            let [fewer, more] = sets;
            self.work += LOOKUP_WORK * (4 + fewer.len() as u64);
            self.unranked.extend(fewer.iter().filter(|common| more.contains(common)));
            self.neighbours[a as usize].insert(b);
            self.neighbours[b as usize].insert(a);
        }
        self.unranked.sort_unstable();
        self.unranked.dedup();
        self.ranks[vertex as usize] = None;
        self.order.push(vertex);
    }
}
