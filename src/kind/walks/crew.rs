//! Heats of too few walks to fill the kernel's lanes, which share them with those of other boards.

use super::{Heat, Walks};
use crate::runner::{Crew, Seat, Share};
use crate::walk::{LaneGroup, Tally, Walker};

/// A heat's seat in the crew of its heuristic and company. It is given by its places in the experiment.
pub(super) fn seat(
    study: &Walks,
    (board, entrant): (usize, usize),
    company: LaneGroup,
) -> Seat<'_> {
    let number = entrant * u32::BITS as usize + company.width.ilog2() as usize;
    let crew = Crew::new(number, move |boards, stop| {
        let heat = |&board: &usize| Heat::new(study, study.boards[board], &study.entrants[entrant]);
        let heats: Vec<Heat<'_>> = boards.iter().map(heat).collect();
        let parts: Vec<_> = heats.iter().map(Heat::all_walks).collect();
        let share = |tallies: Vec<Tally>| Share {
            work: tallies.iter().map(|tally| tally.squares_visited).sum(),
            result: tallies,
        };
        Ok(Walker::tally_together(&parts, stop)?.into_iter().map(share).collect())
    });
    Seat { crew, member: board, memory: company.bytes }
}
