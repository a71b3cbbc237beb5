//! Evaluating a score in plain floating point, for several cases at once.
//!
//! Below 2^53 a real holds every integer, so there floating point gives just what the exact
//! evaluator gives, without a tag on each value. Any other value, and any fault, turns into NaN,
//! which tells the caller to evaluate that case exactly.

use std::array;

use num_traits::AsPrimitive;

use crate::expr::bits64::number::{angle, real_power};
use crate::expr::syntax::tree::{Ast, Function, Operator};

/// Below this size, a real holds every integer.
pub(super) const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The node's value in each of `N` cases, with NaN for any that is in doubt. It is always inlined,
/// so that a number or a variable costs no call.
#[inline(always)]
pub(crate) fn quick<const N: usize>(
    node: &Ast,
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let values = match node {
        Ast::Number(number) => [number.real(); N],
        Ast::Variable(slot) => array::from_fn(|index| variables[*slot][index].as_()),
        Ast::Arithmetic(operator, pair) => arithmetic(*operator, pair, variables),
        _ => rarer_node(node, variables),
    };
    map(values, trusted)
}

/// The value, or NaN if it is so large that it may have been rounded.
#[inline(always)]
pub(super) fn trusted(value: f64) -> f64 {
    if value.abs() < EXACT_BELOW { value } else { f64::NAN }
}

/// Applies a function to each value. Unlike the array's own method, this is always inlined.
#[inline(always)]
pub fn map<T: Copy, const N: usize>(values: [T; N], real: impl Fn(T) -> f64) -> [f64; N] {
    let mut reals = [0.0; N];
    for (result, value) in reals.iter_mut().zip(values) {
        *result = real(value);
    }
    reals
}

/// Combines two arrays, place by place.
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

/// The values of an arithmetic operator.
fn arithmetic<const N: usize>(
    operator: Operator,
    operands: &[Ast; 2],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let a = quick(&operands[0], variables);
    let b = quick(&operands[1], variables);
    match operator {
        Operator::Plus => zip(a, b, |a, b| a + b),
        Operator::Minus => zip(a, b, |a, b| a - b),
        Operator::Times => zip(a, b, |a, b| a * b),
        Operator::Over => zip(a, b, |a, b| a / b),
        Operator::Modulo => zip(a, b, f64::rem_euclid),
        Operator::Power if b == [2.0; N] => map(a, |a| a * a),
        Operator::Power => zip(a, b, |a, b| match b {
            2.0 => a * a,
            // A power such as NaN^0 would hide the doubt.
            _ if (a + b).is_nan() => f64::NAN,
            _ => real_power(a, b),
        }),
    }
}

/// The values of any node but a number, a variable or an arithmetic operator.
///
/// A later operand of a condition is skipped only if no case needs it. If it is evaluated, the
/// cases that do not need it ignore it, even where it is NaN.
fn rarer_node<const N: usize>(node: &Ast, variables: &[[impl AsPrimitive<f64>; N]]) -> [f64; N] {
    let values = |node| quick(node, variables);
    match node {
        Ast::Truth(truth) => [f64::from(*truth); N],
        Ast::Negate(inner) => map(values(inner), |value| -value),
        Ast::Not(inner) => map(values(inner), |value| 1.0 - value),
        Ast::Logic(connective, pair) => {
            // With this value of the first operand, the second decides.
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

/// The values of a function.
fn call<const N: usize>(
    function: Function,
    arguments: &[Ast],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let first = quick(&arguments[0], variables);
    let mut rest = arguments[1..].iter().map(|node| quick(node, variables));
    // Some functions are slow, and their argument is often the same in every case, as in
    // `ceil(w/2)`.
    let is_uniform = || first.iter().all(|value| value.to_bits() == first[0].to_bits());
    let costly =
        |apply: fn(f64) -> f64| if is_uniform() { [apply(first[0]); N] } else { map(first, apply) };
    match function {
        Function::Abs => map(first, f64::abs),
        // Unlike `f64::min` and `f64::max`, these keep a NaN.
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
