//! One walk under way.

use super::cells::LaneCells;
use super::keys::{Instructions, OrderBits};
use super::layout::CellLayout;
use super::scorer::NO_MOVE;
use super::seams::Crossing;
use super::tile::{DEGREE_UNIT, REACH, SIDE, VISITED};
use super::view::View;
use super::{Prepared, TilePhase};
use crate::board::Square;
use crate::walk::Order;
use crate::walk::rule::{DECK, Schedule};

/// Where a lane's knight is. A step works on this copy, since the compiler cannot tell that writing
/// a cell changes none of it, and every load that it repeats costs a few per cent.
#[derive(Clone, Copy)]
pub(super) struct Knight<'a> {
    /// The address of its square's anchor.
    pub anchor: *mut u8,
    pub stride: usize,
    /// Any that has this stride.
    pub layout: &'a CellLayout,
    /// Its moves, if they are not those of a rectangle.
    pub crossing: Option<&'a Crossing>,
}

/// A knight on its own cells. Between rounds, its square is unvisited unless it is stuck.
pub(super) struct Lane<'a> {
    /// The anchor of its square.
    knight: *mut u8,
    layout: &'a CellLayout,
    phase: &'a TilePhase,
    /// Where the knight's pattern of ranks would be if its anchor's address were 0.
    pattern_origin: *const u32,
    pub order: OrderBits,
    /// The anchor at which the order next changes (null for never), and the changes, last first.
    switch_at: *const u8,
    switches: Vec<(Square, Order)>,
    cells: LaneCells,
    /// The knight's address at the latest [`Lane::fetch_ahead`].
    last_seen: usize,
    start: Square,
    /// The round before the walk's first.
    began: u64,
    pub last_move: usize,
    pub is_stuck: bool,
}

