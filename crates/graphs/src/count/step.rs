//! One step of a frontier sweep: deciding the edges from one vertex to the later ones.

use std::ops::RangeInclusive;

use super::state::{Slot, State};

/// A vertex of a graph whose vertices are numbered in the order of the sweep.
pub(super) struct Vertex {
    pub slot: Slot,
    pub neighbours: Vec<usize>,
    /// The numbers of edges that it may end up with.
    pub degrees: RangeInclusive<u8>,
}

/// An edge to a later vertex.
struct Link {
    slot: Slot,
    /// Below this degree the later vertex cannot do without the edge.
    needed_below: u8,
    /// Below this degree it has room for the edge.
    allowed_below: u8,
}

/// The ways to give one vertex its remaining edges.
pub(super) struct Step {
    slot: Slot,
    links: Vec<Link>,
    /// The state of a finished tour, if this step may close one.
    tour: Option<State>,
}

impl Step {
    /// The step for vertex `index`. It never closes a cycle.
    pub fn new(graph: &[Vertex], index: usize) -> Step {
        let usable = move |to: usize| to > index && *graph[to].degrees.end() > 0;
        let later = |vertex: usize| graph[vertex].neighbours.iter().filter(move |&&to| usable(to));
        let links = later(index).map(|&to| {
            let other_chances = later(to).take(2).count() as u8;
            Link {
                slot: graph[to].slot,
                needed_below: graph[to].degrees.start().saturating_sub(other_chances),
                allowed_below: *graph[to].degrees.end(),
            }
        });
        Step { slot: graph[index].slot, links: links.collect(), tour: None }
    }

    /// A step that may close a cycle through everything. No two vertices may share a slot.
    pub fn closing(graph: &[Vertex], index: usize) -> Step {
        let tour = State::full(graph[index..].iter().map(|vertex| vertex.slot));
        Step { tour: Some(tour), ..Step::new(graph, index) }
    }

    /// The slots whose degrees this step can change, marked as full.
    pub fn touched(&self) -> State {
        State::full(self.links.iter().map(|link| link.slot).chain([self.slot]))
    }

    #[cfg(test)]
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Emits the state after each way to bring the vertex to `degree`. Its slot is then free for
    /// another vertex, unless a path ends there.
    #[inline]
    pub fn successors(&self, mut state: State, degree: u8, mut emit: impl FnMut(State)) {
        let mut needed = 0;
        let mut allowed = 0;
        for link in &self.links {
            let has = state.degree(link.slot);
            needed |= u32::from(has < link.needed_below) << link.slot;
            allowed |= u32::from(has < link.allowed_below) << link.slot;
        }
        let Some(mut missing) = degree.checked_sub(state.degree(self.slot)) else { return };
        for slot in slots(needed) {
            let Some(joined) = (missing > 0).then(|| self.join(state, slot)).flatten() else {
                return;
            };
            state = joined;
            missing -= 1;
        }
        let mut finish =
            |state: State| emit(if degree == 1 { state } else { state.release(self.slot) });
        if missing == 0 {
            return finish(state);
        }
        let mut choices = slots(allowed & !needed);
        while let Some(first) = choices.next() {
            match self.join(state, first) {
                Some(once) if missing == 1 => finish(once),
                Some(once) => {
                    choices.clone().filter_map(|slot| self.join(once, slot)).for_each(&mut finish);
                }
                None => {}
            }
        }
    }

    #[inline]
    fn join(&self, state: State, to: Slot) -> Option<State> {
        let closed = || self.tour.filter(|&tour| tour == state.fill(self.slot, to));
        state.join(self.slot, to).or_else(closed)
    }
}

/// The slots of a set that has a bit for each.
pub(super) fn slots(mut set: u32) -> impl Iterator<Item = Slot> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as Slot)?;
        set &= set - 1;
        Some(lowest)
    })
}
