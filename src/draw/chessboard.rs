//! The drawing of an empty board, and where its squares and moves fall in it.

use knightlab_graphs::board::{Board, Graph, Square};
use knightlab_report::chart::{Colour, Dash, Diagram, Point, Stroke};

/// The empty cells between the layers of a box, across and down; the latter hold a layer's name.
const LAYER_GAP: Point = (1.0, 2.0);

/// In a longer row of layers, only the first is named.
const MOST_NAMED: u32 = 12;

const HOLE: Colour = Colour::DARK_GREY;

/// More holes than this are drawn as one block of cells.
const MOST_SINGLE_HOLES: usize = 10_000;

const SEAM: Stroke = Stroke::new(Colour::PURPLE, 1.5).dash(Dash::Dashed);

/// A board on the page. The square `x,y` of a single layer is the point `(x, y)`; the layers of a
/// box stand side by side, in rows like words.
#[derive(Clone, Debug)]
pub(crate) struct Chessboard {
    graph: Graph,
    /// The graph's frame.
    board: Board,
    layers_in_a_row: u32,
}

impl Chessboard {
    pub fn new(graph: impl Into<Graph>) -> Chessboard {
        let graph = graph.into();
        let board = graph.frame();
        // Rows enough to make the drawing about twice as wide as it is high.
        let slimness = f64::from(board.height()) / f64::from(board.width());
        let most = (2.0 * slimness * f64::from(board.depth())).sqrt().ceil().max(4.0) as u32;
        let rows = board.depth().div_ceil(most);
        Chessboard { graph, board, layers_in_a_row: board.depth().div_ceil(rows) }
    }

    /// The empty board, with its axes or its layers' names, and its holes and joined edges marked.
    pub fn diagram(&self) -> Diagram {
        if self.hole_count() > MOST_SINGLE_HOLES {
            return self.coloured(|_| Colour::WHITE);
        }
        let mut diagram = self.frame();
        let squares = self.board.squares().take_while(|_| self.hole_count() > 0);
        for hole in squares.filter(|&square| !self.graph.contains(square)) {
            diagram.cell(self.position(hole), HOLE);
        }
        diagram
    }

    fn hole_count(&self) -> usize {
        self.graph.index_count() - self.graph.square_count()
    }

    fn frame(&self) -> Diagram {
        let columns = self.board.width() as usize;
        let rows = self.board.height() as usize;
        let mut diagram = Diagram::default();
        for z in 1..=self.board.depth() {
            let (x, y) = self.position(Square { z, ..Square::CORNER });
            diagram.checkerboard((x, y), columns, rows);
            let has_room =
                self.layers_in_a_row <= MOST_NAMED || (z - 1) % self.layers_in_a_row == 0;
            if self.board.depth() > 1 && has_room {
                let above = (x + (columns as f64 - 1.0) / 2.0, y + rows as f64 - 0.4);
                diagram.label(above, format!("z = {z}"));
            }
        }
        let right = columns as f64 + 0.5;
        let top = rows as f64 + 0.5;
        let [wraps_across, wraps_up, _] = self.board.wraps();
        if wraps_up {
            diagram.line(vec![(0.5, 0.5), (right, 0.5)], SEAM);
            diagram.line(vec![(0.5, top), (right, top)], SEAM);
        }
        if wraps_across {
            diagram.line(vec![(0.5, 0.5), (0.5, top)], SEAM);
            diagram.line(vec![(right, 0.5), (right, top)], SEAM).legend(SEAM, "joined edges");
        }
        if self.hole_count() > 0 {
            diagram.legend(HOLE, "hole");
        }
        if self.board.depth() == 1 {
            diagram.axes();
        }
        diagram
    }

    /// The board with each square in its `colour`.
    pub fn coloured(&self, colour: impl Fn(Square) -> Colour) -> Diagram {
        let columns = self.board.width() as usize;
        let rows = self.board.height() as usize;
        let colour = |square| if self.graph.contains(square) { colour(square) } else { HOLE };
        let mut diagram = self.frame();
        let mut colours = self.board.squares().map(colour);
        for z in 1..=self.board.depth() {
            let layer = colours.by_ref().take(columns * rows).collect();
            diagram.cells(self.position(Square { z, ..Square::CORNER }), columns, layer);
        }
        diagram
    }

    /// The centre of a square.
    pub fn position(&self, square: Square) -> Point {
        let layer = square.z - 1;
        let across = layer % self.layers_in_a_row;
        let down = layer / self.layers_in_a_row;
        (
            f64::from(square.x) + f64::from(across) * (f64::from(self.board.width()) + LAYER_GAP.0),
            f64::from(square.y) - f64::from(down) * (f64::from(self.board.height()) + LAYER_GAP.1),
        )
    }

    /// The lines that show a move: one, or two if it leaves by a joined edge and comes back by the other.
    pub fn lines(&self, from: Square, to: Square) -> Vec<[Point; 2]> {
        let start = self.position(from);
        let end = self.position(to);
        let [dx, dy] =
            [(from.x, to.x), (from.y, to.y)].map(|(from, to)| to.wrapping_sub(from).cast_signed());
        let direct = self.graph.steps().contains(&[dx, dy, 0]) || self.board.depth() > 1;
        match self.graph.neighbours(from).find(|&(_, square)| !direct && square == to) {
            Some((by, _)) => {
                let [dx, dy, _] = self.graph.steps()[by.index()].map(f64::from);
                vec![[start, self.exit(start, (dx, dy))], [self.exit(end, (-dx, -dy)), end]]
            }
            None => vec![[start, end]],
        }
    }

    /// Where a `step` from a point meets the frame.
    fn exit(&self, (x, y): Point, (dx, dy): Point) -> Point {
        let share = |at: f64, step: f64, side: u32| {
            ((if step > 0.0 { f64::from(side) + 0.5 - at } else { 0.5 - at }) / step).abs()
        };
        let share = share(x, dx, self.board.width()).min(share(y, dy, self.board.height()));
        (x + share * dx, y + share * dy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chessboard(board: &str) -> Chessboard {
        Chessboard::new(board.parse::<knightlab_graphs::Board>().unwrap())
    }

    #[test]
    fn layers_stand_side_by_side_and_then_in_rows() {
        assert_eq!(chessboard("8").position(Square::new(2, 3)), (2.0, 3.0));
        assert_eq!(chessboard("4x4x4").position(Square { x: 1, y: 1, z: 4 }), (16.0, 1.0));
        assert_eq!(chessboard("4x4x8").position(Square { x: 1, y: 1, z: 5 }), (1.0, -5.0));
    }

    #[test]
    fn a_move_over_a_joined_edge_is_drawn_in_two_parts() {
        let lines = chessboard("8x8:cylinder").lines(Square::new(8, 1), Square::new(1, 3));
        assert_eq!(lines, [[(8.0, 1.0), (8.5, 2.0)], [(0.5, 2.0), (1.0, 3.0)]]);
    }
}
