//! Recognising a banded value, such as `100 * (1 - rate)`, as a measured rate on another scale.
//!
//! Its row can then be fitted as the count that it is. Weights from bands would favour the rows
//! that happened to see few events, and would let the interval of a small rate go below 0.

use knightlab_base::Result;
use knightlab_base::stats::Measurement;
use knightlab_base::table::{Column, Reader, Row};

use crate::SamplingColumns;

/// A value is `offset + factor * rate`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RateScale {
    offset: f64,
    factor: f64,
}

/// A number with the two ends of its interval.
#[derive(Clone, Copy)]
struct WithEnds {
    value: f64,
    ends: [f64; 2],
}

impl RateScale {
    /// The scale that takes a `rate` and the ends of its interval to those of a `value`, if one
    /// does.
    fn between(rate: WithEnds, value: WithEnds) -> Option<RateScale> {
        let WithEnds { value: rate, ends: [low, high] } = rate;
        let WithEnds { value, ends: [first, second] } = value;
        // A scale such as `1 - rate` swaps the ends, so both orders are tried.
        [[first, second], [second, first]].into_iter().find_map(|[at_low, at_high]| {
            let factor = (at_high - at_low) / (high - low);
            let offset = at_low - factor * low;
            // Cells have twelve digits, so they agree only up to rounding.
            let rounding = 1e-11 * (factor.abs() * high + value.abs());
            let fits = (offset + factor * rate - value).abs() <= rounding;
            (fits && factor.is_normal()).then_some(RateScale { offset, factor })
        })
    }

    pub fn rate_of(self, value: f64) -> f64 {
        (value - self.offset) / self.factor
    }

    /// The slope of the rate, for a value that has this `slope`.
    pub fn rate_slope_of(self, slope: f64) -> f64 {
        slope / self.factor
    }

    /// The values at the rates 0 and 1.
    pub fn limits(self) -> [f64; 2] {
        [self.offset, self.offset + self.factor]
    }
}

/// The columns of a table of measured rates.
pub(super) struct RateColumns {
    rate: Column,
    low: Column,
    high: Column,
    trials: Column,
}

impl RateColumns {
    /// `None` if the table lacks one of the columns.
    pub fn of(table: &Reader, sampling: &SamplingColumns) -> Option<RateColumns> {
        let column = |name: &str| table.optional(name);
        Some(RateColumns {
            rate: column(sampling.rate)?,
            low: column(sampling.rate_low)?,
            high: column(sampling.rate_high)?,
            trials: column(sampling.trials)?,
        })
    }

    /// The row's count, if the `observed` numbers are its rate and the ends of its interval on some
    /// scale.
    pub fn count(
        &self,
        row: Row<'_>,
        observed: &[Option<f64>],
    ) -> Result<Option<(Measurement, RateScale)>> {
        let &[Some(value), Some(first), Some(second)] = observed else { return Ok(None) };
        let cells = [row.number(self.rate)?, row.number(self.low)?, row.number(self.high)?];
        let [Some(rate), Some(low), Some(high)] = cells else { return Ok(None) };
        let trials = row.real(self.trials)?;
        let count = Measurement::Count { successes: (rate * trials).round(), trials };
        let rate = WithEnds { value: rate, ends: [low, high] };
        let value = WithEnds { value, ends: [first, second] };
        Ok(RateScale::between(rate, value).map(|scale| (count, scale)))
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn only_a_straight_line_is_a_scale() {
        let rate = WithEnds { value: 0.9, ends: [0.7, 0.95] };
        for ends in [[30.0, 5.0], [5.0, 30.0]] {
            let percent_failed = WithEnds { value: 10.0, ends };
            let scale = RateScale::between(rate, percent_failed).unwrap();
            assert!((scale.rate_of(25.0) - 0.75).abs() < 1e-12);
        }
        let logarithm = WithEnds { value: rate.value.ln(), ends: rate.ends.map(f64::ln) };
        assert!(RateScale::between(rate, logarithm).is_none());
    }
}
