//! The one expression language of walk rules, row filters and claims.
//!
//! An [`Expr`] takes any [`Value`]s, such as the cells of a row. [`Expr::compute`] is exact at any
//! size, for tables; [`Expr::eval`] works in 64 bits, for models and curves. A [`Score`] is an
//! expression in 64-bit whole numbers alone, and is quicker. A [`Formula`] may also sum over rows.
//! Variables are given as a slice, in the order of the names that the text was parsed against.

mod additive;
mod amount;
mod bounds;
mod computed;
mod decimal;
mod eval;
#[cfg(test)]
mod exact_tests;
mod fill;
mod formula;
mod fraction;
mod lex;
mod monotone;
mod number;
mod parse;
mod program;
mod real;
mod score;
mod simplify;
mod slope;
mod spell;
#[cfg(test)]
mod tests;
mod tree;
mod value;

use std::fmt;

pub use amount::Amount;
pub use computed::Computed;
pub use decimal::Decimal;
use eval::Operand;
pub use fill::is_free_name;
pub use formula::{Formula, Totals};
pub use number::{Fault, Number};
pub use program::{Program, Reals, Registers};
pub use score::{Score, map};
use tree::Ast;
pub use value::Value;

use crate::Result;

/// A parsed expression. It displays in a canonical spelling, which parses back to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    root: Ast,
    /// The variables that it reads, ascending.
    slots: Vec<usize>,
    spelling: String,
}

impl Expr {
    /// Parses an expression in the variables `names`, in any letter case.
    pub fn parse<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Expr> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        Ok(Expr::new(parse::parse(source, &names, false)?.0, &names))
    }

    /// Like [`Expr::parse`], refusing what can never be true or false.
    pub fn parse_filter<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Expr> {
        let expr = Expr::parse(source, names)?;
        parse::require_condition(&expr.root, source)?;
        Ok(expr)
    }

    fn new(root: Ast, names: &[&str]) -> Expr {
        Expr { spelling: spell::spell(&root, names), slots: root.slots(), root }
    }

    /// The positions, among the names, of the variables that it reads.
    pub fn slots(&self) -> &[usize] {
        &self.slots
    }

    /// Its spelling when the variables have other `names`.
    pub fn spelt_with<S: AsRef<str>>(&self, names: &[S]) -> String {
        spell::spell(&self.root, &names.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    /// Its value in 64 bits. Nothing is allocated, and only the `values` at [`Expr::slots`] are read.
    pub fn eval<'a>(&'a self, values: &[Value<'a>]) -> Result<Value<'a>, Fault> {
        self.root.eval(&|slot| values[slot])
    }

    /// Its value on the cells of a row, with whole numbers and their quotients exact at any size.
    pub fn compute<'a>(&'a self, cells: &[Value<'a>]) -> Result<Computed<'a>, Fault> {
        self.root.evaluate(&|slot| Computed::from_cell(cells[slot]))
    }

    /// Whether it is true; a missing value is not.
    pub fn holds(&self, values: &[Value<'_>]) -> Result<bool, Fault> {
        Ok(self.compute(values)?.truth()? == Some(true))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}
