//! Checking a path that a strategy has made, before it is counted.

use knightlab_base::{Error, Result};

use crate::board::{Graph, Square};

/// Refuses a path unless it begins at `start` and makes legal moves to unvisited squares.
pub(super) fn check(graph: &Graph, start: Square, path: &[Square]) -> Result<()> {
    if path.first() != Some(&start) {
        return Err(illegal("the path does not begin with its start".into()));
    }
    let mut visited = vec![false; graph.index_count()];
    for (index, &square) in path.iter().enumerate() {
        let number = index + 1;
        if !graph.contains(square) {
            return Err(illegal(format!("square {number}, {square}, is off the board")));
        }
        let refuse =
            |fault| Err(illegal(format!("square {number}, {}, {fault}", graph.name(square))));
        if visited[graph.index(square)] {
            return refuse("was visited before");
        }
        if index > 0 && !graph.adjacent(path[index - 1], square) {
            return refuse("is not a move from the one before");
        }
        visited[graph.index(square)] = true;
    }
    Ok(())
}

fn illegal(fault: String) -> Error {
    Error::new(fault).fix("correct the strategy, and raise its version")
}
