//! A walk that moves up and down the tie tree, and can name its position.

use super::outcome::{Count, Outcome};
use crate::board::{Board, Move, Square};
use crate::error::Result;
use crate::walk::degrees::Degrees;
use crate::walk::graph::Graph;
use crate::walk::rule::{Criterion, Schedule, narrow};
use crate::walk::{Lookahead, Moves, Position, Rule};

/// Squares are given by [`Board::index`].
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    graph: &'a Graph,
    /// Whether the rule begins with `degree`, which is applied here, and the criteria after that.
    by_degree: bool,
    criteria: &'a [Criterion],
    schedule: Option<Schedule>,
    sees_last_move: bool,
    /// Each square so far, with the move that reached it.
    path: Vec<(u32, Option<Move>)>,
    degrees: Degrees<'a>,
    /// A bit for each visited square, then a word for the knight.
    key: Vec<u64>,
}

impl<'a> Cursor<'a> {
    pub fn new(graph: &'a Graph, rule: &'a Rule, start: Square) -> Cursor<'a> {
        let (board, (by_degree, criteria)) = (graph.board, rule.split_degree());
        let mut cursor = Cursor {
            graph,
            by_degree,
            criteria,
            schedule: rule.schedule(board, start),
            sees_last_move: rule.criteria.iter().any(Criterion::sees_last_move),
            path: Vec::with_capacity(board.square_count()),
            degrees: Degrees::new(graph),
            key: vec![0; board.square_count().div_ceil(64) + 1],
        };
        cursor.visit(board.index(start) as u32, None);
        cursor
    }

    /// The moves among which the rule draws; none at a dead end.
    #[inline(always)]
    pub fn ties(&self) -> Result<Moves> {
        let candidates = self.degrees.candidates(self.end());
        let kept = if self.by_degree { candidates.least } else { candidates.all };
        if self.criteria.is_empty() && self.schedule.is_none() {
            return Ok(kept);
        }
        self.narrow(kept)
    }

    fn narrow(&self, candidates: Moves) -> Result<Moves> {
        let ties = narrow(self.criteria, self, candidates)?;
        let Some(schedule) = &self.schedule else { return Ok(ties) };
        let step_of = |square| {
            let index = self.board().index(square) as u32;
            self.squares().zip(1..).find_map(|(visited, step)| (visited == index).then_some(step))
        };
        Ok(schedule.order(step_of).first(ties).into_iter().collect())
    }

    /// The outcome of a walk that ends here.
    pub fn leaf<C: Count>(&self) -> Outcome<C> {
        let is_tour = self.path.len() == self.graph.nowhere() as usize;
        Outcome::leaf(is_tour, is_tour && self.graph.targets(self.end()).contains(&self.path[0].0))
    }

    /// All that the rest of the walk depends on, given the start: the visited squares, the knight's
    /// square and, if the rule can see it, the last move. A schedule sees more, but a rule that has
    /// one makes a single walk, which meets no other. A key is never all zeros.
    #[inline]
    pub fn key(&mut self) -> &[u64] {
        let word = self.knight_word(self.end());
        *self.key.last_mut().expect("there is a word for the knight") = word;
        &self.key
    }

    /// The key of this position's image, where `images` gives each square's. Only the identity may
    /// be given if the rule sees the last move.
    pub fn key_of_image(&self, images: &[u32]) -> Vec<u64> {
        let mut key = vec![0; self.key.len() - 1];
        self.squares().for_each(|square| flip(&mut key, images[square as usize]));
        key.push(self.knight_word(images[self.end() as usize]));
        key
    }

    fn knight_word(&self, square: u32) -> u64 {
        let seen = self.last_move().filter(|_| self.sees_last_move);
        u64::from(square) << 8 | seen.map_or(0, |by| by.index() as u64)
    }

    #[inline(always)]
    pub fn advance(&mut self, by: Move) {
        self.visit(self.target_index(by), Some(by));
    }

    /// Takes moves back until [`Position::step`] is `step`.
    #[inline(always)]
    pub fn retreat_to(&mut self, step: u32) {
        while self.step() > step {
            let (square, _) = self.path.pop().expect("the path is longer than something");
            flip(&mut self.key, square);
            self.degrees.unvisit(square);
        }
    }

    /// Goes to the position that these moves reach from the start.
    pub fn go_to(&mut self, moves: &[Move]) {
        let made = self.path[1..].iter().zip(moves);
        let shared = made.take_while(|&(&(_, made), &wanted)| made == Some(wanted)).count();
        self.retreat_to(shared as u32 + 1);
        moves[shared..].iter().for_each(|&by| self.advance(by));
    }

    #[inline(always)]
    fn visit(&mut self, square: u32, by: Option<Move>) {
        self.path.push((square, by));
        flip(&mut self.key, square);
        self.degrees.visit(square);
    }

    fn squares(&self) -> impl Iterator<Item = u32> {
        self.path.iter().map(|&(square, _)| square)
    }

    fn end(&self) -> u32 {
        self.path[self.path.len() - 1].0
    }

    #[inline(always)]
    fn target_index(&self, by: Move) -> u32 {
        self.graph.targets(self.end())[by.index()]
    }
}

fn flip(bits: &mut [u64], square: u32) {
    bits[square as usize / 64] ^= 1 << (square % 64);
}

impl Position for Cursor<'_> {
    fn board(&self) -> Board {
        self.graph.board
    }

    fn start(&self) -> Square {
        self.board().square(self.path[0].0 as usize)
    }

    fn knight(&self) -> Square {
        self.board().square(self.end() as usize)
    }

    fn step(&self) -> u32 {
        self.path.len() as u32
    }

    fn last_move(&self) -> Option<Move> {
        self.path[self.path.len() - 1].1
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
        self.degrees.of(self.path[0].0)
    }
}
