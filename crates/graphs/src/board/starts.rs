//! Which squares of each board are walked from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use knightlab_base::random::Shuffle;

use super::{Goal, Graph, Square};

/// A choice of squares. [On one graph](Starts::on), it displays as what determines them, given the
/// goal and seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Starts {
    All,
    Viable,
    /// Some squares, and the centre if that is named. 1,1 stands for the [corner](Graph::corner).
    Listed {
        squares: Vec<Square>,
        centre: bool,
        /// More squares for each board of these names, since one vertex's name may stand for
        /// different squares of different graphs.
        by_board: BTreeMap<String, Vec<Square>>,
    },
    Sample(u64),
}

impl Starts {
    pub fn listed(mut squares: Vec<Square>, centre: bool) -> Starts {
        sort(&mut squares);
        Starts::Listed { squares, centre, by_board: BTreeMap::new() }
    }

    /// Some squares for each board of these names.
    pub fn by_board(by_board: BTreeMap<String, Vec<Square>>) -> Starts {
        Starts::Listed { squares: Vec::new(), centre: false, by_board }
    }

    /// The same choice for just one graph.
    pub fn on(&self, graph: &Graph) -> Cow<'_, Starts> {
        match self {
            Starts::Listed { squares, centre, by_board } if !by_board.is_empty() => {
                let own = by_board.get(&graph.board_name()).into_iter().flatten();
                Cow::Owned(Starts::listed(squares.iter().chain(own).copied().collect(), *centre))
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The squares of a graph, in the order of [`Graph::squares`]. It must have those listed.
    pub fn squares(&self, graph: &Graph, goal: Goal, seed: u64) -> Vec<Square> {
        let choice = self.on(graph);
        let Starts::Listed { squares, centre, .. } = &*choice else {
            let indices = self.indices(graph, goal, seed);
            return indices.into_iter().map(|index| graph.square(index as usize)).collect();
        };
        let own = |&square| if square == Square::CORNER { graph.corner() } else { square };
        let mut squares =
            squares.iter().map(own).chain(centre.then(|| graph.frame().centre())).collect();
        sort(&mut squares);
        squares
    }

    /// The viable starts that these stand for: all of a board's, unless they are listed.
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
    pub(super) fn indices(&self, graph: &Graph, goal: Goal, seed: u64) -> Vec<u32> {
        let bound = graph.index_count() as u64;
        let count = self.count(graph, goal) as usize;
        let index = |square| graph.index(square) as u32;
        let is_viable = |square: &Square| graph.is_viable(*square, goal);
        let mut indices = Vec::with_capacity(count);
        match (self, self.draws(graph, goal)) {
            (_, Some(draws)) => {
                let order = Shuffle::for_draws(bound, draws, graph.random(seed));
                let order = order.map(|at| at as usize).filter(|&at| !graph.is_hole(at));
                let shuffled = order.map(|at| graph.square(at));
                indices.extend(shuffled.filter(is_viable).take(count).map(index));
                indices.sort_unstable();
            }
            (Starts::All, _) => indices.extend(graph.squares().map(index)),
            (Starts::Viable | Starts::Sample(_), _) => {
                indices.extend(graph.squares().filter(is_viable).take(count).map(index));
            }
            (Starts::Listed { .. }, _) => {
                indices.extend(self.squares(graph, goal, seed).into_iter().map(index));
            }
        }
        indices
    }

    /// The indices to draw for a sample that leaves some viable square out. Holes and other squares
    /// are drawn in vain, so the number is a matter of luck: this is a generous one.
    fn draws(&self, graph: &Graph, goal: Goal) -> Option<u64> {
        let Starts::Sample(size) = *self else { return None };
        let viable = graph.viable_count(goal) as u64;
        (size < viable).then(|| (size + 8 * size.isqrt()) * graph.index_count() as u64 / viable)
    }

    /// The memory that drawing a sample takes, beside the sample.
    pub(super) fn shuffle_bytes(&self, graph: &Graph, goal: Goal) -> u64 {
        self.draws(graph, goal).map_or(0, |draws| Shuffle::bytes(graph.index_count() as u64, draws))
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
                squares.iter().try_for_each(|square| write!(f, "{square};"))?;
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

    /// Promised, as the random streams are.
    #[test]
    fn a_seed_always_gives_the_same_sample() {
        let sample = Starts::Sample(3).squares(&graph("99x51"), Goal::Open, 1);
        assert_eq!(sample, [(87, 35), (85, 39), (8, 46)].map(|(x, y)| Square::new(x, y)));
    }
}
