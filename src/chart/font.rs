//! The one typeface of all figures, which is compiled in: measuring, wrapping and writing text.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};
use plotters::prelude::{IntoFont, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Colour;
use super::svg::{Area, INFALLIBLE, units};

/// A viewer of an SVG that lacks the first takes the second, which is about as wide.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The sizes of type, in points: for the labels of axes; for ticks, legends and notes; for titles.
pub(super) const NORMAL: f64 = 8.0;
pub(super) const SMALL: f64 = 7.0;
pub(super) const TITLE: f64 = 9.0;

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

/// The width of the longest line of `text` in type of this `size`.
pub(super) fn width(text: &str, size: f64) -> f64 {
    let em = FACE.units_per_em().expect("the built-in font is sound");
    let advance = |c| if has(c) { FACE.h_advance_unscaled(FACE.glyph_id(c)) / em } else { 1.0 };
    let lines = text.lines().map(|line| line.chars().map(|c| f64::from(advance(c))).sum());
    size * lines.fold(0.0, f64::max)
}

pub(super) fn height(text: &str, size: f64) -> f64 {
    text.lines().count() as f64 * LEADING * size
}

pub(super) fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// Plotters' style for text that is centred on its point.
pub(super) fn style(size: f64, colour: Colour) -> TextStyle<'static> {
    (FAMILY, units(size)).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
}

/// Writes text halfway down an area.
pub(super) fn write(area: &Area, text: &str, size: f64, colour: Colour, align: HPos) {
    let (width, height) = area.dim_in_pixel();
    let x = if let HPos::Left = align { 0 } else { width as i32 / 2 };
    let style = style(size, colour).pos(Pos::new(align, VPos::Center));
    area.draw_text(text, &style, (x, height as i32 / 2)).expect(INFALLIBLE);
}

/// `text` on one line, without the characters that XML forbids.
pub(super) fn printable(text: &str) -> String {
    let is_gap = |c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Breaks `text` into at most `most` lines that fit the `room`. If it is too long even so, the last
/// line is its end, where long names tend to differ.
pub(super) fn wrap(text: &str, size: f64, room: f64, most: usize) -> String {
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
    lines.join("\n")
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
        assert_eq!(wrap("degree+near-edge\nof it", 8.0, room, 3), "degree+\nnear-edge of it");
    }

    #[test]
    fn a_name_that_is_too_long_keeps_both_ends() {
        let lines = wrap(&format!("first{}last", "é".repeat(10_000)), 8.0, 60.0, 2);
        assert!(lines.starts_with("first") && lines.ends_with("last"), "{lines:?}");
        assert!(lines.lines().count() == 2 && width(&lines, 8.0) <= 60.0);
    }
}
