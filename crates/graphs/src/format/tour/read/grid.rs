//! A grid of move numbers: the top row first, and for a box the layer `z = 1` first.

use knightlab_base::{Error, Result, text};

use super::block::RowRange;
use super::sheet::{Gap, SheetCell};
use super::{Given, Written, doubt};
use crate::board::{Board, Graph, Shape, Square};
use crate::tour::SquarePath;

/// The block as a grid, whether or not that reading is sure.
pub(super) fn read(block: RowRange<'_>, given: Given<'_>) -> Result<Written> {
    block.require_one_width()?;
    let width = block.width();
    let rows = block.rows.len();
    if let Some(board) = given.frame() {
        let is_laid_out = width == board.width() as usize || width == 1 || rows == 1;
        if !is_laid_out || width * rows != board.square_count() {
            return Err(Error::new(format!(
                "a grid of {width}x{rows} numbers does not fit {board}, \
                 and they are not clearly the indices of its squares"
            ))
            .fix("name the board as width by height, or list the squares, as in a1 b3 c5"));
        }
        return Ok(on(board, block, given));
    }
    if block.is_line() {
        return Err(Error::new("the numbers stand in one line, and do not show their board")
            .fix("put each row of the board on its own line, or name the board with --board"));
    }
    let layered = |gap| {
        let starts: Vec<usize> = (1..rows).filter(|&row| block.rows[row].gap >= gap).collect();
        let height = rows / (starts.len() + 1);
        if !(height..rows).step_by(height).eq(starts) {
            return Err(Error::new("the layers have different numbers of rows")
                .fix("give every layer one row for each row of the board"));
        }
        let sides = [width, height, rows / height].map(|side| side as u64);
        Ok(on(Board::new(sides, Shape::Rectangle)?, block, given))
    };
    let plain = layered(Gap::Brackets)?;
    if plain.first_fault().is_none() {
        return Ok(plain);
    }
    // Blank lines may part layers, or may mean nothing. The moves show which.
    let merit = |read: &Written| (read.first_fault().is_none(), doubt::moves(&read.path));
    let stacked = layered(Gap::Line).ok().filter(|stacked| merit(stacked) > merit(&plain));
    Ok(stacked.unwrap_or(plain))
}

/// The block's cells laid on a board that has as many squares.
pub(super) fn on(board: Board, block: RowRange<'_>, given: Given<'_>) -> Written {
    let upside_down =
        board.squares().map(|square| Square { y: board.height() + 1 - square.y, ..square });
    let cells = || block.cells().zip(upside_down.clone());
    let numbers = || {
        cells().filter_map(|(cell, square)| match cell {
            SheetCell::Number(number) => Some((number, square)),
            SheetCell::Blank | SheetCell::Hole | SheetCell::Square(..) => None,
        })
    };
    // A board that is given has its own holes, and any other mark is a square that was not visited.
    let holes = cells().filter(|&(cell, _)| cell == SheetCell::Hole && given.graph.is_none());
    let whole_board = given.on(board);
    let graph = &whole_board
        .without(&Vec::from_iter(holes.map(|(_, square)| square)))
        .unwrap_or(whole_board);
    let mut reading = format!("a grid of move numbers for {board}, top row first");
    if given.graph.is_none() && graph.whole_board().is_none() {
        reading += ", whose marked squares are holes";
    }
    let whole = Written { is_grid: true, ..numbered(graph, numbers(), reading.clone()) };
    // Noughts mark unvisited squares, if the other numbers are sound without them. A single one is
    // the start, unless the step from it is all that is wrong.
    let noughts = numbers().filter(|&(number, _)| number == 0).count();
    if noughts > 1 || noughts == 1 && whole.first_fault().is_some() {
        let reading = format!("{reading}, with 0 for an unvisited square");
        let partial = numbered(graph, numbers().filter(|&(number, _)| number != 0), reading);
        let is_sound = match noughts {
            1 => partial.first_fault().is_none() && partial.path.len() + 1 == graph.square_count(),
            2 => partial.misnumbered.is_none(),
            _ => true,
        };
        if is_sound {
            return Written { is_grid: true, ..partial };
        }
    }
    whole
}

