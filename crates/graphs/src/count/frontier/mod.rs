//! Counting the tours of any graph with a frontier sweep, if its vertices have a narrow order.
//!
//! The sweep *finishes* the vertices one by one, by deciding all their edges. A vertex is *open*
//! from when a neighbour is finished until it is finished itself. An order is narrow if few
//! vertices are open at once. Each open vertex has a *slot* in a [state](super::state).

mod order;

pub(crate) use order::greedy_order;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use order::OpenVertices;
use rustc_hash::FxHashMap;

use super::state::{SLOTS, Slot};
use super::step::{SweepStep, SweepVertex};
use super::sweep::{OpenVertex, states_at_most};
use super::{Cost, GraphTours, SweepState};
use crate::board::Goal;
use crate::cycle::TourGraph;

/// With so few open vertices, a crude bound on the states is small enough.
const FEW_OPEN: usize = 7;

/// Marks a vertex that has not been given its slot.
const NO_SLOT: Slot = Slot::MAX;

/// A sweep over a graph's squares, and then over the vertices that join the ends of its tours.
pub struct Frontier {
    pub tours: GraphTours,
    /// The vertices, in the order in which they are finished.
    order: Vec<u32>,
    pub cost: Cost,
}

impl Frontier {
    /// Plans the sweep. Gives `None` if no order is found in which a state can hold all the open
    /// vertices.
    pub(super) fn new(tours: &GraphTours, joined: &TourGraph) -> Option<Frontier> {
        let mut order = order::narrowest(&tours.graph, &joined.squares, &joined.adjacency)?;
        let cost = estimate_cost(tours, joined, &order);
        let joining_vertices = order.len() as u32..joined.adjacency.vertex_count() as u32;
        order.extend(joining_vertices);
        Some(Frontier { tours: tours.clone(), order, cost })
    }

    /// The number of steps: one for each vertex, and one to add the tours up.
    pub fn steps(&self) -> u64 {
        self.order.len() as u64 + 1
    }

    /// A function that takes the next step of the sweep. A stop leaves the progress as it was.
    pub fn stepper(&self) -> impl Fn(&mut SweepState, &Stop) -> Result<()> + use<> {
        let mut vertices = vertices_in_order(&self.tours.with_ends_joined(), &self.order);
        let first_closing_step = assign_slots(&mut vertices);
        move |progress, stop| {
            let done = progress.steps() as usize;
            if done == vertices.len() {
                progress.add_up();
                return Ok(());
            }
            let step = if done < first_closing_step {
                SweepStep::new(&vertices, done)
            } else {
                SweepStep::closing(&vertices, done)
            };
            progress.finish_vertex(&step, stop)
        }
    }
}

/// The vertices of `graph`, renumbered by their indices in `order`. They have no slots yet.
fn vertices_in_order(graph: &TourGraph, order: &[u32]) -> Vec<SweepVertex> {
    let mut new_numbers = vec![0; order.len()];
    for (index, &vertex) in order.iter().enumerate() {
        new_numbers[vertex as usize] = index;
    }
    let renumber = |&vertex: &u32| {
        let mut neighbours: Vec<usize> =
            graph.adjacency.neighbours(vertex).iter().map(|&to| new_numbers[to as usize]).collect();
        // A step looks for the latest neighbours, and a vertex that joins ends has very many.
        neighbours.sort_unstable_by(|a, b| b.cmp(a));
        SweepVertex { slot: NO_SLOT, neighbours, degrees: 2..=2, fixed: Vec::new() }
    };
    let mut vertices: Vec<SweepVertex> = order.iter().map(renumber).collect();
    for ends in &graph.fixed {
        let [one, other] = ends.map(|end| new_numbers[end as usize]);
        vertices[one].fixed.push(other);
        vertices[other].fixed.push(one);
    }
    vertices
}

/// Gives each vertex a slot from when it is first reached until it is finished. Returns the step at
/// which the last vertex is reached, because no earlier step can close a tour.
fn assign_slots(vertices: &mut [SweepVertex]) -> usize {
    let mut free_slots: Vec<Slot> = (0..SLOTS as Slot).rev().collect();
    let mut first_closing_step = 0;
    for index in 0..vertices.len() {
        let neighbours = vertices[index].neighbours.clone();
        for reached in neighbours.into_iter().chain([index]) {
            if vertices[reached].slot == NO_SLOT {
                vertices[reached].slot = free_slots.pop().expect("the order is narrow enough");
                first_closing_step = index;
            }
        }
        free_slots.push(vertices[index].slot);
    }
    first_closing_step
}

/// The cost of finishing the squares in this `order`, from an upper bound on the states after each.
fn estimate_cost(tours: &GraphTours, joined: &TourGraph, order: &[u32]) -> Cost {
    let has_ends = joined.adjacency.vertex_count() > order.len();
    let goal = if has_ends { Goal::Open } else { Goal::Closed };
    let sign = |vertex: u32| match tours.graph.has_corner_colour(joined.squares[vertex as usize]) {
        Some(true) => 1,
        Some(false) => -1,
        None => 0,
    };

    let mut frontier = OpenVertices::new(&joined.adjacency, order.len());
    let mut known_bounds = FxHashMap::default();
    let mut finished_excess = 0;
    let mut states = 1.0;
    let mut most_states = 1.0f64;
    let mut all_states = 0.0;
    let mut weight_bits = 0.0;
    for &vertex in order {
        // A state has a successor for each choice of at most two of the vertex's forward edges.
        let edges = (frontier.unfinished_neighbours(vertex).count() + usize::from(has_ends)) as f64;
        let successors = (edges * (edges - 1.0) / 2.0).max(edges).max(1.0);
        frontier.finish(vertex);
        finished_excess += 2 * sign(vertex);

        let bound = if frontier.open.len() <= FEW_OPEN {
            4f64.powi(frontier.open.len() as i32 + i32::from(has_ends))
        } else {
            let describe = |&open: &u32| OpenVertex {
                finished_neighbours: frontier.finished_neighbours[open as usize].min(2),
                sign: sign(open),
            };
            let mut open: Vec<OpenVertex> = frontier.open.iter().map(describe).collect();
            // Frontiers that differ only in their order then share one bound.
            open.sort_unstable();
            *known_bounds
                .entry((finished_excess, open))
                .or_insert_with_key(|(excess, open)| states_at_most(*excess, open, goal))
        };

        states = (states * successors).min(bound);
        most_states = most_states.max(states);
        all_states += states;
        weight_bits += libm::log2(edges.max(1.0));
    }
    Cost::of_sweep(most_states, all_states, weight_bits)
}
