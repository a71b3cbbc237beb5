//! An expression in a table's columns: of each row, or of totals over all of them.

use std::cmp::Ordering;

use super::eval::Operand;
use super::spell::spell_aggregate;
use super::tree::{Aggregate, Ast, Operator, Reducer};
use super::{Amount, Computed, Expr, Fault, Number, Value, parse};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub enum Formula {
    EachRow(Expr),
    Totals(Totals),
}

impl Formula {
    /// Parses a formula in the columns `names`.
    pub fn parse<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Formula> {
        Formula::checked(source, names, |_, _| Ok(()))
    }

    /// Like [`Formula::parse`], refusing what can never be true or false.
    pub fn parse_condition<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Formula> {
        Formula::checked(source, names, parse::require_condition)
    }

    fn checked<S: AsRef<str>>(
        source: &str,
        names: &[S],
        check: fn(&Ast, &str) -> Result<()>,
    ) -> Result<Formula> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let (root, aggregates) = parse::parse(source, &names, true)?;
        check(&root, source)?;
        if aggregates.is_empty() {
            return Ok(Formula::EachRow(Expr::new(root, &names)));
        }
        let totals: Vec<_> =
            aggregates.into_iter().map(|it| RunningTotal::new(it, &names)).collect();
        let mut all_names = names.clone();
        all_names.extend(totals.iter().map(|total| total.spelling.as_str()));
        let outer = Expr::new(root, &all_names);
        if let Some(column) = outer.slots.first().and_then(|&slot| names.get(slot)) {
            let error = Error::new(format!("`{column}` is of one row, beside totals of all rows"))
                .fix(format!("keep the two apart, or use a total such as max({column})"));
            return Err(parse::blame(error, source));
        }
        Ok(Formula::Totals(Totals { outer: outer.root, columns: names.len(), totals }))
    }

    /// Whether no table could change its value.
    pub fn is_constant(&self) -> bool {
        matches!(self, Formula::EachRow(expr) if expr.slots.is_empty())
    }

    /// The positions of the columns that it reads.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Formula::EachRow(expr) => expr.slots.clone(),
            Formula::Totals(totals) => totals.slots(),
        }
    }
}

/// A formula in totals, with the totals so far.
#[derive(Clone, Debug)]
pub struct Totals {
    outer: Ast,
    columns: usize,
    totals: Vec<RunningTotal>,
}

impl Totals {
    pub fn add(&mut self, row: &[Value<'_>]) -> Result<(), Fault> {
        self.totals.iter_mut().try_for_each(|total| total.add(row))
    }

    /// Each total's spelling and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, Result<Computed<'static>, Fault>)> {
        self.totals.iter().map(|total| (total.spelling.as_str(), total.value()))
    }

    /// The positions of the columns that it reads.
    pub fn slots(&self) -> Vec<usize> {
        let parts = self.totals.iter().flat_map(|t| t.filter.iter().chain([&t.argument]));
        parts.flat_map(Expr::slots).copied().collect()
    }

    pub fn value(&self) -> Result<Computed<'_>, Fault> {
        self.outer.evaluate(&|slot| self.totals[slot - self.columns].value())
    }

    pub fn hold(&self) -> Result<bool, Fault> {
        Ok(self.value()?.truth()? == Some(true))
    }

    /// If it has just one total, and that is a sum or a mean: what is added, and of which rows.
    pub fn summand(&self) -> Option<(&Expr, Option<&Expr>)> {
        let [only] = &self.totals[..] else { return None };
        matches!(only.total, Reducer::Sum | Reducer::Mean)
            .then_some((&only.argument, only.filter.as_ref()))
    }

    /// Whether it only rises or only falls with its one total, which may be known to be `positive`.
    pub fn is_monotone(&self, positive: bool) -> bool {
        self.outer.is_monotone(self.columns, positive)
    }

    /// Its value if the [summands](Totals::summand) had added up to `sum`.
    pub fn value_at(&self, sum: f64) -> Result<Computed<'_>, Fault> {
        let sum = Amount::from_real(Number::finite(sum)?.real());
        let total = RunningTotal { so_far: Some(sum), ..self.totals[0].clone() };
        self.outer.evaluate(&|_| total.value())
    }
}

#[derive(Clone, Debug)]
struct RunningTotal {
    spelling: String,
    total: Reducer,
    argument: Expr,
    filter: Option<Expr>,
    rows: i64,
    so_far: Option<Amount>,
    /// A total with a missing term is missing, so that no claim holds for want of data.
    has_gap: bool,
}

impl RunningTotal {
    fn new(aggregate: Aggregate, names: &[&str]) -> RunningTotal {
        RunningTotal {
            spelling: spell_aggregate(&aggregate, names),
            total: aggregate.total,
            argument: Expr::new(aggregate.argument, names),
            filter: aggregate.filter.map(|filter| Expr::new(filter, names)),
            rows: 0,
            so_far: (aggregate.total == Reducer::Count).then_some(Amount::Whole(0)),
            has_gap: false,
        }
    }

    fn add(&mut self, row: &[Value<'_>]) -> Result<(), Fault> {
        if !self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(row))? {
            return Ok(());
        }
        let value = self.argument.compute(row)?;
        if self.total == Reducer::Count {
            value.truth()?;
        }
        let Some(term) = value.amount()? else {
            self.has_gap = true;
            return Ok(());
        };
        self.rows += 1;
        self.so_far = Some(match (self.so_far.take(), self.total) {
            (None, _) => term,
            (Some(least), Reducer::Min) => least.extreme(term, Ordering::Less)?,
            (Some(most), Reducer::Max) => most.extreme(term, Ordering::Greater)?,
            (Some(sum), _) => sum.combine(Operator::Plus, &term)?,
        });
        Ok(())
    }

    fn value(&self) -> Result<Computed<'static>, Fault> {
        let Some(total) = self.so_far.as_ref().filter(|_| !self.has_gap) else {
            return Ok(Computed::Missing);
        };
        Ok(Computed::Number(match self.total {
            Reducer::Mean => total.combine(Operator::Over, &Amount::Whole(self.rows))?,
            _ => total.clone(),
        }))
    }
}
