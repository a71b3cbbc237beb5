//! GML: keys with values, in nested lists. Only the nodes' ids and labels and the edges' ends are
//! read.

use std::borrow::Cow;

use knightlab_base::{Error, Result, text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

const EXPECTED: &str = "write `graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]`";

/// A bracket or a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GmlToken<'a> {
    Open,
    Close,
    /// A key, a number, or a string without its quotation marks.
    Word(&'a str),
}

/// The text that is still to be read, and the number of its first line.
struct GmlTokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> GmlTokens<'a> {
    /// Takes this many bytes off the front.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn skip_space_and_comments(&mut self) {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('#') {
                return;
            }
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    /// The next token, or `None` at the end of the text.
    fn next(&mut self) -> Result<Option<GmlToken<'a>>> {
        self.skip_space_and_comments();
        let Some(first) = self.rest.chars().next() else { return Ok(None) };
        let token = match first {
            '[' => {
                self.take(1);
                GmlToken::Open
            }
            ']' => {
                self.take(1);
                GmlToken::Close
            }
            '"' => {
                let Some(length) = self.rest[1..].find('"') else {
                    return Err(Error::new("a quotation mark is not closed").fix("close it"));
                };
                let with_marks = self.take(length + 2);
                GmlToken::Word(&with_marks[1..=length])
            }
            _ => {
                let ends_word = |mark: char| mark.is_whitespace() || matches!(mark, '[' | ']');
                GmlToken::Word(self.take(self.rest.find(ends_word).unwrap_or(self.rest.len())))
            }
        };
        Ok(Some(token))
    }
}

/// A `node` or an `edge`.
#[derive(Default)]
struct GmlItem<'a> {
    line: usize,
    id: Option<&'a str>,
    label: Option<&'a str>,
    /// What igraph writes in place of a label.
    name: Option<&'a str>,
    source: Option<&'a str>,
    target: Option<&'a str>,
}

/// The parts of a file that make its graph.
#[derive(Default)]
struct GmlContents<'a> {
    has_graph: bool,
    is_directed: bool,
    nodes: Vec<GmlItem<'a>>,
    edges: Vec<GmlItem<'a>>,
}

impl<'a> GmlContents<'a> {
    fn parse(tokens: &mut GmlTokens<'a>) -> Result<GmlContents<'a>> {
        let mut contents = GmlContents::default();
        // The keys of the lists that are open.
        let mut path = Vec::new();
        while let Some(token) = tokens.next()? {
            let GmlToken::Word(key) = token else {
                if token == GmlToken::Close && path.pop().is_some() {
                    continue;
                }
                return Err(Error::new("a bracket stands where a key should").fix(EXPECTED));
            };
            match tokens.next()? {
                Some(GmlToken::Word(value)) => contents.set(&path, key, value),
                Some(GmlToken::Open) => {
                    path.push(key);
                    contents.open(&path, tokens.line)?;
                }
                Some(GmlToken::Close) | None => {
                    let cause = format!("the key `{}` has no value", text::excerpt(key));
                    return Err(Error::new(cause).fix(EXPECTED));
                }
            }
        }
        if !path.is_empty() {
            return Err(
                Error::new("a bracket is not closed").fix("close it, unless the file is cut short")
            );
        }
        if !contents.has_graph {
            return Err(Error::new("the file has no `graph [ … ]`").fix(EXPECTED));
        }
        Ok(contents)
    }

    /// Takes in the start of a list. `path` has the keys of the open lists, ending with its own.
    fn open(&mut self, path: &[&str], line: usize) -> Result<()> {
        match path {
            ["graph"] if self.has_graph => {
                return Err(Error::new("the file has a second graph").fix("keep one"));
            }
            ["graph"] => self.has_graph = true,
            ["graph", "node"] => self.nodes.push(GmlItem { line, ..GmlItem::default() }),
            ["graph", "edge"] => self.edges.push(GmlItem { line, ..GmlItem::default() }),
            _ => {}
        }
        Ok(())
    }

    /// Takes in a key and its value, inside the lists whose keys are the `path`.
    fn set(&mut self, path: &[&str], key: &str, value: &'a str) {
        let item = match path {
            ["graph"] if key == "directed" => {
                self.is_directed = value != "0";
                return;
            }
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
        let mut labels = Vec::new();
        for node in &self.nodes {
            match node.label.or(node.name) {
                None | Some("") => return None,
                Some(label) => labels.push(unescaped(label)),
            }
        }
        let are_distinct = labels.iter().collect::<FxHashSet<_>>().len() == labels.len();
        are_distinct.then_some(labels)
    }
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let mut tokens = GmlTokens { rest: file.text, line: 1 };
    let contents = GmlContents::parse(&mut tokens);
    let contents = file.locate(tokens.line, contents)?;

    // The vertices go by their ids if the labels do not tell them apart.
    let mut labels = contents.labels().unwrap_or_default().into_iter();
    let mut graph = EdgeCollector::default();
    let mut vertices = FxHashMap::default();
    for node in &contents.nodes {
        let id = file.locate(node.line, node.id.ok_or_else(|| missing_key("node", "id")))?;
        let name = labels.next().unwrap_or(id.into());
        let vertex = file.locate(node.line, graph.named(name))?;
        if vertices.insert(id, vertex).is_some() {
            return file.locate(node.line, Err(collector::repeated_id(id)));
        }
    }
    for edge in &contents.edges {
        let end = |id: Option<&str>, key| {
            let id = id.ok_or_else(|| missing_key("edge", key))?;
            vertices.get(id).copied().ok_or_else(|| collector::unknown_id(id))
        };
        let source = file.locate(edge.line, end(edge.source, "source"))?;
        let target = file.locate(edge.line, end(edge.target, "target"))?;
        if contents.is_directed {
            graph.join_one_way(source, target, "`directed 1`")?;
        } else {
            graph.join(source, target)?;
        }
    }
    graph.finish(file.name, "GML")
}

fn missing_key(item: &str, key: &str) -> Error {
    Error::new(format!("this {item} has no {key}")).fix("add it")
}

/// A label with its escapes decoded. GML is ASCII, and spells other characters as HTML does.
fn unescaped(label: &str) -> Cow<'_, str> {
    let Some((plain, escaped)) = label.split_once('&') else { return label.into() };
    let mut name = plain.to_owned();
    for after_ampersand in escaped.split('&') {
        if let Some((entity, rest)) = after_ampersand.split_once(';')
            && let Some(character) = character_of(entity)
        {
            name.push(character);
            name.push_str(rest);
        } else {
            name.push('&');
            name.push_str(after_ampersand);
        }
    }
    name.into()
}

/// The character of an entity such as `quot` or `#233`.
fn character_of(entity: &str) -> Option<char> {
    match entity {
        "amp" => Some('&'),
        "quot" => Some('"'),
        _ => char::from_u32(entity.strip_prefix('#')?.parse().ok()?),
    }
}
