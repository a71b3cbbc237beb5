//! Arithmetic that is exact on integers and never yields an infinity or a NaN.

use std::cmp::Ordering;
use std::fmt;

use super::fraction::MOST_DIGITS;
use super::tree::Operator;
use crate::{Error, text};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// In 64-bit arithmetic.
    Overflow,
    TooManyDigits,
    /// Rounding has left the answer in doubt.
    TooFewDigits,
    DivisionByZero,
    NotFinite,
    NotANumber,
    NotACondition,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        let (cause, fix) = match fault {
            Fault::Overflow => (
                "a whole number is beyond 2^63",
                "keep the numbers smaller, or write a real such as 2.0 to calculate roughly",
            ),
            Fault::TooManyDigits => {
                let limit = text::grouped(MOST_DIGITS);
                return Error::new(format!("a number has more than {limit} digits"))
                    .fix("keep the numbers smaller, or calculate with their logarithms");
            }
            Fault::TooFewDigits => (
                "the answer depends on digits that were lost when a large number was rounded",
                "use whole numbers and fractions alone, or allow a margin, as in abs(a / b - 1) < 1e-9",
            ),
            Fault::DivisionByZero => {
                ("there is a division by zero", "guard it, as in if(b == 0, 0, a / b)")
            }
            Fault::NotFinite => (
                "a value is infinite or undefined",
                "keep the arguments of sqrt, log, exp and ^ in range",
            ),
            Fault::NotANumber => {
                ("text stands where a number is needed", "compare text with text, in quotes")
            }
            Fault::NotACondition => {
                ("a value is neither true nor false", "compare it, as in tours > 0")
            }
        };
        Error::new(cause).fix(fix)
    }
}

/// An integer or a finite real. They are ordered by their exact values, so 2 equals 2.0.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i64),
    Real(f64),
}

use Number::{Integer, Real};

/// 2^63, the least real above every integer.
const BEYOND_INTEGERS: f64 = -(i64::MIN as f64);

impl Number {
    pub(super) fn finite(real: f64) -> Result<Number, Fault> {
        if real.is_finite() { Ok(Real(real + 0.0)) } else { Err(Fault::NotFinite) }
    }

    /// The nearest real.
    pub fn real(self) -> f64 {
        match self {
            Integer(integer) => integer as f64,
            Real(real) => real,
        }
    }

    fn combine(
        self,
        other: Number,
        integers: fn(i64, i64) -> Option<i64>,
        reals: fn(f64, f64) -> f64,
    ) -> Result<Number, Fault> {
        match (self, other) {
            (Integer(a), Integer(b)) => integers(a, b).map(Integer).ok_or(Fault::Overflow),
            _ => Number::finite(reals(self.real(), other.real())),
        }
    }

    pub(super) fn operate(self, operator: Operator, other: Number) -> Result<Number, Fault> {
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

    /// An integer where integers divide exactly, and otherwise a real.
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
                // From 64 on, only the parity matters: any base but 0, 1 and -1 overflows.
                let exponent = exponent.min(64 + exponent % 2) as u32;
                base.checked_pow(exponent).map(Integer).ok_or(Fault::Overflow)
            }
            _ => Number::finite(real_power(self.real(), exponent.real())),
        }
    }

    pub(super) fn abs(self) -> Result<Number, Fault> {
        if self < Integer(0) { Integer(0).minus(self) } else { Ok(self) }
    }

    /// The integer that `round` takes this number to.
    pub(super) fn whole(self, round: fn(f64) -> f64) -> Result<Number, Fault> {
        match self {
            Integer(_) => Ok(self),
            Real(real) if real.abs() < BEYOND_INTEGERS => Ok(Integer(round(real) as i64)),
            Real(_) => Err(Fault::Overflow),
        }
    }
}

/// A power with the same bits on every machine. Small whole exponents are multiplied out, which is
/// exact whenever the result is an integer below 2^53.
pub(super) fn real_power(base: f64, exponent: f64) -> f64 {
    let times = exponent as u8;
    if times <= 64 && f64::from(times) == exponent {
        (0..times).fold(1.0, |product, _| product * base)
    } else {
        libm::pow(base, exponent)
    }
}

/// The angle of the point (`x`, `y`). A zero has no sign here, so that of (-1, 0) is always π.
pub(super) fn angle(y: f64, x: f64) -> f64 {
    libm::atan2(y + 0.0, x + 0.0)
}

fn integer_against_real(integer: i64, real: f64) -> Ordering {
    // The nearest real to the integer decides, unless it is this very one, which is then whole.
    reals(integer as f64, real).then_with(|| i128::from(integer).cmp(&(real as i128)))
}

fn reals(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).expect("a Number is finite")
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (*self, *other) {
            (Integer(a), Integer(b)) => a.cmp(&b),
            (Real(a), Real(b)) => reals(a, b),
            (Integer(a), Real(b)) => integer_against_real(a, b),
            (Real(a), Integer(b)) => integer_against_real(b, a).reverse(),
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
