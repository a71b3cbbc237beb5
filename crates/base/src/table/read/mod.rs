//! Reading a table a row at a time, even after a spreadsheet has saved it.

mod dialect;
mod line_ends;
mod row;
mod stack;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result, files, text};
use csv::StringRecord;
use dialect::Dialect;
pub use dialect::column_name;
pub use row::Row;
use stack::CellSource;
pub use stack::{EXPERIMENT, Implied, ImpliedColumn, TableFile};

/// The most bytes in one row. Without a limit, an unclosed quotation mark would swallow the file.
const LONGEST_ROW: u64 = 1 << 24;

/// A column of one [`Reader`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    index: usize,
}

/// The bytes of a table. They can be sent and shared between threads, so that a [`Reader`] can.
type TableBytes = Box<dyn Read + Send + Sync>;

/// An open CSV file. It holds one row at a time.
///
/// It forgives a byte-order mark, UTF-16 with one, CRLF, blank lines, a title above the header,
/// semicolons or tabs, decimal commas, reordered or extra columns, letter case and spaces.
pub struct Reader {
    /// The file's name in messages.
    origin: String,
    /// The parser. Its limit of bytes is renewed for each row, and catches a row that is too long.
    csv: csv::Reader<io::Take<TableBytes>>,
    dialect: Dialect,
    names: Vec<String>,
    /// The number of cells in a row of the file.
    width: usize,
    /// The cells of the current row.
    record: StringRecord,
    /// For a [stack](Reader::stack), where the open file has each column. It is empty otherwise.
    sources: Vec<CellSource>,
    /// The files of a stack that are still to be read, with the next one last.
    later_files: Vec<Reader>,
}

impl Reader {
    /// Opens a table. The `likely_columns` columns help to tell the header from a title, and may be
    /// absent.
    pub fn open(path: &Path, likely_columns: &[&str]) -> Result<Reader> {
        let file = File::open(path).map_err(|error| Error::io("read", path, &error))?;
        Reader::new(&files::shown(path), file, likely_columns)
    }

    /// Opens a table from any source. `origin` is its name in messages, and `likely_columns` is as
    /// for [`Reader::open`].
    pub fn new(
        origin: &str,
        source: impl Read + Send + Sync + 'static,
        likely_columns: &[&str],
    ) -> Result<Reader> {
        let failed = |error| Error::io("read", Path::new(origin), &error);
        let mut source = line_ends::plain_text(source);
        let mut sample = Vec::new();
        source.by_ref().take(dialect::SAMPLE_BYTES).read_to_end(&mut sample).map_err(failed)?;
        let likely_columns: Vec<String> =
            likely_columns.iter().map(|name| column_name(name)).collect();
        let dialect = Dialect::of(&sample, &likely_columns);
        let all_bytes: TableBytes = Box::new(io::Cursor::new(sample).chain(source));
        let mut reader = Reader {
            origin: origin.into(),
            csv: dialect::csv_reader(dialect.separator, all_bytes.take(LONGEST_ROW)),
            dialect,
            names: Vec::new(),
            width: 0,
            record: StringRecord::new(),
            sources: Vec::new(),
            later_files: Vec::new(),
        };
        reader.read_header()?;
        Ok(reader)
    }

    /// Skips any title, and reads the names of the columns.
    fn read_header(&mut self) -> Result<()> {
        for _ in 0..=self.dialect.above_header {
            if !self.advance()? {
                return Err(Error::new("the table is empty")
                    .fix("its first line must name the columns")
                    .at(&self.origin));
            }
        }
        // UTF-16 without a byte-order mark looks like UTF-8 with zero bytes.
        if self.record.as_slice().contains('\0') {
            return Err(files::not_text(self.row().line()).at(&self.origin));
        }
        self.names = self.record.iter().map(|name| column_name(unquote(name))).collect();
        while self.names.last().is_some_and(String::is_empty) {
            self.names.pop();
        }
        self.width = self.names.len();
        Ok(())
    }

    /// Opens one or more files as one table. The table has the column `experiment`, and every
    /// column that any of the files has.
    pub fn stack(files: &[&TableFile], likely_columns: &[&str]) -> Result<Reader> {
        let readers = files.iter().map(|file| Reader::open(&file.path, likely_columns));
        let mut readers = readers.collect::<Result<Vec<_>>>()?;
        let mut names = vec![EXPERIMENT.to_owned()];
        for reader in &readers {
            for name in &reader.names {
                // This refuses a file that has two columns of one name.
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
        Ok(Reader { later_files: readers, ..first })
    }

    /// The table's name in messages.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The columns' names, in lower case with underscores.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every column, in the order of [`Reader::names`].
    pub fn columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.names.len()).map(|index| Column { index })
    }

