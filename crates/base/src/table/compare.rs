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
/// If `whole` is true, the two must have the same rows. Otherwise `expected` holds only some of the
/// rows, in their order.
///
/// If `as_written` is true, the stored table is known to be unedited. A column that it lacks is
/// then one that its release did not have, and is skipped.
pub fn compare(expected: &Path, stored: &Path, whole: bool, as_written: bool) -> Result<Agreement> {
    let mut wanted = Reader::open(expected, &[])?;
    let names = wanted.names().to_vec();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut found = Reader::open(stored, &names)?;
    let mut columns = Vec::new();
    for &name in &names {
        if as_written && !found.has(name) {
            continue;
        }
        columns.push(ColumnPair { name, wanted: wanted.column(name)?, found: found.column(name)? });
    }

    let mut rows = 0;
    while let Some(row) = wanted.next_row()? {
        rows += 1;
        loop {
            match found.next_row()? {
                Some(other) if columns.iter().all(|pair| pair.agrees(row, other)) => break,
                Some(other) if whole => return Ok(difference(&columns, row, other)),
                Some(_) => {}
                None if whole => {
                    let cause = format!("{} ends before row {rows}", stored.display());
                    return Ok(Agreement::Differs(cause));
                }
                None => return nearest_difference(&columns, row, Reader::open(stored, &names)?),
            }
        }
    }
    Ok(match found.next_row()? {
        Some(extra) if whole => Agreement::Differs(format!("{}: a row too many", extra.place())),
        _ => Agreement::Agrees(rows),
    })
}

/// One column of both tables.
struct ColumnPair<'a> {
    name: &'a str,
    wanted: Column,
    found: Column,
}

impl ColumnPair<'_> {
    /// Whether the cells are the same, allowing for a spreadsheet's decimal comma or `TRUE`.
    fn agrees(&self, wanted: Row<'_>, found: Row<'_>) -> bool {
        let text = wanted.text(self.wanted);
        text == found.text(self.found)
            || found.numeral(self.found).is_ok_and(|numeral| numeral == text)
            || found.boolean(self.found).is_ok_and(|truth| truth.to_string() == text)
    }
}

/// The first difference between two rows. If they have none, the stored row is in the wrong place.
fn difference(columns: &[ColumnPair<'_>], wanted: Row<'_>, found: Row<'_>) -> Agreement {
    let place = found.place();
    let Some(pair) = columns.iter().find(|pair| !pair.agrees(wanted, found)) else {
        return Agreement::Differs(format!("{place}: the row is out of order"));
    };
    let found = text::excerpt(found.text(pair.found));
    let wanted = text::excerpt(wanted.text(pair.wanted));
    Agreement::Differs(format!("{place}: {} is `{found}`, and should be `{wanted}`", pair.name))
}

/// The difference from the stored row that is most like `wanted`.
fn nearest_difference(
    columns: &[ColumnPair<'_>],
    wanted: Row<'_>,
    mut stored: Reader,
) -> Result<Agreement> {
    let mut nearest = Agreement::Differs("a table has lost its rows".into());
    let mut most_alike = None;
    while let Some(found) = stored.next_row()? {
        let alike = columns.iter().filter(|pair| pair.agrees(wanted, found)).count();
        if most_alike.is_none_or(|most| alike > most) {
            most_alike = Some(alike);
            nearest = difference(columns, wanted, found);
        }
    }
    Ok(nearest)
}
