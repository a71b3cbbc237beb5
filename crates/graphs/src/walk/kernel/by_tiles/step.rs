//! The inner loop: every lane makes a move, round after round.
//!
//! A *lane* holds one of the walks that take turns, and a *round* is one step in every lane. A step
//! turns the [cells](crate::walk::kernel::cell) of the knight's neighbours into
//! [keys](crate::walk::kernel::cpu::keys), and makes the move whose key is least.

use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;

use knightlab_base::Error;

use super::TilePhase;
use super::cells::ROUNDS_BETWEEN_WAYPOINTS;
use super::chooser::Chooser;
use super::lane::{Knight, TileLane};
use super::layout::CellLayout;
use crate::walk::kernel::MAX_LANES;
use crate::walk::kernel::cpu::keys::{DECK_BITS, MoveKeys, RankBits};
use crate::walk::kernel::cpu::{Instructions, Lookaheads};
use crate::walk::kernel::lane_set::LaneSet;
use crate::walk::kernel::scorer::{self, EightMoves, ScorerMemory, TiedWalks};
use crate::walk::stream::Streams;
use crate::walk::{MoveSet, Moves};

/// The rounds from one [fetch](TileLane::fetch_ahead) to the next. It is a power of two, and no less
/// than [`ROUNDS_BETWEEN_WAYPOINTS`].
const ROUNDS_BETWEEN_FETCHES: u64 = 8;

/// What the lanes have in common while they step.
pub(super) struct StepContext {
    pub streams: Streams<MAX_LANES>,
    pub notes: Notes,
    scorer_memory: ScorerMemory,
    /// The error of the first score that could not be computed.
    pub fault: Option<Error>,
}

impl StepContext {
    pub fn new(notes: Notes) -> StepContext {
        StepContext {
            streams: Streams::UNSEEDED,
            notes,
            scorer_memory: ScorerMemory::default(),
            fault: None,
        }
    }
}

/// What the lanes do now and then, besides stepping.
#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    /// Whether they log waypoints, so that only the cells near those need be restored.
    pub logs_waypoints: bool,
    /// Whether they fetch their cells before they need them, which pays on a large board.
    pub fetches_ahead: bool,
    /// The rounds from one entry of each lane's trail to the next, if they leave trails. It is a
    /// power of two, up to [`ROUNDS_BETWEEN_WAYPOINTS`].
    pub trail_period: Option<u64>,
}

impl Notes {
    /// There is something to do in the rounds whose numbers have none of these bits.
    fn mask(self) -> u64 {
        match self.trail_period {
            Some(period) => period - 1,
            None if self.logs_waypoints => ROUNDS_BETWEEN_WAYPOINTS - 1,
            None if self.fetches_ahead => ROUNDS_BETWEEN_FETCHES - 1,
            None => u64::MAX,
        }
    }
}

/// Makes the steps of lanes that share a rule and a stride. With `RANDOM` they draw from their
/// streams, and with `WRAPS` they look out for seams.
pub(super) struct Stepper<'a, I, C, const RANDOM: bool, const WRAPS: bool> {
    cpu: I,
    chooser: PhantomData<C>,
    stride: usize,
    /// The first lane's layout. What a step reads of it is the same for every lane.
    layout: &'a CellLayout,
    /// The patterns of the first lane's phase, by offset or else by position.
    patterns: &'a [RankBits],
    /// The layout of the first lane's board of offsets.
    offsets: Option<&'a CellLayout>,
    logs_waypoints: bool,
    /// The range's start is the number of the round under way, and its end is the last round
    /// allowed.
    rounds: Range<u64>,
}

