//! Charts of categories: bars, and points with their intervals.

use super::area::Area;
use super::chart::Form;
use super::data::Datum;
use super::frame::{Frame, Layout, Proportion, Ruling};
use super::plot::{MARGIN, Trace, note_unshown};
use super::scale::{Extent, Marks, Scale};
use super::sheet::Sheet;
use super::{Chart, Colour, Marker, Point, Stroke, Swatch, font, overlay};
use crate::error::{Error, Result};
use crate::text;

/// The most bars that are turned on their side to make room for their names.
const MOST_SIDEWAYS: usize = 60;

/// The share of a category's room that its bars fill.
const FILLED: f64 = 0.78;

pub(super) fn draw(
    sheet: &mut Sheet,
    chart: &Chart,
    names: &[String],
    traces: &[Trace],
) -> Result<()> {
    traces.iter().try_for_each(|trace| refuse_repeats(trace, names))?;
    let is_bars = chart.form == Form::Bars;
    let axis = &chart.y_axis;
    let data = || traces.iter().flat_map(|trace| &trace.data);
    note_unshown(sheet, data().filter(|datum| axis.log && datum.value <= 0.0).count());

    let slot = 0.8 * sheet.inner_width() / names.len() as f64;
    let fit_upright = font::widest(names.iter().flat_map(|n| n.split(' ')), sheet.small)
        < slot - sheet.small
        && font::widest(names, sheet.small) < 1.6 * slot;
    let sideways = !is_bars || !fit_upright && names.len() * traces.len() <= MOST_SIDEWAYS;
    let room =
        if fit_upright && !sideways { slot - sheet.small } else { 0.42 * sheet.inner_width() };
    let lines: Vec<_> = names.iter().map(|name| font::wrap(name, sheet.small, room, 3)).collect();
    let deepest = lines.iter().map(Vec::len).max().unwrap_or(1) as f64;
    let margin = if names.len() < 3 && !sideways { 1.0 } else { 0.6 };
    let (first, last) = (-margin, names.len() as f64 - 1.0 + margin);
    // Sideways, the first category is at the top.
    let (low, high) = if sideways { (last, first) } else { (first, last) };
    let categories = Scale::linear(low, high, Marks::Names(lines));

    let curves = chart.curves(&categories, false)?;
    let levels = curves.iter().flat_map(|curve| &curve.points).map(|&(_, level)| level);
    let heights = data().flat_map(Datum::heights).chain(levels);
    let values = match is_bars {
        true => chart.scale_from_zero(heights)?,
        false => Scale::fit(axis, Extent::of(heights, axis), 2.0 * MARGIN)?,
    };
    let entries = traces.iter().map(|trace| (swatch(trace, is_bars), trace.label.clone()));
    sheet.legend(&overlay::legend(entries, &curves));

    let (x, y) = (chart.x_axis.side(categories, &chart.x), axis.side(values, chart.quantity()));
    let layout = if sideways {
        let row = (deepest * font::LEADING + 0.5).max(0.9 * traces.len() as f64) * sheet.small;
        let proportion = Proportion::Height((row * (last - first)).max(5.0 * sheet.font));
        Layout { x: y, y: x, colour_bar: None, proportion, ruling: Ruling::Columns }
    } else {
        Layout { x, y, colour_bar: None, proportion: Proportion::Landscape, ruling: Ruling::Rows }
    };
    let groups =
        Groups { frame: layout.draw(sheet)?, sideways, width: FILLED / traces.len() as f64 };
    if !is_bars && traces.len() > 1 {
        // Without rules, a point could be taken for one of the next category.
        for between in (1..names.len()).map(|index| index as f64 - 0.5) {
            let ends =
                [groups.frame.x.low, groups.frame.x.high].map(|x| groups.place((between, x)));
            groups.frame.line(sheet, &ends, Stroke::new(Colour::GREY, 0.3));
        }
    }
    for (index, trace) in traces.iter().enumerate() {
        for datum in trace.data.iter().filter(|datum| axis.can_show(datum.value)) {
            let middle = datum.x - FILLED / 2.0 + (index as f64 + 0.5) * groups.width;
            groups.draw(sheet, middle, datum, swatch(trace, is_bars));
        }
    }
    curves.iter().for_each(|curve| curve.draw(sheet, &groups.frame, |at| groups.place(at)));
    Ok(())
}

fn swatch(trace: &Trace, is_bar: bool) -> Swatch {
    match is_bar {
        true => Swatch {
            fill: Some((trace.style.colour, trace.style.dash)),
            stroke: None,
            marker: None,
        },
        false => Marker::new(trace.style.shape, trace.style.colour, 2.0).into(),
    }
}

fn refuse_repeats(trace: &Trace, names: &[String]) -> Result<()> {
    let mut seen = vec![false; names.len()];
    match trace.data.iter().find(|datum| std::mem::replace(&mut seen[datum.x as usize], true)) {
        Some(datum) => {
            let name = text::excerpt(&names[datum.x as usize]);
            Err(Error::new(format!("several rows give a value for `{name}`"))
                .fix("keep one with a filter, part them with series, or set combine = \"mean\""))
        }
        None => Ok(()),
    }
}

struct Groups {
    frame: Frame,
    sideways: bool,
    /// Of one bar, in categories.
    width: f64,
}

impl Groups {
    fn place(&self, (category, value): Point) -> Point {
        self.frame.place(if self.sideways { (value, category) } else { (category, value) })
    }

    fn draw(&self, sheet: &mut Sheet, middle: f64, datum: &Datum, swatch: Swatch) {
        let Frame { area, x, y } = &self.frame;
        let values = if self.sideways { x } else { y };
        let mut cap = 1.6 * sheet.weight;
        if let Some((colour, hatching)) = swatch.fill {
            let foot = self.place((middle - self.width / 2.0, values.or_below(0.0)));
            let head = self.place((middle + self.width / 2.0, datum.value));
            let bar = Area::between(area.confine(foot), area.confine(head));
            let thickness = if self.sideways { bar.height() } else { bar.width() };
            sheet.canvas.fill(bar, colour);
            if thickness > 2.5 * sheet.weight {
                sheet.canvas.hatch(bar, hatching, sheet.weight);
            }
            cap = cap.min(thickness / 3.0);
        }
        if let Some((low, high)) = datum.band() {
            let ends = [low, high].map(|end| self.place((middle, values.or_below(end))));
            let colour = swatch.marker.map_or(Colour::BLACK, |marker| marker.colour);
            self.frame.error_bar(sheet, ends, colour, cap);
        }
        let at = self.place((middle, datum.value));
        if let Some(marker) = swatch.marker.filter(|_| area.contains(at)) {
            sheet.canvas.marker(at, marker.scaled(sheet.weight));
        }
    }
}
