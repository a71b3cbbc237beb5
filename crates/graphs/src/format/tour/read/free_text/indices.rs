//! A run of numbers without rows: the indices of squares in visiting order, or a flattened grid.
//!
//! Nothing in such a run gives the board's width, or says whether it counts from 0 or 1. Each
//! possible numbering is tried, and one is chosen only if most of its steps are moves.

use knightlab_base::text;

use super::list;
use crate::board::{Board, Graph};
use crate::format::tour::read::{Given, Written, doubt};

/// How many squares of the path are looked at to choose a numbering.
const SAMPLE_SQUARES: usize = 10_000;

/// The squares of 4x3. Fewer numbers are no tour, and may fit some board by chance.
const FEWEST_NUMBERS: usize = 12;

/// What a run of numbers stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// Each number is a square. They are numbered along each row, from `first` at 1,1.
    Indices { board: Board, first: u32 },
    /// The numbers are the rows of a grid, one after another.
    Grid(Board),
}

/// A numbering, and how many of the sampled steps it makes moves.
struct TriedNumbering {
    numbering: Numbering,
    moves: usize,
}

/// The one numbering that fits best, of indices or of a grid.
pub(super) fn best_numbering(numbers: &[u32], given: Given<'_>) -> Option<Numbering> {
    if given.graph.is_none() && numbers.len() < FEWEST_NUMBERS {
        return None;
    }
    let mut tried = try_as_grids(numbers, given);
    tried.extend(try_as_indices(numbers, given, None));
    clear_winner(tried, numbers)
}

/// The one numbering of indices that fits best, on a board of this many `squares` if that is known.
pub(crate) fn best_indices(
    numbers: &[u32],
    given: Given<'_>,
    squares: Option<usize>,
) -> Option<Numbering> {
    clear_winner(try_as_indices(numbers, given, squares), numbers)
}

/// Tries the numbers as the grid of each board that has so many squares.
fn try_as_grids(numbers: &[u32], given: Given<'_>) -> Vec<TriedNumbering> {
    let mut path: Vec<u32> = (0..numbers.len() as u32).collect();
    path.sort_by_key(|&index| numbers[index as usize]);
    path.truncate(SAMPLE_SQUARES);

    let mut tried = Vec::new();
    for board in possible_boards(numbers.len(), given) {
        if board.square_count() == numbers.len() {
            let moves = doubt::count_moves(&given.on(board), &path);
            tried.push(TriedNumbering { numbering: Numbering::Grid(board), moves });
        }
    }
    tried
}

/// Tries the numbers as indices from 0 and from 1, on each board that holds them.
fn try_as_indices(
    numbers: &[u32],
    given: Given<'_>,
    squares: Option<usize>,
) -> Vec<TriedNumbering> {
    let highest = numbers.iter().max().map_or(0, |&highest| highest as usize);
    let sample = &numbers[..numbers.len().min(SAMPLE_SQUARES)];
    let is_size_known = given.graph.is_some() || squares.is_some();
    let possible_firsts: &[u32] = if numbers.contains(&0) { &[0] } else { &[0, 1] };

    let mut tried = Vec::new();
    for &first in possible_firsts {
        let needed = (highest + 1).saturating_sub(first as usize);
        // A board that is mostly unvisited is too wild a guess.
        if !is_size_known && needed > 2 * numbers.len() {
            continue;
        }
        for board in possible_boards(squares.unwrap_or(needed), given) {
            let graph = given.on(board);
            if graph.square_count() >= needed {
                let moves = doubt::count_moves(&graph, &graph_indices(sample, &graph, first));
                tried
                    .push(TriedNumbering { numbering: Numbering::Indices { board, first }, moves });
            }
        }
    }
    tried
}

/// The `given` board, or else every rectangle of so many squares that has no side of 1.
fn possible_boards(squares: usize, given: Given<'_>) -> Vec<Board> {
    if let Some(board) = given.frame() {
        return vec![board];
    }
    let mut boards = Vec::new();
    for short in (2..=squares.isqrt()).filter(|&side| squares.is_multiple_of(side)) {
        let long = squares / short;
        boards.extend(Board::rectangle(short as u32, long as u32));
        if long != short {
            boards.extend(Board::rectangle(long as u32, short as u32));
        }
    }
    boards
}

/// The numbering with the most moves, if most of its steps are moves and no other is as good.
fn clear_winner(mut tried: Vec<TriedNumbering>, numbers: &[u32]) -> Option<Numbering> {
    let steps = numbers.len().min(SAMPLE_SQUARES).saturating_sub(1);
    let most_moves = tried.iter().map(|trial| trial.moves).max()?;
    if 2 * most_moves <= steps {
        return None;
    }
    tried.retain(|trial| trial.moves == most_moves);
    if let [only] = &tried[..] {
        return Some(only.numbering);
    }

    // Numberings that make equally many moves are told apart only if one could be a tour.
    tried.into_iter().map(|trial| trial.numbering).find(|numbering| {
        let (Numbering::Indices { board, .. } | Numbering::Grid(board)) = numbering;
        most_moves == steps && board.square_count() <= numbers.len()
    })
}

/// The path through the squares with these numbers from `first`, which the graph must have.
pub(crate) fn read(numbers: &[u32], graph: &Graph, first: u32) -> Written {
    let path = list::path(graph, graph_indices(numbers, graph, first));
    let count = text::grouped(numbers.len());
    let corner = graph.name(graph.corner());
    let reading = format!(
        "{count} indices in visiting order, \
         with the squares of {graph} numbered row by row from {first} at {corner}"
    );
    Written::new(path, reading)
}

/// The [indices](Graph::index) of some squares' numbers. The numbers pass over holes, as those of
/// an exported graph do, and the indices do not.
fn graph_indices(numbers: &[u32], graph: &Graph, first: u32) -> Vec<u32> {
    let from_zero = numbers.iter().map(|number| number - first);
    if graph.whole_board().is_some() {
        return from_zero.collect();
    }
    let indices: Vec<u32> = graph.squares().map(|square| graph.index(square) as u32).collect();
    from_zero.map(|number| indices[number as usize]).collect()
}
