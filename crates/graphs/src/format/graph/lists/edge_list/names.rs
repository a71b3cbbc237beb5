//! Signs, in the names of its vertices, that a list of edges has been misread.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::table::EdgeTable;
use super::{EXPECTED, NAME_THE_COLUMNS};
use crate::format::graph::GraphFile;
use crate::format::graph::collector::EdgeCollector;
use crate::format::graph::lists::fields;

/// What R, pandas and databases write in a cell that has no value. These may also be names.
const MISSING_VALUES: [&str; 8] = ["NA", "N/A", "n/a", "NaN", "nan", "None", "NULL", "null"];

/// What spreadsheets write in a cell whose formula has failed.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];

/// Names such as `a` and `A` often differ on purpose, so only those of this length are compared.
const SHORTEST_COMPARED: usize = 4;

/// Refuses a table with a name that is likelier to be a mistake than a vertex.
pub(super) fn require_plausible(table: &EdgeTable<'_>, file: GraphFile<'_>) -> Result<()> {
    require_true_comments(&table.edges, file)?;
    require_whole_names(&table.edges)?;
    require_one_spelling(table)?;
    if !table.has_heading
        && let Some(name) = name_with_weight(&table.edges)
    {
        let name = text::excerpt(name);
        let cause =
            format!("`{name}` may be one name, or a name and a weight with a space between them");
        let fix = format!("use one separator throughout, or {NAME_THE_COLUMNS}");
        return Err(Error::new(cause).fix(fix));
    }
    Ok(())
}

/// Refuses a file whose lines that begin with # may not be comments.
fn require_true_comments(edges: &EdgeCollector<'_>, file: GraphFile<'_>) -> Result<()> {
    let hashed_name = edges.names().find(|name| name.starts_with('#'));
    // The format LGL begins with `# vertex`, and lists that vertex's neighbours under it.
    let is_one_word = |remark: &str| !remark.trim().contains(char::is_whitespace);
    let begins_like_lgl = file
        .lines()
        .next()
        .is_some_and(|(_, line)| line.strip_prefix("# ").is_some_and(is_one_word));
    for (number, line) in file.lines() {
        let Some(remark) = line.strip_prefix('#') else { continue };
        let error =
            if let Some(code) = SPREADSHEET_ERRORS.iter().find(|&code| line.starts_with(code)) {
                missing_value(code)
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

/// Refuses a name that marks a missing value, or is punctuation, or has some left on it.
fn require_whole_names(edges: &EdgeCollector<'_>) -> Result<()> {
    let are_numbered =
        edges.names().all(|name| fields::is_number(name) || MISSING_VALUES.contains(&name));
    for name in edges.names() {
        let has_open_bracket = name.starts_with(fields::is_opening_bracket)
            && name.contains(char::is_alphanumeric)
            && fields::bracketed_length(name).is_none();
        let is_rule = name.starts_with("--") && !name.contains(|mark| mark != '-');
        if SPREADSHEET_ERRORS.contains(&name) || (are_numbered && MISSING_VALUES.contains(&name)) {
            return Err(missing_value(name));
        }
        let fault = if name == "." || is_rule || has_open_bracket {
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

/// Refuses two names that seem to be spellings of one vertex.
fn require_one_spelling(table: &EdgeTable<'_>) -> Result<()> {
    let Some([rare, common]) =
        number_in_two_spellings(&table.edges).or_else(|| word_in_two_spellings(table))
    else {
        return Ok(());
    };
    let rare = text::excerpt(&rare);
    let common = text::excerpt(&common);
    Err(Error::new(format!("`{rare}` and `{common}` may be one vertex or two")).fix(
        "write each vertex in one way; if they are two words, put the first in quotation marks",
    ))
}

/// A whole number in two spellings, as when pandas has made one column `2.0` and left the other
/// `2`.
fn number_in_two_spellings(edges: &EdgeCollector<'_>) -> Option<[String; 2]> {
    if !edges.names().all(fields::is_number) {
        return None;
    }
    edges.names().filter(|name| name.contains(['.', 'e', 'E'])).find_map(|name| {
        let as_integer = name.parse::<f64>().ok()?.to_string();
        (!as_integer.contains('.') && edges.find(&as_integer).is_some())
            .then(|| [name.to_owned(), as_integer])
    })
}

/// A name that occurs once, and a commoner one from which it differs only in capitals, spaces or a
/// full stop. A name in quotation marks is meant as it stands.
fn word_in_two_spellings(table: &EdgeTable<'_>) -> Option<[String; 2]> {
    let mentions = table.edges.mentions();
    let long_names =
        || (0..).zip(table.edges.names()).filter(|(_, name)| name.len() >= SHORTEST_COMPARED);

    let mut rare_names = FxHashMap::default();
    for (vertex, name) in long_names() {
        if mentions[vertex as usize] == 1 && !table.quoted.contains(&vertex) {
            rare_names.insert(loose_spelling(name), name);
        }
    }
    if rare_names.is_empty() {
        return None;
    }

    for (vertex, name) in long_names() {
        if mentions[vertex as usize] > 1
            && let Some(&rare) = rare_names.get(&loose_spelling(name))
        {
            return Some([rare.to_owned(), name.to_owned()]);
        }
    }
    None
}

/// A name in small letters, with single spaces, and without a full stop at its end.
fn loose_spelling(name: &str) -> String {
    let words: Vec<&str> = name.trim_end_matches('.').split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// A name such as `b 2.5` in `a,b 2.5`: it never comes first, and begins with another vertex's.
fn name_with_weight<'a>(edges: &'a EdgeCollector<'_>) -> Option<&'a str> {
    let has_space = |name: &str| name.contains(char::is_whitespace);
    if !edges.names().any(has_space) || edges.first_ends().any(has_space) {
        return None;
    }
    edges.names().find(|name| {
        name.split_once(char::is_whitespace).is_some_and(|(first, _)| edges.find(first).is_some())
    })
}
