//! Heat maps.

use plotters::prelude::Rectangle;

use super::axes::{Aspect, Axes, AxisStyle};
use super::data::{Datum, Detail};
use super::font::{self, SMALL};
use super::legend::Swatch;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale, TickValues};
use super::series::unshown_note;
use super::{Axis, Chart, Colour, Marker, MarkerShape, Point, Stroke, cells};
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

    fn scale(&self, axis: &Axis) -> Scale {
        let Lattice { first, step, count } = *self;
        let last = first + (count - 1.0) * step;
        let cells = TickValues::Cells { first, last, step };
        Scale::fixed(axis, first - step / 2.0, last + step / 2.0, cells)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The place and the value of each cell, and whether it is marked.
fn cells_of(data: &[Datum]) -> impl Iterator<Item = (Point, f64, bool)> + Clone {
    data.iter().filter_map(|datum| match datum.detail {
        Detail::Cell { y, marked } => Some(((datum.x, y), datum.value, marked)),
        _ => None,
    })
}

pub(super) fn content(chart: &Chart, y_name: &str, data: Vec<Datum>) -> Result<PanelContent> {
    let cells = cells_of(&data);
    let columns = Lattice::through(cells.clone().map(|((x, _), ..)| x), &chart.x)?;
    let rows = Lattice::through(cells.clone().map(|((_, y), ..)| y), y_name)?;
    if columns.count * rows.count > MAX_CELLS {
        let [columns, rows, limit] = [columns.count, rows.count, MAX_CELLS].map(text::grouped);
        let cause = format!("a heat map has at most {limit} cells, not {columns} by {rows}");
        return Err(Error::new(cause).fix("keep fewer rows with a filter"));
    }
    let axis = &chart.value_axis;
    let values = cells.clone().filter(|(.., marked)| !marked).map(|(_, value, _)| value);
    let scale = Scale::fit(axis, Extent::of(values.clone(), axis), 0.0)?;
    let mut notes = unshown_note(values.clone().filter(|&value| axis.log && value <= 0.0).count());
    let beyond = values.filter(|&value| axis.can_show(value) && !axis.admits(value)).count();
    if beyond > 0 {
        let values = text::counted(beyond as u64, "value");
        notes.push(format!("Beyond the colour bar, and coloured as its ends: {values}."));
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
            let cell = format!("{} = {x}, {y_name} = {y}", chart.x);
            return Err(Error::new(format!("several rows give a value for the cell at {cell}"))
                .fix("keep one with a filter, or set combine = \"mean\""));
        }
    }

    let marks: Vec<_> = cells.filter(|(.., marked)| *marked).map(|(at, ..)| at).collect();
    let cross =
        (size.0.max(size.1) <= 32).then_some(Marker::new(MarkerShape::Cross, Colour::GREY, 1.6));
    let label = chart.mark.iter().filter(|_| !marks.is_empty()).map(|(_, label)| label.clone());
    let legend = label.map(|label| (Swatch { marker: cross, ..MARKED.into() }, label)).collect();
    // Cells are square unless the map would be a sliver.
    let (across, up) = (columns.count.max(rows.count / 6.0), rows.count.max(columns.count / 6.0));
    let axes = Axes {
        colour_bar: Some(scale),
        aspect: Aspect::Squares { across, up, largest: 40.0 },
        style: AxisStyle::Lines,
        ..Axes::new(columns.scale(&chart.x_axis), rows.scale(&chart.y_axis))
    };
    let content = PanelContent::new(axes, notes, move |plot| {
        let colour = |x: usize, y: usize| colours[y * size.0 + x].unwrap_or(Colour::WHITE);
        cells::draw(&plot.area(plot.corners()), size, colour);
        let cell = (plot.x.length / columns.count).min(plot.y.length / rows.count);
        if cell >= 2.0 * SMALL {
            let numbered = cells_of(&data).filter(|&(_, value, marked)| !marked && !value.is_nan());
            let text_colour = |(x, y)| colour(columns.index(x), rows.index(y)).text_colour();
            let values = numbered.map(|(at, value, _)| (at, brief(value), text_colour(at)));
            write_values(plot, cell, values.collect());
        }
        if let Some(cross) = cross {
            plot.markers(marks.iter().copied(), cross.scaled((cell / 7.0).min(1.0)));
        }
        plot.draw([Rectangle::new(plot.corners(), Stroke::new(Colour::BLACK, 0.5))]);
    });
    Ok(PanelContent { legend, ..content })
}

/// Writes each value in its cell, if all can be read there.
fn write_values(plot: &mut Plot<'_>, cell: f64, values: Vec<(Point, String, Colour)>) {
    let widest = font::widest(values.iter().map(|(_, text, _)| text), 1.0);
    let size = SMALL.min(0.85 * cell / widest);
    for (at, text, colour) in values.into_iter().filter(|_| size >= 0.75 * SMALL) {
        plot.text(at, 0.0, &text, size, colour);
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
