//! A flat or wrapped board as padded bands of tiles. A hole is a cell of padding.

use std::array;
use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::ranks::Ranks;
use super::seams::Seams;
use super::stages::{Layout, Stages};
use super::tile::{DEGREE_UNIT, PADDING, REACH, SIDE, Spot, TILE, Tile};
use crate::board::{Board, Graph, Piece, Square};
use crate::walk::rule::Criterion;

/// The bands below the lowest anchor: enough to look two moves ahead.
const MARGIN: usize = 2;

/// The band of rows 3 to 6. Every band that no edge is near holds the same.
const INNER: usize = MARGIN + 1;

/// A distance in memory from an anchor, for each alignment and move.
type Offsets = [[isize; 8]; TILE];

/// A board, and the width of its bands. Lanes step together only if their bands are equally wide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::walk) struct PaddedBoard {
    pub board: Board,
    band_tiles: usize,
    has_holes: bool,
}

impl PaddedBoard {
    /// Whether a graph can be laid out in tiles.
    pub fn suits(graph: &Graph) -> bool {
        let board = graph.frame();
        let is_large =
            board.depth() == 1 && board.width().min(board.height()) >= Seams::SMALLEST_SIDE;
        graph.piece().is_some_and(Piece::is_knight) && (board.is_rectangle() || is_large)
    }

    /// With bands that would hold a board of this `width`, if that is more than its own.
    pub fn new(graph: &Graph, width: u32) -> PaddedBoard {
        let board = graph.frame();
        let has_holes = graph.square_count() < graph.index_count();
        // The padding at the left of one band serves the right of the band below. An odd number
        // spreads a column over the cache's sets, and three keeps a quad's halves apart.
        let columns = board.width().max(width) as usize + REACH;
        PaddedBoard { board, band_tiles: (columns.div_ceil(SIDE) | 1).max(3), has_holes }
    }

    /// A quad's anchor is in the lower of its two bands; looking ahead reads one more band, and
    /// at the right runs on into another.
    pub fn tile_count(self) -> usize {
        self.band_tiles * (MARGIN + (self.board.height() as usize).div_ceil(SIDE) + 3)
    }

    /// The memory of the layout itself.
    pub fn bytes(self) -> u64 {
        let seams = if self.board.is_rectangle() { 0 } else { self.tile_count() };
        ((self.stored_tiles() + seams) * TILE) as u64
    }

    fn stored_tiles(self) -> usize {
        self.tile_count() - self.repeated_bands() * self.band_tiles
    }

    fn repeated_bands(self) -> usize {
        if self.has_holes { 0 } else { (self.board.height() as usize / SIDE).saturating_sub(2) }
    }
}

/// Where each square's cell is.
pub(super) struct CellLayout {
    pub padded: PaddedBoard,
    /// The knight on its board.
    pub graph: Graph,
    /// The cells of a band.
    pub stride: usize,
    pub seams: Seams,
    /// The length of a tour, and whether one can be closed. The graph is slower to tell.
    pub tour_length: u64,
    pub has_room_to_close: bool,
    moves: Offsets,
    neighbours: Offsets,
    /// The tiles before a walk, without the repeats of the inner band. The free cells are exactly
    /// those of the board's squares.
    fresh: Vec<Tile>,
    /// The tiles that `fresh` leaves out.
    repeats: Range<usize>,
}

impl CellLayout {
    /// See [`PaddedBoard::new`].
    pub fn new(graph: &Graph, width: u32) -> CellLayout {
        assert!(PaddedBoard::suits(graph));
        let padded = PaddedBoard::new(graph, width);
        let PaddedBoard { board, band_tiles: band, .. } = padded;
        let stride = band * TILE;
        let offsets = |target: fn(Spot, usize) -> Spot| {
            array::from_fn(|alignment| {
                let Spot { column, row } = Spot::of_alignment(alignment);
                // A tile in from the corner, so that every move has somewhere to go.
                let anchor = Spot { column: column + SIDE, row: row + SIDE };
                let index = |spot: Spot| spot.index(stride) as isize;
                array::from_fn(|by| index(target(anchor, by)) - index(anchor))
            })
        };
        let moves = offsets(Spot::moved);
        let neighbours = offsets(|at, by| at.knight().moved(by));
        let repeated = padded.repeated_bands();
        let mut fresh = vec![Tile::PADDING; padded.stored_tiles()];
        let own_cell = |square| CellLayout::spot(square).knight().index(stride);
        let width = board.width();
        let rows_left_out = (repeated * SIDE) as u32;
        for row in 1..=board.height() - rows_left_out {
            let y = if row > 6 { row + rows_left_out } else { row };
            let degree = |x| board.neighbours(Square::new(x, y)).count() as u8;
            let inner = degree(width.min(3));
            for x in 1..=width {
                let degree = if x < 3 || x + 2 > width { degree(x) } else { inner };
                *Tile::cell(&mut fresh, own_cell(Square::new(x, row))) = degree * DEGREE_UNIT;
            }
        }
        let places = 0..if padded.has_holes { graph.index_count() } else { 0 };
        for hole in places.filter(|&at| graph.is_hole(at)).map(|at| graph.square(at)) {
            for (_, to) in graph.neighbours(hole) {
                *Tile::cell(&mut fresh, own_cell(to)) -= DEGREE_UNIT;
            }
            *Tile::cell(&mut fresh, own_cell(hole)) = PADDING;
        }
        let first_repeat = if repeated == 0 { 0 } else { INNER * band };
        let repeats = first_repeat..first_repeat + repeated * band;
        CellLayout {
            padded,
            graph: graph.clone(),
            stride,
            seams: Seams::new(board, stride, padded.tile_count() * TILE),
            tour_length: graph.square_count() as u64,
            has_room_to_close: graph.has_room_to_close(),
            moves,
            neighbours,
            fresh,
            repeats,
        }
    }