    /// Whether there is a column of this name, such as one that only some tables need.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&column_name(name))
    }

    /// The column of this name, or an error that suggests the nearest name.
    pub fn column(&self, name: &str) -> Result<Column> {
        let wanted = column_name(name);
        let mut matches = self.columns().filter(|column| self.names[column.index] == wanted);
        match (matches.next(), matches.next()) {
            (Some(column), None) => Ok(column),
            (None, _) => Err(Error::unknown("column", name, &self.names).at(&self.origin)),
            _ => Err(Error::new(format!("two columns are named `{wanted}`"))
                .fix("remove or rename one")
                .at(&self.origin)),
        }
    }

    /// The one column of this name, or `None`. It spends no time on a suggestion.
    pub fn optional(&self, name: &str) -> Option<Column> {
        if self.has(name) { self.column(name).ok() } else { None }
    }

    /// The first column with exactly this name. Unlike [`Reader::column`], it is quick enough to be
    /// asked for each row.
    fn column_named_exactly(&self, name: &str) -> Option<Column> {
        self.names.iter().position(|known| known == name).map(|index| Column { index })
    }

    /// A column that the table was written with, so that its absence is damage and not a
    /// misspelling.
    pub fn required(&self, name: &str) -> Result<Column> {
        if self.has(name) {
            return self.column(name);
        }
        let missing = Error::new(format!("the column `{name}` is missing"));
        Err(missing.fix("put it back in the header").at(&self.origin))
    }

    /// The next row that is not blank.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.advance()? {
            if self.record.iter().all(is_blank) {
                continue;
            }
            self.check_width()?;
            self.fill_implied_cells();
            return Ok(Some(self.row()));
        }
        // A stack goes on with its next file.
        let Some(next) = self.later_files.pop() else { return Ok(None) };
        *self = Reader { later_files: std::mem::take(&mut self.later_files), ..next };
        self.next_row()
    }

    /// The row that was read last.
    fn row(&self) -> Row<'_> {
        Row { table: self }
    }

    /// Refuses a row with too few cells, or with text beyond the last column.
    fn check_width(&self) -> Result<()> {
        let cells = self.record.len();
        let columns = self.width;
        if cells == columns || (cells > columns && self.record.iter().skip(columns).all(is_blank)) {
            return Ok(());
        }
        let cells = text::counted(cells as u64, "cell");
        Err(Error::new(format!("the row has {cells} and the header has {columns}"))
            .fix("give every row one cell for each column, and remove any notes")
            .at(self.row().place()))
    }

    /// Works out the current row's cells in the columns that its file only implies.
    fn fill_implied_cells(&mut self) {
        for index in 0..self.sources.len() {
            let CellSource::Implied { rule, .. } = &self.sources[index] else { continue };
            let filled = rule.cell(self.row()).unwrap_or_default();
            if let CellSource::Implied { cell, .. } = &mut self.sources[index] {
                *cell = filled;
            }
        }
    }

    /// Reads the next record, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        self.csv.get_mut().set_limit(LONGEST_ROW);
        let read = self.csv.read_record(&mut self.record);
        if self.csv.get_ref().limit() == 0 {
            return Err(Error::limit(format!("a row is longer than {}", text::size(LONGEST_ROW)))
                .fix("check that this is a CSV file, and that its quotation marks are closed")
                .at(self.row().place()));
        }
        read.map_err(|error| match error.kind() {
            csv::ErrorKind::Io(error) => Error::io("read", Path::new(&self.origin), error),
            _ => files::not_text(self.row().line()).at(&self.origin),
        })
    }
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

