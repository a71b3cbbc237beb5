//! What is walked on: a piece on a board, perhaps with holes, or the vertices and edges of a file.

mod moves;
mod spelling;
mod squares;

use std::fmt;
use std::sync::{Arc, OnceLock};

use knightlab_base::random::SplitMix;
use knightlab_base::{Error, Result, text};
use sha2::{Digest, Sha256};
pub(crate) use spelling::Meaning;

use super::holes::Holes;
use super::structure::Structure;
use super::{Adjacency, Board, Piece, Square};

/// The most squares and holes of anything but a knight's whole board.
const MAX_SQUARES: usize = 100_000_000;

/// Squares, and the moves between them. It is cheap to clone.
///
/// The squares lie in a [frame](Graph::frame), which gives them coordinates and indices. Vertex `k`
/// of a file is the square `k,1`. It displays for messages: `8x8`, `cross.txt (zebra)`.
#[derive(Clone)]
pub struct Graph(Arc<Parts>);

struct Parts {
    frame: Board,
    /// What the user calls the board, unless that is the frame's spelling.
    name: Option<Arc<str>>,
    form: Form,
    /// A checksum of the holes or the edges, if it has either.
    content: Option<u128>,
    structure: OnceLock<Box<Structure>>,
}

#[derive(Clone)]
enum Form {
    Board { piece: Piece, holes: Option<Arc<Holes>> },
    File(Arc<Vertices>),
}

struct Vertices {
    adjacency: Adjacency,
    highest_degree: usize,
    /// Empty if they go by their numbers.
    names: Vec<String>,
    /// The vertices in the order of their names, once a name has been looked up.
    by_name: OnceLock<Vec<u32>>,
}

/// The knight on a whole board.
impl From<Board> for Graph {
    fn from(board: Board) -> Graph {
        Graph::of_piece(board, Piece::knight())
    }
}

impl From<&Graph> for Graph {
    fn from(graph: &Graph) -> Graph {
        graph.clone()
    }
}

/// Making a graph.
impl Graph {
    fn new(frame: Board, name: Option<Arc<str>>, form: Form, content: Option<u128>) -> Graph {
        Graph(Arc::new(Parts { frame, name, form, content, structure: OnceLock::new() }))
    }

    /// A piece on a whole board, of whatever size.
    pub fn of_piece(board: Board, piece: &Piece) -> Graph {
        Graph::new(board, None, Form::Board { piece: piece.clone(), holes: None }, None)
    }

    /// The graph of a file. `names` has one for each vertex, or none if they go by their numbers.
    pub fn of_vertices(name: &str, adjacency: Adjacency, names: Vec<String>) -> Result<Graph> {
        if adjacency.vertex_count() == 0 {
            return Err(Error::new("this graph has no vertex").fix("give it at least one"));
        }
        let frame = Board::rectangle(adjacency.vertex_count() as u32, 1)?;
        let content = checksum(adjacency.edges().flatten());
        let highest_degree = adjacency.highest_degree();
        let vertices = Vertices { adjacency, highest_degree, names, by_name: OnceLock::new() };
        Ok(Graph::new(frame, Some(name.into()), Form::File(Arc::new(vertices)), Some(content)))
    }

    /// The knight on a shape that is drawn with `#` for a square and `.` for a hole.
    pub fn of_drawing(name: &str, drawing: &str) -> Result<Graph> {
        let (frame, is_hole) = super::drawing::read(drawing)?;
        Graph::with_holes(frame, name, Piece::knight(), is_hole)
    }

    fn with_holes(frame: Board, name: &str, piece: &Piece, is_hole: Vec<bool>) -> Result<Graph> {
        let holes = Holes::new(is_hole)?.map(Arc::new);
        let content = holes.as_ref().map(|holes| checksum(holes.indices().map(|at| at as u32)));
        Ok(Graph::new(
            frame,
            Some(name.into()),
            Form::Board { piece: piece.clone(), holes },
            content,
        ))
    }

    /// The same board less some of its squares, under a name that says so.
    pub fn without(&self, squares: &[Square]) -> Result<Graph> {
        const MOST_NAMED: usize = 4;
        if squares.is_empty() {
            return Ok(self.clone());
        }
        let piece = self.require_geometry("removing squares")?;
        require_modest(self.frame())?;
        let mut is_hole: Vec<_> = self.frame().squares().map(|at| !self.contains(at)).collect();
        let mut removed = Vec::new();
        for &square in squares {
            if !std::mem::replace(&mut is_hole[self.index(self.require(square)?)], true) {
                removed.push(square);
            }
        }
        let removed = match removed.len() {
            ..=MOST_NAMED => {
                removed.iter().map(|&at| self.name(at)).collect::<Vec<_>>().join(" and ")
            }
            count => text::counted(count as u64, "square"),
        };
        let name = format!("{} less {removed}", self.board_name());
        Graph::with_holes(self.frame(), &name, piece, is_hole)
    }

    /// Another piece on the same board. A file's graph stays as it is.
    pub fn with_piece(&self, piece: &Piece) -> Result<Graph> {
        let Parts { frame, name, form, content, .. } = &*self.0;
        match form {
            Form::Board { piece: own, holes } if own != piece => {
                require_modest(*frame)?;
                let form = Form::Board { piece: piece.clone(), holes: holes.clone() };
                Ok(Graph::new(*frame, name.clone(), form, *content))
            }
            Form::Board { .. } | Form::File(_) => Ok(self.clone()),
        }
    }

