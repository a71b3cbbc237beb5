//! Working out how a CSV file was saved: its separator, its header and its decimal mark.

use std::borrow::Cow;
use std::io::{self, Read};

use csv::StringRecord;

/// How many bytes at the start of a file decide its dialect.
pub(super) const SAMPLE_BYTES: u64 = 1 << 16;

/// How many records are looked at, and so how far down the header may be.
const SAMPLE_RECORDS: usize = 200;

/// The spelling in which column names are compared: lower case, with underscores between words.
pub fn column_name(name: &str) -> String {
    let name = name.trim().to_lowercase();
    name.split([' ', '-', '\u{a0}']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The layout of one file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub separator: u8,
    /// The number of records, such as a title, above the header.
    pub above_header: usize,
    /// The point of `0.5` or the comma of `0,5`, if the file shows which it uses.
    pub decimal_mark: Option<char>,
}

impl Dialect {
    /// The dialect under which `sample` has a header with the most of the `wanted` columns.
    pub fn of(sample: &[u8], wanted: &[String]) -> Dialect {
        let sample = String::from_utf8_lossy(sample);
        let candidates = [b'\t', b';', b','].map(|separator| {
            let records: Vec<StringRecord> = csv_reader(separator, sample.as_bytes())
                .into_records()
                .map_while(Result::ok)
                .take(SAMPLE_RECORDS)
                .collect();
            let (above_header, found) = find_header(&records, wanted);
            let width = records.get(above_header).map_or(0, StringRecord::len);
            let fitting =
                records.iter().filter(|record| width > 1 && record.len() == width).count();
            let rows = records.get(above_header + 1..).unwrap_or_default();
            let decimal_mark = decimal_mark(separator, rows);
            ((found, fitting, width), Dialect { separator, above_header, decimal_mark })
        });
        candidates.into_iter().max_by_key(|&(merit, _)| merit).expect("there are three").1
    }

    /// A number respelt with a decimal point; `None` if its mark may as well separate thousands.
    pub fn respell(self, cell: &str) -> Option<Cow<'_, str>> {
        let is_doubtful = |mark| self.decimal_mark != Some(mark) && may_be_thousands(cell, mark);
        if is_doubtful('.') || is_doubtful(',') {
            return None;
        }
        // Where commas separate cells, a quoted `2,3` is a square and not a number.
        let has_comma = self.separator != b',' && cell.contains(',');
        Some(if has_comma || cell.starts_with('−') {
            cell.replace(',', if has_comma { "." } else { "," }).replace('−', "-").into()
        } else {
            cell.into()
        })
    }
}

pub(super) fn csv_reader<R: Read>(separator: u8, source: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(source)
}

fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The header's position, and how many of the `wanted` names it has.
fn find_header(records: &[StringRecord], wanted: &[String]) -> (usize, usize) {
    let found = |record: &StringRecord| {
        record.iter().filter(|cell| wanted.contains(&column_name(cell))).count()
    };
    let most = records.iter().map(found).max().unwrap_or(0);
    // A title fills fewer cells than the rows under it; a header may leave its first cell empty.
    let mut widths: Vec<usize> = records.iter().map(filled).filter(|&width| width > 0).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() / 2).copied().unwrap_or(1);
    let least = if most > 0 { 1 } else { (usual - 1).max(usual.min(2)) };
    let position =
        records.iter().position(|record| found(record) == most && filled(record) >= least);
    (position.unwrap_or(0), most)
}

/// Semicolons and tabs go with either mark, so only a number such as `0,5` or `12.25` can show it.
fn decimal_mark(separator: u8, rows: &[StringRecord]) -> Option<char> {
    let shows = |mark| {
        rows.iter().flatten().map(str::trim).any(|cell| {
            let mantissa = cell.split(['e', 'E']).next().unwrap_or(cell);
            decimal_parts(mantissa, mark).is_some() && !may_be_thousands(cell, mark)
        })
    };
    match (separator, shows('.'), shows(',')) {
        (b',', ..) | (_, true, false) => Some('.'),
        (_, false, true) => Some(','),
        _ => None,
    }
}

fn decimal_parts(cell: &str, mark: char) -> Option<(&str, &str)> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches(['-', '+', '−'])
        .split_once(mark)
        .filter(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
}

fn may_be_thousands(cell: &str, mark: char) -> bool {
    decimal_parts(cell, mark).is_some_and(|(whole, fraction)| {
        fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
    })
}

/// The file's text, decoded as it is read, with LF at the end of every line, so that the CSV parser
/// counts lines rightly.
pub(super) fn plain_text(file: impl Read) -> impl Read {
    LineFeeds { text: crate::files::decoded(file), previous: b'\n' }
}

struct LineFeeds<R> {
    text: R,
    previous: u8,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.text.read(buffer)?;
            if length == 0 {
                let ended = matches!(std::mem::replace(&mut self.previous, b'\n'), b'\n' | b'\r');
                return if ended { Ok(0) } else { b"\n".as_slice().read(buffer) };
            }
            if self.previous != b'\r' && !buffer[..length].contains(&b'\r') {
                self.previous = buffer[length - 1];
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from((self.previous, byte) != (b'\r', b'\n'));
                self.previous = byte;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
