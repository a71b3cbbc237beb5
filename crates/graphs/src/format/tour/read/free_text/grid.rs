//! A grid of move numbers: the top row first, and for a box the layer `z = 1` first.

use knightlab_base::{Error, Result, text};

use super::block::RowBlock;
use crate::board::{Board, Graph, Shape, Square};
use crate::format::tour::read::scan::{Gap, ScannedCell};
use crate::format::tour::read::{Given, Written, doubt};
use crate::tour::SquarePath;

/// The block as a grid, whether or not that reading is sure.
pub(super) fn read(block: RowBlock<'_>, given: Given<'_>) -> Result<Written> {
    block.require_one_width()?;
    if let Some(board) = given.frame() {
        require_fit(block, board)?;
        return Ok(on_board(block, board, given));
    }
    if block.is_line() {
        return Err(Error::new("the numbers stand in one line, and do not show their board")
            .fix("put each row of the board on its own line, or name the board with --board"));
    }

    let plain = on_board(block, layered_board(block, Gap::Brackets)?, given);
    if plain.first_fault().is_none() {
        return Ok(plain);
    }
    // Blank lines may separate layers, or may mean nothing. The moves show which.
    let Ok(board) = layered_board(block, Gap::Line) else { return Ok(plain) };
    let stacked = on_board(block, board, given);
    let merit = |grid: &Written| {
        let moves = doubt::count_moves(grid.path.graph(), grid.path.indices());
        (grid.first_fault().is_none(), moves)
    };
    Ok(if merit(&stacked) > merit(&plain) { stacked } else { plain })
}

/// Refuses a block that has neither a board's rows, nor all its squares in one line.
fn require_fit(block: RowBlock<'_>, board: Board) -> Result<()> {
    let width = block.width();
    let rows = block.rows.len();
    let has_layout = width == board.width() as usize || width == 1 || rows == 1;
    if has_layout && width * rows == board.square_count() {
        return Ok(());
    }
    Err(Error::new(format!(
        "a grid of {width}x{rows} numbers does not fit {board}, \
         and they are not clearly the indices of its squares"
    ))
    .fix("name the board as width by height, or list the squares, as in a1 b3 c5"))
}

/// The board of a block in which each gap of at least `between_layers` begins a layer.
fn layered_board(block: RowBlock<'_>, between_layers: Gap) -> Result<Board> {
    let layers: Vec<_> = block.rows.chunk_by(|_, next| next.gap < between_layers).collect();
    let height = layers[0].len();
    if layers.iter().any(|layer| layer.len() != height) {
        return Err(Error::new("the layers have different numbers of rows")
            .fix("give every layer one row for each row of the board"));
    }
    Board::new([block.width() as u64, height as u64, layers.len() as u64], Shape::Rectangle)
}

/// The block's cells laid on a board that has as many squares.
pub(super) fn on_board(block: RowBlock<'_>, board: Board, given: Given<'_>) -> Written {
    let top_row_first =
        board.squares().map(|square| Square { y: board.height() + 1 - square.y, ..square });
    let cells = block.cells().zip(top_row_first);

    // A board that is given has its own holes, and a mark on it is a square that was not visited.
    let mut graph = given.on(board);
    let mut reading = format!("a grid of move numbers for {board}, top row first");
    if given.graph.is_none() {
        let hole_cells = cells.clone().filter(|&(cell, _)| cell == ScannedCell::Hole);
        let holes: Vec<Square> = hole_cells.map(|(_, square)| square).collect();
        graph = graph.without(&holes).unwrap_or(graph);
        if graph.whole_board().is_none() {
            reading += ", whose marked squares are holes";
        }
    }

    let numbers = cells.filter_map(|(cell, square)| Some((cell.number()?, square)));
    Written { is_grid: true, ..numbered_with_zeros(&graph, numbers, reading) }
}

