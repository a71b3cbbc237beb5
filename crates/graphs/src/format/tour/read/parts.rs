//! Finding whether a sheet holds one path or several.

use std::collections::BTreeSet;

use knightlab_base::{Error, Result};

use super::block::RowRange;
use super::sheet::{Gap, Sheet, SheetCell};
use super::{Given, Written, path, scan};
use crate::board::Board;

/// A path, and the lines that it is on.
type Part = (Written, String);

/// How many ignored lines a message names.
const NAMED_LINES: usize = 5;

pub(super) fn read(sheet: &Sheet<'_>, given: Given<'_>) -> Result<Vec<Written>> {
    let block = RowRange::whole(sheet);
    let whole = sheet.interruption().map_or_else(|| path::read(block, given), Err);
    let mut paths = match whole {
        Ok(tour) if tour.is_tour() => vec![tour],
        whole => match (separated(block, given), whole) {
            (Some(Ok(parts)), _) => named(parts),
            (None, Ok(path)) => vec![path],
            (Some(Err(error)), _) | (None, Err(error)) => {
                named(adjoining(block, given).ok_or(error)?)
            }
        },
    };
    if let [only] = &mut paths[..] {
        // In `Start: (0, 0)` and `No solution`, the one square is not a tour of 1x1.
        let has_words = sheet.ignored.iter().any(|text| !text.is_comment);
        if has_words && given.graph.is_none() && only.path.frame().square_count() == 1 {
            return Err(scan::no_tour());
        }
        only.reading += &ignored_lines(sheet);
    }
    Ok(paths)
}

/// The paths, with names to tell them apart if there are several.
pub(super) fn named(parts: Vec<Part>) -> Vec<Written> {
    let are_several = parts.len() > 1;
    let name = |(number, (written, lines)): (usize, Part)| Written {
        name: are_several.then(|| format!("path {number} ({lines})")),
        ..written
    };
    (1..).zip(parts).map(name).collect()
}

fn ignored_lines(sheet: &Sheet<'_>) -> String {
    let mut lines: Vec<u32> =
        sheet.ignored.iter().filter(|text| !text.is_comment).map(|text| text.line).collect();
    lines.dedup();
    let named: Vec<String> = lines.iter().take(NAMED_LINES).map(u32::to_string).collect();
    match lines.len() {
        0 => String::new(),
        1 => format!("; text ignored on line {}", named[0]),
        2..=NAMED_LINES => format!("; text ignored on lines {}", named.join(", ")),
        _ => format!("; text ignored on lines {} and others", named.join(", ")),
    }
}

/// The paths that stand between empty lines, titles or brackets. `None` if those do not seem to
/// part paths; an error if one part is a tour and another cannot be read.
fn separated(block: RowRange<'_>, given: Given<'_>) -> Option<Result<Vec<Part>>> {
    if block.rows.iter().any(|row| row.gap == Gap::Heading) {
        return None;
    }
    let runs = block.rows.chunk_by(|_, next| next.gap == Gap::None && !next.follows_words);
    let blocks = runs.map(|rows| RowRange { rows, ..block });
    blocks.clone().nth(1)?;
    // Programs often print the board before they begin.
    let is_empty = |block: &RowRange<'_>| {
        block.rows.len() > 1
            && block
                .cells()
                .all(|c| matches!(c, SheetCell::Blank | SheetCell::Hole | SheetCell::Number(0)))
    };
    let filled = blocks.clone().filter(|block| !is_empty(block));
    let read = |block| match path::read(block, given) {
        Ok(written) => Ok(vec![(written, block.lines())]),
        Err(error) => adjoining(block, given).ok_or(error),
    };
    let mut parts: Vec<Part> = match filled.clone().map(read).collect::<Result<Vec<_>>>() {
        Ok(parts) => parts.into_iter().flatten().collect(),
        Err(error) => {
            let has_tour =
                filled.flat_map(read).flatten().any(|(written, _)| is_long_tour(&written));
            return has_tour.then_some(Err(error));
        }
    };
    if let ([(only, _)], Some(empty)) = (&mut parts[..], blocks.clone().find(is_empty)) {
        only.reading += &format!("; an empty grid ignored on {}", empty.lines());
    }
    if are_whole_paths(&parts) {
        return Some(Ok(parts));
    }
    let (_, lines) = parts.iter().find(|(written, _)| is_long_tour(written))?;
    let error = Error::new(format!("there is a tour on {lines}, and other squares outside it"));
    Some(Err(error.fix("put `# ` before each line that is not part of a tour")))
}

/// Paths of one size that follow each other, or stand side by side, with nothing to part them.
fn adjoining(block: RowRange<'_>, given: Given<'_>) -> Option<Vec<Part>> {
    // Each path has any one square, or any one move number, once.
    let once =
        block.cells().find(|cell| matches!(cell, SheetCell::Square(..) | SheetCell::Number(2)))?;
    let count = Some(block.cells().filter(|&cell| cell == once).count()).filter(|&n| n > 1)?;
    let read = |blocks: &mut dyn Iterator<Item = RowRange<'_>>| {
        let part = |block| Some((path::read(block, given).ok()?, block.lines()));
        let parts: Vec<Part> = blocks.map(part).collect::<Option<_>>()?;
        // Only a tour shows that the cuts are in the right places.
        let has_tour = parts.iter().any(|(written, _)| is_long_tour(written));
        (has_tour && are_whole_paths(&parts)).then_some(parts)
    };
    let height = block.rows.len();
    let width = block.width();
    if height.is_multiple_of(count)
        && let Some(parts) =
            read(&mut block.rows.chunks(height / count).map(|rows| RowRange { rows, ..block }))
    {
        return Some(parts);
    }
    if !block.has_one_width() || !width.is_multiple_of(count) {
        return None;
    }
    let margins = |place| [place, count - 1 - place].map(|parts| (parts * width / count) as u32);
    // What was skipped in these rows stands between the grids.
    read(&mut (0..count).map(|place| RowRange { margins: margins(place), skipped: None, ..block }))
}

fn is_long_tour(written: &Written) -> bool {
    written.path.len() > 1 && written.is_tour()
}

/// Whether each part is a path of its own, and not a piece of a longer list. A grid is, and so is
/// a list that covers most of the board of a tour beside it.
fn are_whole_paths(parts: &[Part]) -> bool {
    let paths = || parts.iter().map(|(written, _)| written);
    let toured: BTreeSet<Board> =
        paths().filter(|written| is_long_tour(written)).map(|tour| tour.path.frame()).collect();
    let is_whole = |written: &Written| {
        let board = written.path.frame();
        (written.is_grid && board.width().min(board.height()) > 1)
            || (toured.contains(&board) && 2 * written.path.len() > board.square_count())
    };
    !parts.is_empty() && paths().all(is_whole)
}
