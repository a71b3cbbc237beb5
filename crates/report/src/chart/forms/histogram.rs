//! Histograms: bars for one series, and outlines for several.

use knightlab_base::Result;
use plotters::prelude::{Color, Rectangle};

use crate::chart::forms::Series;
use crate::chart::forms::overlay::FormulaDomain;
use crate::chart::page::axes::Axes;
use crate::chart::page::panel::PanelContent;
use crate::chart::page::plot::Plot;
use crate::chart::page::scale::{Extent, Scale, TickValues};
use crate::chart::{Axis, Chart, Marker, MarkerShape};

const DEFAULT_BINS: usize = 40;

/// A bar lower than this share of the axis is lost in the line of the axis.
const LEAST_VISIBLE: f64 = 0.008;

/// Keeps rounding from moving a value that is on an edge into the wrong bin.
const ROUNDING: f64 = 1e-9;

/// Equal intervals of an axis, each of which holds its lower edge. On a logarithmic axis they are
/// intervals of the logarithms.
#[derive(Debug, PartialEq)]
struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    /// At most about `wanted` bins with round edges. Whole numbers are never on an edge, and each
    /// bin holds equally many of them.
    fn new(extent: Extent, wanted: usize) -> Bins {
        let Extent { low, high, is_whole } = extent;
        // The range is kept above 0, and above the rounding error of its ends.
        let even_width = (high - low).max(1e-9 * high.abs()).max(1e-100) / wanted as f64;
        let least_width = if is_whole {
            even_width.max(1.0)
        } else if high == low {
            0.1 * high.abs().max(1e-9)
        } else {
            even_width
        };

        let power = libm::exp10(libm::log10(least_width).floor());
        let mut round_widths = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let width = round_widths
            .find(|&width| width >= least_width * (1.0 - ROUNDING))
            .unwrap_or(10.0 * power);

        let start = (low / width + ROUNDING).floor() * width - if is_whole { 0.5 } else { 0.0 };
        let count = ((high - start) / width - ROUNDING).ceil() as usize;
        Bins { start, width, count: count.max(1) }
    }

    /// The last bin holds its upper edge too.
    fn index(&self, value: f64) -> usize {
        (((value - self.start) / self.width + ROUNDING) as usize).min(self.count - 1)
    }

    /// The values at the edges, from the first bin's lower edge to the last bin's upper one.
    fn edges(&self, scale: &Scale) -> Vec<f64> {
        (0..=self.count)
            .map(|edge| scale.inverse_transform(self.start + edge as f64 * self.width))
            .collect()
    }

    /// The total weight that a series has in each bin.
    fn totals(&self, series: &Series, axis: &Axis, scale: &Scale) -> Vec<f64> {
        let mut totals = vec![0.0; self.count];
        for datum in &series.data {
            if axis.can_show(datum.x) && axis.admits(datum.x) {
                totals[self.index(scale.transform(datum.x))] += datum.value;
            }
        }
        totals
    }
}

/// The panel for a histogram. The value of each datum is its weight.
pub(super) fn content(chart: &Chart, all_series: Vec<Series>) -> Result<PanelContent> {
    let axis = &chart.x_axis;
    let mut notes = notes_on_omitted(&all_series, axis);

    let xs = all_series.iter().flat_map(|series| &series.data).map(|datum| datum.x);
    let extent = Extent::of(xs.filter(|&x| axis.admits(x)), axis);
    let data_scale = Scale::fit(axis, extent, 0.0)?;
    let Extent { low, high, is_whole } =
        extent.unwrap_or(Extent { low: data_scale.low, high: data_scale.high, is_whole: false });
    let is_whole = is_whole && !axis.log;
    let transformed =
        Extent { low: data_scale.transform(low), high: data_scale.transform(high), is_whole };
    let bins = Bins::new(transformed, chart.bins.unwrap_or(DEFAULT_BINS));
    let edges = bins.edges(&data_scale);
    let totals: Vec<_> =
        all_series.iter().map(|series| bins.totals(series, axis, &data_scale)).collect();

    let padding = if bins.count < 3 { 0.6 } else { 0.02 };
    let mut x = Scale::fit(axis, Extent::of(edges.iter().copied(), axis), padding)?;
    x.extent = extent;
    if is_whole {
        // A bin that is centred on an end of the axis is shown whole.
        x.low = x.low.min(low - 0.5);
        x.high = x.high.max(high + 0.5);
        x.tick_values = TickValues::Whole;
    }

    let curves = chart.curves(&x, FormulaDomain::Reals)?;
    let heights = || totals.iter().flatten().copied();
    let y_of_data = chart.scale_from_zero(heights())?;
    let curve_heights = curves.iter().flat_map(|curve| curve.heights(&y_of_data));
    let y = chart.scale_from_zero(heights().chain(curve_heights))?;
    if heights().any(|total| is_too_low(&y, total)) {
        notes.push("A cross marks a bin that is not empty, but too low to see.".into());
    }
    let content = PanelContent::new(Axes::new(x, y), notes, move |plot| {
        for (series, totals) in all_series.iter().zip(&totals) {
            draw_bins(plot, series, &edges, totals);
        }
    });
    Ok(content.with_overlays(curves))
}

