//! The `walks` kind: how often heuristics finish a tour, by board and start.

mod blocks;
mod case;
#[cfg(test)]
mod coverage_tests;
mod digest;
mod failures;
mod figures;
mod grouping;
mod per_walk;
pub(crate) mod rows;
mod sums;
mod tables;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Context, Findings, Kind, Plan, keys};
use crate::board::{Goal, Graph, Piece, Starts};
use crate::error::{Error, Result};
use crate::format::keys::Keys;
use crate::format::table::Tables;
use crate::report::Outputs;
use crate::runner::{Batch, Batches, Resources, Results, Units};
use crate::text;
use crate::walk::{HEURISTIC_NAMES, Kernel};
use case::WalkCase;
use digest::Digest;
use failures::Failures;
use keys::{NamedHeuristic, Subset};

const MAX_TRIALS: u64 = 1_000_000_000_000;
const MAX_ROWS: usize = 2_000_000;
/// In squares of the fast kernel: about 50 days of one thread.
const MAX_WORK: u128 = 1_000_000_000_000_000;
const MAX_FAILURE_BOARDS: usize = 100;
const MAX_SINGLE_WALKS: u128 = 1_000_000_000;

pub(super) const KIND: Kind = Kind {
    name: "walks",
    summary: "how often heuristics finish a tour, by board and start",
    revision: 1,
    keys: &[
        "boards",
        "piece",
        "starts",
        "trials",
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
trials = 10                   # walks from each start
goal = "open"                 # or "closed": which tours the rates count
per_start = true              # or false, or the boards that get rows in starts.csv
per_walk = false              # or true, or the boards that get rows in walks.csv
failures = []                 # the boards on which to map where walks die
heuristics = [                # `knightlab list` shows the criteria
  "warnsdorff",
  "pohl",
  { name = "mine", rule = "degree+near-edge" },
  # { name = "patient", rule = "warnsdorff", rescue = "backtrack", budget = 100_000 },
]
"#,
    plan,
    outputs: Outputs {
        tables: rows::TABLES,
        figures: figures::defaults,
        series: &HEURISTIC_NAMES,
        ..Outputs::EMPTY
    },
};

struct Walks {
    graphs: Vec<Graph>,
    unused_columns: Vec<&'static str>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    trials: u64,
    goal: Goal,
    seed: u64,
    /// The boards that get a row for each start.
    per_start: Subset,
    /// Likewise for each walk.
    per_walk: Subset,
    failures: Subset,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let (graphs, files) = (keys::graphs(keys, context.files, |_| Ok(()))?, context.files);
    let plan = Walks {
        heuristics: NamedHeuristic::read_all(keys, &graphs, |_| Ok(()))?,
        starts: keys::starts(keys, &graphs)?,
        trials: keys.read("trials", |node| node.count("trials", 1..=MAX_TRIALS))?.unwrap_or(1),
        goal: keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open),
        seed: context.seed,
        per_start: Subset::read(keys, ("per_start", true), &graphs, files)?,
        per_walk: Subset::read(keys, ("per_walk", false), &graphs, files)?,
        failures: read_failures(keys, &graphs, context)?,
        kernel: context.machine.kernel,
        resources: context.machine.resources,
        unused_columns: super::unused_columns(&graphs, keys.get("piece").is_some()),
        graphs,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn read_failures(keys: &Keys, graphs: &[Graph], context: &Context) -> Result<Subset> {
    let check = |graph: &Graph| {
        if graph.index_count() <= Failures::MAX_SQUARES {
            return Ok(());
        }
        let limit = text::grouped(Failures::MAX_SQUARES);
        Err(Error::new(format!("failures are mapped on boards of at most {limit} squares"))
            .fix(format!("leave {graph} out of this list")))
    };
    let among = (std::slice::from_ref(Piece::knight()), graphs);
    let read = |node| keys::some_graphs(node, MAX_FAILURE_BOARDS, among, context.files, check);
    Ok(Subset::of(&keys.read("failures", read)?.unwrap_or_default()))
}

impl Walks {
    fn cases_on<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = WalkCase<'a>> + Send {
        self.heuristics.iter().map(move |named| WalkCase::new(self, graph, named))
    }

    fn cases(&self) -> impl Iterator<Item = WalkCase<'_>> + Send {
        self.graphs.iter().flat_map(|graph| self.cases_on(graph))
    }

    fn check_size(&self) -> Result<()> {
        if self.graphs.len() * self.heuristics.len() > MAX_ROWS {
            let limit = text::grouped(MAX_ROWS);
            return Err(Error::new(format!("boards times heuristics may be at most {limit}"))
                .fix("split the experiment into several files"));
        }
        let (mut work, mut single_walks) = (0u128, 0);
        for case in self.cases().filter(|case| case.start_count > 0) {
            let [mapped, listed] =
                [&self.failures, &self.per_walk].map(|it| it.includes(case.graph));
            let walk = u128::from(
                case.work(false) + (u64::from(mapped) + u64::from(listed)) * case.work(true),
            );
            single_walks += if listed { case.walks() } else { 0 };
            if single_walks > MAX_SINGLE_WALKS {
                let limit = text::grouped(MAX_SINGLE_WALKS);
                return Err(Error::new(format!("walks.csv may have at most {limit} rows"))
                    .fix("name a few boards in per_walk, or use fewer starts or trials"));
            }
            work = work.saturating_add(case.walks().saturating_mul(walk));
            if work > MAX_WORK {
                let limit = text::grouped(MAX_WORK);
                return Err(Error::new(format!("this is more work than {limit} moves, the limit"))
                    .fix("use fewer boards or trials, or sample the starts: { sample = 100 }"));
            }
            case.require_memory(self.resources.memory)?;
        }
        if work == 0 { Err(keys::no_start()) } else { Ok(()) }
    }
}

