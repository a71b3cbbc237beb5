//! Heat maps.

use plotters::style::text_anchor::HPos;

use super::data::{Datum, Detail};
use super::frame::{Layout, Proportion, Ruling};
use super::plot::note_unshown;
use super::scale::{Extent, Marks, Scale};
use super::sheet::Sheet;
use super::{Chart, Colour, Dash, Marker, Point, Shape, Stroke, Swatch, cells, font};
use crate::error::{Error, Result};
use crate::text;

const MAX_CELLS: f64 = 16e6;
const MARKED: Colour = Colour(0xD9, 0xD9, 0xD9);

/// Equally spaced whole numbers, such as the columns of a map.
struct Lattice {
    first: f64,
    step: f64,
    count: f64,
}

impl Lattice {
    /// The coarsest that holds all of the `values` of the `column`.
    fn through(values: impl Iterator<Item = f64> + Clone, column: &str) -> Result<Lattice> {
        if let Some(value) = values.clone().find(|x| x.fract() != 0.0 || x.abs() > 1e15) {
            return Err(Error::new(format!("a heat map's cell cannot be at {column} = {value}"))
                .fix("place cells by whole numbers, as in round(10 * rate)"));
        }
        let first = values.clone().fold(f64::MAX, f64::min);
        let offsets = values.map(|value| (value - first) as u64);
        let (step, last) = offsets.fold((0, 0), |(step, last), n| (gcd(n, step), n.max(last)));
        Ok(Lattice { first, step: step.max(1) as f64, count: (last / step.max(1) + 1) as f64 })
    }

    fn index(&self, value: f64) -> usize {
        ((value - self.first) / self.step) as usize
    }

    fn scale(&self) -> Scale {
        let Lattice { first, step, count } = *self;
        let last = first + (count - 1.0) * step;
        Scale::linear(first - step / 2.0, last + step / 2.0, Marks::Cells { first, last, step })
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub(super) fn draw(sheet: &mut Sheet, chart: &Chart, y_column: &str, data: &[Datum]) -> Result<()> {
    let cells = data.iter().filter_map(|datum| match datum.detail {
        Detail::Cell { y, marked } => Some(((datum.x, y), datum.value, marked)),
        _ => None,
    });
    let columns = Lattice::through(cells.clone().map(|((x, _), ..)| x), &chart.x)?;
    let rows = Lattice::through(cells.clone().map(|((_, y), ..)| y), y_column)?;
    if columns.count * rows.count > MAX_CELLS {
        let [columns, rows, limit] = [columns.count, rows.count, MAX_CELLS].map(text::grouped);
        return Err(Error::new(format!(
            "a heat map has at most {limit} cells, not {columns} by {rows}"
        ))
        .fix("keep fewer rows with a filter"));
    }
    let axis = &chart.value_axis;
    let values = cells.clone().filter(|(.., marked)| !marked).map(|(_, value, _)| value);
    let scale = Scale::fit(axis, Extent::of(values.clone(), axis), 0.0)?;
    note_unshown(sheet, values.clone().filter(|&value| axis.log && value <= 0.0).count());
    let beyond = values.filter(|&value| axis.can_show(value) && !axis.admits(value)).count();
    if beyond > 0 {
        let values = text::counted(beyond as u64, "value");
        sheet.note(&format!("Beyond the colour bar, and coloured as its ends: {values}."));
    }

    let size = (columns.count as usize, rows.count as usize);
    let mut colours = vec![None; size.0 * size.1];
    for ((x, y), value, marked) in cells.clone() {
        let colour = match marked {
            true => MARKED,
            false if axis.can_show(value) => Colour::ramp(scale.share(value)),
            false => Colour::WHITE,
        };
        if colours[rows.index(y) * size.0 + columns.index(x)].replace(colour).is_some() {
            let cell = format!("{} = {x}, {y_column} = {y}", chart.x);
            return Err(Error::new(format!("several rows give a value for the cell at {cell}"))
                .fix("keep one with a filter, or set combine = \"mean\""));
        }
    }

    let mut marks = cells.clone().filter(|(.., marked)| *marked).map(|(at, ..)| at).peekable();
    let cross =
        Some(Marker::new(Shape::Cross, Colour::GREY, 1.6)).filter(|_| size.0.max(size.1) <= 32);
    if let Some((_, label)) = chart.mark.as_ref().filter(|_| marks.peek().is_some()) {
        let swatch = Swatch { fill: Some((MARKED, Dash::Solid)), stroke: None, marker: cross };
        sheet.legend(&[(swatch, label.clone())]);
    }
    // Cells are square unless the map would be a sliver.
    let (across, up) = (columns.count.max(rows.count / 6.0), rows.count.max(columns.count / 6.0));
    let layout = Layout {
        x: chart.x_axis.side(columns.scale(), &chart.x),
        y: chart.y_axis.side(rows.scale(), y_column),
        colour_bar: Some(axis.side(scale, chart.quantity())),
        proportion: Proportion::Units { across, up, largest: 40.0 * sheet.weight },
        ruling: Ruling::Axes,
    };
    let frame = layout.draw(sheet)?;
    let colour =
        |column: usize, row: usize| colours[row * size.0 + column].unwrap_or(Colour::WHITE);
    cells::draw(&mut sheet.canvas, frame.area, size, colour);
    let cell = (frame.area.width() / columns.count).min(frame.area.height() / rows.count);
    if cell >= 2.0 * sheet.small {
        let numbered = cells.filter(|&(_, value, marked)| !marked && !value.is_nan());
        let ink = |(x, y)| colour(columns.index(x), rows.index(y)).ink();
        write_values(sheet, cell, numbered.map(|(at, value, _)| (frame.place(at), value, ink(at))));
    }
    if let Some(cross) = cross {
        let cross = cross.scaled(sheet.weight.min(cell / 7.0));
        marks.for_each(|at| sheet.canvas.marker(frame.place(at), cross));
    }
    sheet.canvas.line(&frame.area.outline(), Stroke::new(Colour::BLACK, 0.5 * sheet.weight));
    Ok(())
}

/// Writes each value in its cell, if all can be read there.
fn write_values(sheet: &mut Sheet, cell: f64, values: impl Iterator<Item = (Point, f64, Colour)>) {
    let values: Vec<_> = values.map(|(at, value, ink)| (at, brief(value), ink)).collect();
    let widest = font::widest(values.iter().map(|(_, text, _)| text), 1.0);
    let size = sheet.small.min(0.85 * cell / widest);
    for (at, text, ink) in values.into_iter().filter(|_| size >= 0.75 * sheet.small) {
        sheet.canvas.text(at, &[text], size, ink, HPos::Center);
    }
}

/// Only a whole number is spelt as one, so that a share near 0 or 1 does not pass for it.
fn brief(value: f64) -> String {
    let spelt = match value.abs() {
        size if size.fract() == 0.0 => format!("{value}"),
        ..0.001 => format!("{value:.0e}"),
        0.9995..1.0 if value > 0.0 => ">.999".into(),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        _ => format!("{value:.1}"),
    };
    spelt.replace('-', "−")
}
