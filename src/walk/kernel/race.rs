//! Handing the walks of some batches to the lanes, and tallying them as they end.

use std::cell::OnceCell;
use std::sync::atomic::Ordering::Relaxed;

use super::Batch;
use super::beat::Beat;
use super::chooser::Chooser;
use super::field::Field;
use super::keys::Instructions;
use super::lane::Lane;
use super::step::{MAX_LANES, Stepper};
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

/// One walk: a trial from the start in this slot of this batch.
#[derive(Clone, Copy)]
struct Job {
    batch: usize,
    slot: usize,
    trial: u64,
}

/// Batches of one rule being walked. Lane `i` has job `i` and stream `i`.
pub(super) struct Race<'a> {
    batches: &'a [Batch<'a>],
    fault: &'a OnceCell<Error>,
    stop: &'a Stop,
    on_failure: Option<OnFailure<'a>>,
    /// Whether the lanes leave footprints.
    is_tracked: bool,
    lanes: Vec<Lane<'a>>,
    jobs: Vec<Job>,
    beat: Beat,
    streams: Streams<MAX_LANES>,
    next: Option<Job>,
    /// The generator of the latest job's start.
    mix: SplitMix,
    round: u64,
    tallies: Vec<Vec<Tally>>,
}

impl<'a> Race<'a> {
    /// It makes at most `lanes` walks at once, and ends early if the `fault` is set.
    pub fn new(
        batches: &'a [Batch<'a>],
        lanes: usize,
        on_failure: Option<OnFailure<'a>>,
        fault: &'a OnceCell<Error>,
        stop: &'a Stop,
    ) -> Race<'a> {
        let is_tracked = matches!(batches, [Batch { prepared, .. }]
            if Field::is_large(prepared.layout.frame) || prepared.has_short_walks.load(Relaxed));
        let blank = |batch: &Batch<'_>| vec![Tally::default(); batch.starts.len()];
        let mut race = Race {
            batches,
            fault,
            stop,
            on_failure,
            is_tracked,
            lanes: Vec::new(),
            jobs: Vec::new(),
            beat: Beat::default(),
            streams: Streams::UNSEEDED,
            next: first_job(batches, 0),
            mix: SplitMix::new(0),
            round: 0,
            tallies: batches.iter().map(blank).collect(),
        };
        while race.lanes.len() < lanes.clamp(1, MAX_LANES)
            && let Some(job) = race.next
        {
            race.lanes.push(Lane::new(batches[job.batch].prepared));
            race.jobs.push(job);
            race.begin(race.lanes.len() - 1, job);
        }
        race
    }

    pub fn run<I: Instructions, C: Chooser>(
        mut self,
        cpu: I,
        chooser: C,
    ) -> Result<Vec<Vec<Tally>>> {
        let first = self.batches[0].prepared;
        for Batch { prepared, .. } in self.batches {
            assert!(prepared.rule == first.rule && prepared.layout.stride == first.layout.stride);
        }
        let has_ranks = self.batches.len() == 1 && !first.ranks.by_anchor().is_empty();
        assert!(has_ranks || !chooser.is_ranked());
        let step = match first.rule.tie_break == TieBreak::Random {
            true => Race::step::<I, C, true>,
            false => Race::step::<I, C, false>,
        };
        // A walk that is thrown away must not be able to meet a fault.
        if let ([Batch { prepared, .. }], false) = (self.batches, C::SCORES) {
            self.beat = Beat::every(prepared.layout.board().square_count() as u64);
        }
        while !self.lanes.is_empty() {
            let check = (self.round + 1).next_multiple_of(ROUNDS_BETWEEN_CHECKS);
            let last = self.beat.awaited().map_or(check, |beat| beat.min(check));
            step(&mut self, (cpu, chooser), last);
            self.replace_stuck()?;
            if self.round == check {
                self.stop.check()?;
            }
        }
        let total = |of: fn(&Tally) -> u64| self.tallies[0].iter().map(of).sum::<u64>();
        if let Some(mean) = total(|it| it.squares_visited).checked_div(total(|it| it.walks)) {
            first.has_short_walks.store(Field::is_short_walk(first.layout.frame, mean), Relaxed);
        }
        Ok(self.tallies)
    }

    fn step<I: Instructions, C: Chooser, const RANDOM: bool>(&mut self, way: (I, C), last: u64) {
        let Race { batches, lanes, streams, round, is_tracked, .. } = self;
        let (prepared, rounds) = (batches[0].prepared, *round..last);
        *round = way.0.enable(
            #[inline(always)]
            // SAFETY: `run` has checked the batches, and replaces stuck lanes after every call.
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
        let mut free = stuck | self.beat.pass(self.round);
        while let Some(index) = free.checked_ilog2().map(|index| index as usize) {
            free ^= 1 << index;
            if !self.beat.release(index) {
                self.end(index);
            }
            if let Some(job) = self.next {
                match self.beat.hold(index, self.round) {
                    true => self.mark_time(index),
                    false => self.begin(index, job),
                }
            } else {
                self.beat.rename(self.lanes.len() - 1, index);
                let spares = &self.batches[self.jobs.swap_remove(index).batch].prepared.spares;
                spares.give_back(self.lanes.swap_remove(index).into_field());
                self.streams.set(index, self.streams.get(self.lanes.len()));
            }
        }
        Ok(())
    }

    /// Gives a lane the next job, and what breaks its ties.
    #[inline(always)]
    fn begin(&mut self, index: usize, job: Job) {
        let Batch { prepared, starts, trials, mix, .. } = &self.batches[job.batch];
        self.jobs[index] = job;
        self.next = if job.trial + 1 < trials.end {
            Some(Job { trial: job.trial + 1, ..job })
        } else if job.slot + 1 < starts.len() {
            Some(Job { slot: job.slot + 1, trial: trials.start, ..job })
        } else {
            first_job(self.batches, job.batch + 1)
        };
        let (lane, start) = (&mut self.lanes[index], starts[job.slot]);
        lane.begin(prepared, start, self.round);
        if self.is_tracked {
            lane.leave_footprint();
        }
        match prepared.rule.tie_break {
            TieBreak::Random => {
                if job.trial == trials.start {
                    self.mix = at_start(*mix, start);
                }
                self.streams.set(index, Stream::of_trial(self.mix, job.trial));
            }
            TieBreak::SquirrelCull => lane.follow(Schedule::new(prepared.layout.board(), start)),
            // A lane has had it from the beginning.
            TieBreak::Order(_) => {}
        }
    }

    /// Gives a lane a walk that will not be counted.
    #[cold]
    fn mark_time(&mut self, index: usize) {
        let prepared = self.batches[self.jobs[index].batch].prepared;
        self.lanes[index].begin(prepared, Square::CORNER, self.round);
    }

    #[inline]
    fn end(&mut self, index: usize) {
        let (lane, job) = (&mut self.lanes[index], self.jobs[index]);
        let Batch { prepared, goal, .. } = self.batches[job.batch];
        if self.is_tracked {
            lane.end_tracked();
        }
        let squares = lane.squares(self.round);
        let is_tour = squares == prepared.layout.board().square_count() as u64;
        let reach = Reach { squares, is_tour, is_closed: is_tour & lane.is_near_start() };
        self.tallies[job.batch][job.slot].count(job.trial, reach, goal);
        if let Some(on_failure) = &mut self.on_failure
            && !reach.meets(goal)
        {
            let view = lane.view(self.round);
            on_failure(view.knight(), &view.visited());
        }
    }
}

/// The first walk of the batches from this one on.
fn first_job(batches: &[Batch<'_>], from: usize) -> Option<Job> {
    let has_walks = |batch: &Batch<'_>| !batch.starts.is_empty() && !batch.trials.is_empty();
    let batch = from + batches[from..].iter().position(has_walks)?;
    Some(Job { batch, slot: 0, trial: batches[batch].trials.start })
}
