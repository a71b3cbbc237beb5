//! A path that moves up and down the tie tree, with a key for its position.
//!
//! The *tie tree* holds every walk that a rule can make from a start. It branches at each tie, and
//! each leaf is a finished walk.

use knightlab_base::Result;

use super::outcome::{LeafCount, TreeOutcome};
use crate::board::{Goal, Move, Square};
use crate::walk::path::{MoveTable, WalkPath};
use crate::walk::rule::{Criterion, Dependence, Reads, Schedule};
use crate::walk::{MoveSet, Position, Rule};

/// A rule's walk from one start, with a key that is equal for positions that have the same future.
#[derive(Clone)]
pub(super) struct KeyedPath<'a> {
    path: WalkPath<'a, false>,
    rule: &'a Rule,
    /// The orders that break ties, or `None` if they are broken at random.
    schedule: Option<Schedule>,
    sees_last_move: bool,
    /// A bit for each visited square, then a word for the knight.
    key: Vec<u64>,
}

impl<'a> KeyedPath<'a> {
    pub fn new(table: &'a MoveTable, rule: &'a Rule, start: Square) -> KeyedPath<'a> {
        let path = WalkPath::new(table, start);
        let schedule = rule.schedule(&table.graph, start);
        let sees_last_move = rule.criteria.iter().any(sees_last_move);
        let mut key = vec![0; table.graph.index_count().div_ceil(64) + 1];
        toggle_bit(&mut key, path.end());
        KeyedPath { path, rule, schedule, sees_last_move, key }
    }

    /// The moves among which the rule chooses at random. There is just one if its ties follow an
    /// order, and none at a dead end.
    #[inline(always)]
    pub fn ties<M: MoveSet>(&self) -> Result<M> {
        let ties = self.path.ties(self.rule, &M::default())?;
        let Some(schedule) = &self.schedule else { return Ok(ties) };
        let mut only = M::default();
        if let Some(by) = ties.first_in(schedule.order(|square| self.path.step_of(square))) {
            only.insert(by);
        }
        Ok(only)
    }

    /// Whether the graph has too many moves for a set of bits.
    pub fn is_wide(&self) -> bool {
        self.path.table().is_wide()
    }

    /// The outcome of a walk that ends here.
    pub fn leaf<C: LeafCount>(&self) -> TreeOutcome<C> {
        TreeOutcome::leaf(self.path.meets(Goal::Open), self.path.meets(Goal::Closed))
    }

    /// All that the rest of the walk depends on, given the start: the visited squares, the knight's
    /// square and, if the rule can see it, the last move. A schedule depends on more, but a rule
    /// with one makes a single walk, whose positions are never merged. A key is never all zeros.
    #[inline(always)]
    pub fn key(&mut self) -> &[u64] {
        let word = self.knight_word(self.path.end());
        *self.key.last_mut().expect("there is a word for the knight") = word;
        &self.key
    }

    /// The key of this position's image, where `images` gives each square's. Only the identity may
    /// be given if the rule sees the last move.
    pub fn key_of_image(&self, images: &[u32]) -> Vec<u64> {
        let mut key = vec![0; self.key.len() - 1];
        for &square in self.path.squares() {
            toggle_bit(&mut key, images[square as usize]);
        }
        key.push(self.knight_word(images[self.path.end() as usize]));
        key
    }

    /// The last word of a key: the knight's square, above the last move if the rule sees that.
    #[inline(always)]
    fn knight_word(&self, square: u32) -> u64 {
        let seen = if self.sees_last_move { self.path.last_move() } else { None };
        u64::from(square) << 32 | seen.map_or(0, |by| by.index() as u64)
    }

    /// The number of squares visited.
    pub fn length(&self) -> usize {
        self.path.squares().len()
    }

    #[inline(always)]
    pub fn advance(&mut self, by: Move) {
        toggle_bit(&mut self.key, self.path.advance(by));
    }

    /// Takes moves back until `length` squares are left.
    #[inline(always)]
    pub fn truncate(&mut self, length: usize) {
        while let Some(square) = self.path.pop_beyond(length) {
            toggle_bit(&mut self.key, square);
        }
    }

    /// Goes to the position that these moves reach from the start.
    pub fn go_to(&mut self, moves: &[Move]) {
        let made = (1..self.length()).map(|index| self.path.move_to(index));
        let in_common = made.zip(moves).take_while(|&(made, &wanted)| made == Some(wanted)).count();
        self.truncate(in_common + 1);
        for &by in &moves[in_common..] {
            self.advance(by);
        }
    }
}

fn sees_last_move(criterion: &Criterion) -> bool {
    match criterion.dependence() {
        Dependence::Walk(Reads::LastMove) => true,
        Dependence::Walk(Reads::Counts | Reads::Coordinates) => false,
        Dependence::Square(_) | Dependence::Quadrant | Dependence::DistanceFromStart => false,
    }
}

fn toggle_bit(bits: &mut [u64], square: u32) {
    bits[square as usize / 64] ^= 1 << (square % 64);
}
