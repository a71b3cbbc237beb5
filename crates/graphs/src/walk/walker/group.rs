//! Sharing the kernel's lanes among the walks of several boards.
//!
//! A *lane* holds one of the walks that the kernel interleaves. The kernel is quick only while all
//! its lanes are busy, and one board may have too few walks for that.

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{FastPath, GraphStorage, Tally, Walker};
use crate::board::Square;
use crate::walk::TieBreak;
use crate::walk::kernel::{BoardWalks, FormulaMode, MAX_LANES, PaddedBoard, TileTables};

/// A walker, some starts, and the trials that it is to make from each.
pub type CaseWalks<'p, 'a> = (&'p Walker<'a>, &'p [Square], Range<u64>);

/// Boards that are alike enough to share lanes, in which all are padded to the widest.
#[derive(Clone, Copy)]
pub struct LaneGroup {
    /// The power of two that the widths of all its boards round up to.
    pub width: u32,
    /// The most memory that one board's walks take when it is padded to that width.
    pub bytes: u64,
}

impl<'a> Walker<'a> {
    /// The group for this many walks, if sharing lanes with other boards would be much quicker.
    pub fn lane_group(&self, walks: u64) -> Option<LaneGroup> {
        let FastPath { rule, storage, .. } = self.fast_path()?;
        let gains_by_sharing = storage == GraphStorage::Tiles
            && self.graph.frame().is_rectangle()
            && self.heuristic.rescue().is_none()
            && walks < MAX_LANES as u64
            && TileTables::is_all_steps(rule);
        if !gains_by_sharing {
            return None;
        }
        let width = self.graph.frame().width().next_power_of_two();
        let padded = PaddedBoard::widened(&self.graph, width);
        let bytes = TileTables::bytes(padded, rule, FormulaMode::AsWritten, walks as usize);
        Some(LaneGroup { width, bytes })
    }

    /// What [`Walker::tally`] gives for each of the `cases`, which share the kernel's lanes. Their
    /// walkers must be of one heuristic and one [group](Walker::lane_group).
    pub fn tally_together(cases: &[CaseWalks<'_, 'a>], stop: &Stop) -> Result<Vec<Vec<Tally>>> {
        let Some((first, ..)) = cases.first() else { return Ok(Vec::new()) };
        let rule = first.heuristic.rule().expect("only rules have a group");
        let widths = cases.iter().map(|(walker, ..)| walker.graph.frame().width());
        let widest = widths.max().unwrap_or(0);

        let mut all_tables = Vec::new();
        for (Walker { graph, .. }, ..) in cases {
            let padded = PaddedBoard::widened(graph, widest);
            all_tables.push(TileTables::new(graph, padded, rule, FormulaMode::AsWritten, stop)?);
        }

        let mut boards = Vec::new();
        for ((walker, starts, trials), tables) in cases.iter().zip(&all_tables) {
            let Walker { goal, graph_seed, .. } = **walker;
            boards.push(BoardWalks { tables, starts, trials: trials.clone(), goal, graph_seed });
        }
        first.tally_boards(boards, MAX_LANES, stop)
    }

    /// Tallies the walks of this walker's rule on some boards of tiles, in at most this many lanes.
    pub(super) fn tally_boards(
        &self,
        mut boards: Vec<BoardWalks<'_>>,
        lanes: usize,
        stop: &Stop,
    ) -> Result<Vec<Vec<Tally>>> {
        let tie_break = self.heuristic.rule().map(|rule| rule.tie_break);
        if !matches!(tie_break, Some(TieBreak::Scheduled(_))) {
            return self.kernel.tally_by_tiles(&boards, lanes, None, stop);
        }

        // A schedule's walks from different starts are mirror images, so only the first is made.
        let start_counts: Vec<usize> = boards.iter().map(|board| board.starts.len()).collect();
        for board in &mut boards {
            board.starts = &board.starts[..board.starts.len().min(1)];
        }
        let mut by_board = self.kernel.tally_by_tiles(&boards, lanes, None, stop)?;
        for (tallies, start_count) in by_board.iter_mut().zip(start_counts) {
            let first = tallies.first().cloned().unwrap_or_default();
            tallies.resize(start_count, first);
        }
        Ok(by_board)
    }
}
