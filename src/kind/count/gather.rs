//! Gathering the results of units into the counts of each board, and checking them on one another.
//!
//! A [`Counter`] is one method of counting, planned for one graph or for several that share the
//! work.

use knightlab_base::Result;
use knightlab_graphs::board::{Board, Goal, Graph, Square};
use knightlab_graphs::count::{self, Counter, Isometry, Strip, SweepState, SymmetricTours};
use knightlab_runner::{Results, Stored, Unit};
use num_bigint::BigUint;

use super::plan::{BoardWork, ByStart, CountPlan};
use super::units;

/// The number of closed tours of a graph, or of open ones. It is exact at any size.
///
/// ```
/// use knightlab::{Goal, Graph, Stop, count_tours};
///
/// let count = count_tours(&Graph::open("6x6")?, Goal::Closed, &Stop::default())?;
/// assert_eq!(count.undirected.to_string(), "9862");
/// assert_eq!(count.directed.to_string(), "19724");
/// # Ok::<(), knightlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TourCount {
    /// A tour and its reverse count as one.
    pub undirected: BigUint,
    /// A tour and its reverse count as two. The tour of a single square counts once.
    pub directed: BigUint,
}

/// A number of tours, and the method that found it.
pub(crate) struct CountAndMethod<'a> {
    pub count: TourCount,
    pub counter: &'a Counter,
}

/// The number of tours from one square to another.
pub(crate) struct CountBetween<'a> {
    pub ends: [Square; 2],
    pub tours: BigUint,
    pub counter: &'a Counter,
}

/// All that was counted on one board.
pub(crate) struct BoardCounts<'a> {
    pub graph: &'a Graph,
    /// The closed tours, if they were asked for.
    pub closed: Option<CountAndMethod<'a>>,
    /// The open tours, if they were asked for.
    pub open: Option<CountAndMethod<'a>>,
    /// The undirected closed tours that each symmetry leaves unchanged. Empty if they were not
    /// asked for.
    pub symmetric: Vec<(Isometry, u64)>,
    /// The directed open tours from each square. Empty if they were not asked for.
    pub starts: Vec<(Square, BigUint)>,
    pub between: Option<CountBetween<'a>>,
}

impl BoardCounts<'_> {
    /// The closed tours and then the open ones, as far as they were asked for.
    pub fn totals(&self) -> Vec<(Goal, &CountAndMethod<'_>)> {
        let mut totals = Vec::new();
        if let Some(closed) = &self.closed {
            totals.push((Goal::Closed, closed));
        }
        if let Some(open) = &self.open {
            totals.push((Goal::Open, open));
        }
        totals
    }

    /// The undirected closed tours that `symmetry` leaves unchanged, if they were counted.
    pub fn unchanged_by(&self, symmetry: Isometry) -> Option<u64> {
        let (_, tours) = self.symmetric.iter().find(|(counted, _)| *counted == symmetry)?;
        Some(*tours)
    }

    /// The number of closed tours, if rotations and reflections of a tour count as one. `None` if
    /// the symmetric tours were not counted, or contradict the total.
    pub fn classes(&self) -> Option<BigUint> {
        if self.symmetric.is_empty() {
            return None;
        }
        SymmetricTours::classes(&self.closed.as_ref()?.count.undirected, &self.symmetric)
    }

    /// The ways in which counts made by different methods contradict each other.
    pub fn contradictions(&self) -> Vec<String> {
        let board = self.graph;
        let mut contradictions = Vec::new();
        if !self.symmetric.is_empty() && self.classes().is_none() {
            contradictions
                .push(format!("{board}: the symmetric tours do not fit the number of all"));
        }
        if let Some(open) = &self.open
            && !self.starts.is_empty()
        {
            let sum: BigUint = self.starts.iter().map(|(_, tours)| tours).sum();
            let total = &open.count.directed;
            if sum != *total {
                contradictions
                    .push(format!("{board}: the tours by start add up to {sum}, not {total}"));
            }
        }
        contradictions
    }
}

/// What a counter found.
enum CounterResult<'a> {
    /// The tours of its one graph.
    Number(BigUint),
    /// A finished sweep, which holds the tours of each length of the strip.
    Lengths(&'a Strip, SweepState),
}

