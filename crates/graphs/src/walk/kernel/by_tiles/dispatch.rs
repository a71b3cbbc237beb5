//! Handing the walks of some boards to the lanes, and tallying them as they end.
//!
//! A *lane* holds one of the walks that take turns, and a *round* is one step in every lane. A
//! *phase* is a run of steps during which a rule's conditions on `step` and `remaining` do not
//! change.

use std::sync::atomic::Ordering::Relaxed;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use super::BoardWalks;
use super::cells::LaneCells;
use super::lane::TileLane;
use super::layout::CellLayout;
use super::loops::Loops;
use super::step::{Notes, StepContext};
use super::sync::LaneSync;
use super::trail::Trail;
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::{MAX_LANES, PathSink, ROUNDS_BETWEEN_CHECKS};
use crate::walk::stream::{Stream, seed_of_start};
use crate::walk::walker::tally::{Reach, WalkIndex};
use crate::walk::{Tally, TieBreak};

/// One walk: a trial from one of the starts of one of the boards.
#[derive(Clone, Copy)]
struct WalkId {
    /// An index into the dispatcher's boards.
    board: usize,
    /// An index into that board's starts.
    start_index: usize,
    trial: u64,
}

/// The walks of one rule, under way. Lane `i` has walk `i` and stream `i`.
pub(crate) struct Dispatcher<'a> {
    boards: &'a [BoardWalks<'a>],
    stop: &'a Stop,
    paths: Option<PathSink<'a>>,
    lanes: Vec<TileLane<'a>>,
    /// The walk that each lane is making.
    walks: Vec<WalkId>,
    sync: LaneSync,
    context: StepContext,
    /// The first walk that no lane has begun.
    next: Option<WalkId>,
    /// The seed of the latest walk's start, which all the trials from there share.
    start_seed: SplitMix,
    /// The number of rounds that are over.
    round: u64,
    /// For each board, the tally of each start.
    tallies: Vec<Vec<Tally>>,
}

