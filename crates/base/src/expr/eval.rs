//! The meaning of each node of an expression, in either 64-bit or exact arithmetic.
//!
//! A variable's *slot* is its index among the expression's names.

use std::cmp::Ordering;

use super::syntax::tree::{Ast, Connective, Function, Operator, Relation};
use super::{Fault, Number, Value};

/// A type of value with its own arithmetic: [`Value`] or [`Computed`](super::Computed).
pub(super) trait Operand<'a>: Clone + PartialEq {
    /// The value of a number, text or truth that is written in an expression.
    fn literal(value: Value<'a>) -> Result<Self, Fault>;

    /// True or false, or the missing value for `None`.
    fn from_truth(truth: Option<bool>) -> Self;

    /// Whether it is true, or `None` if it is missing. A number or text is a fault.
    fn truth(&self) -> Result<Option<bool>, Fault>;

    /// What a cell with this text would hold. Anything but text stays as it is.
    fn unquoted(&self) -> Result<Self, Fault>;

    /// The order of two numbers or two texts; `None` if either is missing.
    fn order(&self, other: &Self) -> Result<Option<Ordering>, Fault>;

    /// The result of an arithmetic operator, which is missing if either operand is.
    fn operate(self, operator: Operator, other: Self) -> Result<Self, Fault>;

    /// The result of any function but `if` and `missing`, which the evaluator handles itself.
    fn call(
        function: Function,
        first: Self,
        rest: impl Iterator<Item = Result<Self, Fault>>,
    ) -> Result<Self, Fault>;
}

/// Gives the value of the variable in a slot.
type Variables<'v, V> = &'v dyn Fn(usize) -> Result<V, Fault>;

impl Ast {
    /// The node's value in 64-bit arithmetic.
    pub(super) fn eval<'a>(
        &'a self,
        variables: &impl Fn(usize) -> Value<'a>,
    ) -> Result<Value<'a>, Fault> {
        self.evaluate(&|slot| Ok(variables(slot)))
    }

    /// The node's value in the arithmetic of `V`.
    pub(super) fn evaluate<'a, V: Operand<'a>>(
        &'a self,
        variables: Variables<'_, V>,
    ) -> Result<V, Fault> {
        let value = |node: &'a Ast| node.evaluate(variables);
        let side = |node: &'a Ast| {
            Ok(ComparedSide { value: value(node)?, is_quoted: matches!(node, Ast::Text(_)) })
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
                join_truths(*connective, truths).map(V::from_truth)
            }
            Ast::Compare(first, rest) => {
                let mut left = side(first)?;
                let links = rest.iter().map(|(relation, node)| {
                    let previous = std::mem::replace(&mut left, side(node)?);
                    relate(&previous, *relation, &left)
                });
                join_truths(Connective::And, links).map(V::from_truth)
            }
            Ast::In(item, options) => {
                let item = side(item)?;
                let equals_item = |option: &'a Ast| relate(&item, Relation::Equal, &side(option)?);
                join_truths(Connective::Or, options.iter().map(equals_item)).map(V::from_truth)
            }
            Ast::Call(Function::Missing, parts) => {
                let is_missing = value(&parts[0])? == V::from_truth(None);
                Ok(V::from_truth(Some(is_missing)))
            }
            Ast::Call(Function::If, parts) => match value(&parts[0])?.truth()? {
                Some(true) => value(&parts[1]),
                Some(false) => value(&parts[2]),
                None => Ok(V::from_truth(None)),
            },
            Ast::Call(function, parts) => {
                V::call(*function, value(&parts[0])?, parts[1..].iter().map(value))
            }
        }
    }
}

/// One side of a comparison.
struct ComparedSide<V> {
    value: V,
    /// Whether it is text that was written in quotes in the expression.
    is_quoted: bool,
}

/// Whether the relation holds between two sides, or `None` if either is missing.
fn relate<'a, V: Operand<'a>>(
    a: &ComparedSide<V>,
    relation: Relation,
    b: &ComparedSide<V>,
) -> Result<Option<bool>, Fault> {
    let order = a.value.order(&b.value);
    // A name may look like a number, as `12345678` does, and must still equal itself in quotes.
    if order.is_err()
        && (a.is_quoted || b.is_quoted)
        && matches!(relation, Relation::Equal | Relation::Unequal)
    {
        let are_equal = a.value.unquoted()? == b.value.unquoted()?;
        return Ok(Some(are_equal == (relation == Relation::Equal)));
    }
    Ok(order?.map(|order| relation.accepts(order)))
}

/// Joins some truths by `and` or `or`. A missing truth is unknown, so the result is missing if no
/// other truth settles it. Nothing after the truth that settles it is evaluated.
fn join_truths(
    connective: Connective,
    truths: impl Iterator<Item = Result<Option<bool>, Fault>>,
) -> Result<Option<bool>, Fault> {
    let decisive = connective.decisive();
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