    #[inline(always)]
    pub fn board(&self) -> Board {
        self.padded.board
    }

    /// Where its anchor is.
    pub fn spot(square: Square) -> Spot {
        Spot { column: square.x as usize - 1, row: square.y as usize - 1 + MARGIN * SIDE }
    }

    #[inline]
    pub fn anchor(&self, square: Square) -> usize {
        CellLayout::spot(square).index(self.stride)
    }

    #[inline]
    pub fn own_cell(&self, square: Square) -> usize {
        CellLayout::spot(square).knight().index(self.stride)
    }

    #[inline]
    pub fn square(&self, anchor: usize) -> Square {
        let band = anchor / self.stride - MARGIN;
        let along = anchor % self.stride;
        Square::new((along / SIDE) as u32 + 1, (band * SIDE + along % SIDE) as u32 + 1)
    }

    /// The distances to the anchors of the moves' targets.
    #[inline(always)]
    pub fn moves(&self, anchor: usize) -> &[isize; 8] {
        self.seams.crossing(anchor).map_or(self.flat_moves(anchor), |crossing| &crossing.moves)
    }

    /// Like [`CellLayout::moves`], if none crosses a seam. Then only the anchor's alignment matters, so
    /// its address will do as well as its index.
    #[inline(always)]
    pub fn flat_moves(&self, anchor: usize) -> &[isize; 8] {
        &self.moves[anchor % TILE]
    }

    /// Like [`CellLayout::moves`], to the targets' own cells.
    #[inline(always)]
    pub fn neighbours(&self, anchor: usize) -> &[isize; 8] {
        self.seams.crossing(anchor).map_or(&self.neighbours[anchor % TILE], |it| &it.neighbours)
    }

    /// Whether the squares of two anchors are a move apart.
    #[inline]
    pub fn are_adjacent(&self, from: usize, to: usize) -> bool {
        self.moves(from).contains(&(to as isize - from as isize))
    }

    /// The tiles that a walk can change, padding included. The kernel's safety needs them all.
    pub fn live_tiles(&self) -> Range<usize> {
        let band = self.stride / TILE;
        MARGIN * band..self.fresh.len() + self.repeats.len() - 2 * band + 1
    }

    /// Gives some of a board's `tiles` what they hold before a walk.
    #[inline]
    pub fn restore(&self, tiles: &mut [Tile], mut some: Range<usize>) {
        while !some.is_empty() {
            let fresh = self.fresh_from(some.start);
            let count = fresh.len().min(some.len());
            tiles[some.start..][..count].copy_from_slice(&fresh[..count]);
            some.start += count;
        }
    }

    /// What this tile holds before a walk, and as many after it as are stored together.
    #[inline]
    fn fresh_from(&self, tile: usize) -> &[Tile] {
        let Range { start, end } = self.repeats.clone();
        let band = self.stride / TILE;
        if tile >= end {
            return &self.fresh[tile - (end - start)..];
        }
        let first = if tile < start { tile } else { start + (tile - start) % band };
        &self.fresh[first..start + band]
    }
}

impl Layout for CellLayout {
    type Ranks = Ranks;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn stages<'c>(&self, criteria: &'c [Criterion]) -> Stages<'c> {
        Stages::on_tiles(criteria)
    }

    fn ranks(&self, criteria: &[Criterion], stop: &Stop) -> Result<Ranks> {
        Ranks::new(self, criteria, stop)
    }

    fn place(&self, square: Square) -> usize {
        self.anchor(square)
    }

    fn place_count(&self) -> usize {
        self.padded.tile_count() * TILE
    }
}
