//! A board as the rows of a table give it, which is all that figures and comparisons know of one.

use std::fmt;

use knightlab_base::table::{Column, Reader, Row};
use knightlab_base::{Result, text};
use knightlab_graphs::board::Board;
use knightlab_report::TableFolder;
use rustc_hash::FxHashMap;

/// A board with its piece. Whole boards sort as boards do, after the others in the table's order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BoardLabel {
    /// The board, unless the name is that of a shape or a graph.
    pub whole: Option<Board>,
    place: usize,
    pub name: String,
    /// `None` if the table has no such column, and empty for a graph.
    pub piece: Option<String>,
    pub sides: [u32; 3],
    pub squares: usize,
}

impl From<Board> for BoardLabel {
    fn from(board: Board) -> BoardLabel {
        let name = board.to_string();
        let sides = board.sides();
        let squares = board.square_count();
        BoardLabel { whole: Some(board), place: 0, name, piece: None, sides, squares }
    }
}

impl BoardLabel {
    /// Whether its squares can be shown as a map. A graph's vertices are one row, and cannot.
    pub fn has_map(&self) -> bool {
        self.sides[2] == 1 && (self.whole.is_some() || self.sides[1] > 1)
    }

    /// For the names of files: `8x8`, `8x8-zebra`.
    pub fn stem(&self) -> String {
        self.named_piece().map_or(self.name.clone(), |piece| format!("{}-{piece}", self.name))
    }

    fn named_piece(&self) -> Option<&str> {
        self.piece.as_deref().filter(|piece| !piece.is_empty())
    }
}

impl fmt::Display for BoardLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::excerpt(&self.name))?;
        self.named_piece().map_or(Ok(()), |piece| write!(f, " ({})", text::excerpt(piece)))
    }
}

/// The different boards that have been met in some tables. Only the first row of a shape or a graph
/// needs the columns that give its size.
#[derive(Default)]
pub(crate) struct BoardLabels {
    all: Vec<BoardLabel>,
    places: FxHashMap<(String, Option<String>), usize>,
    /// Rows of one board stand together, and reading a name takes longer than the rest of a row.
    latest: usize,
}

/// Where a table has what [`BoardLabels`] reads.
#[derive(Clone, Copy)]
pub(crate) struct LabelColumns {
    board: Column,
    piece: Option<Column>,
}

impl LabelColumns {
    pub fn of(reader: &Reader) -> Result<LabelColumns> {
        Ok(LabelColumns { board: reader.required("board")?, piece: reader.column("piece").ok() })
    }
}

impl BoardLabels {
    /// The distinct cells of some `columns`, each after the place of its board among these labels.
    fn read_distinct<const N: usize>(
        &mut self,
        folder: &TableFolder<'_>,
        table: &str,
        columns: [&str; N],
    ) -> Result<Vec<(usize, [String; N])>> {
        if !folder.has(table) {
            return Ok(Vec::new());
        }
        let label_columns = LabelColumns::of(&folder.read(table)?)?;
        folder.distinct_in_groups(table, columns, |row| self.place(label_columns, row))
    }

    pub fn get(&self, place: usize) -> &BoardLabel {
        &self.all[place]
    }

    /// The place of a row's board, which is added if it is new.
    pub fn place(&mut self, columns: LabelColumns, row: Row<'_>) -> Result<usize> {
        let name = row.text(columns.board);
        let piece = columns.piece.map(|piece| row.text(piece));
        let is_latest = |label: &BoardLabel| label.name == name && label.piece.as_deref() == piece;
        if !self.all.get(self.latest).is_some_and(is_latest) {
            let name = name.to_owned();
            let piece = piece.map(String::from);
            self.latest =
                *self.places.entry((name.clone(), piece.clone())).or_insert(self.all.len());
            if self.latest == self.all.len() {
                let whole = name.parse::<Board>().ok();
                let (sides, squares) = match whole {
                    Some(board) => (board.sides(), board.square_count()),
                    None => size(row)?,
                };
                self.all.push(BoardLabel {
                    whole,
                    place: self.latest,
                    name,
                    piece,
                    sides,
                    squares,
                });
            }
        }
        Ok(self.latest)
    }
}

/// Reading the boards that a folder's tables speak of.
pub(crate) trait FolderBoards {
    /// Like [`TableFolder::distinct`], with a board and its piece before the `columns`. The sizes of
    /// shapes and graphs are those of the table `sized`.
    fn distinct_boards<const N: usize>(
        &self,
        table: &str,
        sized: &str,
        columns: [&str; N],
    ) -> Result<Vec<(BoardLabel, [String; N])>>;

    /// The different boards of a table that gives their sizes.
    fn boards(&self, table: &str) -> Result<Vec<BoardLabel>> {
        Ok(self.distinct_boards(table, table, [])?.into_iter().map(|(board, [])| board).collect())
    }
}

impl FolderBoards for TableFolder<'_> {
    fn distinct_boards<const N: usize>(
        &self,
        table: &str,
        sized: &str,
        columns: [&str; N],
    ) -> Result<Vec<(BoardLabel, [String; N])>> {
        let mut labels = BoardLabels::default();
        if table != sized && self.has(table) {
            labels.read_distinct(self, sized, [])?;
        }
        let found = labels.read_distinct(self, table, columns)?;
        Ok(found.into_iter().map(|(place, cells)| (labels.get(place).clone(), cells)).collect())
    }
}

/// The sides and the squares of a row's board.
fn size(row: Row<'_>) -> Result<([u32; 3], usize)> {
    let table = row.table();
    let side = |name| row.integer::<u32>(table.required(name)?);
    let sides =
        [side("width")?, side("height")?, if table.has("depth") { side("depth")? } else { 1 }];
    let area = sides.iter().fold(1usize, |area, &side| area.saturating_mul(side as usize));
    Ok((sides, table.column("squares").map_or(Ok(area), |squares| row.integer(squares))?))
}
