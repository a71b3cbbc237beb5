//! The edges that are decided so far, and a depth-first walk over the ways to decide the rest.

use super::method::{PossibleEdge, PossibleEdges};
use super::{CycleProblem, EdgeId};

/// That an edge is in the cycle, or that it is not.
#[derive(Clone, Copy)]
pub(super) struct EdgeDecision {
    pub edge: EdgeId,
    pub is_taken: bool,
}

/// How much freedom a vertex has left. The less it has, the earlier it sorts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VertexChoices {
    /// The number of its edges that are not ruled out, which include those that are taken.
    pub possible: u32,
    /// How many more edges it needs: 0, 1 or 2.
    pub edges_needed: u32,
}

/// What the decided edges mean for one vertex.
#[derive(Clone, Copy)]
struct VertexState {
    /// The number of its edges that are in the cycle.
    taken: u32,
    /// The number of its edges that are not ruled out.
    possible: u32,
    /// While it is an end of a path of taken edges, the other end.
    far_end: u32,
}

/// A change that can be undone.
#[derive(Clone, Copy)]
enum Change {
    Decided(EdgeId),
    FarEnd { vertex: u32, was: u32 },
}

/// An edge that was taken on a guess, and has yet to be tried the other way.
#[derive(Clone, Copy)]
struct Guess {
    edge: EdgeId,
    /// How many changes had been made before it.
    changes_before: usize,
    depth: u32,
}

/// A node of the search tree, and the way back from it.
///
/// A *move* is one call of `guess`, `skip` or `decide`. After a move that succeeds, the decisions
/// do not contradict each other, and all that they force has been decided too.
#[derive(Clone)]
pub(super) struct PartialCycle<'a> {
    problem: &'a CycleProblem,
    /// For each edge, whether it is taken, once that is decided.
    edges: Vec<Option<bool>>,
    vertices: Vec<VertexState>,
    /// The number of edges that are taken.
    taken: usize,
    /// The decisions that are forced, and not yet made.
    pending: Vec<EdgeDecision>,
    /// Every change since the root, oldest first.
    changes: Vec<Change>,
    guesses: Vec<Guess>,
    /// The guesses that led here, both those that stand and those that were reversed.
    pub depth: u32,
    /// The edges that were decided or undone in the latest move.
    touched: Vec<EdgeId>,
    /// The vertices at which the latest move met contradictions.
    pub conflicts: Vec<u32>,
    /// How many decisions have been made or undone, which measures the time that a search took.
    pub update_count: u64,
}

