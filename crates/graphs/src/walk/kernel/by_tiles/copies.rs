//! The walks of [splitting](crate::walk::splitting), its *copies*, for the knight on a flat board.
//!
//! Each copy is a lane, and eight at a time take turns. After a stage, only the
//! [blocks](super::blocks) near a copy's new squares are read again, and a duplicate copies only the
//! blocks in which it may differ. So neither takes time in proportion to the board.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::TileTables;
use super::blocks::{BlockGrid, BlockList, Summary};
use super::cells::{LaneCells, ROUNDS_BETWEEN_WAYPOINTS};
use super::flood::{Floods, NearbyBlock};
use super::lane::TileLane;
use super::layout::{CellLayout, PaddedBoard};
use super::loops::Loops;
use super::step::{Notes, StepContext};
use super::tile::TILE;
use super::trail::Trail;
use crate::board::{Goal, Graph, Square};
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::{MAX_LANES, ROUNDS_BETWEEN_CHECKS};
use crate::walk::splitting::{Copies, CopyReport, Needs, Stage};

/// The rows and columns of three blocks by three. Those at the corners come last, since a flood
/// reaches them through the others.
const AROUND: [(usize, usize); 9] =
    [(1, 1), (0, 1), (1, 0), (1, 2), (2, 1), (0, 0), (0, 2), (2, 0), (2, 2)];

/// The copies of one repeat, all of which have made the same number of moves.
pub(crate) struct TileCopies<'a, I> {
    cpu: I,
    layout: &'a CellLayout,
    loops: Loops<'a, I>,
    goal: Goal,
    grid: BlockGrid,
    /// Each copy's lane, except while it is being stepped.
    lanes: Vec<Option<TileLane<'a>>>,
    surveys: Vec<Survey>,
    context: StepContext,
    /// The trails that the lanes use in turn.
    trails: Vec<Trail>,
    /// The blocks on the latest copy's trail.
    on_trail: BlockList,
    /// Those, and the blocks around them.
    nearby: BlockList,
    /// Those of the listed blocks that have free squares.
    with_free: Vec<NearbyBlock>,
    floods: Floods,
}

/// The summaries of one copy's blocks, and their totals.
#[derive(Clone)]
struct Survey {
    summaries: Vec<Summary>,
    degrees: u64,
    shortfall: u64,
}

impl Survey {
    #[inline(always)]
    fn update(&mut self, index: usize, new: Summary) {
        let old = std::mem::replace(&mut self.summaries[index], new);
        self.degrees = self.degrees + new.degrees() - old.degrees();
        self.shortfall = self.shortfall + new.shortfall() - old.shortfall();
    }
}

/// Whether copies can be kept in tiles on this graph.
pub(crate) fn can_copy_on_tiles(graph: &Graph) -> bool {
    PaddedBoard::suits(graph)
        && graph.frame().is_rectangle()
        && Trail::suits(PaddedBoard::new(graph))
}

