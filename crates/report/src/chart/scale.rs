//! The range of an axis, and where on it a value lies.

use std::ops::Range;

use knightlab_base::{Error, Result};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::{Axis, Typeface};

/// The greatest magnitude that can be drawn. Differences and products of such values are finite.
const LARGEST: f64 = 1e150;

/// The same for a logarithmic axis, which works with the exponents.
pub const LARGEST_ON_A_LOG_AXIS: f64 = 1e290;

/// The values that an axis has to show.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub low: f64,
    pub high: f64,
    /// All are whole numbers, so the ticks must be.
    pub whole: bool,
}

impl Extent {
    /// The extent of those `values` that can stand on the axis, if any can, and of those that share it.
    pub fn of(values: impl IntoIterator<Item = f64>, axis: &Axis) -> Option<Extent> {
        let extents = values.into_iter().filter(|&value| axis.can_show(value));
        let extents = extents.map(|at| Extent { low: at, high: at, whole: at.fract() == 0.0 });
        extents.chain(axis.shared).reduce(Extent::union)
    }

    pub fn union(self, other: Extent) -> Extent {
        Extent {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            whole: self.whole && other.whole,
        }
    }
}

impl Axis {
    /// NaN stands for a missing value.
    pub(super) fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.log)
    }

    /// Whether a value is within the ends that were asked for.
    pub(super) fn admits(&self, value: f64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }

    /// Refuses ends that leave nothing to draw.
    pub fn check(&self) -> Result<()> {
        if let Some((low, high)) = self.low.zip(self.high).filter(|(low, high)| low >= high) {
            return Err(Error::new(format!("the range from {low} to {high} is empty"))
                .fix("put the lower end first"));
        }
        match self.low.into_iter().chain(self.high).find(|&end| !self.can_show(end)) {
            Some(end) => Err(Error::new(format!("a logarithmic axis cannot reach {end}"))
                .fix("use ends above 0, or \"auto\"")),
            None => Ok(()),
        }
    }
}

/// A labelled place on an axis.
#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub at: f64,
    pub label: String,
}

/// An axis with its ends settled: finite and apart. Only names may run from high to low.
#[derive(Clone, Debug, Default)]
pub(super) struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub label: String,
    pub tick_values: TickValues,
    /// The values that it was fitted to.
    pub extent: Option<Extent>,
    /// In points. This and what follows are set when the figure is laid out.
    pub length: f64,
    pub typeface: Typeface,
    /// A neighbouring panel has the same axis, and shows its labels.
    pub is_bare: bool,
    pub horizontal: bool,
    pub ticks: Vec<Tick>,
    /// Shorter, and without labels.
    pub minor_ticks: Vec<f64>,
}

/// Where an axis may have ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum TickValues {
    #[default]
    Reals,
    Whole,
    /// The centres of cells, from the first to the last, this far apart.
    Cells {
        first: f64,
        last: f64,
        step: f64,
    },
    /// At 0, 1, 2 and so on.
    Names(Vec<String>),
}

impl Scale {
    pub fn linear(low: f64, high: f64) -> Scale {
        Scale { low, high, ..Scale::default() }
    }

    /// A linear axis whose ends and ticks are given, with the label of `axis`.
    pub fn fixed(axis: &Axis, low: f64, high: f64, tick_values: TickValues) -> Scale {
        let label = axis.label.clone().unwrap_or_default();
        Scale { label, tick_values, ..Scale::linear(low, high) }
    }

    /// Fits an axis to its values. An end that is left to them lies a share `padding` beyond them.
    pub fn fit(axis: &Axis, extent: Option<Extent>, padding: f64) -> Result<Scale> {
        axis.check()?;
        let (origin, largest) =
            if axis.log { (1.0, LARGEST_ON_A_LOG_AXIS) } else { (0.0, LARGEST) };
        let given = extent;
        let extent = given.unwrap_or(Extent { low: origin, high: origin, whole: false });
        let low = axis.low.unwrap_or(extent.low.min(axis.high.unwrap_or(f64::MAX)));
        let high = axis.high.unwrap_or(extent.high.max(low));
        if low.abs().max(high.abs()) > largest || axis.log && low < 1.0 / largest {
            return Err(Error::new(format!("an axis cannot run from {low:e} to {high:e}"))
                .fix("scale the values, or draw their logarithm"));
        }
        let mut scale = Scale {
            log: axis.log,
            extent: given,
            ..Scale::fixed(axis, low, high, TickValues::Reals)
        };
        let from = scale.transform(low);
        let to = scale.transform(high);
        let is_point = to - from <= (1e-11 * to.abs()).max(1.0 / LARGEST);
        let slack = match is_point {
            false => padding * (to - from),
            true if axis.log => 0.5,
            true if extent.whole && to.abs() < 1e6 || to.abs() < 1e-100 => 1.0,
            true => 0.1 * to.abs(),
        };
        let both_given = axis.low.is_some() && axis.high.is_some();
        // Zeros alone do not suggest that a count could be negative.
        let only_zeros = is_point && high == 0.0 && axis.high.is_none();
        if axis.low.is_none() && !only_zeros || is_point && both_given {
            scale.low = scale.inverse_transform(from - slack);
        }
        // Nor do ones alone suggest that a share could be greater.
        let only_ones = is_point && low == 1.0 && axis.low.is_none();
        if axis.high.is_none() && !only_ones || is_point && both_given {
            scale.high = scale.inverse_transform(to + slack);
        }
        // Values that are all 0 or 1 are more likely to be shares than counts.
        if extent.whole && scale.high.floor() > scale.low.ceil() && low.abs().max(high) > 1.0 {
            scale.tick_values = TickValues::Whole;
        }
        Ok(scale)
    }

    /// Whether the labels of one would serve for the other.
    pub fn is_like(&self, other: &Scale) -> bool {
        let look = |it: &Scale| (it.low, it.high, it.log, it.label.clone(), it.tick_values.clone());
        look(self) == look(other)
    }

    /// The value, or its logarithm if the axis is logarithmic.
    pub fn transform(&self, value: f64) -> f64 {
        if self.log { libm::log10(value) } else { value }
    }

    pub fn inverse_transform(&self, value: f64) -> f64 {
        if self.log { libm::exp10(value.clamp(-300.0, 300.0)) } else { value }
    }

    /// How far along the axis a value is: 0 at the low end and 1 at the high.
    pub fn share(&self, value: f64) -> f64 {
        let low = self.transform(self.low);
        let high = self.transform(self.high);
        ((self.transform(value) - low) / (high - low)).clamp(-1e9, 1e9)
    }

    /// The value that is a `share` of the way along.
    pub fn value(&self, share: f64) -> f64 {
        let low = self.transform(self.low);
        let high = self.transform(self.high);
        self.inverse_transform(low * (1.0 - share) + high * share)
    }

    /// On a logarithmic axis, an interval that reaches 0 runs off the low end.
    pub fn or_below(&self, value: f64) -> f64 {
        if self.log && value <= 0.0 { self.low / 10.0 } else { value }
    }
}

/// Plotters' own ranges hang when empty and leave short logarithmic axes bare, so it is given this.
impl Ranged for &Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from.saturating_add((self.share(*value) * f64::from(to - from)).round() as i32)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.at).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for &Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.at == *value);
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}
