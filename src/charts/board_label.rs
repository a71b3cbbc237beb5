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
    /// The whole board, or `None` if the name is that of a shape with holes or of a graph.
    pub whole: Option<Board>,
    /// The index among the [`BoardLabels`] that this was read into.
    index: usize,
    pub name: String,
    /// `None` if the table has no such column, and empty for a graph.
    pub piece: Option<String>,
    /// The width, height and depth.
    pub sides: [u32; 3],
    pub squares: usize,
    /// If it is a random board, its name without its number, which the others of its family share.
    pub family: Option<String>,
}

impl From<Board> for BoardLabel {
    fn from(board: Board) -> BoardLabel {
        let name = board.to_string();
        let sides = board.sides();
        let squares = board.square_count();
        BoardLabel { whole: Some(board), index: 0, name, piece: None, sides, squares, family: None }
    }
}

impl BoardLabel {
    /// Whether the squares can be shown as a heat map. A graph's vertices are one row, and cannot.
    pub fn can_be_heat_map(&self) -> bool {
        let [_, height, depth] = self.sides;
        depth == 1 && (self.whole.is_some() || height > 1)
    }

    /// The board's part of a file's name, such as `8x8` or `8x8-zebra`.
    pub fn stem(&self) -> String {
        match self.named_piece() {
            Some(piece) => format!("{}-{piece}", self.name),
            None => self.name.clone(),
        }
    }

    /// The piece, or `None` for a graph and in a table that names no pieces.
    fn named_piece(&self) -> Option<&str> {
        self.piece.as_deref().filter(|piece| !piece.is_empty())
    }
}

impl fmt::Display for BoardLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::excerpt(&self.name))?;
        if let Some(piece) = self.named_piece() {
            write!(f, " ({})", text::excerpt(piece))?;
        }
        Ok(())
    }
}

/// The different boards that have been met in some tables. Only the first row of a shape or a graph
/// needs the columns that give its size.
#[derive(Default)]
pub(crate) struct BoardLabels {
    all: Vec<BoardLabel>,
    /// The index in `all` for each name and piece.
    indices: FxHashMap<(String, Option<String>), usize>,
    /// The index of the last row's board. Rows of one board stand together, so trying it first
    /// saves most lookups.
    latest_index: usize,
}

/// The columns that name a row's board and its piece.
#[derive(Clone, Copy)]
pub(crate) struct LabelColumns {
    board: Column,
    piece: Option<Column>,
}

impl LabelColumns {
    pub fn of(reader: &Reader) -> Result<LabelColumns> {
        Ok(LabelColumns { board: reader.required("board")?, piece: reader.optional("piece") })
    }
}

impl BoardLabels {
    /// The distinct cells of some `columns`, each with the index of its board among these labels.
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
        folder.distinct_in_groups(table, columns, |row| self.index_of(label_columns, row))
    }

    pub fn get(&self, index: usize) -> &BoardLabel {
        &self.all[index]
    }

    /// The index of a row's board, which is added if it is new.
    pub fn index_of(&mut self, columns: LabelColumns, row: Row<'_>) -> Result<usize> {
        let name = row.text(columns.board);
        let piece = columns.piece.map(|piece| row.text(piece));
        let is_latest = |label: &BoardLabel| label.name == name && label.piece.as_deref() == piece;
        if self.all.get(self.latest_index).is_some_and(is_latest) {
            return Ok(self.latest_index);
        }

        let name = name.to_owned();
        let piece = piece.map(String::from);
        let index = *self.indices.entry((name.clone(), piece.clone())).or_insert(self.all.len());
        self.latest_index = index;
        if index == self.all.len() {
            let whole = name.parse::<Board>().ok();
            let (sides, squares) = match whole {
                Some(board) => (board.sides(), board.square_count()),
                None => read_size(row)?,
            };
            let is_instance =
                row.table().optional("instance").is_some_and(|column| !row.text(column).is_empty());
            let family =
                name.rsplit_once('#').filter(|_| is_instance).map(|(family, _)| family.into());
            self.all.push(BoardLabel { whole, index, name, piece, sides, squares, family });
        }
        Ok(index)
    }
}

/// Reads the boards that a folder's tables name.
pub(crate) trait FolderBoards {
    /// The different values that a board, its piece and the `columns` take together in a `table`.
    /// The sizes of shapes and graphs come from the table `size_table`.
    fn distinct_boards<const N: usize>(
        &self,
        table: &str,
        size_table: &str,
        columns: [&str; N],
    ) -> Result<Vec<(BoardLabel, [String; N])>>;

    /// The different boards of a table that gives their sizes.
    fn boards(&self, table: &str) -> Result<Vec<BoardLabel>> {
        self.boards_sized_by(table, table)
    }

    /// The different boards of a `table`. The sizes of shapes and graphs come from `size_table`.
    fn boards_sized_by(&self, table: &str, size_table: &str) -> Result<Vec<BoardLabel>> {
        let no_other_columns = [];
        let boards = self.distinct_boards(table, size_table, no_other_columns)?;
        Ok(boards.into_iter().map(|(board, _)| board).collect())
    }
}

impl FolderBoards for TableFolder<'_> {
    fn distinct_boards<const N: usize>(
        &self,
        table: &str,
        size_table: &str,
        columns: [&str; N],
    ) -> Result<Vec<(BoardLabel, [String; N])>> {
        let mut labels = BoardLabels::default();
        if table != size_table && self.has(table) {
            labels.read_distinct(self, size_table, [])?;
        }
        let distinct_cells = labels.read_distinct(self, table, columns)?;
        Ok(distinct_cells
            .into_iter()
            .map(|(index, cells)| (labels.get(index).clone(), cells))
            .collect())
    }
}

/// The sides and the number of squares of a row's board.
fn read_size(row: Row<'_>) -> Result<([u32; 3], usize)> {
    let table = row.table();
    let side = |name| row.integer::<u32>(table.required(name)?);
    let width = side("width")?;
    let height = side("height")?;
    let depth = if table.has("depth") { side("depth")? } else { 1 };
    let squares = match table.column("squares") {
        Ok(column) => row.integer(column)?,
        Err(_) => (width as usize).saturating_mul(height as usize).saturating_mul(depth as usize),
    };
    Ok(([width, height, depth], squares))
}
