//! One total, such as a sum or a maximum, as the rows of a table are added to it.

use std::cmp::Ordering;

use super::eval::Operand;
use super::syntax::spell::spell_aggregate;
use super::syntax::tree::{Aggregate, Operator, Reducer};
use super::{Amount, Computed, Expr, Fault, Value};

/// A total such as `sum(argument where filter)`, over the rows that it has been given.
#[derive(Clone, Debug)]
pub(super) struct RunningTotal {
    pub spelling: String,
    pub reducer: Reducer,
    pub argument: Expr,
    /// The condition after `where`.
    pub filter: Option<Expr>,
    /// The number of terms so far.
    rows: i64,
    /// The sum, the least or the greatest of the terms so far.
    accumulated: Option<Amount>,
    /// A total with a missing term is missing, so that no claim holds for want of data.
    has_missing_term: bool,
}

impl RunningTotal {
    pub fn new(aggregate: Aggregate, names: &[&str]) -> RunningTotal {
        RunningTotal {
            spelling: spell_aggregate(&aggregate, names),
            reducer: aggregate.reducer,
            argument: Expr::new(aggregate.argument, names),
            filter: aggregate.filter.map(|filter| Expr::new(filter, names)),
            rows: 0,
            accumulated: (aggregate.reducer == Reducer::Count).then_some(Amount::Whole(0)),
            has_missing_term: false,
        }
    }

    pub fn add(&mut self, row: &[Value<'_>]) -> Result<(), Fault> {
        if let Some(filter) = &self.filter
            && !filter.holds(row)?
        {
            return Ok(());
        }
        let value = self.argument.compute(row)?;
        if self.reducer == Reducer::Count {
            // Only conditions can be counted, so anything else is a fault.
            value.truth()?;
        }
        let Some(term) = value.amount()? else {
            self.has_missing_term = true;
            return Ok(());
        };
        self.rows += 1;
        self.accumulated = Some(match (self.accumulated.take(), self.reducer) {
            (None, _) => term,
            (Some(least), Reducer::Min) => least.extreme(term, Ordering::Less)?,
            (Some(most), Reducer::Max) => most.extreme(term, Ordering::Greater)?,
            (Some(sum), _) => sum.combine(Operator::Plus, &term)?,
        });
        Ok(())
    }

    /// The same total as it would be if its terms added up to `sum`.
    pub fn with_sum(&self, sum: Amount) -> RunningTotal {
        RunningTotal { accumulated: Some(sum), ..self.clone() }
    }

    /// The total, which is missing if a term was, or if there were no terms and it is not a count.
    pub fn value(&self) -> Result<Computed<'static>, Fault> {
        let total = match &self.accumulated {
            Some(total) if !self.has_missing_term => total,
            _ => return Ok(Computed::Missing),
        };
        Ok(Computed::Number(match self.reducer {
            Reducer::Mean => total.combine(Operator::Over, &Amount::Whole(self.rows))?,
            _ => total.clone(),
        }))
    }
}
