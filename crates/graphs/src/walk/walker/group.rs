//! Sharing the kernel's lanes among the walks of several boards.

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{FastPath, Storage, Walker};
use crate::board::Square;
use crate::walk::kernel::{BoardWalks, Formulas, MAX_LANES, PaddedBoard, Prepared};
use crate::walk::{Tally, TieBreak};

/// Some trials from some starts, and their walker.
pub type CaseWalks<'p, 'a> = (&'p Walker<'a>, &'p [Square], Range<u64>);

/// Boards that are alike enough to share lanes, in which all are padded to the widest.
#[derive(Clone, Copy)]
pub struct LaneGroup {
    /// What all its boards' widths round up to.
    pub width: u32,
    /// The most memory that one board's walks then take.
    pub bytes: u64,
}

impl<'a> Walker<'a> {
    /// The group for this many walks, if sharing lanes with other boards would be much quicker.
    pub fn lane_group(&self, walks: u64) -> Option<LaneGroup> {
        let FastPath { rule, storage } = self.fast_path()?;
        let gains = storage == Storage::Tiles
            && self.graph.frame().is_rectangle()
            && self.heuristic.rescue().is_none()
            && walks < MAX_LANES as u64
            && Prepared::is_all_steps(rule);
        let width = self.graph.frame().width().next_power_of_two();
        gains.then(|| LaneGroup {
            width,
            bytes: Prepared::bytes(
                PaddedBoard::new(&self.graph, width),
                (rule, Formulas::AsWritten),
                walks as usize,
            ),
        })
    }

    /// Like [`Walker::tally`] for each of the `cases`, which share the kernel's lanes. Their
    /// walkers must be of one heuristic and one [group](Walker::lane_group).
    pub fn tally_together(cases: &[CaseWalks<'_, 'a>], stop: &Stop) -> Result<Vec<Vec<Tally>>> {
        let widest =
            cases.iter().map(|(walker, ..)| walker.graph.frame().width()).max().unwrap_or(0);
        let prepare = |(walker, ..): &CaseWalks<'_, 'a>| {
            let rule = walker.heuristic.rule().expect("only rules have a group");
            Prepared::new((&walker.graph, widest), (rule, Formulas::AsWritten), stop)
        };
        let prepared: Vec<Prepared<'a>> = cases.iter().map(prepare).collect::<Result<_>>()?;
        Walker::interleave(&cases.iter().zip(&prepared).collect::<Vec<_>>(), MAX_LANES, stop)
    }

    /// Tallies each case with the tables of its board, in at most this many lanes.
    pub(super) fn interleave(
        cases: &[(&CaseWalks<'_, 'a>, &Prepared<'a>)],
        lanes: usize,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        let Some(((first, ..), _)) = cases.first() else { return Ok(Vec::new()) };
        // A schedule's walks from different starts are mirror images, with one tally.
        let is_mirrored = first
            .heuristic
            .rule()
            .is_some_and(|rule| matches!(rule.tie_break, TieBreak::Scheduled(_)));
        let boards = cases.iter().map(|&((walker, starts, trials), prepared)| {
            let starts = if is_mirrored { &starts[..starts.len().min(1)] } else { starts };
            let goal = walker.goal;
            let mix = walker.mix;
            BoardWalks { prepared, starts, trials: trials.clone(), goal, mix }
        });
        let mut tallies = first.kernel.tally(&Vec::from_iter(boards), lanes, None, stop)?;
        for (tallies, ((_, starts, _), _)) in tallies.iter_mut().zip(cases) {
            tallies.resize(starts.len(), tallies.first().cloned().unwrap_or_default());
        }
        Ok(tallies)
    }
}
