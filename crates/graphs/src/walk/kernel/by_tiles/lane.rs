//! One walk under way on tiles.
//!
//! The kernel interleaves several walks. A *lane* holds the state of one, and a *round* is one step
//! in every lane. A [*cell*](crate::walk::kernel::cell) is a square's byte. A square is known by
//! its *anchor*, the cell two columns to its left and two rows below it; see [`tile`](super::tile).

use super::cells::LaneCells;
use super::layout::CellLayout;
use super::seams::SeamCrossing;
use super::tile::{REACH, SIDE};
use super::trail::Trail;
use super::view::TileView;
use super::{TilePhase, TileTables};
use crate::board::Square;
use crate::walk::Order;
use crate::walk::kernel::cell::{DEGREE_UNIT, VISITED};
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::cpu::keys::{OrderBits, RankBits};
use crate::walk::kernel::inputs::NO_MOVE;
use crate::walk::rule::{DECK, Schedule};

/// Where a lane's knight is. A step works on this copy, since the compiler cannot tell that writing
/// a cell changes none of it, and every load that it repeats costs a few per cent.
#[derive(Clone, Copy)]
pub(crate) struct Knight<'a> {
    /// The address of the anchor of the knight's square.
    pub anchor: *mut u8,
    /// The number of cells in a band, which is a row of tiles.
    pub stride: usize,
    /// A layout that has this stride. It need not be that of the knight's own board.
    pub layout: &'a CellLayout,
    /// The square's moves, if some of them cross a joined edge of a wrapped board.
    pub crossing: Option<&'a SeamCrossing>,
}

/// One walk, with its own copy of the cells. A round marks the knight's square as visited and then
/// moves the knight. So between rounds that square is not yet marked, except in a walk that is
/// stuck.
pub(super) struct TileLane<'a> {
    /// The address of the anchor of the knight's square.
    knight: *mut u8,
    layout: &'a CellLayout,
    phase: &'a TilePhase,
    /// The phase's table of pattern numbers, moved back by the address of the cells. An anchor's
    /// address then serves as an index, which saves a subtraction at every step. A table by
    /// offset is not moved.
    pattern_origin: *const u32,
    /// The order that breaks ties. It is not used if they are broken at random.
    pub order: OrderBits,
    /// The address of the anchor at which the order next changes, or null if it never does.
    switch_at: *const u8,
    /// The schedule's switches that are still to come, with the next one last.
    switches: Vec<(Square, Order)>,
    cells: LaneCells,
    /// The knight's address at the latest [`TileLane::fetch_ahead`].
    knight_at_last_fetch: usize,
    /// The address of the start's anchor.
    start_address: usize,
    /// The index of the knight's anchor on the board of offsets, if the layout has one. Only the
    /// loops that read it keep it up to date.
    offset: usize,
    /// Where the knight has been, if that is wanted.
    pub trail: Trail,
    /// The round before the walk's first.
    round_before_start: u64,
    /// The index of the latest move, if the chooser notes moves, or else [`NO_MOVE`].
    pub last_move: usize,
    pub is_stuck: bool,
}

