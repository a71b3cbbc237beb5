//! Signs, in the names of its vertices, that a list of edges has been misread.

use super::table::Table;
use crate::error::{Error, Result};
use crate::format::graph::edges::Edges;
use crate::format::graph::{GraphFile, fields};
use crate::text;

/// What R, pandas, databases and spreadsheets write in a cell that has no value.
const MISSING: [&str; 7] = ["NA", "NaN", "nan", "None", "NULL", "null", "#N/A"];

/// Refuses a table with a name that is likelier to be a slip than a vertex.
pub(super) fn require_plausible(table: &Table<'_>, file: GraphFile<'_>) -> Result<()> {
    let edges = &table.edges;
    let are_numbered = edges.names().all(|name| fields::is_number(name) || MISSING.contains(&name));
    let has_bare_comment = file.lines().any(|(_, line)| {
        line.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
    });
    for name in edges.names() {
        let refuse = |cause: &str, fix: &str| {
            Err(Error::new(format!("the name `{}` {cause}", text::excerpt(name))).fix(fix))
        };
        let is_open = name.starts_with(fields::is_opening_bracket)
            && name.len() > 1
            && fields::bracketed_length(name).is_none()
            && name.contains(char::is_alphanumeric);
        if are_numbered && MISSING.contains(&name) {
            return refuse("stands among numbers, and marks a missing value", "remove its lines");
        } else if name.strip_suffix(".0").is_some_and(|whole| edges.find(whole).is_some()) {
            return refuse("also occurs without its `.0`", "write each vertex in one way");
        } else if name.chars().all(|mark| mark == '.') || name.starts_with("--") || is_open {
            return refuse("looks like punctuation, and not like a vertex", super::EXPECTED);
        } else if name.starts_with([',', ';']) || name.ends_with([',', ';']) {
            return refuse("has a separator that the other lines lack", super::EXPECTED);
        } else if name.starts_with('#') && has_bare_comment {
            return refuse(
                "begins with #, so the lines that do may be edges or comments",
                "put such names in quotation marks, and a space after the # of a comment",
            );
        }
    }
    match joined_name(edges).filter(|_| !table.has_heading) {
        Some(name) => Err(Error::new(format!(
            "`{}` may be one name, or a name and a weight with a space between them",
            text::excerpt(name)
        ))
        .fix(format!("use one separator throughout, or {}", super::NAME_THE_COLUMNS))),
        None => Ok(()),
    }
}

/// A name such as `b 2.5` in `a,b 2.5`: it never comes first, and begins with another vertex's.
fn joined_name<'a>(edges: &'a Edges<'_>) -> Option<&'a str> {
    let has_space = |name: &str| name.contains(char::is_whitespace);
    if !edges.names().any(has_space) || edges.first_ends().any(has_space) {
        return None;
    }
    edges.names().find(|name| {
        name.split_once(char::is_whitespace).is_some_and(|(first, _)| edges.find(first).is_some())
    })
}
