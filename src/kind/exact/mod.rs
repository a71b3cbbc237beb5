//! The `exact` kind: every tie followed, for the exact chance of a tour.

mod grove;
mod tables;

use super::{Context, Kind};
use crate::board::{Board, Goal, Square, Starts};
use crate::error::{Error, Result};
use crate::format::keys::Keys;
use crate::format::table::Tables;
use crate::kind::keys;
use crate::kind::keys::Entrant;
use crate::kind::{Findings, Plan};
use crate::runner::{Results, Tasks, Unit};
use crate::text;
use crate::walk::Heuristic;
use crate::walk::exact::TieTrees;
use grove::Grove;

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
    gallery: tables::GALLERY,
};

/// The most pairs of a board and a heuristic.
const MAX_PAIRS: usize = 10_000;

/// A tree that is guessed to take longer, in seconds, gets a notice: a month.
const DAUNTING: f64 = 2.6e6;

struct Exact {
    boards: Vec<Board>,
    entrants: Vec<Entrant>,
    starts: Starts,
    seed: u64,
}

fn plan(keys: &Keys, context: &Context) -> Result<Box<dyn Plan>> {
    let boards = keys::boards(keys, TieTrees::check)?;
    let study = Exact {
        entrants: Entrant::read_all(keys, refuse_rescue)?,
        starts: keys::starts(keys, &boards)?,
        seed: context.seed,
        boards,
    };
    keys.require("boards", "8")?.locate(study.check_size())?;
    Ok(Box::new(study))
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
        if self.boards.len() * self.entrants.len() > MAX_PAIRS {
            let limit = text::grouped(MAX_PAIRS);
            return Err(Error::new(format!("boards times heuristics may be at most {limit}"))
                .fix("split the experiment into several files"));
        }
        if self.pairs().all(|(board, entrant)| self.starts(board, entrant).is_empty()) {
            return Err(Error::new("no heuristic has a start on any of these boards").fix(
                "squirrel-cull needs a square board's corner; `viable` and samples need a board \
                 that has a tour",
            ));
        }
        Ok(())
    }

    fn pairs(&self) -> impl Iterator<Item = (Board, &Entrant)> + Send {
        self.boards.iter().flat_map(|&board| self.entrants.iter().map(move |each| (board, each)))
    }

    fn starts(&self, board: Board, entrant: &Entrant) -> Vec<Square> {
        let mut starts = self.starts.squares(board, Goal::Open, self.seed);
        starts.retain(|&start| entrant.heuristic.rule.covers(board, start));
        starts
    }

    fn grove<'a>(&self, board: Board, entrant: &'a Entrant) -> Result<Grove<'a>> {
        Grove::new(board, &entrant.heuristic.rule, self.starts(board, entrant))
    }
}

impl Plan for Exact {
    fn describe(&self) -> String {
        let trees = self.pairs().map(|(board, entrant)| self.starts(board, entrant).len() as u64);
        format!(
            "{}, {}, {}",
            text::counted(self.boards.len() as u64, "board"),
            text::counted(self.entrants.len() as u64, "heuristic"),
            text::counted(trees.sum(), "tie tree")
        )
    }

    fn notices(&self) -> Vec<String> {
        let first = |holds: &dyn Fn(Board, &Entrant) -> bool, what: &str| {
            let (board, entrant) = self.pairs().find(|&(board, entrant)| holds(board, entrant))?;
            Some(format!("{} on {board}: {what}", text::excerpt(&entrant.name)))
        };
        let chosen = |board| self.starts.count(board, Goal::Open);
        let notices = [
            first(&|board, _| chosen(board) == 0, "a board with no viable start gets no row"),
            first(
                &|board, entrant| (self.starts(board, entrant).len() as u64) < chosen(board),
                "it is defined only from the corners of a square board; other starts get no row",
            ),
            first(
                &|board, entrant| self.grove(board, entrant).is_ok_and(|it| it.seconds > DAUNTING),
                "this tie tree looks too large to finish; kind = \"walks\" samples it",
            ),
        ];
        notices.into_iter().flatten().collect()
    }

    fn tasks(&self) -> Tasks<'_> {
        Box::new(self.pairs().flat_map(|(board, entrant)| -> Tasks<'_> {
            match self.grove(board, entrant) {
                Ok(grove) => grove.tasks(),
                // A formula has no value somewhere. Running the unit reports that.
                Err(fault) => {
                    let key = format!("fault {board} {}", entrant.heuristic);
                    let unit = Unit::<()>::new(key, 0.0, move |_| Err(fault.clone()));
                    Box::new(std::iter::once(unit.task()))
                }
            }
        }))
    }

    fn tabulate(&self, results: &Results, tables: &Tables) -> Result<Findings> {
        let omitted = super::unused_columns(self.boards.iter().copied());
        let mut rows = tables::Rows::new(tables, omitted)?;
        for &board in &self.boards {
            let outcomes = |entrant| self.grove(board, entrant)?.outcomes(results);
            let found: Result<Option<Vec<_>>> = self.entrants.iter().map(outcomes).collect();
            for (entrant, outcomes) in self.entrants.iter().zip(found?.unwrap_or_default()) {
                rows.write(board, entrant, &outcomes)?;
            }
        }
        Ok(Findings { digest: rows.finish()?, ..Findings::default() })
    }
}
