//! One walk on tiles, as it is shown to the *staged* criteria: those that are scored at each tie.
//!
//! A square's [cell](crate::walk::kernel::cell) holds its degree, and the square is known by its
//! [anchor](super::tile). A *way home* is an unvisited neighbour of the start, on which a closed
//! tour could end.

use super::layout::CellLayout;
use crate::board::{Graph, Move, Square, Step};
use crate::walk::kernel::cell::{degree, is_free};
use crate::walk::kernel::inputs::TargetEntries;
use crate::walk::kernel::scorer::EightMoves;
use crate::walk::{Lookahead, Moves, Position};

/// One lane's walk, with the knight's square already visited.
#[derive(Clone, Copy)]
pub(super) struct TileView<'a> {
    pub layout: &'a CellLayout,
    pub cells: &'a [u8],
    /// The index of the knight's anchor.
    pub knight: usize,
    /// The index of the start's anchor.
    pub start: usize,
    /// The index of the knight's anchor on the board of offsets, if the layout has one.
    pub offset: usize,
    /// The number of squares visited.
    pub step: u32,
    /// The index of the move that reached the knight's square. It means nothing on the start.
    pub last_move: usize,
}

impl TileView<'_> {
    /// The moves that do not take the start's only unvisited neighbour. The start must have exactly
    /// one. This has no branches, since the processor could not predict them.
    #[inline(always)]
    pub fn sparing_way_home(&self) -> Moves {
        let start = self.start;
        let ways = self.neighbour_degrees(start).zip(self.layout.moves(start));
        // Only the one free neighbour adds its distance to this sum.
        let start_to_way: isize = ways.map(|(free, by)| isize::from(free.is_some()) * by).sum();
        let knight_to_way = start as isize + start_to_way - self.knight as isize;
        let moves = self.layout.moves(self.knight).iter();
        // Set one bit for each move that does not lead there.
        Moves(moves.rfold(0, |set, &by| 2 * set + u32::from(by != knight_to_way)))
    }

    /// The degree of the knight's own square.
    pub fn own_degree(&self) -> u32 {
        degree(self.cells[self.layout.own_cell(self.knight)])
    }

    /// The least degree of the start's unvisited neighbours.
    pub fn least_degree_beside_start(&self) -> Option<u32> {
        self.neighbour_degrees(self.start).flatten().min()
    }

    #[inline(always)]
    fn target_anchor(&self, by: Move) -> usize {
        self.knight.wrapping_add_signed(self.layout.moves(self.knight)[by.index()])
    }

    /// For each move from an anchor's square, its target's degree, or `None` if the target is not
    /// free.
    #[inline(always)]
    fn neighbour_degrees(&self, anchor: usize) -> impl Iterator<Item = Option<u32>> {
        self.layout.neighbours(anchor).iter().map(move |&offset| {
            let neighbour = self.cells[anchor.wrapping_add_signed(offset)];
            is_free(neighbour).then_some(degree(neighbour))
        })
    }
}

impl EightMoves for TileView<'_> {
    #[inline(always)]
    fn targets(&self) -> TargetEntries {
        self.layout.targets(self.knight)
    }

    #[inline(always)]
    fn offsets(&self) -> TargetEntries {
        self.layout.offsets.as_ref().expect("a table of offsets has a layout").targets(self.offset)
    }
}

impl Position for TileView<'_> {
    fn graph(&self) -> &Graph {
        &self.layout.graph
    }

    #[inline(always)]
    fn offset(&self, by: Move) -> Step {
        by.knight_step()
    }

    fn start(&self) -> Square {
        self.layout.square(self.start)
    }

    fn knight(&self) -> Square {
        self.layout.square(self.knight)
    }

    fn step(&self) -> u32 {
        self.step
    }

    #[inline(always)]
    fn last_move(&self) -> Option<Move> {
        (self.step > 1).then(|| Move::from_index(self.last_move))
    }

    fn target(&self, by: Move) -> Square {
        self.layout.square(self.target_anchor(by))
    }

    fn degree(&self, by: Move) -> u32 {
        let offset = self.layout.neighbours(self.knight)[by.index()];
        degree(self.cells[self.knight.wrapping_add_signed(offset)])
    }

    #[inline(always)]
    fn lookahead(&self, by: Move) -> Lookahead {
        Lookahead::from_degrees(self.neighbour_degrees(self.target_anchor(by)))
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.layout.are_adjacent(self.start, self.target_anchor(by))
    }

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    #[inline(always)]
    fn ways_home(&self) -> u32 {
        degree(self.cells[self.layout.own_cell(self.start)])
    }
}
