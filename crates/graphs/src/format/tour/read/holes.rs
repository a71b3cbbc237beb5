//! The marks that stand for holes in a grid of move numbers, such as `--` and `#`.
//!
//! Elsewhere the same marks rule tables, join squares and begin comments. So unless the board is
//! known to have holes, they are taken for holes only after a plain reading has found no tour.

use super::sheet::SheetCell;
use super::token;

/// The word that [`token::cell`] reads as a hole.
pub(super) const HOLE: &str = "ø";

fn is_mark(word: &str) -> bool {
    let is_run_of = |mark: char| word.chars().all(|c| c == mark);
    // One dash is a square that was not visited.
    word != "-" && ['-', '—', '#', 'x', 'X', '*', '█'].into_iter().any(is_run_of)
}

/// The text with [`HOLE`] for each mark in a row of numbers, if there is any.
pub(super) fn respelt(text: &str) -> Option<String> {
    let mut respelt = String::new();
    let mut has_marks = false;
    for line in text.lines() {
        let words = line.split(|c: char| c.is_whitespace() || ",;|".contains(c));
        let words = words.filter(|word| !word.is_empty());
        let is_cell = |word: &str| {
            is_mark(word)
                || matches!(token::cell(word), Some(SheetCell::Number(_) | SheetCell::Blank))
        };
        if words.clone().all(is_cell) && words.clone().any(is_mark) && words.clone().count() > 1 {
            has_marks = true;
            respelt.extend(words.flat_map(|word| [if is_mark(word) { HOLE } else { word }, " "]));
        } else {
            respelt += line;
        }
        respelt.push('\n');
    }
    has_marks.then_some(respelt)
}
