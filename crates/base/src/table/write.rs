//! Writing the tables of one experiment, which replace the old ones only when all are complete.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Cell, Descriptions, Parameters, RowType, path_of};
use crate::files::Replacement;
use crate::{Error, Result};

/// The column that names the rule of a row, to which [`Parameters`] belong.
const RULE_COLUMN: &str = "heuristic";

/// The new tables of a folder. Each is begun, and then written a row at a time, in any order.
pub struct Tables {
    folder: PathBuf,
    /// The folder for the tables that differ from run to run.
    aside: PathBuf,
    /// The columns to leave out of the tables that are begun next.
    omitted: Vec<&'static str>,
    parameters: Rc<Parameters>,
    descriptions: Descriptions,
    begun_tables: Vec<BegunTable>,
    /// A buffer for the text of one cell.
    cell: String,
}

/// A table that is being written.
struct BegunTable {
    /// The name in the schema of its row type, which may differ from that of its file.
    row_type: &'static str,
    placement: TablePlacement,
    /// For each cell of a row, whether it is written.
    is_kept: Vec<bool>,
    described: Option<DescribedColumn>,
    parameters: Option<ParameterColumns>,
    csv: csv::Writer<Replacement>,
}

/// Whether a table is among the reproducible results, or is kept aside from them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TablePlacement {
    Results,
    Aside,
}

/// The column of a table that [`Descriptions`] say more about.
struct DescribedColumn {
    /// The index of its cell in a row.
    index: usize,
    /// The columns of the descriptions, less any that the table has of its own.
    added: Vec<&'static str>,
}

/// The columns that follow a table's own, with the parameters of each row's rule.
struct ParameterColumns {
    /// The index in a row of the cell that names its rule.
    rule_index: usize,
    values: Rc<Parameters>,
}

impl Tables {
    pub fn new(folder: &Path) -> Tables {
        Tables {
            folder: folder.into(),
            aside: folder.into(),
            omitted: Vec::new(),
            parameters: Rc::default(),
            descriptions: Descriptions::default(),
            begun_tables: Vec::new(),
            cell: String::new(),
        }
    }

    /// Chooses the folder for [`Tables::begin_aside`].
    #[must_use]
    pub fn aside(self, aside: PathBuf) -> Tables {
        Tables { aside, ..self }
    }

    /// Adds these columns to every table that has the column which they describe.
    #[must_use]
    pub fn described_by(self, descriptions: Descriptions) -> Tables {
        Tables { descriptions, ..self }
    }

