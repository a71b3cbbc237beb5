//! Several files that are read as one table, each row under the name of its experiment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Row, path_of};

/// The column that says which experiment a row is from.
pub const EXPERIMENT: &str = "experiment";

/// One experiment's file of one table.
#[derive(Clone)]
pub struct TableFile {
    pub experiment: String,
    pub table: String,
    pub path: PathBuf,
    pub implied: Arc<[ImpliedColumn]>,
}

/// A column that a file may leave out, because the rest of each row tells its cell.
#[derive(Clone)]
pub struct ImpliedColumn {
    pub name: &'static str,
    pub implied: Implied,
}

/// How the cell of an [`ImpliedColumn`] follows from its row. Where it does not, it is empty.
#[derive(Clone)]
pub enum Implied {
    Always(&'static str),
    /// 1, wherever this other column has a cell.
    OneBeside(&'static str),
    /// One column over another.
    Quotient {
        dividend: &'static str,
        divisor: &'static str,
    },
    /// What a function makes of the row.
    Computed(Arc<ComputeCell>),
}

type ComputeCell = dyn Fn(Row<'_>) -> Option<String> + Send + Sync;

impl Implied {
    pub(super) fn cell(&self, row: Row<'_>) -> Option<String> {
        match self {
            Implied::Always(cell) => Some((*cell).into()),
            Implied::OneBeside(other) => row.has_stored_cell(other).then(|| "1".into()),
            Implied::Quotient { dividend, divisor } => {
                let dividend: u64 = row.stored_cell(dividend)?.parse().ok()?;
                Some(dividend.checked_div(row.stored_cell(divisor)?.parse().ok()?)?.to_string())
            }
            Implied::Computed(compute) => compute(row),
        }
    }
}

impl<'a> Row<'a> {
    /// The cell that the file itself has under this heading, which an implied cell may rest on.
    pub fn stored_cell(self, name: &str) -> Option<&'a str> {
        Some(self.text(self.table().column_as_spelt(name)?))
    }

    /// Whether [`Row::stored_cell`] is there and is not empty.
    pub fn has_stored_cell(self, name: &str) -> bool {
        self.stored_cell(name).is_some_and(|cell| !cell.is_empty())
    }
}

/// Where a file has one column of the whole.
pub(super) enum CellSource {
    Place(usize),
    Fixed(String),
    /// With the cell of the present row.
    Implied(Implied, String),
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

    /// The source of each of the `wanted` columns, if the file has its `own`.
    pub(super) fn cell_sources(&self, wanted: &[String], own: &[String]) -> Vec<CellSource> {
        let source = |name: &String| {
            if name == EXPERIMENT {
                CellSource::Fixed(self.experiment.clone())
            } else if let Some(place) = own.iter().position(|own| own == name) {
                CellSource::Place(place)
            } else if let Some(column) = self.implied.iter().find(|column| column.name == name) {
                CellSource::Implied(column.implied.clone(), String::new())
            } else {
                CellSource::Fixed(String::new())
            }
        };
        wanted.iter().map(source).collect()
    }
}
