//! Counting by meeting in the middle, for boards too wide to sweep.
//!
//! The board is cut along its two middle rows, the *seam*, which both halves share.
//!
//! A tour gives each vertex of the seam 0, 1 or 2 of its edges in the lower half, and the rest in
//! the upper: that is its *pattern*. Both halves are swept together from left to right, branching
//! on the pattern as they go, so that only the states of one pattern are held at a time. A *part*
//! of the count is the tours whose patterns begin with one *prefix*, and the parts can be counted
//! independently.

mod cost;
mod cut;
mod layer;

use std::cmp::Ordering;

use cut::{Cut, Half, SeamStage, SeamSymmetry};
use knightlab_base::Result;
use knightlab_base::stop::Stop;
use layer::{HalfLayer, Merger, exact_product, exact_sum, first_layer};

use super::Cost;
use crate::board::{Board, Goal};

/// The longest prefix of a part, which makes 177,147 parts.
const MAX_PREFIX_LEN: u32 = 11;

/// The count of one board, as a sum over independent parts.
pub struct Halves {
    board: Board,
    goal: Goal,
    cut: Cut,
    symmetries: Vec<SeamSymmetry>,
    /// The order in which the seam's vertices are read when patterns are compared. From the middle
    /// outwards, a pattern can be compared with its mirror image before most of the work on it is
    /// done.
    reading_order: Vec<usize>,
}

/// The tours whose patterns begin with given degrees.
#[derive(Clone, Debug)]
pub struct HalvesPart {
    /// The lower half's degrees at the first vertices of the seam.
    prefix: Vec<u8>,
}

impl Halves {
    /// The lengths of the longer side that can be cut. Beyond them a half has more open vertices
    /// than a state has slots.
    pub const LENGTHS: std::ops::RangeInclusive<u32> = 4..=10;

    /// The board is cut across its width, which should be its shorter side.
    pub(super) fn new(board: Board, goal: Goal) -> Halves {
        let cut = Cut::new(board, goal);
        Halves { board, goal, symmetries: cut.symmetries(), reading_order: cut.middle_first(), cut }
    }

    pub(super) fn counts_the_same(&self, other: &Halves) -> bool {
        self.board == other.board && self.goal == other.goal
    }

    pub fn board(&self) -> Board {
        self.board
    }

    /// The time of all parts, and the memory of the largest.
    pub fn cost(&self) -> Cost {
        cost::estimate(self.board, self.goal)
    }

    /// The length of a prefix, which is enough for parts of a quarter of a second on average.
    fn prefix_len(&self) -> u32 {
        let seconds = self.cost().seconds;
        let gives_enough_parts = |&digits: &u32| f64::from(3u32.pow(digits)) > 4.0 * seconds;
        (2..MAX_PREFIX_LEN).find(gives_enough_parts).unwrap_or(MAX_PREFIX_LEN)
    }

    pub fn part_count(&self) -> u32 {
        3u32.pow(self.prefix_len())
    }

    pub fn parts(&self) -> impl Iterator<Item = HalvesPart> + use<> {
        HalvesPart::all(self.prefix_len())
    }

    /// A text that holds all that determines a part's count.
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
            stages: &Half::BOTH.map(|half| self.cut.stages(half, prefix)),
            prefix,
            pattern: prefix[..self.cut.apex_len()].to_vec(),
            merger: Merger::new(stop),
        };
        search.descend(0, [first_layer(), first_layer()])
    }

    /// The number of different images of a pattern, or `None` if one of them is less than it.
    /// Given only its beginning, `None` means that the same holds however it goes on.
    fn image_count(&self, pattern: &[u8]) -> Option<usize> {
        let mut equal_images = 0;
        for symmetry in &self.symmetries {
            match self.compare_image(symmetry, pattern) {
                Some(Ordering::Less) => return None,
                Some(Ordering::Equal) => equal_images += 1,
                Some(Ordering::Greater) | None => {}
            }
        }
        Some(self.symmetries.len() / equal_images.max(1))
    }

    /// How a pattern's image compares with the pattern, or `None` if too little of it is decided.
    fn compare_image(&self, symmetry: &SeamSymmetry, pattern: &[u8]) -> Option<Ordering> {
        for &index in &self.reading_order {
            let image_degree = symmetry.image_of_lower.degree(*pattern.get(symmetry.image[index])?);
            let ordering = image_degree.cmp(pattern.get(index)?);
            if ordering != Ordering::Equal {
                return Some(ordering);
            }
        }
        Some(Ordering::Equal)
    }
}

