//! The tables that one experiment's blocks read: its own, and those of its sources.

use rustc_hash::FxHashSet;

use super::Catalog;
use crate::chart::{Chart, Collector, Data};
use crate::error::{Error, Result};
use crate::format::table::{
    BoardLabel, BoardLabels, LabelColumns, Reader, RowType, SampleColumns, TableFile,
};
use crate::stats::Confidence;

/// Tables go by their names without `.csv`.
pub(crate) struct TableFolder<'a> {
    pub(super) files: Vec<TableFile>,
    pub(super) catalog: &'a Catalog,
}

impl TableFolder<'_> {
    /// Whether this table was written.
    pub fn has(&self, table: &str) -> bool {
        self.files.iter().any(|file| file.table == table)
    }

    /// Opens a table with whatever columns it has. That of a paper has the rows of every source.
    pub(super) fn read(&self, table: &str) -> Result<Reader> {
        match &Vec::from_iter(self.files.iter().filter(|file| file.table == table))[..] {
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
        let found = self.distinct_rows(table, columns, None)?;
        Ok(found.into_iter().map(|(_, cells)| cells).collect())
    }

    /// Like [`TableFolder::distinct`], with a board and its piece before the `columns`. The sizes of
    /// shapes and graphs are those of the table `sized`.
    pub fn distinct_boards<const N: usize>(
        &self,
        (table, sized): (&str, &str),
        columns: [&str; N],
    ) -> Result<Vec<(BoardLabel, [String; N])>> {
        let mut labels = BoardLabels::default();
        if table != sized && self.has(table) {
            self.distinct_rows(sized, [], Some(&mut labels))?;
        }
        let found = self.distinct_rows(table, columns, Some(&mut labels))?;
        Ok(found.into_iter().map(|(place, cells)| (labels.get(place).clone(), cells)).collect())
    }

    /// The different boards of a table that gives their sizes.
    pub fn boards(&self, table: &str) -> Result<Vec<BoardLabel>> {
        Ok(self.distinct_boards((table, table), [])?.into_iter().map(|(board, [])| board).collect())
    }

    /// With `labels`, each comes after the place of its board among them.
    fn distinct_rows<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        labels: Option<&mut BoardLabels>,
    ) -> Result<Vec<(usize, [String; N])>> {
        if !self.has(table) {
            return Ok(Vec::new());
        }
        let mut reader = self.read(table)?;
        let columns =
            columns.map(|name| reader.required(name)).into_iter().collect::<Result<Vec<_>>>()?;
        let mut labels =
            labels.map(|it| LabelColumns::of(&reader).map(|at| (it, at))).transpose()?;
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        let mut previous: Option<(usize, [String; N])> = None;
        while let Some(row) = reader.next_row()? {
            let place = labels.as_mut().map_or(Ok(0), |(labels, at)| labels.place(*at, row))?;
            let cells = std::array::from_fn::<_, N, _>(|place| row.text(columns[place]));
            if previous.as_ref().is_none_or(|previous| previous.0 != place || previous.1 != cells) {
                let cells = previous.insert((place, cells.map(String::from)));
                if seen.insert(cells.clone()) {
                    found.push(cells.clone());
                }
            }
        }
        Ok(found)
    }
}
