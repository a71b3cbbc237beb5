//! Adding up the walks of a case, one start at a time, for its rows in the tables.
//!
//! A *case* is one heuristic on one board. A start is *viable* if no theorem rules out a tour from
//! it.

use knightlab_base::stats::Strata;
use knightlab_graphs::board::{Goal, Graph, Square};
use knightlab_graphs::walk::{Effort, Tally};

use super::WalkCase;

/// The sums over the starts of one case.
pub(super) struct CaseSums<'a> {
    graph: &'a Graph,
    goal: Goal,
    /// The sum over every start. The other fields count only the viable starts.
    pub total: Tally,
    pub viable_starts: usize,
    pub successes: Strata,
    pub first_failure: Option<FailedTrial>,
    /// The successes within each budget, if the heuristic has a rescue. A smaller budget only stops
    /// the same rescue sooner, so one run gives them all.
    pub by_budget: Vec<(u64, Strata)>,
}

/// What it takes to make a failed walk again.
#[derive(Clone, Copy)]
pub(super) struct FailedTrial {
    pub start: Square,
    pub trial: u64,
}

impl<'a> CaseSums<'a> {
    pub fn new(case: &WalkCase<'a>, goal: Goal) -> CaseSums<'a> {
        let no_starts = Strata::new(case.trials, []);
        let mut by_budget = Vec::new();
        if let Some(rescue) = case.named.heuristic.rescue() {
            for budget in Effort::budgets().take_while(|&budget| budget < rescue.budget) {
                by_budget.push((budget, no_starts));
            }
            by_budget.push((rescue.budget, no_starts));
        }
        CaseSums {
            graph: case.graph,
            goal,
            total: Tally::default(),
            viable_starts: 0,
            successes: no_starts,
            first_failure: None,
            by_budget,
        }
    }

    pub fn add(&mut self, start: Square, tally: &Tally) {
        self.total.add(tally);
        if !self.graph.is_viable(start, self.goal) {
            return;
        }
        self.viable_starts += 1;
        self.successes.add(tally.successes(self.goal));
        if self.first_failure.is_none() {
            self.first_failure = tally.first_failure.map(|trial| FailedTrial { start, trial });
        }
        if let Some(effort) = &tally.effort {
            for (budget, successes) in &mut self.by_budget {
                successes.add(effort.successes_within(*budget));
            }
        }
    }
}
