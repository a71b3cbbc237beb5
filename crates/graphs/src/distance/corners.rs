//! The distance between opposite corners, by a search that goes only half the way.
//!
//! A half turn of a rectangle swaps its corners and keeps its moves, so the search from 1,1 is also
//! the search from the far corner, upside down. A *level* is the squares at one distance from 1,1.
//! The two searches meet at the first level that holds a square whose image under the half turn has
//! been reached too.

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

/// The fewest moves from the first square of any graph to its last; `None` if no route joins them.
pub fn corner_to_corner(graph: &Graph, stop: &Stop) -> Result<Option<u32>> {
    match tiled_board(graph) {
        Some(board) if board.square_count() > 1 => meet_half_way(board, stop),
        _ => between(graph, graph.corner(), graph.far_corner(), stop),
    }
}

/// The distance between the opposite corners of a rectangle that has more than one square.
fn meet_half_way(board: Board, stop: &Stop) -> Result<Option<u32>> {
    let far = board.far_corner();
    let half_turn = |square: Square| Square::new(far.x + 1 - square.x, far.y + 1 - square.y);
    // The values of x + y of a square and its image add up to this.
    let sum_with_image = far.x + far.y + 2;

    let mut search = TileSearch::new(board, Square::CORNER);
    let mut level = 0u32;
    // No square that has been reached has a greater x + y.
    let mut greatest_sum = 0;
    // The new squares that are far enough out for their images to have been reached.
    let mut candidates = Vec::new();
    loop {
        if level.is_multiple_of(LEVELS_BETWEEN_POLLS) {
            stop.check()?;
        }
        level += 1;
        let reached_any = search.advance(|new_squares| {
            let top_right = new_squares.top_right();
            let tile_sum = top_right.x + top_right.y;
            greatest_sum = greatest_sum.max(tile_sum);
            if tile_sum + greatest_sum >= sum_with_image {
                new_squares.for_each(|square| candidates.push(square));
            }
        });

        if candidates.drain(..).any(|square| search.has_reached(half_turn(square))) {
            // The image is of this level or the one before. Every move changes colour, so the
            // distance is even exactly when the corners have one colour.
            let distance = if far.has_corner_colour() { 2 * level } else { 2 * level - 1 };
            return Ok(Some(distance));
        }
        if !reached_any {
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
                let expected = between(&board.into(), Square::CORNER, board.far_corner(), &stop);
                assert_eq!(corner_to_corner(&board.into(), &stop), expected, "{board}");
            }
        }
    }
}
