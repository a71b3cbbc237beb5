//! A complete search for a cycle through every vertex of a small graph.
//!
//! It decides edges, not the order of vertices: each vertex needs exactly two, and no cycle may close
//! early. A search that drags on starts again with other guesses and a higher limit, so one bad early
//! guess costs little, and a run that ends within its limit is a proof.

use std::iter;

use crate::error::Result;
use crate::random::SplitMix;
use crate::stop::Stop;

/// How one run of the search ended.
enum SearchEnd {
    Found(Vec<usize>),
    Exhausted,
    OverLimit,
}

/// A simple graph, with conditions on the cycle.
pub(super) struct CycleProblem {
    /// For each vertex, its neighbours with the edges that lead to them.
    around: Vec<Vec<(usize, usize)>>,
    edges: Vec<[usize; 2]>,
    /// For each edge, one that is in the cycle if and only if it is; usually itself.
    twins: Vec<usize>,
    forced: Vec<usize>,
}

impl CycleProblem {
    pub fn new(vertices: usize) -> CycleProblem {
        let around = vec![Vec::new(); vertices];
        CycleProblem { around, edges: Vec::new(), twins: Vec::new(), forced: Vec::new() }
    }

    pub fn join(&mut self, [a, b]: [usize; 2]) {
        let edge = self.edges.len();
        self.around[a].push((b, edge));
        self.around[b].push((a, edge));
        self.edges.push([a, b]);
        self.twins.push(edge);
    }

    /// Demands an edge of the cycle.
    pub fn force(&mut self, ends: [usize; 2]) {
        self.forced.push(self.edge(ends).expect("only an edge can be forced"));
    }

    /// Demands that an automorphism of the graph leaves the cycle as it is.
    pub fn preserve(&mut self, image: impl Fn(usize) -> usize) {
        let twin = |ends: &[usize; 2]| self.edge(ends.map(&image)).expect("an edge maps to one");
        self.twins = self.edges.iter().map(twin).collect();
    }

    fn edge(&self, [a, b]: [usize; 2]) -> Option<usize> {
        self.around[a].iter().find(|&&(vertex, _)| vertex == b).map(|&(_, edge)| edge)
    }

    /// The vertices of a cycle in order from vertex 0, or `None` if there is no cycle.
    pub fn cycle(&self, ties: &mut SplitMix, stop: &Stop) -> Result<Option<Vec<usize>>> {
        let Some(root) = PartialCycle::new(self) else { return Ok(None) };
        let mut limit = 2 * self.around.len() as u64;
        loop {
            stop.check()?;
            match descend(root.clone(), limit, ties) {
                SearchEnd::Found(cycle) => return Ok(Some(cycle)),
                SearchEnd::Exhausted => return Ok(None),
                SearchEnd::OverLimit => limit += limit / 8 + 1,
            }
        }
    }
}

/// Depth first: each guess takes an edge, and leaves on the stack the case without it.
fn descend(root: PartialCycle<'_>, limit: u64, ties: &mut SplitMix) -> SearchEnd {
    let mut stack = vec![(root, None)];
    let mut guesses = 0;
    while let Some((mut state, left_out)) = stack.pop() {
        let mut possible = state.decide(Vec::from_iter(left_out));
        while possible {
            let Some(edge) = state.guess(ties) else { return SearchEnd::Found(state.cycle()) };
            guesses += 1;
            if guesses > limit {
                return SearchEnd::OverLimit;
            }
            stack.push((state.clone(), Some((edge, false))));
            possible = state.decide(vec![(edge, true)]);
        }
    }
    SearchEnd::Exhausted
}

/// An edge, and whether it is in the cycle.
type Decision = (usize, bool);

#[derive(Clone, Copy)]
struct VertexState {
    /// Its edges that are in the cycle.
    taken: u16,
    /// Its edges that are not ruled out.
    possible: u16,
    /// While it is an end of a path of taken edges, the other end.
    far_end: u16,
}

#[derive(Clone)]
struct PartialCycle<'a> {
    graph: &'a CycleProblem,
    edges: Vec<Option<bool>>,
    vertices: Vec<VertexState>,
    taken: usize,
}

