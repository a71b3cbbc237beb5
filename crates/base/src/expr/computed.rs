//! What an expression over a table gives. Unlike a [`Value`], it can hold a number of any size.

use std::cmp::Ordering;

use super::bounds::Bounds;
use super::eval::Operand;
use super::fraction::Rounding;
use super::tree::{Function, Operator};
use super::value::plain_numeral;
use super::{Amount, Fault, Number, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Computed<'a> {
    Missing,
    Truth(bool),
    Number(Amount),
    Text(&'a str),
}

impl<'a> Computed<'a> {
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

    /// Its number, with true and false as 1 and 0; `None` if it is missing.
    pub(super) fn amount(self) -> Result<Option<Amount>, Fault> {
        match self {
            Computed::Missing => Ok(None),
            Computed::Truth(truth) => Ok(Some(Amount::Whole(truth.into()))),
            Computed::Number(amount) => Ok(Some(amount)),
            Computed::Text(_) => Err(Fault::NotANumber),
        }
    }

    /// The nearest real; `None` if it is missing.
    pub fn real(self) -> Result<Option<f64>, Fault> {
        let Some(amount) = self.amount()? else { return Ok(None) };
        Number::finite(amount.real()).map(|number| Some(number.real()))
    }

    /// Its spelling as a cell.
    pub fn text(&self) -> Result<String, Fault> {
        Ok(match self {
            Computed::Missing => String::new(),
            Computed::Truth(truth) => truth.to_string(),
            Computed::Number(amount) => amount.decimal()?.to_string(),
            Computed::Text(text) => (*text).into(),
        })
    }
}

impl From<Option<Amount>> for Computed<'_> {
    fn from(amount: Option<Amount>) -> Self {
        amount.map_or(Computed::Missing, Computed::Number)
    }
}

impl<'a> Operand<'a> for Computed<'a> {
    fn literal(value: Value<'a>) -> Result<Self, Fault> {
        match value {
            // A literal is a real only if its shortest spelling has the digits that were written.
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
            _ => {
                let pair = self.clone().amount()?.zip(other.clone().amount()?);
                pair.map(|(a, b)| a.compare(&b)).transpose()
            }
        }
    }

    fn operate(self, operator: Operator, other: Self) -> Result<Self, Fault> {
        let pair = self.amount()?.zip(other.amount()?);
        Ok(pair.map(|(a, b)| a.combine(operator, &b)).transpose()?.into())
    }

    fn call(
        function: Function,
        first: Self,
        rest: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault> {
        let first = first.amount()?;
        let rest = rest.map(|argument| argument?.amount());
        let rest = rest.collect::<Result<Option<Vec<Amount>>, Fault>>()?;
        let Some((first, rest)) = first.zip(rest) else { return Ok(Computed::Missing) };
        let extreme = |wanted| {
            rest.iter().try_fold(first.clone(), |best, next| best.extreme(next.clone(), wanted))
        };
        match function {
            Function::Abs => first.abs(),
            Function::Min => extreme(Ordering::Less),
            Function::Max => extreme(Ordering::Greater),
            Function::Floor => first.rounded(Rounding::Down),
            Function::Ceil => first.rounded(Rounding::Up),
            Function::Round => first.rounded(Rounding::HalfAwayFromZero),
            Function::Sqrt => first.sqrt(),
            Function::Exp => first.apply(libm::exp, Bounds::exp),
            Function::Log => first.apply(libm::log, Bounds::ln),
            Function::Log10 => first.apply(libm::log10, Bounds::log10),
            Function::Sin => first.circular(libm::sin),
            Function::Cos => first.circular(libm::cos),
            Function::Atan2 => first.atan2(&rest[0]),
            Function::Hypot => {
                let mut sum = Amount::Whole(0);
                for side in [&first].into_iter().chain(&rest) {
                    let size = side.abs()?;
                    sum = sum.combine(Operator::Plus, &size.combine(Operator::Times, &size)?)?;
                }
                sum.sqrt()
            }
            Function::If | Function::Missing => unreachable!("the evaluator handles these"),
        }
        .map(Computed::Number)
    }
}
