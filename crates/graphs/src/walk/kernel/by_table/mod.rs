//! The kernel for any graph whose squares have at most 32 moves.
//!
//! [Cells](super::cell) and [keys](super::cpu::keys) are those of the kernel for tiles, but a step
//! finds the neighbours in a table, one by one. A *lane* holds one of the walks that take turns,
//! and a *round* is one step in every lane.

mod lane;
mod tables;

use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::expr::Registers;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;

use self::lane::{TableLane, TableView};
pub(crate) use self::tables::RuleTables;
use super::cell::is_free;
use super::cpu::Instructions;
use super::cpu::keys::{DECK_BITS, MoveKeys, OrderBits};
use super::scorer::{self, EightMoves, NO_MOVE};
use super::stages::PhaseTables;
use super::{MAX_LANES, ROUNDS_BETWEEN_CHECKS};
use crate::board::{Goal, Move, Square};
use crate::walk::path::MOVES_PER_CHUNK;
use crate::walk::stream::{RandomDraw, Stream, Streams, seed_of_start};
use crate::walk::walker::tally::{FailedWalk, FailureSink, Reach, WalkIndex};
use crate::walk::{MoveSet, Moves, Tally, TieBreak};

/// The values of a loop's parameter `WARNSDORFF`.
const ANY_RULE: bool = false;
const ONLY_WARNSDORFF: bool = true;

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
        failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let rule = self.tables.rule;
        let is_warnsdorff = rule.after_degree() == Some(&[]) && rule.tie_break == TieBreak::Random;
        let run = match self.tables.moves.row_length() / MOVES_PER_CHUNK {
            1 if is_warnsdorff => Self::run::<I, 1, ONLY_WARNSDORFF>,
            1 => Self::run::<I, 1, ANY_RULE>,
            2 => Self::run::<I, 2, ANY_RULE>,
            3 => Self::run::<I, 3, ANY_RULE>,
            _ => Self::run::<I, 4, ANY_RULE>,
        };
        run(self, cpu, lanes, failures, stop)
    }

    /// Makes all the walks. A row of the table must have `N` times eight moves. With `WARNSDORFF`
    /// the rule must be `degree+random`, and the loop leaves out all that other rules need.
    fn run<I: Instructions, const N: usize, const WARNSDORFF: bool>(
        &self,
        cpu: I,
        lanes: usize,
        mut failures: Option<FailureSink<'_>>,
        stop: &Stop,
    ) -> Result<Vec<Tally>> {
        let mut tallies = vec![Tally::default(); self.starts.len()];
        let mut waiting = WalkIndex::all(self.starts, self.trials.clone());
        let mut streams = Streams::UNSEEDED;
        let most_lanes = lanes.clamp(1, MAX_LANES);
        let mut lanes = Vec::new();
        let mut registers = [[0.0; 8]; _];
        for walk in waiting.by_ref().take(most_lanes) {
            let mut lane = TableLane::new(self.tables);
            streams.set(lanes.len(), self.begin(&mut lane, walk));
            lanes.push(lane);
        }

        let mut rounds_left = ROUNDS_BETWEEN_CHECKS;
        while !lanes.is_empty() {
            let mut stuck = cpu.enable(
                #[inline(always)]
                || {
                    self.step::<I, N, WARNSDORFF>(
                        cpu,
                        &mut registers,
                        &mut lanes,
                        &mut streams,
                        &mut rounds_left,
                    )
                },
            )?;
            // Take the highest stuck lane first. Dropping a lane moves the last one into its slot,
            // and that one must not still be in the set.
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

    /// Steps the lanes on until no rounds are left or some lanes are stuck. Gives a set of bits,
    /// with one for each stuck lane.
    #[inline(always)]
    fn step<I: Instructions, const N: usize, const WARNSDORFF: bool>(
        &self,
        cpu: I,
        registers: &mut Registers,
        lanes: &mut [TableLane<'a>],
        streams: &mut Streams<MAX_LANES>,
        rounds_left: &mut u64,
    ) -> Result<u32> {
        let rows = self.tables.moves.rows::<N>();
        let order = if WARNSDORFF { None } else { self.tables.rule.tie_break.fixed_order() };
        let order_bits = order.map(OrderBits::new);
        let mut stuck = 0;
        let mut all_keys = [[cpu.blocked_keys(); N]; MAX_LANES];
        while stuck == 0 && *rounds_left > 0 {
            *rounds_left -= 1;
            // As in `pick_at_random`, ties follow an order of the deck only if there are at most
            // eight moves.
            let draws = if N == 1 { cpu.draw_orders(streams) } else { cpu.draw(streams) };
            // All the lanes visit before any chooses, so that their waits for memory overlap.
            for (lane, keys) in lanes.iter_mut().zip(&mut all_keys) {
                // SAFETY: a lane begins on a square and moves only to free cells, which are
                // squares, so its knight has a row and a cell. `MoveTable::rows` promises that
                // every target is below the number of rows plus `MOVES_PER_CHUNK`, which is the
                // number of a lane's cells, dummy cells included.
                *keys = unsafe { lane.visit(cpu, rows.get_unchecked(lane.knight as usize)) };
            }
            for (index, lane) in (0..MAX_LANES).zip(&mut *lanes) {
                let mut keys = all_keys[index];
                let draw = draws[index];
                if !WARNSDORFF {
                    if lane.length > lane.phase.last_step as usize {
                        lane.phase =
                            PhaseTables::after(&self.tables.phases, lane.length as u64 - 1);
                    }
                    keys = keys.map(|keys| keys.degrees_if(lane.phase.by_degree));
                }
                let by = if N == 1 {
                    let order = order_bits.as_ref().unwrap_or(&DECK_BITS[draw as usize]);
                    let keys = if WARNSDORFF {
                        keys[0]
                    } else {
                        self.apply_later_criteria(cpu, registers, lane, keys[0])?
                    };
                    keys.least(order)
                } else {
                    let ties = self.narrow(cpu, registers, lane, MoveKeys::ties_among(keys))?;
                    match order {
                        Some(order) => ties.first_in(order).map(Move::index),
                        None => cpu.nth(ties, RandomDraw(draw).below(ties.size() as u32)),
                    }
                };
                let Some(by) = by else {
                    stuck |= 1 << index;
                    continue;
                };
                // SAFETY: the knight is still on the square whose row the first pass has read.
                let to = unsafe { rows.get_unchecked(lane.knight as usize) }.as_flattened()[by];
                lane.knight = to;
                lane.last_move = by;
                // Fetch the beginning of the next row and, if it is long, its last byte too.
                let next_row = rows.as_ptr().wrapping_add(to as usize);
                cpu.prefetch(next_row.cast());
                if N > 1 {
                    cpu.prefetch(next_row.wrapping_add(1).cast::<u8>().wrapping_sub(1));
                }
            }
        }
        Ok(stuck)
    }

    /// Applies to eight keys the criteria that follow `degree` in the lane's phase.
    #[inline(always)]
    fn apply_later_criteria<I: Instructions>(
        &self,
        cpu: I,
        registers: &mut Registers,
        lane: &TableLane<'_>,
        mut keys: I::MoveKeys,
    ) -> Result<I::MoveKeys> {
        if !lane.phase.staged.is_empty() {
            keys = keys.keep(self.narrow(cpu, registers, lane, keys.ties())?);
        }
        let by_last_move = lane.phase.ranks_by_last_move.get(lane.last_move);
        let ranks = lane.phase.ranks.get(lane.knight as usize).or(by_last_move);
        Ok(ranks.map_or(keys, |ranks| keys.ranked(ranks)))
    }

    /// The `ties` that the staged criteria of the lane's phase keep.
    #[inline(always)]
    fn narrow(
        &self,
        cpu: impl Instructions,
        registers: &mut Registers,
        lane: &TableLane<'_>,
        ties: Moves,
    ) -> Result<Moves> {
        if lane.phase.staged.is_empty() || !ties.is_tie() {
            return Ok(ties);
        }
        let start = self.starts[lane.walk.start_index];
        let view = TableView { table: &self.tables.moves, lane, start };
        scorer::narrow(cpu, registers, &lane.phase.staged, view, |ties| view.lookaheads(ties), ties)
    }

    /// Begins a walk in a lane, and gives that walk's stream.
    fn begin(&self, lane: &mut TableLane<'a>, walk: WalkIndex) -> Stream {
        let start = self.starts[walk.start_index];
        let graph = &self.tables.moves.graph;
        // The unchecked steps rely on this.
        assert!(graph.contains(start), "a walk must begin on a square");
        lane.restore(&self.tables.moves, &self.tables.fresh);
        lane.knight = graph.index(start) as u32;
        lane.phase = &self.tables.phases[0];
        lane.walk = walk;
        lane.last_move = NO_MOVE;
        Stream::of_trial(seed_of_start(self.graph_seed, start), walk.trial)
    }

    /// Tallies a lane's walk, or reports it if it failed and failures are wanted.
    fn end(
        &self,
        lane: &TableLane<'_>,
        tallies: &mut [Tally],
        failures: &mut Option<FailureSink<'_>>,
    ) {
        let graph = &self.tables.moves.graph;
        let walk = lane.walk;
        let start = graph.index(self.starts[walk.start_index]) as u32;
        let reach = Reach::new(graph, lane.length, || {
            self.tables.moves.neighbours(lane.knight).any(|to| to == start)
        });
        match failures {
            Some(sink) if !reach.meets(self.goal) => {
                let visited = &|| lane.square_cells().iter().map(|&cell| !is_free(cell)).collect();
                sink(FailedWalk { walk, end: graph.square(lane.knight as usize), visited });
            }
            _ => tallies[walk.start_index].count(walk.trial, reach, self.goal),
        }
    }
}
