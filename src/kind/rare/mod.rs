//! The `rare` kind: success rates far below what plain trials can reach, by splitting.
//!
//! *Splitting* makes many walks, called *copies*, side by side, and replaces those that die with
//! clones of the living. One such run is a *repeat*, and gives one estimate of the rate. A *case*
//! is one heuristic on one board.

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
use knightlab_graphs::walk::{Kernel, Splitter};
use knightlab_runner::{Batches, Results, Round, Steering};

use super::keys::{self, HeuristicRequirements, NamedHeuristic};
use super::{Context, Findings, Kind, Plan};

pub(super) const KIND: Kind = Kind {
    name: "rare",
    summary: "success rates far too small for plain trials, by splitting",
    revision: 2,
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

const DEFAULT_PRECISION: f64 = 0.25;
const DEFAULT_BUDGET: u64 = 20_000_000_000;
const MAX_BUDGET: u64 = 1_000_000_000_000_000;
const MAX_COPIES: u64 = 1_000_000;

/// The most pairs of a board and a heuristic.
const MAX_CASES: usize = 10_000;

/// The checked keys of a `rare` experiment.
struct Rare {
    /// The boards that have a viable start.
    graphs: Vec<Graph>,
    /// The other boards, which only get a notice.
    graphs_without_start: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    goal: Goal,
    /// A case stops once its interval's half-width is this share of its rate.
    precision: f64,
    /// The most moves of each case.
    budget: u64,
    /// The walks of each repeat. Without the key, each case chooses by the size of its board.
    copies: Option<u64>,
    confidence: Confidence,
    seed: u64,
    kernel: Kernel,
    memory_per_thread: u64,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, Splitter::check_graph)?;
    let requirements = HeuristicRequirements {
        graphs: &graphs,
        tables: context.tables,
        programs: None,
        check: &Splitter::check_heuristic,
    };
    let heuristics = NamedHeuristic::read_all(keys.get("heuristics"), requirements)?;
    let starts = keys::starts(keys, &graphs, context.files)?;
    let goal = keys::goal(keys)?;
    let confidence = keys::confidence(keys)?;
    let precision = keys.read("precision", keys::precision)?;
    let budget = keys.read("budget", |node| node.count("the budget", 1..=MAX_BUDGET))?;
    let copies = keys.read("copies", |node| node.count("the number of copies", 2..=MAX_COPIES))?;

    let mut unused_columns = super::unused_columns(&graphs, keys);
    if confidence.is_none() {
        unused_columns.push("confidence");
    }
    let (graphs, graphs_without_start) =
        graphs.into_iter().partition(|graph| starts.has_viable(graph, goal));
    let plan = Rare {
        graphs,
        graphs_without_start,
        unused_columns,
        heuristics,
        starts,
        goal,
        precision: precision.unwrap_or(DEFAULT_PRECISION),
        budget: budget.unwrap_or(DEFAULT_BUDGET),
        copies,
        confidence: confidence.unwrap_or_default(),
        seed: context.seed,
        kernel: context.machine.kernel,
        memory_per_thread: context.machine.resources.memory_per_thread(),
    };
    keys.require("boards", "8")?.locate(plan.check_size(context.machine.resources.memory))?;
    Ok(Box::new(plan))
}

impl Rare {
    fn case_count(&self) -> usize {
        self.graphs.len() * self.heuristics.len()
    }

    /// The case at this index among [`Rare::cases`].
    fn case(&self, case_index: usize) -> Arc<RareCase<'_>> {
        let graph = &self.graphs[case_index / self.heuristics.len()];
        let named = &self.heuristics[case_index % self.heuristics.len()];
        Arc::new(RareCase::new(self, graph, named))
    }

    /// Each heuristic on the first board, then each on the next.
    fn cases(&self) -> impl Iterator<Item = Arc<RareCase<'_>>> {
        (0..self.case_count()).map(|case_index| self.case(case_index))
    }

    /// Refuses an experiment that has no case or too many, or a case that is too large.
    fn check_size(&self, memory: u64) -> Result<()> {
        if self.graphs.is_empty() {
            let cause = "no start is viable on any of these boards, so every rate is 0";
            return Err(Error::new(cause).fix("use boards and starts that can have such a tour"));
        }
        keys::require_few_cases(self.case_count(), MAX_CASES)?;
        for case in self.cases() {
            case.check_size(memory)?;
        }
        Ok(())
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
        keys::notice(&self.graphs_without_start, "no start is viable, so no row")
            .into_iter()
            .collect()
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        let cases =
            (0..self.case_count()).map(|case_index| CaseRepeats { case_index, numbers: 0..0 });
        Some(Box::new(RepeatRound { plan: self, cases: cases.collect() }))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }
}

/// Some repeats of the case at one index among [`Rare::cases`].
#[derive(Clone)]
struct CaseRepeats {
    case_index: usize,
    numbers: Range<u64>,
}

/// A round of further repeats for the cases that go on. It is also the steering, since each round
/// follows from the one before. The steering begins as a round of no repeats.
#[derive(Clone)]
struct RepeatRound<'a> {
    plan: &'a Rare,
    cases: Vec<CaseRepeats>,
}

impl Round for RepeatRound<'_> {
    fn batches(&self) -> Batches<'_> {
        let batch = |repeats: &CaseRepeats| {
            self.plan.case(repeats.case_index).batch(repeats.numbers.clone())
        };
        Box::new(self.cases.iter().map(batch))
    }
}

impl<'a> Steering<'a> for RepeatRound<'a> {
    fn next_round(&mut self, results: &Results) -> Result<Option<Box<dyn Round + 'a>>> {
        for CaseRepeats { case_index, numbers } in std::mem::take(&mut self.cases) {
            let case = self.plan.case(case_index);
            let repeats_made = numbers.end;
            if repeats_made > 0 && case.outcome_after(repeats_made, results)?.is_some() {
                continue;
            }
            if let Some(next_look) = case.looks().find(|&look| look > repeats_made) {
                self.cases.push(CaseRepeats { case_index, numbers: repeats_made..next_look });
            }
        }
        if self.cases.is_empty() { Ok(None) } else { Ok(Some(Box::new(self.clone()))) }
    }

    fn most_seconds(&self) -> f64 {
        self.plan.cases().map(|case| case.most_seconds()).sum()
    }
}
