//! Squares in visiting order, in chess notation or as coordinates.

use knightlab_base::{Error, Result, text};

use super::block::RowBlock;
use crate::board::{Board, Graph, Piece, Shape, Square};
use crate::format::tour::read::scan::{ScannedCell, ScannedRow};
use crate::format::tour::read::{Given, Written, doubt};
use crate::tour::SquarePath;

/// With more numbers than this for each square, a square such as `l2` is a mistyped number.
const MOST_NUMBERS_PER_SQUARE: usize = 3;

/// A block that has squares such as `a1`, perhaps among move numbers.
pub(super) fn in_chess_notation(block: RowBlock<'_>, given: Given<'_>) -> Result<Written> {
    let scanned = block.scanned;
    for row in block.rows {
        if let Some(letter) = row.letter {
            return Err(scanned.unknown_letter(letter, row.line));
        }
    }
    let squares: Vec<Square> = block.cells().filter_map(ScannedCell::square).collect();
    if block.cells().filter_map(ScannedCell::number).count()
        > MOST_NUMBERS_PER_SQUARE * squares.len()
    {
        require_no_square(block)?;
    }

    let written = listed(squares, given, "in chess notation")?;
    if written.is_tour() {
        return Ok(written);
    }
    require_move_numbers(block)?;
    let is_mentioned = |square: Square| {
        u8::try_from(square.x)
            .is_ok_and(|file| scanned.mentions(&[ScannedCell::Square { file, rank: square.y }]))
    };
    // Moves such as `Nb3` say where the knight arrives, and never where it began.
    let may_be_start = |start| scanned.names_the_knight || is_mentioned(start);
    require_nothing_lost(block, &written.path, may_be_start)?;
    Ok(written)
}

/// Refuses a block that should have only numbers if it has a square, and names the first.
fn require_no_square(block: RowBlock<'_>) -> Result<()> {
    for row in block.rows {
        for &cell in block.row(row) {
            if let ScannedCell::Square { file, rank } = cell {
                let letter = char::from(b'a' + file - 1);
                return Err(Error::new(format!(
                    "`{letter}{rank}` stands among numbers, and is not one"
                ))
                .fix("correct it, or put `# ` before a line that is not part of the tour")
                .at(block.scanned.place(row.line)));
            }
        }
    }
    Ok(())
}

/// Refuses the numbers among some squares unless they count the moves, from 0 or 1.
fn require_move_numbers(block: RowBlock<'_>) -> Result<()> {
    let mut previous = None;
    for row in block.rows {
        for number in block.row(row).iter().filter_map(|cell| cell.number()) {
            let is_due = match previous {
                Some(previous) => number.checked_sub(previous) == Some(1),
                None => number <= 1,
            };
            if !is_due {
                let cause = format!("`{number}` is neither a square nor the next move number");
                return Err(Error::new(cause)
                    .fix("correct it, or list only the squares, in visiting order, as in a1 b3 c5")
                    .at(block.scanned.place(row.line)));
            }
            previous = Some(number);
        }
    }
    Ok(())
}

/// The rows as squares `x,y` or `x,y,z`, which may be counted from 0. It is `None` if they have
/// another form, or are likelier to be the grid of a narrow board.
pub(super) fn coordinates(block: RowBlock<'_>, given: Given<'_>) -> Option<Vec<Square>> {
    use ScannedCell::{Blank, Number};

    let square = |row: &ScannedRow| match *block.row(row) {
        // Lisp writes a pair as `(1 . 2)`.
        [Number(x), Number(y)] | [Number(x), Blank, Number(y)] => Some(Square::new(x, y)),
        [Number(x), Number(y), Number(z)] => Some(Square { x, y, z }),
        _ => None,
    };
    let squares: Vec<Square> = block.rows.iter().map(square).collect::<Option<_>>()?;
    let dots = block.cells().filter(|&cell| cell == Blank).count();
    let are_written_alike = block.has_one_width() && (dots == 0 || dots == squares.len());
    (are_written_alike && !is_narrow_grid(block, &squares, given)).then_some(squares)
}

/// Whether rows that could be these `squares` are likelier to be a grid of move numbers.
fn is_narrow_grid(block: RowBlock<'_>, squares: &[Square], given: Given<'_>) -> bool {
    let cells = block.cells().count();
    if let Some(board) = given.frame() {
        return board.width() as usize == block.width() && cells == board.square_count();
    }
    // A grid's rows are seldom a move apart, and it has no number above its size.
    let moves = squares.windows(2).filter(|pair| is_leap(given.piece(), pair[0], pair[1])).count();
    let are_small = squares.iter().all(|square| square.x.max(square.y) as usize <= cells);
    let has_few_moves = 2 * moves < squares.len() && !are_moves(squares);
    let could_be_grid = block.width() == 3 || (cells > 4 && are_small);
    has_few_moves && could_be_grid
}

/// Whether a piece could move between two squares on a board that is large enough.
fn is_leap(piece: &Piece, from: Square, to: Square) -> bool {
    let mut gaps = [from.x.abs_diff(to.x), from.y.abs_diff(to.y), from.z.abs_diff(to.z)];
    gaps.sort_unstable();
    let [least, short, long] = gaps;
    least == 0 && piece.leaps().contains(&[short, long])
}

