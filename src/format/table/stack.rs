//! Several files that are read as one table, each row under the name of its experiment.

use std::path::{Path, PathBuf};

use super::path_of;

/// The column that says which experiment a row is from.
pub(crate) const EXPERIMENT: &str = "experiment";

/// One experiment's file of one table.
#[derive(Clone, Debug)]
pub(crate) struct TableFile {
    pub experiment: String,
    pub table: String,
    pub path: PathBuf,
    /// Columns that it may leave out because every row would have this cell.
    pub implied: &'static [(&'static str, &'static str)],
}

/// Where a file has one column of the whole.
pub(super) enum CellSource {
    Place(usize),
    Fixed(String),
}

impl TableFile {
    /// The file of a `table` in an experiment's `folder`.
    pub fn new(experiment: &str, folder: &Path, table: &str) -> TableFile {
        let table = table.trim_end_matches(".csv");
        TableFile {
            experiment: experiment.into(),
            table: table.into(),
            path: path_of(folder, table),
            implied: &[],
        }
    }
    /// The source of each of the `wanted` columns, if the file has its `own`.
    pub(super) fn cell_sources(&self, wanted: &[String], own: &[String]) -> Vec<CellSource> {
        let source = |name: &String| match own.iter().position(|own| own == name) {
            _ if name == EXPERIMENT => CellSource::Fixed(self.experiment.clone()),
            Some(place) => CellSource::Place(place),
            None => {
                let implied = self.implied.iter().find(|(column, _)| column == name);
                CellSource::Fixed(implied.map_or("", |(_, cell)| cell).into())
            }
        };
        wanted.iter().map(source).collect()
    }
}
