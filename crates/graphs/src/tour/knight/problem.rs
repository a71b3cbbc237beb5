//! A tour of a small board, under conditions, put as a question about a cycle in a graph.

use knightlab_base::Result;

use crate::board::{Board, Square};
use crate::cycle::CycleProblem;
use crate::tour::Symmetry;
use crate::tour::find::Solver;

/// Where a path begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tour) enum Ends {
    /// Anywhere, a knight's move apart.
    Joined,
    /// Anywhere, a knight's move apart, and the cycle that they close has this symmetry.
    Symmetric(Symmetry),
    From(Square),
    Between([Square; 2]),
}

/// A path through the `squares` of a board that makes all of the `forced` moves.
pub(in crate::tour) struct PathProblem {
    pub board: Board,
    pub squares: Vec<Square>,
    pub ends: Ends,
    pub forced: Vec<[Square; 2]>,
}

impl PathProblem {
    /// A tour of the whole board.
    pub fn new(board: Board, ends: Ends) -> PathProblem {
        let forced = match ends {
            Ends::Symmetric(symmetry) => symmetry.forced_moves(board),
            _ => Vec::new(),
        };
        PathProblem { board, squares: board.squares().collect(), ends, forced }
    }

    /// The squares in order, or `None` if there is no such path.
    pub fn solve(&self, solver: &mut Solver<'_>) -> Result<Option<Vec<Square>>> {
        let cycle = self.cycle_problem().small_cycle(&mut solver.ties, solver.stop)?;
        let Some(cycle) = cycle else { return Ok(None) };
        // The cycle begins at vertex 0, so an extra vertex is its first.
        let extra = self.extra_vertices();
        let square_of = |&vertex: &u32| self.squares[(vertex - extra) as usize];
        Ok(Some(cycle[extra as usize..].iter().map(square_of).collect()))
    }

    /// How many vertices come before those of the squares. A path with ends is a cycle through one
    /// extra vertex, 0, that is joined to its possible ends.
    fn extra_vertices(&self) -> u32 {
        match self.ends {
            Ends::Joined | Ends::Symmetric(_) => 0,
            Ends::From(_) | Ends::Between(_) => 1,
        }
    }

    /// A graph whose cycles are the wanted paths.
    fn cycle_problem(&self) -> CycleProblem {
        let extra = self.extra_vertices();
        let mut vertices = vec![None; self.board.square_count()];
        for (vertex, &square) in (extra..).zip(&self.squares) {
            vertices[self.board.index(square)] = Some(vertex);
        }
        let find_vertex = |square| vertices[self.board.index(square)];
        let vertex =
            |square| find_vertex(square).expect("the conditions name the problem's squares");

        let mut graph = CycleProblem::new(extra as usize + self.squares.len());
        for (from, &square) in (extra..).zip(&self.squares) {
            let neighbours = self.board.neighbours(square).filter_map(|(_, to)| find_vertex(to));
            for to in neighbours.filter(|&to| from < to) {
                graph.join([from, to]);
            }
        }

        if let Ends::From(start) | Ends::Between([start, _]) = self.ends {
            // The start is joined first, so that the cycle is read in that direction.
            graph.join([0, vertex(start)]);
            for end in self.possible_ends(start) {
                graph.join([0, vertex(end)]);
            }
            graph.force([0, vertex(start)]);
        }
        for ends in &self.forced {
            graph.force(ends.map(vertex));
        }
        if let Ends::Symmetric(symmetry) = self.ends {
            graph.preserve(|from| vertex(symmetry.image(self.board, self.squares[from as usize])));
        }
        graph
    }

    /// The given end, or else every other square whose colour suits the number of moves.
    fn possible_ends(&self, start: Square) -> Vec<Square> {
        if let Ends::Between([_, end]) = self.ends {
            return vec![end];
        }
        let must_be_alike = self.squares.len() % 2 == 1;
        let has_right_colour =
            |end: Square| (end.has_corner_colour() == start.has_corner_colour()) == must_be_alike;
        let others = self.squares.iter().copied().filter(|&end| end != start);
        others.filter(|&end| has_right_colour(end) || !self.board.alternates_colours()).collect()
    }
}
