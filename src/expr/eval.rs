//! The meaning of each node.

use super::number::angle;
use super::tree::{Ast, Function, Operator, Relation};
use super::{Fault, Number, Value};

/// Gives the value of the variable in a slot.
type Variables<'v, 'a> = &'v dyn Fn(usize) -> Value<'a>;

type Evaluated<'a> = Result<Value<'a>, Fault>;

impl Ast {
    pub(super) fn eval<'a>(&'a self, variables: Variables<'_, 'a>) -> Evaluated<'a> {
        Ok(match self {
            Ast::Number(number) => Value::Number(*number),
            Ast::Variable(slot) => variables(*slot),
            Ast::Truth(truth) => Value::Truth(*truth),
            Ast::Huge(digits) => Value::Huge(digits),
            Ast::Text(text) => Value::Text(text),
            Ast::Negate(inner) => {
                let zero = Value::Number(Number::Integer(0));
                arithmetic(Operator::Minus, zero, inner.eval(variables)?)?
            }
            Ast::Arithmetic(operator, pair) => {
                arithmetic(*operator, pair[0].eval(variables)?, pair[1].eval(variables)?)?
            }
            Ast::Not(inner) => inner.eval(variables)?.truth()?.map(|truth| !truth).into(),
            Ast::Logic(connective, pair) => {
                settle(connective.decisive(), pair.iter().map(|n| n.eval(variables)?.truth()))?
            }
            Ast::Compare(first, rest) => {
                let mut left = first.operand(variables)?;
                let links = rest.iter().map(|(relation, node)| {
                    let right = node.operand(variables)?;
                    relate(std::mem::replace(&mut left, right), *relation, right)
                });
                settle(false, links)?
            }
            Ast::In(item, options) => {
                let item = item.operand(variables)?;
                let is =
                    |option: &'a Ast| relate(item, Relation::Equal, option.operand(variables)?);
                settle(true, options.iter().map(is))?
            }
            Ast::Call(function, arguments) => call(*function, arguments, variables)?,
        })
    }

    fn operand<'a>(&'a self, variables: Variables<'_, 'a>) -> Result<Operand<'a>, Fault> {
        Ok(Operand { value: self.eval(variables)?, quoted: matches!(self, Ast::Text(_)) })
    }
}

/// One side of a comparison.
#[derive(Clone, Copy)]
struct Operand<'a> {
    value: Value<'a>,
    quoted: bool,
}

fn relate(a: Operand<'_>, relation: Relation, b: Operand<'_>) -> Result<Option<bool>, Fault> {
    let order = a.value.compare(b.value);
    // A name may look like a number, as the order `12345678` does; in quotes it is still found.
    if order.is_err() && (a.quoted || b.quoted) {
        let [a, b] = [a.value, b.value].map(|value| match value {
            Value::Text(text) => Value::read(text),
            _ => value,
        });
        match relation {
            Relation::Equal => return Ok(Some(a == b)),
            Relation::Unequal => return Ok(Some(a != b)),
            _ => {}
        }
    }
    Ok(order?.map(|order| relation.accepts(order)))
}

/// `or` (when `decisive` is true) or `and` of some truths, of which a missing one is unknown.
fn settle<'a>(
    decisive: bool,
    truths: impl Iterator<Item = Result<Option<bool>, Fault>>,
) -> Evaluated<'a> {
    let mut outcome = Value::Truth(!decisive);
    for truth in truths {
        match truth? {
            Some(truth) if truth == decisive => return Ok(Value::Truth(decisive)),
            Some(_) => {}
            None => outcome = Value::Missing,
        }
    }
    Ok(outcome)
}

fn arithmetic<'a>(operator: Operator, a: Value<'a>, b: Value<'a>) -> Evaluated<'a> {
    let is_real = |value| matches!(value, Value::Number(Number::Real(_)));
    let inexact = operator == Operator::Over || is_real(a) || is_real(b);
    let read = if inexact { Value::rough } else { Value::number };
    let Some((a, b)) = read(a)?.zip(read(b)?) else { return Ok(Value::Missing) };
    match operator {
        Operator::Plus => a.plus(b),
        Operator::Minus => a.minus(b),
        Operator::Times => a.times(b),
        Operator::Over => a.over(b),
        Operator::Modulo => a.modulo(b),
        Operator::Power => a.power(b),
    }
    .map(Value::Number)
}

fn call<'a>(
    function: Function,
    arguments: &'a [Ast],
    variables: Variables<'_, 'a>,
) -> Evaluated<'a> {
    let first = arguments[0].eval(variables)?;
    let exactly = |apply: &dyn Fn(Number) -> Result<Number, Fault>| {
        Ok(first.number()?.map(apply).transpose()?.into())
    };
    let roughly = |apply: fn(f64) -> f64| {
        Ok(first.real()?.map(|real| Number::finite(apply(real))).transpose()?.into())
    };
    let extreme = |pick: fn(Number, Number) -> Number| {
        let mut best = first.number()?;
        for node in &arguments[1..] {
            best = best.zip(node.eval(variables)?.number()?).map(|(a, b)| pick(a, b));
        }
        Ok(best.into())
    };
    let of_all = |apply: fn(&[f64]) -> f64| {
        let mut reals = [0.0; 3];
        for (place, real) in reals[..arguments.len()].iter_mut().enumerate() {
            let value = if place == 0 { first } else { arguments[place].eval(variables)? };
            let Some(value) = value.real()? else { return Ok(Value::Missing) };
            *real = value;
        }
        Number::finite(apply(&reals)).map(Value::Number)
    };
    match function {
        Function::Abs => exactly(&Number::abs),
        Function::Min => extreme(Ord::min),
        Function::Max => extreme(Ord::max),
        Function::Floor => exactly(&|number| number.whole(f64::floor)),
        Function::Ceil => exactly(&|number| number.whole(f64::ceil)),
        Function::Round => exactly(&|number| number.whole(f64::round)),
        Function::Sqrt => roughly(f64::sqrt),
        Function::Exp => roughly(libm::exp),
        Function::Log => roughly(libm::log),
        Function::Log10 => roughly(libm::log10),
        Function::Sin => roughly(libm::sin),
        Function::Cos => roughly(libm::cos),
        Function::Atan2 => of_all(|point| angle(point[0], point[1])),
        // Equal sums of squares must tie, which a library's `hypot` does not promise.
        Function::Hypot => of_all(|sides| sides.iter().map(|side| side * side).sum::<f64>().sqrt()),
        Function::Missing => Ok(Value::Truth(first == Value::Missing)),
        Function::If => match first.truth()? {
            Some(truth) => arguments[if truth { 1 } else { 2 }].eval(variables),
            None => Ok(Value::Missing),
        },
    }
}
