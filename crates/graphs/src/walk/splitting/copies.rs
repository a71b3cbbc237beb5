//! What splitting asks of the walks that it makes side by side, its *copies*.
//!
//! Between stages, each copy has chosen its next square but has not yet visited it.

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use crate::board::Goal;
use crate::walk::path::NEEDED_DEGREE;
use crate::walk::stream::Stream;

/// The copies of one repeat, each in a *slot*. Every way of keeping them gives the same reports.
pub(crate) trait Copies {
    /// Takes every copy through a stage, and reports on each slot. None may have been stuck.
    fn walk(&mut self, stage: &Stage, stop: &Stop) -> Result<Vec<CopyReport>>;

    /// Replaces the copy in one slot by a duplicate of that in another.
    fn duplicate(&mut self, from: usize, to: usize);
}

/// Some moves that every copy is to make.
pub(crate) struct Stage {
    /// The numbers of squares visited before it and after it.
    pub steps: Range<u64>,
    pub seed: SplitMix,
}

impl Stage {
    pub fn length(&self) -> u64 {
        self.steps.end - self.steps.start
    }

    /// The stream that breaks the ties of the copy in a slot.
    pub fn stream(&self, slot: usize) -> Stream {
        Stream::of_trial(self.seed, slot as u64)
    }
}

/// What became of one copy in a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CopyReport {
    /// The moves that it chose.
    pub moves: u64,
    /// The edges among its unvisited squares. It is `None` if the copy can no longer become a tour:
    /// it is stuck, or those squares are in several regions, or their [`Needs`] cannot be met.
    pub edges: Option<u64>,
}

/// What a copy's unvisited squares lack. The rest of a tour is a path through them, so each needs
/// two unvisited neighbours, except that the first and the last may each lack one.
pub(crate) struct Needs {
    /// By how much their degrees fall short of two, in total.
    pub shortfall: u64,
    /// The degree of the square that the copy will visit next.
    pub next_degree: u32,
    /// The least degree of the start's unvisited neighbours, on one of which a closed tour must end.
    pub least_degree_beside_start: Option<u32>,
}

impl Needs {
    pub fn can_be_met(&self, goal: Goal) -> bool {
        let may_last_lack = match (goal, self.least_degree_beside_start) {
            (Goal::Open, _) => true,
            (Goal::Closed, Some(degree)) => degree < NEEDED_DEGREE,
            (Goal::Closed, None) => return false,
        };
        self.shortfall <= u64::from(self.next_degree < NEEDED_DEGREE) + u64::from(may_last_lack)
    }
}
