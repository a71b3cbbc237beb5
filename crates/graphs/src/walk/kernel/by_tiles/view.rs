//! One walk on tiles, as it is shown to the *staged* criteria: those that are scored at each tie.
//!
//! A square's [cell](crate::walk::kernel::cell) holds its degree, and the square is known by its
//! [anchor](super::tile). A *way home* is an unvisited neighbour of the start, on which a closed
//! tour could end.

use super::layout::CellLayout;
use super::tile::SIDE;
use crate::board::{Graph, Move, Square, Step};
use crate::walk::kernel::cell::{degree, is_free};
use crate::walk::kernel::scorer::EightMoves;
use crate::walk::{Lookahead, Moves, Position};

/// One lane's walk, with the knight's square already visited.
#[derive(Clone, Copy)]
pub(super) struct TileView<'a> {
    pub layout: &'a CellLayout,
    pub cells: &'a [u8],
    /// The index of the knight's anchor.
    pub knight: usize,
    pub start: Square,
    /// The number of squares visited.
    pub step: u32,
    /// The index of the move that reached the knight's square. It means nothing on the start.
    pub last_move: usize,
}

impl TileView<'_> {
    /// Whether the start has just one unvisited neighbour, and the knight may be a move from it.
    #[inline(always)]
    pub fn may_lose_way_home(&self) -> bool {
        let distance = self.knight.abs_diff(self.layout.anchor(self.start));
        (distance <= 2 * self.layout.stride || self.layout.seams.exist()) && self.ways_home() == 1
    }

    /// The moves that do not take the start's only unvisited neighbour. The start must have exactly
    /// one. This has no branches, since the processor could not predict them.
    #[inline(always)]
    pub fn sparing_way_home(&self) -> Moves {
        let start = self.layout.anchor(self.start);
        let ways = self.neighbour_degrees(start).zip(self.layout.moves(start));
        // Only the one free neighbour adds its distance to this sum.
        let start_to_way: isize = ways.map(|(free, by)| isize::from(free.is_some()) * by).sum();
        let knight_to_way = start as isize + start_to_way - self.knight as isize;
        let moves = self.layout.moves(self.knight).iter();
        // Set one bit for each move that does not lead there.
        Moves(moves.rfold(0, |set, &by| 2 * set + u32::from(by != knight_to_way)))
    }

    /// Whether each square is visited, by [`Graph::index`].
    pub fn visited(&self) -> Vec<bool> {
        let board = self.layout.board();
        let mut visited = Vec::with_capacity(board.square_count());
        for y in 1..=board.height() {
            let row = &self.cells[self.layout.own_cell(Square::new(1, y))..];
            let columns = row[..board.width() as usize * SIDE].chunks_exact(SIDE);
            visited.extend(columns.map(|column| !is_free(column[0])));
        }
        // A hole's cell is padding, which looks visited.
        let has_holes = self.layout.tour_length < visited.len() as u64;
        if has_holes {
            for (index, is_visited) in visited.iter_mut().enumerate() {
                if self.graph().is_hole(index) {
                    *is_visited = false;
                }
            }
        }
        visited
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
    fn target_entries(&self) -> [usize; 8] {
        let moves = self.layout.moves(self.knight);
        std::array::from_fn(|by| self.knight.wrapping_add_signed(moves[by]))
    }

    #[inline(always)]
    fn cells(&self) -> [u8; 8] {
        let neighbours = self.layout.neighbours(self.knight);
        std::array::from_fn(|by| self.cells[self.knight.wrapping_add_signed(neighbours[by])])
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
        self.start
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
        self.layout.are_adjacent(self.layout.anchor(self.start), self.target_anchor(by))
    }

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    #[inline(always)]
    fn ways_home(&self) -> u32 {
        degree(self.cells[self.layout.own_cell(self.start)])
    }
}
