//! Comparing a stored table with what it should hold, cell by cell.

use std::path::Path;

use super::{Column, Reader, Row};
use crate::{Result, text};

pub enum Agreement {
    /// With the number of rows compared.
    Agrees(u64),
    /// With the first difference, as a sentence.
    Differs(String),
}

/// Compares the table at `stored` with `expected`, which holds the `whole` of it, or else some of
/// its rows in their order. How the file is encoded, and any added columns, make no difference.
/// A table that is `as_written` may be from a release that had fewer columns.
pub fn compare(expected: &Path, stored: &Path, whole: bool, as_written: bool) -> Result<Agreement> {
    let mut wanted = Reader::open(expected, &[])?;
    let names = wanted.names().to_vec();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut found = Reader::open(stored, &names)?;
    let mut columns = Vec::new();
    for &name in names.iter().filter(|name| !as_written || found.has(name)) {
        columns.push(Pair { name, wanted: wanted.column(name)?, found: found.column(name)? });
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
struct Pair<'a> {
    name: &'a str,
    wanted: Column,
    found: Column,
}

impl Pair<'_> {
    fn agrees(&self, wanted: Row<'_>, found: Row<'_>) -> bool {
        let text = wanted.text(self.wanted);
        text == found.text(self.found)
            || found.numeral(self.found).is_ok_and(|numeral| numeral == text)
            || found.boolean(self.found).is_ok_and(|truth| truth.to_string() == text)
    }
}

fn difference(columns: &[Pair<'_>], wanted: Row<'_>, found: Row<'_>) -> Agreement {
    let pair = columns.iter().find(|pair| !pair.agrees(wanted, found));
    Agreement::Differs(pair.map_or_else(
        || format!("{}: the row is out of order", found.place()),
        |pair| {
            format!(
                "{}: {} is `{}`, and should be `{}`",
                found.place(),
                pair.name,
                text::excerpt(found.text(pair.found)),
                text::excerpt(wanted.text(pair.wanted))
            )
        },
    ))
}

/// The difference from the stored row that is most like `wanted`.
fn nearest_difference(
    columns: &[Pair<'_>],
    wanted: Row<'_>,
    mut stored: Reader,
) -> Result<Agreement> {
    let mut nearest = (0, Agreement::Differs("a table has lost its rows".into()));
    while let Some(found) = stored.next_row()? {
        let likeness = 1 + columns.iter().filter(|pair| pair.agrees(wanted, found)).count();
        if likeness > nearest.0 {
            nearest = (likeness, difference(columns, wanted, found));
        }
    }
    Ok(nearest.1)
}
