//! Warnsdorff's rule on a torus, through a table of neighbours that would serve for any graph of
//! degree eight.

#![expect(unsafe_code, reason = "steps use AVX2 and check no bounds")]

use crate::choice::{CLOSED, ChoiceTable, TiedChoice};
use crate::knight::MOVES;
use crate::random::CheapRandom;
use crate::turns::DegreeGraph;

/// A square board whose opposite edges are joined.
pub struct Torus {
    /// For each square, where each move lands.
    neighbours: Vec<[u32; 8]>,
    /// The degree of each square before a walk begins.
    initial_degrees: Vec<u8>,
    /// The column of `neighbours` that each choice stands for.
    columns: ChoiceTable<u8>,
}

impl Torus {
    pub fn new(side: usize) -> Self {
        assert!(side > 0, "walks need a square to start from");
        let wrap = |coordinate: usize, by: isize| {
            (coordinate as isize + by).rem_euclid(side as isize) as usize
        };
        let neighbours_of = |x, y| MOVES.map(|(dx, dy)| (wrap(y, dy) * side + wrap(x, dx)) as u32);
        Self {
            neighbours: (0..side * side)
                .map(|cell| neighbours_of(cell % side, cell / side))
                .collect(),
            initial_degrees: vec![8; side * side],
            columns: ChoiceTable::new([0, 1, 2, 3, 4, 5, 6, 7]),
        }
    }
}

impl DegreeGraph for Torus {
    fn squares(&self) -> usize {
        self.neighbours.len()
    }

    fn start(&self) -> usize {
        0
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
        let mut neighbour_degrees = 0;
        // SAFETY: `current` is 0 or came from the table, which holds only squares of the torus. Each
        // of those has a row of neighbours and a degree.
        let neighbours = unsafe {
            *degrees.get_unchecked_mut(current) = CLOSED;
            let neighbours = self.neighbours.get_unchecked(current);
            for (column, &neighbour) in neighbours.iter().enumerate() {
                let degree = degrees.get_unchecked_mut(neighbour as usize);
                *degree -= 1;
                neighbour_degrees |= u64::from(*degree) << (8 * column);
            }
            neighbours
        };
        let column = self.columns.get(TiedChoice::among(neighbour_degrees, random)?);
        Some(neighbours[usize::from(column)] as usize)
    }
}
