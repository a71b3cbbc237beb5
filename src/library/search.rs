//! Finding a tour, or the reason that there is none, from a Rust program.

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_graphs::tour::{Origin, TourOutcome, TourSpec};
use knightlab_runner::Resources;

use super::Tour;

/// Finds the tour that `knightlab tour` prints, or proves that there is none.
///
/// For the knight on a whole board that is quick at any size. On other graphs, or with a fixed
/// end, it can take any amount of time, so give it a [`Stop`].
///
/// ```
/// use std::time::Duration;
///
/// use knightlab::{Goal, Graph, SearchOutcome, Stop, TourSearch};
///
/// let graph = Graph::open("10")?.with_piece(&"giraffe".parse()?)?;
/// let stop = Stop::after(Duration::from_secs(60));
/// match TourSearch::new(&graph).goal(Goal::Closed).stop(&stop).run()? {
///     SearchOutcome::Found(tour) => assert_eq!(tour.squares().count(), 100),
///     SearchOutcome::Impossible(reason) => unreachable!("{reason}"),
/// }
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TourSearch {
    graph: Graph,
    goal: Goal,
    start: Option<Square>,
    end: Option<Square>,
    seed: u64,
    stop: Stop,
}

/// What a [`TourSearch`] has settled. See [`TourSearch`] for an example.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchOutcome {
    /// A tour that is as it was asked for.
    Found(Tour),
    /// There is no such tour, for this reason: a theorem, an argument or a complete search.
    Impossible(String),
}

impl TourSearch {
    /// A search for any tour, open or closed, with seed 1.
    pub fn new(graph: &Graph) -> TourSearch {
        TourSearch {
            graph: graph.clone(),
            goal: Goal::Open,
            start: None,
            end: None,
            seed: 1,
            stop: Stop::default(),
        }
    }

    /// Sets whether the tour must be closed.
    pub fn goal(self, goal: Goal) -> TourSearch {
        TourSearch { goal, ..self }
    }

    /// Sets the first square. Without one it is the corner, or any other if that has no tour.
    pub fn start(self, start: Square) -> TourSearch {
        TourSearch { start: Some(start), ..self }
    }

    /// Sets both the first square and the last.
    pub fn between(self, start: Square, end: Square) -> TourSearch {
        TourSearch { start: Some(start), end: Some(end), ..self }
    }

    /// Sets the seed, which chooses among the tours and never decides whether there is one.
    pub fn seed(self, seed: u64) -> TourSearch {
        TourSearch { seed, ..self }
    }

    /// Lets `stop` cancel the search.
    pub fn stop(self, stop: &Stop) -> TourSearch {
        TourSearch { stop: stop.clone(), ..self }
    }

    /// Searches on the calling thread.
    ///
    /// # Errors
    /// If the start or the end is not a square of the graph, the search would not fit in the free
    /// memory, or it is stopped.
    pub fn run(&self) -> Result<SearchOutcome> {
        for square in [self.start, self.end].into_iter().flatten() {
            self.graph.require(square)?;
        }
        let ends = [self.start, self.end];
        let spec = TourSpec::new(self.graph.clone(), ends, self.goal, self.seed, Origin::Any)?;
        spec.require_memory(Resources::free(None, None).memory)?;
        let product = spec.run(&self.stop)?;
        match product.outcome {
            TourOutcome::Tour => Ok(SearchOutcome::Found(Tour::of_checked(product.path))),
            TourOutcome::Impossible => Ok(SearchOutcome::Impossible(product.account)),
            TourOutcome::Stuck | TourOutcome::GaveUp | TourOutcome::Undecided => {
                unreachable!("only a walk, or a search with a budget, can end so")
            }
        }
    }
}
