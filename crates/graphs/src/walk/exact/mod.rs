//! The tie tree: every walk that a rule can make from a start, and the chance of each.
//!
//! The top of the tree is unfolded breadth first into [`frontier`] branches, which can be searched
//! in any order on any machine. Each is then searched depth first, and a position that the
//! [`cache`] still holds is not searched again. A position's outcome is a function of the position
//! alone, down to the rounding, so the cache changes the time taken and nothing else.

mod cache;
mod frontier;
mod keyed;
mod outcome;
mod search;
mod symmetry;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;
use std::num::Saturating;

pub use frontier::Branch;
use keyed::KeyedPath;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, text};
use num_bigint::BigUint;
use outcome::Narrow;
pub use outcome::TreeOutcome;
use search::DepthFirst;
use symmetry::BoardSymmetry;

use super::table::MoveTable;
use super::{MoveList, MoveSet, Moves, Rule, TieBreak};
use crate::board::{Graph, Square};

/// The search recurses once for each tie, so this bounds its stack.
const MAX_SQUARES: usize = 1024;

/// A position's key has a bit for each square and each hole.
const MAX_INDICES: usize = 16 * MAX_SQUARES;

/// The tie trees of one rule on one graph.
pub struct TieTrees<'a> {
    rule: &'a Rule,
    table: MoveTable,
    symmetries: Vec<BoardSymmetry>,
}

impl<'a> TieTrees<'a> {
    /// The most memory that a [`BranchSearch`] uses, in bytes, until its counts outgrow 64 bits.
    pub const BYTES: u64 = 2 * cache::MAX_BYTES as u64;

    /// Fails if the board is too large.
    pub fn check(graph: &Graph) -> Result<()> {
        let (limit, what) = match (graph.square_count(), graph.index_count()) {
            (..=MAX_SQUARES, ..=MAX_INDICES) => return Ok(()),
            (..=MAX_SQUARES, _) => (text::grouped(MAX_INDICES), "squares and holes"),
            _ => (text::grouped(MAX_SQUARES), "squares"),
        };
        Err(Error::new(format!("ties are followed on at most {limit} {what}; {graph} has more"))
            .fix("use a smaller board, or sample its walks with kind = \"walks\""))
    }

    pub fn new(graph: &Graph, rule: &'a Rule) -> Result<TieTrees<'a>> {
        TieTrees::check(graph)?;
        let table = MoveTable::new(graph, &Stop::default())?;
        rule.check_formulas(graph, &Stop::default())?;
        Ok(TieTrees { rule, table, symmetries: BoardSymmetry::of_rule(graph, rule)? })
    }

    /// The first start whose tree is an image of this one's.
    pub fn representative(&self, start: Square) -> Square {
        let images = self.symmetries.iter().map(|symmetry| symmetry.image(start));
        images.min_by_key(|&image| self.table.graph.index(image)).unwrap_or(start)
    }

    /// Cuts a tree into at least `wanted` branches, if it ever has that many side by side.
    /// The rule must cover the `start`.
    pub fn branches(&self, start: Square, wanted: usize, stop: &Stop) -> Result<Vec<Branch>> {
        let fixed = self.symmetries.iter().filter(|symmetry| symmetry.image(start) == start);
        let images: Vec<_> = fixed.map(|symmetry| symmetry.table()).collect();
        frontier::unfold(self.path(start), &images, wanted, stop)
    }

    pub fn searcher<'s>(&'s self, start: Square, stop: &'s Stop) -> BranchSearch<'s> {
        BranchSearch::new(self.path(start), stop)
    }

    /// A guess at the time that one tree takes on one thread, the same on every machine. It can be
    /// out by a factor of ten or more.
    pub fn seconds(&self) -> Result<f64> {
        let graph = &self.table.graph;
        let per_walk = 2e-8 * (graph.square_count() * graph.move_count()) as f64;
        if self.rule.tie_break != TieBreak::Random {
            return Ok(per_walk);
        }
        // Fitted to Warnsdorff's rule on 8x8 to 11x11.
        Ok(per_walk + 4e-6 * libm::pow(self.guess_leaves()?.min(1e20), 0.8))
    }

    /// Follows some walks from random starts side by side. After each move a few of all their
    /// continuations are kept, evenly spaced, and each stands for those that were dropped. Lone
    /// random walks would seldom find the bushy parts of a tree, which hold most of its leaves.
    fn guess_leaves(&self) -> Result<f64> {
        const WALKS: usize = 32;
        let mut mix = self.table.graph.random(0);
        let squares = Vec::from_iter(self.table.graph.squares());
        let mut start = || squares[mix.below(squares.len() as u64) as usize];
        let mut walks: Vec<KeyedPath<'_>> = (0..WALKS).map(|_| self.path(start())).collect();
        let mut weight = 1.0 / WALKS as f64;
        let mut leaves = 0.0;
        loop {
            let mut onward = Vec::new();
            for (place, walk) in walks.iter().enumerate() {
                let ties: MoveList = walk.ties()?;
                leaves += if ties.is_empty() { weight } else { 0.0 };
                onward.extend(ties.into_iter().map(|by| (place, by)));
            }
            if onward.is_empty() {
                return Ok(leaves);
            }
            weight *= onward.len() as f64 / WALKS as f64;
            let offset = mix.below(onward.len() as u64) as usize;
            let kept = (0..WALKS).map(|index| onward[(offset + index * onward.len()) / WALKS]);
            let mut copies = [0; WALKS];
            for (place, _) in kept.clone() {
                copies[place] += 1;
            }
            walks = walks.into_iter().zip(copies).flat_map(|(walk, n)| repeat_n(walk, n)).collect();
            for (walk, (_, by)) in walks.iter_mut().zip(kept) {
                walk.advance(by);
            }
        }
    }

    fn path(&self, start: Square) -> KeyedPath<'_> {
        KeyedPath::new(&self.table, self.rule, start)
    }
}

/// Searches branches of one tree, and remembers positions from one to the next.
pub struct BranchSearch<'a, N = u64> {
    path: KeyedPath<'a>,
    quick: DepthFirst<'a, Saturating<N>>,
    /// For the branches whose counts outgrow an `N`.
    wide: DepthFirst<'a, BigUint>,
}

impl<'a, N: Narrow> BranchSearch<'a, N> {
    fn new(path: KeyedPath<'a>, stop: &'a Stop) -> Self {
        BranchSearch { path, quick: DepthFirst::new(stop), wide: DepthFirst::new(stop) }
    }

    /// What the walks through this branch add to the whole tree's outcome.
    pub fn search(&mut self, branch: &Branch) -> Result<TreeOutcome> {
        self.path.go_to(&branch.moves);
        let below =
            if self.path.is_wide() { self.below::<MoveList>() } else { self.below::<Moves>() };
        Ok(below?.scaled(branch.chance, &branch.ways))
    }

    fn below<M: MoveSet>(&mut self) -> Result<TreeOutcome> {
        match self.quick.outcome::<M>(&mut self.path)?.widened() {
            Some(outcome) => Ok(outcome),
            None => self.wide.outcome::<M>(&mut self.path),
        }
    }
}