impl<'a> PartialCycle<'a> {
    /// What holds before any guess; `None` if that is a contradiction.
    pub fn new(problem: &'a CycleProblem) -> Option<PartialCycle<'a>> {
        let vertices = (0..).zip(&problem.incident).map(|(vertex, incident)| VertexState {
            taken: 0,
            possible: incident.len() as u32,
            far_end: vertex,
        });
        let forced = problem.forced.iter().map(|&edge| EdgeDecision { edge, is_taken: true });
        let mut state = PartialCycle {
            problem,
            edges: vec![None; problem.edges.len()],
            vertices: vertices.collect(),
            taken: 0,
            pending: forced.collect(),
            changes: Vec::new(),
            guesses: Vec::new(),
            depth: 0,
            touched: Vec::new(),
            conflicts: Vec::new(),
            update_count: 0,
        };
        let is_possible =
            (0..problem.vertex_count() as u32).all(|vertex| state.apply_degree_rule(vertex));
        (is_possible && state.propagate()).then_some(state)
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Whether the taken edges are a cycle through every vertex.
    pub fn is_complete(&self) -> bool {
        self.taken == self.vertices.len()
    }

    /// Takes an undecided edge, or goes on to the next node if that fails. False if none is left.
    pub fn guess(&mut self, edge: EdgeId) -> bool {
        self.guesses.push(Guess { edge, changes_before: self.changes.len(), depth: self.depth });
        self.decide(EdgeDecision { edge, is_taken: true }) || self.backtrack()
    }

    /// Leaves this node, and all below it, for the next. False if none is left.
    pub fn skip(&mut self) -> bool {
        self.begin_move();
        self.backtrack()
    }

    /// Makes a decision that cannot be reversed. False if it is a contradiction.
    pub fn decide(&mut self, decision: EdgeDecision) -> bool {
        self.begin_move();
        self.depth += 1;
        self.pending.push(decision);
        self.propagate()
    }

    fn begin_move(&mut self) {
        self.touched.clear();
        self.conflicts.clear();
    }

    /// Reverses the latest guess that can be reversed without a contradiction. False if none can.
    fn backtrack(&mut self) -> bool {
        while let Some(Guess { edge, changes_before, depth }) = self.guesses.pop() {
            self.undo(changes_before);
            self.depth = depth + 1;
            self.pending.push(EdgeDecision { edge, is_taken: false });
            if self.propagate() {
                return true;
            }
        }
        false
    }

    /// Undoes the latest changes, until only `kept` are left.
    fn undo(&mut self, kept: usize) {
        self.pending.clear();
        while self.changes.len() > kept {
            match self.changes.pop().expect("there are more changes than are kept") {
                Change::FarEnd { vertex, was } => self.vertices[vertex as usize].far_end = was,
                Change::Decided(edge) => {
                    let is_taken = self.edges[edge as usize].take() == Some(true);
                    self.update_counts(EdgeDecision { edge, is_taken }, -1);
                }
            }
        }
    }

    /// Adds a decision to the counts of edges, or with a `sign` of -1 takes it off them.
    #[inline]
    fn update_counts(&mut self, decision: EdgeDecision, sign: i32) {
        let EdgeDecision { edge, is_taken } = decision;
        self.touched.push(edge);
        self.update_count += 1;
        self.taken = self.taken.wrapping_add_signed(isize::from(is_taken) * sign as isize);
        for end in self.problem.edges[edge as usize] {
            let vertex = &mut self.vertices[end as usize];
            vertex.taken = vertex.taken.wrapping_add_signed(i32::from(is_taken) * sign);
            vertex.possible = vertex.possible.wrapping_add_signed(-i32::from(!is_taken) * sign);
        }
    }

    /// Makes the pending decisions and all that follow from them; false on a contradiction.
    fn propagate(&mut self) -> bool {
        while let Some(decision) = self.pending.pop() {
            let EdgeDecision { edge, is_taken } = decision;
            let ends = self.problem.edges[edge as usize];
            let is_possible = match self.edges[edge as usize] {
                Some(was_taken) => was_taken == is_taken,
                None => {
                    self.edges[edge as usize] = Some(is_taken);
                    self.changes.push(Change::Decided(edge));
                    self.update_counts(decision, 1);
                    if let Some(&twin) = self.problem.twins.get(edge as usize) {
                        self.pending.push(EdgeDecision { edge: twin, is_taken });
                    }
                    let degrees_allow_it = ends.iter().all(|&end| self.apply_degree_rule(end));
                    degrees_allow_it && (!is_taken || self.join_paths(ends))
                }
            };
            if !is_possible {
                self.conflicts.extend(ends);
                return false;
            }
        }
        true
    }

    /// Notes what a vertex's need of exactly two edges implies; false if it cannot be met.
    #[inline]
    fn apply_degree_rule(&mut self, vertex: u32) -> bool {
        let VertexState { taken, possible, .. } = self.vertices[vertex as usize];
        let is_full = taken == 2;
        let has_no_spare = possible == 2;
        // A full vertex loses its other edges, and one with none to spare takes them all. That is
        // noted only once, at the decision that brings it about.
        let brought_it_about = |edge: EdgeId| self.edges[edge as usize] == Some(is_full);
        if is_full != has_no_spare && self.touched.last().copied().is_none_or(brought_it_about) {
            for &(_, edge) in &self.problem.incident[vertex as usize] {
                if self.edges[edge as usize].is_none() {
                    self.pending.push(EdgeDecision { edge, is_taken: taken < 2 });
                }
            }
        }
        taken <= 2 && possible >= 2
    }

    /// Joins the two paths of taken edges that a new edge connects; false if they are one path,
    /// which would close too soon.
    fn join_paths(&mut self, ends: [u32; 2]) -> bool {
        let [a, b] = ends;
        let far_a = self.vertices[a as usize].far_end;
        let far_b = self.vertices[b as usize].far_end;
        if far_a == b {
            return self.is_complete();
        }
        for (vertex, far_end) in [(far_a, far_b), (far_b, far_a)] {
            let was = std::mem::replace(&mut self.vertices[vertex as usize].far_end, far_end);
            self.changes.push(Change::FarEnd { vertex, was });
        }

        // Until the path has every vertex, the edge between its ends would close it too soon.
        if self.taken + 1 < self.vertices.len()
            && let Some(edge) = self.problem.edge([far_a, far_b])
            && self.edges[edge as usize].is_none()
        {
            self.pending.push(EdgeDecision { edge, is_taken: false });
        }
        true
    }

    #[inline]
    pub fn choices(&self, vertex: u32) -> VertexChoices {
        let VertexState { taken, possible, .. } = self.vertices[vertex as usize];
        VertexChoices { possible, edges_needed: 2 - taken }
    }

    /// The number of edges that are decided.
    pub fn decided_count(&self) -> usize {
        self.edges.iter().flatten().count()
    }

    /// The edges that are not ruled out.
    pub fn possible_edges(&self) -> PossibleEdges {
        let mut edges = Vec::new();
        for (&ends, &decision) in self.problem.edges.iter().zip(&self.edges) {
            if decision != Some(false) {
                edges.push(PossibleEdge { ends, is_forced: decision.is_some() });
            }
        }
        PossibleEdges { vertex_count: self.vertex_count(), edges }
    }

    /// The vertices that need another edge.
    pub fn unfinished_vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.vertices.len() as u32).filter(|&vertex| self.vertices[vertex as usize].taken < 2)
    }

    /// The neighbours to which a vertex has an undecided edge, each with that edge.
    pub fn undecided(&self, vertex: u32) -> impl Iterator<Item = (u32, EdgeId)> {
        let incident = self.problem.incident[vertex as usize].iter().copied();
        incident.filter(|&(_, edge)| self.edges[edge as usize].is_none())
    }

    /// The ends of the edges that the latest move decided or undid.
    pub fn touched(&self) -> impl Iterator<Item = u32> {
        self.touched.iter().flat_map(|&edge| self.problem.edges[edge as usize])
    }

    /// The vertices of a complete cycle in order, from vertex 0 along the first of its edges.
    pub fn cycle(&self) -> Vec<u32> {
        let mut cycle = Vec::with_capacity(self.vertices.len());
        let mut previous = 0;
        let mut current = 0;
        for _ in 0..self.vertices.len() {
            cycle.push(current);
            let &(next, _) = self.problem.incident[current as usize]
                .iter()
                .find(|&&(next, edge)| next != previous && self.edges[edge as usize] == Some(true))
                .expect("every vertex of a complete cycle has two edges");
            previous = current;
            current = next;
        }
        cycle
    }
}
