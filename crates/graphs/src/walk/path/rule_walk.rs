//! One walk of a rule with its path, and the rescues that go on after its dead end.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::{MoveTable, WalkPath};
use crate::board::{Goal, Move, Square};
use crate::walk::rule::{Schedule, pick_at_random};
use crate::walk::stream::Stream;
use crate::walk::{Ending, MoveSet, Position, Rescue, RescueMethod, Rule, WalkTrace};

/// The memory, for each square, of a [`RuleWalk`] that covers the whole board.
pub(crate) const RULE_WALK_BYTES_PER_SQUARE: u64 = 44;

/// Backtracking checks whether the unvisited squares are split at most once in every `squares /
/// SPLIT_CHECKS_PER_BOARD` moves. A check reads the whole board, so this adds only a constant to
/// each move's cost.
const SPLIT_CHECKS_PER_BOARD: u64 = 16;

/// Reversing a longer tail takes long enough to be worth a look at the clock each time.
const LONG_TAIL: usize = 1000;

/// A walk under way. The set `M` must have room for every move of the graph.
pub(crate) struct RuleWalk<'a, M> {
    rule: &'a Rule,
    goal: Goal,
    stop: &'a Stop,
    /// The orders that break ties, or `None` if they are broken at random.
    schedule: Option<Schedule>,
    stream: Stream,
    /// The most moves that a square of the graph has.
    move_count: usize,
    path: WalkPath<'a, true>,
    /// The moves already tried out of each square of the path.
    tried: Vec<M>,
    /// The longest path that has reached a dead end, or the tour.
    longest: Vec<u32>,
    /// For how many squares the present path still agrees with `longest`.
    common_length: usize,
    /// The moves made so far. The count begins again at the first dead end.
    moves: u64,
}

impl<'a, M: MoveSet> RuleWalk<'a, M> {
    pub fn new(
        table: &'a MoveTable,
        rule: &'a Rule,
        start: Square,
        goal: Goal,
        stream: Stream,
        stop: &'a Stop,
    ) -> Self {
        RuleWalk {
            rule,
            goal,
            stop,
            schedule: rule.schedule(&table.graph, start),
            stream,
            move_count: table.graph.move_count(),
            path: WalkPath::new(table, start),
            tried: vec![M::default()],
            longest: Vec::new(),
            common_length: 0,
            moves: 0,
        }
    }

    /// Walks greedily, and then as the `rescue` allows.
    pub fn finish(mut self, rescue: Option<Rescue>) -> Result<WalkTrace> {
        while let Some(by) = self.choose()? {
            self.advance(by)?;
        }

        self.moves = 0;
        let graph = self.path.graph().clone();
        let ending = match rescue {
            _ if self.path.meets(self.goal) => Ending::Success,
            None => Ending::Stuck,
            Some(_) if !graph.is_viable(self.path.start(), self.goal) => Ending::NoTour,
            Some(rescue) => self.go_on(rescue)?,
        };

        self.update_longest();
        let squares = self.longest.iter().map(|&index| graph.square(index as usize)).collect();
        self.path.recycle();
        Ok(WalkTrace { squares, ending, rescue_moves: self.moves, forfeit: None })
    }

    /// Goes on from the first dead end, until the goal is met or the rescue can do no more.
    fn go_on(&mut self, rescue: Rescue) -> Result<Ending> {
        let Rescue { method, budget } = rescue;
        let mut next_split_check = 0;
        while !self.path.meets(self.goal) {
            let is_pruned = method == RescueMethod::Backtrack && self.path.is_hopeless(self.goal);
            let next = if is_pruned { None } else { self.choose()? };
            if next.is_none() {
                self.update_longest();
            }

            let length = self.path.squares().len();
            match (next, method) {
                // Taking moves back is free, so these arms come before that of the budget.
                (None, RescueMethod::Backtrack) if length == 1 => return Ok(Ending::NoTour),
                (None, RescueMethod::Backtrack) if self.moves >= next_split_check => {
                    let squares = self.path.graph().square_count() as u64;
                    next_split_check = self.moves + 1 + squares / SPLIT_CHECKS_PER_BOARD;
                    self.truncate(self.path.length_before_split().min(length - 1));
                }
                (None, RescueMethod::Backtrack) => self.truncate(length - 1),
                (None, _) if length == 1 => return Ok(Ending::Stuck),
                _ if self.moves == budget => return Ok(Ending::BudgetSpent),
                (Some(by), _) => self.advance(by)?,
                (None, RescueMethod::Restart) => {
                    self.truncate(1);
                    self.tried[0] = M::default();
                }
                (None, RescueMethod::Euler) => match self.choose_pivot() {
                    Some(pivot) => self.reverse_from(pivot)?,
                    None => return Ok(Ending::Stuck),
                },
            }
        }
        Ok(Ending::Success)
    }

    /// The rule's choice among the candidates that have not been tried from here.
    #[inline(always)]
    fn choose(&mut self) -> Result<Option<Move>> {
        let ties = self.path.ties(self.rule, &self.tried[self.tried.len() - 1])?;
        if ties.is_empty() {
            return Ok(None);
        }
        Ok(match &self.schedule {
            Some(schedule) => ties.first_in(schedule.order(|square| self.path.step_of(square))),
            None => pick_at_random(self.move_count, ties, self.stream.draw()),
        })
    }

    /// A random one of the reversals that let the knight go on, or of all of them if none does.
    fn choose_pivot(&mut self) -> Option<usize> {
        let any_way_out = self.path.pivots().any(|pivot| self.path.is_way_out(pivot));
        let best =
            || self.path.pivots().filter(|&pivot| self.path.is_way_out(pivot) == any_way_out);
        let chosen = self.stream.draw().below(best().count() as u32);
        best().nth(chosen as usize)
    }

    #[inline(always)]
    fn advance(&mut self, by: Move) -> Result<()> {
        let last = self.tried.len() - 1;
        self.tried[last].insert(by);
        self.tried.push(M::default());
        self.path.advance(by);
        self.moves += 1;
        self.stop.check_now_and_then(self.moves)
    }

    fn truncate(&mut self, length: usize) {
        self.path.truncate(length);
        self.tried.truncate(length);
        self.common_length = self.common_length.min(length);
    }

    fn reverse_from(&mut self, pivot: usize) -> Result<()> {
        self.path.reverse_from(pivot);
        self.common_length = self.common_length.min(pivot);
        self.moves += 1;
        let is_long = self.path.squares().len() - pivot > LONG_TAIL;
        if is_long { self.stop.check() } else { self.stop.check_now_and_then(self.moves) }
    }

    /// Copies the path to `longest`, if it is longer or meets the goal.
    fn update_longest(&mut self) {
        let squares = self.path.squares();
        if squares.len() > self.longest.len() || self.path.meets(self.goal) {
            self.longest.truncate(self.common_length);
            self.longest.extend(&squares[self.common_length..]);
            self.common_length = squares.len();
        }
    }
}
