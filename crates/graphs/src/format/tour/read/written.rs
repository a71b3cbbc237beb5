//! A path as it was read from a file, with an account of how it was read.

use knightlab_base::{Error, Result};

use crate::board::{Graph, Square};
use crate::tour::{self, SquarePath};

/// A path as a file gives it, not yet checked.
#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    /// The path's name, in a file of several.
    pub name: Option<String>,
    /// The squares, as far as their numbers run on without a gap or a repeat.
    pub path: SquarePath,
    /// What is wrong with the numbers after that.
    pub misnumbered: Option<String>,
    /// Whether the file counts coordinates from 0, so that each has been raised by 1.
    pub shifted: bool,
    /// How the file was read, in words that can follow "read as".
    pub reading: String,
    /// Whether it was read as a grid, which shows its own board.
    pub(super) is_grid: bool,
}

impl Written {
    pub(super) fn new(path: SquarePath, reading: String) -> Written {
        Written { name: None, path, misnumbered: None, shifted: false, reading, is_grid: false }
    }

    /// The first thing that is wrong, apart from squares that are left out.
    pub fn first_fault(&self) -> Option<String> {
        match tour::first_wrong_step(&self.path) {
            Some(fault) => Some(fault.describe(self.path.graph())),
            None => self.misnumbered.clone(),
        }
    }

    /// The same path on the shape of just its own squares, if it is a sound path in a grid whose
    /// other cells hold fillers. Those may be holes as well as squares that it did not reach.
    pub fn as_tour_of_shape(&self) -> Option<SquarePath> {
        let graph = self.path.graph();
        let leaves_squares_out = self.path.len() != graph.square_count();
        if !self.is_grid || !leaves_squares_out || self.first_fault().is_some() {
            return None;
        }
        let mut is_visited = vec![false; graph.index_count()];
        for &index in self.path.indices() {
            is_visited[index as usize] = true;
        }
        let full_board = Graph::of_piece(graph.frame(), graph.piece()?);
        let holes: Vec<Square> =
            full_board.squares().filter(|&square| !is_visited[full_board.index(square)]).collect();
        Some(SquarePath::new(full_board.without(&holes).ok()?, self.path.squares()))
    }

    /// The one path that a text holds, which must be sound as far as it goes.
    pub fn only_path(mut paths: Vec<Written>) -> Result<SquarePath> {
        if paths.len() != 1 {
            return Err(Error::new("the file holds several paths").fix("keep the lines of one"));
        }
        let written = paths.remove(0);
        if written.shifted {
            return Err(Error::new("the path's squares are counted from 0")
                .fix("count them from 1: the bottom left corner is 1,1"));
        }
        let fault = match written.first_fault() {
            Some(fault) => fault,
            None if written.path.is_empty() => "it is empty".into(),
            None => return Ok(written.path),
        };
        let reading = written.reading;
        Err(Error::new(format!("the path cannot be completed: {fault}"))
            .fix(format!("correct it, or cut it short before the fault; it was read as {reading}")))
    }

    pub(super) fn is_tour(&self) -> bool {
        self.misnumbered.is_none() && tour::check(&self.path).is_ok()
    }
}

/// A path, and where in its file it is.
pub(super) struct PlacedPath {
    pub written: Written,
    /// Words such as "lines 3 to 10".
    pub lines: String,
}

/// The paths, with names to tell them apart if there are several.
pub(super) fn named(paths: Vec<PlacedPath>) -> Vec<Written> {
    let are_several = paths.len() > 1;
    let mut named = Vec::new();
    for (number, PlacedPath { written, lines }) in (1..).zip(paths) {
        let name = are_several.then(|| format!("path {number} ({lines})"));
        named.push(Written { name, ..written });
    }
    named
}

/// Words such as "line 3" or "lines 3 to 10".
pub(super) fn line_span(first: u32, last: u32) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
}
