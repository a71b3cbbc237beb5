//! Cutting the walks of one heuristic on one board into units of work.
//!
//! The cuts never depend on the number of trials, so that adding trials reuses every unit. The
//! trials fall into tiers, each of which makes them four times as many; a later tier has larger
//! units, up to a few seconds' worth. A small experiment thus has enough units to balance, and
//! a huge one few enough to keep track of. The cuts are in the journal's keys: if they move,
//! stored work is computed again.
//!
//! A *block* is some trials from some starts, and makes one unit. *Work* is counted in squares
//! walked by the fast kernel. That kernel interleaves several walks, each in a *lane*, so a unit
//! needs enough walks to keep the lanes busy.

use std::ops::Range;

use knightlab_base::stats::looks;

/// The least and the most work of a unit, in squares walked by the fast kernel.
const LEAST_WORK: u64 = 1 << 20;
const MOST_WORK: u64 = 1 << 27;

/// This many walks keep a kernel's lanes busy.
const ENOUGH_WALKS: u64 = 32;

/// On a large board, a unit may grow to this much work so that it has enough walks.
const MOST_WORK_FOR_LANES: u64 = 1 << 29;

/// The work up to the end of a tier is cut into this many units, as far as the limits above allow.
const UNITS_PER_TIER: u64 = 32;

/// Each tier ends at this multiple of the trials at which the one before it ends.
const TIER_GROWTH: u64 = 4;

/// Some trials of some starts. The starts are given by their indices among those of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WalkBlock {
    pub starts: Range<usize>,
    pub trials: Range<u64>,
}

impl WalkBlock {
    fn new(starts: &Range<u64>, trials: &Range<u64>) -> WalkBlock {
        WalkBlock { starts: starts.start as usize..starts.end as usize, trials: trials.clone() }
    }

    pub fn walks(&self) -> u64 {
        self.starts.len() as u64 * (self.trials.end - self.trials.start)
    }
}

/// Some trials of every start, cut into blocks that are equal except at its ends.
pub(super) struct Tier {
    starts: u64,
    pub trials: Range<u64>,
    pub starts_per_block: u64,
    trials_per_block: u64,
}

impl Tier {
    /// The blocks of the tier: all those of the first starts, then those of the next starts.
    pub fn blocks(self) -> impl Iterator<Item = WalkBlock> + Send {
        split_range(0..self.starts, self.starts_per_block).flat_map(move |starts| {
            let trial_ranges = split_range(self.trials.clone(), self.trials_per_block);
            trial_ranges.map(move |trials| WalkBlock::new(&starts, &trials))
        })
    }

