//! Sets of the moves out of one square: as bits where they fit, and otherwise as a list.

use std::hint::select_unpredictable;

use knightlab_base::Result;

use super::Order;
use crate::board::Move;

/// A set of moves. It iterates in ascending order.
pub(crate) trait MoveSet: Clone + Default + IntoIterator<Item = Move> {
    /// The set that has move `i + 1` if flag `i` is true.
    fn of_flags(flags: impl DoubleEndedIterator<Item = bool>) -> Self;

    fn size(&self) -> usize;

    fn is_empty(&self) -> bool;

    /// Whether it has two or more moves.
    fn is_tie(&self) -> bool;

    fn insert(&mut self, by: Move);

    #[must_use]
    fn without(self, others: &Self) -> Self;

    /// The moves whose `score` is lowest. No score may be above `worst`.
    fn lowest<S: Ord + Copy>(self, worst: S, score: impl Fn(Move) -> Result<S>) -> Result<Self>;

    /// The move that is earliest in an order. An order has only the first eight moves, and any
    /// others come after those, ascending.
    fn first_in(self, order: Order) -> Option<Move>;
}

/// A set of moves numbered up to [`Moves::CAPACITY`]: bit `i` is move `i + 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moves(pub u32);

impl Moves {
    pub const CAPACITY: usize = u32::BITS as usize;

    /// The index of the move that has `earlier` moves before it, or `None` if the set is empty. Any
    /// other set must have so many, and no move beyond the first `BYTES` times eight.
    #[inline(always)]
    pub fn index_after<const BYTES: usize>(self, mut earlier: u32) -> Option<usize> {
        // Skip whole bytes, without branches that the processor could not predict.
        let mut skipped = 0;
        let mut rest = self.0;
        for _ in 1..BYTES {
            let in_byte = (rest & 0xff).count_ones();
            let is_beyond = earlier >= in_byte;
            earlier = select_unpredictable(is_beyond, earlier.wrapping_sub(in_byte), earlier);
            rest = select_unpredictable(is_beyond, rest >> 8, rest);
            skipped += 8 * usize::from(is_beyond);
        }
        let in_byte = SET_BITS[rest as usize & 0xff][earlier as usize % 8];
        (self.0 != 0).then_some(skipped + usize::from(in_byte))
    }
}

/// For each byte, the numbers of its bits that are set.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    // A constant cannot use `for`, so one counter runs over every byte and bit.
    let mut counter = 0;
    while counter < 256 * 8 {
        let byte: usize = counter / 8;
        let bit = counter % 8;
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u8;
        }
        counter += 1;
    }
    table
};

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.0 == 0 {
            return None;
        }
        let lowest = Move::from_index(self.0.trailing_zeros() as usize);
        // This clears the lowest bit that is set.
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
        // Whether any bit is left once the lowest is cleared.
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
            // Written without branches, since the processor could not predict them.
            let still_kept = if score < least { 0 } else { kept };
            kept = still_kept | u32::from(score <= least) << by.index();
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
        let raised = flags.enumerate().filter(|&(_, flag)| flag);
        raised.map(|(index, _)| Move::from_index(index)).collect()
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
        if let Err(position) = self.binary_search(&by) {
            Vec::insert(self, position, by);
        }
    }

    fn without(mut self, others: &MoveList) -> MoveList {
        self.retain(|by| others.binary_search(by).is_err());
        self
    }

    fn lowest<S: Ord + Copy>(self, worst: S, score: impl Fn(Move) -> Result<S>) -> Result<Self> {
        let scores: Vec<S> = self.iter().copied().map(score).collect::<Result<_>>()?;
        let least = scores.iter().copied().fold(worst, S::min);
        let lowest = self.into_iter().zip(scores).filter(|&(_, score)| score == least);
        Ok(lowest.map(|(by, _)| by).collect())
    }

    fn first_in(self, order: Order) -> Option<Move> {
        self.into_iter().min_by_key(|by| match order.positions().get(by.index()) {
            Some(&position) => usize::from(position),
            None => by.index(),
        })
    }
}
