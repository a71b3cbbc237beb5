//! The chi-square distribution.

use libm::{exp, lgamma, log};

/// The chance that a chi-square variable with this `freedom` exceeds `statistic`.
pub(crate) fn chi_square_tail(statistic: f64, freedom: usize) -> f64 {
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
