//! One walk under way in the kernel that looks its moves up in a table.
//!
//! The kernel interleaves several walks. A *lane* holds the state of one, and a *round* is one step
//! in every lane. A [*cell*](crate::walk::kernel::cell) is a byte that holds a square's degree and
//! whether it is visited. A move's [*key*](crate::walk::kernel::cpu::keys) is made from its
//! target's cell, and the move with the least key is chosen. A move that a square lacks leads to a
//! *dummy cell*, which always looks visited.

use super::tables::{RuleTables, TablePhase, degree_unit};
use super::window::Window;
use crate::board::{Graph, Move, Square};
use crate::walk::kernel::cell::{PADDING, VISITED, is_free};
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::cpu::keys::{MoveKeys, RankBits};
use crate::walk::kernel::inputs::{NO_MOVE, TargetEntries};
use crate::walk::kernel::scorer::EightMoves;
use crate::walk::path::{MOVES_PER_CHUNK, MoveTable};
use crate::walk::walker::tally::WalkIndex;
use crate::walk::{Lookahead, Moves, Position};

/// The targets of a square's moves, in `N` chunks.
type Row<const N: usize> = [[u32; MOVES_PER_CHUNK]; N];

/// One walk, with its own copy of the cells. A round marks the knight's square as visited and then
/// moves the knight. So between rounds that square is not yet marked, except in a walk that is
/// stuck.
pub(super) struct TableLane<'a> {
    /// The cell of each square, followed by [`MOVES_PER_CHUNK`] dummy cells.
    cells: Box<[u8]>,
    /// The squares visited since the log was begun, for as long as there is room. If a whole walk
    /// fits, only these squares and their neighbours need to be restored after it.
    log: Box<[u32]>,
    /// The number of squares that were visited before the log was begun.
    before_log: usize,
    /// The tables of the criteria that apply at this point of the walk.
    pub phase: &'a TablePhase,
    /// The index of the start.
    pub start: u32,
    /// The index of the knight's square.
    pub knight: u32,
    /// Whether the latest square to be visited is an inner one of the [`Window`].
    is_inner: bool,
    /// The number of squares visited.
    pub length: usize,
    /// The index of the latest move.
    pub last_move: usize,
    /// The start and the trial of the walk.
    pub walk: WalkIndex,
}

impl<'a> TableLane<'a> {
    /// A lane with fresh cells, which has yet to be given a walk.
    pub fn new(tables: &'a RuleTables<'_>) -> TableLane<'a> {
        TableLane {
            cells: Box::from(&tables.fresh[..]),
            log: Box::default(),
            before_log: 0,
            start: 0,
            phase: &tables.phases[0],
            knight: 0,
            is_inner: false,
            length: 0,
            last_move: 0,
            walk: WalkIndex { start_index: 0, trial: 0 },
        }
    }

    /// Begins a log that has room for so many squares, or for none.
    pub fn keep_log(&mut self, room: usize) {
        self.log = vec![0; room].into();
        self.before_log = self.length;
    }

    /// The squares visited since the log was begun, for which it must have had room.
    pub fn path(&self) -> &[u32] {
        &self.log[..self.length - self.before_log]
    }

    /// The cell of each square, followed by the dummy cells.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Takes over the state of another lane's walk, between rounds. Both must be of one set of
    /// tables.
    pub fn take_over(&mut self, other: &Self) {
        self.cells.copy_from_slice(&other.cells);
        self.phase = other.phase;
        self.start = other.start;
        self.knight = other.knight;
        self.length = other.length;
        self.last_move = other.last_move;
        self.keep_log(0);
    }

    /// Enters the phase of its next choice, and gives that phase's keys for some `degrees`.
    #[inline(always)]
    pub fn keys_in_phase<K: MoveKeys, const N: usize>(
        &mut self,
        tables: &'a RuleTables<'_>,
        mut degrees: [K; N],
    ) -> [K; N] {
        if self.length > self.phase.last_step as usize {
            self.phase = TablePhase::after(&tables.phases, self.length as u64 - 1);
        }
        for keys in &mut degrees {
            *keys = keys.degrees_if(self.phase.by_degree);
        }
        degrees
    }

    /// The ranks of the knight's moves, if its phase has any.
    #[inline(always)]
    pub fn ranks(&self) -> Option<&'a RankBits> {
        let by_last_move = self.phase.ranks_by_last_move.get(self.last_move);
        self.phase.ranks.get(self.knight as usize).or(by_last_move)
    }

    /// Undoes any walk, and begins a new one. The lane must have been made from these `tables`.
    pub fn begin(&mut self, tables: &'a RuleTables<'_>, start: Square) {
        let graph = &tables.moves.graph;
        // The unchecked steps rely on this.
        assert!(graph.contains(start), "a walk must begin on a square");
        self.restore(tables);
        self.start = graph.index(start) as u32;
        self.knight = self.start;
        self.phase = &tables.phases[0];
        self.last_move = NO_MOVE;
    }

    fn restore(&mut self, tables: &RuleTables<'_>) {
        let RuleTables { moves: table, fresh, .. } = tables;
        let is_short = self.before_log == 0 && self.length <= tables.log_length(false);
        match self.log.get(..self.length).filter(|_| is_short) {
            Some(walk) => {
                let changed =
                    walk.iter().flat_map(|&square| table.neighbours(square).chain([square]));
                for square in changed {
                    self.cells[square as usize] = fresh[square as usize];
                }
            }
            None => self.cells.copy_from_slice(fresh),
        }
        self.length = 0;
        self.before_log = 0;
    }

    /// Marks the knight's square as visited, lowers its neighbours' degrees, and gives the keys of
    /// its moves. Each of the `rows` holds the targets of a square's moves, in `N` chunks of eight.
    ///
    /// # Safety
    /// The knight must be on a square. The rows and the window must be those of the lane's tables.
    #[inline(always)]
    pub unsafe fn visit<I: Instructions, const N: usize>(
        &mut self,
        cpu: I,
        rows: &[Row<N>],
        window: &Window,
    ) -> [I::MoveKeys; N] {
        if let Some(entry) = self.log.get_mut(self.length - self.before_log) {
            *entry = self.knight;
        }
        self.length += 1;
        let knight = self.knight as usize;
        let first_dummy = self.cells.len() - MOVES_PER_CHUNK;
        let cells = self.cells.as_mut_ptr();
        self.is_inner = window.is_inner(self.knight);
        if self.is_inner {
            // SAFETY: the window of an inner square lies among the cells.
            return unsafe { cpu.visit_window(cells.add(knight), window) };
        }

        let mut keys = [cpu.blocked_keys(); N];
        // SAFETY: a square has a row and a cell. `MoveTable::rows` promises that every target is
        // below the number of rows plus `MOVES_PER_CHUNK`, which is the number of cells.
        unsafe {
            *cells.add(knight) |= VISITED;
            // Every missing move decrements a dummy cell. Reset them, so that none ever looks free.
            cells
                .add(first_dummy)
                .cast::<[u8; MOVES_PER_CHUNK]>()
                .write([PADDING; MOVES_PER_CHUNK]);
            for (keys, targets) in keys.iter_mut().zip(rows.get_unchecked(knight)) {
                // Gathering cells in a word takes half the time of inserting them in a vector.
                let mut word = 0;
                for (byte, &target) in targets.iter().enumerate() {
                    let cell = cells.add(target as usize);
                    *cell -= degree_unit(N * MOVES_PER_CHUNK);
                    word |= u64::from(*cell) << (8 * byte);
                }
                *keys = cpu.keys_of(word);
            }
        }
        keys
    }

    /// Makes the move whose index is `by`, from the square that has just been visited.
    #[inline(always)]
    pub fn advance<const N: usize>(
        &mut self,
        cpu: impl Instructions,
        rows: &[Row<N>],
        window: &Window,
        by: usize,
    ) {
        self.last_move = by;
        if self.is_inner {
            self.knight = self.knight.wrapping_add_signed(window.moves[by % Moves::CAPACITY]);
            return;
        }
        self.knight = rows[self.knight as usize].as_flattened()[by];
        // Fetch the beginning of the next row and, if it is long, its last byte too.
        let next_row = rows.as_ptr().wrapping_add(self.knight as usize);
        cpu.prefetch(next_row.cast());
        if N > 1 {
            cpu.prefetch(next_row.wrapping_add(1).cast::<u8>().wrapping_sub(1));
        }
    }
}

