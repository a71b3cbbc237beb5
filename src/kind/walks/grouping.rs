//! Cases with too few walks to fill the kernel's lanes are walked together with other boards'.
//!
//! A *case* is one heuristic on one board. The kernel interleaves several walks, each in a *lane*.
//! A *group* is some units that one thread computes together.

use knightlab_graphs::walk::{LaneGroup, Walker};
use knightlab_runner::Grouping;

use super::{CaseIndex, Walks};

impl Walks {
    /// Groups a case with those of the same heuristic on other boards whose lanes are as wide.
    pub(super) fn grouping(&self, case_index: CaseIndex, lanes: LaneGroup) -> Grouping<'_> {
        let CaseIndex { board, heuristic } = case_index;
        // `ilog2` is below `u32::BITS`, so each pair of a heuristic and a width has its own key.
        let group_key = heuristic * u32::BITS as usize + lanes.width.ilog2() as usize;
        Grouping::new(group_key, board, lanes.bytes, move |boards, stop| {
            let cases: Vec<_> =
                boards.iter().map(|&board| self.case(CaseIndex { board, heuristic })).collect();
            let starts: Vec<_> = cases
                .iter()
                .map(|case| case.starts().squares(0..case.start_count as usize))
                .collect();
            let walks: Vec<_> =
                cases.iter().zip(&starts).map(|(case, starts)| case.walks_from(starts)).collect();

            let mut results = Vec::with_capacity(cases.len());
            for tallies in Walker::tally_together(&walks, stop)? {
                // The group's time is shared among its cases by the squares that they visited.
                let squares_visited = tallies.iter().map(|tally| tally.squares_visited).sum();
                results.push((tallies, squares_visited));
            }
            Ok(results)
        })
    }
}
