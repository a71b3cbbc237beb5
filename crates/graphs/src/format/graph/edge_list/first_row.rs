//! Telling a first row that is an edge from one that only looks like it: a heading such as `u,v`,
//! or the numbers of vertices and edges.

use knightlab_base::{Error, Result};

use super::columns;
use crate::format::graph::edges::Edges;
use crate::format::graph::fields::{self, Field, Separator};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    Edge,
    Heading,
    Counts,
}

/// A file that has been read as if its first row were an edge.
pub(super) struct Evidence<'a, 'b> {
    pub first: &'b [Field<'a>],
    pub separator: Separator,
    pub edges: &'b Edges<'a>,
    pub later_rows: u64,
    /// How often the later rows name each of the first row's two vertices.
    pub mentions: [u64; 2],
}

impl Evidence<'_, '_> {
    pub fn judge(&self) -> Result<FirstRow> {
        let [first, second] = self.first else { return Ok(FirstRow::Edge) };
        if self.later_rows == 0 {
            return Ok(FirstRow::Edge);
        }
        match first.whole_number().zip(second.whole_number()) {
            Some((0, 1)) => self.judge_column_numbers(),
            Some((vertices, edges)) => self.judge_counts(vertices, edges),
            None => self.judge_words(),
        }
    }

    /// The vertices that the later rows name.
    fn later_names(&self) -> impl Iterator<Item = &str> {
        let is_only_first =
            |name: &str| (0..2).any(|end| self.mentions[end] == 0 && self.first[end].text == name);
        self.edges.names().filter(move |name| !is_only_first(name))
    }

    fn has_only_numbers_later(&self) -> bool {
        self.later_names().all(fields::is_number)
    }

    /// pandas heads columns that have no names with `0,1`.
    fn judge_column_numbers(&self) -> Result<FirstRow> {
        let is_table = self.separator != Separator::Spaces;
        match self.mentions {
            [0, 0] if !self.later_names().any(fields::is_number) => Ok(FirstRow::Heading),
            // With one more mention of 1, this is how a path from 0 begins.
            [0, of_one] if is_table && of_one >= 2 => {
                Err(doubt("the heading that pandas gives to unnamed columns"))
            }
            _ => Ok(FirstRow::Edge),
        }
    }

    fn judge_counts(&self, vertices: u64, edges: u64) -> Result<FirstRow> {
        let named = self.later_names().count() as u64;
        let highest = self.later_names().filter_map(|name| name.parse::<u64>().ok()).max();
        // Some files list each edge both ways round.
        let counts_edges = |count: u64| count == self.later_rows || count == self.later_rows / 2;
        let is_past_vertices = self.mentions[1] == 0 && edges > vertices.saturating_add(1);
        if vertices == named && counts_edges(edges) {
            let is_no_edge = self.mentions == [0, 0] || vertices == edges || is_past_vertices;
            if is_no_edge {
                return Ok(FirstRow::Counts);
            }
        }
        let may_count_vertices = vertices == named || highest.is_some_and(|it| vertices >= it);
        // The number of edges may come first. It is no vertex's name only if it is the larger.
        let may_be_reversed = vertices == self.later_rows
            && edges == named
            && vertices >= edges
            && self.mentions[0] == 0;
        let is_doubtful = edges == self.later_rows && may_count_vertices
            || vertices == named && (counts_edges(edges) || is_past_vertices)
            || may_be_reversed;
        if is_doubtful {
            Err(doubt("the numbers of vertices and edges"))
        } else {
            Ok(FirstRow::Edge)
        }
    }

    fn judge_words(&self) -> Result<FirstRow> {
        let has_only_words = !self.first.iter().any(Field::is_number);
        if has_only_words && self.has_only_numbers_later() {
            return Err(doubt("a heading"));
        }
        let no_vertex_recurs = self.edges.vertex_count() as u64 == 2 * (self.later_rows + 1);
        if self.mentions != [0, 0] || no_vertex_recurs {
            return Ok(FirstRow::Edge);
        }
        let is_like_a_vertex = self.later_names().any(|name| are_alike(name, &self.first[0].text));
        let has_digit = self.first[0].text.contains(|c: char| c.is_ascii_digit());
        if is_like_a_vertex && has_digit && self.separator == Separator::Spaces {
            // `v1 v2` above `v3 v4`, as `export` may write it.
            return Ok(FirstRow::Edge);
        }
        match (columns::may_name_the_ends(self.first), is_like_a_vertex) {
            (true, false) => Ok(FirstRow::Heading),
            (false, true) => Ok(FirstRow::Edge),
            _ => Err(doubt("a heading")),
        }
    }
}

/// Whether two names are single letters, or differ only in their digits.
fn are_alike(one: &str, other: &str) -> bool {
    let is_letter = |name: &str| name.chars().count() == 1;
    let pattern = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    is_letter(one) && is_letter(other) || pattern(one) == pattern(other)
}

fn doubt(what: &str) -> Error {
    Error::new(format!("the first line may be {what}, and not an edge")).fix(
        "if it is, put # before it; if it is an edge, put a heading above it that names the \
         columns `source` and `target`",
    )
}
