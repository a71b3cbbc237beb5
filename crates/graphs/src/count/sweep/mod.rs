//! Counting with a frontier sweep along a strip, which yields every length on its way.
//!
//! Squares are *finished*, or given both their edges, one at a time and row by row. Partial tours
//! that can be completed in the same ways share a [state](super::state), whose *weight* is their
//! number. For open tours an extra vertex, the apex, is next to every square: an open tour is a
//! cycle through it.

mod bound;
mod layer;

pub(super) use bound::{OpenVertex, states_at_most};
use knightlab_base::Result;
use knightlab_base::stop::Stop;
use layer::SweepLayer;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::Cost;
use super::counter::upright;
use super::state::Slot;
use super::step::{SweepStep, SweepVertex};
use crate::board::{Board, Goal};

/// A square's neighbours, and theirs, lie within this many rows from its own upwards.
const WINDOW_ROWS: u32 = 5;

/// Weights grow by fewer bits than this with each square.
const WEIGHT_BITS_PER_SQUARE: f64 = 1.5;

/// The knight's rectangles of one width and a range of lengths, which one sweep counts together.
#[derive(Clone, Debug)]
pub struct Strip {
    width: u32,
    shortest: u32,
    longest: u32,
    goal: Goal,
}

/// How far a sweep has come. It can be stored, and carried on later.
#[derive(Clone, Serialize, Deserialize)]
pub struct SweepState {
    /// The number of finished squares.
    squares: u32,
    layer: SweepLayer,
    /// The undirected tours of each length so far.
    counts: Vec<BigUint>,
}

impl Default for SweepState {
    fn default() -> SweepState {
        SweepState { squares: 0, layer: SweepLayer::start(), counts: Vec::new() }
    }
}

impl SweepState {
    /// The number of steps taken: one for each finished square, and one for each count.
    pub fn steps(&self) -> u64 {
        u64::from(self.squares) + self.counts.len() as u64
    }

    /// Takes the `step` that finishes the next vertex. A stop leaves the progress as it was.
    pub(super) fn finish_vertex(&mut self, step: &SweepStep, stop: &Stop) -> Result<()> {
        self.layer = self.layer.after(step, stop)?;
        self.squares += 1;
        Ok(())
    }

    /// Ends a sweep of one graph, all of whose vertices are finished.
    pub(super) fn add_up(&mut self) {
        self.counts.push(std::mem::take(&mut self.layer).total());
    }

    /// The tours that a sweep of one graph has counted, once it has ended.
    pub fn total(&self) -> Option<&BigUint> {
        self.counts.first()
    }

    /// The size of its states and weights.
    pub fn bytes(&self) -> usize {
        self.layer.bytes()
    }
}

impl Strip {
    /// The strip of one board, whose width is its shorter side and at least three.
    pub(super) fn new(board: Board, goal: Goal) -> Strip {
        Strip { width: board.width(), shortest: board.height(), longest: board.height(), goal }
    }

    /// Takes in the lengths of `other` and those between, if one sweep can count them all. Returns
    /// whether it did.
    pub(super) fn absorb(&mut self, other: &Strip) -> bool {
        let alike = self.width == other.width && self.goal == other.goal;
        if alike {
            self.shortest = self.shortest.min(other.shortest);
            self.longest = self.longest.max(other.longest);
        }
        alike
    }

    /// The boards as a user would write them, such as `3x7..20`.
    pub fn boards(&self) -> String {
        let Strip { width, shortest, longest, .. } = self;
        if shortest < longest {
            format!("{width}x{shortest}..{longest}")
        } else {
            format!("{width}x{shortest}")
        }
    }

    /// A text that holds all that determines the sweep's progress after a number of steps.
    pub fn key(&self) -> String {
        format!("sweep {} {}", self.boards(), self.goal)
    }

    /// The number of steps in the whole sweep.
    pub fn steps(&self) -> u64 {
        let single_squares = self.width * (self.longest - 2);
        let lengths = self.longest - self.shortest + 1;
        u64::from(single_squares + lengths)
    }

    pub fn cost(&self) -> Cost {
        let states = bound::most_states(self.width, self.goal);
        let squares = f64::from(self.width * self.longest);
        Cost::of_sweep(states, squares * states, WEIGHT_BITS_PER_SQUARE * squares)
    }

    /// Takes one step: a square, or the last two rows of a board that ends there. A stop leaves
    /// `progress` as it was.
    pub fn advance(&self, progress: &mut SweepState, stop: &Stop) -> Result<()> {
        let length = self.shortest + progress.counts.len() as u32;
        let done = progress.squares;
        let end = self.width * length;
        if done < end - 2 * self.width {
            return progress.finish_vertex(&self.step(done, self.longest), stop);
        }

        // The last two rows are swept on a layer of their own, so that longer boards can go on from
        // `progress`.
        let mut layer = progress.layer.after(&self.step(done, length), stop)?;
        for square in done + 1..end {
            layer = layer.after(&self.step(square, length), stop)?;
        }
        // Every square has two edges now, and no cycle was closed unless it was a tour.
        progress.counts.push(layer.total());
        if length == self.longest {
            progress.layer = SweepLayer::default();
        }
        Ok(())
    }

