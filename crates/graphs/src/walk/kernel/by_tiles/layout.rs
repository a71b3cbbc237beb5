//! A flat or wrapped board as padded bands of tiles. A hole is a cell of padding.
//!
//! Each square has a byte, its [cell](crate::walk::kernel::cell). [`tile`](super::tile) defines
//! tiles, bands, quads, anchors and alignments. *Fresh* tiles are those before any walk.

use std::array;
use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::ranks::Ranks;
use super::seams::Seams;
use super::tile::{REACH, SIDE, Spot, TILE, Tile};
use crate::board::{Board, Graph, Piece, Square};
use crate::walk::kernel::cell::{DEGREE_UNIT, PADDING};
use crate::walk::kernel::inputs::TargetEntries;
use crate::walk::kernel::stages::{KernelLayout, Stages};
use crate::walk::rule::Criterion;

/// The bands below the lowest anchor: enough to look two moves ahead.
const BANDS_BELOW: usize = 2;

/// The band that holds the cells of rows 3 to 6. Before a walk, every band that is not near the
/// top or the bottom holds the same as this one, unless the board has holes.
const INNER_BAND: usize = BANDS_BELOW + 1;

/// The last row of the [`INNER_BAND`].
const LAST_INNER_ROW: u32 = 6;

/// A distance in memory from an anchor, for each alignment and move.
type MoveDistances = [[isize; 8]; TILE];

/// A board, and the width of its bands. Lanes step together only if their bands are equally wide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PaddedBoard {
    pub board: Board,
    /// The number of tiles in a band.
    band_tiles: usize,
    has_holes: bool,
}

impl PaddedBoard {
    /// Whether a graph can be laid out in tiles.
    pub fn suits(graph: &Graph) -> bool {
        let board = graph.frame();
        let can_have_seams =
            board.depth() == 1 && board.width().min(board.height()) >= Seams::SMALLEST_SIDE;
        graph.piece().is_some_and(Piece::is_knight) && (board.is_rectangle() || can_have_seams)
    }

    /// A board whose bands are no wider than it needs.
    pub fn new(graph: &Graph) -> PaddedBoard {
        PaddedBoard::widened(graph, graph.frame().width())
    }

    /// A board whose bands would hold one of this `width`, if that is more than its own.
    pub fn widened(graph: &Graph, width: u32) -> PaddedBoard {
        let board = graph.frame();
        // The padding at the left of one band also serves the right of the band below.
        let columns = board.width().max(width) as usize + REACH;
        // An odd number of tiles spreads a column over the sets of the processor's cache, and at
        // least three keep the two halves of a quad apart.
        let band_tiles = (columns.div_ceil(SIDE) | 1).max(3);
        PaddedBoard { board, band_tiles, has_holes: has_holes(graph) }
    }

    /// The board that has a square for each offset between two of this one's, with no offset at its
    /// centre. It is `None` for a wrapped board, on which a move changes the offset in several ways,
    /// and for one so large that tables of its offsets would take seconds.
    pub fn offsets(self) -> Option<Graph> {
        const MOST_SQUARES: usize = 1 << 22;
        if !self.board.is_rectangle() || self.board.square_count() > MOST_SQUARES {
            return None;
        }
        let [width, height, _] = self.board.sides().map(|side| 2 * side - 1);
        Board::rectangle(width, height).ok().map(Graph::from)
    }

    /// The number of cells in a band.
    pub fn stride(self) -> usize {
        self.band_tiles * TILE
    }

    /// The number of tiles, with all the padding.
    pub fn tile_count(self) -> usize {
        // A quad's anchor is in the lower of its two bands. Looking ahead reads one band more, and
        // at the right-hand edge runs on into yet another.
        const BANDS_ABOVE: usize = 3;
        let bands_of_anchors = (self.board.height() as usize).div_ceil(SIDE);
        self.band_tiles * (BANDS_BELOW + bands_of_anchors + BANDS_ABOVE)
    }

    /// The number of cells, with all the padding.
    pub fn cell_count(self) -> usize {
        self.tile_count() * TILE
    }

    /// The memory of the layout itself.
    pub fn bytes(self) -> u64 {
        let seams = if self.board.is_rectangle() { 0 } else { self.tile_count() };
        ((self.stored_tiles() + seams) * TILE) as u64
    }

    /// The number of fresh tiles that a layout stores.
    fn stored_tiles(self) -> usize {
        self.tile_count() - self.repeated_bands() * self.band_tiles
    }

    /// The number of bands that a layout does not store, since they repeat the [`INNER_BAND`].
    fn repeated_bands(self) -> usize {
        if self.has_holes { 0 } else { (self.board.height() as usize / SIDE).saturating_sub(2) }
    }
}

