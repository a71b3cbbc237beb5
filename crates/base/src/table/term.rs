//! A column, or an expression in the columns, ready to be read from each row.
//!
//! A column's *slot* is its index among the table's names.

use std::borrow::Cow;

use super::{Column, Reader, Row};
use crate::expr::{Computed, Expr, Fault, Value};
use crate::{Error, Result, text};

/// The columns that an expression reads, among those of one table.
pub struct Inputs {
    /// The number of the table's columns.
    width: usize,
    /// Each column that is read, with its slot among the expression's variables.
    columns: Vec<(usize, Column)>,
}

impl Inputs {
    /// `slots` are positions in [`Reader::names`].
    pub fn new(table: &Reader, slots: &[usize]) -> Result<Inputs> {
        let mut columns = Vec::new();
        for &slot in slots {
            columns.push((slot, table.column(&table.names()[slot])?));
        }
        Ok(Inputs { width: table.names().len(), columns })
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

/// A cell's value. A large number with a decimal comma, such as `1,68E+26`, keeps the text of its
/// cell, which shows how many digits it has.
fn cell_value(row: Row<'_>, column: Column) -> Result<Value<'_>> {
    Ok(match row.value(column)? {
        Value::Text(cell) if matches!(Value::read(&row.numeral(column)?), Value::Huge(_)) => {
            Value::Huge(cell)
        }
        value => value,
    })
}

/// Something that has a value in each row of one table.
pub enum Term {
    Column(Column),
    Expression(Expr, Inputs),
}

impl Term {
    /// The column that `source` names, or else the expression that it spells.
    pub fn new(source: &str, table: &Reader) -> Result<Term> {
        if table.has(source) {
            return table.column(source).map(Term::Column);
        }
        let expr = Expr::parse(source, table.names()).map_err(|error| error.at(table.origin()))?;
        let inputs = Inputs::new(table, expr.slots())?;
        Ok(Term::Expression(expr, inputs))
    }

    /// The term's value in a row.
    pub fn value<'a>(&'a self, row: Row<'a>) -> Result<Computed<'a>> {
        let value = match self {
            Term::Column(column) => Computed::from_cell(cell_value(row, *column)?),
            Term::Expression(expr, inputs) => expr.compute(&inputs.read(row)?),
        };
        value.map_err(|fault| self.locate(fault, row))
    }

    /// The term's number, with true and false as 1 and 0; `None` if it is missing.
    pub fn real(&self, row: Row<'_>) -> Result<Option<f64>> {
        self.value(row)?.real().or_else(|fault| match self {
            // Reading the cell as a number gives an error that names its column.
            Term::Column(column) => row.number(*column),
            Term::Expression(..) => Err(self.locate(fault, row)),
        })
    }

    /// Whether the term is true; a missing value is not.
    pub fn holds(&self, row: Row<'_>) -> Result<bool> {
        match self.value(row)? {
            Computed::Truth(truth) => Ok(truth),
            Computed::Missing => Ok(false),
            _ => Err(self.locate(Fault::NotACondition, row)),
        }
    }

    /// The term's value as a name. A cell keeps its text, except that a spreadsheet's `TRUE`,
    /// `FALSE` and decimal commas are changed back.
    pub fn text<'a>(&'a self, row: Row<'a>) -> Result<Cow<'a, str>> {
        let Term::Column(column) = *self else {
            return self
                .value(row)?
                .text()
                .map(Cow::Owned)
                .map_err(|fault| self.locate(fault, row));
        };
        Ok(match row.text(column) {
            "TRUE" => "true".into(),
            "FALSE" => "false".into(),
            text => match (row.numeral(column), cell_value(row, column)) {
                (Ok(numeral), Ok(Value::Number(_) | Value::Huge(_))) => numeral,
                _ => text.into(),
            },
        })
    }

    /// The error for a fault, with the term and the row in which it arose.
    fn locate(&self, fault: Fault, row: Row<'_>) -> Error {
        let source = match self {
            Term::Column(column) => row.text(*column).into(),
            Term::Expression(expr, _) => expr.to_string(),
        };
        Error::from(fault).within(format!("in `{}`", text::excerpt(&source))).at(row.place())
    }
}

/// The conditions that a row must meet: a block's `where`, if it has one.
pub struct Filter {
    conditions: Vec<Term>,
}

impl Filter {
    pub fn new<'a>(
        conditions: impl IntoIterator<Item = &'a String>,
        table: &Reader,
    ) -> Result<Filter> {
        let terms = conditions.into_iter().map(|source| Term::new(source, table));
        Ok(Filter { conditions: terms.collect::<Result<_>>()? })
    }

    /// Whether a row meets every condition.
    pub fn keeps(&self, row: Row<'_>) -> Result<bool> {
        for condition in &self.conditions {
            if !condition.holds(row)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
