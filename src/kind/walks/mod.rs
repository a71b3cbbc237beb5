//! The `walks` kind: how often heuristics finish a tour, by board and start.
//!
//! A *case* is one heuristic on one board. A start is *viable* if no theorem rules out a tour from
//! it.

mod case;
mod challenge;
#[cfg(test)]
mod coverage_tests;
mod detail;
mod external;
mod grouping;
mod output;
mod stopping;
mod sums;

use std::path::Path;
use std::sync::Arc;

use case::WalkCase;
pub(super) use challenge::Challenge;
use detail::failures::FailureMap;
use knightlab_base::keys::Keys;
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Starts};
use knightlab_graphs::walk::{HEURISTIC_NAMES, Kernel};
use knightlab_report::Outputs;
use knightlab_runner::{Batch, Batches, Resources, Results, Steering, Units};
pub(crate) use output::rows;
use stopping::TrialSteering;

use super::keys::{self, HeuristicRequirements, NamedHeuristic, Subset, Trials};
use super::{Context, Findings, Kind, Plan};

/// The most pairs of a board and a heuristic, which are the rows of `rates.csv`.
const MAX_CASES: usize = 2_000_000;

/// The most work of an experiment, in squares of the fast kernel. It is about 50 days of one thread.
const MAX_WORK: u128 = 1_000_000_000_000_000;

/// The most boards on which failures are mapped.
const MAX_FAILURE_BOARDS: usize = 100;

/// The most rows of `walks.csv`.
const MAX_SINGLE_WALKS: u128 = 1_000_000_000;

pub(crate) const KIND: Kind = Kind {
    name: "walks",
    summary: "how often heuristics finish a tour, by board and start",
    revision: 1,
    table_revision: 2,
    keys: &[
        "boards",
        "piece",
        "starts",
        "trials",
        "confidence",
        "goal",
        "heuristics",
        "per_start",
        "per_walk",
        "failures",
    ],
    starter: r#"kind = "walks"
title = "Tie-breaks compared"
seed = 1
boards = ["10..100 step 10"]  # also 8, "8x4", "3x7..20", "6x6:torus", "4x4x4", "cross.txt", "tutte.g6"
# piece = ["knight", "zebra"] # `knightlab list` shows the pieces
starts = { sample = 50 }      # or "all", "viable", "corner", "centre", ["a1", "2,3"]
trials = 10                   # walks from each start, or { successes = 100, max = 1e7 }; also failures, precision
goal = "open"                 # or "closed": which tours the rates count
per_start = true              # or false, or the boards that get rows in starts.csv
per_walk = false              # or true, or the boards that get rows in walks.csv
failures = []                 # the boards on which to map where walks die
heuristics = [                # `knightlab list` shows the criteria
  "warnsdorff",
  "pohl",
  { name = "mine", rule = "degree+near-edge" },
  # { name = "shifted", rule = "degree+most(hypot(x-cx-a, y-cy))", params = { a = "-1..1 step 0.5" } },
  # { name = "patient", rule = "warnsdorff", rescue = "backtrack", budget = 100_000 },
  # { name = "theirs", command = ["python3", "mine.py", "{graph}", "{start}", "{seed}"] },  # needs --allow-commands
]
"#,
    plan,
    outputs: Outputs {
        tables: rows::TABLES,
        figures: output::figures::default_figures,
        series: &HEURISTIC_NAMES,
        ..Outputs::EMPTY
    },
};

/// The checked keys of a `walks` experiment.
#[derive(Clone)]
struct Walks {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    trials: Trials,
    confidence: Confidence,
    goal: Goal,
    seed: u64,
    /// The boards that get a row for each start.
    per_start: Subset,
    /// The boards that get a row for each walk.
    per_walk: Subset,
    /// The boards on which failures are mapped.
    failures: Subset,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let files = context.files;
    let graphs = keys::graphs(keys, files, |_| Ok(()))?;
    let requirements = HeuristicRequirements {
        graphs: &graphs,
        tables: context.tables,
        programs: Some(context.programs),
        check: &|_| Ok(()),
    };
    let heuristics = NamedHeuristic::read_all(keys.get("heuristics"), requirements)?;
    let starts = keys::starts(keys, &graphs, files)?;
    let trials = Trials::read(keys)?;

