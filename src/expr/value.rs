//! The values that expressions take and give.

use std::cmp::Ordering;
use std::fmt;

use super::{Fault, Number};

/// What a cell holds, or an expression gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    /// An empty cell. Whatever is calculated from it is missing too.
    Missing,
    /// 1 or 0 in arithmetic.
    Truth(bool),
    Number(Number),
    /// The digits of a count of 2^63 or more. It can be compared exactly, and divided.
    Huge(&'a str),
    Text(&'a str),
}

impl<'a> Value<'a> {
    /// The value that a cell spells.
    pub fn read(cell: &'a str) -> Value<'a> {
        if cell.is_empty() {
            Value::Missing
        } else if let Ok(integer) = cell.parse() {
            Value::Number(Number::Integer(integer))
        } else if cell.bytes().all(|byte| byte.is_ascii_digit()) {
            Value::Huge(cell.trim_start_matches('0'))
        } else if let Some(real) = cell.parse().ok().and_then(|real| Number::finite(real).ok()) {
            Value::Number(real)
        } else if cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false") {
            Value::Truth(cell.len() == "true".len())
        } else {
            Value::Text(cell)
        }
    }

    /// The exact number; `None` if it is missing.
    pub(super) fn number(self) -> Result<Option<Number>, Fault> {
        match self {
            Value::Missing => Ok(None),
            Value::Truth(truth) => Ok(Some(Number::Integer(truth.into()))),
            Value::Number(number) => Ok(Some(number)),
            Value::Huge(_) => Err(Fault::Overflow),
            Value::Text(_) => Err(Fault::NotANumber),
        }
    }

    /// Like [`Value::number`], with the nearest real for a huge count.
    pub(super) fn rough(self) -> Result<Option<Number>, Fault> {
        match self {
            Value::Huge(digits) => Number::finite(digits.parse().unwrap_or(f64::NAN)).map(Some),
            _ => self.number(),
        }
    }

    /// The nearest real; `None` if it is missing.
    pub fn real(self) -> Result<Option<f64>, Fault> {
        Ok(self.rough()?.map(Number::real))
    }

    pub(super) fn truth(self) -> Result<Option<bool>, Fault> {
        match self {
            Value::Missing => Ok(None),
            Value::Truth(truth) => Ok(Some(truth)),
            _ => Err(Fault::NotACondition),
        }
    }

    /// The exact order of two numbers or two texts; `None` if either is missing.
    pub fn compare(self, other: Value<'_>) -> Result<Option<Ordering>, Fault> {
        let by_digits = |a: &str, b: &str| (a.len(), a).cmp(&(b.len(), b));
        Ok(match (self, other) {
            (Value::Missing, _) | (_, Value::Missing) => None,
            (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
            (Value::Huge(a), Value::Huge(b)) => Some(by_digits(a, b)),
            (Value::Huge(digits), _) => other.number()?.map(|number| match number {
                Number::Real(real) if real > 0.0 => by_digits(digits, &format!("{real:.0}")),
                _ => Ordering::Greater,
            }),
            (_, Value::Huge(_)) => other.compare(self)?.map(Ordering::reverse),
            _ => self.number()?.zip(other.number()?).map(|(a, b)| a.cmp(&b)),
        })
    }
}

impl From<Option<Number>> for Value<'_> {
    fn from(number: Option<Number>) -> Self {
        number.map_or(Value::Missing, Value::Number)
    }
}

/// What is not finite is missing.
impl From<f64> for Value<'_> {
    fn from(real: f64) -> Self {
        Number::finite(real).ok().into()
    }
}

impl From<Option<bool>> for Value<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Value::Missing, Value::Truth)
    }
}

/// As in a cell.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Missing => Ok(()),
            Value::Truth(truth) => truth.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::Huge(text) | Value::Text(text) => f.write_str(text),
        }
    }
}
