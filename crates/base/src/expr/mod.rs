//! The one expression language of rules, row filters, models and claims.
//!
//! An [`Expr`] takes any [`Value`]s, such as the cells of a row. [`Expr::compute`] is exact at any
//! size, for tables, while [`Expr::eval`] works in 64 bits, for models and curves. A [`Score`]
//! takes only whole numbers, and is much quicker. A [`Formula`] may also take totals over rows.
//!
//! Variables are given as a slice, in the order of the names that the text was parsed against. A
//! variable's index there is called its *slot*.
//!
//! ```
//! use knightlab_base::expr::{Expr, Value};
//!
//! let expr = Expr::parse("(Count + 1) / 2", &["name", "count"])?;
//! assert_eq!(expr.to_string(), "(count+1)/2");
//! let row = ["large", "100000000000000000001"].map(Value::read);
//! assert_eq!(expr.compute(&row)?.text()?, "50000000000000000001");
//! # Ok::<(), knightlab_base::Error>(())
//! ```
//!
//! `syntax` turns text into a tree and back. `eval` gives the tree its meaning, in the arithmetic
//! of either `bits64` or `exact`. `score` is the quick evaluator, and `analysis` answers questions
//! about an expression from its form.

mod analysis;
mod bits64;
mod eval;
mod exact;
mod fault;
mod formula;
mod running_total;
mod score;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;

pub use bits64::number::Number;
pub use bits64::value::Value;
use eval::Operand;
pub use exact::amount::Amount;
pub use exact::computed::Computed;
pub use exact::decimal::Decimal;
pub use fault::Fault;
pub use formula::{Formula, Totals};
pub use score::{Program, Reals, Register, Score, map};
pub use syntax::fill::is_free_name;
use syntax::tree::Ast;
use syntax::{parse, spell};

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
        Ok(Expr::new(parse::parse(source, &names)?, &names))
    }

    /// Parses a condition. An expression that can never be true or false is refused.
    pub fn parse_filter<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Expr> {
        let expr = Expr::parse(source, names)?;
        parse::require_condition(&expr.root, source)?;
        Ok(expr)
    }

    fn new(root: Ast, names: &[&str]) -> Expr {
        Expr { spelling: spell::spell(&root, names), slots: root.slots(), root }
    }

    /// The slots of the variables that the expression reads.
    #[inline]
    pub fn slots(&self) -> &[usize] {
        &self.slots
    }

    /// The expression's spelling when the variables have other `names`.
    pub fn spelt_with<S: AsRef<str>>(&self, names: &[S]) -> String {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        spell::spell(&self.root, &names)
    }

    /// The expression's value in 64 bits. Nothing is allocated, and only the `values` at
    /// [`Expr::slots`] are read.
    pub fn eval<'a>(&'a self, values: &[Value<'a>]) -> Result<Value<'a>, Fault> {
        self.root.eval(&|slot| values[slot])
    }

    /// The expression's value on the cells of a row, with whole numbers and their quotients exact
    /// at any size.
    pub fn compute<'a>(&'a self, cells: &[Value<'a>]) -> Result<Computed<'a>, Fault> {
        self.root.evaluate(&|slot| Computed::from_cell(cells[slot]))
    }

    /// Whether the expression is true; a missing value is not.
    pub fn holds(&self, values: &[Value<'_>]) -> Result<bool, Fault> {
        Ok(self.compute(values)?.truth()? == Some(true))
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}
