//! A `[[value]]` block: one number for the text of a paper, as a LaTeX macro.

use knightlab_base::expr::Value;
use knightlab_base::keys::{Node, Place};
use knightlab_base::table::{Cell, Filter, RowType, table};
use knightlab_base::{Error, Result, text};

use super::escape::Escaper;
use super::fit_rows::FitRow;
use super::latex_values::Definitions;
use super::names::Stems;
use super::quantity::{self, Finding, Quantity};
use super::{Catalog, TableFolder};

/// The stem of the two files.
pub(super) const STEM: &str = "values";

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
        name: String, value: Finding, low: Option<f64>, high: Option<f64>, text: String,
    }
}

/// A number is not marked as text, although it may begin with a minus.
impl Cell for Finding {
    fn spell(&self, out: &mut String) {
        match Value::read(&self.cell) {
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
    ) -> Result<(ValueRow, Definitions)> {
        let blame = |error: Error| error.within(format!("value {}", self.name)).at(&self.place);
        let finding = self.read(folder).map_err(blame)?;
        let cell = self.quantity.digits.spell_column(&[&finding]).remove(0);
        let definitions = Definitions::new(&self.name, &cell, finding.band.is_some(), escaper);
        let row = ValueRow {
            name: self.name.clone(),
            low: finding.band.and_then(|band| band.low),
            high: finding.band.and_then(|band| band.high),
            value: finding,
            text: cell.plain(),
        };
        Ok((row, definitions))
    }

    fn read(&self, folder: &TableFolder<'_>) -> Result<Finding> {
        let mut table = folder.read(self.table)?;
        let filter = Filter::new(&self.filter, &table)?;
        let gauge = self.quantity.open(&table)?;
        let mut tally = gauge.begin();
        let mut rows = 0;
        while let Some(row) = table.next_row()? {
            if filter.keeps(row)? {
                gauge.add(&mut tally, row)?;
                rows += 1;
            }
        }
        let finding = gauge.finish(&tally)?;
        if rows == 0 {
            Err(Error::new("no row matches").fix("check its table and `where`"))
        } else if rows > 1 && !gauge.is_total() {
            Err(Error::new(format!("{} rows match, and it takes one", text::grouped(rows)))
                .fix("keep one with `where`, or use a total such as mean(...)"))
        } else if finding.cell.is_empty() {
            let fix = if self.table == FitRow::SCHEMA.table {
                "see in fits.csv whether the fit converges and has a solution"
            } else {
                "keep other rows with `where`"
            };
            Err(Error::new("it is missing: a cell is empty, or a total has no rows").fix(fix))
        } else {
            Ok(finding)
        }
    }
}
