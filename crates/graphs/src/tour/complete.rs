//! Making a tour of a given path by Euler's method.
//!
//! If the path's end is a move from an earlier square, the part after that square can be reversed,
//! which gives a path through the same squares with another end. Such reversals are steered until
//! the end is beside a square that was left out, or beside the start to close a tour, or on the
//! square where the tour must end.
//!
//! Moves are worked out as they are needed, since a table of them would take four times the memory
//! of the path.

use std::cell::Cell;

use knightlab_base::Result;
use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use rustc_hash::FxHashMap;

use super::find::Solver;
use super::{SquarePath, TourRequest};
use crate::board::{Goal, Graph, Square};
use crate::cycle::{CycleMethod, Progress};
use crate::walk::NumberedPath;

/// The work of one step. The unit of work is moving one square to a new index in the path.
const STEP_WORK: u64 = 200;

/// The work of looking at one neighbour. It counts in taking turns with other methods, and not
/// against the work allowed, on which the tours of a seed depend.
const LOOK_WORK: u64 = 5;

/// The work allowed is a fixed amount and an amount for each square, up to a limit.
const BASE_BUDGET: u64 = 200_000_000;
const BUDGET_PER_SQUARE: u64 = 10_000;
const MAX_BUDGET: u64 = 10_000_000_000;

/// Steering may take a fixed number of reversals, and more for each square to its target.
const BASE_REVERSALS: u64 = 100;
const REVERSALS_PER_SQUARE: u64 = 4;

/// Each time that the end has been on a square counts as this much more distance from the target,
/// which keeps the end from going round in circles.
const REVISIT_COST: u64 = 2;

/// A random distance below this is added to each reversal's, which varies the way taken.
const COST_NOISE: u64 = 3;

/// A step stops adding squares once it has looked at this many neighbours.
const LOOKS_PER_STEP: u64 = 100_000;

/// A tour from the start of a faultless path, or `None` if the work allowed runs out.
pub(super) fn by_euler(
    path: SquarePath,
    request: &TourRequest,
    solver: &mut Solver<'_>,
) -> Result<Option<SquarePath>> {
    let mut completion = Completion::new(path, request, solver.ties, solver.stop);
    let mut progress = Progress::Undecided;
    while progress == Progress::Undecided {
        progress = completion.step()?;
    }
    solver.ties = completion.ties;
    let Progress::Found(indices) = progress else { return Ok(None) };
    Ok(Some(SquarePath::from_indices(&request.graph, indices).begun_at(request.start)))
}

/// A path on its way to being a tour, and the work spent on it.
pub(super) struct Completion<'a> {
    graph: &'a Graph,
    wanted_end: Option<Square>,
    goal: Goal,
    path: NumberedPath,
    /// The most squares that the path has had.
    longest: usize,
    /// Fewer moves than this are taken back when reversals do not free the path.
    setback: usize,
    /// Whether the last step broke off while the path could still be extended.
    is_extending: bool,
    work: u64,
    /// The number of neighbours that have been looked at.
    looks: Cell<u64>,
    ties: SplitMix,
    stop: &'a Stop,
}

/// What it finds is a tour by the [indices](Graph::index) of its squares. A closed one with no given
/// end may begin anywhere.
impl CycleMethod for Completion<'_> {
    fn step(&mut self) -> Result<Progress> {
        self.stop.check()?;
        if !self.is_extending && !self.has_budget() {
            return Ok(Progress::GaveUp);
        }
        let may_end_anywhere = self.wanted_end.is_none() && self.goal == Goal::Open;
        let may_begin_anywhere = self.wanted_end.is_none() && self.goal == Goal::Closed;

        self.is_extending = self.extend();
        if self.is_extending {
            return Ok(Progress::Undecided);
        }
        if self.covers_every_square() && (may_end_anywhere || self.is_good_end(self.end())) {
            return Ok(Progress::Found(self.path.squares().to_vec()));
        }
        if self.length() > self.longest {
            self.longest = self.length();
            self.setback = 1;
        }
        if !self.steer()? {
            // Reversals alone can be trapped. Taking moves back, more each time, frees any path.
            if may_begin_anywhere {
                self.reverse_from(0);
            }
            self.take_back(self.setback);
            self.setback = (self.setback + 1 + self.setback / 8).min(self.graph.square_count());
        }
        Ok(Progress::Undecided)
    }

    fn work(&self) -> u64 {
        self.work + LOOK_WORK * self.looks.get()
    }
}

