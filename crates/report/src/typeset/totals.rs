//! The row of totals at the foot of a typeset table.

use knightlab_base::table::{Reader, Row};
use knightlab_base::{Error, Result};

use crate::Catalog;
use crate::typeset::quantity::{EvaluatorState, QuantityEvaluator, QuantityValue, ShownQuantity};
use crate::typeset::selection::{SelectedRow, TableSelection, TypesetColumn};

/// What a column has in the row of totals.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ColumnTotal {
    /// A column that is itself a total has that total over all the rows. Any other has the block's
    /// [default total](TotalRow::default_total), if that suits it.
    Default,
    /// The column's cell in the row of totals is left empty.
    Omitted,
    /// The total of this name, such as `sum`.
    Named(&'static str),
}

/// What a block says about its row of totals.
pub(crate) struct TotalRow {
    pub label: Option<String>,
    /// The total, such as `sum`, for the columns that name none of their own. If it is `None`, only
    /// the columns that name a total, or are one, have a cell in the row.
    pub default_total: Option<&'static str>,
}

impl TotalRow {
    /// The user's label, or else a word that is true of all its cells.
    pub(super) fn label(
        &self,
        columns: &[TypesetColumn],
        evaluators: &[QuantityEvaluator],
    ) -> &str {
        if let Some(label) = &self.label {
            return label;
        }
        let is_mixed = columns.iter().zip(evaluators).any(|(column, evaluator)| {
            evaluator.is_total()
                || matches!(column.total, ColumnTotal::Named(name) if Some(name) != self.default_total)
        });
        match self.default_total {
            Some("sum") if !is_mixed => "Total",
            Some("mean") if !is_mixed => "Mean",
            _ => "All",
        }
    }
}

/// Reads the total of one column.
struct TotalEvaluator {
    evaluator: QuantityEvaluator,
    /// Whether the column asked for this total. If not, a column of text simply has none.
    is_asked: bool,
}

/// Adds up the row of totals as a table is read.
#[derive(Default)]
pub(super) struct TotalsReader {
    /// An evaluator for each column that has a total. The list is empty if there is no row of
    /// totals.
    evaluators: Vec<Option<TotalEvaluator>>,
    /// One row for each value of `across`.
    rows: Vec<SelectedRow<Option<EvaluatorState>>>,
}

impl TotalsReader {
    /// `evaluators` are those that read the `columns` for the other rows.
    pub fn new(
        selection: &TableSelection,
        columns: &[TypesetColumn],
        evaluators: &[QuantityEvaluator],
        table: &Reader,
        catalog: &Catalog,
    ) -> Result<TotalsReader> {
        let Some(TotalRow { default_total, .. }) = selection.total else {
            return Ok(TotalsReader::default());
        };
        // The first column holds the row's label, and those before a spread one name their rows.
        let first_with_total = if selection.across.is_some() { columns.len() - 1 } else { 1 };
        let has_sum = |quantity: &ShownQuantity| {
            catalog.vocabulary.has_sum(&quantity.value, &selection.table, table.names())
        };

        let mut reader = TotalsReader::default();
        for (index, TypesetColumn { quantity, total, .. }) in columns.iter().enumerate() {
            let totalled = match (*total, default_total) {
                (ColumnTotal::Omitted, _) => None,
                _ if index < first_with_total => None,
                _ if evaluators[index].is_total() => Some(quantity.clone()),
                (ColumnTotal::Named(name), _) => Some(quantity.totalled(name)),
                (_, Some("sum")) if !has_sum(quantity) => None,
                (_, Some(name)) if !quantity.digits.as_text => Some(quantity.totalled(name)),
                _ => None,
            };
            let is_asked = *total != ColumnTotal::Default;
            reader.evaluators.push(match totalled {
                Some(quantity) => {
                    Some(TotalEvaluator { evaluator: quantity.open(table)?, is_asked })
                }
                None => None,
            });
        }

        if reader.evaluators.iter().any(Option::is_some) {
            Ok(reader)
        } else if default_total == Some("sum") {
            Ok(TotalsReader::default())
        } else {
            Err(Error::new("no column after the first has a total")
                .fix("write total = \"sum\" or total = \"mean\", for the table or for a column"))
        }
    }

    /// Adds a row of the table, which has this value of `across`.
    pub fn add(&mut self, across: &str, row: Row<'_>) -> Result<()> {
        if self.evaluators.is_empty() {
            return Ok(());
        }
        let index =
            self.rows.iter().position(|known| known.across == across).unwrap_or(self.rows.len());
        if index == self.rows.len() {
            let cells =
                self.evaluators.iter().map(|total| Some(total.as_ref()?.evaluator.new_state()));
            self.rows.push(SelectedRow { cells: cells.collect(), across: across.into() });
        }

        for (cell, total) in self.rows[index].cells.iter_mut().zip(&self.evaluators) {
            if let Some(state) = cell
                && let Some(total) = total
                && let Err(error) = total.evaluator.add(state, row)
            {
                if total.is_asked {
                    return Err(error);
                }
                *cell = None;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<SelectedRow<QuantityValue>>> {
        let mut rows = Vec::new();
        for row in self.rows {
            let mut cells = Vec::new();
            for (cell, total) in row.cells.iter().zip(&self.evaluators) {
                cells.push(match (cell, total) {
                    (Some(state), Some(total)) => total.evaluator.finish(state)?,
                    _ => QuantityValue::default(),
                });
            }
            rows.push(SelectedRow { cells, across: row.across });
        }
        Ok(rows)
    }
}
