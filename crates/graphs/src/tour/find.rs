//! Choosing how to answer a request for a tour.

use std::fmt;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum};

use super::complete::by_euler;

use super::{SquarePath, Symmetry, any_graph, check, knight};
use crate::board::{Goal, Graph, Obstacle, Square};
use crate::cycle::TourEnds;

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
        Sweep = "a sweep",
        Sat = "a SAT solver",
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
    /// The work that it may still do, in units of about a nanosecond.
    pub work_left: u64,
}

/// What a solver has come to.
pub(super) enum Finding {
    Tour(FoundTour),
    /// A complete search finds none.
    NoTour,
    /// The work ran out first.
    Undecided,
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
    let mut unlimited = u64::MAX;
    Ok(find_within(request, &mut unlimited, stop)?.expect("the work lasts for centuries"))
}

/// Does as [`find`] does, but gives `None` once it has used up the `work_left`.
///
/// Work is counted in units of about a nanosecond, and is the same on every machine. A construction
/// counts as none. More work never changes an answer that less has given.
pub fn find_within(
    request: &TourRequest,
    work_left: &mut u64,
    stop: &Stop,
) -> Result<Option<Answer>> {
    if let Some(reason) = request.obstacle() {
        return Ok(Some(Answer::Impossible(reason)));
    }
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop, work_left: *work_left };
    let finding = match request.graph.knight_board() {
        Some(board) if request.end.is_none() => {
            knight::find(request, board, solver)?.map_or(Finding::NoTour, Finding::Tour)
        }
        _ => any_graph::find(request, solver)?,
    };
    *work_left = solver.work_left;
    finding.into_answer(|path| {
        // A construction knows only the board, and the request's graph may have a name.
        let tour = SquarePath::from_indices(&request.graph, path.into_indices());
        request.vouch_for(tour.begun_at(request.start))
    })
}

/// Finds an open tour from whichever square has one, when the request's own start has none. One
/// search covers every start, so a proof that there is none is not made again for each. It gives
/// `None` if that takes more than this much `work`.
pub(crate) fn find_from_any_start(
    request: &TourRequest,
    work: u64,
    stop: &Stop,
) -> Result<Option<Answer>> {
    if let Some(obstacle) = request.graph.obstacle(Goal::Open) {
        return Ok(Some(Answer::Impossible(Reason::Theorem(obstacle))));
    }
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop, work_left: work };
    any_graph::find_from_any_start(request, solver)?.into_answer(|path| {
        let start = path.squares().next().expect("a tour has a square");
        TourRequest { start, ..request.clone() }.vouch_for(path)
    })
}

impl Finding {
    /// The answer, if there is one. `checked` must let a tour through only if it is right.
    fn into_answer(
        self,
        checked: impl FnOnce(SquarePath) -> Result<SquarePath>,
    ) -> Result<Option<Answer>> {
        Ok(match self {
            Finding::Tour(FoundTour { path, method }) => Some(Answer::Tour(checked(path)?, method)),
            Finding::NoTour => Some(Answer::Impossible(Reason::Exhausted)),
            Finding::Undecided => None,
        })
    }
}

/// Why there is no such tour, if there is none.
pub fn reason_for_none(request: &TourRequest, stop: &Stop) -> Result<Option<Reason>> {
    Ok(match find(request, stop)? {
        Answer::Tour(..) => None,
        Answer::Impossible(reason) => Some(reason),
    })
}

/// Makes a tour of a faultless path from the request's start, by Euler's method. If that does not
/// finish, the answer is that of [`find_within`] with this much `work`.
pub(crate) fn complete(
    request: &TourRequest,
    path: SquarePath,
    mut work: u64,
    stop: &Stop,
) -> Result<Option<Answer>> {
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop, work_left: work };
    // A reversal could drop a fixed edge.
    if request.obstacle().is_none()
        && request.graph.fixed_edges().is_empty()
        && let Some(tour) = by_euler(path, request, solver)?
    {
        return Ok(Some(Answer::Tour(request.vouch_for(tour)?, TourMethod::Euler)));
    }
    find_within(request, &mut work, stop)
}

impl TourRequest {
    pub(super) fn ends(&self) -> TourEnds {
        match (self.end, self.goal) {
            (Some(end), _) => TourEnds::Between([self.start, end]),
            (None, Goal::Closed) => TourEnds::Joined,
            (None, Goal::Open) => TourEnds::From(self.start),
        }
    }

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
