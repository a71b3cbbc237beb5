//! Estimating the tours of one graph outside any experiment, for `knightlab count --estimate`.

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use knightlab_graphs::board::{Goal, Graph};
use knightlab_runner::{Observer, Resources};

use super::{EstimateSettings, EstimatedCount, Estimates};
use crate::kind::single::run_alone;

/// A question about one graph that is within the limits, ready to be answered.
pub(crate) struct SingleEstimate {
    plan: Estimates,
    resources: Resources,
}

impl SingleEstimate {
    /// Plans an estimate for each of the `goals`, or refuses one that is too large.
    pub fn new(
        graph: &Graph,
        goals: &[Goal],
        settings: EstimateSettings,
        resources: Resources,
    ) -> Result<SingleEstimate> {
        let plan = Estimates {
            graphs: vec![graph.clone()],
            goals: goals.to_vec(),
            settings,
            sample_size: 0,
            unused_columns: Vec::new(),
        };
        plan.check_size(resources.memory)?;
        Ok(SingleEstimate { plan, resources })
    }

    /// About how long [`SingleEstimate::run`] takes by the clock, unless the graph is a hard one.
    pub fn clock_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.usual_seconds()).sum::<f64>()
            / self.resources.threads as f64
    }

    /// The count for each goal. They are those of an experiment with the same settings.
    pub fn run(&self, stop: &Stop, observer: &dyn Observer) -> Result<Vec<EstimatedCount>> {
        run_alone(&self.plan, self.resources, stop, observer, |results| {
            let mut counts = Vec::new();
            for case in self.plan.cases() {
                counts.push(case.outcome(results)?.expect("the work is finished").count);
            }
            Ok(counts)
        })
    }
}