/// The path through numbered squares, where 0 may mark the start or the squares not visited.
fn numbered_with_zeros(
    graph: &Graph,
    numbers: impl Iterator<Item = (u32, Square)> + Clone,
    reading: String,
) -> Written {
    let from_zero = numbered(graph, numbers.clone(), reading);
    let zeros = numbers.clone().filter(|&(number, _)| number == 0).count();
    if zeros == 0 || (zeros == 1 && from_zero.first_fault().is_none()) {
        return from_zero;
    }

    let reading = format!("{}, with 0 for an unvisited square", from_zero.reading);
    let without_zeros = numbered(graph, numbers.filter(|&(number, _)| number != 0), reading);
    let zeros_are_unvisited = match zeros {
        // A single 0 is usually the start. It is an unvisited square if all the others make a sound
        // path.
        1 => {
            without_zeros.first_fault().is_none()
                && without_zeros.path.len() + 1 == graph.square_count()
        }
        // Two may be the start and a mistyped number, which would leave a gap in the others.
        2 => without_zeros.misnumbered.is_none(),
        _ => true,
    };
    if zeros_are_unvisited { without_zeros } else { from_zero }
}

/// A move number, and the index of the square that has it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NumberedSquare {
    number: u32,
    index: u32,
}

/// The path through squares in the order of their numbers, which begin at 0 or 1. It stops before
/// the first number that is missing or repeated.
pub(crate) fn numbered(
    graph: &Graph,
    squares: impl Iterator<Item = (u32, Square)>,
    reading: String,
) -> Written {
    let mut squares: Vec<NumberedSquare> = squares
        .map(|(number, square)| NumberedSquare { number, index: graph.index(square) as u32 })
        .collect();
    squares.sort_unstable();
    let first = squares.first().map_or(1, |square| square.number.min(1));
    let in_order =
        (first..).zip(&squares).take_while(|(due, square)| *due == square.number).count();

    let missing = format!("no square has the number {}", first as usize + in_order);
    let mut sound_length = in_order;
    let mut misnumbered = None;
    if let Some(index_of_repeat) =
        squares.windows(2).position(|pair| pair[0].number == pair[1].number)
    {
        let name = |square: NumberedSquare| graph.name(graph.square(square.index as usize));
        let number = squares[index_of_repeat].number;
        let one = name(squares[index_of_repeat]);
        let other = name(squares[index_of_repeat + 1]);
        let repeated = format!("the number {number} is on both {one} and {other}");
        if index_of_repeat < in_order {
            sound_length = index_of_repeat;
            misnumbered = Some(repeated);
        } else {
            misnumbered = Some(format!("{missing}, and {repeated}"));
        }
    } else if in_order < squares.len() {
        misnumbered = Some(missing);
    }

    let indices = squares[..sound_length].iter().map(|square| square.index).collect();
    Written { misnumbered, ..Written::new(SquarePath::from_indices(graph, indices), reading) }
}

fn positive_numbers(block: RowBlock<'_>) -> impl Iterator<Item = u32> {
    block.cells().filter_map(ScannedCell::number).filter(|&number| number > 0)
}

/// How many of the numbers are repeats, or are too large for a grid of this size.
pub(super) fn surplus(block: RowBlock<'_>) -> usize {
    let mut is_seen = vec![false; block.cells().count() + 1];
    let mut surplus = 0;
    for number in positive_numbers(block) {
        match is_seen.get_mut(number as usize) {
            Some(is_seen) if !*is_seen => *is_seen = true,
            _ => surplus += 1,
        }
    }
    surplus
}

