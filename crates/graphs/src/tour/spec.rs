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
    /// The construction of a closed tour with this symmetry.
    Symmetric(Symmetry),
    /// The walk of a heuristic in the trial of this number, whether or not it succeeds.
    Walk(Heuristic, u64),
    /// Euler's method, applied to a path.
    Path(SquarePath),
}

/// The tour that is wanted, and the way to make it.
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
        /// The walk's rescue spent its budget, and it is not proved that there is no such tour.
        GaveUp = "gave up",
        /// The work that was allowed neither found a tour nor proved that there is none.
        Undecided = "undecided",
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
    /// A tour between `ends`, the start and the end, which must be the graph's if they are given.
    ///
    /// Without a start, it begins where the source's path does, or at the corner. An open tour with
    /// nothing else asked of it may then start anywhere.
    pub fn new(
        graph: Graph,
        ends: [Option<Square>; 2],
        goal: Goal,
        seed: u64,
        source: Origin,
    ) -> Result<TourSpec> {
        let [start, end] = ends;
        let may_start_anywhere =
            start.is_none() && end.is_none() && goal == Goal::Open && matches!(source, Origin::Any);
        let start = start.unwrap_or_else(|| graph.corner());
        let mut request = TourRequest { graph, start, end, goal, symmetry: None, seed };
        match &source {
            Origin::Any => {}
            Origin::Symmetric(_) | Origin::Walk(..) if end.is_some() => {
                let cause = "the end of a symmetric tour, or of a greedy walk, cannot be chosen";
                return Err(Error::new(cause).fix("leave it out"));
            }
            Origin::Symmetric(symmetry) => {
                request.graph.require_knight_rectangle("symmetry")?;
                request.goal = Goal::Closed;
                request.symmetry = Some(*symmetry);
            }
            Origin::Walk(heuristic, _) => {
                heuristic.require(&request.graph, start)?;
            }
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

    /// Refuses a tour that would not fit in `free` bytes.
    pub fn require_memory(&self, free: u64) -> Result<()> {
        let needed = self.memory();
        if needed <= free {
            return Ok(());
        }
        let graph = &self.request.graph;
        let needed = text::size(needed);
        let free = text::size(free);
        let cause =
            format!("this tour of {graph} needs about {needed} of memory, and {free} is free");
        Err(Error::limit(cause).fix("use a smaller board or a larger machine"))
    }

    /// About the most bytes that making it takes.
    pub fn memory(&self) -> u64 {
        let graph = &self.request.graph;
        if let Origin::Walk(..) = self.source {
            return super::memory(&graph.frame().into(), None) + Walker::tracing_bytes(graph);
        }
        let is_ruled_out = if self.may_start_anywhere {
            graph.obstacle(Goal::Open).is_some()
        } else {
            self.request.obstacle().is_some()
        };
        if is_ruled_out { 0 } else { super::memory(graph, self.request.end) }
    }

    /// Tries the request's own start, and then the others if any will do, for as long as it takes.
    pub fn run(&self, stop: &Stop) -> Result<Product> {
        let product = self.run_from_start(u64::MAX, stop)?;
        if self.needs_other_starts(product.outcome) {
            return self.run_from_other_starts(u64::MAX, stop);
        }
        Ok(product)
    }

    /// Whether it may take a search, whose time nothing foretells.
    pub fn may_be_hard(&self) -> bool {
        let is_constructed =
            self.request.graph.knight_board().is_some() && self.request.end.is_none();
        !is_constructed && !matches!(self.source, Origin::Walk(..))
    }

    /// Whether this outcome from the request's own start leaves the question open.
    pub fn needs_other_starts(&self, outcome: TourOutcome) -> bool {
        self.may_start_anywhere && outcome == TourOutcome::Impossible
    }

    /// Tries every start but the request's own, which must have no tour.
    pub fn run_from_other_starts(&self, work: u64, stop: &Stop) -> Result<Product> {
        Ok(self.product(super::find_from_any_start(&self.request, work, stop)?))
    }

    /// Tries only the request's own start. [`find_within`](super::find_within) explains the `work`.
    pub fn run_from_start(&self, mut work: u64, stop: &Stop) -> Result<Product> {
        let TourRequest { ref graph, start, goal, seed, .. } = self.request;
        let answer = match &self.source {
            Origin::Any | Origin::Symmetric(_) => {
                super::find_within(&self.request, &mut work, stop)?
            }
            Origin::Path(path) => super::complete(&self.request, path.clone(), work, stop)?,
            Origin::Walk(heuristic, trial) => {
                let walker = Walker::new(graph, heuristic, goal, seed, Kernel::best());
                let trace = walker.trace(start, *trial, stop)?;
                return self.product_of_walk(heuristic, trace, stop);
            }
        };
        Ok(self.product(answer))
    }

    /// The product of a search, a construction or a completion.
    fn product(&self, answer: Option<Answer>) -> Product {
        let without_path = |outcome, account| Product {
            outcome,
            path: SquarePath::new(&self.request.graph, []),
            account,
        };
        match answer {
            Some(Answer::Tour(path, method)) => {
                let account = match &self.source {
                    Origin::Path(given) if *given == path => "as it was given".into(),
                    Origin::Path(_) if method != TourMethod::Euler => {
                        format!("found by {method}, because Euler's method did not finish")
                    }
                    _ => format!("found by {method}"),
                };
                Product { outcome: TourOutcome::Tour, path, account }
            }
            Some(Answer::Impossible(reason)) => {
                without_path(TourOutcome::Impossible, reason.to_string())
            }
            None => without_path(TourOutcome::Undecided, "the budget is spent".into()),
        }
    }

    /// The product of a walk: its tour, or else what became of it and whether any tour exists.
    fn product_of_walk(
        &self,
        heuristic: &Heuristic,
        trace: WalkTrace,
        stop: &Stop,
    ) -> Result<Product> {
        let path = SquarePath::new(&self.request.graph, trace.squares);
        let with_rescue = match trace.rescue_moves {
            0 => String::new(),
            moves => format!(" and {} of rescue", text::counted(moves, "move")),
        };
        if trace.ending == Ending::Success {
            let path = self.request.vouch_for(path)?;
            let account = format!("found by {heuristic}{with_rescue}");
            return Ok(Product { outcome: TourOutcome::Tour, path, account });
        }

        let walk = describe_failed_walk(&path, &with_rescue);
        if let Some(reason) = self.reason_after_failed_walk(trace.ending, stop)? {
            let account = format!("{reason}; {walk}");
            return Ok(Product { outcome: TourOutcome::Impossible, path, account });
        }
        let outcome = if trace.ending == Ending::BudgetSpent {
            TourOutcome::GaveUp
        } else {
            TourOutcome::Stuck
        };
        Ok(Product { outcome, path, account: walk })
    }

    /// Why there is no such tour, if that is known. A failed walk proves nothing by itself, so on a
    /// knight's whole board the question is decided. Elsewhere that could take for ever, and only
    /// arguments are tried.
    fn reason_after_failed_walk(&self, ending: Ending, stop: &Stop) -> Result<Option<Reason>> {
        if self.request.graph.knight_board().is_some() {
            return super::reason_for_none(&self.request, stop);
        }
        let by_rescue = (ending == Ending::NoTour).then_some(Reason::Exhausted);
        Ok(self.request.obstacle().or(by_rescue))
    }

    /// One sentence on what was made.
    pub fn summary(&self, product: &Product) -> String {
        let Product { outcome, path, account } = product;
        let graph = &self.request.graph;
        let wanted = self.wanted();
        // After a failed walk, only on a knight's whole board has a tour been found another way.
        let yet = match graph.knight_board() {
            Some(_) => format!(" Yet {graph} does have a {wanted}."),
            None => String::new(),
        };
        match outcome {
            TourOutcome::Tour => format!("{}, {account}.", describe(path)),
            TourOutcome::Impossible => format!("{graph} has no {wanted}: {account}."),
            TourOutcome::Stuck => format!("Stuck: {account}.{yet}"),
            TourOutcome::GaveUp => format!("Gave up: {account}.{yet}"),
            TourOutcome::Undecided => {
                format!("It is undecided whether {graph} has a {wanted}: {account}.")
            }
        }
    }

    /// What is wanted, in words such as "closed tour" or "tour from 1,1 to 8,1".
    pub fn wanted(&self) -> String {
        let TourRequest { ref graph, start, end, goal, symmetry, .. } = self.request;
        let start = graph.describe(start);
        let noun = if goal == Goal::Closed { "closed tour" } else { "tour" };
        match (symmetry, end) {
            (Some(symmetry), _) => format!("{noun} with {symmetry} symmetry"),
            (None, Some(end)) => format!("{noun} from {start} to {}", graph.describe(end)),
            (None, None) if goal == Goal::Closed || self.may_start_anywhere => noun.into(),
            (None, None) => format!("{noun} from {start}"),
        }
    }
}

/// Where a failed walk ended, as a clause. `with_rescue` names the moves of its rescue, if any.
fn describe_failed_walk(walk: &SquarePath, with_rescue: &str) -> String {
    let graph = walk.graph();
    let end = graph.describe(walk.squares().next_back().expect("a walk has its start"));
    if walk.len() < graph.square_count() {
        let visited = text::grouped(walk.len());
        let squares = text::grouped(graph.square_count());
        format!("the walk ends on {end} after {visited} of {squares} squares{with_rescue}")
    } else if graph.has_room_to_close() {
        format!("after every square{with_rescue} the walk ends on {end}, no move from its start")
    } else {
        format!("the walk ends on {end}")
    }
}

/// A tour in words, such as "A closed tour of 6x6 from 1,1 to 2,3 with quarter-turn symmetry".
pub fn describe(tour: &SquarePath) -> String {
    let graph = tour.graph();
    let kind = match super::closure(tour) {
        Goal::Open => "An open",
        Goal::Closed => "A closed",
    };
    let [start, end] = tour.ends().expect("a tour has a square").map(|end| graph.describe(end));
    let mut words = format!("{kind} tour of {graph} from {start} to {end}");
    if let Some(symmetry) = Symmetry::of(tour) {
        words += &format!(" with {symmetry} symmetry");
    }
    words
}
