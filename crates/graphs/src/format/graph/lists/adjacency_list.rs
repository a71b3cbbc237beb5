//! Lists of neighbours: a vertex and then its neighbours on each line, as in `1: 2 6 4` or as
//! networkx's `write_adjlist` gives them, without the colon.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::fields::{self, LineField, Separator};
use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::{GraphFile, GraphsInFile};

/// Advice for the errors that a list of neighbours causes if it is read as a list of edges.
pub(super) const ADVICE: &str = "lists of neighbours belong in a file whose name ends in .adjlist";

const EXPECTED: &str = "give a vertex and then its neighbours on each line, as in `1: 2 6 4`, \
                        and put a name that holds a space or a comma in quotation marks";

const SEPARATORS: [Separator; 4] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Spaces];

/// Whether a file that might be a list of edges shows that it holds lists of neighbours.
pub(in crate::format::graph) fn is_evident(file: GraphFile<'_>) -> bool {
    // networkx puts the time at the top of these, and of no list of edges.
    let mut comments = file.lines().take_while(|(_, line)| fields::is_comment(line));
    comments.any(|(_, line)| line.starts_with("# GMT ")) || has_colons(file)
}

/// The numbered lines that hold anything but a comment, without their comments.
fn lines(file: GraphFile<'_>) -> impl Iterator<Item = (usize, &str)> {
    let lines = file.lines().filter(|(_, line)| !fields::is_comment(line));
    lines
        .map(|(number, line)| (number, fields::without_comment(line)))
        .filter(|(_, line)| !line.is_empty())
}

/// The vertex before a colon that ends a word, and the neighbours after it.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let (vertex, Some(neighbours)) = Separator::Colon.split_once(line) else { return None };
    let ends_word = neighbours.is_empty() || neighbours.starts_with(char::is_whitespace);
    let is_one_name = !Separator::Comma.cuts(vertex) && !Separator::Tab.cuts(vertex);
    let has_list = neighbours.trim_start().starts_with('[');
    (ends_word && (is_one_name || has_list)).then(|| (vertex.trim(), neighbours.trim()))
}

/// Whether every line has a colon after its vertex.
fn has_colons(file: GraphFile<'_>) -> bool {
    lines(file).next().is_some() && lines(file).all(|(_, line)| split_at_colon(line).is_some())
}

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    let has_colons = has_colons(file);
    let mut readings: Vec<Result<NeighbourLists<'_>>> = possible_separators(file, has_colons)
        .into_iter()
        .map(|separator| NeighbourLists::read(file, separator, has_colons))
        .collect();

    // A wrong separator makes neighbours that have no line of their own, or leaves the right
    // separator inside the names.
    let first_that = |is_likely: fn(&NeighbourLists<'_>) -> bool| {
        readings.iter().position(|reading| reading.as_ref().is_ok_and(is_likely))
    };
    let best = first_that(|lists| lists.is_complete)
        .or_else(|| first_that(|lists| lists.has_plain_names()));
    let Some(best) = best else {
        // A fault in the likeliest reading says more than the doubt does.
        readings.swap_remove(0)?;
        let cause = "it is not clear what separates the names of the neighbours";
        return Err(Error::new(cause).fix(EXPECTED));
    };

    let lists = readings.swap_remove(best)?;
    let layout = format!("lists of neighbours separated by {}", lists.separator);
    lists.edges.finish(file.name, layout)
}

/// The separators that may stand between neighbours, the likeliest first. There is at least one.
fn possible_separators(file: GraphFile<'_>, has_colons: bool) -> Vec<Separator> {
    let occurs = |separator: &Separator| {
        lines(file).any(|(_, line)| match split_at_colon(line) {
            Some((_, neighbours)) if has_colons => {
                separator.cuts(without_list_brackets(neighbours))
            }
            _ => separator.cuts(line),
        })
    };
    let mut separators: Vec<Separator> = SEPARATORS.into_iter().filter(occurs).collect();
    if separators.is_empty() || (separators == [Separator::Spaces] && has_colons) {
        // With one neighbour on each line, spaces may be inside the names.
        separators.insert(0, Separator::Comma);
    }
    separators
}

/// Python prints the neighbours as `[2, 6, 4]`. Round brackets are left, since `(0, 1)` is a name.
fn without_list_brackets(neighbours: &str) -> &str {
    match fields::inside_brackets(neighbours) {
        Some(inside) if neighbours.starts_with(['[', '{']) => inside,
        _ => neighbours,
    }
}

/// The graph that one separator gives.
struct NeighbourLists<'a> {
    edges: EdgeCollector<'a>,
    separator: Separator,
    /// Whether every vertex has a line of its own.
    is_complete: bool,
}

impl<'a> NeighbourLists<'a> {
    fn read(
        file: GraphFile<'a>,
        separator: Separator,
        has_colons: bool,
    ) -> Result<NeighbourLists<'a>> {
        let mut edges = EdgeCollector::default();
        let mut have_lines = FxHashSet::default();
        for (number, line) in lines(file) {
            let mut names = file.locate(number, row(line, separator, has_colons))?.into_iter();
            let Some(first) = names.next() else { continue };
            let vertex = file.locate(number, edges.named(first.text))?;
            have_lines.insert(vertex);
            for name in names {
                let neighbour = file.locate(number, edges.named(name.text))?;
                file.locate(number, edges.join(vertex, neighbour))?;
            }
        }
        let is_complete = have_lines.len() == edges.vertex_count();
        Ok(NeighbourLists { edges, separator, is_complete })
    }

    /// Whether no name holds anything that could be a separator.
    fn has_plain_names(&self) -> bool {
        self.edges.names().all(|name| !SEPARATORS.iter().any(|separator| separator.cuts(name)))
    }
}

/// A line's vertex, and then its neighbours.
fn row(line: &str, separator: Separator, has_colons: bool) -> Result<Vec<LineField<'_>>> {
    if line.contains("->") {
        return Err(collector::directed("an arrow"));
    }
    if has_colons && let Some((vertex, neighbours)) = split_at_colon(line) {
        let mut row = Separator::Tab.filled_fields(vertex)?;
        let neighbours = without_list_brackets(neighbours);
        let (_, after_second_colon) = Separator::Colon.split_once(neighbours);
        if row.is_empty() || after_second_colon.is_some() {
            return Err(collector::bad_line(line, EXPECTED));
        }
        row.extend(separator.filled_fields(neighbours)?);
        return Ok(row.into_iter().map(fields::without_single_quotes).collect());
    }
    if fields::without_attributes(line) != line {
        let shown = text::excerpt(line);
        let cause = format!("the line `{shown}` has attributes, which lists of neighbours do not");
        return Err(
            Error::new(cause).fix("save the graph with networkx's write_adjlist or write_edgelist")
        );
    }
    separator.filled_fields(line)
}
