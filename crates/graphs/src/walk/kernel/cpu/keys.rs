//! The eight candidates as eight 16-bit keys, one for each move, of which the least is chosen.
//!
//! | bits | hold |
//! | --- | --- |
//! | 15 | set if the square is visited, off the board or ruled out |
//! | 14 to 11 | its degree |
//! | 10 to 8 | its rank by the criteria of position |
//! | 5 to 3 | its position in the order that breaks ties |
//! | 2 to 0 | the move's index |

use std::array;

use knightlab_base::expr::Reals;

use crate::walk::rule::{DECK, DECK_SIZE};
use crate::walk::{Moves, Order};

/// The bit that is set in the key of a move that cannot be chosen.
pub(crate) const BLOCKED_BIT: u16 = 1 << 15;

/// The number of a key's bits that are below its degree.
pub(crate) const DEGREE_SHIFT: u32 = 11;

/// The lowest six bits of each move's key: its position in some order, and its index.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct OrderBits([u16; 8]);

impl OrderBits {
    pub const fn new(order: Order) -> OrderBits {
        let mut bits = [0; 8];
        let mut index = 0;
        while index < 8 {
            bits[index] = (order.positions()[index] as u16) << 3 | index as u16;
            index += 1;
        }
        OrderBits(bits)
    }

    #[inline(always)]
    pub fn get(&self) -> [u16; 8] {
        self.0
    }
}

/// For each move, its rank: the number of moves that are better.
pub(crate) type RankPattern = [u8; 8];

/// The ranks of eight moves, of which the one with the lowest penalty is the best.
#[inline]
pub(crate) fn rank<T: PartialOrd>(penalties: [T; 8]) -> RankPattern {
    array::from_fn(|index| {
        penalties.iter().filter(|&other| *other < penalties[index]).count() as u8
    })
}

/// The bits of each key that hold its rank.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(crate) struct RankBits([u16; 8]);

impl RankBits {
    pub fn new(ranks: RankPattern) -> RankBits {
        RankBits(ranks.map(|rank| u16::from(rank & 7) << 8))
    }

    #[inline(always)]
    pub fn get(&self) -> [u16; 8] {
        self.0
    }
}

/// The bits of each order of the [`DECK`], from which an order is drawn to break a tie at random.
pub(crate) static DECK_BITS: [OrderBits; DECK_SIZE] = {
    let mut deck = [OrderBits([0; 8]); DECK_SIZE];
    let mut index = 0;
    while index < DECK_SIZE {
        deck[index] = OrderBits::new(DECK[index]);
        index += 1;
    }
    deck
};

/// Eight keys in a vector.
///
/// # Safety
/// No operation may clear the top bit of a key, and [`MoveKeys::least`] must give the index of a
/// key whose top bit is clear: that is what keeps the knight on the board.
pub(crate) unsafe trait MoveKeys: Copy {
    /// Sets the bits that `others` have too.
    #[must_use]
    fn with_bits_of(self, others: Self) -> Self;

    /// Gives each key its rank.
    #[must_use]
    fn ranked(self, ranks: &RankBits) -> Self;

    /// The same keys if `keep` is true, and otherwise only their top bits.
    #[must_use]
    fn degrees_if(self, keep: bool) -> Self;

    /// Clears all but the top bit of each key, so that all the free moves tie.
    #[must_use]
    #[inline(always)]
    fn without_degrees(self) -> Self {
        self.degrees_if(false)
    }

    /// Rules out all but the keys that are least once they have the bits of `scores` too. Those
    /// overlap the rank's, so this must come before [`MoveKeys::ranked`].
    #[must_use]
    fn keep_least(self, scores: Self) -> Self;

    /// Rules out all but `kept`.
    #[must_use]
    fn keep(self, kept: Moves) -> Self;

    /// Each key as a number, without so many of its lowest bits.
    fn reals(self, shift: u32) -> Reals;

    /// The moves to free squares whose keys are least, among up to four sets of eight moves.
    fn ties_among<const N: usize>(all: [Self; N]) -> Moves;

    /// The moves to free squares whose keys are least.
    #[inline(always)]
    fn ties(self) -> Moves {
        Self::ties_among([self])
    }

    /// The move whose key is least once `order` is added, or `None` if every key is blocked.
    fn least(self, order: &OrderBits) -> Option<usize>;
}
