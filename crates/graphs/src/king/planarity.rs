//! Whether a small graph is planar, by the left-right criterion of de Fraysseix and Rosenstiehl.
//!
//! A depth-first search divides the edges into a tree and *back edges*, each of which leads from a
//! vertex to one of its ancestors. The graph is planar exactly when every back edge can be put to
//! the left or the right of the tree so that, at each vertex, no two of its branches cross.
//!
//! The time is at most cubic in the edges, and the search is recursive, which suits graphs of some
//! hundred edges. rustworkx-core has a linear test but is slow to build, so only the tests use it.

use petgraph::unionfind::UnionFind;

use super::graph::Edge;

/// Whether the graph of these edges can be drawn in the plane with no crossing.
pub(super) fn is_planar(edges: &[Edge]) -> bool {
    let mut search = SideSearch::new(edges);
    for root in 0..search.depths.len() {
        if search.depths[root].is_none() {
            search.explore(root, 0);
        }
    }
    (0..search.back_edges).all(|number| !search.sides.equiv(left(number), right(number)))
}

#[derive(Clone, Copy)]
struct BackEdge {
    /// Back edges are numbered from 0, as they are found.
    number: usize,
    /// The depth of the ancestor that it leads to. A root has depth 0.
    end_depth: usize,
}

/// The number of the statement that a back edge is on the left.
fn left(back_edge: usize) -> usize {
    2 * back_edge
}

/// The number of the statement that a back edge is on the right.
fn right(back_edge: usize) -> usize {
    2 * back_edge + 1
}

/// A depth-first search that records which back edges must share a side, and which must not.
struct SideSearch {
    neighbours: Vec<Vec<usize>>,
    /// The depth of each vertex that has been reached.
    depths: Vec<Option<usize>>,
    /// The number of back edges so far.
    back_edges: usize,
    /// The statements [`left`] and [`right`], in sets that must be true or false together.
    sides: UnionFind<usize>,
}

impl SideSearch {
    fn new(edges: &[Edge]) -> SideSearch {
        let vertices = edges.as_flattened().iter().max().map_or(0, |&last| last as usize + 1);
        let mut neighbours = vec![Vec::new(); vertices];
        for &[from, to] in edges {
            neighbours[from as usize].push(to as usize);
            neighbours[to as usize].push(from as usize);
        }
        let sides = UnionFind::new(2 * edges.len());
        SideSearch { neighbours, depths: vec![None; vertices], back_edges: 0, sides }
    }

    /// Searches the subtree of a `vertex`, and gives its back edges that lead past that vertex's
    /// parent.
    fn explore(&mut self, vertex: usize, depth: usize) -> Vec<BackEdge> {
        self.depths[vertex] = Some(depth);
        let is_past_parent = |end_depth: usize| end_depth + 1 < depth;

        // A branch is a child's subtree or a back edge. It is held as its back edges that lead
        // past this vertex.
        let mut branches: Vec<Vec<BackEdge>> = Vec::new();
        for neighbour in std::mem::take(&mut self.neighbours[vertex]) {
            let branch = match self.depths[neighbour] {
                None => self.explore(neighbour, depth + 1),
                Some(end_depth) if is_past_parent(end_depth) => vec![self.new_back_edge(end_depth)],
                // This is the edge to the parent, or a back edge that a descendant has found.
                Some(_) => continue,
            };
            for earlier in &branches {
                self.keep_apart(earlier, &branch);
            }
            branches.push(branch);
        }

        let mut back_edges = branches.concat();
        back_edges.retain(|edge| is_past_parent(edge.end_depth));
        back_edges
    }

    fn new_back_edge(&mut self, end_depth: usize) -> BackEdge {
        let number = self.back_edges;
        self.back_edges += 1;
        BackEdge { number, end_depth }
    }

    /// Records what keeps two branches of one vertex from crossing: the back edges of either that
    /// the other reaches past are all on one side, and those of the other on the opposite side.
    fn keep_apart(&mut self, first: &[BackEdge], second: &[BackEdge]) {
        let of_first = self.put_on_one_side(first, second);
        let of_second = self.put_on_one_side(second, first);
        if let (Some(one), Some(other)) = (of_first, of_second) {
            self.sides.union(left(one), right(other));
            self.sides.union(right(one), left(other));
        }
    }

    /// Puts on one side those back edges of a `branch` that the `other` branch reaches past. Gives
    /// the number of one of them, or `None` if there is none.
    fn put_on_one_side(&mut self, branch: &[BackEdge], other: &[BackEdge]) -> Option<usize> {
        let least_depth = other.iter().map(|edge| edge.end_depth).min()?;
        let mut passed = branch.iter().filter(|edge| edge.end_depth > least_depth);
        let first = passed.next()?.number;
        for edge in passed {
            self.sides.union(left(first), left(edge.number));
            self.sides.union(right(first), right(edge.number));
        }
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use knightlab_base::random::SplitMix;
    use petgraph::graph::UnGraph;

    use super::*;

    #[test]
    fn the_planar_graphs_on_up_to_six_labelled_vertices_are_as_many_as_published() {
        let count_planar = |vertices: u32| {
            let pairs: Vec<Edge> =
                (0..vertices).flat_map(|to| (0..to).map(move |from| [from, to])).collect();
            let is_subset_planar = |subset: &u32| {
                let chosen = (0..pairs.len()).filter(|index| subset >> index & 1 == 1);
                is_planar(&chosen.map(|index| pairs[index]).collect::<Vec<_>>())
            };
            (0..1 << pairs.len()).filter(is_subset_planar).count()
        };
        // The counts are sequence A066537 of the OEIS, taken at second hand.
        assert_eq!([1, 2, 3, 4, 5, 6].map(count_planar), [1, 2, 8, 64, 1023, 32_071]);
    }

    #[test]
    fn rustworkx_agrees_on_graphs_that_grow_by_every_edge_that_keeps_them_planar() {
        let mut random = SplitMix::new(1);
        let mut refused = 0;
        for vertices in (5..40).cycle().take(70) {
            let mut edges: Vec<Edge> = Vec::new();
            for _ in 0..8 * vertices {
                let mut edge = [random.below(vertices) as u32, random.below(vertices) as u32];
                edge.sort_unstable();
                if edge[0] == edge[1] || edges.contains(&edge) {
                    continue;
                }
                edges.push(edge);
                let graph = UnGraph::<(), ()>::from_edges(edges.iter().map(|&[a, b]| (a, b)));
                let expected = rustworkx_core::planar::is_planar(&graph);
                assert_eq!(is_planar(&edges), expected, "{edges:?}");
                if !expected {
                    edges.pop();
                    refused += 1;
                }
            }
        }
        assert!(refused > 1000, "only {refused} graphs were not planar");
    }
}
