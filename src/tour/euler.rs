//! Euler's method: when a path can go no further, give it a new end.
//!
//! If the last square is a knight's move from an earlier one, reversing all that follows the earlier
//! one gives a path through the same squares that ends elsewhere. Such reversals are steered until
//! the end is beside a square that was left out, or, to close a tour, beside the start.

use rustc_hash::FxHashMap;

use super::KnightPath;
use super::puzzle::Solver;
use crate::board::{Board, Goal, Shape, Square};
use crate::error::Result;
use crate::random::SplitMix;

const UNVISITED: u32 = u32::MAX;

/// The work of one step, in the unit of moving one square to a new place in the path.
const STEP: u64 = 200;

/// The work allowed, for any board and for each of its squares.
const BUDGET: (u64, u64) = (200_000_000, 10_000);
const MOST_WORK: u64 = 10_000_000_000;

/// A tour from the start of a faultless path, or `None` if the budget runs out.
pub(super) fn mend(
    path: KnightPath,
    goal: Goal,
    solver: &mut Solver<'_>,
) -> Result<Option<KnightPath>> {
    let board = path.board();
    let Some([start, _]) = path.ends() else { return Ok(None) };
    let mut mender = Mender::new(path, solver);
    let (mut longest, mut setback) = (0, 1);
    while mender.has_budget() {
        mender.extend()?;
        if mender.path.len() == board.square_count() {
            if goal == Goal::Open {
                return Ok(Some(KnightPath::from_indices(board, mender.path)));
            } else if board.adjacent(mender.end(), mender.square(0)) {
                return Ok(Some(KnightPath::from_indices(board, mender.path).begun_at(start)));
            }
        }
        if mender.path.len() > longest {
            (longest, setback) = (mender.path.len(), 1);
        }
        if !mender.steer()? {
            // Reversals alone can be trapped. Taking moves back, more each time, frees any path.
            if goal == Goal::Closed {
                mender.reverse_from(0);
            }
            let moves = mender.solver.ties.below(setback as u64) as usize;
            mender.take_back(moves);
            setback = (setback + 1 + setback / 8).min(board.square_count());
        }
    }
    Ok(None)
}

struct Mender<'a, 'b> {
    board: Board,
    path: Vec<u32>,
    /// Each square's place in the path.
    places: Vec<u32>,
    work: u64,
    solver: &'a mut Solver<'b>,
}

impl<'a, 'b> Mender<'a, 'b> {
    fn new(path: KnightPath, solver: &'a mut Solver<'b>) -> Self {
        let places = path.numbering().into_iter().map(|number| number.wrapping_sub(1)).collect();
        Mender { board: path.board(), path: path.into_indices(), places, work: 0, solver }
    }

    fn has_budget(&self) -> bool {
        self.work < (BUDGET.0 + BUDGET.1 * self.places.len() as u64).min(MOST_WORK)
    }

    fn square(&self, place: usize) -> Square {
        self.board.square(self.path[place] as usize)
    }

    fn end(&self) -> Square {
        self.square(self.path.len() - 1)
    }

    fn unvisited_from(&self, square: Square) -> impl Iterator<Item = Square> {
        let neighbours = self.board.neighbours(square).map(|(_, to)| to);
        neighbours.filter(|&to| self.places[self.board.index(to)] == UNVISITED)
    }

    /// Goes on by Warnsdorff's rule, outer squares first, for as long as that is possible.
    fn extend(&mut self) -> Result<()> {
        loop {
            let salt = SplitMix::new(self.solver.ties.draw());
            let merit = |&to: &Square| {
                let outwards = u64::MAX - self.distance(to, self.board.centre());
                let tie = salt.absorb(self.board.index(to) as u64).draw();
                (self.unvisited_from(to).count(), outwards, tie)
            };
            let Some(next) = self.unvisited_from(self.end()).min_by_key(merit) else {
                return Ok(());
            };
            self.push(next);
            if self.path.len().is_multiple_of(4096) {
                self.solver.stop.check()?;
            }
        }
    }

    fn push(&mut self, square: Square) {
        self.places[self.board.index(square)] = self.path.len() as u32;
        self.path.push(self.board.index(square) as u32);
        self.work += STEP;
    }

    /// Reverses until the path can be extended or closed; false if that takes too long.
    fn steer(&mut self) -> Result<bool> {
        let (board, target) = (self.board, self.target());
        let whole = self.path.len() == board.square_count();
        let serves = |mender: &Self, end: Square| match whole {
            true => board.adjacent(end, target),
            false => mender.unvisited_from(end).next().is_some(),
        };
        let mut ended_on = FxHashMap::<Square, u64>::default();
        for _ in 0..100 + 4 * self.distance(self.end(), target).isqrt() {
            self.solver.stop.check()?;
            let mut best = None;
            for (_, pivot) in board.neighbours(self.end()) {
                let place = self.places[board.index(pivot)] as usize + 1;
                if place + 1 < self.path.len() {
                    let end = self.square(place);
                    // Counting its earlier visits against a square keeps the end from circling.
                    let cost = self.distance(end, target).isqrt()
                        + 2 * ended_on.get(&end).unwrap_or(&0)
                        + self.solver.ties.below(3);
                    let candidate = (!serves(self, end), cost, place);
                    best = Some(best.map_or(candidate, |best| candidate.min(best)));
                }
            }
            let Some((useless, _, place)) = best.filter(|_| self.has_budget()) else { break };
            self.reverse_from(place);
            if !useless {
                return Ok(true);
            }
            *ended_on.entry(self.end()).or_default() += 1;
        }
        Ok(false)
    }

    /// The nearest square left out, or else the start. Where moves change colour, reversals keep
    /// the end's, so the square must have the other.
    fn target(&mut self) -> Square {
        self.work += STEP + self.places.len() as u64;
        let end = self.end();
        let unvisited = self.places.iter().enumerate().filter(|&(_, &place)| place == UNVISITED);
        let squares = unvisited.map(|(index, _)| self.board.square(index));
        let out_of_reach = |square: Square| {
            self.board.alternates_colours() && square.has_corner_colour() == end.has_corner_colour()
        };
        let nearest =
            squares.min_by_key(|&square| (out_of_reach(square), self.distance(square, end)));
        nearest.unwrap_or(self.square(0))
    }

    /// The square of the distance, the short way round.
    fn distance(&self, a: Square, b: Square) -> u64 {
        let along = |gap: u32, side: u32, wraps: bool| {
            u64::from(if wraps { gap.min(side - gap) } else { gap }).pow(2)
        };
        let shape = self.board.shape();
        along(
            a.x.abs_diff(b.x),
            self.board.width(),
            matches!(shape, Shape::Cylinder | Shape::Torus),
        ) + along(a.y.abs_diff(b.y), self.board.height(), shape == Shape::Torus)
            + along(a.z.abs_diff(b.z), self.board.depth(), false)
    }

    fn reverse_from(&mut self, place: usize) {
        self.path[place..].reverse();
        for (place, &index) in (place as u32..).zip(&self.path[place..]) {
            self.places[index as usize] = place;
        }
        self.work += STEP + (self.path.len() - place) as u64;
    }

    /// Takes moves back and makes any one move, so that the same way is not simply gone again.
    fn take_back(&mut self, moves: usize) {
        for index in self.path.drain(self.path.len().saturating_sub(moves).max(1)..) {
            self.places[index as usize] = UNVISITED;
        }
        let choices: Vec<Square> = self.unvisited_from(self.end()).collect();
        if let Some(&choice) = choices.get(self.solver.ties.below(choices.len() as u64) as usize) {
            self.push(choice);
        }
    }
}
