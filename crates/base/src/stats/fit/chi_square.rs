//! Whether the misses of rows with known errors are more than chance: Pearson's test.
//!
//! It needs several events in each row, since one event where a hundredth was expected would alone
//! condemn a right model. Rows that expect fewer are pooled with their neighbours, and are also tested
//! one by one, so that pooling cannot hide an event that the model rules out.

use libm::{exp, lgamma, log};

use super::matrix::{Matrix, dot};
use super::{FittedRow, Measurement};

/// The variance of a count, which is about its rarer outcome, from which it is taken as normal.
const ENOUGH_EVENTS: f64 = 5.0;

/// Pearson's statistic, and how likely it is.
pub(super) struct ChiSquareTest {
    /// The statistic over its degrees of freedom, which is about 1 if the model is right.
    pub scatter: f64,
    pub freedom: usize,
    pub p_value: f64,
}

/// Some neighbouring rows, added up as counts.
#[derive(Clone, Default)]
struct Pool {
    miss: f64,
    /// The variance of the miss if trials are independent, and its true one.
    nominal_variance: f64,
    variance: f64,
    slopes: Vec<f64>,
}

impl Pool {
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

/// A row that is not a count needs no pooling.
fn expected_events(row: &FittedRow) -> f64 {
    match row.observation.measurement {
        count @ Measurement::Count { trials, .. } => (trials * count.error(row.fitted)).powi(2),
        _ => ENOUGH_EVENTS,
    }
}

fn pools(rows: &[FittedRow]) -> Vec<Pool> {
    let mut left: f64 = rows.iter().map(expected_events).sum();
    let mut pools = Vec::new();
    let mut pool = Pool::default();
    for row in rows {
        pool.add(row);
        left -= expected_events(row);
        // The last rows join the pool before them if they are too few for one of their own.
        if pool.nominal_variance >= ENOUGH_EVENTS && left >= ENOUGH_EVENTS {
            pools.push(std::mem::take(&mut pool));
        }
    }
    pools.push(pool);
    pools
}

/// There must be more `rows` than parameters, whose `covariance` is the inverse of the information.
pub(super) fn test(rows: &[FittedRow], covariance: &Matrix) -> ChiSquareTest {
    let pools = pools(rows);
    let statistic: f64 = pools.iter().map(|pool| pool.miss * pool.miss / pool.variance).sum();
    // Fitting takes a whole degree of freedom for each parameter only if no rows are pooled.
    let leverage = |pool: &Pool| {
        (dot(&pool.slopes, &covariance.times(&pool.slopes)) / pool.nominal_variance).min(1.0)
    };
    let taken = (pools.iter().map(leverage).sum::<f64>() + 1e-3).floor() as usize;
    let taken = if pools.len() == rows.len() { rows[0].slopes.len() } else { taken };
    let freedom = pools.len().saturating_sub(taken).max(1);
    let of_pools = chi_square_tail(statistic, freedom);

    let sparse: Vec<_> = rows.iter().filter(|row| expected_events(row) < ENOUGH_EVENTS).collect();
    let surprise = |row: &&FittedRow| {
        row.observation.measurement.deviance(row.fitted).unwrap_or(0.0) / row.observation.inflation
    };
    let p_value = match sparse.iter().map(surprise).reduce(f64::max) {
        None => of_pools,
        // Chernoff's bound on each tail of each such row, and then Bonferroni's on the two tests.
        Some(deviance) => {
            let of_rows = 2.0 * sparse.len() as f64 * exp(-deviance / 2.0);
            (2.0 * of_pools.min(of_rows)).min(1.0)
        }
    };
    ChiSquareTest { scatter: statistic / freedom as f64, freedom, p_value }
}

/// The chance that a chi-square variable with this `freedom` exceeds `statistic`.
fn chi_square_tail(statistic: f64, freedom: usize) -> f64 {
    if statistic <= 0.0 {
        return 1.0;
    }
    // For whole degrees of freedom the tail is a finite sum, with a normal tail if they are odd.
    let half = statistic / 2.0;
    let is_odd = freedom % 2 == 1;
    let term = |index: usize| {
        let power = index as f64 + if is_odd { 0.5 } else { 0.0 };
        exp(power * log(half) - half - lgamma(power + 1.0))
    };
    let rest = if is_odd { libm::erfc(half.sqrt()) } else { 0.0 };
    ((0..freedom / 2).map(term).sum::<f64>() + rest).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_five_percent_points_are_those_of_the_tables() {
        for (freedom, point) in
            [(1, 3.841_459), (2, 5.991_465), (9, 16.918_978), (100, 124.342_113)]
        {
            assert!((chi_square_tail(point, freedom) - 0.05).abs() < 1e-6, "{freedom}");
        }
    }
}
