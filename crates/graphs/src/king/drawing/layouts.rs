//! Where the vertices and bends of a king's graph go. Nothing here says how many crossings result.

use knightlab_base::named_enum;

use super::{Drawing, DrawingPoint};
use crate::board::{Board, Square};
use crate::king::EdgeList;
use crate::king::formula::sides;

/// The distance between neighbouring squares. It is a power of two, as are the sides of the cells
/// in which crossings are sought.
pub(in crate::king) const UNIT: i32 = 16;

/// The longest board that is drawn nested. Its edges are long, so counting takes quadratic time.
const MAX_NESTED_LENGTH: u64 = 2000;

named_enum! {
    /// A way to draw a king's graph.
    pub enum KingLayout {
        /// Each vertex on its square, and each edge straight.
        Straight = "straight",
        /// Each vertex on its square, with each corner's two nearest neighbours joined around the
        /// outside.
        Rerouted = "rerouted",
        /// For a board two or three squares wide: each rank of the long side surrounds the last.
        Nested = "nested",
        /// For 4x4: two of the four middle squares lie outside the ring of the eight side squares.
        Ring = "ring",
    }
}

impl KingLayout {
    /// The layout with the fewest crossings known, whether or not it [fits](KingLayout::fits).
    pub fn best(board: Board) -> KingLayout {
        match sides(board) {
            (1, _) => KingLayout::Straight,
            (3, 3) => KingLayout::Rerouted,
            (2 | 3, _) => KingLayout::Nested,
            (4, 4) => KingLayout::Ring,
            _ => KingLayout::Rerouted,
        }
    }

    /// Whether `board` can be drawn in this way.
    pub fn fits(self, board: Board) -> bool {
        let (short, long) = sides(board);
        match self {
            KingLayout::Straight => true,
            KingLayout::Rerouted => short >= 3,
            KingLayout::Nested => matches!(short, 2 | 3) && long <= MAX_NESTED_LENGTH,
            KingLayout::Ring => (short, long) == (4, 4),
        }
    }

    /// What a board must have for this layout to fit it, in words.
    pub fn needs(self) -> String {
        match self {
            KingLayout::Straight => "a rectangle".into(),
            KingLayout::Rerouted => "both sides to be 3 or more".into(),
            KingLayout::Nested => {
                format!("a side of 2 or 3 and another of at most {MAX_NESTED_LENGTH}")
            }
            KingLayout::Ring => "the 4x4 board".into(),
        }
    }

    /// Draws the king's `graph` of `board`, if this layout fits it.
    pub fn draw(self, board: Board, graph: &EdgeList) -> Option<Drawing<'_>> {
        if !self.fits(board) {
            return None;
        }
        Some(match self {
            KingLayout::Straight => straight(board, graph),
            KingLayout::Rerouted => rerouted(board, graph),
            KingLayout::Nested => nested(board, graph),
            KingLayout::Ring => ring(board, graph),
        })
    }
}

/// The number of the square `x,y` as a vertex.
fn vertex(board: Board, x: u32, y: u32) -> u32 {
    board.index(Square::new(x, y)) as u32
}

fn straight(board: Board, graph: &EdgeList) -> Drawing<'_> {
    let point_of =
        |square: Square| DrawingPoint::new(square.x as i32 * UNIT, square.y as i32 * UNIT);
    Drawing::straight(graph, board.squares().map(point_of).collect())
}

fn rerouted(board: Board, graph: &EdgeList) -> Drawing<'_> {
    /// The bends of an edge that goes around a corner at the origin, from the square above the
    /// corner to the one on its right.
    const DETOUR: [(i32, i32); 5] = [(-6, 6), (-7, -1), (-5, -5), (-1, -7), (6, -6)];
    let mut drawing = straight(board, graph);
    for (x, inwards_x) in [(1, 1), (board.width(), -1)] {
        for (y, inwards_y) in [(1, 1), (board.height(), -1)] {
            let corner = drawing.points[vertex(board, x, y) as usize];
            let detour = DETOUR.map(|(dx, dy)| {
                DrawingPoint::new(corner.x + dx * inwards_x, corner.y + dy * inwards_y)
            });
            let from = vertex(board, x, y.wrapping_add_signed(inwards_y));
            let to = vertex(board, x.wrapping_add_signed(inwards_x), y);
            drawing.bend(from, to, &detour);
        }
    }
    drawing
}

