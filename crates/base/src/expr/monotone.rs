//! Whether an expression ever turns back as one of its variables grows.

use super::Expr;
use super::tree::{Ast, Function, Operator};

impl Expr {
    /// Whether its form shows that it only rises or only falls with the variable in `slot`, so that the
    /// ends of an interval give its own. The variable may be known to be `positive`, or 0.
    pub fn is_monotone(&self, slot: usize, positive: bool) -> bool {
        self.root.is_monotone(slot, positive)
    }
}

impl Ast {
    pub(super) fn is_monotone(&self, slot: usize, positive: bool) -> bool {
        let reads = |node: &Ast| node.slots().contains(&slot);
        let through_one = |parts: &[Ast]| {
            let mut reading = parts.iter().filter(|part| reads(part));
            reading.next().is_some_and(|part| part.is_monotone(slot, positive))
                && reading.next().is_none()
        };
        let is_positive = |node: &Ast| positive && *node == Ast::Variable(slot);
        match self {
            Ast::Variable(_) => true,
            Ast::Negate(inner) => inner.is_monotone(slot, positive),
            Ast::Arithmetic(operator, pair) => {
                through_one(&pair[..])
                    && match operator {
                        Operator::Plus | Operator::Minus | Operator::Times => true,
                        Operator::Over => !reads(&pair[1]) || is_positive(&pair[1]),
                        Operator::Power => !reads(&pair[0]) || is_positive(&pair[0]),
                        Operator::Modulo => false,
                    }
            }
            Ast::Call(function, parts) => {
                use Function::{Ceil, Exp, Floor, Log, Log10, Max, Min, Round, Sqrt};
                matches!(function, Sqrt | Exp | Log | Log10 | Floor | Ceil | Round | Min | Max)
                    && through_one(parts)
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_expression_that_cannot_turn_back_is_monotone() {
        let is_monotone = |source: &str, positive| {
            Expr::parse(source, &["a", "b"]).unwrap().is_monotone(0, positive)
        };
        assert!(
            ["a", "100*(1-a)/b", "-log(a)", "2^a", "min(b, exp(a))"]
                .iter()
                .all(|it| is_monotone(it, false))
        );
        assert!(["1/a", "a^2"].iter().all(|it| is_monotone(it, true) && !is_monotone(it, false)));
        assert!(
            !["abs(a)", "a*(1-a)", "1/(a-1)", "(a-1)^2", "a % 2", "sin(a)", "if(a > 0, 1, 0)"]
                .iter()
                .any(|it| is_monotone(it, true))
        );
    }
}
