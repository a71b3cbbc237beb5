//! Line charts and scatter plots.

use rustc_hash::FxHashSet;

use super::axes::Axes;
use super::data::Datum;
use super::legend::Swatch;
use super::overlay::Curve;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale};
use super::series::{PADDING, Series, unshown_note};
use super::spec::{Form, Look};
use super::{Chart, Marker, Point, Stroke};
use crate::error::Result;

/// Data that are less than this many points apart on the page cannot be told apart.
const RESOLUTION: f64 = 0.25;

/// The chart on a page that is `width` points wide.
pub(super) fn content<'a>(
    chart: &Chart,
    all: &'a mut [Series],
    width: f64,
) -> Result<PanelContent<'a>> {
    let (x_axis, y_axis) = (&chart.x_axis, &chart.y_axis);
    let mut unshown = 0;
    for series in all.iter_mut() {
        for datum in series.data.iter_mut().filter(|datum| !datum.value.is_nan()) {
            if !x_axis.can_show(datum.x) || !y_axis.can_show(datum.value) {
                *datum = Datum::new(datum.x, f64::NAN);
                unshown += 1;
            }
        }
        series.data.sort_by(|a, b| a.x.total_cmp(&b.x));
    }
    let data = || all.iter().flat_map(|series| &series.data);
    let given_xs = chart.overlay_points().map(|(x, _)| x);
    let xs = Extent::of(data().map(|datum| datum.x).chain(given_xs), x_axis);
    let x = Scale::fit(x_axis, xs, PADDING)?;
    let curves = chart.curves(&x, xs.is_some_and(|xs| xs.whole))?;
    let is_unshown = |&(x, y): &Point| !x_axis.can_show(x) || !y_axis.can_show(y);
    let notes = unshown_note(unshown + chart.overlay_points().filter(is_unshown).count());
    let heights = || data().filter(|datum| x_axis.admits(datum.x)).flat_map(Datum::heights);
    let own = Scale::fit(y_axis, Extent::of(heights(), y_axis), PADDING)?;
    let heights = heights().chain(curves.iter().flat_map(|curve| curve.heights(&own)));
    let y = Scale::fit(y_axis, Extent::of(heights, y_axis), PADDING)?;

    let swatches: Vec<_> =
        all.iter().map(|series| swatch(chart, series, all.len(), width)).collect();
    let entries =
        swatches.iter().zip(&*all).map(|(&swatch, series)| (swatch, series.label.clone()));
    let legend = entries.chain(curves.iter().map(Curve::entry)).collect();
    let draw_data = Box::new(move |plot: &mut Plot<'_>| {
        for (series, _) in all.iter().zip(&swatches).filter(|(_, swatch)| swatch.stroke.is_some()) {
            draw_band(plot, series);
        }
        for (index, (series, &swatch)) in all.iter().zip(&swatches).enumerate() {
            draw_series(plot, series, swatch, (index as f64 + 0.5) / all.len() as f64);
        }
        curves.iter().for_each(|curve| curve.draw(plot));
    });
    Ok(PanelContent { legend, axes: Axes::new(x, y), draw_data, notes })
}

/// How a series is drawn, among so many, on a page of this `width`.
fn swatch(chart: &Chart, series: &Series, among: usize, width: f64) -> Swatch {
    let count = series.data.len() as f64;
    let repeats = series.data.windows(2).any(|pair| pair[0].x == pair[1].x);
    let marker = Marker::new(series.style.shape, series.style.colour, 1.7);
    let stroke = Stroke::new(series.style.colour, 1.0).dash(series.style.dash);
    match series.look {
        Look::Points => marker.scaled(1.3).hollow().into(),
        _ if repeats || series.data.len() == 1 || chart.form == Form::Scatter => {
            marker.scaled((10.0 / count.sqrt()).clamp(0.6, 1.0)).into()
        }
        Look::Line => stroke.into(),
        Look::Usual if among == 1 && count > width / 6.0 => stroke.into(),
        Look::Usual => Swatch { fill: None, stroke: Some(stroke), marker: Some(marker) },
    }
}

/// The data in groups that are too close along the axis to be told apart.
fn clusters<'a>(x: &'a Scale, data: &'a [Datum]) -> impl Iterator<Item = &'a [Datum]> {
    let place = |datum: &Datum| (x.share(datum.x) * x.length / RESOLUTION).floor();
    data.chunk_by(move |a, b| place(a) == place(b))
}

fn draw_band(plot: &mut Plot<'_>, series: &Series) {
    for run in series.data.split(|datum| datum.band().is_none() || datum.value.is_nan()) {
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for cluster in clusters(plot.x, run) {
            let bands = cluster.iter().filter_map(Datum::band);
            let (low, high) = bands.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            lower.push((cluster[0].x, plot.y.or_below(low)));
            upper.push((cluster[0].x, plot.y.or_below(high)));
        }
        if lower.len() > 1 && lower != upper {
            plot.band(lower.into_iter().chain(upper.into_iter().rev()), series.style.colour);
        }
    }
}

/// Where a line is too crowded to mark every point, it is marked now and then, and the `phase`
/// keeps its markers from those of other lines.
fn draw_series(plot: &mut Plot<'_>, series: &Series, swatch: Swatch, phase: f64) {
    let (x, y) = (plot.x, plot.y);
    let point = |datum: &Datum| (datum.x, datum.value);
    let shown = series.data.iter().filter(|datum| (0.0..=1.0).contains(&x.share(datum.x)));
    let stride = if shown.count() as f64 > x.length / 5.0 { x.length / 8.0 } else { 0.0 };
    let mut next_marker = phase * stride - RESOLUTION;
    let marker = swatch.marker.unwrap_or(Marker::new(series.style.shape, series.style.colour, 1.7));
    // A marker that another all but hides would only swell the file.
    let mut taken = FxHashSet::default();
    let overlap = if series.data.len() > 5000 { marker.radius } else { RESOLUTION };
    let mut is_new = |place: [f64; 2]| taken.insert(place.map(|at| (at / overlap) as i32));
    for run in series.data.split(|datum| datum.value.is_nan()) {
        let stroke = swatch.stroke.filter(|_| clusters(x, run).nth(1).is_some());
        if let Some(stroke) = stroke {
            plot.line(clusters(x, run).flat_map(extremes).map(point), stroke);
        }
        let mut marked = Vec::new();
        for datum in run {
            let place = [x.share(datum.x) * x.length, y.share(datum.value) * y.length];
            let is_due = stroke.is_none() || swatch.marker.is_some() && place[0] >= next_marker;
            if !is_due || !plot.contains(point(datum)) || !is_new(place) {
                continue;
            }
            next_marker = place[0] + stride;
            if let Some((low, high)) = datum.band().filter(|_| stroke.is_none()) {
                let ends = [low, high].map(|end| (datum.x, y.or_below(end)));
                plot.error_bar(ends, marker.colour, marker.radius);
            }
            marked.push(point(datum));
        }
        plot.markers(marked, marker);
    }
}

/// The lowest and the highest of some data, in their order.
fn extremes(data: &[Datum]) -> impl Iterator<Item = &Datum> {
    let by_value = |a: &usize, b: &usize| data[*a].value.total_cmp(&data[*b].value);
    let ends = [(0..data.len()).min_by(by_value), (0..data.len()).max_by(by_value)];
    let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    first.into_iter().chain(last.filter(|_| last != first)).map(|index| &data[index])
}
