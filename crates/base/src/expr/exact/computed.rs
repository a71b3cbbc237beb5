//! What an expression over a table gives. Unlike a [`Value`], it can hold a number of any size.

use std::cmp::Ordering;

use super::bounds::Bounds;
use super::fraction::Rounding;
use crate::expr::bits64::value::plain_numeral;
use crate::expr::eval::Operand;
use crate::expr::syntax::tree::{Function, Operator};
use crate::expr::{Amount, Fault, Number, Value};

/// The value of an expression over a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Computed<'a> {
    /// An empty cell, or anything that was calculated from one.
    Missing,
    Truth(bool),
    Number(Amount),
    Text(&'a str),
}

impl<'a> Computed<'a> {
    /// The value of a table's cell.
    pub fn from_cell(cell: Value<'a>) -> Result<Computed<'a>, Fault> {
        Ok(match cell {
            Value::Missing => Computed::Missing,
            Value::Truth(truth) => Computed::Truth(truth),
            Value::Number(Number::Integer(whole)) => Computed::Number(Amount::Whole(whole)),
            Value::Number(Number::Real(real)) => Computed::Number(Amount::from_real(real)),
            Value::Huge(numeral) => Computed::Number(Amount::from_cell(&plain_numeral(numeral))?),
            Value::Text(text) => Computed::Text(text),
        })
    }

    /// The value's number, with true and false as 1 and 0; `None` if it is missing.
    pub(crate) fn amount(self) -> Result<Option<Amount>, Fault> {
        match self {
            Computed::Missing => Ok(None),
            Computed::Truth(truth) => Ok(Some(Amount::Whole(truth.into()))),
            Computed::Number(amount) => Ok(Some(amount)),
            Computed::Text(_) => Err(Fault::NotANumber),
        }
    }

    /// The nearest `f64`; `None` if it is missing.
    pub fn real(self) -> Result<Option<f64>, Fault> {
        let Some(amount) = self.amount()? else { return Ok(None) };
        Number::finite(amount.real()).map(|number| Some(number.real()))
    }

    /// The value as a table's cell would spell it.
    pub fn text(&self) -> Result<String, Fault> {
        Ok(match self {
            Computed::Missing => String::new(),
            Computed::Truth(truth) => truth.to_string(),
            Computed::Number(amount) => amount.decimal()?.to_string(),
            Computed::Text(text) => (*text).into(),
        })
    }
}

impl<'a> Operand<'a> for Computed<'a> {
    fn literal(value: Value<'a>) -> Result<Self, Fault> {
        match value {
            // The parser makes a literal an `f64` only if its shortest spelling has the digits that
            // were written, so that spelling is the exact value.
            Value::Number(Number::Real(real)) => {
                Amount::from_literal(&format!("{real:e}")).map(Computed::Number)
            }
            Value::Huge(numeral) => Amount::from_literal(numeral).map(Computed::Number),
            _ => Computed::from_cell(value),
        }
    }

    fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Computed::Missing, Computed::Truth)
    }

    fn truth(&self) -> Result<Option<bool>, Fault> {
        match self {
            Computed::Missing => Ok(None),
            Computed::Truth(truth) => Ok(Some(*truth)),
            _ => Err(Fault::NotACondition),
        }
    }

    fn unquoted(&self) -> Result<Self, Fault> {
        match self {
            Computed::Text(text) => Computed::from_cell(Value::read(text)),
            _ => Ok(self.clone()),
        }
    }

    fn order(&self, other: &Self) -> Result<Option<Ordering>, Fault> {
        match (self, other) {
            (Computed::Missing, _) | (_, Computed::Missing) => Ok(None),
            (Computed::Text(a), Computed::Text(b)) => Ok(Some(a.cmp(b))),
            _ => match (self.clone().amount()?, other.clone().amount()?) {
                (Some(a), Some(b)) => a.compare(&b).map(Some),
                _ => Ok(None),
            },
        }
    }

    fn operate(self, operator: Operator, other: Self) -> Result<Self, Fault> {
        match (self.amount()?, other.amount()?) {
            (Some(a), Some(b)) => a.combine(operator, &b).map(Computed::Number),
            _ => Ok(Computed::Missing),
        }
    }

    fn call(
        function: Function,
        first: Self,
        rest: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault> {
        let first = first.amount()?;
        let mut others = Vec::new();
        for argument in rest {
            let Some(amount) = argument?.amount()? else { return Ok(Computed::Missing) };
            others.push(amount);
        }
        let Some(first) = first else { return Ok(Computed::Missing) };

        let result = match function {
            Function::Abs => first.abs(),
            Function::Min => extreme(first, others, Ordering::Less),
            Function::Max => extreme(first, others, Ordering::Greater),
            Function::Floor => first.rounded(Rounding::Down),
            Function::Ceil => first.rounded(Rounding::Up),
            Function::Round => first.rounded(Rounding::HalfAwayFromZero),
            Function::Sqrt => first.sqrt(),
            Function::Exp => first.apply(libm::exp, Bounds::exp),
            Function::Log => first.apply(libm::log, Bounds::ln),
            Function::Log10 => first.apply(libm::log10, Bounds::log10),
            Function::Sin => first.sine_or_cosine(libm::sin),
            Function::Cos => first.sine_or_cosine(libm::cos),
            Function::Atan2 => first.atan2(&others[0]),
            Function::Hypot => hypot(&first, &others),
            Function::If | Function::Missing => unreachable!("the evaluator handles these"),
        };
        result.map(Computed::Number)
    }
}

/// The least of some numbers if `wanted` is `Less`, and otherwise the greatest.
fn extreme(first: Amount, others: Vec<Amount>, wanted: Ordering) -> Result<Amount, Fault> {
    others.into_iter().try_fold(first, |best, next| best.extreme(next, wanted))
}

/// The root of the sum of the squares.
fn hypot(first: &Amount, others: &[Amount]) -> Result<Amount, Fault> {
    let mut sum = Amount::Whole(0);
    for side in std::iter::once(first).chain(others) {
        let size = side.abs()?;
        sum = sum.combine(Operator::Plus, &size.combine(Operator::Times, &size)?)?;
    }
    sum.sqrt()
}
