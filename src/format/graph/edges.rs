//! Gathering a file's edges, with the checks that every format needs.

use rustc_hash::FxHashMap;

use super::{MAX_EDGES, MAX_VERTICES};
use crate::board::{Adjacency, Graph};
use crate::error::{Error, Result};
use crate::text;

/// A graph that is being read. Its vertices are numbered from 0.
#[derive(Default)]
pub(super) struct Edges<'a> {
    vertices: usize,
    /// Empty if the vertices go by their numbers.
    names: Vec<&'a str>,
    numbers: FxHashMap<&'a str, u32>,
    edges: Vec<[u32; 2]>,
}

impl<'a> Edges<'a> {
    /// For a format that gives the number of its vertices first.
    pub fn among(vertices: u64) -> Result<Edges<'a>> {
        require_at_most(vertices, MAX_VERTICES, "vertices")?;
        Ok(Edges { vertices: vertices as usize, ..Edges::default() })
    }

    /// The vertex that a number from 1 spells.
    pub fn numbered(&self, word: &str) -> Result<u32> {
        let shown = text::excerpt(word);
        let fix = || format!("number the vertices from 1 to {}", self.vertices);
        match word.parse::<i128>() {
            Ok(number) if (1..=self.vertices as i128).contains(&number) => Ok(number as u32 - 1),
            Ok(_) => Err(Error::new(format!("the vertex {shown} is out of range")).fix(fix())),
            Err(_) => Err(Error::new(format!("`{shown}` is not a vertex's number")).fix(fix())),
        }
    }

    /// The vertex of a name, which is added if it is new.
    pub fn named(&mut self, name: &'a str) -> Result<u32> {
        let vertex = *self.numbers.entry(name).or_insert(self.vertices as u32);
        if vertex as usize == self.vertices {
            self.names.push(name);
            self.vertices += 1;
        }
        require_at_most(self.vertices as u64, MAX_VERTICES, "vertices").map(|()| vertex)
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    pub fn join(&mut self, a: u32, b: u32) -> Result<()> {
        if a == b {
            let name =
                self.names.get(a as usize).map_or((a + 1).to_string(), |it| text::excerpt(it));
            return Err(Error::new(format!("a loop joins the vertex {name} to itself"))
                .fix("remove it; no tour could use it"));
        }
        self.edges.push([a, b]);
        require_few_edges(self.edges.len() as u64)
    }

    pub fn into_graph(self, name: &str) -> Result<Graph> {
        let names = self.names.into_iter().map(String::from).collect();
        Graph::of_vertices(name, Adjacency::from_edges(self.vertices, self.edges), names)
    }
}

pub(super) fn require_few_edges(count: u64) -> Result<()> {
    require_at_most(count, MAX_EDGES, "edges")
}

fn require_at_most(count: u64, limit: usize, what: &str) -> Result<()> {
    if count <= limit as u64 {
        return Ok(());
    }
    Err(Error::new(format!("a graph may have at most {} {what}", text::grouped(limit)))
        .fix("use a smaller one"))
}

/// The error for a graph whose edges have directions; `sign` is what shows it.
pub(super) fn directed(sign: &str) -> Error {
    Error::new(format!("{sign} makes this a directed graph"))
        .fix("save it as an undirected one, if each edge can be walked both ways")
}

/// The error for a line that is not as `expected` says.
pub(super) fn bad_line(line: &str, expected: &str) -> Error {
    Error::new(format!("cannot read the line `{}`", text::excerpt(line))).fix(expected)
}
