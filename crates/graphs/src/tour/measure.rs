//! The turns and crossings of a path on a flat board, in time that is linear in its length.

use serde::{Deserialize, Serialize};

use crate::board::{Graph, Square};

/// A closed tour's closing move counts in both.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measures {
    /// The squares where the next move differs from the last.
    pub turns: u64,
    /// The pairs of moves whose segments cross at a point inside both.
    pub crossings: u64,
}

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
/// which is its number, and a move is held against the few later cells that could cross it.
pub struct Measurer {
    reach: usize,
    /// The cells of a row, with a margin that keeps the next row's apart.
    stride: usize,
    cells: usize,
    /// The code of each step within reach, row by row, or 0 if it is no move.
    codes: Vec<u8>,
    /// By code.
    crossers: Vec<Vec<Crossers>>,
}

impl Measurer {
    /// `None` off a flat board.
    pub fn new(graph: &Graph) -> Option<Measurer> {
        let reach = graph.piece().filter(|_| graph.is_flat())?.reach() as usize;
        let stride = graph.frame().width() as usize + 2 * reach;
        let side = 2 * reach + 1;
        let steps: Vec<_> =
            graph.steps().iter().map(|&[dx, dy, _]| [dx, dy].map(i64::from)).collect();
        let mut codes = vec![0; side * side];
        let far = reach as i64;
        for (code, [dx, dy]) in (1..).zip(&steps) {
            codes[(dy + far) as usize * side + (dx + far) as usize] = code;
        }
        let widest = (2 * far).min(i64::from(graph.frame().width()) - 1);
        let offsets = (0..=2 * far).flat_map(|dy| (-widest..=widest).map(move |dx| [dx, dy]));
        let later = offsets.filter(|&[dx, dy]| dy > 0 || dx > 0);
        let crossers_of = |&step: &[i64; 2]| {
            let at = |offset: [i64; 2]| {
                let crossing = (1..).zip(&steps).filter(|&(_, &other)| cross(step, offset, other));
                let codes = crossing.fold(0, |codes, (code, _): (u32, _)| codes | 1 << code);
                let distance = (offset[1] * stride as i64 + offset[0]) as usize;
                (codes != 0).then_some(Crossers { distance, codes })
            };
            later.clone().filter_map(at).collect()
        };
        let crossers = std::iter::once(Vec::new()).chain(steps.iter().map(crossers_of)).collect();
        let cells = stride * (graph.frame().height() as usize + side);
        Some(Measurer { reach, stride, cells, codes, crossers })
    }

    /// The path must make only moves, and visit no square twice.
    pub fn measure(
        &self,
        squares: impl Iterator<Item = Square> + Clone,
        is_closed: bool,
    ) -> Measures {
        let cell = |square: Square| (square.y as usize - 1) * self.stride + square.x as usize - 1;
        let mut onward = squares.clone();
        let first = onward.next();
        let mut cells = vec![0u8; self.cells];
        let mut measures = Measures::default();
        let mut from = first.unwrap_or(Square::CORNER);
        let mut last = 0;
        for to in onward.chain(first.filter(|_| is_closed)) {
            let along = |to: u32, from: u32| to as usize + self.reach - from as usize;
            let code = self.codes[along(to.y, from.y) * (2 * self.reach + 1) + along(to.x, from.x)];
            cells[cell(from)] = code;
            measures.turns += u64::from(last != 0 && code != last);
            from = to;
            last = code;
        }
        measures.turns += u64::from(is_closed && cells[cell(from)] != last);
        for at in squares.map(cell) {
            let crosses = |it: &Crossers| (it.codes >> cells[at + it.distance]) as u64 & 1;
            measures.crossings +=
                self.crossers[usize::from(cells[at])].iter().map(crosses).sum::<u64>();
        }
        measures
    }
}

/// Whether a step from the origin crosses an `other` step from `offset`, at a point inside both.
fn cross(step: [i64; 2], offset: [i64; 2], other: [i64; 2]) -> bool {
    let turn = |a: [i64; 2], b: [i64; 2]| a[0] * b[1] - a[1] * b[0];
    // The lines meet at these shares of the two steps, each over the `whole`.
    let whole = turn(step, other);
    let shares = [turn(offset, other), turn(offset, step)];
    shares.iter().all(|share| share * whole > 0 && share.abs() < whole.abs())
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;
    use proptest::prelude::*;

    use super::*;
    use crate::board::{Goal, any_piece_on_a_board};
    use crate::walk::{Kernel, Walker};

    /// Holds every pair of moves against each other, by the sides that their ends lie on.
    fn plain(path: &[Square], is_closed: bool) -> Measures {
        let points = path.iter().chain(&path[..usize::from(is_closed)]);
        let points = Vec::from_iter(points.map(|at| [at.x, at.y].map(i64::from)));
        let moves = Vec::from_iter(points.windows(2));
        let side = |line: &[[i64; 2]], [x, y]: [i64; 2]| {
            let [ax, ay] = line[0];
            let [bx, by] = line[1];
            ((bx - ax) * (y - ay) - (by - ay) * (x - ax)).signum()
        };
        let parts = |a: &[[i64; 2]], b: &[[i64; 2]]| side(a, b[0]) * side(a, b[1]) < 0;
        let pairs =
            moves.iter().enumerate().flat_map(|(at, a)| moves[..at].iter().map(move |b| (a, b)));
        let mut steps: Vec<_> =
            moves.iter().map(|it| [it[1][0] - it[0][0], it[1][1] - it[0][1]]).collect();
        steps.extend(steps.first().copied().filter(|_| is_closed));
        Measures {
            turns: steps.windows(2).filter(|pair| pair[0] != pair[1]).count() as u64,
            crossings: pairs.filter(|(a, b)| parts(a, b) && parts(b, a)).count() as u64,
        }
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
            let found = Measurer::new(&graph).map(|it| it.measure(trace.squares.iter().copied(), is_closed));
            prop_assert_eq!(found, graph.is_flat().then(|| plain(&trace.squares, is_closed)));
        }
    }
}
