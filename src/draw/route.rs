//! A diagram of a shortest route.

use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Graph, Square};
use knightlab_graphs::distance::Route;
use knightlab_report::chart::{Colour, Diagram, Marker, MarkerShape, Stroke};

use super::Chessboard;

/// The most moves in a picture.
const MAX_MOVES: u64 = 50_000;

const MOVE: Stroke = Stroke::new(Colour::BLUE, 1.3);
const VISITED: Marker = Marker::new(MarkerShape::Circle, Colour::BLUE, 2.0);
const START: Marker = Marker::new(MarkerShape::Circle, Colour::GREEN, 3.5);
const END: Marker = Marker::new(MarkerShape::Square, Colour::VERMILION, 3.5);

/// The `route` between two squares, on its board.
pub(crate) fn route_diagram(
    graph: &Graph,
    route: &Route,
    from: Square,
    to: Square,
) -> Result<Diagram> {
    graph.require_geometry("a picture")?;
    // An empty whole board can be drawn at any size, but holes are drawn square by square.
    if graph.whole_board().is_none() {
        super::require_drawable(graph)?;
    }
    if route.length() > MAX_MOVES {
        let moves = text::grouped(route.length());
        let limit = text::grouped(MAX_MOVES);
        let cause = format!("a picture shows at most {limit} moves, and this route has {moves}");
        return Err(Error::limit(cause).fix("leave out --figure"));
    }

    let chessboard = Chessboard::new(graph);
    let mut diagram = chessboard.diagram();
    let squares: Vec<Square> = route.squares(graph, from).collect();
    for line in squares.windows(2).flat_map(|pair| chessboard.lines(pair[0], pair[1])) {
        diagram.fixed_width_line(line.to_vec(), MOVE);
    }
    for &square in &squares {
        diagram.dot(chessboard.position(square), VISITED);
    }
    diagram.marker(chessboard.position(from), START).legend(START, "start");
    diagram.marker(chessboard.position(to), END).legend(END, "end");
    diagram.legend(MOVE, text::counted(route.length(), "move"));
    Ok(diagram)
}
