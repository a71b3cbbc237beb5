//! Expressions in whole-number variables, which walks evaluate millions of times.
//!
//! Below 2^53 a real holds every integer, so there plain floating point gives just what the exact
//! evaluator gives, without a tag on each value. Anything else turns into NaN and is evaluated again.

use std::{array, fmt};

use num_traits::AsPrimitive;

use super::number::{angle, real_power};
use super::tree::{Ast, Function, Operator};
use super::{Expr, Fault, Number, Value, parse};
use crate::{Error, Result};

pub(super) const EXACT_BELOW: f64 = (1u64 << 53) as f64;

/// A numeric expression in whole-number variables. True counts as 1 and false as 0.
/// It displays in the canonical spelling.
#[derive(Clone, Debug, PartialEq)]
pub struct Score(pub(super) Expr);

impl Score {
    /// Parses an expression in the variables `names`, in any letter case.
    pub fn parse(source: &str, names: &[&str]) -> Result<Score> {
        let mut root = Expr::parse(source, names)?.root;
        let mut fault = None;
        // A rule calculates in reals, however many digits its numbers were given.
        root.replace(&mut |node| match node {
            Ast::Huge(_) => match node.eval(&|_| Value::Missing) {
                Ok(Value::Number(real)) => Some(Ast::Number(real)),
                other => {
                    fault = fault.or(other.err());
                    None
                }
            },
            _ => None,
        });
        if let Some(fault) = fault {
            return Err(parse::blame(fault.into(), source));
        }
        let expr = Expr::new(root, names);
        let mut numeric = true;
        let mut sound = true;
        expr.root.visit(&mut |node| {
            numeric &= !matches!(node, Ast::Text(_));
            sound &= node.conditions().iter().all(|operand| operand.is_condition(false));
        });
        match (numeric, sound) {
            (false, _) => {
                Err(parse::blame(Error::from(Fault::NotANumber).fix("remove it"), source))
            }
            (_, false) => Err(parse::not_a_condition(source)),
            _ => Ok(Score(expr)),
        }
    }

    /// Like [`Score::parse`], with `shorthands` too: each a name, and an expression in the `names`
    /// that it stands for. It keeps them in its spelling.
    pub fn parse_with(source: &str, names: &[&str], shorthands: &[(&str, &str)]) -> Result<Score> {
        let all_names = [names, &shorthands.iter().map(|it| it.0).collect::<Vec<_>>()].concat();
        let score = Score::parse(source, &all_names)?;
        let mut root = score.0.root.clone();
        root.replace(&mut |node| {
            let Ast::Variable(slot) = node else { return None };
            let (_, meaning) = shorthands[slot.checked_sub(names.len())?];
            Some(Expr::parse(meaning, names).expect("a shorthand is well formed").root)
        });
        Ok(score.with_root(root))
    }

    /// The positions, among the names, of the variables that it reads, ascending.
    pub fn slots(&self) -> &[usize] {
        self.0.slots()
    }

    /// Its value, without allocating. A [`Fault`] converts into an [`Error`].
    #[inline]
    pub fn eval(&self, variables: &[i64]) -> Result<Number, Fault> {
        let value = self.eval_quickly::<1>(variables.as_chunks().0).next().flatten();
        value.map_or_else(|| self.eval_exactly(variables), Ok)
    }

    /// Its values for `N` values of each variable, where they are not in doubt.
    #[inline]
    pub fn eval_quickly<const N: usize>(
        &self,
        variables: &[[i64; N]],
    ) -> impl Iterator<Item = Option<Number>> {
        let values = quick(&self.0.root, variables).into_iter();
        values.map(|value| (!value.is_nan()).then_some(Number::Real(value + 0.0)))
    }

    /// The number of times that it names a variable whose slot is one of these.
    pub fn mentions(&self, slots: &[usize]) -> usize {
        let mut count = 0;
        self.0.root.visit(&mut |node| {
            count += usize::from(matches!(node, Ast::Variable(slot) if slots.contains(slot)));
        });
        count
    }

