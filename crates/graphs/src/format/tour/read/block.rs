//! The rows of a sheet that may be one path.

use std::collections::BTreeMap;

use knightlab_base::{Error, Result, text};

use super::sheet::{Gap, Sheet, SheetCell, SheetRow};

/// One or more neighbouring rows, perhaps without some cells at their ends.
#[derive(Clone, Copy)]
pub(super) struct RowRange<'a> {
    pub sheet: &'a Sheet<'a>,
    pub rows: &'a [SheetRow],
    /// How many cells of each row are left out, at the left and at the right.
    pub margins: [u32; 2],
    /// The sheet's skipped symbol, unless that is known to do no harm.
    pub skipped: Option<&'a (u32, String)>,
}

impl<'a> RowRange<'a> {
    pub fn whole(sheet: &'a Sheet<'a>) -> RowRange<'a> {
        RowRange { sheet, rows: &sheet.rows, margins: [0, 0], skipped: sheet.skipped.as_ref() }
    }

    pub fn row(self, row: &SheetRow) -> &'a [SheetCell] {
        let [left, right] = self.margins;
        &self.sheet.cells[(row.cells.start + left) as usize..(row.cells.end - right) as usize]
    }

    pub fn cells(self) -> impl Iterator<Item = SheetCell> + Clone {
        self.rows.iter().flat_map(move |row| self.row(row)).copied()
    }

    /// Its cells, if they are all numbers.
    pub fn numbers(self) -> Option<Vec<u32>> {
        let number = |cell| if let SheetCell::Number(number) = cell { Some(number) } else { None };
        self.cells().map(number).collect()
    }

    /// The length of its first row.
    pub fn width(self) -> usize {
        self.row(&self.rows[0]).len()
    }

    /// Whether it is one row or one column of several cells, and not the layers of a box.
    pub fn is_line(self) -> bool {
        (self.width() == 1) != (self.rows.len() == 1)
            && self.has_one_width()
            && self.rows.iter().all(|row| row.gap < Gap::Brackets)
    }

    pub fn has_one_width(self) -> bool {
        self.rows.iter().all(|row| self.row(row).len() == self.width())
    }

    /// The length of its rows, if only the last has another and is shorter, as in a wrapped list.
    pub fn wrapped_width(self) -> Option<usize> {
        let (last, others) = self.rows.split_last()?;
        let width = self.row(self.rows.first()?).len();
        let are_full = others.iter().all(|row| self.row(row).len() == width);
        (are_full && self.row(last).len() <= width).then_some(width)
    }

    /// Whether some rows of plain numbers begin a whole cell further right than others.
    pub fn is_staggered(self) -> bool {
        let is_row = |line: u32| self.rows.binary_search_by_key(&line, |row| row.line).is_ok();
        let is_plain = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
        let lines = (1..).zip(self.sheet.text.lines()).filter(|&(line, _)| is_row(line));
        let texts: Vec<_> = lines.map(|(_, text)| text).filter(is_plain).collect();
        let indents = texts.iter().map(|text| text.len() - text.trim_start().len());
        let spread = indents.clone().max().unwrap_or(0) - indents.min().unwrap_or(0);
        let digits = self.cells().count().to_string().len();
        spread >= digits
    }

    /// Blames the first row that is not as long as most.
    pub fn require_one_width(self) -> Result<()> {
        if self.has_one_width() {
            return Ok(());
        }
        let mut counts = BTreeMap::<usize, usize>::new();
        for row in self.rows {
            *counts.entry(self.row(row).len()).or_default() += 1;
        }
        let has_usual_length = |row: &&SheetRow| (counts[&self.row(row).len()], row.cells.len());
        let usual = self.rows.iter().rev().max_by_key(has_usual_length).unwrap_or(&self.rows[0]);
        let width = self.row(usual).len();
        let odd = self.rows.iter().find(|row| self.row(row).len() != width).unwrap_or(usual);
        let cells = text::counted(self.row(odd).len() as u64, "number");
        Err(Error::new(format!(
            "this row has {cells}, and that on line {} has {width}",
            usual.line
        ))
        .fix(
            "give every row one number for each square, or a dot if it is not visited, \
                 and put `# ` before a line that is not a row",
        )
        .at(self.sheet.place(odd.line)))
    }

    /// The error for a symbol or empty cell that was passed over.
    pub fn skipped_symbol(self) -> Option<Error> {
        let (line, symbol) = self.skipped?;
        let cause = match symbol.as_str() {
            "" => "a cell is empty".into(),
            _ => format!("`{symbol}` is not a move number or a square"),
        };
        let fix = "in a grid, write a dot for a square that is not visited, and -- for a hole";
        Some(Error::new(cause).fix(fix).at(self.sheet.place(*line)))
    }

    /// `path:line` of its first row.
    pub fn place(self) -> String {
        self.sheet.place(self.rows[0].line)
    }

    /// "line 3", "lines 3 to 10".
    pub fn lines(self) -> String {
        line_span(self.rows[0].line, self.rows[self.rows.len() - 1].line)
    }
}

pub(super) fn line_span(first: u32, last: u32) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
}
