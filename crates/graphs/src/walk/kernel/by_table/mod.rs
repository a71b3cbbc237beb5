//! The kernel for any graph whose squares have at most 32 moves.
//!
//! Cells and keys are those of the kernel for tiles, but a step finds the neighbours in a table,
//! one by one.

mod lane;
mod tables;

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::expr::Registers;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use lane::{TableLane, TableView};
pub(in crate::walk) use tables::RuleTables;

use super::MAX_LANES;
use super::keys::{DECK_BITS, Instructions, MoveKeys, OrderBits};
use super::scorer::{self, NO_MOVE, Neighbours};
use super::stages::PhaseTables;
use super::tile::is_free;
use crate::board::{Goal, Move, Square};
use crate::walk::stream::{RandomDraw, Stream, Streams, at_start};
use crate::walk::table::ROW;
use crate::walk::tally::{Failure, FailureSink, Reach};
use crate::walk::{MoveSet, Moves, Tally, TieBreak};

/// Few enough for a rule of long formulas to stop promptly.
const ROUNDS_BETWEEN_CHECKS: u64 = 1 << 10;

/// Walks to be made on one graph: each of the trials from each start.
pub(in crate::walk) struct TableWalks<'a> {
    pub tables: &'a RuleTables<'a>,
    pub starts: &'a [Square],
    pub trials: Range<u64>,
    pub goal: Goal,
    pub mix: SplitMix,
}

impl<'a> TableWalks<'a> {
    /// The totals of each start, making at most this many walks at once.
    pub(super) fn tally<I: Instructions>(
        &self,
        cpu: I,
        lanes: usize,
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let rule = self.tables.rule;
        let is_plain = rule.after_degree() == Some(&[]) && rule.tie_break == TieBreak::Random;
        let run = match self.tables.moves.row_length() / ROW {
            1 if is_plain => Self::run::<I, 1, true>,
            1 => Self::run::<I, 1, false>,
            2 => Self::run::<I, 2, false>,
            3 => Self::run::<I, 3, false>,
            _ => Self::run::<I, 4, false>,
        };
        run(self, cpu, lanes, failures, stop)
    }

    /// A row of the table has `N` times eight moves. With `PLAIN`, the rule must be Warnsdorff's
    /// with random ties.
    fn run<I: Instructions, const N: usize, const PLAIN: bool>(
        &self,
        cpu: I,
        lanes: usize,
        mut failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let mut tallies = vec![Tally::default(); self.starts.len()];
        let mut waiting = (0..self.starts.len())
            .flat_map(|slot| self.trials.clone().map(move |trial| (slot, trial)));
        let mut streams = Streams::UNSEEDED;
        let most = lanes.clamp(1, MAX_LANES);
        let mut lanes = Vec::new();
        let mut registers = [[0.0; 8]; _];
        for walk in waiting.by_ref().take(most) {
            let mut lane = TableLane::new(self.tables);
            streams.set(lanes.len(), self.begin(&mut lane, walk));
            lanes.push(lane);
        }
        let mut rounds_left = ROUNDS_BETWEEN_CHECKS;
        while !lanes.is_empty() {
            let mut stuck = cpu.enable(
                #[inline(always)]
                || {
                    self.step::<I, N, PLAIN>(
                        (cpu, &mut registers),
                        &mut lanes,
                        &mut streams,
                        &mut rounds_left,
                    )
                },
            )?;
            while let Some(index) = stuck.checked_ilog2().map(|index| index as usize) {
                stuck ^= 1 << index;
                self.end(&lanes[index], &mut tallies, &mut failures);
                if let Some(walk) = waiting.next() {
                    streams.set(index, self.begin(&mut lanes[index], walk));
                } else {
                    lanes.swap_remove(index);
                    streams.set(index, streams.get(lanes.len()));
                }
            }
            if rounds_left == 0 {
                stop.check()?;
                rounds_left = ROUNDS_BETWEEN_CHECKS;
            }
        }
        Ok(tallies)
    }

