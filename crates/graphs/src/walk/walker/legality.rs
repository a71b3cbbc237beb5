//! Checking a path that a strategy has made, before it is counted.

use knightlab_base::{Error, Result};

use crate::board::{Graph, Square};

/// Refuses a path unless it begins at `start` and makes legal moves to unvisited squares.
pub(super) fn check(graph: &Graph, start: Square, path: &[Square]) -> Result<()> {
    let refuse =
        |fault: String| Err(Error::new(fault).fix("correct the strategy, and raise its version"));
    if path.first() != Some(&start) {
        return refuse("the path does not begin with its start".into());
    }
    let mut visited = vec![false; graph.index_count()];
    for (place, &square) in path.iter().enumerate() {
        let fault = if !graph.contains(square) {
            "is off the board"
        } else if visited[graph.index(square)] {
            "was visited before"
        } else if place > 0 && !graph.adjacent(path[place - 1], square) {
            "is not a move from the one before"
        } else {
            visited[graph.index(square)] = true;
            continue;
        };
        return refuse(format!("square {}, {square}, {fault}", place + 1));
    }
    Ok(())
}
