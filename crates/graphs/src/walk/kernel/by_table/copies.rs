//! The walks of [splitting](crate::walk::splitting), its *copies*, in the kernel that has a table of
//! moves. Each copy is a lane, and eight at a time take turns.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::RuleTables;
use super::lane::TableLane;
use super::step::TableStepper;
use super::tables::degree_unit;
use crate::board::{Goal, Graph, Square};
use crate::walk::kernel::cell::is_free;
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::{MAX_LANES, ROUNDS_BETWEEN_CHECKS};
use crate::walk::splitting::{Copies, CopyReport, Needs, RegionSearch, Stage};

/// The copies of one repeat, all of which have made the same number of moves.
pub(crate) struct TableCopies<'a, I> {
    cpu: I,
    tables: &'a RuleTables<'a>,
    stepper: TableStepper<'a, I>,
    goal: Goal,
    lanes: Vec<TableLane<'a>>,
    /// Whether the copy in each slot is stuck.
    is_stuck: Vec<bool>,
    search: RegionSearch,
}

/// The memory of so many copies, without that of their tables.
pub(crate) fn bytes_of_table_copies(graph: &Graph, copies: u64) -> u64 {
    let indices = graph.index_count() as u64;
    let logs = MAX_LANES as u64 * RuleTables::path_bytes(graph);
    copies * (indices + size_of::<TableLane<'_>>() as u64)
        + logs
        + RegionSearch::BYTES_PER_SQUARE * indices
}

impl<'a, I: Instructions> TableCopies<'a, I> {
    pub fn new(
        cpu: I,
        tables: &'a RuleTables<'a>,
        starts: &[Square],
        goal: Goal,
        stop: &Stop,
    ) -> Result<Self> {
        let mut lanes = Vec::new();
        for &start in starts {
            stop.check()?;
            let mut lane = TableLane::new(tables);
            lane.begin(tables, start);
            lanes.push(lane);
        }
        Ok(TableCopies {
            cpu,
            tables,
            stepper: TableStepper::new(cpu, tables),
            goal,
            is_stuck: vec![false; lanes.len()],
            lanes,
            search: RegionSearch::new(tables.moves.graph.index_count()),
        })
    }

    /// Takes up to eight copies through a stage, from the slot `first` on.
    fn walk_together(&mut self, first: usize, stage: &Stage, stop: &Stop) -> Result<()> {
        let end = self.lanes.len().min(first + MAX_LANES);
        let lanes = &mut self.lanes[first..end];
        for (index, lane) in lanes.iter_mut().enumerate() {
            assert!(
                !self.is_stuck[first + index],
                "a stuck copy is replaced before the next stage"
            );
            lane.keep_log(stage.length() as usize);
            // Each slot has a start of its own, so this tells a lane's slot.
            lane.walk.start_index = first + index;
            self.stepper.streams.set(index, stage.stream(first + index));
        }

        // The lanes that are stuck go behind the others, and all are sorted back into their slots.
        let mut moving = lanes.len();
        let mut rounds_left = stage.length();
        while moving > 0 && rounds_left > 0 {
            stop.check()?;
            let mut rounds = rounds_left.min(ROUNDS_BETWEEN_CHECKS);
            rounds_left -= rounds;
            // SAFETY: every lane is of these tables and has begun, and the stuck ones are left out.
            let stuck = unsafe { self.stepper.step(&mut lanes[..moving], &mut rounds) }?;
            rounds_left += rounds;
            for index in (0..moving).rev().filter(|index| stuck >> index & 1 == 1) {
                moving -= 1;
                self.is_stuck[lanes[index].walk.start_index] = true;
                lanes.swap(index, moving);
                self.stepper.streams.set(index, self.stepper.streams.get(moving));
            }
        }
        lanes.sort_by_key(|lane| lane.walk.start_index);
        Ok(())
    }

    /// The edges among a copy's unvisited squares, or `None` if it can no longer become a tour.
    fn edges_if_alive(&mut self, slot: usize) -> Option<u64> {
        if self.is_stuck[slot] {
            return None;
        }
        let table = &self.tables.moves;
        let lane = &self.lanes[slot];
        let cells = lane.cells();
        let unit = degree_unit(table.row_length());
        let (degrees, shortfall) = self.cpu.enable(
            #[inline(always)]
            || totals(cells, unit),
        );
        let beside_start = table.neighbours(lane.start).map(|to| cells[to as usize]);
        let degree = |cell: u8| u32::from(cell / unit);
        let needs = Needs {
            shortfall,
            next_degree: degree(cells[lane.knight as usize]),
            least_degree_beside_start: beside_start.filter(|&cell| is_free(cell)).min().map(degree),
        };
        let is_alive =
            needs.can_be_met(self.goal) && !self.search.is_cut(table, cells, lane.path());
        is_alive.then_some(degrees / 2)
    }
}

/// The sum of the free cells' degrees, and by how much those fall short of two in total. Each
/// neighbour adds a `unit` to a cell.
#[inline(always)]
fn totals(cells: &[u8], unit: u8) -> (u64, u64) {
    let mut sum = 0;
    let mut shortfall = 0;
    // The sums of so few cells fit in 16 bits, of which a vector holds many.
    for some in cells.chunks(512) {
        let mut own_sum = 0u16;
        let mut own_shortfall = 0u16;
        for &cell in some {
            own_sum += u16::from(cell.cast_signed().max(0).cast_unsigned());
            own_shortfall += u16::from(u8::from(cell < 2 * unit) + u8::from(cell < unit));
        }
        sum += u64::from(own_sum);
        shortfall += u64::from(own_shortfall);
    }
    (sum / u64::from(unit), shortfall)
}

impl<I: Instructions> Copies for TableCopies<'_, I> {
    fn walk(&mut self, stage: &Stage, stop: &Stop) -> Result<Vec<CopyReport>> {
        let mut reports = Vec::new();
        for slot in 0..self.lanes.len() {
            if slot.is_multiple_of(MAX_LANES) {
                self.walk_together(slot, stage, stop)?;
            }
            let moves = self.lanes[slot].path().len() as u64 - u64::from(self.is_stuck[slot]);
            reports.push(CopyReport { moves, edges: self.edges_if_alive(slot) });
            self.lanes[slot].keep_log(0);
        }
        Ok(reports)
    }

    fn duplicate(&mut self, from: usize, to: usize) {
        self.is_stuck[to] = self.is_stuck[from];
        let [from, to] = self.lanes.get_disjoint_mut([from, to]).expect("the slots differ");
        to.take_over(from);
    }
}
