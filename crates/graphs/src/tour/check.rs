//! Checking that a path is a tour.
//!
//! On a board, each move is checked from the squares' coordinates and the piece's leaps. The check
//! uses neither the list of moves that is made from those leaps nor anything that finds tours, so a
//! fault in those cannot hide here. A graph from a file has no coordinates, so its edges are
//! trusted.

use knightlab_base::text;

use super::SquarePath;
use crate::board::{Board, Goal, Graph, Piece, Square};

/// The first thing that keeps a path from being a tour. Moves are numbered from 1, and the start is
/// 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathFault {
    NotAMove { number: usize, from: Square, to: Square },
    Revisit { number: usize, to: Square },
    Hole { number: usize, to: Square },
    Short { visited: usize, squares: usize, missed: Square },
    MissesFixedEdge([Square; 2]),
}

impl PathFault {
    /// What is wrong, on the path's `graph`.
    pub fn describe(self, graph: &Graph) -> String {
        let name = |square: Square| match graph.piece() {
            Some(_) => square.to_string(),
            None => graph.describe(square),
        };
        match self {
            PathFault::NotAMove { number, from, to } => {
                let wanted = match graph.piece() {
                    Some(piece) if piece.is_knight() => "a knight's move".into(),
                    Some(piece) => format!("a move of the piece {piece}"),
                    None => "an edge".into(),
                };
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
            PathFault::MissesFixedEdge([one, other]) => {
                format!("it lacks the fixed edge between {} and {}", name(one), name(other))
            }
        }
    }
}

/// Whether the path is a closed tour, only an open one, or no tour.
pub fn check(path: &SquarePath) -> Result<Goal, PathFault> {
    let graph = path.graph();
    let squares = graph.square_count();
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
    match first_missed_fixed_edge(path) {
        Some(ends) => Err(PathFault::MissesFixedEdge(ends)),
        None => Ok(closure(path)),
    }
}

/// A fixed edge that a path through every square neither takes nor is closed by.
fn first_missed_fixed_edge(tour: &SquarePath) -> Option<[Square; 2]> {
    let graph = tour.graph();
    if graph.fixed_edges().is_empty() {
        return None;
    }
    let numbers = tour.numbering();
    graph.fixed_moves().find(|ends| {
        let [one, other] = ends.map(|end| numbers[graph.index(end)] as usize);
        ![1, tour.len() - 1].contains(&one.abs_diff(other))
    })
}

/// The strongest goal that a tour meets: [`Goal::Closed`] if its last square is a move from its
/// first, and otherwise [`Goal::Open`]. The path is assumed to be a tour.
pub fn closure(tour: &SquarePath) -> Goal {
    let closes = tour.ends().is_some_and(|[first, last]| is_move(tour.graph(), last, first));
    // A cycle needs three squares or more, or it would use one move twice.
    if closes && tour.graph().has_room_to_close() { Goal::Closed } else { Goal::Open }
}

/// The first step that is no move, lands on a hole or returns to a square.
pub(crate) fn first_wrong_step(path: &SquarePath) -> Option<PathFault> {
    let graph = path.graph();
    // One bit for each index.
    let mut visited = vec![0u64; graph.index_count().div_ceil(64)];
    let mut previous = None;
    for (number, (to, &index)) in path.squares().zip(path.indices()).enumerate() {
        if let Some(from) = previous
            && !is_move(graph, from, to)
        {
            return Some(PathFault::NotAMove { number, from, to });
        }
        if graph.is_hole(index as usize) {
            return Some(PathFault::Hole { number, to });
        }
        let word = &mut visited[index as usize / 64];
        let bit = 1 << (index % 64);
        if *word & bit != 0 {
            return Some(PathFault::Revisit { number, to });
        }
        *word |= bit;
        previous = Some(to);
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

/// Whether the piece can leap between two different squares, either directly or across a joined
/// edge. A leap such as `[1, 2]` moves 1 along one axis, 2 along another and 0 along the third.
#[inline(always)]
fn is_leap(board: Board, piece: &Piece, from: Square, to: Square) -> bool {
    let dx = from.x.abs_diff(to.x);
    let dy = from.y.abs_diff(to.y);
    let dz = from.z.abs_diff(to.z);
    let shortest = dx.min(dy).min(dz);
    let longest = dx.max(dy).max(dz);
    let middle = dx + dy + dz - shortest - longest;
    if shortest == 0 && piece.leaps().contains(&[middle, longest]) {
        return true;
    }

    let [wraps_across, wraps_up, _] = board.wraps();
    if !wraps_across || from == to {
        return false;
    }
    let is_wrapped = |across: u32, up: u32| {
        spans_on_a_circle(across, dx, board.width())
            && if wraps_up { spans_on_a_circle(up, dy, board.height()) } else { up == dy }
    };
    piece.leaps().iter().any(|&[short, long]| is_wrapped(short, long) || is_wrapped(long, short))
}

/// Whether going a `distance`, one way or the other, covers a `gap` on a side whose ends are
/// joined.
#[inline(always)]
fn spans_on_a_circle(distance: u32, gap: u32, side: u32) -> bool {
    gap == distance % side || (gap + distance).is_multiple_of(side)
}

/// How many moves of a faultless path break Warnsdorff's rule, by going to a square that has more
/// onward moves than some other unvisited neighbour has.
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
        let mut least_degree = u32::MAX;
        for (_, neighbour) in graph.neighbours(from) {
            let index = graph.index(neighbour);
            if !is_visited[index] {
                degrees[index] -= 1;
                least_degree = least_degree.min(degrees[index]);
            }
        }
        breaks += usize::from(degrees[graph.index(to)] > least_degree);
    }
    breaks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::graph;
    use crate::tour::tests::boards;

    fn path(board: &str, squares: &str) -> SquarePath {
        SquarePath::new(graph(board), squares.split(' ').map(|square| square.parse().unwrap()))
    }

    #[test]
    fn the_checker_and_the_table_of_moves_agree_on_every_pair_of_squares() {
        for board in boards(&["1..6x1..6", "1..6x1..6:cylinder", "1..6x1..6:torus", "3x4x2..4"]) {
            for piece in ["knight", "wazir", "ferz", "fiveleaper", "2,2+1,3"] {
                let graph = &graph(&format!("{board} {piece}"));
                for (from, to) in board.squares().flat_map(|a| board.squares().map(move |b| (a, b)))
                {
                    assert_eq!(is_move(graph, from, to), graph.adjacent(from, to), "{graph}");
                    if piece == "knight" {
                        assert_eq!(graph.adjacent(from, to), board.adjacent(from, to), "{board}");
                    }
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
