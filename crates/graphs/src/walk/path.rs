//! A walk on any graph that keeps its degrees up to date. If it remembers its squares, it can be
//! shortened and turned round.

use std::sync::PoisonError;

use knightlab_base::Result;
use num_traits::WrappingAdd;
use petgraph::unionfind::UnionFind;

use super::rule::narrow;
use super::table::{MoveTable, ROW};
use super::trail::{DegreeCell, EndsOnly, Trail};
use super::{Lookahead, MoveSet, NumberedPath, Position, Rule};
use crate::board::{Goal, Graph, Move, Square};

/// A path of at least one square. Squares are given by [`Graph::index`]. With `PRUNES` it can tell
/// when it will never be a tour, and each move costs a little more.
#[derive(Clone)]
pub(super) struct Path<'a, const PRUNES: bool, T: Trail = NumberedPath> {
    table: &'a MoveTable,
    tour_length: usize,
    trail: T,
    cells: Vec<T::Cell>,
    /// How many neighbours the unvisited squares lack, in all, to have two unvisited ones each.
    shortfall: u32,
}

/// What a [`Path`] holds before its first square: its numbering, cells and shortfall.
pub(super) struct EmptyPath(NumberedPath, Vec<u32>, u32);

/// Changes the cells of some `squares`, and gives the number that are then `below` a bound.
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

/// The cells and the shortfall before any square is visited.
fn fresh_cells<C: DegreeCell>(table: &MoveTable) -> (Vec<C>, u32) {
    let cell = |at| {
        if table.graph.is_hole(at) {
            C::NOWHERE
        } else {
            C::wrapping(table.degree(at as u32) as i32)
        }
    };
    let cells: Vec<_> = (0..table.graph.index_count()).map(cell).chain([C::NOWHERE; ROW]).collect();
    let shortfall = cells.iter().map(|&cell| lack(cell.into())).sum();
    (cells, shortfall)
}

fn lack(degree: u32) -> u32 {
    2u32.saturating_sub(degree)
}

impl<'a, const PRUNES: bool> Path<'a, PRUNES, EndsOnly> {
    /// A path from each of the `starts` that remembers only its ends.
    pub fn light_ones(table: &'a MoveTable, starts: impl Iterator<Item = Square>) -> Vec<Self> {
        let (cells, shortfall) = fresh_cells(table);
        let path =
            |start| Path::begin(table, (EndsOnly::default(), cells.clone(), shortfall), start);
        starts.map(path).collect()
    }

    /// Becomes a copy of another path on the same graph, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.copy_from_slice(&other.cells);
        self.trail = other.trail;
        self.shortfall = other.shortfall;
    }
}

impl<'a, const PRUNES: bool> Path<'a, PRUNES> {
    pub fn new(table: &'a MoveTable, start: Square) -> Self {
        let spare = table.spares.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let EmptyPath(numbered, cells, shortfall) = spare.unwrap_or_else(|| {
            let (cells, shortfall) = table.fresh_cells.get_or_init(|| fresh_cells(table)).clone();
            EmptyPath(NumberedPath::new(&table.graph, Vec::new()), cells, shortfall)
        });
        Path::begin(table, (numbered, cells, shortfall), start)
    }

    /// Making a new path costs as much as a walk over a twentieth of the board, so a shorter one
    /// takes its moves back and is kept for the next.
    pub fn recycle(mut self) {
        if 20 * self.squares().len() < self.cells.len() {
            self.truncate(0);
            let mut spares = self.table.spares.lock().unwrap_or_else(PoisonError::into_inner);
            spares.push(EmptyPath(self.trail, self.cells, self.shortfall));
        }
    }

    pub fn squares(&self) -> &[u32] {
        self.trail.squares()
    }

    pub fn step_of(&self, square: Square) -> Option<u32> {
        Some(self.trail.steps()[self.graph().index(square)]).filter(|&step| step != 0)
    }

