//! The edges that are decided so far, and a depth-first walk over the ways to decide the rest.

use std::iter;

use super::{CycleProblem, Edge};

/// An edge, and whether it is in the cycle.
type Decision = (Edge, bool);

#[derive(Clone, Copy)]
struct VertexState {
    /// Its edges that are in the cycle.
    taken: u32,
    /// Its edges that are not ruled out.
    possible: u32,
    /// While it is an end of a path of taken edges, the other end.
    far_end: u32,
}

/// A change that can be undone.
#[derive(Clone, Copy)]
enum Change {
    Decided(Edge),
    FarEnd { vertex: u32, was: u32 },
}

/// An edge that was taken on a guess, and has yet to be tried the other way.
#[derive(Clone, Copy)]
struct Guess {
    edge: Edge,
    changes_before: usize,
    depth: u32,
}

/// A place in the search. Between calls nothing in it is contradictory, and nothing more follows.
#[derive(Clone)]
pub(super) struct PartialCycle<'a> {
    problem: &'a CycleProblem,
    edges: Vec<Option<bool>>,
    vertices: Vec<VertexState>,
    taken: usize,
    pending: Vec<Decision>,
    changes: Vec<Change>,
    guesses: Vec<Guess>,
    /// The guesses that led here, both those that stand and those that were reversed.
    pub depth: u32,
    /// The edges that were decided or undone in the latest call.
    touched: Vec<Edge>,
    /// The vertices at which the latest call met contradictions.
    pub conflicts: Vec<u32>,
}

