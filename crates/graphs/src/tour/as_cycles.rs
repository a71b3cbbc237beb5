//! All the tours of a graph that have some ends, as the cycles that a population's sweep finds.

use knightlab_base::{Error, Result};

use super::{Measurer, Measures, SquarePath, TourRequest};
use crate::board::{Adjacency, Goal, Graph};
use crate::count::GraphTours;
use crate::cycle::{TourEnds, TourGraph};
use crate::population::Schedule;

pub(super) struct TourCycles {
    pub tours: GraphTours,
    pub joined: TourGraph,
    measurer: Option<Measurer>,
}

impl TourCycles {
    /// The graph must have two squares or more, and no fixed edges.
    pub fn new(tours: &GraphTours) -> TourCycles {
        let joined = tours.with_ends_joined();
        TourCycles { tours: tours.clone(), joined, measurer: Measurer::new(&tours.graph) }
    }

    pub fn graph(&self) -> &Graph {
        &self.tours.graph
    }

    pub fn is_closed(&self) -> bool {
        self.tours.ends == TourEnds::Joined
    }

    /// The sweep, in this `order`, of the joined graph or of some of its `edges`.
    pub fn schedule(&self, edges: &Adjacency, order: Vec<u32>) -> Result<Schedule> {
        Schedule::new(edges, order).ok_or_else(|| {
            Error::limit(format!("{} is too wide for a sweep", self.graph()))
                .fix("use a smaller graph")
        })
    }

    /// The tour of a cycle, once the checker has passed it.
    pub fn tour(&self, cycle: Vec<u32>) -> Result<SquarePath> {
        let squares = self.joined.tour(cycle);
        let (start, end) = match self.tours.ends {
            TourEnds::Joined | TourEnds::Anywhere => (squares[0], None),
            TourEnds::From(start) => (start, None),
            TourEnds::Between([start, end]) => (start, Some(end)),
        };
        let goal = if self.is_closed() { Goal::Closed } else { Goal::Open };
        let request =
            TourRequest { graph: self.graph().clone(), start, end, goal, symmetry: None, seed: 0 };
        request.vouch_for(SquarePath::new(self.graph(), squares))
    }

    /// The inverse of [`TourCycles::tour`].
    pub fn cycle(&self, tour: &SquarePath) -> Vec<u32> {
        let mut vertices = vec![0; self.graph().index_count()];
        for (vertex, &square) in (0..).zip(&self.joined.squares) {
            vertices[self.graph().index(square)] = vertex;
        }
        let joining = self.joined.squares.len() as u32..self.joined.adjacency.vertex_count() as u32;
        tour.indices().iter().map(|&index| vertices[index as usize]).chain(joining).collect()
    }

    /// The turns and crossings of a tour, if the board is flat. An open tour has no closing move, even
    /// if it could be closed.
    pub fn measure(&self, tour: &SquarePath) -> Option<Measures> {
        Some(self.measurer.as_ref()?.measure(tour.squares(), self.is_closed()))
    }
}
