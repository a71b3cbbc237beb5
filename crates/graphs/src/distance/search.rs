//! Breadth-first search, level by level. It knows the moves and the board, and no formula.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::queue::QueueSearch;
use super::tiles::{self, TileSearch};
use crate::board::{Board, Graph, Square};

/// A level takes from nanoseconds to a millisecond, and polling reads the clock.
pub(super) const LEVELS_BETWEEN_POLLS: u32 = 32;

/// What finds the squares of each level. Tiles are quicker, and a queue takes any graph.
enum LevelEngine {
    Tiles(TileSearch),
    Queue(QueueSearch),
}

/// A search outwards from one square. A level is the squares at one distance from it.
pub(super) struct LevelSearch<'a> {
    engine: LevelEngine,
    distance: u32,
    stop: &'a Stop,
}

impl<'a> LevelSearch<'a> {
    pub fn new(graph: &Graph, from: Square, stop: &'a Stop) -> LevelSearch<'a> {
        let engine = match tiled_board(graph) {
            Some(board) => LevelEngine::Tiles(TileSearch::new(board, from)),
            None => LevelEngine::Queue(QueueSearch::new(graph, from)),
        };
        LevelSearch { engine, distance: 0, stop }
    }

    /// The distance of the furthest squares reached so far.
    pub fn distance(&self) -> u32 {
        self.distance
    }

    pub fn has_reached(&self, square: Square) -> bool {
        match &self.engine {
            LevelEngine::Tiles(tiles) => tiles.has_reached(square),
            LevelEngine::Queue(queue) => queue.has_reached(square),
        }
    }

    /// Reaches the squares that are one move further away, and says whether there were any.
    pub fn advance(&mut self) -> Result<bool> {
        self.advance_visiting(|_, _| ())
    }

    /// Reaches the squares that are one move further away, calls `visit` with each and its
    /// distance, and says whether there were any.
    pub fn advance_visiting(&mut self, mut visit: impl FnMut(Square, u32)) -> Result<bool> {
        let distance = self.distance + 1;
        let mut visit = |square| visit(square, distance);
        let reached_any = match &mut self.engine {
            LevelEngine::Tiles(tiles) => {
                tiles.advance(|new_squares| new_squares.for_each(&mut visit))
            }
            LevelEngine::Queue(queue) => {
                let squares = queue.advance();
                for &square in squares {
                    visit(square);
                }
                !squares.is_empty()
            }
        };
        if self.distance.is_multiple_of(LEVELS_BETWEEN_POLLS) {
            self.stop.check()?;
        }
        self.distance += u32::from(reached_any);
        Ok(reached_any)
    }
}

/// The board, if tiles of bits can search it.
pub(super) fn tiled_board(graph: &Graph) -> Option<Board> {
    graph.knight_board().filter(|&board| TileSearch::suits(board))
}

/// The fewest knight moves from one square to another, by breadth-first search; `None` if no route
/// joins them.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Square, knight_distance};
///
/// let a1 = Square::new(1, 1);
/// let b2 = Square::new(2, 2);
/// assert_eq!(knight_distance("8x8".parse()?, a1, b2)?, Some(4));
/// assert_eq!(knight_distance("8x8:torus".parse()?, a1, b2)?, Some(2));
/// assert_eq!(knight_distance("3x3".parse()?, a1, b2)?, None);
/// # Ok::<(), knightlab::Error>(())
/// ```
///
/// # Errors
/// If a square is off the board.
pub fn knight_distance(board: Board, from: Square, to: Square) -> Result<Option<u32>> {
    between(&board.into(), board.require(from)?, board.require(to)?, &Stop::default())
}

/// The fewest moves between two squares of any graph, which must have them both.
pub(super) fn between(graph: &Graph, from: Square, to: Square, stop: &Stop) -> Result<Option<u32>> {
    let mut search = LevelSearch::new(graph, from, stop);
    while !search.has_reached(to) {
        if !search.advance()? {
            return Ok(None);
        }
    }
    Ok(Some(search.distance()))
}

/// About the most bytes that a search takes.
pub fn memory(graph: &Graph) -> u64 {
    match graph.knight_board().filter(|board| board.is_rectangle()) {
        Some(board) => TileSearch::memory(board).min(tiles::MOST_BYTES),
        // A queue takes a bit for each square, and a board's levels are small.
        None if graph.piece().is_some() => graph.index_count() as u64,
        // A level of a file's graph may hold most of its vertices, and two levels are held at once.
        None => (graph.index_count() * 2 * size_of::<Square>()) as u64,
    }
}

/// The distance of every square from one, by [`Graph::index`]. It is `None` where there is no
/// route.
pub fn map(graph: &Graph, from: Square, stop: &Stop) -> Result<Vec<Option<u32>>> {
    let mut distances = vec![None; graph.index_count()];
    let mut record = |square, distance| distances[graph.index(square)] = Some(distance);
    record(from, 0);
    let mut search = LevelSearch::new(graph, from, stop);
    while search.advance_visiting(&mut record)? {}
    Ok(distances)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plain_map(board: Board, from: Square) -> Vec<Option<u32>> {
        let mut distances = vec![None; board.square_count()];
        distances[board.index(from)] = Some(0);
        let mut queue = QueueSearch::new(&board.into(), from);
        for distance in 1.. {
            let squares = queue.advance();
            if squares.is_empty() {
                break;
            }
            for &square in squares {
                distances[board.index(square)] = Some(distance);
            }
        }
        distances
    }

    proptest! {
        #[test]
        fn tiles_give_the_distances_of_a_plain_queue(
            width in prop_oneof![1..6u32, 1..70u32],
            height in prop_oneof![1..6u32, 1..70u32],
            from: usize,
            to: usize,
        ) {
            let board = Board::rectangle(width, height).unwrap();
            let from = board.square(from % board.square_count());
            let to = board.square(to % board.square_count());
            let plain = plain_map(board, from);
            prop_assert_eq!(knight_distance(board, from, to), Ok(plain[board.index(to)]));
            prop_assert_eq!(map(&board.into(), from, &Stop::default()), Ok(plain));
        }
    }

    #[test]
    fn a_board_too_thin_for_tiles_is_searched_all_the_same() {
        let board = Board::rectangle(3, 300_000_000).unwrap();
        assert_eq!(knight_distance(board, Square::CORNER, Square::new(1, 401)), Ok(Some(200)));
    }

    #[test]
    fn a_search_obeys_a_stop() {
        let board = Board::rectangle(99, 99).unwrap();
        let stop = Stop::default();
        stop.request();
        let outcome = between(&board.into(), Square::CORNER, board.far_corner(), &stop);
        assert_eq!(outcome, Err(knightlab_base::Error::stopped()));
    }
}