impl Plan for Walks {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {}",
            keys::describe(&self.graphs),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(self.cases().map(|case| case.walks() as u64).sum(), "walk")
        )
    }

    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        let mut notice = |mut boards: Vec<String>, what: &str| {
            let mut seen = FxHashSet::default();
            boards.retain(|board| seen.insert(board.clone()));
            if let [first, others @ ..] = &boards[..] {
                let more = format!(" and {}", text::counted(others.len() as u64, "other board"));
                notices
                    .push(format!("{first}{}: {what}", if others.is_empty() { "" } else { &more }));
            }
        };
        let is_empty = |graph: &&Graph| self.starts.count(graph, self.goal) == 0;
        notice(
            self.graphs.iter().filter(is_empty).map(Graph::to_string).collect(),
            "no start is viable, so no row",
        );
        notice(
            self.cases().filter(WalkCase::is_narrowed).map(|case| case.graph.to_string()).collect(),
            "squirrel-cull is defined only from the corners of a square board, for the knight; other starts get no row",
        );
        let subsets = [&self.per_start, &self.per_walk, &self.failures];
        notice(
            subsets.iter().flat_map(|subset| subset.beside(&self.graphs)).collect(),
            "named in `per_start`, `per_walk` or `failures` but not in `boards`, so not walked",
        );
        notices
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        Box::new(self.cases().map(Arc::new).enumerate().flat_map(move |(place, case)| {
            let (board, heuristic) = (place / self.heuristics.len(), place % self.heuristics.len());
            let lanes = case.shared_lanes();
            case.batches(move || lanes.map(|lanes| grouping::of(self, board, heuristic, lanes)))
        }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::begin(self, tables)?;
        let mut digest = Digest::new(self.goal);
        for graph in &self.graphs {
            let cases = || self.cases_on(graph).filter(|case| case.start_count > 0).map(Arc::new);
            if cases().all(|case| case.is_finished(results)) {
                for case in cases() {
                    digest.add(&case, tables::write(self, &case, results, tables)?);
                }
            }
        }
        Ok(Findings { digest: digest.sentences(), failures: Vec::new() })
    }
}