    pub fn block_count(self) -> u64 {
        let trials = self.trials.end - self.trials.start;
        self.starts.div_ceil(self.starts_per_block) * trials.div_ceil(self.trials_per_block)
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

/// The tiers of a fixed number of trials. The first has at least one unit's worth of work.
pub(super) fn tiers(starts: u64, trials: u64, work: u64) -> impl Iterator<Item = Tier> + Send {
    let first_end = fewest_trials(starts, work).max(LEAST_WORK / work_per_trial(starts, work));
    let ends = std::iter::successors(Some(first_end), |end| Some(end * TIER_GROWTH));
    tiers_ending(ends, starts, trials, work)
}

/// The tiers of trials that may stop early. A tier ends wherever their results are looked at.
pub(super) fn short_tiers(
    starts: u64,
    trials: u64,
    work: u64,
) -> impl Iterator<Item = Tier> + Send {
    // The ends must not depend on `trials`, so the looks are given a limit that is never reached.
    let ends = looks(fewest_trials(starts, work), u64::MAX / 2);
    tiers_ending(ends, starts, trials, work)
}

fn work_per_trial(starts: u64, work: u64) -> u64 {
    starts.max(1).saturating_mul(work)
}

/// The most walks that a unit may have for the sake of filling the lanes.
fn most_walks_for_lanes(work: u64) -> u64 {
    (MOST_WORK_FOR_LANES / work).max(1)
}

/// The trials of every start that it takes to fill the lanes.
fn fewest_trials(starts: u64, work: u64) -> u64 {
    most_walks_for_lanes(work).min(ENOUGH_WALKS).div_ceil(starts.max(1))
}

/// The tiers that end at these numbers of trials. The last is cut short at `trials`.
fn tiers_ending(
    ends: impl Iterator<Item = u64> + Send,
    starts: u64,
    trials: u64,
    work: u64,
) -> impl Iterator<Item = Tier> + Send {
    let mut start = 0;
    let ranges = ends.map(move |end| {
        let range = start..end;
        start = end;
        range
    });
    ranges.take_while(move |range| range.start < trials).map(move |range| {
        let walks = walks_per_block(range.end, starts, work);
        let trials_per_block = walks.min(range.end - range.start);
        Tier {
            starts,
            trials: range.start..range.end.min(trials),
            starts_per_block: walks.div_ceil(trials_per_block),
            trials_per_block,
        }
    })
}

/// The walks of a block in the tier that ends after `tier_end` trials.
fn walks_per_block(tier_end: u64, starts: u64, work: u64) -> u64 {
    let share = tier_end.saturating_mul(work_per_trial(starts, work)) / UNITS_PER_TIER;
    let walks_for_balance = share.clamp(LEAST_WORK, MOST_WORK) / work;
    // Lanes idle while the last walks of a unit finish, so later tiers have more than enough: an
    // eighth of the walks so far, up to four times what fills the lanes.
    let walks_for_lanes =
        (tier_end.saturating_mul(starts) / 8).clamp(ENOUGH_WALKS, 4 * ENOUGH_WALKS);
    walks_for_balance.max(walks_for_lanes.min(most_walks_for_lanes(work)))
}

/// Blocks of at most `most_walks` walks. Taken in order, they hold the first trial of every start,
/// then the second trial of every start, and so on.
pub(super) fn by_trial(
    starts: u64,
    trials: u64,
    most_walks: u64,
) -> impl Iterator<Item = WalkBlock> + Send {
    split_range(0..trials, whole_trials_in(most_walks, starts)).flat_map(move |trials| {
        split_range(0..starts, most_walks).map(move |starts| WalkBlock::new(&starts, &trials))
    })
}

/// The number of blocks that [`by_trial`] gives.
pub(super) fn count_by_trial(starts: u64, trials: u64, most_walks: u64) -> u64 {
    starts.div_ceil(most_walks) * trials.div_ceil(whole_trials_in(most_walks, starts))
}

/// How many trials of every start fit in this many `walks`, or 1 if none does.
fn whole_trials_in(walks: u64, starts: u64) -> u64 {
    (walks / starts.max(1)).max(1)
}

/// Cuts a range into ranges of this `length`, of which the last may be shorter.
fn split_range(range: Range<u64>, length: u64) -> impl Iterator<Item = Range<u64>> {
    let end = range.end;
    range.step_by(length as usize).map(move |start| start..end.min(start + length))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_walk_is_in_one_block(starts in 0..40u64, trials in 1..200u64, log2_work in 3..32) {
            let mut times_covered = vec![0; (starts * trials) as usize];
            for block in cut(starts, trials, 1u64 << log2_work) {
                for start in block.starts {
                    for trial in block.trials.clone() {
                        times_covered[start * trials as usize + trial as usize] += 1;
                    }
                }
            }
            prop_assert!(times_covered.iter().all(|&count| count == 1));
        }

        #[test]
        fn more_trials_only_lengthen_or_add_blocks(
            starts in 1..40u64,
            trials in 1..200u64,
            more in 0..200u64,
            log2_work in 3..32,
        ) {
            let larger: Vec<WalkBlock> = cut(starts, trials + more, 1u64 << log2_work).collect();
            for block in cut(starts, trials, 1u64 << log2_work) {
                let extends = |other: &WalkBlock| {
                    other.starts == block.starts && other.trials.start == block.trials.start
                };
                prop_assert!(larger.iter().any(extends));
            }
        }
    }
}
