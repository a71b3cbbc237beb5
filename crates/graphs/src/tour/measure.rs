//! The turns and crossings of a path on a flat board, in time that is linear in its length.

use serde::{Deserialize, Serialize};

use crate::board::{Graph, Square};

/// The turns and crossings of a path. A closed tour's closing move counts in both.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measures {
    /// The squares where the next move differs from the last.
    pub turns: u64,
    /// The pairs of moves whose segments cross at a point inside both.
    pub crossings: u64,
}

/// One of a piece's steps, as a [`Measurer`] stores it.
#[derive(Clone, Copy, Default)]
struct Direction {
    /// The index, among the upward steps, of this one or of its opposite.
    plane: usize,
    /// The cells from the square where the move begins to its lower end.
    to_lower_end: isize,
}

/// The moves that cross some move, of those whose lower ends are in later cells.
struct Crosser {
    plane: usize,
    /// How many cells later.
    distance: usize,
}

/// Measures the paths of one graph.
///
/// Whether two moves cross depends only on their directions and on how far apart they are. So each
/// direction has a *plane* of bits, one for each cell, which is set if such a move has its lower end
/// there. Two planes, one of them shifted, then show 64 pairs of moves at once.
pub struct Measurer {
    /// The furthest that a move goes along one axis.
    reach: usize,
    /// The cells of a row, with a margin that keeps the next row's apart.
    stride: usize,
    /// The direction of each step within reach, row by row.
    directions: Vec<Direction>,
    /// For each plane, the moves that cross its moves.
    crossers: Vec<Vec<Crosser>>,
}

const WORD: usize = u64::BITS as usize;

impl Measurer {
    /// `None` unless the graph lies on a flat board.
    pub fn new(graph: &Graph) -> Option<Measurer> {
        if !graph.is_flat() {
            return None;
        }
        let reach = graph.piece()?.reach() as usize;
        let board = graph.frame();
        let stride = board.width() as usize + 2 * reach;
        let steps = graph.steps().iter().map(|&[dx, dy, _]| [dx.into(), dy.into()]);
        let upward: Vec<[i64; 2]> = steps.filter(|&step| is_later(step)).collect();

        let window = 2 * reach + 1;
        let mut directions = vec![Direction::default(); window * window];
        let centre = directions.len() / 2;
        for (plane, &[dx, dy]) in upward.iter().enumerate() {
            let from_centre = (dy * window as i64 + dx) as usize;
            let cells = (dy * stride as i64 + dx) as isize;
            directions[centre + from_centre] = Direction { plane, to_lower_end: 0 };
            directions[centre - from_centre] = Direction { plane, to_lower_end: -cells };
        }

        let offsets = later_offsets(reach as i64, board.width().into());
        let crossers = upward.iter().map(|&step| crossers_of(step, &upward, &offsets, stride));
        Some(Measurer { reach, stride, directions, crossers: crossers.collect() })
    }

    /// The memory of measuring a path on a graph.
    pub fn bytes(graph: &Graph) -> u64 {
        (2 + graph.move_count() as u64 / 8) * graph.index_count() as u64
    }

    /// The measures of a path, which must make only moves and visit no square twice.
    pub fn measure(
        &self,
        mut squares: impl Iterator<Item = Square> + Clone,
        is_closed: bool,
    ) -> Measures {
        // The planes cover only the path's own rows, and a margin above them.
        let widen = |(lowest, highest): (u32, u32), square: Square| {
            (lowest.min(square.y), highest.max(square.y))
        };
        let (lowest, highest) = squares.clone().fold((u32::MAX, 0), widen);
        let (Some(first), Some(second)) = (squares.next(), squares.next()) else {
            return Measures::default();
        };
        let rows = (highest - lowest) as usize + self.reach + 2;
        let words = (rows * self.stride).div_ceil(WORD) + 1;
        let cell_of =
            |square: Square| (square.y - lowest) as usize * self.stride + square.x as usize - 1;
        let mut planes = vec![0u64; self.crossers.len() * words];
        let first_step = self.step(first, second);
        let mut last_step = first_step;
        let mut turns = 0;
        let mut from = first;
        let mut add_move = |to: Square| {
            let step = self.step(from, to);
            let Direction { plane, to_lower_end } = self.directions[step];
            let cell = cell_of(from).wrapping_add_signed(to_lower_end);
            planes[plane * words + cell / WORD] |= 1 << (cell % WORD);
            turns += u64::from(step != last_step);
            from = to;
            last_step = step;
        };
        add_move(second);
        for square in squares {
            add_move(square);
        }
        if is_closed {
            add_move(first);
            // A closed tour may also turn between its closing move and its first.
            turns += u64::from(first_step != last_step);
        }
        Measures { turns, crossings: self.count_crossings(&planes, words) }
    }

