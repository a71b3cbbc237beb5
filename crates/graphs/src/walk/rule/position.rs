//! What a criterion may see of a walk in progress.

use crate::board::{Graph, Move, Square, Step};

/// A walk at the moment of choosing a move. Each way of walking implements this, so that criteria
/// are written once. A `Move` given to it must lead to an unvisited square, its *target*.
pub(crate) trait Position {
    fn graph(&self) -> &Graph;

    /// Where the walk began.
    fn start(&self) -> Square;

    /// Where the knight stands.
    fn knight(&self) -> Square;

    /// The number of squares visited, the knight's own among them.
    fn step(&self) -> u32;

    /// The move that brought the knight here, or `None` on the start.
    fn last_move(&self) -> Option<Move>;

    fn target(&self, by: Move) -> Square;

    /// The number of the target's unvisited neighbours.
    fn degree(&self, by: Move) -> u32;

    /// The degrees of the target's unvisited neighbours.
    fn lookahead(&self, by: Move) -> Lookahead;

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    fn ways_home(&self) -> u32;

    /// Whether the target is a neighbour of the start.
    fn is_way_home(&self, by: Move) -> bool;

    /// How far a move goes along each axis. A file's graph has no axes, so there it is all zeros.
    #[inline(always)]
    fn offset(&self, by: Move) -> Step {
        self.graph().steps().get(by.index()).copied().unwrap_or_default()
    }
}

/// The sum and the minimum of the degrees of a candidate's unvisited neighbours, before the move.
/// Both are 0 if it has no such neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lookahead {
    pub sum: u32,
    pub min: u32,
}

impl Lookahead {
    /// Takes the degree of each neighbour, or `None` for a visited one.
    #[inline(always)]
    pub fn from_degrees(degrees: impl Iterator<Item = Option<u32>>) -> Lookahead {
        let (sum, min) = degrees.fold((0, u32::MAX), |(sum, min), degree| {
            (sum + degree.unwrap_or(0), min.min(degree.unwrap_or(u32::MAX)))
        });
        // With no unvisited neighbour the sum is 0, which this makes the minimum too.
        Lookahead { sum, min: min.min(sum) }
    }
}
