//! Finding the rows and columns that a typeset table shows: filtered, grouped and sorted.

use knightlab_base::table::{Filter, Reader, Row, Term};
use knightlab_base::{Error, Result, text};

use crate::Catalog;
use crate::typeset::digits::{Digits, TextCell};
use crate::typeset::quantity::{Finding, Gauge, GaugeState, ShownQuantity};
use crate::typeset::spread;
use crate::typeset::text_table::{TextColumn, TextTable};
use crate::typeset::totals::{ColumnTotal, TotalRow, TotalsReader};

pub(crate) const MAX_ROWS: usize = 5000;

/// One column of a typeset table.
#[derive(Clone)]
pub(crate) struct TypesetColumn {
    pub quantity: ShownQuantity,
    pub label: String,
    pub total: ColumnTotal,
}

impl TypesetColumn {
    /// A column that is labelled with its own formula.
    pub fn of(quantity: ShownQuantity) -> TypesetColumn {
        TypesetColumn { label: quantity.value.clone(), quantity, total: ColumnTotal::Usual }
    }
}

/// Which rows and columns of a table are shown. If a column is a total, the rows that agree in the
/// other columns become one.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub table: String,
    /// If this is empty, every column of the table is shown.
    pub columns: Vec<TypesetColumn>,
    pub filter: Option<String>,
    pub sort: Option<String>,
    pub descending: bool,
    pub limit: Option<usize>,
    /// The last column is spread into one for each value of this term.
    pub across: Option<String>,
    pub total: Option<TotalRow>,
}

/// A row that is shown, or that is still being read.
pub(super) struct ExcerptRow<C> {
    /// A cell for each column. A row that is not one of totals has one more, by which it is sorted.
    pub cells: Vec<C>,
    /// The row's value of the `across` term.
    pub across: String,
}

impl Excerpt {
    /// Reads the table, and rounds what is shown of it.
    pub fn text_table(&self, mut table: Reader, catalog: &Catalog) -> Result<TextTable> {
        let mut columns = self.columns.clone();
        if columns.is_empty() {
            for name in table.names().iter().filter(|name| !name.is_empty()) {
                columns.push(TypesetColumn::of(ShownQuantity::plain(name.clone(), catalog)));
            }
        }
        let mut gauges = columns
            .iter()
            .map(|column| column.quantity.open(&table))
            .collect::<Result<Vec<_>>>()?;
        // Sorting by a constant leaves the rows in the table's order.
        let sort = self.sort.as_deref().unwrap_or("0");
        gauges.push(ShownQuantity::plain(sort.into(), catalog).open(&table)?);

        let mut totals = TotalsReader::new(self, &columns, &gauges, &table, catalog)?;
        let mut rows = self.read(&mut table, &gauges, &mut totals)?;
        let body_len = rows.len();
        rows.extend(totals.finish()?);

        let mut shown = TextTable { columns: Vec::new(), has_total: rows.len() > body_len };
        for (index, column) in columns.iter().enumerate() {
            let findings: Vec<_> = rows.iter().map(|row| &row.cells[index]).collect();
            let cells = round_column(column.quantity.digits, &findings, body_len);
            shown.columns.push(TextColumn { heading: column.label.clone(), cells });
        }
        if self.across.is_some() {
            spread::spread_last_column(&mut shown, &rows, body_len)?;
        }
        if let Some(total) = &self.total
            && shown.has_total
            && let Some(cell) = shown.columns[0].cells.last_mut()
        {
            *cell = TextCell::Text(total.label(&columns, &gauges).into());
        }
        Ok(shown)
    }

