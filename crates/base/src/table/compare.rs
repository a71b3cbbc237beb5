//! Comparing a stored table with what it should hold, cell by cell.

use std::path::Path;

use super::{Column, Reader, Row};
use crate::{Result, text};

/// The outcome of [`compare`].
pub enum Agreement {
    /// The tables agree, in this many rows.
    Agrees(u64),
    /// The tables differ, and this sentence gives the first difference.
    Differs(String),
}

/// Compares the table at `stored` with the one at `expected`. How the stored file is encoded, and
/// any columns that were added to it, make no difference.
///
/// If `expects_all_rows` is true, the two must have the same rows. Otherwise `expected` holds only
/// some of the rows, in their order.
///
/// If `is_as_written` is true, the stored table is known to be unedited. A column that it lacks is
/// then one that its release did not have, and is skipped.
pub fn compare(
    expected: &Path,
    stored: &Path,
    expects_all_rows: bool,
    is_as_written: bool,
) -> Result<Agreement> {
    let mut expected_table = Reader::open(expected, &[])?;
    let names = expected_table.names().to_vec();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut stored_table = Reader::open(stored, &names)?;
    let mut columns = Vec::new();
    for &name in &names {
        if is_as_written && !stored_table.has(name) {
            continue;
        }
        columns.push(ColumnPair {
            name,
            expected: expected_table.column(name)?,
            stored: stored_table.column(name)?,
        });
    }

    let mut rows = 0;
    while let Some(row) = expected_table.next_row()? {
        rows += 1;
        loop {
            match stored_table.next_row()? {
                Some(other) if columns.iter().all(|pair| pair.agrees(row, other)) => break,
                Some(other) if expects_all_rows => return Ok(difference(&columns, row, other)),
                Some(_) => {}
                None if expects_all_rows => {
                    let cause = format!("{} ends before row {rows}", stored.display());
                    return Ok(Agreement::Differs(cause));
                }
                None => return nearest_difference(&columns, row, Reader::open(stored, &names)?),
            }
        }
    }
    Ok(match stored_table.next_row()? {
        Some(extra) if expects_all_rows => {
            Agreement::Differs(format!("{}: a row too many", extra.place()))
        }
        _ => Agreement::Agrees(rows),
    })
}

/// One column of both tables.
struct ColumnPair<'a> {
    name: &'a str,
    expected: Column,
    stored: Column,
}

impl ColumnPair<'_> {
    /// Whether the cells are the same, allowing for a spreadsheet's decimal comma or `TRUE`.
    fn agrees(&self, expected: Row<'_>, stored: Row<'_>) -> bool {
        let text = expected.text(self.expected);
        text == stored.text(self.stored)
            || stored.numeral(self.stored).is_ok_and(|numeral| numeral == text)
            || stored.boolean(self.stored).is_ok_and(|truth| truth.to_string() == text)
    }
}

/// The first difference between two rows. If they have none, the stored row is in the wrong place.
fn difference(columns: &[ColumnPair<'_>], expected: Row<'_>, stored: Row<'_>) -> Agreement {
    let place = stored.place();
    let Some(pair) = columns.iter().find(|pair| !pair.agrees(expected, stored)) else {
        return Agreement::Differs(format!("{place}: the row is out of order"));
    };
    let stored = text::excerpt(stored.text(pair.stored));
    let expected = text::excerpt(expected.text(pair.expected));
    Agreement::Differs(format!("{place}: {} is `{stored}`, and should be `{expected}`", pair.name))
}

/// The difference from the stored row that is most like `expected`.
fn nearest_difference(
    columns: &[ColumnPair<'_>],
    expected: Row<'_>,
    mut stored_table: Reader,
) -> Result<Agreement> {
    let mut nearest = Agreement::Differs("a table has lost its rows".into());
    let mut most_agreeing_cells = None;
    while let Some(stored) = stored_table.next_row()? {
        let agreeing_cells = columns.iter().filter(|pair| pair.agrees(expected, stored)).count();
        if most_agreeing_cells.is_none_or(|most| agreeing_cells > most) {
            most_agreeing_cells = Some(agreeing_cells);
            nearest = difference(columns, expected, stored);
        }
    }
    Ok(nearest)
}