/// The path through the `squares` that [`coordinates`] found in a block.
pub(super) fn of_coordinates(
    block: RowBlock<'_>,
    squares: Vec<Square>,
    given: Given<'_>,
) -> Result<Written> {
    let written = listed(squares, given, "given by coordinates")?;
    if !written.is_tour() {
        let as_written =
            |coordinate: u32| ScannedCell::Number(coordinate - u32::from(written.shifted));
        let is_mentioned =
            |square: Square| block.scanned.mentions(&[as_written(square.x), as_written(square.y)]);
        require_nothing_lost(block, &written.path, is_mentioned)?;
        doubt::require_mostly_moves(&written.path)?;
    }
    Ok(written)
}

/// Refuses a list that is not a tour, if text that was passed over may hold what it lacks.
/// `may_be_start` says whether that text gives reason to think that the path starts on a square.
pub(super) fn require_nothing_lost(
    block: RowBlock<'_>,
    path: &SquarePath,
    may_be_start: impl Fn(Square) -> bool,
) -> Result<()> {
    // In a list, dashes only join the squares, and a picture of a knight only names it.
    let is_harmless =
        block.skipped.is_some_and(|skipped| skipped.symbol.starts_with(['-', '–', '—', '♘', '♞']));
    if !is_harmless {
        block.require_nothing_skipped()?;
    }
    if let Some(start) = doubt::unlisted_start(path)
        && may_be_start(start)
    {
        let cause =
            format!("this is a tour only if it starts on {start}, which is not in the list");
        return Err(Error::new(cause).fix("put the starting square first in the list"));
    }
    let scanned = block.scanned;
    if path.len() < path.graph().square_count()
        && let Some(text) = scanned.ignored.iter().find(|text| text.is_like_row && !text.is_comment)
    {
        return Err(scanned.unknown_word(&text.word, text.line));
    }
    Ok(())
}

/// Whether the squares are three or more pairs, each from one square to the next: `a1 b3, b3 c5`.
fn are_moves(squares: &[Square]) -> bool {
    squares.len() >= 6
        && squares.len().is_multiple_of(2)
        && squares[1..].chunks_exact(2).all(|pair| pair[0] == pair[1])
}

/// The path through a list of squares, which may be counted from 0. `spelling` says how the file
/// writes them.
pub(crate) fn listed(
    mut squares: Vec<Square>,
    given: Given<'_>,
    spelling: &str,
) -> Result<Written> {
    let mut count = text::counted(squares.len() as u64, "square");
    if are_moves(&squares) {
        count = format!("{} moves, each from a square to a square,", squares.len() / 2);
        let arrivals = squares.chunks_exact(2).map(|ends| ends[1]);
        squares = std::iter::once(squares[0]).chain(arrivals).collect();
    }
    let shifted = count_from_one(&mut squares);
    let graph = graph_of(&squares, given)?;
    let indices = squares.into_iter().map(|square| graph.index(square) as u32).collect();

    let mut reading = format!("a list of {count} {spelling}");
    if given.graph.is_none() {
        reading += ", for the least board that holds them";
    }
    Ok(Written { shifted, ..Written::new(path(&graph, indices), reading) })
}

/// The path through some indices. A closed tour is often written with its first square again at
/// the end, and that repeat is dropped.
pub(crate) fn path(graph: &Graph, mut indices: Vec<u32>) -> SquarePath {
    let is_move = |from: u32, to: u32| doubt::count_moves(graph, &[from, to]) == 1;
    // Without a move out of it, the first entry may be a count that equals the last by chance.
    if let [first, second, ..] = indices[..]
        && let [.., before_last, last] = indices[..]
        && first == last
        && indices.len() == graph.square_count() + 1
        && is_move(first, second)
        && is_move(before_last, last)
    {
        indices.pop();
    }
    SquarePath::from_indices(graph, indices)
}

/// Raises coordinates that are counted from 0, and says whether they were. That takes a 0 among
/// both the columns and the rows, so a single stray 0 is left as it is.
pub(crate) fn count_from_one(squares: &mut [Square]) -> bool {
    let has_column_0 = squares.iter().any(|square| square.x == 0);
    let has_row_0 = squares.iter().any(|square| square.y == 0);
    if !has_column_0 || !has_row_0 {
        return false;
    }
    // A square that is written without a layer is in layer 1 already.
    let has_layer_0 = squares.iter().any(|square| square.z == 0);
    for square in squares {
        square.x = square.x.saturating_add(1);
        square.y = square.y.saturating_add(1);
        square.z = square.z.saturating_add(has_layer_0.into());
    }
    true
}

/// The `given` board, which must hold every square, or else the least that does.
pub(crate) fn graph_of(squares: &[Square], given: Given<'_>) -> Result<Graph> {
    if let Some(stray) = squares.iter().find(|square| [square.x, square.y, square.z].contains(&0)) {
        return Err(Error::new(format!("the square {stray} has a coordinate of 0"))
            .fix("count squares from 1: the bottom left corner is 1,1"));
    }
    let Some(board) = given.frame() else { return Ok(given.on(least_board(squares)?)) };
    for &square in squares {
        board.require(square)?;
    }
    Ok(given.on(board))
}

fn least_board(squares: &[Square]) -> Result<Board> {
    let mut far = Square::CORNER;
    for square in squares {
        far = Square { x: far.x.max(square.x), y: far.y.max(square.y), z: far.z.max(square.z) };
    }
    Board::new([far.x.into(), far.y.into(), far.z.into()], Shape::Rectangle)
}
