//! Writing a graph in the formats that other programs read.

use std::io::{self, Write};

use crate::king::EdgeList;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GraphFormat {
    Edges,
    Graphml,
    Dot,
}

/// A graph with a name and a place for each vertex. No name needs escaping in any of the formats.
pub(crate) struct Export<'a> {
    pub graph: &'a EdgeList,
    pub name: &'a dyn Fn(usize) -> String,
    pub place: &'a dyn Fn(usize) -> (f64, f64),
}

impl Export<'_> {
    pub fn write(&self, format: GraphFormat, out: &mut impl Write) -> io::Result<()> {
        match format {
            GraphFormat::Edges => {
                self.edges().try_for_each(|[from, to]| writeln!(out, "{from} {to}"))
            }
            GraphFormat::Graphml => self.graphml(out),
            GraphFormat::Dot => self.dot(out),
        }
    }

    fn vertices(&self) -> impl Iterator<Item = (String, (f64, f64))> {
        (0..self.graph.vertex_count()).map(|vertex| ((self.name)(vertex), (self.place)(vertex)))
    }

    fn edges(&self) -> impl Iterator<Item = [String; 2]> {
        self.graph.edges().iter().map(|edge| edge.map(|vertex| (self.name)(vertex as usize)))
    }

    fn graphml(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for axis in ["x", "y"] {
            writeln!(
                out,
                r#"  <key id="{axis}" for="node" attr.name="{axis}" attr.type="double"/>"#
            )?;
        }
        writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
        for (name, (x, y)) in self.vertices() {
            let place = format!(r#"<data key="x">{x}</data><data key="y">{y}</data>"#);
            writeln!(out, r#"    <node id="{name}">{place}</node>"#)?;
        }
        for [from, to] in self.edges() {
            writeln!(out, r#"    <edge source="{from}" target="{to}"/>"#)?;
        }
        writeln!(out, "  </graph>\n</graphml>")
    }

    fn dot(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "graph {{\n  node [shape=circle, width=0.4, fixedsize=true, fontsize=10];")?;
        for (name, (x, y)) in self.vertices() {
            writeln!(out, r#"  "{name}" [pos="{x},{y}!"];"#)?;
        }
        for [from, to] in self.edges() {
            writeln!(out, r#"  "{from}" -- "{to}";"#)?;
        }
        writeln!(out, "}}")
    }
}
