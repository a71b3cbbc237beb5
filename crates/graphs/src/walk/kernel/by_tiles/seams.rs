//! Where a torus or a cylinder differs from a rectangle: near the joined edges, its *seams*.
//!
//! A square is known by its [anchor](super::tile). Each has a one-byte *code*, which says whether
//! its moves cross a seam.

use super::layout::CellLayout;
use super::tile::{REACH, SIDE};
use crate::board::{Board, Move, Square};

/// The distances in memory from the anchor of a square that has a move across a seam.
#[derive(PartialEq)]
pub(crate) struct SeamCrossing {
    /// To the square's own cell.
    pub own_cell: isize,
    /// To the anchors of the moves' targets.
    pub moves: [isize; 8],
    /// To their own cells.
    pub neighbours: [isize; 8],
}

/// The code of a square from which no two moves can cross a seam.
const FAR: u8 = 0;

/// The code of a square from which two moves may cross a seam, but no single move does.
const NEAR: u8 = 1;

/// Any other square's code is this plus the index of its [`SeamCrossing`].
const CROSSING: u8 = 2;

/// The seams of a board. It is empty for a flat one.
#[derive(Default)]
pub(crate) struct Seams {
    /// The code of each square, at the index of its anchor.
    by_anchor: Vec<u8>,
    /// Squares that differ only by a shift of whole tiles share a crossing, so there are at most
    /// 64.
    crossings: Vec<SeamCrossing>,
}

impl Seams {
    /// On a smaller board so many squares are near a seam that a table of moves is quicker. This
    /// must be at least 5, or two moves from one square could reach the same square by wrapping.
    pub const SMALLEST_SIDE: u32 = 16;

    pub fn new(board: Board, stride: usize, cell_count: usize) -> Seams {
        if board.is_rectangle() {
            return Seams::default();
        }
        assert!(board.depth() == 1 && board.width().min(board.height()) >= Seams::SMALLEST_SIDE);
        let mut seams = Seams { by_anchor: vec![FAR; cell_count], crossings: Vec::new() };
        let width = board.width();
        let height = board.height();
        // Two moves reach this far.
        let margin = 2 * REACH as u32;
        for y in 1..=height {
            let is_whole_row_near = board.wraps()[1] && (y <= margin || y + margin > height);
            let first_on_right = if is_whole_row_near { margin + 1 } else { width + 1 - margin };
            for x in (1..=margin).chain(first_on_right..=width) {
                let square = Square::new(x, y);
                let code = match SeamCrossing::of_square(board, square, stride) {
                    Some(crossing) => seams.code_of(crossing),
                    None => NEAR,
                };
                seams.by_anchor[CellLayout::spot(square).index(stride)] = code;
            }
        }
        seams
    }

    /// The code of a crossing. The crossing is stored if no equal one has been.
    fn code_of(&mut self, crossing: SeamCrossing) -> u8 {
        let index = match self.crossings.iter().position(|other| *other == crossing) {
            Some(index) => index,
            None => {
                self.crossings.push(crossing);
                self.crossings.len() - 1
            }
        };
        u8::try_from(index + usize::from(CROSSING)).expect("few crossings differ")
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.by_anchor.is_empty()
    }

    /// The crossing of an anchor's square, or `None` if its moves are those of a rectangle.
    #[inline(always)]
    pub fn crossing(&self, anchor: usize) -> Option<&SeamCrossing> {
        let index = self.by_anchor.get(anchor)?.checked_sub(CROSSING)?;
        Some(&self.crossings[usize::from(index)])
    }

    /// Whether two moves from the square may cross a seam.
    #[inline(always)]
    pub fn is_near(&self, anchor: usize) -> bool {
        self.by_anchor.get(anchor).is_some_and(|&code| code != FAR)
    }
}

impl SeamCrossing {
    /// The crossing of a square, or `None` if no move from it crosses a seam.
    fn of_square(board: Board, square: Square, stride: usize) -> Option<SeamCrossing> {
        let [wraps_across, wraps_up, _] = board.wraps();
        // How far a seam carries a move's target along one axis: by a whole side, or not at all.
        let carry = |coordinate: u32, step: i32, side: u32, wraps: bool| {
            let turns = (i64::from(coordinate) - 1 + i64::from(step)).div_euclid(side.into());
            if wraps { -turns as isize * side as isize } else { 0 }
        };
        let columns = Move::FLAT.map(|(dx, _)| carry(square.x, dx, board.width(), wraps_across));
        let rows = Move::FLAT.map(|(_, dy)| carry(square.y, dy, board.height(), wraps_up));
        if columns == [0; 8] && rows == [0; 8] {
            return None;
        }

        let anchor = CellLayout::spot(square);
        let targets = std::array::from_fn(|by| {
            let mut target = anchor.moved(by);
            target.column = target.column.wrapping_add_signed(columns[by]);
            target.row = target.row.wrapping_add_signed(rows[by]);
            debug_assert!(target.column < stride / SIDE);
            target
        });
        let distance = |to: usize| to as isize - anchor.index(stride) as isize;
        Some(SeamCrossing {
            own_cell: distance(anchor.knight().index(stride)),
            moves: targets.map(|to| distance(to.index(stride))),
            neighbours: targets.map(|to| distance(to.knight().index(stride))),
        })
    }
}
