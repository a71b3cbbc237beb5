//! Which of a graph's squares a user means: by coordinates, by a word, or by a vertex's name.

use knightlab_base::{Error, Result, text};

use super::{Graph, GraphKind};
use crate::board::Square;

/// A misspelt name is compared with at most this many names, to keep the suggestion quick.
const MOST_COMPARED: usize = 10_000;

/// What a spelling can mean.
pub(crate) enum Meaning {
    /// One square, beyond doubt.
    Plain(Square),
    /// Chess notation, such as `b1` for vertex 2, where no vertex has that name.
    Notation(Square),
    Clash(Clash),
}

/// A spelling of one square that is also the name of another vertex.
#[derive(Clone, Copy)]
pub(crate) struct Clash {
    /// The square that it spells.
    pub square: Square,
    /// The vertex that it names.
    named: Square,
}

fn is_chess_notation(spelling: &str) -> bool {
    !spelling.contains(',') && spelling.parse::<Square>().is_ok()
}

impl Clash {
    /// Chooses between the two meanings. Chess notation gives way to a name, since `v1` and `n1`
    /// are common names, and a graph has no columns. `2,1` and `corner` are meant for graphs too,
    /// so there the user must choose.
    pub fn settle(self, graph: &Graph, spelling: &str) -> Result<Square> {
        let spelling = spelling.trim();
        if is_chess_notation(spelling) {
            return Ok(self.named);
        }
        let shown = text::excerpt(spelling);
        let number = self.square.x;
        Err(Error::new(format!(
            "`{shown}` is both vertex number {number} of {graph} and the name of its vertex number {}",
            self.named.x
        ))
        .fix(format!("write `name:{shown}` or `number:{number}`")))
    }
}

impl Graph {
    /// The square that some text means, as the program's `--start` reads it.
    ///
    /// On a board that is `x,y`, `x,y,z`, chess notation such as `b3`, `corner`, `far-corner` or `centre`. On a
    /// graph without a board it is a vertex's name in its file, or its number from 1 if it has no
    /// name. There `name:` or `number:` may be put first, to say which is meant.
    ///
    /// # Errors
    /// If the graph has no such square, or the text could mean two.
    pub fn read_square(&self, spelling: &str) -> Result<Square> {
        match self.meaning(spelling)? {
            Meaning::Plain(square) => Ok(square),
            Meaning::Notation(_) => Err(self.no_such_name(spelling)),
            Meaning::Clash(clash) => clash.settle(self, spelling),
        }
    }

    /// Whether some vertex has a name such as `v1`, so that any like it is surely meant as a name.
    pub(crate) fn has_names_like_squares(&self) -> bool {
        self.vertex_names().iter().any(|name| is_chess_notation(name))
    }

    /// What coordinates, `corner` or `centre` mean; for a file's graph, also a vertex's name, or
    /// `name:` or `number:` and one of those.
    pub(crate) fn meaning(&self, spelling: &str) -> Result<Meaning> {
        let word = text::fold(spelling);
        let square = match word.as_str() {
            "corner" => Ok(self.corner()),
            "far-corner" => Ok(self.far_corner()),
            "centre" => self.centre(),
            _ => spelling.parse().and_then(|square| self.require(square)),
        };
        if self.piece().is_some() {
            return square.map(Meaning::Plain);
        }

        if let Some(name) = spelling.trim_start().strip_prefix("name:") {
            let named = self.vertex_named(name).ok_or_else(|| self.no_such_name(name))?;
            return Ok(Meaning::Plain(named));
        }
        if let Some(number) = spelling.trim_start().strip_prefix("number:") {
            return self.vertex_numbered(number).map(Meaning::Plain);
        }

        match (square, self.vertex_named(spelling)) {
            (Ok(square), Some(named)) if square != named => {
                Ok(Meaning::Clash(Clash { square, named }))
            }
            (_, Some(named)) => Ok(Meaning::Plain(named)),
            (Ok(square), None) if is_chess_notation(spelling) => Ok(Meaning::Notation(square)),
            (Ok(square), None) => Ok(Meaning::Plain(square)),
            (Err(error), None) if word == "centre" => Err(error),
            (Err(_), None) => Err(self.no_such_name(spelling)),
        }
    }

    /// The vertex with this name. Vertices that have no names go by their numbers.
    fn vertex_named(&self, name: &str) -> Option<Square> {
        let GraphKind::File(vertices) = &self.0.kind else { return None };
        let names = &vertices.names;
        if names.is_empty() {
            return self.vertex_numbered(name).ok();
        }
        let sorted = vertices.by_name.get_or_init(|| {
            let mut sorted: Vec<u32> = (0..names.len() as u32).collect();
            sorted.sort_unstable_by_key(|&vertex| &names[vertex as usize]);
            sorted
        });
        let find = |name: &str| {
            sorted.binary_search_by_key(&name, |&vertex| names[vertex as usize].as_str()).ok()
        };
        let position = find(name).or_else(|| find(name.trim()))?;
        Some(self.square(sorted[position] as usize))
    }

    /// The vertex with this number, counted from 1.
    fn vertex_numbered(&self, number: &str) -> Result<Square> {
        let number = number.trim();
        if let Ok(x) = number.parse()
            && self.contains(Square::new(x, 1))
        {
            return Ok(Square::new(x, 1));
        }
        Err(Error::new(format!("{self} has no vertex number `{}`", text::excerpt(number)))
            .fix(format!("its vertices are numbered from 1 to {}", self.square_count())))
    }

    fn no_such_name(&self, name: &str) -> Error {
        let names = self.vertex_names();
        let compared = &names[..names.len().min(MOST_COMPARED)];
        let count = self.square_count();
        let fix = if let Some(near) = text::nearest(name, compared) {
            format!("did you mean `{}`?", text::excerpt(near))
        } else if let Some(first) = names.first() {
            let first = text::excerpt(first);
            format!(
                "give its name in the file, such as `{first}`, or `number:1` to `number:{count}`"
            )
        } else {
            format!("its vertices are numbered from 1 to {count}")
        };
        Error::new(format!("{self} has no vertex `{}`", text::excerpt(name.trim()))).fix(fix)
    }
}