    let plan = Walks {
        per_start: Subset::read(keys, "per_start", &graphs, files)?.unwrap_or(Subset::All),
        per_walk: Subset::read(keys, "per_walk", &graphs, files)?.unwrap_or_else(Subset::none),
        failures: read_failure_boards(keys, &graphs, context)?,
        ..Walks::new(graphs, heuristics, starts, trials, keys, context)?
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

/// Reads the key `failures`.
fn read_failure_boards(keys: &Keys, graphs: &[Graph], context: &Context) -> Result<Subset> {
    let Some(node) = keys.get("failures") else { return Ok(Subset::none()) };
    let knight = std::slice::from_ref(Piece::knight());
    let boards = keys::some_graphs(
        node,
        MAX_FAILURE_BOARDS,
        knight,
        graphs,
        context.files,
        FailureMap::check_size,
    )?;
    Ok(Subset::of(&boards))
}

impl Walks {
    /// A plan that writes no table but the rates. It reads `goal` and `confidence` from the `keys`.
    fn new(
        graphs: Vec<Graph>,
        heuristics: Vec<NamedHeuristic>,
        starts: Starts,
        trials: Trials,
        keys: &Keys,
        context: &Context,
    ) -> Result<Walks> {
        let confidence = keys::confidence(keys)?;
        let mut unused_columns = super::unused_columns(&graphs, keys);
        if confidence.is_none() {
            unused_columns.push("confidence");
        }
        if trials.target.is_none() {
            unused_columns.extend(["trials", "stopped_by"]);
        }
        if !heuristics.iter().any(|named| named.heuristic.is_external()) {
            unused_columns.extend(["invalid", "timed_out"]);
        }
        unused_columns.extend(["closed_rate", "closed_rate_low", "closed_rate_high", "undecided"]);
        Ok(Walks {
            graphs,
            unused_columns,
            heuristics,
            starts,
            trials,
            confidence: confidence.unwrap_or_default(),
            goal: keys::goal(keys)?,
            seed: context.seed,
            per_start: Subset::none(),
            per_walk: Subset::none(),
            failures: Subset::none(),
            kernel: context.machine.kernel,
            resources: context.machine.resources,
        })
    }

    /// The index of every case: each heuristic on the first board, then each on the next.
    fn case_indices(&self) -> impl Iterator<Item = CaseIndex> + Send + use<> {
        let heuristics = self.heuristics.len();
        (0..self.graphs.len()).flat_map(move |board| {
            (0..heuristics).map(move |heuristic| CaseIndex { board, heuristic })
        })
    }

    fn case(&self, case_index: CaseIndex) -> WalkCase<'_> {
        WalkCase::new(self, &self.graphs[case_index.board], &self.heuristics[case_index.heuristic])
    }

    fn cases(&self) -> impl Iterator<Item = WalkCase<'_>> + Send {
        self.case_indices().map(|case_index| self.case(case_index))
    }

    /// A notice for each strategy that is not defined from some of the experiment's starts.
    fn domain_notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for named in &self.heuristics {
            let Some(domain) = named.describe_domain(&self.graphs) else { continue };
            let narrowed_graphs =
                self.graphs.iter().filter(|graph| WalkCase::new(self, graph, named).is_narrowed());
            let remark = format!("{domain}; other starts get no row");
            // Several heuristics may be one strategy under different names or with different rescues.
            if let Some(notice) = keys::notice(narrowed_graphs, &remark)
                && !notices.contains(&notice)
            {
                notices.push(notice);
            }
        }
        notices
    }

    /// Refuses an experiment that has no walk, or that needs too many rows, moves or bytes.
    fn check_size(&self) -> Result<()> {
        keys::require_few_cases(self.graphs.len() * self.heuristics.len(), MAX_CASES)?;
        let mut work = 0u128;
        let mut single_walks = 0;
        for case in self.cases().filter(|case| case.start_count > 0) {
            if self.per_walk.includes(case.graph) {
                single_walks += case.walks();
            }
            if single_walks > MAX_SINGLE_WALKS {
                let limit = text::grouped(MAX_SINGLE_WALKS);
                return Err(Error::limit(format!("walks.csv may have at most {limit} rows"))
                    .fix("name a few boards in per_walk, or use fewer starts or trials"));
            }

            work = work.saturating_add(case.least_total_work());
            if work > MAX_WORK {
                let limit = text::grouped(MAX_WORK);
                return Err(Error::limit(format!(
                    "this is more work than {limit} moves, the limit"
                ))
                .fix("use fewer boards or trials, or sample the starts: { sample = 100 }"));
            }
            case.require_memory(self.resources.memory)?;
        }
        if work == 0 {
            return Err(keys::no_start_error(&self.heuristics, &self.graphs));
        }
        Ok(())
    }
}

/// Which case is meant, by the indices of its board and its heuristic in the plan's lists.
#[derive(Clone, Copy)]
struct CaseIndex {
    board: usize,
    heuristic: usize,
}

impl Plan for Walks {
    fn describe(&self) -> String {
        let walks = self.cases().map(|case| case.walks()).sum::<u128>().min(u64::MAX.into());
        format!(
            "{}, {}, {}{}",
            keys::describe(&self.graphs),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            if self.trials.target.is_some() { "at most " } else { "" },
            text::counted(walks as u64, "walk")
        )
    }

    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        let graphs_without_start = self
            .graphs
            .iter()
            .filter(|graph| graph.instance().is_none() && self.starts.count(graph, self.goal) == 0);
        notices.extend(keys::notice(graphs_without_start, "no start is viable, so no row"));
        notices.extend(self.domain_notices());

        let subsets = [&self.per_start, &self.per_walk, &self.failures];
        notices.extend(keys::notice(
            subsets.iter().flat_map(|subset| subset.names_outside(&self.graphs)),
            "named in `per_start`, `per_walk` or `failures` but not in `boards`, so not walked",
        ));
        notices
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        if self.trials.target.is_some() {
            // The steering chooses all the units.
            return Box::new(std::iter::empty());
        }
        Box::new(self.case_indices().flat_map(move |case_index| {
            let case = Arc::new(self.case(case_index));
            let lanes = case.shared_lanes();
            case.batches(move || lanes.map(|lanes| self.grouping(case_index, lanes)))
        }))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        let target = self.trials.target?;
        Some(Box::new(TrialSteering::new(self, target)))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        output::tables::write(self, results, tables)
    }

    fn check_timed_tables(&self, folder: &Path) -> Result<Option<Findings>> {
        let has_program = self.heuristics.iter().any(|named| named.heuristic.is_external());
        Ok((has_program && output::has_timed_out_walks(folder)?).then(Findings::default))
    }
}
