//! Neighbouring rows of a scanned text that may be one path.
//!
//! A *cell* is one entry of a row: a number, a square, a blank or a hole.

use std::collections::BTreeMap;

use knightlab_base::{Error, Result, text};

use crate::format::tour::read::scan::{Gap, ScannedCell, ScannedRow, ScannedText, SkippedSymbol};
use crate::format::tour::read::written::line_span;

/// One or more neighbouring rows, perhaps without some cells at their ends.
#[derive(Clone, Copy)]
pub(super) struct RowBlock<'a> {
    pub scanned: &'a ScannedText<'a>,
    pub rows: &'a [ScannedRow],
    /// How many cells are left out at the left of each row.
    pub left_margin: u32,
    /// How many cells are left out at the right of each row.
    pub right_margin: u32,
    /// The first symbol that the scan skipped, or `None` if there is none or it is known to be
    /// harmless.
    pub skipped: Option<&'a SkippedSymbol>,
}

impl<'a> RowBlock<'a> {
    /// All the rows of a text.
    pub fn whole(scanned: &'a ScannedText<'a>) -> RowBlock<'a> {
        let skipped = scanned.skipped.as_ref();
        RowBlock { scanned, rows: &scanned.rows, left_margin: 0, right_margin: 0, skipped }
    }

    /// The cells of one of its rows.
    pub fn row(self, row: &ScannedRow) -> &'a [ScannedCell] {
        let start = row.cells.start + self.left_margin;
        let end = row.cells.end - self.right_margin;
        &self.scanned.cells[start as usize..end as usize]
    }

    /// All its cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = ScannedCell> + Clone {
        self.rows.iter().flat_map(move |row| self.row(row)).copied()
    }

    /// The numbers of all the cells, or `None` if some cell is not a number.
    pub fn numbers(self) -> Option<Vec<u32>> {
        self.cells().map(ScannedCell::number).collect()
    }

    /// The length of its first row.
    pub fn width(self) -> usize {
        self.row(&self.rows[0]).len()
    }

    /// Whether it is one row or one column of several cells, and not the layers of a box.
    pub fn is_line(self) -> bool {
        let is_one_column = self.width() == 1;
        let is_one_row = self.rows.len() == 1;
        is_one_column != is_one_row
            && self.has_one_width()
            && self.rows.iter().all(|row| row.gap < Gap::Brackets)
    }

    pub fn has_one_width(self) -> bool {
        self.rows.iter().all(|row| self.row(row).len() == self.width())
    }

    /// The length of its rows, if only the last has another and is shorter, as in a wrapped list.
    pub fn wrapped_width(self) -> Option<usize> {
        let (last, others) = self.rows.split_last()?;
        let width = self.width();
        let are_full = others.iter().all(|row| self.row(row).len() == width);
        (are_full && self.row(last).len() <= width).then_some(width)
    }

    /// Whether some rows of plain numbers begin a whole cell further right than others.
    pub fn is_staggered(self) -> bool {
        let mut indents = Vec::new();
        for (line, text) in (1..).zip(self.scanned.text.lines()) {
            let is_row = self.rows.binary_search_by_key(&line, |row| row.line).is_ok();
            if is_row && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
                indents.push(text.len() - text.trim_start().len());
            }
        }
        let spread = indents.iter().max().unwrap_or(&0) - indents.iter().min().unwrap_or(&0);
        let cell_width = self.cells().count().to_string().len();
        spread >= cell_width
    }

    /// Refuses rows of different lengths, and names the first that is not as long as most.
    pub fn require_one_width(self) -> Result<()> {
        let typical = self.typical_row();
        let width = self.row(typical).len();
        let Some(odd) = self.rows.iter().find(|row| self.row(row).len() != width) else {
            return Ok(());
        };
        let cells = text::counted(self.row(odd).len() as u64, "number");
        let cause = format!("this row has {cells}, and that on line {} has {width}", typical.line);
        let fix = "give every row one number for each square, or a dot if it is not visited, \
                   and put `# ` before a line that is not a row";
        Err(Error::new(cause).fix(fix).at(self.scanned.place(odd.line)))
    }

    /// The first row of the commonest length. Of equally common lengths, the greatest is taken.
    fn typical_row(self) -> &'a ScannedRow {
        let mut rows_of_length = BTreeMap::<usize, usize>::new();
        for row in self.rows {
            *rows_of_length.entry(row.cells.len()).or_default() += 1;
        }
        // Of equal rows the last is chosen, so they are gone through backwards.
        let rank = |row: &&ScannedRow| (rows_of_length[&row.cells.len()], row.cells.len());
        self.rows.iter().rev().max_by_key(rank).expect("a block has a row")
    }

    /// Refuses a block if a symbol or an empty cell was passed over.
    pub fn require_nothing_skipped(self) -> Result<()> {
        let Some(SkippedSymbol { line, symbol }) = self.skipped else { return Ok(()) };
        let cause = match symbol.as_str() {
            "" => "a cell is empty".into(),
            _ => format!("`{symbol}` is not a move number or a square"),
        };
        let fix = "in a grid, write a dot for a square that is not visited, and -- for a hole";
        Err(Error::new(cause).fix(fix).at(self.scanned.place(*line)))
    }

    /// The place of its first row, as `path:line`.
    pub fn place(self) -> String {
        self.scanned.place(self.rows[0].line)
    }

    /// The block's lines, in words such as "lines 3 to 10".
    pub fn lines(self) -> String {
        line_span(self.rows[0].line, self.rows[self.rows.len() - 1].line)
    }
}
