//! The small symmetric matrices of a fit: sums of products of slopes, and their inverses.

/// A pivot below this, once the diagonal is scaled to 1, is only rounding: its column repeats the
/// others.
const SINGULAR: f64 = 1e-12;

/// A square matrix with a row and a column for each parameter.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    rows: Vec<Vec<f64>>,
}

/// The scalar product of two vectors.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Matrix {
    pub fn zero(size: usize) -> Matrix {
        Matrix { rows: vec![vec![0.0; size]; size] }
    }

    /// Adds the outer product of a column with itself.
    pub fn add_square(&mut self, column: &[f64]) {
        for (row, a) in self.rows.iter_mut().zip(column) {
            for (cell, b) in row.iter_mut().zip(column) {
                *cell += a * b;
            }
        }
    }

    pub fn diagonal(&self, index: usize) -> f64 {
        self.rows[index][index]
    }

    pub fn times(&self, column: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|row| dot(row, column)).collect()
    }

    /// The inverse once the diagonal has grown by the share `damping`, or `None` if the matrix is
    /// singular.
    pub fn inverse(&self, damping: f64) -> Option<Matrix> {
        // Parameters may differ by many powers of ten, so the diagonal is first scaled to 1.
        let scale =
            |index| if self.diagonal(index) > 0.0 { self.diagonal(index).sqrt() } else { 1.0 };
        let scales: Vec<f64> = (0..self.rows.len()).map(scale).collect();

        let mut matrix = self.clone();
        matrix.divide_by_scales(&scales);
        for (index, row) in matrix.rows.iter_mut().enumerate() {
            row[index] += damping;
        }
        let mut inverse = matrix.eliminate()?;
        inverse.divide_by_scales(&scales);
        Some(inverse)
    }

    /// Divides each cell by the scales of its row and its column.
    fn divide_by_scales(&mut self, scales: &[f64]) {
        for (row, row_scale) in self.rows.iter_mut().zip(scales) {
            for (cell, column_scale) in row.iter_mut().zip(scales) {
                *cell /= row_scale * column_scale;
            }
        }
    }

    /// The inverse by Gauss-Jordan elimination in place, or `None` if the matrix is singular. A
    /// positive definite matrix needs no exchanges of rows.
    fn eliminate(mut self) -> Option<Matrix> {
        for index in 0..self.rows.len() {
            let pivot = self.diagonal(index);
            if pivot.is_nan() || pivot <= SINGULAR {
                return None;
            }
            self.rows[index][index] = 1.0;
            let pivot_row: Vec<f64> = self.rows[index].iter().map(|cell| cell / pivot).collect();
            for row in &mut self.rows {
                let factor = std::mem::take(&mut row[index]);
                for (cell, pivot_cell) in row.iter_mut().zip(&pivot_row) {
                    *cell -= factor * pivot_cell;
                }
            }
            self.rows[index] = pivot_row;
        }
        Some(self)
    }
}
