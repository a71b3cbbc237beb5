//! The `walks` kind: how often heuristics finish a tour, by board and start.

mod case;
mod contest;
#[cfg(test)]
mod coverage_tests;
mod digest;
mod failures;
mod figures;
mod grouping;
mod per_walk;
pub(crate) mod rows;
mod stopping;
mod sums;
mod tables;

use std::sync::Arc;

use case::WalkCase;
pub(super) use contest::Contest;
use digest::Digest;
use failures::Failures;
use keys::{NamedHeuristic, Setting, Subset, Trials};
use knightlab_base::keys::Keys;
use knightlab_base::stats::Confidence;
use knightlab_base::table::Tables;
use knightlab_base::{Error, Result, text};
use knightlab_graphs::board::{Goal, Graph, Piece, Starts};
use knightlab_graphs::walk::{HEURISTIC_NAMES, Kernel};
use knightlab_report::Outputs;
use knightlab_runner::{Batch, Batches, Resources, Results, Steering, Units};
use stopping::TrialSteering;

use super::{Context, Findings, Kind, Plan, keys};

const MAX_ROWS: usize = 2_000_000;
/// In squares of the fast kernel: about 50 days of one thread.
const MAX_WORK: u128 = 1_000_000_000_000_000;
const MAX_FAILURE_BOARDS: usize = 100;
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
    /// Likewise for each walk.
    per_walk: Subset,
    failures: Subset,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let graphs = keys::graphs(keys, context.files, |_| Ok(()))?;
    let files = context.files;
    let setting = Setting { graphs: &graphs, tables: context.tables, check: &|_| Ok(()) };
    let heuristics = NamedHeuristic::read_all(keys.get("heuristics"), setting)?;
    let starts = keys::starts(keys, &graphs, context.files)?;
    let trials = Trials::read(keys)?;
    let plan = Walks {
        per_start: Subset::read(keys, ("per_start", true), &graphs, files)?,
        per_walk: Subset::read(keys, ("per_walk", false), &graphs, files)?,
        failures: read_failures(keys, &graphs, context)?,
        heuristics,
        ..Walks::new(graphs, (starts, trials), keys, context)?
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
    /// One with no heuristics yet, and no table but the rates.
    fn new(
        graphs: Vec<Graph>,
        (starts, trials): (Starts, Trials),
        keys: &Keys,
        context: &Context,
    ) -> Result<Walks> {
        let confidence = keys::confidence(keys)?;
        let mut unused_columns = super::unused_columns(&graphs, keys.get("piece").is_some());
        unused_columns.extend(confidence.is_none().then_some("confidence"));
        unused_columns
            .extend(["trials", "stopped_by"].into_iter().filter(|_| trials.target.is_none()));
        Ok(Walks {
            graphs,
            unused_columns,
            heuristics: Vec::new(),
            starts,
            trials,
            confidence: confidence.unwrap_or_default(),
            goal: keys::goal(keys)?,
            seed: context.seed,
            per_start: Subset::of(&[]),
            per_walk: Subset::of(&[]),
            failures: Subset::of(&[]),
            kernel: context.machine.kernel,
            resources: context.machine.resources,
        })
    }

    /// The case at this place among [`Walks::cases`].
    fn case(&self, place: usize) -> WalkCase<'_> {
        let count = self.heuristics.len();
        WalkCase::new(self, &self.graphs[place / count], &self.heuristics[place % count])
    }

    /// Each heuristic on the first board, then on the next.
    fn cases(&self) -> impl Iterator<Item = WalkCase<'_>> + Send {
        (0..self.graphs.len() * self.heuristics.len()).map(|place| self.case(place))
    }

    /// A notice for each strategy that is not defined from some of the experiment's starts.
    fn domain_notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for named in &self.heuristics {
            let Some(limit) = named.limit_on(&self.graphs) else { continue };
            let is_narrowed = |graph: &&Graph| WalkCase::new(self, graph, named).is_narrowed();
            let narrowed = self.graphs.iter().filter(is_narrowed);
            let notice = keys::notice(narrowed, &format!("{limit}; other starts get no row"));
            // One strategy may be there with several rescues.
            notices.extend(notice.filter(|notice| !notices.contains(notice)));
        }
        notices
    }

    fn check_size(&self) -> Result<()> {
        keys::require_few_cases(self.graphs.len() * self.heuristics.len(), MAX_ROWS)?;
        let mut work = 0u128;
        let mut single_walks = 0;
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
            // A target may be met at the first look.
            let first_look = self.trials.target.and_then(|_| case.tiers().next());
            let trials = first_look.map_or(case.trials, |tier| tier.trials.end);
            work = work.saturating_add(
                (u128::from(case.start_count) * u128::from(trials)).saturating_mul(walk),
            );
            if work > MAX_WORK {
                let limit = text::grouped(MAX_WORK);
                return Err(Error::new(format!("this is more work than {limit} moves, the limit"))
                    .fix("use fewer boards or trials, or sample the starts: { sample = 100 }"));
            }
            case.require_memory(self.resources.memory)?;
        }
        if work == 0 { Err(keys::no_start(&self.heuristics, &self.graphs)) } else { Ok(()) }
    }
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
        let is_empty = |graph: &&Graph| self.starts.count(graph, self.goal) == 0;
        let subsets = [&self.per_start, &self.per_walk, &self.failures];
        let notices = [
            keys::notice(self.graphs.iter().filter(is_empty), "no start is viable, so no row"),
            keys::notice(
                subsets.iter().flat_map(|subset| subset.beside(&self.graphs)),
                "named in `per_start`, `per_walk` or `failures` but not in `boards`, so not walked",
            ),
        ];
        let [no_start, not_walked] = notices;
        no_start.into_iter().chain(self.domain_notices()).chain(not_walked).collect()
    }

    fn units(&self) -> Units<'_> {
        Batch::flatten(self.batches())
    }

    fn batches(&self) -> Batches<'_> {
        if self.trials.target.is_some() {
            return Box::new(std::iter::empty());
        }
        Box::new(self.cases().map(Arc::new).enumerate().flat_map(move |(place, case)| {
            let board = place / self.heuristics.len();
            let heuristic = place % self.heuristics.len();
            let lanes = case.shared_lanes();
            case.batches(move || lanes.map(|lanes| grouping::of(self, board, heuristic, lanes)))
        }))
    }

    fn steering(&self) -> Option<Box<dyn Steering<'_> + '_>> {
        Some(Box::new(TrialSteering::new(self, self.trials.target?)))
    }

    fn heuristics(&self) -> &[NamedHeuristic] {
        &self.heuristics
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::begin(self, tables)?;
        let mut digest = Digest::new(self.goal, self.confidence);
        let count = self.heuristics.len();
        for board in 0..self.graphs.len() {
            let places =
                (board * count..(board + 1) * count).filter(|&it| self.case(it).start_count > 0);
            let cases: Result<Option<Vec<_>>> =
                places.map(|it| self.finished_case(it, results)).collect();
            for (case, stopped_by) in cases?.unwrap_or_default() {
                let rate = tables::write(self, (&case, stopped_by), results, tables)?;
                digest.add(&case, rate, stopped_by);
            }
        }
        Ok(Findings { digest: digest.sentences(), failures: Vec::new() })
    }
}
