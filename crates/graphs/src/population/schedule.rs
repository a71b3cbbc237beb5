//! The steps of a sweep, and the state of one partial tour.
//!
//! Step `v` *finishes* vertex `v`, by deciding its edges to later vertices. A vertex is *open* from the
//! first step that decides one of its edges until it is finished, and has a *slot* for that time.

use std::collections::VecDeque;
use std::ops::Range;

use crate::board::Adjacency;

/// The place of an open vertex in a partial tour's *row*.
///
/// A row holds, for each slot, the slot of the other end of that vertex's path. A vertex without an
/// edge is its own other end, and one with two edges has [`FULL`].
pub(super) type Slot = u16;

pub(super) const FULL: Slot = Slot::MAX;

/// The edges that a step gives its vertex, by the two *ends* that they join.
///
/// End 0 is the vertex itself, and stands for the edge that it has already. End `k` is its `k`th later
/// neighbour. So `[0, 0]` adds no edge.
pub(super) type Choice = [u16; 2];

pub(super) const NO_EDGES: Choice = [0, 0];

/// The number of edges of the vertex in `slot`, whose entry in a row is `mate`.
#[inline]
pub(super) fn degree(slot: Slot, mate: Slot) -> usize {
    usize::from(mate != slot) + usize::from(mate == FULL)
}

/// A graph whose vertices are numbered in the order in which they are finished.
///
/// An *arc* is an edge as one of its ends sees it. The arcs of a vertex are numbered in the order in
/// which they are decided.
pub(crate) struct Schedule {
    /// The number that each vertex had in the given graph.
    order: Vec<u32>,
    /// The first arc of each vertex, and then the number of arcs.
    first_arcs: Vec<usize>,
    /// For each vertex, its first arc to a later one.
    first_later_arcs: Vec<usize>,
    /// The vertex that each arc leads to.
    heads: Vec<u32>,
    /// For each arc, the same edge as its other end sees it.
    reverses: Vec<usize>,
    slots: Vec<Slot>,
    slot_count: usize,
    /// The first step after which every unfinished vertex is open. No cycle is a tour before it.
    first_closing_step: usize,
}

impl Schedule {
    /// The sweep of `graph` in this `order`. It is `None` if more vertices would be open at once than
    /// there are slots.
    pub fn new(graph: &Adjacency, order: Vec<u32>) -> Option<Schedule> {
        let mut ranks = vec![0; order.len()];
        for (rank, &vertex) in (0..).zip(&order) {
            ranks[vertex as usize] = rank;
        }
        let edges = graph.edges().map(|ends| ends.map(|end| ranks[end as usize])).collect();
        let ranked = Adjacency::from_edges(order.len(), edges);

        let mut first_arcs = vec![0];
        let mut first_later_arcs = Vec::new();
        let mut heads = Vec::new();
        for vertex in 0..order.len() as u32 {
            let neighbours = ranked.neighbours(vertex);
            first_later_arcs.push(heads.len() + neighbours.partition_point(|&to| to < vertex));
            heads.extend(neighbours);
            first_arcs.push(heads.len());
        }
        // The tails come in ascending order, as each head lists them.
        let mut next_arcs = first_arcs.clone();
        let mut reverses = Vec::with_capacity(heads.len());
        for &head in &heads {
            reverses.push(next_arcs[head as usize]);
            next_arcs[head as usize] += 1;
        }

        let mut schedule = Schedule {
            order,
            first_arcs,
            first_later_arcs,
            heads,
            reverses,
            slots: Vec::new(),
            slot_count: 0,
            first_closing_step: 0,
        };
        schedule.assign_slots()?;
        Some(schedule)
    }

