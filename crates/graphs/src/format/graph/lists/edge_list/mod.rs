//! A list of edges: the names of two vertices on each line, perhaps among other columns.
//!
//! Programs write these in many layouts, and a wrong guess gives another graph without any error.
//! So one layout is settled for the whole file, and every line must fit it. If two layouts fit
//! and give different graphs, the file is refused.

mod columns;
mod first_row;
mod heading;
mod lines;
mod names;
mod preamble;
mod table;

use knightlab_base::{Error, Result, text};
use lines::{EdgeLine, EdgeLines};
use preamble::Preamble;
use table::EdgeTable;

use super::adjacency_list;
use super::fields::{LineField, Separator};
use crate::format::graph::{GraphFile, GraphsInFile, collector};

/// The fields of one line.
type FieldRow<'a> = Vec<LineField<'a>>;

const EXPECTED: &str = "give the names of two vertices on each line, with the same separator \
                        throughout, and begin a comment with #";

/// The advice for every layout that is in doubt.
const NAME_THE_COLUMNS: &str =
    "name the columns in a first line, with `source` and `target` for the ends of an edge";

/// The *marks*: the separators other than spaces. Only the first that cuts every line is tried,
/// because names are likelier to hold the later ones, as `Smith, J` does in a file with tabs.
const MARKS: [Separator; 6] = [
    Separator::Tab,
    Separator::Semicolon,
    Separator::Bar,
    Separator::Link,
    Separator::Comma,
    Separator::Dash,
];

/// These separators are so common in names that they are tried only if nothing else cuts every
/// line.
const LAST_RESORTS: [Separator; 2] = [Separator::Colon, Separator::Hyphen];

pub(in crate::format::graph) fn read(file: GraphFile<'_>) -> Result<GraphsInFile> {
    if adjacency_list::is_evident(file) {
        return adjacency_list::read(file);
    }
    let preamble = Preamble::of(file)?;
    let lines = EdgeLines::of(file)?;
    let table = choose_separator(lines, &preamble)?;
    names::require_plausible(&table, file)?;
    preamble.require_vertices(table.edges.vertex_count())?;
    let layout = table.describe();
    table.edges.finish(file.name, layout)
}

/// The table of the one separator that fits the whole file.
fn choose_separator<'a>(lines: EdgeLines<'a>, preamble: &Preamble) -> Result<EdgeTable<'a>> {
    let cuts_every_line =
        |separator: &Separator| lines.iter().all(|line| separator.cuts(line.text));
    let Some(mark) = MARKS.into_iter().find(cuts_every_line) else {
        let mut others = [Separator::Spaces].into_iter().chain(LAST_RESORTS);
        return match others.find(cuts_every_line) {
            Some(separator) => EdgeTable::read(lines, separator, preamble),
            None => Err(uncut_line(lines)),
        };
    };

    let by_mark = EdgeTable::read(lines, mark, preamble);
    let is_sure = |table: &EdgeTable<'_>| table.has_heading || table.names_agree_in(count_words);
    if by_mark.as_ref().is_ok_and(is_sure) || !cuts_every_line(&Separator::Spaces) {
        return by_mark;
    }
    match EdgeTable::read(lines, Separator::Spaces, preamble) {
        Ok(by_spaces) => choose_mark_or_spaces(mark, by_mark, by_spaces),
        Err(_) => by_mark,
    }
}

/// Chooses between two readings of a file in which both a `mark` and spaces cut every line. The
/// mark may then be a part of the names, as in `1,1 2,3`.
fn choose_mark_or_spaces<'a>(
    mark: Separator,
    by_mark: Result<EdgeTable<'a>>,
    by_spaces: EdgeTable<'a>,
) -> Result<EdgeTable<'a>> {
    let is_coordinates = |name: &str| are_numbers(name, mark);
    let is_in_every_name = by_spaces.names_agree_in(|name| mark.count_in(name));
    if is_in_every_name && by_spaces.edges.names().all(is_coordinates) {
        return Ok(by_spaces);
    }

    let is_only_in_coordinates =
        by_spaces.edges.names().all(|name| mark.count_in(name) == 0 || is_coordinates(name));
    match by_mark {
        Err(_) if is_in_every_name || is_only_in_coordinates => Ok(by_spaces),
        Ok(by_mark) if is_in_every_name || is_as_likely(&by_spaces, &by_mark) => {
            Err(two_layouts(&by_mark, &by_spaces))
        }
        by_mark => by_mark,
    }
}

fn count_words(name: &str) -> usize {
    name.split_whitespace().count()
}

/// Whether a name is numbers with this mark between them.
fn are_numbers(name: &str, mark: Separator) -> bool {
    mark.split(name).is_ok_and(|parts| parts.iter().all(LineField::is_number))
}

/// Whether the reading by spaces is as likely as that by a mark. Cutting lines in the wrong places
/// makes names that seldom occur again, and so more vertices.
fn is_as_likely(by_spaces: &EdgeTable<'_>, by_mark: &EdgeTable<'_>) -> bool {
    !by_spaces.has_other_columns && by_spaces.edges.vertex_count() <= by_mark.edges.vertex_count()
}

/// The error for a file that has two likely readings.
fn two_layouts(by_mark: &EdgeTable<'_>, by_spaces: &EdgeTable<'_>) -> Error {
    let first_edge = |table: &EdgeTable<'_>| {
        let names = table.edges.names().take(2).map(|name| format!("`{}`", text::excerpt(name)));
        names.collect::<Vec<_>>().join(" and ")
    };
    Error::new(format!(
        "the names may be separated by {}, as {}, or by spaces, as {}",
        by_mark.separator,
        first_edge(by_mark),
        first_edge(by_spaces),
    ))
    .fix(format!("put the names in quotation marks, or {NAME_THE_COLUMNS}"))
}

/// The first line that a separator does not cut.
struct UncutLine<'a> {
    separator: Separator,
    /// How many lines above it the separator does cut.
    lines_cut: usize,
    line: EdgeLine<'a>,
}

/// The error for a file that no separator cuts throughout. It takes the separator that cuts the
/// most lines from the top, and names the first line that lacks it.
fn uncut_line(lines: EdgeLines<'_>) -> Error {
    let first_uncut = |separator: Separator| {
        let (lines_cut, line) =
            lines.iter().enumerate().find(|(_, line)| !separator.cuts(line.text))?;
        Some(UncutLine { separator, lines_cut, line })
    };
    // The last of several equals is chosen, so the likeliest separator comes last.
    let separators = [Separator::Spaces].into_iter().chain(MARKS.into_iter().rev());
    let UncutLine { separator, lines_cut, line } = separators
        .filter_map(first_uncut)
        .max_by_key(|uncut| uncut.lines_cut)
        .expect("no separator cuts every line");

    let error = if line.has_arrow() {
        collector::directed("an arrow")
    } else if let Err(error) = separator.split(line.text) {
        error
    } else if lines_cut == 0 {
        collector::bad_line(line.text, EXPECTED)
    } else {
        let shown = text::excerpt(line.text);
        Error::new(format!(
            "cannot read the line `{shown}`: those above it have names separated by {separator}"
        ))
        .fix(format!("{EXPECTED}; {}", adjacency_list::ADVICE))
    };
    lines.locate(line, error)
}
