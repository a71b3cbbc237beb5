//! The values that expressions take, and their arithmetic in 64 bits.

use std::cmp::Ordering;
use std::fmt;

use super::number::angle;
use crate::expr::eval::Operand;
use crate::expr::exact::fraction::Fraction;
use crate::expr::exact::numeral::Numeral;
use crate::expr::exact::real::LARGE;
use crate::expr::syntax::tree::{Function, Operator};
use crate::expr::{Fault, Number};

/// What a cell holds, or an expression gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// An empty cell. Whatever is calculated from it is missing too.
    Missing,
    /// True or false, which counts as 1 or 0 in arithmetic.
    Truth(bool),
    Number(Number),
    /// The numeral of a count that 64 bits do not hold, or of a large rounded number, where it
    /// matters how many digits were written. It may have a spreadsheet's decimal comma and minus
    /// sign.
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
        } else if let Some(real) = read_real(cell) {
            if real.abs() < LARGE { Value::from(real) } else { Value::Huge(cell) }
        } else if cell.eq_ignore_ascii_case("true") {
            Value::Truth(true)
        } else if cell.eq_ignore_ascii_case("false") {
            Value::Truth(false)
        } else {
            Value::Text(cell)
        }
    }

    /// The exact number; `None` if it is missing.
    pub(crate) fn number(self) -> Result<Option<Number>, Fault> {
        match self {
            Value::Missing => Ok(None),
            Value::Truth(truth) => Ok(Some(Number::Integer(truth.into()))),
            Value::Number(number) => Ok(Some(number)),
            Value::Huge(_) => Err(Fault::Overflow),
            Value::Text(_) => Err(Fault::NotANumber),
        }
    }

    /// The value's number, which is rounded to an `f64` if it is huge; `None` if it is missing.
    pub(crate) fn approximate_number(self) -> Result<Option<Number>, Fault> {
        match self {
            Value::Huge(numeral) => {
                Number::finite(plain_numeral(numeral).parse().unwrap_or(f64::NAN)).map(Some)
            }
            _ => self.number(),
        }
    }

    /// The nearest `f64`; `None` if it is missing.
    pub fn real(self) -> Result<Option<f64>, Fault> {
        Ok(self.approximate_number()?.map(Number::real))
    }

    /// The exact order of two numbers or two texts; `None` if either is missing.
    pub fn compare(self, other: Value<'_>) -> Result<Option<Ordering>, Fault> {
        Ok(match (self, other) {
            (Value::Missing, _) | (_, Value::Missing) => None,
            (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
            (Value::Huge(_), _) | (_, Value::Huge(_)) => {
                self.fraction()?.zip(other.fraction()?).map(|(a, b)| a.cmp(&b))
            }
            _ => self.number()?.zip(other.number()?).map(|(a, b)| a.cmp(&b)),
        })
    }

    /// The exact value at any size; `None` if it is missing.
    fn fraction(self) -> Result<Option<Fraction>, Fault> {
        if let Value::Huge(numeral) = self {
            return Ok(Some(Numeral::parse(&plain_numeral(numeral))?.value));
        }
        Ok(self.number()?.map(|number| match number {
            Number::Integer(integer) => integer.into(),
            Number::Real(real) => Fraction::from_real(real),
        }))
    }
}

/// The numeral of a [`Value::Huge`], with a decimal point and a hyphen for its minus.
pub(crate) fn plain_numeral(numeral: &str) -> String {
    numeral.replace(',', ".").replace('−', "-")
}

/// The nearest `f64` to a numeral, which may be infinite. Words such as `inf` are not numerals.
pub(crate) fn read_real(numeral: &str) -> Option<f64> {
    if numeral.ends_with(|last: char| last.is_ascii_alphabetic()) {
        return None;
    }
    numeral.parse().ok()
}

