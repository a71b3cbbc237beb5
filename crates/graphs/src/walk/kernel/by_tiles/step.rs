//! The inner loop: every lane makes a move, round after round.
//!
//! A *lane* holds one of the walks that take turns, and a *round* is one step in every lane. A step
//! turns the [cells](crate::walk::kernel::cell) of the knight's neighbours into
//! [keys](crate::walk::kernel::cpu::keys), and makes the move whose key is least.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use knightlab_base::Error;
use knightlab_base::expr::Registers;

use super::cells::ROUNDS_BETWEEN_WAYPOINTS;
use super::chooser::Chooser;
use super::lane::{Knight, TileLane};
use super::layout::CellLayout;
use crate::walk::kernel::MAX_LANES;
use crate::walk::kernel::cpu::keys::{DECK_BITS, MoveKeys, RankBits};
use crate::walk::kernel::cpu::{Instructions, Lookaheads};
use crate::walk::kernel::scorer::{self, EightMoves};
use crate::walk::stream::Streams;
use crate::walk::{MoveSet, Moves};

/// What the lanes have in common while they step.
pub(super) struct StepContext {
    pub streams: Streams<MAX_LANES>,
    /// Whether the lanes log waypoints, so that only the cells near those need be restored.
    pub logs_waypoints: bool,
    /// The working memory of the scorer.
    pub registers: Registers,
    /// The error of the first score that could not be computed.
    pub fault: Option<Error>,
}

/// Makes the steps of lanes that share a rule and a stride. With `RANDOM` they draw from their
/// streams, and with `WRAPS` they look out for seams.
pub(super) struct Stepper<'a, I, C, const RANDOM: bool, const WRAPS: bool> {
    cpu: I,
    chooser: PhantomData<C>,
    stride: usize,
    /// The first lane's layout. What a step reads of it is the same for every lane.
    layout: &'a CellLayout,
    /// The patterns of ranks of the first lane's phase.
    patterns: &'a [RankBits],
    logs_waypoints: bool,
    /// The range's start is the number of the round under way, and its end is the last round
    /// allowed.
    rounds: Range<u64>,
}