/// A reversal that could be made. The better it is, the earlier it sorts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TailReversal {
    /// Whether the path could neither be extended nor finished after it.
    leaves_path_stuck: bool,
    /// About the distance from the new end to the target.
    cost: u64,
    /// The index of the first square that is reversed, which becomes the end.
    pivot: usize,
}

impl<'a> Completion<'a> {
    /// The `path` must be faultless, and the request's graph must have no fixed edges.
    pub fn new(path: SquarePath, request: &'a TourRequest, ties: SplitMix, stop: &'a Stop) -> Self {
        Completion {
            graph: &request.graph,
            wanted_end: request.end,
            goal: request.goal,
            path: NumberedPath::new(&request.graph, path.into_indices()),
            longest: 0,
            setback: 1,
            is_extending: false,
            work: 0,
            looks: Cell::new(0),
            ties,
            stop,
        }
    }

    fn has_budget(&self) -> bool {
        let budget = BASE_BUDGET + BUDGET_PER_SQUARE * self.graph.square_count() as u64;
        self.work < budget.min(MAX_BUDGET)
    }

    fn length(&self) -> usize {
        self.path.squares().len()
    }

    fn covers_every_square(&self) -> bool {
        self.length() == self.graph.square_count()
    }

    /// The square at an index of the path, counted from 0.
    fn square(&self, index: usize) -> Square {
        self.graph.square(self.path.squares()[index] as usize)
    }

    fn end(&self) -> Square {
        self.square(self.length() - 1)
    }

    /// Whether a square is the wanted end or, without one, would close the path.
    fn is_good_end(&self, end: Square) -> bool {
        match self.wanted_end {
            Some(wanted) => end == wanted,
            None => self.graph.adjacent(end, self.square(0)),
        }
    }

    fn unvisited_from(&self, square: Square) -> impl Iterator<Item = Square> {
        self.graph.neighbours(square).map(|(_, to)| to).filter(|&to| {
            self.looks.update(|looks| looks + 1);
            self.path.steps()[self.graph.index(to)] == 0
        })
    }

    /// Goes on by Warnsdorff's rule, outer squares first, for the length of a step. False if the path
    /// comes to a dead end.
    fn extend(&mut self) -> bool {
        let enough_looks = self.looks.get() + LOOKS_PER_STEP;
        while self.looks.get() < enough_looks {
            let salt = SplitMix::new(self.ties.draw());
            let rank = |&to: &Square| {
                let degree = self.unvisited_from(to).count();
                let centrality = u64::MAX - self.squared_distance(to, self.graph.frame().centre());
                let tie_break = salt.absorb(self.graph.index(to) as u64).draw();
                (degree, centrality, tie_break)
            };
            let Some(next) = self.unvisited_from(self.end()).min_by_key(rank) else {
                return false;
            };
            self.push(next);
        }
        true
    }

    fn push(&mut self, square: Square) {
        self.path.push(self.graph.index(square) as u32);
        self.work += STEP_WORK;
    }

    /// Reverses until the path can be extended or finished; false if that takes too long.
    fn steer(&mut self) -> Result<bool> {
        let target = self.choose_target();
        let distance = self.squared_distance(self.end(), target).isqrt();
        let mut times_ended_on = FxHashMap::<Square, u64>::default();
        for _ in 0..BASE_REVERSALS + REVERSALS_PER_SQUARE * distance {
            self.stop.check()?;
            let Some(reversal) = self.best_reversal(target, &times_ended_on) else { break };
            if !self.has_budget() {
                break;
            }
            self.reverse_from(reversal.pivot);
            if !reversal.leaves_path_stuck {
                return Ok(true);
            }
            *times_ended_on.entry(self.end()).or_default() += 1;
        }
        Ok(false)
    }

