//! One walk on any graph, which keeps the degree of every square up to date.
//!
//! A [`WalkPath`] finds its moves in a [`MoveTable`], and remembers its squares in a [`Trail`]. If
//! it remembers them all, it can take moves back or reverse its tail, which is what the rescues of
//! a [`RuleWalk`] and the exact search need.
//!
//! Each square has a *cell*: an integer that holds its degree, and whose top bit is set once it is
//! visited. A move that a square lacks leads to a *dummy cell*, which always looks visited.

mod euler;
mod numbered;
mod picker;
mod reversible;
mod rule_walk;
mod segmented;
mod table;
mod trail;

use knightlab_base::Result;
use num_traits::WrappingAdd;

pub(crate) use self::numbered::NumberedPath;
pub(super) use self::rule_walk::{RULE_WALK_BYTES_PER_SQUARE, RuleWalk};
pub(super) use self::table::{MOVES_PER_CHUNK, MoveTable};
use self::trail::Trail;
pub(super) use self::trail::{DegreeCell, EndsOnly};
use super::rule::narrow;
use super::{Lookahead, MoveSet, Position, Rule};
use crate::board::{Goal, Graph, Move, Square};

/// The unvisited neighbours that an unvisited square needs, if a tour is to pass through it.
pub(super) const NEEDED_DEGREE: u32 = 2;

/// A path of at least one square. Squares are given by [`Graph::index`]. With `PRUNES` it can tell
/// when it will never be a tour, and each move costs a little more.
#[derive(Clone)]
pub(crate) struct WalkPath<'a, const PRUNES: bool, T: Trail = NumberedPath> {
    table: &'a MoveTable,
    tour_length: usize,
    trail: T,
    /// A cell for each square, followed by [`MOVES_PER_CHUNK`] dummy cells.
    cells: Vec<T::Cell>,
    /// By how much the degrees of the unvisited squares fall short of [`NEEDED_DEGREE`], in total.
    /// It is kept up to date only with `PRUNES`.
    shortfall: u32,
}

/// The cells and the shortfall of a [`WalkPath`] before any square is visited.
#[derive(Clone)]
struct FreshCells<C> {
    cells: Vec<C>,
    shortfall: u32,
}

impl<C: DegreeCell> FreshCells<C> {
    fn new(table: &MoveTable) -> FreshCells<C> {
        let graph = &table.graph;
        let cell = |index| {
            if graph.is_hole(index) {
                C::DUMMY
            } else {
                C::wrapping(table.degree(index as u32) as i32)
            }
        };
        let cells: Vec<C> =
            (0..graph.index_count()).map(cell).chain([C::DUMMY; MOVES_PER_CHUNK]).collect();
        let shortfall = cells.iter().map(|&cell| shortfall_of(cell.into())).sum();
        FreshCells { cells, shortfall }
    }
}

/// How many unvisited neighbours a square of this degree lacks.
fn shortfall_of(degree: u32) -> u32 {
    NEEDED_DEGREE.saturating_sub(degree)
}

/// Adds `change` to the cells of some `squares`, and counts those that are then `below` a bound.
#[inline(always)]
fn change_degrees<C: DegreeCell>(cells: &mut [C], squares: &[u32], change: i32, below: u32) -> u32 {
    let mut count = 0;
    for &square in squares {
        let cell = &mut cells[square as usize];
        *cell = WrappingAdd::wrapping_add(cell, &C::wrapping(change));
        count += u32::from((*cell).into() < below);
    }
    count
}

/// Which of the moves to unvisited squares are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WantedMoves {
    All,
    OfLeastDegree,
}

impl<'a, const PRUNES: bool> WalkPath<'a, PRUNES, EndsOnly> {
    /// A path from each of the `starts` that remembers only its ends.
    pub fn from_each(table: &'a MoveTable, starts: &[Square]) -> Vec<Self> {
        let fresh = FreshCells::new(table);
        let begin = |&start| WalkPath::begin(table, EndsOnly::default(), fresh.clone(), start);
        starts.iter().map(begin).collect()
    }

