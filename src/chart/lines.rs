//! Line charts and scatter plots.

use rustc_hash::FxHashSet;

use super::chart::{Form, Look};
use super::data::Datum;
use super::frame::{Frame, Layout, Proportion, Ruling};
use super::plot::{MARGIN, Trace, note_unshown};
use super::scale::{Extent, Scale};
use super::sheet::Sheet;
use super::{Chart, Marker, Point, Stroke, Swatch, overlay};
use crate::error::Result;

/// Points that are closer than this across the page cannot be told apart.
const GRAIN: f64 = 0.25;

pub(super) fn draw(sheet: &mut Sheet, chart: &Chart, mut traces: Vec<Trace>) -> Result<()> {
    let (x_axis, y_axis) = (&chart.x_axis, &chart.y_axis);
    let mut unshown = 0;
    for trace in &mut traces {
        for datum in trace.data.iter_mut().filter(|datum| !datum.value.is_nan()) {
            if !x_axis.can_show(datum.x) || !y_axis.can_show(datum.value) {
                *datum = Datum::new(datum.x, f64::NAN);
                unshown += 1;
            }
        }
        trace.data.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    let data = || traces.iter().flat_map(|trace| &trace.data);
    let given_xs = chart.overlay_points().map(|(x, _)| x);
    let xs = Extent::of(data().map(|datum| datum.x).chain(given_xs), x_axis);
    let x = Scale::fit(x_axis, xs, MARGIN)?;
    let curves = chart.curves(&x, xs.is_some_and(|xs| xs.whole))?;
    let is_unshown = |&(x, y): &Point| !x_axis.can_show(x) || !y_axis.can_show(y);
    note_unshown(sheet, unshown + chart.overlay_points().filter(is_unshown).count());
    let heights = || data().filter(|datum| x_axis.admits(datum.x)).flat_map(Datum::heights);
    let own = Scale::fit(y_axis, Extent::of(heights(), y_axis), MARGIN)?;
    let heights = heights().chain(curves.iter().flat_map(|curve| curve.heights(&own)));
    let y = Scale::fit(y_axis, Extent::of(heights, y_axis), MARGIN)?;

    let room = sheet.width / sheet.weight;
    let swatches: Vec<Swatch> =
        traces.iter().map(|t| swatch(chart, t, traces.len(), room)).collect();
    let labels = traces.iter().map(|trace| trace.label.clone());
    sheet.legend(&overlay::legend(swatches.iter().copied().zip(labels), &curves));
    let (x, y) = (x_axis.side(x, &chart.x), y_axis.side(y, chart.quantity()));
    let layout =
        Layout { x, y, colour_bar: None, proportion: Proportion::Landscape, ruling: Ruling::Rows };
    let frame = layout.draw(sheet)?;
    for (trace, swatch) in traces.iter().zip(&swatches) {
        if swatch.stroke.is_some() {
            draw_band(sheet, &frame, trace);
        }
    }
    for (index, (trace, &swatch)) in traces.iter().zip(&swatches).enumerate() {
        draw_trace(sheet, &frame, trace, swatch, (index as f64 + 0.5) / traces.len() as f64);
    }
    curves.iter().for_each(|curve| curve.draw(sheet, &frame, |point| frame.place(point)));
    Ok(())
}

/// How a trace is drawn, among so many, on a page of this `width`.
fn swatch(chart: &Chart, trace: &Trace, traces: usize, width: f64) -> Swatch {
    let count = trace.data.len() as f64;
    let repeats = trace.data.windows(2).any(|pair| pair[0].x == pair[1].x);
    let marker = Marker::new(trace.style.shape, trace.style.colour, 1.7);
    let stroke = Stroke::new(trace.style.colour, 1.0).dash(trace.style.dash);
    match trace.look {
        Look::Points => marker.scaled(1.3).hollow().into(),
        _ if repeats || trace.data.len() == 1 || chart.form == Form::Scatter => {
            marker.scaled((10.0 / count.sqrt()).clamp(0.6, 1.0)).into()
        }
        Look::Line => stroke.into(),
        Look::Usual if traces == 1 && count > width / 6.0 => stroke.into(),
        Look::Usual => Swatch { fill: None, stroke: Some(stroke), marker: Some(marker) },
    }
}

/// The data in groups that share a place across the page.
fn grains<'a>(frame: &'a Frame, data: &'a [Datum]) -> impl Iterator<Item = &'a [Datum]> {
    let grain = |datum: &Datum| (frame.x.share(datum.x) * frame.area.width() / GRAIN).floor();
    data.chunk_by(move |a, b| grain(a) == grain(b))
}

fn draw_band(sheet: &mut Sheet, frame: &Frame, trace: &Trace) {
    for run in trace.data.split(|datum| datum.band().is_none() || datum.value.is_nan()) {
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for grain in grains(frame, run) {
            let bands = grain.iter().filter_map(Datum::band);
            let (low, high) = bands.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            lower.push(frame.place((grain[0].x, frame.y.or_below(low))));
            upper.push(frame.place((grain[0].x, frame.y.or_below(high))));
        }
        if lower.len() > 1 && lower != upper {
            lower.extend(upper.into_iter().rev());
            sheet.canvas.polygon(&frame.area.clip_polygon(lower), trace.style.colour, 0.22);
        }
    }
}

/// Where a line is too crowded to mark every point, it is marked now and then, and the `phase`
/// keeps its markers from those of other lines.
fn draw_trace(sheet: &mut Sheet, frame: &Frame, trace: &Trace, swatch: Swatch, phase: f64) {
    let place = |datum: &Datum| frame.place((datum.x, datum.value));
    let shown = trace.data.iter().filter(|datum| (0.0..=1.0).contains(&frame.x.share(datum.x)));
    let crowded = shown.count() as f64 > frame.area.width() / (5.0 * sheet.weight);
    let stride = if crowded { frame.area.width() / 8.0 } else { 0.0 };
    let mut next_marker = frame.area.left + phase * stride - GRAIN;
    let lone_marker = Marker::new(trace.style.shape, trace.style.colour, 1.7);
    let marker = swatch.marker.unwrap_or(lone_marker).scaled(sheet.weight);
    // A marker that another all but hides would only swell the file.
    let mut taken = FxHashSet::default();
    let overlap = if trace.data.len() > 5000 { marker.radius } else { GRAIN };
    let mut is_new = |(x, y): Point| taken.insert([x, y].map(|at| (at / overlap) as i32));
    for run in trace.data.split(|datum| datum.value.is_nan()) {
        let stroke = swatch.stroke.filter(|_| grains(frame, run).nth(1).is_some());
        if let Some(stroke) = stroke {
            let places: Vec<Point> = grains(frame, run).flat_map(extremes).map(place).collect();
            frame.line(sheet, &places, stroke);
        }
        for datum in run {
            let at = place(datum);
            let is_due = stroke.is_none() || swatch.marker.is_some() && at.0 >= next_marker;
            if !is_due || !frame.area.contains(at) || !is_new(at) {
                continue;
            }
            next_marker = at.0 + stride;
            if let Some((low, high)) = datum.band().filter(|_| stroke.is_none()) {
                let ends = [low, high].map(|end| frame.place((datum.x, frame.y.or_below(end))));
                frame.error_bar(sheet, ends, marker.colour, marker.radius);
            }
            sheet.canvas.marker(at, marker);
        }
    }
}

/// The lowest and the highest of some data, in their order.
fn extremes(data: &[Datum]) -> impl Iterator<Item = &Datum> {
    let by_value = |a: &usize, b: &usize| data[*a].value.total_cmp(&data[*b].value);
    let ends = [(0..data.len()).min_by(by_value), (0..data.len()).max_by(by_value)];
    let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    first.into_iter().chain(last.filter(|_| last != first)).map(|index| &data[index])
}
