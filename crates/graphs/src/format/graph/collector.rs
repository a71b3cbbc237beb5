//! Gathering a file's edges, with the checks that every format needs.

use std::borrow::Cow;

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::{GraphsInFile, MAX_EDGES, MAX_VERTICES};
use crate::board::{Adjacency, Graph};

/// A graph that is being read. Its vertices are numbered from 0.
#[derive(Default)]
pub(crate) struct EdgeCollector<'a> {
    vertices: usize,
    /// Empty if the vertices go by their numbers.
    names: Vec<Cow<'a, str>>,
    /// The vertex of each name.
    numbers: FxHashMap<Cow<'a, str>, u32>,
    edges: Vec<[u32; 2]>,
    /// The edges that every tour must have.
    fixed: Vec<[u32; 2]>,
    /// The edges that the file says have a direction.
    arcs: Vec<[u32; 2]>,
    /// What in the file says that they have one, for messages.
    sign_of_arcs: &'static str,
    loops: u64,
}

impl<'a> EdgeCollector<'a> {
    /// A graph with this many vertices and no edges yet, for a format that gives that number first.
    pub fn among(vertices: u64) -> Result<EdgeCollector<'a>> {
        require_few_vertices(vertices)?;
        Ok(EdgeCollector { vertices: vertices as usize, ..EdgeCollector::default() })
    }

    /// The vertex whose number, counted from 1, is this word.
    pub fn numbered(&self, word: &str) -> Result<u32> {
        let fault = |cause: String| {
            Error::new(cause).fix(format!("number the vertices from 1 to {}", self.vertices))
        };
        match word.parse::<i128>() {
            Ok(number) if (1..=self.vertices as i128).contains(&number) => Ok(number as u32 - 1),
            Ok(_) => Err(fault(format!("the vertex {} is out of range", text::excerpt(word)))),
            Err(_) => Err(fault(format!("`{}` is not a vertex's number", text::excerpt(word)))),
        }
    }

    /// The vertex of a name, which is added if it is new.
    pub fn named(&mut self, name: impl Into<Cow<'a, str>>) -> Result<u32> {
        let name = name.into();
        if let Some(vertex) = self.find(&name) {
            return Ok(vertex);
        }
        require_few_vertices(self.vertices as u64 + 1)?;
        let vertex = self.vertices as u32;
        self.numbers.insert(name.clone(), vertex);
        self.names.push(name);
        self.vertices += 1;
        Ok(vertex)
    }

    /// The vertex of a name, if it has been seen.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices
    }

    pub fn loop_count(&self) -> u64 {
        self.loops
    }

    /// The names, in the order of their vertices.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// The name that comes first in each edge of a graph whose vertices have names.
    pub fn first_ends(&self) -> impl Iterator<Item = &str> {
        self.edges.iter().chain(&self.arcs).map(|&[first, _]| &*self.names[first as usize])
    }

    /// How many of the listed edges each vertex is an end of.
    pub fn mentions(&self) -> Vec<u32> {
        let mut mentions = vec![0; self.vertices];
        for &end in self.edges.iter().chain(&self.arcs).flatten() {
            mentions[end as usize] += 1;
        }
        mentions
    }

    /// Adds an edge. A loop is counted and dropped, since no tour or route can use it.
    pub fn join(&mut self, from: u32, to: u32) -> Result<()> {
        if from == to {
            self.loops += 1;
            return Ok(());
        }
        self.edges.push([from, to]);
        require_few_edges(self.edges.len() as u64)
    }

    /// Demands an edge of every tour. It must be added too, earlier or later.
    pub fn fix(&mut self, from: u32, to: u32) {
        self.fixed.push([from, to]);
    }

    /// Adds an edge between two vertices that a file numbers from 1.
    pub fn join_numbered(&mut self, from: &str, to: &str) -> Result<()> {
        let from = self.numbered(from)?;
        let to = self.numbered(to)?;
        self.join(from, to)
    }

    /// Adds an arc, which is an edge if the file has its reverse too. `sign` is what shows that it
    /// has a direction.
    pub fn join_one_way(&mut self, from: u32, to: u32, sign: &'static str) -> Result<()> {
        if from == to {
            return self.join(from, to);
        }
        self.sign_of_arcs = sign;
        self.arcs.push([from, to]);
        require_few_edges(self.arcs.len() as u64 / 2)
    }

    /// Makes an edge of each arc and its reverse.
    fn pair_arcs(&mut self) -> Result<()> {
        let mut arcs = std::mem::take(&mut self.arcs);
        arcs.sort_unstable();
        for &[from, to] in &arcs {
            if arcs.binary_search(&[to, from]).is_err() {
                return Err(Error::new(format!(
                    "{} makes this a directed graph, and no edge leads back from {} to {}",
                    self.sign_of_arcs,
                    self.display_name(to),
                    self.display_name(from),
                ))
                .fix(SAVE_UNDIRECTED));
            }
            if from < to {
                self.join(from, to)?;
            }
        }
        Ok(())
    }

    /// A vertex as a message names it.
    fn display_name(&self, vertex: u32) -> String {
        match self.names.get(vertex as usize) {
            Some(name) => format!("`{}`", text::excerpt(name)),
            None => (vertex + 1).to_string(),
        }
    }

    /// The finished graph, or an error if an arc has no reverse.
    pub fn into_graph(mut self, name: &str) -> Result<Graph> {
        self.pair_arcs()?;
        let names = self.names.into_iter().map(Cow::into_owned).collect();
        Graph::of_vertices(name, Adjacency::from_edges(self.vertices, self.edges), names)?
            .with_fixed_edges(self.fixed)
    }

    /// The contents of a file that holds just this graph. `layout` can follow "read as".
    pub fn finish(self, name: &str, layout: impl Into<String>) -> Result<GraphsInFile> {
        let loops = self.loops;
        Ok(GraphsInFile { graphs: vec![self.into_graph(name)?], layout: layout.into(), loops })
    }
}

