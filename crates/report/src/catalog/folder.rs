//! The tables that one experiment's blocks read: its own, and those of its sources.
//!
//! A *source* is another experiment whose tables a paper reads.

use std::hash::Hash;

use knightlab_base::stats::Confidence;
use knightlab_base::table::{Reader, Row, RowType, SampleColumns, TableFile};
use knightlab_base::{Error, Result};
use rustc_hash::FxHashSet;

use crate::Catalog;
use crate::chart::{Chart, Collector, Data};

/// The tables that have been written. Each goes by its file's name without `.csv`.
pub struct TableFolder<'a> {
    pub(crate) files: Vec<TableFile>,
    pub(crate) catalog: &'a Catalog,
}

impl TableFolder<'_> {
    /// The columns that hold the parameters of a series.
    pub fn parameters(&self) -> &[String] {
        &self.catalog.parameters
    }

    /// Whether this table was written.
    pub fn has(&self, table: &str) -> bool {
        self.files.iter().any(|file| file.table == table)
    }

    /// Opens a table with whatever columns it has. A paper's table has the rows of every source.
    pub fn read(&self, table: &str) -> Result<Reader> {
        match &self.files.iter().filter(|file| file.table == table).collect::<Vec<_>>()[..] {
            [] => Err(Error::new(format!("the experiment wrote no {table}.csv"))
                .fix("name another table")),
            [only] if self.catalog.sources.is_empty() => self.read_file(only),
            files => Reader::stack(files, &self.columns(table)),
        }
    }

    pub(crate) fn read_file(&self, file: &TableFile) -> Result<Reader> {
        Reader::open(&file.path, &self.columns(&file.table))
    }

    /// The columns that a table is expected to have, by which its header is found.
    fn columns(&self, table: &str) -> Vec<&str> {
        match self.catalog.table(table) {
            Some(known) => known.names.iter().map(String::as_str).collect(),
            None => Vec::new(),
        }
    }

    /// The level of a table's intervals.
    pub fn confidence(&self, table: &str) -> Result<Confidence> {
        let mut reader = self.read(table)?;
        let sample = SampleColumns::of(&reader);
        match reader.next_row()? {
            Some(row) => sample.confidence(row),
            None => Ok(Confidence::USUAL),
        }
    }

    /// Opens the table of a row type.
    pub fn open<R: RowType>(&self) -> Result<(Reader, R::Fields)> {
        let reader = self.read(R::SCHEMA.table)?;
        let fields = R::fields(&reader);
        Ok((reader, fields))
    }

    /// The numbers that a chart would show, by which to choose a default figure.
    pub fn preview(&self, chart: &Chart) -> Result<Data> {
        Collector::read(chart.clone(), self.read(&chart.table)?)
    }

    /// The different values that the `columns` take together, in the table's order; none if the
    /// table is absent.
    pub fn distinct<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
    ) -> Result<Vec<[String; N]>> {
        let distinct_values = self.distinct_in_groups(table, columns, |_| Ok(()))?;
        Ok(distinct_values.into_iter().map(|((), cells)| cells).collect())
    }

    /// The different values that the `columns` take together within each group of rows. `group_of`
    /// gives a row's group.
    pub fn distinct_in_groups<Group: Copy + Eq + Hash, const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        mut group_of: impl FnMut(Row<'_>) -> Result<Group>,
    ) -> Result<Vec<(Group, [String; N])>> {
        if !self.has(table) {
            return Ok(Vec::new());
        }
        let mut reader = self.read(table)?;
        let columns =
            columns.map(|name| reader.required(name)).into_iter().collect::<Result<Vec<_>>>()?;
        let mut seen = FxHashSet::default();
        let mut distinct_values = Vec::new();
        let mut previous: Option<(Group, [String; N])> = None;
        while let Some(row) = reader.next_row()? {
            let group = group_of(row)?;
            let cells: [&str; N] = std::array::from_fn(|index| row.text(columns[index]));
            // Most rows repeat the one before, and need no copy of their cells.
            if let Some((previous_group, previous_cells)) = &previous
                && *previous_group == group
                && *previous_cells == cells
            {
                continue;
            }
            let current = (group, cells.map(String::from));
            if seen.insert(current.clone()) {
                distinct_values.push(current.clone());
            }
            previous = Some(current);
        }
        Ok(distinct_values)
    }
}
