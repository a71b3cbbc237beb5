//! The meaning of each node, in either of the two sorts of arithmetic.

use std::cmp::Ordering;

use super::tree::{Ast, Function, Operator, Relation};
use super::{Fault, Number, Value};

/// A type of value with its own arithmetic: [`Value`] or [`Computed`](super::Computed).
pub(super) trait Operand<'a>: Clone + PartialEq {
    /// What is written in an expression.
    fn literal(value: Value<'a>) -> Result<Self, Fault>;

    /// `None` gives the missing value.
    fn from_truth(truth: Option<bool>) -> Self;

    /// `None` if it is missing.
    fn truth(&self) -> Result<Option<bool>, Fault>;

    /// What a cell with this text would hold. Anything but text stays as it is.
    fn unquoted(&self) -> Result<Self, Fault>;

    /// The order of two numbers or two texts; `None` if either is missing.
    fn order(&self, other: &Self) -> Result<Option<Ordering>, Fault>;

    fn operate(self, operator: Operator, other: Self) -> Result<Self, Fault>;

    /// A function of numbers, which is any but `if` and `missing`.
    fn call(
        function: Function,
        first: Self,
        rest: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault>;
}

/// Gives the value of the variable in a slot.
type Variables<'v, V> = &'v dyn Fn(usize) -> Result<V, Fault>;

impl Ast {
    /// Its value in 64-bit arithmetic.
    pub(super) fn eval<'a>(
        &'a self,
        variables: &impl Fn(usize) -> Value<'a>,
    ) -> Result<Value<'a>, Fault> {
        self.evaluate(&|slot| Ok(variables(slot)))
    }

    pub(super) fn evaluate<'a, V: Operand<'a>>(
        &'a self,
        variables: Variables<'_, V>,
    ) -> Result<V, Fault> {
        let value = |node: &'a Ast| node.evaluate(variables);
        let side = |node: &'a Ast| {
            Ok(Side { value: value(node)?, is_quoted: matches!(node, Ast::Text(_)) })
        };
        match self {
            Ast::Number(number) => V::literal(Value::Number(*number)),
            Ast::Variable(slot) => variables(*slot),
            Ast::Truth(truth) => V::literal(Value::Truth(*truth)),
            Ast::Huge(numeral) => V::literal(Value::Huge(numeral)),
            Ast::Text(text) => V::literal(Value::Text(text)),
            Ast::Negate(inner) => {
                let zero = V::literal(Value::Number(Number::Integer(0)))?;
                zero.operate(Operator::Minus, value(inner)?)
            }
            Ast::Arithmetic(operator, pair) => {
                value(&pair[0])?.operate(*operator, value(&pair[1])?)
            }
            Ast::Not(inner) => Ok(V::from_truth(value(inner)?.truth()?.map(|truth| !truth))),
            Ast::Logic(connective, pair) => {
                let truths = pair.iter().map(|node| value(node)?.truth());
                settle(connective.decisive(), truths).map(V::from_truth)
            }
            Ast::Compare(first, rest) => {
                let mut left = side(first)?;
                let links = rest.iter().map(|(relation, node)| {
                    let previous = std::mem::replace(&mut left, side(node)?);
                    relate(&previous, *relation, &left)
                });
                settle(false, links).map(V::from_truth)
            }
            Ast::In(item, options) => {
                let item = side(item)?;
                let is = |option: &'a Ast| relate(&item, Relation::Equal, &side(option)?);
                settle(true, options.iter().map(is)).map(V::from_truth)
            }
            Ast::Call(Function::Missing, parts) => {
                Ok(V::from_truth(Some(value(&parts[0])? == V::from_truth(None))))
            }
            Ast::Call(Function::If, parts) => match value(&parts[0])?.truth()? {
                Some(truth) => value(&parts[if truth { 1 } else { 2 }]),
                None => Ok(V::from_truth(None)),
            },
            Ast::Call(function, parts) => {
                V::call(*function, value(&parts[0])?, parts[1..].iter().map(value))
            }
        }
    }
}

/// One side of a comparison.
struct Side<V> {
    value: V,
    is_quoted: bool,
}

fn relate<'a, V: Operand<'a>>(
    a: &Side<V>,
    relation: Relation,
    b: &Side<V>,
) -> Result<Option<bool>, Fault> {
    let order = a.value.order(&b.value);
    // A name may look like a number, as the order `12345678` does; in quotes it is still found.
    if order.is_err()
        && (a.is_quoted || b.is_quoted)
        && matches!(relation, Relation::Equal | Relation::Unequal)
    {
        let are_equal = a.value.unquoted()? == b.value.unquoted()?;
        return Ok(Some(are_equal == (relation == Relation::Equal)));
    }
    Ok(order?.map(|order| relation.accepts(order)))
}

/// `or` (when `decisive` is true) or `and` of some truths, of which a missing one is unknown.
fn settle(
    decisive: bool,
    truths: impl Iterator<Item = Result<Option<bool>, Fault>>,
) -> Result<Option<bool>, Fault> {
    let mut outcome = Some(!decisive);
    for truth in truths {
        match truth? {
            Some(truth) if truth == decisive => return Ok(Some(decisive)),
            Some(_) => {}
            None => outcome = None,
        }
    }
    Ok(outcome)
}
