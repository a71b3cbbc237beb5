//! An allowance for the strata that a sample has missed.
//!
//! Rare successes or failures tend to gather in a few strata. A sample that misses those has both
//! too low a count and too low a variance, so the plain t interval often misses.

/// Both were chosen by simulation. With less, ten starts of 6x6 too often give an interval that
/// leaves no room for the four bad ones; with more, intervals pass twice the width that they need.
const DEVIATIONS: f64 = 2.0;
const SKEW: f64 = 3.0;

/// How far from the others a missed stratum is supposed to be. `excess` is the variance between
/// the sampled strata beyond what chance explains, and `spread` is p(1 - p) at their rate p.
///
/// It shrinks with the rate, is 0 for strata that look alike, and grows quickly once they differ
/// by as much as the rate itself. It never passes the standard deviation of one trial.
pub(super) fn unseen_distance(excess: f64, spread: f64) -> f64 {
    if excess <= 0.0 || spread == 0.0 {
        return 0.0;
    }
    (DEVIATIONS * excess.sqrt() + SKEW * excess / spread).min(spread.sqrt())
}
