//! Gathering the results of units into the counts of each board, and checking them on one another.

use knightlab_base::Result;
use knightlab_graphs::board::{Board, Graph, Square};
use knightlab_graphs::count::{self, Counter, Isometry, Strip, SweepState, SymmetricTours};
use knightlab_runner::Results;
use num_bigint::BigUint;

use super::plan::{Asked, ByStart, CountPlan};
use super::units;

/// All that was counted on one board.
pub(crate) struct BoardCounts<'a> {
    pub graph: &'a Graph,
    pub closed: Option<Total<'a>>,
    pub open: Option<Total<'a>>,
    /// The undirected closed tours that each symmetry fixes. Empty unless asked for.
    pub symmetric: Vec<(Isometry, u64)>,
    /// The directed open tours from each square. Empty unless asked for.
    pub starts: Vec<(Square, BigUint)>,
}

/// The number of tours of one sort, and how it was found.
pub(crate) struct Total<'a> {
    pub undirected: BigUint,
    pub directed: BigUint,
    pub counter: &'a Counter,
}

impl BoardCounts<'_> {
    /// The closed tours that differ however the board is turned or reflected.
    pub fn classes(&self) -> Option<BigUint> {
        let closed = self.closed.as_ref().filter(|_| !self.symmetric.is_empty())?;
        SymmetricTours::classes(&closed.undirected, &self.symmetric)
    }

    /// The ways in which counts made by different methods contradict each other.
    pub fn contradictions(&self) -> Vec<String> {
        let board = self.graph;
        let mut found = Vec::new();
        if !self.symmetric.is_empty() && self.classes().is_none() {
            found.push(format!("{board}: the symmetric tours do not fit the number of all"));
        }
        if let Some(open) = self.open.as_ref().filter(|_| !self.starts.is_empty()) {
            let sum: BigUint = self.starts.iter().map(|start| &start.1).sum();
            if open.directed != sum {
                let all = &open.directed;
                found.push(format!("{board}: the tours by start add up to {sum}, not {all}"));
            }
        }
        found
    }
}

/// What a counter found.
enum CounterResult<'a> {
    Number(BigUint),
    Lengths(&'a Strip, SweepState),
}

impl<'a> CounterResult<'a> {
    fn read(counter: &'a Counter, results: &Results) -> Result<Option<CounterResult<'a>>> {
        Ok(match counter {
            Counter::Impossible(_) => Some(CounterResult::Number(BigUint::ZERO)),
            Counter::SingleSquare => Some(CounterResult::Number(1u8.into())),
            Counter::Sweep(strip) => results
                .get(&units::sweep(strip))?
                .map(|progress| CounterResult::Lengths(strip, progress)),
            Counter::Frontier(sweep) => {
                let progress = results.get(&units::frontier(sweep))?;
                progress.and_then(|it| it.total().cloned()).map(CounterResult::Number)
            }
            Counter::Search(search) => {
                let parts = units::searches(search).map(|unit| results.get(&unit));
                parts.sum::<Result<Option<BigUint>>>()?.map(CounterResult::Number)
            }
            Counter::Halves(halves) => {
                let parts = units::parts(halves).map(|unit| results.get(&unit));
                parts.sum::<Result<Option<BigUint>>>()?.map(CounterResult::Number)
            }
        })
    }

    fn tours(&self, board: Board) -> Option<&BigUint> {
        match self {
            CounterResult::Number(tours) => Some(tours),
            CounterResult::Lengths(strip, progress) => strip.tours(progress, board),
        }
    }
}

/// Leaves out the boards that lack any result.
pub(super) fn gather<'a>(plan: &'a CountPlan, results: &Results) -> Result<Vec<BoardCounts<'a>>> {
    let found = plan.counters.iter().map(|counter| CounterResult::read(counter, results));
    let found = found.collect::<Result<Vec<_>>>()?;
    let mut counts = Vec::new();
    for asked in &plan.asked {
        let graph = &asked.graph;
        let total = |place: usize| {
            let undirected = found[place].as_ref()?.tours(graph.frame())?.clone();
            let directed = count::directed(graph, &undirected);
            Some(Total { undirected, directed, counter: &plan.counters[place] })
        };
        let closed = asked.closed.map(total);
        let open = asked.open.map(total);
        if matches!(closed, Some(None)) || matches!(open, Some(None)) {
            continue;
        }
        let closed = closed.flatten();
        let open = open.flatten();
        if let Some((symmetric, starts)) =
            symmetric(asked, results)?.zip(starts(asked, &found, results)?)
        {
            counts.push(BoardCounts { graph, closed, open, symmetric, starts });
        }
    }
    Ok(counts)
}

fn symmetric(asked: &Asked, results: &Results) -> Result<Option<Vec<(Isometry, u64)>>> {
    let Some(search) = asked.symmetric else { return Ok(Some(Vec::new())) };
    let read = |symmetry| {
        let tours = results.get(&units::fixed(asked.graph.frame(), search, symmetry))?;
        Ok(tours.map(|tours| (symmetry, tours)))
    };
    search.symmetries().map(read).collect()
}

fn starts(
    asked: &Asked,
    found: &[Option<CounterResult<'_>>],
    results: &Results,
) -> Result<Option<Vec<(Square, BigUint)>>> {
    let board = asked.graph.frame();
    let read = |(place, start): (usize, Square)| {
        let tours = match &asked.per_start {
            Some(ByStart::Backtracking(search)) => results
                .get(&units::start(board, *search, search.representative(start)))?
                .map(BigUint::from),
            Some(ByStart::Counters(places)) => {
                found[places[place]].as_ref().and_then(|it| it.tours(board)).cloned()
            }
            None => None,
        };
        Ok(tours.map(|tours| (start, tours)))
    };
    asked.graph.squares().take_while(|_| asked.per_start.is_some()).enumerate().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_that_cannot_both_be_right_are_reported() {
        let total = |tours: u8| {
            let undirected = tours.into();
            let directed = (2 * tours).into();
            Some(Total { undirected, directed, counter: &Counter::SingleSquare })
        };
        let graph = &Graph::from("3x10".parse::<Board>().unwrap());
        let counted = |closed, open| BoardCounts {
            graph,
            closed: total(closed),
            open: total(open),
            symmetric: vec![(Isometry::HalfTurn, 4)],
            starts: vec![(Square::CORNER, 6u8.into())],
        };
        assert_eq!(counted(16, 3).contradictions(), [""; 0]);
        assert!(counted(15, 3).contradictions()[0].contains("symmetric tours do not fit"));
        assert!(counted(16, 4).contradictions()[0].contains("add up to 6, not 8"));
    }
}
