//! The tours of a graph, as the cycles of a graph with one or two more vertices.

use super::CycleProblem;
use crate::board::{Adjacency, Goal, Graph, Square};

/// Where the tours begin and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TourEnds {
    /// The tours are closed, and have no ends.
    Joined,
    Anywhere,
    From(Square),
    Between([Square; 2]),
}

/// A graph that has one undirected cycle for each tour.
pub(crate) struct TourGraph {
    /// The first vertices are the `squares`. Any others join the ends of a tour.
    pub adjacency: Adjacency,
    /// The square of each of the first vertices.
    pub squares: Vec<Square>,
    /// The edges that each cycle must have.
    pub fixed: Vec<[u32; 2]>,
    ends: TourEnds,
}

impl TourGraph {
    /// The graph must have two squares or more, and given ends must differ.
    pub fn new(graph: &Graph, ends: TourEnds) -> TourGraph {
        let squares: Vec<Square> = graph.squares().collect();
        let mut edges: Vec<[u32; 2]> = graph.numbered_edges().collect();
        let mut join_to_squares = |extra: u32, is_joined: &dyn Fn(Square) -> bool| {
            for (vertex, &square) in (0..).zip(&squares) {
                if is_joined(square) {
                    edges.push([vertex, extra]);
                }
            }
        };

        let first_extra = squares.len() as u32;
        let extra_count = match ends {
            TourEnds::Joined => 0,
            TourEnds::Anywhere => {
                join_to_squares(first_extra, &|end| graph.is_viable(end, Goal::Open));
                1
            }
            TourEnds::From(start) => {
                // The second extra vertex has only two edges, so every cycle reaches the start by
                // it.
                let second_extra = first_extra + 1;
                let may_end = |end| end != start && graph.obstacle_between([start, end]).is_none();
                join_to_squares(first_extra, &may_end);
                join_to_squares(second_extra, &|square| square == start);
                edges.push([first_extra, second_extra]);
                2
            }
            TourEnds::Between(ends) => {
                join_to_squares(first_extra, &|square| ends.contains(&square));
                1
            }
        };
        let adjacency = Adjacency::from_edges(squares.len() + extra_count, edges);
        TourGraph { adjacency, squares, fixed: graph.fixed_edges().to_vec(), ends }
    }

    /// Takes a tour between two squares to be closed by the move between them, which it then has
    /// although the cycle does not.
    pub fn assume_closing_move(&mut self) {
        if let TourEnds::Between(ends) = self.ends {
            let is_end = |&vertex: &u32| ends.contains(&self.squares[vertex as usize]);
            self.fixed.retain(|edge| !edge.iter().all(is_end));
        }
    }

    /// The problem whose cycles are the tours.
    pub fn problem(&self) -> CycleProblem {
        let mut problem = CycleProblem::of(&self.adjacency);
        for &ends in &self.fixed {
            problem.force(ends);
        }
        problem
    }

    /// The tour of a cycle, from its start if it has one, and otherwise from its lower end.
    pub fn tour(&self, mut cycle: Vec<u32>) -> Vec<Square> {
        // The tour is the cycle cut open at the extra vertices.
        if let Some(extra) = cycle.iter().position(|&vertex| vertex as usize >= self.squares.len())
        {
            cycle.rotate_left(extra);
        }
        let mut tour: Vec<Square> =
            cycle.iter().filter_map(|&vertex| self.squares.get(vertex as usize)).copied().collect();

        let is_backwards = match self.ends {
            TourEnds::Joined => false,
            TourEnds::Anywhere => cycle.get(1) > cycle.last(),
            TourEnds::From(start) | TourEnds::Between([start, _]) => tour[0] != start,
        };
        if is_backwards {
            tour.reverse();
        }
        tour
    }
}