    /// The reversal that frees the path, or else brings its end nearest to the `target`.
    fn best_reversal(
        &mut self,
        target: Square,
        times_ended_on: &FxHashMap<Square, u64>,
    ) -> Option<TailReversal> {
        let graph = self.graph;
        let covers_every_square = self.covers_every_square();
        let neighbours = graph.neighbours(self.end()).map(|(_, to)| graph.index(to) as u32);
        let mut best = None;
        for pivot in self.path.pivots(neighbours) {
            self.looks.update(|looks| looks + 1);
            let end = self.square(pivot);
            let leaves_path_stuck = if covers_every_square {
                !self.is_good_end(end)
            } else {
                self.unvisited_from(end).next().is_none()
            };
            let cost = self.squared_distance(end, target).isqrt()
                + REVISIT_COST * times_ended_on.get(&end).unwrap_or(&0)
                + self.ties.below(COST_NOISE);
            let reversal = TailReversal { leaves_path_stuck, cost, pivot };
            if best.is_none_or(|best| reversal < best) {
                best = Some(reversal);
            }
        }
        best
    }

    /// The square to steer towards: the nearest that is left out, or else the wanted end, or else
    /// the start.
    fn choose_target(&mut self) -> Square {
        let graph = self.graph;
        self.work += STEP_WORK + graph.square_count() as u64;
        let end = self.end();
        let unvisited = self.path.steps()[..graph.index_count()]
            .iter()
            .enumerate()
            .filter(|&(index, &step)| step == 0 && !graph.is_hole(index))
            .map(|(index, _)| graph.square(index));

        // Where every move changes colour, a reversal keeps the end's colour, so the end can only
        // come beside a square of the other.
        let colour = graph.has_corner_colour(end);
        let is_out_of_reach =
            |square| colour.is_some() && graph.has_corner_colour(square) == colour;
        let nearest = unvisited
            .min_by_key(|&square| (is_out_of_reach(square), self.squared_distance(square, end)));
        nearest.or(self.wanted_end).unwrap_or(self.square(0))
    }

    /// The square of the distance, the shorter way on a wrapped board. It is 0 on a file's graph,
    /// which has no distances.
    fn squared_distance(&self, from: Square, to: Square) -> u64 {
        if self.graph.piece().is_none() {
            return 0;
        }
        let along = |gap: u32, side: u32, wraps: bool| {
            u64::from(if wraps { gap.min(side - gap) } else { gap }).pow(2)
        };
        let board = self.graph.frame();
        let [wraps_x, wraps_y, wraps_z] = board.wraps();
        along(from.x.abs_diff(to.x), board.width(), wraps_x)
            + along(from.y.abs_diff(to.y), board.height(), wraps_y)
            + along(from.z.abs_diff(to.z), board.depth(), wraps_z)
    }

    fn reverse_from(&mut self, pivot: usize) {
        self.path.reverse_from(pivot);
        self.work += STEP_WORK + (self.length() - pivot) as u64;
    }

    /// Takes back a random number of moves below `bound`, and then makes one random move, so as
    /// not to go the same way again.
    fn take_back(&mut self, bound: usize) {
        let moves = self.ties.below(bound as u64) as usize;
        let length = self.length().saturating_sub(moves).max(1);
        while self.path.pop_beyond(length).is_some() {}

        let choices: Vec<Square> = self.unvisited_from(self.end()).collect();
        let chosen = self.ties.below(choices.len() as u64) as usize;
        if let Some(&next) = choices.get(chosen) {
            self.push(next);
        }
    }
}
