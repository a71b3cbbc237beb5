//! One row of a table, and the readers that give its cells as texts, numbers and truths.

use std::borrow::Cow;
use std::str::FromStr;

use super::stack::CellSource;
use super::{Column, Reader, unquote};
use crate::expr::Value;
use crate::table::cell::{TEXT_MARK, needs_mark};
use crate::{Error, Result, text};

/// One row. Its errors name the file, the line and the column.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) table: &'a Reader,
}

impl<'a> Row<'a> {
    /// The table that the row is of.
    pub fn table(self) -> &'a Reader {
        self.table
    }

    /// The cell's text, without the spaces around it or the mark that keeps it from being a
    /// formula.
    pub fn text(self, column: Column) -> &'a str {
        let record = &self.table.record;
        let stored = match self.table.sources.get(column.index) {
            None => &record[column.index],
            Some(CellSource::Stored { index }) => &record[*index],
            Some(CellSource::Fixed(cell) | CellSource::Implied { cell, .. }) => return cell,
        };
        let cell = unquote(stored);
        match cell.strip_prefix(TEXT_MARK) {
            Some(unmarked) if needs_mark(unmarked) => unmarked,
            _ => cell,
        }
    }

    /// The cell's text with a decimal point for a decimal comma, ready to be parsed as a number.
    pub fn numeral(self, column: Column) -> Result<Cow<'a, str>> {
        self.table.dialect.respell(self.text(column)).ok_or_else(|| {
            self.fault(column, "may have a decimal mark or a thousands separator")
                .fix("remove thousands separators; if it is a decimal mark, add a 0 at the end")
        })
    }

    /// The cell as an expression sees it.
    pub fn value(self, column: Column) -> Result<Value<'a>> {
        Ok(match self.numeral(column)? {
            Cow::Borrowed(cell) => Value::read(cell),
            Cow::Owned(numeral) => match Value::read(&numeral) {
                Value::Number(number) => Value::Number(number),
                _ => Value::Text(self.text(column)),
            },
        })
    }

    /// A finite number, or `None` for an empty cell.
    pub fn number(self, column: Column) -> Result<Option<f64>> {
        let parse_finite =
            |cell: &str| cell.parse::<f64>().ok().filter(|number| number.is_finite());
        self.read(column, "a number", parse_finite)
    }

    /// A finite number that must be there.
    pub fn real(self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.fault(column, "is empty"))
    }

    /// A whole number that must be there and fit `T`.
    pub fn integer<T: TryFrom<i128>>(self, column: Column) -> Result<T> {
        let parse_whole = |cell: &str| T::try_from(whole_number(cell)?).ok();
        self.read(column, "a whole number in range, with all its digits", parse_whole)?
            .ok_or_else(|| self.fault(column, "is empty"))
    }

    /// `true` or `false`, in any letter case.
    pub fn boolean(self, column: Column) -> Result<bool> {
        match self.text(column) {
            cell if cell.eq_ignore_ascii_case("true") => Ok(true),
            cell if cell.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(self.fault(column, "is not true or false")),
        }
    }

    /// A value with a spelling of its own.
    pub fn parse<T: FromStr<Err = Error>>(self, column: Column) -> Result<T> {
        self.text(column).parse().map_err(|error: Error| error.at(self.place()))
    }

    /// Where the row is, as `path:line`.
    pub fn place(self) -> String {
        format!("{}:{}", self.table.origin, self.line())
    }

    /// The number of the line that the row ends on.
    pub fn line(self) -> u64 {
        (self.table.csv.position().line() - 1).max(1)
    }

    /// Parses a cell's [numeral](Row::numeral), or gives `None` for an empty cell. `wanted` says in
    /// the error what the cell should have been.
    fn read<T>(
        self,
        column: Column,
        wanted: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let numeral = self.numeral(column)?;
        if numeral.is_empty() {
            return Ok(None);
        }
        match parse(&numeral) {
            Some(value) => Ok(Some(value)),
            None => Err(self.fault(column, &format!("is not {wanted}"))),
        }
    }

    /// The error for a cell, with a `complaint` such as "is empty".
    fn fault(self, column: Column, complaint: &str) -> Error {
        let name = &self.table.names[column.index];
        let cell = text::excerpt(self.text(column));
        Error::new(format!("`{cell}` in the column `{name}` {complaint}"))
            .fix("correct the cell; if this is a result table, running its experiment rewrites it")
            .at(self.place())
    }
}

/// The whole number that a numeral spells. A spreadsheet may write 123 as `123.00` or `1.23E+02`,
/// which are accepted. `1.23E+11` is not, since it has lost digits.
fn whole_number(numeral: &str) -> Option<i128> {
    let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (moved_past_point, rest) = fraction.split_at_checked(exponent.parse().ok()?)?;
    if rest.bytes().any(|digit| digit != b'0') {
        return None;
    }
    if moved_past_point.is_empty() {
        whole.parse().ok()
    } else {
        [whole, moved_past_point].concat().parse().ok()
    }
}
