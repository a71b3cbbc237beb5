//! One tour to be made, as the `tour` command and a `[[tour]]` block both ask for it.

use serde::{Deserialize, Serialize};

use super::find::TourMethod;
use super::{Answer, KnightPath, Symmetry, TourRequest};
use crate::board::{Board, Goal, Square};
use crate::error::Result;
use crate::named::named_enum;
use crate::stop::Stop;
use crate::text;
use crate::walk::{Ending, Heuristic, Kernel, WalkTrace, Walker};

/// Where the tour is to come from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Whatever method suits the board.
    Any,
    Symmetric(Symmetry),
    /// One trial of a heuristic, whether or not it succeeds.
    Walk(Heuristic, u64),
    /// Euler's method, applied to a path.
    Path(KnightPath),
}

#[derive(Clone, Debug)]
pub(crate) struct TourSpec {
    pub request: TourRequest,
    pub source: Origin,
}

named_enum! {
    /// What became of a wanted tour.
    #[derive(Serialize, Deserialize)]
    pub(crate) enum TourOutcome {
        Tour = "tour",
        /// It is proved that there is none.
        Impossible = "impossible",
        /// The walk failed, though there is such a tour.
        Stuck = "stuck",
        /// The walk's rescue spent its budget, though there is such a tour.
        GaveUp = "gave up",
    }
}

/// What was made for a wanted tour.
pub(crate) struct Product {
    pub outcome: TourOutcome,
    /// The tour or the failed walk; otherwise it has no squares.
    pub path: KnightPath,
    /// How the tour was found, or why there is none, as a clause.
    pub account: String,
}

impl TourSpec {
    /// Without a `start`, it is that of the source's path, or the corner 1,1.
    pub fn new(
        board: Board,
        start: Option<Square>,
        goal: Goal,
        seed: u64,
        source: Origin,
    ) -> Result<TourSpec> {
        let start = board.require(start.unwrap_or(Square::CORNER))?;
        let mut request = TourRequest { board, start, goal, symmetry: None, seed };
        match &source {
            Origin::Any => {}
            Origin::Symmetric(symmetry) => {
                board.require_rectangle("symmetry")?;
                (request.goal, request.symmetry) = (Goal::Closed, Some(*symmetry));
            }
            Origin::Walk(heuristic, _) => drop(heuristic.require(board, start)?),
            Origin::Path(path) => request.start = path.squares().next().unwrap_or(start),
        }
        Ok(TourSpec { request, source })
    }

    /// All that determines the product.
    pub fn key(&self) -> String {
        let TourRequest { board, start, goal, seed, .. } = self.request;
        let source = match &self.source {
            Origin::Any => "any".into(),
            Origin::Symmetric(symmetry) => symmetry.to_string(),
            Origin::Walk(heuristic, trial) => {
                let rescue =
                    heuristic.rescue.map(|with| format!(" {} {}", with.method, with.budget));
                format!("trial {trial} of {heuristic}{}", rescue.unwrap_or_default())
            }
            Origin::Path(path) => format!("path {:?}", path.indices()),
        };
        format!("tour {board} {start} {goal} seed {seed} {source}")
    }

    /// About the most bytes that it takes.
    pub fn memory(&self) -> u64 {
        let board = self.request.board;
        match self.source {
            Origin::Walk(..) => super::memory(board) + Walker::tracing_bytes(board),
            _ if self.request.obstacle().is_some() => 0,
            _ => super::memory(board),
        }
    }

