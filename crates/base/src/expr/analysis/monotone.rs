//! Whether an expression is monotone: whether it only rises or only falls as one of its variables
//! grows. A variable's *slot* is its index among the expression's names.

use crate::expr::Expr;
use crate::expr::syntax::tree::{Ast, Function, Operator};

impl Expr {
    /// Whether the expression's form shows that it only rises or only falls as the variable in
    /// `slot` grows. If so, the ends of that variable's interval give the ends of the expression's.
    /// `is_never_negative` says that the variable is known never to be negative.
    pub fn is_monotone(&self, slot: usize, is_never_negative: bool) -> bool {
        self.root.is_monotone(slot, is_never_negative)
    }
}

impl Ast {
    pub(crate) fn is_monotone(&self, slot: usize, is_never_negative: bool) -> bool {
        let reads = |node: &Ast| node.slots().contains(&slot);
        // Whether exactly one of the parts reads the variable, and that part is monotone.
        let is_monotone_through_one = |parts: &[Ast]| {
            let mut reading = parts.iter().filter(|part| reads(part));
            reading.next().is_some_and(|part| part.is_monotone(slot, is_never_negative))
                && reading.next().is_none()
        };
        let is_positive = |node: &Ast| is_never_negative && *node == Ast::Variable(slot);
        match self {
            Ast::Variable(_) => true,
            Ast::Negate(inner) => inner.is_monotone(slot, is_never_negative),
            Ast::Arithmetic(operator, pair) => {
                is_monotone_through_one(&pair[..])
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
                    && is_monotone_through_one(parts)
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_expression_that_cannot_both_rise_and_fall_is_monotone() {
        let parse = |source| Expr::parse(source, &["a", "b"]).unwrap();
        let for_any_a = |source| parse(source).is_monotone(0, false);
        let for_positive_a = |source| parse(source).is_monotone(0, true);
        for source in ["a", "100*(1-a)/b", "-log(a)", "2^a", "min(b, exp(a))"] {
            assert!(for_any_a(source), "{source}");
        }
        for source in ["1/a", "a^2"] {
            assert!(for_positive_a(source) && !for_any_a(source), "{source}");
        }
        for source in
            ["abs(a)", "a*(1-a)", "1/(a-1)", "(a-1)^2", "a % 2", "sin(a)", "if(a > 0, 1, 0)"]
        {
            assert!(!for_positive_a(source), "{source}");
        }
    }
}