impl<'a> Dispatcher<'a> {
    /// Begins the first walks, in at most this many `lanes`.
    pub fn new(
        boards: &'a [BoardWalks<'a>],
        lanes: usize,
        paths: Option<PathSink<'a>>,
        stop: &'a Stop,
    ) -> Dispatcher<'a> {
        let mut notes = Notes { trail_period: paths.as_ref().map(|_| 1), ..Notes::default() };
        if let [BoardWalks { tables, .. }] = boards {
            notes.logs_waypoints = tables.has_short_walks.load(Relaxed);
            notes.fetches_ahead = LaneCells::is_large(tables.layout.padded);
        }
        assert!(
            paths.is_none() || boards.iter().all(|board| Trail::suits(board.tables.layout.padded))
        );
        let empty_tallies = |board: &BoardWalks<'_>| vec![Tally::default(); board.starts.len()];
        let mut dispatcher = Dispatcher {
            boards,
            stop,
            paths,
            lanes: Vec::new(),
            walks: Vec::new(),
            sync: LaneSync::default(),
            context: StepContext::new(notes),
            next: first_walk(boards, 0),
            start_seed: SplitMix::new(0),
            round: 0,
            tallies: boards.iter().map(empty_tallies).collect(),
        };
        while dispatcher.lanes.len() < lanes.clamp(1, MAX_LANES)
            && let Some(walk) = dispatcher.next
        {
            dispatcher.lanes.push(TileLane::new(boards[walk.board].tables));
            dispatcher.walks.push(walk);
            dispatcher.begin(dispatcher.lanes.len() - 1, walk);
        }
        dispatcher
    }

    /// Makes all the walks, and gives the tally of each start of each board.
    pub fn run<I: Instructions>(mut self, cpu: I) -> Result<Vec<Vec<Tally>>> {
        let first = self.boards[0].tables;
        let is_only_board = self.boards.len() == 1;
        // The unchecked steps rely on these.
        for BoardWalks { tables, .. } in self.boards {
            assert!(tables.rule == first.rule && tables.layout.stride == first.layout.stride);
            assert!(is_only_board || tables.can_share_lanes());
        }

        let has_phases = first.phases.len() > 1;
        // A lane idles by making a walk that is not counted. That walk must not raise an error, so
        // lanes idle only if nothing is scored.
        if is_only_board && !has_phases && first.phases[0].staged.is_empty() {
            self.sync = LaneSync::every(first.layout.tour_length);
        }

        let loops = Loops::new(cpu, first);
        while !self.lanes.is_empty() {
            let next_check = (self.round + 1).next_multiple_of(ROUNDS_BETWEEN_CHECKS);
            let last_round = match self.sync.awaited() {
                Some(sync_round) => sync_round.min(next_check),
                None => next_check,
            };
            // SAFETY: the boards have been checked above, and the stuck lanes are replaced after
            // every call.
            self.round =
                unsafe { loops.step(&mut self.lanes, &mut self.context, self.round..last_round) };
            self.replace_stuck()?;
            if self.round == next_check {
                self.stop.check()?;
            }
        }
        self.note_whether_walks_are_short();
        Ok(self.tallies)
    }

    /// Tells later calls on the first board whether logging waypoints is likely to pay.
    fn note_whether_walks_are_short(&self) {
        let tables = self.boards[0].tables;
        let squares: u64 = self.tallies[0].iter().map(|tally| tally.squares_visited).sum();
        let walks: u64 = self.tallies[0].iter().map(|tally| tally.walks).sum();
        if let Some(mean_length) = squares.checked_div(walks) {
            let is_short = LaneCells::is_short_walk(tables.layout.padded, mean_length);
            tables.has_short_walks.store(is_short, Relaxed);
        }
    }

    /// Tallies the walks that have ended, and gives their lanes new ones or drops them.
    fn replace_stuck(&mut self) -> Result<()> {
        if let Some(fault) = self.context.fault.take() {
            return Err(fault);
        }
        // The lanes are gathered into a set of bits, since a branch for each would be mispredicted.
        let stuck = self.lanes.iter().rfold(0u32, |set, lane| 2 * set + u32::from(lane.is_stuck));
        let mut free = stuck | self.sync.pass(self.round);
        // Take the highest free lane first. Dropping a lane moves the last one into its slot, and
        // that one must not still be in the set.
        while let Some(index) = free.checked_ilog2().map(|index| index as usize) {
            free ^= 1 << index;
            let was_idle = self.sync.release(index);
            if !was_idle {
                self.end(index)?;
            }
            if let Some(walk) = self.next {
                if self.sync.hold(index, self.round) {
                    self.idle(index)
                } else {
                    self.begin(index, walk)
                }
            } else {
                self.drop_lane(index);
            }
        }
        Ok(())
    }

    /// Removes a lane for which no walk is left. The last lane takes its place.
    #[inline(always)]
    fn drop_lane(&mut self, index: usize) {
        let last = self.lanes.len() - 1;
        self.sync.move_lane(last, index);
        let board = self.walks.swap_remove(index).board;
        self.boards[board].tables.spares.give_back(self.lanes.swap_remove(index).into_cells());
        self.context.streams.set(index, self.context.streams.get(last));
    }

    /// Gives a lane the next walk, with the stream or the schedule that breaks its ties.
    #[inline(always)]
    fn begin(&mut self, index: usize, walk: WalkId) {
        let BoardWalks { tables, starts, trials, graph_seed, .. } = &self.boards[walk.board];
        self.walks[index] = walk;
        self.next = if walk.trial + 1 < trials.end {
            Some(WalkId { trial: walk.trial + 1, ..walk })
        } else if walk.start_index + 1 < starts.len() {
            Some(WalkId { start_index: walk.start_index + 1, trial: trials.start, ..walk })
        } else {
            first_walk(self.boards, walk.board + 1)
        };
        let lane = &mut self.lanes[index];
        let start = starts[walk.start_index];
        lane.begin(tables, start, self.round);
        if self.context.notes.logs_waypoints {
            lane.log_waypoint();
        }
        if self.paths.is_some() {
            lane.trail.clear(tables.layout.tour_length as usize);
            lane.extend_trail();
        }
        match tables.rule.tie_break {
            TieBreak::Random => {
                if walk.trial == trials.start {
                    self.start_seed = seed_of_start(*graph_seed, start);
                }
                self.context.streams.set(index, Stream::of_trial(self.start_seed, walk.trial));
            }
            TieBreak::Scheduled(scheduler) => {
                lane.follow((scheduler.schedule)(tables.layout.board(), start))
            }
            // A fixed order is given to each lane when it is made.
            TieBreak::First | TieBreak::Order(_) => {}
        }
    }

    /// Keeps a lane busy with a walk that will not be counted.
    #[cold]
    fn idle(&mut self, index: usize) {
        let BoardWalks { tables, starts, .. } = self.boards[self.walks[index].board];
        self.lanes[index].begin(tables, starts[0], self.round);
    }

    /// Tallies a lane's walk, or hands it over if its path is wanted.
    #[inline]
    fn end(&mut self, index: usize) -> Result<()> {
        let lane = &mut self.lanes[index];
        let walk = self.walks[index];
        let BoardWalks { tables, goal, .. } = self.boards[walk.board];
        if self.context.notes.logs_waypoints {
            lane.end_log();
        }
        let squares = lane.squares(self.round);
        let is_tour = squares == tables.layout.tour_length;
        // `&` avoids the branches of `&&`, which the processor could not predict.
        let is_closed = is_tour & tables.layout.has_room_to_close & lane.is_near_start();
        let reach = Reach { squares, is_tour, is_closed };
        match &mut self.paths {
            Some(sink) if sink.wanted.includes(reach, goal) => {
                let square = |&anchor| CellLayout::square_at(tables.layout.spot_of(anchor));
                let path = lane.trail.anchors()[..squares as usize].iter().map(square).collect();
                (sink.take)(WalkIndex { start_index: walk.start_index, trial: walk.trial }, path)?;
            }
            _ => self.tallies[walk.board][walk.start_index].count(walk.trial, reach, goal),
        }
        Ok(())
    }
}

/// The first walk of the boards from this one on.
fn first_walk(boards: &[BoardWalks<'_>], from: usize) -> Option<WalkId> {
    let has_walks = |board: &BoardWalks<'_>| !board.starts.is_empty() && !board.trials.is_empty();
    let board = from + boards[from..].iter().position(has_walks)?;
    Some(WalkId { board, start_index: 0, trial: boards[board].trials.start })
}
