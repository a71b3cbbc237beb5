//! The kernel for any graph whose squares have at most 32 moves.
//!
//! [Cells](super::cell) and [keys](super::cpu::keys) are those of the kernel for tiles, but a step
//! finds the neighbours in a table, one by one, or else in a [`window`] if the square is far from the
//! edges. A *lane* holds one of the walks that take turns, and a *round* is one step in every lane.

mod copies;
mod lane;
mod step;
mod tables;
pub(super) mod window;

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

pub(super) use self::copies::TableCopies;
pub(crate) use self::copies::bytes_of_table_copies;
use self::lane::TableLane;
use self::step::TableStepper;
pub(crate) use self::tables::RuleTables;
use super::cpu::Instructions;
use super::{MAX_LANES, PathSink, ROUNDS_BETWEEN_CHECKS};
use crate::board::{Goal, Square};
use crate::walk::Tally;
use crate::walk::stream::{Stream, seed_of_start};
use crate::walk::walker::tally::{Reach, WalkIndex};

/// Walks to be made on one graph: each of the trials from each start.
pub(crate) struct TableWalks<'a> {
    pub tables: &'a RuleTables<'a>,
    pub starts: &'a [Square],
    pub trials: Range<u64>,
    pub goal: Goal,
    /// The seed mixed with the graph, from which the stream of every walk follows.
    pub graph_seed: SplitMix,
}

impl<'a> TableWalks<'a> {
    /// The totals of each start, making at most this many walks at once.
    pub(super) fn tally<I: Instructions>(
        &self,
        cpu: I,
        lanes: usize,
        mut paths: Option<PathSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let mut tallies = vec![Tally::default(); self.starts.len()];
        let mut waiting = WalkIndex::all(self.starts, self.trials.clone());
        let mut stepper = TableStepper::new(cpu, self.tables);
        let most_lanes = lanes.clamp(1, MAX_LANES);
        let mut lanes = Vec::new();
        for walk in waiting.by_ref().take(most_lanes) {
            let mut lane = TableLane::new(self.tables);
            lane.keep_log(self.tables.log_length(paths.is_some()));
            stepper.streams.set(lanes.len(), self.begin(&mut lane, walk));
            lanes.push(lane);
        }

        let mut rounds_left = ROUNDS_BETWEEN_CHECKS;
        while !lanes.is_empty() {
            // SAFETY: every lane is of these tables, and each stuck one is replaced or dropped below.
            let mut stuck = unsafe { stepper.step(&mut lanes, &mut rounds_left) }?;
            // Take the highest stuck lane first. Dropping a lane moves the last one into its slot,
            // and that one must not still be in the set.
            while let Some(index) = stuck.checked_ilog2().map(|index| index as usize) {
                stuck ^= 1 << index;
                self.end(&lanes[index], &mut tallies, &mut paths)?;
                if let Some(walk) = waiting.next() {
                    stepper.streams.set(index, self.begin(&mut lanes[index], walk));
                } else {
                    lanes.swap_remove(index);
                    stepper.streams.set(index, stepper.streams.get(lanes.len()));
                }
            }
            if rounds_left == 0 {
                stop.check()?;
                rounds_left = ROUNDS_BETWEEN_CHECKS;
            }
        }
        Ok(tallies)
    }

    /// Begins a walk in a lane, and gives that walk's stream.
    fn begin(&self, lane: &mut TableLane<'a>, walk: WalkIndex) -> Stream {
        let start = self.starts[walk.start_index];
        lane.begin(self.tables, start);
        lane.walk = walk;
        Stream::of_trial(seed_of_start(self.graph_seed, start), walk.trial)
    }

    /// Tallies a lane's walk, or hands it over if its path is wanted.
    fn end(
        &self,
        lane: &TableLane<'_>,
        tallies: &mut [Tally],
        paths: &mut Option<PathSink<'_>>,
    ) -> Result<()> {
        let graph = &self.tables.moves.graph;
        let walk = lane.walk;
        let reach = Reach::new(graph, lane.length, || {
            self.tables.moves.neighbours(lane.knight).any(|to| to == lane.start)
        });
        match paths {
            Some(sink) if sink.wanted.includes(reach, self.goal) => {
                let path = lane.path().iter().map(|&index| graph.square(index as usize));
                (sink.take)(walk, path.collect())?;
            }
            _ => tallies[walk.start_index].count(walk.trial, reach, self.goal),
        }
        Ok(())
    }
}
