//! The compiled forms of the inner loop, and which is the quickest for some lanes.
//!
//! A *lane* holds one of the walks that take turns, and a *round* is one step in every lane. A
//! *phase* is a run of steps during which a rule's conditions on `step` and `remaining` do not
//! change.

use std::ops::Range;

use super::chooser::{
    ByDegree, ByDegreeAndRanks, ByLastMove, ByLookahead, ByLookaheadAndRanks, ByNothing, ByRanks,
    BySchedule, ByStages, ByStart, Chooser,
};
use super::lane::TileLane;
use super::step::{StepContext, Stepper};
use super::{TilePhase, TileTables};
use crate::walk::TieBreak;
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::stages::PhaseTables;

/// The values of a loop's parameter `WRAPS`.
const FLAT: bool = false;
const WRAPPED: bool = true;

/// The values of a loop's parameter `RANDOM`.
const ORDERED_TIES: bool = false;
const RANDOM_TIES: bool = true;

/// One compiled form of [`Stepper::run`], whose conditions its caller must meet.
type StepLoop<I> = unsafe fn(I, &mut [TileLane<'_>], &mut StepContext, Range<u64>) -> u64;

/// Steps the lanes of one rule, by the quickest loop for the phases that they are in.
pub(super) struct Loops<'a, I> {
    cpu: I,
    tables: &'a TileTables<'a>,
    /// The loop for lanes that are all in the first phase.
    first: StepLoop<I>,
}

impl<'a, I: Instructions> Loops<'a, I> {
    pub fn new(cpu: I, tables: &'a TileTables<'a>) -> Self {
        Loops { cpu, tables, first: quickest(tables, &tables.phases[0]) }
    }

    /// Steps some `lanes` on, from the end of the round `rounds.start`. It stops after a round in
    /// which one gets stuck or a score fails, or when the loop must change, and at the latest after
    /// the round `rounds.end`. Gives the number of the last round made.
    ///
    /// # Safety
    /// There must be a lane, and none may be stuck. Either all must be on the board of these
    /// tables, or all on boards that [can share lanes](TileTables::can_share_lanes) and that have
    /// its rule and its stride.
    #[inline(always)]
    pub unsafe fn step(
        &self,
        lanes: &mut [TileLane<'a>],
        context: &mut StepContext,
        mut rounds: Range<u64>,
    ) -> u64 {
        let mut step = self.first;
        if self.tables.phases.len() > 1 {
            let mut rounds_left = u64::MAX;
            for lane in &mut *lanes {
                let squares = lane.squares(rounds.start);
                // SAFETY: a board with phases shares no lanes, so these are the lane's own.
                unsafe { lane.enter(PhaseTables::after(&self.tables.phases, squares)) };
                rounds_left = rounds_left.min(u64::from(lane.phase().last_step) - squares);
            }
            let phase = lanes[0].phase();
            // The next phase may ask for this one's last move, which only the loop for any phase
            // records.
            if rounds_left > 1 && lanes.iter().all(|lane| std::ptr::eq(lane.phase(), phase)) {
                step = quickest(self.tables, phase);
                rounds_left -= 1;
            } else {
                step = for_any_phase(self.tables);
            }
            rounds.end = rounds.end.min(rounds.start + rounds_left);
        }
        // SAFETY: the caller promises that no lane is stuck, and that they have one stride. A board
        // with seams or ranks shares no lanes, and the loop suits the board and the lanes' phases.
        unsafe { step(self.cpu, lanes, context, rounds) }
    }
}

/// The quickest loop for lanes that are all in this `phase`.
fn quickest<I: Instructions>(tables: &TileTables<'_>, phase: &TilePhase) -> StepLoop<I> {
    if !phase.staged.is_empty() {
        return for_any_phase(tables);
    }
    if let TieBreak::Scheduled(_) = tables.rule.tie_break {
        return run::<I, BySchedule, ORDERED_TIES, FLAT>;
    }

    let wraps = tables.layout.seams.exist();
    let is_ranked = phase.ranks.exist();
    let is_by_last_move = !phase.ranks_by_last_move.is_empty();
    let is_by_offset = phase.ranks_by_offset.is_some();
    let reads_start = phase.keeps_home || is_by_offset;
    if wraps || is_by_last_move || reads_start {
        // Of these rarer cases, only the most used have loops of their own.
        if !phase.by_degree || phase.by_lookahead {
            return for_any_phase(tables);
        }
        return match (wraps, is_by_last_move, reads_start) {
            (true, false, false) if is_ranked => of::<I, ByDegreeAndRanks, WRAPPED>(tables),
            (true, false, false) => of::<I, ByDegree, WRAPPED>(tables),
            (false, true, false) => of::<I, ByLastMove, FLAT>(tables),
            (false, false, true) if is_by_offset => of::<I, ByStart<true>, FLAT>(tables),
            (false, false, true) => of::<I, ByStart<false>, FLAT>(tables),
            _ => for_any_phase(tables),
        };
    }
    match (phase.by_degree, phase.by_lookahead, is_ranked) {
        (false, _, false) => of::<I, ByNothing, FLAT>(tables),
        (false, _, true) => of::<I, ByRanks, FLAT>(tables),
        (true, false, false) => of::<I, ByDegree, FLAT>(tables),
        (true, false, true) => of::<I, ByDegreeAndRanks, FLAT>(tables),
        (true, true, false) => of::<I, ByLookahead, FLAT>(tables),
        (true, true, true) => of::<I, ByLookaheadAndRanks, FLAT>(tables),
    }
}

/// The loop that can follow any phase.
fn for_any_phase<I: Instructions>(tables: &TileTables<'_>) -> StepLoop<I> {
    if tables.layout.seams.exist() {
        of::<I, ByStages, WRAPPED>(tables)
    } else {
        of::<I, ByStages, FLAT>(tables)
    }
}

/// The loop of a chooser, for the rule's way of breaking ties.
fn of<I: Instructions, C: Chooser, const WRAPS: bool>(tables: &TileTables<'_>) -> StepLoop<I> {
    if tables.rule.tie_break == TieBreak::Random {
        run::<I, C, RANDOM_TIES, WRAPS>
    } else {
        run::<I, C, ORDERED_TIES, WRAPS>
    }
}

/// [`Stepper::run`], compiled for the processor's instructions.
///
/// # Safety
/// As for that function.
unsafe fn run<I: Instructions, C: Chooser, const RANDOM: bool, const WRAPS: bool>(
    cpu: I,
    lanes: &mut [TileLane<'_>],
    context: &mut StepContext,
    rounds: Range<u64>,
) -> u64 {
    cpu.enable(
        #[inline(always)]
        // SAFETY: the caller makes the same promises.
        || unsafe { Stepper::<I, C, RANDOM, WRAPS>::run(cpu, lanes, context, rounds) },
    )
}
