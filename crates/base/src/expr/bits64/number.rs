//! Arithmetic that is exact on integers and never yields an infinity or a NaN.

use std::cmp::Ordering;
use std::fmt;

use crate::expr::Fault;
use crate::expr::syntax::tree::Operator;

/// An integer or a finite floating-point number. Numbers are ordered by their exact values, so 2
/// equals 2.0.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i64),
    Real(f64),
}

use Number::{Integer, Real};

/// 2^63, the least `f64` above every `i64`.
const BEYOND_INTEGERS: f64 = -(i64::MIN as f64);

/// A whole exponent up to this is multiplied out. From here on, any integer base but 0, 1 and -1
/// overflows.
const LARGEST_PLAIN_EXPONENT: u8 = 64;

impl Number {
    /// An `f64` as a number. It is a fault if it is infinite or NaN. Adding 0 turns -0 into 0.
    pub(crate) fn finite(real: f64) -> Result<Number, Fault> {
        if real.is_finite() { Ok(Real(real + 0.0)) } else { Err(Fault::NotFinite) }
    }

    /// The nearest `f64`.
    #[inline]
    pub fn real(self) -> f64 {
        match self {
            Integer(integer) => integer as f64,
            Real(real) => real,
        }
    }

    /// Applies an operation to two integers exactly, and to any other operands in floating point.
    fn combine(
        self,
        other: Number,
        on_integers: fn(i64, i64) -> Option<i64>,
        on_floats: fn(f64, f64) -> f64,
    ) -> Result<Number, Fault> {
        match (self, other) {
            (Integer(a), Integer(b)) => on_integers(a, b).map(Integer).ok_or(Fault::Overflow),
            _ => Number::finite(on_floats(self.real(), other.real())),
        }
    }

    pub(crate) fn operate(self, operator: Operator, other: Number) -> Result<Number, Fault> {
        match operator {
            Operator::Plus => self.plus(other),
            Operator::Minus => self.minus(other),
            Operator::Times => self.times(other),
            Operator::Over => self.over(other),
            Operator::Modulo => self.modulo(other),
            Operator::Power => self.power(other),
        }
    }

    fn plus(self, other: Number) -> Result<Number, Fault> {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }

    fn minus(self, other: Number) -> Result<Number, Fault> {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }

    fn times(self, other: Number) -> Result<Number, Fault> {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }

    /// An integer where integers divide exactly, and otherwise a floating-point number.
    fn over(self, other: Number) -> Result<Number, Fault> {
        match (self, other) {
            _ if other.real() == 0.0 => Err(Fault::DivisionByZero),
            (Integer(a), Integer(b)) if a.wrapping_rem(b) == 0 => {
                a.checked_div(b).map(Integer).ok_or(Fault::Overflow)
            }
            _ => Number::finite(self.real() / other.real()),
        }
    }

    /// The remainder, which is never negative.
    fn modulo(self, other: Number) -> Result<Number, Fault> {
        if other.real() == 0.0 {
            return Err(Fault::DivisionByZero);
        }
        self.combine(other, |a, b| Some(a.wrapping_rem_euclid(b)), f64::rem_euclid)
    }

    fn power(self, exponent: Number) -> Result<Number, Fault> {
        match (self, exponent) {
            (Integer(base), Integer(exponent @ 0..)) => {
                // Beyond the largest exponent, only the parity can make a difference.
                let exponent =
                    exponent.min(i64::from(LARGEST_PLAIN_EXPONENT) + exponent % 2) as u32;
                base.checked_pow(exponent).map(Integer).ok_or(Fault::Overflow)
            }
            _ => Number::finite(real_power(self.real(), exponent.real())),
        }
    }

    pub(crate) fn abs(self) -> Result<Number, Fault> {
        if self < Integer(0) { Integer(0).minus(self) } else { Ok(self) }
    }

    /// The integer that `round` takes this number to.
    pub(crate) fn rounded_by(self, round: fn(f64) -> f64) -> Result<Number, Fault> {
        match self {
            Integer(_) => Ok(self),
            Real(real) if real.abs() < BEYOND_INTEGERS => Ok(Integer(round(real) as i64)),
            Real(_) => Err(Fault::Overflow),
        }
    }
}

/// A power with the same bits on every machine. Small whole exponents are multiplied out, which is
/// exact whenever the result is an integer below 2^53.
#[inline]
pub(crate) fn real_power(base: f64, exponent: f64) -> f64 {
    let factors = exponent as u8;
    if factors <= LARGEST_PLAIN_EXPONENT && f64::from(factors) == exponent {
        (0..factors).fold(1.0, |product, _| product * base)
    } else {
        libm::pow(base, exponent)
    }
}

/// The angle of the point (`x`, `y`). A zero has no sign here, so that of (-1, 0) is always π.
#[inline]
pub(crate) fn angle(y: f64, x: f64) -> f64 {
    libm::atan2(y + 0.0, x + 0.0)
}

/// The exact order of an integer and an `f64`.
#[inline]
fn compare_integer_with_float(integer: i64, real: f64) -> Ordering {
    // Rounding the integer to an `f64` keeps the order, except that it may make the two equal. In
    // that case both are whole, and are compared as integers.
    compare_floats(integer as f64, real).then_with(|| i128::from(integer).cmp(&(real as i128)))
}

#[inline]
fn compare_floats(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).expect("a Number is finite")
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (*self, *other) {
            (Integer(a), Integer(b)) => a.cmp(&b),
            (Real(a), Real(b)) => compare_floats(a, b),
            (Integer(a), Real(b)) => compare_integer_with_float(a, b),
            (Real(a), Integer(b)) => compare_integer_with_float(b, a).reverse(),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Number) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Integer(integer) => integer.fmt(f),
            Real(real) => real.fmt(f),
        }
    }
}
