//! The distance between opposite corners, by a search that goes only half the way.
//!
//! A half turn of a rectangle swaps its corners and keeps its moves, so the search from 1,1 is also
//! the search from the far corner, upside down. The two meet at the first level that holds a square
//! whose image under the half turn has been reached too.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::search::{LEVELS_BETWEEN_POLLS, between, tiled_board};
use super::tiles::TileSearch;
use crate::board::{Board, Graph, Square};

/// The fewest knight moves from 1,1 to the opposite corner; `None` if no route joins them. On a
/// rectangle this is quicker than [`knight_distance`](crate::knight_distance).
///
/// ```
/// # use knightlab_graphs as knightlab;
/// assert_eq!(knightlab::corner_distance("99x99".parse()?), Some(66));
/// # Ok::<(), knightlab::Error>(())
/// ```
pub fn corner_distance(board: Board) -> Option<u32> {
    corner_to_corner(&board.into(), &Stop::default()).expect("only a stop ends a search early")
}

/// [`corner_distance`], from the first square of any graph to its last, for a run that may be stopped.
pub fn corner_to_corner(graph: &Graph, stop: &Stop) -> Result<Option<u32>> {
    let far = graph.far_corner();
    let Some(board) = tiled_board(graph).filter(|_| far != Square::CORNER) else {
        return between(graph, graph.corner(), far, stop);
    };
    let turned = |square: Square| Square::new(far.x + 1 - square.x, far.y + 1 - square.y);
    // The values of x + y of a square and its image add up to this.
    let both_sums = far.x + far.y + 2;
    let mut tiles = TileSearch::new(board, Square::CORNER);
    let mut level = 0u32;
    let mut greatest_sum = 0;
    let mut candidates = Vec::new();
    loop {
        if level.is_multiple_of(LEVELS_BETWEEN_POLLS) {
            stop.check()?;
        }
        level += 1;
        let any = tiles.advance(|found| {
            let last = found.top_right();
            greatest_sum = greatest_sum.max(last.x + last.y);
            if last.x + last.y + greatest_sum >= both_sums {
                found.for_each(|square| candidates.push(square));
            }
        });
        if candidates.drain(..).any(|square| tiles.has_reached(turned(square))) {
            // The image is of this level or the one before, and its colour says which.
            return Ok(Some(2 * level - u32::from(!far.has_corner_colour())));
        }
        if !any {
            return Ok(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meeting_half_way_gives_the_distance_of_a_whole_search() {
        let stop = Stop::default();
        for width in 1..=70 {
            for height in (1..=50).chain([127, 200]) {
                let board = Board::rectangle(width, height).unwrap();
                let whole = between(&board.into(), Square::CORNER, board.far_corner(), &stop);
                assert_eq!(corner_to_corner(&board.into(), &stop), whole, "{board}");
            }
        }
    }
}
