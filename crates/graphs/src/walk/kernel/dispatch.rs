//! Handing the walks of some boards to the lanes, and tallying them as they end.

use std::sync::atomic::Ordering::Relaxed;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::cells::LaneCells;
use super::chooser::{ByKeys, ByLastMove, Chooser, Scheduled, Staged};
use super::keys::Instructions;
use super::lane::Lane;
use super::stages::PhaseTables;
use super::step::{MAX_LANES, Shared, Stepper};
use super::sync::LaneSync;
use super::{BoardWalks, TilePhase};
use crate::walk::stream::{Stream, Streams, at_start};
use crate::walk::tally::{Failure, FailureSink, Reach};
use crate::walk::{Position, Tally, TieBreak};

/// Few enough for a rule of long formulas to stop promptly.
const ROUNDS_BETWEEN_CHECKS: u64 = 1 << 10;

/// One walk: a trial from the start in this slot of this board.
#[derive(Clone, Copy)]
struct WalkId {
    board: usize,
    slot: usize,
    trial: u64,
}

/// Steps the lanes on, at most to the end of some round.
type Loop<'a, I> = fn(&mut Dispatcher<'a>, I, u64);

/// The walks of one rule, under way. Lane `i` has walk `i` and stream `i`.
pub(super) struct Dispatcher<'a> {
    boards: &'a [BoardWalks<'a>],
    stop: &'a Stop,
    failures: Option<FailureSink<'a>>,
    lanes: Vec<Lane<'a>>,
    walks: Vec<WalkId>,
    sync: LaneSync,
    shared: Shared,
    next: Option<WalkId>,
    /// The generator of the latest walk's start.
    mix: SplitMix,
    round: u64,
    tallies: Vec<Vec<Tally>>,
}