impl<'a, I: Instructions, C: Chooser, const RANDOM: bool, const WRAPS: bool>
    Stepper<'a, I, C, RANDOM, WRAPS>
{
    /// Steps the `lanes` on, to the end of the first round in which one gets stuck or a score fails,
    /// or else of the last of the `rounds`. Gives the number of that round.
    ///
    /// # Safety
    /// - No lane may be stuck, and all must have one stride.
    /// - With `WRAPS` they must all be on one board, and without it all on flat ones.
    /// - If the chooser does not score, and is ranked or follows the offset, they must all be in one
    ///   phase of one board, and that phase must have such ranks.
    /// - If a phase has ranks by offset, the chooser must follow the offset.
    #[inline(always)]
    pub unsafe fn run(
        cpu: I,
        lanes: &mut [TileLane<'a>],
        context: &mut StepContext,
        rounds: Range<u64>,
    ) -> u64 {
        let layout = lanes[0].layout();
        let phase = lanes[0].phase();
        let patterns = phase.ranks_by_offset.as_ref().unwrap_or(&phase.ranks).patterns();
        let chooser = PhantomData;
        let stride = layout.stride;
        let logs_waypoints = context.notes.logs_waypoints;
        let offsets = layout.offsets.as_deref();
        let mut stepper =
            Self { cpu, chooser, stride, layout, patterns, offsets, logs_waypoints, rounds };
        let note_mask = context.notes.mask();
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
                        let degrees = stepper.visit(lane, knight);
                        let keys = C::keys(degrees, lane, stride);
                        stepper.advance(lane, knight, keys, draws[index]);
                    },
                );
            }
            if stepper.rounds.start & note_mask == 0 {
                stepper.note_places(lanes, &context.notes);
            }
        }
        stepper.rounds.start
    }

    /// Notes where the knights are, in their trails and in their logs, and fetches what lies ahead of
    /// them, as far as each is due.
    #[inline(always)]
    fn note_places(&self, lanes: &mut [TileLane<'_>], notes: &Notes) {
        let round = self.rounds.start;
        if notes.trail_period.is_some() {
            for lane in &mut *lanes {
                lane.extend_trail();
            }
        }
        if self.logs_waypoints && round.is_multiple_of(ROUNDS_BETWEEN_WAYPOINTS) {
            for lane in &mut *lanes {
                lane.log_waypoint();
            }
        }
        if notes.fetches_ahead && round.is_multiple_of(ROUNDS_BETWEEN_FETCHES) {
            for lane in lanes {
                lane.fetch_ahead(self.cpu, C::is_ranked(lane.phase()));
            }
        }
    }

    /// Makes a round in three passes: every lane visits its square, those with ties narrow them,
    /// and every lane moves.
    #[inline(always)]
    fn step_in_stages(
        &mut self,
        lanes: &mut [TileLane<'_>],
        draws: &[u32; MAX_LANES],
        context: &mut StepContext,
    ) {
        let mut all_degrees = [self.cpu.blocked_keys(); MAX_LANES];
        let mut all_keys = all_degrees;
        let mut all_ties = [Moves::default(); MAX_LANES];
        let mut tied = LaneSet::default();
        for_each_lane(
            lanes,
            #[inline(always)]
            |index, lane| {
                all_degrees[index] = self.visit(lane, self.knight(lane));
                let keys = C::keys(all_degrees[index], lane, self.stride);
                if C::SCORES
                    && let Some(ranks) = lane.ranks_after_degree()
                {
                    all_keys[index] = keys.with_bits_of(all_degrees[index]).ranked(ranks);
                } else {
                    all_keys[index] = keys;
                    all_ties[index] = keys.ties();
                    tied.insert_if(index, all_ties[index].is_tie());
                }
            },
        );
        while let Some(first) = tied.first() {
            let phase = lanes[first].phase();
            let mut alike =
                tied.extract(|index| !C::SCORES || std::ptr::eq(lanes[index].phase(), phase));
            if C::looks_ahead(phase) {
                for index in alike {
                    let Lookaheads { sums, .. } = self.lookaheads(&lanes[index], all_ties[index]);
                    all_keys[index] = all_keys[index].keep_least(sums);
                }
            }
            if C::SCORES && !phase.staged.is_empty() {
                if C::looks_ahead(phase) {
                    all_ties = all_keys.map(MoveKeys::ties);
                    alike = alike.those(|index| all_ties[index].is_tie());
                }
                self.narrow(lanes, phase, alike, &all_degrees, &mut all_ties, context);
                for index in alike {
                    all_keys[index] = all_keys[index].keep(all_ties[index]);
                }
            }
        }
        for_each_lane(
            lanes,
            #[inline(always)]
            |index, lane| self.advance(lane, self.knight(lane), all_keys[index], draws[index]),
        );
    }

    /// Narrows the `ties` of the `tied` lanes by the staged criteria of their phase. If a score
    /// fails, this notes the error and makes the round the last.
    #[inline(always)]
    fn narrow(
        &mut self,
        lanes: &[TileLane<'_>],
        phase: &TilePhase,
        tied: LaneSet,
        degrees: &[I::MoveKeys; MAX_LANES],
        ties: &mut [Moves; MAX_LANES],
        context: &mut StepContext,
    ) {
        let walks = TiedWalks::new(
            degrees,
            #[inline(always)]
            |index: usize| lanes[index].view(self.rounds.start),
            #[inline(always)]
            |index: usize, ties| self.lookaheads(&lanes[index], ties),
        );
        let memory = &mut context.scorer_memory;
        let outcome = scorer::narrow(self.cpu, memory, &phase.staged, tied, ties, &walks);
        if let Err(fault) = outcome {
            context.fault.get_or_insert(fault);
            self.rounds.end = self.rounds.start;
        }
    }

    /// The look-aheads of the `ties`. Those of the other moves may be anything.
    #[inline(always)]
    fn lookaheads(&self, lane: &TileLane<'_>, ties: Moves) -> Lookaheads<I::MoveKeys> {
        if WRAPS && self.layout.seams.is_near(lane.anchor()) {
            return lane.view(self.rounds.start).lookaheads(self.cpu, ties);
        }
        // SAFETY: the knight is on the square that it has just visited, in its lane's tiles.
        unsafe { self.cpu.lookaheads(self.knight(lane)) }
    }

    #[inline(always)]
    fn knight(&self, lane: &TileLane<'_>) -> Knight<'a> {
        let crossing = if WRAPS { self.layout.seams.crossing(lane.anchor()) } else { None };
        Knight { anchor: lane.knight(), stride: self.stride, layout: self.layout, crossing }
    }

    /// Visits the knight's square, and gives the keys that hold the degrees of its moves.
    #[inline(always)]
    fn visit(&self, lane: &mut TileLane<'_>, knight: Knight<'_>) -> I::MoveKeys {
        if C::SWITCHES {
            lane.switch_if_due();
        }
        // SAFETY: the caller of `run` promises that no lane is stuck, and `run` returns after the
        // round in which one gets stuck. So the knight is on its start or on a cell that `advance`
        // found free, and either is an unvisited square.
        unsafe {
            match knight.crossing {
                None => self.cpu.visit(knight),
                Some(crossing) => {
                    let cells = lane.visit_at_seam(crossing, self.logs_waypoints);
                    self.cpu.keys_of(u64::from_le_bytes(cells))
                }
            }
        }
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
        let by_offset = if C::SCORES {
            lane.phase().ranks_by_offset.as_ref().map(|ranks| ranks.patterns())
        } else {
            C::FOLLOWS_OFFSET.then_some(self.patterns)
        };
        if let Some(patterns) = by_offset {
            // SAFETY: as above, these are the phase's own patterns. A phase that has them is made
            // only by choosers that follow the offset.
            keys = keys.ranked(unsafe { patterns.get_unchecked(lane.pattern_by_offset()) });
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
        if C::FOLLOWS_OFFSET
            && let Some(offsets) = self.offsets
        {
            lane.advance_offset(offsets, by);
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
