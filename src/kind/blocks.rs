//! Cutting the walks of one heuristic on one board into units of work.
//!
//! The cuts never depend on the number of trials, so that adding trials reuses every unit. The
//! trials fall into tiers, each four times as long as all before it; a later tier has larger
//! units, up to a few seconds' worth. A small experiment thus has enough units to balance, and
//! a huge one few enough to keep track of. The cuts are in the journal's keys: if they move,
//! stored work is computed again.

use std::ops::Range;

use knightlab_base::stats::looks;

/// The work of a unit, in squares walked by the fast kernel.
const SMALLEST: u64 = 1 << 20;
const LARGEST: u64 = 1 << 27;

/// Enough walks to keep a kernel's lanes busy, and the work that a unit may grow to for them.
const ENOUGH_WALKS: u64 = 32;
const LARGEST_FOR_LANES: u64 = 1 << 29;

/// The units that the work up to the end of a tier is cut into, between those limits.
const UNITS_PER_TIER: u64 = 32;

/// Some trials of some starts, which are given by their places among the board's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WalkBlock {
    pub starts: Range<usize>,
    pub trials: Range<u64>,
}

/// Some trials of every start, cut into equal blocks but for those at its ends.
pub(super) struct Tier {
    starts: u64,
    pub trials: Range<u64>,
    pub starts_each: u64,
    trials_each: u64,
}

impl Tier {
    /// All the blocks of its first starts, then those of the next.
    pub fn blocks(self) -> impl Iterator<Item = WalkBlock> + Send {
        pieces(0..self.starts, self.starts_each).flat_map(move |starts| {
            let starts = starts.start as usize..starts.end as usize;
            let trial_ranges = pieces(self.trials.clone(), self.trials_each);
            trial_ranges.map(move |trials| WalkBlock { starts: starts.clone(), trials })
        })
    }

    pub fn block_count(self) -> u64 {
        let trials = self.trials.end - self.trials.start;
        self.starts.div_ceil(self.starts_each) * trials.div_ceil(self.trials_each)
    }
}

/// Blocks that hold each of the `trials` of each of the `starts` once. A walk takes `work`.
pub(super) fn cut(starts: u64, trials: u64, work: u64) -> impl Iterator<Item = WalkBlock> + Send {
    tiers(starts, trials, work).flat_map(Tier::blocks)
}

/// The number of blocks that [`cut`] gives.
pub(super) fn count(starts: u64, trials: u64, work: u64) -> u64 {
    tiers(starts, trials, work).map(Tier::block_count).sum()
}

pub(super) fn tiers(starts: u64, trials: u64, work: u64) -> impl Iterator<Item = Tier> + Send {
    let first_end = fewest_trials(starts, work).max(SMALLEST / starts.max(1).saturating_mul(work));
    tiers_ending(std::iter::successors(Some(first_end), |end| Some(end * 4)), starts, trials, work)
}

/// Like [`tiers`] for trials that may stop early. A tier ends wherever their results are looked at.
pub(super) fn short_tiers(
    starts: u64,
    trials: u64,
    work: u64,
) -> impl Iterator<Item = Tier> + Send {
    tiers_ending(looks(fewest_trials(starts, work), u64::MAX / 2), starts, trials, work)
}

fn most_for_lanes(work: u64) -> u64 {
    (LARGEST_FOR_LANES / work).max(1)
}

fn fewest_trials(starts: u64, work: u64) -> u64 {
    most_for_lanes(work).min(ENOUGH_WALKS).div_ceil(starts.max(1))
}

fn tiers_ending(
    ends: impl Iterator<Item = u64> + Send,
    starts: u64,
    trials: u64,
    work: u64,
) -> impl Iterator<Item = Tier> + Send {
    let work_per_trial = starts.max(1).saturating_mul(work);
    let tiers = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
    tiers.take_while(move |tier| tier.start < trials).map(move |tier| {
        let share = tier.end.saturating_mul(work_per_trial) / UNITS_PER_TIER;
        // Lanes idle while the last walks of a unit finish, so later tiers have more than enough.
        let for_lanes = (tier.end.saturating_mul(starts) / 8).clamp(ENOUGH_WALKS, 4 * ENOUGH_WALKS);
        let walks =
            (share.clamp(SMALLEST, LARGEST) / work).max(for_lanes.min(most_for_lanes(work)));
        let trials_each = walks.min(tier.end - tier.start);
        let trials = tier.start..tier.end.min(trials);
        let starts_each = walks.div_ceil(trials_each);
        Tier { starts, trials, starts_each, trials_each }
    })
}

/// Blocks of at most so many `walks`, which one after another are every start's first trial, then
/// every start's second, and so on.
pub(super) fn by_trial(
    starts: u64,
    trials: u64,
    walks: u64,
) -> impl Iterator<Item = WalkBlock> + Send {
    pieces(0..trials, trials_in(walks, starts)).flat_map(move |trials| {
        pieces(0..starts, walks).map(move |starts| WalkBlock {
            starts: starts.start as usize..starts.end as usize,
            trials: trials.clone(),
        })
    })
}

/// The number of blocks that [`by_trial`] gives.
pub(super) fn count_by_trial(starts: u64, trials: u64, walks: u64) -> u64 {
    starts.div_ceil(walks) * trials.div_ceil(trials_in(walks, starts))
}

fn trials_in(walks: u64, starts: u64) -> u64 {
    (walks / starts.max(1)).max(1)
}

fn pieces(whole: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    let end = whole.end;
    whole.step_by(length as usize).map(move |start| start..end.min(start + length))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_walk_is_in_one_block(starts in 0..40u64, trials in 1..200u64, power in 3..32) {
            let mut times = vec![0; (starts * trials) as usize];
            for block in cut(starts, trials, 1u64 << power) {
                for start in block.starts {
                    block.trials.clone().for_each(|trial| times[start * trials as usize + trial as usize] += 1);
                }
            }
            prop_assert!(times.iter().all(|&count| count == 1));
        }

        #[test]
        fn more_trials_only_lengthen_or_add_blocks(
            (starts, trials, more, power) in (1..40u64, 1..200u64, 0..200u64, 3..32),
        ) {
            let larger: Vec<WalkBlock> = cut(starts, trials + more, 1u64 << power).collect();
            for block in cut(starts, trials, 1u64 << power) {
                let extends = |other: &WalkBlock| {
                    other.starts == block.starts && other.trials.start == block.trials.start
                };
                prop_assert!(larger.iter().any(extends));
            }
        }
    }
}
