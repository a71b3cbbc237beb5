//! Orders of the eight moves, and the deck of orders that breaks ties at random.

use std::fmt;
use std::str::FromStr;

use knightlab_base::{Error, Result, text};

use crate::board::Move;
use crate::walk::Moves;

/// Moves 1 to 8 in some order, held as each move's place in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order([u8; 8]);

impl Order {
    /// The number of orders.
    pub const COUNT: u64 = 40_320;

    pub const ASCENDING: Order = Order::from_digits(12345678);

    /// The order at this place, from 0, when all are sorted by their digits.
    pub fn nth(mut place: u64) -> Order {
        let mut unused: Vec<u32> = (1..=8).collect();
        let mut digits = 0;
        let mut alike = Order::COUNT;
        while !unused.is_empty() {
            alike /= unused.len() as u64;
            digits = 10 * digits + unused.remove((place / alike) as usize);
            place %= alike;
        }
        Order::from_digits(digits)
    }

    /// The order spelt by a number's digits, which must be 1 to 8, once each.
    pub const fn from_digits(mut digits: u32) -> Order {
        let mut places = [0; 8];
        let mut place = 8;
        while place > 0 {
            place -= 1;
            places[digits as usize % 10 - 1] = place;
            digits /= 10;
        }
        Order(places)
    }

    /// Each move's place, from 0.
    pub const fn places(self) -> [u8; 8] {
        self.0
    }

    /// The earliest of `moves`. Those with higher numbers follow the eight, ascending.
    #[inline(always)]
    pub fn first(self, mut moves: Moves) -> Option<Move> {
        // Without a branch for each move: its place is above its index, and a missing one is last.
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
    pub fn mirrored(self, left_to_right: bool, top_to_bottom: bool) -> Order {
        let mask = if left_to_right { 7 } else { 0 } ^ if top_to_bottom { 3 } else { 0 };
        Order(std::array::from_fn(|index| self.0[index ^ mask]))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = [1, 2, 3, 4, 5, 6, 7, 8];
        numbers.sort_by_key(|number| self.0[number - 1]);
        numbers.iter().try_for_each(|number| number.fmt(f))
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<Order> {
        let digits = spelling.trim();
        match digits.parse() {
            Ok(number) if digits.len() == 8 && ('1'..='8').all(|digit| digits.contains(digit)) => {
                Ok(Order::from_digits(number))
            }
            _ => Err(Error::new(format!("`{}` is not an order of moves", text::excerpt(digits)))
                .fix("write each of the digits 1 to 8 once, as in order:34261578")),
        }
    }
}

/// The least number that every size of tie divides.
pub(in crate::walk) const DECK_SIZE: usize = 840;

/// Orders in which, of any set of moves, each comes first equally often. A random one of them
/// therefore breaks any tie fairly, and lets a kernel choose with a single vector minimum.
///
/// They are filled place by place: the orders that have used the same set of moves so far take
/// the unused moves in rotation. The deck is part of the promised random streams.
pub(in crate::walk) const DECK: [Order; DECK_SIZE] = {
    let mut deck = [Order([0; 8]); DECK_SIZE];
    let mut used = [0u8; DECK_SIZE];
    let mut turns = [0; 256];
    let mut filled = 0;
    while filled < 8 * DECK_SIZE {
        let place = filled / DECK_SIZE;
        let order = filled % DECK_SIZE;
        let mut unused = !used[order];
        let turn = &mut turns[used[order] as usize];
        let mut skip = *turn % (8 - place);
        *turn += 1;
        while skip > 0 {
            unused &= unused - 1;
            skip -= 1;
        }
        deck[order].0[unused.trailing_zeros() as usize] = place as u8;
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
            for (&(dx, dy), place) in Move::FLAT.iter().zip(order.places()) {
                let image = (flipped(dx, flip_x), flipped(dy, flip_y));
                let index = Move::FLAT.iter().position(|&step| step == image).unwrap();
                assert_eq!(order.mirrored(flip_x, flip_y).places()[index], place);
            }
        }
    }

    #[test]
    fn the_orders_are_numbered_by_their_digits() {
        let all: Vec<String> = (0..Order::COUNT).map(|n| Order::nth(n).to_string()).collect();
        assert!(all.is_sorted_by(|a, b| a < b));
        assert_eq!([&all[0], &all[1], &all[40_319]], ["12345678", "12345687", "87654321"]);
    }

    #[test]
    fn an_order_has_each_move_once() {
        assert_eq!("34261578".parse::<Order>().unwrap().to_string(), "34261578");
        for spelling in ["1234567", "11345678", "01234567", "123456789", "+1234567", ""] {
            assert!(spelling.parse::<Order>().is_err(), "{spelling}");
        }
    }
}
