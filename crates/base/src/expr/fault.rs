//! The reasons for which an expression can have no value, and the error for each.

use super::exact::fraction::MOST_DIGITS;
use crate::{Error, text};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A whole number does not fit in 64-bit arithmetic.
    Overflow,
    /// A number is too large even for exact arithmetic.
    TooManyDigits,
    /// Rounding has left the answer in doubt.
    TooFewDigits,
    DivisionByZero,
    /// A result is infinite or undefined.
    NotFinite,
    /// Text stands where a number is needed.
    NotANumber,
    /// A number or text stands where true or false is needed.
    NotACondition,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::Overflow => Error::limit("a whole number is beyond 2^63").fix(
                "keep the numbers smaller, or write a decimal such as 2.0 to calculate roughly",
            ),
            Fault::TooManyDigits => Error::limit(format!(
                "a number has more than {} digits",
                text::grouped(MOST_DIGITS)
            ))
            .fix("keep the numbers smaller, or calculate with their logarithms"),
            Fault::TooFewDigits => {
                let cause =
                    "the answer depends on digits that were lost when a large number was rounded";
                let fix = "use whole numbers and fractions alone, or allow a margin, \
                           as in abs(a / b - 1) < 1e-9";
                Error::new(cause).fix(fix)
            }
            Fault::DivisionByZero => Error::new("there is a division by zero")
                .fix("guard it, as in if(b == 0, 0, a / b)"),
            Fault::NotFinite => Error::new("a value is infinite or undefined")
                .fix("keep the arguments of sqrt, log, exp and ^ in range"),
            Fault::NotANumber => Error::new("text stands where a number is needed")
                .fix("compare text with text, in quotes"),
            Fault::NotACondition => {
                Error::new("a value is neither true nor false").fix("compare it, as in a > 0")
            }
        }
    }
}
