//! Squares in visiting order, in chess notation or as coordinates.

use knightlab_base::{Error, Result, text};

use super::block::RowRange;
use super::sheet::{SheetCell, SheetRow};
use super::{Given, Written, doubt};
use crate::board::{Board, Graph, Shape, Square};
use crate::tour::SquarePath;

/// A block that has squares such as `a1`, perhaps among move numbers.
pub(super) fn in_chess_notation(block: RowRange<'_>, given: Given<'_>) -> Result<Written> {
    let mut squares = Vec::new();
    let mut numbers = Vec::<u32>::new();
    let mut stray_number = None;
    let mut first_square = None;
    for row in block.rows {
        if let Some(letter) = row.letter {
            return Err(block.sheet.unknown_word(&char::from(letter).to_string(), row.line));
        }
        for &cell in block.row(row) {
            match cell {
                SheetCell::Square(x, y) => {
                    squares.push([x.into(), y, 1]);
                    first_square.get_or_insert((char::from(b'a' + x - 1), y, row.line));
                }
                SheetCell::Number(number) => {
                    let is_due = match numbers.last() {
                        Some(&last) => number.checked_sub(last) == Some(1),
                        None => number <= 1,
                    };
                    stray_number = stray_number.or((!is_due).then_some((number, row.line)));
                    numbers.push(number);
                }
                SheetCell::Blank | SheetCell::Hole => {}
            }
        }
    }
    if let Some((file, rank, line)) = first_square.filter(|_| numbers.len() > 3 * squares.len()) {
        return Err(Error::new(format!("`{file}{rank}` stands among numbers, and is not one"))
            .fix("correct it, or put `# ` before a line that is not part of the tour")
            .at(block.sheet.place(line)));
    }
    let written = listed(squares, given, "in chess notation")?;
    if written.is_tour() {
        return Ok(written);
    }
    if let Some((number, line)) = stray_number {
        return Err(Error::new(format!("`{number}` is neither a square nor the next move number"))
            .fix("correct it, or list only the squares, in visiting order, as in a1 b3 c5")
            .at(block.sheet.place(line)));
    }
    let is_mentioned = |Square { x, y, .. }| {
        u8::try_from(x).is_ok_and(|file| block.sheet.mentions(&[SheetCell::Square(file, y)]))
    };
    // Moves such as `Nb3` say where the knight arrives, and never where it began.
    let is_start = |start| block.sheet.names_the_knight || is_mentioned(start);
    require_nothing_lost(block, &written.path, is_start)?;
    Ok(written)
}

/// The rows as `x,y` or `x,y,z`, unless they are the grid of a narrow board.
pub(super) fn coordinates(block: RowRange<'_>, given: Given<'_>) -> Option<Vec<[u32; 3]>> {
    let square = |row: &SheetRow| match *block.row(row) {
        // Lisp writes a pair as `(1 . 2)`.
        [SheetCell::Number(x), SheetCell::Number(y)]
        | [SheetCell::Number(x), SheetCell::Blank, SheetCell::Number(y)] => Some([x, y, 1]),
        [SheetCell::Number(x), SheetCell::Number(y), SheetCell::Number(z)] => Some([x, y, z]),
        _ => None,
    };
    let squares: Vec<[u32; 3]> = block.rows.iter().map(square).collect::<Option<_>>()?;
    let is_move = |pair: &&[[u32; 3]]| {
        let mut gaps = [0, 1, 2].map(|axis| pair[0][axis].abs_diff(pair[1][axis]));
        gaps.sort_unstable();
        gaps[0] == 0 && given.piece().leaps().contains(&[gaps[1], gaps[2]])
    };
    let count = block.cells().count();
    let is_grid = match given.frame() {
        Some(board) => board.width() as usize == block.width() && count == board.square_count(),
        // A grid's rows are seldom a move apart, and it has no number above its size.
        None => {
            let highest = squares.as_flattened().iter().max();
            2 * squares.windows(2).filter(is_move).count() < squares.len()
                && !are_moves(&squares)
                && (block.width() == 3 || (count > 4 && highest <= Some(&(count as u32))))
        }
    };
    let blanks = block.cells().filter(|&cell| cell == SheetCell::Blank).count();
    (!is_grid && block.has_one_width() && [0, squares.len()].contains(&blanks)).then_some(squares)
}

/// The path through the `squares` that [`coordinates`] found in a block.
pub(super) fn of_coordinates(
    block: RowRange<'_>,
    squares: Vec<[u32; 3]>,
    given: Given<'_>,
) -> Result<Written> {
    let written = listed(squares, given, "given by coordinates")?;
    if !written.is_tour() {
        let spelt = |at: u32| SheetCell::Number(at - u32::from(written.shifted));
        let is_mentioned = |Square { x, y, .. }| block.sheet.mentions(&[x, y].map(spelt));
        require_nothing_lost(block, &written.path, is_mentioned)?;
        doubt::require_mostly_moves(&written.path)?;
    }
    Ok(written)
}

