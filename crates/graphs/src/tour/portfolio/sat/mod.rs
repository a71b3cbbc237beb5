//! Looking for a cycle with a SAT solver and subtour cuts.
//!
//! The formula has a variable for each edge, and at first says only that each vertex has two. A
//! solution is then a set of cycles. Those that can be are spliced together. If several are left,
//! a *cut* is added for each: clauses by which some edges must leave its vertices.

mod degree;
mod formula;

use batsat::Lit;
use degree::FEW_EDGES;
use formula::Clauses;
use knightlab_base::Result;
use knightlab_base::stop::Stop;
use petgraph::unionfind::UnionFind;

use crate::cycle::{CycleCover, CycleMethod, PossibleEdges, Progress};

/// The work of looking at one edge of a solution, from one of its ends.
const EDGE_END_WORK: u64 = 40;

/// An edge, as one of its ends sees it.
#[derive(Clone, Copy)]
struct IncidentEdge {
    to: u32,
    is_taken: Lit,
    is_forced: bool,
}

pub(super) struct SubtourCuts {
    clauses: Clauses,
    /// The edges of each vertex, in the order of their other ends.
    incident: Vec<Vec<IncidentEdge>>,
    /// The work outside the solver.
    work: u64,
}

impl SubtourCuts {
    pub fn new(graph: &PossibleEdges, stop: &Stop) -> Result<SubtourCuts> {
        let mut clauses = Clauses::new(stop);
        let mut incident = vec![Vec::new(); graph.vertex_count];
        for edge in &graph.edges {
            let is_taken = clauses.new_literal();
            let is_forced = edge.is_forced;
            if is_forced {
                clauses.add([is_taken]);
            }
            let [a, b] = edge.ends;
            incident[a as usize].push(IncidentEdge { to: b, is_taken, is_forced });
            incident[b as usize].push(IncidentEdge { to: a, is_taken, is_forced });
        }
        for edges in &mut incident {
            stop.check()?;
            edges.sort_unstable_by_key(|edge| edge.to);
            let literals: Vec<Lit> = edges.iter().map(|edge| edge.is_taken).collect();
            clauses.require_exactly_two(&literals);
        }
        Ok(SubtourCuts { clauses, incident, work: 0 })
    }

    /// Each edge once, with its lower end.
    fn edges(&self) -> impl Iterator<Item = (u32, IncidentEdge)> {
        (0..).zip(&self.incident).flat_map(|(from, edges)| {
            edges.iter().filter(move |edge| from < edge.to).map(move |&edge| (from, edge))
        })
    }

    fn edge(&self, from: u32, to: u32) -> Option<&IncidentEdge> {
        let edges = &self.incident[from as usize];
        edges.binary_search_by_key(&to, |edge| edge.to).ok().map(|index| &edges[index])
    }

    /// The cycles of the solution that the solver has just found.
    fn solution(&self) -> CycleCover {
        let taken = self.edges().filter(|(_, edge)| self.clauses.holds(edge.is_taken));
        CycleCover::new(self.incident.len(), taken.map(|(from, edge)| [from, edge.to]))
    }

    /// Joins cycles in pairs, for as long as two have an edge each whose ends are neighbours.
    fn splice(&self, cover: &mut CycleCover) {
        let first_cycles = cover.cycles();
        let first_cycle_of = cycle_numbers(&first_cycles);
        let mut joined = UnionFind::<u32>::new(first_cycles.len());
        let mut has_spliced = true;
        while has_spliced {
            has_spliced = false;
            for (from, edge) in self.edges() {
                let [one, other] = [from, edge.to].map(|end| first_cycle_of[end as usize]);
                if joined.find_mut(one) != joined.find_mut(other)
                    && self.splice_at(cover, [from, edge.to])
                {
                    joined.union(one, other);
                    has_spliced = true;
                }
            }
        }
    }

    /// Joins two cycles by the edge between them with these `ends`, and by another beside it. False
    /// if there is no such other edge.
    fn splice_at(&self, cover: &mut CycleCover, ends: [u32; 2]) -> bool {
        let [a, b] = ends;
        let may_drop = |from, to| self.edge(from, to).is_some_and(|edge| !edge.is_forced);
        for after_a in cover.beside(a) {
            for after_b in cover.beside(b) {
                if self.edge(after_a, after_b).is_some()
                    && may_drop(a, after_a)
                    && may_drop(b, after_b)
                {
                    cover.reconnect(a, after_a, b);
                    cover.reconnect(b, after_b, a);
                    cover.reconnect(after_a, a, after_b);
                    cover.reconnect(after_b, b, after_a);
                    return true;
                }
            }
        }
        false
    }

    /// Rules out every solution in which one of these `cycles` is apart from the other vertices.
    fn add_cuts(&mut self, cycles: &[Vec<u32>]) {
        let cycle_of = cycle_numbers(cycles);
        // Two cycles have the same cut.
        let count = if cycles.len() == 2 { 1 } else { cycles.len() };
        for (number, cycle) in (0..).zip(&cycles[..count]) {
            let edges = cycle.iter().flat_map(|&vertex| &self.incident[vertex as usize]);
            let leaving = edges.filter(|edge| cycle_of[edge.to as usize] != number);
            let leaving: Vec<Lit> = leaving.map(|edge| edge.is_taken).collect();
            // A cycle that leaves must come back. That follows from the degrees, but a solver is slow
            // to see it, so it is said outright where that takes few clauses.
            if (1..=FEW_EDGES).contains(&leaving.len()) {
                self.clauses.require_two_or_more(&leaving);
            } else {
                self.clauses.add(leaving);
            }
        }
    }
}

/// For each vertex, the index of its cycle.
fn cycle_numbers(cycles: &[Vec<u32>]) -> Vec<u32> {
    let mut numbers = vec![0; cycles.iter().map(Vec::len).sum()];
    for (number, cycle) in (0..).zip(cycles) {
        for &vertex in cycle {
            numbers[vertex as usize] = number;
        }
    }
    numbers
}

impl CycleMethod for SubtourCuts {
    fn step(&mut self) -> Result<Progress> {
        match self.clauses.solve_briefly() {
            None => return Ok(Progress::Undecided),
            Some(false) => return Ok(Progress::NoCycle),
            Some(true) => {}
        }
        self.work += EDGE_END_WORK * self.incident.iter().map(Vec::len).sum::<usize>() as u64;
        let mut cover = self.solution();
        self.splice(&mut cover);
        let mut cycles = cover.cycles();
        if cycles.len() == 1 {
            return Ok(Progress::Found(cycles.remove(0)));
        }
        self.add_cuts(&cycles);
        Ok(Progress::Undecided)
    }

    fn work(&self) -> u64 {
        self.work + self.clauses.work()
    }
}
