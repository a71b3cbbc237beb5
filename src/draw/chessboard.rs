//! The drawing of an empty board, and where its squares and moves fall in it.

use knightlab_graphs::board::{Board, Graph, Square, Step};
use knightlab_report::chart::{Colour, Dash, Diagram, Point, Stroke};

/// The empty columns between two layers of a box that stand side by side.
const GAP_ACROSS: f64 = 1.0;
/// The empty rows between two rows of layers, which hold the layers' names.
const GAP_DOWN: f64 = 2.0;

/// A box of up to this many layers always has them in one row.
const LAYERS_ALWAYS_IN_A_ROW: f64 = 4.0;

/// In a longer row of layers, only the first is named.
const MOST_NAMED_LAYERS: u32 = 12;

const HOLE: Colour = Colour::DARK_GREY;

/// More holes than this are drawn as one block of cells.
const MOST_SINGLE_HOLES: usize = 10_000;

/// Marks the edges of the board that are joined, as on a torus.
const SEAM: Stroke = Stroke::new(Colour::PURPLE, 1.5).dash(Dash::Dashed);

/// A board on the page. The square `x,y` of a single layer is the point `(x, y)`; the layers of a
/// box stand side by side, in rows that are read like text.
#[derive(Clone, Debug)]
pub(crate) struct Chessboard {
    graph: Graph,
    /// The graph's board, with any holes filled in.
    board: Board,
    layers_in_a_row: u32,
}

impl Chessboard {
    pub fn new(graph: impl Into<Graph>) -> Chessboard {
        let graph = graph.into();
        let board = graph.frame();
        // There are enough rows of layers to make the drawing about twice as wide as it is high.
        let tallness = f64::from(board.height()) / f64::from(board.width());
        let most_in_a_row =
            (2.0 * tallness * f64::from(board.depth())).sqrt().ceil().max(LAYERS_ALWAYS_IN_A_ROW)
                as u32;
        let rows = board.depth().div_ceil(most_in_a_row);
        Chessboard { graph, board, layers_in_a_row: board.depth().div_ceil(rows) }
    }

    /// The empty board, with its axes or its layers' names, and its holes and joined edges marked.
    pub fn diagram(&self) -> Diagram {
        if self.hole_count() > MOST_SINGLE_HOLES {
            return self.coloured(|_| Colour::WHITE);
        }
        let mut diagram = self.background();
        // A whole board may have far too many squares to go through.
        if self.hole_count() > 0 {
            for hole in self.board.squares().filter(|&square| !self.graph.contains(square)) {
                diagram.cell(self.position(hole), HOLE);
            }
        }
        diagram
    }

    fn hole_count(&self) -> usize {
        self.graph.index_count() - self.graph.square_count()
    }

    /// The chequered layers, with their joined edges, their axes or names, and the legend.
    fn background(&self) -> Diagram {
        let mut diagram = Diagram::default();
        self.draw_layers(&mut diagram);
        self.draw_joined_edges(&mut diagram);
        if self.hole_count() > 0 {
            diagram.legend(HOLE, "hole");
        }
        if self.board.depth() == 1 {
            diagram.axes();
        }
        diagram
    }

    fn draw_layers(&self, diagram: &mut Diagram) {
        let columns = self.board.width() as usize;
        let rows = self.board.height() as usize;
        for z in 1..=self.board.depth() {
            let (x, y) = self.position(Square { z, ..Square::CORNER });
            diagram.checkerboard((x, y), columns, rows);

            let begins_a_row = (z - 1) % self.layers_in_a_row == 0;
            let has_room_for_name = self.layers_in_a_row <= MOST_NAMED_LAYERS || begins_a_row;
            if self.board.depth() > 1 && has_room_for_name {
                let above_middle = (x + (columns as f64 - 1.0) / 2.0, y + rows as f64 - 0.4);
                diagram.label(above_middle, format!("z = {z}"));
            }
        }
    }

    fn draw_joined_edges(&self, diagram: &mut Diagram) {
        // The board's edges lie half a square beyond the centres of its outer squares.
        let left = 0.5;
        let bottom = 0.5;
        let right = f64::from(self.board.width()) + 0.5;
        let top = f64::from(self.board.height()) + 0.5;
        let [wraps_across, wraps_up, _] = self.board.wraps();
        if wraps_up {
            diagram.line(vec![(left, bottom), (right, bottom)], SEAM);
            diagram.line(vec![(left, top), (right, top)], SEAM);
        }
        if wraps_across {
            diagram.line(vec![(left, bottom), (left, top)], SEAM);
            diagram.line(vec![(right, bottom), (right, top)], SEAM).legend(SEAM, "joined edges");
        }
    }

    /// The board with each square in its `colour`.
    pub fn coloured(&self, colour: impl Fn(Square) -> Colour) -> Diagram {
        let columns = self.board.width() as usize;
        let rows = self.board.height() as usize;
        let colour = |square| if self.graph.contains(square) { colour(square) } else { HOLE };
        let mut diagram = self.background();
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
            f64::from(square.x) + f64::from(across) * (f64::from(self.board.width()) + GAP_ACROSS),
            f64::from(square.y) - f64::from(down) * (f64::from(self.board.height()) + GAP_DOWN),
        )
    }

    /// The lines that show a move: one, or two if it leaves by a joined edge and comes back by the other.
    pub fn lines(&self, from: Square, to: Square) -> Vec<[Point; 2]> {
        let start = self.position(from);
        let end = self.position(to);
        let Some([dx, dy, _]) = self.step_over_joined_edge(from, to) else {
            return vec![[start, end]];
        };
        let dx = f64::from(dx);
        let dy = f64::from(dy);
        vec![[start, self.exit(start, dx, dy)], [self.exit(end, -dx, -dy), end]]
    }

    /// The piece's step from one square to the other, if it crosses a joined edge of a flat board.
    fn step_over_joined_edge(&self, from: Square, to: Square) -> Option<Step> {
        let dx = to.x.wrapping_sub(from.x).cast_signed();
        let dy = to.y.wrapping_sub(from.y).cast_signed();
        let is_direct = self.graph.steps().contains(&[dx, dy, 0]);
        if is_direct || self.board.depth() > 1 {
            return None;
        }
        let (by, _) = self.graph.neighbours(from).find(|&(_, square)| square == to)?;
        Some(self.graph.steps()[by.index()])
    }

    /// Where a line from `start` in the direction (`dx`, `dy`) leaves the board.
    fn exit(&self, start: Point, dx: f64, dy: f64) -> Point {
        let (x, y) = start;
        let steps =
            steps_to_edge(x, dx, self.board.width()).min(steps_to_edge(y, dy, self.board.height()));
        (x + steps * dx, y + steps * dy)
    }
}

/// How many times `step` goes from a coordinate to the edge of the board, along a `side` of this
/// length. It is infinite for a step of 0.
fn steps_to_edge(coordinate: f64, step: f64, side: u32) -> f64 {
    let edge = if step > 0.0 { f64::from(side) + 0.5 } else { 0.5 };
    ((edge - coordinate) / step).abs()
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
