//! A grid of square cells over a drawing, so that only segments that pass close by are compared.

use super::geometry::{DrawingPoint, LineSegment};

/// With cells of side 2 to this power, at most four cover any drawing.
const COARSEST_SHIFT: u32 = 30;

/// A rectangle of cells, which are numbered row by row from the bottom left.
pub(super) struct CellGrid {
    /// A cell's side is 2 to this power. A cell includes its left and bottom sides.
    shift: u32,
    /// The bottom left cell's column and row.
    first: DrawingPoint,
    columns: usize,
    rows: usize,
}

impl CellGrid {
    /// The finest grid over `points` that has at most `most_cells`, or 4 if that is more.
    pub fn over(points: &[DrawingPoint], most_cells: usize) -> CellGrid {
        let mut low = points.first().copied().unwrap_or_default();
        let mut high = low;
        for point in points {
            low = DrawingPoint::new(low.x.min(point.x), low.y.min(point.y));
            high = DrawingPoint::new(high.x.max(point.x), high.y.max(point.y));
        }

        let with_shift = |shift: u32| CellGrid {
            shift,
            first: DrawingPoint::new(low.x >> shift, low.y >> shift),
            columns: ((high.x >> shift) - (low.x >> shift)) as usize + 1,
            rows: ((high.y >> shift) - (low.y >> shift)) as usize + 1,
        };
        let fits = |grid: &CellGrid| grid.columns.saturating_mul(grid.rows) <= most_cells;
        (0..COARSEST_SHIFT).map(with_shift).find(fits).unwrap_or_else(|| with_shift(COARSEST_SHIFT))
    }

    pub fn cell_count(&self) -> usize {
        self.columns * self.rows
    }

    /// The number of the cell that holds `point`.
    pub fn cell_of(&self, point: DrawingPoint) -> u32 {
        self.cell(point.x >> self.shift, point.y >> self.shift)
    }

    fn cell(&self, column: i32, row: i32) -> u32 {
        (row - self.first.y) as u32 * self.columns as u32 + (column - self.first.x) as u32
    }

    /// Every cell that holds a point of `segment`, and perhaps a few that it only passes close to.
    pub fn cells_along(&self, segment: LineSegment) -> impl Iterator<Item = u32> {
        let LineSegment { start, end } = segment;
        let (low, high) = if start.y <= end.y { (start, end) } else { (end, start) };
        let x_at = move |y: i32| {
            let scaled = i64::from(y - low.y) * i64::from(high.x - low.x);
            low.x + scaled.div_euclid(i64::from(high.y - low.y)) as i32
        };

        // Going upwards, the segment enters each row of cells at the x where it left the last.
        let top_row = high.y >> self.shift;
        let mut entry = low.x;
        (low.y >> self.shift..top_row + 1).flat_map(move |row| {
            let exit = if row == top_row { high.x } else { x_at((row + 1) << self.shift) };
            let left = entry.min(exit) >> self.shift;
            let right = entry.max(exit) >> self.shift;
            entry = exit;
            self.cell(left, row)..self.cell(right, row) + 1
        })
    }
}
