//! Reading a number exactly as it is written.

use num_bigint::BigInt;

use super::fraction::{Fraction, MOST_DIGITS};
use crate::expr::Fault;

/// The exact value of a written number, and how precisely it was written.
pub(crate) struct Numeral {
    pub value: Fraction,
    /// The power of ten of its last digit.
    pub last_place: i64,
}

impl Numeral {
    /// Reads a numeral that Rust reads as an `f64`, such as `-12.5e3`.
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
