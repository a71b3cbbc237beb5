//! When to stop making trials.
//!
//! The results are looked at only after set numbers of trials, which no target changes. So a
//! tighter target passes through all the stops of a looser one, and can use its work.

use super::{Estimate, Proportion};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Successes(u64),
    Failures(u64),
    /// The most that the interval's half-width may be, as a share of the lesser of the rate and
    /// its complement.
    Precision(f64),
}

impl Target {
    pub fn is_met(self, counts: Proportion, estimate: Option<Estimate>) -> bool {
        match self {
            Target::Successes(least) => counts.successes >= least,
            Target::Failures(least) => counts.trials - counts.successes >= least,
            Target::Precision(share) => {
                estimate.is_some_and(|it| it.half_width() <= share * it.rate.min(1.0 - it.rate))
            }
        }
    }
}

/// The numbers of trials after which to look, ending with the `most`. Each adds a quarter, or the
/// `first` number if that is more.
pub fn looks(first: u64, most: u64) -> impl Iterator<Item = u64> + Send + Clone {
    let next = move |&made: &u64| (made < most).then(|| most.min(made + first.max(made / 4)));
    std::iter::successors(Some(first.min(most)), next)
}
