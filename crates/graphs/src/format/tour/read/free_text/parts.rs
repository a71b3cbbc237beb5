//! Finding whether a scanned text holds one path or several. A *part* is a run of rows between
//! empty lines, titles or brackets.

use std::collections::BTreeSet;

use knightlab_base::{Error, Result};

use super::block::RowBlock;
use super::path;
use crate::board::Board;
use crate::format::tour::read::scan::{self, Gap, ScannedCell, ScannedText};
use crate::format::tour::read::written::{PlacedPath, named};
use crate::format::tour::read::{Given, Written};

/// How many ignored lines a message names.
const NAMED_LINES: usize = 5;

/// Every path in a scanned text, of which there is at least one.
pub(super) fn read(scanned: &ScannedText<'_>, given: Given<'_>) -> Result<Vec<Written>> {
    let mut paths = one_or_several(RowBlock::whole(scanned), given)?;
    if let [only] = &mut paths[..] {
        // In `Start: (0, 0)` and `No solution`, the one square is not a tour of 1x1.
        let has_words = scanned.ignored.iter().any(|text| !text.is_comment);
        if has_words && given.graph.is_none() && only.path.frame().square_count() == 1 {
            return Err(scan::no_tour());
        }
        only.reading += &ignored_lines(scanned);
    }
    Ok(paths)
}

/// Reads a block as one tour, or else as paths with something between them, or else as one path
/// that is no tour. Only if all that fails is it cut where nothing shows a cut.
fn one_or_several(block: RowBlock<'_>, given: Given<'_>) -> Result<Vec<Written>> {
    let as_one =
        block.scanned.require_no_words_among_rows().and_then(|()| path::read(block, given));
    if as_one.as_ref().is_ok_and(Written::is_tour) {
        return Ok(vec![as_one?]);
    }
    let error = match (separated(block, given), as_one) {
        (Ok(Some(paths)), _) => return Ok(named(paths)),
        (Ok(None), Ok(path)) => return Ok(vec![path]),
        (Err(error), _) | (Ok(None), Err(error)) => error,
    };
    adjoining(block, given).map(named).ok_or(error)
}

/// A clause that names the lines whose words were ignored, or nothing if there were none.
fn ignored_lines(scanned: &ScannedText<'_>) -> String {
    let mut lines: Vec<u32> =
        scanned.ignored.iter().filter(|text| !text.is_comment).map(|text| text.line).collect();
    lines.dedup();
    let first_lines: Vec<String> = lines.iter().take(NAMED_LINES).map(u32::to_string).collect();
    let first_lines = first_lines.join(", ");
    match lines.len() {
        0 => String::new(),
        1 => format!("; text ignored on line {first_lines}"),
        2..=NAMED_LINES => format!("; text ignored on lines {first_lines}"),
        _ => format!("; text ignored on lines {first_lines} and others"),
    }
}

