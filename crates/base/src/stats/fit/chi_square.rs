//! Whether the misses of rows with known errors are more than chance: Pearson's test.
//!
//! It needs several events in each row, since one event where a hundredth was expected would alone
//! condemn a right model. Rows that expect fewer are pooled with their neighbours, and are also
//! tested one by one, so that pooling cannot hide an event that the model rules out.
//!
//! A row's *miss* is its measurement less the model's value.

use libm::exp;

use super::matrix::{Matrix, dot};
use super::{FittedRow, Measurement};
use crate::stats::distributions::chi_square::chi_square_tail;

/// A count is taken as normal from this variance up. Its variance is about the number of times that
/// its rarer outcome is expected.
const ENOUGH_EVENTS: f64 = 5.0;

/// The outcome of Pearson's test.
pub(super) struct ChiSquareTest {
    /// The statistic over its degrees of freedom, which is about 1 if the model is right.
    pub scatter: f64,
    pub freedom: usize,
    pub p_value: f64,
}

/// Some neighbouring rows, added up as counts.
#[derive(Clone, Default)]
struct RowPool {
    miss: f64,
    /// The variance of the miss if trials are independent.
    nominal_variance: f64,
    /// The true variance of the miss.
    variance: f64,
    slopes: Vec<f64>,
}

impl RowPool {
    fn add(&mut self, row: &FittedRow) {
        let events = expected_events(row);
        let deviation = events.sqrt();
        self.miss += row.miss * deviation;
        self.nominal_variance += events;
        self.variance += events * row.observation.inflation;
        self.slopes.resize(row.slopes.len(), 0.0);
        for (sum, slope) in self.slopes.iter_mut().zip(&row.slopes) {
            *sum += slope * deviation;
        }
    }
}

/// The variance of a row's count. A row that is not a count needs no pooling, and so has enough.
fn expected_events(row: &FittedRow) -> f64 {
    match row.observation.measurement {
        count @ Measurement::Count { trials, .. } => (trials * count.error(row.fitted)).powi(2),
        _ => ENOUGH_EVENTS,
    }
}

/// Joins neighbouring rows until each pool expects enough events.
fn pools(rows: &[FittedRow]) -> Vec<RowPool> {
    let mut events_left: f64 = rows.iter().map(expected_events).sum();
    let mut pools = Vec::new();
    let mut pool = RowPool::default();
    for row in rows {
        pool.add(row);
        events_left -= expected_events(row);
        // The last rows join the pool before them if they are too few for one of their own.
        if pool.nominal_variance >= ENOUGH_EVENTS && events_left >= ENOUGH_EVENTS {
            pools.push(std::mem::take(&mut pool));
        }
    }
    pools.push(pool);
    pools
}

/// Tests the `rows`, of which there must be more than there are parameters. `covariance` is that of
/// the parameters.
pub(super) fn test(rows: &[FittedRow], covariance: &Matrix) -> ChiSquareTest {
    let pools = pools(rows);
    let statistic: f64 = pools.iter().map(|pool| pool.miss * pool.miss / pool.variance).sum();
    // Fitting takes a whole degree of freedom for each parameter only if no rows are pooled.
    let freedom_used = if pools.len() == rows.len() {
        rows[0].slopes.len()
    } else {
        freedom_taken(&pools, covariance)
    };
    let freedom = pools.len().saturating_sub(freedom_used).max(1);

    let of_pools = chi_square_tail(statistic, freedom);
    let p_value = match sparse_rows_p_value(rows) {
        // Bonferroni's bound joins the two tests.
        Some(of_rows) => (2.0 * of_pools.min(of_rows)).min(1.0),
        None => of_pools,
    };
    ChiSquareTest { scatter: statistic / freedom as f64, freedom, p_value }
}

/// The degrees of freedom that fitting takes from the `pools`: their leverages, added and rounded
/// down.
fn freedom_taken(pools: &[RowPool], covariance: &Matrix) -> usize {
    // A sum that should be whole must not lose a degree by falling just short.
    const SLACK: f64 = 1e-3;
    let leverage = |pool: &RowPool| {
        (dot(&pool.slopes, &covariance.times(&pool.slopes)) / pool.nominal_variance).min(1.0)
    };
    (pools.iter().map(leverage).sum::<f64>() + SLACK).floor() as usize
}

/// A bound on the chance that any row that expects few events is as surprising as the most
/// surprising one, or `None` if there is no such row. It is Chernoff's bound on each tail of each.
fn sparse_rows_p_value(rows: &[FittedRow]) -> Option<f64> {
    let sparse: Vec<_> = rows.iter().filter(|row| expected_events(row) < ENOUGH_EVENTS).collect();
    let deviances = sparse.iter().map(|row| {
        row.observation.measurement.deviance(row.fitted).unwrap_or(0.0) / row.observation.inflation
    });
    let largest = deviances.reduce(f64::max)?;
    Some(2.0 * sparse.len() as f64 * exp(-largest / 2.0))
}
