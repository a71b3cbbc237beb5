//! Line charts and scatter plots.

use knightlab_base::Result;
use rustc_hash::FxHashSet;

use super::axes::Axes;
use super::data::Datum;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale};
use super::series::{PADDING, Series, unshown_note};
use super::whiskers::{self, Pen};
use super::{Band, Chart, Point, zeros};

/// Data that are less than this many points apart on the page cannot be told apart.
const RESOLUTION: f64 = 0.25;

/// Whiskers on a line are at least this many points apart, or they would merge into a block.
const WHISKER_ROOM: f64 = 2.0;

/// The data of each series are in the order of x.
pub(super) fn content(chart: &Chart, mut all: Vec<Series>) -> Result<PanelContent> {
    let x_axis = &chart.x_axis;
    let y_axis = &chart.y_axis;
    let is_unshown = |&(x, y): &Point| !x_axis.can_show(x) || !y_axis.can_show(y);
    let mut unshown = chart.overlay_points().filter(is_unshown).count();
    let mut all_zeros = Vec::new();
    for Series { data, marker, .. } in &mut all {
        for datum in
            data.iter_mut().filter(|it| !it.value.is_nan() && is_unshown(&(it.x, it.value)))
        {
            if x_axis.can_show(datum.x) && y_axis.limits(datum) {
                all_zeros.push((*datum, marker.colour))
            } else {
                unshown += 1
            }
            *datum = Datum::new(datum.x, f64::NAN);
        }
    }
    let data = || all.iter().flat_map(|series| &series.data);
    let given_xs = chart.overlay_points().map(|(x, _)| x);
    let xs = Extent::of(data().map(|datum| datum.x).chain(given_xs), x_axis);
    let x = Scale::fit(x_axis, xs, PADDING)?;
    let curves = chart.curves(&x, xs.is_some_and(|xs| xs.whole))?;
    let is_shown = |datum: &&Datum| x_axis.admits(datum.x);
    let limits = || all_zeros.iter().map(|(zero, _)| zero).filter(is_shown);
    let mut heights: Vec<_> =
        data().filter(is_shown).chain(limits()).flat_map(Datum::heights).collect();
    heights.extend(zeros::room(limits(), &heights));
    heights.extend(whiskers::room(data().filter(is_shown), &heights, y_axis));
    let own = Scale::fit(y_axis, Extent::of(heights.iter().copied(), y_axis), PADDING)?;
    heights.extend(curves.iter().flat_map(|curve| curve.heights(&own)));
    let y = Scale::fit(y_axis, Extent::of(heights, y_axis), PADDING)?;
    let mut notes = unshown_note(unshown);
    notes.extend(zeros::note(limits()));
    notes.extend(whiskers::note(data().filter(is_shown).chain(limits())));
    let content = PanelContent::new(Axes::new(x, y), notes, move |plot| {
        for s in all.iter().filter(|series| series.swatch.stroke.is_some()) {
            draw_band(plot, s);
        }
        for series in &all {
            draw_series(plot, series);
        }
        let x = plot.x;
        let y = plot.y;
        let mut taken = FxHashSet::default();
        // Arrows that touch would merge into a bar.
        let mut is_apart = |zero: &Datum, colour| {
            taken.insert(((x.share(zero.x) * x.length / 3.5) as i32, colour))
        };
        for (zero, colour) in all_zeros.iter().filter(|(zero, colour)| is_apart(zero, *colour)) {
            zeros::draw(plot, zero, y, *colour, |value| (zero.x, value));
        }
    });
    Ok(content.with_overlays(curves))
}

/// The data in groups that are too close along the axis to be told apart.
fn clusters<'a>(x: &'a Scale, data: &'a [Datum]) -> impl Iterator<Item = &'a [Datum]> {
    let place = |datum: &Datum| (x.share(datum.x) * x.length / RESOLUTION).floor();
    data.chunk_by(move |a, b| place(a) == place(b))
}

