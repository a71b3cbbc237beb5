//! One walk under way in the kernel that looks its moves up in a table.
//!
//! The kernel interleaves several walks. A *lane* holds the state of one, and a *round* is one step
//! in every lane. A [*cell*](crate::walk::kernel::cell) is a byte that holds a square's degree and
//! whether it is visited. A move's [*key*](crate::walk::kernel::cpu::keys) is made from its
//! target's cell, and the move with the least key is chosen. A move that a square lacks leads to a
//! *dummy cell*, which always looks visited.

use super::tables::{RuleTables, TablePhase, degree_unit};
use crate::board::{Graph, Move, Square};
use crate::walk::kernel::cell::{PADDING, VISITED, is_free};
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::scorer::EightMoves;
use crate::walk::path::{MOVES_PER_CHUNK, MoveTable};
use crate::walk::walker::tally::WalkIndex;
use crate::walk::{Lookahead, Position};

/// The log has one entry for this many cells. Restoring one logged square and its neighbours costs
/// about as much as copying this many cells, so after a longer walk it is quicker to copy them all.
const CELLS_PER_LOGGED_SQUARE: usize = 128;

/// One walk, with its own copy of the cells. A round marks the knight's square as visited and then
/// moves the knight. So between rounds that square is not yet marked, except in a walk that is
/// stuck.
pub(super) struct TableLane<'a> {
    /// The cell of each square, followed by [`MOVES_PER_CHUNK`] dummy cells.
    cells: Box<[u8]>,
    /// The squares of the walk, for as long as there is room. If the whole walk fits, only these
    /// squares and their neighbours need to be restored after it.
    log: Box<[u32]>,
    /// The tables of the criteria that apply at this point of the walk.
    pub phase: &'a TablePhase,
    /// The index of the knight's square.
    pub knight: u32,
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
            log: vec![0; tables.fresh.len() / CELLS_PER_LOGGED_SQUARE].into(),
            phase: &tables.phases[0],
            knight: 0,
            length: 0,
            last_move: 0,
            walk: WalkIndex { start_index: 0, trial: 0 },
        }
    }

    /// The squares' cells, by index, without the dummy cells.
    pub fn square_cells(&self) -> &[u8] {
        &self.cells[..self.cells.len() - MOVES_PER_CHUNK]
    }

    /// Undoes the walk, so that the cells equal `fresh`, which holds their values before any walk.
    pub fn restore(&mut self, table: &MoveTable, fresh: &[u8]) {
        match self.log.get(..self.length) {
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
    }

    /// Marks the knight's square as visited, lowers its neighbours' degrees, and gives the keys of
    /// its moves. `row` holds the target of each move, in `N` chunks of eight.
    ///
    /// # Safety
    /// The knight's index, and every index in the `row`, must be below `self.cells.len()`, which
    /// counts the dummy cells too.
    #[inline(always)]
    pub unsafe fn visit<I: Instructions, const N: usize>(
        &mut self,
        cpu: I,
        row: &[[u32; MOVES_PER_CHUNK]; N],
    ) -> [I::MoveKeys; N] {
        if let Some(entry) = self.log.get_mut(self.length) {
            *entry = self.knight;
        }
        self.length += 1;
        let mut keys = [cpu.blocked_keys(); N];
        let first_dummy = self.square_cells().len();
        let cells = self.cells.as_mut_ptr();
        // SAFETY: the caller promises that the knight and the targets are in bounds, and there are
        // `MOVES_PER_CHUNK` dummy cells from the index `first_dummy`.
        unsafe {
            *cells.add(self.knight as usize) |= VISITED;
            // Every missing move decrements a dummy cell. Reset them, so that none ever looks free.
            cells
                .add(first_dummy)
                .cast::<[u8; MOVES_PER_CHUNK]>()
                .write([PADDING; MOVES_PER_CHUNK]);
            for (keys, targets) in keys.iter_mut().zip(row) {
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
}

/// A lane as it is shown to the *staged* criteria, which are those that are scored at each tie. The
/// knight's square is already marked as visited.
#[derive(Clone, Copy)]
pub(super) struct TableView<'a> {
    pub table: &'a MoveTable,
    pub lane: &'a TableLane<'a>,
    pub start: Square,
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
    fn target_entries(&self) -> [usize; 8] {
        let targets = &self.table.targets(self.lane.knight)[..MOVES_PER_CHUNK];
        std::array::from_fn(|by| targets[by] as usize)
    }

    #[inline(always)]
    fn cells(&self) -> [u8; 8] {
        self.target_entries().map(|index| self.lane.cells[index])
    }
}

impl Position for TableView<'_> {
    fn graph(&self) -> &Graph {
        &self.table.graph
    }

    fn start(&self) -> Square {
        self.start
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
        self.degree_of(self.lane.cells[self.graph().index(self.start)])
    }

    fn is_way_home(&self, by: Move) -> bool {
        let start = self.graph().index(self.start) as u32;
        self.table.neighbours(start).any(|to| to == self.target_index(by))
    }
}
