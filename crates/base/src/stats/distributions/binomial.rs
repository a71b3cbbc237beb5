//! Binomial coefficients and the binomial distribution.

use libm::{exp, lgamma, log, log1p};

/// Halving an interval this often makes it narrower than an `f64` can show.
const BISECTIONS: usize = 70;

/// The logarithm of the number of ways to take `chosen` things from `all`.
pub(crate) fn log_choose(all: usize, chosen: usize) -> f64 {
    let log_factorial = |count: usize| lgamma(count as f64 + 1.0);
    match all.checked_sub(chosen) {
        Some(rest) => log_factorial(all) - log_factorial(chosen) - log_factorial(rest),
        None => f64::NEG_INFINITY,
    }
}

/// The chance of an event in one trial at which, with this `probability`, the `trials` have at most
/// so many `events`.
pub(crate) fn chance_at_which_at_most(events: u64, trials: f64, probability: f64) -> f64 {
    let mut low = 0.0;
    // At this chance, so few events are less likely than a miss of any interval that can be asked
    // for.
    let mut high = ((2.0 * events as f64 + 50.0) / trials).min(1.0);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if at_most(events, trials, middle) > probability {
            low = middle;
        } else {
            high = middle;
        }
    }
    f64::midpoint(low, high)
}

/// The probability of at most so many `events`. Each term is found from the logarithm of the one
/// before, since the first can be too small for an `f64` while the last is not.
fn at_most(events: u64, trials: f64, chance: f64) -> f64 {
    let log_odds = log(chance) - log1p(-chance);
    let mut log_term = trials * log1p(-chance);
    let mut sum = exp(log_term);
    for count in 1..=events {
        let count = count as f64;
        log_term += log_odds + log((trials - count + 1.0) / count);
        sum += exp(log_term);
    }
    sum
}
