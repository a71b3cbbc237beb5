//! Guessing the size of a tie tree, and so the time of its search, without searching it.
//!
//! The *tie tree* holds every walk that a rule can make from a start. It branches at each tie, and
//! each leaf is a finished walk.

use std::iter::repeat_n;

use knightlab_base::Result;

use super::TieTrees;
use super::keyed::KeyedPath;
use crate::board::Square;
use crate::walk::{MoveList, TieBreak};

/// The time that a walk takes to look at one move from one square.
const SECONDS_PER_MOVE: f64 = 2e-8;

/// A search takes about `SECONDS_PER_LEAF * leaves^LEAF_EXPONENT`, since it merges more positions
/// in a larger tree. Both were fitted to Warnsdorff's rule on 8x8 to 11x11.
const SECONDS_PER_LEAF: f64 = 4e-6;
const LEAF_EXPONENT: f64 = 0.8;

/// No larger tree could be searched, and the cap keeps the guess finite.
const MOST_LEAVES: f64 = 1e20;

/// The walks that are followed side by side to guess the number of leaves.
const SAMPLE_WALKS: usize = 32;

impl TieTrees<'_> {
    /// A guess at the time that one tree takes on one thread, the same on every machine. It can be
    /// out by a factor of ten or more.
    pub fn seconds(&self) -> Result<f64> {
        let graph = &self.table.graph;
        let one_walk = SECONDS_PER_MOVE * (graph.square_count() * graph.move_count()) as f64;
        if self.rule.tie_break != TieBreak::Random {
            return Ok(one_walk);
        }
        let leaves = self.guess_leaves()?.min(MOST_LEAVES);
        Ok(one_walk + SECONDS_PER_LEAF * libm::pow(leaves, LEAF_EXPONENT))
    }

    /// Follows some walks from random starts side by side. After each move a few of all their
    /// continuations are kept, evenly spaced, and each stands for those that were dropped. Lone
    /// random walks would seldom find the bushy parts of a tree, which hold most of its leaves.
    fn guess_leaves(&self) -> Result<f64> {
        let mut random = self.table.graph.random(0);
        let squares: Vec<Square> = self.table.graph.squares().collect();
        let mut random_start = || squares[random.below(squares.len() as u64) as usize];
        let mut walks: Vec<KeyedPath<'_>> =
            (0..SAMPLE_WALKS).map(|_| self.path(random_start())).collect();
        // The number of a tree's walks that each of these stands for.
        let mut weight = 1.0 / SAMPLE_WALKS as f64;
        let mut leaves = 0.0;
        loop {
            // A continuation is a walk's index and one of its tied moves.
            let mut continuations = Vec::new();
            for (index, walk) in walks.iter().enumerate() {
                let ties: MoveList = walk.ties()?;
                if ties.is_empty() {
                    leaves += weight;
                }
                continuations.extend(ties.into_iter().map(|by| (index, by)));
            }
            let count = continuations.len();
            if count == 0 {
                return Ok(leaves);
            }

            weight *= count as f64 / SAMPLE_WALKS as f64;
            let offset = random.below(count as u64) as usize;
            let kept = (0..SAMPLE_WALKS)
                .map(|number| continuations[(offset + number * count) / SAMPLE_WALKS]);

            // Copy each walk once for each continuation of it that is kept, and make their moves.
            let mut copies = [0; SAMPLE_WALKS];
            for (index, _) in kept.clone() {
                copies[index] += 1;
            }
            let with_copies = walks.into_iter().zip(copies);
            walks = with_copies.flat_map(|(walk, copies)| repeat_n(walk, copies)).collect();
            for (walk, (_, by)) in walks.iter_mut().zip(kept) {
                walk.advance(by);
            }
        }
    }
}
