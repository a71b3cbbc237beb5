//! Warnsdorff's choice among eight degrees, with no branch on which is chosen.

use std::arch::x86_64::{
    _mm_broadcastb_epi8, _mm_cmpeq_epi8, _mm_cvtepu8_epi16, _mm_cvtsi64_si128, _mm_cvtsi128_si32,
    _mm_minpos_epu16, _mm_movemask_epi8,
};

use crate::random::Random;

/// Stands for the degree of a cell that may not be entered. Each of its eight neighbours may take
/// one from it, and it is still more than any true degree.
pub const CLOSED: u8 = 64;

/// One of several moves that tie.
#[derive(Clone, Copy)]
pub struct Choice {
    /// A bit for each move of least degree.
    ties: u8,
    /// Which of those bits, from the lowest.
    rank: usize,
}

impl Choice {
    /// Draws a move of least degree, given a byte for each, unless all are closed.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn among(degrees: u64, random: &mut Random) -> Option<Self> {
        let degrees = _mm_cvtsi64_si128(degrees as i64);
        let least = _mm_minpos_epu16(_mm_cvtepu8_epi16(degrees));
        if _mm_cvtsi128_si32(least) as u8 > 8 {
            return None;
        }
        let ties = _mm_movemask_epi8(_mm_cmpeq_epi8(degrees, _mm_broadcastb_epi8(least))) as u8;
        Some(Self { ties, rank: random.below(ties.count_ones()) })
    }
}

/// What each choice stands for, so that one load takes the place of a search for its bit.
pub struct Outcomes<T>([[T; 8]; 256]);

impl<T: Copy> Outcomes<T> {
    pub fn new(of_move: [T; 8]) -> Self {
        Self(std::array::from_fn(|ties| {
            let mut tied = (0..8).filter(|bit| ties >> bit & 1 == 1);
            std::array::from_fn(|_| of_move[tied.next().unwrap_or(0)])
        }))
    }

    pub fn get(&self, choice: Choice) -> T {
        self.0[usize::from(choice.ties)][choice.rank]
    }
}
