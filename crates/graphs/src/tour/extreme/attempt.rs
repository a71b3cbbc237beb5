//! One independent attempt at an extreme tour: a beam search of the whole board, and then of parts of it.
//!
//! A beam commits itself to one side of the board before it has seen the other. So the attempt goes on
//! to keep the tour's moves on one side of a random line, and searches the other side, the *window*,
//! afresh.

use knightlab_base::random::SplitMix;
use knightlab_base::stop::Stop;
use knightlab_base::{ErrorKind, Result};

use super::ExtremeSearch;
use crate::board::Adjacency;
use crate::population::order::{self, Direction};
use crate::population::{Beam, BeamOutcome, EdgePair, ScoredCycle};

/// The first beams of successive attempts are 1, 2, 1, 4, 1, 2, 1, 8, ... times this wide, so each width
/// gets the same share of the work.
const LEAST_WIDTH: usize = 4096;

pub(super) const WINDOW_WIDTH: usize = 1500;
pub(super) const WINDOWS: usize = 24;

/// The least and the most of the squares that a window has.
const WINDOW_SHARES: [f64; 2] = [0.25, 0.85];

const MOST_TILT: f64 = 0.6;

/// The directions of sweeps, up to the board's symmetries. Diagonal sweeps die least often, but the others
/// are narrower, and find some tours that they miss.
const DIRECTIONS: [[i64; 2]; 4] = [[1, 1], [1, 1], [0, 1], [1, 3]];

/// What an attempt has come to.
pub(super) struct AttemptOutcome {
    pub cycle: ScoredCycle,
    /// Whether no tour can be better.
    pub is_proved: bool,
}

/// The width of the first beam of the attempt of this number, if memory allows.
pub(super) fn first_width(number: u64) -> usize {
    LEAST_WIDTH << (number + 1).trailing_zeros()
}

pub(super) struct Attempt<'a> {
    pub search: &'a ExtremeSearch,
    pub random: SplitMix,
    pub stop: &'a Stop,
}

impl Attempt<'_> {
    /// The best cycle of all, if a sweep along the longer side has room for every partial tour.
    pub fn prove(mut self, width: usize) -> Result<Option<ScoredCycle>> {
        let cycles = &self.search.cycles;
        let board = cycles.graph().frame();
        let joined = &cycles.joined.adjacency;
        let mut order: Vec<u32> = (0..joined.vertex_count() as u32).collect();
        if board.width() > board.height() {
            let squares = &cycles.joined.squares;
            order[..squares.len()].sort_by_key(|&vertex| squares[vertex as usize].x);
        }
        let beam = Beam {
            schedule: &cycles.schedule(joined, order)?,
            pairs: &self.search.pairs,
            reward: self.search.objective.reward(1.0),
            tilt: 0.0,
            width,
            must_be_complete: true,
        };
        Ok(beam.search(&mut self.random, self.stop)?.best)
    }

    /// If the first beam dies, the windows begin from the search's fallback. If it is stopped among
    /// the windows, it gives its tour so far.
    pub fn make(mut self, width: usize) -> Result<AttemptOutcome> {
        let joined = &self.search.cycles.joined.adjacency;
        let everywhere = vec![true; joined.vertex_count()];
        let BeamOutcome { best, is_complete } =
            self.run_beam(joined, &self.search.pairs, &everywhere, width)?;
        let mut cycle = best.unwrap_or_else(|| self.search.fallback.clone());

        let mut windows_left = if is_complete { 0 } else { WINDOWS };
        while windows_left > 0 && !self.search.is_at_bound(&cycle) {
            windows_left -= 1;
            // An equally good tour is taken too, since it may lead on to a better one.
            match self.search_window(&cycle) {
                Ok(Some(found)) if self.search.merit(&found) >= self.search.merit(&cycle) => {
                    cycle = found;
                }
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::Stopped => break,
                Err(error) => return Err(error),
            }
        }
        Ok(AttemptOutcome { is_proved: is_complete || self.search.is_at_bound(&cycle), cycle })
    }

    /// Searches the graph of a random window's edges and the edges of the `cycle`.
    fn search_window(&mut self, cycle: &ScoredCycle) -> Result<Option<ScoredCycle>> {
        let is_inside = self.random_window();
        let joined = &self.search.cycles.joined.adjacency;
        let inside = joined.edges().filter(|ends| ends.iter().all(|&end| is_inside[end as usize]));
        let next_vertices = cycle.vertices.iter().cycle().skip(1);
        let kept = cycle.vertices.iter().zip(next_vertices).map(|(&from, &to)| [from, to]);
        let graph = Adjacency::from_edges(joined.vertex_count(), inside.chain(kept).collect());

        let has_edge = |&[from, to]: &[u32; 2]| graph.neighbours(from).contains(&to);
        let pairs = self.search.pairs.iter().filter(|pair| pair.iter().all(has_edge));
        let pairs: Vec<EdgePair> = pairs.copied().collect();
        Ok(self.run_beam(&graph, &pairs, &is_inside, WINDOW_WIDTH)?.best)
    }

    /// Whether each vertex is on one side of a random line. Those that join the ends of a tour always are.
    fn random_window(&mut self) -> Vec<bool> {
        let joined = &self.search.cycles.joined;
        let across = self.random.normal();
        let up = self.random.normal();
        let heights = joined
            .squares
            .iter()
            .map(|square| across * f64::from(square.x) + up * f64::from(square.y));
        let mut by_height: Vec<(f64, usize)> = heights.zip(0..).collect();
        by_height.sort_by(|one, other| one.0.total_cmp(&other.0));

        let inside_count = (self.between(WINDOW_SHARES) * by_height.len() as f64) as usize;
        let mut is_inside = vec![true; joined.adjacency.vertex_count()];
        for &(_, vertex) in &by_height[inside_count..] {
            is_inside[vertex] = false;
        }
        is_inside
    }

    /// Runs a beam with random settings.
    fn run_beam(
        &mut self,
        graph: &Adjacency,
        pairs: &[EdgePair],
        is_inside: &[bool],
        width: usize,
    ) -> Result<BeamOutcome> {
        let ExtremeSearch { cycles, objective, .. } = self.search;
        let direction = self.random_direction();
        // The vertices outside have no choice, so they go first, while there is only one partial tour.
        let mut order: Vec<u32> = (0..graph.vertex_count() as u32).collect();
        order[..cycles.joined.squares.len()].sort_by_key(|&vertex| {
            let square = cycles.joined.squares[vertex as usize];
            (is_inside[vertex as usize], order::height(cycles.graph(), square, direction))
        });

        let beam = Beam {
            schedule: &cycles.schedule(graph, order)?,
            pairs,
            reward: objective.reward(self.between(objective.reward_sizes())),
            tilt: self.between([0.0, MOST_TILT]),
            width,
            must_be_complete: false,
        };
        beam.search(&mut self.random, self.stop)
    }

    fn random_direction(&mut self) -> Direction {
        let mut steps = DIRECTIONS[self.random.below(DIRECTIONS.len() as u64) as usize];
        steps.rotate_left(self.random.below(2) as usize);
        let [across, up] = steps.map(|step| if self.random.below(2) == 0 { step } else { -step });
        [across, up, 0]
    }

    fn between(&mut self, [least, most]: [f64; 2]) -> f64 {
        least + (most - least) * self.random.uniform()
    }
}
