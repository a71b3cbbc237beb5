//! When to stop making trials.
//!
//! The results are looked at only after set numbers of trials, which no target changes. So a
//! tighter target passes through all the stops of a looser one, and can use its work.

use crate::stats::{Estimate, Proportion};

/// The point at which a rate has had enough trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// At least this many successes.
    Successes(u64),
    /// At least this many failures.
    Failures(u64),
    /// The most that the interval's half-width may be, as a share of the lesser of the rate and
    /// its complement.
    Precision(f64),
}

impl Target {
    pub fn is_met(self, counts: Proportion, estimate: Option<Estimate>) -> bool {
        match self {
            Target::Successes(least) => counts.successes >= least,
            Target::Failures(least) => counts.failures() >= least,
            Target::Precision(share) => {
                let Some(estimate) = estimate else { return false };
                estimate.half_width() <= share * estimate.rate.min(1.0 - estimate.rate)
            }
        }
    }
}

/// The numbers of trials after which the results are looked at, from the `first` to the `most`.
/// Each is a quarter more than the one before, or more by `first` if that is a larger step.
pub fn looks(first: u64, most: u64) -> impl Iterator<Item = u64> + Send + Clone {
    let next = move |&made: &u64| (made < most).then(|| most.min(made + first.max(made / 4)));
    std::iter::successors(Some(first.min(most)), next)
}
