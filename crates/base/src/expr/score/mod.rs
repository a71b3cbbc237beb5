//! Expressions in whole-number variables, which inner loops evaluate millions of times.
//!
//! A [`Score`] is evaluated in floating point by the module `quick`, and exactly only where
//! rounding or a fault leaves the result in doubt. `simplify` removes what is known in advance, and
//! `program` compiles what is left for many cases at once. A *case* is one set of values of the
//! variables, and a variable's *slot* is its index among the names.

mod program;
pub(super) mod quick;
mod simplify;

use std::fmt;

pub use program::{Program, Reals, Register};
use quick::eval_in_floats;
pub use quick::map;

use super::syntax::parse;
use super::syntax::tree::{Ast, Operator};
use super::{Expr, Fault, Number, Value};
use crate::{Error, Result};

/// A numeric expression in whole-number variables. True counts as 1 and false as 0.
/// It displays in the canonical spelling.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub(super) expr: Expr,
}

impl Score {
    /// Parses an expression in the variables `names`, in any letter case.
    pub fn parse(source: &str, names: &[&str]) -> Result<Score> {
        let mut root = Expr::parse(source, names)?.root;
        round_long_numerals(&mut root)
            .map_err(|fault| parse::in_expression(fault.into(), source))?;

        let mut has_text = false;
        root.visit(&mut |node| has_text |= matches!(node, Ast::Text(_)));
        if has_text {
            let error = Error::from(Fault::NotANumber).fix("remove it");
            return Err(parse::in_expression(error, source));
        }
        // A score's variables are numbers, so unlike a table's cells they cannot stand for
        // conditions.
        if !root.all_conditions(Ast::is_condition) {
            return Err(parse::not_a_condition(source));
        }
        Ok(Score { expr: Expr::new(root, names) })
    }

    /// Parses an expression that may also use `shorthands`. Each of those is a name, and the
    /// expression in the `names` that it stands for. The score's spelling keeps the shorthands.
    pub fn parse_with(source: &str, names: &[&str], shorthands: &[(&str, &str)]) -> Result<Score> {
        let mut all_names = names.to_vec();
        all_names.extend(shorthands.iter().map(|&(name, _)| name));
        let score = Score::parse(source, &all_names)?;
        let mut root = score.expr.root.clone();
        root.replace(&mut |node| {
            let Ast::Variable(slot) = node else { return None };
            let (_, meaning) = shorthands[slot.checked_sub(names.len())?];
            Some(Expr::parse(meaning, names).expect("a shorthand is well formed").root)
        });
        Ok(score.with_root(root))
    }

    /// The indices, among the names, of the variables that it reads, ascending.
    #[inline]
    pub fn slots(&self) -> &[usize] {
        self.expr.slots()
    }

    /// The score's value, without allocating. A [`Fault`] converts into an [`Error`].
    #[inline]
    pub fn eval(&self, variables: &[i64]) -> Result<Number, Fault> {
        let (one_case, _) = variables.as_chunks::<1>();
        match self.eval_quickly(one_case).next().flatten() {
            Some(value) => Ok(value),
            None => self.eval_exactly(variables),
        }
    }

    /// The score's values in `N` cases. `variables` has each variable's value in each case. A value
    /// that is in doubt is `None`, and needs [`Score::eval`].
    #[inline]
    pub fn eval_quickly<const N: usize>(
        &self,
        variables: &[[i64; N]],
    ) -> impl Iterator<Item = Option<Number>> {
        let values = eval_in_floats(&self.expr.root, variables).into_iter();
        // Adding 0 turns -0 into 0.
        values.map(|value| (!value.is_nan()).then_some(Number::Real(value + 0.0)))
    }

    /// The number of times that it names a variable whose slot is one of these.
    pub fn mentions(&self, slots: &[usize]) -> usize {
        let mut count = 0;
        self.expr.root.visit(&mut |node| {
            count += usize::from(matches!(node, Ast::Variable(slot) if slots.contains(slot)));
        });
        count
    }

    /// Whether it reads variables only in differences, such as `a - b` or `b - a` for one of the
    /// `pairs` of slots `[a, b]`.
    pub fn reads_only_differences(&self, pairs: &[[usize; 2]]) -> bool {
        let mut differences = 0;
        let mut variables = 0;
        self.expr.root.visit(&mut |node| match node {
            Ast::Variable(_) => variables += 1,
            Ast::Arithmetic(Operator::Minus, operands) => {
                if let [Ast::Variable(a), Ast::Variable(b)] = **operands {
                    differences += usize::from(pairs.contains(&[a, b]) || pairs.contains(&[b, a]));
                }
            }
            _ => {}
        });
        variables == 2 * differences
    }

    /// The score's value by the general evaluator, which is slow but is never in doubt.
    #[cold]
    pub(crate) fn eval_exactly(&self, variables: &[i64]) -> Result<Number, Fault> {
        let value = self.expr.root.eval(&|slot| Value::Number(Number::Integer(variables[slot])))?;
        value.number()?.ok_or(Fault::NotANumber)
    }
}

/// Replaces each numeral with a point or an exponent by the nearest `f64`, since a score calculates
/// in floating point however many digits it was given. It is a fault if one is beyond the range of
/// an `f64`.
fn round_long_numerals(root: &mut Ast) -> Result<(), Fault> {
    let mut first_fault = None;
    root.replace(&mut |node| {
        if !matches!(node, Ast::Huge(_)) {
            return None;
        }
        match node.eval(&|_| Value::Missing) {
            Ok(Value::Number(real)) => Some(Ast::Number(real)),
            Ok(_) => None,
            Err(fault) => {
                first_fault.get_or_insert(fault);
                None
            }
        }
    });
    first_fault.map_or(Ok(()), Err)
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}
