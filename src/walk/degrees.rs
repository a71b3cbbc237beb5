//! The unvisited neighbours of each square of any board, kept up to date as squares come and go.

use super::graph::Graph;
use super::{Lookahead, Moves};

/// Added to the degree of a visited square, so that it is never the lowest.
const VISITED: u8 = 128;

/// The cell of "nowhere", which looks visited even after every move of one square has changed it.
const NOWHERE: u8 = VISITED + 64;

/// The moves out of a square that lead to unvisited ones.
pub(super) struct Candidates {
    pub all: Moves,
    /// Those whose degree is least.
    pub least: Moves,
}

/// Squares are given by [`Board::index`](crate::Board::index).
#[derive(Clone)]
pub(super) struct Degrees<'a> {
    graph: &'a Graph,
    cells: Vec<u8>,
}

impl<'a> Degrees<'a> {
    /// With no square visited.
    pub fn new(graph: &'a Graph) -> Degrees<'a> {
        Degrees { graph, cells: [graph.degrees(), &[NOWHERE]].concat() }
    }

    /// With cells that were [taken](Degrees::take_cells) from another of the same graph.
    pub fn with_cells(graph: &'a Graph, cells: Vec<u8>) -> Degrees<'a> {
        Degrees { graph, cells }
    }

    pub fn take_cells(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.cells)
    }

    #[inline(always)]
    pub fn of(&self, square: u32) -> u32 {
        (self.cells[square as usize] % VISITED).into()
    }

    #[inline(always)]
    pub fn is_free(&self, square: u32) -> bool {
        self.cells[square as usize] < VISITED
    }

    /// Gives the number of unvisited neighbours that this leaves with fewer than two of their own.
    #[inline(always)]
    pub fn visit(&mut self, square: u32) -> u32 {
        self.toggle(square, -1, 2)
    }

    /// Undoes the latest [`Degrees::visit`], and gives the same number.
    #[inline(always)]
    pub fn unvisit(&mut self, square: u32) -> u32 {
        self.toggle(square, 1, 3)
    }

    /// Makes this `change` to the neighbours, and counts those that are then `below` a degree.
    #[inline(always)]
    fn toggle(&mut self, square: u32, change: i8, below: u8) -> u32 {
        let (cells, mut count) = (&mut self.cells[..], 0);
        cells[square as usize] ^= VISITED;
        for eight in self.graph.eights(square) {
            for &to in eight {
                cells[to as usize] = cells[to as usize].wrapping_add_signed(change);
                count += u32::from(cells[to as usize] < below);
            }
        }
        cells[cells.len() - 1] = NOWHERE;
        count
    }

    #[inline(always)]
    pub fn candidates(&self, from: u32) -> Candidates {
        // Known lengths let the compiler write the loops out.
        match self.graph.targets(from) {
            flat if flat.len() == 8 => self.among(flat),
            solid if solid.len() == 24 => self.among(solid),
            _ => unreachable!("a knight has 8 moves or 24"),
        }
    }

    #[inline(always)]
    fn among(&self, targets: &[u32]) -> Candidates {
        let cells = targets.iter().map(|&to| self.cells[to as usize]);
        let least = cells.clone().fold(VISITED - 1, u8::min);
        let at_most =
            |most| Moves(cells.clone().rfold(0, |set, cell| 2 * set + u32::from(cell <= most)));
        Candidates { all: at_most(VISITED - 1), least: at_most(least) }
    }

    #[inline]
    pub fn lookahead(&self, square: u32) -> Lookahead {
        let cells = self.graph.targets(square).iter().map(|&to| self.cells[to as usize]);
        Lookahead::of(cells.map(|cell| (cell < VISITED).then_some(cell.into())))
    }
}
