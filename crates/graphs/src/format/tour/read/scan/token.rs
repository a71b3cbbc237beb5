//! The words of a line: which are numbers or squares, and which only frame them.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use knightlab_base::parse;

use super::holes::HOLE;
use super::scanned::ScannedCell;

/// The words that mark a square which is not visited.
const BLANKS: [&str; 6] = [".", "..", "·", "-", "_", "-1"];

/// The characters with which terminals draw the rules of a table.
const BOX_DRAWING: RangeInclusive<char> = '\u{2500}'..='\u{257f}';

/// A line with its numbers respelt so that each is one word: a spreadsheet's `12,0;3,0`, NumPy's
/// `1.2e+01`, and a typeset `−1`.
pub(super) fn with_plain_numbers(line: &str) -> Cow<'_, str> {
    let has_decimal_comma =
        |cell: &str| cell.split_once(',').is_some_and(|(_, rest)| matches!(rest, "0" | "00"));
    if line.contains([';', '\t']) && line.split([';', '\t']).all(has_decimal_comma) {
        line.replace(',', ".").into()
    } else if line.contains("e+") || line.contains("E+") || line.contains('−') {
        line.replace("e+", "e").replace("E+", "e").replace('−', "-").into()
    } else {
        line.into()
    }
}

fn is_in_word(mark: char) -> bool {
    mark.is_alphanumeric() || matches!(mark, '.' | '-' | '_' | '/' | '·')
}

/// Each word or number, after the text that stands before it. Rules and arrows, such as `---` and
/// `->`, are not words.
pub(super) fn words(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let with_empty_ones = std::iter::from_fn(move || {
        let (before, onward) = rest.split_at(rest.find(is_in_word)?);
        let length = onward.find(|mark| !is_in_word(mark)).unwrap_or(onward.len());
        let mut word = &onward[..length];
        rest = &onward[length..];
        if rest.starts_with('>') || word.starts_with("--") {
            word = word.trim_end_matches('-');
        }
        Some((before, word))
    });
    with_empty_ones.filter(|(_, word)| !word.is_empty())
}

/// The cell that a word stands for, if any.
pub(super) fn cell(word: &str) -> Option<ScannedCell> {
    match *word.as_bytes() {
        [b'0'..=b'9', ..] => {
            let in_scientific_notation = || parse::count(word).ok()?.try_into().ok();
            whole_number(word).or_else(in_scientific_notation).map(ScannedCell::Number)
        }
        // The knight may be named, as in Nf3.
        [b'N', file, b'0'..=b'9', ..] if file.is_ascii_lowercase() => square(file, &word[2..]),
        [file, b'0'..=b'9', ..] if file.is_ascii_alphabetic() => square(file, &word[1..]),
        _ if word == HOLE => Some(ScannedCell::Hole),
        _ => BLANKS.contains(&word).then_some(ScannedCell::Blank),
    }
}

/// Reads a whole number, which may be written as `12.` or `12.0`.
fn whole_number(word: &str) -> Option<u32> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    if fraction.bytes().all(|digit| digit == b'0') { whole.parse().ok() } else { None }
}

fn square(letter: u8, rank: &str) -> Option<ScannedCell> {
    let file = letter.to_ascii_lowercase() - b'a' + 1;
    Some(ScannedCell::Square { file, rank: whole_number(rank)? })
}

/// Whether a line is ruled across a table. Single dashes between bars are a row of unvisited
/// squares, except under the first line of a table, where Markdown puts its rule.
pub(super) fn is_rule(line: &str, is_under_heading: bool) -> bool {
    line.contains('-')
        && line.chars().all(|mark| "-:|+= \t".contains(mark))
        && (line.contains([':', '+']) || line.contains("--") || is_under_heading)
}

/// The first thing that [`words`] passes over although it stands where a square might: a symbol
/// such as `#` or `--`, or the empty text between two commas, semicolons or bars.
pub(super) fn skipped(line: &str) -> Option<&str> {
    // Most lines of a large grid are like this, and it is quick to see.
    if line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
        return None;
    }
    let mut tokens = line.split(|mark: char| mark.is_whitespace() || ",;|\"'[](){}".contains(mark));
    if let Some(symbol) = tokens.find(|token| is_symbol(token)) {
        return Some(symbol);
    }
    [',', ';', '|'].into_iter().any(|separator| has_empty_cell(line, separator)).then_some("")
}

/// Whether a token is no word, no arrow and no part of a table's frame.
fn is_symbol(token: &str) -> bool {
    let is_frame = |mark: char| ":=+!&\\<>→⇒⟶".contains(mark) || BOX_DRAWING.contains(&mark);
    words(token).next().is_none() && !token.ends_with('>') && !token.chars().all(is_frame)
}

/// Whether two separators have nothing between them, other than at the ends of a line.
fn has_empty_cell(line: &str, separator: char) -> bool {
    let inner = line.trim_matches(|mark: char| mark == separator || mark.is_whitespace());
    // Where cells are padded, `||` is a heavy bar.
    let is_padded = separator == '|' && line.contains(" | ");
    inner.split(separator).any(|cell| cell.trim().is_empty() && !(is_padded && cell.is_empty()))
}