/// Refuses a grid that is not a tour, if its numbers may well be something other than moves.
pub(super) fn require_sure(block: RowBlock<'_>, grid: &Written) -> Result<()> {
    let graph = grid.path.graph();
    if grid.misnumbered.is_some() {
        require_no_lost_row(block)?;
        if let Some(edge) = extra_edge(block, graph) {
            return Err(Error::new(format!("this grid is a tour only without its {edge}"))
                .fix("give move numbers only, without totals, and count any labels from 0 or 1"));
        }
    }
    require_little_surplus(block, graph.frame())?;
    require_low_start(block, graph.frame())?;
    if block.numbers().is_some_and(|numbers| are_successors(&numbers, graph)) {
        return Err(Error::new("each number seems to be the index of the next square")
            .fix("give each square its move number, or list the squares in visiting order"));
    }
    Ok(())
}

/// Refuses a grid if some text that was ignored looks like one of its rows with a mistake in it.
fn require_no_lost_row(block: RowBlock<'_>) -> Result<()> {
    let scanned = block.scanned;
    match scanned.ignored.iter().find(|text| text.is_like_row && text.length == block.width()) {
        Some(text) => Err(scanned.unknown_word(&text.word, text.line)),
        None => Ok(()),
    }
}

/// Refuses a grid with many numbers that are repeated or too large. A mistake spoils a number or
/// two, whereas labels, totals or a second grid spoil a whole line of them.
fn require_little_surplus(block: RowBlock<'_>, board: Board) -> Result<()> {
    let surplus = surplus(block);
    let count = positive_numbers(block).count();
    let shortest_line = board.width().min(board.height()).max(3) as usize;
    if surplus < shortest_line && 2 * surplus <= count {
        return Ok(());
    }
    let surplus = text::grouped(surplus);
    let count = text::grouped(count);
    Err(Error::new(format!(
        "as a grid of {board}, {surplus} of these {count} numbers are repeated or too large"
    ))
    .fix(
        "give move numbers only, without totals, and put an empty line between grids; \
         or list the squares, as in a1 b3 c5",
    ))
}

/// Refuses numbers that run on without a gap, but from 2 or more.
fn require_low_start(block: RowBlock<'_>, board: Board) -> Result<()> {
    let count = positive_numbers(block).count();
    let lowest = positive_numbers(block).min().unwrap_or(0);
    let highest = positive_numbers(block).max().unwrap_or(0);
    let is_unbroken = (highest - lowest) as usize + 1 == count;
    let does_not_fit = highest as usize > board.square_count() || count < board.square_count();
    if lowest >= 2 && is_unbroken && does_not_fit {
        return Err(Error::new(format!("the numbers run from {lowest} to {highest}"))
            .fix("number the first square 0 or 1, and the next one more"));
    }
    Ok(())
}

/// The name of the edge of a block without which it is a tour, if there is one.
fn extra_edge(block: RowBlock<'_>, graph: &Graph) -> Option<&'static str> {
    let rows = block.rows;
    if rows.len() < 3 || block.width() < 3 {
        return None;
    }
    let trimmed = [
        ("first row", RowBlock { rows: &rows[1..], ..block }),
        ("last row", RowBlock { rows: &rows[..rows.len() - 1], ..block }),
        ("first column", RowBlock { left_margin: block.left_margin + 1, ..block }),
        ("last column", RowBlock { right_margin: block.right_margin + 1, ..block }),
    ];
    let given = Given { graph: None, piece: graph.piece() };
    let is_tour = |rest| surplus(rest) == 0 && read(rest, given).is_ok_and(|grid| grid.is_tour());
    trimmed.into_iter().find(|&(_, rest)| is_tour(rest)).map(|(edge, _)| edge)
}

/// Whether over nine in ten numbers are the index of a square a move from their own, as constraint
/// solvers print a tour.
fn are_successors(numbers: &[u32], graph: &Graph) -> bool {
    let first = if numbers.contains(&0) { 0 } else { 1 };
    let is_successor = |&(square, &number): &(Square, &u32)| {
        let next = (number - first) as usize;
        next < numbers.len() && graph.adjacent(square, graph.square(next))
    };
    let successors = graph.frame().squares().zip(numbers).filter(is_successor).count();
    10 * successors > 9 * numbers.len()
}
