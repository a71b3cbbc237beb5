//! Fixed edges: those that a file demands of every tour.

use std::sync::Arc;

use knightlab_base::{Error, Result};

use super::{FileVertices, Graph, GraphKind, checksum_of};
use crate::board::Square;

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Graph {
    /// The same graph of a file, of whose edges these are fixed.
    pub(crate) fn with_fixed_edges(self, mut fixed: Vec<[u32; 2]>) -> Result<Graph> {
        let GraphKind::File(vertices) = &self.0.kind else { return Ok(self) };
        if fixed.is_empty() {
            return Ok(self);
        }
        for edge in &mut fixed {
            let [from, to] = *edge;
            if !vertices.adjacency.neighbours(from).contains(&to) {
                let cause =
                    format!("the fixed edge {} {} is not among the edges", from + 1, to + 1);
                return Err(Error::new(cause).fix("add it to them, or remove it"));
            }
            edge.sort_unstable();
        }
        fixed.sort_unstable();
        fixed.dedup();

        // No edge is a loop, so this one separates the two lists.
        let words = vertices.adjacency.edges().chain([[0, 0]]).chain(fixed.iter().copied());
        let checksum = checksum_of(words.flatten());
        let kind =
            GraphKind::File(Arc::new(FileVertices { fixed, ..FileVertices::clone(vertices) }));
        Ok(Graph::new(self.frame(), self.0.name.clone(), kind, Some(checksum)))
    }

    /// The fixed edges by the numbers of their ends, each with its lower end first, in ascending order.
    pub(crate) fn fixed_edges(&self) -> &[[u32; 2]] {
        match &self.0.kind {
            GraphKind::Board { .. } => &[],
            GraphKind::File(vertices) => &vertices.fixed,
        }
    }

    /// The fixed edges by their squares.
    pub(crate) fn fixed_moves(&self) -> impl Iterator<Item = [Square; 2]> {
        self.fixed_edges().iter().map(|ends| ends.map(|end| self.square(end as usize)))
    }

    /// Refuses a graph with fixed edges, for work that would pay them no heed.
    pub fn require_no_fixed_edges(&self) -> Result<()> {
        if self.fixed_edges().is_empty() {
            return Ok(());
        }
        Err(Error::new(format!("{self} has fixed edges, which cannot be honoured here")).fix(
            "remove its FIXED_EDGES section, or use it only to find, check or count tours: \
             `tour`, `check`, `count`, a [[tour]] or kind = \"count\"",
        ))
    }
}
