//! The fewest moves from 1,1 to n,n on the n by n board, by argument and not by search.
//!
//! A move adds at most 3 to x + y, which must grow by 2(n - 1), so at least 2(n - 1)/3 moves are
//! needed. The corners have one colour and each move changes colour, so the number is even. From
//! n = 4 on, a route meets that bound.

use super::Leg;
use crate::board::{Move, Piece};

/// The fewest moves on a board of side `n`, which is 1 or more. The 2x2 board has no route.
pub fn formula(n: u64) -> Option<u64> {
    let k = n / 3;
    match n {
        2 => None,
        3 => Some(4),
        _ if n % 3 == 2 => Some(2 * k + 2),
        _ => Some(2 * k),
    }
}

/// The least whole number that is at least 2(n - 1)/3.
pub fn gain_bound(n: u64) -> u64 {
    gain_bound_of(Piece::knight(), n)
}

/// The least even number that is at least 2(n - 1)/3.
pub fn lower_bound(n: u64) -> u64 {
    gain_bound(n).next_multiple_of(2)
}

/// Any piece's bound: x + y must grow by 2(n - 1), and a move adds at most a leap's two distances.
pub fn gain_bound_of(piece: &Piece, n: u64) -> u64 {
    let gain = piece.leaps().iter().map(|[a, b]| a + b).fold(1, u32::max);
    (2 * (n - 1)).div_ceil(gain.into())
}

/// A shortest route that stays on the board, however large `n` is. The 2x2 board has none.
pub fn legs(n: u64) -> Option<Vec<Leg>> {
    let k = n / 3;
    let mut legs = match n {
        2 => return None,
        3 => vec![leg(1, 1, 2), leg(1, 1, -2), leg(1, -2, 1), leg(1, 2, 1)],
        _ if n % 3 == 1 => vec![leg(k, 1, 2), leg(k, 2, 1)],
        _ if n % 3 == 2 => vec![leg(k, 1, 2), leg(1, 2, -1), leg(1, -1, 2), leg(k, 2, 1)],
        // The last (1,2) comes after the step down, or it would pass the top of the 6x6 board.
        _ => vec![leg(k, 1, 2), leg(1, 2, -1), leg(1, 1, 2), leg(k - 2, 2, 1)],
    };
    legs.retain(|leg| leg.times > 0);
    Some(legs)
}

/// The knight's move (`dx`, `dy`), made this many `times`.
fn leg(times: u64, dx: i32, dy: i32) -> Leg {
    let index = Move::FLAT.iter().position(|&step| step == (dx, dy)).expect("a knight's move");
    Leg { times, by: Move::from_index(index) }
}

/// Whether `legs` lead from 1,1 to n,n on the board. A leg is straight, so it is on the board if
/// its ends are, and no move has to be made.
pub fn joins_corners(legs: &[Leg], n: u64) -> bool {
    let n = i128::from(n);
    let on_board = 1..=n;
    let mut x = 1;
    let mut y = 1;
    for leg in legs {
        let [dx, dy, _] = leg.by.knight_step();
        x += i128::from(leg.times) * i128::from(dx);
        y += i128::from(leg.times) * i128::from(dy);
        if !on_board.contains(&x) || !on_board.contains(&y) {
            return false;
        }
    }
    x == n && y == n
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Square};
    use crate::distance::{Route, knight_distance};

    #[test]
    fn the_formula_the_route_and_the_search_agree() {
        for n in 1..=130 {
            let board = Board::rectangle(n, n).unwrap();
            let from = Square::CORNER;
            let to = board.far_corner();
            let n = u64::from(n);
            assert_eq!(formula(n), knight_distance(board, from, to).unwrap().map(u64::from));
            let route = legs(n)
                .map(|legs| Route::of_legs(&legs))
                .filter(|route| route.joins(&board.into(), from, to));
            assert_eq!(route.map(|route| route.length()), formula(n), "n = {n}");
        }
    }

    #[test]
    fn legs_are_checked_against_the_edges_without_being_walked() {
        for n in [1, 3, 4, 5, 6, 1_000_000_000_000, 1_000_000_000_001, 1_000_000_000_002] {
            assert!(joins_corners(&legs(n).unwrap(), n), "n = {n}");
        }
        let mut over_the_top = legs(6).unwrap();
        over_the_top.swap(1, 2);
        assert!(!joins_corners(&over_the_top, 6));
        assert!(!joins_corners(&legs(7).unwrap(), 8));
    }

    #[test]
    fn only_two_and_three_miss_the_bound() {
        let missed: Vec<u64> = (1..999).filter(|&n| formula(n) != Some(lower_bound(n))).collect();
        assert_eq!(missed, [2, 3]);
    }
}