    /// The cell of each square, followed by the dummy cells.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Becomes a copy of another path on the same graph, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.copy_from_slice(&other.cells);
        self.trail = other.trail;
        self.shortfall = other.shortfall;
    }
}

impl<'a, const PRUNES: bool, T: Trail> WalkPath<'a, PRUNES, T> {
    /// A path of one square. The `trail` must be empty.
    fn begin(table: &'a MoveTable, trail: T, fresh: FreshCells<T::Cell>, start: Square) -> Self {
        let FreshCells { cells, shortfall } = fresh;
        let tour_length = table.graph.square_count();
        let mut path = WalkPath { table, tour_length, trail, cells, shortfall };
        path.push(table.graph.index(start) as u32);
        path
    }

    pub fn table(&self) -> &MoveTable {
        self.table
    }

    /// The square on which the knight stands.
    #[inline(always)]
    pub fn end(&self) -> u32 {
        self.trail.end()
    }

    /// Whether it is a tour, and is closed if the goal asks for that.
    #[inline]
    pub fn meets(&self, goal: Goal) -> bool {
        let is_tour = self.trail.length() == self.tour_length;
        let closes = || self.is_beside_start(self.end()) && self.graph().has_room_to_close();
        is_tour && (goal == Goal::Open || closes())
    }

    /// The moves that the rule's criteria keep, of those to unvisited squares that are not `tried`.
    #[inline(always)]
    pub fn ties<M: MoveSet>(&self, rule: &Rule, tried: &M) -> Result<M> {
        // Most rules begin with `degree`, which the cells answer without any scoring.
        if let Some(later_criteria) = rule.after_degree() {
            let least = self.candidates::<M>(WantedMoves::OfLeastDegree).without(tried);
            if !least.is_empty() {
                return narrow(later_criteria, self, least);
            }
        }
        narrow(&rule.criteria, self, self.candidates::<M>(WantedMoves::All).without(tried))
    }

    /// The `wanted` moves to unvisited squares.
    #[inline(always)]
    fn candidates<M: MoveSet>(&self, wanted: WantedMoves) -> M {
        // The knight has 8 moves on a flat board and 24 in a box. Giving those lengths arms of
        // their own lets the compiler unroll their loops.
        match self.table.targets(self.end()) {
            flat if flat.len() == 8 => self.candidates_among(flat, wanted),
            solid if solid.len() == 24 => self.candidates_among(solid, wanted),
            others => self.candidates_among(others, wanted),
        }
    }

    #[inline(always)]
    fn candidates_among<M: MoveSet>(&self, targets: &[u32], wanted: WantedMoves) -> M {
        let cells = targets.iter().map(|&to| self.cell(to));
        let highest_free = Self::visited_bit() - 1;
        let highest_wanted = match wanted {
            WantedMoves::All => highest_free,
            WantedMoves::OfLeastDegree => cells.clone().fold(highest_free, u32::min),
        };
        M::of_flags(cells.map(|cell| cell <= highest_wanted))
    }

    /// Makes a move, and gives the square that it reaches.
    #[inline(always)]
    pub fn advance(&mut self, by: Move) -> u32 {
        let square = self.target_index(by);
        self.push(square);
        square
    }

    #[inline(always)]
    fn push(&mut self, square: u32) {
        self.trail.push(square);
        let newly_lacking = self.toggle(square, -1, NEEDED_DEGREE);
        if PRUNES {
            self.shortfall = self.shortfall + newly_lacking - shortfall_of(self.degree_of(square));
        }
    }

    /// Visits a square or frees it, and adds `change` to its neighbours' degrees. Gives the number
    /// of its unvisited neighbours whose degree is then `below` a bound.
    #[inline(always)]
    fn toggle(&mut self, square: u32, change: i32, below: u32) -> u32 {
        let cells = &mut self.cells[..];
        let mut count = 0;
        cells[square as usize] = cells[square as usize] ^ T::Cell::VISITED;
        let (eights, rest) = self.table.targets(square).as_chunks::<MOVES_PER_CHUNK>();
        // Eight moves at a time, so that the compiler can unroll the inner loop.
        for eight in eights {
            count += change_degrees(cells, eight, change, below);
        }
        count += change_degrees(cells, rest, change, below);
        // Missing moves have changed the dummy cells too. Reset them, so that none ever looks free.
        let dummies = cells.last_chunk_mut().expect("the dummy cells come last");
        *dummies = [T::Cell::DUMMY; MOVES_PER_CHUNK];
        count
    }