impl<'a> PartialCycle<'a> {
    /// What holds before any guess; `None` if that is a contradiction.
    pub fn new(problem: &'a CycleProblem) -> Option<PartialCycle<'a>> {
        let vertex = |(far_end, around): (u32, &Vec<_>)| VertexState {
            taken: 0,
            possible: around.len() as u32,
            far_end,
        };
        let mut state = PartialCycle {
            problem,
            edges: vec![None; problem.edges.len()],
            vertices: (0..).zip(&problem.around).map(vertex).collect(),
            taken: 0,
            pending: problem.forced.iter().map(|&edge| (edge, true)).collect(),
            changes: Vec::new(),
            guesses: Vec::new(),
            depth: 0,
            touched: Vec::new(),
            conflicts: Vec::new(),
        };
        let possible = (0..problem.vertex_count() as u32).all(|vertex| state.review(vertex));
        (possible && state.follow_up()).then_some(state)
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn is_whole(&self) -> bool {
        self.taken == self.vertices.len()
    }

    /// Takes an undecided edge, or goes on to the next place if that fails. False if none is left.
    pub fn guess(&mut self, edge: Edge) -> bool {
        self.guesses.push(Guess { edge, changes_before: self.changes.len(), depth: self.depth });
        self.decide((edge, true)) || self.reverse_guesses()
    }

    /// Leaves this place, and all below it, for the next. False if none is left.
    pub fn skip(&mut self) -> bool {
        self.forget_latest_call();
        self.reverse_guesses()
    }

    /// Makes a decision that cannot be reversed. False if it is a contradiction.
    pub fn decide(&mut self, decision: Decision) -> bool {
        self.forget_latest_call();
        self.depth += 1;
        self.pending.push(decision);
        self.follow_up()
    }

    fn forget_latest_call(&mut self) {
        self.touched.clear();
        self.conflicts.clear();
    }

    fn reverse_guesses(&mut self) -> bool {
        while let Some(Guess { edge, changes_before, depth }) = self.guesses.pop() {
            self.undo(changes_before);
            self.depth = depth + 1;
            self.pending.push((edge, false));
            if self.follow_up() {
                return true;
            }
        }
        false
    }

    fn undo(&mut self, length: usize) {
        self.pending.clear();
        while self.changes.len() > length {
            match self.changes.pop().expect("there are more changes than `length`") {
                Change::FarEnd { vertex, was } => self.vertices[vertex as usize].far_end = was,
                Change::Decided(edge) => {
                    let taken = self.edges[edge as usize].take() == Some(true);
                    self.count(edge, taken, -1);
                }
            }
        }
    }

    /// Adds a decision to the counts of edges, or with a `sign` of -1 takes it off them.
    #[inline]
    fn count(&mut self, edge: Edge, taken: bool, sign: i32) {
        self.touched.push(edge);
        self.taken = self.taken.wrapping_add_signed(isize::from(taken) * sign as isize);
        for end in self.problem.edges[edge as usize] {
            let vertex = &mut self.vertices[end as usize];
            vertex.taken = vertex.taken.wrapping_add_signed(i32::from(taken) * sign);
            vertex.possible = vertex.possible.wrapping_add_signed(-i32::from(!taken) * sign);
        }
    }

    /// Makes the pending decisions and all that follow from them; false on a contradiction.
    fn follow_up(&mut self) -> bool {
        while let Some((edge, taken)) = self.pending.pop() {
            let ends = self.problem.edges[edge as usize];
            let is_possible = match self.edges[edge as usize] {
                Some(earlier) => earlier == taken,
                None => {
                    self.edges[edge as usize] = Some(taken);
                    self.changes.push(Change::Decided(edge));
                    self.count(edge, taken, 1);
                    self.pending
                        .extend(self.problem.twins.get(edge as usize).map(|&it| (it, taken)));
                    ends.iter().all(|&end| self.review(end)) && (!taken || self.link(ends))
                }
            };
            if !is_possible {
                self.conflicts.extend(ends);
                return false;
            }
        }
        true
    }

    /// Notes what a vertex's need of two edges implies; false if it cannot be met.
    #[inline]
    fn review(&mut self, vertex: u32) -> bool {
        let VertexState { taken, possible, .. } = self.vertices[vertex as usize];
        // Once is enough: at the decision that makes the vertex full, or leaves it no choice.
        let is_new = |edge: Edge| self.edges[edge as usize] == Some(taken == 2);
        if (taken == 2) != (possible == 2) && self.touched.last().copied().is_none_or(is_new) {
            let around = self.problem.around[vertex as usize].iter();
            let undecided = around.filter(|&&(_, edge)| self.edges[edge as usize].is_none());
            self.pending.extend(undecided.map(|&(_, edge)| (edge, taken < 2)));
        }
        taken <= 2 && possible >= 2
    }

    /// Joins two paths of taken edges; false if they are one path that would close too soon.
    fn link(&mut self, [a, b]: [u32; 2]) -> bool {
        let [far_a, far_b] = [a, b].map(|end| self.vertices[end as usize].far_end);
        if far_a == b {
            return self.is_whole();
        }
        for (vertex, far_end) in [(far_a, far_b), (far_b, far_a)] {
            let was = std::mem::replace(&mut self.vertices[vertex as usize].far_end, far_end);
            self.changes.push(Change::FarEnd { vertex, was });
        }
        if self.taken + 1 < self.vertices.len() {
            let closing = self.problem.edge([far_a, far_b]);
            let closing = closing.filter(|&edge| self.edges[edge as usize].is_none());
            self.pending.extend(closing.map(|edge| (edge, false)));
        }
        true
    }

    /// A vertex's edges that are not ruled out, and how many more it needs.
    #[inline]
    pub fn choices(&self, vertex: u32) -> (u32, u32) {
        let VertexState { taken, possible, .. } = self.vertices[vertex as usize];
        (possible, 2 - taken)
    }

    /// The number of edges that are decided.
    pub fn decided(&self) -> usize {
        self.edges.iter().flatten().count()
    }

    /// The vertices that need another edge.
    pub fn needy(&self) -> impl Iterator<Item = u32> {
        (0..self.vertices.len() as u32).filter(|&vertex| self.vertices[vertex as usize].taken < 2)
    }

    /// A vertex's undecided edges, each after the neighbour that it leads to.
    pub fn undecided(&self, vertex: u32) -> impl Iterator<Item = (u32, Edge)> {
        let around = self.problem.around[vertex as usize].iter().copied();
        around.filter(|&(_, edge)| self.edges[edge as usize].is_none())
    }

    /// The ends of the edges that the latest call decided or undid.
    pub fn touched(&self) -> impl Iterator<Item = u32> {
        self.touched.iter().flat_map(|&edge| self.problem.edges[edge as usize])
    }

    /// The vertices of a whole cycle in order, from vertex 0 along the first of its edges.
    pub fn cycle(&self) -> Vec<u32> {
        let onward = |&(previous, vertex): &(u32, u32)| {
            let mut around = self.problem.around[vertex as usize].iter();
            let found = around
                .find(|&&(next, edge)| next != previous && self.edges[edge as usize] == Some(true));
            found.map(|&(next, _)| (vertex, next))
        };
        let steps = iter::successors(Some((0, 0)), onward).take(self.vertices.len());
        steps.map(|(_, vertex)| vertex).collect()
    }
}
