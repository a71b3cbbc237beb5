//! The lines of a list of edges that hold its heading and its edges, and nothing else.

use knightlab_base::{Error, Result};

use super::{EXPECTED, MARKS, columns};
use crate::format::graph::GraphFile;
use crate::format::graph::fields::{self, Field, Separator};

/// How many lines of titles may stand above a heading.
const MOST_TITLES: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn has_arrow(self) -> bool {
        let has_one_way = self.text.matches("->").count() > self.text.matches("<->").count();
        has_one_way || self.text.contains('→')
    }
}

/// A file's lines, without its comments, titles and attributes. There is at least one.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    file: GraphFile<'a>,
    titles: usize,
    /// Whether each stands in brackets, as in `(1, 2)`.
    are_bracketed: bool,
}

impl<'a> Lines<'a> {
    pub fn of(file: GraphFile<'a>) -> Result<Lines<'a>> {
        let plain = Lines { file, titles: 0, are_bracketed: false };
        let count = plain.uncommented().take(2).count();
        if count == 0 {
            return Err(Error::new("the file holds no edge").fix(EXPECTED));
        }
        let is_edge = |inside: &str| {
            // One line of brackets within brackets is a whole list of edges.
            let is_list = count == 1 && inside.starts_with(fields::is_opening_bracket);
            let is_dictionary = fields::without_attributes(inside).contains(':');
            !is_list && !is_dictionary
        };
        let are_bracketed =
            plain.uncommented().all(|line| fields::inside_brackets(line.text).is_some_and(is_edge));
        Ok(Lines { file, titles: plain.count_titles(), are_bracketed })
    }

    fn uncommented(self) -> impl Iterator<Item = Line<'a>> {
        // A tab at the start is kept, since it ends an empty cell.
        let lines = (1..).zip(self.file.text.lines()).filter(|(_, text)| !fields::is_comment(text));
        lines
            .map(|(number, text)| Line { number, text: fields::without_comment(text) })
            .filter(|line| !line.text.is_empty())
    }

    /// The lines of one cell that stand above a heading such as `source,target`.
    fn count_titles(self) -> usize {
        let top: Vec<_> = self.uncommented().take(MOST_TITLES + 1).collect();
        for separator in MARKS {
            let Some(place) = top.iter().position(|line| separator.cuts(line.text)) else {
                continue;
            };
            if separator.split(top[place].text).is_ok_and(|row| columns::names_the_ends(&row)) {
                return place;
            }
        }
        0
    }

    pub fn iter(self) -> impl Iterator<Item = Line<'a>> {
        self.uncommented().skip(self.titles).map(move |line| {
            let inside = self.are_bracketed.then(|| fields::inside_brackets(line.text)).flatten();
            Line { text: fields::without_attributes(inside.unwrap_or(line.text)), ..line }
        })
    }

    pub fn first(self) -> Line<'a> {
        self.iter().next().expect("a file without lines is refused")
    }

    /// A line's fields, without the empty ones at its end.
    pub fn row(self, line: Line<'a>, separator: Separator) -> Result<Vec<Field<'a>>> {
        let mut row = separator.split(line.text).map_err(|error| self.locate(line, error))?;
        while row.pop_if(|field| field.is_empty()).is_some() {}
        if self.are_bracketed {
            row = row.into_iter().map(fields::without_single_quotes).collect();
        }
        Ok(row)
    }

    pub fn locate(self, line: Line<'_>, error: Error) -> Error {
        error.at(self.file.place(line.number))
    }
}
