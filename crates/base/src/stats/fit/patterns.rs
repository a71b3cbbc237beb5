//! Whether the misses of rows with unknown errors form a pattern. Since the errors are unknown, the
//! size of the misses shows nothing.
//!
//! The signs of the misses may change too seldom, as along a wrong curve, or too often, as when odd
//! and even sizes differ. Signs show little in a dozen rows, and nothing of a longer cycle, so F
//! tests also ask whether a bend or a cycle would explain the misses. Bonferroni's bound joins all
//! these tests.
//!
//! A row's *miss* is its measurement less the model's value. A *bend* is a polynomial in an input,
//! and a *cycle* is a level for each remainder of an input.

use super::FittedRow;
use super::matrix::dot;
use super::runs::run_tails;
use crate::stats::distributions::student::f_tail;

/// The shares of the chance of a false alarm. The F tests get little because they assume normal
/// errors of one size, and so they decide only what is plain to see.
const SHARE_OF_FEW_RUNS: f64 = 0.8;
const SHARE_OF_MANY_RUNS: f64 = 0.18;
const SHARE_OF_F_TESTS: f64 = 0.02;

/// The longest cycle that is looked for. Exact laws often depend on a size modulo a small number.
const LONGEST_CYCLE: usize = 8;

/// The most powers of an input that a bend adds to the model.
const MOST_POWERS: usize = 4;

/// A direction is new if more than this share of its length is at right angles to the known ones.
const NEW_SHARE: f64 = 1e-9;

/// The p-value of the `rows`' misses. Each of the `inputs` has a number for each row. A miss within
/// `rounding` has no sign.
pub(super) fn test(rows: &[FittedRow], inputs: &[Vec<f64>], rounding: f64) -> f64 {
    let row_indices: Vec<_> = (0..rows.len()).map(|index| index as f64).collect();
    let axes = if inputs.is_empty() { std::slice::from_ref(&row_indices) } else { inputs };

    let mut of_runs = 1.0f64;
    for axis in axes {
        of_runs = of_runs.min(runs_p_value(rows, axis, rounding) * axes.len() as f64);
    }

    let mut unexplained = Unexplained::new(rows);
    let mut p_values = Vec::new();
    for axis in axes {
        p_values.extend(unexplained.bends(axis));
    }
    // Cycles in the rows' indices catch series that alternate in the table, and inputs that are not
    // whole numbers.
    for axis in inputs.iter().chain([&row_indices]) {
        p_values.extend((2..=LONGEST_CYCLE).filter_map(|length| unexplained.cycle(axis, length)));
    }
    let least = p_values.iter().copied().fold(1.0, f64::min);
    let of_f_tests = least * p_values.len().max(1) as f64 / SHARE_OF_F_TESTS;

    of_runs.min(of_f_tests)
}

/// The p-value of the runs of like signs among the misses, with the rows in the order of one
/// `axis`.
fn runs_p_value(rows: &[FittedRow], axis: &[f64], rounding: f64) -> f64 {
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| axis[a].total_cmp(&axis[b]));
    let misses = order.iter().map(|&row| rows[row].miss).filter(|miss| miss.abs() > rounding);
    let signs: Vec<bool> = misses.map(|miss| miss > 0.0).collect();
    let tails = run_tails(&signs);
    (tails.as_few / SHARE_OF_FEW_RUNS).min(tails.as_many / SHARE_OF_MANY_RUNS)
}

/// The misses, and the directions in which the model's parameters can already move the rows.
struct Unexplained {
    misses: Vec<f64>,
    /// Orthonormal vectors with a number for each row. The first belong to the model, and any
    /// others to the pattern that is being tested.
    directions: Vec<Vec<f64>>,
    /// The number of directions that belong to the model.
    parameters: usize,
}

impl Unexplained {
    fn new(rows: &[FittedRow]) -> Unexplained {
        let misses = rows.iter().map(|row| row.miss).collect();
        let mut unexplained = Unexplained { misses, directions: Vec::new(), parameters: 0 };
        for parameter in 0..rows[0].slopes.len() {
            unexplained.add(rows.iter().map(|row| row.slopes[parameter]).collect());
        }
        unexplained.parameters = unexplained.directions.len();
        unexplained
    }

    /// Adds the part of a `direction` that is at right angles to the known ones, by the
    /// Gram-Schmidt process, and says whether there was any.
    fn add(&mut self, mut direction: Vec<f64>) -> bool {
        let length = dot(&direction, &direction).sqrt();
        // A second pass removes what rounding has left.
        for known in self.directions.iter().chain(&self.directions) {
            let shared = dot(known, &direction);
            for (component, known) in direction.iter_mut().zip(known) {
                *component -= shared * known;
            }
        }
        let length_left = dot(&direction, &direction).sqrt();
        let is_new = length_left > NEW_SHARE * length;
        if is_new {
            self.directions
                .push(direction.into_iter().map(|component| component / length_left).collect());
        }
        is_new
    }

    /// The chance that the pattern's directions would explain so much of random misses, or `None`
    /// if there is nothing to test.
    fn p_value(&self) -> Option<f64> {
        let added = &self.directions[self.parameters..];
        let freedom = self.misses.len().checked_sub(self.directions.len())?;
        if added.is_empty() || freedom == 0 {
            return None;
        }
        let explained: f64 =
            added.iter().map(|direction| dot(direction, &self.misses).powi(2)).sum();
        let share = (explained / dot(&self.misses, &self.misses)).min(1.0);
        Some(f_tail(share, added.len() as f64, freedom as f64))
    }

    /// A p-value for each further power of an input.
    fn bends(&mut self, axis: &[f64]) -> Vec<f64> {
        let low = axis.iter().copied().fold(f64::INFINITY, f64::min);
        let high = axis.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let scaled = |x: f64| if low < high { (2.0 * x - low - high) / (high - low) } else { 0.0 };
        let mut p_values = Vec::new();
        let mut power = vec![1.0; axis.len()];
        for _ in 0..self.parameters + MOST_POWERS {
            if p_values.len() < MOST_POWERS
                && self.add(power.clone())
                && let Some(p_value) = self.p_value()
            {
                p_values.push(p_value);
            }
            for (value, &x) in power.iter_mut().zip(axis) {
                *value *= scaled(x);
            }
        }
        self.directions.truncate(self.parameters);
        p_values
    }

    /// The p-value of the pattern in which each remainder of an input, modulo `length`, has its own
    /// level.
    fn cycle(&mut self, axis: &[f64], length: usize) -> Option<f64> {
        for remainder in 0..length {
            let has_remainder =
                |x: &f64| f64::from(x.rem_euclid(length as f64) == remainder as f64);
            self.add(axis.iter().map(has_remainder).collect());
        }
        let p_value = self.p_value();
        self.directions.truncate(self.parameters);
        p_value
    }
}
