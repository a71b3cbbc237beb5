//! A page being filled: a title and a legend from the top, notes from the bottom, and room between.

use plotters::style::text_anchor::HPos;

use super::area::Area;
use super::canvas::Canvas;
use super::font::{self, LEADING};
use super::{Colour, Picture, Point, Size, Swatch};

const POINTS_PER_MILLIMETRE: f64 = 72.0 / 25.4;

pub(super) struct Sheet {
    pub canvas: Canvas,
    /// The size of type for labels, in points.
    pub font: f64,
    /// The size of type for ticks, legends and notes.
    pub small: f64,
    /// What lines and markers are enlarged by, to match the type.
    pub weight: f64,
    pub width: f64,
    height: Option<f64>,
    /// The blank edge of the page.
    pub margin: f64,
    /// How far down the page is used.
    pub top: f64,
    notes: Vec<String>,
}

impl Sheet {
    pub fn new(size: Size) -> Sheet {
        let margin = 0.4 * size.font;
        Sheet {
            canvas: Canvas::default(),
            font: size.font,
            small: size.font * 0.875,
            weight: size.font / Size::SINGLE.font,
            width: size.width * POINTS_PER_MILLIMETRE,
            height: size.height.map(|height| height * POINTS_PER_MILLIMETRE),
            margin,
            top: margin,
            notes: Vec::new(),
        }
    }

    pub fn inner_width(&self) -> f64 {
        self.width - 2.0 * self.margin
    }

    /// The height that is left, if the page's is fixed.
    pub fn height_left(&self) -> Option<f64> {
        self.height.map(|height| height - self.top - self.notes_height() - self.margin)
    }

    pub fn title(&mut self, title: &str) {
        let size = self.font * 1.125;
        let lines = font::wrap(title, size, self.inner_width(), 3);
        let height = lines.len() as f64 * LEADING * size;
        let middle = (self.width / 2.0, self.top + height / 2.0);
        self.canvas.text(middle, &lines, size, Colour::BLACK, HPos::Center);
        self.top += height + 0.3 * size;
    }

    /// Adds a remark to the foot of the page.
    pub fn note(&mut self, note: &str) {
        self.notes.extend(font::wrap(note, self.small, self.inner_width(), 3));
    }

    /// Sets a legend above the data, where it covers none, in as few rows as fit.
    pub fn legend(&mut self, entries: &[(Swatch, String)]) {
        let (small, room) = (self.small, self.inner_width());
        let (space, gap) = (0.5 * small, 1.2 * small);
        let entries = entries.iter().map(|(swatch, label)| {
            let sample = small * if swatch.stroke.is_some() { 2.6 } else { 1.1 };
            (*swatch, sample, font::wrap(label, small, room - sample - space, 2))
        });
        let entries: Vec<(Swatch, f64, Vec<String>)> = entries.collect();
        // The widths of a column's samples, and of all of it.
        let measure = |column: &[(Swatch, f64, Vec<String>)]| {
            let sample = column.iter().map(|entry| entry.1).fold(0.0, f64::max);
            (sample, sample + space + font::widest(column.iter().flat_map(|e| &e.2), small))
        };
        let total = |rows| entries.chunks(rows).map(|c| measure(c).1 + gap).sum::<f64>() - gap;
        let Some(rows) = (1..=entries.len()).find(|&n| total(n) <= room || n == entries.len())
        else {
            return;
        };
        let (mut left, mut bottom) = ((self.width - total(rows)) / 2.0, self.top);
        for column in entries.chunks(rows) {
            let ((sample, width), mut top) = (measure(column), self.top);
            for (swatch, _, lines) in column {
                let height = (lines.len().max(1) as f64 * LEADING + 0.1) * small;
                let middle = top + height / 2.0;
                self.swatch((left + sample / 2.0, middle), sample, *swatch);
                self.canvas.text(
                    (left + sample + space, middle),
                    lines,
                    small,
                    Colour::BLACK,
                    HPos::Left,
                );
                top += height;
            }
            (left, bottom) = (left + width + gap, bottom.max(top));
        }
        self.top = bottom + 0.4 * small;
    }

    fn swatch(&mut self, (x, y): Point, length: f64, swatch: Swatch) {
        if let Some((colour, hatching)) = swatch.fill {
            let half = 0.5 * self.small;
            let area = Area::between((x - half, y - half), (x + half, y + half));
            self.canvas.fill(area, colour);
            self.canvas.hatch(area, hatching, self.weight);
        }
        if let Some(stroke) = swatch.stroke {
            let ends = [(x - length / 2.0, y), (x + length / 2.0, y)];
            self.canvas.line(&ends, stroke.scaled(self.weight));
        }
        if let Some(marker) = swatch.marker {
            self.canvas.marker((x, y), marker.scaled(self.weight * (3.0 / marker.radius).min(1.0)));
        }
    }

    fn notes_height(&self) -> f64 {
        self.notes.len() as f64 * LEADING * self.small
    }

    pub fn finish(mut self) -> Picture {
        let notes = self.notes_height();
        let height = self.height.unwrap_or(self.top + notes + self.margin);
        let at = (self.margin, height - self.margin - notes / 2.0);
        self.canvas.text(at, &self.notes, self.small, Colour(0x55, 0x55, 0x55), HPos::Left);
        self.canvas.finish(self.width, height)
    }
}
