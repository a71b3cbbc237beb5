//! One step of a frontier sweep: deciding the edges from one vertex to the later ones.
//!
//! A [state](super::state) sums up a partial tour, and has a *slot* for each vertex that can still
//! take edges.

use std::ops::RangeInclusive;

use super::state::{PathState, Slot};

/// A vertex of a graph whose vertices are numbered in the order of the sweep.
pub(super) struct SweepVertex {
    pub slot: Slot,
    /// The neighbours' indices in the order of the sweep.
    pub neighbours: Vec<usize>,
    /// The numbers of edges that it may end up with.
    pub degrees: RangeInclusive<u8>,
    /// The neighbours to which it must have an edge.
    pub fixed: Vec<usize>,
}

/// An edge that a step may add, from its vertex to a later one.
struct ForwardEdge {
    /// The later vertex's slot.
    slot: Slot,
    /// Below this degree the later vertex cannot do without the edge.
    needed_below: u8,
    /// Below this degree the later vertex has room for the edge.
    allowed_below: u8,
}

/// The ways to give one vertex its remaining edges.
pub(super) struct SweepStep {
    /// The slot of the vertex that this step finishes.
    slot: Slot,
    edges: Vec<ForwardEdge>,
    /// The state of a finished tour, if this step may close one.
    tour: Option<PathState>,
}

impl SweepStep {
    /// The step for vertex `index`. It never closes a cycle.
    pub fn new(graph: &[SweepVertex], index: usize) -> SweepStep {
        let can_take_edge =
            move |vertex: &usize| *vertex > index && *graph[*vertex].degrees.end() > 0;
        let usable_neighbours =
            |vertex: usize| graph[vertex].neighbours.iter().copied().filter(can_take_edge);
        let edges = usable_neighbours(index).map(|later| {
            let edges_still_possible = usable_neighbours(later).take(2).count() as u8;
            let SweepVertex { slot, degrees, .. } = &graph[later];
            let needed_below = if graph[index].fixed.contains(&later) {
                u8::MAX
            } else {
                degrees.start().saturating_sub(edges_still_possible)
            };
            ForwardEdge { slot: *slot, needed_below, allowed_below: *degrees.end() }
        });
        SweepStep { slot: graph[index].slot, edges: edges.collect(), tour: None }
    }

    /// A step that may close a cycle through everything. No two vertices may share a slot.
    pub fn closing(graph: &[SweepVertex], index: usize) -> SweepStep {
        let tour = PathState::full(graph[index..].iter().map(|vertex| vertex.slot));
        SweepStep { tour: Some(tour), ..SweepStep::new(graph, index) }
    }

    /// The slots whose degrees this step can change, marked as full.
    pub fn touched(&self) -> PathState {
        PathState::full(self.edges.iter().map(|edge| edge.slot).chain([self.slot]))
    }

    #[cfg(test)]
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Emits the state after each way to bring the vertex to `degree`. Its slot is then free for
    /// another vertex, unless a path ends there.
    #[inline]
    pub fn successors(&self, mut state: PathState, degree: u8, mut emit: impl FnMut(PathState)) {
        // These two sets have a bit for the slot of each later vertex.
        let mut needed = 0;
        let mut allowed = 0;
        for edge in &self.edges {
            let later_degree = state.degree(edge.slot);
            needed |= u32::from(later_degree < edge.needed_below) << edge.slot;
            allowed |= u32::from(later_degree < edge.allowed_below) << edge.slot;
        }

        if needed & !allowed != 0 {
            return;
        }

        // Every successor has the edges that a later vertex cannot do without.
        let Some(mut missing) = degree.checked_sub(state.degree(self.slot)) else { return };
        for slot in slots(needed) {
            if missing == 0 {
                return;
            }
            let Some(joined) = self.join(state, slot) else { return };
            state = joined;
            missing -= 1;
        }

        let mut finish =
            |state: PathState| emit(if degree == 1 { state } else { state.release(self.slot) });
        if missing == 0 {
            finish(state);
            return;
        }

        // One or two edges are still missing, and each choice of them gives a successor.
        let mut choices = slots(allowed & !needed);
        while let Some(first) = choices.next() {
            let Some(with_first) = self.join(state, first) else { continue };
            if missing == 1 {
                finish(with_first);
                continue;
            }
            for second in choices.clone() {
                if let Some(with_both) = self.join(with_first, second) {
                    finish(with_both);
                }
            }
        }
    }

    /// Adds the edge from this step's vertex to the slot `to`, or gives `None` if it closes a cycle
    /// that is not a whole tour.
    #[inline]
    fn join(&self, state: PathState, to: Slot) -> Option<PathState> {
        let closed_tour = || self.tour.filter(|&tour| tour == state.fill(self.slot, to));
        state.join(self.slot, to).or_else(closed_tour)
    }
}

/// The slots of a set that has a bit for each, from the lowest.
pub(super) fn slots(mut set: u32) -> impl Iterator<Item = Slot> + Clone {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let lowest = set.trailing_zeros() as Slot;
        // This clears the lowest bit that is set.
        set &= set - 1;
        Some(lowest)
    })
}
