//! A column, or an expression in the columns, ready to be read from each row.

use std::borrow::Cow;

use super::{Column, Reader, Row};
use crate::expr::{Computed, Expr, Fault, Value};
use crate::{Error, Result, text};

/// The columns that an expression reads, among those of one table.
pub struct Inputs {
    width: usize,
    columns: Vec<(usize, Column)>,
}

impl Inputs {
    /// `slots` are positions in [`Reader::names`].
    pub fn new(table: &Reader, slots: &[usize]) -> Result<Inputs> {
        let columns = slots.iter().map(|&slot| Ok((slot, table.column(&table.names()[slot])?)));
        Ok(Inputs { width: table.names().len(), columns: columns.collect::<Result<_>>()? })
    }

    /// A value for each of the table's columns; only those that are read are filled in.
    pub fn read<'a>(&self, row: Row<'a>) -> Result<Vec<Value<'a>>> {
        let mut values = vec![Value::Missing; self.width];
        for &(slot, column) in &self.columns {
            values[slot] = cell_value(row, column)?;
        }
        Ok(values)
    }
}

/// A large number keeps the spelling of its cell, as in `1,68E+26`, which shows how many digits it has.
fn cell_value(row: Row<'_>, column: Column) -> Result<Value<'_>> {
    Ok(match row.value(column)? {
        Value::Text(cell) if matches!(Value::read(&row.numeral(column)?), Value::Huge(_)) => {
            Value::Huge(cell)
        }
        value => value,
    })
}

pub enum Term {
    Column(Column),
    Expression(Expr, Inputs),
}

impl Term {
    pub fn new(source: &str, table: &Reader) -> Result<Term> {
        if table.has(source) {
            return table.column(source).map(Term::Column);
        }
        let expr = Expr::parse(source, table.names()).map_err(|error| error.at(table.origin()))?;
        let inputs = Inputs::new(table, expr.slots())?;
        Ok(Term::Expression(expr, inputs))
    }

    pub fn value<'a>(&'a self, row: Row<'a>) -> Result<Computed<'a>> {
        match self {
            Term::Column(column) => Computed::from_cell(cell_value(row, *column)?),
            Term::Expression(expr, inputs) => expr.compute(&inputs.read(row)?),
        }
        .map_err(|fault| self.blame(fault, row))
    }

    /// Its number, with true and false as 1 and 0; `None` if it is missing.
    pub fn real(&self, row: Row<'_>) -> Result<Option<f64>> {
        self.value(row)?.real().or_else(|fault| match self {
            Term::Column(column) => row.number(*column),
            Term::Expression(..) => Err(self.blame(fault, row)),
        })
    }

    /// Whether it is true; a missing value is not.
    pub fn holds(&self, row: Row<'_>) -> Result<bool> {
        match self.value(row)? {
            Computed::Truth(truth) => Ok(truth),
            Computed::Missing => Ok(false),
            _ => Err(self.blame(Fault::NotACondition, row)),
        }
    }

    /// Its value as a name. A cell keeps its spelling, unless a spreadsheet chose that.
    pub fn text<'a>(&'a self, row: Row<'a>) -> Result<Cow<'a, str>> {
        let Term::Column(column) = *self else {
            return self.value(row)?.text().map(Cow::Owned).map_err(|fault| self.blame(fault, row));
        };
        Ok(match row.text(column) {
            "TRUE" => "true".into(),
            "FALSE" => "false".into(),
            text => match (row.numeral(column), cell_value(row, column)) {
                (Ok(respelt), Ok(Value::Number(_) | Value::Huge(_))) => respelt,
                _ => text.into(),
            },
        })
    }

    fn blame(&self, fault: Fault, row: Row<'_>) -> Error {
        let source = match self {
            Term::Column(column) => row.text(*column).into(),
            Term::Expression(expr, _) => expr.to_string(),
        };
        Error::from(fault).within(format!("in `{}`", text::excerpt(&source))).at(row.place())
    }
}

/// The conditions that a row must meet: a block's `where`, if it has one.
pub struct Filter(Vec<Term>);

impl Filter {
    pub fn new<'a>(
        conditions: impl IntoIterator<Item = &'a String>,
        table: &Reader,
    ) -> Result<Filter> {
        conditions
            .into_iter()
            .map(|source| Term::new(source, table))
            .collect::<Result<_>>()
            .map(Filter)
    }

    pub fn keeps(&self, row: Row<'_>) -> Result<bool> {
        self.0.iter().try_fold(true, |keeps, term| Ok(keeps && term.holds(row)?))
    }
}
