//! For criteria that no walk can change: how each square ranks its eight neighbours.
//!
//! A board has few different patterns of ranks, so each square holds only the number of its own.

use std::array;
use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use rustc_hash::FxHashMap;

use super::keys::RankBits;
use super::layout::{CellLayout, PaddedBoard};
use super::tile::{SIDE, TILE};
use crate::board::{Board, Graph, Move, Square};
use crate::walk::rule::{Criterion, Dependence, Penalty, SquareCriterion, quadrant};

/// For each move, the number of moves that are better.
type RankPattern = [u8; 8];

/// The patterns that there can be: the rankings of eight things with ties.
const MOST_PATTERNS: u64 = 545_835;

#[inline]
pub(super) fn rank<T: PartialOrd>(penalties: [T; 8]) -> RankPattern {
    array::from_fn(|index| {
        penalties.iter().filter(|&other| *other < penalties[index]).count() as u8
    })
}

/// A criterion that no walk can change.
pub(super) enum Rankable<'a> {
    Square(SquareCriterion<'a>),
    Quadrant,
}

impl Rankable<'_> {
    pub fn of(criterion: &Criterion) -> Option<Rankable<'_>> {
        match criterion.dependence() {
            Dependence::Square(criterion) => Some(Rankable::Square(criterion)),
            Dependence::Quadrant => Some(Rankable::Quadrant),
            Dependence::DistanceFromStart | Dependence::Walk(_) => None,
        }
    }
}

/// The ranks of the neighbours of each square of a layout. It is empty if nothing is ranked.
#[derive(Default)]
pub(super) struct Ranks {
    by_anchor: Vec<u32>,
    patterns: Vec<RankBits>,
}

impl Ranks {
    /// The most memory that making them takes.
    pub fn bytes(padded: PaddedBoard) -> u64 {
        let board = padded.board;
        let patterns = 64 * MOST_PATTERNS.min(board.square_count() as u64);
        let window = 5 * (board.width() as usize + 4) * size_of::<Penalty>();
        (padded.tile_count() * TILE * size_of::<u32>() + window) as u64 + patterns
    }

    /// The ranks by the first of the `criteria`, then by the next, and so on. All are [`Rankable`].
    pub fn new(layout: &CellLayout, criteria: &[Criterion], stop: &Stop) -> Result<Ranks> {
        if criteria.is_empty() {
            return Ok(Ranks::default());
        }
        let mut by_anchor = vec![0; layout.padded.tile_count() * TILE];
        let mut patterns = vec![RankPattern::default()];
        for criterion in criteria {
            let mut refined = Vec::new();
            let mut numbers = FxHashMap::default();
            let mut number_of = |major: RankPattern, minor: RankPattern| {
                let pattern = rank(array::from_fn(|by| major[by] * 8 + minor[by]));
                *numbers.entry(u64::from_le_bytes(pattern)).or_insert_with(|| {
                    refined.push(pattern);
                    refined.len() as u32 - 1
                })
            };
            let refine = |y: u32, columns: Range<u32>, minor: RankPattern| {
                let row = &mut by_anchor[layout.anchor(Square::new(columns.start, y))..];
                let mut before = u32::MAX;
                let mut after = 0;
                for number in row.iter_mut().step_by(SIDE).take(columns.len()) {
                    if *number != before {
                        before = *number;
                        after = number_of(patterns[*number as usize], minor);
                    }
                    *number = after;
                }
            };
            match Rankable::of(criterion).expect("only such a criterion is left to be ranked") {
                Rankable::Square(criterion) => by_square(&layout.graph, criterion, stop, refine)?,
                Rankable::Quadrant => by_quadrant(layout.board(), stop, refine)?,
            }
            patterns = refined;
        }
        Ok(Ranks { by_anchor, patterns: patterns.into_iter().map(RankBits::of).collect() })
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.by_anchor.is_empty()
    }

    /// Each anchor's place among the patterns.
    pub fn by_anchor(&self) -> &[u32] {
        &self.by_anchor
    }

    pub fn patterns(&self) -> &[RankBits] {
        &self.patterns
    }
}

/// Finds each stretch of a row whose squares have one pattern.
fn by_square(
    graph: &Graph,
    criterion: SquareCriterion<'_>,
    stop: &Stop,
    mut found: impl FnMut(u32, Range<u32>, RankPattern),
) -> Result<()> {
    let board = graph.frame();
    let width = board.width() as usize;
    // The penalties of the rows from two below to two above, each with two spare columns a side.
    let mut window: [_; 5] = array::from_fn(|_| vec![Penalty::WORST; width + 4]);
    for top in -1..=i64::from(board.height()) + 2 {
        window.rotate_left(1);
        let newest = &mut window[4];
        let y = along(board, 1, top);
        if (1..=board.height()).contains(&y) {
            criterion.penalise_row(graph, y, &mut newest[2..])?;
        }
        if board.wraps()[0] {
            newest.copy_within(width..width + 2, 0);
            newest.copy_within(2..4, width + 2);
        }
        let rows = Move::FLAT.map(|(dx, dy)| &window[(dy + 2) as usize][(dx + 2) as usize..]);
        let mut x = 0;
        while top > 2 && x < width {
            let pattern = rank(rows.map(|row| row[x]));
            let end = x + 1 + stretch(rows.map(|row| &row[x + 1..width]), pattern);
            found(top as u32 - 2, x as u32 + 1..end as u32 + 1, pattern);
            x = end;
        }
        stop.check()?;
    }
    Ok(())
}

/// For how many squares the `penalties` of the eight moves go on having this pattern. With the
/// moves sorted, that takes seven comparisons a square.
fn stretch(penalties: [&[Penalty]; 8], pattern: RankPattern) -> usize {
    let mut sorted = penalties;
    let mut places = [0, 1, 2, 3, 4, 5, 6, 7];
    let mut ties_previous = [false; 8];
    for (row, rank) in penalties.into_iter().zip(pattern.map(usize::from)) {
        (sorted[places[rank]], ties_previous[places[rank]]) = (row, places[rank] > rank);
        places[rank] += 1;
    }
    let length = penalties[0].len();
    let sorted = sorted.map(|row| &row[..length]);
    let holds = |x: usize, place: usize| {
        if ties_previous[place] {
            sorted[place - 1][x] == sorted[place][x]
        } else {
            sorted[place - 1][x] < sorted[place][x]
        }
    };
    (0..length).take_while(|&x| (1..8).all(|place| holds(x, place))).count()
}

/// A coordinate, brought back onto the board if this axis wraps.
#[inline]
fn along(board: Board, axis: usize, at: i64) -> u32 {
    if board.wraps()[axis] {
        (at - 1).rem_euclid(board.sides()[axis].into()) as u32 + 1
    } else {
        at as u32
    }
}

fn by_quadrant(
    board: Board,
    stop: &Stop,
    mut found: impl FnMut(u32, Range<u32>, RankPattern),
) -> Result<()> {
    for y in 1..=board.height() {
        let pattern = |x: u32| {
            let home = quadrant(board, Square::new(x, y));
            let moved = |axis, at: u32, by: i32| along(board, axis, i64::from(at) + i64::from(by));
            let to = |(dx, dy)| Square::new(moved(0, x, dx), moved(1, y, dy));
            Move::FLAT.map(|step| u8::from(quadrant(board, to(step)) != home))
        };
        let mut x = 1;
        while x <= board.width() {
            let first = pattern(x);
            let end =
                (x..=board.width()).find(|&x| pattern(x) != first).unwrap_or(board.width() + 1);
            found(y, x..end, first);
            x = end;
        }
        stop.check()?;
    }
    Ok(())
}