impl<'a> TileLane<'a> {
    /// A lane that has yet to [begin](TileLane::begin), and counts as stuck.
    pub fn new(tables: &'a TileTables<'_>) -> TileLane<'a> {
        TileLane {
            knight: std::ptr::null_mut(),
            layout: &tables.layout,
            phase: &tables.phases[0],
            pattern_origin: std::ptr::null(),
            order: OrderBits::new(tables.rule.tie_break.fixed_order().unwrap_or(DECK[0])),
            switch_at: std::ptr::null(),
            switches: Vec::new(),
            cells: tables.spares.take(),
            knight_at_last_fetch: 0,
            start_address: 0,
            offset: 0,
            trail: Trail::default(),
            round_before_start: 0,
            last_move: NO_MOVE,
            is_stuck: true,
        }
    }

    /// Begins a walk after this round.
    #[inline]
    pub fn begin(&mut self, tables: &'a TileTables<'_>, start: Square, round: u64) {
        let TileTables { layout, phases, .. } = tables;
        assert!(layout.graph.contains(start), "a knight must begin on the board");
        // The unchecked steps rely on this: padding that earlier walks have decremented would look
        // free.
        self.cells.reset(layout);
        self.knight = self.cells.first_cell().wrapping_add(layout.anchor(start));
        self.start_address = self.knight.addr();
        self.layout = layout;
        self.round_before_start = round;
        self.is_stuck = false;
        self.last_move = NO_MOVE;
        // SAFETY: the phase and the layout are of one board.
        unsafe { self.enter(&phases[0]) };
    }

    /// Makes the lane follow this phase from its next step.
    ///
    /// # Safety
    /// The phase must belong to the lane's board, since its table of ranks is read unchecked.
    #[inline]
    pub unsafe fn enter(&mut self, phase: &'a TilePhase) {
        self.phase = phase;
        self.pattern_origin = phase.ranks.by_anchor().as_ptr().wrapping_sub(self.cells.address());
        if let Some(offsets) = &self.layout.offsets {
            self.find_offset(offsets);
            if let Some(ranks) = &phase.ranks_by_offset {
                self.pattern_origin = ranks.by_anchor().as_ptr();
            }
        }
    }

    #[inline(never)]
    fn find_offset(&mut self, offsets: &CellLayout) {
        let knight = self.layout.square(self.anchor());
        let start = self.layout.square(self.start());
        let centre = offsets.board().centre();
        let offset = Square::new(centre.x + knight.x - start.x, centre.y + knight.y - start.y);
        self.offset = offsets.anchor(offset);
    }

    /// Makes the move whose index is `by` on the board of `offsets`.
    #[inline(always)]
    pub fn advance_offset(&mut self, offsets: &CellLayout, by: usize) {
        self.offset = self.offset.wrapping_add_signed(offsets.flat_moves(self.offset)[by]);
    }

    /// The index, among its phase's patterns by offset, of the ranks of the knight's neighbours.
    ///
    /// # Safety
    /// The phase must have such ranks, and every move since the lane [entered](TileLane::enter) it
    /// must have been made on the board of offsets too.
    #[inline(always)]
    pub unsafe fn pattern_by_offset(&self) -> usize {
        // SAFETY: the knight and the start are on the board, so their offset is a square of the
        // board of offsets, and the table has an entry for every cell of that.
        unsafe { self.pattern_origin.add(self.offset).read() as usize }
    }

    /// The ranks that stand for its phase's formula on the knight's square, if there are any.
    #[inline(always)]
    pub fn ranks_after_degree(&self) -> Option<&'a RankBits> {
        self.phase.degree_first.as_ref()?.ranks(self.anchor(), self.offset)
    }

    /// Takes over the state of another lane's walk on this board, between rounds. `copy_cells` is
    /// given this lane's cells and the other's.
    ///
    /// # Safety
    /// `copy_cells` must leave the first equal to the second.
    pub unsafe fn take_over(&mut self, other: &Self, copy_cells: impl FnOnce(&mut [u8], &[u8])) {
        assert!(std::ptr::eq(self.layout, other.layout));
        copy_cells(self.cells.all_mut(), other.cells.all());
        self.knight = self.cells.first_cell().wrapping_add(other.anchor());
        self.start_address = self.cells.address() + other.start();
        self.round_before_start = other.round_before_start;
        self.last_move = other.last_move;
        self.is_stuck = other.is_stuck;
        // SAFETY: the two lanes have one layout, so the other's phase belongs to this one's board.
        unsafe { self.enter(other.phase) };
    }

    #[inline(always)]
    pub fn phase(&self) -> &'a TilePhase {
        self.phase
    }

    #[inline(always)]
    pub fn layout(&self) -> &'a CellLayout {
        self.layout
    }

    pub fn into_cells(self) -> LaneCells {
        self.cells
    }

    /// Makes the walk that has just begun break its ties by a schedule.
    pub fn follow(&mut self, schedule: Schedule) {
        let Schedule { first, mut switches } = schedule;
        switches.reverse();
        self.switches = switches;
        self.take_order(first);
    }

    /// Takes the next order of its schedule, if the knight has come to the square for that.
    #[inline(always)]
    pub fn switch_if_due(&mut self) {
        if self.knight.cast_const() == self.switch_at {
            self.switch();
        }
    }

    #[inline(always)]
    pub fn knight(&self) -> *mut u8 {
        self.knight
    }

    /// Makes the move whose index is `by`.
    ///
    /// # Safety
    /// The `knight` must be this lane's, and the move's target must be free, and so on the board.
    #[inline(always)]
    pub unsafe fn advance(&mut self, knight: Knight<'_>, by: usize) {
        let Knight { anchor, layout, crossing, .. } = knight;
        let moves = crossing.map_or(layout.flat_moves(anchor.addr()), |crossing| &crossing.moves);
        self.knight = anchor.wrapping_offset(moves[by]);
    }

    /// Does what [`Instructions::visit`] does, but one cell at a time, since some neighbours are
    /// across a seam. Gives the neighbours' cells.
    ///
    /// # Safety
    /// The knight must be on an unvisited square, whose crossing this is.
    #[inline(always)]
    pub unsafe fn visit_at_seam(
        &mut self,
        crossing: &SeamCrossing,
        logs_waypoints: bool,
    ) -> [u8; 8] {
        if logs_waypoints {
            self.log_crossing(crossing);
        }
        let anchor = self.knight;
        let neighbours = crossing.neighbours;
        // SAFETY: the caller promises that the crossing is that of the knight's square, so its
        // distances lead from this anchor to cells of the board or of its padding.
        unsafe {
            *anchor.offset(crossing.own_cell) |= VISITED;
            std::array::from_fn(|by| {
                let cell = anchor.offset(neighbours[by]);
                *cell -= DEGREE_UNIT;
                *cell
            })
        }
    }

    /// Logs the knight's square and all its neighbours. A move across a seam goes far in memory, so
    /// both of its ends must be waypoints.
    #[inline(never)]
    fn log_crossing(&mut self, crossing: &SeamCrossing) {
        for distance in crossing.moves.into_iter().chain([0]) {
            self.cells.log_waypoint(self.anchor().wrapping_add_signed(distance));
        }
    }

    /// The index, among its board's patterns, of the ranks of the knight's neighbours.
    ///
    /// # Safety
    /// The `knight` must be this lane's, and the lane's phase must have ranks.
    #[inline(always)]
    pub unsafe fn pattern(&self, knight: Knight<'_>) -> usize {
        // SAFETY: adding the anchor's address to the origin gives the entry of the phase's table
        // at the anchor's index. A phase with ranks has an entry for every cell of the layout.
        unsafe { self.pattern_origin.wrapping_add(knight.anchor.addr()).read() as usize }
    }

    /// The walk as criteria see it in this round, once the knight's square has been visited.
    #[inline(always)]
    pub fn view(&self, round: u64) -> TileView<'_> {
        let TileLane { layout, offset, last_move, .. } = *self;
        let cells = self.cells.all();
        let step = self.squares(round) as u32;
        TileView {
            layout,
            cells,
            knight: self.anchor(),
            start: self.start(),
            offset,
            step,
            last_move,
        }
    }

    /// Adds the knight's square to the trail.
    #[inline(always)]
    pub fn extend_trail(&mut self) {
        self.trail.push(self.anchor());
    }

    #[inline(always)]
    pub fn log_waypoint(&mut self) {
        self.cells.log_waypoint(self.anchor());
    }

    /// Fetches what the knight will need if it goes as far again as since the last call. On a large
    /// board, every band that it enters is a miss in the cache.
    #[inline(always)]
    pub fn fetch_ahead(&mut self, cpu: impl Instructions, is_ranked: bool) {
        let ahead =
            self.knight.wrapping_add(self.knight.addr().wrapping_sub(self.knight_at_last_fetch));
        self.knight_at_last_fetch = self.knight.addr();
        for anchor in [ahead, ahead.wrapping_add(self.layout.stride)] {
            cpu.prefetch(anchor.wrapping_add(REACH * SIDE));
            if is_ranked {
                cpu.prefetch(self.pattern_origin.wrapping_add(anchor.addr()).cast());
            }
        }
    }

    /// Logs the last waypoint of a walk that has ended, and has logged all the others.
    pub fn end_log(&mut self) {
        self.log_waypoint();
        self.cells.trust_log();
    }

    /// The number of squares visited by the end of this round.
    #[inline(always)]
    pub fn squares(&self, round: u64) -> u64 {
        round - self.round_before_start
    }

    /// Whether the knight may be two moves from its start or nearer, without crossing a seam.
    #[inline(always)]
    pub fn is_within_two_moves_of_start(&self, stride: usize) -> bool {
        // Two moves end in the same band or the next, and no further along it than this.
        const ALONG_BAND: usize = 2 * REACH * SIDE + SIDE - 1;
        let from_start = self.knight.addr().wrapping_sub(self.start_address);
        let is_within = |bound: usize, distance: usize| distance.wrapping_add(bound) <= 2 * bound;
        // The first test is quick, and is usually enough.
        is_within(stride + ALONG_BAND, from_start)
            && (is_within(ALONG_BAND, from_start)
                | is_within(ALONG_BAND, from_start.wrapping_add(stride))
                | is_within(ALONG_BAND, from_start.wrapping_sub(stride)))
    }

    /// The index of the start's anchor.
    #[inline(always)]
    fn start(&self) -> usize {
        self.start_address - self.cells.address()
    }

    /// Whether the knight is a move from its start.
    #[inline]
    pub fn is_near_start(&self) -> bool {
        self.layout.are_adjacent(self.start(), self.anchor())
    }

    /// The index, among the cells, of the knight's anchor.
    #[inline(always)]
    pub fn anchor(&self) -> usize {
        self.knight.addr() - self.cells.address()
    }

    /// Puts an order in force, and notes where the next switch is.
    fn take_order(&mut self, order: Order) {
        self.order = OrderBits::new(order);
        self.switch_at = match self.switches.last() {
            Some(&(square, _)) => self.cells.first_cell().wrapping_add(self.layout.anchor(square)),
            None => std::ptr::null(),
        };
    }

    #[cold]
    fn switch(&mut self) {
        if let Some((_, order)) = self.switches.pop() {
            self.take_order(order);
        }
    }
}
