//! The inner loop: every lane makes a move, round after round.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use knightlab_base::Error;
use knightlab_base::expr::Registers;

use super::cells::ROUNDS_BETWEEN_WAYPOINTS;
use super::chooser::Chooser;
use super::keys::{DECK_BITS, Instructions, MoveKeys, RankBits};
use super::lane::{Knight, Lane};
use super::layout::CellLayout;
use super::scorer::{self, Neighbours};
use crate::walk::stream::Streams;
use crate::walk::{MoveSet, Moves};

/// Enough to hide the latency of a step, and as many generators as fill a vector.
pub(in crate::walk) const MAX_LANES: usize = 8;

/// What the lanes have in common while they step.
pub(super) struct Shared {
    pub streams: Streams<MAX_LANES>,
    /// Whether they log waypoints.
    pub is_tracked: bool,
    pub registers: Registers,
    /// The first score that could not be computed.
    pub fault: Option<Error>,
}

/// Makes the steps of lanes that share a rule and a stride. With `RANDOM` they draw from their
/// streams, and with `WRAPS` they look out for seams.
pub(super) struct Stepper<'a, I, C, const RANDOM: bool, const WRAPS: bool> {
    cpu: I,
    chooser: PhantomData<C>,
    stride: usize,
    layout: &'a CellLayout,
    patterns: &'a [RankBits],
    is_tracked: bool,
    /// From the latest round begun to the last that may be.
    rounds: Range<u64>,
}