    /// The move that reached the square at this place; none did the first.
    pub fn move_to(&self, place: usize) -> Option<Move> {
        let &[from, to] = self.squares()[..=place].last_chunk()?;
        self.move_between(from, to)
    }

    /// Takes moves back until `length` squares are left.
    pub fn truncate(&mut self, length: usize) {
        while self.pop_beyond(length).is_some() {}
    }

    /// Takes a move back and gives its square, unless no more than `length` are left.
    #[inline(always)]
    pub fn pop_beyond(&mut self, length: usize) -> Option<u32> {
        let square = self.trail.pop_beyond(length)?;
        let relieved = self.toggle(square, 1, 3);
        if PRUNES {
            self.shortfall = self.shortfall + lack(self.degree_of(square)) - relieved;
        }
        Some(square)
    }

    /// See [`NumberedPath::pivots`].
    pub fn pivots(&self) -> impl Iterator<Item = usize> {
        self.trail.pivots(self.table.targets(self.end()).iter().copied())
    }

    /// Whether reversing the tail from `pivot` would let the knight go on, or close the tour.
    pub fn is_way_out(&self, pivot: usize) -> bool {
        let end = self.squares()[pivot];
        self.degree_of(end) > 0 || (self.meets(Goal::Open) && self.leads_home(end))
    }

    pub fn reverse_from(&mut self, pivot: usize) {
        self.trail.reverse_from(pivot);
    }

    /// The length of the longest beginning of the path that leaves the unvisited squares in one
    /// region. No longer one can become a tour. It takes time in proportion to the board.
    pub fn length_before_split(&self) -> usize {
        let mut regions = UnionFind::new(self.cells.len());
        let steps = self.trail.steps();
        let mut join = |square: u32, is_there: &dyn Fn(u32) -> bool| {
            let neighbours = self.table.targets(square).iter().filter(|&&to| is_there(to));
            1 - neighbours.filter(|&&to| regions.union(square, to)).count() as i64
        };
        let free = (0..self.cells.len() as u32).filter(|&square| self.is_free(square));
        let mut count: i64 =
            free.map(|square| join(square, &|to| to < square && self.is_free(to))).sum();
        let mut length = self.squares().len();
        while count > 1 && length > 1 {
            let is_there = |to: u32| self.is_free(to) || steps[to as usize] as usize >= length;
            count += join(self.squares()[length - 1], &is_there);
            length -= 1;
        }
        length
    }
}

impl<'a, const PRUNES: bool, T: Trail> Path<'a, PRUNES, T> {
    fn begin(table: &'a MoveTable, empty: (T, Vec<T::Cell>, u32), start: Square) -> Self {
        let (trail, cells, shortfall) = empty;
        let tour_length = table.graph.square_count();
        let mut path = Path { table, tour_length, trail, cells, shortfall };
        path.push(table.graph.index(start) as u32);
        path
    }

    pub fn table(&self) -> &MoveTable {
        self.table
    }

    #[inline(always)]
    pub fn end(&self) -> u32 {
        self.trail.end()
    }

    #[inline]
    pub fn meets(&self, goal: Goal) -> bool {
        let is_tour = self.trail.length() == self.tour_length;
        let closes = || self.leads_home(self.end()) && self.graph().has_room_to_close();
        is_tour && (goal == Goal::Open || closes())
    }

    /// The moves that the rule's criteria keep, of those to unvisited squares that are not `tried`.
    #[inline(always)]
    pub fn ties<M: MoveSet>(&self, rule: &Rule, tried: &M) -> Result<M> {
        if let Some(rest) = rule.after_degree() {
            let least = self.candidates::<M>(true).without(tried);
            if !least.is_empty() {
                return narrow(rest, self, least);
            }
        }
        narrow(&rule.criteria, self, self.candidates::<M>(false).without(tried))
    }