    /// The rows that are shown, in their order. Each row that the filter keeps also goes to the
    /// `totals`.
    fn read(
        &self,
        table: &mut Reader,
        gauges: &[Gauge],
        totals: &mut TotalsReader,
    ) -> Result<Vec<ExcerptRow<Finding>>> {
        let filter = Filter::new(&self.filter, table)?;
        let across_term =
            self.across.as_ref().map(|source| Term::new(source, table)).transpose()?;
        let is_grouped = gauges.iter().any(Gauge::is_total);
        let mut rows = Vec::new();
        let mut groups = Vec::new();
        while let Some(row) = table.next_row()? {
            if !filter.keeps(row)? {
                continue;
            }
            let across = match &across_term {
                Some(term) => term.text(row)?.into_owned(),
                None => String::new(),
            };
            totals.add(&across, row)?;
            let mut current =
                ExcerptRow { cells: gauges.iter().map(Gauge::new_state).collect(), across };
            current.add(gauges, row)?;
            if is_grouped {
                add_to_groups(&mut groups, current, gauges, row)?;
            } else {
                rows.push(current.finish(gauges)?);
            }

            if let Some(limit) = self.limit
                && !is_grouped
            {
                if self.sort.is_none() && rows.len() == limit {
                    break;
                }
                // Cutting from time to time keeps a long table out of memory.
                if rows.len() > 2 * limit {
                    self.sort_and_cut(&mut rows);
                }
            } else if rows.len() + groups.len() > MAX_ROWS {
                return Err(too_many(MAX_ROWS, "rows"));
            }
        }
        for group in groups {
            rows.push(group.finish(gauges)?);
        }
        self.sort_and_cut(&mut rows);
        Ok(rows)
    }

    /// Sorts the rows, keeping equal ones in the table's order and missing ones last, and applies
    /// the limit.
    fn sort_and_cut(&self, rows: &mut Vec<ExcerptRow<Finding>>) {
        rows.sort_by(|a, b| {
            let order = a.sort_cell().sort_order(b.sort_cell());
            let order = if self.descending { order.reverse() } else { order };
            a.sort_cell().sort_class().cmp(&b.sort_cell().sort_class()).then(order)
        });
        if let Some(limit) = self.limit {
            rows.truncate(limit);
        }
    }
}

/// Rounds the cells of a column, of which those after the first `body_len` are totals.
fn round_column(digits: Digits, findings: &[&Finding], body_len: usize) -> Vec<TextCell> {
    let (body, totals) = findings.split_at(body_len);
    let are_counts =
        body.iter().all(|finding| finding.band.is_none() && !finding.cell.contains('.'));
    if are_counts {
        // The mean of counts must not give the counts themselves decimals.
        [digits.format_column(body), digits.format_column(totals)].concat()
    } else {
        digits.format_column(findings)
    }
}

/// Adds a `row` of the table to its group. `alone` is the group that it would form by itself.
fn add_to_groups(
    groups: &mut Vec<ExcerptRow<GaugeState>>,
    alone: ExcerptRow<GaugeState>,
    gauges: &[Gauge],
    row: Row<'_>,
) -> Result<()> {
    let Some(group) = groups.iter_mut().rfind(|group| group.is_like(&alone)) else {
        groups.push(alone);
        return Ok(());
    };
    if !group.sort_cell().agrees_with(alone.sort_cell()) {
        return Err(Error::new("the rows that are shown as one differ in what they are sorted by")
            .fix("sort by a total, as in sort = \"mean(rate)\""));
    }
    group.add(gauges, row)
}

impl<C> ExcerptRow<C> {
    fn sort_cell(&self) -> &C {
        &self.cells[self.cells.len() - 1]
    }
}

impl ExcerptRow<GaugeState> {
    fn add(&mut self, gauges: &[Gauge], row: Row<'_>) -> Result<()> {
        for (gauge, state) in gauges.iter().zip(&mut self.cells) {
            gauge.add(state, row)?;
        }
        Ok(())
    }

    /// Whether the two agree in all the shown columns that are not totals.
    fn is_like(&self, other: &ExcerptRow<GaugeState>) -> bool {
        let mut shown = 0..self.cells.len() - 1;
        self.across == other.across
            && shown.all(|index| self.cells[index].agrees_with(&other.cells[index]))
    }

    fn finish(self, gauges: &[Gauge]) -> Result<ExcerptRow<Finding>> {
        let cells = gauges.iter().zip(&self.cells).map(|(gauge, state)| gauge.finish(state));
        Ok(ExcerptRow { cells: cells.collect::<Result<_>>()?, across: self.across })
    }
}

/// The error for a table that has more than `limit` rows or columns.
pub(super) fn too_many(limit: usize, what: &str) -> Error {
    Error::limit(format!("a typeset table has at most {} {what}", text::grouped(limit)))
        .fix("keep fewer with `where` or `limit`")
}
