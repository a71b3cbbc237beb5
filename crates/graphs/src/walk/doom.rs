//! When and where a failed walk was first *doomed*: the move after which no way of going on could
//! have met the goal, as far as some simple tests can show.

use std::sync::OnceLock;

use knightlab_base::stop::Stop;
use knightlab_base::{Result, named_enum};
use serde::{Deserialize, Serialize};

use super::once::get_or_build;
use super::path::{MoveTable, WalkPath};
use super::{Position, Walker};
use crate::board::{Goal, Graph, Square};

named_enum! {
    /// What shows that a path cannot become a tour. If several hold, the first is given.
    // Journals hold this type: a change to its variants needs a new key for the units that store it.
    #[derive(PartialOrd, Ord, Serialize, Deserialize)]
    pub enum DoomCause {
        /// The unvisited squares are in several regions, with no move between them.
        Cut = "cut",
        /// The tour is to be closed, and the start has no unvisited neighbour.
        NoWayHome = "no way home",
        /// More unvisited squares lack a second unvisited neighbour than the rest of a tour has ends.
        DeadEnds = "dead ends",
        /// Nothing does, and the path just ends.
        Stopped = "stopped",
    }
}

/// The move that doomed a walk.
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Doom {
    /// The number of squares visited after it.
    pub step: u32,
    /// The [`Graph::index`] of the square that it reached.
    pub square: u32,
    pub cause: DoomCause,
}

/// Examines the failed walks of one graph. Threads share its table of moves, which is built when it
/// is first needed.
pub struct DoomFinder<'a> {
    graph: &'a Graph,
    goal: Goal,
    table: OnceLock<Result<MoveTable>>,
}

impl<'a> DoomFinder<'a> {
    pub fn new(graph: &'a Graph, goal: Goal) -> DoomFinder<'a> {
        DoomFinder { graph, goal, table: OnceLock::new() }
    }

    /// The memory of examining a walk.
    pub fn bytes(graph: &Graph) -> u64 {
        Walker::tracing_bytes(graph)
    }

    /// The doom of a path that has missed the goal. The graph must be connected, as it is if the
    /// path's start is viable.
    pub fn find(&self, squares: &[Square], stop: &Stop) -> Result<Doom> {
        let table = get_or_build(&self.table, || MoveTable::new(self.graph, stop))?;
        let mut path = WalkPath::<true>::new(table, squares[0]);
        path.follow(squares, stop)?;
        let mut first = (squares.len(), self.shortage(&path).unwrap_or(DoomCause::Stopped));

        // A cut lasts until the knight uses up the region that it is in, and a square lacks
        // neighbours until the knight gets stuck on it. So the last move may have hidden either.
        if path.degree_of(path.end()) == 0 && squares.len() > 1 {
            path.truncate(squares.len() - 1);
        }
        if let Some(length) = path.length_at_cut() {
            first = (length, DoomCause::Cut);
        }
        loop {
            let length = path.squares().len();
            stop.check_now_and_then(length as u64)?;
            match self.shortage(&path) {
                Some(cause) => first = first.min((length, cause)),
                None if path.shortfall() == 0 => break,
                None => {}
            }
            if path.pop_beyond(1).is_none() {
                break;
            }
        }
        path.recycle();

        let (length, cause) = first;
        let square = self.graph.index(squares[length - 1]) as u32;
        Ok(Doom { step: length as u32, square, cause })
    }

    /// What the degrees of a path's unvisited squares show, if that it cannot meet the goal.
    fn shortage(&self, path: &WalkPath<'_, true>) -> Option<DoomCause> {
        let has_no_way_home = self.goal == Goal::Closed && path.ways_home() == 0;
        let cause = if has_no_way_home { DoomCause::NoWayHome } else { DoomCause::DeadEnds };
        path.is_hopeless(self.goal).then_some(cause)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::board::{any_piece_on_a_board, graph};
    use crate::walk::tests::heuristic;
    use crate::walk::{Ending, Kernel};

    /// Whether some way of going on from a `path` meets the goal.
    fn can_succeed(graph: &Graph, goal: Goal, path: &mut Vec<Square>) -> bool {
        let end = path[path.len() - 1];
        if path.len() == graph.square_count() {
            return goal == Goal::Open || graph.adjacent(end, path[0]);
        }
        let free: Vec<Square> =
            graph.neighbours(end).map(|(_, to)| to).filter(|to| !path.contains(to)).collect();
        free.into_iter().any(|to| {
            path.push(to);
            let succeeds = can_succeed(graph, goal, path);
            path.pop();
            succeeds
        })
    }

    /// Whether a flood from one square that is not in the `path` fails to reach all the others.
    fn leaves_several_regions(graph: &Graph, path: &[Square]) -> bool {
        let mut unreached: Vec<Square> = graph.squares().filter(|to| !path.contains(to)).collect();
        let mut to_visit = Vec::from_iter(unreached.pop());
        while let Some(square) = to_visit.pop() {
            to_visit.extend(unreached.extract_if(.., |&mut other| graph.adjacent(square, other)));
        }
        !unreached.is_empty()
    }

    #[test]
    fn each_cause_is_found_at_its_move() {
        let board = graph("4x4 wazir");
        let doom = |goal, path: &[(u32, u32)]| {
            let squares: Vec<Square> = path.iter().map(|&(x, y)| Square::new(x, y)).collect();
            let doom = DoomFinder::new(&board, goal).find(&squares, &Stop::default()).unwrap();
            (doom.step, doom.cause)
        };
        let wall = [(2, 1), (2, 2), (2, 3), (2, 4), (1, 4), (1, 3), (1, 2), (1, 1)];
        assert_eq!(doom(Goal::Open, &wall), (4, DoomCause::Cut));
        assert_eq!(doom(Goal::Open, &[(2, 1), (2, 2), (3, 2)]), (3, DoomCause::Stopped));
        // The corner 1,1 is left with one neighbour, and is beside neither the knight nor the start.
        assert_eq!(doom(Goal::Closed, &[(2, 2), (2, 1), (3, 1), (4, 1)]), (3, DoomCause::DeadEnds));
        let around_start = [(1, 1), (2, 1), (2, 2), (1, 2), (1, 3)];
        assert_eq!(doom(Goal::Closed, &around_start), (4, DoomCause::NoWayHome));
    }

    proptest! {
        #[test]
        fn a_doomed_walk_could_not_have_succeeded_and_had_no_earlier_cut(
            graph in any_piece_on_a_board(2..8),
            rule in select(&["random", "least(floor(degree/3))"][..]),
            goal in select(&Goal::ALL[..]),
            seed: u64,
        ) {
            let stop = Stop::default();
            let heuristic = heuristic(rule);
            let walker = Walker::new(&graph, &heuristic, goal, seed, Kernel::best());
            let trace = walker.trace(graph.corner(), 0, &stop).unwrap();
            if graph.is_viable(graph.corner(), goal) && trace.ending != Ending::Success {
                let doom = DoomFinder::new(&graph, goal).find(&trace.squares, &stop).unwrap();
                let path = &trace.squares[..doom.step as usize];
                let first_cut =
                    (1..=path.len()).find(|&length| leaves_several_regions(&graph, &path[..length]));
                prop_assert_eq!(first_cut, (doom.cause == DoomCause::Cut).then_some(path.len()));
                prop_assert_ne!(doom.cause, DoomCause::Stopped);
                if graph.square_count() - path.len() <= 9 {
                    prop_assert!(!can_succeed(&graph, goal, &mut path.to_vec()));
                }
            }
        }
    }
}
