//! Choosing how to answer a request for a tour.

use std::fmt;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum};

use super::complete::by_euler;

use super::{SquarePath, Symmetry, any_graph, check, knight};
use crate::board::{Goal, Graph, Obstacle, Square};

/// About the most bytes for each square that constructing a knight's tour and numbering it take.
const CONSTRUCTION_BYTES_PER_SQUARE: u64 = 11;

/// The tour that is wanted.
#[derive(Clone, Debug)]
pub struct TourRequest {
    pub graph: Graph,
    /// The first square, which must be one of the graph's.
    pub start: Square,
    /// The last square, if that is prescribed too. It must be one of the graph's.
    pub end: Option<Square>,
    pub goal: Goal,
    /// The symmetry that the tour must have. Only a closed tour of a knight's rectangle, with no
    /// prescribed end, may ask for one.
    pub symmetry: Option<Symmetry>,
    /// Chooses among the tours; it never decides whether there is one.
    pub seed: u64,
}

/// A tour, or the reason that there is none.
#[derive(Debug)]
pub enum Answer {
    /// A tour that the checker has passed.
    Tour(SquarePath, TourMethod),
    Impossible(Reason),
}

named_enum! {
    /// How a tour was found.
    pub enum TourMethod {
        Search = "search",
        Construction = "construction",
        Euler = "Euler's method",
    }
}

/// Why there is no tour; it displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A theorem about the graph, or about the tour's ends.
    Theorem(Obstacle),
    /// An argument about the symmetry or the closing move that was asked for.
    Argument(&'static str),
    /// A complete search finds none.
    Exhausted,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Theorem(obstacle) => obstacle.fmt(f),
            Reason::Argument(argument) => f.write_str(argument),
            Reason::Exhausted => f.write_str("a complete search finds none"),
        }
    }
}

/// What every search for one tour shares.
pub(super) struct Solver<'a> {
    /// The random draws that break ties.
    pub ties: SplitMix,
    pub stop: &'a Stop,
}

/// A tour that the checker has yet to see.
pub(super) struct FoundTour {
    pub path: SquarePath,
    pub method: TourMethod,
}

/// About the most bytes that finding a tour and numbering its squares take.
pub fn memory(graph: &Graph, end: Option<Square>) -> u64 {
    if graph.knight_board().is_some() && end.is_none() {
        CONSTRUCTION_BYTES_PER_SQUARE * graph.index_count() as u64
    } else {
        any_graph::memory(graph)
    }
}

/// Finds the tour, or the reason that there is none. That is quick for the knight on a whole board
/// with no fixed end, and can otherwise take any amount of time.
pub fn find(request: &TourRequest, stop: &Stop) -> Result<Answer> {
    if let Some(reason) = request.obstacle() {
        return Ok(Answer::Impossible(reason));
    }
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop };
    let found = match request.graph.knight_board() {
        Some(board) if request.end.is_none() => knight::find(request, board, solver)?,
        _ => any_graph::find(request, solver)?,
    };
    let Some(FoundTour { path, method }) = found else {
        return Ok(Answer::Impossible(Reason::Exhausted));
    };
    // A construction knows only the board, and the request's graph may have a name.
    let tour = SquarePath::from_indices(&request.graph, path.into_indices());
    Ok(Answer::Tour(request.vouch_for(tour.begun_at(request.start))?, method))
}

/// Finds an open tour from whichever square has one, when the request's own start has none. One
/// search covers every start, so a proof that there is none is not made again for each.
pub(crate) fn find_from_any_start(request: &TourRequest, stop: &Stop) -> Result<Answer> {
    let graph = &request.graph;
    if let Some(obstacle) = graph.obstacle(Goal::Open) {
        return Ok(Answer::Impossible(Reason::Theorem(obstacle)));
    }
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop };
    let Some(FoundTour { path, method }) = any_graph::find_from_any_start(request, solver)? else {
        return Ok(Answer::Impossible(Reason::Exhausted));
    };
    let start = path.squares().next().expect("a tour has a square");
    let from_there = TourRequest { start, ..request.clone() };
    Ok(Answer::Tour(from_there.vouch_for(path)?, method))
}

/// Why there is no such tour, if there is none.
pub fn reason_for_none(request: &TourRequest, stop: &Stop) -> Result<Option<Reason>> {
    Ok(match find(request, stop)? {
        Answer::Tour(..) => None,
        Answer::Impossible(reason) => Some(reason),
    })
}

/// Makes a tour of a faultless path from the request's start, by Euler's method. If that does not
/// finish, the answer is that of [`find`].
pub(crate) fn complete(request: &TourRequest, path: SquarePath, stop: &Stop) -> Result<Answer> {
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop };
    if request.obstacle().is_none()
        && let Some(tour) = by_euler(path, request, solver)?
    {
        return Ok(Answer::Tour(request.vouch_for(tour)?, TourMethod::Euler));
    }
    find(request, stop)
}

impl TourRequest {
    /// What rules the tour out without any search.
    pub fn obstacle(&self) -> Option<Reason> {
        let TourRequest { ref graph, start, end, goal, symmetry, .. } = *self;
        if let Some(obstacle) = graph.obstacle_from(start, goal) {
            return Some(Reason::Theorem(obstacle));
        }
        if let Some(end) = end {
            if let Some(obstacle) = graph.obstacle_between([start, end]) {
                return Some(Reason::Theorem(obstacle));
            }
            if goal == Goal::Closed && !graph.adjacent(start, end) {
                return Some(Reason::Argument("a closed tour ends a move from its start"));
            }
        }
        symmetry?.obstacle(graph.frame()).map(Reason::Argument)
    }

    /// Lets a tour through only if the checker finds it to be all that was asked for.
    pub fn vouch_for(&self, tour: SquarePath) -> Result<SquarePath> {
        let fault = match check(&tour) {
            Err(fault) => fault.describe(&self.graph),
            Ok(Goal::Open) if self.goal == Goal::Closed => "it is not closed".into(),
            Ok(_) if tour.squares().next() != Some(self.start) => "it starts elsewhere".into(),
            Ok(_) if self.end.is_some() && tour.squares().next_back() != self.end => {
                "it ends elsewhere".into()
            }
            Ok(_) if self.symmetry.is_some_and(|symmetry| !symmetry.holds(&tour)) => {
                "it is not symmetric".into()
            }
            Ok(_) => return Ok(tour),
        };
        Err(Error::new(format!("the tour of {} that was found is wrong: {fault}", self.graph))
            .fix("report this as a fault in knightlab"))
    }
}
