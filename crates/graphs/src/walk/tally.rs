//! What became of some walks.

use serde::{Deserialize, Serialize};

use super::{Ending, WalkTrace};
use crate::board::{Goal, Graph, Square};

/// The totals of the walks from one start.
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
    pub first_failure: Option<u64>,
    /// Only a heuristic with a rescue has this.
    pub effort: Option<Box<Effort>>,
}

/// What the rescues of some walks cost, and how they ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    pub moves: u64,
    pub no_tour: u64,
    pub budget_spent: u64,
    /// The successes, by the first of [`Effort::budgets`] that would have been enough.
    successes: Vec<u64>,
}

impl Effort {
    /// 0, 1, 2, 5, 10, 20 and so on.
    pub fn budgets() -> impl Iterator<Item = u64> {
        let decades = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        std::iter::once(0).chain(decades)
    }

    /// The walks that succeeded within the first of [`Effort::budgets`] that is at least `budget`.
    pub fn successes_within(&self, budget: u64) -> u64 {
        self.successes.iter().take(Effort::bracket(budget) + 1).sum()
    }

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
pub(super) struct Reach {
    pub squares: u64,
    pub is_tour: bool,
    pub is_closed: bool,
}

impl Reach {
    /// `ends_beside_start` is asked only of a tour.
    pub fn new(graph: &Graph, squares: usize, ends_beside_start: impl Fn() -> bool) -> Reach {
        let is_tour = squares == graph.square_count();
        let is_closed = is_tour && graph.has_room_to_close() && ends_beside_start();
        Reach { squares: squares as u64, is_tour, is_closed }
    }

    pub fn of(squares: &[Square], graph: &Graph) -> Reach {
        Reach::new(graph, squares.len(), || graph.adjacent(squares[squares.len() - 1], squares[0]))
    }

    #[inline]
    pub fn meets(self, goal: Goal) -> bool {
        if goal == Goal::Open { self.is_tour } else { self.is_closed }
    }
}

/// Is told of each walk that misses its goal: the square on which it ended and, by
/// [`Graph::index`], whether it visited each.
pub(crate) type OnFailure<'a> = &'a mut dyn FnMut(Square, &[bool]);

/// A walk that missed its goal.
pub(super) struct Failure<'a> {
    /// The place of its start among the starts.
    pub slot: usize,
    pub trial: u64,
    pub end: Square,
    /// Finds whether it visited each square, by [`Graph::index`].
    pub visited: &'a dyn Fn() -> Vec<bool>,
}

/// Takes a kernel's failures, which are then left out of its tallies.
pub(super) type FailureSink<'a> = &'a mut dyn FnMut(Failure<'_>);

impl Tally {
    /// The walks that met the goal.
    pub fn successes(&self, goal: Goal) -> u64 {
        match goal {
            Goal::Open => self.tours,
            Goal::Closed => self.closed,
        }
    }

    #[inline]
    pub(super) fn count(&mut self, trial: u64, reach: Reach, goal: Goal) {
        self.walks += 1;
        self.tours += u64::from(reach.is_tour);
        self.closed += u64::from(reach.is_closed);
        self.squares_visited += reach.squares;
        if self.first_failure.is_none_or(|first| trial < first) && !reach.meets(goal) {
            self.first_failure = Some(trial);
        }
    }

    /// Notes that all its walks so far have succeeded, and needed no rescue.
    pub(super) fn count_no_effort(&mut self) {
        if self.walks > 0 {
            self.effort.get_or_insert_default().count_successes(0, self.walks);
        }
    }

    pub(super) fn count_effort(&mut self, trace: &WalkTrace) {
        let effort = self.effort.get_or_insert_default();
        effort.moves += trace.rescue_moves;
        match trace.ending {
            Ending::Success => effort.count_successes(Effort::bracket(trace.rescue_moves), 1),
            Ending::NoTour => effort.no_tour += 1,
            Ending::BudgetSpent => effort.budget_spent += 1,
            Ending::Stuck => {}
        }
    }

    /// Takes in other walks.
    pub fn add(&mut self, other: &Tally) {
        self.walks += other.walks;
        self.tours += other.tours;
        self.closed += other.closed;
        self.squares_visited += other.squares_visited;
        self.first_failure = self.first_failure.into_iter().chain(other.first_failure).min();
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
