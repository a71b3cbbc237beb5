//! A `[[value]]` block: one number for the text of a paper, as a LaTeX macro.

use super::digits::TextCell;
use super::escape::{Escaper, latex_interval, latex_number};
use super::fit_rows::FitRow;
use super::names::Stems;
use super::quantity::{self, Quantity, Reading};
use super::{Catalog, TableFolder};
use crate::error::{Error, Result};
use crate::expr::{Number, Value};
use crate::format::keys::{Node, Place};
use crate::format::table::{Cell, Filter, RowType, table};
use crate::text;

/// The stem of the two files.
pub(super) const STEM: &str = "values";

/// `\knightlab{NAME}` is expandable, so that it works in headings, and fails on an unknown name.
const MACRO: &str = r"% Written by knightlab. \knightlab{NAME} is a value of the experiment.
\providecommand*{\knightlab}[1]{\ifcsname knightlab@\detokenize{#1}\endcsname
  \csname knightlab@\detokenize{#1}\endcsname\else\knightlabunknown{#1}\fi}
\protected\def\knightlabunknown#1{\PackageError{knightlab}{No value is named `\detokenize{#1}'}%
  {Add a [[value]] of that name to the experiment, and run it.}}
";

pub(super) struct ValueBlock {
    name: String,
    place: Place,
    table: &'static str,
    filter: Option<String>,
    quantity: Quantity,
}

table! {
    /// A value with all its digits, and as the `text` that its macro gives.
    pub(super) struct ValueRow in "values" {
        name: String, value: Reading, low: Option<f64>, high: Option<f64>, text: String,
    }
}

/// A number is not marked as text, although it may begin with a minus.
impl Cell for Reading {
    fn spell(&self, out: &mut String) {
        match Value::read(&self.cell) {
            Value::Number(Number::Real(real)) => real.spell(out),
            Value::Text(text) => text.spell(out),
            _ => out.push_str(&self.cell),
        }
    }
}

impl ValueBlock {
    pub fn parse(node: &Node, catalog: &Catalog, names: &mut Stems) -> Result<ValueBlock> {
        let keys = node.table(&[&["name", "table", "where"], quantity::KEYS].concat())?;
        let schema = catalog.table_of(keys)?;
        Ok(ValueBlock {
            name: names.label(keys.require("name", "\"half\"")?)?,
            place: node.place().clone(),
            table: schema.table,
            filter: schema.filter(keys)?,
            quantity: Quantity::parse(keys, schema, catalog)?,
        })
    }

    /// Its row, and the lines of LaTeX that define it.
    pub fn evaluate(
        &self,
        folder: &TableFolder<'_>,
        escaper: Escaper,
    ) -> Result<(ValueRow, String)> {
        let blame = |error: Error| error.within(format!("value {}", self.name)).at(&self.place);
        let reading = self.read(folder).map_err(blame)?;
        let cell = self.quantity.digits.spell(&[&reading]).remove(0);
        let number = |latex: String| format!("\\ensuremath{{{latex}}}");
        let (value, ends) = match &cell {
            TextCell::Estimate([value, low, high]) => {
                (number(latex_number(value)), Some([low, high]))
            }
            // An exact value is its own interval.
            TextCell::Number(value) => {
                (number(latex_number(value)), reading.band.map(|_| [value; 2]))
            }
            other => (escaper.latex_cell(other), None),
        };
        let more = ends.into_iter().flat_map(|[low, high]| {
            [
                (".low", latex_number(low)),
                (".high", latex_number(high)),
                (".interval", latex_interval(low, high)),
            ]
        });
        let define = |(suffix, latex): (&str, String)| {
            format!(
                "\\expandafter\\def\\csname knightlab@\\detokenize{{{}{suffix}}}\\endcsname{{{latex}}}\n",
                self.name
            )
        };
        let latex = [("", value)]
            .into_iter()
            .chain(more.map(|(suffix, it)| (suffix, number(it))))
            .map(define)
            .collect();
        let [low, high] = reading.band.map_or([None; 2], |ends| ends.map(Some));
        Ok((
            ValueRow { name: self.name.clone(), value: reading, low, high, text: cell.plain() },
            latex,
        ))
    }

    fn read(&self, folder: &TableFolder<'_>) -> Result<Reading> {
        let mut table = folder.read(self.table)?;
        let (filter, gauge) = (Filter::new(&self.filter, &table)?, self.quantity.open(&table)?);
        let (mut tally, mut rows) = (gauge.begin(), 0);
        while let Some(row) = table.next_row()? {
            if filter.keeps(row)? {
                gauge.add(&mut tally, row)?;
                rows += 1;
            }
        }
        let reading = gauge.finish(&tally)?;
        if rows == 0 {
            Err(Error::new("no row matches").fix("check its table and `where`"))
        } else if rows > 1 && !gauge.is_total() {
            Err(Error::new(format!("{} rows match, and it takes one", text::grouped(rows)))
                .fix("keep one with `where`, or use a total such as mean(...)"))
        } else if reading.cell.is_empty() {
            let fix = match self.table == FitRow::SCHEMA.table {
                true => "see in fits.csv whether the fit converges and has a solution",
                false => "keep other rows with `where`",
            };
            Err(Error::new("it is missing: a cell is empty, or a total has no rows").fix(fix))
        } else {
            Ok(reading)
        }
    }
}

/// The text of `values.tex`, with these definitions.
pub(super) fn latex_file(definitions: &[String], partial: bool) -> String {
    let warning = "\\PackageWarningNoLine{knightlab}{These values are of an unfinished run}\n";
    [MACRO, if partial { warning } else { "" }, &definitions.concat()].concat()
}
