//! A simple undirected graph, as a list of neighbours for each vertex.

/// Its vertices are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjacency {
    /// Where each vertex's list begins, and where the last one ends.
    bounds: Vec<usize>,
    neighbours: Vec<u32>,
}

impl Adjacency {
    /// A repeated edge counts once. No edge may be a loop, or have an end out of range.
    pub fn from_edges(vertices: usize, mut edges: Vec<[u32; 2]>) -> Adjacency {
        for edge in &mut edges {
            edge.sort_unstable();
        }
        edges.sort_unstable();
        edges.dedup();
        let mut bounds = vec![0; vertices + 1];
        for &end in edges.as_flattened() {
            bounds[end as usize + 1] += 1;
        }
        for vertex in 0..vertices {
            bounds[vertex + 1] += bounds[vertex];
        }
        let mut next = bounds.clone();
        let mut neighbours = vec![0; 2 * edges.len()];
        for (from, to) in edges.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            assert_ne!(from, to, "a simple graph has no loop");
            neighbours[next[from as usize]] = to;
            next[from as usize] += 1;
        }
        Adjacency { bounds, neighbours }
    }

    pub fn vertex_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// In ascending order.
    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.bounds[vertex as usize]..self.bounds[vertex as usize + 1]]
    }

    /// Each edge once, with its lower end first, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.vertex_count() as u32).flat_map(|from| {
            self.neighbours(from).iter().filter(move |&&to| from < to).map(move |&to| [from, to])
        })
    }

    pub fn highest_degree(&self) -> usize {
        self.bounds.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0)
    }
}
