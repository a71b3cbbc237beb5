//! Choosing the order in which a sweep finishes the vertices of any graph.
//!
//! A vertex is *finished* once all its edges are decided, and is *open* while it is unfinished and
//! has a finished neighbour. An order is *narrow* if few vertices are open at once.

use crate::board::{Adjacency, Graph, Square};
use crate::count::state::SLOTS;

/// The number of vertices from which a greedy order is tried.
const GREEDY_STARTS: usize = 8;

/// The ways to scan a board, each as a key to sort its squares by. The first is the order in which
/// they are numbered.
const SCAN_KEYS: [fn(Square) -> [u32; 3]; 3] = [
    |square| [square.z, square.y, square.x],
    |square| [square.x, square.z, square.y],
    |square| [square.y, square.x, square.z],
];

/// The vertices that have been reached and are not finished, as a sweep goes along.
pub(super) struct OpenVertices<'a> {
    graph: &'a Adjacency,
    /// Vertices from this number on only join the ends of tours, and are left out.
    square_count: u32,
    /// The open vertices, in the order in which they were reached.
    pub open: Vec<u32>,
    /// For each vertex, the number of its neighbours that are finished.
    pub finished_neighbours: Vec<u32>,
    is_finished: Vec<bool>,
}

impl<'a> OpenVertices<'a> {
    pub fn new(graph: &'a Adjacency, square_count: usize) -> OpenVertices<'a> {
        OpenVertices {
            graph,
            square_count: square_count as u32,
            open: Vec::new(),
            finished_neighbours: vec![0; square_count],
            is_finished: vec![false; square_count],
        }
    }

    pub fn unfinished_neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.graph.neighbours(vertex).iter().copied().filter(|&to| self.is_unfinished_square(to))
    }

    fn is_unfinished_square(&self, vertex: u32) -> bool {
        vertex < self.square_count && !self.is_finished[vertex as usize]
    }

    /// Finishes a vertex, which opens those of its neighbours that had not been reached.
    pub fn finish(&mut self, vertex: u32) {
        self.is_finished[vertex as usize] = true;
        self.open.retain(|&other| other != vertex);
        for &to in self.graph.neighbours(vertex) {
            if self.is_unfinished_square(to) {
                if self.finished_neighbours[to as usize] == 0 {
                    self.open.push(to);
                }
                self.finished_neighbours[to as usize] += 1;
            }
        }
    }

    /// Whether a state has slots for the open vertices, those that join ends, and the one that was
    /// just finished.
    fn fit_in_a_state(&self) -> bool {
        let joining_vertices = self.graph.vertex_count() - self.square_count as usize;
        self.open.len() + joining_vertices < SLOTS
    }

    /// The ways to give degrees to the open vertices, which says roughly how many states there are.
    fn degree_choices(&self) -> f64 {
        let choices =
            |&vertex: &u32| if self.finished_neighbours[vertex as usize] > 1 { 3.0 } else { 2.0 };
        self.open.iter().map(choices).product()
    }

    /// The open vertex that would open the fewest others. Among equals it is the longest open.
    fn cheapest_to_finish(&self) -> Option<u32> {
        let is_unreached = |&to: &u32| self.finished_neighbours[to as usize] == 0;
        let would_open =
            |&vertex: &u32| self.unfinished_neighbours(vertex).filter(is_unreached).count();
        self.open.iter().copied().min_by_key(would_open)
    }
}

/// An order that is narrow enough to sweep.
struct NarrowOrder {
    vertices: Vec<u32>,
    /// A rough number of the states over all its steps, by which orders are compared.
    work: f64,
}

/// The best of several orders of the `squares`, if any is narrow enough. The squares are the first
/// vertices of `adjacency`.
pub(super) fn narrowest(
    graph: &Graph,
    squares: &[Square],
    adjacency: &Adjacency,
) -> Option<Vec<u32>> {
    let square_count = squares.len();

    // The vertices of a file's graph have no coordinates, only the order in which they were given.
    let scan_keys = if graph.piece().is_some() { &SCAN_KEYS[..] } else { &SCAN_KEYS[..1] };
    let scans = scan_keys.iter().filter_map(|key| {
        let mut order: Vec<u32> = (0..square_count as u32).collect();
        order.sort_by_key(|&vertex| key(squares[vertex as usize]));
        try_order(adjacency, square_count, |step, _| Some(order[step]))
    });

    let starts = (0..square_count).step_by(square_count.div_ceil(GREEDY_STARTS));
    let greedy_orders = starts.filter_map(|start| {
        try_order(adjacency, square_count, |step, frontier| {
            if step == 0 { Some(start as u32) } else { frontier.cheapest_to_finish() }
        })
    });

    let best = scans.chain(greedy_orders).min_by(|a, b| a.work.total_cmp(&b.work))?;
    Some(best.vertices)
}

/// The order from `start` that always finishes the vertex which opens the fewest others, however wide
/// that becomes. It is `None` if the graph is not connected.
pub(crate) fn greedy_order(graph: &Adjacency, start: u32) -> Option<Vec<u32>> {
    let mut frontier = OpenVertices::new(graph, graph.vertex_count());
    let mut order = vec![start];
    while order.len() < graph.vertex_count() {
        frontier.finish(order[order.len() - 1]);
        order.push(frontier.cheapest_to_finish()?);
    }
    Some(order)
}

/// The order in which `choose` gives the vertices, step by step. It is `None` if `choose` runs out
/// of vertices, or too many are open at once.
fn try_order(
    graph: &Adjacency,
    square_count: usize,
    choose: impl Fn(usize, &OpenVertices<'_>) -> Option<u32>,
) -> Option<NarrowOrder> {
    let mut frontier = OpenVertices::new(graph, square_count);
    let mut order = NarrowOrder { vertices: Vec::new(), work: 0.0 };
    for step in 0..square_count {
        let vertex = choose(step, &frontier)?;
        frontier.finish(vertex);
        if !frontier.fit_in_a_state() {
            return None;
        }
        order.vertices.push(vertex);
        order.work += frontier.degree_choices();
    }
    Some(order)
}