    #[must_use]
    pub fn named(&self, name: &str) -> Graph {
        Graph::new(self.frame(), Some(name.into()), self.0.form.clone(), self.0.content)
    }
}

/// What sort of graph it is.
impl Graph {
    /// The board, if this is the knight on the whole of one. Every theorem about the knight, and
    /// every method that is made for it, must be reached through this.
    #[inline]
    pub fn knight_board(&self) -> Option<Board> {
        self.whole_board().filter(|_| self.piece().is_some_and(Piece::is_knight))
    }

    /// The board, or an error saying that `purpose` ("symmetry") is for the knight's rectangles.
    pub fn require_knight_rectangle(&self, purpose: &str) -> Result<Board> {
        let other = || {
            Error::new(format!(
                "{purpose} is worked out only for the knight on a whole rectangle, not for {self}"
            ))
            .fix("leave it out")
        };
        self.knight_board().ok_or_else(other)?.require_rectangle(purpose)
    }

    /// The board, if it has no holes and is not a file's graph.
    #[inline]
    pub fn whole_board(&self) -> Option<Board> {
        self.0.content.is_none().then_some(self.0.frame)
    }

    /// The board with its holes filled in. For a file's graph, it is one row.
    #[inline]
    pub fn frame(&self) -> Board {
        self.0.frame
    }

    /// A file's graph has none.
    #[inline]
    pub fn piece(&self) -> Option<&Piece> {
        match &self.0.form {
            Form::Board { piece, .. } => Some(piece),
            Form::File(_) => None,
        }
    }

    /// The edges, if they are a file's.
    pub fn listed_edges(&self) -> Option<&Adjacency> {
        match &self.0.form {
            Form::Board { .. } => None,
            Form::File(vertices) => Some(&vertices.adjacency),
        }
    }

    /// Whether it lies on a rectangle, perhaps with holes, whose edges are not joined.
    pub fn is_flat(&self) -> bool {
        self.piece().is_some() && self.frame().is_rectangle()
    }

    /// Its piece, or an error saying that `purpose` ("a picture") needs a board.
    pub fn require_geometry(&self, purpose: &str) -> Result<&Piece> {
        self.piece().ok_or_else(|| {
            Error::new(format!("{purpose} needs a board, and the graph {self} has no coordinates"))
                .fix("leave it out for this graph")
        })
    }

    /// What the user calls the board, unless it goes by its size.
    pub fn own_name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// What the column `board` says.
    pub fn board_name(&self) -> String {
        self.own_name().map_or_else(|| self.frame().to_string(), String::from)
    }

    /// All that determines its squares and moves, for the keys of units. It leaves names out.
    pub fn key(&self) -> String {
        let mut key = self.frame().to_string();
        key.extend(self.0.content.map(|content| format!("/{content:032x}")));
        match self.piece() {
            Some(piece) if piece.is_knight() => {}
            Some(piece) => key.extend(piece.leaps().iter().map(|[a, b]| format!("/{a},{b}"))),
            None => key += "/graph",
        }
        // Journals of format 1 may count a knight's move there and back as a closed tour. This
        // keeps those records out of use, and no others.
        let is_one_move =
            |board: Board| board.square_count() == 2 && self.degree(self.corner()) > 0;
        if self.knight_board().is_some_and(is_one_move) {
            key += "/unclosed";
        }
        key
    }

    /// Whether both have the same frame, and the same holes or edges. Their pieces may differ.
    pub fn has_squares_of(&self, other: &Graph) -> bool {
        (self.frame(), self.0.content) == (other.frame(), other.0.content)
    }

    /// The generator of all that is random on it. Users rely on this never changing.
    pub fn random(&self, seed: u64) -> SplitMix {
        let content = self.0.content.map(|content| content as u64);
        let other_piece = self.piece().filter(|piece| !piece.is_knight());
        let leaps = other_piece.map_or(&[][..], |piece| piece.leaps().as_flattened());
        let words = content.into_iter().chain(leaps.iter().map(|&distance| distance.into()));
        words.fold(self.frame().random(seed), SplitMix::absorb)
    }

    /// It is worked out when first asked for.
    pub(super) fn structure(&self) -> &Structure {
        self.0.structure.get_or_init(|| Box::new(Structure::of(self)))
    }
}

/// Refuses a board that only the knight's own methods could cope with.
pub(super) fn require_modest(frame: Board) -> Result<()> {
    if frame.square_count() <= MAX_SQUARES {
        return Ok(());
    }
    let limit = text::grouped(MAX_SQUARES);
    Err(Error::new(format!("with holes or another piece, a board has at most {limit} squares"))
        .fix(format!("use a smaller board than {frame}")))
}

fn checksum(words: impl Iterator<Item = u32>) -> u128 {
    let mut hash = Sha256::new();
    for word in words {
        hash.update(word.to_le_bytes());
    }
    u128::from_be_bytes(*hash.finalize().first_chunk().expect("SHA-256 has 32 bytes"))
}

/// Graphs are equal if they have the same squares and moves, whatever their names.
impl PartialEq for Graph {
    fn eq(&self, other: &Graph) -> bool {
        self.has_squares_of(other) && self.piece() == other.piece()
    }
}

impl Eq for Graph {}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::excerpt(&self.board_name()))?;
        match self.piece().filter(|piece| !piece.is_knight()) {
            Some(piece) => write!(f, " ({piece})"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
