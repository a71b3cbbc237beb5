//! Exact derivatives, for fitting.

use libm::{cos, log, sin};

use super::number::real_power;
use super::tree::{Ast, Function, Operator};
use super::{Expr, Value};

impl Expr {
    /// The derivative by the variable in `slot`, if it is finite. At a step or a corner it is that
    /// of the branch which gives the value.
    pub fn slope(&self, values: &[Value<'_>], slot: usize) -> Option<f64> {
        slope(&self.root, values, slot).filter(|slope| slope.is_finite())
    }
}

fn slope(node: &Ast, values: &[Value<'_>], slot: usize) -> Option<f64> {
    let value = |node: &Ast| node.eval(&|slot| values[slot]).ok()?.real().ok()?;
    // The chain rule. The factor of a constant part is not calculated, as it may be undefined.
    let chain = |part: &Ast, factor: &dyn Fn() -> Option<f64>| match slope(part, values, slot)? {
        0.0 => Some(0.0),
        inner => Some(inner * factor()?),
    };
    match node {
        Ast::Variable(own) => Some(f64::from(*own == slot)),
        Ast::Negate(inner) => chain(inner, &|| Some(-1.0)),
        Ast::Arithmetic(operator, pair) => {
            let factors = || {
                let a = value(&pair[0])?;
                let b = value(&pair[1])?;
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
            };
            (0..2).map(|side| chain(&pair[side], &|| Some(factors()?[side]))).sum()
        }
        Ast::Call(function, parts) => {
            let of_first =
                |factor: fn(f64) -> f64| chain(&parts[0], &|| value(&parts[0]).map(factor));
            match function {
                Function::Abs => of_first(f64::signum),
                Function::Sqrt => of_first(|a| 0.5 / a.sqrt()),
                Function::Exp => of_first(libm::exp),
                Function::Log => of_first(f64::recip),
                Function::Log10 => of_first(|a| std::f64::consts::LOG10_E / a),
                Function::Sin => of_first(cos),
                Function::Cos => of_first(|a| -sin(a)),
                Function::Hypot => parts
                    .iter()
                    .map(|part| chain(part, &|| Some(value(part)? / value(node)?)))
                    .sum(),
                Function::Atan2 => {
                    let y = value(&parts[0])?;
                    let x = value(&parts[1])?;
                    let term = |side: usize, top: f64| {
                        chain(&parts[side], &|| Some(top / (x * x + y * y)))
                    };
                    Some(term(0, x)? + term(1, -y)?)
                }
                Function::Min | Function::Max => {
                    slope(parts.iter().find(|part| value(part) == value(node))?, values, slot)
                }
                Function::If => {
                    slope(&parts[if value(&parts[0])? == 1.0 { 1 } else { 2 }], values, slot)
                }
                Function::Floor | Function::Ceil | Function::Round | Function::Missing => Some(0.0),
            }
        }
        Ast::Number(_) | Ast::Truth(_) | Ast::Huge(_) | Ast::Text(_) => Some(0.0),
        Ast::Compare(..) | Ast::In(..) | Ast::Not(_) | Ast::Logic(..) => Some(0.0),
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
            let at = |a: f64| [a, 1.9].map(Value::from);
            let value = |a: f64| expr.eval(&at(a)).unwrap().real().unwrap().unwrap();
            let expected = (value(0.700_001) - value(0.699_999)) / 2e-6;
            assert!((expr.slope(&at(0.7), 0).unwrap() - expected).abs() < 1e-6, "{source}");
        }
    }
}