/// The two outer files run right and left from the centre, and the middle file alternates above
/// and below it. Only the middle file's own edges have to cross the horizontal axis: the first does
/// so at the centre, the last beyond the end, and the others on the left, where a board two squares
/// wide has nothing.
fn nested(board: Board, graph: &EdgeList) -> Drawing<'_> {
    /// An edge of the middle file crosses the axis this far beyond a vertex, short of the next.
    const CLEARANCE: i32 = 6;

    let upright = board.width() <= board.height();
    let side_of_axis = |rank: i32| if rank % 2 == 1 { 1 } else { -1 };
    let point_of = |Square { x, y, .. }| {
        let (file, rank) = if upright { (x, y as i32) } else { (y, x as i32) };
        match file {
            1 => DrawingPoint::new(rank * UNIT, 0),
            2 => DrawingPoint::new(0, side_of_axis(rank) * rank * UNIT),
            _ => DrawingPoint::new(-rank * UNIT, 0),
        }
    };
    let mut drawing = Drawing::straight(graph, board.squares().map(point_of).collect());

    let middle = |rank| if upright { vertex(board, 2, rank) } else { vertex(board, rank, 2) };
    let (files, ranks) = sides(board);
    for rank in 2..ranks as u32 {
        let goes_beyond_end = files == 3 && u64::from(rank) + 1 == ranks;
        let x = -(rank as i32 + i32::from(goes_beyond_end)) * UNIT - CLEARANCE;
        let y = 2 * side_of_axis(rank as i32);
        drawing.bend(
            middle(rank),
            middle(rank + 1),
            &[DrawingPoint::new(x, y), DrawingPoint::new(x, -y)],
        );
    }
    drawing
}

fn ring(board: Board, graph: &EdgeList) -> Drawing<'_> {
    /// The coordinates of the squares of the two lower ranks. A half turn gives the others.
    const LOWER: [(i32, i32); 8] =
        [(-40, 0), (-48, -16), (-8, -20), (0, -30), (-48, 16), (-28, 0), (0, -56), (8, -20)];
    /// The bends of the edge that joins the two squares outside the ring.
    const OUTSIDE: [DrawingPoint; 2] = [DrawingPoint::new(60, -22), DrawingPoint::new(60, 22)];

    let upper = LOWER.iter().rev().map(|&(x, y)| (-x, -y));
    let points = LOWER.into_iter().chain(upper).map(|(x, y)| DrawingPoint::new(x, y));
    let mut drawing = Drawing::straight(graph, points.collect());
    drawing.bend(vertex(board, 3, 2), vertex(board, 2, 3), &OUTSIDE);
    drawing
}

#[cfg(test)]
mod tests {
    use knightlab_base::stop::Stop;

    use super::*;

    fn best(width: u32, height: u32) -> u64 {
        let board = Board::rectangle(width, height).unwrap();
        let stop = Stop::default();
        let graph = EdgeList::of_king_moves(board, &stop).unwrap();
        KingLayout::best(board).draw(board, &graph).unwrap().count_crossings(&stop).unwrap()
    }

    #[test]
    fn narrow_boards_have_their_best_drawings_either_way_up() {
        for n in (3..20).chain([200]) {
            assert_eq!([best(1, n), best(2, n), best(n, 2)], [0; 3]);
            assert_eq!([best(3, n), best(n, 3)], [u64::from(n) - 3; 2]);
        }
    }

    #[test]
    fn four_by_four_has_a_drawing_with_four_crossings() {
        assert_eq!(best(4, 4), 4);
    }
}
