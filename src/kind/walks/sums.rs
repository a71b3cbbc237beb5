//! What the rows of a case need of its starts, added up one start at a time.

use knightlab_base::stats::Strata;
use knightlab_graphs::board::{Goal, Square};
use knightlab_graphs::walk::{Effort, Rescue, Tally};

use super::WalkCase;

pub(super) struct Sums {
    goal: Goal,
    /// Of every start. The rest are of the viable ones.
    pub total: Tally,
    pub viable_starts: usize,
    pub successes: Strata,
    /// The first start with a failure, and its trial.
    pub first_failure: Option<(Square, u64)>,
    /// A smaller budget only stops the same rescue sooner, so one run gives the successes at each.
    pub by_budget: Vec<(u64, Strata)>,
}

impl Sums {
    pub fn new(case: &WalkCase<'_>, goal: Goal) -> Sums {
        let none = Strata::new(case.trials, []);
        let budgets =
            case.named.heuristic.rescue().into_iter().flat_map(|Rescue { budget, .. }| {
                Effort::budgets().take_while(move |&smaller| smaller < budget).chain([budget])
            });
        Sums {
            goal,
            total: Tally::default(),
            viable_starts: 0,
            successes: none,
            first_failure: None,
            by_budget: budgets.map(|budget| (budget, none)).collect(),
        }
    }

    pub fn add(&mut self, start: Square, is_viable: bool, tally: &Tally) {
        self.total.add(tally);
        if !is_viable {
            return;
        }
        self.viable_starts += 1;
        self.successes.add(tally.successes(self.goal));
        self.first_failure = self.first_failure.or(tally.first_failure.map(|trial| (start, trial)));
        if let Some(effort) = &tally.effort {
            for (budget, successes) in &mut self.by_budget {
                successes.add(effort.successes_within(*budget));
            }
        }
    }
}
