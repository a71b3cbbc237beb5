//! Evaluating a score in plain floating point, for several cases at once.
//!
//! A *case* is one set of values of the variables, such as those of one move that a rule is
//! choosing among. Each function here works on arrays with one number for each case. True is 1.0
//! and false is 0.0.
//!
//! An `f64` represents every integer below 2^53 exactly. Below that size, floating point therefore
//! gives just what the exact evaluator gives, and need not record which values are integers. A
//! larger value, and any fault, turns into NaN. Such a case is *in doubt*, and the caller must
//! evaluate it exactly.

use std::array;

use num_traits::AsPrimitive;

use crate::expr::bits64::number::{angle, real_power};
use crate::expr::syntax::tree::{Ast, Function, Operator};

/// An `f64` represents every integer below this size, 2^53, exactly.
pub(super) const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The node's value in each of `N` cases, with NaN for any that is in doubt. It is always inlined,
/// so that a number or a variable costs no call.
#[inline(always)]
pub(crate) fn eval_in_floats<const N: usize>(
    node: &Ast,
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let values = match node {
        Ast::Number(number) => [number.real(); N],
        Ast::Variable(slot) => array::from_fn(|index| variables[*slot][index].as_()),
        Ast::Arithmetic(operator, pair) => eval_arithmetic(*operator, pair, variables),
        _ => eval_other_node(node, variables),
    };
    map(values, nan_if_large)
}

/// The value, or NaN if it is so large that it may have been rounded.
#[inline(always)]
pub(super) fn nan_if_large(value: f64) -> f64 {
    if value.abs() < EXACT_BELOW { value } else { f64::NAN }
}

/// Applies a function to each value. Unlike the array's own method, this is always inlined.
#[inline(always)]
pub fn map<T: Copy, const N: usize>(values: [T; N], function: impl Fn(T) -> f64) -> [f64; N] {
    let mut results = [0.0; N];
    for (result, value) in results.iter_mut().zip(values) {
        *result = function(value);
    }
    results
}

/// Combines two arrays, element by element.
#[inline(always)]
fn zip<const N: usize>(
    mut a: [f64; N],
    b: [f64; N],
    combine: impl Fn(f64, f64) -> f64,
) -> [f64; N] {
    for (result, other) in a.iter_mut().zip(b) {
        *result = combine(*result, other);
    }
    a
}

/// The values of an arithmetic operator.
fn eval_arithmetic<const N: usize>(
    operator: Operator,
    operands: &[Ast; 2],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let left = eval_in_floats(&operands[0], variables);
    let right = eval_in_floats(&operands[1], variables);
    match operator {
        Operator::Plus => zip(left, right, |a, b| a + b),
        Operator::Minus => zip(left, right, |a, b| a - b),
        Operator::Times => zip(left, right, |a, b| a * b),
        Operator::Over => zip(left, right, |a, b| a / b),
        Operator::Modulo => zip(left, right, f64::rem_euclid),
        Operator::Power if right == [2.0; N] => map(left, |base| base * base),
        Operator::Power => zip(left, right, |base, exponent| match exponent {
            2.0 => base * base,
            // NaN^0 and 1^NaN are 1, but a case that is in doubt must stay NaN. The sum is NaN if
            // either operand is.
            _ if (base + exponent).is_nan() => f64::NAN,
            _ => real_power(base, exponent),
        }),
    }
}

/// The values of any node but a number, a variable or an arithmetic operator.
///
/// A later operand of a condition is skipped only if no case needs it. If it is evaluated, the
/// cases that do not need it ignore it, even where it is NaN.
fn eval_other_node<const N: usize>(
    node: &Ast,
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let values = |node| eval_in_floats(node, variables);
    match node {
        Ast::Truth(truth) => [f64::from(*truth); N],
        Ast::Negate(inner) => map(values(inner), |value| -value),
        Ast::Not(inner) => map(values(inner), |value| 1.0 - value),
        Ast::Logic(connective, pair) => {
            // With this value of the first operand, the second decides.
            let needs_second = f64::from(!connective.decisive());
            match values(&pair[0]) {
                first if !first.contains(&needs_second) => first,
                first => zip(first, values(&pair[1]), |a, b| if a == needs_second { b } else { a }),
            }
        }
        Ast::Compare(first, rest) => {
            let mut left = values(first);
            let mut chain_holds = [1.0; N];
            for (relation, node) in rest {
                if !chain_holds.contains(&1.0) {
                    break;
                }
                let right = values(node);
                let holds = zip(left, right, |a, b| {
                    a.partial_cmp(&b).map_or(f64::NAN, |order| relation.accepts(order).into())
                });
                left = right;
                chain_holds = zip(chain_holds, holds, |a, b| if a == 1.0 { b } else { a });
            }
            chain_holds
        }
        Ast::Call(function, arguments) => eval_call(*function, arguments, variables),
        // Text, huge numerals and `in` are left to the exact evaluator.
        _ => [f64::NAN; N],
    }
}

/// The values of a function.
fn eval_call<const N: usize>(
    function: Function,
    arguments: &[Ast],
    variables: &[[impl AsPrimitive<f64>; N]],
) -> [f64; N] {
    let first = eval_in_floats(&arguments[0], variables);
    let mut rest = arguments[1..].iter().map(|node| eval_in_floats(node, variables));
    // Some functions are slow, and their argument is often the same in every case, as in
    // `ceil(w/2)`. They are then called only once.
    let is_uniform = || first.iter().all(|value| value.to_bits() == first[0].to_bits());
    let apply_slow_function =
        |apply: fn(f64) -> f64| if is_uniform() { [apply(first[0]); N] } else { map(first, apply) };
    match function {
        Function::Abs => map(first, f64::abs),
        // Unlike `f64::min` and `f64::max`, these keep a NaN.
        Function::Min => rest.fold(first, |best, next| {
            zip(best, next, |a, b| if b < a || b.is_nan() { b } else { a })
        }),
        Function::Max => rest.fold(first, |best, next| {
            zip(best, next, |a, b| if b > a || b.is_nan() { b } else { a })
        }),
        Function::Floor => apply_slow_function(f64::floor),
        Function::Ceil => apply_slow_function(f64::ceil),
        Function::Round => apply_slow_function(f64::round),
        Function::Sqrt => map(first, f64::sqrt),
        Function::Exp => apply_slow_function(libm::exp),
        Function::Log => apply_slow_function(libm::log),
        Function::Log10 => apply_slow_function(libm::log10),
        Function::Sin => apply_slow_function(libm::sin),
        Function::Cos => apply_slow_function(libm::cos),
        Function::Atan2 => rest.next().map_or(first, |xs| zip(first, xs, angle)),
        Function::Hypot => {
            let add_square = |sums, sides| zip(sums, sides, |sum, side| sum + side * side);
            map(rest.fold(map(first, |side| side * side), add_square), f64::sqrt)
        }
        Function::If => {
            let branch = |truth: f64, node| {
                if first.contains(&truth) { eval_in_floats(node, variables) } else { [f64::NAN; N] }
            };
            let then = branch(1.0, &arguments[1]);
            let otherwise = branch(0.0, &arguments[2]);
            array::from_fn(|index| match first[index] {
                1.0 => then[index],
                0.0 => otherwise[index],
                _ => f64::NAN,
            })
        }
        // The function `missing` asks whether a cell is empty. It is left to the exact evaluator.
        Function::Missing => [f64::NAN; N],
    }
}
