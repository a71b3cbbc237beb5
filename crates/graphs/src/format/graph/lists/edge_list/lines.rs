//! The lines of a list of edges that hold its heading and its edges, and nothing else.

use knightlab_base::{Error, Result};

use super::{EXPECTED, MARKS, heading};
use crate::format::graph::GraphFile;
use crate::format::graph::lists::fields::{self, LineField, Separator};

/// How many lines of titles may stand above a heading.
const MOST_TITLES: usize = 10;

/// One line, without its comment.
#[derive(Clone, Copy)]
pub(super) struct EdgeLine<'a> {
    /// The line's number in the file, from 1.
    pub number: usize,
    pub text: &'a str,
}

impl EdgeLine<'_> {
    /// Whether it has an arrow that points one way, and so is an edge of a directed graph.
    pub fn has_arrow(self) -> bool {
        let has_one_way = self.text.matches("->").count() > self.text.matches("<->").count();
        has_one_way || self.text.contains('→')
    }
}

/// A file's lines, without its comments, titles and attributes. There is at least one.
#[derive(Clone, Copy)]
pub(super) struct EdgeLines<'a> {
    file: GraphFile<'a>,
    /// How many lines of titles stand above the heading.
    titles: usize,
    /// Whether every line stands in brackets, as in `(1, 2)`.
    are_bracketed: bool,
}

impl<'a> EdgeLines<'a> {
    pub fn of(file: GraphFile<'a>) -> Result<EdgeLines<'a>> {
        let all = EdgeLines { file, titles: 0, are_bracketed: false };
        if all.uncommented().next().is_none() {
            return Err(Error::new("the file holds no edge").fix(EXPECTED));
        }
        Ok(EdgeLines { file, titles: all.count_titles(), are_bracketed: all.are_bracketed_edges() })
    }

    /// Whether every line is one edge in brackets.
    fn are_bracketed_edges(self) -> bool {
        let is_only_line = self.uncommented().nth(1).is_none();
        self.uncommented().all(|line| {
            let Some(inside) = fields::inside_brackets(line.text) else { return false };
            // One line of brackets within brackets is a whole list of edges.
            let is_list = is_only_line && inside.starts_with(fields::is_opening_bracket);
            let is_dictionary = fields::without_attributes(inside).contains(':');
            !is_list && !is_dictionary
        })
    }

    fn uncommented(self) -> impl Iterator<Item = EdgeLine<'a>> {
        // A tab at the start is kept, since it ends an empty cell.
        let lines = (1..).zip(self.file.text.lines()).filter(|(_, text)| !fields::is_comment(text));
        lines
            .map(|(number, text)| EdgeLine { number, text: fields::without_comment(text) })
            .filter(|line| !line.text.is_empty())
    }

    /// The number of lines of one cell that stand above a heading such as `source,target`.
    fn count_titles(self) -> usize {
        let top: Vec<_> = self.uncommented().take(MOST_TITLES + 1).collect();
        for separator in MARKS {
            let Some(index) = top.iter().position(|line| separator.cuts(line.text)) else {
                continue;
            };
            if separator.split(top[index].text).is_ok_and(|row| heading::names_the_ends(&row)) {
                return index;
            }
        }
        0
    }

    pub fn iter(self) -> impl Iterator<Item = EdgeLine<'a>> {
        self.uncommented().skip(self.titles).map(move |line| {
            let mut text = line.text;
            if self.are_bracketed {
                text = fields::inside_brackets(text).unwrap_or(text);
            }
            EdgeLine { text: fields::without_attributes(text), ..line }
        })
    }

    pub fn first(self) -> EdgeLine<'a> {
        self.iter().next().expect("a file without lines is refused")
    }

    /// A line's fields, without the empty ones at its end.
    pub fn row(self, line: EdgeLine<'a>, separator: Separator) -> Result<Vec<LineField<'a>>> {
        let mut row = separator.split(line.text).map_err(|error| self.locate(line, error))?;
        while row.last().is_some_and(LineField::is_empty) {
            row.pop();
        }
        if self.are_bracketed {
            row = row.into_iter().map(fields::without_single_quotes).collect();
        }
        Ok(row)
    }

    /// Gives an error the place of a line.
    pub fn locate(self, line: EdgeLine<'_>, error: Error) -> Error {
        error.at(self.file.place(line.number))
    }
}
