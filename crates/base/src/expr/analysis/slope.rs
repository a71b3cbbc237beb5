//! Exact derivatives, for fitting. A *slope* is a derivative, and a variable's *slot* is its index
//! among the expression's names.

use libm::{cos, log, sin};

use crate::expr::bits64::number::real_power;
use crate::expr::syntax::tree::{Ast, Function, Operator};
use crate::expr::{Expr, Value};

impl Expr {
    /// The derivative by the variable in `slot`, if it is finite. At a step or a corner it is that
    /// of the branch which gives the value.
    pub fn slope(&self, values: &[Value<'_>], slot: usize) -> Option<f64> {
        Differentiation { values, slot }.slope(&self.root).filter(|slope| slope.is_finite())
    }
}

/// Where a derivative is taken, and by which variable. Its methods give `None` for anything that is
/// undefined there.
struct Differentiation<'a> {
    values: &'a [Value<'a>],
    slot: usize,
}

impl Differentiation<'_> {
    fn value(&self, node: &Ast) -> Option<f64> {
        node.eval(&|slot| self.values[slot]).ok()?.real().ok()?
    }

    fn slope(&self, node: &Ast) -> Option<f64> {
        match node {
            Ast::Variable(slot) => Some(f64::from(*slot == self.slot)),
            Ast::Negate(inner) => self.chain(inner, || Some(-1.0)),
            Ast::Arithmetic(operator, pair) => {
                let slope_through = |side: usize| {
                    self.chain(&pair[side], || Some(self.partials(*operator, pair)?[side]))
                };
                (0..2).map(slope_through).sum()
            }
            Ast::Call(function, arguments) => self.slope_of_call(node, *function, arguments),
            Ast::Number(_) | Ast::Truth(_) | Ast::Huge(_) | Ast::Text(_) => Some(0.0),
            Ast::Compare(..) | Ast::In(..) | Ast::Not(_) | Ast::Logic(..) => Some(0.0),
        }
    }

    /// The chain rule: the slope of a `part`, times the `partial` derivative of the whole by that
    /// part. The latter is not calculated for a constant part, since it may then be undefined.
    fn chain(&self, part: &Ast, partial: impl FnOnce() -> Option<f64>) -> Option<f64> {
        let inner = self.slope(part)?;
        if inner == 0.0 { Some(0.0) } else { Some(inner * partial()?) }
    }

    /// The partial derivatives of an operator by its left and its right operand.
    fn partials(&self, operator: Operator, operands: &[Ast; 2]) -> Option<[f64; 2]> {
        let a = self.value(&operands[0])?;
        let b = self.value(&operands[1])?;
        Some(match operator {
            Operator::Plus => [1.0, 1.0],
            Operator::Minus => [1.0, -1.0],
            Operator::Times => [b, a],
            Operator::Over => [1.0 / b, -a / b / b],
            Operator::Modulo => [1.0, -a.div_euclid(b)],
            Operator::Power => {
                let by_exponent = if a == 0.0 { 0.0 } else { real_power(a, b) * log(a) };
                [b * real_power(a, b - 1.0), by_exponent]
            }
        })
    }

    /// The slope of the node `call`, which applies the `function` to the `arguments`.
    fn slope_of_call(&self, call: &Ast, function: Function, arguments: &[Ast]) -> Option<f64> {
        let first = &arguments[0];
        let with_derivative =
            |derivative: fn(f64) -> f64| self.chain(first, || self.value(first).map(derivative));
        match function {
            Function::Abs => with_derivative(f64::signum),
            Function::Sqrt => with_derivative(|a| 0.5 / a.sqrt()),
            Function::Exp => with_derivative(libm::exp),
            Function::Log => with_derivative(f64::recip),
            Function::Log10 => with_derivative(|a| std::f64::consts::LOG10_E / a),
            Function::Sin => with_derivative(cos),
            Function::Cos => with_derivative(|a| -sin(a)),
            Function::Hypot => {
                let slope_through =
                    |side: &Ast| self.chain(side, || Some(self.value(side)? / self.value(call)?));
                arguments.iter().map(slope_through).sum()
            }
            Function::Atan2 => {
                let y = self.value(first)?;
                let x = self.value(&arguments[1])?;
                let through_y = self.chain(first, || Some(x / (x * x + y * y)))?;
                let through_x = self.chain(&arguments[1], || Some(-y / (x * x + y * y)))?;
                Some(through_y + through_x)
            }
            Function::Min | Function::Max => {
                let extreme = self.value(call);
                self.slope(arguments.iter().find(|argument| self.value(argument) == extreme)?)
            }
            Function::If => {
                let is_true = self.value(first)? == 1.0;
                self.slope(if is_true { &arguments[1] } else { &arguments[2] })
            }
            Function::Floor | Function::Ceil | Function::Round | Function::Missing => Some(0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_function_has_the_slope_that_differences_show() {
        for source in [
            "-a*b + a/b - b/a + (5*a) % b + b % a",
            "a^b + b^a + a^2 + 0^a + (-2)^2*a",
            "abs(-a) + sqrt(a) + exp(a*b) + log(a) + log10(a) + sqrt(0)",
            "sin(a) + cos(a*a) + hypot(a, b, 2*a) + atan2(a, b) + atan2(b, a)",
            "min(a, b) + max(a*a, 0, b/9) + if(a > b, a, 3*a) + floor(a) + (a < b)",
        ] {
            let expr = Expr::parse(source, &["a", "b"]).unwrap();
            let variables = |a: f64| [a, 1.9].map(Value::from);
            let value = |a: f64| expr.eval(&variables(a)).unwrap().real().unwrap().unwrap();
            let expected = (value(0.700_001) - value(0.699_999)) / 2e-6;
            assert!((expr.slope(&variables(0.7), 0).unwrap() - expected).abs() < 1e-6, "{source}");
        }
    }
}
