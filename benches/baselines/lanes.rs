//! Warnsdorff's rule on a padded table of degrees, in which two neighbours share each load.

#![expect(unsafe_code, reason = "steps use AVX2 and check no bounds")]

use std::arch::x86_64::_pext_u64;

use crate::choice::{CLOSED, Choice, Outcomes};
use crate::knight::neighbours;
use crate::padded::Padded;
use crate::random::Random;
use crate::turns::Graph;

pub struct Board {
    side: usize,
    layout: Padded,
    fresh: Vec<u8>,
    jumps: Outcomes<i32>,
}

impl Board {
    pub fn new(side: usize) -> Self {
        assert!(side > 0, "walks need a square to start from");
        let layout = Padded::new(side);
        // The word that begins at the last pair of neighbours runs past the border.
        let mut fresh = vec![CLOSED; layout.cells() + size_of::<u64>()];
        for square in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            fresh[layout.cell(square)] = neighbours(square, side).count() as u8;
        }
        let jumps = Outcomes::new(layout.offsets().map(|offset| offset as i32));
        Self { side, layout, fresh, jumps }
    }
}

impl Graph for Board {
    fn squares(&self) -> usize {
        self.side * self.side
    }

    fn start(&self) -> usize {
        self.layout.cell((0, 0))
    }

    fn fresh_degrees(&self) -> &[u8] {
        &self.fresh
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn step(&self, degrees: &mut [u8], at: usize, random: &mut Random) -> Option<usize> {
        let [top, _, upper, _, lower, _, bottom, _] = self.layout.offsets();
        // SAFETY: `at` is a square of the board, because the border is closed and no closed cell
        // is chosen. So its neighbours are within the border, and a spare word follows that.
        let around = unsafe {
            let here = degrees.as_mut_ptr().add(at);
            *here = CLOSED;
            lower_pair::<2>(here.offset(top))
                | lower_pair::<4>(here.offset(upper)) << 16
                | lower_pair::<4>(here.offset(lower)) << 32
                | lower_pair::<2>(here.offset(bottom)) << 48
        };
        let choice = Choice::among(around, random)?;
        Some(at.wrapping_add_signed(self.jumps.get(choice) as isize))
    }
}

/// Takes one from the bytes at `left` and `GAP` after it, and returns them side by side. Neither
/// is 0, so nothing is borrowed: each is closed, or still counts the square just entered.
///
/// # Safety
///
/// The eight bytes from `left` must be valid to read and write.
#[inline]
#[target_feature(enable = "bmi2")]
unsafe fn lower_pair<const GAP: usize>(left: *mut u8) -> u64 {
    let ones = 1 | 1 << (8 * GAP);
    let word = left.cast::<u64>();
    // SAFETY: The caller vouches for these bytes, and neither access needs them aligned.
    unsafe {
        let lowered = word.read_unaligned() - ones;
        word.write_unaligned(lowered);
        _pext_u64(lowered, 0xff * ones)
    }
}
