//! Cases with too few walks to fill the kernel's lanes are walked together with other boards'.

use knightlab_graphs::walk::{LaneGroup, Walker};
use knightlab_runner::Grouping;

use super::{CasePlace, Walks};

impl Walks {
    /// Groups a case with those of the same heuristic on other boards whose lanes are as wide.
    pub(super) fn grouping(&self, place: CasePlace, lanes: LaneGroup) -> Grouping<'_> {
        let CasePlace { board, heuristic } = place;
        // The logarithm of a width is below the number of its bits, so each pair has its own key.
        let group_key = heuristic * u32::BITS as usize + lanes.width.ilog2() as usize;
        Grouping::new(group_key, board, lanes.bytes, move |boards, stop| {
            let cases: Vec<_> =
                boards.iter().map(|&board| self.case(CasePlace { board, heuristic })).collect();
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
