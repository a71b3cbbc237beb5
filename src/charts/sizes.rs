//! Choosing what "against size" means for a table that has a row for each rectangle.

use knightlab_base::Result;
use knightlab_report::TableFolder;
use knightlab_report::chart::Chart;
use rustc_hash::FxHashSet;

use crate::charts::BoardLabel;

/// So many square boards are enough to stand for all the boards of a table.
const ENOUGH_SQUARE_BOARDS: usize = 5;
/// The shapes of a table's boards.
pub(crate) struct Sizes {
    table: &'static str,
    boards: usize,
    square_boards: usize,
    /// How many widths there are from the least to the greatest, whether or not each is used.
    widths: u64,
    /// The same for the heights.
    heights: u64,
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
            boards: boards.len(),
            square_boards: boards.iter().filter(|[width, height]| width == height).count(),
            widths: span(0),
            heights: span(1),
        }
    }

    /// Whether the square boards are enough to stand for all.
    fn by_side(&self) -> bool {
        self.square_boards == self.boards || self.square_boards >= ENOUGH_SQUARE_BOARDS
    }

    /// A chart with nothing on it yet: against the one side that varies, or else against area.
    pub fn chart(&self, y_label: &str) -> Chart {
        let line = |x: &str, label: &str| Chart::line(self.table, x).labels(label, y_label);
        if self.by_side() {
            line("width", "Board side").filter("width == height")
        } else if self.heights == 1 {
            line("width", "Width")
        } else if self.widths == 1 {
            line("height", "Height")
        } else {
            Chart::scatter(self.table, "width * height").labels("Squares", y_label)
        }
    }

    /// The end of the caption of a [`Sizes::chart`].
    pub fn scope(&self) -> &'static str {
        if self.by_side() { ", on the square boards" } else { "" }
    }

    /// Whether a heat map over width and height would be mostly filled.
    pub fn fill_a_plane(&self) -> bool {
        let cells = self.widths.saturating_mul(self.heights);
        self.widths.min(self.heights) >= 2 && 2 * self.boards as u64 >= cells
    }
}
