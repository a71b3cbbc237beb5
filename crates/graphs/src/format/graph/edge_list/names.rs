//! Signs, in the names of its vertices, that a list of edges has been misread.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::table::Table;
use super::{EXPECTED, NAME_THE_COLUMNS};
use crate::format::graph::edges::Edges;
use crate::format::graph::{GraphFile, fields};

/// What R, pandas and databases write in a cell that has no value. These may also be names.
const MISSING: [&str; 8] = ["NA", "N/A", "n/a", "NaN", "nan", "None", "NULL", "null"];

/// What spreadsheets write in a cell whose formula has failed.
const FAILED: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];

/// Refuses a table with a name that is likelier to be a slip than a vertex.
pub(super) fn require_plausible(table: &Table<'_>, file: GraphFile<'_>) -> Result<()> {
    require_true_comments(&table.edges, file)?;
    require_whole_names(&table.edges)?;
    require_one_spelling(table)?;
    match joined_name(&table.edges).filter(|_| !table.has_heading) {
        Some(name) => Err(Error::new(format!(
            "`{}` may be one name, or a name and a weight with a space between them",
            text::excerpt(name)
        ))
        .fix(format!("use one separator throughout, or {NAME_THE_COLUMNS}"))),
        None => Ok(()),
    }
}

/// Refuses a file whose lines that begin with # may not be comments.
fn require_true_comments(edges: &Edges<'_>, file: GraphFile<'_>) -> Result<()> {
    let hashed_name = edges.names().find(|name| name.starts_with('#'));
    let is_one_word = |remark: &str| !remark.trim().contains(char::is_whitespace);
    let begins_like_lgl = file
        .lines()
        .next()
        .is_some_and(|(_, line)| line.strip_prefix("# ").is_some_and(is_one_word));
    for (number, line) in file.lines() {
        let Some(remark) = line.strip_prefix('#') else { continue };
        let error = if let Some(failed) = FAILED.iter().find(|&failed| line.starts_with(failed)) {
            missing_value(failed)
        } else if let Some(name) = hashed_name
            && remark.starts_with(char::is_alphanumeric)
        {
            Error::new(format!(
                "the name `{}` begins with #, so lines that do may be edges or comments",
                text::excerpt(name)
            ))
            .fix("put such names in quotation marks, and a space after the # of a comment")
        } else if begins_like_lgl && edges.find(remark.trim()).is_some() {
            Error::new("this line names a vertex, as in the format LGL, which is not read")
                .fix("save the graph as a list of edges; if this is a comment, remove it")
        } else {
            continue;
        };
        return Err(error.at(file.place(number)));
    }
    Ok(())
}

fn missing_value(mark: &str) -> Error {
    Error::new(format!("`{mark}` marks a missing value, and not a vertex"))
        .fix("correct its lines, or remove them")
}

fn require_whole_names(edges: &Edges<'_>) -> Result<()> {
    let are_numbered = edges.names().all(|name| fields::is_number(name) || MISSING.contains(&name));
    for name in edges.names() {
        let has_open_bracket = name.starts_with(fields::is_opening_bracket)
            && name.contains(char::is_alphanumeric)
            && fields::bracketed_length(name).is_none();
        let is_rule = name.starts_with("--") && !name.contains(|mark| mark != '-');
        let fault = if FAILED.contains(&name) || are_numbered && MISSING.contains(&name) {
            return Err(missing_value(name));
        } else if name == "." || is_rule || has_open_bracket {
            "looks like punctuation, and not like a vertex"
        } else if name.starts_with([',', ';']) || name.ends_with([',', ';']) {
            "has a separator that the other lines lack"
        } else {
            continue;
        };
        return Err(Error::new(format!("the name `{}` {fault}", text::excerpt(name))).fix(EXPECTED));
    }
    Ok(())
}

fn require_one_spelling(table: &Table<'_>) -> Result<()> {
    match respelt_number(&table.edges).or_else(|| respelt_word(table)) {
        Some([rare, usual]) => Err(Error::new(format!(
            "`{}` and `{}` may be one vertex or two",
            text::excerpt(&rare),
            text::excerpt(&usual)
        ))
        .fix(
            "write each vertex in one way; if they are two words, put the first in quotation marks",
        )),
        None => Ok(()),
    }
}

/// A whole number in two spellings, as when pandas has made one column `2.0` and left the other `2`.
fn respelt_number(edges: &Edges<'_>) -> Option<[String; 2]> {
    if !edges.names().all(fields::is_number) {
        return None;
    }
    edges.names().filter(|name| name.contains(['.', 'e', 'E'])).find_map(|name| {
        let whole = name.parse::<f64>().ok()?.to_string();
        (!whole.contains('.') && edges.find(&whole).is_some()).then(|| [name.to_owned(), whole])
    })
}

/// A name that occurs once, and differs from a commoner one only in capitals, spaces or a full stop.
/// One in quotation marks is meant as it stands.
fn respelt_word(table: &Table<'_>) -> Option<[String; 2]> {
    // Short names such as `a` and `A` often differ on purpose.
    const SHORTEST: usize = 4;
    let plain = |name: &str| {
        let words = name.trim_end_matches('.').split_whitespace();
        Vec::from_iter(words).join(" ").to_lowercase()
    };
    let edges = &table.edges;
    let mentions = edges.mentions();
    let long_names = || edges.names().zip(&mentions).filter(|(name, _)| name.len() >= SHORTEST);
    let is_quoted = |name: &str| edges.find(name).is_some_and(|it| table.quoted.contains(&it));
    let rare = long_names().filter(|&(name, &count)| count == 1 && !is_quoted(name));
    let rare = FxHashMap::from_iter(rare.map(|(name, _)| (plain(name), name)));
    let mut common = long_names().filter(|&(_, &count)| count > 1 && !rare.is_empty());
    common.find_map(|(name, _)| Some([rare.get(&plain(name))?.to_string(), name.to_owned()]))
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
