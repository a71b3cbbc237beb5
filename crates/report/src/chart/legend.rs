//! The legend, which stands above the data so that it covers none.

use plotters::prelude::ChartBuilder;
use plotters::style::text_anchor::HPos;

use super::font::{self, SMALL};
use super::plot::Plot;
use super::scale::Scale;
use super::svg::{self, Area, units};
use super::{Colour, Dash, Marker, Stroke, Typeface};

/// Between a swatch and its label, and between columns, in points.
const SPACE: f64 = 0.5 * SMALL;
const GAP: f64 = 1.2 * SMALL;

/// How a series looks, as shown beside its label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Swatch {
    /// A colour and its hatching.
    pub fill: Option<(Colour, Dash)>,
    pub stroke: Option<Stroke>,
    pub marker: Option<Marker>,
}

impl From<Colour> for Swatch {
    fn from(fill: Colour) -> Swatch {
        Swatch::hatched(fill, Dash::Solid)
    }
}

impl From<Stroke> for Swatch {
    fn from(stroke: Stroke) -> Swatch {
        Swatch { stroke: Some(stroke), ..Swatch::default() }
    }
}

impl From<Marker> for Swatch {
    fn from(marker: Marker) -> Swatch {
        Swatch { marker: Some(marker), ..Swatch::default() }
    }
}

impl Swatch {
    pub(super) fn hatched(colour: Colour, hatching: Dash) -> Swatch {
        Swatch { fill: Some((colour, hatching)), ..Swatch::default() }
    }

    pub(super) fn colour(self) -> Option<Colour> {
        let Swatch { fill, stroke, marker } = self;
        fill.map(|it| it.0).or(stroke.map(|it| it.colour)).or(marker.map(|it| it.colour))
    }

    fn width(self) -> f64 {
        SMALL * if self.stroke.is_some() { 2.6 } else { 1.1 }
    }

    fn draw(self, area: &Area) {
        let [x, y] = svg::size(area).map(|side| Scale::linear(-side / 2.0, side / 2.0));
        let mut plot = Plot::new(&mut ChartBuilder::on(area), &x, &y);
        if let Some((colour, hatching)) = self.fill {
            plot.bar([(-SMALL / 2.0, -SMALL / 2.0), (SMALL / 2.0, SMALL / 2.0)], colour, hatching);
        }
        if let Some(stroke) = self.stroke {
            plot.line([(x.low, 0.0), (x.high, 0.0)], stroke);
        }
        if let Some(marker) = self.marker {
            plot.markers([(0.0, 0.0)], Marker { radius: marker.radius.min(3.0), ..marker });
        }
    }
}

/// A swatch and its label.
pub(super) type LegendEntry = (Swatch, String);

/// Entries in columns. Plotters' own legend has one column, and lies over the data.
pub(super) struct Legend {
    entries: Vec<LegendEntry>,
    rows: usize,
    typeface: Typeface,
}

impl Legend {
    /// Sets the entries that have a label in as few rows as fit a `width`.
    pub fn new(entries: &[LegendEntry], typeface: &Typeface, width: f64) -> Legend {
        let mut entries = entries.to_vec();
        entries.retain(|(_, label)| !font::printable(label).is_empty());
        for (swatch, label) in &mut entries {
            *label = typeface.wrap(label, SMALL, width - swatch.width() - SPACE, 2);
        }
        let mut legend = Legend { entries, rows: 1, typeface: typeface.clone() };
        while legend.rows < legend.entries.len() && legend.width() > width {
            legend.rows += 1;
        }
        legend
    }

    fn width(&self) -> f64 {
        self.entries.chunks(self.rows).map(|column| self.widths(column).1).sum::<f64>() - GAP
    }

    pub fn height(&self) -> f64 {
        let height = |column: &[_]| column.iter().map(row_height).sum::<f64>() + 0.4 * SMALL;
        self.entries.chunks(self.rows).map(height).fold(0.0, f64::max)
    }

    pub fn draw(&self, area: &Area) {
        let spare = area.dim_in_pixel().0 as i32 - units(self.width());
        let mut later_columns = area.margin(0, 0, spare / 2, 0);
        for column in self.entries.chunks(self.rows) {
            let (swatch_width, width) = self.widths(column);
            let mut later_rows;
            (later_rows, later_columns) = later_columns.split_horizontally(units(width));
            for entry @ (swatch, label) in column {
                let row;
                (row, later_rows) = later_rows.split_vertically(units(row_height(entry)));
                let (left, right) = row.split_horizontally(units(swatch_width));
                swatch.draw(&left);
                let right = right.margin(0, 0, units(SPACE), 0);
                font::write(&right, label, SMALL, Colour::BLACK, HPos::Left);
            }
        }
    }

    /// The width of a column's swatches, and of all of it with the gap that follows.
    fn widths(&self, column: &[LegendEntry]) -> (f64, f64) {
        let swatches = column.iter().map(|(swatch, _)| swatch.width()).fold(0.0, f64::max);
        (
            swatches,
            swatches
                + SPACE
                + self.typeface.widest(column.iter().map(|(_, label)| label), SMALL)
                + GAP,
        )
    }
}

fn row_height((_, label): &LegendEntry) -> f64 {
    font::height(label, SMALL) + 0.1 * SMALL
}
