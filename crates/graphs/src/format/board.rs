//! Boards that are given as files: drawn shapes, and graphs.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::Arc;

use knightlab_base::{Error, Result, files, text};

pub use super::graph::NamedEdges;
use super::graph::{self, Accounts, ENDINGS, FileFormat, GraphFile};
use crate::board::{Board, Graph, Meaning, Square, drawing};

/// The largest file of a shape or a graph, once it is unpacked.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file that was read.
pub struct BoardFile {
    /// The path as the user wrote it.
    pub path: String,
    pub text: Arc<str>,
}

/// Given the path and the text of a file that was refused, gives its edges, or else `None`.
type SecondReader<'a> = Box<dyn for<'t> Fn(&str, &'t str) -> Option<NamedEdges<'t>> + 'a>;

/// Finds the files that boards are given as. It reads each only once, and remembers them all.
pub struct BoardFiles<'a> {
    /// Gives the text of a path as the user wrote it.
    find: &'a dyn Fn(&str) -> Result<String>,
    /// The files so far, in the order of their first use.
    read: RefCell<Vec<BoardFile>>,
    accounts: RefCell<Accounts>,
    /// Whether a spelling that may be a square or another vertex's name is always the square.
    prefers_squares: bool,
    /// Whether such a spelling has been taken for the name.
    has_preferred_a_name: Cell<bool>,
    second_reader: SecondReader<'a>,
}

/// Reads paths as the command line gives them, from the current folder.
impl Default for BoardFiles<'_> {
    fn default() -> Self {
        BoardFiles::new(&|path| files::read_text(Path::new(path), MAX_FILE_BYTES))
    }
}

/// The ending of a file's name that gives its format: `col` for both `a.col` and `a.col.gz`.
pub fn ending(path: &str) -> &str {
    let Some((stem, last)) = path.rsplit_once('.') else { return "" };
    match stem.rsplit_once('.') {
        Some((_, unpacked)) if last.eq_ignore_ascii_case("gz") => unpacked,
        _ => last,
    }
}

/// Whether a file holds a drawn shape, and not a graph.
fn is_shape(path: &str, text: &str) -> bool {
    ending(path).eq_ignore_ascii_case("txt") && drawing::is_drawing(text)
}

/// The path in a spelling such as `cubic.g6#2`, and the number of the graph if it has one.
fn path_and_number(spelling: &str) -> (&str, Option<usize>) {
    if let Some((path, number)) = spelling.rsplit_once('#')
        && let Ok(number) = number.parse()
    {
        return (path, Some(number));
    }
    (spelling, None)
}

/// The format that a path's ending stands for, or `None` if it has no ending, and so does not name
/// a file.
fn format_of(path: &str) -> Result<Option<FileFormat>> {
    let ending = ending(path);
    if let Some(&(_, format)) = ENDINGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(ending))
    {
        return Ok(Some(format));
    }
    // The dots in `5..9` and `factor 1.5` begin no ending.
    if !ending.starts_with(char::is_alphabetic) {
        return Ok(None);
    }
    let endings = ENDINGS.map(|(known, _)| format!(".{known}")).join(", ");
    Err(Error::new(format!("the format of {} is unknown", text::excerpt(path)))
        .fix(format!("end the file's name with one of {endings}; .gz may follow")))
}

impl<'a> BoardFiles<'a> {
    /// Reads files through `find`, which gives the text of a path as the user wrote it.
    pub fn new(find: &'a dyn Fn(&str) -> Result<String>) -> BoardFiles<'a> {
        BoardFiles {
            find,
            read: RefCell::default(),
            accounts: RefCell::default(),
            prefers_squares: false,
            has_preferred_a_name: Cell::new(false),
            second_reader: Box::new(|_, _| None),
        }
    }

    /// Offers each file of a graph that is refused to `reader`, with its path and its text. The
    /// refusal stands if that gives `None`.
    #[must_use]
    pub fn with_second_reader(
        self,
        reader: impl for<'t> Fn(&str, &'t str) -> Option<NamedEdges<'t>> + 'a,
    ) -> BoardFiles<'a> {
        BoardFiles { second_reader: Box::new(reader), ..self }
    }

    /// Sets whether a spelling such as `b1` always means that square, whatever the files call their
    /// vertices.
    #[must_use]
    pub fn preferring_squares(self, prefers_squares: bool) -> BoardFiles<'a> {
        BoardFiles { prefers_squares, ..self }
    }

    /// Whether a spelling such as `b1` was taken for a name, although it spells another square.
    pub fn has_preferred_a_name(&self) -> bool {
        self.has_preferred_a_name.get()
    }

    /// The square of a graph that a spelling in an experiment means.
    pub fn square(&self, graph: &Graph, spelling: &str) -> Result<Square> {
        match graph.meaning(spelling)? {
            Meaning::Clash(clash) if self.prefers_squares => Ok(clash.square),
            Meaning::Clash(clash) => {
                self.has_preferred_a_name.set(true);
                clash.settle(graph, spelling)
            }
            // One list of starts may serve boards and graphs together.
            Meaning::Notation(square)
                if self.prefers_squares || !graph.has_names_like_squares() =>
            {
                Ok(square)
            }
            Meaning::Notation(_) | Meaning::Plain(_) => graph.read_square(spelling),
        }
    }

    /// A few lines that say how the files of graphs were read, so that a misreading is seen.
    pub fn accounts(&self) -> Vec<String> {
        self.accounts.borrow().lines()
    }

    /// The files that were read, in the order of their first use.
    pub fn into_files(self) -> Vec<BoardFile> {
        self.read.into_inner()
    }

    /// The graphs of a spelling such as `cross.txt` or `cubic.g6#2`, if it names a file. On a
    /// shape, the piece is the knight.
    pub fn graphs(&self, spelling: &str) -> Result<Option<Vec<Graph>>> {
        let spelling = spelling.trim();
        let (path, number) = path_and_number(spelling);
        let Some(format) = format_of(path)? else { return Ok(None) };
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let text = self.text(path)?;
        let at_path = |error: Error| error.at(path);

        if is_shape(path, &text) {
            graph::require_number(number, 1).map_err(at_path)?;
            let shape = Graph::of_drawing(&name, &text).map_err(at_path)?;
            return Ok(Some(vec![shape]));
        }

        let file = GraphFile { origin: path, name: &name, text: &text };
        let read_again = |refusal: Error| {
            let edges = (self.second_reader)(path, &text).ok_or(refusal)?;
            graph::require_number(number, 1)?;
            edges.into_graph(&name)
        };
        let contents = file.read(format, number).or_else(read_again).map_err(at_path)?;
        self.accounts.borrow_mut().add(spelling, &contents);
        Ok(Some(contents.graphs))
    }

    /// The one board or graph that a spelling names.
    pub fn graph(&self, spelling: &str) -> Result<Graph> {
        let Some(mut graphs) = self.graphs(spelling)? else {
            return spelling.parse::<Board>().map(Graph::from);
        };
        match graphs.len() {
            1 => Ok(graphs.remove(0)),
            count => {
                let file = text::excerpt(spelling);
                let count = text::grouped(count);
                Err(Error::new(format!("{file} holds {count} graphs, where one is needed"))
                    .fix(format!("choose one, as in {file}#1")))
            }
        }
    }

    /// The text of a file, which is read only the first time.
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
