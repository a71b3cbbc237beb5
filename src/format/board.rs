//! Boards that are given as files: drawn shapes, and graphs.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::graph::{GraphFile, READERS, ReadGraphs};
use crate::board::{Board, Graph};
use crate::error::{Error, Result};
use crate::{files, text};

/// The largest file of a shape or a graph.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;

const SHAPE: (&str, ReadGraphs) =
    ("txt", |file, number| file.only(number, |file| Graph::of_drawing(file.name, file.text)));

/// A file that was read.
pub(crate) struct BoardFile {
    /// As the user wrote it.
    pub path: String,
    pub text: Arc<str>,
}

/// Finds the files that boards are given as. It reads each only once, and remembers them all.
pub(crate) struct BoardFiles<'a> {
    /// Gives the text of a path as the user wrote it.
    find: &'a dyn Fn(&str) -> Result<String>,
    read: RefCell<Vec<BoardFile>>,
}

/// For paths that are given on the command line.
impl Default for BoardFiles<'_> {
    fn default() -> Self {
        BoardFiles::new(&|path| files::read_text(Path::new(path), MAX_FILE_BYTES))
    }
}

impl<'a> BoardFiles<'a> {
    pub fn new(find: &'a dyn Fn(&str) -> Result<String>) -> BoardFiles<'a> {
        BoardFiles { find, read: RefCell::default() }
    }

    /// The files that were read, in the order of their first use.
    pub fn into_files(self) -> Vec<BoardFile> {
        self.read.into_inner()
    }

    /// The graphs of a spelling such as `cross.txt` or `cubic.g6#2`, if it names a file. On a
    /// shape, the piece is the knight.
    pub fn graphs(&self, spelling: &str) -> Result<Option<Vec<Graph>>> {
        let spelling = spelling.trim();
        let numbered =
            spelling.rsplit_once('#').and_then(|(path, at)| Some((path, at.parse().ok()?)));
        let (path, number) = numbered.map_or((spelling, None), |(path, at)| (path, Some(at)));
        let readers = [&[SHAPE][..], &READERS].concat();
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
        let Some((_, read)) = readers.iter().find(|it| it.0.eq_ignore_ascii_case(ending)) else {
            if !ending.starts_with(char::is_alphabetic) {
                return Ok(None);
            }
            let endings = Vec::from_iter(readers.iter().map(|(ending, _)| format!(".{ending}")));
            return Err(Error::new(format!("the format of {} is unknown", text::excerpt(path)))
                .fix(format!("end the file's name with one of {}", endings.join(", "))));
        };
        let (name, text) = (Path::new(path).file_name().unwrap_or_default(), self.text(path)?);
        let file = GraphFile { origin: path, name: &name.to_string_lossy(), text: &text };
        read(file, number).map(Some).map_err(|error| error.at(path))
    }

    /// The one board or graph that a spelling names.
    pub fn graph(&self, spelling: &str) -> Result<Graph> {
        let Some(mut graphs) = self.graphs(spelling)? else {
            return spelling.parse::<Board>().map(Graph::from);
        };
        match graphs.len() {
            1 => Ok(graphs.remove(0)),
            count => {
                let (file, count) = (text::excerpt(spelling), text::grouped(count));
                Err(Error::new(format!("{file} holds {count} graphs, where one is needed"))
                    .fix(format!("choose one, as in {file}#1")))
            }
        }
    }

    fn text(&self, path: &str) -> Result<Arc<str>> {
        let mut read = self.read.borrow_mut();
        if let Some(file) = read.iter().find(|file| file.path == path) {
            return Ok(file.text.clone());
        }
        let text: Arc<str> = (self.find)(path)?.into();
        read.push(BoardFile { path: path.into(), text: text.clone() });
        Ok(text)
    }
}