    /// The undirected tours of `board`, if it is one of this strip's and has been reached.
    pub fn tours<'a>(&self, progress: &'a SweepState, board: Board) -> Option<&'a BigUint> {
        let board = upright(board);
        if board.width() != self.width {
            return None;
        }
        let index = board.height().checked_sub(self.shortest)?;
        progress.counts.get(index as usize)
    }

    /// The step that finishes a square of the board of this `length`. It drops only the states that
    /// this board cannot complete. A shorter board has fewer edges, so it cannot complete them
    /// either.
    fn step(&self, square: u32, length: u32) -> SweepStep {
        let row = square / self.width;
        let rows = (length - row).min(WINDOW_ROWS);
        let window = Board::rectangle(self.width, rows).expect("the window is a small board");
        let first_square = row * self.width;
        let graph = self.window_graph(window, first_square);
        let index = (square - first_square) as usize;
        // A corner has one neighbour two rows back, so no tour closes before the last two rows.
        if rows <= 2 { SweepStep::closing(&graph, index) } else { SweepStep::new(&graph, index) }
    }

    /// The vertices of a few rows, which begin at `first_square` of the strip, and then any apex.
    fn window_graph(&self, window: Board, first_square: u32) -> Vec<SweepVertex> {
        // A move goes at most two rows and one square ahead, so squares take these slots in turn.
        let square_slots = 2 * self.width + 2;
        let apex = (self.goal == Goal::Open).then_some(window.square_count());

        let mut graph = Vec::with_capacity(window.square_count() + 1);
        for (square, number) in window.squares().zip(first_square..) {
            let neighbours = window.neighbours(square).map(|(_, to)| window.index(to));
            graph.push(SweepVertex {
                slot: (number % square_slots) as Slot,
                neighbours: neighbours.chain(apex).collect(),
                degrees: 2..=2,
                fixed: Vec::new(),
            });
        }
        if apex.is_some() {
            let neighbours = (0..window.square_count()).collect();
            graph.push(SweepVertex {
                slot: square_slots as Slot,
                neighbours,
                degrees: 2..=2,
                fixed: Vec::new(),
            });
        }
        graph
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use super::*;

    /// The counts, and the most states held.
    fn sweep(width: u32, lengths: RangeInclusive<u32>, goal: Goal) -> (Vec<BigUint>, usize) {
        let strip = Strip { width, shortest: *lengths.start(), longest: *lengths.end(), goal };
        let mut progress = SweepState::default();
        let mut peak = 0;
        while progress.steps() < strip.steps() {
            strip.advance(&mut progress, &Stop::default()).unwrap();
            peak = peak.max(progress.layer.len());
        }
        (progress.counts, peak)
    }

    fn assert_counts(width: u32, lengths: RangeInclusive<u32>, goal: Goal, expected: &[u64]) {
        let (counts, peak) = sweep(width, lengths, goal);
        assert_eq!(counts, expected.iter().map(|&tours| tours.into()).collect::<Vec<BigUint>>());
        assert!(peak as f64 <= bound::most_states(width, goal), "{peak} states");
    }

    #[test]
    fn closed_tours_are_the_published_ones_within_the_bound_on_states() {
        let three = [0, 0, 0, 0, 16, 0, 176, 0, 1536, 0, 15424, 0, 147_728, 0, 1_448_416];
        assert_counts(3, 6..=20, Goal::Closed, &three);
        assert_counts(4, 4..=9, Goal::Closed, &[0; 6]);
        assert_counts(5, 5..=10, Goal::Closed, &[0, 8, 0, 44_202, 0, 13_311_268]);
    }

    #[test]
    fn open_tours_are_the_published_ones_within_the_bound_on_states() {
        assert_counts(3, 3..=12, Goal::Open, &[0, 8, 0, 0, 52, 396, 560, 3048, 10_672, 57_248]);
        assert_counts(4, 4..=8, Goal::Open, &[0, 82, 744, 6378, 31_088]);
    }

    #[test]
    fn a_length_has_the_same_count_alone_as_on_the_way_to_a_longer_one() {
        let (together, _) = sweep(3, 90..=101, Goal::Open);
        assert!(together[0].bits() > 128);
        let (alone, _) = sweep(3, 90..=90, Goal::Open);
        assert_eq!(alone[0], together[0]);
    }

    #[test]
    fn a_sweep_that_is_stopped_and_stored_at_every_step_loses_nothing() {
        let strip = Strip { width: 5, shortest: 6, longest: 8, goal: Goal::Closed };
        let mut progress = SweepState::default();
        let stopped = Stop::default();
        stopped.request();
        while progress.steps() < strip.steps() {
            assert!(strip.advance(&mut progress, &stopped).is_err());
            progress = postcard::from_bytes(&postcard::to_stdvec(&progress).unwrap()).unwrap();
            strip.advance(&mut progress, &Stop::default()).unwrap();
        }
        assert_eq!(progress.counts, [8u32, 0, 44_202].map(BigUint::from));
    }
}
