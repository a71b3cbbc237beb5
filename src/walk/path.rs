//! A walk on any board that keeps its degrees up to date, and can be shortened and turned round.

use std::sync::PoisonError;

use petgraph::unionfind::UnionFind;

use super::degrees::{Candidates, Degrees};
use super::graph::Graph;
use super::{Lookahead, Position};
use crate::board::{Board, Goal, Move, Square};

/// A path of at least one square. Squares are given by [`Board::index`].
pub(super) struct Path<'a> {
    graph: &'a Graph,
    squares: Vec<u32>,
    /// The step at which each square was visited, or 0, which "nowhere" always has.
    steps: Vec<u32>,
    degrees: Degrees<'a>,
    /// How many neighbours the unvisited squares lack, in all, to have two unvisited ones each.
    shortfall: u32,
}

/// The lists of a path of no squares. Making them costs as much as a walk over a twentieth of the
/// board, so a shorter path takes its moves back and leaves them for the next.
pub(super) struct Blank {
    steps: Vec<u32>,
    cells: Vec<u8>,
    shortfall: u32,
}

impl Blank {
    fn new(graph: &Graph) -> Blank {
        Blank {
            steps: vec![0; graph.nowhere() as usize + 1],
            cells: Degrees::new(graph).take_cells(),
            shortfall: graph.degrees().iter().map(|&degree| lack(degree.into())).sum(),
        }
    }
}

impl Drop for Path<'_> {
    fn drop(&mut self) {
        if 20 * self.squares.len() < self.steps.len() {
            self.truncate(0);
            let (steps, cells) = (std::mem::take(&mut self.steps), self.degrees.take_cells());
            let mut spares = self.graph.spares.lock().unwrap_or_else(PoisonError::into_inner);
            spares.push(Blank { steps, cells, shortfall: self.shortfall });
        }
    }
}

fn lack(degree: u32) -> u32 {
    2u32.saturating_sub(degree)
}

impl<'a> Path<'a> {
    /// The memory of a path over the whole board, and of what a rescue keeps beside it.
    pub const BYTES_PER_SQUARE: u64 = 36;

