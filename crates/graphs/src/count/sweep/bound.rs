//! An upper bound on the states that a sweep can hold, found without making any.

use std::collections::BTreeMap;

use crate::board::{Board, Goal, Square};

/// The number of ways to give degrees to some vertices, by the number of path ends among them and
/// by how far the degrees on the corners' colour exceed those on the other.
type Ways = BTreeMap<(u32, i32), f64>;

/// The most states at any square of a strip of this width.
pub(super) fn most_states(width: u32, goal: Goal) -> f64 {
    let strip = Board::rectangle(width, 7).expect("the strip is narrow");
    // The frontier's shape and colours repeat every two rows.
    (2 * width..4 * width).map(|done| states(strip, done as usize, goal)).fold(0.0, f64::max)
}

/// The bound when the first `done` squares have both their edges.
fn states(strip: Board, done: usize, goal: Goal) -> f64 {
    let sign = |square: Square| if square.has_corner_colour() { 1 } else { -1 };
    let finished: i32 = strip.squares().take(done).map(|square| 2 * sign(square)).sum();
    let open = strip.squares().skip(done).map(|square| {
        let chances = strip.neighbours(square).filter(|&(_, to)| strip.index(to) < done).count();
        OpenVertex { chances: chances as u32, sign: sign(square) }
    });
    states_at_most(finished, &Vec::from_iter(open), goal == Goal::Open)
}

/// A vertex that is not finished.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::count) struct OpenVertex {
    /// The number of its finished neighbours.
    pub chances: u32,
    /// 1 for the corner's colour and -1 for the other, or 0 if moves do not always change colour.
    pub sign: i32,
}

/// Counts every pairing of the ends of every choice of degrees that the colours allow. `finished`
/// is twice the sum of the finished vertices' signs.
pub(in crate::count) fn states_at_most(finished: i32, open: &[OpenVertex], has_apex: bool) -> f64 {
    let mut so_far = Ways::from([((0, finished), 1.0)]);
    for &OpenVertex { chances, sign } in open {
        let options = [(0, 0), (1, sign), (0, 2 * sign)];
        so_far = extend(&so_far, &options[..=chances.min(2) as usize]);
    }
    if has_apex && open.iter().all(|vertex| vertex.sign == 0) {
        so_far = extend(&so_far, &[(0, 0), (1, 0), (0, 0)]);
    } else if has_apex {
        // The apex has no edge, one to either colour, or two.
        so_far = extend(&so_far, &[(0, 0), (1, 1), (1, -1), (0, 2), (0, 0), (0, -2)]);
    }
    let pairings = |ends: u32| (1..ends).step_by(2).map(f64::from).product::<f64>();
    let balanced = so_far.into_iter().filter(|&((ends, excess), _)| excess == 0 && ends % 2 == 0);
    balanced.map(|((ends, _), ways)| ways * pairings(ends)).sum()
}

fn extend(so_far: &Ways, options: &[(u32, i32)]) -> Ways {
    let mut next = Ways::new();
    for (&(ends, excess), ways) in so_far {
        for (more_ends, more_excess) in options {
            *next.entry((ends + more_ends, excess + more_excess)).or_default() += ways;
        }
    }
    next
}
