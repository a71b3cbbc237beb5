//! The key `budget`, and how it is spent: a little on every board, and then more on those that are
//! left.
//!
//! *Work* is counted by the solver in units of about a nanosecond, and is the same on every machine.
//! An *effort* is the work that one attempt on one board may do.

use knightlab_base::Result;
use knightlab_base::keys::Keys;

use crate::kind::keys::WorkBudget;

const DEFAULT_BUDGET: WorkBudget = WorkBudget::minutes(10);

/// The first effort. It is in no key, so it must not change.
const FIRST_WORK: u64 = 100_000_000;

/// Each effort is this many times the one before. An attempt begins afresh, so a quarter of it or
/// less repeats the last.
const GROWTH: u64 = 4;

/// The methods that join a hard search take about a byte for each unit of work, up to this many.
const MOST_BYTES_OF_HARD_SEARCH: u64 = 500 << 20;

/// One of the efforts that a budget allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SearchEffort {
    pub work: u64,
    /// The number of efforts before it.
    earlier_count: u32,
    /// What it and those leave of the budget.
    budget_left: u64,
}

impl SearchEffort {
    /// The first effort of the key `budget`.
    pub fn read_first(keys: &Keys) -> Result<SearchEffort> {
        let budget = keys.read("budget", WorkBudget::read)?.unwrap_or(DEFAULT_BUDGET);
        Ok(SearchEffort::first(budget.work))
    }

    fn first(budget: u64) -> SearchEffort {
        let work = FIRST_WORK.min(budget);
        SearchEffort { work, earlier_count: 0, budget_left: budget - work }
    }

    /// The next effort, if the budget has room for a greater one. Only the last depends on the
    /// budget, so a larger budget uses the results of all the others.
    pub fn next(self) -> Option<SearchEffort> {
        let work = self.budget_left.min(self.work.saturating_mul(GROWTH));
        (work > self.work).then_some(SearchEffort {
            work,
            earlier_count: self.earlier_count + 1,
            budget_left: self.budget_left - work,
        })
    }

    pub fn is_first(self) -> bool {
        self.earlier_count == 0
    }

    /// What a unit's key gains. The usual first effort adds nothing.
    pub fn key_suffix(self) -> String {
        if self.is_first() && self.work == FIRST_WORK {
            return String::new();
        }
        format!(" attempt {} work {}", self.earlier_count + 1, self.work)
    }

    /// About the time that it takes if all of it is spent.
    pub fn seconds(self) -> f64 {
        WorkBudget { work: self.work }.seconds()
    }

    /// About the time that all the efforts after it take.
    pub fn later_seconds(self) -> f64 {
        std::iter::successors(self.next(), |effort| effort.next()).map(SearchEffort::seconds).sum()
    }

    /// The memory that it may need beyond that of an easy search.
    pub fn extra_bytes(self) -> u64 {
        if self.is_first() { 0 } else { self.work.min(MOST_BYTES_OF_HARD_SEARCH) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn efforts(budget: u64) -> Vec<SearchEffort> {
        std::iter::successors(Some(SearchEffort::first(budget)), |effort| effort.next()).collect()
    }

    proptest! {
        #[test]
        fn efforts_stay_within_the_budget_and_a_larger_one_keeps_all_but_the_last(
            budget in 1..1u64 << 40,
            more in 0..1u64 << 40,
        ) {
            let smaller = efforts(budget);
            let spent: u64 = smaller.iter().map(|effort| effort.work).sum();
            prop_assert!(spent <= budget && 2 * spent >= budget);
            let larger = efforts(budget + more);
            for (index, effort) in smaller.iter().enumerate() {
                prop_assert!(larger[index].work >= effort.work);
                prop_assert!(index + 1 == smaller.len() || larger[index].key_suffix() == effort.key_suffix());
            }
        }
    }
}
