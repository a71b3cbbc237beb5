//! A lane's cells, as the staged criteria see them.

use super::layout::CellLayout;
use super::scorer::Neighbours;
use super::tile::{SIDE, degree, is_free};
use crate::board::{Graph, Move, Square, Step};
use crate::walk::{Lookahead, Moves, Position};

/// One lane's walk, with the knight's square already visited.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub layout: &'a CellLayout,
    pub cells: &'a [u8],
    /// Its anchor.
    pub knight: usize,
    pub start: Square,
    pub step: u32,
    pub last_move: usize,
}

impl View<'_> {
    /// Whether the start has just one unvisited neighbour, and the knight may be a move from it.
    #[inline(always)]
    pub fn may_lose_way_home(&self) -> bool {
        let distance = self.knight.abs_diff(self.layout.anchor(self.start));
        (distance <= 2 * self.layout.stride || self.layout.seams.exist()) && self.ways_home() == 1
    }

    /// The moves that do not take the start's only unvisited neighbour. It has no branches.
    #[inline(always)]
    pub fn sparing_way_home(&self) -> Moves {
        let start = self.layout.anchor(self.start);
        let ways = self.around(start).zip(self.layout.moves(start));
        let way: isize = ways.map(|(free, by)| isize::from(free.is_some()) * by).sum();
        let distance = start as isize + way - self.knight as isize;
        let moves = self.layout.moves(self.knight).iter();
        Moves(moves.rfold(0, |set, &by| 2 * set + u32::from(by != distance)))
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
        if self.layout.tour_length < visited.len() as u64 {
            let holes = visited.iter_mut().enumerate().filter(|it| self.graph().is_hole(it.0));
            for (_, is_visited) in holes {
                *is_visited = false;
            }
        }
        visited
    }

    #[inline(always)]
    fn target_anchor(&self, by: Move) -> usize {
        self.knight.wrapping_add_signed(self.layout.moves(self.knight)[by.index()])
    }

    /// The degrees of the unvisited neighbours of an anchor's square.
    #[inline(always)]
    fn around(&self, anchor: usize) -> impl Iterator<Item = Option<u32>> {
        self.layout.neighbours(anchor).iter().map(move |&offset| {
            let neighbour = self.cells[anchor.wrapping_add_signed(offset)];
            is_free(neighbour).then_some(degree(neighbour))
        })
    }
}

impl Neighbours for View<'_> {
    #[inline(always)]
    fn places(&self) -> [usize; 8] {
        let moves = self.layout.moves(self.knight);
        std::array::from_fn(|by| self.knight.wrapping_add_signed(moves[by]))
    }

    #[inline(always)]
    fn cells(&self) -> [u8; 8] {
        let neighbours = self.layout.neighbours(self.knight);
        std::array::from_fn(|by| self.cells[self.knight.wrapping_add_signed(neighbours[by])])
    }
}

impl Position for View<'_> {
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
        Lookahead::of(self.around(self.target_anchor(by)))
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.layout.are_adjacent(self.layout.anchor(self.start), self.target_anchor(by))
    }

    #[inline(always)]
    fn ways_home(&self) -> u32 {
        degree(self.cells[self.layout.own_cell(self.start)])
    }
}
