//! Writing a graph in the formats that other programs read.

use std::io::{self, Write};

use knightlab_base::{Error, Result, text};

use super::graph6;
use crate::board::Adjacency;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    Edges,
    Graphml,
    Dot,
    Graph6,
    Tsplib,
}

/// A graph to be written.
pub struct Export<'a> {
    pub title: &'a str,
    pub graph: &'a Adjacency,
    /// Each vertex's name. Without it they are numbered from 1, as in graph6 and TSPLIB.
    pub name: Option<&'a dyn Fn(u32) -> String>,
    /// Where each vertex is, if that is known.
    pub place: Option<&'a dyn Fn(u32) -> (f64, f64)>,
}

impl Export<'_> {
    pub fn write(&self, format: GraphFormat, out: &mut impl Write) -> Result<()> {
        self.require_writable(format)?;
        Ok(match format {
            GraphFormat::Edges => {
                self.edges().try_for_each(|[from, to]| writeln!(out, "{from} {to}"))
            }
            GraphFormat::Graphml => self.graphml(out),
            GraphFormat::Dot => self.dot(out),
            GraphFormat::Graph6 => graph6::write(self.graph, out),
            GraphFormat::Tsplib => self.tsplib(out),
        }?)
    }

    fn require_writable(&self, format: GraphFormat) -> Result<()> {
        if format == GraphFormat::Graph6 && self.graph.vertex_count() > graph6::MAX_WRITTEN {
            let limit = text::grouped(graph6::MAX_WRITTEN);
            return Err(Error::new(format!("graph6 is written for at most {limit} vertices"))
                .fix("use edges or tsplib, whose size grows only with the edges"));
        }
        let is_awkward = |name: &String| {
            name.is_empty()
                || name.starts_with(['#', '%', '{', ','])
                || name.ends_with(',')
                || name.contains("->")
                || name.contains(|c: char| c.is_whitespace() || ";\"".contains(c))
        };
        let mut names = self.vertices().take_while(|_| format == GraphFormat::Edges);
        match names.find_map(|(name, _)| Some(name).filter(is_awkward)) {
            Some(name) => Err(Error::new(format!(
                "the name `{}` could not be read back from a list of edges",
                text::excerpt(&name)
            ))
            .fix("number the vertices with --numbered, or use graphml")),
            None => Ok(()),
        }
    }

    fn name(&self, vertex: u32) -> String {
        self.name.map_or_else(|| (vertex + 1).to_string(), |name| name(vertex))
    }

    fn vertices(&self) -> impl Iterator<Item = (String, Option<(f64, f64)>)> {
        let vertices = 0..self.graph.vertex_count() as u32;
        vertices.map(|vertex| (self.name(vertex), self.place.map(|place| place(vertex))))
    }

    fn edges(&self) -> impl Iterator<Item = [String; 2]> {
        self.graph.edges().map(|edge| edge.map(|vertex| self.name(vertex)))
    }

    fn graphml(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for axis in ["x", "y"].into_iter().filter(|_| self.place.is_some()) {
            writeln!(
                out,
                r#"  <key id="{axis}" for="node" attr.name="{axis}" attr.type="double"/>"#
            )?;
        }
        writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
        for (name, place) in self.vertices() {
            let data = |(x, y)| format!(r#"<data key="x">{x}</data><data key="y">{y}</data>"#);
            let id = text::xml(&name);
            let place = place.map(data).unwrap_or_default();
            writeln!(out, r#"    <node id="{id}">{place}</node>"#)?;
        }
        for [from, to] in self.edges().map(|ends| ends.map(|name| text::xml(&name))) {
            writeln!(out, r#"    <edge source="{from}" target="{to}"/>"#)?;
        }
        writeln!(out, "  </graph>\n</graphml>")
    }

    fn dot(&self, out: &mut impl Write) -> io::Result<()> {
        let quoted =
            |name: String| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
        writeln!(out, "graph {{\n  node [shape=circle, width=0.4, fixedsize=true, fontsize=10];")?;
        for (name, place) in self.vertices() {
            let place = place.map(|(x, y)| format!(r#" [pos="{x},{y}!"]"#));
            writeln!(out, "  {}{};", quoted(name), place.unwrap_or_default())?;
        }
        for [from, to] in self.edges().map(|ends| ends.map(quoted)) {
            writeln!(out, "  {from} -- {to};")?;
        }
        writeln!(out, "}}")
    }

    fn tsplib(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "NAME : {}\nTYPE : HCP", text::excerpt(self.title))?;
        writeln!(out, "DIMENSION : {}", self.graph.vertex_count())?;
        writeln!(out, "EDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION")?;
        self.graph.edges().try_for_each(|[from, to]| writeln!(out, "{} {}", from + 1, to + 1))?;
        writeln!(out, "-1\nEOF")
    }
}
