//! What a kind of experiment tells the publisher: its tables, its default figures, its figure types.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::chart::{Chart, Diagram};
use crate::error::Result;
use crate::format::keys::Keys;
use crate::format::table::{Column, Reader};

/// A kind's tables, its default figures, and the figure types that it adds.
///
/// ```text
/// gallery: Gallery { tables: &[("diagonal", COLUMNS)], figures, ..Gallery::EMPTY }
///
/// fn figures(_: &Folder<'_>) -> Result<Vec<Figure>> {
///     let chart = Chart::line("diagonal", "n").y("bfs").labels("Board side", "Moves");
///     Ok(vec![Figure::chart("moves", "The fewest moves between opposite corners.", chart)])
/// }
/// ```
pub(crate) struct Gallery {
    /// Each table's name without `.csv`, and every column that it may have; the main table first.
    /// Blocks are checked against these before anything is computed.
    pub tables: &'static [(&'static str, &'static [&'static str])],
    /// The default figures. A chart whose table is absent, or that has no rows to show, is left out.
    /// All the charts of one table are drawn in a single pass over it.
    pub figures: fn(&Folder<'_>) -> Result<Vec<Figure>>,
    /// The values of `type` that this kind adds to `[[figure]]`.
    pub types: &'static [FigureType],
    /// Series, such as the named heuristics, whose style is the same in every experiment.
    pub series: &'static [&'static str],
    /// Columns whose cells are names although they are digits, and so are typeset as they stand.
    pub names: &'static [&'static str],
}

impl Gallery {
    /// For `..Gallery::EMPTY`.
    pub const EMPTY: Gallery =
        Gallery { tables: &[], figures: |_| Ok(Vec::new()), types: &[], series: &[], names: &[] };
}

/// A type of `[[figure]]` that one kind of experiment adds.
pub(crate) struct FigureType {
    /// As in `type = "tour"`.
    pub name: &'static str,
    /// Its own keys, beside those of every figure: name, type, title, caption, size, formats and so on.
    pub keys: &'static [&'static str],
    /// Checks the block's own keys, before anything is computed.
    pub parse: fn(&Keys) -> Result<Draw>,
}

/// Draws a checked block from the folder's tables.
pub(crate) type Draw = Box<dyn Fn(&Folder<'_>) -> Result<Diagram> + Send + Sync>;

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
pub(crate) struct Folder<'a> {
    pub(super) path: &'a Path,
    pub(super) tables: &'a [String],
    pub(super) gallery: &'a Gallery,
}

impl Folder<'_> {
    /// Whether the experiment wrote this table.
    pub fn has(&self, table: &str) -> bool {
        self.names().any(|name| name == table)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().filter_map(|file| file.strip_suffix(".csv"))
    }

    /// Opens a table with whatever columns it has.
    pub(super) fn read(&self, table: &str) -> Result<Reader> {
        let schema = self.gallery.tables.iter().find(|(name, _)| *name == table);
        Reader::open(&self.file(table), schema.map_or(&[], |(_, columns)| columns))
    }

    fn file(&self, table: &str) -> PathBuf {
        self.path.join(format!("{table}.csv"))
    }

    /// Opens a table that must have all of the `columns`.
    pub fn open<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
    ) -> Result<(Reader, [Column; N])> {
        Reader::with_columns(&self.file(table), columns)
    }

    /// The different values that the `columns` take together, in the table's order; none if the
    /// table is absent.
    pub fn distinct<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
    ) -> Result<Vec<[String; N]>> {
        if !self.has(table) {
            return Ok(Vec::new());
        }
        let (mut reader, columns) = self.open(table, columns)?;
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        let mut previous: Option<[String; N]> = None;
        while let Some(row) = reader.next_row()? {
            let cells = columns.map(|column| row.text(column));
            if previous.as_ref().is_none_or(|previous| *previous != cells) {
                let cells = previous.insert(cells.map(String::from));
                if seen.insert(cells.clone()) {
                    found.push(cells.clone());
                }
            }
        }
        Ok(found)
    }
}
