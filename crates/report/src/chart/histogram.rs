//! Histograms: bars for one series, and outlines for several.

use knightlab_base::Result;
use plotters::prelude::{Color, Rectangle};

use super::axes::Axes;
use super::panel::PanelContent;
use super::plot::Plot;
use super::scale::{Extent, Scale, TickValues};
use super::series::{Series, unshown_note};
use super::{Chart, Marker, MarkerShape};

const DEFAULT_BINS: usize = 40;

/// A bar lower than this share of the axis is lost in the line of the axis.
const LEAST_VISIBLE: f64 = 0.008;

/// Equal intervals of an axis, each with its lower edge; of logarithms if the axis is logarithmic.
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

pub(super) fn content(chart: &Chart, all: Vec<Series>) -> Result<PanelContent> {
    let axis = &chart.x_axis;
    let data = || all.iter().flat_map(|series| &series.data);
    let mut notes =
        unshown_note(data().filter(|d| !axis.can_show(d.x)).map(|d| d.rows as usize).sum());
    let beyond: f64 =
        data().filter(|it| axis.can_show(it.x) && !axis.admits(it.x)).map(|it| it.value).sum();
    if beyond > 0.0 {
        let share = 100.0 * beyond / data().map(|datum| datum.value).sum::<f64>();
        notes.push(format!("Beyond the axis: {:.0}% of the total.", share.ceil()));
    }
    let extent = Extent::of(data().map(|datum| datum.x).filter(|&x| axis.admits(x)), axis);
    let mut x = Scale::fit(axis, extent, 0.0)?;
    let Extent { low, high, whole } =
        extent.unwrap_or(Extent { low: x.low, high: x.high, whole: false });
    let whole = whole && !axis.log;
    let transformed = Extent { low: x.transform(low), high: x.transform(high), whole };
    let bins = Bins::new(transformed, chart.bins.unwrap_or(DEFAULT_BINS));
    let edges = (0..=bins.count).map(|edge| bins.start + edge as f64 * bins.width);
    let edges: Vec<f64> = edges.map(|at| x.inverse_transform(at)).collect();
    let totals = |series: &Series| {
        let mut totals = vec![0.0; bins.count];
        let counted = series.data.iter().filter(|d| axis.can_show(d.x) && axis.admits(d.x));
        for datum in counted {
            totals[bins.index(x.transform(datum.x))] += datum.value;
        }
        totals
    };
    let totals: Vec<Vec<f64>> = all.iter().map(totals).collect();
    let padding = if bins.count < 3 { 0.6 } else { 0.02 };
    x = Scale { extent, ..Scale::fit(axis, Extent::of(edges.iter().copied(), axis), padding)? };
    if whole {
        // A bin that is centred on an end of the axis is shown whole.
        (x.low, x.high) = (x.low.min(low - 0.5), x.high.max(high + 0.5));
        x.tick_values = TickValues::Whole;
    }

    let curves = chart.curves(&x, false)?;
    let heights = || totals.iter().flatten().copied();
    let own = chart.scale_from_zero(heights())?;
    let y = chart.scale_from_zero(heights().chain(curves.iter().flat_map(|c| c.heights(&own))))?;
    if heights().any(|total| is_too_low(&y, total)) {
        notes.push("A cross marks a bin that is not empty, but too low to see.".into());
    }
    let content = PanelContent::new(Axes::new(x, y), notes, move |plot| {
        for (series, totals) in all.iter().zip(&totals) {
            draw_bins(plot, series, &edges, totals);
        }
    });
    Ok(content.with_overlays(curves))
}

/// A rare value must not pass for one that never occurs, nor be drawn higher than it is.
fn is_too_low(y: &Scale, total: f64) -> bool {
    !y.log && total != 0.0 && total.abs() < LEAST_VISIBLE * (y.high - y.low)
}

fn draw_bins(plot: &mut Plot<'_>, series: &Series, edges: &[f64], totals: &[f64]) {
    let x = plot.x;
    let y = plot.y;
    let colour = series.marker.colour;
    let base = y.or_below(0.0);
    let bins = || edges.windows(2).zip(totals).map(|(x, &total)| (x[0], x[1], y.or_below(total)));
    let crosses = bins().filter(|&(.., total)| is_too_low(y, total)).map(|(left, right, total)| {
        let middle = x.value(f64::midpoint(x.share(left), x.share(right)));
        (middle, y.value(y.share(total) + 3.0 / y.length))
    });
    plot.markers(crosses, Marker::new(MarkerShape::Cross, colour, 1.2));
    if let Some(stroke) = series.swatch.stroke {
        let tops = bins().flat_map(|(left, right, total)| [(left, total), (right, total)]);
        let first = (edges[0], base);
        let last = (edges[totals.len()], base);
        return plot.line([first].into_iter().chain(tops).chain([last]), stroke);
    }
    plot.draw(bins().filter(|&(.., total)| total != base).map(|(left, right, total)| {
        let left = x.share(left);
        let right = x.share(right);
        let gap = (0.06 * (right - left)).min(0.3 / x.length);
        let corners = [(x.value(left + gap), total), (x.value(right - gap), base)];
        Rectangle::new(corners, colour.filled())
    }));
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
