//! Sharing the kernel's lanes among the walks of several boards.

use std::ops::Range;

use super::Walker;
use crate::board::Square;
use crate::error::Result;
use crate::stop::Stop;
use crate::walk::kernel::{BoardWalks, MAX_LANES, PaddedBoard, Prepared};
use crate::walk::{Tally, TieBreak};

/// Some trials from some starts, and their walker.
pub(crate) type Part<'p, 'a> = (&'p Walker<'a>, &'p [Square], Range<u64>);

/// Boards that are alike enough to share lanes, in which all are padded to the widest.
#[derive(Clone, Copy)]
pub(crate) struct Company {
    /// What all its boards' widths round up to.
    pub width: u32,
    /// The most memory that one board's walks then take.
    pub bytes: u64,
}

impl<'a> Walker<'a> {
    /// The company for this many walks, if sharing lanes with other boards would make them much
    /// quicker.
    pub fn company(&self, walks: u64) -> Option<Company> {
        let rule = &self.heuristic.rule;
        let gains =
            self.is_interleaved() && walks < MAX_LANES as u64 && Prepared::is_all_steps(rule);
        let width = self.board.width().next_power_of_two();
        gains.then(|| Company {
            width,
            bytes: Prepared::bytes(PaddedBoard::new(self.board, width), rule, walks as usize),
        })
    }

    /// Like [`Walker::tally`] for each of the `parts`, which share the kernel's lanes. Their walkers
    /// must be of one heuristic and one [company](Walker::company).
    pub fn tally_together(parts: &[Part<'_, 'a>], stop: &Stop) -> Result<Vec<Vec<Tally>>> {
        let widest = parts.iter().map(|(walker, ..)| walker.board.width()).max().unwrap_or(0);
        let prepare = |(walker, ..): &Part<'_, 'a>| {
            Prepared::new(PaddedBoard::new(walker.board, widest), &walker.heuristic.rule, stop)
        };
        let prepared: Vec<Prepared<'a>> = parts.iter().map(prepare).collect::<Result<_>>()?;
        Walker::interleave(&Vec::from_iter(parts.iter().zip(&prepared)), MAX_LANES, stop)
    }

    /// Tallies each part with the tables of its board, in at most this many lanes.
    pub(super) fn interleave(
        parts: &[(&Part<'_, 'a>, &Prepared<'a>)],
        lanes: usize,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        let Some(((first, ..), _)) = parts.first() else { return Ok(Vec::new()) };
        // The schedule's walks from the four corners are mirror images, with one tally.
        let is_mirrored = first.heuristic.rule.tie_break == TieBreak::SquirrelCull;
        let boards = parts.iter().map(|&((walker, starts, trials), prepared)| {
            let starts = if is_mirrored { &starts[..starts.len().min(1)] } else { starts };
            let (goal, mix) = (walker.goal, walker.mix);
            BoardWalks { prepared, starts, trials: trials.clone(), goal, mix }
        });
        let mut tallies = first.kernel.tally(&Vec::from_iter(boards), lanes, None, stop)?;
        for (tallies, ((_, starts, _), _)) in tallies.iter_mut().zip(parts) {
            tallies.resize(starts.len(), tallies.first().cloned().unwrap_or_default());
        }
        Ok(tallies)
    }
}
