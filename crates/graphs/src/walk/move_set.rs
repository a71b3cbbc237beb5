//! Sets of the moves out of one square: as bits where they fit, and otherwise as a list.

use knightlab_base::Result;

use super::Order;
use crate::board::Move;

/// A set of moves. It iterates in ascending order.
pub(crate) trait MoveSet: Clone + Default + IntoIterator<Item = Move> {
    /// The moves whose places hold `true`.
    fn of_flags(flags: impl DoubleEndedIterator<Item = bool>) -> Self;

    fn size(&self) -> usize;

    fn is_empty(&self) -> bool;

    /// Whether there are two or more.
    fn is_tie(&self) -> bool;

    fn insert(&mut self, by: Move);

    #[must_use]
    fn without(self, others: &Self) -> Self;

    /// Those whose `score` is lowest, of which `worst` is an upper bound.
    fn lowest<S: Ord + Copy>(self, worst: S, score: impl Fn(Move) -> Result<S>) -> Result<Self>;

    /// The earliest in an order. Moves above the eighth follow those, ascending.
    fn first_in(self, order: Order) -> Option<Move>;
}

/// A set of moves numbered up to [`Moves::CAPACITY`]: bit `i` is move `i + 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moves(pub u32);

impl Moves {
    pub const CAPACITY: usize = u32::BITS as usize;
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let lowest = (self.0 != 0).then(|| Move::from_index(self.0.trailing_zeros() as usize))?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

impl MoveSet for Moves {
    #[inline(always)]
    fn of_flags(flags: impl DoubleEndedIterator<Item = bool>) -> Moves {
        let mut set = 0;
        for flag in flags.rev() {
            set = 2 * set + u32::from(flag);
        }
        Moves(set)
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn is_tie(&self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    fn insert(&mut self, by: Move) {
        self.0 |= 1 << by.index();
    }

    #[inline(always)]
    fn without(self, others: &Moves) -> Moves {
        Moves(self.0 & !others.0)
    }

    #[inline(always)]
    fn lowest<S: Ord + Copy>(self, worst: S, score: impl Fn(Move) -> Result<S>) -> Result<Moves> {
        let mut kept = 0;
        let mut least = worst;
        for by in self {
            let score = score(by)?;
            let earlier = if score < least { 0 } else { kept };
            kept = earlier | u32::from(score <= least) << by.index();
            least = least.min(score);
        }
        Ok(Moves(kept))
    }

    #[inline(always)]
    fn first_in(self, order: Order) -> Option<Move> {
        order.first(self)
    }
}

/// A set of any moves, in ascending order.
pub(crate) type MoveList = Vec<Move>;

impl MoveSet for MoveList {
    fn of_flags(flags: impl DoubleEndedIterator<Item = bool>) -> MoveList {
        flags.enumerate().filter(|&(_, flag)| flag).map(|(at, _)| Move::from_index(at)).collect()
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }

    fn is_tie(&self) -> bool {
        self.len() > 1
    }

    fn insert(&mut self, by: Move) {
        if let Err(place) = self.binary_search(&by) {
            Vec::insert(self, place, by);
        }
    }

    fn without(mut self, others: &MoveList) -> MoveList {
        self.retain(|by| others.binary_search(by).is_err());
        self
    }

    fn lowest<S: Ord + Copy>(self, worst: S, score: impl Fn(Move) -> Result<S>) -> Result<Self> {
        let scores: Vec<S> = self.iter().copied().map(score).collect::<Result<_>>()?;
        let least = scores.iter().copied().fold(worst, S::min);
        Ok(self.into_iter().zip(scores).filter(|it| it.1 == least).map(|it| it.0).collect())
    }

    fn first_in(self, order: Order) -> Option<Move> {
        let place = |by: &Move| order.places().get(by.index()).map_or(by.index(), |&at| at.into());
        self.into_iter().min_by_key(place)
    }
}
