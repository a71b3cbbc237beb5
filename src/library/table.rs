//! Reading an experiment's tables from a Rust program.

use std::path::Path;

use knightlab_base::Result;
use knightlab_base::table::{Reader, Row};

use crate::experiment::open_table;

/// A table of a result folder, read a row at a time, even after a spreadsheet has saved it.
/// It can be sent to another thread.
///
/// ```
/// use knightlab::{Run, Table};
///
/// # let out = tempfile::tempdir()?;
/// let summary = Run::new("diagonal").set("boards=8").out(out.path()).finish()?;
/// let mut table = Table::open(&summary.folder, "diagonal")?;
/// while let Some(row) = table.next_row()? {
///     assert_eq!(row.text("board")?, "8x8");
///     assert_eq!(row.number("bfs")?, Some(6.0));
/// }
/// # Ok::<(), knightlab::Error>(())
/// ```
pub struct Table(Reader);

impl Table {
    /// Opens one of the folder's tables, by a `name` such as `rates` or `fits`.
    ///
    /// # Errors
    /// If there is none, or the folder is unfinished or its experiment has since been changed.
    pub fn open(folder: impl AsRef<Path>, name: &str) -> Result<Table> {
        open_table(folder.as_ref(), name).map(Table)
    }

    /// The names of its columns.
    pub fn columns(&self) -> &[String] {
        self.0.names()
    }

    /// The next row, or an error that names the line at fault.
    pub fn next_row(&mut self) -> Result<Option<TableRow<'_>>> {
        Ok(self.0.next_row()?.map(TableRow))
    }
}

/// A row of a [`Table`], which has an example.
pub struct TableRow<'a>(Row<'a>);

impl<'a> TableRow<'a> {
    /// The cell in this column. Counts too long for an `f64` keep all their digits here.
    pub fn text(&self, column: &str) -> Result<&'a str> {
        Ok(self.0.text(self.0.table().column(column)?))
    }

    /// The number in this column, or `None` if the cell is empty.
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        self.0.number(self.0.table().column(column)?)
    }
}
