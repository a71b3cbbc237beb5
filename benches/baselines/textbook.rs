//! Warnsdorff's rule as it is usually written: every degree is counted when it is wanted.

use crate::knight::{Coordinates, neighbours};
use crate::random::CheapRandom;
use crate::totals::BaselineTotals;

/// Walks on the square board of this `side` until the walks add up to `budget` moves.
pub fn walks(side: usize, budget: u64) -> BaselineTotals {
    let mut board = TextbookBoard { side, visited: vec![false; side * side] };
    let mut totals = BaselineTotals::default();
    let mut random = CheapRandom::new(0);
    while totals.moves < budget {
        totals.add_walk(board.walk(&mut random), side * side);
    }
    totals
}

/// A square board, with the squares that the present walk has visited.
struct TextbookBoard {
    side: usize,
    visited: Vec<bool>,
}

impl TextbookBoard {
    /// The length of a new walk from the corner.
    fn walk(&mut self, random: &mut CheapRandom) -> u64 {
        self.visited.fill(false);
        let mut next = Some(Coordinates::CORNER);
        let mut length = 0;
        while let Some(square) = next {
            self.visited[square.y * self.side + square.x] = true;
            length += 1;
            next = self.choose(square, random);
        }
        length
    }

    /// A random one of the unvisited neighbours that have the least degree.
    fn choose(&self, from: Coordinates, random: &mut CheapRandom) -> Option<Coordinates> {
        let mut least = usize::MAX;
        let mut ties = [from; 8];
        let mut tie_count = 0;
        for to in self.exits(from) {
            let degree = self.exits(to).count();
            if degree < least {
                least = degree;
                tie_count = 0;
            }
            if degree == least {
                ties[tie_count] = to;
                tie_count += 1;
            }
        }
        (tie_count > 0).then(|| ties[random.below(tie_count as u32)])
    }

    /// The unvisited neighbours of a square.
    fn exits(&self, from: Coordinates) -> impl Iterator<Item = Coordinates> {
        neighbours(from, self.side).filter(|to| !self.visited[to.y * self.side + to.x])
    }
}
