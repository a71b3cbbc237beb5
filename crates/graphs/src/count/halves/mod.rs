//! Counting by meeting in the middle, for boards too wide to sweep.
//!
//! A tour gives each vertex of the seam 0, 1 or 2 of its edges in the lower half, and the rest in
//! the upper: that is its *pattern*. Both halves are swept together from left to right, branching
//! on the pattern as they go, so that only the states of one pattern are held at a time.

mod cost;
mod cut;
mod layer;

use std::cmp::Ordering;

use cut::{Cut, Half, SeamSymmetry, Stage};
use knightlab_base::Result;
use knightlab_base::stop::Stop;
use layer::{HalfLayer, Merger, add_product};

use super::Cost;
use super::state::State;
use crate::board::{Board, Goal};

/// The count of one board, as a sum over independent parts.
pub struct Halves {
    board: Board,
    goal: Goal,
    cut: Cut,
    symmetries: Vec<SeamSymmetry>,
    /// The order in which places are read when patterns are compared. From the middle outwards, a
    /// pattern can be compared with its mirror image before most of the work on it is done.
    reading_order: Vec<usize>,
}

/// The tours whose patterns begin with given degrees.
#[derive(Clone, Debug)]
pub struct HalvesPart {
    prefix: Vec<u8>,
}

impl Halves {
    /// The lengths of the longer side that can be cut. Beyond them a half outgrows a [`State`].
    pub const LENGTHS: std::ops::RangeInclusive<u32> = 4..=10;

    /// The board stands upright: its width is its shorter side.
    pub(super) fn new(board: Board, goal: Goal) -> Halves {
        let cut = Cut::new(board, goal);
        Halves { board, goal, symmetries: cut.symmetries(), reading_order: cut.middle_first(), cut }
    }

    pub(super) fn counts_the_same(&self, other: &Halves) -> bool {
        (self.board, self.goal) == (other.board, other.goal)
    }

    pub fn board(&self) -> Board {
        self.board
    }

    /// The time of all parts, and the memory of the largest.
    pub fn cost(&self) -> Cost {
        cost::estimate(self.board, self.goal)
    }

    /// The length of a prefix: enough for parts of under a second on average.
    fn prefix_len(&self) -> u32 {
        let seconds = self.cost().seconds;
        (2..11).find(|&digits| f64::from(3u32.pow(digits)) > 4.0 * seconds).unwrap_or(11)
    }

    pub fn part_count(&self) -> u32 {
        3u32.pow(self.prefix_len())
    }

    pub fn parts(&self) -> impl Iterator<Item = HalvesPart> + use<> {
        HalvesPart::all(self.prefix_len())
    }

    /// All that determines a part's count.
    pub fn key(&self, part: &HalvesPart) -> String {
        let digits: String = part.prefix.iter().map(u8::to_string).collect();
        format!("halves {} {} {digits}", self.board, self.goal)
    }

    /// A part's share of the undirected tours. The tours of a pattern's images under the board's
    /// symmetries are all credited to the least image.
    pub fn count(&self, part: &HalvesPart, stop: &Stop) -> Result<u128> {
        let prefix = &part.prefix;
        let mut search = PatternSearch {
            halves: self,
            stages: &[Half::Lower, Half::Upper].map(|half| self.cut.stages(half, prefix)),
            prefix,
            pattern: prefix[..self.cut.apex_len()].to_vec(),
            merger: Merger::new(stop),
        };
        search.descend(0, [(); 2].map(|()| vec![(State::default(), 1)]))
    }

    /// The number of different images of a pattern, or `None` if one of them is less than it.
    /// Given only its beginning, `None` means that the same holds however it goes on.
    fn images(&self, pattern: &[u8]) -> Option<usize> {
        let mut fixing = 0;
        for symmetry in &self.symmetries {
            let mut comparisons = self.reading_order.iter().map(|&place| {
                let image = symmetry.lower.degree(*pattern.get(symmetry.image[place])?);
                Some(image.cmp(pattern.get(place)?))
            });
            match comparisons.find(|&order| order != Some(Ordering::Equal)) {
                None => fixing += 1,
                Some(Some(Ordering::Less)) => return None,
                Some(_) => {}
            }
        }
        Some(self.symmetries.len() / fixing.max(1))
    }
}

impl HalvesPart {
    /// Neighbouring prefixes take similar times, so they are scattered: any stretch of the list is
    /// then a fair sample, which balances shards and steadies the estimate of the time left.
    fn all(digits: u32) -> impl Iterator<Item = HalvesPart> {
        let mut numbers: Vec<u32> = (0..3u32.pow(digits)).collect();
        numbers.sort_unstable_by_key(|number| number.wrapping_mul(0x9E37_79B9));
        numbers.into_iter().map(move |number| {
            let digit = |place| (number / 3u32.pow(place) % 3) as u8;
            HalvesPart { prefix: (0..digits).rev().map(digit).collect() }
        })
    }
}

