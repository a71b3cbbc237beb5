//! Gathering the results of units into the counts of each board, and checking them on one another.

use num_bigint::BigUint;

use super::census::{Census, Entry};
use super::units;
use crate::board::{Board, Square};
use crate::count::{self, Counter, Isometry, Strip, SweepState, SymmetricTours};
use crate::error::Result;
use crate::runner::Results;

/// All that was counted on one board.
pub(crate) struct Tally<'a> {
    pub board: Board,
    pub closed: Option<Total<'a>>,
    pub open: Option<Total<'a>>,
    /// The undirected closed tours that each symmetry fixes. Empty unless asked for.
    pub symmetric: Vec<(Isometry, u64)>,
    /// The directed open tours from each square. Empty unless asked for.
    pub starts: Vec<(Square, u64)>,
}

/// The number of tours of one sort, and how it was found.
pub(crate) struct Total<'a> {
    pub undirected: BigUint,
    pub directed: BigUint,
    pub counter: &'a Counter,
}

impl Tally<'_> {
    /// The closed tours that differ however the board is turned or reflected.
    pub fn classes(&self) -> Option<BigUint> {
        let closed = self.closed.as_ref().filter(|_| !self.symmetric.is_empty())?;
        SymmetricTours::classes(&closed.undirected, &self.symmetric)
    }

    /// The ways in which counts made by different methods contradict each other.
    pub fn contradictions(&self) -> Vec<String> {
        let (board, mut found) = (self.board, Vec::new());
        if !self.symmetric.is_empty() && self.classes().is_none() {
            found.push(format!("{board}: the symmetric tours do not fit the number of all"));
        }
        if let Some(open) = self.open.as_ref().filter(|_| !self.starts.is_empty()) {
            let sum: u64 = self.starts.iter().map(|start| start.1).sum();
            if open.directed != sum.into() {
                let all = &open.directed;
                found.push(format!("{board}: the tours by start add up to {sum}, not {all}"));
            }
        }
        found
    }
}

/// What a counter found.
enum Found<'a> {
    Number(BigUint),
    Lengths(&'a Strip, SweepState),
}

impl<'a> Found<'a> {
    fn read(counter: &'a Counter, results: &Results) -> Result<Option<Found<'a>>> {
        Ok(match counter {
            Counter::Impossible(_) => Some(Found::Number(BigUint::ZERO)),
            Counter::SingleSquare => Some(Found::Number(1u8.into())),
            Counter::Sweep(strip) => {
                results.get(&units::sweep(strip))?.map(|progress| Found::Lengths(strip, progress))
            }
            Counter::Halves(halves) => {
                let parts = units::parts(halves).map(|unit| results.get(&unit));
                parts.sum::<Result<Option<BigUint>>>()?.map(Found::Number)
            }
        })
    }

    fn tours(&self, board: Board) -> Option<&BigUint> {
        match self {
            Found::Number(tours) => Some(tours),
            Found::Lengths(strip, progress) => strip.tours(progress, board),
        }
    }
}

/// Leaves out the boards that lack any result.
pub(super) fn gather<'a>(census: &'a Census, results: &Results) -> Result<Vec<Tally<'a>>> {
    let found = census.counters.iter().map(|counter| Found::read(counter, results));
    let found = found.collect::<Result<Vec<_>>>()?;
    let mut tallies = Vec::new();
    for entry in &census.entries {
        let board = entry.board;
        let total = |place: usize| {
            let undirected = found[place].as_ref()?.tours(board)?.clone();
            let directed = count::directed(board, &undirected);
            Some(Total { undirected, directed, counter: &census.counters[place] })
        };
        let (closed, open) = (entry.closed.map(total), entry.open.map(total));
        if matches!(closed, Some(None)) || matches!(open, Some(None)) {
            continue;
        }
        let (closed, open) = (closed.flatten(), open.flatten());
        if let Some((symmetric, starts)) = symmetric(entry, results)?.zip(starts(entry, results)?) {
            tallies.push(Tally { board, closed, open, symmetric, starts });
        }
    }
    Ok(tallies)
}

fn symmetric(entry: &Entry, results: &Results) -> Result<Option<Vec<(Isometry, u64)>>> {
    let Some(search) = entry.symmetric else { return Ok(Some(Vec::new())) };
    let read = |symmetry| {
        let tours = results.get(&units::fixed(entry.board, search, symmetry))?;
        Ok(tours.map(|tours| (symmetry, tours)))
    };
    search.symmetries().map(read).collect()
}

fn starts(entry: &Entry, results: &Results) -> Result<Option<Vec<(Square, u64)>>> {
    let Some(search) = entry.per_start else { return Ok(Some(Vec::new())) };
    let read = |start| {
        let tours =
            results.get(&units::start(entry.board, search, search.representative(start)))?;
        Ok(tours.map(|tours| (start, tours)))
    };
    entry.board.squares().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_that_cannot_both_be_right_are_reported() {
        let total = |tours: u8| {
            let (undirected, directed) = (tours.into(), (2 * tours).into());
            Some(Total { undirected, directed, counter: &Counter::SingleSquare })
        };
        let tally = |closed, open| Tally {
            board: "3x10".parse().unwrap(),
            closed: total(closed),
            open: total(open),
            symmetric: vec![(Isometry::HalfTurn, 4)],
            starts: vec![(Square::CORNER, 6)],
        };
        assert_eq!(tally(16, 3).contradictions(), [""; 0]);
        assert!(tally(15, 3).contradictions()[0].contains("symmetric tours do not fit"));
        assert!(tally(16, 4).contradictions()[0].contains("add up to 6, not 8"));
    }
}
