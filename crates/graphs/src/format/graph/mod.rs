//! Graphs as files: reading those of other programs, and writing ours for them.
//!
//! `standard` has the formats that have a specification. `lists` has the lists of edges and of
//! neighbours, whose layout must be worked out. Every reader hands its edges to `collector`.

mod account;
mod collector;
mod lists;
mod standard;
#[cfg(test)]
mod tests;

mod write;

pub(crate) use account::Accounts;
pub(crate) use collector::EdgeCollector;
use knightlab_base::{Error, Result, text};
use lists::{adjacency_list, edge_list};
pub(crate) use standard::graph6::GraphIndex;
use standard::{dimacs, gml, graph6, graphml, matrix_market, tsplib};
pub use write::{Export, GraphFormat};

use crate::board::Graph;

/// The most vertices and edges of a graph, and the most graphs in a file.
const MAX_VERTICES: usize = 10_000_000;
const MAX_EDGES: usize = 50_000_000;
const MAX_GRAPHS: usize = 1_000_000;

/// A file's text, with its names.
#[derive(Clone, Copy)]
pub(crate) struct GraphFile<'a> {
    /// The file's path, for messages.
    pub origin: &'a str,
    /// The name that its graph gets.
    pub name: &'a str,
    pub text: &'a str,
    /// It is kept from one reading of this text to the next.
    pub index: &'a GraphIndex,
}

/// What a file was found to hold.
pub(crate) struct GraphsInFile {
    pub graphs: Vec<Graph>,
    /// The file's format, in words that can follow "read as".
    pub layout: String,
    /// The number of edges from a vertex to itself, which were dropped.
    pub loops: u64,
}

/// The edges of a file that a reader outside this crate has found.
pub struct NamedEdges<'a> {
    /// Each edge, as the names of its two ends.
    pub edges: Vec<[&'a str; 2]>,
    /// How the file was read, in words that can follow "read as".
    pub layout: &'static str,
}

impl NamedEdges<'_> {
    /// The graph of these edges, under this `name`.
    pub(crate) fn into_graph(self, name: &str) -> Result<GraphsInFile> {
        let mut graph = EdgeCollector::default();
        for [source, target] in self.edges {
            let source = graph.named(source)?;
            let target = graph.named(target)?;
            graph.join(source, target)?;
        }
        graph.finish(name, self.layout)
    }
}

/// The formats that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileFormat {
    EdgeList,
    AdjacencyList,
    /// Both graph6 and sparse6, since each line shows which it is in.
    Graph6,
    Tsplib,
    Dimacs,
    MatrixMarket,
    Graphml,
    Gml,
}

/// The format that each ending of a file's name stands for.
pub(crate) const ENDINGS: [(&str, FileFormat); 21] = [
    ("txt", FileFormat::EdgeList),
    ("edges", FileFormat::EdgeList),
    ("edgelist", FileFormat::EdgeList),
    ("edge", FileFormat::EdgeList),
    ("el", FileFormat::EdgeList),
    ("ncol", FileFormat::EdgeList),
    ("csv", FileFormat::EdgeList),
    ("tsv", FileFormat::EdgeList),
    ("adjlist", FileFormat::AdjacencyList),
    ("g6", FileFormat::Graph6),
    ("graph6", FileFormat::Graph6),
    ("s6", FileFormat::Graph6),
    ("sparse6", FileFormat::Graph6),
    ("hcp", FileFormat::Tsplib),
    ("col", FileFormat::Dimacs),
    ("clq", FileFormat::Dimacs),
    ("dimacs", FileFormat::Dimacs),
    ("mtx", FileFormat::MatrixMarket),
    ("mm", FileFormat::MatrixMarket),
    ("graphml", FileFormat::Graphml),
    ("gml", FileFormat::Gml),
];

impl<'a> GraphFile<'a> {
    /// The file's graphs: all of them, or only the one with this `number`, counted from 1.
    pub fn read(self, by_ending: FileFormat, number: Option<usize>) -> Result<GraphsInFile> {
        let read_only_graph = match self.declared_format().unwrap_or(by_ending) {
            FileFormat::Graph6 => return graph6::read(self, number),
            FileFormat::EdgeList => edge_list::read,
            FileFormat::AdjacencyList => adjacency_list::read,
            FileFormat::Tsplib => tsplib::read,
            FileFormat::Dimacs => dimacs::read,
            FileFormat::MatrixMarket => matrix_market::read,
            FileFormat::Graphml => graphml::read,
            FileFormat::Gml => gml::read,
        };
        require_number(number, 1)?;
        read_only_graph(self)
    }

    /// The format that the file's first lines name. Collections publish these under any ending.
    fn declared_format(self) -> Option<FileFormat> {
        if matrix_market::is_evident(self) {
            Some(FileFormat::MatrixMarket)
        } else if dimacs::is_evident(self) {
            Some(FileFormat::Dimacs)
        } else if tsplib::is_evident(self) {
            Some(FileFormat::Tsplib)
        } else {
            None
        }
    }

    /// The lines that are not blank, trimmed, each with its number.
    fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// A line's place for messages, as `path:line`.
    fn place(self, line: usize) -> String {
        format!("{}:{line}", self.origin)
    }

    /// Adds a line's `path:line` to the error, if the `result` is one.
    fn locate<T>(self, line: usize, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.place(line)))
    }
}

/// Refuses the `number` of a graph that a file of `count` graphs does not have.
pub(crate) fn require_number(number: Option<usize>, count: usize) -> Result<()> {
    if let Some(number) = number
        && !(1..=count).contains(&number)
    {
        let held = text::counted(count as u64, "graph");
        return Err(Error::new(format!("the file has no graph #{number}"))
            .fix(format!("it holds {held}, numbered from 1")));
    }
    Ok(())
}
