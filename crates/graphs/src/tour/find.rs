//! Choosing how to answer a request for a tour.

use std::fmt;

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum};

use super::build::Construction;
use super::complete::by_euler;
use super::problem::{Ends, PathProblem, Solver};
use super::{SquarePath, Symmetry, any_graph, check, wrapped};
use crate::board::{Board, Goal, Graph, Obstacle, Square};

/// The tour that is wanted.
#[derive(Clone, Debug)]
pub struct TourRequest {
    pub graph: Graph,
    /// A square of the graph.
    pub start: Square,
    /// Likewise, if the last square is fixed too.
    pub end: Option<Square>,
    pub goal: Goal,
    /// Only for a closed tour of a knight's rectangle, with no fixed end.
    pub symmetry: Option<Symmetry>,
    /// Chooses among the tours; it never decides whether there is one.
    pub seed: u64,
}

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
    Theorem(Obstacle),
    Argument(&'static str),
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

/// About the most bytes that finding a tour and numbering its squares take.
pub fn memory(graph: &Graph, end: Option<Square>) -> u64 {
    let squares = graph.index_count() as u64;
    let edges = graph
        .listed_edges()
        .map_or(graph.square_count() * graph.move_count() / 2, |it| it.edge_count());
    match (graph.knight_board(), end) {
        (Some(_), None) => 11 * squares,
        _ => any_graph::BYTES.0 * squares + any_graph::BYTES.1 * edges as u64,
    }
}

/// Finds the tour, or the reason that there is none. Off the knight's whole boards, and with a
/// fixed end, that can take any amount of time.
pub fn find(request: &TourRequest, stop: &Stop) -> Result<Answer> {
    if let Some(reason) = request.obstacle() {
        return Ok(Answer::Impossible(reason));
    }
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop };
    let found = match (request.graph.knight_board(), request.end) {
        (Some(board), None) => request.of_knight(board, solver)?,
        _ => any_graph::find(request, solver)?,
    };
    let Some((tour, method)) = found else { return Ok(Answer::Impossible(Reason::Exhausted)) };
    let tour = SquarePath::from_indices(&request.graph, tour.into_indices());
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
    let Some((tour, method)) = any_graph::find_from_any_start(request, solver)? else {
        return Ok(Answer::Impossible(Reason::Exhausted));
    };
    let start = tour.squares().next().expect("a tour has a square");
    Ok(Answer::Tour(TourRequest { start, ..request.clone() }.vouch_for(tour)?, method))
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
    let tour = request.obstacle().is_none().then(|| by_euler(path, request, solver));
    match tour.transpose()?.flatten() {
        Some(tour) => Ok(Answer::Tour(request.vouch_for(tour)?, TourMethod::Euler)),
        None => find(request, stop),
    }
}

impl TourRequest {
    /// What rules the tour out without any search.
    pub fn obstacle(&self) -> Option<Reason> {
        let TourRequest { ref graph, start, end, goal, .. } = *self;
        let between = || graph.obstacle_between([start, end?]);
        let theorem = graph.obstacle_from(start, goal).or_else(between).map(Reason::Theorem);
        let is_apart = goal == Goal::Closed && end.is_some_and(|end| !graph.adjacent(start, end));
        let apart = is_apart.then_some("a closed tour ends a move from its start");
        theorem.or_else(|| {
            apart.or_else(|| self.symmetry?.obstacle(graph.frame())).map(Reason::Argument)
        })
    }

    /// A tour of a whole board, which may begin anywhere if it is closed.
    fn of_knight(
        &self,
        board: Board,
        solver: &mut Solver<'_>,
    ) -> Result<Option<(SquarePath, TourMethod)>> {
        let ends = match self.symmetry {
            Some(symmetry) => Ends::Symmetric(symmetry),
            // A closed tour serves every start.
            None if board.obstacle(Goal::Closed).is_none() => Ends::Joined,
            None => Ends::From(self.start),
        };
        if let Some(tour) = self.construct(board, ends, solver)? {
            return Ok(Some((tour, TourMethod::Construction)));
        }
        let squares = PathProblem::new(board, ends).solve(solver)?;
        Ok(squares.map(|squares| (SquarePath::new(board, squares), TourMethod::Search)))
    }

    /// The tour, unless the board is small enough to be searched whole.
    fn construct(
        &self,
        board: Board,
        ends: Ends,
        solver: &mut Solver<'_>,
    ) -> Result<Option<SquarePath>> {
        if board.square_count() <= 2 {
            return Ok(Some(SquarePath::new(board, board.squares())));
        }
        if board.wraps().contains(&true) {
            let is_large = board.square_count() > wrapped::SMALL;
            return is_large.then(|| wrapped::build(board, self.start, solver)).transpose();
        }
        let construction = Construction::new(board, ends);
        if construction.is_uncut() {
            return Ok(None);
        }
        if self.symmetry == Some(Symmetry::Mirror) {
            let half = Construction::mirrored(board).build(solver)?;
            let images = half.squares().map(|square| Symmetry::Mirror.image(board, square));
            return Ok(Some(SquarePath::new(board, half.squares().chain(images))));
        }
        construction.build(solver).map(Some)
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