/// Shades the intervals of a line. Those that are open, and any that stands alone, get whiskers.
fn draw_band(plot: &mut Plot<'_>, series: &Series) {
    let x = plot.x;
    let y = plot.y;
    let closed = |datum: &Datum| datum.band()?.closed().filter(|_| !datum.value.is_nan());
    let mut unshaded: Vec<_> = series.data.iter().filter(|datum| datum.is_open()).collect();
    for run in series.data.split(|datum| closed(datum).is_none()) {
        let mut lower = Vec::new();
        let mut upper = Vec::new();
        for cluster in clusters(x, run) {
            let bands = cluster.iter().filter_map(closed);
            let [low, high] =
                bands.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
            lower.push((cluster[0].x, y.or_below(low)));
            upper.push((cluster[0].x, y.or_below(high)));
        }
        if lower.len() == 1 {
            unshaded.extend(run);
        } else if lower != upper {
            plot.band(lower.into_iter().chain(upper.into_iter().rev()), series.marker.colour);
        }
    }
    let pen = Pen { colour: series.marker.colour, cap: series.marker.radius };
    let mut taken = FxHashSet::default();
    for datum in unshaded {
        let place = (x.share(datum.x) * x.length / WHISKER_ROOM) as i32;
        let open_ends = datum.band().map(|band| [band.low.is_none(), band.high.is_none()]);
        if taken.insert((place, open_ends)) {
            whiskers::draw(plot, datum, y, pen, |value| (datum.x, value));
        }
    }
}

/// Whether each of many data is a certain yes or no. A line from one to the other would stand
/// upright, like a rule across the chart.
fn are_outcomes(data: &[Datum]) -> bool {
    let is_outcome = |it: &Datum| {
        it.band().and_then(Band::closed) == Some([it.value; 2]) && [0.0, 1.0].contains(&it.value)
    };
    data.len() > 10 && data.iter().all(is_outcome)
}

fn draw_series(plot: &mut Plot<'_>, series: &Series) {
    let x = plot.x;
    let y = plot.y;
    let swatch = series.swatch;
    let point = |datum: &Datum| (datum.x, datum.value);
    let marker = swatch.marker.unwrap_or(series.marker);
    // A marker that another all but hides would only swell the file.
    let mut taken = FxHashSet::default();
    let overlap = if series.data.len() > 5000 { marker.radius } else { RESOLUTION };
    let mut is_new = |place: [f64; 2]| taken.insert(place.map(|at| (at / overlap) as i32));
    let mut marked = Vec::new();
    let are_outcomes = are_outcomes(&series.data);
    let runs = series.data.split(|datum| datum.value.is_nan());
    for run in runs.flat_map(|run| run.chunk_by(|a, b| !are_outcomes || a.value == b.value)) {
        let stroke = swatch.stroke.filter(|_| clusters(x, run).nth(1).is_some());
        if let Some(stroke) = stroke {
            plot.line(clusters(x, run).flat_map(extremes).map(point), stroke);
        }
        for datum in run {
            let place = [x.share(datum.x) * x.length, y.share(datum.value) * y.length];
            let is_due = stroke.is_none() || swatch.marker.is_some();
            if !is_due || !plot.contains(point(datum)) || !is_new(place) {
                continue;
            }
            if swatch.stroke.is_none() {
                let pen = Pen { colour: marker.colour, cap: marker.radius };
                whiskers::draw(plot, datum, y, pen, |value| (datum.x, value));
            }
            marked.push(point(datum));
        }
    }
    plot.markers(
        marked,
        if are_outcomes && swatch.marker.is_none() { marker.scaled(1.8) } else { marker },
    );
}

/// The lowest and the highest of some data, in their order.
fn extremes(data: &[Datum]) -> impl Iterator<Item = &Datum> {
    let by_value = |a: &usize, b: &usize| data[*a].value.total_cmp(&data[*b].value);
    let ends = [(0..data.len()).min_by(by_value), (0..data.len()).max_by(by_value)];
    let first = ends[0].min(ends[1]);
    let last = ends[0].max(ends[1]);
    first.into_iter().chain(last.filter(|_| last != first)).map(|index| &data[index])
}
