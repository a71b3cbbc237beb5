//! Warnsdorff's rule on a padded table of degrees, in which two neighbours share each load.
//!
//! A *cell* is a square of the board or of the border around it. A cell is *closed* if it is
//! visited or in the border.

#![expect(unsafe_code, reason = "steps use AVX2 and check no bounds")]

use std::arch::x86_64::{__cpuid, _pext_u64};

use crate::choice::{CLOSED, ChoiceTable, TiedChoice};
use crate::knight::{Coordinates, neighbours};
use crate::padded::Padded;
use crate::random::CheapRandom;
use crate::turns::DegreeGraph;

/// Whether this processor's `pext` is quick. On AMD's before Zen 3, which is their family 0x19, it
/// takes many times as long as a multiplication.
pub fn has_quick_pext() -> bool {
    // SAFETY: Every x86-64 processor answers these two questions.
    #[allow(unused_unsafe, reason = "`__cpuid` is unsafe only in older versions of Rust")]
    let (vendor, version) = unsafe { (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax) };
    let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    // The vendor's name begins with these letters, for AMD and for Hygon, which uses its designs.
    ![*b"Auth", *b"Hygo"].contains(&vendor) || family >= 0x19
}

/// A square board, with a byte for each cell. Its steps may use `PEXT`.
pub struct DegreeBoard<const PEXT: bool> {
    side: usize,
    layout: Padded,
    /// The degree of each cell before a walk begins.
    initial_degrees: Vec<u8>,
    /// What each choice adds to the number of a cell.
    jumps: ChoiceTable<i32>,
}

impl<const PEXT: bool> DegreeBoard<PEXT> {
    pub fn new(side: usize) -> Self {
        assert!(side > 0, "walks need a square to start from");
        let layout = Padded::new(side);
        // The word that begins at the last pair of neighbours runs past the border.
        let mut initial_degrees = vec![CLOSED; layout.cells() + size_of::<u64>()];
        for square in (0..side).flat_map(|y| (0..side).map(move |x| Coordinates { x, y })) {
            initial_degrees[layout.cell(square)] = neighbours(square, side).count() as u8;
        }
        let jumps = ChoiceTable::new(layout.offsets().map(|offset| offset as i32));
        Self { side, layout, initial_degrees, jumps }
    }
}

impl<const PEXT: bool> DegreeGraph for DegreeBoard<PEXT> {
    fn squares(&self) -> usize {
        self.side * self.side
    }

    fn start(&self) -> usize {
        self.layout.cell(Coordinates::CORNER)
    }

    fn fresh_degrees(&self) -> &[u8] {
        &self.initial_degrees
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn step(
        &self,
        degrees: &mut [u8],
        current: usize,
        random: &mut CheapRandom,
    ) -> Option<usize> {
        // The moves land in four rows, two in each. These offsets are of the left one of each pair.
        let [top, _, upper, _, lower, _, bottom, _] = self.layout.offsets();
        // SAFETY: `current` is a square of the board, because the border is closed and no closed cell
        // is chosen. So its neighbours are within the border, and a spare word follows that.
        let neighbour_degrees = unsafe {
            let here = degrees.as_mut_ptr().add(current);
            *here = CLOSED;
            decrement_pair::<2, PEXT>(here.offset(top))
                | (decrement_pair::<4, PEXT>(here.offset(upper)) << 16)
                | (decrement_pair::<4, PEXT>(here.offset(lower)) << 32)
                | (decrement_pair::<2, PEXT>(here.offset(bottom)) << 48)
        };
        let choice = TiedChoice::among(neighbour_degrees, random)?;
        Some(current.wrapping_add_signed(self.jumps.get(choice) as isize))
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
unsafe fn decrement_pair<const GAP: usize, const PEXT: bool>(left: *mut u8) -> u64 {
    // This has a 1 in each of the two bytes, so `0xff * ones` is a mask of those bytes.
    let ones = 1 | (1 << (8 * GAP));
    let word = left.cast::<u64>();
    // SAFETY: The caller vouches for these bytes, and neither access needs them aligned.
    unsafe {
        let lowered = word.read_unaligned() - ones;
        word.write_unaligned(lowered);
        if PEXT {
            return _pext_u64(lowered, 0xff * ones);
        }
        // The product moves the first byte to just below the second.
        let side_by_side = (lowered & (0xff * ones)) * (1 + (1 << (8 * GAP - 8)));
        (side_by_side >> (8 * GAP - 8)) & 0xffff
    }
}
