//! Ranking each square's eight neighbours in advance, by the criteria that no walk can change.
//!
//! A square's eight ranks are its *pattern*. A board has few different patterns, so they are stored
//! once, and the square holds only an index, at its [anchor](super::tile).

use std::array;
use std::ops::Range;

use knightlab_base::Result;
use knightlab_base::stop::Stop;
use rustc_hash::FxHashMap;

use super::layout::{CellLayout, PaddedBoard};
use super::tile::{REACH, SIDE};
use crate::board::{Board, Graph, Move, Square};
use crate::walk::kernel::cpu::keys::{RankBits, RankPattern, rank};
use crate::walk::rule::{Criterion, Dependence, Penalty, SquareCriterion, is_same_quadrant};

/// The number of possible patterns, which is the number of ways to rank eight things with ties.
const MOST_PATTERNS: u64 = 545_835;

/// A bound on the memory that one pattern takes, in the lists and the hash table that number it.
const BYTES_PER_PATTERN: u64 = 64;

/// The rows that the moves from one row reach, with that row itself.
const WINDOW_ROWS: usize = 2 * REACH + 1;

/// A criterion that no walk can change.
pub(crate) enum Rankable<'a> {
    Square(SquareCriterion<'a>),
    Quadrant,
}

impl Rankable<'_> {
    pub fn new(criterion: &Criterion) -> Option<Rankable<'_>> {
        match criterion.dependence() {
            Dependence::Square(criterion) => Some(Rankable::Square(criterion)),
            Dependence::Quadrant => Some(Rankable::Quadrant),
            Dependence::DistanceFromStart | Dependence::Walk(_) => None,
        }
    }
}

/// The ranks of the neighbours of each square of a layout. It is empty if nothing is ranked.
#[derive(Default)]
pub(crate) struct Ranks {
    /// At the index of each square's anchor, the index of its pattern among the `patterns`. The
    /// kernel's safety relies on this having an entry for every cell, and on each entry being a
    /// valid index.
    by_anchor: Vec<u32>,
    patterns: Vec<RankBits>,
}

impl Ranks {
    /// The most memory that making them takes.
    pub fn bytes(padded: PaddedBoard) -> u64 {
        let board = padded.board;
        let patterns = BYTES_PER_PATTERN * MOST_PATTERNS.min(board.square_count() as u64);
        let window = WINDOW_ROWS * (board.width() as usize + 2 * REACH) * size_of::<Penalty>();
        (padded.cell_count() * size_of::<u32>() + window) as u64 + patterns
    }

    /// The ranks by the first of the `criteria`, then by the next, and so on. All are [`Rankable`].
    pub fn new(layout: &CellLayout, criteria: &[Criterion], stop: &Stop) -> Result<Ranks> {
        if criteria.is_empty() {
            return Ok(Ranks::default());
        }
        let mut by_anchor = vec![0; layout.padded.cell_count()];
        let mut patterns = vec![RankPattern::default()];
        for criterion in criteria {
            let mut refined = Vec::new();
            let mut numbers = FxHashMap::default();
            // The number of the pattern that ranks by `major`, and breaks its ties by `minor`.
            let mut number_of = |major: RankPattern, minor: RankPattern| {
                // A rank is below 8, so this orders the moves by `major` first.
                let pattern = rank(array::from_fn(|by| major[by] * 8 + minor[by]));
                *numbers.entry(u64::from_le_bytes(pattern)).or_insert_with(|| {
                    refined.push(pattern);
                    refined.len() as u32 - 1
                })
            };
            // Breaks the ties of a stretch of a row by the new criterion's pattern there.
            let refine = |y: u32, columns: Range<u32>, minor: RankPattern| {
                let row = &mut by_anchor[layout.anchor(Square::new(columns.start, y))..];
                // Neighbouring squares often have one pattern, which is then looked up only once.
                let mut old_number = u32::MAX;
                let mut new_number = 0;
                for number in row.iter_mut().step_by(SIDE).take(columns.len()) {
                    if *number != old_number {
                        old_number = *number;
                        new_number = number_of(patterns[*number as usize], minor);
                    }
                    *number = new_number;
                }
            };
            match Rankable::new(criterion).expect("only such a criterion is left to be ranked") {
                Rankable::Square(criterion) => by_square(&layout.graph, criterion, stop, refine)?,
                Rankable::Quadrant => by_quadrant(layout.board(), stop, refine)?,
            }
            patterns = refined;
        }
        Ok(Ranks { by_anchor, patterns: patterns.into_iter().map(RankBits::new).collect() })
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.by_anchor.is_empty()
    }

