//! Counting the tours of any graph with a frontier sweep, if its vertices have a narrow order.

mod order;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use order::OpenVertices;
use rustc_hash::FxHashMap;

use super::state::{SLOTS, Slot};
use super::step::{Step, Vertex};
use super::sweep::{OpenVertex, states_at_most};
use super::{Cost, GraphTours, SweepState};
use crate::board::Adjacency;
use crate::cycle::TourGraph;

/// With so few open vertices, any bound on the states is small enough.
const FEW_OPEN: usize = 7;

/// A sweep over a graph's squares, and then over the vertices that join the ends of its tours.
pub struct Frontier {
    pub tours: GraphTours,
    order: Vec<u32>,
    pub cost: Cost,
}

impl Frontier {
    /// `None` if no order is found in which a state can hold all the open vertices.
    pub(super) fn new(tours: &GraphTours, joined: &TourGraph) -> Option<Frontier> {
        let mut order = order::narrowest(&tours.graph, &joined.squares, &joined.adjacency)?;
        let cost = cost(tours, joined, &order);
        order.extend(order.len() as u32..joined.adjacency.vertex_count() as u32);
        Some(Frontier { tours: tours.clone(), order, cost })
    }

    /// One for each vertex, and one to add the tours up.
    pub fn steps(&self) -> u64 {
        self.order.len() as u64 + 1
    }

    /// What takes one step of the sweep. A stop leaves the state as it was.
    pub fn stepper(&self) -> impl Fn(&mut SweepState, &Stop) -> Result<()> + use<> {
        let (vertices, first_closing) = vertices(&self.tours.joined().adjacency, &self.order);
        move |progress, stop| match progress.steps() as usize {
            done if done == vertices.len() => {
                progress.add_up();
                Ok(())
            }
            done if done < first_closing => {
                progress.finish_vertex(&Step::new(&vertices, done), stop)
            }
            done => progress.finish_vertex(&Step::closing(&vertices, done), stop),
        }
    }
}

/// The vertices in order, with their slots, and the first step at which all that are left have one.
/// No earlier step can close a tour.
fn vertices(graph: &Adjacency, order: &[u32]) -> (Vec<Vertex>, usize) {
    let mut places = vec![0; order.len()];
    for (place, &vertex) in order.iter().enumerate() {
        places[vertex as usize] = place;
    }
    let vertex = |&vertex: &u32| {
        let mut neighbours: Vec<_> =
            graph.neighbours(vertex).iter().map(|&to| places[to as usize]).collect();
        // A step looks for the latest neighbours, and a vertex that joins ends has very many.
        neighbours.sort_unstable_by(|a, b| b.cmp(a));
        Vertex { slot: Slot::MAX, neighbours, degrees: 2..=2 }
    };
    let mut vertices: Vec<_> = order.iter().map(vertex).collect();
    let mut free: Vec<_> = (0..SLOTS as Slot).rev().collect();
    let mut first_closing = 0;
    for place in 0..vertices.len() {
        for reached in [vertices[place].neighbours.clone(), vec![place]].concat() {
            if vertices[reached].slot == Slot::MAX {
                vertices[reached].slot = free.pop().expect("the order is narrow enough");
                first_closing = place;
            }
        }
        free.push(vertices[place].slot);
    }
    (vertices, first_closing)
}

/// From an upper bound on the states after each of the squares.
fn cost(tours: &GraphTours, joined: &TourGraph, order: &[u32]) -> Cost {
    let has_ends = joined.adjacency.vertex_count() > order.len();
    let sign = |vertex: u32| {
        let colour = tours.graph.has_corner_colour(joined.squares[vertex as usize]);
        colour.map_or(0, |is_like_corner| if is_like_corner { 1 } else { -1 })
    };
    let mut sweep = OpenVertices::new(&joined.adjacency, order.len());
    let mut bounds = FxHashMap::default();
    let mut finished = 0;
    let mut states = 1.0;
    let mut most = 1.0f64;
    let mut work = 0.0;
    let mut bits = 0.0;
    for &vertex in order {
        let later = (sweep.unfinished_neighbours(vertex).count() + usize::from(has_ends)) as f64;
        let successors = (later * (later - 1.0) / 2.0).max(later).max(1.0);
        sweep.finish(vertex);
        finished += 2 * sign(vertex);
        let open =
            |&it: &u32| OpenVertex { chances: sweep.chances[it as usize].min(2), sign: sign(it) };
        let bound = if sweep.open.len() <= FEW_OPEN {
            4f64.powi(sweep.open.len() as i32 + i32::from(has_ends))
        } else {
            let mut open: Vec<_> = sweep.open.iter().map(open).collect();
            open.sort_unstable();
            let bound =
                |(finished, open): &(i32, Vec<_>)| states_at_most(*finished, open, has_ends);
            *bounds.entry((finished, open)).or_insert_with_key(bound)
        };
        states = (states * successors).min(bound);
        most = most.max(states);
        work += states;
        bits += libm::log2(later.max(1.0));
    }
    Cost::of_sweep(most, work, bits)
}