impl<'a> Lane<'a> {
    /// A lane that has yet to [begin](Lane::begin), and counts as stuck.
    pub fn new(prepared: &'a Prepared<'_>) -> Lane<'a> {
        Lane {
            knight: std::ptr::null_mut(),
            layout: &prepared.layout,
            phase: &prepared.phases[0],
            pattern_origin: std::ptr::null(),
            order: OrderBits::of(prepared.rule.tie_break.fixed_order().unwrap_or(DECK[0])),
            switch_at: std::ptr::null(),
            switches: Vec::new(),
            cells: prepared.spares.take(),
            last_seen: 0,
            start: Square::CORNER,
            began: 0,
            last_move: NO_MOVE,
            is_stuck: true,
        }
    }

    /// Begins a walk after this round.
    #[inline]
    pub fn begin(&mut self, prepared: &'a Prepared<'_>, start: Square, round: u64) {
        let Prepared { layout, phases, .. } = prepared;
        assert!(layout.graph.contains(start), "a knight must begin on the board");
        // The unchecked steps rely on this: padding that an earlier walk wore down would look free.
        self.cells.reset(layout);
        self.knight = self.cells.first_cell().wrapping_add(layout.anchor(start));
        self.layout = layout;
        self.start = start;
        self.began = round;
        self.is_stuck = false;
        self.last_move = NO_MOVE;
        // SAFETY: the phase and the layout are of one board.
        unsafe { self.enter(&phases[0]) };
    }

    /// # Safety
    /// The phase must be one of its board's.
    #[inline]
    pub unsafe fn enter(&mut self, phase: &'a TilePhase) {
        self.phase = phase;
        self.pattern_origin = phase.ranks.by_anchor().as_ptr().wrapping_sub(self.cells.address());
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

    pub fn follow(&mut self, Schedule { first, mut switches }: Schedule) {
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

    /// # Safety
    /// It must be this lane's knight, and the move's target must be free, and so on the board.
    #[inline(always)]
    pub unsafe fn advance(
        &mut self,
        Knight { anchor, layout, crossing, .. }: Knight<'_>,
        by: usize,
    ) {
        let moves = crossing.map_or(layout.flat_moves(anchor.addr()), |crossing| &crossing.moves);
        self.knight = anchor.wrapping_offset(moves[by]);
    }

    /// Like [`Instructions::visit`], one cell at a time.
    ///
    /// # Safety
    /// The knight must be on an unvisited square, whose crossing this is.
    #[inline(always)]
    pub unsafe fn visit_at_seam(&mut self, crossing: &Crossing, is_tracked: bool) -> [u8; 8] {
        if is_tracked {
            self.log_round(crossing);
        }
        let anchor = self.knight;
        let neighbours = crossing.neighbours;
        // SAFETY: a crossing leads to cells of the board or of its padding.
        unsafe {
            *anchor.offset(crossing.own_cell) |= VISITED;
            std::array::from_fn(|by| {
                let cell = anchor.offset(neighbours[by]);
                *cell -= DEGREE_UNIT;
                *cell
            })
        }
    }

    /// A move across a seam goes far in memory, so both of its ends must be waypoints.
    #[inline(never)]
    fn log_round(&mut self, crossing: &Crossing) {
        for distance in crossing.moves.into_iter().chain([0]) {
            self.cells.log_waypoint(self.anchor().wrapping_add_signed(distance));
        }
    }

    /// The place, among its board's patterns, of the ranks of the knight's neighbours.
    ///
    /// # Safety
    /// It must be this lane's knight, in a phase that has ranks.
    #[inline(always)]
    pub unsafe fn pattern(&self, knight: Knight<'_>) -> usize {
        // SAFETY: such a phase's table has a number for every anchor of the layout.
        unsafe { self.pattern_origin.wrapping_add(knight.anchor.addr()).read() as usize }
    }

    #[inline(always)]
    pub fn view(&self, round: u64) -> View<'_> {
        let Lane { layout, start, last_move, .. } = *self;
        let cells = self.cells.all();
        let step = self.squares(round) as u32;
        View { layout, cells, knight: self.anchor(), start, step, last_move }
    }

    #[inline(always)]
    pub fn log_waypoint(&mut self) {
        self.cells.log_waypoint(self.anchor());
    }

    /// Fetches what the knight will need if it goes as far again as since the last call. On a large
    /// board, every band that it enters is a miss in the cache.
    #[inline(always)]
    pub fn fetch_ahead(&mut self, cpu: impl Instructions, is_ranked: bool) {
        let ahead = self.knight.wrapping_add(self.knight.addr().wrapping_sub(self.last_seen));
        self.last_seen = self.knight.addr();
        for anchor in [ahead, ahead.wrapping_add(self.layout.stride)] {
            cpu.prefetch(anchor.wrapping_add(REACH * SIDE));
            if is_ranked {
                cpu.prefetch(self.pattern_origin.wrapping_add(anchor.addr()).cast());
            }
        }
    }

    /// Logs the last waypoint of a walk that has ended, and has logged all the others.
    pub fn end_tracked(&mut self) {
        self.log_waypoint();
        self.cells.trust_log();
    }

    /// The number visited by the end of this round.
    #[inline(always)]
    pub fn squares(&self, round: u64) -> u64 {
        round - self.began
    }

    /// Whether the knight is a move from its start.
    #[inline]
    pub fn is_near_start(&self) -> bool {
        self.layout.are_adjacent(self.layout.anchor(self.start), self.anchor())
    }

    #[inline(always)]
    pub fn anchor(&self) -> usize {
        self.knight.addr() - self.cells.address()
    }

    fn take_order(&mut self, order: Order) {
        self.order = OrderBits::of(order);
        let next = self.switches.last().map(|&(square, _)| self.layout.anchor(square));
        let first_cell = self.cells.first_cell().cast_const();
        self.switch_at = next.map_or(std::ptr::null(), |anchor| first_cell.wrapping_add(anchor));
    }

    #[cold]
    fn switch(&mut self) {
        if let Some((_, order)) = self.switches.pop() {
            self.take_order(order);
        }
    }
}
