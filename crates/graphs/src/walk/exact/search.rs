//! The depth-first search below a position.
//!
//! The *tie tree* holds every walk that a rule can make from a start. It branches at each tie, and
//! each leaf is a finished walk.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::cache::PositionCache;
use super::keyed::KeyedPath;
use super::outcome::{LeafCount, TreeOutcome};
use crate::walk::MoveSet;

/// Searches positions of one tree, counting leaves in the type `C`.
pub(super) struct DepthFirst<'a, C> {
    cache: PositionCache<TreeOutcome<C>>,
    ties_searched: u64,
    stop: &'a Stop,
}

impl<'a, C: LeafCount> DepthFirst<'a, C> {
    pub fn new(stop: &'a Stop) -> Self {
        DepthFirst { cache: PositionCache::default(), ties_searched: 0, stop }
    }

    /// The outcome of the path's position. The path is left further on, at the next tie or
    /// dead end, whose outcome is the same.
    pub fn outcome<M: MoveSet>(&mut self, path: &mut KeyedPath<'_>) -> Result<TreeOutcome<C>> {
        loop {
            let ties: M = path.ties()?;
            if ties.is_tie() {
                return self.outcome_of_tie(path, ties);
            }
            match ties.into_iter().next() {
                Some(forced) => path.advance(forced),
                None => return Ok(path.leaf()),
            }
        }
    }

    #[inline(always)]
    fn outcome_of_tie<M: MoveSet>(
        &mut self,
        path: &mut KeyedPath<'_>,
        ties: M,
    ) -> Result<TreeOutcome<C>> {
        if let Some(known) = self.cache.get(path.key()) {
            return Ok(known.clone());
        }
        self.ties_searched += 1;
        self.stop.check_now_and_then(self.ties_searched)?;

        let length = path.length();
        let mut sum = TreeOutcome::default();
        let mut count = 0;
        for by in ties {
            path.advance(by);
            sum.add(&self.outcome::<M>(path)?);
            path.truncate(length);
            count += 1;
        }
        let outcome = sum.chosen_from(count);
        self.cache.insert(path.key(), outcome.clone());
        Ok(outcome)
    }
}