/// The walk through the patterns of one part.
struct PatternSearch<'a> {
    halves: &'a Halves,
    /// The lower half's, and the upper's.
    stages: &'a [Vec<Stage>; 2],
    prefix: &'a [u8],
    /// The lower half's degrees at the places decided so far.
    pattern: Vec<u8>,
    merger: Merger<'a>,
}

impl PatternSearch<'_> {
    /// The tours of all patterns that continue the present one.
    fn descend(&mut self, stage: usize, mut layers: [HalfLayer; 2]) -> Result<u128> {
        for (layer, stages) in layers.iter_mut().zip(self.stages) {
            for step in &stages[stage].inner {
                *layer = self.merger.advance(layer, step, 2)?;
            }
            if layer.is_empty() {
                return Ok(0);
            }
        }
        if self.stages[0][stage].seam.is_none() {
            return self.pair(layers);
        }
        if self.pattern.len() == self.halves.cut.seam_len() {
            // The apex is the first to be decided and the last to be finished.
            return self.cross(stage, &layers, self.pattern[0]);
        }
        let mut tours = 0;
        for degree in self.prefix.get(self.pattern.len()).map_or(0..=2, |&given| given..=given) {
            self.pattern.push(degree);
            if self.halves.images(&self.pattern).is_some() {
                tours = add_product(tours, 1, self.cross(stage, &layers, degree)?)?;
            }
            self.pattern.pop();
        }
        Ok(tours)
    }

    /// Finishes a stage's seam vertex with `degree` edges in the lower half, and goes on.
    fn cross(&mut self, stage: usize, layers: &[HalfLayer; 2], degree: u8) -> Result<u128> {
        let mut next = [HalfLayer::new(), HalfLayer::new()];
        for (at, half) in [Half::Lower, Half::Upper].into_iter().enumerate() {
            let step = self.stages[at][stage].seam.as_ref().expect("the halves share the seam");
            next[at] = self.merger.advance(&layers[at], step, half.degree(degree))?;
            if next[at].is_empty() {
                return Ok(0);
            }
        }
        self.descend(stage + 1, next)
    }

    /// The tours of a whole pattern and of its images.
    fn pair(&mut self, mut layers: [HalfLayer; 2]) -> Result<u128> {
        let ends =
            self.pattern.iter().enumerate().map(|(at, &degree)| u32::from(degree == 1) << at);
        layers.sort_by_key(Vec::len);
        let [smaller, mut larger] = layers;
        let cycles = self.merger.cycles(&mut larger, &smaller, ends.sum())?;
        add_product(0, self.halves.images(&self.pattern).unwrap_or(0) as u128, cycles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(halves: &Halves, digits: u32) -> u128 {
        HalvesPart::all(digits).map(|part| halves.count(&part, &Stop::default()).unwrap()).sum()
    }

    #[test]
    fn the_sum_does_not_depend_on_the_size_of_the_parts_or_on_symmetry() {
        for (board, goal, tours) in [("6x6", Goal::Closed, 9862), ("4x6", Goal::Open, 744)] {
            let mut halves = Halves::new(board.parse().unwrap(), goal);
            assert_eq!(halves.symmetries.len(), 4);
            assert_eq!([1, 3, 6].map(|digits| total(&halves, digits)), [tours; 3]);
            halves.symmetries.truncate(1);
            assert_eq!(total(&halves, 2), tours);
        }
    }

    #[test]
    fn a_seam_as_wide_as_the_chessboards_gives_the_same_count_as_a_narrow_one() {
        assert_eq!(total(&Halves::new("8x5".parse().unwrap(), Goal::Closed), 2), 44_202);
        assert_eq!(total(&Halves::new("7x6".parse().unwrap(), Goal::Closed), 2), 1_067_638);
    }

    #[test]
    fn every_board_that_is_taken_fits_the_slots_and_the_weights() {
        for width in 3..=crate::count::WIDEST {
            for height in Halves::LENGTHS.filter(|&height| height >= width) {
                let board = Board::rectangle(width, height).unwrap();
                for half in [Half::Lower, Half::Upper] {
                    let moves = |goal| {
                        let stages = Cut::new(board, goal).stages(half, &[]);
                        let steps = stages.iter().flat_map(|at| at.inner.iter().chain(&at.seam));
                        steps.map(|step| step.link_count()).sum::<usize>()
                    };
                    assert!(moves(Goal::Closed) <= 112, "{board}");
                    assert!(moves(Goal::Open) <= moves(Goal::Closed) + 40, "{board}");
                }
            }
        }
    }
}