pub(super) fn require_few_vertices(count: u64) -> Result<()> {
    require_at_most(count, MAX_VERTICES, "vertices")
}

pub(super) fn require_few_edges(count: u64) -> Result<()> {
    require_at_most(count, MAX_EDGES, "edges")
}

fn require_at_most(count: u64, limit: usize, what: &str) -> Result<()> {
    if count <= limit as u64 {
        return Ok(());
    }
    Err(Error::limit(format!("a graph may have at most {} {what}", text::grouped(limit)))
        .fix("use a smaller one"))
}

const SAVE_UNDIRECTED: &str = "save it as an undirected one, if each edge can be walked both ways";

/// The error for a graph whose edges have directions; `sign` is what shows it.
pub(super) fn directed(sign: &str) -> Error {
    Error::new(format!("{sign} makes this a directed graph")).fix(SAVE_UNDIRECTED)
}

/// The error for a line that is not as `expected` says.
pub(super) fn bad_line(line: &str, expected: &str) -> Error {
    Error::new(format!("cannot read the line `{}`", text::excerpt(line))).fix(expected)
}

/// The error for a line that `promised` some number of a `noun`, such as "edge", when the file
/// `has` another number.
pub(super) fn miscounted(promised: u64, noun: &str, has: u64) -> Error {
    let promised = text::counted(promised, noun);
    Error::new(format!("this line promises {promised}, and the file has {}", text::grouped(has)))
        .fix("correct the number, unless the file is cut short")
}

/// The error for a second node with one id.
pub(super) fn repeated_id(id: &str) -> Error {
    Error::new(format!("two nodes have the id `{}`", text::excerpt(id))).fix("give each its own")
}

/// The error for an edge whose end is no node.
pub(super) fn unknown_id(id: &str) -> Error {
    Error::new(format!("no node has the id `{}`", text::excerpt(id)))
        .fix("add the node, or correct the edge")
}