impl<'a> PartialCycle<'a> {
    /// What holds before any guess; `None` if that is a contradiction.
    fn new(graph: &'a CycleProblem) -> Option<PartialCycle<'a>> {
        let vertex = |(index, around): (usize, &Vec<_>)| VertexState {
            taken: 0,
            possible: around.len() as u16,
            far_end: u16::try_from(index).expect("the graph is small"),
        };
        let vertices = graph.around.iter().enumerate().map(vertex).collect();
        let edges = vec![None; graph.edges.len()];
        let mut state = PartialCycle { graph, edges, vertices, taken: 0 };
        let mut pending: Vec<Decision> = graph.forced.iter().map(|&edge| (edge, true)).collect();
        let possible = (0..graph.around.len()).all(|vertex| state.review(vertex, &mut pending));
        (possible && state.decide(pending)).then_some(state)
    }

    /// Makes the decisions and all that follow from them; false if they contradict one another.
    fn decide(&mut self, mut pending: Vec<Decision>) -> bool {
        while let Some((edge, taken)) = pending.pop() {
            match self.edges[edge].replace(taken) {
                Some(earlier) if earlier == taken => continue,
                Some(_) => return false,
                None => pending.push((self.graph.twins[edge], taken)),
            }
            let ends = self.graph.edges[edge];
            for end in ends {
                self.vertices[end].taken += u16::from(taken);
                self.vertices[end].possible -= u16::from(!taken);
            }
            let possible = ends.iter().all(|&end| self.review(end, &mut pending));
            if !possible || (taken && !self.link(ends, &mut pending)) {
                return false;
            }
        }
        true
    }

    /// Notes what a vertex's need of two edges implies; false if it cannot be met.
    fn review(&self, vertex: usize, pending: &mut Vec<Decision>) -> bool {
        let VertexState { taken, possible, .. } = self.vertices[vertex];
        if taken == 2 || possible == 2 {
            pending.extend(self.undecided(vertex).map(|(_, edge)| (edge, taken < 2)));
        }
        taken <= 2 && possible >= 2
    }

    /// Joins two paths of taken edges; false if they are one path that would close too soon.
    fn link(&mut self, [a, b]: [usize; 2], pending: &mut Vec<Decision>) -> bool {
        self.taken += 1;
        let [far_a, far_b] = [a, b].map(|end| usize::from(self.vertices[end].far_end));
        if far_a == b {
            return self.taken == self.vertices.len();
        }
        self.vertices[far_a].far_end = far_b as u16;
        self.vertices[far_b].far_end = far_a as u16;
        if self.taken + 1 < self.vertices.len() {
            let closing = self.undecided(far_a).filter(|&(vertex, _)| vertex == far_b);
            pending.extend(closing.map(|(_, edge)| (edge, false)));
        }
        true
    }

    fn undecided(&self, vertex: usize) -> impl Iterator<Item = (usize, usize)> {
        self.graph.around[vertex].iter().copied().filter(|&(_, edge)| self.edges[edge].is_none())
    }

    /// An edge between two vertices with few choices left; `None` when the cycle is whole.
    fn guess(&self, ties: &mut SplitMix) -> Option<usize> {
        let mut choices = |vertex: usize| {
            let VertexState { taken, possible, .. } = self.vertices[vertex];
            (possible, 2 - taken, ties.draw())
        };
        let needy = (0..self.vertices.len()).filter(|&vertex| self.vertices[vertex].taken < 2);
        let vertex = needy.min_by_key(|&vertex| choices(vertex))?;
        self.undecided(vertex).min_by_key(|&(other, _)| choices(other)).map(|(_, edge)| edge)
    }

    fn cycle(&self) -> Vec<usize> {
        let onward = |&(previous, vertex): &(usize, usize)| {
            let taken = |&&(next, edge): &&_| next != previous && self.edges[edge] == Some(true);
            let found: Option<&(usize, usize)> = self.graph.around[vertex].iter().find(taken);
            found.map(|&(next, _)| (vertex, next))
        };
        let steps = iter::successors(Some((0, 0)), onward).take(self.vertices.len());
        steps.map(|(_, vertex)| vertex).collect()
    }
}
