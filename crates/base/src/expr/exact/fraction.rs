//! Quotients of whole numbers of any size.
//!
//! They are not kept in lowest terms, because the greatest common divisor of two large counts takes
//! far longer to find than their product.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{Euclid, One, Signed, ToPrimitive, Zero};

use crate::expr::Fault;

/// The most digits in a whole number.
pub(crate) const MOST_DIGITS: u32 = 100_000;

/// A denominator of more bits makes sums slow, so a calculation rounds it off.
pub(crate) const LONG_DENOMINATOR: u64 = 4096;

/// An exact rational number.
#[derive(Clone, Debug)]
pub struct Fraction {
    numerator: BigInt,
    /// Positive, and 1 whenever the fraction is whole.
    denominator: BigInt,
}

/// A way to round a number to a whole one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rounding {
    Down,
    Up,
    HalfAwayFromZero,
    HalfToEven,
}

impl From<BigInt> for Fraction {
    fn from(numerator: BigInt) -> Fraction {
        Fraction { numerator, denominator: BigInt::one() }
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Fraction {
        BigInt::from(whole).into()
    }
}

impl Fraction {
    /// The quotient, which is made whole if the division is exact. The denominator must be
    /// positive.
    fn new(numerator: BigInt, denominator: BigInt) -> Fraction {
        if !denominator.is_one() && (&numerator % &denominator).is_zero() {
            return Fraction::from(numerator / denominator);
        }
        Fraction { numerator, denominator }
    }

    /// The exact value of a finite `f64`.
    pub(crate) fn from_real(real: f64) -> Fraction {
        let (mantissa, exponent, sign) = FloatCore::integer_decode(real);
        Fraction::from(BigInt::from(mantissa) * sign).times_power_of_two(exponent.into())
    }

    pub(crate) fn power_of_ten(exponent: i64) -> Fraction {
        let power = BigInt::from(10).pow(exponent.unsigned_abs() as u32);
        if exponent < 0 { Fraction::new(BigInt::one(), power) } else { power.into() }
    }

    /// Refuses a number that is too large, or too near to 0, to calculate with.
    pub(crate) fn within_limit(self) -> Result<Fraction, Fault> {
        // A digit takes more than three bits, which settles nearly every case at once.
        let is_short = self.binary_exponent().abs() < 3 * i64::from(MOST_DIGITS);
        if is_short || self.decimal_exponent().abs() < i64::from(MOST_DIGITS) {
            Ok(self)
        } else {
            Err(Fault::TooManyDigits)
        }
    }

    /// The fraction as an integer, if it is a whole number.
    pub(crate) fn whole(&self) -> Option<&BigInt> {
        self.denominator.is_one().then_some(&self.numerator)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.numerator.is_negative()
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.numerator.is_positive()
    }

    pub(crate) fn denominator_bits(&self) -> u64 {
        self.denominator.bits()
    }

    /// Whether it is a quotient of numbers below `limit`, or such a number with its point moved, as
    /// `1e-15` is.
    pub(crate) fn is_made_of_numbers_below(&self, limit: f64) -> bool {
        let is_below = |whole: &BigInt| whole.to_f64().is_some_and(|real| real.abs() < limit);
        let is_decimal = || {
            self.denominator.to_f64().is_some_and(f64::is_finite)
                && self.denominator.to_string().trim_end_matches('0') == "1"
        };
        is_below(&self.numerator) && (is_below(&self.denominator) || is_decimal())
    }

