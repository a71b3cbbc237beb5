//! Histograms: bars for one series, and outlines for several.

use super::area::Area;
use super::frame::{Layout, Proportion, Ruling};
use super::plot::{Trace, note_unshown};
use super::scale::{Extent, Marks, Scale};
use super::sheet::Sheet;
use super::{Chart, Marker, Point, Shape, Stroke, Swatch, overlay};
use crate::error::Result;

const DEFAULT_BINS: usize = 40;

/// A bar lower than this share of the axis is lost in the line of the axis.
const LEAST_VISIBLE: f64 = 0.008;

/// Equal intervals of an axis, each with its lower edge; in the terms of [`Scale::warp`].
#[derive(Debug, PartialEq)]
struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    /// At most about `wanted` bins with round edges. Whole numbers are never on an edge, and each
    /// bin holds equally many of them.
    fn new(Extent { low, high, whole }: Extent, wanted: usize) -> Bins {
        let least = (high - low).max(1e-9 * high.abs()).max(1e-100) / wanted as f64;
        let least = if high == low && !whole { 0.1 * high.abs().max(1e-9) } else { least };
        let least = if whole { least.max(1.0) } else { least };
        let power = libm::exp10(libm::log10(least).floor());
        let widths = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let width = widths.into_iter().find(|&w| w >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power);
        let start = (low / width + 1e-9).floor() * width - if whole { 0.5 } else { 0.0 };
        Bins { start, width, count: (((high - start) / width - 1e-9).ceil() as usize).max(1) }
    }

    /// The last bin holds its upper edge too.
    fn index(&self, value: f64) -> usize {
        (((value - self.start) / self.width + 1e-9) as usize).min(self.count - 1)
    }
}

pub(super) fn draw(sheet: &mut Sheet, chart: &Chart, traces: &[Trace]) -> Result<()> {
    let axis = &chart.x_axis;
    let data = || traces.iter().flat_map(|trace| &trace.data);
    note_unshown(sheet, data().filter(|d| !axis.can_show(d.x)).map(|d| d.rows as usize).sum());
    let extent = Extent::of(data().map(|datum| datum.x).filter(|&x| axis.admits(x)), axis);
    let mut x = Scale::fit(axis, extent, 0.0)?;
    let Extent { low, high, whole } =
        extent.unwrap_or(Extent { low: x.low, high: x.high, whole: false });
    let whole = whole && !axis.log;
    let warped = Extent { low: x.warp(low), high: x.warp(high), whole };
    let bins = Bins::new(warped, chart.bins.unwrap_or(DEFAULT_BINS));
    let edges = (0..=bins.count).map(|edge| bins.start + edge as f64 * bins.width);
    let edges: Vec<f64> = edges.map(|at| if axis.log { libm::exp10(at) } else { at }).collect();
    let totals = |trace: &Trace| {
        let mut totals = vec![0.0; bins.count];
        let counted = trace.data.iter().filter(|d| axis.can_show(d.x) && axis.admits(d.x));
        counted.for_each(|datum| totals[bins.index(x.warp(datum.x))] += datum.value);
        totals
    };
    let totals: Vec<Vec<f64>> = traces.iter().map(totals).collect();
    x = Scale::fit(
        axis,
        Extent::of(edges.iter().copied(), axis),
        if bins.count < 3 { 0.6 } else { 0.02 },
    )?;
    if whole {
        // A bin that is centred on an end of the axis is shown whole.
        (x.low, x.high) = (x.low.min(low - 0.5), x.high.max(high + 0.5));
        x.marks = Marks::Whole;
    }

    let curves = chart.curves(&x, false)?;
    let heights = || totals.iter().flatten().copied();
    let own = chart.scale_from_zero(heights())?;
    let y = chart.scale_from_zero(heights().chain(curves.iter().flat_map(|c| c.heights(&own))))?;
    let swatch = |trace: &Trace| match traces.len() {
        1 => Swatch::from(trace.style.colour),
        _ => Stroke::new(trace.style.colour, 1.0).dash(trace.style.dash).into(),
    };
    sheet.legend(&overlay::legend(traces.iter().map(|t| (swatch(t), t.label.clone())), &curves));
    // A rare value must not pass for one that never occurs, nor be drawn higher than it is.
    let least = if y.log { 0.0 } else { LEAST_VISIBLE * (y.high - y.low) };
    let is_too_low = |total: f64| total != 0.0 && total.abs() < least;
    if heights().any(is_too_low) {
        sheet.note("A cross marks a bin that is not empty, but too low to see.");
    }
    let (x, y) = (axis.side(x, &chart.x), chart.y_axis.side(y, chart.quantity()));
    let layout =
        Layout { x, y, colour_bar: None, proportion: Proportion::Landscape, ruling: Ruling::Rows };
    let frame = layout.draw(sheet)?;
    let place = |x: f64, total: f64| frame.place((x, frame.y.or_below(total)));
    for (trace, totals) in traces.iter().zip(&totals) {
        let tops = edges.windows(2).zip(totals).map(|(x, &y)| [place(x[0], y), place(x[1], y)]);
        for ([(left, top), (right, _)], _) in
            tops.clone().zip(totals).filter(|&(_, &total)| is_too_low(total))
        {
            let at = (f64::midpoint(left, right), top - 3.0 * sheet.weight);
            if frame.area.contains(at) {
                let cross = Marker::new(Shape::Cross, trace.style.colour, 1.2);
                sheet.canvas.marker(at, cross.scaled(sheet.weight));
            }
        }
        if let Some(stroke) = swatch(trace).stroke {
            let [first, last] = [0, bins.count].map(|edge| place(edges[edge], 0.0));
            let outline: Vec<Point> =
                [first].into_iter().chain(tops.flatten()).chain([last]).collect();
            frame.line(sheet, &outline, stroke);
            continue;
        }
        let ground = place(edges[0], 0.0).1;
        for [(left, top), (right, _)] in tops.filter(|[(_, top), _]| *top != ground) {
            let gap = ((right - left) * 0.06).min(0.3);
            let corners =
                [(left + gap, top), (right - gap, ground)].map(|at| frame.area.confine(at));
            sheet.canvas.fill(Area::between(corners[0], corners[1]), trace.style.colour);
        }
    }
    curves.iter().for_each(|curve| curve.draw(sheet, &frame, |point| frame.place(point)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_fall_in_round_bins_whose_last_holds_one() {
        let bins = Bins::new(Extent { low: 0.03, high: 1.0, whole: false }, 10);
        assert_eq!((bins.start, bins.count), (0.0, 10));
        assert_eq!([0.03, 0.3, 0.7, 0.99, 1.0].map(|x| bins.index(x)), [0, 3, 7, 9, 9]);
    }

    #[test]
    fn whole_numbers_are_shared_equally_among_bins() {
        let bins = Bins::new(Extent { low: 3.0, high: 64.0, whole: true }, 40);
        assert_eq!(bins, Bins { start: 1.5, width: 2.0, count: 32 });
        let one = Bins::new(Extent { low: 0.0, high: 0.0, whole: true }, 30);
        assert_eq!(one, Bins { start: -0.5, width: 1.0, count: 1 });
    }
}
