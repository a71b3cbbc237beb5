//! The `estimate` kind: about how many tours a graph has, and what they are like.
//!
//! A *case* is the closed or the open tours of one graph. A *repeat* is one sweep with a *population* of
//! partial tours, and gives one estimate. `case` plans the repeats and `count` pools them. `sample` then
//! draws tours, and `single` does one graph outside any experiment.

mod case;
mod count;
#[cfg(test)]
mod coverage_tests;
mod figures;
mod sample;
mod single;
mod tables;

use std::sync::Arc;

use case::{EstimateCase, Stage};
pub(crate) use count::EstimatedCount;
use knightlab_base::keys::Keys;
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_runner::{Batches, Results, Round, Steering};
pub(crate) use single::SingleEstimate;

use super::keys::{self, WorkBudget};
use super::{Context, Findings, Kind, Plan};

pub(super) const KIND: Kind = Kind {
    name: "estimate",
    summary: "estimated numbers of tours of large boards; typical tours, drawn uniformly",
    revision: 1,
    table_revision: 1,
    keys: &[
        "boards",
        "piece",
        "tours",
        "precision",
        "budget",
        "population",
        "sample",
        "confidence",
    ],
    starter: r#"kind = "estimate"
title = "About how many closed tours"
boards = "8..16 step 2"
tours = ["closed"]     # or "open", or both
precision = 0.02       # go on until the interval's half-width is this share of the count,
budget = "1h"          # but spend no more than about this processor time on one count
# sample = 1000        # also draws this many tours of each board, and maps their moves
"#,
    plan,
    outputs: figures::OUTPUTS,
};

const MAX_CASES: usize = 10_000;
const MAX_POPULATION: u64 = 10_000_000;
/// The most rows of `samples.csv`, and of `moves.csv`.
const MAX_ROWS: u64 = 10_000_000;

/// How the counts are to be estimated.
#[derive(Clone, Copy)]
pub(crate) struct EstimateSettings {
    /// A case stops once its interval's half-width is this share of its count.
    pub precision: f64,
    /// The most work for the count of each case.
    pub budget: WorkBudget,
    /// Without it, each case raises its population until that does not collapse.
    pub population: Option<u64>,
    pub confidence: Confidence,
    pub seed: u64,
}

impl Default for EstimateSettings {
    fn default() -> EstimateSettings {
        EstimateSettings {
            precision: 0.02,
            budget: WorkBudget::minutes(60),
            population: None,
            confidence: Confidence::default(),
            seed: 1,
        }
    }
}

/// The checked keys of an `estimate` experiment.
struct Estimates {
    graphs: Vec<Graph>,
    goals: Vec<Goal>,
    settings: EstimateSettings,
    /// The tours to draw in each case, which may be 0.
    sample_size: u64,
    unused_columns: Vec<&'static str>,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, |_| Ok(()))?;
    let mut goals = keys.read("tours", keys::goals)?.unwrap_or(vec![Goal::Closed]);
    goals.sort_by_key(|&goal| goal == Goal::Open);
    goals.dedup();

    let default = EstimateSettings::default();
    let confidence = keys::confidence(keys)?;
    let settings = EstimateSettings {
        precision: keys.read("precision", keys::precision)?.unwrap_or(default.precision),
        budget: keys.read("budget", WorkBudget::read)?.unwrap_or(default.budget),
        population: keys
            .read("population", |node| node.count("the population", 2..=MAX_POPULATION))?,
        confidence: confidence.unwrap_or_default(),
        seed: context.seed,
    };
    let sample_size = keys.read("sample", |node| node.count("the sample", 1..=MAX_ROWS))?;

    let mut unused_columns = super::unused_columns(&graphs, keys);
    if confidence.is_none() {
        unused_columns.push("confidence");
    }
    let plan = Estimates {
        graphs,
        goals,
        settings,
        sample_size: sample_size.unwrap_or(0),
        unused_columns,
    };
    keys.require("boards", "8")?.locate(plan.check_size(context.machine.resources.memory))?;
    Ok(Box::new(plan))
}

impl Estimates {
    fn case_count(&self) -> usize {
        self.graphs.len() * self.goals.len()
    }

    /// The case at this index among [`Estimates::cases`].
    fn case(&self, index: usize) -> Arc<EstimateCase<'_>> {
        let graph = &self.graphs[index / self.goals.len()];
        Arc::new(EstimateCase::new(self, graph, self.goals[index % self.goals.len()]))
    }

    /// Each sort of tour on the first board, then each on the next.
    fn cases(&self) -> impl Iterator<Item = Arc<EstimateCase<'_>>> {
        (0..self.case_count()).map(|index| self.case(index))
    }

    /// Refuses too many cases or rows, or a case that is too large for its budget or for this much `memory`.
    fn check_size(&self, memory: u64) -> Result<()> {
        if self.case_count() > MAX_CASES {
            let limit = text::grouped(MAX_CASES);
            return Err(Error::limit(format!("an experiment may estimate at most {limit} counts"))
                .fix("split it into several files"));
        }
        let moves: usize = self.graphs.iter().map(Graph::most_edges).sum();
        let rows = (self.sample_size * self.graphs.len() as u64).max(moves as u64);
        if self.sample_size > 0 && rows * self.goals.len() as u64 > MAX_ROWS {
            let limit = text::grouped(MAX_ROWS);
            return Err(Error::limit(format!(
                "the samples and their moves may have at most {limit} rows each"
            ))
            .fix("use a smaller `sample`, or fewer boards"));
        }
        for case in self.cases() {
            case.check_size(memory)?;
        }
        Ok(())
    }
}

impl Plan for Estimates {
    fn describe(&self) -> String {
        let budget = text::duration(self.settings.budget.seconds());
        let mut words =
            format!("{}, at most about {budget} for each count", keys::describe(&self.graphs));
        if self.sample_size > 0 {
            words += &format!(", and a sample of {}", text::counted(self.sample_size, "tour"));
        }
        words
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        Some(Box::new(StageRound { plan: self, stages: None }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }
}

/// The next stage of each case that goes on. It is also the steering, since each round follows from the
/// one before.
#[derive(Clone)]
struct StageRound<'a> {
    plan: &'a Estimates,
    /// Each stage comes with the index of its case. It is `None` before the first round.
    stages: Option<Vec<(usize, Stage)>>,
}

impl Round for StageRound<'_> {
    fn batches(&self) -> Batches<'_> {
        Box::new(
            self.stages.iter().flatten().map(|(index, stage)| self.plan.case(*index).batch(stage)),
        )
    }
}

impl<'a> Steering<'a> for StageRound<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        let mut next = Vec::new();
        if let Some(stages) = &self.stages {
            for (index, stage) in stages {
                let following = self.plan.case(*index).stage_after(stage, results)?;
                next.extend(following.map(|stage| (*index, stage)));
            }
        } else {
            for (index, case) in self.plan.cases().enumerate() {
                next.extend(case.first_stage().map(|stage| (index, stage)));
            }
        }
        let is_over = next.is_empty();
        self.stages = Some(next);
        Ok(if is_over { None } else { Some(Box::new(self.clone())) })
    }

    fn most_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.most_seconds()).sum()
    }
}
