//! Wald and Wolfowitz's test of the runs in a sequence of signs.

use libm::{exp, log};

use crate::stats::distributions::binomial::log_choose;

/// The chances of so few runs of like signs, and of so many, if the signs were shuffled.
#[derive(Clone, Copy, Debug)]
pub(super) struct RunTails {
    pub as_few: f64,
    pub as_many: f64,
}

/// Both tails of the number of runs in these `signs`. A run is a longest stretch of like signs.
pub(super) fn run_tails(signs: &[bool]) -> RunTails {
    let above = signs.iter().filter(|&&sign| sign).count();
    let below = signs.len() - above;
    if above == 0 || below == 0 {
        // Shuffling changes nothing, so this is the chance that coins all fall alike.
        let as_few = (2.0 * exp(-log(2.0) * signs.len() as f64)).min(1.0);
        return RunTails { as_few, as_many: 1.0 };
    }
    let all_orders = log_choose(signs.len(), above);
    // The share of orders that cut the two signs into so many runs each, a given sign first.
    let share = |runs_above: usize, runs_below: usize| {
        let ways = log_choose(above - 1, runs_above - 1) + log_choose(below - 1, runs_below - 1);
        exp(ways - all_orders)
    };
    let exactly =
        |runs: usize| share(runs / 2, runs.div_ceil(2)) + share(runs.div_ceil(2), runs / 2);
    let runs = signs.chunk_by(|a, b| a == b).count();
    RunTails {
        as_few: (2..=runs).map(exactly).sum::<f64>().min(1.0),
        as_many: (runs..=signs.len()).map(exactly).sum::<f64>().min(1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tail_is_the_share_of_all_orders_that_are_as_extreme() {
        let signs = |bits: u32| (0..9).map(|index| (bits >> index) & 1 == 1).collect::<Vec<_>>();
        let runs = |bits: u32| signs(bits).chunk_by(|a, b| a == b).count();
        // These are all the sequences of nine signs that have both signs.
        for bits in 1..511u32 {
            let alike = (0..512u32).filter(|other| other.count_ones() == bits.count_ones());
            let all: Vec<usize> = alike.map(runs).collect();
            let as_few = all.iter().filter(|&&count| count <= runs(bits)).count() as f64;
            let as_many = all.iter().filter(|&&count| count >= runs(bits)).count() as f64;
            let tails = run_tails(&signs(bits));
            assert!((tails.as_few - as_few / all.len() as f64).abs() < 1e-12, "{bits:b}");
            assert!((tails.as_many - as_many / all.len() as f64).abs() < 1e-12, "{bits:b}");
        }
    }
}
