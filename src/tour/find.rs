//! Choosing how to answer a request for a tour.

use std::fmt;

use super::build::Construction;
use super::complete::by_euler;
use super::problem::{Ends, PathProblem, Solver};
use super::{KnightPath, Symmetry, check, wrapped};
use crate::board::{Board, Goal, Obstacle, Square};
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::random::SplitMix;
use crate::stop::Stop;

/// The tour that is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TourRequest {
    pub board: Board,
    /// A square of the board.
    pub start: Square,
    pub goal: Goal,
    /// Only for a closed tour of a rectangle.
    pub symmetry: Option<Symmetry>,
    /// Chooses among the tours; it never decides whether there is one.
    pub seed: u64,
}

#[derive(Debug)]
pub(crate) enum Answer {
    /// A tour that the checker has passed.
    Tour(KnightPath, TourMethod),
    Impossible(Reason),
}

named_enum! {
    /// How a tour was found.
    pub(crate) enum TourMethod {
        Search = "search",
        Construction = "construction",
        Euler = "Euler's method",
    }
}

/// Why there is no tour; it displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Theorem(Obstacle),
    Asymmetry(&'static str),
    Exhausted,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Theorem(obstacle) => obstacle.fmt(f),
            Reason::Asymmetry(argument) => f.write_str(argument),
            Reason::Exhausted => f.write_str("a complete search finds none"),
        }
    }
}

/// About the most bytes that finding a tour and numbering its squares take.
pub(crate) fn memory(board: Board) -> u64 {
    9 * board.square_count() as u64
}

/// Finds the tour, or the reason that there is none.
pub(crate) fn find(request: TourRequest, stop: &Stop) -> Result<Answer> {
    if let Some(reason) = request.obstacle() {
        return Ok(Answer::Impossible(reason));
    }
    let TourRequest { board, start, symmetry, seed, .. } = request;
    let solver = &mut Solver { ties: SplitMix::new(seed), stop };
    let ends = match symmetry {
        Some(symmetry) => Ends::Symmetric(symmetry),
        // A closed tour serves every start.
        None if board.obstacle(Goal::Closed).is_none() => Ends::Joined,
        None => Ends::From(start),
    };
    let (tour, method) = match request.construct(ends, solver)? {
        Some(tour) => (tour, TourMethod::Construction),
        None => match PathProblem::new(board, ends).solve(solver)? {
            Some(squares) => (KnightPath::new(board, squares), TourMethod::Search),
            None => return Ok(Answer::Impossible(Reason::Exhausted)),
        },
    };
    Ok(Answer::Tour(request.vouch_for(tour.begun_at(start))?, method))
}

/// Why there is no such tour, if there is none.
pub(crate) fn reason_for_none(request: TourRequest, stop: &Stop) -> Result<Option<Reason>> {
    Ok(match find(request, stop)? {
        Answer::Tour(..) => None,
        Answer::Impossible(reason) => Some(reason),
    })
}

/// Makes a tour of a faultless path from the request's start, by Euler's method. If that does not
/// finish, the answer is that of [`find`].
pub(crate) fn complete(request: TourRequest, path: KnightPath, stop: &Stop) -> Result<Answer> {
    let solver = &mut Solver { ties: SplitMix::new(request.seed), stop };
    let tour = request.obstacle().is_none().then(|| by_euler(path, request.goal, solver));
    match tour.transpose()?.flatten() {
        Some(tour) => Ok(Answer::Tour(request.vouch_for(tour)?, TourMethod::Euler)),
        None => find(request, stop),
    }
}

impl TourRequest {
    /// What rules the tour out without any search.
    pub fn obstacle(self) -> Option<Reason> {
        let theorem = self.board.obstacle_from(self.start, self.goal).map(Reason::Theorem);
        theorem.or_else(|| self.symmetry?.obstacle(self.board).map(Reason::Asymmetry))
    }

    /// The tour, unless the board is small enough to be searched whole.
    fn construct(self, ends: Ends, solver: &mut Solver<'_>) -> Result<Option<KnightPath>> {
        let board = self.board;
        if board.square_count() <= 2 {
            return Ok(Some(KnightPath::new(board, board.squares())));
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
            return Ok(Some(KnightPath::new(board, half.squares().chain(images))));
        }
        construction.build(solver).map(Some)
    }

    /// Lets a tour through only if the checker finds it to be all that was asked for.
    pub fn vouch_for(self, tour: KnightPath) -> Result<KnightPath> {
        let fault = match check(&tour) {
            Err(fault) => fault.to_string(),
            Ok(Goal::Open) if self.goal == Goal::Closed => "it is not closed".into(),
            Ok(_) if tour.squares().next() != Some(self.start) => "it starts elsewhere".into(),
            Ok(_) if self.symmetry.is_some_and(|symmetry| !symmetry.holds(&tour)) => {
                "it is not symmetric".into()
            }
            Ok(_) => return Ok(tour),
        };
        Err(Error::new(format!("the tour of {} that was found is wrong: {fault}", self.board))
            .fix("report this as a fault in knightlab"))
    }
}
