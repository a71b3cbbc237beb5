//! The SAT solver, made to work in short steps whose cost is counted.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use knightlab_base::stop::Stop;

/// The work of adding a clause, and of each of its literals.
const CLAUSE_WORK: u64 = 100;
const LITERAL_WORK: u64 = 20;

/// The work of following up one assignment, and of learning from one conflict.
const PROPAGATION_WORK: u64 = 70;
const CONFLICT_WORK: u64 = 10_000;

/// A step may have this many conflicts, and a share of all those so far. The solver begins its
/// schedule of restarts anew with each step, so it needs ever longer steps to be sure of ending.
const CONFLICTS_IN_FIRST_STEP: u64 = 1000;
const STEP_GROWTH_DIVISOR: u64 = 20;

/// The solver keeps at least this many learnt clauses, however small the formula.
const LEAST_LEARNT_CLAUSES: i32 = 5000;

/// How many decisions are made between looks at the request to stop.
const DECISIONS_BETWEEN_STOPS: u64 = 256;

/// Tells the solver when its step is over.
struct StepLimit {
    conflicts_left: u64,
    stop: Stop,
    times_asked: Cell<u64>,
    is_stopped: Cell<bool>,
}

impl Callbacks for StepLimit {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.times_asked.set(self.times_asked.get() + 1);
        if self.times_asked.get().is_multiple_of(DECISIONS_BETWEEN_STOPS) {
            self.is_stopped.set(self.stop.requested());
        }
        self.conflicts_left == 0 || self.is_stopped.get()
    }
}

/// A formula that grows, with all that the solver has learnt about it.
pub(super) struct Clauses {
    solver: Solver<StepLimit>,
    buffer: Vec<Lit>,
    adding_work: u64,
}

impl Clauses {
    pub fn new(stop: &Stop) -> Clauses {
        let options = SolverOpts { min_learnts_lim: LEAST_LEARNT_CLAUSES, ..SolverOpts::default() };
        let limit = StepLimit {
            conflicts_left: 0,
            stop: stop.clone(),
            times_asked: Cell::new(0),
            is_stopped: Cell::new(false),
        };
        Clauses { solver: Solver::new(options, limit), buffer: Vec::new(), adding_work: 0 }
    }

    pub fn new_literal(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Demands that one of the `literals` is true.
    pub fn add(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.buffer.clear();
        self.buffer.extend(literals);
        self.adding_work += CLAUSE_WORK + LITERAL_WORK * self.buffer.len() as u64;
        // The solver remembers a contradiction, and its next step reports it.
        self.solver.add_clause_reuse(&mut self.buffer);
    }

    /// Takes one step, and says whether the clauses can all hold, if that has been found out.
    pub fn solve_briefly(&mut self) -> Option<bool> {
        let conflicts = CONFLICTS_IN_FIRST_STEP + self.solver.num_conflicts() / STEP_GROWTH_DIVISOR;
        self.solver.cb_mut().conflicts_left = conflicts;
        let answer = self.solver.solve_limited(&[]);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// Whether a literal is true in the solution that the last step found.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    pub fn work(&self) -> u64 {
        self.adding_work
            + PROPAGATION_WORK * self.solver.num_propagations()
            + CONFLICT_WORK * self.solver.num_conflicts()
    }
}
