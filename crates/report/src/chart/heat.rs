//! Heat maps.

use knightlab_base::{Error, Result, text};
use plotters::prelude::Rectangle;
use rustc_hash::FxHashSet;

use super::axes::{Aspect, Axes, AxisStyle};
use super::data::{Datum, Detail};
use super::font::SMALL;
use super::legend::Swatch;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale, TickValues};
use super::series::unshown_note;
use super::{Axis, Chart, Colour, Marker, MarkerShape, Point, Stroke, cells};
use crate::math;

const MAX_CELLS: f64 = 16e6;
const MARKED: Colour = Colour(0xD9, 0xD9, 0xD9);

/// Whole numbers that would leave more empty places than this for each one used are put side by side.
const MOST_GAPS: f64 = 3.0;

/// The columns of a map, or its rows, at equally spaced places on an axis.
struct Lattice {
    first: f64,
    step: f64,
    count: f64,
    /// The value at each of the places 0, 1, 2 and so on, unless a value is its own place.
    listed: Option<Vec<f64>>,
}

impl Lattice {
    /// The coarsest that holds all of the `values`.
    fn through(values: impl Iterator<Item = f64>) -> Lattice {
        // The low bits of a whole real are all zero, which suits the hash badly.
        let mut seen = FxHashSet::default();
        let mut values: Vec<_> =
            values.filter(|value| seen.insert(value.to_bits().swap_bytes())).collect();
        values.sort_by(f64::total_cmp);
        let first = values.first().copied().unwrap_or(0.0);
        let used = values.len() as f64;
        if values.iter().all(|value| value.fract() == 0.0 && value.abs() < 1e15) {
            let offsets = values.iter().map(|value| (value - first) as u64);
            let (step, last) = offsets.fold((0, 0), |(step, _), n| (gcd(n, step), n));
            let count = (last / step.max(1) + 1) as f64;
            if count <= (MOST_GAPS + 1.0) * used {
                return Lattice { first, step: step.max(1) as f64, count, listed: None };
            }
        }
        Lattice { first: 0.0, step: 1.0, count: used.max(1.0), listed: Some(values) }
    }

    fn place(&self, value: f64) -> f64 {
        self.listed.as_ref().map_or(value, |values| values.partition_point(|&it| it < value) as f64)
    }

    fn index(&self, value: f64) -> usize {
        ((self.place(value) - self.first) / self.step) as usize
    }

    fn scale(&self, axis: &Axis) -> Scale {
        let Lattice { first, step, count, .. } = *self;
        let last = first + (count - 1.0) * step;
        let name = |value: &f64| {
            if value.abs() >= BEYOND_WHOLE {
                return math::with_power(&format!("{value:.5e}"));
            }
            let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(*value);
            if value.fract() == 0.0 { value } else { &rounded }.to_string().replace('-', "−")
        };
        let ticks = match &self.listed {
            Some(values) => TickValues::Names(values.iter().map(name).collect()),
            None => TickValues::Cells { first, last, step },
        };
        Scale::fixed(axis, first - step / 2.0, last + step / 2.0, ticks)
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
    let columns = Lattice::through(cells.clone().map(|((x, _), ..)| x));
    let rows = Lattice::through(cells.clone().map(|((_, y), ..)| y));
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

    let marks: Vec<_> = cells
        .filter(|(.., marked)| *marked)
        .map(|((x, y), ..)| (columns.place(x), rows.place(y)))
        .collect();
    let cross =
        (size.0.max(size.1) <= 32).then_some(Marker::new(MarkerShape::Cross, Colour::GREY, 1.6));
    let label = chart.mark.iter().filter(|_| !marks.is_empty()).map(|(_, label)| label.clone());
    let legend = label.map(|label| (Swatch { marker: cross, ..MARKED.into() }, label)).collect();
    // Cells are square unless the map would be a sliver.
    let across = columns.count.max(rows.count / 6.0);
    let up = rows.count.max(columns.count / 6.0);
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
            let values = numbered.map(|(at, value, _)| {
                ((columns.place(at.0), rows.place(at.1)), brief(value), text_colour(at))
            });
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
    let widest = plot.x.typeface.widest(values.iter().map(|(_, text, _)| text), 1.0);
    let size = SMALL.min(0.85 * cell / widest);
    for (at, text, colour) in values.into_iter().filter(|_| size >= 0.68 * SMALL) {
        plot.text(at, 0.0, &text, size, colour);
    }
}

/// From here up, a real that looks whole may have been rounded.
const BEYOND_WHOLE: f64 = 1e12;

/// Only a whole number is spelt as one, so that a share near 0 or 1 does not pass for it.
fn brief(value: f64) -> String {
    let spelt = match value.abs() {
        BEYOND_WHOLE.. => return math::with_power(&format!("{value:.2e}")),
        size if size.fract() == 0.0 => format!("{value}"),
        ..0.001 => format!("{value:.0e}"),
        0.9995..1.0 if value > 0.0 => ">.999".into(),
        ..1.0 => format!("{value:.3}"),
        ..10.0 => format!("{value:.2}"),
        _ => format!("{value:.1}"),
    };
    spelt.replace('-', "−")
}