    /// The crossings among the moves of some `planes`, each of so many `words`.
    fn count_crossings(&self, planes: &[u64], words: usize) -> u64 {
        let mut crossings = 0;
        for (plane, crossers) in planes.chunks(words).zip(&self.crossers) {
            for (index, &word) in plane.iter().enumerate().filter(|&(_, &word)| word != 0) {
                for Crosser { plane, distance } in crossers {
                    let later = plane * words + index + distance / WORD;
                    let both = u128::from(planes[later + 1]) << WORD | u128::from(planes[later]);
                    let crossed = word & (both >> (distance % WORD)) as u64;
                    crossings += u64::from(crossed.count_ones());
                }
            }
        }
        crossings
    }

    /// The index among the directions of the move between two squares.
    #[inline]
    fn step(&self, from: Square, to: Square) -> usize {
        let row = to.y as usize + self.reach - from.y as usize;
        let column = to.x as usize + self.reach - from.x as usize;
        row * (2 * self.reach + 1) + column
    }
}

/// Whether an offset leads to a later cell: upwards, or to the right in the same row.
fn is_later([dx, dy]: [i64; 2]) -> bool {
    dy > 0 || (dy == 0 && dx > 0)
}

/// The offsets from a square to the later ones that are near enough for their moves to cross.
fn later_offsets(reach: i64, width: i64) -> Vec<[i64; 2]> {
    let widest = (2 * reach).min(width - 1);
    (0..=reach)
        .flat_map(|dy| (-widest..=widest).map(move |dx| [dx, dy]))
        .filter(|&offset| is_later(offset))
        .collect()
}

/// Which of a piece's `steps`, from each of some `offsets`, cross one `step` from the origin.
fn crossers_of(
    step: [i64; 2],
    steps: &[[i64; 2]],
    offsets: &[[i64; 2]],
    stride: usize,
) -> Vec<Crosser> {
    let mut crossers = Vec::new();
    for &[dx, dy] in offsets {
        for (plane, &other) in steps.iter().enumerate() {
            if cross(step, [dx, dy], other) {
                crossers.push(Crosser { plane, distance: (dy * stride as i64 + dx) as usize });
            }
        }
    }
    crossers
}

/// Whether a step from the origin crosses an `other` step from `offset`, at a point inside both.
pub(super) fn cross(step: [i64; 2], offset: [i64; 2], other: [i64; 2]) -> bool {
    let cross_product = |a: [i64; 2], b: [i64; 2]| a[0] * b[1] - a[1] * b[0];
    // The lines meet at these fractions of the two steps, which must be strictly between 0 and 1.
    let denominator = cross_product(step, other);
    let numerators = [cross_product(offset, other), cross_product(offset, step)];
    numerators
        .iter()
        .all(|numerator| numerator * denominator > 0 && numerator.abs() < denominator.abs())
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Goal, any_piece_on_a_board};
    use crate::walk::{Kernel, Walker};

    /// Whether the ends of one segment lie strictly on opposite sides of the line through another.
    fn straddles(segment: &[[i64; 2]], line: &[[i64; 2]]) -> bool {
        let [ax, ay] = line[0];
        let [bx, by] = line[1];
        let side = |[x, y]: [i64; 2]| ((bx - ax) * (y - ay) - (by - ay) * (x - ax)).signum();
        side(segment[0]) * side(segment[1]) < 0
    }

    /// The measures by comparing every pair of moves.
    fn by_all_pairs(path: &[Square], is_closed: bool) -> Measures {
        let mut points: Vec<[i64; 2]> =
            path.iter().map(|square| [square.x.into(), square.y.into()]).collect();
        if is_closed {
            points.push(points[0]);
        }
        let moves: Vec<&[[i64; 2]]> = points.windows(2).collect();

        let mut crossings = 0;
        for (index, one) in moves.iter().enumerate() {
            for other in &moves[..index] {
                crossings += u64::from(straddles(one, other) && straddles(other, one));
            }
        }

        let mut steps: Vec<[i64; 2]> =
            moves.iter().map(|ends| [ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]]).collect();
        if is_closed {
            steps.push(steps[0]);
        }
        let turns = steps.windows(2).filter(|pair| pair[0] != pair[1]).count() as u64;
        Measures { turns, crossings }
    }

    proptest! {
        #[test]
        fn a_walk_has_the_measures_that_all_pairs_give(
            graph in any_piece_on_a_board(1..10),
            rule in prop::sample::select(&["random", "keep-home+degree"][..]),
            seed in any::<u64>(),
        ) {
            let heuristic = rule.parse().unwrap();
            let walker = Walker::new(&graph, &heuristic, Goal::Closed, seed, Kernel::best());
            let trace = walker.trace(graph.corner(), 0, &Stop::default()).unwrap();
            let is_closed = trace.ending == crate::walk::Ending::Success;
            let squares = trace.squares.iter().copied();
            let measured = Measurer::new(&graph).map(|measurer| measurer.measure(squares, is_closed));
            prop_assert_eq!(measured, graph.is_flat().then(|| by_all_pairs(&trace.squares, is_closed)));
        }
    }
}
