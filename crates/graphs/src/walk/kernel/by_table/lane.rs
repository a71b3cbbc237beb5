//! One walk under way by a table of moves, and the view of it that criteria get.

use super::tables::{RuleTables, TablePhase, degree_unit};
use crate::board::{Graph, Move, Square};
use crate::walk::kernel::cell::{PADDING, VISITED, is_free};
use crate::walk::kernel::cpu::Instructions;
use crate::walk::kernel::scorer::EightMoves;
use crate::walk::path::{MoveTable, ROW};
use crate::walk::walker::tally::WalkIndex;
use crate::walk::{Lookahead, Position};

/// Restoring the cells round one square costs as much as copying about this many.
const CELLS_PER_LOGGED_SQUARE: usize = 128;

/// A walk on its own cells. Between rounds, its square is unvisited unless it is stuck.
pub(super) struct TableLane<'a> {
    /// The cell of each square, followed by those that missing moves lead to.
    cells: Box<[u8]>,
    /// The first squares of the walk. If they are all of it, only their surroundings are restored.
    log: Box<[u32]>,
    pub phase: &'a TablePhase,
    /// The index of the knight's square.
    pub knight: u32,
    /// The number of squares visited.
    pub length: usize,
    /// The index of the latest move.
    pub last_move: usize,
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

    /// The squares' cells, by index.
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.cells.len() - ROW]
    }

    /// Takes its walk back, so that its cells are the `fresh` ones again.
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

    /// Visits its square, whose moves lead to `row`, and gives its neighbours' keys.
    ///
    /// # Safety
    /// The knight's index, and every index in the `row`, must be below the number of the cells.
    #[inline(always)]
    pub unsafe fn visit<I: Instructions, const N: usize>(
        &mut self,
        cpu: I,
        row: &[[u32; ROW]; N],
    ) -> [I::MoveKeys; N] {
        if let Some(entry) = self.log.get_mut(self.length) {
            *entry = self.knight;
        }
        self.length += 1;
        let mut keys = [cpu.no_keys(); N];
        let nowhere = self.cells().len();
        let cells = self.cells.as_mut_ptr();
        // SAFETY: the caller promises that the knight and the targets are in bounds, and `ROW` more
        // cells follow the squares' own, from the index `nowhere`.
        unsafe {
            *cells.add(self.knight as usize) |= VISITED;
            // Every missing move decrements one of these, and they must never come to look free.
            cells.add(nowhere).cast::<[u8; ROW]>().write([PADDING; ROW]);
            for (keys, targets) in keys.iter_mut().zip(row) {
                // Gathering cells in a word takes half the time of inserting them in a vector.
                let mut word = 0;
                for (place, &target) in targets.iter().enumerate() {
                    let cell = cells.add(target as usize);
                    *cell -= degree_unit(N * ROW);
                    word |= u64::from(*cell) << (8 * place);
                }
                *keys = cpu.keys_of(word);
            }
        }
        keys
    }
}

/// A lane with its square already visited, as the staged criteria see it.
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

    fn degree_of(&self, cell: u8) -> u32 {
        u32::from(cell % VISITED) >> degree_unit(self.table.row_length()).ilog2()
    }
}

impl EightMoves for TableView<'_> {
    #[inline(always)]
    fn places(&self) -> [usize; 8] {
        let targets = &self.table.targets(self.lane.knight)[..ROW];
        std::array::from_fn(|by| targets[by] as usize)
    }

    #[inline(always)]
    fn cells(&self) -> [u8; 8] {
        self.places().map(|place| self.lane.cells[place])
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

    fn ways_home(&self) -> u32 {
        self.degree_of(self.lane.cells[self.graph().index(self.start)])
    }

    fn is_way_home(&self, by: Move) -> bool {
        let start = self.graph().index(self.start) as u32;
        self.table.neighbours(start).any(|to| to == self.target_index(by))
    }
}
