//! The totals of many walks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Ending, WalkTrace};
use crate::board::{Goal, Graph, Square};

/// The totals of the walks from one start.
///
/// ```
/// # use knightlab_graphs as knightlab;
/// use knightlab::{Board, Square, Sweep};
///
/// // On 3x3 the knight can only go around the edge, so every walk has eight squares.
/// let sweep = Sweep::new(Board::rectangle(3, 3)?, "warnsdorff".parse()?).trials(10);
/// let tally = &sweep.run(&[Square::CORNER])?[0];
/// assert_eq!((tally.walks, tally.tours, tally.squares_visited), (10, 0, 80));
/// # Ok::<(), knightlab::Error>(())
/// ```
// Journals hold this type: a change to its fields needs a new key for the units that store it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The number of walks.
    pub walks: u64,
    /// Those that visited every square.
    pub tours: u64,
    /// The tours that end a move from their start.
    pub closed: u64,
    /// The sum of the walks' lengths in squares.
    pub squares_visited: u64,
    /// The lowest trial that missed the goal.
    #[doc(hidden)]
    pub first_failure: Option<u64>,
    /// What the rescues cost, if the heuristic has a rescue.
    #[doc(hidden)]
    pub effort: Option<Box<Effort>>,
}

/// What the rescues of some walks cost, and how they ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// The moves made after first dead ends.
    pub moves: u64,
    /// The walks that showed that there is no tour from their start.
    pub no_tour: u64,
    /// The walks that ran out of moves.
    pub budget_spent: u64,
    /// The successes, by the first of [`Effort::budgets`] that would have been enough.
    successes: Vec<u64>,
}

impl Effort {
    /// The budgets by which successes are counted: 0, 1, 2, 5, 10, 20 and so on.
    pub fn budgets() -> impl Iterator<Item = u64> {
        let decades = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        std::iter::once(0).chain(decades)
    }

    /// The walks that succeeded within the first of [`Effort::budgets`] that is at least `budget`.
    pub fn successes_within(&self, budget: u64) -> u64 {
        self.successes.iter().take(Effort::bracket(budget) + 1).sum()
    }

    /// The index among [`Effort::budgets`] of the first that allows this many moves.
    fn bracket(moves: u64) -> usize {
        Effort::budgets().take_while(|&budget| budget < moves).count()
    }

    fn count_successes(&mut self, bracket: usize, count: u64) {
        self.successes.resize(self.successes.len().max(bracket + 1), 0);
        self.successes[bracket] += count;
    }
}

/// How far one walk got.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The number of squares that it visited.
    pub squares: u64,
    pub is_tour: bool,
    pub is_closed: bool,
}

impl Reach {
    /// The reach of a walk of so many `squares`. `ends_beside_start` is called only for a tour.
    pub fn new(graph: &Graph, squares: usize, ends_beside_start: impl Fn() -> bool) -> Reach {
        let is_tour = squares == graph.square_count();
        let is_closed = is_tour && graph.has_room_to_close() && ends_beside_start();
        Reach { squares: squares as u64, is_tour, is_closed }
    }

    /// The reach of a path, which must have at least one square.
    pub fn of_path(squares: &[Square], graph: &Graph) -> Reach {
        Reach::new(graph, squares.len(), || graph.adjacent(squares[squares.len() - 1], squares[0]))
    }

    #[inline]
    pub fn meets(self, goal: Goal) -> bool {
        if goal == Goal::Open { self.is_tour } else { self.is_closed }
    }
}

/// Identifies one of the walks of some trials from some starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WalkIndex {
    /// An index into the list of starts.
    pub start_index: usize,
    pub trial: u64,
}

impl WalkIndex {
    /// Each of the trials from the first start, then each from the second, and so on.
    #[inline]
    pub fn all(starts: &[Square], trials: Range<u64>) -> impl Iterator<Item = WalkIndex> {
        (0..starts.len()).flat_map(move |start_index| {
            trials.clone().map(move |trial| WalkIndex { start_index, trial })
        })
    }
}

// For knightlab's own crates, and no part of the library's promise.
#[doc(hidden)]
impl Tally {
    /// The walks that met the goal.
    pub fn successes(&self, goal: Goal) -> u64 {
        match goal {
            Goal::Open => self.tours,
            Goal::Closed => self.closed,
        }
    }

    /// Adds one walk.
    #[inline]
    pub fn count(&mut self, trial: u64, reach: Reach, goal: Goal) {
        self.walks += 1;
        self.tours += u64::from(reach.is_tour);
        self.closed += u64::from(reach.is_closed);
        self.squares_visited += reach.squares;
        if self.first_failure.is_none_or(|first| trial < first) && !reach.meets(goal) {
            self.first_failure = Some(trial);
        }
    }

    /// Notes that all its walks so far have succeeded, and needed no rescue.
    pub(crate) fn count_no_effort(&mut self) {
        if self.walks > 0 {
            self.effort.get_or_insert_default().count_successes(0, self.walks);
        }
    }

    /// Adds the cost and the ending of one walk's rescue.
    pub(crate) fn count_effort(&mut self, trace: &WalkTrace) {
        let effort = self.effort.get_or_insert_default();
        effort.moves += trace.rescue_moves;
        match trace.ending {
            Ending::Success => effort.count_successes(Effort::bracket(trace.rescue_moves), 1),
            Ending::NoTour => effort.no_tour += 1,
            Ending::BudgetSpent => effort.budget_spent += 1,
            Ending::Stuck => {}
        }
    }

    /// Adds the totals of other walks.
    pub fn add(&mut self, other: &Tally) {
        self.walks += other.walks;
        self.tours += other.tours;
        self.closed += other.closed;
        self.squares_visited += other.squares_visited;
        self.first_failure = match (self.first_failure, other.first_failure) {
            (Some(ours), Some(theirs)) => Some(ours.min(theirs)),
            (ours, theirs) => ours.or(theirs),
        };
        if let Some(more) = &other.effort {
            let effort = self.effort.get_or_insert_default();
            effort.moves += more.moves;
            effort.no_tour += more.no_tour;
            effort.budget_spent += more.budget_spent;
            for (bracket, &count) in more.successes.iter().enumerate() {
                effort.count_successes(bracket, count);
            }
        }
    }
}
