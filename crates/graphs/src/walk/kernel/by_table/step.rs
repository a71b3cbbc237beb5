//! The inner loop of the kernel that has a table of moves.
//!
//! A *lane* holds one of the walks that take turns, and a *round* is one step in every lane. A step
//! makes the move whose [key](crate::walk::kernel::cpu::keys) is least.

use knightlab_base::Result;

use super::RuleTables;
use super::lane::{TableLane, TableView};
use crate::board::Move;
use crate::walk::kernel::MAX_LANES;
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::cpu::keys::{DECK_BITS, MoveKeys, OrderBits};
use crate::walk::kernel::lane_set::LaneSet;
use crate::walk::kernel::scorer::{self, EightMoves, ScorerMemory, TiedWalks};
use crate::walk::path::MOVES_PER_CHUNK;
use crate::walk::stream::{RandomDraw, Streams};
use crate::walk::{MoveSet, Moves, Order, TieBreak};

/// The values of a loop's parameter `WARNSDORFF`.
const ANY_RULE: bool = false;
const ONLY_WARNSDORFF: bool = true;

/// Steps lanes that were made from its tables. Lane `i` draws from stream `i`.
pub(super) struct TableStepper<'a, I> {
    cpu: I,
    tables: &'a RuleTables<'a>,
    pub streams: Streams<MAX_LANES>,
    scorer_memory: ScorerMemory,
}

impl<'a, I: Instructions> TableStepper<'a, I> {
    pub fn new(cpu: I, tables: &'a RuleTables<'a>) -> Self {
        TableStepper {
            cpu,
            tables,
            streams: Streams::UNSEEDED,
            scorer_memory: ScorerMemory::default(),
        }
    }