    /// Leaves just these columns out of the tables that are begun from now on.
    pub fn omit(&mut self, columns: &[&'static str]) {
        self.omitted = columns.into();
    }

    /// Gives these columns to the tables that are begun from now on and have the column
    /// `heuristic`.
    pub fn add_parameters(&mut self, parameters: Parameters) {
        self.parameters = parameters.into();
    }

    /// Writes a table's header, so that the table exists even if it gets no row.
    pub fn begin<R: RowType>(&mut self) -> Result<()> {
        self.begin_as::<R>(R::SCHEMA.table)
    }

    /// Begins a table under another name than its row type's. Later rows of that type go to this
    /// table.
    pub fn begin_as<R: RowType>(&mut self, table: &str) -> Result<()> {
        self.create::<R>(&path_of(&self.folder, table), TablePlacement::Results)
    }

    /// Begins a table, such as one of times, that is no part of the reproducible results.
    pub fn begin_aside<R: RowType>(&mut self) -> Result<()> {
        self.create::<R>(&R::path(&self.aside), TablePlacement::Aside)
    }

    fn create<R: RowType>(&mut self, path: &Path, placement: TablePlacement) -> Result<()> {
        let columns = R::SCHEMA.columns;
        let is_kept = |name: &&str| !self.omitted.contains(name);
        let mut header: Vec<&str> = columns.iter().copied().filter(is_kept).collect();
        let mut described = None;
        if let Some(index) = columns.iter().position(|&name| name == self.descriptions.described) {
            let mut added = self.descriptions.columns.clone();
            added.retain(|name| !columns.contains(name));
            header.extend(&added);
            described = (!added.is_empty()).then_some(DescribedColumn { index, added });
        }
        let mut parameters = None;
        if !self.parameters.names.is_empty()
            && let Some(rule_index) = columns.iter().position(|&name| name == RULE_COLUMN)
        {
            header.extend(self.parameters.names.iter().map(String::as_str));
            parameters = Some(ParameterColumns { rule_index, values: self.parameters.clone() });
        }

        let mut csv = csv::Writer::from_writer(Replacement::create(path)?);
        csv.write_record(header).map_err(|error| failure(&csv, error))?;
        let is_kept = columns.iter().map(is_kept).collect();
        self.begun_tables.push(BegunTable {
            row_type: R::SCHEMA.table,
            placement,
            is_kept,
            described,
            parameters,
            csv,
        });
        Ok(())
    }

    /// Adds a row to the table of its type that was begun last.
    pub fn write<R: RowType>(&mut self, row: &R) -> Result<()> {
        let table = self.begun_tables.iter_mut().rfind(|table| table.row_type == R::SCHEMA.table);
        let BegunTable { is_kept, described, parameters, csv, .. } =
            table.expect("a table is begun before it is written");
        let text = &mut self.cell;

        for (cell, &is_kept) in row.cells().into_iter().zip(&*is_kept) {
            if is_kept {
                write_cell(csv, cell, text)?;
            }
        }
        if let Some(DescribedColumn { index, added }) = described {
            spell_cell_at(row, *index, text);
            for column in added {
                csv.write_field(self.descriptions.cell(text, column))
                    .map_err(|error| failure(csv, error))?;
            }
        }
        if let Some(parameters) = parameters {
            spell_cell_at(row, parameters.rule_index, text);
            for value in parameters.values.of_rule(text) {
                write_cell(csv, &value, text)?;
            }
        }
        // A record with no further fields ends the row.
        csv.write_record(None::<&[u8]>).map_err(|error| failure(csv, error))
    }

    /// Puts the tables in place, and gives the file names of those that are not aside.
    pub fn commit(mut self) -> Result<Vec<String>> {
        // A full disk should show itself before any old table is replaced.
        for BegunTable { csv, .. } in &mut self.begun_tables {
            csv.flush().map_err(|error| failure(csv, error.into()))?;
        }
        let mut names = Vec::new();
        for BegunTable { placement, csv, .. } in self.begun_tables {
            let path = csv.get_ref().path().to_owned();
            let file =
                csv.into_inner().map_err(|error| Error::io("write", &path, error.error()))?;
            file.commit()?;
            if placement == TablePlacement::Results
                && let Some(name) = path.file_name()
            {
                names.push(name.display().to_string());
            }
        }
        Ok(names)
    }
}

/// Makes `text` that of the row's cell at this `index`.
fn spell_cell_at(row: &impl RowType, index: usize, text: &mut String) {
    text.clear();
    row.cells().into_iter().nth(index).expect("a row has a cell for each column").spell(text);
}

/// Writes one cell, using `text` as a buffer.
fn write_cell(
    csv: &mut csv::Writer<Replacement>,
    cell: &dyn Cell,
    text: &mut String,
) -> Result<()> {
    text.clear();
    cell.spell(text);
    csv.write_field(&*text).map_err(|error| failure(csv, error))
}

/// The error for a failure to write a table.
fn failure(csv: &csv::Writer<Replacement>, error: csv::Error) -> Error {
    let path = csv.get_ref().path();
    match error.into_kind() {
        csv::ErrorKind::Io(error) => Error::io("write", path, &error),
        other => unreachable!("the rows of one type all fit its header: {other:?}"),
    }
}