    /// The moves to unvisited squares, or only to those whose degree is least.
    #[inline(always)]
    fn candidates<M: MoveSet>(&self, only_least: bool) -> M {
        // Known lengths let the compiler write the loops out.
        match self.table.targets(self.end()) {
            flat if flat.len() == 8 => self.among(flat, only_least),
            solid if solid.len() == 24 => self.among(solid, only_least),
            others => self.among(others, only_least),
        }
    }

    #[inline(always)]
    fn among<M: MoveSet>(&self, targets: &[u32], only_least: bool) -> M {
        let cells = targets.iter().map(|&to| self.cell(to));
        let any = Self::visited() - 1;
        let most = if only_least { cells.clone().fold(any, u32::min) } else { any };
        M::of_flags(cells.map(|cell| cell <= most))
    }

    /// Makes a move, and gives its square.
    #[inline(always)]
    pub fn advance(&mut self, by: Move) -> u32 {
        let square = self.target_index(by);
        self.push(square);
        square
    }

    #[inline(always)]
    fn push(&mut self, square: u32) {
        self.trail.push(square);
        let newly_lacking = self.toggle(square, -1, 2);
        if PRUNES {
            self.shortfall = self.shortfall + newly_lacking - lack(self.degree_of(square));
        }
    }

    /// Visits a square or frees it, and makes this `change` to its neighbours' degrees. Gives the
    /// number of the unvisited ones whose degree is then `below` a bound.
    #[inline(always)]
    fn toggle(&mut self, square: u32, change: i32, below: u32) -> u32 {
        let cells = &mut self.cells[..];
        let mut count = 0;
        cells[square as usize] = cells[square as usize] ^ T::Cell::VISITED;
        let (eights, rest) = self.table.targets(square).as_chunks::<ROW>();
        // Eight moves at a time, so that the compiler can write the inner loop out.
        for eight in eights {
            count += change_degrees(cells, eight, change, below);
        }
        count += change_degrees(cells, rest, change, below);
        let nowhere = cells.last_chunk_mut().expect("the cells end with those of nowhere");
        *nowhere = [T::Cell::NOWHERE; ROW];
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
    fn visited() -> u32 {
        T::Cell::VISITED.into()
    }

    #[inline(always)]
    fn cell(&self, square: u32) -> u32 {
        self.cells[square as usize].into()
    }

    /// The number of a square's unvisited neighbours.
    #[inline(always)]
    pub fn degree_of(&self, square: u32) -> u32 {
        self.cell(square) % Self::visited()
    }

    /// Whether an index is that of an unvisited square.
    #[inline(always)]
    pub fn is_free(&self, square: u32) -> bool {
        self.cell(square) < Self::visited()
    }

    fn leads_home(&self, from: u32) -> bool {
        self.table.targets(from).contains(&self.trail.start())
    }
}

impl<T: Trail> Path<'_, true, T> {
    /// Whether some squares are cut off. The rest of a tour is a path through the unvisited
    /// squares, so each needs two unvisited neighbours, except the first and the last.
    pub fn is_hopeless(&self, goal: Goal) -> bool {
        let spares_one =
            |from: u32| u32::from(self.table.targets(from).iter().any(|&to| self.cell(to) < 2));
        let excused_last = match goal {
            Goal::Open => 1,
            Goal::Closed if self.ways_home() == 0 => return !self.meets(goal),
            Goal::Closed => spares_one(self.trail.start()),
        };
        self.shortfall > spares_one(self.end()) + excused_last
    }
}

impl<const PRUNES: bool, T: Trail> Position for Path<'_, PRUNES, T> {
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
        Lookahead::of(onward.map(|&to| self.is_free(to).then_some(self.cell(to))))
    }

    fn is_way_home(&self, by: Move) -> bool {
        self.leads_home(self.target_index(by))
    }

    fn ways_home(&self) -> u32 {
        self.degree_of(self.trail.start())
    }
}
