//! Choosing the order in which a sweep finishes the vertices of any graph.

use crate::board::{Adjacency, Graph, Square};
use crate::count::state::SLOTS;

/// How many vertices a greedy order is begun from.
const BEGINNINGS: usize = 8;

/// The vertices that have been reached and are not finished, as a sweep goes along.
pub(super) struct OpenVertices<'a> {
    graph: &'a Adjacency,
    /// Vertices from this one on only join the ends of tours, and are left out.
    count: u32,
    pub open: Vec<u32>,
    /// For each vertex, the number of its neighbours that are finished.
    pub chances: Vec<u32>,
    is_finished: Vec<bool>,
}

impl<'a> OpenVertices<'a> {
    pub fn new(graph: &'a Adjacency, count: usize) -> OpenVertices<'a> {
        let chances = vec![0; count];
        let is_finished = vec![false; count];
        OpenVertices { graph, count: count as u32, open: Vec::new(), chances, is_finished }
    }

    pub fn unfinished_neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let neighbours = self.graph.neighbours(vertex).iter().copied();
        neighbours.filter(|&to| to < self.count && !self.is_finished[to as usize])
    }

    /// Finishes a vertex. False if it and the open ones would not fit in a state.
    pub fn finish(&mut self, vertex: u32) -> bool {
        self.is_finished[vertex as usize] = true;
        self.open.retain(|&other| other != vertex);
        for &to in self.graph.neighbours(vertex) {
            if to < self.count && !self.is_finished[to as usize] {
                self.open.extend((self.chances[to as usize] == 0).then_some(to));
                self.chances[to as usize] += 1;
            }
        }
        self.open.len() + self.graph.vertex_count() - (self.count as usize) < SLOTS
    }

    /// The ways to give degrees to the open vertices, which says roughly how many states there are.
    fn weight(&self) -> f64 {
        self.open.iter().map(|&it| if self.chances[it as usize] > 1 { 3.0 } else { 2.0 }).product()
    }
}

/// The best of several orders of the `squares`, which are the first vertices, if any is narrow enough.
pub(super) fn narrowest(
    graph: &Graph,
    squares: &[Square],
    adjacency: &Adjacency,
) -> Option<Vec<u32>> {
    let count = squares.len();
    let scans: &[fn(Square) -> [u32; 3]] =
        &[|it| [it.z, it.y, it.x], |it| [it.x, it.z, it.y], |it| [it.y, it.x, it.z]];
    let scan = |key: &fn(Square) -> [u32; 3]| {
        let mut order = Vec::from_iter(0..count as u32);
        order.sort_by_key(|&vertex| key(squares[vertex as usize]));
        follow(adjacency, count, |step, _| Some(order[step]))
    };
    let scans = scans.iter().take(if graph.piece().is_some() { scans.len() } else { 1 }).map(scan);
    // Each next vertex is the one that opens the fewest others; among equals, the longest open.
    let greedy = |first: usize| {
        follow(adjacency, count, |step, sweep| {
            let is_new = |&to: &u32| sweep.chances[to as usize] == 0;
            let opens = |&vertex: &u32| sweep.unfinished_neighbours(vertex).filter(is_new).count();
            if step == 0 {
                Some(first as u32)
            } else {
                sweep.open.iter().copied().min_by_key(opens)
            }
        })
    };
    let greedy = (0..count).step_by(count.div_ceil(BEGINNINGS)).map(greedy);
    let best = scans.chain(greedy).flatten().min_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(order, _)| order)
}

/// The order in which `next` gives the vertices, with the sum of its weights.
fn follow(
    graph: &Adjacency,
    count: usize,
    next: impl Fn(usize, &OpenVertices<'_>) -> Option<u32>,
) -> Option<(Vec<u32>, f64)> {
    let mut sweep = OpenVertices::new(graph, count);
    let mut order = Vec::new();
    let mut weight = 0.0;
    for step in 0..count {
        order.push(next(step, &sweep)?);
        sweep.finish(order[step]).then_some(())?;
        weight += sweep.weight();
    }
    Some((order, weight))
}
