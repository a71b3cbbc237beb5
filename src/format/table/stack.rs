//! Several files that are read as one table, each row under the name of its experiment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Row, path_of};
use crate::board::Board;

/// The column that says which experiment a row is from.
pub(crate) const EXPERIMENT: &str = "experiment";

/// One experiment's file of one table.
#[derive(Clone, Debug)]
pub(crate) struct TableFile {
    pub experiment: String,
    pub table: String,
    pub path: PathBuf,
    pub implied: Arc<[ImpliedColumn]>,
}

/// A column that a file may leave out, because the rest of each row tells its cell.
#[derive(Clone, Debug)]
pub(crate) struct ImpliedColumn {
    pub name: &'static str,
    pub implied: Implied,
}

/// How the cell of an [`ImpliedColumn`] follows from its row. Where it does not, it is empty.
#[derive(Clone, Debug)]
pub(crate) enum Implied {
    Always(&'static str),
    /// 1, wherever this other column has a cell.
    OneBeside(&'static str),
    /// One column over another.
    Quotient {
        dividend: &'static str,
        divisor: &'static str,
    },
    /// The number of squares of a whole board.
    SquaresOfBoard,
    /// `knight`, unless the row has a vertex or its board is one of these graphs.
    Knight {
        graphs: Arc<FxHashSet<String>>,
    },
}

impl Implied {
    pub(super) fn cell(&self, row: Row<'_>) -> Option<String> {
        let cell_of = |name: &str| Some(row.text(row.table().column_as_spelt(name)?));
        let has_cell = |name: &str| cell_of(name).is_some_and(|cell| !cell.is_empty());
        match self {
            Implied::Always(cell) => Some((*cell).into()),
            Implied::OneBeside(other) => has_cell(other).then(|| "1".into()),
            Implied::Quotient { dividend, divisor } => {
                let dividend: u64 = cell_of(dividend)?.parse().ok()?;
                Some(dividend.checked_div(cell_of(divisor)?.parse().ok()?)?.to_string())
            }
            Implied::SquaresOfBoard => {
                Some(cell_of("board")?.parse::<Board>().ok()?.square_count().to_string())
            }
            Implied::Knight { graphs } => {
                let is_listed = cell_of("board").is_some_and(|board| graphs.contains(board));
                (!is_listed && !has_cell("vertex")).then(|| "knight".into())
            }
        }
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
