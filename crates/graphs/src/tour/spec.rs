//! One tour to be made, as the `tour` command and a `[[tour]]` block both ask for it.

use knightlab_base::stop::Stop;
use knightlab_base::{Error, Result, named_enum, text};
use serde::{Deserialize, Serialize};

use super::find::TourMethod;
use super::{Answer, Reason, SquarePath, Symmetry, TourRequest};
use crate::board::{Goal, Graph, Square};
use crate::walk::{Ending, Heuristic, Kernel, WalkTrace, Walker};

/// Where the tour is to come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// Whatever method suits the board.
    Any,
    Symmetric(Symmetry),
    /// One trial of a heuristic, whether or not it succeeds.
    Walk(Heuristic, u64),
    /// Euler's method, applied to a path.
    Path(SquarePath),
}

#[derive(Clone, Debug)]
pub struct TourSpec {
    pub request: TourRequest,
    pub source: Origin,
    /// Whether any other start will do, if the request's has no tour.
    pub may_start_anywhere: bool,
}

named_enum! {
    /// What became of a wanted tour.
    #[derive(Serialize, Deserialize)]
    pub enum TourOutcome {
        Tour = "tour",
        /// It is proved that there is none.
        Impossible = "impossible",
        /// The walk failed, and it is not proved that there is no such tour.
        Stuck = "stuck",
        /// The walk's rescue spent its budget, and the same holds.
        GaveUp = "gave up",
    }
}

/// What was made for a wanted tour.
pub struct Product {
    pub outcome: TourOutcome,
    /// The tour or the failed walk; otherwise it has no squares.
    pub path: SquarePath,
    /// How the tour was found, or why there is none, as a clause.
    pub account: String,
}

impl TourSpec {
    /// Without a `start`, it is that of the source's path, or the corner; an open tour with nothing
    /// else asked of it may then start anywhere. The squares must be the graph's.
    pub fn new(
        graph: Graph,
        [start, end]: [Option<Square>; 2],
        goal: Goal,
        seed: u64,
        source: Origin,
    ) -> Result<TourSpec> {
        let may_start_anywhere =
            start.is_none() && end.is_none() && goal == Goal::Open && matches!(source, Origin::Any);
        let start = start.unwrap_or_else(|| graph.corner());
        let mut request =
            TourRequest { graph: graph.clone(), start, end, goal, symmetry: None, seed };
        match &source {
            Origin::Any => {}
            Origin::Symmetric(_) | Origin::Walk(..) if end.is_some() => {
                return Err(Error::new(
                    "the end of a symmetric tour, or of a greedy walk, cannot be chosen",
                )
                .fix("leave it out"));
            }
            Origin::Symmetric(symmetry) => {
                graph.require_knight_rectangle("symmetry")?;
                (request.goal, request.symmetry) = (Goal::Closed, Some(*symmetry));
            }
            Origin::Walk(heuristic, _) => drop(heuristic.require(&graph, start)?),
            Origin::Path(path) => request.start = path.squares().next().unwrap_or(start),
        }
        Ok(TourSpec { request, source, may_start_anywhere })
    }

    /// All that determines the product of [`TourSpec::run_from_start`].
    pub fn key(&self) -> String {
        let TourRequest { ref graph, start, end, goal, seed, .. } = self.request;
        let source = match &self.source {
            Origin::Any => "any".into(),
            Origin::Symmetric(symmetry) => symmetry.to_string(),
            Origin::Walk(heuristic, trial) => format!("trial {trial} of {}", heuristic.key()),
            Origin::Path(path) => format!("path {:?}", path.indices()),
        };
        let end = end.map(|end| format!(" to {end}")).unwrap_or_default();
        format!("tour {} {start}{end} {goal} seed {seed} {source}", graph.key())
    }

    /// About the most bytes that it takes.
    pub fn memory(&self) -> u64 {
        let TourRequest { ref graph, end, .. } = self.request;
        match self.source {
            Origin::Walk(..) => {
                super::memory(&graph.frame().into(), None) + Walker::tracing_bytes(graph)
            }
            _ if self.may_start_anywhere && graph.obstacle(Goal::Open).is_some() => 0,
            _ if !self.may_start_anywhere && self.request.obstacle().is_some() => 0,
            _ => super::memory(graph, end),
        }
    }

    pub fn run(&self, stop: &Stop) -> Result<Product> {
        let product = self.run_from_start(stop)?;
        if self.needs_other_starts(product.outcome) {
            return self.run_from_other_starts(stop);
        }
        Ok(product)
    }

    /// Whether this outcome from the request's own start leaves the question open.
    pub fn needs_other_starts(&self, outcome: TourOutcome) -> bool {
        self.may_start_anywhere && outcome == TourOutcome::Impossible
    }

