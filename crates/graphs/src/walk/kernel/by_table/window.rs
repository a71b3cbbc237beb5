//! The squares around a piece that is far from the edges, as a few runs of cells.
//!
//! A [cell](crate::walk::kernel::cell) is a square's byte. From an *inner* square, each move adds a
//! fixed number to the square's index. So its neighbours need no table, and those in one row of the
//! board are changed and read by one vector.

use super::tables::degree_unit;
use crate::walk::Moves;
use crate::walk::kernel::cell::VISITED;
use crate::walk::kernel::cpu::ZEROED;
use crate::walk::kernel::cpu::keys::BLOCKED_BIT;
use crate::walk::path::{MOVES_PER_CHUNK, MoveTable};

/// The cells of a run, which fill a vector.
pub(crate) const RUN: usize = 16;

const MOST_CHUNKS: usize = Moves::CAPACITY / MOVES_PER_CHUNK;

/// What a step from an inner square changes and reads. By default, no square is inner.
#[derive(Default)]
pub(crate) struct Window {
    /// What each move adds to the index of an inner square, or 0 if the piece has no such move.
    pub moves: [i32; Moves::CAPACITY],
    pub runs: Vec<WindowRun>,
    /// For each chunk of eight moves, keys that are blocked where the piece has no such move.
    pub missing: [[u16; MOVES_PER_CHUNK]; MOST_CHUNKS],
    /// Whether each square, by index, has all the `moves`, and has all the `runs` among the cells.
    /// The kernel's safety relies on both.
    is_inner: Vec<bool>,
}

/// Some consecutive cells of a [`Window`].
#[repr(C, align(64))]
pub(crate) struct WindowRun {
    /// What to subtract from them so as to visit the square. That lowers each neighbour's degree,
    /// and sets the top bit of the square's own cell, since the subtraction wraps.
    pub decrements: [u8; RUN],
    /// For each chunk of eight moves, the shuffle that puts their cells in the high bytes of their
    /// keys.
    pub shuffles: [[u8; RUN]; MOST_CHUNKS],
    /// The distance from the square's own cell to the first.
    pub offset: isize,
}

impl Window {
    /// The window of a piece. If under half the squares could be inner then none is, since the
    /// processor could not predict which kind comes next.
    pub fn new(table: &MoveTable) -> Window {
        let graph = &table.graph;
        let [width, height, _] = graph.frame().sides().map(|side| side as isize);
        let distance =
            |&[dx, dy, dz]: &[i32; 3]| (dz as isize * height + dy as isize) * width + dx as isize;
        let moves: Vec<isize> = graph.steps().iter().map(distance).collect();
        if moves.is_empty() || moves.len() != graph.move_count() {
            return Window::default();
        }
        let runs = runs_of(&moves, degree_unit(table.row_length()));

        let count = graph.index_count() as isize;
        let with_all_runs = -runs[0].offset..count - runs[runs.len() - 1].offset - RUN as isize;
        let is_inner = |square: isize| {
            let targets = table.targets(square as u32).iter();
            with_all_runs.contains(&square)
                && targets.zip(&moves).all(|(&to, by)| to as isize == square + by)
        };
        let is_inner: Vec<bool> = (0..count).map(is_inner).collect();
        if 2 * is_inner.iter().filter(|&&is_inner| is_inner).count() < graph.square_count() {
            return Window::default();
        }

        let mut window = Window { runs, is_inner, ..Window::default() };
        window.missing.as_flattened_mut()[moves.len()..].fill(BLOCKED_BIT);
        for (to, &by) in window.moves.iter_mut().zip(&moves) {
            *to = by as i32;
        }
        window
    }

    pub fn has_inner_squares(&self) -> bool {
        !self.is_inner.is_empty()
    }

    #[inline(always)]
    pub fn is_inner(&self, square: u32) -> bool {
        self.is_inner.get(square as usize) == Some(&true)
    }
}

/// The fewest runs that hold a square's own cell and those of its `moves`, in ascending order.
fn runs_of(moves: &[isize], degree_unit: u8) -> Vec<WindowRun> {
    let targets = moves.iter().enumerate().map(|(by, &distance)| (distance, Some(by)));
    let mut cells: Vec<(isize, Option<usize>)> = targets.chain([(0, None)]).collect();
    cells.sort();

    let mut runs: Vec<WindowRun> = Vec::new();
    for (distance, by) in cells {
        if runs.last().is_none_or(|run| distance >= run.offset + RUN as isize) {
            let shuffles = [[ZEROED; RUN]; MOST_CHUNKS];
            runs.push(WindowRun { decrements: [0; RUN], shuffles, offset: distance });
        }
        let run = runs.last_mut().expect("one has just been added if there was none");
        let cell = (distance - run.offset) as usize;
        match by {
            None => run.decrements[cell] = VISITED,
            Some(by) => {
                run.decrements[cell] = degree_unit;
                run.shuffles.as_flattened_mut()[2 * by + 1] = cell as u8;
            }
        }
    }
    runs
}