    #[inline(always)]
    fn target_index(&self, by: Move) -> u32 {
        self.table.targets(self.end())[by.index()]
    }

    fn move_between(&self, from: u32, to: u32) -> Option<Move> {
        self.table.targets(from).iter().position(|&target| target == to).map(Move::from_index)
    }

    #[inline(always)]
    fn visited_bit() -> u32 {
        T::Cell::VISITED.into()
    }

    #[inline(always)]
    fn cell(&self, square: u32) -> u32 {
        self.cells[square as usize].into()
    }

    /// The number of a square's unvisited neighbours.
    #[inline(always)]
    pub fn degree_of(&self, square: u32) -> u32 {
        self.cell(square) % Self::visited_bit()
    }

    /// Whether an index is that of an unvisited square.
    #[inline(always)]
    pub fn is_free(&self, square: u32) -> bool {
        self.cell(square) < Self::visited_bit()
    }

    fn is_beside_start(&self, square: u32) -> bool {
        self.table.targets(square).contains(&self.trail.start())
    }
}

impl<T: Trail> WalkPath<'_, true, T> {
    /// By how much the degrees of the unvisited squares fall short of [`NEEDED_DEGREE`], in total.
    pub fn shortfall(&self) -> u32 {
        self.shortfall
    }

    /// The least degree of the start's unvisited neighbours.
    pub fn least_degree_beside_start(&self) -> Option<u32> {
        let neighbours = self.table.targets(self.trail.start()).iter();
        neighbours.filter(|&&to| self.is_free(to)).map(|&to| self.cell(to)).min()
    }

    /// Whether too many unvisited squares lack neighbours for the path to become a tour. The rest
    /// of a tour is a path through the unvisited squares, so each needs two unvisited neighbours,
    /// except that the first and the last may each lack one.
    pub fn is_hopeless(&self, goal: Goal) -> bool {
        let has_lacking_neighbour = |square: u32| {
            self.table.targets(square).iter().any(|&to| self.cell(to) < NEEDED_DEGREE)
        };
        let excused_last = match goal {
            Goal::Open => 1,
            Goal::Closed if self.ways_home() == 0 => return !self.meets(goal),
            Goal::Closed => u32::from(has_lacking_neighbour(self.trail.start())),
        };
        let excused_first = u32::from(has_lacking_neighbour(self.end()));
        self.shortfall > excused_first + excused_last
    }
}

impl<const PRUNES: bool, T: Trail> Position for WalkPath<'_, PRUNES, T> {
    fn graph(&self) -> &Graph {
        &self.table.graph
    }

    fn start(&self) -> Square {
        self.graph().square(self.trail.start() as usize)
    }

    fn knight(&self) -> Square {
        self.graph().square(self.end() as usize)
    }

    fn step(&self) -> u32 {
        self.trail.length() as u32
    }

    fn last_move(&self) -> Option<Move> {
        self.move_between(self.trail.before_end()?, self.end())
    }

    fn target(&self, by: Move) -> Square {
        self.graph().square(self.target_index(by) as usize)
    }

    fn degree(&self, by: Move) -> u32 {
        self.degree_of(self.target_index(by))
    }

    fn lookahead(&self, by: Move) -> Lookahead {
        let onward = self.table.targets(self.target_index(by)).iter();
        Lookahead::from_degrees(onward.map(|&to| self.is_free(to).then_some(self.cell(to))))
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.is_beside_start(self.target_index(by))
    }

    /// The number of the start's unvisited neighbours, on one of which a closed tour must end.
    fn ways_home(&self) -> u32 {
        self.degree_of(self.trail.start())
    }
}
