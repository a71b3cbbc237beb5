//! Closed tours that a symmetry of the board carries to themselves.

use knightlab_base::stop::Stop;
use knightlab_base::{Result, named_enum};
use num_bigint::BigUint;

use super::small_board::{all_squares, members, neighbour_sets, require_small};
use crate::board::{Board, Goal, Square};

/// A set of squares must fit in one word.
const MAX_SQUARES: usize = 64;

named_enum! {
    /// A rotation or reflection. `QuarterTurn` stands for both quarter turns, and `Diagonal` for
    /// the reflections in both diagonals.
    pub enum Isometry {
        HalfTurn = "half-turn",
        QuarterTurn = "quarter-turn",
        LeftRight = "left-right",
        TopBottom = "top-bottom",
        Diagonal = "diagonal",
    }
}

impl Isometry {
    fn needs_square_board(self) -> bool {
        matches!(self, Isometry::QuarterTurn | Isometry::Diagonal)
    }

    /// How many of the board's symmetries it stands for.
    fn multiplicity(self) -> u32 {
        if self.needs_square_board() { 2 } else { 1 }
    }

    /// The image of a square of `board`.
    pub(super) fn apply(self, board: Board, square: Square) -> Square {
        let Square { x, y, .. } = square;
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
    /// Refuses a board that is too large, or is not a rectangle.
    pub fn new(board: Board) -> Result<SymmetricTours> {
        require_small(board, MAX_SQUARES, "symmetric tours")?;
        Ok(SymmetricTours { board })
    }

    /// The symmetries that the board has.
    pub fn symmetries(self) -> impl Iterator<Item = Isometry> {
        let is_square = self.board.width() == self.board.height();
        Isometry::ALL
            .into_iter()
            .filter(move |symmetry| is_square || !symmetry.needs_square_board())
    }

    /// An estimate of the time for one symmetry, which grows by a constant factor with each square.
    pub fn seconds(self) -> f64 {
        0.5 * libm::pow(1.5, self.board.square_count() as f64 - MAX_SQUARES as f64)
    }

    /// The undirected closed tours that `symmetry` leaves unchanged.
    pub fn fixed_by(self, symmetry: Isometry, stop: &Stop) -> Result<u64> {
        let board = self.board;
        if board.obstacle(Goal::Closed).is_some() {
            return Ok(0);
        }
        let image = board.squares().map(|square| board.index(symmetry.apply(board, square)));
        let mut search = OrbitSearch { image: image.collect(), stop, visits: 0 };
        search.completions(DisjointPaths::new(board))
    }

    /// The closed tours that differ however the board is turned or reflected, by Burnside's lemma.
    /// `all` is the number of closed tours, and `unchanged` gives the number that each symmetry
    /// leaves unchanged. `None` if those numbers cannot all be right.
    pub fn classes(all: &BigUint, unchanged: &[(Isometry, u64)]) -> Option<BigUint> {
        // The identity leaves every tour unchanged.
        let mut sum = all.clone();
        let mut group_order = 1;
        for &(symmetry, tours) in unchanged {
            sum += BigUint::from(tours) * symmetry.multiplicity();
            group_order += symmetry.multiplicity();
        }
        (&sum % group_order == BigUint::ZERO).then(|| sum / group_order)
    }
}

/// Disjoint paths that may grow into a tour. An unused square is a path by itself.
#[derive(Clone)]
struct DisjointPaths {
    /// For each square, the set of those that it may still be joined to.
    free: [u64; MAX_SQUARES],
    /// The number of edges that each square lacks.
    edges_needed: [u8; MAX_SQUARES],
    /// For each end of a path, the other end.
    other_end: [u8; MAX_SQUARES],
    /// The set of squares that lack an edge.
    unfinished: u64,
}

impl DisjointPaths {
    fn new(board: Board) -> DisjointPaths {
        let neighbours = neighbour_sets(board);
        DisjointPaths {
            free: std::array::from_fn(|square| neighbours.get(square).copied().unwrap_or(0)),
            edges_needed: [2; MAX_SQUARES],
            other_end: std::array::from_fn(|square| square as u8),
            unfinished: all_squares(board),
        }
    }

    /// Rules out the edge between two squares.
    fn forbid(&mut self, a: usize, b: usize) {
        self.free[a] &= !(1 << b);
        self.free[b] &= !(1 << a);
    }

