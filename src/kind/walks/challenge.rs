//! One heuristic against a baseline, on walks that are fixed before the heuristic is chosen.
//!
//! That heuristic is the *challenger*. A *case* is one heuristic on one board. A start is *viable*
//! if no theorem rules out a tour from it.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::keys::Keys;
use knightlab_base::stats::{Design, FailurePairs};
use knightlab_base::table::Tables;
use knightlab_graphs::board::{Graph, Starts};
use knightlab_runner::{Batches, Results, Round};

use super::{CaseIndex, WalkCase, Walks};
use crate::kind::keys::{NamedHeuristic, Trials};
use crate::kind::{Context, Plan};

/// The indices of the two sides among the heuristics.
const CHALLENGER: usize = 0;
const BASELINE: usize = 1;

/// A challenger against a baseline. The walks are those of a `walks` experiment with the same keys
/// and seed.
pub(in crate::kind) struct Challenge {
    plan: Walks,
}

/// How the two sides of a challenge did from viable starts.
pub(in crate::kind) struct ChallengeResult {
    /// The number of walks of each side.
    pub walks: u64,
    /// The failures of the challenger and of the baseline.
    pub failures: FailurePairs,
}

impl Challenge {
    /// The `challenger` serves to check the size of the work, and [`Challenge::with_challenger`]
    /// replaces it. The goal and the confidence are read from the experiment's `keys`.
    pub fn new(
        graphs: Vec<Graph>,
        starts: Starts,
        trials: Trials,
        challenger: NamedHeuristic,
        baseline: NamedHeuristic,
        keys: &Keys,
        context: &Context,
    ) -> Result<Challenge> {
        let plan = Walks::new(graphs, vec![challenger, baseline], starts, trials, keys, context)?;
        plan.check_size()?;
        Ok(Challenge { plan })
    }

    pub fn with_challenger(&self, challenger: NamedHeuristic) -> Challenge {
        let mut plan = self.plan.clone();
        plan.heuristics[CHALLENGER] = challenger;
        Challenge { plan }
    }

    pub fn baseline(&self) -> &NamedHeuristic {
        &self.plan.heuristics[BASELINE]
    }

    pub fn board_count(&self) -> usize {
        self.plan.graphs.len()
    }

    /// An estimate of the time that its walks take on one thread.
    pub fn seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.seconds()).sum()
    }

    /// The result, once all the walks are made.
    pub fn result(&self, results: &Results) -> Result<Option<ChallengeResult>> {
        let mut walks = 0;
        let mut failures = FailurePairs::default();
        for board in 0..self.board_count() {
            let challenger = Arc::new(self.plan.case(CaseIndex { board, heuristic: CHALLENGER }));
            let baseline = Arc::new(self.plan.case(CaseIndex { board, heuristic: BASELINE }));
            if !challenger.is_finished(results) || !baseline.is_finished(results) {
                return Ok(None);
            }

            let trials = challenger.trials.max(baseline.trials);
            let challenger_failures = self.failures_by_start(&challenger, trials, results)?;
            let baseline_failures = self.failures_by_start(&baseline, trials, results)?;
            let starts = challenger_failures.len();
            let is_sampled = matches!(challenger.design(starts), Design::Clustered { .. });
            walks += trials * starts as u64;
            for pair in challenger_failures.into_iter().zip(baseline_failures) {
                failures.add(pair.into(), is_sampled);
            }
        }
        Ok(Some(ChallengeResult { walks, failures }))
    }

    /// The failures of a finished case in this many `trials` from each viable start. A rule that
    /// makes no random choice walks only once, and that walk stands for all the trials.
    fn failures_by_start(
        &self,
        case: &Arc<WalkCase<'_>>,
        trials: u64,
        results: &Results,
    ) -> Result<Vec<u64>> {
        let goal = self.plan.goal;
        let mut by_start = Vec::new();
        case.read_tallies(results, |start, tally| {
            if case.graph.is_viable(start, goal) {
                by_start.push((tally.walks - tally.successes(goal)) * (trials / case.trials));
            }
            Ok(())
        })?;
        Ok(by_start)
    }

    /// Writes the rates of the boards that are done.
    pub fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<()> {
        self.plan.tabulate(results, tables)?;
        Ok(())
    }
}

impl Round for Challenge {
    fn batches(&self) -> Batches<'_> {
        self.plan.batches()
    }
}
