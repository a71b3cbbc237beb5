//! The options that say what a command's board is, beside its spelling.

use knightlab_base::Result;
use knightlab_graphs::board::{Graph, Piece, Square};
use knightlab_graphs::format::board::BoardFiles;

use super::say;

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// The piece, as in zebra, 1,4 or knight+wazir; `knightlab list` has the names [default: knight]
    #[arg(long)]
    pub piece: Option<Piece>,
    /// Make this square a hole; may be repeated
    #[arg(long, value_name = "SQUARE")]
    pub remove: Vec<Square>,
}

impl BoardArgs {
    /// Whether the options leave the board as it is spelt, with the knight on it.
    pub fn is_empty(&self) -> bool {
        self.piece.as_ref().is_none_or(Piece::is_knight) && self.remove.is_empty()
    }

    /// The graph of a board, or of a file of a shape or a graph.
    pub fn graph(&self, spelling: &str) -> Result<Graph> {
        let graph = self.graph_with_fixed_edges(spelling)?;
        graph.require_no_fixed_edges()?;
        Ok(graph)
    }

    /// The same, for a command that honours any fixed edges.
    pub fn graph_with_fixed_edges(&self, spelling: &str) -> Result<Graph> {
        let files = BoardFiles::default();
        let mut graph = files.graph(spelling)?;
        for account in files.accounts() {
            say!("note: {account}");
        }
        if let Some(piece) = &self.piece {
            graph.require_geometry("--piece")?;
            graph = graph.with_piece(piece)?;
        }
        graph.without(&self.remove)
    }
}
