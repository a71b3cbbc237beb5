//! Closed tours that a symmetry of the board carries to themselves.

use knightlab_base::stop::Stop;
use knightlab_base::{Result, named_enum};
use num_bigint::BigUint;

use super::backtrack::{members, neighbour_sets};
use crate::board::{Board, Goal, Square};

named_enum! {
    /// A rotation or reflection. One stands for both quarter turns, and one for both diagonals.
    pub enum Isometry {
        HalfTurn = "half-turn",
        QuarterTurn = "quarter-turn",
        LeftRight = "left-right",
        TopBottom = "top-bottom",
        Diagonal = "diagonal",
    }
}

impl Isometry {
    fn needs_square(self) -> bool {
        matches!(self, Isometry::QuarterTurn | Isometry::Diagonal)
    }

    /// How many of the board's symmetries it stands for.
    fn multiplicity(self) -> u32 {
        if self.needs_square() { 2 } else { 1 }
    }

    pub(super) fn apply(self, board: Board, Square { x, y, .. }: Square) -> Square {
        let far_x = board.width() + 1 - x;
        let far_y = board.height() + 1 - y;
        match self {
            Isometry::HalfTurn => Square::new(far_x, far_y),
            Isometry::QuarterTurn => Square::new(y, far_x),
            Isometry::LeftRight => Square::new(far_x, y),
            Isometry::TopBottom => Square::new(x, far_y),
            Isometry::Diagonal => Square::new(y, x),
        }
    }
}

/// The symmetric closed tours of a board of at most 64 squares.
#[derive(Clone, Copy)]
pub struct SymmetricTours {
    board: Board,
}

impl SymmetricTours {
    pub fn new(board: Board) -> Result<SymmetricTours> {
        super::require_small(board, 64, "symmetric tours").map(|()| SymmetricTours { board })
    }

    /// The symmetries that the board has.
    pub fn symmetries(self) -> impl Iterator<Item = Isometry> {
        let square = self.board.width() == self.board.height();
        Isometry::ALL.into_iter().filter(move |symmetry| square || !symmetry.needs_square())
    }

    /// An estimate of the time for one symmetry.
    pub fn seconds(self) -> f64 {
        0.5 * libm::pow(1.5, self.board.square_count() as f64 - 64.0)
    }

    /// The undirected closed tours that `symmetry` leaves unchanged.
    pub fn fixed_by(self, symmetry: Isometry, stop: &Stop) -> Result<u64> {
        let board = self.board;
        if board.obstacle(Goal::Closed).is_some() {
            return Ok(0);
        }
        let image = board.squares().map(|square| board.index(symmetry.apply(board, square)));
        OrbitSearch { image: image.collect(), stop, visits: 0 }.completions(Paths::new(board))
    }

    /// The closed tours that differ however the board is turned or reflected, from the number of
    /// `all` and the number that each symmetry `fixes` (Burnside's lemma). `None` if those numbers
    /// cannot all be right.
    pub fn classes(all: &BigUint, fixes: &[(Isometry, u64)]) -> Option<BigUint> {
        let mut sum = all.clone();
        let mut order = 1;
        for &(symmetry, tours) in fixes {
            sum += BigUint::from(tours) * symmetry.multiplicity();
            order += symmetry.multiplicity();
        }
        (&sum % order == BigUint::ZERO).then(|| sum / order)
    }
}

/// Disjoint paths that may grow into a tour. An unused square is a path by itself.
#[derive(Clone)]
struct Paths {
    /// For each square, those that it may still be joined to.
    free: [u64; 64],
    /// The number of edges that each square lacks.
    lacking: [u8; 64],
    /// For each end of a path, the other.
    other_end: [u8; 64],
    /// The squares that lack an edge.
    unfinished: u64,
}

impl Paths {
    fn new(board: Board) -> Paths {
        let neighbours = neighbour_sets(board);
        Paths {
            free: std::array::from_fn(|square| neighbours.get(square).copied().unwrap_or(0)),
            lacking: [2; 64],
            other_end: std::array::from_fn(|square| square as u8),
            unfinished: u64::MAX >> (64 - board.square_count()),
        }
    }

    fn forbid(&mut self, a: usize, b: usize) {
        self.free[a] &= !(1 << b);
        self.free[b] &= !(1 << a);
    }

