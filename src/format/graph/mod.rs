//! Graphs as files: reading those of other programs, and writing ours for them.

mod dimacs;
mod edge_list;
mod edges;
mod graph6;
mod graphml;
#[cfg(test)]
mod tests;
mod tsplib;
mod write;

pub(crate) use write::{Export, GraphFormat};

use crate::board::Graph;
use crate::error::Result;

/// The most vertices and edges of a graph, and the most graphs in a file.
const MAX_VERTICES: usize = 10_000_000;
const MAX_EDGES: usize = 50_000_000;
const MAX_GRAPHS: usize = 1_000_000;

/// A file's text, with its names.
#[derive(Clone, Copy)]
pub(crate) struct GraphFile<'a> {
    /// For messages.
    pub origin: &'a str,
    /// For the graph.
    pub name: &'a str,
    pub text: &'a str,
}

/// Reads the graphs of a file: all of them, or the one of a number from 1.
pub(crate) type ReadGraphs = fn(GraphFile<'_>, Option<usize>) -> Result<Vec<Graph>>;

/// The reader for each ending of a file's name.
pub(crate) const READERS: [(&str, ReadGraphs); 5] = [
    ("g6", graph6::read),
    ("hcp", |file, number| file.only(number, tsplib::read)),
    ("col", |file, number| file.only(number, dimacs::read)),
    ("edges", |file, number| file.only(number, edge_list::read)),
    ("graphml", |file, number| file.only(number, graphml::read)),
];

impl<'a> GraphFile<'a> {
    /// The graph of a format that holds just one.
    pub fn only(
        self,
        number: Option<usize>,
        read: fn(Self) -> Result<Graph>,
    ) -> Result<Vec<Graph>> {
        graph6::require_number(number, 1)?;
        read(self).map(|graph| vec![graph])
    }

    /// The lines that are not blank, trimmed, each with its number.
    fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// Gives a failure the place of a line.
    fn locate<T>(self, line: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(format!("{}:{line}", self.origin)))
    }
}
