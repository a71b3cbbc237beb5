//! The sizes of type, and wrapping and writing text.

use plotters::prelude::{IntoFont, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::svg::{Area, INFALLIBLE, units};
use super::{Colour, Typeface};
use crate::math;

/// The sizes of type, in points: for the labels of axes; for ticks, legends and notes; for titles.
pub(super) const NORMAL: f64 = 8.0;
pub(super) const SMALL: f64 = 7.0;
pub(super) const TITLE: f64 = 9.0;

/// The distance between lines, in type sizes.
pub(super) const LEADING: f64 = 1.25;

pub(super) fn height(text: &str, size: f64) -> f64 {
    text.lines().count() as f64 * LEADING * size
}

/// Plotters' style for text that is centred on its point. The page has the typeface.
pub(super) fn style(size: f64, colour: Colour) -> TextStyle<'static> {
    ("", units(size)).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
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

impl Typeface {
    pub(super) fn widest<S: AsRef<str>>(
        &self,
        texts: impl IntoIterator<Item = S>,
        size: f64,
    ) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref(), size)).fold(0.0, f64::max)
    }

    /// Breaks `text` into at most `most` lines that fit the `room`, and never inside mathematics. If
    /// it is too long even so, the last line is its end, where long names tend to differ.
    pub(super) fn wrap(&self, text: &str, size: f64, room: f64, most: usize) -> String {
        let text = printable(text);
        let parts = Vec::from_iter(math::parts(&text, self.has_math).map(|(_, spelling)| spelling));
        let mut rest = &parts[..];
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let end = self.fitting(rest.iter(), size, room);
            if end < rest.len() && lines.len() + 1 == most {
                let count = self.fitting(rest.iter().rev(), size, room - self.width("…", size));
                lines.push(format!("…{}", rest[rest.len() - count..].concat()));
                break;
            }
            let after = |marks: &[&str]| {
                rest[..end].iter().rposition(|part| marks.contains(part)).map(|at| at + 1)
            };
            let cut = match rest.get(end) {
                None | Some(&" ") => end,
                _ => {
                    after(&[" ", "+"]).or_else(|| after(&["-", ":", ",", "_", "/"])).unwrap_or(end)
                }
            };
            lines.push(rest[..cut].concat().trim_end().into());
            rest = rest[cut..].strip_prefix(&[" "]).unwrap_or(&rest[cut..]);
        }
        lines.join("\n")
    }

    /// How many of the `parts` fit the `room`; at least one does.
    fn fitting<'a>(&self, parts: impl Iterator<Item = &'a &'a str>, size: f64, room: f64) -> usize {
        let mut used = 0.0;
        let fits = |part: &&&str| {
            used += self.width(part, size);
            used <= room + 1e-6
        };
        parts.take_while(fits).count().max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_criteria() {
        let sans = Typeface::default();
        let room = sans.width("degree+near-ed", 8.0);
        assert_eq!(sans.wrap("degree+near-edge\nof it", 8.0, room, 3), "degree+\nnear-edge of it");
    }

    #[test]
    fn mathematics_is_never_broken() {
        let serif = Typeface { has_math: true, ..Typeface::serif() };
        assert_eq!(serif.wrap("rate $a + b + c$ is", 8.0, 30.0, 3), "rate\n$a + b + c$\nis");
    }

    #[test]
    fn a_name_that_is_too_long_keeps_both_ends() {
        let sans = Typeface::default();
        let lines = sans.wrap(&format!("first{}last", "é".repeat(10_000)), 8.0, 60.0, 2);
        assert!(lines.starts_with("first") && lines.ends_with("last"), "{lines:?}");
        assert!(lines.lines().count() == 2 && sans.width(&lines, 8.0) <= 60.0);
    }
}
