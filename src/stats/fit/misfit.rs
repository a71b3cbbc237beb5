//! Tests of whether a model's misses are more than chance.

use libm::{exp, lgamma, log};

/// The chance that a chi-square variable with this `freedom` exceeds `statistic`.
pub(super) fn chi_square_tail(statistic: f64, freedom: usize) -> f64 {
    if statistic <= 0.0 {
        return 1.0;
    }
    // For whole degrees of freedom the tail is a finite sum, with a normal tail if they are odd.
    let (half, is_odd) = (statistic / 2.0, freedom % 2 == 1);
    let term = |index: usize| {
        let power = index as f64 + if is_odd { 0.5 } else { 0.0 };
        exp(power * log(half) - half - lgamma(power + 1.0))
    };
    let rest = if is_odd { libm::erfc(half.sqrt()) } else { 0.0 };
    ((0..freedom / 2).map(term).sum::<f64>() + rest).min(1.0)
}

/// The chance of so few runs of like signs, if the signs were shuffled: Wald and Wolfowitz's test.
pub(super) fn runs_tail(signs: &[bool]) -> f64 {
    let above = signs.iter().filter(|&&sign| sign).count();
    let (below, runs) = (signs.len() - above, signs.chunk_by(|a, b| a == b).count());
    if above == 0 || below == 0 {
        return (2.0 * exp(-log(2.0) * signs.len() as f64)).min(1.0);
    }
    let log_choose = |n: usize, k: usize| match n.checked_sub(k) {
        Some(rest) => {
            [n, k, rest].map(|it| lgamma(it as f64 + 1.0)).into_iter().reduce(|a, b| a - b)
        }
        None => None,
    };
    let all = log_choose(signs.len(), above).unwrap_or_default();
    // The share of orders that cut the two signs into so many runs each, a given sign first.
    let share = |ours: usize, theirs: usize| {
        let ways = log_choose(above - 1, ours - 1).zip(log_choose(below - 1, theirs - 1));
        ways.map_or(0.0, |(a, b)| exp(a + b - all))
    };
    let exactly =
        |runs: usize| share(runs / 2, runs.div_ceil(2)) + share(runs.div_ceil(2), runs / 2);
    (2..=runs).map(exactly).sum::<f64>().min(1.0)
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

    #[test]
    fn the_chance_of_few_runs_is_the_share_of_all_orders_that_have_as_few() {
        let signs = |bits: u32| Vec::from_iter((0..9).map(|at| bits >> at & 1 == 1));
        let runs = |bits: u32| signs(bits).chunk_by(|a, b| a == b).count();
        for bits in 1..511u32 {
            let alike = || (0..512u32).filter(|other| other.count_ones() == bits.count_ones());
            let share = alike().filter(|&it| runs(it) <= runs(bits)).count() as f64
                / alike().count() as f64;
            assert!((runs_tail(&signs(bits)) - share).abs() < 1e-12, "{bits:b}");
        }
    }
}
