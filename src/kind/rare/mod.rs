//! The `rare` kind: success rates far below what plain trials can reach, by splitting.

mod case;
mod tables;

use std::ops::Range;
use std::sync::Arc;

use case::RareCase;
use knightlab_base::keys::Keys;
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Starts};
use knightlab_graphs::walk::Splitter;
use knightlab_runner::{Batches, Results, Round, Steering};

use super::keys::{self, NamedHeuristic, Setting};
use super::{Context, Findings, Kind, Plan};

pub(super) const KIND: Kind = Kind {
    name: "rare",
    summary: "success rates far too small for plain trials, by splitting",
    revision: 1,
    table_revision: 2,
    keys: &[
        "boards",
        "piece",
        "starts",
        "goal",
        "heuristics",
        "precision",
        "budget",
        "copies",
        "confidence",
    ],
    starter: r#"kind = "rare"
title = "How seldom Warnsdorff's rule succeeds"
boards = "100..300 step 100"
starts = "corner"            # or "all", "viable", "centre", ["a1", "2,3"]
heuristics = ["warnsdorff"]  # any rules with random ties
precision = 0.25             # go on until the interval's half-width is this share of the rate,
budget = 2e10                # but make no more moves than this for one board and heuristic
"#,
    plan,
    outputs: tables::OUTPUTS,
};

const USUAL_PRECISION: f64 = 0.25;
const USUAL_BUDGET: u64 = 20_000_000_000;
const MAX_BUDGET: u64 = 1_000_000_000_000_000;
const MAX_COPIES: u64 = 1_000_000;
const MAX_CASES: usize = 10_000;

struct Rare {
    /// Those with a viable start.
    graphs: Vec<Graph>,
    without_start: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    goal: Goal,
    precision: f64,
    /// For each case, in moves.
    budget: u64,
    copies: Option<u64>,
    confidence: Confidence,
    seed: u64,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, Splitter::check_graph)?;
    let setting =
        Setting { graphs: &graphs, tables: context.tables, check: &Splitter::check_heuristic };
    let heuristics = NamedHeuristic::read_all(keys.get("heuristics"), setting)?;
    let starts = keys::starts(keys, &graphs, context.files)?;
    let goal = keys::goal(keys)?;
    let confidence = keys::confidence(keys)?;
    let mut unused_columns = super::unused_columns(&graphs, keys.get("piece").is_some());
    unused_columns.extend(confidence.is_none().then_some("confidence"));
    let (graphs, without_start) =
        graphs.into_iter().partition(|graph| starts.has_viable(graph, goal));
    let plan = Rare {
        graphs,
        without_start,
        unused_columns,
        heuristics,
        starts,
        goal,
        precision: keys.read("precision", keys::precision)?.unwrap_or(USUAL_PRECISION),
        budget: keys
            .read("budget", |node| node.count("the budget", 1..=MAX_BUDGET))?
            .unwrap_or(USUAL_BUDGET),
        copies: keys.read("copies", |node| node.count("the number of copies", 2..=MAX_COPIES))?,
        confidence: confidence.unwrap_or_default(),
        seed: context.seed,
    };
    keys.require("boards", "8")?.locate(plan.check_size(context.machine.resources.memory))?;
    Ok(Box::new(plan))
}

impl Rare {
    fn case_count(&self) -> usize {
        self.graphs.len() * self.heuristics.len()
    }

    /// Each heuristic on the first board has the first places.
    fn case(&self, place: usize) -> Arc<RareCase<'_>> {
        let count = self.heuristics.len();
        Arc::new(RareCase::new(self, &self.graphs[place / count], &self.heuristics[place % count]))
    }

    fn cases(&self) -> impl Iterator<Item = Arc<RareCase<'_>>> {
        (0..self.case_count()).map(|place| self.case(place))
    }

    fn check_size(&self, memory: u64) -> Result<()> {
        if self.graphs.is_empty() {
            return Err(Error::new(
                "no start is viable on any of these boards, so every rate is 0",
            )
            .fix("use boards and starts that can have such a tour"));
        }
        keys::require_few_cases(self.case_count(), MAX_CASES)?;
        self.cases().try_for_each(|case| case.check_size(memory))
    }
}

impl Plan for Rare {
    fn describe(&self) -> String {
        format!(
            "{}, {}, at most {} for each pair",
            keys::describe(&self.graphs),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(self.budget, "move")
        )
    }

    fn notices(&self) -> Vec<String> {
        Vec::from_iter(keys::notice(&self.without_start, "no start is viable, so no row"))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        let going = (0..self.case_count()).map(|place| (place, 0..0)).collect();
        Some(Box::new(RepeatRound { plan: self, repeats: going }))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }
}

/// Some more repeats of some cases, which are given by their places. Each round chooses the next.
#[derive(Clone)]
struct RepeatRound<'a> {
    plan: &'a Rare,
    repeats: Vec<(usize, Range<u64>)>,
}

impl Round for RepeatRound<'_> {
    fn batches(&self) -> Batches<'_> {
        Box::new(
            self.repeats
                .iter()
                .map(|(place, repeats)| self.plan.case(*place).batch(repeats.clone())),
        )
    }
}

impl<'a> Steering<'a> for RepeatRound<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        for (place, Range { end: made, .. }) in std::mem::take(&mut self.repeats) {
            let case = self.plan.case(place);
            if made == 0 || case.outcome_after(made, results)?.is_none() {
                self.repeats
                    .extend(case.looks().find(|&look| look > made).map(|look| (place, made..look)));
            }
        }
        Ok((!self.repeats.is_empty()).then(|| Box::new(self.clone()) as _))
    }

    fn most_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.most_seconds()).sum()
    }
}
