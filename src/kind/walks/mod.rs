//! The `walks` kind: how often heuristics finish a tour, by board and start.

mod blocks;
#[cfg(test)]
mod coverage_tests;
mod crew;
mod digest;
mod failures;
mod figures;
mod heat;
mod rows;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Context, Kind};
use crate::board::{Board, Goal, Starts};
use crate::error::{Error, Result};
use crate::format::keys::{Keys, Node};
use crate::format::table::Tables;
use crate::kind::keys;
use crate::kind::{Findings, Plan};
use crate::report::Gallery;
use crate::runner::{Resources, Results, Tasks, Unit};
use crate::text;
use crate::walk::{HEURISTIC_NAMES, Kernel};
use digest::Digest;
use failures::Failures;
use heat::Heat;
use rows::Rows;

use super::keys::Entrant;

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
    gallery: Gallery {
        tables: rows::TABLES,
        figures: figures::defaults,
        series: &HEURISTIC_NAMES,
        ..Gallery::EMPTY
    },
};

struct Walks {
    boards: Vec<Board>,
    entrants: Vec<Entrant>,
    starts: Starts,
    trials: u64,
    goal: Goal,
    seed: u64,
    /// The boards that get a row for each start; `None` is all of them.
    per_start: Option<FxHashSet<Board>>,
    failures: Vec<Board>,
    kernel: Kernel,
    resources: Resources,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let boards = keys::boards(keys, |_| Ok(()))?;
    let study = Walks {
        entrants: Entrant::read_all(keys, |_| Ok(()))?,
        starts: keys::starts(keys, &boards)?,
        trials: keys.read("trials", |node| node.count("trials", 1..=MAX_TRIALS))?.unwrap_or(1),
        goal: keys.read("goal", |node| node.choice("goal", &Goal::NAMED))?.unwrap_or(Goal::Open),
        seed: context.seed,
        per_start: keys.read("per_start", read_per_start)?.flatten(),
        failures: keys.read("failures", read_failures)?.unwrap_or_default(),
        kernel: Kernel::from_environment()?,
        resources: context.resources,
        boards,
    };
    keys.require("boards", "8")?.locate(study.check_size())?;
    Ok(Box::new(study))
}

pub(super) fn read_per_start(node: &Node) -> Result<Option<FxHashSet<Board>>> {
    Ok(match node.boolean() {
        Ok(true) => None,
        Ok(false) => Some(FxHashSet::default()),
        Err(_) => Some(keys::board_list(node.items(), |_| Ok(()))?.into_iter().collect()),
    })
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
    fn heats_on(&self, board: Board) -> impl Iterator<Item = Heat<'_>> + Send {
        self.entrants.iter().map(move |entrant| Heat::new(self, board, entrant))
    }

    fn heats(&self) -> impl Iterator<Item = Heat<'_>> + Send {
        self.boards.iter().flat_map(|&board| self.heats_on(board))
    }

    fn check_size(&self) -> Result<()> {
        if self.boards.len() * self.entrants.len() > MAX_ROWS {
            let limit = text::grouped(MAX_ROWS);
            return Err(Error::new(format!("boards times heuristics may be at most {limit}"))
                .fix("split the experiment into several files"));
        }
        let mut work = 0u128;
        for heat in self.heats().filter(|heat| heat.start_count > 0) {
            let traced = if self.failures.contains(&heat.board) { heat.work(true) } else { 0 };
            let walk = u128::from(heat.work(false) + traced);
            work = work.saturating_add(heat.walks().saturating_mul(walk));
            if work > MAX_WORK {
                let limit = text::grouped(MAX_WORK);
                return Err(Error::new(format!("this is more work than {limit} moves, the limit"))
                    .fix("use fewer boards or trials, or sample the starts: { sample = 100 }"));
            }
            if heat.least_memory() > self.resources.memory {
                let [needed, free] = [heat.least_memory(), self.resources.memory].map(text::size);
                let (name, board) = (text::excerpt(&heat.entrant.name), heat.board);
                return Err(Error::new(format!(
                    "`{name}` on {board} needs {needed} of {free} free"
                ))
                .fix("use a smaller board, or allow more with --memory"));
            }
        }
        if work == 0 {
            return Err(Error::new("no heuristic has a start on any of these boards").fix(
                "squirrel-cull needs a square board's corner; `viable` and samples need a board \
                 that has a tour",
            ));
        }
        Ok(())
    }

    fn has_start_rows(&self, board: Board) -> bool {
        self.per_start.as_ref().is_none_or(|boards| boards.contains(&board))
    }
}

impl Plan for Walks {
    fn describe(&self) -> String {
        format!(
            "{}, {}, {}",
            text::counted(self.boards.len() as u64, "board"),
            text::counted(self.entrants.len() as u64, "heuristic"),
            text::counted(self.heats().map(|heat| heat.walks() as u64).sum(), "walk")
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
            self.heats().filter(Heat::is_narrowed).map(|heat| heat.board).collect(),
            "squirrel-cull is defined only from the corners of a square board; other starts get no row",
        );
        let ours: FxHashSet<Board> = self.boards.iter().copied().collect();
        let named = self.per_start.iter().flatten().chain(&self.failures).copied();
        notice(
            named.filter(|board| !ours.contains(board)).collect(),
            "named in `per_start` or `failures` but not in `boards`, so not walked",
        );
        notices
    }

    fn tasks(&self) -> Tasks<'_> {
        Box::new(self.heats().map(Arc::new).enumerate().flat_map(move |(place, heat)| {
            let (board, entrant) = (place / self.entrants.len(), place % self.entrants.len());
            let company = heat.company();
            let tallies = heat.clone().tally_units().map(move |(_, unit)| match company {
                Some(company) => unit.task().seated(crew::seat(self, (board, entrant), company)),
                None => unit.task(),
            });
            tallies.chain(heat.failure_units().map(Unit::task))
        }))
    }

    fn tabulate(&self, results: &Results, tables: &Tables) -> Result<Findings> {
        let (mut rows, mut digest) = (Rows::new(self, tables)?, Digest::new(self.goal));
        for &board in &self.boards {
            let heats = || self.heats_on(board).filter(|heat| heat.start_count > 0).map(Arc::new);
            if heats().all(|heat| heat.is_finished(results)) {
                for heat in heats() {
                    let viable_rate = rows.write(&heat, results)?;
                    digest.add(&heat, viable_rate);
                }
            }
        }
        rows.finish()?;
        Ok(Findings { digest: digest.sentences(), failures: Vec::new() })
    }
}
