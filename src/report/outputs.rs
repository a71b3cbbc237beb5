//! What a kind of experiment puts out: its tables, its default figures, its figure types.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Catalog;
use crate::chart::{Chart, Diagram};
use crate::error::Result;
use crate::format::board::BoardFiles;
use crate::format::keys::Keys;
use crate::format::table::{
    BoardLabel, BoardLabels, FromCell, LabelColumns, Reader, RowType, Schema, path_of,
};
use crate::stats::Confidence;

/// A kind's tables, its default figures, and the figure types that it adds.
pub(crate) struct Outputs {
    /// Every table that it may write, the main one first.
    /// Blocks are checked against these before anything is computed.
    pub tables: &'static [Schema],
    /// The default figures. A chart whose table is absent, or that has no rows to show, is left out.
    /// All the charts of one table are drawn in a single pass over it.
    pub figures: fn(&TableFolder<'_>) -> Result<Vec<Figure>>,
    /// The values of `type` that this kind adds to `[[figure]]`.
    pub types: &'static [FigureType],
    /// Series, such as the named heuristics, whose style is the same in every experiment.
    pub series: &'static [&'static str],
    /// Columns whose cells are names although they are digits, and so are typeset as they stand.
    pub names: &'static [&'static str],
}

impl Outputs {
    /// For `..Outputs::EMPTY`.
    pub const EMPTY: Outputs =
        Outputs { tables: &[], figures: |_| Ok(Vec::new()), types: &[], series: &[], names: &[] };
}

/// A type of `[[figure]]` that one kind of experiment adds.
pub(crate) struct FigureType {
    /// As in `type = "tour"`.
    pub name: &'static str,
    /// Its own keys, beside those of every figure: name, type, title, caption, size, formats and so on.
    pub keys: &'static [&'static str],
    /// Checks the block's own keys, before anything is computed.
    pub parse: fn(&Keys, &BoardFiles<'_>) -> Result<DrawFigure>,
}

/// Draws a checked block from the folder's tables.
pub(crate) type DrawFigure = Box<dyn Fn(&TableFolder<'_>) -> Result<Diagram> + Send + Sync>;

/// A figure with its name.
pub(crate) struct Figure {
    pub(super) name: String,
    pub(super) caption: String,
    pub(super) content: Content,
}

pub(super) enum Content {
    Chart(Box<Chart>),
    Diagram(Diagram),
}

impl Figure {
    /// `name` is the stem of its files, and is made safe and unique, so it may hold a board or a
    /// user's name for a heuristic. The report shows the `caption` under it.
    pub fn chart(name: impl Into<String>, caption: impl Into<String>, chart: Chart) -> Figure {
        let content = Content::Chart(Box::new(chart));
        Figure { name: name.into(), caption: caption.into(), content }
    }

    /// Like [`Figure::chart`].
    pub fn diagram(name: impl Into<String>, caption: impl Into<String>, drawn: Diagram) -> Figure {
        let content = Content::Diagram(drawn);
        Figure { name: name.into(), caption: caption.into(), content }
    }
}

/// The tables of a result folder, by their names without `.csv`.
pub(crate) struct TableFolder<'a> {
    pub(super) path: &'a Path,
    pub(super) tables: &'a [String],
    pub(super) catalog: &'a Catalog,
}

impl TableFolder<'_> {
    /// Whether the experiment wrote this table.
    pub fn has(&self, table: &str) -> bool {
        self.names().any(|name| name == table)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().filter_map(|file| file.strip_suffix(".csv"))
    }

    /// Opens a table with whatever columns it has.
    pub(super) fn read(&self, table: &str) -> Result<Reader> {
        let schema = self.catalog.outputs.tables.iter().find(|schema| schema.table == table);
        Reader::open(&path_of(self.path, table), schema.map_or(&[], |schema| schema.columns))
    }

    /// The level of a table's intervals, which has a column only if the experiment chose it.
    pub fn confidence(&self, table: &str) -> Result<Confidence> {
        let mut reader = self.read(table)?;
        let Ok(column) = reader.column("confidence") else { return Ok(Confidence::USUAL) };
        reader.next_row()?.map_or(Ok(Confidence::USUAL), |row| FromCell::read(row, column))
    }

    /// Opens the table of a row type.
    pub fn open<R: RowType>(&self) -> Result<(Reader, R::Fields)> {
        R::open(self.path)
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
