//! The small symmetric matrices of a fit: sums of products of slopes, and their inverses.

/// Below this, what is left of a unit diagonal is rounding: a column repeats the others.
const SINGULAR: f64 = 1e-12;

#[derive(Clone, Debug)]
pub(super) struct Matrix(Vec<Vec<f64>>);

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Matrix {
    pub fn zero(size: usize) -> Matrix {
        Matrix(vec![vec![0.0; size]; size])
    }

    /// Adds the product of a column with itself.
    pub fn add_square(&mut self, column: &[f64]) {
        for (row, a) in self.0.iter_mut().zip(column) {
            for (cell, b) in row.iter_mut().zip(column) {
                *cell += a * b;
            }
        }
    }

    pub fn diagonal(&self, place: usize) -> f64 {
        self.0[place][place]
    }

    pub fn times(&self, column: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, column)).collect()
    }

    /// The inverse once the diagonal has grown by a share `damping`, unless there is none. Rows are
    /// first brought to one scale, since parameters may differ by many powers of ten.
    pub fn inverse(&self, damping: f64) -> Option<Matrix> {
        let size = self.0.len();
        let scale = |at| if self.diagonal(at) > 0.0 { self.diagonal(at).sqrt() } else { 1.0 };
        let rescaled = |Matrix(mut rows): Matrix| {
            for (down, row) in rows.iter_mut().enumerate() {
                for (at, cell) in row.iter_mut().enumerate() {
                    *cell /= scale(down) * scale(at);
                }
            }
            rows
        };
        let mut rows = rescaled(self.clone());
        for at in 0..size {
            rows[at][at] += damping;
        }
        // Gauss and Jordan's method, in place. A positive definite matrix needs no exchanges.
        for at in 0..size {
            let pivot = Some(rows[at][at]).filter(|&pivot| pivot > SINGULAR)?;
            rows[at][at] = 1.0;
            let own: Vec<_> = rows[at].iter().map(|cell| cell / pivot).collect();
            for row in &mut rows {
                let factor = std::mem::take(&mut row[at]);
                for (cell, own) in row.iter_mut().zip(&own) {
                    *cell -= factor * own;
                }
            }
            rows[at] = own;
        }
        Some(Matrix(rescaled(Matrix(rows))))
    }
}
