//! A run of numbers without rows: the indices of squares in visiting order, or a flattened grid.
//!
//! Nothing in such a run gives the board's width, or says whether it counts from 0 or 1. Each
//! possible layout is tried, and one is chosen only if most of its steps are moves.

use knightlab_base::text;

use super::{Given, Written, doubt, list};
use crate::board::{Board, Graph};

/// How many squares of the path are looked at to choose a layout.
const SAMPLE: usize = 10_000;

/// The squares of 4x3. Fewer numbers are no tour, and may fit some board by chance.
const FEWEST: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbering {
    /// Each number is a square. They are numbered along each row, from `first` at 1,1.
    Indices { board: Board, first: u32 },
    /// The numbers are the rows of a grid, one after another.
    Grid(Board),
}

/// The one layout that fits best, of indices or a grid.
pub(super) fn layout(numbers: &[u32], given: Given<'_>) -> Option<Numbering> {
    if given.graph.is_none() && numbers.len() < FEWEST {
        return None;
    }
    let mut order: Vec<u32> = (0..numbers.len() as u32).collect();
    order.sort_by_key(|&place| numbers[place as usize]);
    order.truncate(SAMPLE);
    let grids = boards(numbers.len(), given).filter(|board| board.square_count() == numbers.len());
    let grids =
        grids.map(|board| (doubt::moves_on(&given.on(board), &order), Numbering::Grid(board)));
    best(grids.chain(index_layouts(numbers, given, None)), numbers)
}

/// The one layout of indices that fits best, on a board of this many `squares` if that is known.
pub(super) fn index_layout(
    numbers: &[u32],
    given: Given<'_>,
    squares: Option<usize>,
) -> Option<Numbering> {
    best(index_layouts(numbers, given, squares).into_iter(), numbers)
}

/// Each layout of indices that holds the numbers, after its count of moves.
fn index_layouts(
    numbers: &[u32],
    given: Given<'_>,
    squares: Option<usize>,
) -> Vec<(usize, Numbering)> {
    let highest = numbers.iter().max().map_or(0, |&highest| highest as usize);
    let mut layouts = Vec::new();
    for first in 0..=u32::from(!numbers.contains(&0)) {
        let needed = (highest + 1).saturating_sub(first as usize);

        // A board that is mostly unvisited is too wild a guess.
        if given.graph.is_none() && squares.is_none() && needed > 2 * numbers.len() {
            continue;
        }
        let boards = boards(squares.unwrap_or(needed), given);
        for graph in boards.map(|board| given.on(board)).filter(|it| it.square_count() >= needed) {
            let moves = doubt::moves_on(
                &graph,
                &indices(&numbers[..numbers.len().min(SAMPLE)], &graph, first),
            );
            layouts.push((moves, Numbering::Indices { board: graph.frame(), first }));
        }
    }
    layouts
}

/// The `given` board, or else every rectangle of so many squares.
fn boards(squares: usize, given: Given<'_>) -> impl Iterator<Item = Board> {
    let sides = (2..=squares.isqrt()).filter(move |&side| squares.is_multiple_of(side));
    let sides = sides.flat_map(move |side| {
        let other = squares / side;
        [(side, other), (other, side)].into_iter().take(if side == other { 1 } else { 2 })
    });
    let rectangles = sides.filter_map(|(w, h)| Board::rectangle(w as u32, h as u32).ok());
    given.frame().into_iter().chain(rectangles.filter(move |_| given.graph.is_none()))
}

fn best(layouts: impl Iterator<Item = (usize, Numbering)>, numbers: &[u32]) -> Option<Numbering> {
    let steps = numbers.len().min(SAMPLE).saturating_sub(1);
    let layouts: Vec<_> = layouts.collect();
    let most = layouts.iter().map(|&(moves, _)| moves).max().filter(|most| 2 * most > steps)?;
    let tied: Vec<Numbering> = layouts.iter().filter(|l| l.0 == most).map(|l| l.1).collect();
    // Layouts that make equally many moves are told apart only if one of them covers its board.
    let covers = |layout: &Numbering| {
        let (Numbering::Indices { board, .. } | Numbering::Grid(board)) = layout;
        most == steps && board.square_count() <= numbers.len()
    };
    if let [only] = tied[..] { Some(only) } else { tied.into_iter().find(covers) }
}

/// The path through the squares with these indices, which the board must have.
pub(super) fn read(numbers: &[u32], graph: &Graph, first: u32) -> Written {
    let path = list::path(graph, indices(numbers, graph, first));
    let reading = format!(
        "{} indices in visiting order, with the squares of {graph} numbered row by row from {first} at {}",
        text::grouped(numbers.len()),
        graph.name(graph.corner()),
    );
    Written::new(path, reading)
}

/// The numbers pass over holes, as those of an exported graph do, and indices do not.
fn indices(numbers: &[u32], graph: &Graph, first: u32) -> Vec<u32> {
    let places = numbers.iter().map(|number| number - first);
    if graph.whole_board().is_some() {
        return places.collect();
    }
    let squares: Vec<_> = graph.squares().map(|square| graph.index(square) as u32).collect();
    places.map(|place| squares[place as usize]).collect()
}