    /// Adds an edge, if it is free.
    fn join(&mut self, a: usize, b: usize) -> bool {
        if self.free[a] & 1 << b == 0 {
            return false;
        }
        self.forbid(a, b);
        for square in [a, b] {
            self.lacking[square] -= 1;
            if self.lacking[square] == 0 {
                self.unfinished &= !(1 << square);
                for other in members(self.free[square]) {
                    self.forbid(square, other);
                }
            }
        }
        let far_a = self.other_end[a];
        let far_b = self.other_end[b];
        (self.other_end[usize::from(far_a)], self.other_end[usize::from(far_b)]) = (far_b, far_a);
        // Only a path through everything may be closed.
        if self.unfinished.count_ones() > 2 {
            self.forbid(far_a.into(), far_b.into());
        }
        true
    }

    /// The unfinished square with the fewest edges to spare, and that number.
    fn tightest(&self) -> Option<(usize, i32)> {
        let spare =
            |square: usize| self.free[square].count_ones() as i32 - i32::from(self.lacking[square]);
        members(self.unfinished).map(|square| (square, spare(square))).min_by_key(|found| found.1)
    }
}

/// Backtracking that takes or refuses an edge together with all its images.
struct OrbitSearch<'a> {
    image: Vec<usize>,
    stop: &'a Stop,
    visits: u64,
}

impl OrbitSearch<'_> {
    fn completions(&mut self, mut paths: Paths) -> Result<u64> {
        self.visits += 1;
        self.stop.check_now_and_then(self.visits)?;
        let mut tours = 0;
        loop {
            let Some((square, spare)) = paths.tightest() else { return Ok(tours + 1) };
            if spare < 0 {
                return Ok(tours);
            }
            let edge = (square, paths.free[square].trailing_zeros() as usize);
            if spare > 0 {
                let mut without = paths.clone();
                for (a, b) in self.orbit(edge) {
                    without.forbid(a, b);
                }
                tours += self.completions(without)?;
            }
            if !self.orbit(edge).all(|(a, b)| paths.join(a, b)) {
                return Ok(tours);
            }
        }
    }

    /// An edge and its different images.
    fn orbit(&self, edge: (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(Some(edge), move |&(a, b)| {
            Some((self.image[a], self.image[b])).filter(|&(a, b)| edge != (a, b) && edge != (b, a))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    type Edges = BTreeSet<[Square; 2]>;

    fn edge(a: Square, b: Square) -> [Square; 2] {
        [a.min(b), a.max(b)]
    }

    fn list_closed_tours(board: Board, path: &mut Vec<Square>, tours: &mut BTreeSet<Edges>) {
        let at = path[path.len() - 1];
        if path.len() == board.square_count() && board.adjacent(at, path[0]) {
            let steps = path.windows(2).map(|step| edge(step[0], step[1]));
            tours.insert(steps.chain([edge(at, path[0])]).collect());
        }
        let passable = |square: Square| {
            let usable = |to: Square| to == at || to == path[0] || !path.contains(&to);
            path.contains(&square) || board.neighbours(square).filter(|to| usable(to.1)).count() > 1
        };
        if board.squares().all(passable) {
            for (_, next) in board.neighbours(at) {
                if !path.contains(&next) {
                    path.push(next);
                    list_closed_tours(board, path, tours);
                    path.pop();
                }
            }
        }
    }

    fn fixes(board: Board) -> Vec<(Isometry, u64)> {
        let search = SymmetricTours::new(board).unwrap();
        let count = |symmetry| search.fixed_by(symmetry, &Stop::default()).unwrap();
        search.symmetries().map(|symmetry| (symmetry, count(symmetry))).collect()
    }

    #[test]
    fn the_search_finds_the_symmetric_ones_among_all_closed_tours() {
        for (board, all) in [("3x10", 16), ("6x5", 8)] {
            let board = board.parse().unwrap();
            let mut tours = BTreeSet::new();
            list_closed_tours(board, &mut vec![Square::CORNER], &mut tours);
            assert_eq!(tours.len(), all);
            for (symmetry, found) in fixes(board) {
                let moved = |&[a, b]: &[Square; 2]| {
                    edge(symmetry.apply(board, a), symmetry.apply(board, b))
                };
                let fixed = tours.iter().filter(|&tour| *tour == tour.iter().map(moved).collect());
                assert_eq!(found, fixed.count() as u64, "{board} {symmetry}");
            }
        }
    }

    #[test]
    fn the_symmetric_tours_of_6x6_are_the_published_ones() {
        let fixes = fixes("6x6".parse().unwrap());
        assert_eq!(fixes.iter().map(|fix| fix.1).collect::<Vec<_>>(), [10 + 68, 10, 0, 0, 0]);
        assert_eq!(SymmetricTours::classes(&9862u32.into(), &fixes), Some(1245u32.into()));
        assert_eq!(SymmetricTours::classes(&9863u32.into(), &fixes), None);
    }
}
