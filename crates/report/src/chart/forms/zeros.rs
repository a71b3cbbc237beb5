//! Values of 0 on a logarithmic axis, which are drawn as upper limits.

use crate::chart::data::Datum;
use crate::chart::forms::whiskers::{self, Pen};
use crate::chart::page::plot::Plot;
use crate::chart::page::scale::Scale;
use crate::chart::{Axis, Colour, Point, Stroke};

/// The length of an arrow, in points.
const ARROW_LENGTH: f64 = 5.5;

/// The top of a datum's interval, if that can be on a logarithmic axis.
fn limit(datum: &Datum) -> Option<f64> {
    datum.band().and_then(|band| band.high).filter(|&high| high > 0.0)
}

impl Axis {
    /// Whether the datum is a 0 on a logarithmic axis, which is shown as an arrow.
    pub(crate) fn shows_as_limit(&self, datum: &Datum) -> bool {
        self.log && datum.value == 0.0
    }
}

/// A value that leaves room for the arrows of the `zeros`, below the other `heights`.
pub(crate) fn room<'a>(zeros: impl Iterator<Item = &'a Datum>, heights: &[f64]) -> Option<f64> {
    let shown = || heights.iter().copied().filter(|&height| height > 0.0);
    let least = shown().reduce(f64::min)?;
    let most = shown().reduce(f64::max)?;
    // An arrow needs about 7% of the axis, and at least a factor of 1.3.
    let factor = libm::pow(most / least, 0.07).max(1.3);
    zeros.map(|zero| limit(zero).unwrap_or(least) / factor).reduce(f64::min)
}

/// What the arrows mean, if there are any.
pub(crate) fn note<'a>(zeros: impl Iterator<Item = &'a Datum>) -> Option<String> {
    let mut zeros = zeros.peekable();
    zeros.peek()?;
    let are_limited = zeros.any(|zero| limit(zero).is_some());
    let remark = if are_limited { ", and begins at its upper limit" } else { "" };
    Some(format!("An arrow marks a value of 0{remark}."))
}

/// Draws an arrow towards the low end of the axis of `values`. `point` gives the point at which a
/// value is drawn.
pub(crate) fn draw(
    plot: &mut Plot<'_>,
    zero: &Datum,
    values: &Scale,
    colour: Colour,
    point: impl Fn(f64) -> Point,
) {
    let is_open_above = zero.band().is_some_and(|band| band.high.is_none());
    if is_open_above {
        whiskers::draw(plot, zero, values, Pen { colour, cap: 0.0 }, &point);
    }

    // The arrow must begin high enough to fit above the axis.
    let lowest_start = values.value(ARROW_LENGTH / values.length);
    let start = point(match limit(zero) {
        Some(limit) => limit.max(lowest_start).min(values.high),
        None => lowest_start,
    });
    // Each stroke is given in points across the axis and towards its low end.
    let mut draw_stroke = |ends: [Point; 2]| {
        let on_page = ends.map(
            |(across, along)| if values.horizontal { (-along, across) } else { (across, along) },
        );
        plot.segments([start], on_page, Stroke::new(colour, 0.6));
    };
    // A cap would be taken for the top of the interval, so an open interval has none.
    if !is_open_above {
        draw_stroke([(-1.6, 0.0), (1.6, 0.0)]);
    }
    let tip = (0.0, ARROW_LENGTH);
    draw_stroke([(0.0, 0.0), tip]);
    draw_stroke([(-1.3, ARROW_LENGTH - 2.2), tip]);
    draw_stroke([(1.3, ARROW_LENGTH - 2.2), tip]);
}