/// Trims a cell. After a space the CSV parser takes quotation marks for text, so in that case they
/// are removed too.
fn unquote(cell: &str) -> &str {
    let trimmed = cell.trim();
    if cell.starts_with(' ')
        && let Some(opened) = trimmed.strip_prefix('"')
        && let Some(inner) = opened.strip_suffix('"')
    {
        return inner;
    }
    trimmed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::Cell;

    fn reader(bytes: impl Into<Vec<u8>>, likely_columns: &[&str]) -> Result<Reader> {
        Reader::new("t.csv", io::Cursor::new(bytes.into()), likely_columns)
    }

    fn rates(
        bytes: impl Into<Vec<u8>>,
        likely_columns: &[&str],
    ) -> Result<Vec<(u32, Option<f64>)>> {
        let mut table = reader(bytes, likely_columns)?;
        let n = table.column("n")?;
        let rate = table.column("mean_rate")?;
        let mut rows = Vec::new();
        while let Some(row) = table.next_row()? {
            rows.push((row.integer(n)?, row.number(rate)?));
        }
        Ok(rows)
    }

    /// This fails to compile if it does not hold.
    #[test]
    fn a_reader_can_be_sent_and_shared_between_threads() {
        fn require_send_and_sync<T: Send + Sync>() {}
        require_send_and_sync::<Reader>();
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let spellings = [
            "n,mean_rate\n5,0.25\n6,\n7,1.125\n",
            "\u{feff}n,mean_rate\r\n\r\n5,0.25\r\n6,\r\n,\r\n7,1.125",
            "Rates\n\nn,mean_rate\n5,0.25\n6,\n7,1.125\n",
            "Rates;;\nMean Rate;N;note\n0,25;5;a, b\n;6;\n1,125;7;\n",
            "sep=;\nn;mean_rate;\n5;0.25;\n6;;\n7;1.125;\n",
            "n;mean_rate\n5;2,5E-01\n6;\n7;1,125\n",
            "n\tmean_rate\r5\t0,25\r6\t\r7\t1,125\r",
            ", \"n\" , mean_rate\n0, 5.0 , 2.5e-1\n1, 6,\n2, 0.7E+01,  \"1.125\"\n",
        ];
        let expected = Ok(vec![(5, Some(0.25)), (6, None), (7, Some(1.125))]);
        for text in spellings {
            let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
            let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for unmarked in [&little_endian[2..], &big_endian[2..]] {
                assert!(rates(unmarked, &[]).unwrap_err().to_string().contains("save it as UTF-8"));
            }
            for bytes in [text.as_bytes(), &little_endian, &big_endian] {
                assert_eq!(rates(bytes, &["n", "mean_rate"]), expected, "{text}");
                assert_eq!(rates(bytes, &[]), expected, "{text}");
            }
        }
    }

    #[test]
    fn a_doubtful_cell_or_row_is_refused_with_its_line() {
        for (text, message) in [
            ("n,mean_rate\n5,\"1,234\"\n", "t.csv:2: `1,234` in the column `mean_rate` may have"),
            ("n;mean_rate\n5;0,5\n6;1.234\n", "t.csv:3: `1.234`"),
            ("n;mean_rate\n6;950\n7;39.024\n", "t.csv:3: `39.024` in the column `mean_rate` may"),
            ("n;mean_rate\n6;950\n7;39,024\n", "t.csv:3: `39,024` in the column `mean_rate` may"),
            ("n\tmean_rate\n6\t950\n7\t-39.024\n", "t.csv:3: `-39.024`"),
            ("n\tmean_rate\n1.000\t950\n", "t.csv:2: `1.000` in the column `n` may"),
            ("Version;1.5\nn;mean_rate\n7;39.024\n", "t.csv:3: `39.024`"),
            ("n;mean_rate\n5;0,5\n6;0.5\n7;39.024\n", "t.csv:4: `39.024`"),
            ("n,mean_rate\n5,0,5\n", "t.csv:2: the row has 3 cells"),
            ("n,mean_rate\n5,1\n6", "t.csv:3: the row has 1 cell "),
            ("n,mean_rate\r\n\r\n5,1\r\n\r\n6,x\r\n", "t.csv:5: `x`"),
            ("n,mean_rate\n1.23E+3,1\n", "is not a whole number"),
            ("n,mean_rate,N\n", "two columns are named `n`"),
            ("n,mean_rat\n", "did you mean `mean_rat`?"),
            ("", "the table is empty"),
        ] {
            let error = rates(text, &["n"]).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }

    const AWKWARD_BYTES: &[u8] = b"n,;\t\"\r\n1.\0\xff\xfe";

    proptest! {
        #[test]
        fn text_that_was_written_reads_back(name in "[a=+'@\"é-][a=,;'\" \n]{0,6}[a'\"]") {
            let mut cell = String::new();
            name.spell(&mut cell);
            let mut csv = csv::Writer::from_writer(Vec::new());
            csv.write_record(["n", "name"]).unwrap();
            csv.write_record(["1", &cell]).unwrap();
            let mut table = reader(csv.into_inner().unwrap(), &["name"]).unwrap();
            prop_assert_eq!(table.next_row().unwrap().unwrap().text(Column { index: 1 }), name);
        }

        #[test]
        fn any_bytes_give_finite_numbers_or_an_error(
            bytes in prop::collection::vec(prop::sample::select(AWKWARD_BYTES), 0..40),
        ) {
            if let Ok(mut table) = reader(bytes, &["n"]) {
                let columns: Vec<Column> = table.columns().collect();
                while let Ok(Some(row)) = table.next_row() {
                    for &column in &columns {
                        if let Ok(Some(number)) = row.number(column) {
                            prop_assert!(number.is_finite());
                        }
                    }
                }
            }
        }
    }
}
