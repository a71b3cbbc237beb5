//! The sizes of type, and wrapping and writing text.

use plotters::prelude::{IntoFont, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::chart::image::svg::{Area, INFALLIBLE, units};
use crate::chart::{Colour, Typeface};
use crate::math;

/// The size of type for the labels of axes, in points.
pub(crate) const NORMAL: f64 = 8.0;
/// The size of type for ticks, legends and notes.
pub(crate) const SMALL: f64 = 7.0;
/// The size of type for the title of a page.
pub(crate) const TITLE: f64 = 9.0;

/// The distance between lines, in type sizes.
pub(crate) const LEADING: f64 = 1.25;

/// The height of all the lines of `text` in type of this `size`.
pub(crate) fn height(text: &str, size: f64) -> f64 {
    text.lines().count() as f64 * LEADING * size
}

/// Plotters' style for text that is centred on its point. The page has the typeface.
pub(crate) fn style(size: f64, colour: Colour) -> TextStyle<'static> {
    ("", units(size)).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
}

/// Writes text halfway down an area.
pub(crate) fn write(area: &Area, text: &str, size: f64, colour: Colour, align: HPos) {
    let (width, height) = area.dim_in_pixel();
    let x = if let HPos::Left = align { 0 } else { width as i32 / 2 };
    let style = style(size, colour).pos(Pos::new(align, VPos::Center));
    area.draw_text(text, &style, (x, height as i32 / 2)).expect(INFALLIBLE);
}

/// `text` on one line, without the characters that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let is_gap = |c: char| c.is_control() || matches!(c, ' ' | '\u{fffe}' | '\u{ffff}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Typeface {
    /// The width of the widest of some `texts` in type of this `size`.
    pub(crate) fn widest<S: AsRef<str>>(
        &self,
        texts: impl IntoIterator<Item = S>,
        size: f64,
    ) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref(), size)).fold(0.0, f64::max)
    }

    /// Breaks `text` into at most `most_lines` lines that fit the `room`, and never inside
    /// mathematics. If it is too long even so, the last line is its end, where long names tend to
    /// differ.
    pub(crate) fn wrap(&self, text: &str, size: f64, room: f64, most_lines: usize) -> String {
        let text = printable(text);
        let parts: Vec<_> = math::parts(&text, self.has_math).map(|(_, source)| source).collect();
        let mut rest = &parts[..];
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let fitting_count = self.count_fitting(rest.iter().copied(), size, room);
            if fitting_count < rest.len() && lines.len() + 1 == most_lines {
                let room = room - self.width("…", size);
                let count = self.count_fitting(rest.iter().rev().copied(), size, room);
                lines.push(format!("…{}", rest[rest.len() - count..].concat()));
                break;
            }
            let (line, later) = rest.split_at(line_break(rest, fitting_count));
            lines.push(line.concat().trim_end().into());
            rest = later.strip_prefix(&[" "]).unwrap_or(later);
        }
        lines.join("\n")
    }

    /// How many of the `parts` fit the `room`. The first is always taken to fit.
    fn count_fitting<'a>(
        &self,
        parts: impl Iterator<Item = &'a str>,
        size: f64,
        room: f64,
    ) -> usize {
        let mut used_width = 0.0;
        let mut count = 0;
        for part in parts {
            used_width += self.width(part, size);
            if used_width > room + 1e-6 {
                break;
            }
            count += 1;
        }
        count.max(1)
    }
}

/// Where to end a line of which the first `fitting_count` parts have room: best between words, and
/// else after punctuation.
fn line_break(parts: &[&str], fitting_count: usize) -> usize {
    if matches!(parts.get(fitting_count), None | Some(&" ")) {
        return fitting_count;
    }
    for marks in [&[" ", "+"][..], &["-", ":", ",", "_", "/"]] {
        if let Some(index) = parts[..fitting_count].iter().rposition(|part| marks.contains(part)) {
            return index + 1;
        }
    }
    fitting_count
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn lines_break_between_words_and_after_a_plus() {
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
