//! Writing a number with no more digits than it has.
//!
//! A *place* is a decimal place. `last_place` and `place` are powers of ten, so the place of the
//! hundredths is -2, while `places` counts the digits after the point.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::bounds::Bounds;
use super::fraction::{Fraction, Rounding};
use super::real::{LARGE, REAL_DIGITS, Real};
use crate::expr::{Amount, Fault};

/// The most places that a cell gives a large quotient, whose whole part is written in full.
const PLACES_OF_A_QUOTIENT: usize = 3;

/// A number that is ready to be written. It displays as a table's cell.
#[derive(Clone, Debug)]
pub struct Decimal {
    value: Fraction,
    /// The power of ten of the last digit that is known, or `None` if the number is exact.
    last_place: Option<i64>,
}

impl Amount {
    /// The number with the digits that are known of it. It is a fault if not even the first is
    /// known.
    pub fn decimal(&self) -> Result<Decimal, Fault> {
        let exact = |value| Decimal { value, last_place: None };
        let decimal = match self {
            Amount::Whole(whole) => exact((*whole).into()),
            Amount::Exact(fraction) => match self.small_real() {
                // So `successes / trials` is rounded just as a column of rates is.
                Some(real) => Decimal::of_real(real),
                None => exact(fraction.clone()),
            },
            Amount::Real(real) => Decimal::of_real(*real),
            Amount::Between(bounds) => Decimal::of_bounds(bounds),
        };
        if let Some(place) = decimal.last_place
            && units(&decimal.value, place).is_zero()
        {
            if place > 0 {
                return Err(Fault::TooFewDigits);
            }
            // It is 0 to all the places that it has, as the difference of two equal inexact numbers
            // is.
            return Ok(Decimal { value: 0.into(), ..decimal });
        }
        Ok(decimal)
    }
}

/// The nearest whole number of units of the decimal place 10^`place`.
fn units(value: &Fraction, place: i64) -> BigInt {
    value.times(&Fraction::power_of_ten(-place)).rounded(Rounding::HalfToEven)
}

/// The place of the last digit that a table gives a floating-point number.
fn last_place_of_a_float(value: &Fraction) -> i64 {
    value.decimal_exponent() + 1 - REAL_DIGITS as i64
}

impl Decimal {
    /// A finite `f64` that has the digits of a table's cell.
    pub fn from_real(real: f64) -> Decimal {
        Decimal::of_real(Real::nearest(real))
    }

    /// An inexact number, with only the digits that its error does not reach.
    fn of_real(real: Real) -> Decimal {
        let value = Fraction::from_real(real.value);
        let mut place = last_place_of_a_float(&value);
        if real.error > 0.0 {
            // A difference of nearly equal inexact numbers has fewer digits than they have.
            place = place.max(libm::log10(real.error).floor() as i64);
        }
        Decimal { last_place: (!value.is_zero()).then_some(place), value }
    }

    /// The digits to which both bounds round alike.
    fn of_bounds(bounds: &Bounds) -> Decimal {
        let value = bounds.middle();
        let mut place = last_place_of_a_float(&value).max(bounds.width().decimal_exponent());
        while units(&bounds.low, place) != units(&bounds.high, place) {
            place += 1;
        }
        Decimal { value, last_place: Some(place) }
    }

    /// The nearest `f64` that is finite, and that is 0 only if this is.
    pub fn size(&self) -> f64 {
        let least = if self.value.is_zero() { 0.0 } else { f64::MIN_POSITIVE };
        let real = self.value.real();
        real.abs().clamp(least, f64::MAX).copysign(real)
    }

    /// Whether the known digits reach the units, so that it can be written without an exponent.
    pub fn has_units(&self) -> bool {
        self.last_place.is_none_or(|place| place <= 0)
    }

    /// Whether it is known not to be whole, although its nearest `f64` may be.
    pub fn is_exact_fraction(&self) -> bool {
        self.last_place.is_none() && self.value.whole().is_none()
    }

    /// Writes the number with so many `places` after the point, or as many as it has. If its digits
    /// stop short of its units, it has all of them and an exponent.
    pub fn fixed(&self, places: usize) -> String {
        let place = self.last_place.unwrap_or(i64::MIN).max(-(places as i64));
        if place > 0 {
            return self.scientific(REAL_DIGITS);
        }
        let places = place.unsigned_abs() as usize;
        let digits = units(&self.value, place).abs().to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        self.with_point(&digits, digits.len() - places)
    }

    /// Writes the number as in `2.50e-7`, with so many `places` after the point, or as many as it
    /// has.
    pub fn scientific(&self, places: usize) -> String {
        let wanted = self.value.decimal_exponent() - places as i64;
        let place = self.last_place.unwrap_or(i64::MIN).max(wanted);
        let digits = units(&self.value, place).abs().to_string();
        let exponent = place + digits.len() as i64 - 1;
        // Rounding up to a power of ten adds a digit.
        let digits = &digits[..digits.len().min(places + 1)];
        format!("{}e{exponent}", self.with_point(digits, 1))
    }

    /// The `digits` with this number's sign, and with a point after the first `before_point` of
    /// them.
    fn with_point(&self, digits: &str, before_point: usize) -> String {
        let (whole, decimals) = digits.split_at(before_point);
        let sign = if self.value.is_negative() { "-" } else { "" };
        let point = if decimals.is_empty() { "" } else { "." };
        format!("{sign}{whole}{point}{decimals}")
    }
}

/// A large number is plain digits only if it is an exact count, so reading it back invents nothing.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_exact = self.last_place.is_none();
        if is_exact && let Some(whole) = self.value.whole() {
            return whole.fmt(f);
        }
        let size = self.size().abs();
        let is_large = size >= LARGE;
        let is_too_small_for_a_float = size == f64::MIN_POSITIVE;
        if is_too_small_for_a_float || !self.has_units() || (is_large && !is_exact) {
            return f.write_str(&self.scientific(REAL_DIGITS - 1));
        }
        if is_large {
            return f.write_str(&self.fixed(PLACES_OF_A_QUOTIENT));
        }
        let written = self.fixed(last_place_of_a_float(&self.value).unsigned_abs() as usize);
        if written.contains('.') {
            f.write_str(written.trim_end_matches('0').trim_end_matches('.'))
        } else {
            f.write_str(&written)
        }
    }
}