fn has_holes(graph: &Graph) -> bool {
    graph.square_count() < graph.index_count()
}

/// Where each square's cell is, and what every cell holds before a walk.
pub(crate) struct CellLayout {
    pub padded: PaddedBoard,
    /// The graph of the knight's moves on the board.
    pub graph: Graph,
    /// The number of cells in a band.
    pub stride: usize,
    /// Multiplying by this and dropping 64 bits divides any 32-bit number by the stride.
    reciprocal: u64,
    pub seams: Seams,
    /// The layout of its [board of offsets](PaddedBoard::offsets), if walks are followed there too.
    pub offsets: Option<Box<CellLayout>>,
    /// The graph's number of squares, which it would be slower to ask for after every walk.
    pub tour_length: u64,
    /// Whether the graph has enough squares for a closed tour, kept here for the same reason.
    pub has_room_to_close: bool,
    /// From an anchor to the anchors of its moves' targets.
    moves: MoveDistances,
    /// From an anchor to the own cells of its moves' targets.
    neighbours: MoveDistances,
    /// The tiles before a walk, without the repeats of the inner band. The free cells are exactly
    /// those of the board's squares.
    fresh: Vec<Tile>,
    /// The tiles that `fresh` leaves out.
    repeats: Range<usize>,
}

impl CellLayout {
    /// Lays out a graph as `padded`, which must have been made from it.
    pub fn new(graph: &Graph, padded: PaddedBoard) -> CellLayout {
        let PaddedBoard { board, band_tiles, .. } = padded;
        // The unchecked steps rely on the tiles having room for this very graph.
        assert!(PaddedBoard::suits(graph));
        assert!(board == graph.frame() && padded.has_holes == has_holes(graph));

        let stride = padded.stride();
        let moves = distances(stride, Spot::moved);
        let neighbours = distances(stride, |anchor, by| anchor.knight().moved(by));
        let fresh = fresh_tiles(graph, padded);
        let repeated_bands = padded.repeated_bands();
        let first_repeat = if repeated_bands == 0 { 0 } else { INNER_BAND * band_tiles };
        let repeats = first_repeat..first_repeat + repeated_bands * band_tiles;
        CellLayout {
            padded,
            graph: graph.clone(),
            stride,
            reciprocal: u64::MAX / stride as u64 + 1,
            seams: Seams::new(board, stride, padded.cell_count()),
            offsets: None,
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

    /// The column and the row of a square's anchor.
    pub fn spot(square: Square) -> Spot {
        Spot { column: square.x as usize - 1, row: square.y as usize - 1 + BANDS_BELOW * SIDE }
    }

    /// The index of a square's anchor.
    #[inline]
    pub fn anchor(&self, square: Square) -> usize {
        CellLayout::spot(square).index(self.stride)
    }

    /// The index of the cell that holds the degree of an anchor's square.
    #[inline]
    pub fn own_cell(&self, anchor: usize) -> usize {
        anchor - anchor % TILE + Spot::of_alignment(anchor % TILE).knight().index(self.stride)
    }

    /// The square whose anchor has this index.
    #[inline]
    pub fn square(&self, anchor: usize) -> Square {
        CellLayout::square_at(Spot::in_band(anchor / self.stride, anchor % self.stride))
    }

    /// The column and the row of an anchor that fits in 32 bits, found without a division.
    #[inline(always)]
    pub fn spot_of(&self, anchor: u32) -> Spot {
        let band = ((u128::from(anchor) * u128::from(self.reciprocal)) >> u64::BITS) as usize;
        Spot::in_band(band, anchor as usize - band * self.stride)
    }

    /// The square whose anchor is at this spot.
    #[inline(always)]
    pub fn square_at(Spot { column, row }: Spot) -> Square {
        Square::new(column as u32 + 1, (row - BANDS_BELOW * SIDE) as u32 + 1)
    }

    /// The anchors of the targets of the moves from a square's anchor.
    #[inline(always)]
    pub fn targets(&self, anchor: usize) -> TargetEntries {
        let after = |moves: &[isize; 8]| array::from_fn(|by| anchor.wrapping_add_signed(moves[by]));
        if let Some(crossing) = self.seams.crossing(anchor) {
            return TargetEntries::new(after(&crossing.moves));
        }
        let furthest = self.stride + TILE;
        assert!((furthest..isize::MAX as usize).contains(&anchor));
        // SAFETY: a move that crosses no seam goes at most one band up or down, and less than a
        // tile's cells along it.
        unsafe { TargetEntries::below(after(self.flat_moves(anchor)), anchor + furthest) }
    }

    /// The distances from an anchor to the anchors of its moves' targets.
    #[inline(always)]
    pub fn moves(&self, anchor: usize) -> &[isize; 8] {
        self.seams.crossing(anchor).map_or(self.flat_moves(anchor), |crossing| &crossing.moves)
    }

    /// What [`CellLayout::moves`] gives if no move crosses a seam. Then only the anchor's alignment
    /// matters, so its address will do as well as its index.
    #[inline(always)]
    pub fn flat_moves(&self, anchor: usize) -> &[isize; 8] {
        &self.moves[anchor % TILE]
    }

    /// The distances from an anchor to the own cells of its moves' targets.
    #[inline(always)]
    pub fn neighbours(&self, anchor: usize) -> &[isize; 8] {
        self.seams
            .crossing(anchor)
            .map_or(&self.neighbours[anchor % TILE], |crossing| &crossing.neighbours)
    }

    /// Whether the squares of two anchors are a move apart.
    #[inline]
    pub fn are_adjacent(&self, from: usize, to: usize) -> bool {
        self.moves(from).contains(&(to as isize - from as isize))
    }

    /// The tiles that a walk can change, padding included. The kernel's safety depends on this
    /// leaving none out.
    pub fn live_tiles(&self) -> Range<usize> {
        let band = self.stride / TILE;
        // From the lowest band of anchors to the band above the highest. The quads at the
        // right-hand edge run on by one tile into the band after that.
        BANDS_BELOW * band..self.fresh.len() + self.repeats.len() - 2 * band + 1
    }

    /// Gives a `range` of a board's `tiles` what they hold before a walk.
    #[inline]
    pub fn restore(&self, tiles: &mut [Tile], mut range: Range<usize>) {
        while !range.is_empty() {
            let fresh = self.fresh_from(range.start);
            let count = fresh.len().min(range.len());
            tiles[range.start..][..count].copy_from_slice(&fresh[..count]);
            range.start += count;
        }
    }

    /// The fresh tiles from this index on, for as far as they are stored side by side.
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

/// The distance in memory from an anchor of each alignment to the `target` of each move.
fn distances(stride: usize, target: fn(Spot, usize) -> Spot) -> MoveDistances {
    let index = |spot: Spot| spot.index(stride) as isize;
    array::from_fn(|alignment| {
        let Spot { column, row } = Spot::of_alignment(alignment);
        // Take an anchor a tile in from the corner, so that every move has somewhere to go.
        let anchor = Spot { column: column + SIDE, row: row + SIDE };
        array::from_fn(|by| index(target(anchor, by)) - index(anchor))
    })
}

/// The tiles before a walk, without the repeats of the inner band.
fn fresh_tiles(graph: &Graph, padded: PaddedBoard) -> Vec<Tile> {
    let board = padded.board;
    let width = board.width();
    let own_cell = |square| CellLayout::spot(square).knight().index(padded.stride());
    let mut tiles = vec![Tile::PADDING; padded.stored_tiles()];

    let rows_left_out = (padded.repeated_bands() * SIDE) as u32;
    for stored_row in 1..=board.height() - rows_left_out {
        let y = if stored_row > LAST_INNER_ROW { stored_row + rows_left_out } else { stored_row };
        let degree = |x| board.neighbours(Square::new(x, y)).count() as u8;
        // All but two squares at each end of a row have one degree.
        let inner_degree = degree(width.min(3));
        for x in 1..=width {
            let degree = if x < 3 || x + 2 > width { degree(x) } else { inner_degree };
            *Tile::cell(&mut tiles, own_cell(Square::new(x, stored_row))) = degree * DEGREE_UNIT;
        }
    }

    if padded.has_holes {
        for index in (0..graph.index_count()).filter(|&index| graph.is_hole(index)) {
            let hole = graph.square(index);
            for (_, to) in graph.neighbours(hole) {
                *Tile::cell(&mut tiles, own_cell(to)) -= DEGREE_UNIT;
            }
            *Tile::cell(&mut tiles, own_cell(hole)) = PADDING;
        }
    }
    tiles
}

impl KernelLayout for CellLayout {
    type Ranks = Ranks;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn offsets(&self) -> Option<&CellLayout> {
        self.offsets.as_deref()
    }

    fn stages<'c>(&self, criteria: &'c [Criterion]) -> Stages<'c> {
        Stages::on_tiles(criteria)
    }

    fn ranks(&self, criteria: &[Criterion], stop: &Stop) -> Result<Ranks> {
        Ranks::new(self, criteria, stop)
    }

    fn entry(&self, square: Square) -> usize {
        self.anchor(square)
    }

    fn entry_count(&self) -> usize {
        self.padded.cell_count()
    }
}