impl<'a> Dispatcher<'a> {
    /// It makes at most `lanes` walks at once.
    pub fn new(
        boards: &'a [BoardWalks<'a>],
        lanes: usize,
        failures: Option<FailureSink<'a>>,
        stop: &'a Stop,
    ) -> Dispatcher<'a> {
        let is_tracked = matches!(boards, [BoardWalks { prepared: only, .. }]
            if LaneCells::is_large(only.layout.padded) || only.has_short_walks.load(Relaxed));
        let blank = |of: &BoardWalks<'_>| vec![Tally::default(); of.starts.len()];
        let mut dispatcher = Dispatcher {
            boards,
            stop,
            failures,
            lanes: Vec::new(),
            walks: Vec::new(),
            sync: LaneSync::default(),
            shared: Shared {
                streams: Streams::UNSEEDED,
                is_tracked,
                registers: [[0.0; 8]; _],
                fault: None,
            },
            next: first_walk(boards, 0),
            mix: SplitMix::new(0),
            round: 0,
            tallies: boards.iter().map(blank).collect(),
        };
        while dispatcher.lanes.len() < lanes.clamp(1, MAX_LANES)
            && let Some(walk) = dispatcher.next
        {
            dispatcher.lanes.push(Lane::new(boards[walk.board].prepared));
            dispatcher.walks.push(walk);
            dispatcher.begin(dispatcher.lanes.len() - 1, walk);
        }
        dispatcher
    }

    pub fn run<I: Instructions>(mut self, cpu: I) -> Result<Vec<Vec<Tally>>> {
        let first = self.boards[0].prepared;
        let is_alone = self.boards.len() == 1;
        for BoardWalks { prepared, .. } in self.boards {
            assert!(prepared.rule == first.rule && prepared.layout.stride == first.layout.stride);
            assert!(is_alone || prepared.can_share_lanes());
        }
        let has_phases = first.phases.len() > 1;
        // The walk of an idle lane must not be able to meet a fault.
        if is_alone && !has_phases && first.phases[0].staged.is_empty() {
            self.sync = LaneSync::every(first.layout.tour_length);
        }
        let mut step = self.quickest_loop::<I>(Some(&first.phases[0]));
        while !self.lanes.is_empty() {
            let check = (self.round + 1).next_multiple_of(ROUNDS_BETWEEN_CHECKS);
            let mut last = self.sync.awaited().map_or(check, |round| round.min(check));
            if has_phases {
                let (phase, rounds) = self.enter_phases();
                step = self.quickest_loop(phase);
                last = last.min(self.round + rounds);
            }
            step(&mut self, cpu, last);
            self.replace_stuck()?;
            if self.round == check {
                self.stop.check()?;
            }
        }
        let total = |of: fn(&Tally) -> u64| self.tallies[0].iter().map(of).sum::<u64>();
        if let Some(mean) = total(|it| it.squares_visited).checked_div(total(|it| it.walks)) {
            let is_short = LaneCells::is_short_walk(first.layout.padded, mean);
            first.has_short_walks.store(is_short, Relaxed);
        }
        Ok(self.tallies)
    }

    /// Puts each lane in the phase of its next step. Gives the phase, if its own loop will serve
    /// them all, and the number of rounds for which that answer holds.
    fn enter_phases(&mut self) -> (Option<&'a TilePhase>, u64) {
        let phases = &self.boards[0].prepared.phases;
        let mut rounds = u64::MAX;
        for lane in &mut self.lanes {
            let squares = lane.squares(self.round);
            // SAFETY: `run` has checked that a board with phases is the only one.
            unsafe { lane.enter(PhaseTables::after(phases, squares)) };
            rounds = rounds.min(u64::from(lane.phase().last_step) - squares);
        }
        let phase = self.lanes[0].phase();
        // The next phase may ask for this one's last move, which only the general loop notes.
        if rounds > 1 && self.lanes.iter().all(|lane| std::ptr::eq(lane.phase(), phase)) {
            (Some(phase), rounds - 1)
        } else {
            (None, rounds)
        }
    }

    /// The loop for lanes that are all in this `phase`, or else for any.
    fn quickest_loop<I: Instructions>(&self, phase: Option<&TilePhase>) -> Loop<'a, I> {
        let prepared = self.boards[0].prepared;
        let Some(phase) = phase.filter(|it| !it.keeps_home && it.staged.is_empty()) else {
            return self.general_loop();
        };
        let stages = (phase.by_degree, phase.by_lookahead, phase.ranks.exist());
        if let TieBreak::Scheduled(_) = prepared.rule.tie_break {
            return Self::step::<I, Scheduled, false, false>;
        }
        match (prepared.layout.seams.exist(), !phase.ranks_by_last_move.is_empty(), stages) {
            (false, false, stages) => match stages {
                (false, _, false) => self.loop_of::<I, ByKeys<false, false, false>, false>(),
                (false, _, true) => self.loop_of::<I, ByKeys<false, false, true>, false>(),
                (true, false, false) => self.loop_of::<I, ByKeys<true, false, false>, false>(),
                (true, false, true) => self.loop_of::<I, ByKeys<true, false, true>, false>(),
                (true, true, false) => self.loop_of::<I, ByKeys<true, true, false>, false>(),
                (true, true, true) => self.loop_of::<I, ByKeys<true, true, true>, false>(),
            },
            (false, true, (true, false, _)) => self.loop_of::<I, ByLastMove, false>(),
            (true, false, (true, false, false)) => {
                self.loop_of::<I, ByKeys<true, false, false>, true>()
            }
            (true, false, (true, false, true)) => {
                self.loop_of::<I, ByKeys<true, false, true>, true>()
            }
            _ => self.general_loop(),
        }
    }

    fn general_loop<I: Instructions>(&self) -> Loop<'a, I> {
        if self.boards[0].prepared.layout.seams.exist() {
            self.loop_of::<I, Staged, true>()
        } else {
            self.loop_of::<I, Staged, false>()
        }
    }

    fn loop_of<I: Instructions, C: Chooser, const WRAPS: bool>(&self) -> Loop<'a, I> {
        if self.boards[0].prepared.rule.tie_break == TieBreak::Random {
            Self::step::<I, C, true, WRAPS>
        } else {
            Self::step::<I, C, false, WRAPS>
        }
    }

    fn step<I: Instructions, C: Chooser, const RANDOM: bool, const WRAPS: bool>(
        &mut self,
        cpu: I,
        last: u64,
    ) {
        let Dispatcher { lanes, shared, round, .. } = self;
        let rounds = *round..last;
        *round = cpu.enable(
            #[inline(always)]
            // SAFETY: `run` has checked the boards, takes the loop that suits the lanes' phases,
            // and replaces stuck lanes after every call.
            || unsafe { Stepper::<I, C, RANDOM, WRAPS>::run(cpu, lanes, shared, rounds) },
        );
    }

    /// Tallies the walks that have ended, and gives their lanes new ones or drops them.
    fn replace_stuck(&mut self) -> Result<()> {
        if let Some(fault) = self.shared.fault.take() {
            return Err(fault);
        }
        // As a set, to spare the processor a guess about each lane.
        let stuck = self.lanes.iter().rfold(0u32, |set, lane| 2 * set + u32::from(lane.is_stuck));
        let mut free = stuck | self.sync.pass(self.round);
        while let Some(index) = free.checked_ilog2().map(|index| index as usize) {
            free ^= 1 << index;
            if !self.sync.release(index) {
                self.end(index);
            }
            if let Some(walk) = self.next {
                if self.sync.hold(index, self.round) {
                    self.idle(index)
                } else {
                    self.begin(index, walk)
                }
            } else {
                self.sync.rename(self.lanes.len() - 1, index);
                let spares = &self.boards[self.walks.swap_remove(index).board].prepared.spares;
                spares.give_back(self.lanes.swap_remove(index).into_cells());
                self.shared.streams.set(index, self.shared.streams.get(self.lanes.len()));
            }
        }
        Ok(())
    }

    /// Gives a lane the next walk, and what breaks its ties.
    #[inline(always)]
    fn begin(&mut self, index: usize, walk: WalkId) {
        let BoardWalks { prepared, starts, trials, mix, .. } = &self.boards[walk.board];
        self.walks[index] = walk;
        self.next = if walk.trial + 1 < trials.end {
            Some(WalkId { trial: walk.trial + 1, ..walk })
        } else if walk.slot + 1 < starts.len() {
            Some(WalkId { slot: walk.slot + 1, trial: trials.start, ..walk })
        } else {
            first_walk(self.boards, walk.board + 1)
        };
        let lane = &mut self.lanes[index];
        let start = starts[walk.slot];
        lane.begin(prepared, start, self.round);
        if self.shared.is_tracked {
            lane.log_waypoint();
        }
        match prepared.rule.tie_break {
            TieBreak::Random => {
                if walk.trial == trials.start {
                    self.mix = at_start(*mix, start);
                }
                self.shared.streams.set(index, Stream::of_trial(self.mix, walk.trial));
            }
            TieBreak::Scheduled(scheduler) => {
                lane.follow((scheduler.schedule)(prepared.layout.board(), start))
            }
            // A lane has had it from the beginning.
            TieBreak::First | TieBreak::Order(_) => {}
        }
    }

    /// Keeps a lane busy with a walk that will not be counted.
    #[cold]
    fn idle(&mut self, index: usize) {
        let BoardWalks { prepared, starts, .. } = self.boards[self.walks[index].board];
        self.lanes[index].begin(prepared, starts[0], self.round);
    }

    #[inline]
    fn end(&mut self, index: usize) {
        let lane = &mut self.lanes[index];
        let walk = self.walks[index];
        let BoardWalks { prepared, goal, .. } = self.boards[walk.board];
        if self.shared.is_tracked {
            lane.end_tracked();
        }
        let squares = lane.squares(self.round);
        let is_tour = squares == prepared.layout.tour_length;
        let is_closed = is_tour & prepared.layout.has_room_to_close & lane.is_near_start();
        let reach = Reach { squares, is_tour, is_closed };
        match &mut self.failures {
            Some(sink) if !reach.meets(goal) => {
                let (view, WalkId { slot, trial, .. }) = (lane.view(self.round), walk);
                sink(Failure { slot, trial, end: view.knight(), visited: &|| view.visited() });
            }
            _ => self.tallies[walk.board][walk.slot].count(walk.trial, reach, goal),
        }
    }
}

/// The first walk of the boards from this one on.
fn first_walk(boards: &[BoardWalks<'_>], from: usize) -> Option<WalkId> {
    let has_walks = |of: &BoardWalks<'_>| !of.starts.is_empty() && !of.trials.is_empty();
    let board = from + boards[from..].iter().position(has_walks)?;
    Some(WalkId { board, slot: 0, trial: boards[board].trials.start })
}
