//! What is asked about each board, and the work that answers it.
//!
//! A [`Counter`] is one method of counting, planned for one graph or for several that share the
//! work.

use knightlab_base::table::Tables;
use knightlab_base::{Error, Result};
use knightlab_graphs::board::{Goal, Graph, Square};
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
    /// Whether to count the closed tours that each symmetry leaves unchanged. It implies `closed`.
    pub symmetric: bool,
    /// Whether to count the open tours from each start. It implies `open`.
    pub per_start: bool,
    /// The first and the last square of tours that are to be counted apart.
    pub between: Option<[Square; 2]>,
}

impl Question {
    /// Refuses a board on which this question cannot be answered.
    pub(super) fn check(self, graph: &Graph) -> Result<()> {
        CountPlan::default().ask(graph, self)
    }
}

/// Questions about many boards, which share their work where they can.
#[derive(Default)]
pub(super) struct CountPlan {
    pub boards: Vec<BoardWork>,
    /// The boards refer to these by index, because several may share one.
    pub counters: Vec<Counter>,
    /// The columns that the tables leave out.
    pub unused_columns: Vec<&'static str>,
}

/// The work that answers the question about one board. What was not asked for is `None`.
pub(super) struct BoardWork {
    pub graph: Graph,
    /// The index in [`CountPlan::counters`] of the counter of the closed tours.
    pub closed_counter: Option<usize>,
    /// The index in [`CountPlan::counters`] of the counter of the open tours.
    pub open_counter: Option<usize>,
    pub symmetric: Option<SymmetricTours>,
    pub per_start: Option<ByStart>,
    /// Two squares, and the index in [`CountPlan::counters`] of the counter of the tours between them.
    pub between: Option<([Square; 2], usize)>,
}

/// How the tours from each start are counted.
pub(super) enum ByStart {
    /// By backtracking, on a knight's rectangle.
    Backtracking(Backtracking),
    /// By a counter for each square. These are indices into [`CountPlan::counters`].
    Counters(Vec<usize>),
}

impl CountPlan {
    pub fn new(unused_columns: Vec<&'static str>) -> CountPlan {
        CountPlan { unused_columns, ..CountPlan::default() }
    }

    /// Adds the work that answers `question` about `graph`, or refuses it.
    pub fn ask(&mut self, graph: &Graph, question: Question) -> Result<()> {
        let Question { closed, open, method, symmetric, per_start, between } = question;
        let mut work = BoardWork {
            graph: graph.clone(),
            closed_counter: None,
            open_counter: None,
            symmetric: None,
            per_start: None,
            between: None,
        };
        if symmetric {
            work.symmetric =
                Some(SymmetricTours::new(graph.require_knight_rectangle("symmetry")?)?);
        }
        if per_start {
            work.per_start = Some(self.by_start(graph, method)?);
        }
        if closed || symmetric {
            work.closed_counter =
                Some(self.add_counter(Counter::new(graph, Goal::Closed, method)?));
        }
        if open || per_start {
            work.open_counter = Some(self.add_counter(Counter::new(graph, Goal::Open, method)?));
        }
        if let Some(ends) = between {
            work.between = Some((ends, self.add_counter(Counter::between(graph, ends, method)?)));
        }
        self.boards.push(work);
        Ok(())
    }

    /// Plans the count of the open tours from each square.
    fn by_start(&mut self, graph: &Graph, method: CountMethod) -> Result<ByStart> {
        if let Some(board) = graph.knight_board()
            && board.is_rectangle()
        {
            return Ok(ByStart::Backtracking(Backtracking::new(board)?));
        }
        if graph.square_count() > MAX_STARTS {
            return Err(Error::limit(format!("{graph} is too large for counting tours by start"))
                .fix(format!("ask for that only on boards of at most {MAX_STARTS} squares")));
        }
        let mut counter_indices = Vec::new();
        for start in graph.squares() {
            counter_indices.push(self.add_counter(Counter::from_start(graph, start, method)?));
        }
        Ok(ByStart::Counters(counter_indices))
    }

    /// Returns the index of a counter that does the work of `new`. That is one already in the plan
    /// if it can take on the work, and otherwise `new` itself.
    fn add_counter(&mut self, new: Counter) -> usize {
        // Only the knight's rectangles share work, and a file may hold a million other graphs.
        if matches!(new, Counter::Sweep(_) | Counter::Halves(_)) {
            for (index, counter) in self.counters.iter_mut().enumerate() {
                if counter.absorb(&new) {
                    return index;
                }
            }
        }
        self.counters.push(new);
        self.counters.len() - 1
    }

    /// The answers for each board whose work is all done.
    pub fn counts(&self, results: &Results) -> Result<Vec<BoardCounts<'_>>> {
        gather::read_board_counts(self, results)
    }
}

impl Plan for CountPlan {
    fn describe(&self) -> String {
        let closed = self.boards.iter().any(|board| board.closed_counter.is_some());
        let open = self.boards.iter().any(|board| board.open_counter.is_some());
        let tours = match (closed, open) {
            (true, true) => "closed and open tours",
            (true, false) => "closed tours",
            (false, true) => "open tours",
            (false, false) => "tours between two squares",
        };
        let graphs: Vec<Graph> = self.boards.iter().map(|board| board.graph.clone()).collect();
        format!("the {tours} of {}", keys::describe(&graphs))
    }

    fn units(&self) -> Units<'_> {
        let searches = self.boards.iter().flat_map(BoardWork::searches);
        let totals = self.counters.iter().flat_map(units::of_counter);
        Box::new(searches.chain(totals))
    }

    fn tabulate(&self, results: &Results, tables: &mut Tables) -> Result<Findings> {
        tables::write(self, &self.counts(results)?, tables)
    }
}

impl BoardWork {
    /// The units that need no counter: those of symmetric tours, and of backtracking from each start.
    fn searches(&self) -> Units<'_> {
        let board = self.graph.frame();
        let mut searches = Vec::new();
        if let Some(search) = self.symmetric {
            for symmetry in search.symmetries() {
                searches.push(units::symmetric_tours(board, search, symmetry));
            }
        }
        if let Some(ByStart::Backtracking(search)) = self.per_start {
            for start in board.squares().filter(|&start| search.representative(start) == start) {
                searches.push(units::tours_from_start(board, search, start));
            }
        }
        Box::new(searches.into_iter().map(Unit::into_any))
    }
}
