//! The marks that stand for holes in a grid of move numbers, such as `--` and `#`.
//!
//! Elsewhere the same marks rule tables, join squares and begin comments. So unless the board is
//! known to have holes, they are taken for holes only after a plain reading has found no tour.

use super::scanned::ScannedCell;
use super::token;

/// The word that [`token::cell`] reads as a hole.
pub(super) const HOLE: &str = "ø";

/// Whether a word may stand for a hole.
fn is_mark(word: &str) -> bool {
    let is_run_of = |mark: char| word.chars().all(|c| c == mark);
    // One dash is a square that was not visited.
    word != "-" && ['-', '—', '#', 'x', 'X', '*', '█'].into_iter().any(is_run_of)
}

/// The text with [`HOLE`] for each mark in a row of numbers, or `None` if it has no such mark.
pub(crate) fn with_holes_marked(text: &str) -> Option<String> {
    let is_cell = |word: &str| {
        is_mark(word)
            || matches!(token::cell(word), Some(ScannedCell::Number(_) | ScannedCell::Blank))
    };
    let mut rewritten = String::new();
    let mut has_holes = false;
    for line in text.lines() {
        let words = line
            .split(|between: char| between.is_whitespace() || ",;|".contains(between))
            .filter(|word| !word.is_empty());
        let is_row = words.clone().all(is_cell) && words.clone().count() > 1;
        if is_row && words.clone().any(is_mark) {
            has_holes = true;
            for word in words {
                rewritten += if is_mark(word) { HOLE } else { word };
                rewritten.push(' ');
            }
        } else {
            rewritten += line;
        }
        rewritten.push('\n');
    }
    has_holes.then_some(rewritten)
}
