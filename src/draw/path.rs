//! Diagrams of a path on its board, and of the board's degrees.

use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_graphs::tour::{self, SquarePath};
use knightlab_report::chart::{Colour, Dash, Diagram, Marker, MarkerShape, Point, Stroke};

use super::Chessboard;

/// The most squares in a picture.
const MAX_SQUARES: usize = 4_000_000;
const MAX_LAYERS: u32 = 1000;
/// On a larger board single moves cannot be seen, so each square is coloured instead.
const MOST_WITH_MOVES: usize = 10_000;
/// Up to this many squares are numbered unless the user says otherwise.
const MOST_NUMBERED: usize = 144;
/// More stranded squares than this are not marked one by one.
const MOST_CROSSED: usize = 2_000;

const START: Marker = Marker::new(MarkerShape::Circle, Colour::SKY, 3.5);
const END: Marker = Marker::new(MarkerShape::Square, Colour::VERMILION, 3.5);
const STRANDED: Marker = Marker::new(MarkerShape::Cross, Colour::VERMILION, 2.5);
const CLOSING: Stroke = Stroke::new(Colour::GREY, 1.0).dash(Dash::Dashed);

/// Refuses a file's graph, and a board that is too large to draw.
pub(crate) fn require_drawable(graph: &Graph) -> Result<()> {
    graph.require_geometry("a picture")?;
    let board = graph.frame();
    if board.square_count() <= MAX_SQUARES && board.depth() <= MAX_LAYERS {
        return Ok(());
    }
    let [squares, layers] = [MAX_SQUARES, MAX_LAYERS as usize].map(text::grouped);
    Err(Error::new(format!("a picture has at most {squares} squares and {layers} layers"))
        .fix(format!("draw a smaller board than {board}")))
}

/// A path, coloured by progress, with its ends and the squares that it leaves out. `numbered` says
/// whether each square shows its number, where there is room.
pub(crate) fn path_diagram(path: &SquarePath, numbered: Option<bool>) -> Diagram {
    let squares = path.graph().index_count();
    let chessboard = Chessboard::new(path.graph());
    let mut drawing = PathDiagram { path, diagram: chessboard.diagram(), chessboard };
    // Moves between layers that stand side by side would hide everything.
    let shows_moves = squares <= MOST_WITH_MOVES && path.frame().depth() == 1;
    let numbered = numbered.unwrap_or(squares <= MOST_NUMBERED || !shows_moves);
    let numbered = numbered && squares <= MOST_WITH_MOVES;
    if shows_moves {
        drawing.draw_moves(numbered);
    } else {
        drawing.colour_squares(numbered);
    }
    for (at, marker, name) in drawing.ends().filter(|_| !numbered) {
        drawing.diagram.marker(at, marker).legend(marker, name);
    }
    drawing.mark_stranded();
    drawing.diagram.colour_bar("Step", 1.0, drawing.last_step());
    drawing.diagram
}

struct PathDiagram<'a> {
    path: &'a SquarePath,
    chessboard: Chessboard,
    diagram: Diagram,
}

impl PathDiagram<'_> {
    /// Draws each move as a line.
    fn draw_moves(&mut self, numbered: bool) {
        let path = self.path;
        for (at, marker, name) in self.ends().filter(|_| numbered) {
            let tint = marker.colour.towards(Colour::WHITE, 0.25);
            self.diagram.cell(at, tint).legend(tint, name);
        }
        if let Some([start, end]) = path.ends().filter(|_| tour::check(path) == Ok(Goal::Closed)) {
            self.line(end, start, CLOSING);
            self.diagram.legend(CLOSING, "closing move");
        }
        for (step, (from, to)) in (1..).zip(path.squares().zip(path.squares().skip(1))) {
            self.line(from, to, Stroke::new(self.shade(f64::from(step) + 0.5), 1.2));
        }
        if numbered {
            for (step, square) in (1..).zip(path.squares()) {
                let at = self.chessboard.position(square);
                let colour = self.shade(step.into());
                self.diagram.badge(at, step.to_string(), colour);
            }
        }
    }

    /// Colours each square by its step.
    fn colour_squares(&mut self, numbered: bool) {
        let board = self.path.frame();
        let numbers = self.path.numbering();
        let step = |square| Some(numbers[board.index(square)]).filter(|&step| step > 0);
        let shade = |square| step(square).map_or(Colour::WHITE, |step| self.shade(step.into()));
        self.diagram = self.chessboard.coloured(shade);
        if numbered {
            for (step, square) in (1..).zip(self.path.squares()) {
                let at = self.chessboard.position(square);
                let colour = self.shade(step.into());
                self.diagram.text(at, step.to_string(), colour.text_colour());
            }
            for ((x, y), marker, name) in self.ends() {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)];
                let frame = corners.map(|(across, up)| (x + across, y + up));
                let stroke = Stroke::new(marker.colour, 2.0);
                self.diagram.line(frame.to_vec(), stroke).legend(stroke, name);
            }
        }
    }

    fn last_step(&self) -> f64 {
        self.path.len().max(2) as f64
    }

    fn shade(&self, step: f64) -> Colour {
        Colour::ramp((step - 1.0) / (self.last_step() - 1.0))
    }

    fn line(&mut self, from: Square, to: Square, stroke: Stroke) {
        for line in self.chessboard.lines(from, to) {
            self.diagram.line(line.to_vec(), stroke);
        }
    }

    fn ends(&self) -> impl Iterator<Item = (Point, Marker, &'static str)> + use<> {
        let places = self.path.ends().map(|ends| ends.map(|end| self.chessboard.position(end)));
        places.into_iter().flat_map(|[start, end]| [(start, START, "start"), (end, END, "end")])
    }

    fn mark_stranded(&mut self) {
        let board = self.path.frame();
        let squares = board.squares().zip(self.path.numbering());
        let stranded: Vec<_> =
            squares.filter(|&(at, step)| step == 0 && self.path.graph().contains(at)).collect();
        let label = format!("{} stranded", text::grouped(stranded.len()));
        let mark = match stranded.len() {
            0 => return,
            _ if board.square_count() <= MOST_WITH_MOVES => Diagram::dot,
            1..=MOST_CROSSED => Diagram::marker,
            _ => {
                self.diagram.legend(Colour::WHITE, label + " (white)");
                return;
            }
        };
        for (square, _) in stranded {
            mark(&mut self.diagram, self.chessboard.position(square), STRANDED);
        }
        self.diagram.legend(STRANDED, label);
    }
}

/// Each square, coloured by its degree.
pub(crate) fn degree_diagram(graph: &Graph) -> Diagram {
    let chessboard = Chessboard::new(graph);
    let most = graph.move_count() as f64;
    let shade = |square| Colour::ramp(f64::from(graph.degree(square)) / most);
    let mut diagram = chessboard.coloured(shade);
    for square in graph.squares().take_while(|_| graph.index_count() <= MOST_WITH_MOVES) {
        let degree = graph.degree(square).to_string();
        diagram.text(chessboard.position(square), degree, shade(square).text_colour());
    }
    diagram.colour_bar("Degree", 0.0, most);
    diagram
}
