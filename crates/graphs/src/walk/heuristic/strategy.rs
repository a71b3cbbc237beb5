//! The one trait for anything that attempts a tour.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use crate::board::{Goal, Graph, Square};
use crate::walk::stream::Stream;
use crate::walk::{Ending, Forfeit, Kernel, Rescue, Rule};

/// A way of attempting a tour: given a graph, a start and random numbers, it makes a path.
///
/// The built-in rules and the schedule of Squirrel and Cull are strategies, and a type of your own
/// can be one. [`Heuristic::new`](super::Heuristic::new) puts it to use. Every path that it gives
/// is checked, move by move.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Board, Goal, Graph, Heuristic, MakePath, Result, Square, Stop, Strategy, Sweep};
///
/// /// Moves to a random unvisited neighbour until there is none.
/// struct Wander;
///
/// impl Strategy for Wander {
///     fn prepare(&self, _: &Graph, _: Goal, _: &Stop) -> Result<MakePath<'_>> {
///         Ok(Box::new(|attempt| {
///             let mut path = vec![attempt.start()];
///             loop {
///                 let here = path[path.len() - 1];
///                 let neighbours = attempt.graph().neighbours(here).map(|(_, to)| to);
///                 let free: Vec<Square> = neighbours.filter(|to| !path.contains(to)).collect();
///                 if free.is_empty() {
///                     return Ok(path);
///                 }
///                 path.push(free[attempt.random_below(free.len())]);
///             }
///         }))
///     }
/// }
///
/// // On 3x3 the knight can only go around the edge, so every walk has eight squares.
/// let sweep = Sweep::new(Board::rectangle(3, 3)?, Heuristic::new("wander", 1, Wander)?);
/// assert_eq!(sweep.trials(10).run(&[Square::CORNER])?[0].squares_visited, 80);
/// # Ok::<(), knightlab::Error>(())
/// ```
pub trait Strategy: Send + Sync + 'static {
    /// Does the work that all walks on one graph can share, and gives the function that makes them.
    /// It is called before the first walk is made, and never merely to plan an experiment.
    ///
    /// # Errors
    /// If the strategy cannot work on this graph, or `stop` was requested. Either ends the run.
    fn prepare(&self, graph: &Graph, goal: Goal, stop: &Stop) -> Result<MakePath<'_>>;

    /// Whether two trials from one start can differ. If they cannot, only one is made.
    fn is_random(&self) -> bool {
        true
    }

    /// The starts that it is limited to on this graph, or `None` if it can begin anywhere.
    fn domain(&self, _graph: &Graph) -> Option<Domain> {
        None
    }

    /// The rule that makes exactly the same walks, if there is one. The kernels then make those
    /// walks many times faster, and rescues, tie trees and splitting become possible.
    #[doc(hidden)]
    fn rule(&self) -> Option<&Rule> {
        None
    }

    /// Whether its walks are made outside knightlab, by code that is slow and may misbehave. Only
    /// such a strategy may [forfeit](Attempt::forfeit) a walk, and its walks must be traced one by one.
    #[doc(hidden)]
    fn is_external(&self) -> bool {
        false
    }
}

/// Makes one walk of a prepared [`Strategy`], which has an example.
///
/// It gives the squares in order, beginning with the start; a path that stops short is a failed
/// walk. Threads share it and call it in no fixed order, so the path must depend on nothing but the
/// [`Attempt`].
pub type MakePath<'a> = Box<dyn Fn(&mut Attempt<'_>) -> Result<Vec<Square>> + Send + Sync + 'a>;

/// The only starts from which a [`Strategy`] is defined on some graph. An experiment leaves the
/// others out, and says so.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Domain, Square};
///
/// let domain = Domain { starts: vec![Square::CORNER], description: "the corner a1" };
/// assert!(!domain.starts.contains(&Square::new(2, 2)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    /// The squares from which the strategy can begin. There may be none.
    pub starts: Vec<Square>,
    /// Completes the sentence "It is defined only from ...", on every graph.
    pub description: &'static str,
}

/// What one walk is given. [`Strategy`] has an example.
pub struct Attempt<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) start: Square,
    pub(crate) stream: Stream,
    pub(crate) stop: &'a Stop,
    pub(crate) kernel: Kernel,
    pub(crate) rescue: Option<Rescue>,
    /// The path up to the first dead end, if a kernel has already made it.
    pub(crate) greedy: Option<Vec<Square>>,
    /// Filled in by a rule's walk, since its path alone does not show how a rescue went.
    pub(crate) rescue_report: Option<RescueReport>,
    pub(crate) forfeit: Option<Forfeit>,
}

/// How a walk ended, and how many moves its rescue made.
#[derive(Clone, Copy)]
pub(crate) struct RescueReport {
    pub ending: Ending,
    pub moves: u64,
}

impl<'a> Attempt<'a> {
    /// The graph that the strategy was prepared for.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The square with which the path must begin.
    pub fn start(&self) -> Square {
        self.start
    }

    /// Makes the walk count as a failure, and gives the path to return for it.
    #[doc(hidden)]
    pub fn forfeit(&mut self, forfeit: Forfeit) -> Vec<Square> {
        self.forfeit = Some(forfeit);
        vec![self.start]
    }

    /// A long walk should [check](Stop::check) this now and then.
    pub fn stop(&self) -> &'a Stop {
        self.stop
    }

    /// The next 64 random bits, such as for a generator of your own. They follow from the seed, the
    /// graph, the start and the number of the trial, and are the same in every release.
    pub fn random_bits(&mut self) -> u64 {
        let high = self.stream.draw().0;
        let low = self.stream.draw().0;
        u64::from(high) << 32 | u64::from(low)
    }

    /// A random number below `bound`, from [`Attempt::random_bits`]; 0 if `bound` is 0.
    pub fn random_below(&mut self, bound: usize) -> usize {
        let scaled = u128::from(self.random_bits()) * bound as u128;
        (scaled >> 64) as usize
    }
}
