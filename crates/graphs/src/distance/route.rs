//! Routes: finding a shortest one, counting them all, and replaying one on a board.

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::search::LevelSearch;
use crate::board::{Graph, Move, Square};

/// One move, made several times in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub times: u64,
    pub by: Move,
}

impl Leg {
    /// How often each move is made in all, in the order of their first use.
    pub fn totals(legs: impl IntoIterator<Item = Leg>) -> Vec<Leg> {
        let mut totals: Vec<Leg> = Vec::new();
        for leg in legs {
            match totals.iter_mut().find(|total| total.by == leg.by) {
                Some(total) => total.times += leg.times,
                None => totals.push(leg),
            }
        }
        totals
    }
}

/// A sequence of moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route(Vec<Move>);

impl Route {
    pub fn of_legs(legs: &[Leg]) -> Route {
        Route(legs.iter().flat_map(|leg| std::iter::repeat_n(leg.by, leg.times as usize)).collect())
    }

    /// The number of moves.
    pub fn length(&self) -> u64 {
        self.0.len() as u64
    }

    /// How often each move is made, in the order of their first use.
    pub fn totals(&self) -> Vec<Leg> {
        Leg::totals(self.0.iter().map(|&by| Leg { times: 1, by }))
    }

    /// `from` and the square after each move. It ends early at a move that leaves the board.
    pub fn squares(&self, graph: &Graph, from: Square) -> impl Iterator<Item = Square> {
        let mut moves = self.0.iter().copied();
        std::iter::successors(Some(from), move |&square| graph.land(square, moves.next()?))
    }

    /// Whether the moves lead from one square to the other without leaving the board.
    pub fn joins(&self, graph: &Graph, from: Square, to: Square) -> bool {
        let mut square = from;
        for &by in &self.0 {
            let Some(next) = graph.land(square, by) else { return false };
            square = next;
        }
        square == to
    }
}

/// All the shortest routes between two squares.
pub struct ShortestRoutes {
    graph: Graph,
    from: Square,
    length: u32,
    /// The distances from the routes' last square.
    marks: DistanceMarks,
}

/// Two bits for each square, by its index: 0 if it is not reached, or else 1 more than its distance
/// modulo 3. Neighbours' distances differ by at most 1, so that is enough to tell which is nearer.
struct DistanceMarks(Vec<u8>);

impl DistanceMarks {
    const PER_BYTE: usize = 4;

    fn new(index_count: usize) -> DistanceMarks {
        DistanceMarks(vec![0; index_count.div_ceil(Self::PER_BYTE)])
    }

    fn mark(distance: u32) -> u8 {
        (distance % 3) as u8 + 1
    }

    /// Where a square's two bits begin in their byte.
    fn shift(index: usize) -> usize {
        index % Self::PER_BYTE * 2
    }

    #[inline]
    fn record(&mut self, index: usize, distance: u32) {
        self.0[index / Self::PER_BYTE] |= Self::mark(distance) << Self::shift(index);
    }

    /// Whether the square was reached, at a distance that equals this one modulo 3.
    #[inline]
    fn matches(&self, index: usize, distance: u32) -> bool {
        (self.0[index / Self::PER_BYTE] >> Self::shift(index)) & 0b11 == Self::mark(distance)
    }
}

impl ShortestRoutes {
    /// Searches from `to`; `None` if no route joins the squares.
    pub fn find(graph: &Graph, from: Square, to: Square, stop: &Stop) -> Result<Option<Self>> {
        let mut marks = DistanceMarks::new(graph.index_count());
        let mut record = |square, distance| marks.record(graph.index(square), distance);
        record(to, 0);
        let mut search = LevelSearch::new(graph, to, stop);
        while !search.has_reached(from) {
            if !search.advance_visiting(&mut record)? {
                return Ok(None);
            }
        }
        Ok(Some(ShortestRoutes { graph: graph.clone(), from, length: search.distance(), marks }))
    }

    /// The moves from `square` that lead nearer to the goal. `remaining` is the distance after such
    /// a move, so `square` must be one move further away than that.
    fn onward(&self, square: Square, remaining: u32) -> impl Iterator<Item = (Move, Square)> {
        self.graph
            .neighbours(square)
            .filter(move |&(_, next)| self.marks.matches(self.graph.index(next), remaining))
    }

    /// The route that always takes the lowest move number.
    pub fn first(&self) -> Route {
        let mut moves = Vec::with_capacity(self.length as usize);
        let mut square = self.from;
        for remaining in (0..self.length).rev() {
            let (by, next) =
                self.onward(square, remaining).next().expect("a square was reached from another");
            moves.push(by);
            square = next;
        }
        Route(moves)
    }

    /// The number of shortest routes.
    pub fn count(&self, stop: &Stop) -> Result<BigUint> {
        // For each square of one level, the number of ways in which the routes reach it.
        let mut ways = FxHashMap::from_iter([(self.from, BigUint::from(1u8))]);
        for remaining in (0..self.length).rev() {
            stop.check()?;
            let mut further = FxHashMap::<Square, BigUint>::default();
            further.reserve(ways.len());
            for (&square, count) in &ways {
                for (_, next) in self.onward(square, remaining) {
                    *further.entry(next).or_default() += count;
                }
            }
            ways = further;
        }
        Ok(ways.into_values().sum())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::Board;
    use crate::distance::knight_distance;

    /// The walks of exactly `length` moves, counted with no search at all.
    fn walks(board: Board, from: Square, to: Square, length: u32) -> BigUint {
        let mut ways: Vec<BigUint> =
            board.squares().map(|square| u8::from(square == from).into()).collect();
        for _ in 0..length {
            let ways_into = |square| {
                board.neighbours(square).map(|(_, before)| &ways[board.index(before)]).sum()
            };
            ways = board.squares().map(ways_into).collect();
        }
        ways.swap_remove(board.index(to))
    }

    proptest! {
        #[test]
        fn routes_are_shortest_and_counted_right_on_every_shape(
            board in "[1-9]x1?[1-9](|:torus|:cylinder|x2|x3)",
            from: usize,
            to: usize,
        ) {
            let board: Board = board.parse().unwrap();
            let from = board.square(from % board.square_count());
            let to = board.square(to % board.square_count());
            let stop = Stop::default();
            let routes = ShortestRoutes::find(&board.into(), from, to, &stop).unwrap();
            let distance = knight_distance(board, from, to).unwrap();
            prop_assert_eq!(routes.is_some(), distance.is_some());
            if let (Some(routes), Some(distance)) = (routes, distance) {
                prop_assert!(routes.first().joins(&board.into(), from, to));
                prop_assert_eq!(routes.first().length(), u64::from(distance));
                prop_assert_eq!(routes.count(&stop), Ok(walks(board, from, to, distance)));
                if distance > 0 {
                    prop_assert_eq!(walks(board, from, to, distance - 1), BigUint::ZERO);
                }
            }
        }
    }

    #[test]
    fn a_route_that_leaves_the_board_joins_nothing() {
        // Three moves of (1,2) reach 4,7, and then one of (2,-1) reaches 6,6.
        let route = Route([0, 0, 0, 2].map(Move::from_index).to_vec());
        let joins = |side| {
            route.joins(
                &Board::rectangle(side, side).unwrap().into(),
                Square::CORNER,
                Square::new(6, 6),
            )
        };
        assert!(joins(7));
        assert!(!joins(6));
    }
}
