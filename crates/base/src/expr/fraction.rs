//! Quotients of whole numbers of any size.
//!
//! They are not kept in lowest terms, because the greatest common divisor of two large counts takes
//! far longer to find than their product.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{Euclid, One, Signed, ToPrimitive, Zero};

use super::Fault;

/// The most digits in a whole number.
pub(super) const MOST_DIGITS: u32 = 100_000;

/// A denominator of more bits makes sums slow, so a calculation rounds it off.
pub(super) const LONG_DENOMINATOR: u64 = 4096;

#[derive(Clone, Debug)]
pub struct Fraction {
    numerator: BigInt,
    /// Positive, and 1 whenever the fraction is whole.
    denominator: BigInt,
}

/// A way to take a number to a whole one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounding {
    Down,
    Up,
    HalfAwayFromZero,
    HalfToEven,
}

/// A number as it is written: its digits, and the power of ten of the last one.
pub(super) struct Numeral {
    pub value: Fraction,
    pub last_place: i64,
}

impl Numeral {
    /// Reads a numeral that Rust reads as a real, such as `-12.5e3`.
    pub fn parse(numeral: &str) -> Result<Numeral, Fault> {
        let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent: i32 = exponent.parse().map_err(|_| Fault::TooManyDigits)?;
        let length = whole.trim_start_matches(['-', '+']).len() + decimals.len();
        if length > MOST_DIGITS as usize || exponent.unsigned_abs() > MOST_DIGITS {
            return Err(Fault::TooManyDigits);
        }
        let digits: BigInt = [whole, decimals].concat().parse().map_err(|_| Fault::NotANumber)?;
        let last_place = i64::from(exponent) - decimals.len() as i64;
        let value = Fraction::from(digits).times(&Fraction::power_of_ten(last_place));
        Ok(Numeral { value: value.within_limit()?, last_place })
    }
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
    /// The denominator must be positive.
    fn new(numerator: BigInt, denominator: BigInt) -> Fraction {
        if !denominator.is_one() && (&numerator % &denominator).is_zero() {
            return Fraction::from(numerator / denominator);
        }
        Fraction { numerator, denominator }
    }

    /// The exact value of a finite real.
    pub(super) fn from_real(real: f64) -> Fraction {
        let (mantissa, exponent, sign) = FloatCore::integer_decode(real);
        Fraction::from(BigInt::from(mantissa) * sign).doubled(exponent.into())
    }

    pub(super) fn power_of_ten(exponent: i64) -> Fraction {
        let power = BigInt::from(10).pow(exponent.unsigned_abs() as u32);
        if exponent < 0 { Fraction::new(BigInt::one(), power) } else { power.into() }
    }

    /// Refuses a number that is too large, or too near to 0, to calculate with.
    pub(super) fn within_limit(self) -> Result<Fraction, Fault> {
        // A digit takes more than three bits, which settles nearly every case at once.
        let is_short = self.binary_exponent().abs() < 3 * i64::from(MOST_DIGITS);
        if is_short || self.decimal_exponent().abs() < i64::from(MOST_DIGITS) {
            Ok(self)
        } else {
            Err(Fault::TooManyDigits)
        }
    }

    pub(super) fn whole(&self) -> Option<&BigInt> {
        self.denominator.is_one().then_some(&self.numerator)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub(super) fn is_negative(&self) -> bool {
        self.numerator.is_negative()
    }

    pub(super) fn is_positive(&self) -> bool {
        self.numerator.is_positive()
    }

    pub(super) fn denominator_bits(&self) -> u64 {
        self.denominator.bits()
    }

    /// Whether it is a quotient of numbers below `limit`, or such a number with its point moved, as
    /// `1e-15` is.
    pub(super) fn is_made_of_numbers_below(&self, limit: f64) -> bool {
        let is_below = |whole: &BigInt| whole.to_f64().is_some_and(|real| real.abs() < limit);
        let is_decimal = || {
            self.denominator.to_f64().is_some_and(f64::is_finite)
                && self.denominator.to_string().trim_end_matches('0') == "1"
        };
        is_below(&self.numerator) && (is_below(&self.denominator) || is_decimal())
    }

    pub(super) fn negated(&self) -> Fraction {
        Fraction { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    pub(super) fn abs(&self) -> Fraction {
        Fraction { numerator: self.numerator.abs(), denominator: self.denominator.clone() }
    }

    pub(super) fn plus(&self, other: &Fraction) -> Fraction {
        let common = common_factor(&self.denominator, &other.denominator);
        let own_factor = &other.denominator / &common;
        let other_factor = &self.denominator / &common;
        let numerator = &self.numerator * &own_factor + &other.numerator * other_factor;
        Fraction::new(numerator, &self.denominator * own_factor)
    }

    pub(super) fn minus(&self, other: &Fraction) -> Fraction {
        self.plus(&other.negated())
    }

    pub(super) fn times(&self, other: &Fraction) -> Fraction {
        Fraction::new(&self.numerator * &other.numerator, &self.denominator * &other.denominator)
    }

    pub(super) fn reciprocal(&self) -> Result<Fraction, Fault> {
        if self.is_zero() {
            return Err(Fault::DivisionByZero);
        }
        Ok(Fraction::new(&self.denominator * self.numerator.signum(), self.numerator.abs()))
    }

    /// Itself times 2 to the power of `times`.
    pub(super) fn doubled(&self, times: i64) -> Fraction {
        let shift = times.unsigned_abs();
        if times < 0 {
            Fraction::new(self.numerator.clone(), &self.denominator << shift)
        } else {
            Fraction::new(&self.numerator << shift, self.denominator.clone())
        }
    }

    /// A power, unless it would have too many digits to be worth finding exactly.
    pub(super) fn power(&self, exponent: &BigInt) -> Option<Fraction> {
        if self.whole().is_some_and(|base| base.bits() <= 1) {
            // The powers of 0, 1 and -1 repeat.
            let exponent = if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.bit(0)) };
            return Some(self.numerator.pow(exponent).into());
        }
        let exponent = exponent.to_u32()?;
        let least_bits = |part: &BigInt| (part.bits() - 1) * u64::from(exponent);
        let is_short = least_bits(&self.numerator) <= 4 * u64::from(MOST_DIGITS)
            && least_bits(&self.denominator) <= LONG_DENOMINATOR;
        is_short
            .then(|| Fraction::new(self.numerator.pow(exponent), self.denominator.pow(exponent)))
    }

    /// The square root of a number that is not negative, rounded down or up after `bits` binary
    /// places. It is exact if the root is a fraction.
    pub(super) fn root(&self, bits: u64, rounding: Rounding) -> Fraction {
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

    pub(super) fn rounded(&self, rounding: Rounding) -> BigInt {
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

    /// Its logarithm to base 2, to within 1.
    pub(super) fn binary_exponent(&self) -> i64 {
        self.numerator.bits() as i64 - self.denominator.bits() as i64
    }

    /// The power of ten of its first digit; 0 for 0.
    pub(super) fn decimal_exponent(&self) -> i64 {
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

    /// The nearest real, which is infinite beyond the range of reals.
    pub(super) fn real(&self) -> f64 {
        let shift = 64 - self.binary_exponent();
        let scaled = self.abs().doubled(shift);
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
