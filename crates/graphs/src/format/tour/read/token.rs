//! The words of a line: which are numbers or squares, and which only frame them.

use std::borrow::Cow;

use knightlab_base::parse;

use super::sheet::SheetCell;

/// Keeps numbers in one piece: a spreadsheet's `12,0;3,0`, NumPy's `1.2e+01`, and a typeset `−1`.
pub(super) fn respelt(line: &str) -> Cow<'_, str> {
    let is_whole =
        |cell: &str| cell.split_once(',').is_some_and(|(_, rest)| matches!(rest, "0" | "00"));
    if line.contains([';', '\t']) && line.split([';', '\t']).all(is_whole) {
        line.replace(',', ".").into()
    } else if line.contains("e+") || line.contains("E+") || line.contains('−') {
        line.replace("e+", "e").replace("E+", "e").replace('−', "-").into()
    } else {
        line.into()
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '-' | '_' | '/' | '·')
}

/// Each word or number, with what stands before it. Rules and arrows, `---` and `->`, are neither.
pub(super) fn words(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let all = std::iter::from_fn(move || {
        let (before, from) = rest.split_at(rest.find(is_in_word)?);
        let word;
        (word, rest) = from.split_at(from.find(|c| !is_in_word(c)).unwrap_or(from.len()));
        let is_arrow = rest.starts_with('>') || word.starts_with("--");
        Some((before, if is_arrow { word.trim_end_matches('-') } else { word }))
    });
    all.filter(|(_, word)| !word.is_empty())
}

pub(super) fn cell(word: &str) -> Option<SheetCell> {
    let number = |digits: &str| {
        let (whole, zeros) = digits.split_once('.').unwrap_or((digits, ""));
        whole.parse().ok().filter(|_| zeros.bytes().all(|digit| digit == b'0'))
    };
    // The knight may be named, as in Nf3.
    let (file, rank) = match word.as_bytes() {
        [b'0'..=b'9', ..] => {
            let scientific = || parse::count(word).ok()?.try_into().ok();
            return number(word).or_else(scientific).map(SheetCell::Number);
        }
        [b'N', file, b'0'..=b'9', ..] if file.is_ascii_lowercase() => (file, &word[2..]),
        [file, b'0'..=b'9', ..] if file.is_ascii_alphabetic() => (file, &word[1..]),
        _ if word == super::holes::HOLE => return Some(SheetCell::Hole),
        _ => {
            return matches!(word, "." | ".." | "·" | "-" | "_" | "-1").then_some(SheetCell::Blank);
        }
    };
    number(rank).map(|rank| SheetCell::Square(file.to_ascii_lowercase() - b'a' + 1, rank))
}

/// Whether a line is ruled across a table. Single dashes between bars are a row of unvisited
/// squares, except under the first line of a table, where Markdown puts its rule.
pub(super) fn is_rule(line: &str, is_under_heading: bool) -> bool {
    line.contains('-')
        && line.chars().all(|c| "-:|+= \t".contains(c))
        && (line.contains([':', '+']) || line.contains("--") || is_under_heading)
}

/// The first thing that [`words`] passes over although it stands where a square might: a symbol
/// such as `#` or `--`, or the empty text between two commas, semicolons or bars.
pub(super) fn skipped(line: &str) -> Option<&str> {
    if line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
        return None;
    }
    let is_frame = |c: char| ":=+!&\\<>→⇒⟶".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    let is_symbol = |token: &&str| {
        words(token).next().is_none() && !token.ends_with('>') && !token.chars().all(is_frame)
    };
    let has_empty_cell = |separator: char| {
        let inner = line.trim_matches(|c: char| c == separator || c.is_whitespace());
        // Where cells are padded, `||` is a heavy bar.
        let is_padded = separator == '|' && line.contains(" | ");
        inner.split(separator).any(|cell| cell.trim().is_empty() && !(is_padded && cell.is_empty()))
    };
    let mut tokens = line.split(|c: char| c.is_whitespace() || ",;|\"'[](){}".contains(c));
    tokens.find(is_symbol).or_else(|| [',', ';', '|'].into_iter().any(has_empty_cell).then_some(""))
}