impl<'a, I: Instructions, C: Chooser, const RANDOM: bool, const WRAPS: bool>
    Stepper<'a, I, C, RANDOM, WRAPS>
{
    /// Steps the `lanes` on, to the end of the first round in which one gets stuck, or else of the
    /// last of the `rounds`. Gives the number of that round.
    ///
    /// # Safety
    /// - No lane may be stuck, and all must have one stride.
    /// - With `WRAPS` they must all be on one board, and without it all on flat ones.
    /// - If the chooser is ranked and does not score, they must all be in one phase of one board,
    ///   and that phase must have ranks.
    #[inline(always)]
    pub unsafe fn run(
        cpu: I,
        lanes: &mut [TileLane<'a>],
        context: &mut StepContext,
        rounds: Range<u64>,
    ) -> u64 {
        let layout = lanes[0].layout();
        let patterns = lanes[0].phase().ranks.patterns();
        let chooser = PhantomData;
        let stride = layout.stride;
        let logs_waypoints = context.logs_waypoints;
        let mut stepper = Self { cpu, chooser, stride, layout, patterns, logs_waypoints, rounds };
        // Waypoints are due in the rounds whose numbers have none of these bits.
        let waypoint_mask = if logs_waypoints { ROUNDS_BETWEEN_WAYPOINTS - 1 } else { u64::MAX };
        let mut draws = [0; MAX_LANES];
        while stepper.rounds.next().is_some() {
            if RANDOM {
                draws = cpu.draw_orders(&mut context.streams);
                // Force the vector into memory, where it is quicker to read its parts one by one.
                black_box(&mut draws);
            }
            if C::LOOKS_AT_TIES {
                stepper.step_in_stages(lanes, &draws, context);
            } else {
                for_each_lane(
                    lanes,
                    #[inline(always)]
                    |index, lane| {
                        let knight = stepper.knight(lane);
                        let keys = stepper.visit(lane, knight);
                        stepper.advance(lane, knight, keys, draws[index]);
                    },
                );
            }
            if stepper.rounds.start & waypoint_mask == 0 {
                for lane in &mut *lanes {
                    lane.log_waypoint();
                    lane.fetch_ahead(cpu, C::is_ranked(lane.phase()));
                }
            }
        }
        stepper.rounds.start
    }

    /// Makes a round in three passes: every lane visits its square, those with ties narrow them,
    /// and every lane moves. The tied lanes are gathered into a set of bits, since a branch for
    /// each would be mispredicted.
    #[inline(always)]
    fn step_in_stages(
        &mut self,
        lanes: &mut [TileLane<'_>],
        draws: &[u32; MAX_LANES],
        context: &mut StepContext,
    ) {
        let mut all_keys = [self.cpu.blocked_keys(); MAX_LANES];
        let mut tied = 0u32;
        let mut all_ties = [Moves::default(); MAX_LANES];
        for_each_lane(
            lanes,
            #[inline(always)]
            |index, lane| {
                all_keys[index] = self.visit(lane, self.knight(lane));
                all_ties[index] = all_keys[index].ties();
                tied |= u32::from(all_ties[index].is_tie()) << index;
            },
        );
        while tied != 0 {
            // The remainder changes nothing, but shows the compiler that the index is in bounds.
            let index = tied.trailing_zeros() as usize % MAX_LANES;
            // This clears the lowest bit that is set.
            tied &= tied - 1;
            let lane = &lanes[index];
            let keys = &mut all_keys[index];
            let mut ties = all_ties[index];
            if C::looks_ahead(lane.phase()) {
                let Lookaheads { sums, .. } = self.lookaheads(lane, ties);
                *keys = keys.keep_least(sums);
                ties = keys.ties();
            }
            if C::SCORES && !lane.phase().staged.is_empty() && ties.is_tie() {
                *keys = keys.keep(self.narrow(lane, ties, context));
            }
        }
        for_each_lane(
            lanes,
            #[inline(always)]
            |index, lane| self.advance(lane, self.knight(lane), all_keys[index], draws[index]),
        );
    }

    /// The `ties` that the staged criteria keep. If a score fails, this notes the error and keeps
    /// no move, which ends the walk.
    #[inline(always)]
    fn narrow(&self, lane: &TileLane<'_>, ties: Moves, context: &mut StepContext) -> Moves {
        let kept = scorer::narrow(
            self.cpu,
            &mut context.registers,
            &lane.phase().staged,
            lane.view(self.rounds.start),
            #[inline(always)]
            |ties| {
                let Lookaheads { sums, minima } = self.lookaheads(lane, ties);
                Lookaheads { sums: sums.words(), minima: minima.words() }
            },
            ties,
        );
        kept.unwrap_or_else(|fault| {
            context.fault.get_or_insert(fault);
            Moves::default()
        })
    }

    /// The look-aheads of the `ties`. Those of the other moves may be anything.
    #[inline(always)]
    fn lookaheads(&self, lane: &TileLane<'_>, ties: Moves) -> Lookaheads<I::MoveKeys> {
        if WRAPS && self.layout.seams.is_near(lane.anchor()) {
            let Lookaheads { sums, minima } = lane.view(self.rounds.start).lookaheads(ties);
            return Lookaheads {
                sums: self.cpu.keys_from(sums),
                minima: self.cpu.keys_from(minima),
            };
        }
        // SAFETY: the knight is on the square that it has just visited, in its lane's tiles.
        unsafe { self.cpu.lookaheads(self.knight(lane)) }
    }

    #[inline(always)]
    fn knight(&self, lane: &TileLane<'_>) -> Knight<'a> {
        let crossing = if WRAPS { self.layout.seams.crossing(lane.anchor()) } else { None };
        Knight { anchor: lane.knight(), stride: self.stride, layout: self.layout, crossing }
    }

    /// Visits the knight's square, and gives the keys of its moves.
    #[inline(always)]
    fn visit(&self, lane: &mut TileLane<'_>, knight: Knight<'_>) -> I::MoveKeys {
        if C::SWITCHES {
            lane.switch_if_due();
        }
        // SAFETY: the caller of `run` promises that no lane is stuck, and `run` returns after the
        // round in which one gets stuck. So the knight is on its start or on a cell that `advance`
        // found free, and either is an unvisited square.
        let degrees = unsafe {
            match knight.crossing {
                None => self.cpu.visit(knight),
                Some(crossing) => {
                    let cells = lane.visit_at_seam(crossing, self.logs_waypoints);
                    self.cpu.keys_of(u64::from_le_bytes(cells))
                }
            }
        };
        C::keys(degrees, lane.phase(), &lane.view(self.rounds.start))
    }

    /// Makes the move whose key is least, or finds that the lane is stuck.
    #[inline(always)]
    fn advance(
        &mut self,
        lane: &mut TileLane<'_>,
        knight: Knight<'_>,
        mut keys: I::MoveKeys,
        draw: u32,
    ) {
        if C::is_ranked(lane.phase()) {
            let patterns = if C::SCORES { lane.phase().ranks.patterns() } else { self.patterns };
            // SAFETY: a chooser that scores has just asked whether the lane's phase has ranks. For
            // any other, the caller of `run` promises that it has, and is the first lane's phase.
            // So these are the phase's own patterns, and its table holds only indices into them.
            keys = keys.ranked(unsafe { patterns.get_unchecked(lane.pattern(knight)) });
        }
        if C::NOTES_MOVES
            && let Some(ranks) = lane.phase().ranks_by_last_move.get(lane.last_move)
        {
            keys = keys.ranked(ranks);
        }
        let order = if RANDOM {
            // SAFETY: with `RANDOM` the draw is from `Instructions::draw_orders`, which gives only
            // indices into the deck.
            unsafe { DECK_BITS.get_unchecked(draw as usize) }
        } else {
            &lane.order
        };
        let Some(by) = keys.least(order) else {
            mark_as_rare();
            lane.is_stuck = true;
            // Make this round the last.
            self.rounds.end = self.rounds.start;
            return;
        };
        // SAFETY: the least key is not blocked, so its cell is free. `TileLane::begin` restored the
        // padding, so every free cell is a square's.
        unsafe { lane.advance(knight, by) };
        if C::NOTES_MOVES {
            lane.last_move = by;
        }
    }
}

/// Calls `step` on each lane. Unrolled like this, a full round is a tenth faster.
#[inline(always)]
fn for_each_lane<'a>(lanes: &mut [TileLane<'a>], mut step: impl FnMut(usize, &mut TileLane<'a>)) {
    if let [a, b, c, d, e, f, g, h] = lanes {
        step(0, a);
        step(1, b);
        step(2, c);
        step(3, d);
        step(4, e);
        step(5, f);
        step(6, g);
        step(7, h);
    } else {
        for (index, lane) in (0..MAX_LANES).zip(lanes) {
            step(index, lane);
        }
    }
}

/// Marks a branch as rare, so that the compiler jumps over it instead of computing both sides.
#[cold]
#[inline(always)]
fn mark_as_rare() {}