    fn assign_slots(&mut self) -> Option<()> {
        let mut slots = vec![FULL; self.step_count()];
        // Taking the oldest free slot keeps neighbours close together in a row.
        let mut free = VecDeque::new();
        for step in 0..self.step_count() {
            let later = self.later_arcs(step).map(|arc| self.heads[arc] as usize);
            for vertex in std::iter::once(step).chain(later) {
                if slots[vertex] != FULL {
                    continue;
                }
                if free.is_empty() {
                    free.push_back(
                        Slot::try_from(self.slot_count).ok().filter(|&slot| slot != FULL)?,
                    );
                    self.slot_count += 1;
                }
                slots[vertex] = free.pop_front()?;
                self.first_closing_step = step;
            }
            free.push_back(slots[step]);
        }
        self.slots = slots;
        Some(())
    }

    /// The number of steps, which is that of the vertices.
    pub fn step_count(&self) -> usize {
        self.order.len()
    }

    /// The length of a row.
    pub fn slot_count(&self) -> usize {
        self.slot_count
    }

    pub(super) fn slot(&self, vertex: usize) -> Slot {
        self.slots[vertex]
    }

    /// The number that a vertex had in the given graph.
    pub(super) fn original(&self, vertex: usize) -> u32 {
        self.order[vertex]
    }

    pub(super) fn arc_count(&self) -> usize {
        self.heads.len()
    }

    pub(super) fn arcs(&self, vertex: usize) -> Range<usize> {
        self.first_arcs[vertex]..self.first_arcs[vertex + 1]
    }

    /// The arcs that the step of `vertex` decides.
    pub(super) fn later_arcs(&self, vertex: usize) -> Range<usize> {
        self.first_later_arcs[vertex]..self.first_arcs[vertex + 1]
    }

    pub(super) fn head(&self, arc: usize) -> usize {
        self.heads[arc] as usize
    }

    pub(super) fn tail(&self, arc: usize) -> usize {
        self.head(self.reverse(arc))
    }

    pub(super) fn reverse(&self, arc: usize) -> usize {
        self.reverses[arc]
    }

    /// The row of the partial tour that has no edge.
    pub(super) fn empty_row(&self) -> Vec<Slot> {
        (0..self.slot_count as Slot).collect()
    }

    /// Joins the paths that end in two slots, neither of which is full. Returns whether the row can
    /// still become a tour, which it cannot after closing a cycle that leaves out a vertex.
    #[inline]
    pub(super) fn join(&self, step: usize, row: &mut [Slot], ends: [Slot; 2]) -> bool {
        let [one, other] = ends;
        let far_of_one = row[usize::from(one)];
        let far_of_other = row[usize::from(other)];
        row[usize::from(one)] = FULL;
        row[usize::from(other)] = FULL;
        if far_of_one == other {
            return self.is_whole_tour(step, row);
        }
        // This also mends the entry of a vertex that had no edge, since it is its own far end.
        row[usize::from(far_of_one)] = far_of_other;
        row[usize::from(far_of_other)] = far_of_one;
        true
    }

    /// Whether a cycle that closes in this step has every vertex.
    pub(super) fn is_whole_tour(&self, step: usize, row: &[Slot]) -> bool {
        step >= self.first_closing_step
            && self.slots[step + 1..].iter().all(|&slot| row[usize::from(slot)] == FULL)
    }

    /// The cycle that the `choices` of all the steps make, by the numbers of the given graph.
    pub(super) fn cycle(&self, choices: &[Choice]) -> Vec<u32> {
        // Each vertex has the exclusive or of its two neighbours, so one of them gives the other.
        let mut both_neighbours = vec![0; self.step_count()];
        for (vertex, choice) in choices.iter().enumerate() {
            for &end in choice.iter().filter(|&&end| end > 0) {
                let neighbour = self.head(self.first_later_arcs[vertex] + usize::from(end) - 1);
                both_neighbours[vertex] ^= neighbour;
                both_neighbours[neighbour] ^= vertex;
            }
        }
        let mut previous = self.head(usize::from(choices[0][0]) - 1);
        let mut vertex = 0;
        let mut cycle = Vec::with_capacity(self.step_count());
        for _ in 0..self.step_count() {
            cycle.push(self.order[vertex]);
            previous ^= both_neighbours[vertex];
            std::mem::swap(&mut previous, &mut vertex);
        }
        cycle
    }
}
