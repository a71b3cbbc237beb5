//! A grid of square cells over a drawing, so that only segments that pass close by are compared.

use super::geometry::{Point, Segment};

pub(super) struct CellGrid {
    /// A cell's side is 2 to this power. It holds its left and bottom sides.
    shift: u32,
    /// The bottom left cell's column and row.
    first: Point,
    columns: usize,
    rows: usize,
}

impl CellGrid {
    /// The finest grid over `points` that has at most `most_cells`, or 4 if that is more.
    pub fn over(points: &[Point], most_cells: usize) -> CellGrid {
        let corner = |pick: fn(i32, i32) -> i32| {
            let further = |a: Point, b: Point| Point::new(pick(a.x, b.x), pick(a.y, b.y));
            points.iter().copied().reduce(further).unwrap_or_default()
        };
        let low = corner(i32::min);
        let high = corner(i32::max);
        let with_shift = |shift: u32| CellGrid {
            shift,
            first: Point::new(low.x >> shift, low.y >> shift),
            columns: ((high.x >> shift) - (low.x >> shift)) as usize + 1,
            rows: ((high.y >> shift) - (low.y >> shift)) as usize + 1,
        };
        let fits = |grid: &CellGrid| grid.columns.saturating_mul(grid.rows) <= most_cells;
        (0..30).map(with_shift).find(fits).unwrap_or_else(|| with_shift(30))
    }

    pub fn cell_count(&self) -> usize {
        self.columns * self.rows
    }

    pub fn cell_of(&self, point: Point) -> u32 {
        self.cell(point.x >> self.shift, point.y >> self.shift)
    }

    fn cell(&self, column: i32, row: i32) -> u32 {
        (row - self.first.y) as u32 * self.columns as u32 + (column - self.first.x) as u32
    }

    /// Every cell that holds a point of `segment`, and perhaps a few that it only brushes.
    pub fn cells_along(&self, Segment(a, b): Segment) -> impl Iterator<Item = u32> {
        let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
        let x_at = move |y: i32| {
            let scaled = i64::from(y - low.y) * i64::from(high.x - low.x);
            low.x + scaled.div_euclid(i64::from(high.y - low.y)) as i32
        };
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
