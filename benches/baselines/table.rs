//! Warnsdorff's rule on a torus, through a table of neighbours that would serve for any graph of
//! degree eight.

#![expect(unsafe_code, reason = "steps use AVX2 and check no bounds")]

use crate::choice::{CLOSED, Choice, Outcomes};
use crate::knight::MOVES;
use crate::random::Random;
use crate::turns::Graph;

pub struct Torus {
    neighbours: Vec<[u32; 8]>,
    fresh: Vec<u8>,
    columns: Outcomes<u8>,
}

impl Torus {
    pub fn new(side: usize) -> Self {
        assert!(side > 0, "walks need a square to start from");
        let wrap =
            |place: usize, by: isize| (place as isize + by).rem_euclid(side as isize) as usize;
        let around = |x, y| MOVES.map(|(dx, dy)| (wrap(y, dy) * side + wrap(x, dx)) as u32);
        Self {
            neighbours: (0..side * side).map(|cell| around(cell % side, cell / side)).collect(),
            fresh: vec![8; side * side],
            columns: Outcomes::new([0, 1, 2, 3, 4, 5, 6, 7]),
        }
    }
}

impl Graph for Torus {
    fn squares(&self) -> usize {
        self.neighbours.len()
    }

    fn start(&self) -> usize {
        0
    }

    fn fresh_degrees(&self) -> &[u8] {
        &self.fresh
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn step(&self, degrees: &mut [u8], at: usize, random: &mut Random) -> Option<usize> {
        let mut around = 0;
        // SAFETY: `at` is 0 or came from the table, which holds only squares of the torus. Each
        // of those has a row of neighbours and a degree.
        let neighbours = unsafe {
            *degrees.get_unchecked_mut(at) = CLOSED;
            let neighbours = self.neighbours.get_unchecked(at);
            for (column, &neighbour) in neighbours.iter().enumerate() {
                let degree = degrees.get_unchecked_mut(neighbour as usize);
                *degree -= 1;
                around |= u64::from(*degree) << (8 * column);
            }
            neighbours
        };
        let column = self.columns.get(Choice::among(around, random)?);
        Some(neighbours[usize::from(column)] as usize)
    }
}