    /// For each anchor, the index of its pattern.
    pub fn by_anchor(&self) -> &[u32] {
        &self.by_anchor
    }

    pub fn patterns(&self) -> &[RankBits] {
        &self.patterns
    }
}

/// Finds each stretch of a row whose squares have one pattern under a criterion of position.
/// `on_stretch` is given the row, the columns and the pattern.
fn by_square(
    graph: &Graph,
    criterion: SquareCriterion<'_>,
    stop: &Stop,
    mut on_stretch: impl FnMut(u32, Range<u32>, RankPattern),
) -> Result<()> {
    let board = graph.frame();
    let width = board.width() as usize;
    // The penalties of the rows from two below to two above, each with two spare columns a side.
    let mut window: [_; WINDOW_ROWS] = array::from_fn(|_| vec![Penalty::WORST; width + 2 * REACH]);
    for top in -1..=i64::from(board.height()) + 2 {
        // Slide the window up by a row. A row off the board keeps whatever its memory held, since
        // the ranks of moves that cannot be made do not matter.
        window.rotate_left(1);
        let newest = &mut window[WINDOW_ROWS - 1];
        let y = wrapped(board, 1, top);
        if (1..=board.height()).contains(&y) {
            criterion.penalise_row(graph, y, &mut newest[REACH..])?;
        }
        if board.wraps()[0] {
            newest.copy_within(width..width + REACH, 0);
            newest.copy_within(REACH..2 * REACH, width + REACH);
        }

        // For each move, the penalty of its target from each square of the window's middle row.
        let by_move = Move::FLAT.map(|(dx, dy)| &window[(dy + 2) as usize][(dx + 2) as usize..]);
        let middle = top - 2;
        let mut x = 0;
        while middle >= 1 && x < width {
            let pattern = rank(by_move.map(|penalties| penalties[x]));
            let end =
                x + 1 + stretch_length(by_move.map(|penalties| &penalties[x + 1..width]), pattern);
            on_stretch(middle as u32, x as u32 + 1..end as u32 + 1, pattern);
            x = end;
        }
        stop.check()?;
    }
    Ok(())
}

/// For how many squares the `penalties` of the eight moves go on having this pattern. With the
/// moves sorted, that takes seven comparisons a square.
fn stretch_length(penalties: [&[Penalty]; 8], pattern: RankPattern) -> usize {
    // Moves of rank `r` go to the positions from `r` on, since just `r` moves are better.
    let mut sorted = penalties;
    let mut next_position = [0, 1, 2, 3, 4, 5, 6, 7];
    let mut ties_previous = [false; 8];
    for (row, rank) in penalties.into_iter().zip(pattern.map(usize::from)) {
        let position = next_position[rank];
        sorted[position] = row;
        ties_previous[position] = position > rank;
        next_position[rank] += 1;
    }

    let length = penalties[0].len();
    // Slices of one known length need no bounds checks.
    let sorted = sorted.map(|row| &row[..length]);
    let holds = |x: usize, position: usize| {
        if ties_previous[position] {
            sorted[position - 1][x] == sorted[position][x]
        } else {
            sorted[position - 1][x] < sorted[position][x]
        }
    };
    (0..length).take_while(|&x| (1..8).all(|position| holds(x, position))).count()
}

/// A coordinate, brought back onto the board if this axis wraps.
#[inline]
fn wrapped(board: Board, axis: usize, coordinate: i64) -> u32 {
    if board.wraps()[axis] {
        (coordinate - 1).rem_euclid(board.sides()[axis].into()) as u32 + 1
    } else {
        coordinate as u32
    }
}

/// Finds each stretch of a row whose squares have one pattern under `same-quadrant`. `on_stretch`
/// is given the row, the columns and the pattern.
fn by_quadrant(
    board: Board,
    stop: &Stop,
    mut on_stretch: impl FnMut(u32, Range<u32>, RankPattern),
) -> Result<()> {
    let width = board.width();
    for y in 1..=board.height() {
        let pattern_at = |x: u32| {
            Move::FLAT.map(|(dx, dy)| {
                let to_x = wrapped(board, 0, i64::from(x) + i64::from(dx));
                let to_y = wrapped(board, 1, i64::from(y) + i64::from(dy));
                u8::from(!is_same_quadrant(board, Square::new(x, y), Square::new(to_x, to_y)))
            })
        };
        let mut x = 1;
        while x <= width {
            let pattern = pattern_at(x);
            let end = (x..=width).find(|&x| pattern_at(x) != pattern).unwrap_or(width + 1);
            on_stretch(y, x..end, pattern);
            x = end;
        }
        stop.check()?;
    }
    Ok(())
}
