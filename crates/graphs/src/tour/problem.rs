//! A tour of a small board, under conditions, put as a question about a cycle in a graph.

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::Symmetry;
use crate::board::{Board, Square};
use crate::cycle::CycleProblem;

/// Where a path begins and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ends {
    /// Anywhere, a knight's move apart.
    Joined,
    /// As `Joined`, and the cycle has a symmetry.
    Symmetric(Symmetry),
    From(Square),
    Between([Square; 2]),
}

/// A path through the `squares` of a board that makes all of the `forced` moves.
pub(super) struct PathProblem {
    pub board: Board,
    pub squares: Vec<Square>,
    pub ends: Ends,
    pub forced: Vec<[Square; 2]>,
}

/// What every search for one tour shares.
pub(super) struct Solver<'a> {
    pub ties: SplitMix,
    pub stop: &'a Stop,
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
        // A path is a cycle through an extra vertex, 0, that is joined to its possible ends.
        let (first, last) = match self.ends {
            Ends::Joined | Ends::Symmetric(_) => (None, Vec::new()),
            Ends::From(start) => (Some(start), self.possible_ends(start)),
            Ends::Between([start, end]) => (Some(start), vec![end]),
        };
        let extra = u32::from(first.is_some());
        let mut vertices = vec![None; self.board.square_count()];
        for (vertex, &square) in (extra..).zip(&self.squares) {
            vertices[self.board.index(square)] = Some(vertex);
        }
        let find = |square| vertices[self.board.index(square)];
        let vertex = |square| find(square).expect("the conditions name the problem's squares");

        let mut graph = CycleProblem::new(extra as usize + self.squares.len());
        for (from, &square) in (extra..).zip(&self.squares) {
            let neighbours = self.board.neighbours(square).filter_map(|(_, to)| find(to));
            for to in neighbours.filter(|&to| from < to) {
                graph.join([from, to]);
            }
        }
        // The start is joined first, so that the cycle is read in that direction.
        for &end in first.iter().chain(&last) {
            graph.join([0, vertex(end)]);
        }
        for &start in &first {
            graph.force([0, vertex(start)]);
        }
        for ends in &self.forced {
            graph.force(ends.map(vertex));
        }
        if let Ends::Symmetric(symmetry) = self.ends {
            graph.preserve(|from| vertex(symmetry.image(self.board, self.squares[from as usize])));
        }
        let cycle = graph.small_cycle(&mut solver.ties, solver.stop)?;
        let square = |&vertex: &u32| self.squares[(vertex - extra) as usize];
        Ok(cycle.map(|cycle| cycle[extra as usize..].iter().map(square).collect()))
    }

    /// The other squares, less those whose colour the number of moves rules out.
    fn possible_ends(&self, start: Square) -> Vec<Square> {
        let ends_alike = self.squares.len() % 2 == 1;
        let fits =
            |end: Square| (end.has_corner_colour() == start.has_corner_colour()) == ends_alike;
        let others = self.squares.iter().copied().filter(|&end| end != start);
        others.filter(|&end| fits(end) || !self.board.alternates_colours()).collect()
    }
}