    /// Adds the edge between two squares if it is free, and returns whether it was.
    fn join(&mut self, a: usize, b: usize) -> bool {
        if self.free[a] & (1 << b) == 0 {
            return false;
        }
        self.forbid(a, b);

        for square in [a, b] {
            self.edges_needed[square] -= 1;
            if self.edges_needed[square] == 0 {
                self.unfinished &= !(1 << square);
                for other in members(self.free[square]) {
                    self.forbid(square, other);
                }
            }
        }

        let far_a = self.other_end[a];
        let far_b = self.other_end[b];
        self.other_end[usize::from(far_a)] = far_b;
        self.other_end[usize::from(far_b)] = far_a;
        // Only a path through everything may be closed.
        if self.unfinished.count_ones() > 2 {
            self.forbid(far_a.into(), far_b.into());
        }
        true
    }

    /// The unfinished square with the fewest edges to spare, and that number.
    fn tightest(&self) -> Option<(usize, i32)> {
        let spare_edges = |square: usize| {
            self.free[square].count_ones() as i32 - i32::from(self.edges_needed[square])
        };
        members(self.unfinished)
            .map(|square| (square, spare_edges(square)))
            .min_by_key(|&(_, spare)| spare)
    }
}

/// Backtracking that takes or refuses an edge together with all its images.
struct OrbitSearch<'a> {
    /// For each square, its image under the symmetry.
    image: Vec<usize>,
    stop: &'a Stop,
    /// The number of branches so far, which says when to poll for a stop.
    visits: u64,
}

impl OrbitSearch<'_> {
    /// The number of symmetric tours that contain `paths`.
    fn completions(&mut self, mut paths: DisjointPaths) -> Result<u64> {
        self.visits += 1;
        self.stop.check_now_and_then(self.visits)?;
        let mut tours = 0;
        loop {
            let Some((square, spare_edges)) = paths.tightest() else {
                // No square lacks an edge, so the paths are a tour.
                return Ok(tours + 1);
            };
            if spare_edges < 0 {
                return Ok(tours);
            }

            // The tours without one of the square's edges are counted by recursion, and those with
            // it by the next turn of the loop.
            let neighbour = paths.free[square].trailing_zeros() as usize;
            if spare_edges > 0 {
                let mut without = paths.clone();
                for (a, b) in self.orbit(square, neighbour) {
                    without.forbid(a, b);
                }
                tours += self.completions(without)?;
            }
            for (a, b) in self.orbit(square, neighbour) {
                if !paths.join(a, b) {
                    return Ok(tours);
                }
            }
        }
    }

    /// The edge between two squares, and its different images.
    fn orbit(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(Some((from, to)), move |&(a, b)| {
            let next = (self.image[a], self.image[b]);
            let is_back_at_start = next == (from, to) || next == (to, from);
            if is_back_at_start { None } else { Some(next) }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    type TourEdgeSet = BTreeSet<[Square; 2]>;

    fn edge(a: Square, b: Square) -> [Square; 2] {
        [a.min(b), a.max(b)]
    }

    /// Adds to `tours` every closed tour that begins with `path`.
    fn list_closed_tours(board: Board, path: &mut Vec<Square>, tours: &mut BTreeSet<TourEdgeSet>) {
        let first = path[0];
        let last = path[path.len() - 1];
        if path.len() == board.square_count() && board.adjacent(last, first) {
            let steps = path.windows(2).map(|step| edge(step[0], step[1]));
            tours.insert(steps.chain([edge(last, first)]).collect());
        }

        // An unvisited square needs a way in and a way out.
        let usable = |to: Square| to == last || to == first || !path.contains(&to);
        let passable = |square: Square| {
            path.contains(&square)
                || board.neighbours(square).filter(|&(_, to)| usable(to)).count() > 1
        };
        if board.squares().all(passable) {
            for (_, next) in board.neighbours(last) {
                if !path.contains(&next) {
                    path.push(next);
                    list_closed_tours(board, path, tours);
                    path.pop();
                }
            }
        }
    }

    fn symmetric_counts(board: Board) -> Vec<(Isometry, u64)> {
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
            for (symmetry, counted) in symmetric_counts(board) {
                let moved = |&[a, b]: &[Square; 2]| {
                    edge(symmetry.apply(board, a), symmetry.apply(board, b))
                };
                let fixed = tours.iter().filter(|&tour| *tour == tour.iter().map(moved).collect());
                assert_eq!(counted, fixed.count() as u64, "{board} {symmetry}");
            }
        }
    }

    #[test]
    fn the_symmetric_tours_of_6x6_are_the_published_ones() {
        let unchanged = symmetric_counts("6x6".parse().unwrap());
        let counts: Vec<u64> = unchanged.iter().map(|&(_, tours)| tours).collect();
        // The 10 tours that a quarter turn leaves unchanged are unchanged by a half turn too.
        assert_eq!(counts, [10 + 68, 10, 0, 0, 0]);
        assert_eq!(SymmetricTours::classes(&9862u32.into(), &unchanged), Some(1245u32.into()));
        assert_eq!(SymmetricTours::classes(&9863u32.into(), &unchanged), None);
    }
}
