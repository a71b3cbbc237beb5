//! A chess game in PGN, whose `FEN` tag has the knight's first square and whose moves have the
//! rest.

use knightlab_base::{Error, Result};

use super::{Given, Written, free_text};

const POSITION_TAG: &str = "[FEN \"";

pub(super) fn has_position(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(POSITION_TAG))
}

pub(super) fn read(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    // The game becomes a plain list of squares, on the same lines.
    let mut list = String::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(position) = content.strip_prefix(POSITION_TAG) {
            list +=
                &knight_square(position).map_err(|error| error.at(format!("{origin}:{line}")))?;
        } else if !is_tag(content) {
            // A star ends a game that nobody has won.
            list += content.trim_end_matches('*');
        }
        list.push('\n');
    }
    let mut paths = free_text::read_plainly(origin, &list, given)?;
    for path in &mut paths {
        path.reading += "; the first square is from the FEN tag";
    }
    Ok(paths)
}

/// Whether a line is a tag, such as `[Event "?"]`.
fn is_tag(line: &str) -> bool {
    line.starts_with('[') && line.ends_with("\"]")
}

/// The square of the only knight in a position, in chess notation. A position gives its ranks from
/// the top down, each as letters for pieces and numbers for runs of empty squares.
fn knight_square(position: &str) -> Result<String> {
    let is_piece = |mark: char| !mark.is_ascii_digit();
    let placement = position.split([' ', '"']).next().unwrap_or_default();
    let mut knights = Vec::new();
    for (rank, pieces) in (1..).zip(placement.rsplit('/')) {
        let mut files = 'a'..='z';
        for run in pieces.split_inclusive(is_piece) {
            let empty_squares = run.trim_end_matches(is_piece).parse().unwrap_or(0);
            if let Some(file) = files.nth(empty_squares)
                && run.ends_with(['N', 'n'])
            {
                knights.push(format!("{file}{rank}"));
            }
        }
    }
    if knights.len() != 1 {
        return Err(Error::new(format!("the position has {} knights", knights.len()))
            .fix("give it one, or remove the FEN tag and list every square, as in a1 b3 c5"));
    }
    Ok(knights.remove(0))
}
