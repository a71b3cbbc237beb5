//! The eight candidates as eight 16-bit keys, one for each move, of which the least is chosen.
//!
//! | bits | hold |
//! | --- | --- |
//! | 15 | set if the square is visited, off the board or ruled out |
//! | 14 to 11 | its degree |
//! | 10 to 8 | its rank by the criteria of position |
//! | 5 to 3 | its place in the order that breaks ties |
//! | 2 to 0 | the move itself |

use knightlab_base::expr::Reals;

use super::MAX_LANES;
use super::lane::Knight;
use crate::board::Move;
use crate::walk::rule::{DECK, DECK_SIZE};
use crate::walk::stream::Streams;
use crate::walk::{Moves, Order};

pub(super) const BLOCKED_BIT: u16 = 1 << 15;

/// The last six bits of each key, under an order.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct OrderBits([u16; 8]);

impl OrderBits {
    pub const fn of(order: Order) -> OrderBits {
        let mut bits = [0; 8];
        let mut index = 0;
        while index < 8 {
            bits[index] = (order.places()[index] as u16) << 3 | index as u16;
            index += 1;
        }
        OrderBits(bits)
    }

    #[inline(always)]
    pub fn get(&self) -> [u16; 8] {
        self.0
    }
}

/// The bits of each key that hold its rank.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct RankBits([u16; 8]);

impl RankBits {
    pub fn of(ranks: [u8; 8]) -> RankBits {
        RankBits(ranks.map(|rank| u16::from(rank & 7) << 8))
    }

    #[inline(always)]
    pub fn get(&self) -> [u16; 8] {
        self.0
    }
}

/// The bits of each order of the deck.
pub(super) static DECK_BITS: [OrderBits; DECK_SIZE] = {
    let mut deck = [OrderBits([0; 8]); DECK_SIZE];
    let mut place = 0;
    while place < DECK_SIZE {
        deck[place] = OrderBits::of(DECK[place]);
        place += 1;
    }
    deck
};

/// A processor's way of stepping. Holding a value of the type proves that it can be used.
///
/// # Safety
/// The keys of `visit` must have their top bits set exactly where the cells are not free, and
/// neither it nor `lookaheads` may set any of a key's last three bits. Draws must be in the deck.
pub(super) unsafe trait Instructions: Copy {
    type MoveKeys: MoveKeys;

    /// Calls `work`, compiled for these instructions if it is inlined.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    fn keys_from(self, words: [u16; 8]) -> Self::MoveKeys;

    /// Keys that are all blocked.
    #[inline(always)]
    fn no_keys(self) -> Self::MoveKeys {
        self.keys_from([BLOCKED_BIT; 8])
    }

    /// The keys of eight cells, of which the first is the lowest byte.
    fn keys_of(self, cells: u64) -> Self::MoveKeys;

    /// The bits of each stream's next draw.
    fn draw(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES];

    /// The move that has so many of a set before it.
    #[inline(always)]
    fn nth(self, mut moves: Moves, earlier: u32) -> Option<usize> {
        moves.nth(earlier as usize).map(Move::index)
    }

    /// Each stream's next order, as its place in the deck.
    fn draw_orders(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES];

    /// Those of some moves, `among` the eight, whose penalties are lowest; `None` if one is NaN.
    fn lowest(self, penalties: Reals, among: Moves) -> Option<Moves>;

    /// Hints that what is `at` this address, which need not exist, may be wanted soon.
    #[inline(always)]
    fn prefetch(self, _at: *const u8) {}

    /// Marks the knight's square as visited, decrements its eight neighbours, and gives their keys.
    /// Their degrees may be those from before or from after, since all eight change alike.
    ///
    /// # Safety
    /// The knight must be on an unvisited square, in tiles that have its layout and that nothing
    /// else is using.
    unsafe fn visit(self, knight: Knight<'_>) -> Self::MoveKeys;

    /// For each move, the sum of the free cells round its target; then the least of them, or 0.
    ///
    /// # Safety
    /// The knight must be on a square, in tiles that have its layout.
    unsafe fn lookaheads(self, knight: Knight<'_>) -> [Self::MoveKeys; 2];
}

/// Eight keys.
///
/// # Safety
/// No operation may clear the top bit of a key, and [`MoveKeys::least`] must give the index of a
/// key whose top bit is clear: that is what keeps the knight on the board.
pub(super) unsafe trait MoveKeys: Copy {
    /// Gives each key its rank.
    #[must_use]
    fn ranked(self, ranks: &RankBits) -> Self;

    /// Clears all but the top bit of each key, unless `keep` is true.
    #[must_use]
    fn degrees_if(self, keep: bool) -> Self;

    /// Rules out all but the keys that are least once they have the bits of `scores` too. Those
    /// overlap the rank's, so this must come before [`MoveKeys::ranked`].
    #[must_use]
    fn keep_least(self, scores: Self) -> Self;

    /// Rules out all but `kept`.
    #[must_use]
    fn keep(self, kept: Moves) -> Self;

    fn words(self) -> [u16; 8];

    /// The free squares whose keys are least, of up to four sets of eight moves.
    fn ties_among<const N: usize>(all: [Self; N]) -> Moves;

    #[inline(always)]
    fn ties(self) -> Moves {
        Self::ties_among([self])
    }

    /// The move whose key is least once `order` is added, unless that key is blocked.
    fn least(self, order: &OrderBits) -> Option<usize>;
}
