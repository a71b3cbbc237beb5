//! The columns that an experiment's tables omit, because they would say nothing of its boards.

use knightlab_base::keys::Keys;
use knightlab_graphs::board::Graph;

/// The columns to omit. Those of the third dimension are kept only if a board is a box, those of
/// vertices only if a graph comes from a file, and `piece` only if the `keys` name a piece.
pub(super) fn unused_columns(graphs: &[Graph], keys: &Keys) -> Vec<&'static str> {
    let mut unused = Vec::new();
    if graphs.iter().all(|graph| graph.frame().depth() <= 1) {
        unused.extend(["depth", "z", "failure_z", "end_z", "to_z"]);
    }
    if graphs.iter().all(|graph| graph.piece().is_some()) {
        unused.extend(["vertex", "failure_vertex", "end_vertex", "to_vertex"]);
    }
    if keys.get("piece").is_none() {
        unused.push("piece");
    }
    unused
}

/// The [`unused_columns`], and also `squares` if `width` and `height` tell all the boards apart.
pub(super) fn unused_columns_beside_sides(graphs: &[Graph], keys: &Keys) -> Vec<&'static str> {
    let mut unused = unused_columns(graphs, keys);
    if graphs.iter().all(|graph| graph.own_name().is_none() && graph.frame().is_rectangle()) {
        unused.push("squares");
    }
    unused
}
