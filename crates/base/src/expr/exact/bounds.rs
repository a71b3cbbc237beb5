//! Interval arithmetic on fractions, for numbers that are too large for an `f64` and are not exact.
//!
//! Each operation gives bounds that hold its result for all operands within their own bounds.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LN_10};

use super::fraction::{Fraction, LONG_DENOMINATOR, MOST_DIGITS, Rounding};
use crate::expr::Fault;

/// The binary places that a bound keeps when it is shortened.
const KEPT_BITS: u64 = 128;

/// A bound on the relative error of the few floating-point operations in a logarithm or an
/// exponential.
const RELATIVE_ERROR: f64 = 4.0 * f64::EPSILON;

/// The least and the greatest that a number may be. They are equal for an exact number.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub(crate) low: Fraction,
    pub(crate) high: Fraction,
}

impl From<Fraction> for Bounds {
    fn from(exact: Fraction) -> Bounds {
        Bounds { low: exact.clone(), high: exact }
    }
}

impl Bounds {
    pub(crate) fn around(middle: &Fraction, error: &Fraction) -> Bounds {
        Bounds { low: middle.minus(error), high: middle.plus(error) }
    }

    pub(crate) fn around_real(middle: f64, error: f64) -> Bounds {
        Bounds::around(&Fraction::from_real(middle), &Fraction::from_real(error))
    }

    /// The number, if the bounds are equal.
    pub(crate) fn exact(&self) -> Option<&Fraction> {
        (self.low == self.high).then_some(&self.low)
    }

    pub(crate) fn middle(&self) -> Fraction {
        self.low.plus(&self.high).times_power_of_two(-1)
    }

    pub(crate) fn width(&self) -> Fraction {
        self.high.minus(&self.low)
    }

    /// The order of two numbers, if their bounds settle it.
    pub(crate) fn compare(&self, other: &Bounds) -> Result<Ordering, Fault> {
        let at_lowest = self.low.cmp(&other.high);
        let at_highest = self.high.cmp(&other.low);
        if at_lowest == at_highest { Ok(at_lowest) } else { Err(Fault::TooFewDigits) }
    }

    /// The same bounds, rounded slightly outwards if their denominators are so long as to be slow.
    pub(crate) fn shortened(self) -> Bounds {
        let shorten = |end: Fraction, rounding| {
            if end.denominator_bits() <= LONG_DENOMINATOR {
                return end;
            }
            let places = KEPT_BITS as i64 - end.binary_exponent().min(0);
            Fraction::from(end.times_power_of_two(places).rounded(rounding))
                .times_power_of_two(-places)
        };
        Bounds { low: shorten(self.low, Rounding::Down), high: shorten(self.high, Rounding::Up) }
    }

    pub(crate) fn negated(&self) -> Bounds {
        Bounds { low: self.high.negated(), high: self.low.negated() }
    }

    pub(crate) fn abs(&self) -> Bounds {
        let larger = self.pick(&self.negated(), Ord::max);
        Bounds { low: larger.low.max(Fraction::from(0)), high: larger.high }
    }

    /// The bounds of the lesser or the greater of two numbers, as `pick` chooses.
    pub(crate) fn pick(&self, other: &Bounds, pick: fn(Fraction, Fraction) -> Fraction) -> Bounds {
        Bounds {
            low: pick(self.low.clone(), other.low.clone()),
            high: pick(self.high.clone(), other.high.clone()),
        }
    }

    pub(crate) fn rounded(&self, rounding: Rounding) -> Bounds {
        Bounds { low: self.low.rounded(rounding).into(), high: self.high.rounded(rounding).into() }
    }

