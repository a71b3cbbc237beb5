//! Reading tours as people and programs write them.
//!
//! A wrong reading does not give a tour by chance, so a reading that gives one is accepted. Any
//! other is returned only if it is sure. A doubtful one is an error, and never "not a tour";
//! `doubt` has the signs of a misreading that every form shares.
//!
//! `tsplib`, `pgn` and `table` read the forms that announce themselves, and `vertices` a path on a
//! file's graph. In any other text `scan` finds rows of numbers and squares, and `free_text` works
//! out what those mean. `answer` is for what a program prints, which is held to stricter rules.

mod answer;
mod doubt;
mod free_text;
mod pgn;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod tsplib;
mod vertices;
mod written;

pub use answer::PrintedAnswer;
use knightlab_base::Result;
pub use written::Written;

use crate::board::{Board, Graph, Piece};

/// The largest tour file, which holds the grid of a 5000x5000 board.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// What the user has said of the board that a file's paths are on.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub graph: Option<&'a Graph>,
    /// The piece on a board that the file itself shows, if not the knight.
    pub piece: Option<&'a Piece>,
}

impl<'a> From<&'a Graph> for Given<'a> {
    fn from(graph: &'a Graph) -> Given<'a> {
        Given { graph: Some(graph), piece: graph.piece() }
    }
}

impl<'a> Given<'a> {
    fn frame(self) -> Option<Board> {
        self.graph.map(Graph::frame)
    }

    fn piece(self) -> &'a Piece {
        self.piece.unwrap_or(Piece::knight())
    }

    /// The given graph, if it is a file's and so has no coordinates.
    fn graph_without_board(self) -> Option<&'a Graph> {
        self.graph.filter(|graph| graph.piece().is_none())
    }

    /// The graph of a path whose squares lie in this frame.
    fn on(self, frame: Board) -> Graph {
        match self.graph {
            Some(graph) if graph.frame() == frame => graph.clone(),
            _ => Graph::of_piece(frame, self.piece()),
        }
    }
}

/// Every path in a text, of which there is at least one. Unless a graph is `given`, a path's board
/// is the least that holds it. `origin` names the text in messages.
pub fn read(origin: &str, text: String, given: Given<'_>) -> Result<Vec<Written>> {
    let paths = if tsplib::has_tour_section(&text) {
        tsplib::read(origin, &text, given)
    } else if pgn::has_position(&text) {
        pgn::read(origin, &text, given)
    } else if table::has_header(&text) {
        table::read(origin, text, given)
    } else if let Some(graph) = given.graph_without_board() {
        vertices::read(origin, &text, graph).map(|path| vec![path])
    } else {
        free_text::read(origin, &text, given)
    };
    paths.map_err(|error| error.at(origin))
}
