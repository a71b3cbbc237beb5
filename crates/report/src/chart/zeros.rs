//! Values of 0 on a logarithmic axis, which are drawn as upper limits.

use super::data::Datum;
use super::plot::Plot;
use super::scale::Scale;
use super::whiskers::{self, Pen};
use super::{Axis, Colour, Point, Stroke};

/// The length of an arrow, in points.
const LENGTH: f64 = 5.5;

/// The top of a datum's interval, if that can be on a logarithmic axis.
fn limit(datum: &Datum) -> Option<f64> {
    datum.band().and_then(|band| band.high).filter(|&high| high > 0.0)
}

impl Axis {
    /// Whether the datum is a 0 that this axis has no place for.
    pub(super) fn limits(&self, datum: &Datum) -> bool {
        self.log && datum.value == 0.0
    }
}

/// A value that leaves room for the arrows of the `zeros`, below the other `heights`.
pub(super) fn room<'a>(zeros: impl Iterator<Item = &'a Datum>, heights: &[f64]) -> Option<f64> {
    let shown = || heights.iter().copied().filter(|&height| height > 0.0);
    let least = shown().reduce(f64::min)?;
    let most = shown().reduce(f64::max)?;
    let below = libm::pow(most / least, 0.07).max(1.3);
    zeros.map(|zero| limit(zero).unwrap_or(least) / below).reduce(f64::min)
}

/// What the arrows mean, if there are any.
pub(super) fn note<'a>(zeros: impl Iterator<Item = &'a Datum>) -> Option<String> {
    let are_limited = zeros.map(|zero| limit(zero).is_some()).reduce(|a, b| a || b)?;
    let place = if are_limited { ", and begins at its upper limit" } else { "" };
    Some(format!("An arrow marks a value of 0{place}."))
}

/// Draws an arrow towards the low end of the axis of `values`. `point` gives the place of a value.
pub(super) fn draw(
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
    let foot = values.value(LENGTH / values.length);
    let at = point(limit(zero).map_or(foot, |limit| limit.max(foot).min(values.high)));
    let tip = (0.0, LENGTH);
    let arrow = [[(0.0, 0.0), tip], [(-1.3, LENGTH - 2.2), tip], [(1.3, LENGTH - 2.2), tip]];
    // A cap would pass for the top of an interval that has none.
    let cap = (!is_open_above).then_some([(-1.6, 0.0), (1.6, 0.0)]);
    for ends in cap.into_iter().chain(arrow) {
        let ends = ends.map(
            |(across, along)| if values.horizontal { (-along, across) } else { (across, along) },
        );
        plot.segments([at], ends, Stroke::new(colour, 0.6));
    }
}