    pub(crate) fn plus(&self, other: &Bounds) -> Bounds {
        Bounds { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
    }

    pub(crate) fn minus(&self, other: &Bounds) -> Bounds {
        self.plus(&other.negated())
    }

    pub(crate) fn times(&self, other: &Bounds) -> Bounds {
        let mut corners = [
            self.low.times(&other.low),
            self.low.times(&other.high),
            self.high.times(&other.low),
            self.high.times(&other.high),
        ];
        corners.sort();
        let [low, _, _, high] = corners;
        Bounds { low, high }
    }

    pub(crate) fn over(&self, divisor: &Bounds) -> Result<Bounds, Fault> {
        if divisor.compare(&Fraction::from(0).into())?.is_eq() {
            return Err(Fault::DivisionByZero);
        }
        Ok(self.times(&Bounds { low: divisor.high.reciprocal()?, high: divisor.low.reciprocal()? }))
    }

    /// The remainder, which is never negative.
    pub(crate) fn modulo(&self, divisor: &Bounds) -> Result<Bounds, Fault> {
        let divisor = divisor.abs();
        let quotient = self.over(&divisor)?.rounded(Rounding::Down);
        if quotient.exact().is_none() {
            return Err(Fault::TooFewDigits);
        }
        Ok(self.minus(&quotient.times(&divisor)))
    }

    pub(crate) fn power(&self, exponent: &Bounds) -> Result<Bounds, Fault> {
        let half = Fraction::from(1).times_power_of_two(-1);
        if exponent.exact() == Some(&half) {
            return self.sqrt();
        }
        let size = self.abs().power_of_size(exponent)?;
        if !self.low.is_negative() {
            return Ok(size);
        }

        // The base may be negative. The exponent must then be whole, and its parity gives the sign.
        let whole_exponent = exponent.exact().and_then(Fraction::whole).ok_or(Fault::NotFinite)?;
        let is_even = !whole_exponent.bit(0);
        Ok(if is_even {
            size
        } else if self.high.is_positive() {
            Bounds { low: size.high.negated(), high: size.high }
        } else {
            size.negated()
        })
    }

    /// A power of a number that is not negative.
    fn power_of_size(self, exponent: &Bounds) -> Result<Bounds, Fault> {
        let by_logarithm = |base: &Bounds| base.ln()?.times(exponent).exp();
        if self.low.is_positive() {
            return by_logarithm(&self);
        }
        // The base may be 0, which has no logarithm, and has only positive powers.
        if !exponent.low.is_positive() {
            return Err(Fault::NotFinite);
        }
        if self.high.is_zero() {
            return Ok(self);
        }
        Ok(Bounds { low: self.low, high: by_logarithm(&self.high.into())?.high })
    }

    pub(crate) fn sqrt(&self) -> Result<Bounds, Fault> {
        if self.low.is_negative() {
            let is_negative = self.high.is_negative();
            return Err(if is_negative { Fault::NotFinite } else { Fault::TooFewDigits });
        }
        Ok(Bounds {
            low: self.low.root(KEPT_BITS, Rounding::Down),
            high: self.high.root(KEPT_BITS, Rounding::Up),
        })
    }

    pub(crate) fn ln(&self) -> Result<Bounds, Fault> {
        if self.compare(&Fraction::from(0).into())?.is_le() {
            return Err(Fault::NotFinite);
        }
        // A power of two is taken out first, since the end may be beyond the range of an `f64`.
        let ln = |end: &Fraction| {
            let exponent = end.binary_exponent();
            let ln = libm::log(end.times_power_of_two(-exponent).real()) + exponent as f64 * LN_2;
            Bounds::around_real(ln, RELATIVE_ERROR * (1.0 + ln.abs()))
        };
        Ok(Bounds { low: ln(&self.low).low, high: ln(&self.high).high })
    }

    /// The logarithm to base 10. It is exact for a power of ten, so that `floor(log10(n))` counts
    /// digits rightly.
    pub(crate) fn log10(&self) -> Result<Bounds, Fault> {
        let inexact = self.ln()?.over(&Bounds::around_real(LN_10, RELATIVE_ERROR))?;
        let exponent = self.low.decimal_exponent();
        if self.exact() == Some(&Fraction::power_of_ten(exponent)) {
            return Ok(Fraction::from(exponent).into());
        }
        Ok(inexact)
    }

    pub(crate) fn exp(&self) -> Result<Bounds, Fault> {
        let exp = |end: &Fraction| {
            let end = end.real();
            if end.abs() > f64::from(MOST_DIGITS) * LN_10 {
                return Err(Fault::TooManyDigits);
            }
            // The result may be beyond the range of an `f64`, so its power of two is kept apart.
            let doublings = (end / LN_2).floor();
            let rest = libm::exp(end - doublings * LN_2);
            let scale = Fraction::from(1).times_power_of_two(doublings as i64);
            Ok(Bounds::around_real(rest, rest * RELATIVE_ERROR * (1.0 + end.abs()))
                .times(&scale.into()))
        };
        Ok(Bounds { low: exp(&self.low)?.low, high: exp(&self.high)?.high })
    }
}
