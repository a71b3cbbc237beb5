//! A chess game in PGN, whose `FEN` tag has the knight's first square and whose moves have the rest.

use knightlab_base::{Error, Result};

use super::{Given, Written, parts, scan};

const POSITION_TAG: &str = "[FEN \"";

pub(super) fn has_position(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(POSITION_TAG))
}

pub(super) fn read(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    // The game becomes a plain list of squares, on the same lines.
    let mut list = String::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(position) = content.strip_prefix(POSITION_TAG) {
            list += &knight(position).map_err(|error| error.at(format!("{origin}:{line}")))?;
        } else if !(content.starts_with('[') && content.ends_with("\"]")) {
            // A star ends a game that nobody has won.
            list += content.trim_end_matches('*');
        }
        list.push('\n');
    }
    let mut paths = parts::read(&scan::scan(origin, &list)?, given)?;
    for path in &mut paths {
        path.reading += "; the first square is from the FEN tag";
    }
    Ok(paths)
}

/// The square of the only knight in a position, which gives its ranks from the top down.
fn knight(position: &str) -> Result<String> {
    let placement = position.split([' ', '"']).next().unwrap_or_default();
    let mut knights = Vec::new();
    for (rank, pieces) in (1..).zip(placement.rsplit('/')) {
        let mut files = 'a'..='z';
        for run in pieces.split_inclusive(|c: char| !c.is_ascii_digit()) {
            let empty = run.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0);
            let file = files.nth(empty).filter(|_| run.ends_with(['N', 'n']));
            knights.extend(file.map(|file| format!("{file}{rank}")));
        }
    }
    match <[String; 1]>::try_from(knights) {
        Ok([square]) => Ok(square),
        Err(knights) => Err(Error::new(format!("the position has {} knights", knights.len()))
            .fix("give it one, or remove the FEN tag and list every square, as in a1 b3 c5")),
    }
}