/// Notes on the data that fall in no bin.
fn notes_on_omitted(all_series: &[Series], axis: &Axis) -> Vec<String> {
    let data = || all_series.iter().flat_map(|series| &series.data);
    let unshown = data().filter(|datum| !axis.can_show(datum.x));
    let mut notes = super::unshown_note(unshown.map(|datum| datum.rows as usize).sum());

    let beyond = data().filter(|datum| axis.can_show(datum.x) && !axis.admits(datum.x));
    let weight_beyond: f64 = beyond.map(|datum| datum.value).sum();
    if weight_beyond > 0.0 {
        let share = 100.0 * weight_beyond / data().map(|datum| datum.value).sum::<f64>();
        notes.push(format!("Beyond the axis: {:.0}% of the total.", share.ceil()));
    }
    notes
}

/// Whether a bin needs a cross. A rare value must not be taken for one that never occurs, nor be
/// drawn higher than it is.
fn is_too_low(y: &Scale, total: f64) -> bool {
    !y.log && total != 0.0 && total.abs() < LEAST_VISIBLE * (y.high - y.low)
}

/// One bin as it is drawn, in the coordinates of the data.
struct DrawnBin {
    left: f64,
    right: f64,
    top: f64,
}

/// Draws the bins of one series: as an outline if it has a stroke, and otherwise as bars.
fn draw_bins(plot: &mut Plot<'_>, series: &Series, edges: &[f64], totals: &[f64]) {
    let x = plot.x;
    let y = plot.y;
    let colour = series.marker.colour;
    let base = y.or_below_axis(0.0);
    let bins: Vec<_> = edges
        .windows(2)
        .zip(totals)
        .map(|(ends, &total)| DrawnBin {
            left: ends[0],
            right: ends[1],
            top: y.or_below_axis(total),
        })
        .collect();

    let crosses = bins.iter().filter(|bin| is_too_low(y, bin.top)).map(|bin| {
        let middle = x.value(f64::midpoint(x.share(bin.left), x.share(bin.right)));
        (middle, y.value(y.share(bin.top) + 3.0 / y.length))
    });
    plot.markers(crosses, Marker::new(MarkerShape::Cross, colour, 1.2));

    if let Some(stroke) = series.swatch.stroke {
        let mut outline = vec![(edges[0], base)];
        for bin in &bins {
            outline.extend([(bin.left, bin.top), (bin.right, bin.top)]);
        }
        outline.push((edges[totals.len()], base));
        return plot.line(outline, stroke);
    }
    plot.draw(bins.iter().filter(|bin| bin.top != base).map(|bin| {
        let left = x.share(bin.left);
        let right = x.share(bin.right);
        let gap = (0.06 * (right - left)).min(0.3 / x.length);
        let corners = [(x.value(left + gap), bin.top), (x.value(right - gap), base)];
        Rectangle::new(corners, colour.filled())
    }));
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn shares_fall_in_round_bins_whose_last_holds_one() {
        let bins = Bins::new(Extent { low: 0.03, high: 1.0, is_whole: false }, 10);
        assert_eq!((bins.start, bins.count), (0.0, 10));
        assert_eq!([0.03, 0.3, 0.7, 0.99, 1.0].map(|x| bins.index(x)), [0, 3, 7, 9, 9]);
    }

    #[test]
    fn whole_numbers_are_shared_equally_among_bins() {
        let bins = Bins::new(Extent { low: 3.0, high: 64.0, is_whole: true }, 40);
        assert_eq!(bins, Bins { start: 1.5, width: 2.0, count: 32 });
        let one = Bins::new(Extent { low: 0.0, high: 0.0, is_whole: true }, 30);
        assert_eq!(one, Bins { start: -0.5, width: 1.0, count: 1 });
    }
}
