//! An upper bound on the states that a sweep can hold, found without making any.
//!
//! A state gives a degree to each unfinished vertex and pairs up those of degree 1. Where every
//! move changes colour, the degrees on the two colours must also add up to the same number.
//!
//! The *apex* is an extra vertex next to every square, through which an open tour becomes a cycle.

use std::collections::BTreeMap;

use crate::board::{Board, Goal, Square};

/// What the degrees of some vertices add up to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DegreeSum {
    /// The number of vertices of degree 1.
    path_ends: u32,
    /// How far the degrees on the corner's colour exceed those on the other.
    colour_excess: i32,
}

impl DegreeSum {
    /// The share of one vertex with no edge.
    const UNUSED: DegreeSum = DegreeSum { path_ends: 0, colour_excess: 0 };

    /// The share of one vertex with one edge.
    fn path_end(colour_excess: i32) -> DegreeSum {
        DegreeSum { path_ends: 1, colour_excess }
    }

    /// The share of vertices that are inside paths.
    fn inside(colour_excess: i32) -> DegreeSum {
        DegreeSum { path_ends: 0, colour_excess }
    }
}

/// For each sum, the number of ways to give degrees to some vertices.
type WaysBySum = BTreeMap<DegreeSum, f64>;

/// A vertex that is not finished.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::count) struct OpenVertex {
    /// The number of its finished neighbours, and so the most edges that it can have so far.
    pub finished_neighbours: u32,
    /// 1 for the corner's colour and -1 for the other, or 0 if moves do not always change colour.
    pub sign: i32,
}

/// The most states at any square of a strip of this width.
pub(super) fn most_states(width: u32, goal: Goal) -> f64 {
    // The frontier's shape and colours repeat every two rows, so the third and fourth rows stand
    // for all. Seven rows hold every neighbour of those.
    let strip = Board::rectangle(width, 7).expect("the strip is narrow");
    (2 * width..4 * width).map(|done| states_after(strip, done as usize, goal)).fold(0.0, f64::max)
}

/// The bound when the first `done` squares have both their edges.
fn states_after(strip: Board, done: usize, goal: Goal) -> f64 {
    let sign = |square: Square| if square.has_corner_colour() { 1 } else { -1 };
    let finished_excess: i32 = strip.squares().take(done).map(|square| 2 * sign(square)).sum();
    let open_vertex = |square| {
        let finished = strip.neighbours(square).filter(|&(_, to)| strip.index(to) < done);
        OpenVertex { finished_neighbours: finished.count() as u32, sign: sign(square) }
    };
    let open: Vec<OpenVertex> = strip.squares().skip(done).map(open_vertex).collect();
    states_at_most(finished_excess, &open, goal)
}

/// Counts every pairing of the ends of every choice of degrees that the colours allow.
/// `finished_excess` is twice the sum of the finished vertices' signs.
pub(in crate::count) fn states_at_most(
    finished_excess: i32,
    open: &[OpenVertex],
    goal: Goal,
) -> f64 {
    let mut ways = WaysBySum::from([(DegreeSum::inside(finished_excess), 1.0)]);
    for &OpenVertex { finished_neighbours, sign } in open {
        let by_degree = [DegreeSum::UNUSED, DegreeSum::path_end(sign), DegreeSum::inside(2 * sign)];
        ways = add_vertex(&ways, &by_degree[..=finished_neighbours.min(2) as usize]);
    }
    if goal == Goal::Open {
        ways = add_vertex(&ways, &apex_options(open));
    }

    ways.into_iter()
        .filter(|(sum, _)| sum.colour_excess == 0 && sum.path_ends % 2 == 0)
        .map(|(sum, count)| count * pairings(sum.path_ends))
        .sum()
}

/// The apex has no edge, one or two. Where there are colours, each edge may go to either.
fn apex_options(open: &[OpenVertex]) -> Vec<DegreeSum> {
    if open.iter().all(|vertex| vertex.sign == 0) {
        return vec![DegreeSum::UNUSED, DegreeSum::path_end(0), DegreeSum::inside(0)];
    }
    vec![
        DegreeSum::UNUSED,
        DegreeSum::path_end(1),
        DegreeSum::path_end(-1),
        DegreeSum::inside(2),
        DegreeSum::inside(0),
        DegreeSum::inside(-2),
    ]
}

/// The ways with one more vertex, which adds any one of the `options` to the sum.
fn add_vertex(ways: &WaysBySum, options: &[DegreeSum]) -> WaysBySum {
    let mut extended = WaysBySum::new();
    for (sum, count) in ways {
        for option in options {
            let sum = DegreeSum {
                path_ends: sum.path_ends + option.path_ends,
                colour_excess: sum.colour_excess + option.colour_excess,
            };
            *extended.entry(sum).or_default() += count;
        }
    }
    extended
}

/// The number of ways to pair up an even number of `ends`: 1 × 3 × 5 × ... × (ends - 1).
fn pairings(ends: u32) -> f64 {
    (1..ends).step_by(2).map(f64::from).product()
}
