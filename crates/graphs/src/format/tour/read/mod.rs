//! Reading tours as people and programs write them.
//!
//! A wrong reading does not give a tour by chance, so a reading that gives one is accepted. Any
//! other is returned only if it is sure. A doubtful one is an error, and never "not a tour".

mod block;
mod doubt;
mod grid;
mod holes;
mod indices;
mod labels;
mod list;
mod parts;
mod path;
mod pgn;
mod scan;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod tsplib;
mod vertices;

use knightlab_base::{Error, Result};

use crate::board::{Board, Graph, Piece};
use crate::tour::{self, SquarePath};

/// The largest tour file, which holds the grid of a 5000x5000 board.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// What the user has said of the board that a file's paths are on.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub graph: Option<&'a Graph>,
    /// The piece on a board that the file itself shows, if not the knight.
    pub piece: Option<&'a Piece>,
}

impl<'a> From<&'a Graph> for Given<'a> {
    fn from(graph: &'a Graph) -> Given<'a> {
        Given { graph: Some(graph), piece: graph.piece() }
    }
}

impl<'a> Given<'a> {
    fn frame(self) -> Option<Board> {
        self.graph.map(Graph::frame)
    }

    fn piece(self) -> &'a Piece {
        self.piece.unwrap_or(Piece::knight())
    }

    /// The graph of a path whose squares lie in this frame.
    fn on(self, frame: Board) -> Graph {
        let given = self.graph.filter(|graph| graph.frame() == frame);
        given.cloned().unwrap_or_else(|| Graph::of_piece(frame, self.piece()))
    }
}

/// A path as a file gives it, not yet checked.
#[derive(Debug, PartialEq, Eq)]
pub struct Written {
    /// Its name, in a file of several.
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
    is_grid: bool,
}

impl Written {
    fn new(path: SquarePath, reading: String) -> Written {
        Written { name: None, path, misnumbered: None, shifted: false, reading, is_grid: false }
    }

    /// The first thing that is wrong, apart from squares that are left out.
    pub fn first_fault(&self) -> Option<String> {
        let wrong_step =
            tour::first_wrong_step(&self.path).map(|fault| fault.describe(self.path.graph()));
        wrong_step.or_else(|| self.misnumbered.clone())
    }

    /// The same path on the shape of just its own squares, if it is a sound path in a grid whose
    /// other cells hold fillers. Those may be holes as well as squares that it did not reach.
    pub fn as_tour_of_shape(&self) -> Option<SquarePath> {
        let graph = self.path.graph();
        if !self.is_grid || self.path.len() == graph.square_count() || self.first_fault().is_some()
        {
            return None;
        }
        let mut is_visited = vec![false; graph.index_count()];
        for &index in self.path.indices() {
            is_visited[index as usize] = true;
        }
        let frame = Graph::of_piece(graph.frame(), graph.piece()?);
        let holes: Vec<_> = frame.squares().filter(|&at| !is_visited[frame.index(at)]).collect();
        Some(SquarePath::new(frame.without(&holes).ok()?, self.path.squares()))
    }

    /// The one path that a text holds, which must be sound as far as it goes.
    pub fn only_path(mut written: Vec<Written>) -> Result<SquarePath> {
        let (Some(written), []) = (written.pop(), &written[..]) else {
            return Err(Error::new("the file holds several paths").fix("keep the lines of one"));
        };
        if written.shifted {
            return Err(Error::new("the path's squares are counted from 0")
                .fix("count them from 1: the bottom left corner is 1,1"));
        }
        match written.first_fault().or((written.path.len() == 0).then(|| "it is empty".into())) {
            Some(fault) => {
                Err(Error::new(format!("the path cannot be completed: {fault}")).fix(format!(
                    "correct it, or cut it short before the fault; it was read as {}",
                    written.reading
                )))
            }
            None => Ok(written.path),
        }
    }

    fn is_tour(&self) -> bool {
        self.misnumbered.is_none() && tour::check(&self.path).is_ok()
    }
}

/// Every path in a text, of which there is at least one. Unless a graph is `given`, a path's board
/// is the least that holds it. `origin` names the text in messages.
pub fn read(origin: &str, text: String, given: Given<'_>) -> Result<Vec<Written>> {
    let paths = if tsplib::has_tour_section(&text) {
        tsplib::read(origin, &text, given)
    } else if pgn::has_position(&text) {
        pgn::read(origin, &text, given)
    } else if table::has_header(&text) {
        table::read(origin, text, given)
    } else if let Some(graph) = given.graph.filter(|graph| graph.piece().is_none()) {
        vertices::read(origin, &text, graph).map(|path| vec![path])
    } else {
        free_text(origin, &text, given)
    };
    paths.map_err(|error| error.at(origin))
}

fn free_text(origin: &str, text: &str, given: Given<'_>) -> Result<Vec<Written>> {
    let read = |text: &str| scan::scan(origin, text).and_then(|sheet| parts::read(&sheet, given));
    let are_tours = |paths: &[Written]| paths.iter().all(Written::is_tour);
    let with_holes = || {
        let paths = holes::respelt(text).and_then(|text| read(&text).ok());
        paths.filter(|paths| paths.iter().all(|path| path.is_grid && path.misnumbered.is_none()))
    };
    let is_shape = given.graph.is_some_and(|graph| graph.whole_board().is_none());
    if let Some(paths) = is_shape.then(with_holes).flatten() {
        return Ok(paths);
    }
    match read(text) {
        Ok(paths) if are_tours(&paths) => Ok(paths),
        Ok(paths) => Ok(with_holes().filter(|paths| are_tours(paths)).unwrap_or(paths)),
        Err(error) => with_holes().ok_or(error),
    }
}
