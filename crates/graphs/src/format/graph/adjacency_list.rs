//! Lists of neighbours: a vertex and then its neighbours on each line, as in `1: 2 6 4` or as
//! networkx's `write_adjlist` gives them, without the colon.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::edges::{self, Edges};
use super::fields::{self, Field, Separator};
use super::{GraphFile, Reading};

/// For the errors of other formats that such a file may meet.
pub(super) const ADVICE: &str = "lists of neighbours belong in a file whose name ends in .adjlist";

const EXPECTED: &str = "give a vertex and then its neighbours on each line, as in `1: 2 6 4`, \
                        and put a name that holds a space or a comma in quotation marks";

const SEPARATORS: [Separator; 4] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Spaces];

/// Whether a file that might be a list of edges shows that it holds lists of neighbours.
pub(super) fn is_evident(file: GraphFile<'_>) -> bool {
    // networkx puts the time at the top of these, and of no list of edges.
    let mut comments = file.lines().take_while(|(_, line)| fields::is_comment(line));
    comments.any(|(_, line)| line.starts_with("# GMT ")) || has_colons(file)
}

fn lines(file: GraphFile<'_>) -> impl Iterator<Item = (usize, &str)> {
    let lines = file.lines().filter(|(_, line)| !fields::is_comment(line));
    lines
        .map(|(number, line)| (number, fields::without_comment(line)))
        .filter(|(_, line)| !line.is_empty())
}

/// The vertex before a colon that ends a word, and the neighbours after it.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let (vertex, neighbours) = Separator::Colon.split_once(line);
    let neighbours =
        neighbours.filter(|it| it.is_empty() || it.starts_with(char::is_whitespace))?;
    let is_one_name = !Separator::Comma.cuts(vertex) && !Separator::Tab.cuts(vertex);
    let has_list = neighbours.trim_start().starts_with('[');
    (is_one_name || has_list).then(|| (vertex.trim(), neighbours.trim()))
}

fn has_colons(file: GraphFile<'_>) -> bool {
    lines(file).next().is_some() && lines(file).all(|(_, line)| split_at_colon(line).is_some())
}

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    let has_colons = has_colons(file);
    let occurs = |separator: &Separator| {
        lines(file).any(|(_, line)| match split_at_colon(line).filter(|_| has_colons) {
            Some((_, neighbours)) => separator.cuts(without_list_brackets(neighbours)),
            None => separator.cuts(line),
        })
    };
    let mut separators: Vec<_> = SEPARATORS.into_iter().filter(occurs).collect();
    if separators.is_empty() || separators == [Separator::Spaces] && has_colons {
        // With one neighbour on each line, spaces may be inside the names.
        separators.insert(0, Separator::Comma);
    }
    let mut readings = Vec::new();
    for separator in separators {
        readings.push(Lists::read(file, separator, has_colons));
    }
    // A wrong separator makes neighbours that have no line of their own.
    let place = readings.iter().position(|lists| lists.as_ref().is_ok_and(|it| it.is_complete));
    let place = place.or_else(|| {
        readings.iter().position(|lists| lists.as_ref().is_ok_and(Lists::has_plain_names))
    });
    let lists = readings.swap_remove(place.unwrap_or(0))?;
    if place.is_none() {
        return Err(
            Error::new("it is not clear what separates the names of the neighbours").fix(EXPECTED)
        );
    }
    let layout = format!("lists of neighbours separated by {}", lists.separator);
    lists.edges.into_reading(file.name, layout)
}

/// Python prints the neighbours as `[2, 6, 4]`. Round brackets are left, since `(0, 1)` is a name.
fn without_list_brackets(neighbours: &str) -> &str {
    let is_list = neighbours.starts_with(['[', '{']);
    fields::inside_brackets(neighbours).filter(|_| is_list).unwrap_or(neighbours)
}

/// The graph that one separator gives.
struct Lists<'a> {
    edges: Edges<'a>,
    separator: Separator,
    /// Whether every vertex has a line of its own.
    is_complete: bool,
}

impl<'a> Lists<'a> {
    fn read(file: GraphFile<'a>, separator: Separator, has_colons: bool) -> Result<Lists<'a>> {
        let mut edges = Edges::default();
        let mut listed = FxHashSet::default();
        for (number, line) in lines(file) {
            let row = file.locate(number, row(line, separator, has_colons))?;
            let mut vertex = None;
            for field in row {
                let named = file.locate(number, edges.named(field.text))?;
                match vertex {
                    None => vertex = Some(named),
                    Some(vertex) => file.locate(number, edges.join(vertex, named))?,
                }
            }
            listed.extend(vertex);
        }
        let is_complete = listed.len() == edges.vertex_count();
        Ok(Lists { edges, separator, is_complete })
    }

    fn has_plain_names(&self) -> bool {
        self.edges.names().all(|name| !SEPARATORS.iter().any(|separator| separator.cuts(name)))
    }
}

/// A line's vertex, and then its neighbours.
fn row(line: &str, separator: Separator, has_colons: bool) -> Result<Vec<Field<'_>>> {
    if line.contains("->") {
        return Err(edges::directed("an arrow"));
    }
    let Some((vertex, neighbours)) = split_at_colon(line).filter(|_| has_colons) else {
        if fields::without_attributes(line) != line {
            return Err(Error::new(format!(
                "the line `{}` has attributes, which lists of neighbours do not",
                text::excerpt(line)
            ))
            .fix("save the graph with networkx's write_adjlist or write_edgelist"));
        }
        return separator.filled_fields(line);
    };
    let mut row = Separator::Tab.filled_fields(vertex)?;
    let neighbours = without_list_brackets(neighbours);
    if row.is_empty() || Separator::Colon.split_once(neighbours).1.is_some() {
        return Err(edges::bad_line(line, EXPECTED));
    }
    row.extend(separator.filled_fields(neighbours)?);
    Ok(row.into_iter().map(fields::without_single_quotes).collect())
}