    pub fn run(&self, stop: &Stop) -> Result<Product> {
        let TourRequest { board, start, goal, seed, .. } = self.request;
        let answer = match &self.source {
            Origin::Any | Origin::Symmetric(_) => super::find(self.request, stop)?,
            Origin::Path(path) => super::complete(self.request, path.clone(), stop)?,
            Origin::Walk(heuristic, trial) => {
                let walker = Walker::new(board, heuristic, goal, seed, Kernel::best());
                return self.judge(heuristic, walker.trace(start, *trial, stop)?, stop);
            }
        };
        Ok(match answer {
            Answer::Tour(path, method) => {
                let account = match &self.source {
                    Origin::Path(given) if *given == path => "as it was given".into(),
                    Origin::Path(_) if method != TourMethod::Euler => {
                        format!("found by {method}, because Euler's method did not finish")
                    }
                    _ => format!("found by {method}"),
                };
                Product { outcome: TourOutcome::Tour, path, account }
            }
            Answer::Impossible(reason) => {
                let (path, account) = (KnightPath::new(board, []), reason.to_string());
                Product { outcome: TourOutcome::Impossible, path, account }
            }
        })
    }

    /// A failed walk proves nothing, so it is also decided whether there is such a tour.
    fn judge(&self, heuristic: &Heuristic, trace: WalkTrace, stop: &Stop) -> Result<Product> {
        let path = KnightPath::new(self.request.board, trace.squares);
        let rescued = match trace.rescue_moves {
            0 => String::new(),
            moves => format!(" and {} of rescue", text::counted(moves, "move")),
        };
        if trace.ending == Ending::Success {
            let (path, account) =
                (self.request.vouch_for(path)?, format!("found by {heuristic}{rescued}"));
            return Ok(Product { outcome: TourOutcome::Tour, path, account });
        }
        let (end, squares) = (path.squares().next_back(), path.board().square_count());
        let end = path.board().name(end.expect("a walk has its start"));
        let walk = if path.len() < squares {
            let (visited, squares) = (text::grouped(path.len()), text::grouped(squares));
            format!("the walk ends on {end} after {visited} of {squares} squares{rescued}")
        } else {
            format!("after every square{rescued} the walk ends on {end}, no move from its start")
        };
        let (outcome, account) = match super::reason_for_none(self.request, stop)? {
            Some(reason) => (TourOutcome::Impossible, format!("{reason}; {walk}")),
            None if trace.ending == Ending::BudgetSpent => (TourOutcome::GaveUp, walk),
            None => (TourOutcome::Stuck, walk),
        };
        Ok(Product { outcome, path, account })
    }

    /// One sentence on what was made.
    pub fn summary(&self, Product { outcome, path, account }: &Product) -> String {
        let TourRequest { board, start, goal, symmetry, .. } = self.request;
        let start = board.name(start);
        let wanted = match (symmetry, goal) {
            (Some(symmetry), _) => format!("closed tour with {symmetry} symmetry"),
            (None, Goal::Closed) => "closed tour".into(),
            (None, Goal::Open) => format!("tour from {start}"),
        };
        match outcome {
            TourOutcome::Tour => format!("{}, {account}.", describe(path)),
            TourOutcome::Impossible => format!("{board} has no {wanted}: {account}."),
            TourOutcome::Stuck => format!("Stuck: {account}. Yet {board} does have a {wanted}."),
            TourOutcome::GaveUp => format!("Gave up: {account}. Yet {board} does have a {wanted}."),
        }
    }
}

/// "A closed tour of 6x6 from 1,1 to 2,3 with quarter-turn symmetry", for a path that is a tour.
pub(crate) fn describe(tour: &KnightPath) -> String {
    let (board, sort) = (tour.board(), super::closure(tour));
    let [start, end] = tour.ends().expect("a tour has a square").map(|end| board.name(end));
    let article = if sort == Goal::Open { "An" } else { "A" };
    let symmetry = Symmetry::of(tour).map(|symmetry| format!(" with {symmetry} symmetry"));
    let symmetry = symmetry.unwrap_or_default();
    format!("{article} {sort} tour of {board} from {start} to {end}{symmetry}")
}

/// A square as the user spells it, or by one of the names that `starts` has for single squares.
pub(crate) fn start(board: Board, spelling: &str) -> Result<Square> {
    match text::fold(spelling).as_str() {
        "corner" => Ok(Square::CORNER),
        "centre" => Ok(board.centre()),
        _ => board.require(spelling.parse()?),
    }
}
