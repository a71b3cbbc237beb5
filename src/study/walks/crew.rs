//! Heats of too few walks to fill the kernel's lanes, which share them with those of other boards.

use super::{Heat, Walks};
use crate::runner::{Crew, Share};
use crate::walk::{Tally, Walker};

/// The crew of one heuristic. Its members are the places of boards in the experiment.
pub(super) fn of_entrant(study: &Walks, entrant: usize) -> Crew<'_> {
    Crew::new(entrant, move |boards, stop| {
        let heat = |&board: &usize| Heat::new(study, study.boards[board], &study.entrants[entrant]);
        let heats: Vec<Heat<'_>> = boards.iter().map(heat).collect();
        let parts: Vec<_> = heats.iter().map(Heat::all_walks).collect();
        let share = |tallies: Vec<Tally>| Share {
            work: tallies.iter().map(|tally| tally.squares_visited).sum(),
            result: tallies,
        };
        Ok(Walker::tally_together(&parts, stop)?.into_iter().map(share).collect())
    })
}