impl<'a, I: Instructions, C: Chooser, const RANDOM: bool, const WRAPS: bool>
    Stepper<'a, I, C, RANDOM, WRAPS>
{
    /// Steps the `lanes` on, to the end of the round in which some are stuck or else of the last,
    /// and gives that round.
    ///
    /// # Safety
    /// No lane may be stuck, and all must have one stride. With `WRAPS` they must be on one board,
    /// and without it on flat ones. A chooser that is ranked and does not score needs them all in
    /// one phase of one board, which has ranks.
    #[inline(always)]
    pub unsafe fn run(
        cpu: I,
        lanes: &mut [Lane<'a>],
        shared: &mut Shared,
        rounds: Range<u64>,
    ) -> u64 {
        let layout = lanes[0].layout();
        let patterns = lanes[0].phase().ranks.patterns();
        let chooser = PhantomData;
        let stride = layout.stride;
        let is_tracked = shared.is_tracked;
        let mut stepper = Self { cpu, chooser, stride, layout, patterns, is_tracked, rounds };
        let untracked_rounds = if is_tracked { ROUNDS_BETWEEN_WAYPOINTS - 1 } else { u64::MAX };
        let mut draws = [0; MAX_LANES];
        while stepper.rounds.next().is_some() {
            if RANDOM {
                draws = cpu.draw_orders(&mut shared.streams);
                // Made in one vector, and read from memory one by one.
                black_box(&mut draws);
            }
            if C::LOOKS_AT_TIES {
                stepper.step_in_stages(lanes, &draws, shared);
            } else {
                each(
                    lanes,
                    #[inline(always)]
                    |index, lane| {
                        let knight = stepper.knight(lane);
                        let keys = stepper.visit(lane, knight);
                        stepper.advance(lane, knight, keys, draws[index]);
                    },
                );
            }
            if stepper.rounds.start & untracked_rounds == 0 {
                for lane in &mut *lanes {
                    lane.log_waypoint();
                    lane.fetch_ahead(cpu, C::is_ranked(lane.phase()));
                }
            }
        }
        stepper.rounds.start
    }

    /// The lanes with ties are gathered into a set, to spare the processor a guess about each.
    #[inline(always)]
    fn step_in_stages(
        &mut self,
        lanes: &mut [Lane<'_>],
        draws: &[u32; MAX_LANES],
        shared: &mut Shared,
    ) {
        let mut all_keys = [self.cpu.no_keys(); MAX_LANES];
        let mut tied = 0u32;
        let mut all_ties = [Moves::default(); MAX_LANES];
        each(
            lanes,
            #[inline(always)]
            |index, lane| {
                all_keys[index] = self.visit(lane, self.knight(lane));
                all_ties[index] = all_keys[index].ties();
                tied |= u32::from(all_ties[index].is_tie()) << index;
            },
        );
        while tied != 0 {
            let index = tied.trailing_zeros() as usize % MAX_LANES;
            tied &= tied - 1;
            let lane = &lanes[index];
            let keys = &mut all_keys[index];
            let mut ties = all_ties[index];
            if C::looks_ahead(lane.phase()) {
                let [sums, _] = self.lookaheads(lane, ties);
                *keys = keys.keep_least(sums);
                ties = keys.ties();
            }
            if C::SCORES && !lane.phase().staged.is_empty() && ties.is_tie() {
                *keys = keys.keep(self.narrow(lane, ties, shared));
            }
        }
        each(
            lanes,
            #[inline(always)]
            |index, lane| self.advance(lane, self.knight(lane), all_keys[index], draws[index]),
        );
    }

    /// A fault rules out every move, which ends the walk.
    #[inline(always)]
    fn narrow(&self, lane: &Lane<'_>, ties: Moves, shared: &mut Shared) -> Moves {
        let kept = scorer::narrow(
            (self.cpu, &mut shared.registers),
            &lane.phase().staged,
            (
                lane.view(self.rounds.start),
                #[inline(always)]
                |ties| {
                    let [sums, minima] = self.lookaheads(lane, ties);
                    [sums.words(), minima.words()]
                },
            ),
            ties,
        );
        kept.unwrap_or_else(|fault| {
            shared.fault.get_or_insert(fault);
            Moves::default()
        })
    }

    /// The sums and the minima, of the `ties` at least.
    #[inline(always)]
    fn lookaheads(&self, lane: &Lane<'_>, ties: Moves) -> [I::MoveKeys; 2] {
        if WRAPS && self.layout.seams.is_near(lane.anchor()) {
            return lane.view(self.rounds.start).lookaheads(ties).map(|it| self.cpu.keys_from(it));
        }
        // SAFETY: the knight is on the square that it has just visited.
        unsafe { self.cpu.lookaheads(self.knight(lane)) }
    }

    #[inline(always)]
    fn knight(&self, lane: &Lane<'_>) -> Knight<'a> {
        let crossing = if WRAPS { self.layout.seams.crossing(lane.anchor()) } else { None };
        Knight { anchor: lane.knight(), stride: self.stride, layout: self.layout, crossing }
    }

    #[inline(always)]
    fn visit(&self, lane: &mut Lane<'_>, knight: Knight<'_>) -> I::MoveKeys {
        if C::SWITCHES {
            lane.switch_if_due();
        }
        // SAFETY: `run` is promised that the lane is not stuck, and ends with the round if it is.
        // So the knight is on its start or on a cell that `advance` found free: a square.
        let degrees = unsafe {
            match knight.crossing {
                None => self.cpu.visit(knight),
                Some(crossing) => self
                    .cpu
                    .keys_of(u64::from_le_bytes(lane.visit_at_seam(crossing, self.is_tracked))),
            }
        };
        C::keys(degrees, lane.phase(), &lane.view(self.rounds.start))
    }

    /// Makes the move whose key is least, or finds that the lane is stuck.
    #[inline(always)]
    fn advance(
        &mut self,
        lane: &mut Lane<'_>,
        knight: Knight<'_>,
        mut keys: I::MoveKeys,
        draw: u32,
    ) {
        if C::is_ranked(lane.phase()) {
            let patterns = if C::SCORES { lane.phase().ranks.patterns() } else { self.patterns };
            // SAFETY: the lane's phase has ranks, whose numbers are places among these patterns.
            keys = keys.ranked(unsafe { patterns.get_unchecked(lane.pattern(knight)) });
        }
        if C::NOTES_MOVES
            && let Some(ranks) = lane.phase().ranks_by_last_move.get(lane.last_move)
        {
            keys = keys.ranked(ranks);
        }
        let order =
            if RANDOM { unsafe { DECK_BITS.get_unchecked(draw as usize) } } else { &lane.order };
        let Some(by) = keys.least(order) else {
            rarely();
            lane.is_stuck = true;
            self.rounds.end = self.rounds.start;
            return;
        };
        // SAFETY: the least key's cell is free, and `Lane::begin` restored the padding, so it is a
        // square's.
        unsafe { lane.advance(knight, by) };
        if C::NOTES_MOVES {
            lane.last_move = by;
        }
    }
}

/// Calls `step` on each lane. Written out, a full round is a tenth faster.
#[inline(always)]
fn each<'a>(lanes: &mut [Lane<'a>], mut step: impl FnMut(usize, &mut Lane<'a>)) {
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

/// Tells the compiler to branch round a path, instead of computing both sides.
#[cold]
#[inline(always)]
fn rarely() {}