    pub fn new(graph: &'a Graph, start: Square) -> Path<'a> {
        let spare = graph.spares.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let Blank { steps, cells, shortfall } = spare.unwrap_or_else(|| Blank::new(graph));
        let degrees = Degrees::with_cells(graph, cells);
        let mut path = Path { graph, squares: Vec::new(), steps, degrees, shortfall };
        path.push(graph.board.index(start) as u32);
        path
    }

    pub fn squares(&self) -> &[u32] {
        &self.squares
    }

    pub fn step_of(&self, square: Square) -> Option<u32> {
        Some(self.steps[self.graph.board.index(square)]).filter(|&step| step != 0)
    }

    #[inline(always)]
    pub fn candidates(&self) -> Candidates {
        self.degrees.candidates(self.end())
    }

    pub fn is_tour(&self) -> bool {
        self.squares.len() == self.graph.nowhere() as usize
    }

    pub fn meets(&self, goal: Goal) -> bool {
        self.is_tour() && (goal == Goal::Open || self.leads_home(self.end()))
    }

    #[inline(always)]
    pub fn advance(&mut self, by: Move) {
        self.push(self.target_index(by));
    }

    /// Takes moves back until `length` squares are left.
    pub fn truncate(&mut self, length: usize) {
        while self.squares.len() > length {
            let square = self.squares.pop().expect("the path is longer than something");
            self.steps[square as usize] = 0;
            self.shortfall -= self.degrees.unvisit(square);
            self.shortfall += lack(self.degrees.of(square));
        }
    }

    /// Whether some squares are cut off. The rest of a tour is a path through the unvisited
    /// squares, so each needs two unvisited neighbours, except the first and the last.
    pub fn is_hopeless(&self, goal: Goal) -> bool {
        let spares_one = |from: u32| {
            let mut neighbours = self.free_neighbours(from);
            u32::from(neighbours.any(|square| self.degrees.of(square) < 2))
        };
        let excused_last = match goal {
            Goal::Open => 1,
            Goal::Closed if self.ways_home() == 0 => return !self.meets(goal),
            Goal::Closed => spares_one(self.squares[0]),
        };
        self.shortfall > spares_one(self.end()) + excused_last
    }

    /// The length of the longest beginning of the path that leaves the unvisited squares in one
    /// piece. No longer one can become a tour. It takes time in proportion to the board.
    pub fn length_before_split(&self) -> usize {
        let mut pieces = UnionFind::new(self.steps.len());
        let mut join = |square: u32, is_there: &dyn Fn(u32) -> bool| {
            let neighbours = self.graph.targets(square).iter().filter(|&&to| is_there(to));
            1 - neighbours.filter(|&&to| pieces.union(square, to)).count() as i64
        };
        let free = (0..self.graph.nowhere()).filter(|&square| self.is_free(square));
        let mut count: i64 =
            free.map(|square| join(square, &|to| to < square && self.is_free(to))).sum();
        let mut length = self.squares.len();
        while count > 1 && length > 1 {
            let is_there = |to: u32| self.is_free(to) || self.steps[to as usize] as usize >= length;
            count += join(self.squares[length - 1], &is_there);
            length -= 1;
        }
        length
    }

    /// The places where the path could be cut so that its tail, reversed, joins on again.
    pub fn pivots(&self) -> impl Iterator<Item = usize> {
        let steps = self.graph.targets(self.end()).iter().map(|&to| self.steps[to as usize]);
        steps.map(|step| step as usize).filter(|&step| step != 0 && step < self.squares.len() - 1)
    }

    /// Whether reversing the tail from `pivot` would let the knight go on, or close the tour.
    pub fn is_way_out(&self, pivot: usize) -> bool {
        let end = self.squares[pivot];
        self.degrees.of(end) > 0 || (self.is_tour() && self.leads_home(end))
    }

    pub fn reverse_from(&mut self, pivot: usize) {
        let (tail, steps) = (&mut self.squares[pivot..], &mut self.steps[..]);
        tail.reverse();
        let mut step = pivot as u32;
        let mut renumber = |&square: &u32| {
            step += 1;
            steps[square as usize] = step;
        };
        // Euler's method spends its time here. A loop of one square is so short that its speed
        // halves or doubles with where the linker puts it.
        let (eights, rest) = tail.as_chunks::<8>();
        eights.iter().for_each(|eight| eight.iter().for_each(&mut renumber));
        rest.iter().for_each(renumber);
    }

    #[inline(always)]
    fn push(&mut self, square: u32) {
        self.squares.push(square);
        self.steps[square as usize] = self.step();
        self.shortfall -= lack(self.degrees.of(square));
        self.shortfall += self.degrees.visit(square);
    }

    fn end(&self) -> u32 {
        self.squares[self.squares.len() - 1]
    }

    #[inline(always)]
    fn target_index(&self, by: Move) -> u32 {
        self.graph.targets(self.end())[by.index()]
    }

    fn is_free(&self, square: u32) -> bool {
        self.degrees.is_free(square)
    }

    fn free_neighbours(&self, of: u32) -> impl Iterator<Item = u32> {
        self.graph.targets(of).iter().copied().filter(|&to| self.is_free(to))
    }

    fn leads_home(&self, from: u32) -> bool {
        self.graph.targets(from).contains(&self.squares[0])
    }
}

impl Position for Path<'_> {
    fn board(&self) -> Board {
        self.graph.board
    }

    fn start(&self) -> Square {
        self.board().square(self.squares[0] as usize)
    }

    fn knight(&self) -> Square {
        self.board().square(self.end() as usize)
    }

    fn step(&self) -> u32 {
        self.squares.len() as u32
    }

    fn last_move(&self) -> Option<Move> {
        let &[previous, end] = self.squares.last_chunk()?;
        self.graph.targets(previous).iter().position(|&to| to == end).map(Move::from_index)
    }

    fn target(&self, by: Move) -> Square {
        self.board().square(self.target_index(by) as usize)
    }

    fn degree(&self, by: Move) -> u32 {
        self.degrees.of(self.target_index(by))
    }

    fn lookahead(&self, by: Move) -> Lookahead {
        self.degrees.lookahead(self.target_index(by))
    }

    fn ways_home(&self) -> u32 {
        self.degrees.of(self.squares[0])
    }
}
