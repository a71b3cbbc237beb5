//! The judge of tours. It works from coordinates, and uses neither a piece's list of moves nor
//! anything that finds tours.

use knightlab_base::text;

use super::SquarePath;
use crate::board::{Board, Goal, Graph, Piece, Square};

/// The first thing that keeps a path from being a tour. Move `n` leads to the square after the `n`th.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathFault {
    NotAMove { number: usize, from: Square, to: Square },
    Revisit { number: usize, to: Square },
    Hole { number: usize, to: Square },
    Short { visited: usize, squares: usize, missed: Square },
}

impl PathFault {
    /// What is wrong, on the path's `graph`.
    pub fn describe(self, graph: &Graph) -> String {
        let name = |square: Square| {
            graph.piece().map_or_else(|| graph.describe(square), |_| square.to_string())
        };
        match self {
            PathFault::NotAMove { number, from, to } => {
                let wanted = graph.piece().map_or("an edge".into(), |piece| {
                    if piece.is_knight() {
                        "a knight's move".into()
                    } else {
                        format!("a move of the piece {piece}")
                    }
                });
                format!("move {number}, from {} to {}, is not {wanted}", name(from), name(to))
            }
            PathFault::Revisit { number, to } => {
                format!("move {number} returns to {}, which has been visited", name(to))
            }
            PathFault::Hole { number: 0, to } => format!("it starts on {to}, which is a hole"),
            PathFault::Hole { number, to } => {
                format!("move {number} lands on {to}, which is a hole")
            }
            PathFault::Short { visited, squares, missed } => {
                let visited = text::grouped(visited);
                let all = text::grouped(squares);
                let missed = name(missed);
                format!("it stops after {visited} of {all} squares, and never visits {missed}")
            }
        }
    }
}

/// Whether the path is a closed tour, only an open one, or no tour.
pub fn check(path: &SquarePath) -> Result<Goal, PathFault> {
    let graph = path.graph();
    let squares = path.graph().square_count();
    if let Some(fault) = first_wrong_step(path) {
        return Err(fault);
    }
    if path.len() < squares {
        let mut visited = path.indices().to_vec();
        visited.sort_unstable();
        let is_missed =
            |&square: &Square| visited.binary_search(&(graph.index(square) as u32)).is_err();
        let missed = graph.squares().find(is_missed).expect("a short path misses a square");
        return Err(PathFault::Short { visited: path.len(), squares, missed });
    }
    Ok(closure(path))
}

/// Whether a tour is closed or only open.
pub fn closure(tour: &SquarePath) -> Goal {
    let closes = tour.ends().is_some_and(|[first, last]| is_move(tour.graph(), last, first));
    if closes && tour.graph().has_room_to_close() { Goal::Closed } else { Goal::Open }
}

/// The first step that is no move, lands on a hole or returns to a square.
pub(crate) fn first_wrong_step(path: &SquarePath) -> Option<PathFault> {
    let graph = path.graph();
    let mut visited = vec![0u64; graph.index_count().div_ceil(64)];
    let mut previous = None;
    for (number, (to, &index)) in path.squares().zip(path.indices()).enumerate() {
        if let Some(from) = previous.replace(to).filter(|&from| !is_move(graph, from, to)) {
            return Some(PathFault::NotAMove { number, from, to });
        } else if graph.is_hole(index as usize) {
            return Some(PathFault::Hole { number, to });
        }
        let word = &mut visited[index as usize / 64];
        let bit = 1 << (index % 64);
        if *word & bit != 0 {
            return Some(PathFault::Revisit { number, to });
        }
        *word |= bit;
    }
    None
}

#[inline]
fn is_move(graph: &Graph, from: Square, to: Square) -> bool {
    match graph.piece() {
        Some(piece) => is_leap(graph.frame(), piece, from, to),
        None => graph.adjacent(from, to),
    }
}

/// Whether two different squares are a leap's distances apart along two sides, and level on the third.
#[inline(always)]
fn is_leap(board: Board, piece: &Piece, from: Square, to: Square) -> bool {
    let x = from.x.abs_diff(to.x);
    let y = from.y.abs_diff(to.y);
    let z = from.z.abs_diff(to.z);
    let longest = x.max(y).max(z);
    if x.min(y).min(z) == 0
        && piece.leaps().iter().any(|&[a, b]| b == longest && a + b == x + y + z)
    {
        return true;
    }
    let [wraps_across, wraps_up, _] = board.wraps();
    let round =
        |gap: u32, step: u32, side: u32| gap == step % side || (gap + step).is_multiple_of(side);
    let wraps = |across, up| {
        round(x, across, board.width())
            && if wraps_up { round(y, up, board.height()) } else { y == up }
    };
    wraps_across && from != to && piece.leaps().iter().any(|&[a, b]| wraps(a, b) || wraps(b, a))
}

/// How many moves of a faultless path pass over a square with fewer onward moves.
pub fn warnsdorff_breaks(path: &SquarePath) -> usize {
    let graph = path.graph();
    let mut is_visited = vec![false; graph.index_count()];
    let mut degrees = vec![0; graph.index_count()];
    for square in graph.squares() {
        degrees[graph.index(square)] = graph.degree(square);
    }
    let mut breaks = 0;
    for (from, to) in path.squares().zip(path.squares().skip(1)) {
        is_visited[graph.index(from)] = true;
        let mut least = u32::MAX;
        for (_, candidate) in graph.neighbours(from).filter(|&(_, it)| !is_visited[graph.index(it)])
        {
            degrees[graph.index(candidate)] -= 1;
            least = least.min(degrees[graph.index(candidate)]);
        }
        breaks += usize::from(degrees[graph.index(to)] > least);
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::graph;
    use crate::tour::tests::boards;

    fn path(board: &str, squares: &str) -> SquarePath {
        SquarePath::new(graph(board), squares.split(' ').map(|s| s.parse().unwrap()))
    }

    #[test]
    fn the_checker_and_the_table_of_moves_agree_on_every_pair_of_squares() {
        for board in boards(&["1..6x1..6", "1..6x1..6:cylinder", "1..6x1..6:torus", "3x4x2..4"]) {
            for piece in ["knight", "wazir", "ferz", "fiveleaper", "2,2+1,3"] {
                let graph = &graph(&format!("{board} {piece}"));
                for (from, to) in board.squares().flat_map(|a| board.squares().map(move |b| (a, b)))
                {
                    assert_eq!(is_move(graph, from, to), graph.adjacent(from, to), "{graph}");
                    assert!(
                        piece != "knight" || graph.adjacent(from, to) == board.adjacent(from, to)
                    );
                }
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
            assert_eq!(check(&path("8", squares)).unwrap_err().describe(&graph("8")), fault);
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
