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

/// The code of a cell that the path makes no move out of. The codes of moves begin at 1.
const NO_MOVE: u8 = 0;

/// The moves out of a later square that cross some move.
struct Crossers {
    /// How many cells later that square is.
    distance: usize,
    /// A bit for each move's code.
    codes: u128,
}

/// Measures the paths of one graph.
///
/// A path has at most one move out of each square, and whether two moves cross depends only on
/// their steps and on how far apart they begin. So each square's cell gets the code of its move,
/// which is its number, and a move is compared with only the few later cells that could cross it.
pub struct Measurer {
    /// The furthest that a move goes along one axis.
    reach: usize,
    /// The cells of a row, with a margin that keeps the next row's apart.
    stride: usize,
    /// The cells of the board, with a margin above it.
    cell_count: usize,
    /// The code of each step within reach, row by row.
    codes: Vec<u8>,
    /// For each code, the moves that cross that move.
    crossers: Vec<Vec<Crossers>>,
}

impl Measurer {
    /// `None` unless the graph lies on a flat board.
    pub fn new(graph: &Graph) -> Option<Measurer> {
        if !graph.is_flat() {
            return None;
        }
        let reach = graph.piece()?.reach() as usize;
        let board = graph.frame();
        let stride = board.width() as usize + 2 * reach;
        let steps: Vec<[i64; 2]> =
            graph.steps().iter().map(|&[dx, dy, _]| [dx.into(), dy.into()]).collect();

        let window = 2 * reach + 1;
        let mut codes = vec![NO_MOVE; window * window];
        for (code, &[dx, dy]) in (1..).zip(&steps) {
            let row = (dy + reach as i64) as usize;
            let column = (dx + reach as i64) as usize;
            codes[row * window + column] = code;
        }

        let offsets = later_offsets(reach as i64, board.width().into());
        // Nothing crosses `NO_MOVE`.
        let mut crossers = vec![Vec::new()];
        for &step in &steps {
            crossers.push(crossers_of(step, &steps, &offsets, stride));
        }
        let cell_count = stride * (board.height() as usize + window);
        Some(Measurer { reach, stride, cell_count, codes, crossers })
    }

    /// The measures of a path, which must make only moves and visit no square twice.
    pub fn measure(
        &self,
        squares: impl Iterator<Item = Square> + Clone,
        is_closed: bool,
    ) -> Measures {
        let mut onward = squares.clone();
        let Some(first) = onward.next() else { return Measures::default() };
        let closing = is_closed.then_some(first);

        let mut cells = vec![NO_MOVE; self.cell_count];
        let mut turns = 0;
        let mut from = first;
        let mut last_code = NO_MOVE;
        for to in onward.chain(closing) {
            let code = self.code(from, to);
            cells[self.cell(from)] = code;
            turns += u64::from(last_code != NO_MOVE && code != last_code);
            from = to;
            last_code = code;
        }
        // A closed tour may also turn between its closing move and its first.
        turns += u64::from(is_closed && cells[self.cell(first)] != last_code);

        let mut crossings = 0;
        for cell in squares.map(|square| self.cell(square)) {
            for later in &self.crossers[usize::from(cells[cell])] {
                // This is 1 if the later cell's move is among those that cross.
                crossings += (later.codes >> cells[cell + later.distance]) as u64 & 1;
            }
        }
        Measures { turns, crossings }
    }

    #[inline]
    fn cell(&self, square: Square) -> usize {
        (square.y as usize - 1) * self.stride + square.x as usize - 1
    }

    /// The code of the move between two squares.
    #[inline]
    fn code(&self, from: Square, to: Square) -> u8 {
        let row = to.y as usize + self.reach - from.y as usize;
        let column = to.x as usize + self.reach - from.x as usize;
        self.codes[row * (2 * self.reach + 1) + column]
    }
}

/// The offsets from a square to the later ones that are near enough for their moves to cross.
fn later_offsets(reach: i64, width: i64) -> Vec<[i64; 2]> {
    let widest = (2 * reach).min(width - 1);
    (0..=2 * reach)
        .flat_map(|dy| (-widest..=widest).map(move |dx| [dx, dy]))
        .filter(|&[dx, dy]| dy > 0 || dx > 0)
        .collect()
}

/// Which of a piece's `steps`, from each of some `offsets`, cross one `step` from the origin.
fn crossers_of(
    step: [i64; 2],
    steps: &[[i64; 2]],
    offsets: &[[i64; 2]],
    stride: usize,
) -> Vec<Crossers> {
    let mut crossers = Vec::new();
    for &offset in offsets {
        let mut codes = 0;
        for (code, &other) in (1u32..).zip(steps) {
            if cross(step, offset, other) {
                codes |= 1 << code;
            }
        }
        if codes != 0 {
            let [dx, dy] = offset;
            crossers.push(Crossers { distance: (dy * stride as i64 + dx) as usize, codes });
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
