//! The condition of a claim: true of each row, or of totals over all of them.

use super::spell::spell_aggregate;
use super::tree::{Aggregate, Ast, Reducer};
use super::{Expr, Fault, Number, Value, parse};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    EachRow(Expr),
    Totals(Totals),
}

impl Condition {
    /// Parses a condition on the columns `names`.
    pub fn parse<S: AsRef<str>>(source: &str, names: &[S]) -> Result<Condition> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let (root, aggregates) = parse::parse(source, &names, true)?;
        parse::require_condition(&root, source)?;
        if aggregates.is_empty() {
            return Ok(Condition::EachRow(Expr::new(root, &names)));
        }
        let totals = Vec::from_iter(aggregates.into_iter().map(|it| RunningTotal::new(it, &names)));
        let mut all_names = names.clone();
        all_names.extend(totals.iter().map(|total| total.spelling.as_str()));
        let outer = Expr::new(root, &all_names);
        if let Some(column) = outer.slots.first().and_then(|&slot| names.get(slot)) {
            let error = Error::new(format!("`{column}` is of one row, beside totals of all rows"))
                .fix(format!("make two claims, or use a total such as max({column})"));
            return Err(parse::blame(error, source));
        }
        Ok(Condition::Totals(Totals { outer: outer.root, columns: names.len(), totals }))
    }

    /// Whether no table could change its truth.
    pub fn is_constant(&self) -> bool {
        matches!(self, Condition::EachRow(expr) if expr.slots.is_empty())
    }

    /// The positions of the columns that it reads.
    pub fn slots(&self) -> Vec<usize> {
        match self {
            Condition::EachRow(expr) => expr.slots.clone(),
            Condition::Totals(Totals { totals, .. }) => {
                let parts = totals.iter().flat_map(|t| t.filter.iter().chain([&t.argument]));
                parts.flat_map(Expr::slots).copied().collect()
            }
        }
    }
}

/// A condition on totals, with the totals so far.
#[derive(Clone, Debug)]
pub(crate) struct Totals {
    outer: Ast,
    columns: usize,
    totals: Vec<RunningTotal>,
}

impl Totals {
    pub fn add(&mut self, row: &[Value<'_>]) -> Result<(), Fault> {
        self.totals.iter_mut().try_for_each(|total| total.add(row))
    }

    /// Each total's spelling and value.
    pub fn values(&self) -> impl Iterator<Item = (&str, Value<'static>)> {
        self.totals.iter().map(|total| (total.spelling.as_str(), total.value()))
    }

    pub fn hold(&self) -> Result<bool, Fault> {
        let value = self.outer.eval(&|slot| self.totals[slot - self.columns].value())?;
        Ok(value.truth()? == Some(true))
    }
}

#[derive(Clone, Debug)]
struct RunningTotal {
    spelling: String,
    total: Reducer,
    argument: Expr,
    filter: Option<Expr>,
    rows: i64,
    so_far: Option<Number>,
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
            so_far: (aggregate.total == Reducer::Count).then_some(Number::Integer(0)),
            has_gap: false,
        }
    }

    fn add(&mut self, row: &[Value<'_>]) -> Result<(), Fault> {
        if !self.filter.as_ref().map_or(Ok(true), |filter| filter.holds(row))? {
            return Ok(());
        }
        let value = self.argument.eval(row)?;
        if self.total == Reducer::Count {
            value.truth()?;
        }
        let Some(term) = value.number()? else {
            self.has_gap = true;
            return Ok(());
        };
        self.rows += 1;
        self.so_far = Some(match (self.so_far, self.total) {
            (None, _) => term,
            (Some(least), Reducer::Min) => least.min(term),
            (Some(most), Reducer::Max) => most.max(term),
            (Some(sum), _) => sum.plus(term)?,
        });
        Ok(())
    }

    fn value(&self) -> Value<'static> {
        let total = self.so_far.filter(|_| !self.has_gap);
        match self.total {
            Reducer::Mean => total.and_then(|sum| sum.over(Number::Integer(self.rows)).ok()).into(),
            _ => total.into(),
        }
    }
}
