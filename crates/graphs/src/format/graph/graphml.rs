//! GraphML. Only the nodes' ids and the edges' ends are read.

use knightlab_base::{Error, Result};
use roxmltree::{Document, Node, ParsingOptions};

use super::edges::{self, Edges};
use super::{GraphFile, Reading};

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    // The parser opens nothing that a DOCTYPE names, and limits the growth of its entities.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(file.text, options).or_else(|error| {
        let fault = Error::new(format!("this is not XML: {error}"));
        file.locate(error.pos().row as usize, Err(fault.fix("write the file again")))
    })?;
    // Finding a line takes as long as reading the text, so it is done only for an error.
    let locate = |node: Node<'_, '_>, result: Result<()>| match result {
        Ok(()) => Ok(()),
        fault => file.locate(document.text_pos_at(node.range().start).row as usize, fault),
    };
    let mut graphs = document.descendants().filter(|node| node.has_tag_name("graph"));
    let Some(root) = graphs.next() else {
        return Err(Error::new("the file has no <graph>").fix("check that it is GraphML"));
    };
    if let Some(second) = graphs.next() {
        let several =
            Error::new("the file has a second <graph>").fix("keep one, with none inside it");
        locate(second, Err(several))?;
    }
    if root.attribute("edgedefault") == Some("directed") {
        locate(root, Err(edges::directed("edgedefault=\"directed\"")))?;
    }
    let mut graph = Edges::default();
    for node in root.children().filter(|child| child.has_tag_name("node")) {
        locate(node, add_node(&mut graph, node))?;
    }
    for child in root.children() {
        match child.tag_name().name() {
            "edge" => locate(child, add_edge(&mut graph, child))?,
            "hyperedge" => {
                let fault = Error::new("a hyperedge is not a move").fix("replace it by edges");
                locate(child, Err(fault))?;
            }
            _ => {}
        }
    }
    graph.into_reading(file.name, "GraphML")
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    let missing = || Error::new(format!("this <{}> has no {name}", node.tag_name().name()));
    node.attribute(name).ok_or_else(|| missing().fix("add it"))
}

fn add_node<'a>(graph: &mut Edges<'a>, node: Node<'a, '_>) -> Result<()> {
    let id = attribute(node, "id")?;
    if graph.find(id).is_some() {
        return Err(edges::repeated_id(id));
    }
    graph.named(id).map(drop)
}

fn add_edge(graph: &mut Edges<'_>, edge: Node<'_, '_>) -> Result<()> {
    if matches!(edge.attribute("directed"), Some("true" | "1")) {
        return Err(edges::directed("directed=\"true\""));
    }
    let end = |name| {
        let id = attribute(edge, name)?;
        graph.find(id).ok_or_else(|| edges::unknown_id(id))
    };
    let source = end("source")?;
    let target = end("target")?;
    graph.join(source, target)
}