/// The memory of so many copies, without that of their tables.
pub(crate) fn bytes_of_tile_copies(padded: PaddedBoard, copies: u64) -> u64 {
    let blocks = BlockGrid::new(padded).count() as u64;
    let per_copy = LaneCells::bytes(padded)
        + blocks * size_of::<Summary>() as u64
        + (size_of::<TileLane<'_>>() + size_of::<Survey>()) as u64;
    let trail =
        Trail::BYTES_PER_ENTRY * padded.board.square_count() as u64 / ROUNDS_BETWEEN_WAYPOINTS;
    copies * per_copy + MAX_LANES as u64 * trail + blocks * Floods::BYTES_PER_BLOCK
}

impl<'a, I: Instructions> TileCopies<'a, I> {
    pub fn new(
        cpu: I,
        tables: &'a TileTables<'a>,
        starts: &[Square],
        goal: Goal,
        stop: &Stop,
    ) -> Result<Self> {
        let layout = &tables.layout;
        assert!(can_copy_on_tiles(&layout.graph));
        let mut lanes = Vec::new();
        for &start in starts {
            stop.check()?;
            let mut lane = TileLane::new(tables);
            lane.begin(tables, start, 0);
            lanes.push(Some(lane));
        }

        let grid = BlockGrid::new(layout.padded);
        let summaries = vec![Summary::default(); grid.count()];
        let mut fresh = Survey { summaries, degrees: 0, shortfall: 0 };
        if let Some(Some(lane)) = lanes.first() {
            for block in grid.blocks() {
                fresh.update(grid.index(block), grid.cells(lane.view(0).cells, block).summary());
            }
        }
        Ok(TileCopies {
            cpu,
            layout,
            loops: Loops::new(cpu, tables),
            goal,
            grid,
            surveys: vec![fresh; lanes.len()],
            lanes,
            context: StepContext::new(Notes {
                logs_waypoints: false,
                // The copies together are too large for the caches, whatever the board.
                fetches_ahead: true,
                trail_period: Some(ROUNDS_BETWEEN_WAYPOINTS),
            }),
            trails: Vec::new(),
            on_trail: BlockList::new(grid),
            nearby: BlockList::new(grid),
            with_free: Vec::new(),
            floods: Floods::new(grid),
        })
    }

    /// Takes the copies in some `slots`, at most eight, through a stage.
    fn walk_together(
        &mut self,
        mut slots: Vec<usize>,
        stage: &Stage,
        reports: &mut [CopyReport],
        stop: &Stop,
    ) -> Result<()> {
        let mut lanes = Vec::new();
        for (index, &slot) in slots.iter().enumerate() {
            let mut lane = self.lanes[slot].take().expect("no copy is being stepped");
            lane.trail = self.trails.pop().unwrap_or_default();
            lane.trail.clear((stage.length() / ROUNDS_BETWEEN_WAYPOINTS + 3) as usize);
            lane.extend_trail();
            self.context.streams.set(index, stage.stream(slot));
            lanes.push(lane);
        }

        let mut round = stage.steps.start;
        loop {
            // Removing a lane moves the last one into its place, so this goes from the last.
            for index in (0..lanes.len()).rev() {
                if lanes[index].is_stuck || round == stage.steps.end {
                    let slot = slots.swap_remove(index);
                    let lane = lanes.swap_remove(index);
                    self.context.streams.set(index, self.context.streams.get(lanes.len()));
                    reports[slot] = self.put_back(slot, lane, stage, round);
                }
            }
            if lanes.is_empty() {
                return Ok(());
            }
            stop.check()?;
            let rounds = round..stage.steps.end.min(round + ROUNDS_BETWEEN_CHECKS);
            // SAFETY: the lanes are all on the board of the tables, and the stuck ones are gone.
            round = unsafe { self.loops.step(&mut lanes, &mut self.context, rounds) };
            if let Some(fault) = self.context.fault.take() {
                return Err(fault);
            }
        }
    }

    /// Returns a lane to its slot after a `round`, and reports on it.
    fn put_back(
        &mut self,
        slot: usize,
        mut lane: TileLane<'a>,
        stage: &Stage,
        round: u64,
    ) -> CopyReport {
        lane.extend_trail();
        // A stuck copy needs its survey too, for the duplicate that will replace it.
        self.cpu.enable(
            #[inline(always)]
            || self.survey_changes(slot, &lane, round),
        );
        let is_alive = self.cpu.enable(
            #[inline(always)]
            || {
                let view = lane.view(round);
                let needs = Needs {
                    shortfall: self.surveys[slot].shortfall,
                    next_degree: view.own_degree(),
                    least_degree_beside_start: view.least_degree_beside_start(),
                };
                !lane.is_stuck
                    && needs.can_be_met(self.goal)
                    && !self.floods.is_cut(view.cells, &mut self.with_free)
            },
        );
        let moves = round - stage.steps.start - u64::from(lane.is_stuck);
        self.trails.push(std::mem::take(&mut lane.trail));
        self.lanes[slot] = Some(lane);
        CopyReport { moves, edges: is_alive.then_some(self.surveys[slot].degrees / 2) }
    }

    /// Reads again the blocks that a lane may have changed since its trail began.
    #[inline(always)]
    fn survey_changes(&mut self, slot: usize, lane: &TileLane<'_>, round: u64) {
        // Every square visited is within two moves of one of the trail, and changes the cells one
        // move further. That is at most six columns and rows, and so is in one of these blocks.
        for &anchor in lane.trail.anchors() {
            self.on_trail.insert(BlockGrid::block_of(self.layout, anchor));
        }
        for &block in self.on_trail.blocks() {
            for (row, column) in AROUND {
                self.nearby.insert(block.beside(row, column));
            }
        }
        self.on_trail.clear();

        // Many of the blocks have not been read since the last stage, and are far from the processor.
        let all_cells = lane.view(round).cells;
        let survey = &mut self.surveys[slot];
        for &block in self.nearby.blocks() {
            let first = all_cells.as_ptr().wrapping_add(self.grid.first_cell(block));
            self.cpu.prefetch(first.wrapping_add(TILE));
            self.cpu.prefetch(first.wrapping_add(TILE + self.layout.stride));
            self.cpu.prefetch(std::ptr::from_ref(&survey.summaries[self.grid.index(block)]).cast());
        }

        self.with_free.clear();
        for &block in self.nearby.blocks() {
            let index = self.grid.index(block);
            let cells = self.grid.cells(all_cells, block);
            let degrees_before = survey.degrees;
            survey.update(index, cells.summary());
            if let free @ 1.. = cells.free() {
                self.with_free.push(NearbyBlock {
                    block,
                    free,
                    has_changed: survey.degrees != degrees_before,
                });
            }
        }
        self.nearby.clear();
    }
}

impl<I: Instructions> Copies for TileCopies<'_, I> {
    fn walk(&mut self, stage: &Stage, stop: &Stop) -> Result<Vec<CopyReport>> {
        let count = self.lanes.len();
        let mut reports = vec![CopyReport::default(); count];
        for first in (0..count).step_by(MAX_LANES) {
            let slots = first..count.min(first + MAX_LANES);
            self.walk_together(slots.collect(), stage, &mut reports, stop)?;
        }
        Ok(reports)
    }

    fn duplicate(&mut self, from: usize, to: usize) {
        let (Ok([Some(original), Some(lane)]), Ok([theirs, ours])) =
            (self.lanes.get_disjoint_mut([from, to]), self.surveys.get_disjoint_mut([from, to]))
        else {
            panic!("a copy is duplicated into another slot, between stages");
        };
        let grid = self.grid;
        self.cpu.enable(
            #[inline(always)]
            // SAFETY: both surveys are up to date, since every stage ends by reading the blocks that
            // it may have changed. So the blocks that are not copied are equal already.
            || unsafe {
                lane.take_over(
                    original,
                    #[inline(always)]
                    |to, from| grid.copy(from, to, [&theirs.summaries, &ours.summaries]),
                )
            },
        );
        ours.summaries.copy_from_slice(&theirs.summaries);
        ours.degrees = theirs.degrees;
        ours.shortfall = theirs.shortfall;
    }
}
