//! Many walks of one heuristic on one board, by the quickest walker that can make them.

mod group;

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use super::kernel::{BoardWalks, MAX_LANES, PaddedBoard, Prepared};
use super::rescue::Attempt;
use super::stream::{Stream, at_start};
use super::table::MoveTable;
use super::tally::{OnFailure, Reach};
use super::{Ending, Heuristic, Kernel, Tally, WalkTrace, plain};
use crate::board::{Board, Goal, Square};
use crate::error::Result;
use crate::random::SplitMix;
use crate::stop::Stop;

pub(crate) use group::{CaseWalks, LaneGroup};

/// A heuristic on a board. It builds its tables when they are first needed, and threads share them.
pub(crate) struct Walker<'a> {
    board: Board,
    heuristic: &'a Heuristic,
    goal: Goal,
    mix: SplitMix,
    kernel: Kernel,
    prepared: OnceLock<Result<Prepared<'a>>>,
    /// Whether the formulas of position have a value on every square.
    checked: OnceLock<Result<()>>,
    table: OnceLock<Result<MoveTable>>,
}

impl<'a> Walker<'a> {
    pub fn new(
        board: Board,
        heuristic: &'a Heuristic,
        goal: Goal,
        seed: u64,
        kernel: Kernel,
    ) -> Walker<'a> {
        let (prepared, checked, table) = Default::default();
        let mix = board.random(seed);
        Walker { board, heuristic, goal, mix, kernel, prepared, checked, table }
    }

    /// The totals of these trials from each start, using about `memory` bytes at most.
    /// The heuristic must be defined from each of the `starts`.
    pub fn tally(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        memory: u64,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let Walker { board, heuristic, goal, .. } = *self;
        if self.is_interleaved() {
            let lanes = (1..=MAX_LANES).rfind(|&lanes| self.bytes(lanes) <= memory).unwrap_or(1);
            let (case, prepared) = ((self, starts, trials), self.prepared(stop)?);
            prepared.spares.allow(memory.saturating_sub(self.bytes(lanes)));
            return Ok(Walker::interleave(&[(&case, prepared)], lanes, stop)?.remove(0));
        }
        let from = |&start: &Square| {
            let mut tally = Tally::default();
            for trial in trials.clone() {
                stop.check()?;
                let trace = self.trace(start, trial, stop)?;
                tally.count(trial, Reach::of(&trace.squares, board), goal);
                if heuristic.rescue.is_some() {
                    tally.count_effort(&trace);
                }
            }
            Ok(tally)
        };
        starts.iter().map(from).collect()
    }

    fn prepared(&self, stop: &Stop) -> Result<&Prepared<'a>> {
        let prepare = || Prepared::new(PaddedBoard::new(self.board, 0), &self.heuristic.rule, stop);
        self.prepared.get_or_init(prepare).as_ref().map_err(Clone::clone)
    }

    /// Makes these trials from each start, and reports those that miss the goal, in no set order.
    pub fn find_failures(
        &self,
        starts: &[Square],
        trials: Range<u64>,
        on_failure: OnFailure<'_>,
        stop: &Stop,
    ) -> Result<()> {
        if self.is_interleaved() {
            let (prepared, Walker { goal, mix, .. }) = (self.prepared(stop)?, self);
            let walks = BoardWalks { prepared, starts, trials, goal: *goal, mix: *mix };
            return self.kernel.tally(&[walks], MAX_LANES, Some(on_failure), stop).map(drop);
        }
        let walks =
            starts.iter().flat_map(|&start| trials.clone().map(move |trial| (start, trial)));
        for (start, trial) in walks {
            stop.check()?;
            let WalkTrace { squares, ending, .. } = self.trace(start, trial, stop)?;
            if ending != Ending::Success {
                let mut visited = vec![false; self.board.square_count()];
                squares.iter().for_each(|&square| visited[self.board.index(square)] = true);
                on_failure(squares[squares.len() - 1], &visited);
            }
        }
        Ok(())
    }

    /// One walk, square by square.
    pub fn trace(&self, start: Square, trial: u64, stop: &Stop) -> Result<WalkTrace> {
        let Walker { board, heuristic: Heuristic { rule, rescue }, goal, .. } = *self;
        let stream = Stream::of_trial(at_start(self.mix, start), trial);
        self.checked.get_or_init(|| rule.check_formulas(board, stop)).clone()?;
        if self.kernel != Kernel::Plain || rescue.is_some() {
            let table = self.table.get_or_init(|| MoveTable::new(board, stop));
            let table = table.as_ref().map_err(Clone::clone)?;
            return Attempt::new(table, rule, (start, goal), stream, stop).finish(*rescue);
        }
        let squares = plain::walk(board, rule, start, stream, stop)?;
        let succeeded = Reach::of(&squares, board).meets(goal);
        let ending = if succeeded { Ending::Success } else { Ending::Stuck };
        Ok(WalkTrace { squares, ending, rescue_moves: 0 })
    }

    /// The memory to give [`Walker::tally`] for this many walks, in bytes: what it can put to use of
    /// the `allowance`, or else the least that it needs.
    pub fn memory(&self, walks: u64, allowance: u64) -> u64 {
        allowance.clamp(self.bytes(1), self.bytes(walks.clamp(1, MAX_LANES as u64) as usize))
    }

    /// How many walks to ask for in one call, which keeps none if it is stopped: from a number that
    /// is surely brief, to the most that the time of earlier walks can vouch for.
    pub fn walks_at_once(&self) -> RangeInclusive<u64> {
        // The squares that the kernel walks in about a second, and that a long formula does.
        const QUICK_SECOND: u64 = 1 << 28;
        const SLOW_SECOND: u64 = 1 << 18;
        let (squares, lanes) = (self.board.square_count() as u64, MAX_LANES as u64);
        let in_full_lanes = (QUICK_SECOND / squares).max(1).next_multiple_of(lanes);
        let most = in_full_lanes.min(2 * QUICK_SECOND / squares).max(1);
        if self.heuristic.rescue.is_some() {
            // One rescue may take a million times as long as the last.
            1..=1
        } else if self.is_interleaved() && !Prepared::scores_ties(&self.heuristic.rule) {
            most..=most
        } else {
            (SLOW_SECOND / squares).max(1)..=most
        }
    }

    /// Equal for the walkers of one heuristic that should take about the same time for a square.
    pub fn speed_class(&self) -> String {
        format!("{:?} {}", self.board.shape(), self.board.moves().count())
    }

    /// The memory that [`Walker::trace`] needs.
    pub fn tracing_bytes(board: Board) -> u64 {
        MoveTable::bytes(board) + Attempt::BYTES_PER_SQUARE * board.square_count() as u64
    }

    fn bytes(&self, lanes: usize) -> u64 {
        if self.is_interleaved() {
            Prepared::bytes(PaddedBoard::new(self.board, 0), &self.heuristic.rule, lanes)
        } else {
            Walker::tracing_bytes(self.board)
        }
    }

    fn is_interleaved(&self) -> bool {
        self.kernel != Kernel::Plain && self.heuristic.is_interleaved_on(self.board)
    }
}

impl Heuristic {
    /// The rough cost of a square on the best kernel, in nanoseconds, the same on every machine.
    pub(crate) fn nanoseconds_per_square(&self, board: Board, walks: u64) -> u64 {
        if self.is_interleaved_on(board) {
            Prepared::nanoseconds_per_square(&self.rule, walks)
        } else {
            26 + 3 * board.moves().count() as u64
        }
    }

    /// Whether the fast kernel can make its walks on this board.
    pub(crate) fn is_interleaved_on(&self, board: Board) -> bool {
        board.is_rectangle() && self.rescue.is_none()
    }
}
