//! Handing the walks of some boards to the lanes, and tallying them as they end.

use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;

use super::BoardWalks;
use super::cells::LaneCells;
use super::chooser::Chooser;
use super::keys::Instructions;
use super::lane::Lane;
use super::step::{MAX_LANES, Stepper};
use super::sync::LaneSync;
use crate::board::Square;
use crate::error::{Error, Result};
use crate::random::SplitMix;
use crate::stop::Stop;
use crate::walk::rule::Schedule;
use crate::walk::stream::{Stream, Streams, at_start};
use crate::walk::tally::{OnFailure, Reach};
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

/// The walks of one rule, under way. Lane `i` has walk `i` and stream `i`.
pub(super) struct Dispatcher<'a> {
    boards: &'a [BoardWalks<'a>],
    fault: &'a OnceCell<Error>,
    stop: &'a Stop,
    on_failure: Option<OnFailure<'a>>,
    /// Whether the lanes log waypoints.
    is_tracked: bool,
    lanes: Vec<Lane<'a>>,
    walks: Vec<WalkId>,
    sync: LaneSync,
    streams: Streams<MAX_LANES>,
    next: Option<WalkId>,
    /// The generator of the latest walk's start.
    mix: SplitMix,
    round: u64,
    tallies: Vec<Vec<Tally>>,
}

impl<'a> Dispatcher<'a> {
    /// It makes at most `lanes` walks at once, and ends early if the `fault` is set.
    pub fn new(
        boards: &'a [BoardWalks<'a>],
        lanes: usize,
        on_failure: Option<OnFailure<'a>>,
        fault: &'a OnceCell<Error>,
        stop: &'a Stop,
    ) -> Dispatcher<'a> {
        let is_tracked = matches!(boards, [BoardWalks { prepared: only, .. }]
            if LaneCells::is_large(only.layout.padded) || only.has_short_walks.load(Relaxed));
        let blank = |of: &BoardWalks<'_>| vec![Tally::default(); of.starts.len()];
        let mut dispatcher = Dispatcher {
            boards,
            fault,
            stop,
            on_failure,
            is_tracked,
            lanes: Vec::new(),
            walks: Vec::new(),
            sync: LaneSync::default(),
            streams: Streams::UNSEEDED,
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

    pub fn run<I: Instructions, C: Chooser>(
        mut self,
        cpu: I,
        chooser: C,
    ) -> Result<Vec<Vec<Tally>>> {
        let first = self.boards[0].prepared;
        for BoardWalks { prepared, .. } in self.boards {
            assert!(prepared.rule == first.rule && prepared.layout.stride == first.layout.stride);
        }
        let has_ranks = self.boards.len() == 1 && !first.ranks.by_anchor().is_empty();
        assert!(has_ranks || !chooser.is_ranked());
        let step = match first.rule.tie_break == TieBreak::Random {
            true => Dispatcher::step::<I, C, true>,
            false => Dispatcher::step::<I, C, false>,
        };
        // The walk of an idle lane must not be able to meet a fault.
        if let ([BoardWalks { prepared, .. }], false) = (self.boards, C::SCORES) {
            self.sync = LaneSync::every(prepared.layout.board().square_count() as u64);
        }
        while !self.lanes.is_empty() {
            let check = (self.round + 1).next_multiple_of(ROUNDS_BETWEEN_CHECKS);
            let last = self.sync.awaited().map_or(check, |round| round.min(check));
            step(&mut self, (cpu, chooser), last);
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

    fn step<I: Instructions, C: Chooser, const RANDOM: bool>(&mut self, way: (I, C), last: u64) {
        let Dispatcher { boards, lanes, streams, round, is_tracked, .. } = self;
        let (prepared, rounds) = (boards[0].prepared, *round..last);
        *round = way.0.enable(
            #[inline(always)]
            // SAFETY: `run` has checked the boards, and replaces stuck lanes after every call.
            || unsafe {
                Stepper::<I, C, RANDOM>::run(way, prepared, lanes, streams, rounds, *is_tracked)
            },
        );
    }

    /// Tallies the walks that have ended, and gives their lanes new ones or drops them.
    fn replace_stuck(&mut self) -> Result<()> {
        if let Some(fault) = self.fault.get() {
            return Err(fault.clone());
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
                match self.sync.hold(index, self.round) {
                    true => self.idle(index),
                    false => self.begin(index, walk),
                }
            } else {
                self.sync.rename(self.lanes.len() - 1, index);
                let spares = &self.boards[self.walks.swap_remove(index).board].prepared.spares;
                spares.give_back(self.lanes.swap_remove(index).into_cells());
                self.streams.set(index, self.streams.get(self.lanes.len()));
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
        let (lane, start) = (&mut self.lanes[index], starts[walk.slot]);
        lane.begin(prepared, start, self.round);
        if self.is_tracked {
            lane.log_waypoint();
        }
        match prepared.rule.tie_break {
            TieBreak::Random => {
                if walk.trial == trials.start {
                    self.mix = at_start(*mix, start);
                }
                self.streams.set(index, Stream::of_trial(self.mix, walk.trial));
            }
            TieBreak::SquirrelCull => lane.follow(Schedule::new(prepared.layout.board(), start)),
            // A lane has had it from the beginning.
            TieBreak::First | TieBreak::Order(_) => {}
        }
    }

    /// Keeps a lane busy with a walk that will not be counted.
    #[cold]
    fn idle(&mut self, index: usize) {
        let prepared = self.boards[self.walks[index].board].prepared;
        self.lanes[index].begin(prepared, Square::CORNER, self.round);
    }

    #[inline]
    fn end(&mut self, index: usize) {
        let (lane, walk) = (&mut self.lanes[index], self.walks[index]);
        let BoardWalks { prepared, goal, .. } = self.boards[walk.board];
        if self.is_tracked {
            lane.end_tracked();
        }
        let squares = lane.squares(self.round);
        let is_tour = squares == prepared.layout.board().square_count() as u64;
        let reach = Reach { squares, is_tour, is_closed: is_tour & lane.is_near_start() };
        self.tallies[walk.board][walk.slot].count(walk.trial, reach, goal);
        if let Some(on_failure) = &mut self.on_failure
            && !reach.meets(goal)
        {
            let view = lane.view(self.round);
            on_failure(view.knight(), &view.visited());
        }
    }
}

/// The first walk of the boards from this one on.
fn first_walk(boards: &[BoardWalks<'_>], from: usize) -> Option<WalkId> {
    let has_walks = |of: &BoardWalks<'_>| !of.starts.is_empty() && !of.trials.is_empty();
    let board = from + boards[from..].iter().position(has_walks)?;
    Some(WalkId { board, slot: 0, trial: boards[board].trials.start })
}
