//! What a criterion may see of a walk in progress.

use crate::board::{Graph, Move, Square, Step};

/// A walk at the moment of choosing. A `Move` given to it leads to an unvisited square.
pub(crate) trait Position {
    fn graph(&self) -> &Graph;
    fn start(&self) -> Square;
    fn knight(&self) -> Square;
    /// The number of squares visited, the knight's own among them.
    fn step(&self) -> u32;
    fn last_move(&self) -> Option<Move>;
    fn target(&self, by: Move) -> Square;
    /// The number of the target's unvisited neighbours.
    fn degree(&self, by: Move) -> u32;
    fn lookahead(&self, by: Move) -> Lookahead;
    /// The number of the start's unvisited neighbours.
    fn ways_home(&self) -> u32;

    /// Whether the target is one of those.
    fn is_way_home(&self, by: Move) -> bool;

    /// How far a move goes. In a file's graph it goes nowhere.
    #[inline(always)]
    fn offset(&self, by: Move) -> Step {
        self.graph().steps().get(by.index()).copied().unwrap_or_default()
    }
}

/// The degrees of a candidate's unvisited neighbours before the move; both 0 with none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lookahead {
    pub sum: u32,
    pub min: u32,
}

impl Lookahead {
    /// From the degree of each neighbour, or `None` for a visited one.
    #[inline(always)]
    pub fn of(degrees: impl Iterator<Item = Option<u32>>) -> Lookahead {
        let (sum, min) = degrees.fold((0, u32::MAX), |(sum, min), degree| {
            (sum + degree.unwrap_or(0), min.min(degree.unwrap_or(u32::MAX)))
        });
        Lookahead { sum, min: min.min(sum) }
    }
}
