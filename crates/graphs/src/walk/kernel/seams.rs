//! Where a torus or a cylinder differs from a rectangle: near the edges that are joined.

use super::layout::CellLayout;
use super::tile::{REACH, SIDE};
use crate::board::{Board, Move, Square};

/// The distances in memory from the anchor of a square that has a move across a seam.
#[derive(PartialEq)]
pub(super) struct Crossing {
    pub own_cell: isize,
    /// To the anchors of the moves' targets.
    pub moves: [isize; 8],
    /// To their own cells.
    pub neighbours: [isize; 8],
}

/// A square's number: nothing within two moves crosses a seam, no single move does, or else this
/// and more, by the place of its [`Crossing`].
const FAR: u8 = 0;
const NEAR: u8 = 1;
const CROSSING: u8 = 2;

/// The seams of a board. It is empty for a flat one.
#[derive(Default)]
pub(super) struct Seams {
    by_anchor: Vec<u8>,
    /// Squares that are alike but for whole tiles share one, so there are at most 64.
    crossings: Vec<Crossing>,
}

impl Seams {
    /// On a smaller board so many squares are near a seam that a table of moves is quicker. Moves
    /// must not meet round the back, which takes 5.
    pub const SMALLEST_SIDE: u32 = 16;

    pub fn new(board: Board, stride: usize, anchors: usize) -> Seams {
        if board.is_rectangle() {
            return Seams::default();
        }
        assert!(board.depth() == 1 && board.width().min(board.height()) >= Seams::SMALLEST_SIDE);
        let mut seams = Seams { by_anchor: vec![FAR; anchors], crossings: Vec::new() };
        let width = board.width();
        let height = board.height();
        let margin = 2 * REACH as u32;
        for y in 1..=height {
            let is_near = board.wraps()[1] && (y <= margin || y + margin > height);
            let first_on_right = if is_near { margin + 1 } else { width + 1 - margin };
            for x in (1..=margin).chain(first_on_right..=width) {
                let square = Square::new(x, y);
                let number = seams.number(Crossing::of(board, square, stride));
                seams.by_anchor[CellLayout::spot(square).index(stride)] = number;
            }
        }
        seams
    }

    fn number(&mut self, crossing: Option<Crossing>) -> u8 {
        let Some(crossing) = crossing else { return NEAR };
        let place =
            self.crossings.iter().position(|other| *other == crossing).unwrap_or_else(|| {
                self.crossings.push(crossing);
                self.crossings.len() - 1
            });
        u8::try_from(place + usize::from(CROSSING)).expect("few crossings differ")
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.by_anchor.is_empty()
    }

    /// `None` if the square's moves are those of a rectangle.
    #[inline(always)]
    pub fn crossing(&self, anchor: usize) -> Option<&Crossing> {
        let place = self.by_anchor.get(anchor)?.checked_sub(CROSSING)?;
        Some(&self.crossings[usize::from(place)])
    }

    /// Whether two moves from the square may cross a seam.
    #[inline(always)]
    pub fn is_near(&self, anchor: usize) -> bool {
        self.by_anchor.get(anchor).is_some_and(|&number| number != FAR)
    }
}

impl Crossing {
    fn of(board: Board, square: Square, stride: usize) -> Option<Crossing> {
        let [across, up, _] = board.wraps();
        // How far a move's target is carried by the seam, in columns or rows.
        let carry = |at: u32, by: i32, side: u32, wraps: bool| {
            let turns = (i64::from(at) - 1 + i64::from(by)).div_euclid(side.into());
            if wraps { -turns as isize * side as isize } else { 0 }
        };
        let carries = Move::FLAT.map(|(dx, dy)| {
            (carry(square.x, dx, board.width(), across), carry(square.y, dy, board.height(), up))
        });
        if carries == [(0, 0); 8] {
            return None;
        }
        let anchor = CellLayout::spot(square);
        let targets = std::array::from_fn(|by| {
            let mut target = anchor.moved(by);
            target.column = target.column.wrapping_add_signed(carries[by].0);
            target.row = target.row.wrapping_add_signed(carries[by].1);
            debug_assert!(target.column < stride / SIDE);
            target
        });
        let distance = |to: usize| to as isize - anchor.index(stride) as isize;
        Some(Crossing {
            own_cell: distance(anchor.knight().index(stride)),
            moves: targets.map(|to| distance(to.index(stride))),
            neighbours: targets.map(|to| distance(to.knight().index(stride))),
        })
    }
}
