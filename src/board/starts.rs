//! Which squares of each board are walked from.

use std::fmt;

use super::{Goal, Graph, Square};
use crate::random::Shuffle;

/// A choice of squares. It displays as what determines them, given the board, goal and seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Starts {
    All,
    Viable,
    /// Some squares, and the centre if that is named. 1,1 stands for the [corner](Graph::corner).
    Listed {
        squares: Vec<Square>,
        centre: bool,
    },
    Sample(u64),
}

impl Starts {
    pub fn listed(mut squares: Vec<Square>, centre: bool) -> Starts {
        sort(&mut squares);
        Starts::Listed { squares, centre }
    }

    /// The squares of a graph, in the order of [`Graph::squares`]. It must have those listed.
    pub fn squares(&self, graph: &Graph, goal: Goal, seed: u64) -> Vec<Square> {
        let is_viable = |square: &Square| graph.is_viable(*square, goal);
        let mut squares: Vec<Square> = match self {
            Starts::All => return graph.squares().collect(),
            Starts::Viable => return graph.squares().filter(is_viable).collect(),
            Starts::Listed { squares, centre } => {
                let own = |&square| if square == Square::CORNER { graph.corner() } else { square };
                squares.iter().map(own).chain(centre.then(|| graph.frame().centre())).collect()
            }
            Starts::Sample(_) => {
                let order = Shuffle::new(graph.index_count() as u64, graph.random(seed));
                let order =
                    order.map(|index| index as usize).filter(|&index| !graph.is_hole(index));
                let shuffled = order.map(|index| graph.square(index));
                shuffled.filter(is_viable).take(self.count(graph, goal) as usize).collect()
            }
        };
        sort(&mut squares);
        squares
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
            Starts::Listed { squares, centre } => {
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
