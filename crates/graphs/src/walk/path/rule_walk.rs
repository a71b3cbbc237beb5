//! One walk of a rule with its path, and the rescues that go on after its dead end.

use knightlab_base::Result;
use knightlab_base::stop::Stop;

use super::euler::EulerWalk;
use super::picker::MovePicker;
use super::{MoveTable, WalkPath};
use crate::board::{Goal, Move, Square};
use crate::walk::stream::Stream;
use crate::walk::{Ending, MoveSet, Position, Rescue, RescueMethod, Rule, WalkTrace};

/// The memory, for each square, of a [`RuleWalk`] that covers the whole board.
pub(crate) const RULE_WALK_BYTES_PER_SQUARE: u64 = 52;

/// Backtracking checks whether the unvisited squares are cut at most once in every `squares /
/// CUT_CHECKS_PER_BOARD` moves. A check reads the whole board, so this adds only a constant to
/// each move's cost.
const CUT_CHECKS_PER_BOARD: u64 = 16;

/// A walk under way. The set `M` must have room for every move of the graph.
pub(crate) struct RuleWalk<'a, M> {
    picker: MovePicker<'a>,
    goal: Goal,
    stop: &'a Stop,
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
            picker: MovePicker::new(&table.graph, rule, start, stream),
            goal,
            stop,
            path: WalkPath::new(table, start),
            tried: vec![M::default()],
            longest: Vec::new(),
            common_length: 0,
            moves: 0,
        }
    }

    /// Walks greedily, and then as the `rescue` allows. If a kernel has made the `greedy` path
    /// already, that is followed.
    pub fn finish(
        mut self,
        greedy: Option<Vec<Square>>,
        rescue: Option<Rescue>,
    ) -> Result<WalkTrace> {
        match greedy {
            Some(squares) => self.follow(&squares, rescue)?,
            None => {
                while let Some(by) = self.choose()? {
                    self.advance(by)?;
                }
            }
        }

        self.moves = 0;
        let graph = self.path.graph().clone();
        let ending = match rescue {
            _ if self.path.meets(self.goal) => Ending::Success,
            None => Ending::Stuck,
            Some(_) if !graph.is_viable(self.path.start(), self.goal) => Ending::NoTour,
            Some(Rescue { method, budget }) => match method {
                RescueMethod::Backtrack => self.backtrack(budget)?,
                RescueMethod::Restart => self.restart(budget)?,
                RescueMethod::Euler => {
                    let walk = EulerWalk::new(self.path, self.picker, self.goal);
                    return walk.finish::<M>(budget, self.stop);
                }
            },
        };

        self.update_longest();
        let squares = self.path.table().squares_of(&self.longest);
        self.path.recycle();
        Ok(WalkTrace { squares, ending, rescue_moves: self.moves, forfeit: None })
    }

    /// Makes the moves that the rule is known to choose, without choosing them again.
    fn follow(&mut self, squares: &[Square], rescue: Option<Rescue>) -> Result<()> {
        self.path.follow(squares, self.stop)?;
        self.picker.skip(squares.len() - 1);

        // Only backtracking asks what has been tried from the squares before the last.
        if rescue.is_some_and(|rescue| rescue.method == RescueMethod::Backtrack) {
            self.tried.resize(squares.len(), M::default());
            for index in 1..squares.len() {
                self.tried[index - 1].insert(self.path.move_to(index).expect("it is a path"));
            }
        }
        Ok(())
    }

    /// Takes moves back from each dead end, and tries the others.
    fn backtrack(&mut self, budget: u64) -> Result<Ending> {
        let mut next_cut_check = 0;
        while !self.path.meets(self.goal) {
            let next = if self.path.is_hopeless(self.goal) { None } else { self.choose()? };
            if let Some(by) = next {
                // Taking moves back is free, so only a new move needs the budget.
                if self.moves == budget {
                    return Ok(Ending::BudgetSpent);
                }
                self.advance(by)?;
                continue;
            }

            self.update_longest();
            let mut length = self.path.squares().len() - 1;
            if length == 0 {
                return Ok(Ending::NoTour);
            }
            if self.moves >= next_cut_check {
                let squares = self.path.graph().square_count() as u64;
                next_cut_check = self.moves + 1 + squares / CUT_CHECKS_PER_BOARD;
                if let Some(cut) = self.path.length_at_cut() {
                    length = (cut - 1).max(1);
                }
            }
            self.truncate(length);
        }
        Ok(Ending::Success)
    }

    /// Begins again from the start after each dead end.
    fn restart(&mut self, budget: u64) -> Result<Ending> {
        while !self.path.meets(self.goal) {
            let next = self.choose()?;
            if next.is_none() {
                self.update_longest();
            }
            match next {
                None if self.path.squares().len() == 1 => return Ok(Ending::Stuck),
                _ if self.moves == budget => return Ok(Ending::BudgetSpent),
                Some(by) => self.advance(by)?,
                None => {
                    self.truncate(1);
                    self.tried[0] = M::default();
                }
            }
        }
        Ok(Ending::Success)
    }

    /// The rule's choice among the candidates that have not been tried from here.
    #[inline(always)]
    fn choose(&mut self) -> Result<Option<Move>> {
        let tried = &self.tried[self.tried.len() - 1];
        self.picker.pick(&self.path, tried, |square| self.path.step_of(square))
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
