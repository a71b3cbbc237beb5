//! Numbers and letters along the edges of a block that only count its rows or columns.

use knightlab_base::Result;

use super::block::RowRange;
use super::grid;
use super::sheet::{SheetCell, SheetRow};
use crate::board::Board;

/// The block without its labels, and the sides that had some. Labels cannot be moves, because
/// neighbouring squares of a flat board are not a move apart.
pub(super) fn strip(
    mut block: RowRange<'_>,
    board: Option<Board>,
) -> Result<(RowRange<'_>, Vec<&'static str>)> {
    let mut sides = Vec::new();
    if board.is_none_or(|board| block.cells().count() != board.square_count()) {
        let bare = without_numbers(block, board, &mut sides);
        // Where no number is repeated, a row that counts 1, 2, 3 is a faulty part of the grid.
        if sides.is_empty() || (block.has_one_width() && grid::surplus(block) == 0) {
            sides.clear();
        } else {
            block = bare;
        }
    }
    if let Some((letter, line)) = block.rows.iter().find_map(|row| Some((row.letter?, row.line))) {
        let rise =
            |pair: &[SheetRow]| Some(i16::from(pair[1].letter?) - i16::from(pair[0].letter?));
        let rises_by = |step| block.rows.windows(2).all(|pair| rise(pair) == Some(step));
        if block.rows.len() < 2 || !(rises_by(1) || rises_by(-1)) {
            return Err(block.sheet.unknown_word(&char::from(letter).to_string(), line));
        }
        sides.push("letters");
    }
    Ok((block, sides))
}

fn without_numbers<'a>(
    mut block: RowRange<'a>,
    board: Option<Board>,
    sides: &mut Vec<&'static str>,
) -> RowRange<'a> {
    // A row of three may be x,y,z.
    if block.rows.get(1).is_some_and(|row| block.row(row).len() > 3) {
        if let [top, rest @ ..] = block.rows
            && is_run(block.row(top).iter().copied())
        {
            block.rows = rest;
            sides.push("top");
        }
        if let [rest @ .., bottom] = block.rows
            && !rest.is_empty()
            && is_run(block.row(bottom).iter().copied())
        {
            block.rows = rest;
            sides.push("bottom");
        }
    }
    let least = if board.is_some_and(|board| board.depth() > 1) { 4 } else { 3 };
    for (end, side) in ["left", "right"].into_iter().enumerate() {
        let rows = block.rows.iter().map(move |row| block.row(row));
        if rows.clone().all(|row| row.len() >= least)
            && is_run(rows.map(|row| row[end * (row.len() - 1)]))
        {
            block.margins[end] += 1;
            sides.push(side);
        }
    }
    block
}

/// Whether three or more numbers count up from 0 or 1, or down to it.
fn is_run(cells: impl DoubleEndedIterator<Item = SheetCell> + Clone) -> bool {
    let count = cells.clone().count();
    let run = |first: u32| (first..).take(count).map(SheetCell::Number);
    count >= 3
        && (0..=1).any(|first| cells.clone().eq(run(first)) || cells.clone().rev().eq(run(first)))
}
