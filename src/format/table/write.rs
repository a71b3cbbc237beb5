//! Writing the tables of one experiment, which replace the old ones only when all are whole.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use super::Cell;
use crate::error::{Error, Result};
use crate::files::Replacement;

/// The new tables of a folder.
pub(crate) struct Tables {
    folder: PathBuf,
    /// Takes the tables that differ from run to run.
    aside: PathBuf,
    finished: RefCell<Vec<(Option<String>, Replacement)>>,
}

impl Tables {
    pub fn new(folder: &Path) -> Tables {
        Tables { folder: folder.into(), aside: folder.into(), finished: RefCell::default() }
    }

    /// Chooses the folder for [`Tables::create_aside`].
    #[must_use]
    pub fn aside(self, aside: PathBuf) -> Tables {
        Tables { aside, ..self }
    }

    /// Begins `<name>.csv` with its header. Several tables may be open at once.
    pub fn create(&self, name: &str, columns: &[&str]) -> Result<TableWriter<'_>> {
        let file_name = format!("{name}.csv");
        self.begin(&self.folder.join(&file_name), Some(file_name), columns)
    }

    /// Like [`Tables::create`], less the `omitted` columns, whose cells are dropped from each row.
    pub fn create_without(
        &self,
        name: &str,
        columns: &[&str],
        omitted: &[&str],
    ) -> Result<TableWriter<'_>> {
        let is_omitted = |column: &&str| omitted.contains(column);
        let kept: Vec<&str> = columns.iter().copied().filter(|name| !is_omitted(name)).collect();
        Ok(TableWriter {
            dropped: columns.iter().map(is_omitted).collect(),
            ..self.create(name, &kept)?
        })
    }

    /// Begins a table, such as one of times, that is no part of the reproducible results.
    pub fn create_aside(&self, name: &str, columns: &[&str]) -> Result<TableWriter<'_>> {
        self.begin(&self.aside.join(format!("{name}.csv")), None, columns)
    }

    fn begin(
        &self,
        path: &Path,
        listed_as: Option<String>,
        columns: &[&str],
    ) -> Result<TableWriter<'_>> {
        let mut table = TableWriter {
            tables: self,
            listed_as,
            csv: csv::Writer::from_writer(Replacement::create(path)?),
            cell: String::new(),
            dropped: Vec::new(),
            column: 0,
        };
        table.csv.write_record(columns).map_err(|error| table.failure(error))?;
        Ok(table)
    }

    /// Puts the finished tables in place, and gives their file names.
    pub fn commit(self) -> Result<Vec<String>> {
        let finished = self.finished.into_inner().into_iter();
        finished.filter_map(|(name, file)| file.commit().map(|()| name).transpose()).collect()
    }
}

/// One table being written.
#[must_use = "a table is dropped unless `finish` is called"]
pub(crate) struct TableWriter<'a> {
    tables: &'a Tables,
    listed_as: Option<String>,
    csv: csv::Writer<Replacement>,
    cell: String,
    /// Which of a row's cells are not written, and how many the present row has been given.
    dropped: Vec<bool>,
    column: usize,
}

impl TableWriter<'_> {
    /// Writes a whole row, or the rest of one begun with [`TableWriter::cells`].
    pub fn row(&mut self, cells: &[&dyn Cell]) -> Result<()> {
        self.cells(cells)?;
        self.column = 0;
        self.csv.write_record(None::<&[u8]>).map_err(|error| self.failure(error))
    }

    /// Writes part of a row, for tables whose columns depend on the experiment.
    pub fn cells(&mut self, cells: &[&dyn Cell]) -> Result<()> {
        for cell in cells {
            self.column += 1;
            if self.dropped.get(self.column - 1) == Some(&true) {
                continue;
            }
            self.cell.clear();
            cell.spell(&mut self.cell);
            self.csv.write_field(&self.cell).map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let path = self.csv.get_ref().path().to_owned();
        let failed = |error: &io::Error| Error::io("write", &path, error);
        let mut file = self.csv.into_inner().map_err(|error| failed(error.error()))?;
        io::Write::flush(&mut file).map_err(|error| failed(&error))?;
        self.tables.finished.borrow_mut().push((self.listed_as, file));
        Ok(())
    }

    fn failure(&self, error: csv::Error) -> Error {
        let path = self.csv.get_ref().path();
        match error.kind() {
            csv::ErrorKind::Io(error) => Error::io("write", path, error),
            _ => Error::new(format!("cannot write {}: {error}", path.display())),
        }
    }
}
