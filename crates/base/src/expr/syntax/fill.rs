//! Putting numbers in the place of an expression's parameters.

use super::spell;
use super::tree::{Ast, Function, Operator, Reducer, named};
use crate::expr::{Expr, Number};

/// Below this, a whole value is written as an integer. An `f64` is exact for every integer up to
/// here.
const INTEGERS_BELOW: f64 = 1e15;

/// Whether a word could be a variable: it is not a number, an operator or a function.
pub fn is_free_name(word: &str) -> bool {
    let is_function =
        named(&Function::NAMED, word).is_some() || named(&Reducer::NAMED, word).is_some();
    let is_keyword = ["and", "or", "not", "in", "where", "true", "false"].contains(&word);
    word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !is_function
        && !is_keyword
}

impl Expr {
    /// The expression's spelling with numbers in place of its parameters. The first variables keep
    /// these `names`, and the rest are the parameters, which get the `values`.
    pub fn filled(&self, names: &[&str], values: &[f64]) -> String {
        let mut root = self.root.clone();
        fill(&mut root, &|slot| slot.checked_sub(names.len()).map(|index| values[index]));
        spell::spell(&root, names)
    }
}

/// Replaces each variable whose slot has a `value`.
fn fill(node: &mut Ast, value: &impl Fn(usize) -> Option<f64>) {
    // `a+-2*b` is written `a-2*b`, which has the very same value.
    if let Ast::Arithmetic(operator @ (Operator::Plus | Operator::Minus), pair) = node {
        let factor = first_factor(&mut pair[1]);
        if let Ast::Variable(slot) = *factor
            && let Some(negative) = value(slot).filter(|&value| value < 0.0)
        {
            *factor = literal(-negative);
            *operator = if *operator == Operator::Plus { Operator::Minus } else { Operator::Plus };
        }
    }
    if let Ast::Variable(slot) = *node {
        if let Some(value) = value(slot) {
            *node = literal(value);
        }
        return;
    }
    for child in node.children_mut() {
        fill(child, value);
    }
}

/// The leftmost operand of a chain of products and quotients.
fn first_factor(node: &mut Ast) -> &mut Ast {
    match node {
        Ast::Arithmetic(Operator::Times | Operator::Over, pair) => first_factor(&mut pair[0]),
        _ => node,
    }
}

/// The node that parsing this value would give.
fn literal(value: f64) -> Ast {
    let is_whole = value.fract() == 0.0 && value < INTEGERS_BELOW;
    if value < 0.0 {
        Ast::Negate(Box::new(literal(-value)))
    } else if is_whole {
        Ast::Number(Number::Integer(value as i64))
    } else {
        Ast::Number(Number::Real(value))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::expr::Value;

    const SOURCES: [&str; 5] = ["x-a", "x+a*x/3", "x-a^2", "x+a%3", "-a*x-(a+x)+2^a"];

    #[test]
    fn a_negative_number_takes_the_sign_before_it_only_where_that_changes_nothing() {
        let filled = |source| Expr::parse(source, &["x", "a"]).unwrap().filled(&["x"], &[-2.0]);
        assert_eq!(
            SOURCES.map(filled),
            ["x+2", "x-2*x/3", "x-(-2)^2", "x+-2%3", "--2*x-(-2+x)+2^-2"]
        );
    }

    proptest! {
        #[test]
        fn a_filled_expression_has_the_same_value(tenths in -50..50i32, x in -9..9i64) {
            let a = f64::from(tenths) / 10.0;
            let x = Value::Number(Number::Integer(x));
            for source in SOURCES {
                let open = Expr::parse(source, &["x", "a"]).unwrap();
                let filled = Expr::parse(&open.filled(&["x"], &[a]), &["x"]).unwrap();
                prop_assert_eq!(filled.eval(&[x]), open.eval(&[x, Value::Number(Number::Real(a))]));
            }
        }
    }
}
