//! Whether the sum of an expression over rows means anything.
//!
//! A variable's *slot* is its index among the expression's names.

use crate::expr::syntax::tree::{Ast, Function, Operator};
use crate::expr::{Expr, Number};

impl Expr {
    /// Whether the expression's form shows that it counts something, given which slots hold counts.
    /// A sum or a multiple of counts is a count, and so is a condition, which counts its row. A
    /// ratio of counts is not.
    pub fn is_additive(&self, is_count: impl Fn(usize) -> bool) -> bool {
        is_additive(&self.root, &is_count)
    }
}

fn is_additive(node: &Ast, is_count: &impl Fn(usize) -> bool) -> bool {
    let is_constant = |node: &Ast| node.slots().is_empty();
    let is_a_count = |node: &Ast| is_additive(node, is_count);
    let are_all_counts =
        |parts: &[Ast]| parts.iter().all(|part| is_constant(part) || is_a_count(part));
    match node {
        // A column of ones counts the rows, but any other constant is a level to compare with.
        _ if is_constant(node) => *node == Ast::Number(Number::Integer(1)),
        _ if node.is_condition() => true,
        Ast::Variable(slot) => is_count(*slot),
        Ast::Negate(inner) => is_a_count(inner),
        Ast::Arithmetic(operator, pair) => match operator {
            Operator::Plus | Operator::Minus => are_all_counts(&pair[..]),
            Operator::Times => {
                let is_factor = |part: &Ast| is_constant(part) || part.is_condition();
                are_all_counts(&pair[..]) && pair.iter().any(is_factor)
            }
            Operator::Over => is_a_count(&pair[0]) && is_constant(&pair[1]),
            Operator::Modulo | Operator::Power => false,
        },
        Ast::Call(Function::If, parts) => are_all_counts(&parts[1..]),
        Ast::Call(function, parts) => {
            use Function::{Abs, Ceil, Floor, Max, Min, Round};
            matches!(function, Abs | Min | Max | Floor | Ceil | Round) && are_all_counts(parts)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_additive(source: &str) -> bool {
        // The first two columns are counts.
        Expr::parse(source, &["successes", "trials", "rate"]).unwrap().is_additive(|slot| slot < 2)
    }

    #[test]
    fn sums_and_multiples_of_counts_add_up_and_ratios_do_not() {
        for source in [
            "trials - successes",
            "floor(successes / 2) * 1e-6",
            "rate > 0.5",
            "if(rate > 0.5, trials, 0)",
            "trials * (rate == 1)",
            "1",
        ] {
            assert!(is_additive(source), "{source}");
        }
        for source in [
            "rate",
            "1 - rate",
            "100 * successes / trials",
            "1 / trials",
            "successes * trials",
            "successes + rate",
            "log10(successes)",
            "successes^2",
            "if(successes > 0, rate, 0)",
            "0.95",
        ] {
            assert!(!is_additive(source), "{source}");
        }
    }
}
