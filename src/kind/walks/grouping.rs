//! Cases with too few walks to fill the kernel's lanes are walked together with other boards'.

use knightlab_graphs::walk::{LaneGroup, Tally, Walker};
use knightlab_runner::Grouping;

use super::{WalkCase, Walks};

/// Groups the cases of one heuristic whose boards can share lanes. `board` and `heuristic` are
/// places in the plan's lists.
pub(super) fn of(plan: &Walks, board: usize, heuristic: usize, lanes: LaneGroup) -> Grouping<'_> {
    let group_key = heuristic * u32::BITS as usize + lanes.width.ilog2() as usize;
    Grouping::new(group_key, board, lanes.bytes, move |boards, stop| {
        let case = |&at: &usize| WalkCase::new(plan, &plan.graphs[at], &plan.heuristics[heuristic]);
        let cases: Vec<WalkCase<'_>> = boards.iter().map(case).collect();
        let all_starts = |case: &WalkCase<'_>| case.starts().squares(0..case.start_count as usize);
        let starts: Vec<_> = cases.iter().map(all_starts).collect();
        let walks: Vec<_> =
            cases.iter().zip(&starts).map(|(case, it)| case.walks_from(it)).collect();
        let with_work = |tallies: Vec<Tally>| {
            let work = tallies.iter().map(|tally| tally.squares_visited).sum();
            (tallies, work)
        };
        Ok(Walker::tally_together(&walks, stop)?.into_iter().map(with_work).collect())
    })
}
