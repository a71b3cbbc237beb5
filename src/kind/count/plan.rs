//! What is asked about each board, and the work that answers it.

use super::gather::{self, BoardCounts};
use super::{tables, units};
use crate::board::{Board, Goal};
use crate::count::{Backtracking, CountMethod, Counter, SymmetricTours};
use crate::error::Result;
use crate::format::table::Tables;
use crate::kind::{Findings, Plan};
use crate::runner::{Results, Unit, Units};
use crate::text;

/// What is to be counted on a board.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub closed: bool,
    pub open: bool,
    pub method: CountMethod,
    /// The closed tours that each symmetry fixes. It implies `closed`.
    pub symmetric: bool,
    /// The open tours from each start. It implies `open`.
    pub per_start: bool,
}

impl Question {
    /// Refuses a board on which it cannot be answered.
    pub(super) fn check(self, board: Board) -> Result<()> {
        CountPlan::default().ask(board, self)
    }
}

/// Questions about many boards, which share their work where they can.
#[derive(Default)]
pub(crate) struct CountPlan {
    pub(super) asked: Vec<Asked>,
    pub(super) counters: Vec<Counter>,
}

pub(super) struct Asked {
    pub board: Board,
    /// The place of its counter in the plan.
    pub closed: Option<usize>,
    /// Likewise.
    pub open: Option<usize>,
    pub symmetric: Option<SymmetricTours>,
    pub per_start: Option<Backtracking>,
}

impl CountPlan {
    pub fn ask(&mut self, board: Board, question: Question) -> Result<()> {
        let Question { closed, open, method, symmetric, per_start } = question;
        let mut place = |wanted: bool, goal| {
            wanted.then(|| Counter::new(board, goal, method).map(|new| self.share(new))).transpose()
        };
        let asked = Asked {
            board,
            symmetric: symmetric.then(|| SymmetricTours::new(board)).transpose()?,
            per_start: per_start.then(|| Backtracking::new(board)).transpose()?,
            closed: place(closed || symmetric, Goal::Closed)?,
            open: place(open || per_start, Goal::Open)?,
        };
        self.asked.push(asked);
        Ok(())
    }

    /// The place of a counter that does the work of the `new` one.
    fn share(&mut self, new: Counter) -> usize {
        self.counters.iter_mut().position(|counter| counter.absorb(&new)).unwrap_or_else(|| {
            self.counters.push(new);
            self.counters.len() - 1
        })
    }

    /// The answers for each board whose work is all done.
    pub fn counts(&self, results: &Results) -> Result<Vec<BoardCounts<'_>>> {
        gather::gather(self, results)
    }
}

impl Plan for CountPlan {
    fn describe(&self) -> String {
        let closed = self.asked.iter().any(|asked| asked.closed.is_some());
        let open = self.asked.iter().any(|asked| asked.open.is_some());
        let tours = match (closed, open) {
            (true, true) => "closed and open",
            (true, false) => "closed",
            (false, _) => "open",
        };
        format!("the {tours} tours of {}", text::counted(self.asked.len() as u64, "board"))
    }

    fn units(&self) -> Units<'_> {
        let totals = self.counters.iter().flat_map(|counter| -> Units<'_> {
            match counter {
                Counter::Impossible(_) | Counter::SingleSquare => Box::new(std::iter::empty()),
                Counter::Sweep(strip) => Box::new(std::iter::once(units::sweep(strip).into_any())),
                Counter::Halves(halves) => Box::new(units::parts(halves).map(Unit::into_any)),
            }
        });
        Box::new(self.asked.iter().flat_map(Asked::searches).chain(totals))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, &self.counts(results)?, tables)
    }
}

impl Asked {
    /// The units that count symmetric tours, and tours by start.
    fn searches(&self) -> Units<'_> {
        let board = self.board;
        let symmetric = self.symmetric.into_iter().flat_map(move |search| {
            search.symmetries().map(move |symmetry| units::fixed(board, search, symmetry))
        });
        let starts = self.per_start.into_iter().flat_map(move |search| {
            let starts = board.squares().filter(move |&at| search.representative(at) == at);
            starts.map(move |start| units::start(board, search, start))
        });
        Box::new(symmetric.chain(starts).map(Unit::into_any))
    }
}
