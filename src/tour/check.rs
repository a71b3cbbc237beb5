//! The judge of tours. It works from coordinates, and uses neither the board's table of moves nor
//! anything that finds tours.

use std::fmt;

use super::KnightPath;
use crate::board::{Board, Goal, Shape, Square};
use crate::text;

/// The first thing that keeps a path from being a tour. Move `n` leads to the square after the `n`th.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathFault {
    NotAMove { number: usize, from: Square, to: Square },
    Revisit { number: usize, to: Square },
    Short { visited: usize, squares: usize, missed: Square },
}

impl fmt::Display for PathFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            PathFault::NotAMove { number, from, to } => {
                write!(f, "move {number}, from {from} to {to}, is not a knight's move")
            }
            PathFault::Revisit { number, to } => {
                write!(f, "move {number} returns to {to}, which has been visited")
            }
            PathFault::Short { visited, squares, missed } => {
                let (visited, all) = (text::grouped(visited), text::grouped(squares));
                write!(f, "it stops after {visited} of {all} squares, and never visits {missed}")
            }
        }
    }
}

/// Whether the path is a closed tour, only an open one, or no tour.
pub(crate) fn check(path: &KnightPath) -> Result<Goal, PathFault> {
    let (board, squares) = (path.board(), path.board().square_count());
    if let Some(fault) = first_wrong_step(path) {
        return Err(fault);
    }
    if path.len() < squares {
        let mut visited = path.indices().to_vec();
        visited.sort_unstable();
        let gap = (0..).zip(visited).position(|(wanted, index)| wanted != index);
        let missed = board.square(gap.unwrap_or(path.len()));
        return Err(PathFault::Short { visited: path.len(), squares, missed });
    }
    Ok(closure(path))
}

/// Whether a tour is closed or only open.
pub(crate) fn closure(tour: &KnightPath) -> Goal {
    let closes = tour.ends().is_some_and(|[first, last]| is_move(tour.board(), last, first));
    if closes { Goal::Closed } else { Goal::Open }
}

/// The first step that is no knight's move, or that returns to a square.
pub(crate) fn first_wrong_step(path: &KnightPath) -> Option<PathFault> {
    let board = path.board();
    let mut visited = vec![0u64; board.square_count().div_ceil(64)];
    let mut previous = None;
    for (number, (to, &index)) in path.squares().zip(path.indices()).enumerate() {
        if let Some(from) = previous.replace(to).filter(|&from| !is_move(board, from, to)) {
            return Some(PathFault::NotAMove { number, from, to });
        }
        let (word, bit) = (&mut visited[index as usize / 64], 1 << (index % 64));
        if *word & bit != 0 {
            return Some(PathFault::Revisit { number, to });
        }
        *word |= bit;
    }
    None
}

/// Whether two different squares are 1 apart along one side, 2 along another and level on the third.
fn is_move(board: Board, from: Square, to: Square) -> bool {
    let [x, y, z] = [from.x.abs_diff(to.x), from.y.abs_diff(to.y), from.z.abs_diff(to.z)];
    if x.max(y).max(z) == 2 && x.min(y).min(z) == 0 && x + y + z == 3 {
        return true;
    }
    let round =
        |gap: u32, step: u32, side: u32| gap == step % side || (gap + step).is_multiple_of(side);
    let wraps = |across, up| match board.shape() {
        Shape::Cylinder => round(x, across, board.width()) && y == up,
        Shape::Torus => round(x, across, board.width()) && round(y, up, board.height()),
        Shape::Rectangle | Shape::Box => false,
    };
    from != to && (wraps(1, 2) || wraps(2, 1))
}

/// How many moves of a faultless path pass over a square with fewer onward moves.
pub(crate) fn warnsdorff_breaks(path: &KnightPath) -> usize {
    const VISITED: u8 = u8::MAX;
    let board = path.board();
    let mut degrees: Vec<u8> =
        board.squares().map(|square| board.neighbours(square).count() as u8).collect();
    let mut breaks = 0;
    for (from, to) in path.squares().zip(path.squares().skip(1)) {
        degrees[board.index(from)] = VISITED;
        let mut least = VISITED;
        for (_, candidate) in board.neighbours(from) {
            let degree = &mut degrees[board.index(candidate)];
            *degree -= u8::from(*degree != VISITED);
            least = least.min(*degree);
        }
        breaks += usize::from(degrees[board.index(to)] > least);
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tour::tests::boards;

    fn path(board: &str, squares: &str) -> KnightPath {
        KnightPath::new(board.parse().unwrap(), squares.split(' ').map(|s| s.parse().unwrap()))
    }

    #[test]
    fn the_checker_and_the_table_of_moves_agree_on_every_pair_of_squares() {
        for board in boards(&["1..6x1..6", "1..6x1..6:cylinder", "1..6x1..6:torus", "3x4x2..4"]) {
            for (from, to) in board.squares().flat_map(|a| board.squares().map(move |b| (a, b))) {
                assert_eq!(is_move(board, from, to), board.adjacent(from, to), "{board}");
            }
        }
    }

    #[test]
    fn the_first_fault_is_named() {
        for (squares, fault) in [
            ("a1 b3 e3 e3", "move 2, from 2,3 to 5,3, is not a knight's move"),
            ("a1 b3 a1", "move 2 returns to 1,1, which has been visited"),
            ("a1 b3 c1", "it stops after 3 of 64 squares, and never visits 2,1"),
        ] {
            assert_eq!(check(&path("8", squares)).unwrap_err().to_string(), fault);
        }
    }

    #[test]
    fn a_single_square_is_a_tour_that_is_not_closed() {
        assert_eq!(check(&path("1", "a1")), Ok(Goal::Open));
        assert_eq!(check(&path("1x1:torus", "a1")), Ok(Goal::Open));
    }

    #[test]
    fn a_move_breaks_warnsdorffs_rule_when_another_has_a_lower_degree() {
        assert_eq!(warnsdorff_breaks(&path("8", "b3 a1 c2")), 0);
        assert_eq!(warnsdorff_breaks(&path("8", "b3 d4 c2 a1")), 1);
    }
}
