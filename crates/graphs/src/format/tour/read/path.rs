//! Choosing the form of a block of rows, and reading it as one path.

use knightlab_base::{Error, Result};

use super::block::RowRange;
use super::indices::{self, Numbering};
use super::sheet::SheetCell;
use super::{Given, Written, doubt, grid, labels, list};

/// The block's path: a tour, or a path that surely is none.
pub(super) fn read(block: RowRange<'_>, given: Given<'_>) -> Result<Written> {
    let (written, sides) = if block.cells().any(|cell| matches!(cell, SheetCell::Square(..))) {
        (list::in_chess_notation(block, given), Vec::new())
    } else {
        let (block, sides) = labels::strip(block, given.frame())?;
        match list::coordinates(block, given) {
            Some(squares) => (list::of_coordinates(block, squares, given), sides),
            None => (grid_or_indices(block, given), sides),
        }
    };
    let mut written = written.map_err(|error| error.at(block.place()))?;
    if !written.is_tour() {
        doubt::require_sure(&written.path, given).map_err(|error| error.at(block.place()))?;
    }
    written.reading += &format!(" ({})", block.lines());
    if !sides.is_empty() {
        written.reading += &format!("; labels ignored: {}", sides.join(", "));
    }
    Ok(written)
}

fn grid_or_indices(block: RowRange<'_>, given: Given<'_>) -> Result<Written> {
    let grid = grid::read(block, given);
    if grid.as_ref().is_ok_and(Written::is_tour) {
        return grid;
    }
    let numbers = block.numbers().unwrap_or_default();
    // Only a grid has marks for unvisited squares.
    let is_full = !numbers.is_empty() && numbers.iter().filter(|&&number| number == 0).count() < 2;
    let written = match (indices::layout(&numbers, given), grid) {
        (Some(Numbering::Indices { board, .. }), Ok(grid))
            if !block.is_line() && grid.path.frame() == board =>
        {
            return Err(Error::new(format!(
                "these numbers are no tour as a grid of {board}, \
                 but may be the indices of its squares in visiting order"
            ))
            .fix("if they are indices, put them all on one line, or one on each"));
        }
        (Some(Numbering::Indices { board, first }), _) => {
            Ok(indices::read(&numbers, &given.on(board), first))
        }
        (Some(Numbering::Grid(board)), _) if block.is_line() => Ok(grid::on(board, block, given)),
        (Some(Numbering::Grid(board)), Ok(grid)) if grid.path.frame().width() != board.width() => {
            return Err(Error::new(format!(
                "the rows have {} numbers, but the moves are those of a grid of {board}",
                block.width()
            ))
            .fix("put each row of the board on its own line"));
        }
        (None, Ok(_)) if block.is_line() && is_full => {
            Err(Error::new("these numbers are neither clearly a grid nor clearly indices")
                .fix("put each row of a grid on its own line, or list the squares, as in a1 b3 c5"))
        }
        (_, grid) => grid,
    };
    if written.as_ref().is_ok_and(Written::is_tour) {
        return written;
    }
    // A symbol that was passed over has moved the numbers after it, so it is the first fault.
    if let Some(error) = block.skipped_symbol() {
        return Err(error);
    }
    let written = written?;
    if written.is_grid {
        grid::require_sure(block, &written)?;
        if given.graph.is_none() && written.misnumbered.is_none() && block.is_staggered() {
            return Err(doubt::rows_of_a_shape(&written, "are indented differently"));
        }
    } else if !block.has_one_width()
        && block.wrapped_width().is_none_or(|width| {
            doubt::is_grid_with_short_row(&numbers, width, written.path.graph())
        })
    {
        return Err(doubt::rows_of_a_shape(&written, "have different lengths"));
    } else {
        let first = numbers[0].saturating_sub(written.path.indices()[0]);
        let index = |start| SheetCell::Number(written.path.frame().index(start) as u32 + first);
        let is_mentioned = |start| block.sheet.mentions(&[index(start)]);
        list::require_nothing_lost(block, &written.path, is_mentioned)?;
    }
    Ok(written)
}
