//! Numbers and letters along the edges of a block that only count its rows or columns.
//!
//! Labels cannot be move numbers, because neighbouring squares of a flat board are not a move
//! apart.

use knightlab_base::Result;

use super::block::RowBlock;
use super::grid;
use crate::board::Board;
use crate::format::tour::read::scan::{ScannedCell, ScannedRow};

/// A block without its labels.
pub(super) struct Unlabelled<'a> {
    pub block: RowBlock<'a>,
    /// Where the labels were: "top", "bottom", "left" or "right" for numbers, and "letters".
    pub labels: Vec<&'static str>,
}

/// Takes the labels off a block, which is on this `board` if that is known.
pub(super) fn strip(block: RowBlock<'_>, board: Option<Board>) -> Result<Unlabelled<'_>> {
    let mut unlabelled = Unlabelled { block, labels: Vec::new() };
    let fills_board = board.is_some_and(|board| block.cells().count() == board.square_count());
    if !fills_board {
        let stripped = without_numbers(block, board);
        // Where no number is repeated, a row that counts 1, 2, 3 is a faulty part of the grid.
        let is_bare_grid = || block.has_one_width() && grid::surplus(block) == 0;
        if !stripped.labels.is_empty() && !is_bare_grid() {
            unlabelled = stripped;
        }
    }

    let rows = unlabelled.block.rows;
    if let Some((letter, line)) = rows.iter().find_map(|row| Some((row.letter?, row.line))) {
        if !are_lettered_in_order(rows) {
            return Err(block.scanned.unknown_letter(letter, line));
        }
        unlabelled.labels.push("letters");
    }
    Ok(unlabelled)
}

/// Whether two or more rows all have letters, which run up or down the alphabet.
fn are_lettered_in_order(rows: &[ScannedRow]) -> bool {
    let rise = |pair: &[ScannedRow]| Some(i16::from(pair[1].letter?) - i16::from(pair[0].letter?));
    let rise_by = |step| rows.windows(2).all(|pair| rise(pair) == Some(step));
    rows.len() >= 2 && (rise_by(1) || rise_by(-1))
}

/// Takes off each edge of a block whose numbers count its rows or columns.
fn without_numbers(mut block: RowBlock<'_>, board: Option<Board>) -> Unlabelled<'_> {
    let mut labels = Vec::new();

    // A row of three may be x,y,z.
    if block.rows.get(1).is_some_and(|row| block.row(row).len() > 3) {
        if let [top, rest @ ..] = block.rows
            && is_counting(block.row(top).iter().copied())
        {
            block.rows = rest;
            labels.push("top");
        }
        if let [rest @ .., bottom] = block.rows
            && !rest.is_empty()
            && is_counting(block.row(bottom).iter().copied())
        {
            block.rows = rest;
            labels.push("bottom");
        }
    }

    // Without its label, a row must still hold the coordinates of a square.
    let coordinates = if board.is_some_and(|board| board.depth() > 1) { 3 } else { 2 };
    let has_room =
        |block: RowBlock<'_>| block.rows.iter().all(|row| block.row(row).len() > coordinates);
    if has_room(block) && is_counting(block.rows.iter().map(|row| block.row(row)[0])) {
        block.left_margin += 1;
        labels.push("left");
    }
    if has_room(block)
        && is_counting(block.rows.iter().filter_map(|row| block.row(row).last()).copied())
    {
        block.right_margin += 1;
        labels.push("right");
    }
    Unlabelled { block, labels }
}

/// Whether three or more numbers count up from 0 or 1, or down to it.
fn is_counting(cells: impl DoubleEndedIterator<Item = ScannedCell> + Clone) -> bool {
    let count = cells.clone().count();
    let count_from = |first: u32| {
        let run = (first..).take(count).map(ScannedCell::Number);
        cells.clone().eq(run.clone()) || cells.clone().rev().eq(run)
    };
    count >= 3 && (count_from(0) || count_from(1))
}
