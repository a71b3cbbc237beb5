//! The inner loop: every lane makes a move, round after round.

use std::hint::black_box;
use std::ops::Range;

use super::Prepared;
use super::cells::ROUNDS_BETWEEN_WAYPOINTS;
use super::chooser::Chooser;
use super::keys::{DECK_BITS, Instructions, MoveKeys, RankBits};
use super::lane::{Knight, Lane};
use super::layout::CellLayout;
use crate::walk::MoveSet;
use crate::walk::stream::Streams;

/// Enough to hide the latency of a step, and as many generators as fill a vector.
pub(in crate::walk) const MAX_LANES: usize = 8;

/// Makes the steps of lanes that share a rule and a stride. With `RANDOM` they draw from their streams.
pub(super) struct Stepper<'a, I, C, const RANDOM: bool> {
    cpu: I,
    chooser: C,
    stride: usize,
    layout: &'a CellLayout,
    patterns: &'a [RankBits],
    /// From the latest round begun to the last that may be.
    rounds: Range<u64>,
}

impl<'a, I: Instructions, C: Chooser, const RANDOM: bool> Stepper<'a, I, C, RANDOM> {
    /// Steps the `lanes` on, to the end of the round in which some are stuck or else of the last,
    /// and gives that round.
    ///
    /// # Safety
    /// No lane may be stuck, and all must have the stride of `prepared`. If the chooser is ranked,
    /// that must have ranks, and all must be on its board.
    #[inline(always)]
    pub unsafe fn run(
        (cpu, chooser): (I, C),
        prepared: &'a Prepared<'_>,
        lanes: &mut [Lane<'_>],
        streams: &mut Streams<MAX_LANES>,
        rounds: Range<u64>,
        is_tracked: bool,
    ) -> u64 {
        let (layout, patterns) = (&prepared.layout, prepared.ranks.patterns());
        let mut stepper = Self { cpu, chooser, stride: layout.stride, layout, patterns, rounds };
        let untracked_rounds = if is_tracked { ROUNDS_BETWEEN_WAYPOINTS - 1 } else { u64::MAX };
        let mut draws = [0; MAX_LANES];
        while stepper.rounds.next().is_some() {
            if RANDOM {
                draws = cpu.draw_orders(streams);
                // Made in one vector, and read from memory one by one.
                black_box(&mut draws);
            }
            if C::LOOKS_AT_TIES {
                stepper.step_in_stages(lanes, &draws);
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
                    lane.fetch_ahead(cpu, chooser.is_ranked());
                }
            }
        }
        stepper.rounds.start
    }

    /// The lanes with ties are gathered into a set, to spare the processor a guess about each.
    #[inline(always)]
    fn step_in_stages(&mut self, lanes: &mut [Lane<'_>], draws: &[u32; MAX_LANES]) {
        let (mut all_keys, mut tied) = ([self.cpu.no_keys(); MAX_LANES], 0u32);
        each(
            lanes,
            #[inline(always)]
            |index, lane| {
                all_keys[index] = self.visit(lane, self.knight(lane));
                tied |= u32::from(all_keys[index].ties().is_tie()) << index;
            },
        );
        while tied != 0 {
            let index = tied.trailing_zeros() as usize % MAX_LANES;
            tied &= tied - 1;
            let (lane, keys) = (&lanes[index], &mut all_keys[index]);
            if self.chooser.looks_ahead() {
                // SAFETY: the knight is on the square that it has just visited.
                *keys = keys.keep_least(unsafe { self.cpu.lookahead(self.knight(lane)) });
            }
            *keys = self.chooser.untie(*keys, &lane.view(self.rounds.start));
        }
        each(
            lanes,
            #[inline(always)]
            |index, lane| self.advance(lane, self.knight(lane), all_keys[index], draws[index]),
        );
    }

    #[inline(always)]
    fn knight(&self, lane: &Lane<'_>) -> Knight<'a> {
        Knight { anchor: lane.knight(), stride: self.stride, layout: self.layout }
    }

    #[inline(always)]
    fn visit(&self, lane: &mut Lane<'_>, knight: Knight<'_>) -> I::MoveKeys {
        if C::SWITCHES {
            lane.switch_if_due();
        }
        // SAFETY: `run` is promised that the lane is not stuck, and ends with the round if it is.
        // So the knight is on its start or on a cell that `advance` found free: a square.
        let degrees = unsafe { self.cpu.visit(knight) };
        self.chooser.keys(degrees, &lane.view(self.rounds.start))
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
        if self.chooser.is_ranked() {
            // SAFETY: `run` is promised ranks, whose numbers are places among their patterns.
            keys = keys.ranked(unsafe { self.patterns.get_unchecked(lane.pattern(knight)) });
        }
        let order = match RANDOM {
            // SAFETY: the instructions promise that a draw is a place in the deck.
            true => unsafe { DECK_BITS.get_unchecked(draw as usize) },
            false => &lane.order,
        };
        let Some(by) = keys.least(order) else {
            rarely();
            (lane.is_stuck, self.rounds.end) = (true, self.rounds.start);
            return;
        };
        // SAFETY: the least key's cell is free, and `Lane::begin` restored the padding, so it is a
        // square's.
        unsafe { lane.advance(knight, by) };
        if C::SCORES {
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
