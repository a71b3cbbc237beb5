//! Choosing the form of a block of rows, and reading it as one path.

use knightlab_base::{Error, Result};

use super::block::RowBlock;
use super::indices::{self, Numbering};
use super::labels::{self, Unlabelled};
use super::{grid, list};
use crate::board::Graph;
use crate::format::tour::read::scan::ScannedCell;
use crate::format::tour::read::{Given, Written, doubt};

/// The block's path: a tour, or a path that surely is none.
pub(super) fn read(block: RowBlock<'_>, given: Given<'_>) -> Result<Written> {
    let at_block = |error: Error| error.at(block.place());
    let mut ignored_labels = Vec::new();
    let written = if block.cells().any(|cell| cell.square().is_some()) {
        list::in_chess_notation(block, given)
    } else {
        let Unlabelled { block: bare, labels } = labels::strip(block, given.frame())?;
        ignored_labels = labels;
        match list::coordinates(bare, given) {
            Some(squares) => list::of_coordinates(bare, squares, given),
            None => grid_or_indices(bare, given),
        }
    };
    let mut written = written.map_err(at_block)?;
    if !written.is_tour() {
        doubt::require_sure(&written.path, given).map_err(at_block)?;
    }

    written.reading += &format!(" ({})", block.lines());
    if !ignored_labels.is_empty() {
        written.reading += &format!("; labels ignored: {}", ignored_labels.join(", "));
    }
    Ok(written)
}

/// The path of a block of numbers that are not coordinates.
fn grid_or_indices(block: RowBlock<'_>, given: Given<'_>) -> Result<Written> {
    let grid = grid::read(block, given);
    if grid.as_ref().is_ok_and(Written::is_tour) {
        return grid;
    }

    // This is empty if some cells are not numbers, which only a grid can have.
    let numbers = block.numbers().unwrap_or_default();
    let numbering = indices::best_numbering(&numbers, given);
    if let Ok(grid) = &grid {
        require_no_rival(block, grid, numbering)?;
    }
    let written = match numbering {
        Some(Numbering::Indices { board, first }) => {
            Ok(indices::read(&numbers, &given.on(board), first))
        }
        Some(Numbering::Grid(board)) if block.is_line() => Ok(grid::on_board(block, board, given)),
        None if grid.is_ok() && block.is_line() && may_be_indices(&numbers) => {
            Err(Error::new("these numbers are neither clearly a grid nor clearly indices")
                .fix("put each row of a grid on its own line, or list the squares, as in a1 b3 c5"))
        }
        Some(Numbering::Grid(_)) | None => grid,
    };
    if written.as_ref().is_ok_and(Written::is_tour) {
        return written;
    }

    // A symbol that was passed over has moved the numbers after it, so it is the first fault.
    block.require_nothing_skipped()?;
    let written = written?;
    if written.is_grid {
        require_sure_grid(block, &written, given)?;
    } else {
        require_sure_indices(block, &written, &numbers)?;
    }
    Ok(written)
}

/// Whether numbers lack the several zeros with which a grid marks its unvisited squares.
fn may_be_indices(numbers: &[u32]) -> bool {
    !numbers.is_empty() && numbers.iter().filter(|&&number| number == 0).count() < 2
}

/// Refuses rows that are a `grid` but no tour, if another `numbering` of them fits better.
fn require_no_rival(
    block: RowBlock<'_>,
    grid: &Written,
    numbering: Option<Numbering>,
) -> Result<()> {
    if block.is_line() {
        return Ok(());
    }
    match numbering {
        Some(Numbering::Indices { board, .. }) if board == grid.path.frame() => {
            Err(Error::new(format!(
                "these numbers are no tour as a grid of {board}, \
                 but may be the indices of its squares in visiting order"
            ))
            .fix("if they are indices, put them all on one line, or one on each"))
        }
        Some(Numbering::Grid(board)) if board.width() != grid.path.frame().width() => {
            let width = block.width();
            Err(Error::new(format!(
                "the rows have {width} numbers, but the moves are those of a grid of {board}"
            ))
            .fix("put each row of the board on its own line"))
        }
        _ => Ok(()),
    }
}

/// Refuses a grid that is no tour, if it may have been misread.
fn require_sure_grid(block: RowBlock<'_>, grid: &Written, given: Given<'_>) -> Result<()> {
    grid::require_sure(block, grid)?;
    if given.graph.is_none() && grid.misnumbered.is_none() && block.is_staggered() {
        return Err(may_be_a_shape(grid, "are indented differently"));
    }
    Ok(())
}

/// Refuses `numbers` that are no tour as indices, if they may have been misread.
fn require_sure_indices(block: RowBlock<'_>, written: &Written, numbers: &[u32]) -> Result<()> {
    let path = &written.path;
    if !block.has_one_width() {
        let is_wrapped_list = block
            .wrapped_width()
            .is_some_and(|width| !is_grid_with_short_row(numbers, width, path.graph()));
        if !is_wrapped_list {
            return Err(may_be_a_shape(written, "have different lengths"));
        }
    }
    let first = numbers[0].saturating_sub(path.indices()[0]);
    let is_mentioned = |start| {
        let number = path.frame().index(start) as u32 + first;
        block.scanned.mentions(&[ScannedCell::Number(number)])
    };
    list::require_nothing_lost(block, path, is_mentioned)
}

/// Whether numbers in rows of `width` are the grid of a piece's path, for some indent of the last
/// row, which is short.
fn is_grid_with_short_row(numbers: &[u32], width: usize, graph: &Graph) -> bool {
    let Some(piece) = graph.piece() else { return false };
    let is_leap = |across: usize, down: usize| {
        piece.leaps().contains(&[across.min(down) as u32, across.max(down) as u32])
    };
    let mut visits: Vec<usize> = (0..numbers.len()).collect();
    visits.sort_unstable_by_key(|&index| numbers[index]);

    let last_row = numbers.len() / width;
    let widest_indent = width - numbers.len() % width;
    (0..=widest_indent).any(|indent| {
        let row = |index: usize| index / width;
        let column = |index: usize| index % width + if row(index) == last_row { indent } else { 0 };
        visits.windows(2).all(|step| {
            is_leap(column(step[0]).abs_diff(column(step[1])), row(step[0]).abs_diff(row(step[1])))
        })
    })
}

/// The error for a path that is no tour as it was read, and whose rows `differ` as those of a
/// shape do when nothing stands for its holes.
fn may_be_a_shape(written: &Written, differ: &str) -> Error {
    Error::new(format!(
        "the rows {differ}, so they may be a tour of a shape whose holes are left blank; \
         read as {}, they are no tour",
        written.reading
    ))
    .fix(
        "in the grid of a shape, write -- for each hole; line up the rows of any other grid, \
         and put indices all on one line",
    )
}
