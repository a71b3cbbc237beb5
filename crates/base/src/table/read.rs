//! Reading a table a row at a time, even after a spreadsheet has saved it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use csv::StringRecord;

use super::cell::{TEXT_MARK, needs_mark};
use super::dialect::{self, Dialect, column_name};
use super::stack::{CellSource, EXPERIMENT, TableFile};
use crate::expr::Value;
use crate::{Error, Result, files, text};

/// The most bytes in one row. Without a limit, an unclosed quotation mark would swallow the file.
const LONGEST_ROW: u64 = 1 << 24;

/// A column of one [`Reader`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(usize);

/// An open CSV file. It holds one row at a time.
///
/// It forgives a byte-order mark, UTF-16 with one, CRLF, blank lines, a title above the header,
/// semicolons or tabs, decimal commas, reordered or extra columns, letter case and spaces.
pub struct Reader {
    origin: String,
    csv: csv::Reader<io::Take<Box<dyn Read>>>,
    dialect: Dialect,
    names: Vec<String>,
    /// The number of cells in a row of the file.
    width: usize,
    record: StringRecord,
    /// For a [stack](Reader::stack): where the open file has each column, and the files to come.
    sources: Vec<CellSource>,
    later: Vec<Reader>,
}

impl Reader {
    /// Opens a table. The `likely` columns help to tell the header from a title, and may be absent.
    pub fn open(path: &Path, likely: &[&str]) -> Result<Reader> {
        let file = File::open(path).map_err(|error| Error::io("read", path, &error))?;
        Reader::new(&files::shown(path), file, likely)
    }

    /// Like [`Reader::open`], for any source; `origin` is its name in messages.
    pub fn new(origin: &str, source: impl Read + 'static, likely: &[&str]) -> Result<Reader> {
        let failed = |error| Error::io("read", Path::new(origin), &error);
        let mut source = dialect::plain_text(source);
        let mut sample = Vec::new();
        source.by_ref().take(dialect::SAMPLE_BYTES).read_to_end(&mut sample).map_err(failed)?;
        let likely: Vec<String> = likely.iter().map(|name| column_name(name)).collect();
        let dialect = Dialect::of(&sample, &likely);
        let whole: Box<dyn Read> = Box::new(io::Cursor::new(sample).chain(source));
        let mut reader = Reader {
            origin: origin.into(),
            csv: dialect::csv_reader(dialect.separator, whole.take(LONGEST_ROW)),
            dialect,
            names: Vec::new(),
            width: 0,
            record: StringRecord::new(),
            sources: Vec::new(),
            later: Vec::new(),
        };
        for _ in 0..=dialect.above_header {
            if !reader.advance()? {
                return Err(Error::new("the table is empty")
                    .fix("its first line must name the columns")
                    .at(origin));
            }
        }
        if reader.record.as_slice().contains('\0') {
            return Err(files::not_text(Row(&reader).line()).at(origin));
        }
        reader.names = reader.record.iter().map(|name| column_name(unquote(name))).collect();
        while reader.names.pop_if(|name| name.is_empty()).is_some() {}
        reader.width = reader.names.len();
        Ok(reader)
    }

    /// Opens at least one file as one table. It has the column `experiment`, and every column that
    /// any of them has.
    pub fn stack(files: &[&TableFile], likely: &[&str]) -> Result<Reader> {
        let readers = files.iter().map(|file| Reader::open(&file.path, likely));
        let mut readers = readers.collect::<Result<Vec<_>>>()?;
        let mut names = vec![EXPERIMENT.to_owned()];
        for reader in &readers {
            for name in &reader.names {
                reader.column(name)?;
                if !names.contains(name) {
                    names.push(name.clone());
                }
            }
        }
        for (reader, file) in readers.iter_mut().zip(files) {
            reader.sources = file.cell_sources(&names, &reader.names);
            reader.names.clone_from(&names);
        }
        readers.reverse();
        let first = readers.pop().expect("a stack has a file");
        Ok(Reader { later: readers, ..first })
    }