impl HalvesPart {
    /// Every part whose prefix has this many `digits`.
    ///
    /// Neighbouring prefixes take similar times, so they are scattered: any stretch of the list is
    /// then a fair sample, which balances shards and steadies the estimate of the time left.
    fn all(digits: u32) -> impl Iterator<Item = HalvesPart> {
        /// 2^32 over the golden ratio, whose multiples are spread evenly.
        const SCATTER: u32 = 0x9E37_79B9;

        let mut numbers: Vec<u32> = (0..3u32.pow(digits)).collect();
        numbers.sort_unstable_by_key(|number| number.wrapping_mul(SCATTER));
        numbers.into_iter().map(move |number| {
            let ternary_digit = |power| (number / 3u32.pow(power) % 3) as u8;
            HalvesPart { prefix: (0..digits).rev().map(ternary_digit).collect() }
        })
    }
}

/// A depth-first search through the patterns of one part.
struct PatternSearch<'a> {
    halves: &'a Halves,
    /// The stages of the lower half, and those of the upper.
    stages: &'a [Vec<SeamStage>; 2],
    /// The degrees with which every pattern of the part begins.
    prefix: &'a [u8],
    /// The lower half's degrees at the seam's vertices that are decided so far.
    pattern: Vec<u8>,
    merger: Merger<'a>,
}

impl PatternSearch<'_> {
    /// The tours of all patterns that continue the present one. `layers` holds the states of each
    /// half before this `stage`.
    fn descend(&mut self, stage: usize, mut layers: [HalfLayer; 2]) -> Result<u128> {
        for (layer, stages) in layers.iter_mut().zip(self.stages) {
            for step in &stages[stage].inner {
                *layer = self.merger.advance(layer, step, 2)?;
            }
            if layer.is_empty() {
                return Ok(0);
            }
        }

        let is_last_stage = self.stages[0][stage].seam.is_none();
        if is_last_stage {
            return self.join_halves(layers);
        }
        if self.pattern.len() == self.halves.cut.seam_len() {
            // Only the apex is left, which is the first to be decided and the last to be finished.
            return self.finish_seam_vertex(stage, &layers, self.pattern[0]);
        }

        let degrees = match self.prefix.get(self.pattern.len()) {
            Some(&given) => given..=given,
            None => 0..=2,
        };
        let mut tours = 0;
        for degree in degrees {
            self.pattern.push(degree);
            let may_be_least_image = self.halves.image_count(&self.pattern).is_some();
            if may_be_least_image {
                tours = exact_sum(tours, self.finish_seam_vertex(stage, &layers, degree)?)?;
            }
            self.pattern.pop();
        }
        Ok(tours)
    }

    /// The tours in which this stage's seam vertex has `lower_degree` edges in the lower half.
    fn finish_seam_vertex(
        &mut self,
        stage: usize,
        layers: &[HalfLayer; 2],
        lower_degree: u8,
    ) -> Result<u128> {
        let mut next = [HalfLayer::new(), HalfLayer::new()];
        for (side, half) in Half::BOTH.into_iter().enumerate() {
            let step = self.stages[side][stage].seam.as_ref().expect("the halves share the seam");
            next[side] = self.merger.advance(&layers[side], step, half.degree(lower_degree))?;
            if next[side].is_empty() {
                return Ok(0);
            }
        }
        self.descend(stage + 1, next)
    }

    /// The tours of a whole pattern and of its images.
    fn join_halves(&mut self, mut layers: [HalfLayer; 2]) -> Result<u128> {
        let mut path_ends = 0;
        for (slot, &degree) in self.pattern.iter().enumerate() {
            path_ends |= u32::from(degree == 1) << slot;
        }
        layers.sort_by_key(Vec::len);
        let [smaller, mut larger] = layers;
        let cycles = self.merger.cycles(&mut larger, &smaller, path_ends)?;
        let images = self.halves.image_count(&self.pattern).unwrap_or(0);
        exact_product(images as u128, cycles)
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
        // The limits are those that `WeightedState::weight` relies on. A half has at most 40
        // squares, each of which may have an edge to the apex.
        for width in 3..=crate::count::counter::WIDEST {
            for height in Halves::LENGTHS.filter(|&height| height >= width) {
                let board = Board::rectangle(width, height).unwrap();
                for half in Half::BOTH {
                    let moves = |goal| {
                        let stages = Cut::new(board, goal).stages(half, &[]);
                        let steps =
                            stages.iter().flat_map(|stage| stage.inner.iter().chain(&stage.seam));
                        steps.map(|step| step.edge_count()).sum::<usize>()
                    };
                    assert!(moves(Goal::Closed) <= 112, "{board}");
                    assert!(moves(Goal::Open) <= moves(Goal::Closed) + 40, "{board}");
                }
            }
        }
    }
}
