//! Interval arithmetic on fractions, for numbers that are too large for a real and are not exact.
//!
//! Each operation gives bounds that hold its result for all operands within their own bounds.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LN_10};

use super::Fault;
use super::fraction::{Fraction, LONG_DENOMINATOR, MOST_DIGITS, Rounding};

/// The binary places that a bound keeps when it is shortened.
const KEPT_BITS: u64 = 128;

/// A bound on the relative error of the few operations on reals in a logarithm or an exponential.
const SLACK: f64 = 4.0 * f64::EPSILON;

/// The two ends are equal for an exact number.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    pub(super) low: Fraction,
    pub(super) high: Fraction,
}

impl From<Fraction> for Bounds {
    fn from(exact: Fraction) -> Bounds {
        Bounds { low: exact.clone(), high: exact }
    }
}

impl Bounds {
    pub(super) fn around(middle: &Fraction, error: &Fraction) -> Bounds {
        Bounds { low: middle.minus(error), high: middle.plus(error) }
    }

    pub(super) fn around_real(middle: f64, error: f64) -> Bounds {
        Bounds::around(&Fraction::from_real(middle), &Fraction::from_real(error))
    }

    pub(super) fn exact(&self) -> Option<&Fraction> {
        (self.low == self.high).then_some(&self.low)
    }

    pub(super) fn middle(&self) -> Fraction {
        self.low.plus(&self.high).doubled(-1)
    }

    pub(super) fn width(&self) -> Fraction {
        self.high.minus(&self.low)
    }

    /// The order of two numbers, if their bounds settle it.
    pub(super) fn compare(&self, other: &Bounds) -> Result<Ordering, Fault> {
        match (self.low.cmp(&other.high), self.high.cmp(&other.low)) {
            (one, another) if one == another => Ok(one),
            _ => Err(Fault::TooFewDigits),
        }
    }

    /// Slightly wider bounds, if these have long denominators.
    pub(super) fn shortened(self) -> Bounds {
        let shorten = |end: Fraction, rounding| {
            if end.denominator_bits() <= LONG_DENOMINATOR {
                return end;
            }
            let places = KEPT_BITS as i64 - end.binary_exponent().min(0);
            Fraction::from(end.doubled(places).rounded(rounding)).doubled(-places)
        };
        Bounds { low: shorten(self.low, Rounding::Down), high: shorten(self.high, Rounding::Up) }
    }

    pub(super) fn negated(&self) -> Bounds {
        Bounds { low: self.high.negated(), high: self.low.negated() }
    }

    pub(super) fn abs(&self) -> Bounds {
        let larger = self.pick(&self.negated(), Ord::max);
        Bounds { low: larger.low.max(Fraction::from(0)), high: larger.high }
    }

    /// The lesser or the greater of two numbers.
    pub(super) fn pick(&self, other: &Bounds, pick: fn(Fraction, Fraction) -> Fraction) -> Bounds {
        Bounds {
            low: pick(self.low.clone(), other.low.clone()),
            high: pick(self.high.clone(), other.high.clone()),
        }
    }

    pub(super) fn rounded(&self, rounding: Rounding) -> Bounds {
        Bounds { low: self.low.rounded(rounding).into(), high: self.high.rounded(rounding).into() }
    }

    pub(super) fn plus(&self, other: &Bounds) -> Bounds {
        Bounds { low: self.low.plus(&other.low), high: self.high.plus(&other.high) }
    }

    pub(super) fn minus(&self, other: &Bounds) -> Bounds {
        self.plus(&other.negated())
    }

    pub(super) fn times(&self, other: &Bounds) -> Bounds {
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

    pub(super) fn over(&self, divisor: &Bounds) -> Result<Bounds, Fault> {
        if divisor.compare(&Fraction::from(0).into())?.is_eq() {
            return Err(Fault::DivisionByZero);
        }
        Ok(self.times(&Bounds { low: divisor.high.reciprocal()?, high: divisor.low.reciprocal()? }))
    }

    /// The remainder, which is never negative.
    pub(super) fn modulo(&self, divisor: &Bounds) -> Result<Bounds, Fault> {
        let divisor = divisor.abs();
        let quotient = self.over(&divisor)?.rounded(Rounding::Down);
        quotient.exact().ok_or(Fault::TooFewDigits)?;
        Ok(self.minus(&quotient.times(&divisor)))
    }

    pub(super) fn power(&self, exponent: &Bounds) -> Result<Bounds, Fault> {
        if exponent.exact() == Some(&Fraction::from(1).doubled(-1)) {
            return self.sqrt();
        }
        let size = self.abs();
        let of_positive = |base: &Bounds| base.ln()?.times(exponent).exp();
        let power = if size.low.is_positive() {
            of_positive(&size)?
        } else if !exponent.low.is_positive() {
            return Err(Fault::NotFinite);
        } else if size.high.is_zero() {
            size
        } else {
            Bounds { low: size.low, high: of_positive(&size.high.into())?.high }
        };
        if !self.low.is_negative() {
            return Ok(power);
        }
        let whole = exponent.exact().and_then(Fraction::whole).ok_or(Fault::NotFinite)?;
        Ok(if !whole.bit(0) {
            power
        } else if self.high.is_positive() {
            Bounds { low: power.high.negated(), high: power.high }
        } else {
            power.negated()
        })
    }

    pub(super) fn sqrt(&self) -> Result<Bounds, Fault> {
        if self.low.is_negative() {
            let is_negative = self.high.is_negative();
            return Err(if is_negative { Fault::NotFinite } else { Fault::TooFewDigits });
        }
        Ok(Bounds {
            low: self.low.root(KEPT_BITS, Rounding::Down),
            high: self.high.root(KEPT_BITS, Rounding::Up),
        })
    }

    pub(super) fn ln(&self) -> Result<Bounds, Fault> {
        if self.compare(&Fraction::from(0).into())?.is_le() {
            return Err(Fault::NotFinite);
        }
        let ln = |end: &Fraction| {
            let exponent = end.binary_exponent();
            let ln = libm::log(end.doubled(-exponent).real()) + exponent as f64 * LN_2;
            Bounds::around_real(ln, SLACK * (1.0 + ln.abs()))
        };
        Ok(Bounds { low: ln(&self.low).low, high: ln(&self.high).high })
    }

    /// It is exact for a power of ten, so that `floor(log10(n))` counts digits rightly.
    pub(super) fn log10(&self) -> Result<Bounds, Fault> {
        let rough = self.ln()?.over(&Bounds::around_real(LN_10, SLACK))?;
        let exponent = self.low.decimal_exponent();
        if self.exact() == Some(&Fraction::power_of_ten(exponent)) {
            return Ok(Fraction::from(exponent).into());
        }
        Ok(rough)
    }

    pub(super) fn exp(&self) -> Result<Bounds, Fault> {
        let exp = |end: &Fraction| {
            let end = end.real();
            if end.abs() > f64::from(MOST_DIGITS) * LN_10 {
                return Err(Fault::TooManyDigits);
            }
            let doublings = (end / LN_2).floor();
            let rest = libm::exp(end - doublings * LN_2);
            let scale = Fraction::from(1).doubled(doublings as i64);
            Ok(Bounds::around_real(rest, rest * SLACK * (1.0 + end.abs())).times(&scale.into()))
        };
        Ok(Bounds { low: exp(&self.low)?.low, high: exp(&self.high)?.high })
    }
}
