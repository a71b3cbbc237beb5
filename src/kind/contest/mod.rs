//! The `contest` kind: which solver settles which graph, and how fast.
//!
//! A *run* is one solver on one graph with one seed. It *settles* the graph if it gives a tour that
//! passes the checker, or says that there is none where knightlab has proved that.

mod figures;
mod judge;
mod run;
mod solver;
mod tables;

use std::path::Path;
use std::time::Duration;

use knightlab_base::keys::Keys;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::walk::{HEURISTIC_NAMES, Kernel};
use knightlab_report::Outputs;
use knightlab_runner::{Results, Units};
use run::ContestRun;
use solver::NamedSolver;

use super::{Context, Findings, Kind, Plan, keys};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// The most boards times solvers times repeats.
const MAX_RUNS: u64 = 2_000_000;

/// The most squares of a board. Each tour is stored, and a cell of a table holds one.
const MAX_SQUARES: usize = 1_000_000;

pub(super) const KIND: Kind = Kind {
    name: "contest",
    summary: "which solver settles which graph, and how fast",
    revision: 1,
    table_revision: 1,
    keys: &["boards", "piece", "goal", "time_limit", "repeats", "solvers"],
    starter: r#"kind = "contest"
title = "Solvers on random cubic graphs"
boards = [                    # also "graphs/", "graphs/*.col", 30 or "cross.txt"
  { name = "cubic", random = "regular", degree = 3, vertices = [20, 60], instances = 5 },
]
goal = "closed"               # or "open"
time_limit = "200ms"          # for each run
repeats = 1                   # runs of each solver on each board, with different seeds
solvers = [
  "knightlab",                # what `knightlab tour` does
  "warnsdorff",               # a heuristic tries start after start until the time is up
  # { name = "theirs", command = ["./solve", "{graph}"], format = "tsplib" },  # needs --allow-commands
]
"#,
    plan,
    outputs: Outputs {
        tables: tables::TABLES,
        figures: figures::default_figures,
        series: &HEURISTIC_NAMES,
        ..Outputs::EMPTY
    },
};

/// The checked keys of a `contest` experiment.
struct Contest {
    graphs: Vec<Graph>,
    solvers: Vec<NamedSolver>,
    goal: Goal,
    time_limit: Duration,
    repeats: u64,
    seed: u64,
    kernel: Kernel,
    unused_columns: Vec<&'static str>,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, require_modest_size)?;
    let time_limit = keys::time_limit(keys, DEFAULT_TIME_LIMIT)?;
    let solvers_key = keys.require("solvers", "[\"knightlab\", \"warnsdorff\"]")?;
    let contest = Contest {
        solvers: NamedSolver::read_all(solvers_key, &graphs, time_limit, context)?,
        goal: keys::goal(keys)?,
        time_limit,
        repeats: keys.read("repeats", |node| node.count("the repeats", 1..=MAX_RUNS))?.unwrap_or(1),
        seed: context.seed,
        kernel: context.machine.kernel,
        unused_columns: super::unused_columns(&graphs, keys),
        graphs,
    };
    if contest.run_count() > MAX_RUNS {
        let cause = format!(
            "boards times solvers times repeats may be at most {}",
            text::grouped(MAX_RUNS)
        );
        return Err(Error::limit(cause)
            .at(solvers_key.place())
            .fix("split the contest into several files"));
    }
    Ok(Box::new(contest))
}

fn require_modest_size(graph: &Graph) -> Result<()> {
    if graph.index_count() <= MAX_SQUARES {
        return Ok(());
    }
    Err(Error::limit(format!(
        "a board of a contest has at most {} squares",
        text::grouped(MAX_SQUARES)
    ))
    .fix(format!("leave {graph} out")))
}

impl Contest {
    fn run_count(&self) -> u64 {
        self.graphs.len() as u64 * self.solvers.len() as u64 * self.repeats
    }

    /// Each repeat of the first solver on a graph, then each of the next.
    fn runs_on<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = ContestRun<'a>> + Send {
        self.solvers.iter().flat_map(move |solver| {
            (0..self.repeats).map(move |repeat| ContestRun { contest: self, graph, solver, repeat })
        })
    }
}

impl Plan for Contest {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {} of at most {} each",
            keys::describe(&self.graphs),
            text::counted(self.solvers.len() as u64, "solver"),
            text::counted(self.run_count(), "run"),
            humantime::format_duration(self.time_limit)
        )
    }

    fn units(&self) -> Units<'_> {
        let runs = self.graphs.iter().flat_map(|graph| self.runs_on(graph));
        Box::new(runs.map(|run| run.unit().into_any()))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, results, tables)
    }

    fn check_timed_tables(&self, folder: &Path) -> Result<Option<Findings>> {
        tables::check_found_tours(self, folder).map(Some)
    }
}
