//! The tables that one experiment's blocks read: its own, and those of its sources.

use std::hash::Hash;

use knightlab_base::stats::Confidence;
use knightlab_base::table::{Reader, Row, RowType, SampleColumns, TableFile};
use knightlab_base::{Error, Result};
use rustc_hash::FxHashSet;

use super::Catalog;
use crate::chart::{Chart, Collector, Data};

/// Tables go by their names without `.csv`.
pub struct TableFolder<'a> {
    pub(super) files: Vec<TableFile>,
    pub(super) catalog: &'a Catalog,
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

    /// Opens a table with whatever columns it has. That of a paper has the rows of every source.
    pub fn read(&self, table: &str) -> Result<Reader> {
        match &self.files.iter().filter(|file| file.table == table).collect::<Vec<_>>()[..] {
            [] => Err(Error::new(format!("the experiment wrote no {table}.csv"))
                .fix("name another table")),
            [only] if self.catalog.sources.is_empty() => self.read_file(only),
            files => Reader::stack(files, &self.columns(table)),
        }
    }

    pub(super) fn read_file(&self, file: &TableFile) -> Result<Reader> {
        Reader::open(&file.path, &self.columns(&file.table))
    }

    fn columns(&self, table: &str) -> Vec<&str> {
        self.catalog.table(table).iter().flat_map(|it| &it.columns).map(String::as_str).collect()
    }

    /// The level of a table's intervals.
    pub fn confidence(&self, table: &str) -> Result<Confidence> {
        let mut reader = self.read(table)?;
        let sample = SampleColumns::of(&reader);
        reader.next_row()?.map_or(Ok(Confidence::USUAL), |row| sample.confidence(row))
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
        let found = self.distinct_in_groups(table, columns, |_| Ok(()))?;
        Ok(found.into_iter().map(|((), cells)| cells).collect())
    }

    /// Like [`TableFolder::distinct`], each with the group that `group_of` gives its row.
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
        let mut found = Vec::new();
        let mut previous: Option<(Group, [String; N])> = None;
        while let Some(row) = reader.next_row()? {
            let group = group_of(row)?;
            let cells = std::array::from_fn::<_, N, _>(|place| row.text(columns[place]));
            if previous.as_ref().is_none_or(|previous| previous.0 != group || previous.1 != cells) {
                let cells = previous.insert((group, cells.map(String::from)));
                if seen.insert(cells.clone()) {
                    found.push(cells.clone());
                }
            }
        }
        Ok(found)
    }
}
