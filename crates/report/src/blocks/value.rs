//! A `[[value]]` block: one number for the text of a paper, as a LaTeX macro.

use knightlab_base::expr::Value;
use knightlab_base::keys::{Node, Place};
use knightlab_base::table::{Cell, Filter, RowType, table};
use knightlab_base::{Error, Result, text};

use crate::blocks::names::Stems;
use crate::fitting::fit_rows::FitRow;
use crate::typeset::escape::Escaper;
use crate::typeset::latex_values::Definitions;
use crate::typeset::quantity::{self, Finding, ShownQuantity};
use crate::{Catalog, TableFolder};

/// The stem of `values.csv` and `values.tex`.
pub(crate) const STEM: &str = "values";

/// A checked `[[value]]` block.
pub(crate) struct ValueBlock {
    name: String,
    place: Place,
    table: &'static str,
    filter: Option<String>,
    quantity: ShownQuantity,
}

table! {
    /// A value with all its digits, and as the `text` that its macro gives.
    pub(crate) struct ValueRow in "values" {
        name: String,
        value: Finding,
        low: Option<f64>,
        high: Option<f64>,
        text: String,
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
        let known_columns = catalog.table_of(keys)?;
        Ok(ValueBlock {
            name: names.take_macro_name(keys.require("name", "\"half\"")?)?,
            place: node.place().clone(),
            table: known_columns.table,
            filter: known_columns.filter(keys)?,
            quantity: ShownQuantity::parse(keys, known_columns, catalog)?,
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
        let cell = self.quantity.digits.format_column(&[&finding]).remove(0);
        let definitions = Definitions::new(&self.name, &cell, finding.band, escaper);
        let row = ValueRow {
            name: self.name.clone(),
            low: finding.band.and_then(|band| band.low),
            high: finding.band.and_then(|band| band.high),
            value: finding,
            text: cell.plain(),
        };
        Ok((row, definitions))
    }

    /// Reads the one cell, or the one total, that the block asks for.
    fn read(&self, folder: &TableFolder<'_>) -> Result<Finding> {
        let mut table = folder.read(self.table)?;
        let filter = Filter::new(&self.filter, &table)?;
        let gauge = self.quantity.open(&table)?;
        let mut state = gauge.new_state();
        let mut rows = 0;
        while let Some(row) = table.next_row()? {
            if filter.keeps(row)? {
                gauge.add(&mut state, row)?;
                rows += 1;
            }
        }
        let finding = gauge.finish(&state)?;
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