/// The path through squares in the order of their numbers, which begin at 0 or 1.
pub(super) fn numbered(
    graph: &Graph,
    squares: impl Iterator<Item = (u32, Square)>,
    reading: String,
) -> Written {
    let mut squares: Vec<(u32, u32)> =
        squares.map(|(number, square)| (number, graph.index(square) as u32)).collect();
    squares.sort_unstable();
    let first = squares.first().map_or(1, |&(number, _)| number.min(1));
    let sound = (first..).zip(&squares).take_while(|(due, (number, _))| due == number).count();
    let repeat = squares.windows(2).position(|pair| pair[0].0 == pair[1].0);
    let name = |place: usize| graph.name(graph.square(squares[place].1 as usize));
    let twice = |place: usize| {
        format!(
            "the number {} is on both {} and {}",
            squares[place].0,
            name(place),
            name(place + 1)
        )
    };
    let missing = format!("no square has the number {}", first as usize + sound);
    let (sound, misnumbered) = match repeat {
        Some(place) if place < sound => (place, Some(twice(place))),
        Some(place) => (sound, Some(format!("{missing}, and {}", twice(place)))),
        None => (sound, (sound < squares.len()).then_some(missing)),
    };
    let indices = squares[..sound].iter().map(|&(_, index)| index).collect();
    Written { misnumbered, ..Written::new(SquarePath::from_indices(graph, indices), reading) }
}

fn positive_numbers(block: RowRange<'_>) -> impl Iterator<Item = u32> + Clone {
    block
        .cells()
        .filter_map(|cell| if let SheetCell::Number(n @ 1..) = cell { Some(n) } else { None })
}

/// How many of the numbers are repeats, or are too large for a grid of this size.
pub(super) fn surplus(block: RowRange<'_>) -> usize {
    let mut seen = vec![false; block.cells().count() + 1];
    let mut is_new = |n: u32| seen.get_mut(n as usize).is_some_and(|s| !std::mem::replace(s, true));
    positive_numbers(block).filter(|&number| !is_new(number)).count()
}

/// Refuses a grid that is not a tour, if its numbers may well be something other than moves.
pub(super) fn require_sure(block: RowRange<'_>, grid: &Written) -> Result<()> {
    let sheet = block.sheet;
    let board = grid.path.frame();
    if grid.misnumbered.is_some()
        && let Some(text) =
            sheet.ignored.iter().find(|text| text.is_like_row && text.length == block.width())
    {
        return Err(sheet.unknown_word(&text.word, text.line));
    }
    if let Some(edge) =
        foreign_edge(block, grid.path.graph()).filter(|_| grid.misnumbered.is_some())
    {
        return Err(Error::new(format!("this grid is a tour only without its {edge}"))
            .fix("give move numbers only, without totals, and count any labels from 0 or 1"));
    }
    // A slip spoils a number or two. Labels, totals or a second grid spoil a whole line of them.
    let surplus = surplus(block);
    let count = positive_numbers(block).count();
    if surplus >= board.width().min(board.height()).max(3) as usize || 2 * surplus > count {
        let [surplus, count] = [surplus, count].map(text::grouped);
        return Err(Error::new(format!(
            "as a grid of {board}, {surplus} of these {count} numbers are repeated or too large"
        ))
        .fix(
            "give move numbers only, without totals, and put an empty line between grids; \
             or list the squares, as in a1 b3 c5",
        ));
    }
    let lowest = positive_numbers(block).min();
    let highest = positive_numbers(block).max();
    if let Some((lowest @ 2.., highest)) = lowest.zip(highest)
        && (highest - lowest) as usize + 1 == count
        && (highest as usize > board.square_count() || count < board.square_count())
    {
        return Err(Error::new(format!("the numbers run from {lowest} to {highest}"))
            .fix("number the first square 0 or 1, and the next one more"));
    }
    if block.numbers().is_some_and(|numbers| are_successors(&numbers, grid.path.graph())) {
        return Err(Error::new("each number seems to be the index of the next square")
            .fix("give each square its move number, or list the squares in visiting order"));
    }
    Ok(())
}

/// The edge of a block without which it is a tour.
fn foreign_edge(block: RowRange<'_>, graph: &Graph) -> Option<&'static str> {
    let rows = block.rows;
    let [left, right] = block.margins;
    if rows.len() < 3 || block.width() < 3 {
        return None;
    }
    let trimmed = [
        ("first row", RowRange { rows: &rows[1..], ..block }),
        ("last row", RowRange { rows: &rows[..rows.len() - 1], ..block }),
        ("first column", RowRange { margins: [left + 1, right], ..block }),
        ("last column", RowRange { margins: [left, right + 1], ..block }),
    ];
    let given = Given { graph: None, piece: graph.piece() };
    let is_tour = |rest| surplus(rest) == 0 && read(rest, given).is_ok_and(|grid| grid.is_tour());
    trimmed.into_iter().find(|&(_, rest)| is_tour(rest)).map(|(edge, _)| edge)
}

/// Whether nearly every number is the index of a square a move away, as constraint solvers print.
fn are_successors(numbers: &[u32], graph: &Graph) -> bool {
    let first = u32::from(!numbers.contains(&0));
    let leads_on = |&(square, &number): &(Square, &u32)| {
        let next = (number - first) as usize;
        next < numbers.len() && graph.adjacent(square, graph.square(next))
    };
    10 * graph.frame().squares().zip(numbers).filter(leads_on).count() > 9 * numbers.len()
}