impl<'a> Operand<'a> for Value<'a> {
    fn literal(value: Value<'a>) -> Result<Self, Fault> {
        match value {
            Value::Huge(numeral) if numeral.contains(['.', 'e', 'E']) => {
                Ok(value.approximate_number()?.into())
            }
            _ => Ok(value),
        }
    }

    fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Value::Missing, Value::Truth)
    }

    fn truth(&self) -> Result<Option<bool>, Fault> {
        match self {
            Value::Missing => Ok(None),
            Value::Truth(truth) => Ok(Some(*truth)),
            _ => Err(Fault::NotACondition),
        }
    }

    fn unquoted(&self) -> Result<Self, Fault> {
        Ok(if let Value::Text(text) = self { Value::read(text) } else { *self })
    }

    fn order(&self, other: &Self) -> Result<Option<Ordering>, Fault> {
        self.compare(*other)
    }

    fn operate(self, operator: Operator, other: Self) -> Result<Self, Fault> {
        let is_real = |value| matches!(value, Value::Number(Number::Real(_)));
        // A huge count may be rounded only where the result would not be exact anyway.
        let is_inexact = operator == Operator::Over || is_real(self) || is_real(other);
        let read = if is_inexact { Value::approximate_number } else { Value::number };
        match (read(self)?, read(other)?) {
            (Some(a), Some(b)) => a.operate(operator, b).map(Value::Number),
            _ => Ok(Value::Missing),
        }
    }

    fn call(
        function: Function,
        first: Self,
        rest: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault> {
        let apply_exactly =
            |apply: &dyn Fn(Number) -> Result<Number, Fault>| match first.number()? {
                Some(number) => apply(number).map(Value::Number),
                None => Ok(Value::Missing),
            };
        let apply_in_floats = |apply: fn(f64) -> f64| match first.real()? {
            Some(real) => Number::finite(apply(real)).map(Value::Number),
            None => Ok(Value::Missing),
        };
        match function {
            Function::Abs => apply_exactly(&Number::abs),
            Function::Min => extreme(first, rest, Ord::min),
            Function::Max => extreme(first, rest, Ord::max),
            Function::Floor => apply_exactly(&|number| number.rounded_by(f64::floor)),
            Function::Ceil => apply_exactly(&|number| number.rounded_by(f64::ceil)),
            Function::Round => apply_exactly(&|number| number.rounded_by(f64::round)),
            Function::Sqrt => apply_in_floats(f64::sqrt),
            Function::Exp => apply_in_floats(libm::exp),
            Function::Log => apply_in_floats(libm::log),
            Function::Log10 => apply_in_floats(libm::log10),
            Function::Sin => apply_in_floats(libm::sin),
            Function::Cos => apply_in_floats(libm::cos),
            Function::Atan2 => apply_to_floats(first, rest, |point| angle(point[0], point[1])),
            // Equal sums of squares must tie, which a library's `hypot` does not promise.
            Function::Hypot => apply_to_floats(first, rest, |sides| {
                sides.iter().map(|side| side * side).sum::<f64>().sqrt()
            }),
            Function::If | Function::Missing => unreachable!("the evaluator handles these"),
        }
    }
}

/// The least or the greatest of some values, as `pick` chooses. It is missing if any of them is.
fn extreme<'a>(
    first: Value<'a>,
    rest: impl Iterator<Item = Result<Value<'a>, Fault>>,
    pick: fn(Number, Number) -> Number,
) -> Result<Value<'a>, Fault> {
    let mut best = first.number()?;
    for value in rest {
        best = best.zip(value?.number()?).map(|(a, b)| pick(a, b));
    }
    Ok(best.into())
}

/// A function of two or three floating-point numbers. A third that is not given is 0.
fn apply_to_floats<'a>(
    first: Value<'a>,
    rest: impl Iterator<Item = Result<Value<'a>, Fault>>,
    function: fn([f64; 3]) -> f64,
) -> Result<Value<'a>, Fault> {
    let mut floats = [0.0; 3];
    for (real, value) in floats.iter_mut().zip(std::iter::once(Ok(first)).chain(rest)) {
        let Some(value) = value?.real()? else { return Ok(Value::Missing) };
        *real = value;
    }
    Number::finite(function(floats)).map(Value::Number)
}

impl From<Option<Number>> for Value<'_> {
    fn from(number: Option<Number>) -> Self {
        number.map_or(Value::Missing, Value::Number)
    }
}

/// An `f64` that is not finite becomes the missing value.
impl From<f64> for Value<'_> {
    fn from(real: f64) -> Self {
        Number::finite(real).ok().into()
    }
}

/// Writes the value as a table's cell would hold it.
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
