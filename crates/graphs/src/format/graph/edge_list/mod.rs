//! A list of edges: the names of two vertices on each line, perhaps among other columns.
//!
//! Programs write these in many layouts, and a wrong guess gives another graph without any error.
//! So one layout is settled for the whole file, and every line is held to it. If two layouts fit
//! and give different graphs, the file is refused.

mod columns;
mod first_row;
mod lines;
mod names;
mod preamble;
mod table;

use knightlab_base::{Error, Result, text};
use lines::Lines;
use preamble::Preamble;
use table::Table;

use super::fields::{self, Separator};
use super::{GraphFile, Reading, adjacency_list};

const EXPECTED: &str = "give the names of two vertices on each line, with the same separator \
                        throughout, and begin a comment with #";

/// The advice for every layout that is in doubt.
const NAME_THE_COLUMNS: &str =
    "name the columns in a first line, with `source` and `target` for the ends of an edge";

/// The separators other than spaces. Names are likelier to hold the later ones, as `Smith, J` does
/// in a file with tabs, so the first that cuts every line is the only one that is tried.
const MARKS: [Separator; 6] = [
    Separator::Tab,
    Separator::Semicolon,
    Separator::Bar,
    Separator::Link,
    Separator::Comma,
    Separator::Dash,
];

/// These are so common in names that they are tried only if nothing else cuts every line.
const LAST_RESORTS: [Separator; 2] = [Separator::Colon, Separator::Hyphen];

pub(super) fn read(file: GraphFile<'_>) -> Result<Reading> {
    if adjacency_list::is_evident(file) {
        return adjacency_list::read(file);
    }
    let preamble = Preamble::of(file)?;
    let lines = Lines::of(file)?;
    let table = settle(lines, &preamble)?;
    names::require_plausible(&table, file)?;
    preamble.require_vertices(table.edges.vertex_count())?;
    let layout = table.describe();
    table.edges.into_reading(file.name, layout)
}

/// The table of the one separator that fits the whole file.
fn settle<'a>(lines: Lines<'a>, preamble: &Preamble) -> Result<Table<'a>> {
    let cuts_all = |separator: &Separator| lines.iter().all(|line| separator.cuts(line.text));
    let read = |separator| Table::read(lines, separator, preamble);
    let Some(mark) = MARKS.into_iter().find(cuts_all) else {
        let mut others = [Separator::Spaces].into_iter().chain(LAST_RESORTS);
        return others.find(cuts_all).map_or_else(|| Err(uncut_line(lines)), read);
    };
    let marked = read(mark);
    let is_sure = |table: &Table<'_>| table.has_heading || table.has_even_names(count_words);
    if marked.as_ref().is_ok_and(is_sure) || !cuts_all(&Separator::Spaces) {
        return marked;
    }
    let Ok(spaced) = read(Separator::Spaces) else { return marked };
    // The mark may be a part of every name, as in `1,1 2,3`.
    let is_in_every_name = spaced.has_even_names(|name| mark.count_in(name));
    let is_coordinates = |name: &str| are_numbers(name, mark);
    let is_only_in_coordinates =
        spaced.edges.names().all(|name| mark.count_in(name) == 0 || is_coordinates(name));
    match marked {
        _ if is_in_every_name && spaced.edges.names().all(is_coordinates) => Ok(spaced),
        Err(_) if is_in_every_name || is_only_in_coordinates => Ok(spaced),
        Ok(marked) if is_in_every_name || is_as_likely(&spaced, &marked) => {
            Err(two_layouts(&marked, &spaced))
        }
        marked => marked,
    }
}

fn count_words(name: &str) -> usize {
    name.split_whitespace().count()
}

fn are_numbers(name: &str, mark: Separator) -> bool {
    mark.split(name).is_ok_and(|parts| parts.iter().all(fields::Field::is_number))
}

/// Cutting lines in the wrong places makes names that seldom occur again, and so more vertices.
fn is_as_likely(spaced: &Table<'_>, marked: &Table<'_>) -> bool {
    !spaced.has_other_columns && spaced.edges.vertex_count() <= marked.edges.vertex_count()
}

fn two_layouts(marked: &Table<'_>, spaced: &Table<'_>) -> Error {
    let first_edge = |table: &Table<'_>| {
        let names = table.edges.names().take(2).map(|name| format!("`{}`", text::excerpt(name)));
        Vec::from_iter(names).join(" and ")
    };
    Error::new(format!(
        "the names may be separated by {}, as {}, or by spaces, as {}",
        marked.separator,
        first_edge(marked),
        first_edge(spaced),
    ))
    .fix(format!("put the names in quotation marks, or {NAME_THE_COLUMNS}"))
}

/// The error for a file that no separator cuts throughout. It blames the first line that lacks the
/// separator which lasts longest.
fn uncut_line(lines: Lines<'_>) -> Error {
    let mut faults = Vec::new();
    for separator in [Separator::Spaces].into_iter().chain(MARKS.into_iter().rev()) {
        let fault = lines.iter().enumerate().find(|(_, line)| !separator.cuts(line.text));
        faults.extend(fault.map(|(place, line)| (place, separator, line)));
    }
    let (place, separator, line) =
        faults.into_iter().max_by_key(|&(place, ..)| place).expect("no separator cuts every line");
    let shown = text::excerpt(line.text);
    let error = match separator.split(line.text) {
        _ if line.has_arrow() => super::edges::directed("an arrow"),
        Err(error) => error,
        Ok(_) if place == 0 => super::edges::bad_line(line.text, EXPECTED),
        Ok(_) => Error::new(format!(
            "cannot read the line `{shown}`: those above it have names separated by {separator}"
        ))
        .fix(format!("{EXPECTED}; {}", adjacency_list::ADVICE)),
    };
    lines.locate(line, error)
}
