//! Writing the tables of one experiment, which replace the old ones only when all are whole.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Cell, Parameters, RowType, path_of};
use crate::files::Replacement;
use crate::{Error, Result};

/// The new tables of a folder. Each is begun, and then written a row at a time, in any order.
pub struct Tables {
    folder: PathBuf,
    /// Takes the tables that differ from run to run.
    aside: PathBuf,
    omitted: Vec<&'static str>,
    parameters: Rc<Parameters>,
    begun: Vec<Begun>,
    /// Room to spell a cell in.
    cell: String,
}

struct Begun {
    /// The table that its row type names.
    row_type: &'static str,
    is_aside: bool,
    /// Which cells of a row are written.
    is_kept: Vec<bool>,
    /// If it has columns for parameters: the place of the cell that names a row's rule.
    parameters: Option<(usize, Rc<Parameters>)>,
    csv: csv::Writer<Replacement>,
}

impl Tables {
    pub fn new(folder: &Path) -> Tables {
        let (omitted, parameters, begun, cell) = Default::default();
        Tables { folder: folder.into(), aside: folder.into(), omitted, parameters, begun, cell }
    }

    /// Chooses the folder for [`Tables::begin_aside`].
    #[must_use]
    pub fn aside(self, aside: PathBuf) -> Tables {
        Tables { aside, ..self }
    }

    /// Leaves just these columns out of the tables that are begun from now on.
    pub fn omit(&mut self, columns: &[&'static str]) {
        self.omitted = columns.into();
    }

    /// Gives these columns to the tables that are begun from now on and have the column `heuristic`.
    pub fn add_parameters(&mut self, parameters: Parameters) {
        self.parameters = parameters.into();
    }

    /// Writes a table's header, so that the table exists even if it gets no row.
    pub fn begin<R: RowType>(&mut self) -> Result<()> {
        self.begin_as::<R>(R::SCHEMA.table)
    }

    /// Like [`Tables::begin`], under another name. Rows of its type go to this table from now on.
    pub fn begin_as<R: RowType>(&mut self, table: &str) -> Result<()> {
        self.create::<R>(&path_of(&self.folder, table), false)
    }

    /// Begins a table, such as one of times, that is no part of the reproducible results.
    pub fn begin_aside<R: RowType>(&mut self) -> Result<()> {
        self.create::<R>(&R::path(&self.aside), true)
    }

    fn create<R: RowType>(&mut self, path: &Path, is_aside: bool) -> Result<()> {
        let columns = R::SCHEMA.columns;
        let is_kept = |name: &&str| !self.omitted.contains(name);
        let mut csv = csv::Writer::from_writer(Replacement::create(path)?);
        let parameters = &self.parameters;
        let place =
            columns.iter().position(|&name| name == "heuristic" && !parameters.names.is_empty());
        let more = place.iter().flat_map(|_| &parameters.names).map(String::as_str);
        csv.write_record(columns.iter().copied().filter(is_kept).chain(more))
            .map_err(|error| failure(&csv, error))?;
        let is_kept = columns.iter().map(is_kept).collect();
        let parameters = place.map(|place| (place, parameters.clone()));
        self.begun.push(Begun { row_type: R::SCHEMA.table, is_aside, is_kept, parameters, csv });
        Ok(())
    }

    pub fn write<R: RowType>(&mut self, row: &R) -> Result<()> {
        let table = self.begun.iter_mut().rfind(|table| table.row_type == R::SCHEMA.table);
        let Begun { is_kept, parameters, csv, .. } =
            table.expect("a table is begun before it is written");
        let mut values = Vec::new();
        if let Some((place, parameters)) = parameters {
            self.cell.clear();
            for owner in row.cells().into_iter().nth(*place) {
                owner.spell(&mut self.cell);
            }
            values = parameters.of(&self.cell);
        }
        let own = row.cells().into_iter().zip(is_kept).filter(|(_, is_kept)| **is_kept);
        for cell in own.map(|(cell, _)| cell).chain(values.iter().map(|value| value as &dyn Cell)) {
            self.cell.clear();
            cell.spell(&mut self.cell);
            csv.write_field(&self.cell).map_err(|error| failure(csv, error))?;
        }
        csv.write_record(None::<&[u8]>).map_err(|error| failure(csv, error))
    }

    /// Puts the tables in place, and gives the file names of those that are not aside.
    pub fn commit(mut self) -> Result<Vec<String>> {
        for Begun { csv, .. } in &mut self.begun {
            csv.flush().map_err(|error| failure(csv, error.into()))?;
        }
        let mut names = Vec::new();
        for Begun { is_aside, csv, .. } in self.begun {
            let path = csv.get_ref().path().to_owned();
            csv.into_inner().map_err(|error| Error::io("write", &path, error.error()))?.commit()?;
            names.extend(
                path.file_name().filter(|_| !is_aside).map(|name| name.display().to_string()),
            );
        }
        Ok(names)
    }
}

fn failure(csv: &csv::Writer<Replacement>, error: csv::Error) -> Error {
    let path = csv.get_ref().path();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => Error::io("write", path, &error),
        other => unreachable!("the rows of one type all fit its header: {other:?}"),
    }
}
