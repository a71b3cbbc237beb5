//! Which of a graph's squares a user means: by coordinates, by a word, or by a vertex's name.

use knightlab_base::{Error, Result, text};

use super::{Form, Graph};
use crate::board::Square;

/// A misspelt name is compared with at most so many.
const MOST_COMPARED: usize = 10_000;

/// What a spelling can mean.
pub enum Meaning {
    Plain(Square),
    /// Chess notation, such as `b1` for vertex 2, where no vertex has that name.
    Notation(Square),
    Clash(Clash),
}

/// A spelling of one square that is also the name of another vertex.
#[derive(Clone, Copy)]
pub struct Clash {
    pub square: Square,
    named: Square,
}

fn is_chess_notation(spelling: &str) -> bool {
    !spelling.contains(',') && spelling.parse::<Square>().is_ok()
}

impl Clash {
    /// Chess notation gives way to a name, since `v1` and `n1` are usual names, and a graph has no
    /// columns. `2,1` and `corner` are meant for graphs too, so the user must choose.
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
    /// One of its squares as the user spells it.
    pub fn read_square(&self, spelling: &str) -> Result<Square> {
        match self.meaning(spelling)? {
            Meaning::Plain(square) => Ok(square),
            Meaning::Notation(_) => Err(self.no_such_name(spelling)),
            Meaning::Clash(clash) => clash.settle(self, spelling),
        }
    }

    /// Whether some vertex has a name such as `v1`, so that any like it is surely meant as a name.
    pub fn has_names_like_squares(&self) -> bool {
        self.vertex_names().iter().any(|name| is_chess_notation(name))
    }

    /// What coordinates, `corner` or `centre` mean; for a file's graph, also a vertex's name, or
    /// `name:` or `number:` and one of those.
    pub fn meaning(&self, spelling: &str) -> Result<Meaning> {
        let square = match text::fold(spelling).as_str() {
            "corner" => Ok(self.corner()),
            "centre" => self.centre(),
            _ => spelling.parse().and_then(|square| self.require(square)),
        };
        if self.piece().is_some() {
            return square.map(Meaning::Plain);
        }
        if let Some(name) = spelling.trim_start().strip_prefix("name:") {
            let named = self.vertex_named(name).ok_or_else(|| self.no_such_name(name));
            return named.map(Meaning::Plain);
        } else if let Some(number) = spelling.trim_start().strip_prefix("number:") {
            return self.vertex_numbered(number).map(Meaning::Plain);
        }
        match (square, self.vertex_named(spelling)) {
            (Ok(square), Some(named)) if square != named => {
                Ok(Meaning::Clash(Clash { square, named }))
            }
            (_, Some(named)) => Ok(Meaning::Plain(named)),
            (Ok(square), None) if is_chess_notation(spelling) => Ok(Meaning::Notation(square)),
            (Ok(square), None) => Ok(Meaning::Plain(square)),
            (Err(error), None) if text::fold(spelling) == "centre" => Err(error),
            (Err(_), None) => Err(self.no_such_name(spelling)),
        }
    }

    fn vertex_named(&self, name: &str) -> Option<Square> {
        let Form::File(vertices) = &self.0.form else { return None };
        let names = &vertices.names;
        if names.is_empty() {
            return self.vertex_numbered(name).ok();
        }
        let sorted = vertices.by_name.get_or_init(|| {
            let mut sorted = Vec::from_iter(0..names.len() as u32);
            sorted.sort_unstable_by_key(|&vertex| &names[vertex as usize]);
            sorted
        });
        let find = |name: &str| {
            sorted.binary_search_by_key(&name, |&vertex| names[vertex as usize].as_str()).ok()
        };
        let place = find(name).or_else(|| find(name.trim()))?;
        Some(self.square(sorted[place] as usize))
    }

    fn vertex_numbered(&self, number: &str) -> Result<Square> {
        let square = number.trim().parse().ok().map(|number| Square::new(number, 1));
        square.filter(|&square| self.contains(square)).ok_or_else(|| {
            Error::new(format!("{self} has no vertex number `{}`", text::excerpt(number.trim())))
                .fix(format!("its vertices are numbered from 1 to {}", self.square_count()))
        })
    }

    fn no_such_name(&self, name: &str) -> Error {
        let error = Error::new(format!("{self} has no vertex `{}`", text::excerpt(name.trim())));
        let names = self.vertex_names();
        let count = self.square_count();
        match (text::nearest(name, &names[..names.len().min(MOST_COMPARED)]), names.first()) {
            (Some(near), _) => error.fix(format!("did you mean `{}`?", text::excerpt(near))),
            (None, Some(first)) => error.fix(format!(
                "give its name in the file, such as `{}`, or `number:1` to `number:{count}`",
                text::excerpt(first)
            )),
            (None, None) => error.fix(format!("its vertices are numbered from 1 to {count}")),
        }
    }
}
