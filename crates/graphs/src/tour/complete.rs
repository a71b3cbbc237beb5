//! Making a tour of a given path by Euler's method.
//!
//! Reversals of the tail are steered until the end is beside a square that was left out, or, to
//! close a tour, beside the start, or on the square where it must end.
//! Moves are worked out as they are needed, since a table of them
//! would take four times the memory of the path.

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use rustc_hash::FxHashMap;

use super::problem::Solver;
use super::{SquarePath, TourRequest};
use crate::board::{Goal, Graph, Square};
use crate::walk::NumberedPath;

/// The work of one step, in the unit of moving one square to a new place in the path.
const STEP: u64 = 200;

/// The work allowed, for any board and for each of its squares.
const BUDGET: (u64, u64) = (200_000_000, 10_000);
const MOST_WORK: u64 = 10_000_000_000;

/// A tour from the start of a faultless path, or `None` if the work allowed runs out.
pub(super) fn by_euler(
    path: SquarePath,
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Option<SquarePath>> {
    let TourRequest { ref graph, start, end, goal, .. } = *request;
    let path = NumberedPath::new(graph, path.into_indices());
    let mut completion = Completion { graph, wanted_end: end, path, work: 0, solver };
    let mut longest = 0;
    let mut setback = 1;
    while completion.has_budget() {
        completion.extend()?;
        let ends_well =
            end.is_none() && goal == Goal::Open || completion.ends_well(completion.end());
        if completion.length() == graph.square_count() && ends_well {
            let tour = SquarePath::from_indices(graph, completion.path.into_squares());
            return Ok(Some(tour.begun_at(start)));
        }
        if completion.length() > longest {
            longest = completion.length();
            setback = 1;
        }
        if !completion.steer()? {
            // Reversals alone can be trapped. Taking moves back, more each time, frees any path.
            if goal == Goal::Closed && end.is_none() {
                completion.reverse_from(0);
            }
            completion.take_back(setback);
            setback = (setback + 1 + setback / 8).min(graph.square_count());
        }
    }
    Ok(None)
}

/// A path on its way to being a tour, and the work spent on it.
struct Completion<'a, 'b> {
    graph: &'a Graph,
    wanted_end: Option<Square>,
    path: NumberedPath,
    work: u64,
    solver: &'a mut Solver<'b>,
}

impl Completion<'_, '_> {
    fn has_budget(&self) -> bool {
        self.work < (BUDGET.0 + BUDGET.1 * self.graph.square_count() as u64).min(MOST_WORK)
    }

    fn length(&self) -> usize {
        self.path.squares().len()
    }

    fn square(&self, place: usize) -> Square {
        self.graph.square(self.path.squares()[place] as usize)
    }

    fn end(&self) -> Square {
        self.square(self.length() - 1)
    }

    /// Whether a square is the wanted end or, without one, would close the path.
    fn ends_well(&self, end: Square) -> bool {
        self.wanted_end
            .map_or_else(|| self.graph.adjacent(end, self.square(0)), |wanted| end == wanted)
    }

    fn unvisited_from(&self, square: Square) -> impl Iterator<Item = Square> {
        let neighbours = self.graph.neighbours(square).map(|(_, to)| to);
        neighbours.filter(|&to| self.path.steps()[self.graph.index(to)] == 0)
    }

    /// Goes on by Warnsdorff's rule, outer squares first, for as long as that is possible.
    fn extend(&mut self) -> Result<()> {
        loop {
            let salt = SplitMix::new(self.solver.ties.draw());
            let merit = |&to: &Square| {
                let outwards = u64::MAX - self.distance(to, self.graph.frame().centre());
                let tie = salt.absorb(self.graph.index(to) as u64).draw();
                (self.unvisited_from(to).count(), outwards, tie)
            };
            let Some(next) = self.unvisited_from(self.end()).min_by_key(merit) else {
                return Ok(());
            };
            self.push(next);
            if self.length().is_multiple_of(4096) {
                self.solver.stop.check()?;
            }
        }
    }

    fn push(&mut self, square: Square) {
        self.path.push(self.graph.index(square) as u32);
        self.work += STEP;
    }

    /// Reverses until the path can be extended or closed; false if that takes too long.
    fn steer(&mut self) -> Result<bool> {
        let graph = self.graph;
        let target = self.target();
        let whole = self.length() == graph.square_count();
        let mut ended_on = FxHashMap::<Square, u64>::default();
        for _ in 0..100 + 4 * self.distance(self.end(), target).isqrt() {
            self.solver.stop.check()?;
            let neighbours = graph.neighbours(self.end()).map(|(_, to)| graph.index(to) as u32);
            let mut best = None;
            for pivot in self.path.pivots(neighbours) {
                let end = self.square(pivot);
                let is_way_out = if whole {
                    self.ends_well(end)
                } else {
                    self.unvisited_from(end).next().is_some()
                };
                // Counting its earlier visits against a square keeps the end from circling.
                let cost = self.distance(end, target).isqrt()
                    + 2 * ended_on.get(&end).unwrap_or(&0)
                    + self.solver.ties.below(3);
                best = best.into_iter().chain([(!is_way_out, cost, pivot)]).min();
            }
            let Some((useless, _, pivot)) = best.filter(|_| self.has_budget()) else { break };
            self.reverse_from(pivot);
            if !useless {
                return Ok(true);
            }
            *ended_on.entry(self.end()).or_default() += 1;
        }
        Ok(false)
    }

    /// The nearest square left out, or else the wanted end or the start. Where moves change colour, reversals keep
    /// the end's, so the square must have the other.
    fn target(&mut self) -> Square {
        self.work += STEP + self.graph.square_count() as u64;
        let end = self.end();
        let steps = &self.path.steps()[..self.graph.index_count()];
        let unvisited = steps
            .iter()
            .enumerate()
            .filter(|&(index, &step)| step == 0 && !self.graph.is_hole(index));
        let squares = unvisited.map(|(index, _)| self.graph.square(index));
        let colour = self.graph.has_corner_colour(end);
        let out_of_reach =
            |square| colour.is_some() && self.graph.has_corner_colour(square) == colour;
        let nearest =
            squares.min_by_key(|&square| (out_of_reach(square), self.distance(square, end)));
        nearest.or(self.wanted_end).unwrap_or(self.square(0))
    }

    /// The square of the distance, the short way round. A file's graph has no distances.
    fn distance(&self, a: Square, b: Square) -> u64 {
        if self.graph.piece().is_none() {
            return 0;
        }
        let along = |gap: u32, side: u32, wraps: bool| {
            u64::from(if wraps { gap.min(side - gap) } else { gap }).pow(2)
        };
        let board = self.graph.frame();
        let wraps = self.graph.frame().wraps();
        along(a.x.abs_diff(b.x), board.width(), wraps[0])
            + along(a.y.abs_diff(b.y), board.height(), wraps[1])
            + along(a.z.abs_diff(b.z), board.depth(), wraps[2])
    }

    fn reverse_from(&mut self, pivot: usize) {
        self.path.reverse_from(pivot);
        self.work += STEP + (self.length() - pivot) as u64;
    }

    /// Takes back fewer moves than `bound` and makes any one, so as not to go the same way again.
    fn take_back(&mut self, bound: usize) {
        let moves = self.solver.ties.below(bound as u64) as usize;
        let length = self.length().saturating_sub(moves).max(1);
        while self.path.pop_beyond(length).is_some() {}
        let choices: Vec<Square> = self.unvisited_from(self.end()).collect();
        if let Some(&choice) = choices.get(self.solver.ties.below(choices.len() as u64) as usize) {
            self.push(choice);
        }
    }
}
