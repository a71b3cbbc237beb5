//! One walk on a [`Path`], and the ways of going on after its dead end.

use knightlab_base::stop::Stop;
use knightlab_base::{Result, named_enum};

use super::path::Path;
use super::rule::{Schedule, pick_at_random};
use super::stream::Stream;
use super::table::MoveTable;
use super::{Ending, MoveSet, Position, Rule, WalkTrace};
use crate::board::{Goal, Move, Square};

/// How, and for how long, a walk goes on after its first dead end.
/// [`Heuristic::with_rescue`](super::Heuristic::with_rescue) puts it to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rescue {
    pub method: RescueMethod,
    pub budget: u64,
}

impl Rescue {
    pub const DEFAULT_BUDGET: u64 = 100_000;
    pub const MAX_BUDGET: u64 = 1_000_000_000_000;

    /// A rescue of at most `budget` moves. Taking one back is free; reversing a tail costs one.
    pub fn new(method: RescueMethod, budget: u64) -> Rescue {
        Rescue { method, budget }
    }
}

named_enum! {
    /// The way in which a [`Rescue`] goes on. It displays as experiment files spell it.
    #[non_exhaustive]
    pub enum RescueMethod {
        /// Takes moves back, and tries the other candidates in the rule's order.
        Backtrack = "backtrack",
        /// Reverses a tail of the path, which gives it a new end.
        Euler = "euler",
        /// Begins again from the start.
        Restart = "restart",
    }
}

/// The memory of a [`RuleWalk`] that covers the whole board.
pub(super) const BYTES_PER_SQUARE: u64 = 44;

/// A walk under way. An `M` must have room for every move.
pub(super) struct RuleWalk<'a, M> {
    rule: &'a Rule,
    goal: Goal,
    stop: &'a Stop,
    schedule: Option<Schedule>,
    stream: Stream,
    move_count: usize,
    path: Path<'a, true>,
    /// The moves already tried out of each square of the path.
    tried: Vec<M>,
    /// The longest path at a dead end, and how much of it the present path still shares.
    longest: Vec<u32>,
    shared: usize,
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
            path: Path::new(table, start),
            tried: vec![M::default()],
            longest: Vec::new(),
            shared: 0,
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
        self.remember();
        let squares = self.longest.iter().map(|&index| graph.square(index as usize)).collect();
        self.path.recycle();
        Ok(WalkTrace { squares, ending, rescue_moves: self.moves })
    }

    fn go_on(&mut self, Rescue { method, budget }: Rescue) -> Result<Ending> {
        let mut next_split_check = 0;
        while !self.path.meets(self.goal) {
            let is_pruned = method == RescueMethod::Backtrack && self.path.is_hopeless(self.goal);
            let next = if is_pruned { None } else { self.choose()? };
            if next.is_none() {
                self.remember();
            }
            let length = self.path.squares().len();
            match (next, method) {
                (None, RescueMethod::Backtrack) if length == 1 => return Ok(Ending::NoTour),
                (None, RescueMethod::Backtrack) if self.moves >= next_split_check => {
                    // Looking at the whole board this seldom adds a constant to each move's cost.
                    next_split_check =
                        self.moves + 1 + self.path.graph().square_count() as u64 / 16;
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

    /// A random one of the reversals that lead on, or of all of them if none does.
    fn choose_pivot(&mut self) -> Option<usize> {
        let any_way_out = self.path.pivots().any(|pivot| self.path.is_way_out(pivot));
        let best =
            || self.path.pivots().filter(|&pivot| self.path.is_way_out(pivot) == any_way_out);
        best().nth(self.stream.draw().below(best().count() as u32) as usize)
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
        self.shared = self.shared.min(length);
    }

    fn reverse_from(&mut self, pivot: usize) -> Result<()> {
        // Long tails take long enough to be worth a look at the clock each time.
        const LONG_TAIL: usize = 1000;
        self.path.reverse_from(pivot);
        self.shared = self.shared.min(pivot);
        self.moves += 1;
        let is_long = self.path.squares().len() - pivot > LONG_TAIL;
        if is_long { self.stop.check() } else { self.stop.check_now_and_then(self.moves) }
    }

    fn remember(&mut self) {
        let squares = self.path.squares();
        if squares.len() > self.longest.len() || self.path.meets(self.goal) {
            self.longest.truncate(self.shared);
            self.longest.extend(&squares[self.shared..]);
            self.shared = squares.len();
        }
    }
}
