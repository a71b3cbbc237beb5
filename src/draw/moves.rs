//! A diagram of how often each move of a board is used.

use knightlab_graphs::board::{Graph, Square};
use knightlab_report::chart::{Colour, Diagram, Stroke};

use super::Chessboard;

/// The widths of the lines of a move that is never used, and of one that always is.
const THINNEST: f64 = 0.3;
const THICKEST: f64 = 2.0;

#[derive(Clone, Copy)]
pub(crate) struct UsedMove {
    pub ends: [Square; 2],
    /// The share of some tours that use it.
    pub share: f64,
}

/// Each move as a line, whose colour and width show its share.
pub(crate) fn moves_diagram(graph: &Graph, mut moves: Vec<UsedMove>) -> Diagram {
    let chessboard = Chessboard::new(graph);
    let mut diagram = chessboard.coloured(|_| Colour::WHITE);
    // The commonest moves lie on top.
    moves.sort_by(|one, other| one.share.total_cmp(&other.share));
    for UsedMove { ends: [from, to], share } in moves {
        let stroke = Stroke::new(Colour::ramp(share), THINNEST + share * (THICKEST - THINNEST));
        for line in chessboard.lines(from, to) {
            diagram.line(line.to_vec(), stroke);
        }
    }
    diagram.colour_bar("Share of tours", 0.0, 1.0);
    diagram
}
