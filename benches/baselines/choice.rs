//! Warnsdorff's choice among eight degrees, with no branch on which is chosen.
//!
//! A *cell* is a square of the board or of the border around it.

use std::arch::x86_64::{
    _mm_broadcastb_epi8, _mm_cmpeq_epi8, _mm_cvtepu8_epi16, _mm_cvtsi64_si128, _mm_cvtsi128_si32,
    _mm_minpos_epu16, _mm_movemask_epi8,
};

use crate::random::CheapRandom;

/// Stands for the degree of a cell that may not be entered. Each of its eight neighbours may take
/// one from it, and it is still more than any true degree.
pub const CLOSED: u8 = 64;

/// The most moves that a square has.
const MAX_DEGREE: u8 = 8;

/// A choice of one among the moves that tie for the least degree.
#[derive(Clone, Copy)]
pub struct TiedChoice {
    /// A bit for each move of least degree.
    ties: u8,
    /// Which of those bits is chosen, counting from the lowest.
    rank: usize,
}

impl TiedChoice {
    /// Chooses a move of least degree at random, or gives `None` if all are closed. `degrees` has a
    /// byte for each move.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn among(degrees: u64, random: &mut CheapRandom) -> Option<Self> {
        let degrees = _mm_cvtsi64_si128(degrees as i64);
        // Widen the eight bytes to 16 bits each. The low byte of the result is then their minimum.
        let least = _mm_minpos_epu16(_mm_cvtepu8_epi16(degrees));
        if _mm_cvtsi128_si32(least) as u8 > MAX_DEGREE {
            return None;
        }
        // Compare each degree with the minimum, and collect one bit for each move.
        let ties = _mm_movemask_epi8(_mm_cmpeq_epi8(degrees, _mm_broadcastb_epi8(least))) as u8;
        Some(Self { ties, rank: random.below(ties.count_ones()) })
    }
}

/// A value for the move of each choice, by its ties and its rank, so that one load replaces a
/// search for its bit.
pub struct ChoiceTable<T>([[T; 8]; 256]);

impl<T: Copy> ChoiceTable<T> {
    /// The table that gives these values for the eight moves.
    pub fn new(values: [T; 8]) -> Self {
        Self(std::array::from_fn(|ties| {
            let mut tied = (0..8).filter(|bit| (ties >> bit) & 1 == 1);
            std::array::from_fn(|_| values[tied.next().unwrap_or(0)])
        }))
    }

    pub fn get(&self, choice: TiedChoice) -> T {
        self.0[usize::from(choice.ties)][choice.rank]
    }
}
