//! A simple undirected graph, as a list of neighbours for each vertex.

/// A simple undirected graph whose vertices are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjacency {
    /// Where each vertex's list begins, and where the last one ends.
    bounds: Vec<usize>,
    /// The lists of all the vertices, one after another.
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

        // The running total of the degrees gives the start of each list.
        let mut bounds = vec![0; vertices + 1];
        for &end in edges.as_flattened() {
            bounds[end as usize + 1] += 1;
        }
        for vertex in 0..vertices {
            bounds[vertex + 1] += bounds[vertex];
        }

        // The edges are sorted, so each list is filled in ascending order.
        let mut next_free = bounds.clone();
        let mut neighbours = vec![0; 2 * edges.len()];
        for [lower, higher] in edges {
            assert_ne!(lower, higher, "a simple graph has no loop");
            for (from, to) in [(lower, higher), (higher, lower)] {
                neighbours[next_free[from as usize]] = to;
                next_free[from as usize] += 1;
            }
        }
        Adjacency { bounds, neighbours }
    }

    pub fn vertex_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    /// The neighbours of a vertex, in ascending order.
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