/// Refuses a list that is not a tour, if text that was passed over may hold what it lacks.
/// `is_start` says whether that text gives reason to think that the knight starts on a square.
pub(super) fn require_nothing_lost(
    block: RowRange<'_>,
    path: &SquarePath,
    is_start: impl Fn(Square) -> bool,
) -> Result<()> {
    let sheet = block.sheet;
    // In a list, dashes only join the squares, and a picture of a knight only names it.
    let is_harmless =
        block.skipped.is_some_and(|(_, symbol)| symbol.starts_with(['-', '–', '—', '♘', '♞']));
    if let Some(error) = block.skipped_symbol().filter(|_| !is_harmless) {
        return Err(error);
    }
    if let Some(start) = doubt::unlisted_start(path).filter(|&start| is_start(start)) {
        return Err(Error::new(format!(
            "this is a tour only if it starts on {start}, which is not in the list"
        ))
        .fix("put the starting square first in the list"));
    }
    let is_short = path.len() < path.graph().square_count();
    match sheet.ignored.iter().find(|text| is_short && text.is_like_row && !text.is_comment) {
        Some(text) => Err(sheet.unknown_word(&text.word, text.line)),
        None => Ok(()),
    }
}

/// Whether the squares are pairs, each from one square to the next: `a1 b3, b3 c5`.
fn are_moves(squares: &[[u32; 3]]) -> bool {
    squares.len() >= 6
        && squares.len().is_multiple_of(2)
        && squares[1..].chunks_exact(2).all(|pair| pair[0] == pair[1])
}

/// The path through a list of squares; `spelling` says how the file writes them.
pub(super) fn listed(
    mut squares: Vec<[u32; 3]>,
    given: Given<'_>,
    spelling: &str,
) -> Result<Written> {
    let mut count = text::counted(squares.len() as u64, "square");
    if are_moves(&squares) {
        count = format!("{} moves, each from a square to a square,", squares.len() / 2);
        squares = squares[..1].iter().chain(squares[1..].iter().step_by(2)).copied().collect();
    }
    let shifted = count_from_one(&mut squares);
    let graph = &graph_of(&squares, given)?;
    let path = path(graph, squares.into_iter().map(|at| graph.index(square(at)) as u32).collect());
    let least = if given.graph.is_none() { ", for the least board that holds them" } else { "" };
    Ok(Written { shifted, ..Written::new(path, format!("a list of {count} {spelling}{least}")) })
}

/// A closed tour is often written with its first square again at the end. Without a move out of
/// it, the first entry may be a count that equals the last by chance.
pub(super) fn path(graph: &Graph, mut indices: Vec<u32>) -> SquarePath {
    let is_move = |from: u32, to: u32| doubt::moves_on(graph, &[from, to]) == 1;
    if let [first, second, ..] = indices[..]
        && let [.., before, last] = indices[..]
        && first == last
        && indices.len() == graph.square_count() + 1
        && is_move(first, second)
        && is_move(before, last)
    {
        indices.pop();
    }
    SquarePath::from_indices(graph, indices)
}

pub(super) fn square([x, y, z]: [u32; 3]) -> Square {
    Square { x, y, z }
}

/// Raises coordinates that are counted from 0, and says if they were. A stray 0 is left as it is.
pub(super) fn count_from_one(squares: &mut [[u32; 3]]) -> bool {
    let has_zero = [0, 1, 2].map(|axis| squares.iter().any(|square| square[axis] == 0));
    if !(has_zero[0] && has_zero[1]) {
        return false;
    }
    for square in squares {
        *square = [0, 1, 2].map(|axis| square[axis].saturating_add(has_zero[axis].into()));
    }
    true
}

/// The `given` board, which must hold every square, or else the least that does.
pub(super) fn graph_of(squares: &[[u32; 3]], given: Given<'_>) -> Result<Graph> {
    if let Some(&stray) = squares.iter().find(|square| square.contains(&0)) {
        return Err(Error::new(format!("the square {} has a coordinate of 0", square(stray)))
            .fix("count squares from 1: the bottom left corner is 1,1"));
    }
    let reach = |axis: usize| squares.iter().map(|square| square[axis]).max().unwrap_or(1).into();
    let board =
        given.frame().map_or_else(|| Board::new([0, 1, 2].map(reach), Shape::Rectangle), Ok)?;
    squares.iter().try_for_each(|&at| board.require(square(at)).map(drop))?;
    Ok(given.on(board))
}