    pub fn run_from_other_starts(&self, stop: &Stop) -> Result<Product> {
        Ok(self.product(super::find_from_any_start(&self.request, stop)?))
    }

    /// Tries only the request's own start.
    pub fn run_from_start(&self, stop: &Stop) -> Result<Product> {
        let TourRequest { ref graph, start, goal, seed, .. } = self.request;
        let answer = match &self.source {
            Origin::Any | Origin::Symmetric(_) => super::find(&self.request, stop)?,
            Origin::Path(path) => super::complete(&self.request, path.clone(), stop)?,
            Origin::Walk(heuristic, trial) => {
                let walker = Walker::new(graph, heuristic, goal, seed, Kernel::best());
                return self.judge(heuristic, walker.trace(start, *trial, stop)?, stop);
            }
        };
        Ok(self.product(answer))
    }

    fn product(&self, answer: Answer) -> Product {
        match answer {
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
                let path = SquarePath::new(&self.request.graph, []);
                Product { outcome: TourOutcome::Impossible, path, account: reason.to_string() }
            }
        }
    }

    /// A failed walk proves nothing, so it is also decided whether there is such a tour. Off the
    /// knight's whole boards that could take for ever, and only arguments are tried.
    fn judge(&self, heuristic: &Heuristic, trace: WalkTrace, stop: &Stop) -> Result<Product> {
        let graph = &self.request.graph;
        let path = SquarePath::new(graph, trace.squares);
        let rescued = match trace.rescue_moves {
            0 => String::new(),
            moves => format!(" and {} of rescue", text::counted(moves, "move")),
        };
        if trace.ending == Ending::Success {
            let path = self.request.vouch_for(path)?;
            let account = format!("found by {heuristic}{rescued}");
            return Ok(Product { outcome: TourOutcome::Tour, path, account });
        }
        let end = path.squares().next_back();
        let squares = graph.square_count();
        let end = graph.describe(end.expect("a walk has its start"));
        let walk = if path.len() < squares {
            let visited = text::grouped(path.len());
            let squares = text::grouped(squares);
            format!("the walk ends on {end} after {visited} of {squares} squares{rescued}")
        } else if !graph.has_room_to_close() {
            format!("the walk ends on {end}")
        } else {
            format!("after every square{rescued} the walk ends on {end}, no move from its start")
        };
        let reason = match graph.knight_board() {
            Some(_) => super::reason_for_none(&self.request, stop)?,
            None => self
                .request
                .obstacle()
                .or((trace.ending == Ending::NoTour).then_some(Reason::Exhausted)),
        };
        let (outcome, account) = match reason {
            Some(reason) => (TourOutcome::Impossible, format!("{reason}; {walk}")),
            None if trace.ending == Ending::BudgetSpent => (TourOutcome::GaveUp, walk),
            None => (TourOutcome::Stuck, walk),
        };
        Ok(Product { outcome, path, account })
    }

    /// One sentence on what was made.
    pub fn summary(&self, Product { outcome, path, account }: &Product) -> String {
        let graph = &self.request.graph;
        let wanted = self.wanted();
        let yet = graph.knight_board().map(|_| format!(" Yet {graph} does have a {wanted}."));
        match outcome {
            TourOutcome::Tour => format!("{}, {account}.", describe(path)),
            TourOutcome::Impossible => format!("{graph} has no {wanted}: {account}."),
            TourOutcome::Stuck => format!("Stuck: {account}.{}", yet.unwrap_or_default()),
            TourOutcome::GaveUp => format!("Gave up: {account}.{}", yet.unwrap_or_default()),
        }
    }

    /// "closed tour", "tour from 1,1 to 8,1".
    pub fn wanted(&self) -> String {
        let TourRequest { ref graph, start, end, goal, symmetry, .. } = self.request;
        let start = graph.describe(start);
        let sort = if goal == Goal::Closed { "closed tour" } else { "tour" };
        match (symmetry, end) {
            (Some(symmetry), _) => format!("{sort} with {symmetry} symmetry"),
            (None, Some(end)) => format!("{sort} from {start} to {}", graph.describe(end)),
            (None, None) if goal == Goal::Closed || self.may_start_anywhere => sort.into(),
            (None, None) => format!("{sort} from {start}"),
        }
    }
}

/// "A closed tour of 6x6 from 1,1 to 2,3 with quarter-turn symmetry", for a path that is a tour.
pub fn describe(tour: &SquarePath) -> String {
    let graph = tour.graph();
    let sort = super::closure(tour);
    let [start, end] = tour.ends().expect("a tour has a square").map(|end| graph.describe(end));
    let article = if sort == Goal::Open { "An" } else { "A" };
    let symmetry = Symmetry::of(tour).map(|symmetry| format!(" with {symmetry} symmetry"));
    let symmetry = symmetry.unwrap_or_default();
    format!("{article} {sort} tour of {graph} from {start} to {end}{symmetry}")
}
