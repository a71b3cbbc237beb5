//! Telling a first row that is an edge from one that only looks like it: a heading such as `u,v`,
//! or the numbers of vertices and edges.

use knightlab_base::{Error, Result};

use super::heading;
use crate::format::graph::collector::EdgeCollector;
use crate::format::graph::lists::fields::{self, LineField, Separator};

/// What the first row of a list of edges is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    Edge,
    Heading,
    /// The numbers of vertices and edges.
    Counts,
}

/// A file that has been read as if its first row were an edge.
pub(super) struct Evidence<'a, 'b> {
    pub first: &'b [LineField<'a>],
    pub separator: Separator,
    pub edges: &'b EdgeCollector<'a>,
    /// The number of rows after the first.
    pub later_rows: u64,
    /// How often the later rows name each of the first row's two vertices.
    pub mentions: [u64; 2],
}

impl Evidence<'_, '_> {
    /// What the first row is, or an error if that is in doubt.
    pub fn judge(&self) -> Result<FirstRow> {
        let [first, second] = self.first else { return Ok(FirstRow::Edge) };
        if self.later_rows == 0 {
            return Ok(FirstRow::Edge);
        }
        match (first.whole_number(), second.whole_number()) {
            (Some(0), Some(1)) => self.judge_column_numbers(),
            (Some(vertices), Some(edges)) => self.judge_counts(vertices, edges),
            _ => self.judge_words(),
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

    /// Judges a first row of `0,1`, which is how pandas heads columns that have no names.
    fn judge_column_numbers(&self) -> Result<FirstRow> {
        let is_table = self.separator != Separator::Spaces;
        match self.mentions {
            [0, 0] if !self.later_names().any(fields::is_number) => Ok(FirstRow::Heading),
            // If 1 is named only once more, the row is the first edge of a path from 0.
            [0, mentions_of_1] if is_table && mentions_of_1 >= 2 => {
                Err(doubtful_first_line("the heading that pandas gives to unnamed columns"))
            }
            _ => Ok(FirstRow::Edge),
        }
    }

    /// Judges a first row of two whole numbers, which may count the `vertices` and the `edges`.
    fn judge_counts(&self, vertices: u64, edges: u64) -> Result<FirstRow> {
        let later_vertices = self.later_names().count() as u64;
        let counts_vertices = vertices == later_vertices;
        // Some files list each edge in both directions.
        let counts_edges = edges == self.later_rows || edges == self.later_rows / 2;
        let second_is_no_vertex = self.mentions[1] == 0 && edges > vertices.saturating_add(1);

        let is_no_edge = self.mentions == [0, 0] || vertices == edges || second_is_no_vertex;
        if counts_vertices && counts_edges && is_no_edge {
            return Ok(FirstRow::Counts);
        }

        // Vertices without edges would be counted, although no row names them.
        let highest = self.later_names().filter_map(|name| name.parse::<u64>().ok()).max();
        let may_count_vertices =
            counts_vertices || highest.is_some_and(|highest| vertices >= highest);
        // The number of edges may come first. It is no vertex's name only if it is the larger.
        let may_be_reversed = vertices == self.later_rows
            && edges == later_vertices
            && vertices >= edges
            && self.mentions[0] == 0;
        let is_doubtful = (edges == self.later_rows && may_count_vertices)
            || (counts_vertices && (counts_edges || second_is_no_vertex))
            || may_be_reversed;
        if is_doubtful {
            Err(doubtful_first_line("the numbers of vertices and edges"))
        } else {
            Ok(FirstRow::Edge)
        }
    }

    /// Judges a first row that is not two whole numbers, and so may be a heading.
    fn judge_words(&self) -> Result<FirstRow> {
        let has_only_words = !self.first.iter().any(LineField::is_number);
        if has_only_words && self.has_only_numbers_later() {
            return Err(doubtful_first_line("a heading"));
        }
        let no_vertex_recurs = self.edges.vertex_count() as u64 == 2 * (self.later_rows + 1);
        if self.mentions != [0, 0] || no_vertex_recurs {
            return Ok(FirstRow::Edge);
        }
        let is_like_a_vertex = self.later_names().any(|name| are_alike(name, &self.first[0].text));
        let has_digit = self.first[0].text.contains(|c: char| c.is_ascii_digit());
        if is_like_a_vertex && has_digit && self.separator == Separator::Spaces {
            // The `export` command may write `v1 v2` above `v3 v4`.
            return Ok(FirstRow::Edge);
        }
        match (heading::may_name_the_ends(self.first), is_like_a_vertex) {
            (true, false) => Ok(FirstRow::Heading),
            (false, true) => Ok(FirstRow::Edge),
            _ => Err(doubtful_first_line("a heading")),
        }
    }
}

/// Whether two names are single letters, or differ only in their digits.
fn are_alike(one: &str, other: &str) -> bool {
    let is_letter = |name: &str| name.chars().count() == 1;
    let pattern = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    is_letter(one) && is_letter(other) || pattern(one) == pattern(other)
}

/// The error for a first line that may be `what`.
fn doubtful_first_line(what: &str) -> Error {
    Error::new(format!("the first line may be {what}, and not an edge")).fix(
        "if it is, put # before it; if it is an edge, put a heading above it that names the \
         columns `source` and `target`",
    )
}
