//! Choosing what "against size" means for a table that has a row for each rectangle.

use knightlab_base::Result;
use knightlab_report::TableFolder;
use knightlab_report::chart::Chart;
use rustc_hash::FxHashSet;

use crate::charts::BoardLabel;

/// This many square boards are enough to stand for all the boards of a table.
const ENOUGH_SQUARE_BOARDS: usize = 5;

/// The shapes of a table's boards.
pub(crate) struct Sizes {
    table: &'static str,
    board_count: usize,
    square_board_count: usize,
    /// How many widths there are from the least to the greatest, whether or not each is used.
    width_span: u64,
    /// The same for the heights.
    height_span: u64,
}

impl Sizes {
    /// Reads the columns `width` and `height`.
    pub fn of(folder: &TableFolder<'_>, table: &'static str) -> Result<Sizes> {
        let mut reader = folder.read(table)?;
        let width = reader.required("width")?;
        let height = reader.required("height")?;
        let mut boards: FxHashSet<[u32; 2]> = FxHashSet::default();
        while let Some(row) = reader.next_row()? {
            boards.insert([row.integer(width)?, row.integer(height)?]);
        }
        Ok(Sizes::new(table, &boards))
    }

    /// The sizes of a table whose `boards` have been read already.
    pub fn of_boards(table: &'static str, boards: &[BoardLabel]) -> Sizes {
        Sizes::new(table, &boards.iter().map(|board| [board.sides[0], board.sides[1]]).collect())
    }

    fn new(table: &'static str, boards: &FxHashSet<[u32; 2]>) -> Sizes {
        let span = |axis: usize| {
            let sides = boards.iter().map(|board| u64::from(board[axis]));
            match (sides.clone().min(), sides.max()) {
                (Some(least), Some(most)) => most - least + 1,
                _ => 0,
            }
        };
        Sizes {
            table,
            board_count: boards.len(),
            square_board_count: boards.iter().filter(|[width, height]| width == height).count(),
            width_span: span(0),
            height_span: span(1),
        }
    }

    /// Whether the square boards are enough to stand for all.
    fn squares_stand_for_all(&self) -> bool {
        self.square_board_count == self.board_count
            || self.square_board_count >= ENOUGH_SQUARE_BOARDS
    }

    /// A chart without a y yet. Its x is the one side that varies, or else the area.
    pub fn chart(&self, y_label: &str) -> Chart {
        let line = |x: &str, label: &str| Chart::line(self.table, x).labels(label, y_label);
        if self.squares_stand_for_all() {
            line("width", "Board side").filter("width == height")
        } else if self.height_span == 1 {
            line("width", "Width")
        } else if self.width_span == 1 {
            line("height", "Height")
        } else {
            Chart::scatter(self.table, "width * height").labels("Squares", y_label)
        }
    }

    /// The end of the caption of a [`Sizes::chart`].
    pub fn scope(&self) -> &'static str {
        if self.squares_stand_for_all() { ", on the square boards" } else { "" }
    }

    /// Whether a heat map over width and height would be mostly filled.
    pub fn suit_a_heat_map(&self) -> bool {
        let cells = self.width_span.saturating_mul(self.height_span);
        self.width_span.min(self.height_span) >= 2 && 2 * self.board_count as u64 >= cells
    }
}