    #[cold]
    pub(super) fn eval_exactly(&self, variables: &[i64]) -> Result<Number, Fault> {
        let value = self.0.root.eval(&|slot| Value::Number(Number::Integer(variables[slot])))?;
        value.number()?.ok_or(Fault::NotANumber)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The node's values, with NaN for any that is in doubt. Leaves cost no call.
#[inline(always)]
pub(super) fn quick<const N: usize>(
    node: &Ast,
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let values = match node {
        Ast::Number(number) => [number.real(); N],
        Ast::Variable(slot) => array::from_fn(|index| variables[*slot][index].as_()),
        Ast::Arithmetic(operator, pair) => arithmetic(*operator, pair, variables),
        _ => other(node, variables),
    };
    map(values, trusted)
}

#[inline(always)]
pub(super) fn trusted(value: f64) -> f64 {
    if value.abs() < EXACT_BELOW { value } else { f64::NAN }
}

/// Unlike the array's own method, this is always inlined.
#[inline(always)]
pub fn map<T: Copy, const N: usize>(values: [T; N], real: impl Fn(T) -> f64) -> [f64; N] {
    let mut reals = [0.0; N];
    for (result, value) in reals.iter_mut().zip(values) {
        *result = real(value);
    }
    reals
}

#[inline(always)]
pub(super) fn zip<const N: usize>(
    mut a: [f64; N],
    b: [f64; N],
    combine: impl Fn(f64, f64) -> f64,
) -> [f64; N] {
    for (a, b) in a.iter_mut().zip(b) {
        *a = combine(*a, b);
    }
    a
}

fn arithmetic<const N: usize>(
    operator: Operator,
    [a, b]: &[Ast; 2],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let a = quick(a, variables);
    let b = quick(b, variables);
    match operator {
        Operator::Plus => zip(a, b, |a, b| a + b),
        Operator::Minus => zip(a, b, |a, b| a - b),
        Operator::Times => zip(a, b, |a, b| a * b),
        Operator::Over => zip(a, b, |a, b| a / b),
        Operator::Modulo => zip(a, b, f64::rem_euclid),
        Operator::Power if b == [2.0; N] => map(a, |a| a * a),
        Operator::Power => zip(a, b, |a, b| match b {
            2.0 => a * a,
            _ if (a + b).is_nan() => f64::NAN,
            _ => real_power(a, b),
        }),
    }
}

/// A part is skipped only if none of the values needs it. Otherwise those ignore even its NaN.
fn other<const N: usize>(node: &Ast, variables: &[[impl AsPrimitive<f64>; N]]) -> [f64; N] {
    let values = |node| quick(node, variables);
    match node {
        Ast::Truth(truth) => [f64::from(*truth); N],
        Ast::Negate(inner) => map(values(inner), |value| -value),
        Ast::Not(inner) => map(values(inner), |value| 1.0 - value),
        Ast::Logic(connective, pair) => {
            let undecided = f64::from(!connective.decisive());
            match values(&pair[0]) {
                first if !first.contains(&undecided) => first,
                first => zip(first, values(&pair[1]), |a, b| if a == undecided { b } else { a }),
            }
        }
        Ast::Compare(first, rest) => {
            let mut left = values(first);
            let mut so_far = [1.0; N];
            for (relation, node) in rest {
                if !so_far.contains(&1.0) {
                    break;
                }
                let right = values(node);
                let holds = zip(left, right, |a, b| {
                    a.partial_cmp(&b).map_or(f64::NAN, |order| relation.accepts(order).into())
                });
                left = right;
                so_far = zip(so_far, holds, |a, b| if a == 1.0 { b } else { a });
            }
            so_far
        }
        Ast::Call(function, arguments) => call(*function, arguments, variables),
        _ => [f64::NAN; N],
    }
}

fn call<const N: usize>(
    function: Function,
    arguments: &[Ast],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let first = quick(&arguments[0], variables);
    let mut rest = arguments[1..].iter().map(|node| quick(node, variables));
    // These are calls, and often of something that is the same along a row, as in `ceil(w/2)`.
    let is_uniform = || first.iter().all(|value| value.to_bits() == first[0].to_bits());
    let costly = |of: fn(f64) -> f64| if is_uniform() { [of(first[0]); N] } else { map(first, of) };
    match function {
        Function::Abs => map(first, f64::abs),
        Function::Min => {
            rest.fold(first, |a, b| zip(a, b, |a, b| if b < a || b.is_nan() { b } else { a }))
        }
        Function::Max => {
            rest.fold(first, |a, b| zip(a, b, |a, b| if b > a || b.is_nan() { b } else { a }))
        }
        Function::Floor => costly(f64::floor),
        Function::Ceil => costly(f64::ceil),
        Function::Round => costly(f64::round),
        Function::Sqrt => map(first, f64::sqrt),
        Function::Exp => costly(libm::exp),
        Function::Log => costly(libm::log),
        Function::Log10 => costly(libm::log10),
        Function::Sin => costly(libm::sin),
        Function::Cos => costly(libm::cos),
        Function::Atan2 => rest.next().map_or(first, |xs| zip(first, xs, angle)),
        Function::Hypot => {
            let add_square = |sums, sides| zip(sums, sides, |sum, side| sum + side * side);
            map(rest.fold(map(first, |side| side * side), add_square), f64::sqrt)
        }
        Function::If => {
            let branch = |truth: f64, node| {
                if first.contains(&truth) { quick(node, variables) } else { [f64::NAN; N] }
            };
            let then = branch(1.0, &arguments[1]);
            let otherwise = branch(0.0, &arguments[2]);
            array::from_fn(|index| match first[index] {
                1.0 => then[index],
                0.0 => otherwise[index],
                _ => f64::NAN,
            })
        }
        Function::Missing => [f64::NAN; N],
    }
}
