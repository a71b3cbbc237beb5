//! One heuristic against a baseline, on walks that are fixed before the first is chosen.

use std::sync::Arc;

use knightlab_base::Result;
use knightlab_base::keys::Keys;
use knightlab_base::stats::{Design, FailurePairs};
use knightlab_base::table::Tables;
use knightlab_graphs::board::{Graph, Starts};
use knightlab_runner::{Batches, Results, Round};

use super::{WalkCase, Walks};
use crate::kind::keys::{NamedHeuristic, Trials};
use crate::kind::{Context, Plan};

/// Its walks are those of a `walks` experiment with the same keys and seed.
pub(in crate::kind) struct Contest(Walks);

impl Contest {
    /// The `heuristics` are a challenger, for now, and the baseline. `keys` are the experiment's.
    pub fn new(
        (graphs, starts, trials): (Vec<Graph>, Starts, Trials),
        heuristics: [NamedHeuristic; 2],
        keys: &Keys,
        context: &Context,
    ) -> Result<Contest> {
        let walks = Walks {
            heuristics: heuristics.into(),
            ..Walks::new(graphs, (starts, trials), keys, context)?
        };
        walks.check_size()?;
        Ok(Contest(walks))
    }

    pub fn with_challenger(&self, challenger: NamedHeuristic) -> Contest {
        Contest(Walks { heuristics: vec![challenger, self.baseline().clone()], ..self.0.clone() })
    }

    pub fn baseline(&self) -> &NamedHeuristic {
        &self.0.heuristics[1]
    }

    pub fn board_count(&self) -> usize {
        self.0.graphs.len()
    }

    pub fn seconds(&self) -> f64 {
        self.0.cases().map(|case| case.seconds()).sum()
    }

    /// Each side's walks from viable starts, and the failures among them, once all are made. The
    /// one walk of a rule that never draws stands for each of the other's trials.
    pub fn outcome(&self, results: &Results) -> Result<Option<(u64, FailurePairs)>> {
        let plan = &self.0;
        let mut walks = 0;
        let mut pairs = FailurePairs::default();
        for board in 0..plan.graphs.len() {
            let cases = [0, 1].map(|side| Arc::new(plan.case(2 * board + side)));
            if !cases.iter().all(|case| case.is_finished(results)) {
                return Ok(None);
            }
            let trials = cases[0].trials.max(cases[1].trials);
            let failures = |case: &Arc<WalkCase<'_>>| {
                let mut by_start = Vec::new();
                case.read_tallies(results, |start, tally| {
                    let failures =
                        (tally.walks - tally.successes(plan.goal)) * (trials / case.trials);
                    by_start.extend(case.graph.is_viable(start, plan.goal).then_some(failures));
                    Ok(())
                })
                .map(|_| by_start)
            };
            let ours = failures(&cases[0])?;
            let theirs = failures(&cases[1])?;
            let is_sampled = matches!(cases[0].design(ours.len()), Design::Clustered { .. });
            walks += trials * ours.len() as u64;
            for pair in ours.into_iter().zip(theirs) {
                pairs.add(pair.into(), is_sampled);
            }
        }
        Ok(Some((walks, pairs)))
    }

    /// Writes the rates of the boards that are done.
    pub fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<()> {
        self.0.tabulate(results, tables).map(drop)
    }
}

impl Round for Contest {
    fn batches(&self) -> Batches<'_> {
        self.0.batches()
    }
}
