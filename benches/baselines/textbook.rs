//! Warnsdorff's rule as it is usually written: every degree is counted when it is wanted.

use crate::knight::{Square, neighbours};
use crate::random::Random;
use crate::totals::Totals;

pub fn walks(side: usize, budget: u64) -> Totals {
    let mut board = Board { side, visited: vec![false; side * side] };
    let mut totals = Totals::default();
    let mut random = Random::new(0);
    while totals.moves < budget {
        totals.add_walk(board.walk(&mut random), side * side);
    }
    totals
}

struct Board {
    side: usize,
    visited: Vec<bool>,
}

impl Board {
    /// The length of a new walk from the corner.
    fn walk(&mut self, random: &mut Random) -> u64 {
        self.visited.fill(false);
        let mut next = Some((0, 0));
        let mut length = 0;
        while let Some((x, y)) = next {
            self.visited[y * self.side + x] = true;
            length += 1;
            next = self.choose((x, y), random);
        }
        length
    }

    fn choose(&self, from: Square, random: &mut Random) -> Option<Square> {
        let mut least = usize::MAX;
        let mut ties = [from; 8];
        let mut count = 0;
        for to in self.exits(from) {
            let degree = self.exits(to).count();
            if degree < least {
                least = degree;
                count = 0;
            }
            if degree == least {
                ties[count] = to;
                count += 1;
            }
        }
        (count > 0).then(|| ties[random.below(count as u32)])
    }

    fn exits(&self, from: Square) -> impl Iterator<Item = Square> {
        neighbours(from, self.side).filter(|&(x, y)| !self.visited[y * self.side + x])
    }
}
