//! The interval of a row's value, either end of which may be open, and that of a total of rows.

use knightlab_base::Result;
use knightlab_base::stats::{Sample, Total};

/// An interval. An end whose cell is empty is `None`, and the interval is open on that side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Band {
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Band {
    /// The interval of a `value`. An expression such as `1 - rate` swaps the ends, so each is put
    /// on the side where it lies.
    pub fn around(value: f64, low: Option<f64>, high: Option<f64>) -> Band {
        let is_reversed = match (low, high) {
            (Some(low), Some(high)) => low > high,
            (Some(low), None) => low > value,
            (None, Some(high)) => high < value,
            (None, None) => false,
        };
        if is_reversed { Band { low: high, high: low } } else { Band { low, high } }
    }

    /// The low and the high end, or `None` if either is open.
    pub fn closed(self) -> Option<[f64; 2]> {
        Some([self.low?, self.high?])
    }

    pub fn is_open(self) -> bool {
        self.closed().is_none()
    }

    /// False for the interval of an exact value, whose two ends are equal.
    pub fn has_width(self) -> bool {
        self.closed().is_none_or(|[low, high]| low < high)
    }

    /// The ends that are not open.
    pub fn ends(self) -> impl Iterator<Item = f64> {
        self.low.into_iter().chain(self.high)
    }

    pub fn scaled(self, factor: f64) -> Band {
        Band { low: self.low.map(|low| low * factor), high: self.high.map(|high| high * factor) }
    }
}

/// The interval of a sum, which is open on any side where one of its terms is.
#[derive(Clone, Debug, Default)]
pub(crate) struct BandTotal {
    total: Total,
    pub rows: u64,
    pub sum: f64,
    is_open_below: bool,
    is_open_above: bool,
}

impl BandTotal {
    /// Adds one row's `value`, with its interval and the sample that it was measured on.
    pub fn add(&mut self, value: f64, band: Band, sample: Sample) -> Result<()> {
        self.rows += 1;
        self.sum += value;
        self.is_open_below |= band.low.is_none();
        self.is_open_above |= band.high.is_none();
        // If one end is open, the other end alone gives the error of the term.
        let mirrored = |end: Option<f64>| end.map_or(value, |end| 2.0 * value - end);
        let low = band.low.unwrap_or(mirrored(band.high));
        let high = band.high.unwrap_or(mirrored(band.low));
        self.total.add(value, [low, high], sample)
    }

    /// The interval of the sum, or `None` if it has no terms.
    pub fn band(&self) -> Option<Band> {
        let [low, high] = self.total.interval()?;
        Some(Band {
            low: (!self.is_open_below).then_some(low),
            high: (!self.is_open_above).then_some(high),
        })
    }
}