    /// Steps up to eight lanes on, until no rounds are left or some lanes are stuck. Gives a set of
    /// bits, with one for each stuck lane.
    ///
    /// # Safety
    /// The lanes must have been made from the stepper's tables, and must have begun their walks.
    /// None may be stuck.
    pub unsafe fn step(
        &mut self,
        lanes: &mut [TableLane<'a>],
        rounds_left: &mut u64,
    ) -> Result<u32> {
        let rule = self.tables.rule;
        let is_warnsdorff = rule.after_degree() == Some(&[]) && rule.tie_break == TieBreak::Random;
        let run = match self.tables.moves.row_length() / MOVES_PER_CHUNK {
            1 if is_warnsdorff => Self::run::<1, ONLY_WARNSDORFF>,
            1 => Self::run::<1, ANY_RULE>,
            2 if is_warnsdorff => Self::run::<2, ONLY_WARNSDORFF>,
            2 => Self::run::<2, ANY_RULE>,
            3 => Self::run::<3, ANY_RULE>,
            _ => Self::run::<4, ANY_RULE>,
        };
        run(self, lanes, rounds_left)
    }

    /// One compiled form of the loop. A row of the table must have `N` times eight moves. With
    /// `WARNSDORFF` the rule must be `degree+random`, and the loop leaves out all that others need.
    fn run<const N: usize, const WARNSDORFF: bool>(
        &mut self,
        lanes: &mut [TableLane<'a>],
        rounds_left: &mut u64,
    ) -> Result<u32> {
        self.cpu.enable(
            #[inline(always)]
            || self.make_rounds::<N, WARNSDORFF>(lanes, rounds_left),
        )
    }

    #[inline(always)]
    fn make_rounds<const N: usize, const WARNSDORFF: bool>(
        &mut self,
        lanes: &mut [TableLane<'a>],
        rounds_left: &mut u64,
    ) -> Result<u32> {
        let TableStepper { cpu, tables, .. } = *self;
        let rows = tables.moves.rows::<N>();
        let order = if WARNSDORFF { None } else { tables.rule.tie_break.fixed_order() };
        let chooser = MoveChooser { order, order_bits: order.map(OrderBits::new) };
        let window = &tables.window;
        let scores = !WARNSDORFF && tables.phases.iter().any(|phase| !phase.staged.is_empty());
        // If the lanes all visit before any chooses, their waits for rows of the table overlap.
        let has_two_passes = scores || !window.has_inner_squares();
        let mut stuck = 0;
        let mut all_keys = [[cpu.blocked_keys(); N]; MAX_LANES];
        let mut all_degrees = [cpu.blocked_keys(); MAX_LANES];
        while stuck == 0 && *rounds_left > 0 {
            *rounds_left -= 1;
            // As in `pick_at_random`, ties follow an order of the deck only if there are at most
            // eight moves.
            let streams = &mut self.streams;
            let draws = if N == 1 { cpu.draw_orders(streams) } else { cpu.draw(streams) };
            for (index, lane) in (0..MAX_LANES).zip(&mut *lanes) {
                // SAFETY: the caller of `step` promises that the lane is of these tables and has
                // begun on a square. It moves only to free cells, which are squares.
                let degrees = unsafe { lane.visit(cpu, rows, window) };
                let keys = if WARNSDORFF { degrees } else { lane.keys_in_phase(tables, degrees) };
                if has_two_passes {
                    all_degrees[index] = degrees[0];
                    all_keys[index] = keys;
                    continue;
                }
                match chooser.choose::<_, N, WARNSDORFF>(lane, keys, draws[index]) {
                    Some(by) => lane.advance(cpu, rows, window, by),
                    None => stuck |= 1 << index,
                }
            }
            if !has_two_passes {
                continue;
            }

            if scores {
                self.narrow(lanes, &all_degrees, &mut all_keys)?;
            }
            for (index, lane) in (0..MAX_LANES).zip(&mut *lanes) {
                match chooser.choose::<_, N, WARNSDORFF>(lane, all_keys[index], draws[index]) {
                    Some(by) => lane.advance(cpu, rows, window, by),
                    None => stuck |= 1 << index,
                }
            }
        }
        Ok(stuck)
    }

    /// Rules out the moves that the staged criteria of each lane's phase do not keep.
    #[inline(always)]
    fn narrow<const N: usize>(
        &mut self,
        lanes: &[TableLane<'_>],
        degrees: &[I::MoveKeys; MAX_LANES],
        all_keys: &mut [[I::MoveKeys; N]; MAX_LANES],
    ) -> Result<()> {
        let TableStepper { cpu, tables, .. } = *self;
        let mut ties = [Moves::default(); MAX_LANES];
        let mut tied = LaneSet::default();
        for index in 0..lanes.len().min(MAX_LANES) {
            ties[index] = MoveKeys::ties_among(all_keys[index]);
            tied.insert_if(index, ties[index].is_tie());
        }
        let view = |index: usize| TableView { table: &tables.moves, lane: &lanes[index] };
        let lookaheads = |index, ties| view(index).lookaheads(cpu, ties);
        let walks = TiedWalks::new(degrees, view, lookaheads);
        while let Some(first) = tied.first() {
            let phase = lanes[first].phase;
            let alike = tied.extract(|index| std::ptr::eq(lanes[index].phase, phase));
            scorer::narrow(cpu, &mut self.scorer_memory, &phase.staged, alike, &mut ties, &walks)?;
            for index in alike {
                for (chunk, keys) in all_keys[index].iter_mut().enumerate() {
                    *keys = keys.keep(Moves(ties[index].0 >> (chunk * MOVES_PER_CHUNK)));
                }
            }
        }
        Ok(())
    }
}

/// Breaks the ties that keys leave: by a fixed order if the rule has one, and otherwise at random.
struct MoveChooser {
    order: Option<Order>,
    order_bits: Option<OrderBits>,
}

impl MoveChooser {
    /// The index of the move that a lane is to make, or `None` if it is stuck.
    #[inline(always)]
    fn choose<K: MoveKeys, const N: usize, const WARNSDORFF: bool>(
        &self,
        lane: &TableLane<'_>,
        keys: [K; N],
        draw: u32,
    ) -> Option<usize> {
        if N == 1 {
            let order = self.order_bits.as_ref().unwrap_or(&DECK_BITS[draw as usize]);
            let ranks = if WARNSDORFF { None } else { lane.ranks() };
            return ranks.map_or(keys[0], |ranks| keys[0].ranked(ranks)).least(order);
        }
        let ties = K::ties_among(keys);
        match self.order {
            Some(order) => ties.first_in(order).map(Move::index),
            None => ties.index_after::<N>(RandomDraw(draw).below(ties.size() as u32)),
        }
    }
}
