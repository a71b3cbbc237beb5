//! What is asked about each board, and the work that answers it.

use super::tally::{self, Tally};
use super::{tables, units};
use crate::board::{Board, Goal};
use crate::count::{Backtracking, CountMethod, Counter, SymmetricTours};
use crate::error::Result;
use crate::format::table::Tables;
use crate::kind::{Findings, Plan};
use crate::runner::{Results, Tasks, Unit};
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
        Census::default().ask(board, self)
    }
}

/// Questions about many boards, which share their work where they can.
#[derive(Default)]
pub(crate) struct Census {
    pub(super) entries: Vec<Entry>,
    pub(super) counters: Vec<Counter>,
}

pub(super) struct Entry {
    pub board: Board,
    /// The place of its counter in the census.
    pub closed: Option<usize>,
    /// Likewise.
    pub open: Option<usize>,
    pub symmetric: Option<SymmetricTours>,
    pub per_start: Option<Backtracking>,
}

impl Census {
    pub fn ask(&mut self, board: Board, question: Question) -> Result<()> {
        let Question { closed, open, method, symmetric, per_start } = question;
        let mut place = |wanted: bool, goal| {
            wanted.then(|| Counter::new(board, goal, method).map(|new| self.share(new))).transpose()
        };
        let entry = Entry {
            board,
            symmetric: symmetric.then(|| SymmetricTours::new(board)).transpose()?,
            per_start: per_start.then(|| Backtracking::new(board)).transpose()?,
            closed: place(closed || symmetric, Goal::Closed)?,
            open: place(open || per_start, Goal::Open)?,
        };
        self.entries.push(entry);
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
    pub fn tallies(&self, results: &Results) -> Result<Vec<Tally<'_>>> {
        tally::gather(self, results)
    }
}

impl Plan for Census {
    fn describe(&self) -> String {
        let closed = self.entries.iter().any(|entry| entry.closed.is_some());
        let open = self.entries.iter().any(|entry| entry.open.is_some());
        let tours = match (closed, open) {
            (true, true) => "closed and open",
            (true, false) => "closed",
            (false, _) => "open",
        };
        format!("the {tours} tours of {}", text::counted(self.entries.len() as u64, "board"))
    }

    fn tasks(&self) -> Tasks<'_> {
        let totals = self.counters.iter().flat_map(|counter| -> Tasks<'_> {
            match counter {
                Counter::Impossible(_) | Counter::SingleSquare => Box::new(std::iter::empty()),
                Counter::Sweep(strip) => Box::new(std::iter::once(units::sweep(strip).task())),
                Counter::Halves(halves) => Box::new(units::parts(halves).map(Unit::task)),
            }
        });
        Box::new(self.entries.iter().flat_map(Entry::searches).chain(totals))
    }

    fn tabulate(&self, results: &Results, tables: &Tables) -> Result<Findings> {
        tables::write(self, &self.tallies(results)?, tables)
    }
}

impl Entry {
    /// The units that count symmetric tours, and tours by start.
    fn searches(&self) -> Tasks<'_> {
        let board = self.board;
        let symmetric = self.symmetric.into_iter().flat_map(move |search| {
            search.symmetries().map(move |symmetry| units::fixed(board, search, symmetry))
        });
        let starts = self.per_start.into_iter().flat_map(move |search| {
            let starts = board.squares().filter(move |&at| search.representative(at) == at);
            starts.map(move |start| units::start(board, search, start))
        });
        Box::new(symmetric.chain(starts).map(Unit::task))
    }
}
