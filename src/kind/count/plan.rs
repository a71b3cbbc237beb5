//! What is asked about each board, and the work that answers it.

use knightlab_base::table::Tables;
use knightlab_base::{Error, Result};
use knightlab_graphs::board::{Goal, Graph};
use knightlab_graphs::count::{Backtracking, CountMethod, Counter, SymmetricTours};
use knightlab_runner::{Results, Unit, Units};

use super::gather::{self, BoardCounts};
use super::{tables, units};
use crate::kind::{Findings, Plan, keys};

/// The most squares whose tours are counted start by start, each with a counter of its own.
const MAX_STARTS: usize = 200;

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
    pub(super) fn check(self, graph: &Graph) -> Result<()> {
        CountPlan::default().ask(graph, self)
    }
}

/// Questions about many boards, which share their work where they can.
#[derive(Default)]
pub(crate) struct CountPlan {
    pub(super) asked: Vec<Asked>,
    pub(super) counters: Vec<Counter>,
    pub(super) unused_columns: Vec<&'static str>,
}

pub(super) struct Asked {
    pub graph: Graph,
    /// The place of its counter in the plan.
    pub closed: Option<usize>,
    /// Likewise.
    pub open: Option<usize>,
    pub symmetric: Option<SymmetricTours>,
    pub per_start: Option<ByStart>,
}

/// How the tours from each start are counted.
pub(super) enum ByStart {
    /// On a knight's rectangle.
    Backtracking(Backtracking),
    /// The place of each square's counter in the plan.
    Counters(Vec<usize>),
}

impl CountPlan {
    pub(super) fn new(unused_columns: Vec<&'static str>) -> CountPlan {
        CountPlan { unused_columns, ..CountPlan::default() }
    }

    pub fn ask(&mut self, graph: &Graph, question: Question) -> Result<()> {
        let Question { closed, open, method, symmetric, per_start } = question;
        let symmetries = || SymmetricTours::new(graph.require_knight_rectangle("symmetry")?);
        let mut asked = Asked {
            graph: graph.clone(),
            symmetric: symmetric.then(symmetries).transpose()?,
            per_start: per_start.then(|| self.by_start(graph, method)).transpose()?,
            closed: None,
            open: None,
        };
        let mut place = |wanted: bool, goal| {
            wanted.then(|| Counter::new(graph, goal, method).map(|new| self.share(new))).transpose()
        };
        asked.closed = place(closed || symmetric, Goal::Closed)?;
        asked.open = place(open || per_start, Goal::Open)?;
        self.asked.push(asked);
        Ok(())
    }

    fn by_start(&mut self, graph: &Graph, method: CountMethod) -> Result<ByStart> {
        if let Some(board) = graph.knight_board().filter(|board| board.is_rectangle()) {
            return Backtracking::new(board).map(ByStart::Backtracking);
        } else if graph.square_count() > MAX_STARTS {
            return Err(Error::new(format!("{graph} is too large for counting tours by start"))
                .fix(format!("ask for that only on boards of at most {MAX_STARTS} squares")));
        }
        let place = |start| Counter::from_start(graph, start, method).map(|new| self.share(new));
        graph.squares().map(place).collect::<Result<_>>().map(ByStart::Counters)
    }

    /// The place of a counter that does the work of the `new` one.
    fn share(&mut self, new: Counter) -> usize {
        // Only the knight's rectangles share work, and a file may hold a million other graphs.
        let can_share = matches!(new, Counter::Sweep(_) | Counter::Halves(_));
        let mut others = self.counters.iter_mut().take_while(|_| can_share);
        others.position(|counter| counter.absorb(&new)).unwrap_or_else(|| {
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
        format!(
            "the {tours} tours of {}",
            keys::describe(&Vec::from_iter(self.asked.iter().map(|it| it.graph.clone())))
        )
    }

    fn units(&self) -> Units<'_> {
        let totals = self.counters.iter().flat_map(|counter| -> Units<'_> {
            match counter {
                Counter::Impossible(_) | Counter::SingleSquare => Box::new(std::iter::empty()),
                Counter::Sweep(strip) => Box::new(std::iter::once(units::sweep(strip).into_any())),
                Counter::Halves(halves) => Box::new(units::parts(halves).map(Unit::into_any)),
                Counter::Frontier(sweep) => {
                    Box::new(std::iter::once(units::frontier(sweep).into_any()))
                }
                Counter::Search(search) => Box::new(units::searches(search).map(Unit::into_any)),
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
        let board = self.graph.frame();
        let symmetric = self.symmetric.into_iter().flat_map(move |search| {
            search.symmetries().map(move |symmetry| units::fixed(board, search, symmetry))
        });
        let backtracking = match self.per_start {
            Some(ByStart::Backtracking(search)) => Some(search),
            Some(ByStart::Counters(_)) | None => None,
        };
        let starts = backtracking.into_iter().flat_map(move |search| {
            let starts = board.squares().filter(move |&at| search.representative(at) == at);
            starts.map(move |start| units::start(board, search, start))
        });
        Box::new(symmetric.chain(starts).map(Unit::into_any))
    }
}