    /// Its name in messages.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The columns' names, in lower case with underscores.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every column, in the order of [`Reader::names`].
    pub fn columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.names.len()).map(Column)
    }

    /// Whether there is a column of this name, such as the `z` that flat boards lack.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&column_name(name))
    }

    /// The column of this name, or an error that suggests the near one.
    pub fn column(&self, name: &str) -> Result<Column> {
        let wanted = column_name(name);
        let mut matches = self.columns().filter(|column| self.names[column.0] == wanted);
        match (matches.next(), matches.next()) {
            (Some(column), None) => Ok(column),
            (None, _) => Err(Error::unknown("column", name, &self.names).at(&self.origin)),
            _ => Err(Error::new(format!("two columns are named `{wanted}`"))
                .fix("remove or rename one")
                .at(&self.origin)),
        }
    }

    /// The first column of just this name. It is quick enough to be asked for each row.
    pub(super) fn column_as_spelt(&self, name: &str) -> Option<Column> {
        self.names.iter().position(|own| own == name).map(Column)
    }

    /// Like [`Reader::column`], for a column that the table was written with.
    pub fn required(&self, name: &str) -> Result<Column> {
        if self.has(name) {
            return self.column(name);
        }
        let missing = Error::new(format!("the column `{name}` is missing"));
        Err(missing.fix("put it back in the header").at(&self.origin))
    }

    /// The next row that is not blank.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        let is_blank = |cell: &str| cell.trim().is_empty();
        while self.advance()? {
            if self.record.iter().all(is_blank) {
                continue;
            }
            let cells = self.record.len();
            let columns = self.width;
            if cells < columns || cells > columns && !self.record.iter().skip(columns).all(is_blank)
            {
                let cells = text::counted(cells as u64, "cell");
                return Err(Error::new(format!(
                    "the row has {cells} and the header has {columns}"
                ))
                .fix("give every row one cell for each column, and remove any notes")
                .at(Row(self).place()));
            }
            self.fill_implied_cells();
            return Ok(Some(Row(self)));
        }
        let Some(next) = self.later.pop() else { return Ok(None) };
        *self = Reader { later: std::mem::take(&mut self.later), ..next };
        self.next_row()
    }

    fn fill_implied_cells(&mut self) {
        for place in 0..self.sources.len() {
            let CellSource::Implied(implied, _) = &self.sources[place] else { continue };
            let filled = implied.cell(Row(self)).unwrap_or_default();
            if let CellSource::Implied(_, cell) = &mut self.sources[place] {
                *cell = filled;
            }
        }
    }

    fn advance(&mut self) -> Result<bool> {
        self.csv.get_mut().set_limit(LONGEST_ROW);
        let read = self.csv.read_record(&mut self.record);
        if self.csv.get_ref().limit() == 0 {
            return Err(Error::new(format!("a row is longer than {}", text::size(LONGEST_ROW)))
                .fix("check that this is a CSV file, and that its quotation marks are closed")
                .at(Row(self).place()));
        }
        read.map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => Error::io("read", Path::new(&self.origin), error),
            _ => files::not_text(Row(self).line()).at(&self.origin),
        })
    }
}

/// Trims a cell. After a space the CSV parser takes quotation marks for text, so they go too.
fn unquote(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inner = || trimmed.strip_prefix('"')?.strip_suffix('"');
    if cell.starts_with(' ') { inner().unwrap_or(trimmed) } else { trimmed }
}

/// One row. Its errors name the file, the line and the column.
#[derive(Clone, Copy)]
pub struct Row<'a>(&'a Reader);

