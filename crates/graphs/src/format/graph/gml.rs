//! GML: keys with values, in nested lists. Only the nodes' ids and labels and the edges' ends are read.

use std::borrow::Cow;

use knightlab_base::{Error, Result, text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::Edges;
use super::{GraphFile, Reading};

const EXPECTED: &str = "write `graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]`";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Open,
    Close,
    /// A key, a number, or a string without its quotation marks.
    Word(&'a str),
}

struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('#') {
                break;
            }
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
        if let Some(quoted) = self.rest.strip_prefix('"') {
            let unclosed = || Error::new("a quotation mark is not closed").fix("close it");
            let length = quoted.find('"').ok_or_else(unclosed)?;
            return Ok(Some(Token::Word(&self.take(length + 2)[1..=length])));
        }
        let ends_word = |mark: char| mark.is_whitespace() || matches!(mark, '[' | ']');
        let length = self.rest.find(ends_word).unwrap_or(self.rest.len());
        Ok(match self.take(length.max(1).min(self.rest.len())) {
            "" => None,
            "[" => Some(Token::Open),
            "]" => Some(Token::Close),
            word => Some(Token::Word(word)),
        })
    }
}

/// A `node` or an `edge`.
#[derive(Default)]
struct Item<'a> {
    line: usize,
    id: Option<&'a str>,
    label: Option<&'a str>,
    /// What igraph writes in place of a label.
    name: Option<&'a str>,
    source: Option<&'a str>,
    target: Option<&'a str>,
}

#[derive(Default)]
struct Contents<'a> {
    has_graph: bool,
    is_directed: bool,
    nodes: Vec<Item<'a>>,
    edges: Vec<Item<'a>>,
}

impl<'a> Contents<'a> {
    fn parse(tokens: &mut Tokens<'a>) -> Result<Contents<'a>> {
        let mut contents = Contents::default();
        // The keys of the lists that are open.
        let mut path = Vec::new();
        while let Some(token) = tokens.next()? {
            let Token::Word(key) = token else {
                if token == Token::Close && path.pop().is_some() {
                    continue;
                }
                return Err(Error::new("a bracket stands where a key should").fix(EXPECTED));
            };
            match tokens.next()? {
                Some(Token::Word(value)) => contents.set(&path, key, value),
                Some(Token::Open) => {
                    path.push(key);
                    contents.open(&path, tokens.line)?;
                }
                Some(Token::Close) | None => {
                    let cause = format!("the key `{}` has no value", text::excerpt(key));
                    return Err(Error::new(cause).fix(EXPECTED));
                }
            }
        }
        if !path.is_empty() {
            return Err(
                Error::new("a bracket is not closed").fix("close it, unless the file is cut short")
            );
        } else if !contents.has_graph {
            return Err(Error::new("the file has no `graph [ … ]`").fix(EXPECTED));
        }
        Ok(contents)
    }

    fn open(&mut self, path: &[&str], line: usize) -> Result<()> {
        match path {
            ["graph"] if self.has_graph => {
                return Err(Error::new("the file has a second graph").fix("keep one"));
            }
            ["graph"] => self.has_graph = true,
            ["graph", "node"] => self.nodes.push(Item { line, ..Item::default() }),
            ["graph", "edge"] => self.edges.push(Item { line, ..Item::default() }),
            _ => {}
        }
        Ok(())
    }

    fn set(&mut self, path: &[&str], key: &str, value: &'a str) {
        let item = match path {
            ["graph"] if key == "directed" => return self.is_directed = value != "0",
            ["graph", "node"] => self.nodes.last_mut(),
            ["graph", "edge"] => self.edges.last_mut(),
            _ => None,
        };
        let Some(item) = item else { return };
        match key {
            "id" => item.id = Some(value),
            "label" => item.label = Some(value),
            "name" => item.name = Some(value),
            "source" => item.source = Some(value),
            "target" => item.target = Some(value),
            _ => {}
        }
    }

    /// The nodes' labels, if each has one of its own.
    fn labels(&self) -> Option<Vec<Cow<'a, str>>> {
        let label = |node: &Item<'a>| node.label.or(node.name).filter(|it| !it.is_empty());
        let labels: Vec<_> =
            self.nodes.iter().map(|node| label(node).map(unescaped)).collect::<Option<_>>()?;
        (FxHashSet::from_iter(&labels).len() == labels.len()).then_some(labels)
    }
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    let mut tokens = Tokens { rest: file.text, line: 1 };
    let contents = Contents::parse(&mut tokens);
    let contents = file.locate(tokens.line, contents)?;
    let mut labels = contents.labels().into_iter().flatten();
    let mut graph = Edges::default();
    let mut vertices = FxHashMap::default();
    for node in &contents.nodes {
        let id = file.locate(node.line, node.id.ok_or_else(|| missing("node", "id")))?;
        let vertex = file.locate(node.line, graph.named(labels.next().unwrap_or(id.into())))?;
        if vertices.insert(id, vertex).is_some() {
            return file.locate(node.line, Err(super::edges::repeated_id(id)));
        }
    }
    for edge in &contents.edges {
        let end = |id: Option<&str>, key| {
            let id = id.ok_or_else(|| missing("edge", key))?;
            vertices.get(id).copied().ok_or_else(|| super::edges::unknown_id(id))
        };
        let source = file.locate(edge.line, end(edge.source, "source"))?;
        let target = file.locate(edge.line, end(edge.target, "target"))?;
        if contents.is_directed {
            graph.join_one_way(source, target, "`directed 1`")?;
        } else {
            graph.join(source, target)?;
        }
    }
    graph.into_reading(file.name, "GML")
}

fn missing(item: &str, key: &str) -> Error {
    Error::new(format!("this {item} has no {key}")).fix("add it")
}

/// GML is ASCII, and spells other characters as HTML does: `&#233;`, `&quot;`.
fn unescaped(label: &str) -> Cow<'_, str> {
    let Some((plain, escaped)) = label.split_once('&') else { return label.into() };
    let character = |entity: &str| match entity {
        "amp" => Some('&'),
        "quot" => Some('"'),
        _ => char::from_u32(entity.strip_prefix('#')?.parse().ok()?),
    };
    let mut name = plain.to_owned();
    for part in escaped.split('&') {
        let decoded =
            part.split_once(';').and_then(|(entity, rest)| Some((character(entity)?, rest)));
        let (first, rest) = decoded.unwrap_or(('&', part));
        name.push(first);
        name.push_str(rest);
    }
    name.into()
}