    pub(crate) fn negated(&self) -> Fraction {
        Fraction { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    pub(crate) fn abs(&self) -> Fraction {
        Fraction { numerator: self.numerator.abs(), denominator: self.denominator.clone() }
    }

    pub(crate) fn plus(&self, other: &Fraction) -> Fraction {
        let common = common_factor(&self.denominator, &other.denominator);
        let self_factor = &other.denominator / &common;
        let other_factor = &self.denominator / &common;
        let numerator = &self.numerator * &self_factor + &other.numerator * other_factor;
        Fraction::new(numerator, &self.denominator * self_factor)
    }

    pub(crate) fn minus(&self, other: &Fraction) -> Fraction {
        self.plus(&other.negated())
    }

    pub(crate) fn times(&self, other: &Fraction) -> Fraction {
        Fraction::new(&self.numerator * &other.numerator, &self.denominator * &other.denominator)
    }

    pub(crate) fn reciprocal(&self) -> Result<Fraction, Fault> {
        if self.is_zero() {
            return Err(Fault::DivisionByZero);
        }
        Ok(Fraction::new(&self.denominator * self.numerator.signum(), self.numerator.abs()))
    }

    /// The fraction times 2 to the power of `exponent`.
    pub(crate) fn times_power_of_two(&self, exponent: i64) -> Fraction {
        let shift = exponent.unsigned_abs();
        if exponent < 0 {
            Fraction::new(self.numerator.clone(), &self.denominator << shift)
        } else {
            Fraction::new(&self.numerator << shift, self.denominator.clone())
        }
    }

    /// A power, or `None` if it would have too many digits to be worth finding exactly.
    pub(crate) fn power(&self, exponent: &BigInt) -> Option<Fraction> {
        if self.whole().is_some_and(|base| base.bits() <= 1) {
            // The powers of 0, 1 and -1 depend only on whether the exponent is 0, odd or even.
            let exponent = if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.bit(0)) };
            return Some(self.numerator.pow(exponent).into());
        }
        let exponent = exponent.to_u32()?;
        let least_bits = |part: &BigInt| (part.bits() - 1) * u64::from(exponent);
        // A digit takes fewer than four bits.
        let is_short = least_bits(&self.numerator) <= 4 * u64::from(MOST_DIGITS)
            && least_bits(&self.denominator) <= LONG_DENOMINATOR;
        is_short
            .then(|| Fraction::new(self.numerator.pow(exponent), self.denominator.pow(exponent)))
    }

    /// The square root of a number that is not negative, rounded down or up after `bits` binary
    /// places. It is exact if the root is a fraction.
    pub(crate) fn root(&self, bits: u64, rounding: Rounding) -> Fraction {
        let square = (&self.numerator * &self.denominator) << (2 * bits);
        let mut root = square.sqrt();
        if &root * &root == square {
            return Fraction::new(root >> bits, self.denominator.clone());
        }
        if rounding == Rounding::Up {
            root += 1;
        }
        Fraction::new(root, &self.denominator << bits)
    }

    pub(crate) fn rounded(&self, rounding: Rounding) -> BigInt {
        let below = self.numerator.div_euclid(&self.denominator);
        let remainder = &self.numerator - &below * &self.denominator;
        let goes_up = match (rounding, (&remainder << 1u8).cmp(&self.denominator)) {
            (Rounding::Down, _) => false,
            (Rounding::Up, _) => !remainder.is_zero(),
            (Rounding::HalfAwayFromZero, Ordering::Equal) => self.is_positive(),
            (Rounding::HalfToEven, Ordering::Equal) => below.bit(0),
            (_, against_half) => against_half.is_gt(),
        };
        below + u8::from(goes_up)
    }

    /// The logarithm of the fraction's size to base 2, to within 1.
    pub(crate) fn binary_exponent(&self) -> i64 {
        self.numerator.bits() as i64 - self.denominator.bits() as i64
    }

    /// The power of ten of the first digit; 0 for 0.
    pub(crate) fn decimal_exponent(&self) -> i64 {
        if self.is_zero() {
            return 0;
        }
        let size = self.abs();
        let mut exponent = (self.binary_exponent() as f64 * std::f64::consts::LOG10_2) as i64 + 1;
        while size < Fraction::power_of_ten(exponent) {
            exponent -= 1;
        }
        exponent
    }

    /// The nearest `f64`, which is infinite if the fraction is beyond that type's range.
    pub(crate) fn real(&self) -> f64 {
        // The fraction is scaled to a whole number of about 64 bits, converted, and scaled back.
        let shift = 64 - self.binary_exponent();
        let scaled = self.abs().times_power_of_two(shift);
        // An odd last bit records that something was cut off, so that the second rounding is right.
        let bits = scaled.rounded(Rounding::Down) | BigInt::from(scaled.whole().is_none());
        let size = libm::ldexp(bits.to_f64().expect("it has about 64 bits"), -shift as i32);
        if self.is_negative() { -size } else { size }
    }
}

/// The greatest common divisor of two positive numbers, or 1 if both are long.
fn common_factor(a: &BigInt, b: &BigInt) -> BigInt {
    if a.bits().min(b.bits()) > LONG_DENOMINATOR {
        return BigInt::one();
    }
    let mut divisor = a.clone();
    let mut remainder = b % a;
    while !remainder.is_zero() {
        let next = &divisor % &remainder;
        divisor = std::mem::replace(&mut remainder, next);
    }
    divisor
}

impl Ord for Fraction {
    fn cmp(&self, other: &Fraction) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Fraction) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Fraction) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}
