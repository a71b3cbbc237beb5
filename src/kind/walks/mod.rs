//! The `walks` kind: how often heuristics finish a tour, by board and start.

mod blocks;
mod case;
#[cfg(test)]
mod coverage_tests;
mod digest;
mod failures;
mod figures;
mod grouping;
pub(crate) mod rows;
mod tables;

use std::sync::Arc;

use super::{Context, Findings, Kind, Plan, keys};
use crate::board::{Board, Goal, Starts};
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::format::table::Tables;
use crate::report::Outputs;
use crate::runner::{Resources, Results, Unit, Units};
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

pub(super) const KIND: Kind = Kind {
    name: "walks",
    summary: "how often heuristics finish a knight's tour, by board and start",
    revision: 1,
    keys: &["boards", "starts", "trials", "goal", "heuristics", "per_start", "failures"],
    starter: r#"kind = "walks"
title = "Tie-breaks compared"
seed = 1
boards = ["10..100 step 10"]  # also 8, "8x4", "3x7..20", "6x6:torus", "4x4x4"
starts = { sample = 50 }      # or "all", "viable", "corner", "centre", ["a1", "2,3"]
trials = 10                   # walks from each start
goal = "open"                 # or "closed": which tours the rates count
per_start = true              # or false, or the boards that get rows in starts.csv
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
    boards: Vec<Board>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    trials: u64,
    goal: Goal,
    seed: u64,
    /// The boards that get a row for each start.
    per_start: Subset,
    failures: Vec<Board>,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let boards = keys::boards(keys, |_| Ok(()))?;
    let plan = Walks {
        heuristics: NamedHeuristic::read_all(keys, |_| Ok(()))?,
        starts: keys::starts(keys, &boards)?,
        trials: keys.read("trials", |node| node.count("trials", 1..=MAX_TRIALS))?.unwrap_or(1),
        goal: keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open),
        seed: context.seed,
        per_start: Subset::read(keys, "per_start", true)?,
        failures: keys.read("failures", read_failures)?.unwrap_or_default(),
        kernel: context.machine.kernel,
        resources: context.machine.resources,
        boards,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn read_failures(node: &Node) -> Result<Vec<Board>> {
    keys::some_boards(node, MAX_FAILURE_BOARDS, |board| {
        if board.square_count() <= Failures::MAX_SQUARES {
            return Ok(());
        }
        let limit = text::grouped(Failures::MAX_SQUARES);
        Err(Error::new(format!("failures are mapped on boards of at most {limit} squares"))
            .fix(format!("leave {board} out of this list")))
    })
}

impl Walks {
    fn cases_on(&self, board: Board) -> impl Iterator<Item = WalkCase<'_>> + Send {
        self.heuristics.iter().map(move |named| WalkCase::new(self, board, named))
    }

    fn cases(&self) -> impl Iterator<Item = WalkCase<'_>> + Send {
        self.boards.iter().flat_map(|&board| self.cases_on(board))
    }

    fn check_size(&self) -> Result<()> {
        if self.boards.len() * self.heuristics.len() > MAX_ROWS {
            let limit = text::grouped(MAX_ROWS);
            return Err(Error::new(format!("boards times heuristics may be at most {limit}"))
                .fix("split the experiment into several files"));
        }
        let mut work = 0u128;
        for case in self.cases().filter(|case| case.start_count > 0) {
            let traced = if self.failures.contains(&case.board) { case.work(true) } else { 0 };
            let walk = u128::from(case.work(false) + traced);
            work = work.saturating_add(case.walks().saturating_mul(walk));
            if work > MAX_WORK {
                let limit = text::grouped(MAX_WORK);
                return Err(Error::new(format!("this is more work than {limit} moves, the limit"))
                    .fix("use fewer boards or trials, or sample the starts: { sample = 100 }"));
            }
            if case.least_memory() > self.resources.memory {
                let [needed, free] = [case.least_memory(), self.resources.memory].map(text::size);
                let (name, board) = (text::excerpt(&case.named.name), case.board);
                return Err(Error::new(format!(
                    "`{name}` on {board} needs {needed} of {free} free"
                ))
                .fix("use a smaller board, or allow more with --memory"));
            }
        }
        if work == 0 { Err(keys::no_start()) } else { Ok(()) }
    }
}

impl Plan for Walks {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {}",
            text::counted(self.boards.len() as u64, "board"),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(self.cases().map(|case| case.walks() as u64).sum(), "walk")
        )
    }

    fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        let mut notice = |mut boards: Vec<Board>, what: &str| {
            boards.sort_unstable();
            boards.dedup();
            if let [first, others @ ..] = &boards[..] {
                let more = format!(" and {}", text::counted(others.len() as u64, "other board"));
                notices
                    .push(format!("{first}{}: {what}", if others.is_empty() { "" } else { &more }));
            }
        };
        let is_empty = |board: &Board| self.starts.count(*board, self.goal) == 0;
        notice(
            self.boards.iter().copied().filter(is_empty).collect(),
            "no start is viable, so no row",
        );
        notice(
            self.cases().filter(WalkCase::is_narrowed).map(|case| case.board).collect(),
            "squirrel-cull is defined only from the corners of a square board; other starts get no row",
        );
        let unwalked = self.failures.iter().copied().filter(|board| !self.boards.contains(board));
        notice(
            unwalked.chain(self.per_start.beside(&self.boards)).collect(),
            "named in `per_start` or `failures` but not in `boards`, so not walked",
        );
        notices
    }

    fn units(&self) -> Units<'_> {
        Box::new(self.cases().map(Arc::new).enumerate().flat_map(move |(place, case)| {
            let (board, heuristic) = (place / self.heuristics.len(), place % self.heuristics.len());
            let lanes = case.shared_lanes();
            let tallies = case.clone().tally_units().map(move |(_, unit)| match lanes {
                Some(lanes) => unit.into_any().grouped(grouping::of(self, board, heuristic, lanes)),
                None => unit.into_any(),
            });
            tallies.chain(case.failure_units().map(Unit::into_any))
        }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::begin(self, tables)?;
        let mut digest = Digest::new(self.goal);
        for &board in &self.boards {
            let cases = || self.cases_on(board).filter(|case| case.start_count > 0).map(Arc::new);
            if cases().all(|case| case.is_finished(results)) {
                for case in cases() {
                    digest.add(&case, tables::write(self, &case, results, tables)?);
                }
            }
        }
        Ok(Findings { digest: digest.sentences(), failures: Vec::new() })
    }
}