impl<'a> CounterResult<'a> {
    /// The result of `counter`, or `None` if any of its units is unfinished.
    fn read(counter: &'a Counter, results: &Results) -> Result<Option<CounterResult<'a>>> {
        let tours = match counter {
            Counter::Sweep(strip) => {
                let progress = results.get(&units::strip_sweep(strip))?;
                return Ok(progress.map(|progress| CounterResult::Lengths(strip, progress)));
            }
            Counter::Impossible(_) => Some(BigUint::ZERO),
            Counter::SingleSquare => Some(BigUint::from(1u8)),
            Counter::Frontier(sweep) => {
                let progress = results.get(&units::frontier_sweep(sweep))?;
                progress.and_then(|progress| progress.total().cloned())
            }
            Counter::Search(search) => sum_of_parts(units::search_parts(search), results)?,
            Counter::Halves(halves) => sum_of_parts(units::halves_parts(halves), results)?,
        };
        Ok(tours.map(CounterResult::Number))
    }

    fn tours(&self, board: Board) -> Option<&BigUint> {
        match self {
            CounterResult::Number(tours) => Some(tours),
            CounterResult::Lengths(strip, progress) => strip.tours(progress, board),
        }
    }
}

/// The sum of the results of `parts`, or `None` if any is unfinished.
fn sum_of_parts<'a, T: Stored + Into<BigUint>>(
    parts: impl Iterator<Item = Unit<'a, T>>,
    results: &Results,
) -> Result<Option<BigUint>> {
    let mut sum = BigUint::ZERO;
    for part in parts {
        let Some(tours) = results.get(&part)? else { return Ok(None) };
        sum += tours.into();
    }
    Ok(Some(sum))
}

/// The counts of each board. A board is left out if any of its work is unfinished.
pub(super) fn read_board_counts<'a>(
    plan: &'a CountPlan,
    results: &Results,
) -> Result<Vec<BoardCounts<'a>>> {
    let mut counter_results = Vec::new();
    for counter in &plan.counters {
        counter_results.push(CounterResult::read(counter, results)?);
    }

    let mut counts = Vec::new();
    for board in &plan.boards {
        let graph = &board.graph;
        let total = |index: usize| {
            let undirected = counter_results[index].as_ref()?.tours(graph.frame())?.clone();
            let directed = count::directed(graph, &undirected);
            let count = TourCount { undirected, directed };
            Some(CountAndMethod { count, counter: &plan.counters[index] })
        };
        let closed = board.closed_counter.and_then(total);
        let open = board.open_counter.and_then(total);
        let lacks_closed = board.closed_counter.is_some() && closed.is_none();
        let lacks_open = board.open_counter.is_some() && open.is_none();
        let between = board.between.and_then(|(ends, index)| {
            let CountAndMethod { count, counter } = total(index)?;
            Some(CountBetween { ends, tours: count.undirected, counter })
        });
        let lacks_between = board.between.is_some() && between.is_none();
        if lacks_closed || lacks_open || lacks_between {
            continue;
        }

        let Some(symmetric) = symmetric_tours(board, results)? else { continue };
        let Some(starts) = tours_by_start(board, &counter_results, results)? else { continue };
        counts.push(BoardCounts { graph, closed, open, symmetric, starts, between });
    }
    Ok(counts)
}

/// The tours that each symmetry leaves unchanged, or `None` if any search is unfinished.
fn symmetric_tours(board: &BoardWork, results: &Results) -> Result<Option<Vec<(Isometry, u64)>>> {
    let mut counts = Vec::new();
    if let Some(search) = board.symmetric {
        for symmetry in search.symmetries() {
            let unit = units::symmetric_tours(board.graph.frame(), search, symmetry);
            let Some(tours) = results.get(&unit)? else { return Ok(None) };
            counts.push((symmetry, tours));
        }
    }
    Ok(Some(counts))
}

/// The tours from each square, or `None` if any is unfinished. `counter_results` has the result of
/// each of the plan's counters.
fn tours_by_start(
    board: &BoardWork,
    counter_results: &[Option<CounterResult<'_>>],
    results: &Results,
) -> Result<Option<Vec<(Square, BigUint)>>> {
    let Some(method) = &board.per_start else { return Ok(Some(Vec::new())) };
    let frame = board.graph.frame();
    let mut counts = Vec::new();
    for (index, start) in board.graph.squares().enumerate() {
        let tours = match method {
            ByStart::Backtracking(search) => {
                let unit = units::tours_from_start(frame, *search, search.representative(start));
                results.get(&unit)?.map(BigUint::from)
            }
            ByStart::Counters(counter_indices) => counter_results[counter_indices[index]]
                .as_ref()
                .and_then(|result| result.tours(frame))
                .cloned(),
        };
        let Some(tours) = tours else { return Ok(None) };
        counts.push((start, tours));
    }
    Ok(Some(counts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_that_cannot_both_be_right_are_reported() {
        let total = |tours: u8| {
            let undirected = tours.into();
            let directed = (2 * tours).into();
            let count = TourCount { undirected, directed };
            Some(CountAndMethod { count, counter: &Counter::SingleSquare })
        };
        let graph = &Graph::from("3x10".parse::<Board>().unwrap());
        // These fit only if `closed` + 4 is even, and twice `open` is the 6 tours from the one
        // start.
        let counted = |closed, open| BoardCounts {
            graph,
            closed: total(closed),
            open: total(open),
            symmetric: vec![(Isometry::HalfTurn, 4)],
            starts: vec![(Square::CORNER, 6u8.into())],
            between: None,
        };
        assert_eq!(counted(16, 3).contradictions(), [""; 0]);
        assert!(counted(15, 3).contradictions()[0].contains("symmetric tours do not fit"));
        assert!(counted(16, 4).contradictions()[0].contains("add up to 6, not 8"));
    }
}