impl<'a> Row<'a> {
    pub fn table(self) -> &'a Reader {
        self.0
    }

    /// The cell's text, without the spaces around it or the mark that keeps it from being a formula.
    pub fn text(self, column: Column) -> &'a str {
        let cell = unquote(match self.0.sources.get(column.0) {
            None => &self.0.record[column.0],
            Some(CellSource::Place(place)) => &self.0.record[*place],
            Some(CellSource::Fixed(text) | CellSource::Implied(_, text)) => return text,
        });
        cell.strip_prefix(TEXT_MARK).filter(|rest| needs_mark(rest)).unwrap_or(cell)
    }

    /// The cell's text with a decimal point for a decimal comma, ready to be parsed as a number.
    pub fn numeral(self, column: Column) -> Result<Cow<'a, str>> {
        self.0.dialect.respell(self.text(column)).ok_or_else(|| {
            self.fault(column, "may have a decimal mark or a thousands separator")
                .fix("remove thousands separators; if it is a decimal mark, add a 0 at the end")
        })
    }

    /// The cell as an expression sees it.
    pub fn value(self, column: Column) -> Result<Value<'a>> {
        Ok(match self.numeral(column)? {
            Cow::Borrowed(cell) => Value::read(cell),
            Cow::Owned(respelt) => match Value::read(&respelt) {
                Value::Number(number) => Value::Number(number),
                _ => Value::Text(self.text(column)),
            },
        })
    }

    /// A finite number, or `None` for an empty cell.
    pub fn number(self, column: Column) -> Result<Option<f64>> {
        self.read(column, "a number", |cell| cell.parse().ok().filter(|x: &f64| x.is_finite()))
    }

    /// A finite number that must be there.
    pub fn real(self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| self.fault(column, "is empty"))
    }

    /// A whole number that must be there and fit `T`.
    pub fn integer<T: TryFrom<i128>>(self, column: Column) -> Result<T> {
        let whole = |cell: &str| {
            // A spreadsheet may write `123.00` or `1.23E+02`; but `1.23E+11` has lost digits.
            let (number, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
            let (digits, fraction) = number.split_once('.').unwrap_or((number, ""));
            let (more, zeros) = fraction.split_at_checked(exponent.parse().ok()?)?;
            let digits: Cow<'_, str> =
                if more.is_empty() { digits.into() } else { [digits, more].concat().into() };
            let number: i128 = digits.parse().ok().filter(|_| zeros.bytes().all(|b| b == b'0'))?;
            T::try_from(number).ok()
        };
        self.read(column, "a whole number in range, with all its digits", whole)?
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

    /// A value with a spelling of its own, such as a board.
    pub fn parse<T: FromStr<Err = Error>>(self, column: Column) -> Result<T> {
        self.text(column).parse().map_err(|error: Error| error.at(self.place()))
    }

    /// `path:line`.
    pub fn place(self) -> String {
        format!("{}:{}", self.0.origin, self.line())
    }

    /// The number of the line that the row ends on.
    pub fn line(self) -> u64 {
        (self.0.csv.position().line() - 1).max(1)
    }

    fn read<T>(
        self,
        column: Column,
        wanted: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        match &*self.numeral(column)? {
            "" => Ok(None),
            cell => {
                parse(cell).map(Some).ok_or_else(|| self.fault(column, &format!("is not {wanted}")))
            }
        }
    }

    fn fault(self, column: Column, complaint: &str) -> Error {
        let name = &self.0.names[column.0];
        let cell = text::excerpt(self.text(column));
        Error::new(format!("`{cell}` in the column `{name}` {complaint}"))
            .fix("correct the cell; if this is a result table, running its experiment rewrites it")
            .at(self.place())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::Cell;

    fn reader(bytes: impl Into<Vec<u8>>, likely: &[&str]) -> Result<Reader> {
        Reader::new("t.csv", io::Cursor::new(bytes.into()), likely)
    }

    fn rates(bytes: impl Into<Vec<u8>>, likely: &[&str]) -> Result<Vec<(u32, Option<f64>)>> {
        let mut table = reader(bytes, likely)?;
        let n = table.column("n")?;
        let rate = table.column("tour_rate")?;
        let mut rows = Vec::new();
        while let Some(row) = table.next_row()? {
            rows.push((row.integer(n)?, row.number(rate)?));
        }
        Ok(rows)
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let spellings = [
            "n,tour_rate\n5,0.25\n6,\n7,1.125\n",
            "\u{feff}n,tour_rate\r\n\r\n5,0.25\r\n6,\r\n,\r\n7,1.125",
            "Rates\n\nn,tour_rate\n5,0.25\n6,\n7,1.125\n",
            "Rates;;\nTour Rate;N;note\n0,25;5;a, b\n;6;\n1,125;7;\n",
            "sep=;\nn;tour_rate;\n5;0.25;\n6;;\n7;1.125;\n",
            "n;tour_rate\n5;2,5E-01\n6;\n7;1,125\n",
            "n\ttour_rate\r5\t0,25\r6\t\r7\t1,125\r",
            ", \"n\" , tour_rate\n0, 5.0 , 2.5e-1\n1, 6,\n2, 0.7E+01,  \"1.125\"\n",
        ];
        let expected = Ok(vec![(5, Some(0.25)), (6, None), (7, Some(1.125))]);
        for text in spellings {
            let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for unmarked in [&little[2..], &big[2..]] {
                assert!(rates(unmarked, &[]).unwrap_err().to_string().contains("save it as UTF-8"));
            }
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(rates(bytes, &["n", "tour_rate"]), expected, "{text}");
                assert_eq!(rates(bytes, &[]), expected, "{text}");
            }
        }
    }

    #[test]
    fn a_doubtful_cell_or_row_is_refused_with_its_line() {
        for (text, message) in [
            ("n,tour_rate\n5,\"1,234\"\n", "t.csv:2: `1,234` in the column `tour_rate` may have"),
            ("n;tour_rate\n5;0,5\n6;1.234\n", "t.csv:3: `1.234`"),
            ("n;tour_rate\n6;950\n7;39.024\n", "t.csv:3: `39.024` in the column `tour_rate` may"),
            ("n;tour_rate\n6;950\n7;39,024\n", "t.csv:3: `39,024` in the column `tour_rate` may"),
            ("n\ttour_rate\n6\t950\n7\t-39.024\n", "t.csv:3: `-39.024`"),
            ("n\ttour_rate\n1.000\t950\n", "t.csv:2: `1.000` in the column `n` may"),
            ("Version;1.5\nn;tour_rate\n7;39.024\n", "t.csv:3: `39.024`"),
            ("n;tour_rate\n5;0,5\n6;0.5\n7;39.024\n", "t.csv:4: `39.024`"),
            ("n,tour_rate\n5,0,5\n", "t.csv:2: the row has 3 cells"),
            ("n,tour_rate\n5,1\n6", "t.csv:3: the row has 1 cell "),
            ("n,tour_rate\r\n\r\n5,1\r\n\r\n6,x\r\n", "t.csv:5: `x`"),
            ("n,tour_rate\n1.23E+3,1\n", "is not a whole number"),
            ("n,tour_rate,N\n", "two columns are named `n`"),
            ("n,tour_rat\n", "did you mean `tour_rat`?"),
            ("", "the table is empty"),
        ] {
            let error = rates(text, &["n"]).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    proptest! {
        #[test]
        fn text_that_was_written_reads_back(name in "[a=+'@\"é-][a=,;'\" \n]{0,6}[a'\"]") {
            let mut cell = String::new();
            name.spell(&mut cell);
            let mut csv = csv::Writer::from_writer(Vec::new());
            csv.write_record(["n", "name"]).unwrap();
            csv.write_record(["1", &cell]).unwrap();
            let mut table = reader(csv.into_inner().unwrap(), &["name"]).unwrap();
            prop_assert_eq!(table.next_row().unwrap().unwrap().text(Column(1)), name);
        }

        #[test]
        fn no_file_panics(bytes in prop::collection::vec(prop::sample::select(&b"n,;\t\"\r\n1.\0\xff\xfe"[..]), 0..40)) {
            if let Ok(mut table) = reader(bytes, &["n"]) {
                let columns: Vec<Column> = table.columns().collect();
                while let Ok(Some(row)) = table.next_row() {
                    for &column in &columns {
                        prop_assert!(row.number(column).unwrap_or(None).is_none_or(f64::is_finite));
                    }
                }
            }
        }
    }
}
