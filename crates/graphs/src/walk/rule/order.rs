//! Orders of the eight moves, and the deck of orders that breaks ties at random.

use std::fmt;
use std::str::FromStr;

use knightlab_base::{Error, Result, text};

use super::Moves;
use crate::board::Move;

/// Moves 1 to 8 in some order, held as each move's position in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order([u8; 8]);

impl Order {
    /// The number of orders.
    pub const COUNT: u64 = 40_320;

    /// The number of moves in an order.
    pub(crate) const LENGTH: usize = 8;

    pub(crate) const ASCENDING: Order = Order::from_digits(12345678);

    /// The order at this index, from 0, when all are sorted by their digits.
    pub fn nth(mut index: u64) -> Order {
        let mut unused: Vec<u32> = (1..=8).collect();
        let mut digits = 0;
        let mut orders_per_digit = Order::COUNT;
        while !unused.is_empty() {
            orders_per_digit /= unused.len() as u64;
            digits = 10 * digits + unused.remove((index / orders_per_digit) as usize);
            index %= orders_per_digit;
        }
        Order::from_digits(digits)
    }

    /// The order that a number's digits list. They must be 1 to 8, once each.
    pub(crate) const fn from_digits(mut digits: u32) -> Order {
        let mut positions = [0; 8];
        let mut position = 8;
        while position > 0 {
            position -= 1;
            positions[digits as usize % 10 - 1] = position;
            digits /= 10;
        }
        Order(positions)
    }

    /// Each move's position in the order, from 0.
    pub(crate) const fn positions(self) -> [u8; 8] {
        self.0
    }

    /// The earliest of `moves`. Those with higher numbers follow the eight, ascending.
    #[inline(always)]
    pub(crate) fn first(self, mut moves: Moves) -> Option<Move> {
        // To avoid a branch for each move, each gets a key of which the least wins. It holds the
        // move's position above its three-bit index, and is all ones if the move is not in the set.
        let key = |index: usize| {
            let missing = (moves.0 >> index & 1).wrapping_sub(1);
            u32::from(self.0[index]) << 3 | index as u32 | missing
        };
        match (0..8).map(key).fold(u32::MAX, u32::min) {
            u32::MAX => moves.next(),
            least => Some(Move::from_index(least as usize & 7)),
        }
    }

    /// The order that makes the mirror image of this one's walks.
    #[must_use]
    pub(crate) fn mirrored(self, left_to_right: bool, top_to_bottom: bool) -> Order {
        // The moves are numbered clockwise, so a reflection flips some bits of a move's index.
        let mut flipped_bits = 0;
        if left_to_right {
            flipped_bits ^= 0b111;
        }
        if top_to_bottom {
            flipped_bits ^= 0b011;
        }
        Order(std::array::from_fn(|index| self.0[index ^ flipped_bits]))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = [1, 2, 3, 4, 5, 6, 7, 8];
        numbers.sort_by_key(|number| self.0[number - 1]);
        for number in numbers {
            number.fmt(f)?;
        }
        Ok(())
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Order> {
        let digits = spelling.trim();
        let has_each_once = digits.len() == 8 && ('1'..='8').all(|digit| digits.contains(digit));
        match digits.parse() {
            Ok(number) if has_each_once => Ok(Order::from_digits(number)),
            _ => Err(Error::new(format!("`{}` is not an order of moves", text::excerpt(digits)))
                .fix("write each of the digits 1 to 8 once, as in order:34261578")),
        }
    }
}

/// The number of orders in the [`DECK`]: the least that is divisible by every size of tie.
pub(crate) const DECK_SIZE: usize = 840;

/// Orders in which, of any set of moves, each comes first equally often. A random one of them
/// therefore breaks any tie fairly, and lets a kernel choose with a single vector minimum.
///
/// The orders are filled one position at a time: the orders that have used the same set of moves so
/// far take the unused moves in rotation. The deck is part of the promised random streams.
pub(crate) const DECK: [Order; DECK_SIZE] = {
    let mut deck = [Order([0; 8]); DECK_SIZE];
    // For each order, a bit for each move that it has placed.
    let mut used = [0u8; DECK_SIZE];
    // For each set of placed moves, how many orders have gone on from it.
    let mut turns = [0; 256];
    let mut filled = 0;
    while filled < 8 * DECK_SIZE {
        let position = filled / DECK_SIZE;
        let order = filled % DECK_SIZE;
        let mut unused = !used[order];
        let turn = &mut turns[used[order] as usize];
        let mut skip = *turn % (8 - position);
        *turn += 1;
        // Clear the lowest bits, so that the move whose turn it is becomes the lowest.
        while skip > 0 {
            unused &= unused - 1;
            skip -= 1;
        }
        deck[order].0[unused.trailing_zeros() as usize] = position as u8;
        used[order] |= 1 << unused.trailing_zeros();
        filled += 1;
    }
    deck
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deck_breaks_every_tie_exactly_evenly() {
        for tie in (1..256).map(Moves) {
            for by in tie {
                let wins = DECK.iter().filter(|order| order.first(tie) == Some(by)).count();
                assert_eq!(wins * tie.count(), DECK_SIZE);
            }
        }
    }

    #[test]
    fn a_mirrored_order_has_the_mirrored_steps() {
        let order = Order::from_digits(34261578);
        for (flip_x, flip_y) in [(true, false), (false, true), (true, true)] {
            let flipped = |step: i32, flip| if flip { -step } else { step };
            for (&(dx, dy), position) in Move::FLAT.iter().zip(order.positions()) {
                let image = (flipped(dx, flip_x), flipped(dy, flip_y));
                let index = Move::FLAT.iter().position(|&step| step == image).unwrap();
                assert_eq!(order.mirrored(flip_x, flip_y).positions()[index], position);
            }
        }
    }

    #[test]
    fn the_orders_are_numbered_by_their_digits() {
        let all: Vec<String> = (0..Order::COUNT).map(|n| Order::nth(n).to_string()).collect();
        assert!(all.is_sorted_by(|a, b| a < b));
        assert_eq!(all[..2], ["12345678", "12345687"]);
        assert_eq!(all[40_319], "87654321");
    }

    #[test]
    fn an_order_has_each_move_once() {
        assert_eq!("34261578".parse::<Order>().unwrap().to_string(), "34261578");
        for spelling in ["1234567", "11345678", "01234567", "123456789", "+1234567", ""] {
            assert!(spelling.parse::<Order>().is_err(), "{spelling}");
        }
    }
}
