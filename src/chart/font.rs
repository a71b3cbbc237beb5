//! The one typeface of all figures, which is compiled in: measuring text and breaking it into lines.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

/// A viewer of an SVG that lacks the first takes the second, which is about as wide.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The distance between lines, in type sizes.
pub(super) const LEADING: f64 = 1.25;

static FACE: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(file()).expect("the built-in font is sound"));

pub(super) fn file() -> &'static [u8] {
    dejavu::sans::regular()
}

pub(super) fn has(character: char) -> bool {
    FACE.glyph_id(character).0 != 0
}

/// The width of `text` in type of this `size`.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let em = FACE.units_per_em().expect("the built-in font is sound");
    let advance = |c| if has(c) { FACE.h_advance_unscaled(FACE.glyph_id(c)) / em } else { 1.0 };
    size * text.chars().map(|c| f64::from(advance(c))).sum::<f64>()
}

pub(super) fn widest<S: AsRef<str>>(lines: impl IntoIterator<Item = S>, size: f64) -> f64 {
    lines.into_iter().map(|line| width(line.as_ref(), size)).fold(0.0, f64::max)
}

/// `text` on one line, without the characters that XML forbids.
pub(super) fn printable(text: &str) -> String {
    let is_gap = |c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Breaks `text` into at most `most` lines that fit the `room`. If it is too long even so, the last
/// line is its end, where long names tend to differ.
pub(super) fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let text = printable(text);
    let (mut rest, mut lines) = (text.as_str(), Vec::new());
    while !rest.is_empty() {
        let end = fitting(rest.chars(), size, room);
        if end < rest.len() && lines.len() + 1 == most {
            let length = fitting(rest.chars().rev(), size, room - width("…", size));
            lines.push(format!("…{}", &rest[rest.len() - length..]));
            break;
        }
        let after = |marks: &[char]| rest[..end].rfind(marks).map(|at| at + 1);
        let cut = if end == rest.len() || rest[end..].starts_with(' ') {
            end
        } else {
            after(&[' ', '+']).or_else(|| after(&['-', ':', ',', '_', '/'])).unwrap_or(end)
        };
        lines.push(rest[..cut].trim_end().into());
        rest = rest[cut..].trim_start();
    }
    lines
}

/// How many bytes of the `characters` fit the `room`; at least one character does.
fn fitting(characters: impl Iterator<Item = char>, size: f64, room: f64) -> usize {
    let (mut used, mut bytes) = (0.0, 0);
    for character in characters {
        used += width(character.encode_utf8(&mut [0; 4]), size);
        if used > room + 1e-6 && bytes > 0 {
            break;
        }
        bytes += character.len_utf8();
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_criteria() {
        let room = width("degree+near-ed", 8.0);
        assert_eq!(wrap("degree+near-edge\nof it", 8.0, room, 3), ["degree+", "near-edge of it"]);
    }

    #[test]
    fn a_name_that_is_too_long_keeps_both_ends() {
        let lines = wrap(&format!("first{}last", "é".repeat(10_000)), 8.0, 60.0, 2);
        assert!(lines[0].starts_with("first") && lines[1].ends_with("last"), "{lines:?}");
        assert!(widest(&lines, 8.0) <= 60.0);
    }
}