    /// Steps the lanes on until no rounds are left or some are stuck, and gives a bit for each of those.
    #[inline(always)]
    fn step<I: Instructions, const N: usize, const PLAIN: bool>(
        &self,
        (cpu, registers): (I, &mut Registers),
        lanes: &mut [TableLane<'a>],
        streams: &mut Streams<MAX_LANES>,
        rounds_left: &mut u64,
    ) -> Result<u32> {
        let rows = self.tables.moves.rows::<N>();
        let order = self.tables.rule.tie_break.fixed_order().filter(|_| !PLAIN);
        let order_bits = order.map(OrderBits::of);
        let mut stuck = 0;
        let mut all_keys = [[cpu.no_keys(); N]; MAX_LANES];
        while stuck == 0 && *rounds_left > 0 {
            *rounds_left -= 1;
            // As in `pick_at_random`, only eight moves are put in an order from the deck.
            let draws = if N == 1 { cpu.draw_orders(streams) } else { cpu.draw(streams) };
            // In two passes, the processor overlaps more lanes' waits.
            for (lane, keys) in lanes.iter_mut().zip(&mut all_keys) {
                // SAFETY: a lane begins on a square and moves only to free cells, which are
                // squares. Each has a row, and the lane has a cell for each target in a row.
                *keys = unsafe { lane.visit(cpu, rows.get_unchecked(lane.at as usize)) };
            }
            for (index, lane) in (0..MAX_LANES).zip(&mut *lanes) {
                let mut keys = all_keys[index];
                let draw = draws[index];
                if !PLAIN {
                    if lane.length > lane.phase.last_step as usize {
                        lane.phase =
                            PhaseTables::after(&self.tables.phases, lane.length as u64 - 1);
                    }
                    keys = keys.map(|keys| keys.degrees_if(lane.phase.by_degree));
                }
                let by = if N == 1 {
                    let order = order_bits.as_ref().unwrap_or(&DECK_BITS[draw as usize]);
                    let keys =
                        if PLAIN { keys[0] } else { self.untie((cpu, registers), lane, keys[0])? };
                    keys.least(order)
                } else {
                    let ties = self.narrow((cpu, registers), lane, MoveKeys::ties_among(keys))?;
                    match order {
                        Some(order) => ties.first_in(order).map(Move::index),
                        None => cpu.nth(ties, RandomDraw(draw).below(ties.size() as u32)),
                    }
                };
                let Some(by) = by else {
                    stuck |= 1 << index;
                    continue;
                };
                // SAFETY: the lane is still on the square that it has visited.
                let to = unsafe { rows.get_unchecked(lane.at as usize) }.as_flattened()[by];
                (lane.at, lane.last_move) = (to, by);
                let next_row = rows.as_ptr().wrapping_add(to as usize);
                cpu.prefetch(next_row.cast());
                if N > 1 {
                    cpu.prefetch(next_row.wrapping_add(1).cast::<u8>().wrapping_sub(1));
                }
            }
        }
        Ok(stuck)
    }

    /// Gives eight keys all that the lane's phase has to say after the degree.
    #[inline(always)]
    fn untie<I: Instructions>(
        &self,
        tools: (I, &mut Registers),
        lane: &TableLane<'_>,
        mut keys: I::MoveKeys,
    ) -> Result<I::MoveKeys> {
        if !lane.phase.staged.is_empty() {
            keys = keys.keep(self.narrow(tools, lane, keys.ties())?);
        }
        let by_last_move = lane.phase.ranks_by_last_move.get(lane.last_move);
        let ranks = lane.phase.ranks.get(lane.at as usize).or(by_last_move);
        Ok(ranks.map_or(keys, |ranks| keys.ranked(ranks)))
    }

    #[inline(always)]
    fn narrow(
        &self,
        tools: (impl Instructions, &mut Registers),
        lane: &TableLane<'_>,
        ties: Moves,
    ) -> Result<Moves> {
        if lane.phase.staged.is_empty() || !ties.is_tie() {
            return Ok(ties);
        }
        let view = TableView { table: &self.tables.moves, lane, start: self.starts[lane.slot] };
        scorer::narrow(tools, &lane.phase.staged, (view, |ties| view.lookaheads(ties)), ties)
    }

    /// Gives a lane a walk, and gives that walk's stream.
    fn begin(&self, lane: &mut TableLane<'a>, (slot, trial): (usize, u64)) -> Stream {
        let start = self.starts[slot];
        let graph = &self.tables.moves.graph;
        assert!(graph.contains(start), "a walk must begin on a square");
        lane.restore(&self.tables.moves, &self.tables.fresh);
        (lane.at, lane.phase) = (graph.index(start) as u32, &self.tables.phases[0]);
        (lane.slot, lane.trial, lane.last_move) = (slot, trial, NO_MOVE);
        Stream::of_trial(at_start(self.mix, start), trial)
    }

    fn end(
        &self,
        lane: &TableLane<'_>,
        tallies: &mut [Tally],
        failures: &mut Option<FailureSink<'_>>,
    ) {
        let (graph, &TableLane { slot, trial, .. }) = (&self.tables.moves.graph, lane);
        let start = graph.index(self.starts[slot]) as u32;
        let reach = Reach::new(graph, lane.length, || {
            self.tables.moves.neighbours(lane.at).any(|to| to == start)
        });
        match failures {
            Some(sink) if !reach.meets(self.goal) => {
                let visited = &|| lane.cells().iter().map(|&cell| !is_free(cell)).collect();
                sink(Failure { slot, trial, end: graph.square(lane.at as usize), visited });
            }
            _ => tallies[slot].count(trial, reach, self.goal),
        }
    }
}
