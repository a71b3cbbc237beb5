//! Which squares of each board are walked from.

mod list;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use knightlab_base::random::Shuffle;
pub use list::{StartList, StartMemory};

use super::{Goal, Graph, Square};

/// A choice of squares to start from.
///
/// Once it is narrowed [to one graph](Starts::on), it displays as the part of a unit's key that
/// determines those squares, together with the goal and the seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    All,
    /// Every square from which no argument rules out a tour.
    Viable,
    /// Some squares, and the centre if that is named. 1,1 stands for the [corner](Graph::corner).
    Listed {
        squares: Vec<Square>,
        centre: bool,
        /// Further squares for single boards, under each board's name. A vertex's name may stand
        /// for different squares of different graphs.
        by_board: BTreeMap<String, Vec<Square>>,
    },
    /// This many viable squares, drawn at random.
    Sample(u64),
}

impl Starts {
    /// The same squares on every board, and its `centre` too if that is true.
    pub fn listed(mut squares: Vec<Square>, centre: bool) -> Starts {
        sort(&mut squares);
        Starts::Listed { squares, centre, by_board: BTreeMap::new() }
    }

    /// Different squares for different boards, under each board's name.
    pub fn by_board(by_board: BTreeMap<String, Vec<Square>>) -> Starts {
        Starts::Listed { squares: Vec::new(), centre: false, by_board }
    }

    /// The same choice for just one graph.
    pub fn on(&self, graph: &Graph) -> Cow<'_, Starts> {
        match self {
            Starts::Listed { squares, centre, by_board } if !by_board.is_empty() => {
                let mut squares = squares.clone();
                if let Some(further) = by_board.get(&graph.board_name()) {
                    squares.extend(further);
                }
                Cow::Owned(Starts::listed(squares, *centre))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The chosen squares of a graph, in the order of [`Graph::squares`]. The graph must contain
    /// any that are listed.
    pub fn squares(&self, graph: &Graph, goal: Goal, seed: u64) -> Vec<Square> {
        let choice = self.on(graph);
        let Starts::Listed { squares, centre, .. } = &*choice else {
            let indices = self.indices(graph, goal, seed);
            return indices.into_iter().map(|index| graph.square(index as usize)).collect();
        };
        let on_graph = |&square| if square == Square::CORNER { graph.corner() } else { square };
        let mut squares: Vec<Square> = squares.iter().map(on_graph).collect();
        if *centre {
            squares.push(graph.frame().centre());
        }
        sort(&mut squares);
        squares
    }

    /// The viable ones among listed starts. Any other choice gives all of a board's viable starts.
    pub fn viable(&self, graph: &Graph, goal: Goal) -> Starts {
        let Starts::Listed { .. } = self else { return Starts::Viable };
        let mut squares = self.squares(graph, goal, 0);
        squares.retain(|&square| graph.is_viable(square, goal));
        Starts::listed(squares, false)
    }

    pub fn has_viable(&self, graph: &Graph, goal: Goal) -> bool {
        self.viable(graph, goal).count(graph, goal) > 0
    }

    /// The [indices](Graph::index) of [`Starts::squares`], which take a third of their memory.
    fn indices(&self, graph: &Graph, goal: Goal, seed: u64) -> Vec<u32> {
        let count = self.count(graph, goal) as usize;
        let index_of = |square| graph.index(square) as u32;
        let is_viable = |square: &Square| graph.is_viable(*square, goal);
        let mut indices = Vec::with_capacity(count);

        if let Some(draws) = self.draws(graph, goal) {
            let shuffled =
                Shuffle::for_draws(graph.index_count() as u64, draws, graph.random(seed))
                    .map(|index| index as usize)
                    .filter(|&index| !graph.is_hole(index))
                    .map(|index| graph.square(index));
            indices.extend(shuffled.filter(is_viable).take(count).map(index_of));
            indices.sort_unstable();
            return indices;
        }

        match self {
            Starts::All => indices.extend(graph.squares().map(index_of)),
            // A sample that needs no draws is large enough to hold every viable square.
            Starts::Viable | Starts::Sample(_) => {
                indices.extend(graph.squares().filter(is_viable).take(count).map(index_of));
            }
            Starts::Listed { .. } => {
                indices.extend(self.squares(graph, goal, seed).into_iter().map(index_of));
            }
        }
        indices
    }

    /// How many indices to allow for drawing, if this is a sample that leaves some viable square
    /// out. A draw may hit a hole or a square that is not viable, so the true number is random.
    fn draws(&self, graph: &Graph, goal: Goal) -> Option<u64> {
        /// The margin above the expected number, in about its standard deviations.
        const MARGIN: u64 = 8;

        let Starts::Sample(size) = *self else { return None };
        let viable = graph.viable_count(goal) as u64;
        if size >= viable {
            return None;
        }
        Some((size + MARGIN * size.isqrt()) * graph.index_count() as u64 / viable)
    }

    /// The memory that drawing a sample takes, beside the sample.
    fn shuffle_bytes(&self, graph: &Graph, goal: Goal) -> u64 {
        match self.draws(graph, goal) {
            Some(draws) => Shuffle::bytes(graph.index_count() as u64, draws),
            None => 0,
        }
    }

    /// The number of [`Starts::squares`], without visiting every square.
    pub fn count(&self, graph: &Graph, goal: Goal) -> u64 {
        match self {
            Starts::All => graph.square_count() as u64,
            Starts::Viable => graph.viable_count(goal) as u64,
            Starts::Listed { .. } => self.squares(graph, goal, 0).len() as u64,
            Starts::Sample(size) => (graph.viable_count(goal) as u64).min(*size),
        }
    }
}

/// Puts squares in the order of their indices, and drops repeats.
fn sort(squares: &mut Vec<Square>) {
    squares.sort_unstable_by_key(|square| (square.z, square.y, square.x));
    squares.dedup();
}

impl fmt::Display for Starts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Starts::All => f.write_str("all"),
            Starts::Viable => f.write_str("viable"),
            Starts::Sample(size) => write!(f, "sample:{size}"),
            Starts::Listed { squares, centre, by_board } => {
                debug_assert!(by_board.is_empty(), "a key needs the starts on its own graph");
                for square in squares {
                    write!(f, "{square};")?;
                }
                f.write_str(if *centre { "centre" } else { "" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::graph;

    #[test]
    fn a_sample_is_viable_has_no_repeats_and_contains_every_smaller_one() {
        let board = &graph("7");
        let sample = |size| Starts::Sample(size).squares(board, Goal::Open, 1);
        for size in 1..30 {
            assert_eq!(sample(size).len() as u64, size.min(25));
            assert!(sample(size).iter().all(|square| sample(size + 1).contains(square)));
        }
        assert_eq!(sample(25), Starts::Viable.squares(board, Goal::Open, 1));
    }

    /// Users rely on this, as they do on the random choices of a walk.
    #[test]
    fn a_seed_always_gives_the_same_sample() {
        let sample = Starts::Sample(3).squares(&graph("99x51"), Goal::Open, 1);
        assert_eq!(sample, [(87, 35), (85, 39), (8, 46)].map(|(x, y)| Square::new(x, y)));
    }
}