/// The paths that stand between empty lines, titles or brackets, or `None` if those do not seem to
/// separate paths. It is an error if one part is a tour and another is not a path.
fn separated(block: RowBlock<'_>, given: Given<'_>) -> Result<Option<Vec<PlacedPath>>> {
    // Headings such as `z = 2` separate the layers of one path.
    if block.rows.iter().any(|row| row.gap == Gap::Heading) {
        return Ok(None);
    }
    let parts = block
        .rows
        .chunk_by(|_, next| next.gap == Gap::None && !next.follows_words)
        .map(|rows| RowBlock { rows, ..block });
    if parts.clone().count() < 2 {
        return Ok(None);
    }

    let mut paths = Vec::new();
    let mut first_error = None;
    for part in parts.clone().filter(|&part| !is_empty_grid(part)) {
        match read_part(part, given) {
            Ok(paths_of_part) => paths.extend(paths_of_part),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if let Some(error) = first_error {
        return if paths.iter().any(is_long_tour) { Err(error) } else { Ok(None) };
    }

    if let [only] = &mut paths[..]
        && let Some(empty) = parts.clone().find(|&part| is_empty_grid(part))
    {
        only.written.reading += &format!("; an empty grid ignored on {}", empty.lines());
    }
    if are_whole_paths(&paths) {
        return Ok(Some(paths));
    }
    let Some(tour) = paths.iter().find(|path| is_long_tour(path)) else { return Ok(None) };
    Err(Error::new(format!("there is a tour on {}, and other squares outside it", tour.lines))
        .fix("put `# ` before each line that is not part of a tour"))
}

/// Whether a block is a grid with no square visited, as programs often print before they begin.
fn is_empty_grid(block: RowBlock<'_>) -> bool {
    let is_filler =
        |cell| matches!(cell, ScannedCell::Blank | ScannedCell::Hole | ScannedCell::Number(0));
    block.rows.len() > 1 && block.cells().all(is_filler)
}

/// The path of one separated part, or else the paths that adjoin in it.
fn read_part(block: RowBlock<'_>, given: Given<'_>) -> Result<Vec<PlacedPath>> {
    match read_placed(block, given) {
        Ok(path) => Ok(vec![path]),
        Err(error) => adjoining(block, given).ok_or(error),
    }
}

fn read_placed(block: RowBlock<'_>, given: Given<'_>) -> Result<PlacedPath> {
    Ok(PlacedPath { written: path::read(block, given)?, lines: block.lines() })
}

/// Paths of one size that follow each other, or stand side by side, with nothing between them.
fn adjoining(block: RowBlock<'_>, given: Given<'_>) -> Option<Vec<PlacedPath>> {
    // Each path has any one square, or the move number 2, just once, so that counts the paths.
    let once_in_each = block
        .cells()
        .find(|cell| matches!(cell, ScannedCell::Square { .. } | ScannedCell::Number(2)))?;
    let count = block.cells().filter(|&cell| cell == once_in_each).count();
    if count < 2 {
        return None;
    }

    let height = block.rows.len();
    if height.is_multiple_of(count) {
        let stacked = block.rows.chunks(height / count).map(|rows| RowBlock { rows, ..block });
        if let Some(paths) = read_cut(stacked, given) {
            return Some(paths);
        }
    }

    if !block.has_one_width() || !block.width().is_multiple_of(count) {
        return None;
    }
    let grid_width = block.width() / count;
    let side_by_side = (0..count).map(|index| RowBlock {
        left_margin: (index * grid_width) as u32,
        right_margin: ((count - 1 - index) * grid_width) as u32,
        // What was skipped in these rows stands between the grids.
        skipped: None,
        ..block
    });
    read_cut(side_by_side, given)
}

/// The paths of some blocks that were cut apart on a guess. Only a tour among them shows that the
/// cuts are in the right places.
fn read_cut<'a>(
    blocks: impl Iterator<Item = RowBlock<'a>>,
    given: Given<'_>,
) -> Option<Vec<PlacedPath>> {
    let paths: Vec<PlacedPath> =
        blocks.map(|block| read_placed(block, given).ok()).collect::<Option<_>>()?;
    (paths.iter().any(is_long_tour) && are_whole_paths(&paths)).then_some(paths)
}

/// Whether a path is a tour of more than one square. Any single number is a tour of 1x1.
fn is_long_tour(path: &PlacedPath) -> bool {
    path.written.path.len() > 1 && path.written.is_tour()
}

/// Whether each is a path of its own, and not a piece of a longer list. A grid is, and so is a list
/// that covers most of the board of a tour beside it.
fn are_whole_paths(paths: &[PlacedPath]) -> bool {
    let toured: BTreeSet<Board> = paths
        .iter()
        .filter(|path| is_long_tour(path))
        .map(|tour| tour.written.path.frame())
        .collect();
    let is_whole = |written: &Written| {
        let board = written.path.frame();
        (written.is_grid && board.width().min(board.height()) > 1)
            || (toured.contains(&board) && 2 * written.path.len() > board.square_count())
    };
    !paths.is_empty() && paths.iter().all(|path| is_whole(&path.written))
}
