//! The `exact` kind: every tie followed, for the exact chance of a tour.

mod case;
mod tables;

use super::{Context, Findings, Kind, Plan, keys};
use crate::board::{Board, Goal, Square, Starts};
use crate::error::{Error, Result};
use crate::format::keys::Keys;
use crate::format::table::Tables;
use crate::kind::keys::NamedHeuristic;
use crate::runner::{Results, Unit, Units};
use crate::text;
use crate::walk::Heuristic;
use crate::walk::exact::TieTrees;
use case::ExactCase;

pub(super) const KIND: Kind = Kind {
    name: "exact",
    summary: "the exact chance that a heuristic finishes a tour, by following every tie",
    revision: 1,
    keys: &["boards", "starts", "heuristics"],
    starter: r#"kind = "exact"
title = "Every tie followed"
boards = "5..8"     # Warnsdorff's rule takes about a minute for each start of 10x10
starts = "all"      # or "viable", "corner", "centre", ["a1", "2,3"], { sample = 5 }
heuristics = ["warnsdorff", "pohl", { name = "mine", rule = "degree+near-edge" }]
"#,
    plan,
    outputs: tables::OUTPUTS,
};

/// The most pairs of a board and a heuristic.
const MAX_PAIRS: usize = 10_000;

/// A tree that is guessed to take longer, in seconds, gets a notice: a month.
const DAUNTING: f64 = 2.6e6;

/// The terminal shows the last of the totals.
const MOST_SENTENCES: usize = 8;

struct Exact {
    boards: Vec<Board>,
    heuristics: Vec<NamedHeuristic>,
    starts: Starts,
    seed: u64,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let boards = keys::boards(keys, TieTrees::check)?;
    let plan = Exact {
        heuristics: NamedHeuristic::read_all(keys, refuse_rescue)?,
        starts: keys::starts(keys, &boards)?,
        seed: context.seed,
        boards,
    };
    keys.require("boards", "8")?.locate(plan.check_size())?;
    Ok(Box::new(plan))
}

fn refuse_rescue(heuristic: &Heuristic) -> Result<()> {
    if heuristic.rescue.is_none() {
        return Ok(());
    }
    Err(Error::new("a tie tree ends at each dead end, so it cannot have a rescue")
        .fix("leave the rescue out, or use kind = \"walks\""))
}

impl Exact {
    fn check_size(&self) -> Result<()> {
        if self.boards.len() * self.heuristics.len() > MAX_PAIRS {
            let limit = text::grouped(MAX_PAIRS);
            return Err(Error::new(format!("boards times heuristics may be at most {limit}"))
                .fix("split the experiment into several files"));
        }
        if self.pairs().all(|(board, named)| self.starts(board, named).is_empty()) {
            return Err(keys::no_start());
        }
        Ok(())
    }

    fn pairs(&self) -> impl Iterator<Item = (Board, &NamedHeuristic)> + Send {
        self.boards.iter().flat_map(|&board| self.heuristics.iter().map(move |each| (board, each)))
    }

    fn starts(&self, board: Board, named: &NamedHeuristic) -> Vec<Square> {
        let mut starts = self.starts.squares(board, Goal::Open, self.seed);
        starts.retain(|&start| named.heuristic.rule.covers(board, start));
        starts
    }

    fn case<'a>(&self, board: Board, named: &'a NamedHeuristic) -> Result<ExactCase<'a>> {
        ExactCase::new(board, &named.heuristic.rule, self.starts(board, named))
    }
}

impl Plan for Exact {
    fn describe(&self) -> String {
        let trees = self.pairs().map(|(board, named)| self.starts(board, named).len() as u64);
        format!(
            "{}, {}, {}",
            text::counted(self.boards.len() as u64, "board"),
            text::counted(self.heuristics.len() as u64, "heuristic"),
            text::counted(trees.sum(), "tie tree")
        )
    }

    fn notices(&self) -> Vec<String> {
        let first = |holds: &dyn Fn(Board, &NamedHeuristic) -> bool, what: &str| {
            let (board, named) = self.pairs().find(|&(board, named)| holds(board, named))?;
            Some(format!("{} on {board}: {what}", text::excerpt(&named.name)))
        };
        let chosen = |board| self.starts.count(board, Goal::Open);
        let notices = [
            first(&|board, _| chosen(board) == 0, "a board with no viable start gets no row"),
            first(
                &|board, named| (self.starts(board, named).len() as u64) < chosen(board),
                "it is defined only from the corners of a square board; other starts get no row",
            ),
            first(
                &|board, named| self.case(board, named).is_ok_and(|it| it.seconds > DAUNTING),
                "this tie tree looks too large to finish; kind = \"walks\" samples it",
            ),
        ];
        notices.into_iter().flatten().collect()
    }

    fn units(&self) -> Units<'_> {
        Box::new(self.pairs().flat_map(|(board, named)| -> Units<'_> {
            match self.case(board, named) {
                Ok(case) => case.units(),
                // A formula has no value somewhere. Running the unit reports that.
                Err(fault) => {
                    let key = format!("fault {board} {}", named.heuristic);
                    let unit = Unit::<()>::new(key, 0.0, move |_| Err(fault.clone()));
                    Box::new(std::iter::once(unit.into_any()))
                }
            }
        }))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables.omit(super::unused_columns(self.boards.iter().copied()));
        tables.begin::<tables::ExactRow>()?;
        tables.begin::<tables::ExactTotalsRow>()?;
        let mut digest = Vec::new();
        for &board in &self.boards {
            let outcomes = |named| self.case(board, named)?.outcomes(results);
            let found: Result<Option<Vec<_>>> = self.heuristics.iter().map(outcomes).collect();
            for (named, outcomes) in self.heuristics.iter().zip(found?.unwrap_or_default()) {
                digest.extend(tables::write(tables, board, named, &outcomes)?);
            }
        }
        digest.drain(..digest.len().saturating_sub(MOST_SENTENCES));
        Ok(Findings { digest, ..Findings::default() })
    }
}
