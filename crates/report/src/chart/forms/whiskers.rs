//! Intervals drawn as whiskers. An end that is open runs to the edge of the plot, and is an arrow.

use crate::chart::data::Datum;
use crate::chart::page::plot::Plot;
use crate::chart::page::scale::Scale;
use crate::chart::{Axis, Colour, Point, Stroke};

/// The length of an arrow's head and its reach to each side, in points.
const HEAD_LENGTH: f64 = 3.2;
const HEAD_REACH: f64 = 1.7;

/// The least length of an open whisker, as a share of the range of the data.
const LEAST_OPEN_SHARE: f64 = 0.15;

/// How the whiskers of one datum look.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: Colour,
    /// How far the cap of a closed end reaches to each side, in points.
    pub cap: f64,
}

/// Values that leave room on the `axis` for the open ends of some `data`, beyond the other
/// `heights`.
pub(crate) fn room<'a>(
    data: impl Iterator<Item = &'a Datum>,
    heights: &[f64],
    axis: &Axis,
) -> Vec<f64> {
    let scale = Scale { log: axis.log, ..Scale::default() };
    let shown = || heights.iter().copied().filter(|&height| axis.can_show(height));
    let least = shown().fold(f64::MAX, f64::min);
    let most = shown().fold(f64::MIN, f64::max);
    let step = LEAST_OPEN_SHARE * (scale.transform(most) - scale.transform(least));

    let mut room = Vec::new();
    for datum in data.filter(|datum| axis.can_show(datum.value)) {
        let Some(band) = datum.band() else { continue };
        let moved = |step: f64| scale.inverse_transform(scale.transform(datum.value) + step);
        if band.low.is_none() {
            // An axis of rates must not suggest that one could be negative.
            room.push(if least >= 0.0 { moved(-step).max(0.0) } else { moved(-step) });
        }
        if band.high.is_none() {
            room.push(moved(step));
        }
    }
    room
}

/// What the arrows mean, if there are any.
pub(crate) fn note<'a>(mut data: impl Iterator<Item = &'a Datum>) -> Option<String> {
    let note = "An interval that ends in an arrow has no known limit on that side.";
    data.any(Datum::is_open).then(|| note.into())
}

/// Draws the interval of a datum along the axis of `values`. `point` gives the point at which a
/// value is drawn.
pub(crate) fn draw(
    plot: &mut Plot<'_>,
    datum: &Datum,
    values: &Scale,
    pen: Pen,
    point: impl Fn(f64) -> Point,
) {
    let Some(band) = datum.band().filter(|band| band.has_width()) else { return };
    let low = band.low.map_or(values.low, |low| values.or_below_axis(low));
    let high = band.high.map_or(values.high, |high| values.or_below_axis(high));
    // An open interval may lie wholly beyond the range that was asked for.
    if low >= high {
        return;
    }

    let stroke = Stroke::new(pen.colour, 0.7);
    // Turns a step across the axis and one towards its high end into steps rightwards and down.
    let on_page = |across: f64, along: f64| {
        if values.horizontal { (along, across) } else { (across, -along) }
    };
    plot.line([point(low), point(high)], stroke);
    let caps = band.ends().map(|end| point(values.or_below_axis(end)));
    plot.segments(caps, [on_page(-pen.cap, 0.0), on_page(pen.cap, 0.0)], stroke);
    let mut draw_arrowhead = |tip: f64, inwards: f64| {
        for side in [-HEAD_REACH, HEAD_REACH] {
            plot.segments([point(tip)], [on_page(side, inwards), (0.0, 0.0)], stroke);
        }
    };
    if band.low.is_none() {
        draw_arrowhead(low, HEAD_LENGTH);
    }
    if band.high.is_none() {
        draw_arrowhead(high, -HEAD_LENGTH);
    }
}
