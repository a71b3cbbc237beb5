//! A *stack* is several files that are read as one table, each row under the name of its
//! experiment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Row;
use crate::table::path_of;

/// The column that says which experiment a row is from.
pub const EXPERIMENT: &str = "experiment";

/// One experiment's file of one table.
#[derive(Clone)]
pub struct TableFile {
    pub experiment: String,
    /// The table's name, without `.csv`.
    pub table: String,
    pub path: PathBuf,
    /// The columns that are worked out if the file lacks them.
    pub implied: Arc<[ImpliedColumn]>,
}

/// A column that a file may leave out, because the rest of each row tells its cell.
#[derive(Clone)]
pub struct ImpliedColumn {
    pub name: &'static str,
    pub implied: Implied,
}

/// How the cell of an [`ImpliedColumn`] follows from its row. In a row that does not determine it,
/// the cell is empty.
#[derive(Clone)]
pub enum Implied {
    /// The same text in every row.
    Always(&'static str),
    /// 1 in every row in which this other column is not empty.
    OneBeside(&'static str),
    /// One column of whole numbers divided by another, and rounded down.
    Quotient { dividend: &'static str, divisor: &'static str },
    /// What a function makes of the row.
    Computed(Arc<ComputeCell>),
}

type ComputeCell = dyn Fn(Row<'_>) -> Option<String> + Send + Sync;

impl Implied {
    /// The cell for this row, if the row determines it.
    pub(super) fn cell(&self, row: Row<'_>) -> Option<String> {
        match self {
            Implied::Always(cell) => Some((*cell).into()),
            Implied::OneBeside(other) => row.has_stored_cell(other).then(|| "1".into()),
            Implied::Quotient { dividend, divisor } => {
                let dividend: u64 = row.stored_cell(dividend)?.parse().ok()?;
                let divisor: u64 = row.stored_cell(divisor)?.parse().ok()?;
                Some(dividend.checked_div(divisor)?.to_string())
            }
            Implied::Computed(compute) => compute(row),
        }
    }
}

impl<'a> Row<'a> {
    /// The cell in the column with exactly this name, if there is one. Implied cells are worked out
    /// from these.
    pub fn stored_cell(self, name: &str) -> Option<&'a str> {
        Some(self.text(self.table().column_named_exactly(name)?))
    }

    /// Whether [`Row::stored_cell`] is there and is not empty.
    pub fn has_stored_cell(self, name: &str) -> bool {
        self.stored_cell(name).is_some_and(|cell| !cell.is_empty())
    }
}

/// Where one file of a stack gets its cells for one of the stack's columns.
pub(super) enum CellSource {
    /// From the file's own column with this index.
    Stored { index: usize },
    /// The cell has the same text in every row.
    Fixed(String),
    /// From the rest of each row by this `rule`. `cell` is that of the current row.
    Implied { rule: Implied, cell: String },
}

impl TableFile {
    /// The file of a `table` in an experiment's `folder`.
    pub fn new(experiment: &str, folder: &Path, table: &str) -> TableFile {
        let table = table.trim_end_matches(".csv");
        TableFile {
            experiment: experiment.into(),
            table: table.into(),
            path: path_of(folder, table),
            implied: Arc::default(),
        }
    }

    /// The source of each of the `wanted` columns, for a file whose header has the `stored` ones.
    pub(super) fn cell_sources(&self, wanted: &[String], stored: &[String]) -> Vec<CellSource> {
        let source = |name: &String| {
            if name == EXPERIMENT {
                CellSource::Fixed(self.experiment.clone())
            } else if let Some(index) = stored.iter().position(|heading| heading == name) {
                CellSource::Stored { index }
            } else if let Some(column) = self.implied.iter().find(|column| column.name == name) {
                CellSource::Implied { rule: column.implied.clone(), cell: String::new() }
            } else {
                CellSource::Fixed(String::new())
            }
        };
        wanted.iter().map(source).collect()
    }
}