/// A lane as it is shown to the *staged* criteria, which are those that are scored at each tie. The
/// knight's square is already marked as visited.
#[derive(Clone, Copy)]
pub(super) struct TableView<'a> {
    pub table: &'a MoveTable,
    pub lane: &'a TableLane<'a>,
}

impl TableView<'_> {
    fn target_index(&self, by: Move) -> u32 {
        self.table.targets(self.lane.knight)[by.index()]
    }

    /// The degree that a cell holds. The remainder drops the top bit, which marks a visited square.
    /// What is left is the degree times a unit that is a power of two, so the shift divides by it.
    fn degree_of(&self, cell: u8) -> u32 {
        u32::from(cell % VISITED) >> degree_unit(self.table.row_length()).ilog2()
    }
}

impl EightMoves for TableView<'_> {
    #[inline(always)]
    fn targets(&self) -> TargetEntries {
        let targets = &self.table.targets(self.lane.knight)[..MOVES_PER_CHUNK];
        TargetEntries::new(std::array::from_fn(|by| targets[by] as usize))
    }

    fn offsets(&self) -> TargetEntries {
        unreachable!("a table of moves has no layout of offsets")
    }
}

impl Position for TableView<'_> {
    fn graph(&self) -> &Graph {
        &self.table.graph
    }

    fn start(&self) -> Square {
        self.graph().square(self.lane.start as usize)
    }

    fn knight(&self) -> Square {
        self.graph().square(self.lane.knight as usize)
    }

    fn step(&self) -> u32 {
        self.lane.length as u32
    }

    fn last_move(&self) -> Option<Move> {
        (self.lane.length > 1).then(|| Move::from_index(self.lane.last_move))
    }

    fn target(&self, by: Move) -> Square {
        self.graph().square(self.target_index(by) as usize)
    }

    fn degree(&self, by: Move) -> u32 {
        self.degree_of(self.lane.cells[self.target_index(by) as usize])
    }

    fn lookahead(&self, by: Move) -> Lookahead {
        let cells =
            self.table.neighbours(self.target_index(by)).map(|to| self.lane.cells[to as usize]);
        Lookahead::from_degrees(cells.map(|cell| is_free(cell).then_some(self.degree_of(cell))))
    }

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    fn ways_home(&self) -> u32 {
        self.degree_of(self.lane.cells[self.lane.start as usize])
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.table.neighbours(self.lane.start).any(|to| to == self.target_index(by))
    }
}
