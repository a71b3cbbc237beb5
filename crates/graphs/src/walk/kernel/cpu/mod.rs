//! The instructions that make a step, once for AVX2 and once for any processor.
//!
//! The kernels are generic over [`Instructions`], so each kernel is compiled once for each set. A
//! step turns the [cells](super::cell) of the knight's neighbours into [`keys`].

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod keys;
mod portable;

use knightlab_base::expr::Reals;

#[cfg(target_arch = "x86_64")]
pub(super) use self::avx2::Avx2;
use self::keys::{BLOCKED_BIT, MoveKeys};
pub(super) use self::portable::Portable;
use super::MAX_LANES;
use super::by_table::window::Window;
use super::by_tiles::Knight;
use crate::walk::Moves;
use crate::walk::stream::Streams;

/// In a shuffle, the mark of a byte that is to become 0.
pub(super) const ZEROED: u8 = 0x80;

/// The look-aheads of all eight moves, in units of [`DEGREE_UNIT`](super::cell::DEGREE_UNIT).
#[derive(Clone, Copy, Default)]
pub(super) struct Lookaheads<T> {
    /// For each move, the sum of the free cells around its target.
    pub sums: T,
    /// For each move, the least of those cells, or 0 if there is none.
    pub minima: T,
}

/// A processor's way of stepping. Holding a value of the type proves that this processor has the
/// instructions.
///
/// # Safety
/// The kernels index memory with what these methods give, unchecked. So:
/// - A key from `visit` or `visit_window` must have its top bit set exactly if its move is missing or
///   its cell is not free.
/// - Neither those nor `lookaheads` may set any of a key's last three bits, which are for the move's
///   index.
/// - Every number from `draw_orders` must be below the size of the deck.
pub(super) unsafe trait Instructions: Copy {
    type MoveKeys: MoveKeys;

    /// Calls `work`, compiled for these instructions if it is inlined.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    /// Keys that have just these bits.
    fn keys_from(self, words: [u16; 8]) -> Self::MoveKeys;

    /// Keys that are all blocked.
    #[inline(always)]
    fn blocked_keys(self) -> Self::MoveKeys {
        self.keys_from([BLOCKED_BIT; 8])
    }

    /// The keys of eight cells, of which the first is the lowest byte.
    fn keys_of(self, cells: u64) -> Self::MoveKeys;

    /// The bits of each stream's next draw.
    fn draw(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES];

    /// Each stream's next order, as an index into the deck of orders that break ties at random.
    fn draw_orders(self, streams: &mut Streams<MAX_LANES>) -> [u32; MAX_LANES];

    /// Stores eight numbers as whole vectors, which can be read back sooner than single numbers.
    #[inline(always)]
    fn store(self, values: Reals, to: &mut Reals) {
        *to = values;
    }

    /// The moves whose penalties are lowest `among` a set, or `None` if one of the set's is NaN.
    fn lowest(self, penalties: Reals, among: Moves) -> Option<Moves>;

    /// Hints that the memory at an address, which need not exist, may be wanted soon.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// Marks the knight's square as visited, decrements its eight neighbours, and gives their keys.
    ///
    /// # Safety
    /// The knight must be on an unvisited square, in tiles that have its layout and that nothing
    /// else is using.
    unsafe fn visit(self, knight: Knight<'_>) -> Self::MoveKeys;

    /// Does the same for any piece, whose moves must fit in `N` chunks of eight.
    ///
    /// # Safety
    /// The `cell` must be that of an unvisited inner square of the window, among cells that nothing
    /// else is using.
    unsafe fn visit_window<const N: usize>(
        self,
        cell: *mut u8,
        window: &Window,
    ) -> [Self::MoveKeys; N];

    /// The look-aheads of the knight's eight moves.
    ///
    /// # Safety
    /// The knight must be on a square, in tiles that have its layout.
    unsafe fn lookaheads(self, knight: Knight<'_>) -> Lookaheads<Self::MoveKeys>;
}
