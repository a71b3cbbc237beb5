//! The tours of a graph, as the cycles of a graph with one or two more vertices.

use crate::board::{Adjacency, Goal, Graph, Square};

/// Where the tours begin and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TourEnds {
    /// They are closed, and have no ends.
    Joined,
    Anywhere,
    From(Square),
    Between([Square; 2]),
}

/// A graph that has one undirected cycle for each tour.
pub(crate) struct TourGraph {
    /// Its first vertices are the `squares`. Any others join the ends of a tour.
    pub adjacency: Adjacency,
    pub squares: Vec<Square>,
    ends: TourEnds,
}

impl TourGraph {
    /// The graph must have two squares or more, and given ends must differ.
    pub fn new(graph: &Graph, ends: TourEnds) -> TourGraph {
        let squares = Vec::from_iter(graph.squares());
        let mut edges = Vec::from_iter(graph.numbered_edges());
        let count = squares.len() as u32;
        let mut join = |extra: u32, is_end: &dyn Fn(Square) -> bool| {
            let vertices = (0..).zip(&squares).filter(|&(_, &square)| is_end(square));
            edges.extend(vertices.map(|(vertex, _)| [vertex, count + extra]));
        };
        let extras = match ends {
            TourEnds::Joined => 0,
            TourEnds::Anywhere => {
                join(0, &|end| graph.is_viable(end, Goal::Open));
                1
            }
            TourEnds::From(start) => {
                join(0, &|end| end != start && graph.obstacle_between([start, end]).is_none());
                join(1, &|square| square == start);
                edges.push([count, count + 1]);
                2
            }
            TourEnds::Between(ends) => {
                join(0, &|square| ends.contains(&square));
                1
            }
        };
        TourGraph { adjacency: Adjacency::from_edges(squares.len() + extras, edges), squares, ends }
    }

    /// The tour of a cycle, from its start if it has one, and otherwise from its lower end.
    pub fn tour(&self, mut cycle: Vec<u32>) -> Vec<Square> {
        let extra = cycle.iter().position(|&vertex| vertex as usize >= self.squares.len());
        cycle.rotate_left(extra.unwrap_or(0));
        let cycle_runs_down = cycle.get(1) > cycle.last();
        let squares = cycle.into_iter().filter_map(|vertex| self.squares.get(vertex as usize));
        let mut tour: Vec<Square> = squares.copied().collect();
        if let TourEnds::From(start) | TourEnds::Between([start, _]) = self.ends
            && tour[0] != start
        {
            tour.reverse();
        }
        if self.ends == TourEnds::Anywhere && cycle_runs_down {
            tour.reverse();
        }
        tour
    }
}
