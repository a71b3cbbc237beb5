//! Recognising the heading of a list of edges, and the names that it gives to the two ends.

use super::FieldRow;
use crate::format::graph::lists::fields::LineField;

/// Names for the columns of an edge's two vertices, its *ends*, that surely make a line a heading.
pub(super) const SURE_ENDS: [[&str; 2]; 9] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["src", "trg"],
    ["source", "dest"],
    ["source", "destination"],
    ["origin", "destination"],
];

/// Common names for those columns, which could also be the names of vertices. `1` stands for
/// `node1`, `vertex 1` and `id_1`.
pub(super) const LIKELY_ENDS: [[&str; 2]; 7] = [
    ["1", "2"],
    ["u", "v"],
    ["i", "j"],
    ["a", "b"],
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
];

/// What R and pandas call the first two of some columns that have no names.
pub(super) const UNNAMED_ENDS: [[&str; 2]; 3] = [["v1", "v2"], ["x1", "x2"], ["0", "1"]];

/// A row's words in the spelling in which headings are compared: `FromNodeId` and `from_node` are
/// both `from`.
pub(super) fn plain_names(row: &[LineField<'_>]) -> Vec<String> {
    row.iter().map(|field| plain_name(&field.text)).collect()
}

fn plain_name(word: &str) -> String {
    let mut name = word.to_lowercase();
    name.retain(char::is_alphanumeric);
    let name = name.replace("node", "").replace("vertex", "");
    let name = name.strip_suffix("id").or_else(|| name.strip_prefix("id")).unwrap_or(&name);
    name.strip_suffix("name").unwrap_or(name).to_owned()
}

/// The columns of the first of some `pairs` whose two names are both among the plain `names`.
pub(super) fn find_ends(names: &[String], pairs: &[[&str; 2]]) -> Option<[usize; 2]> {
    let column = |wanted: &str| names.iter().position(|name| name == wanted);
    pairs.iter().find_map(|[first, second]| Some([column(first)?, column(second)?]))
}

/// Whether a row is surely a heading, by its words alone.
pub(super) fn names_the_ends(row: &[LineField<'_>]) -> bool {
    find_ends(&plain_names(row), &SURE_ENDS).is_some()
}

/// Whether two words are a common heading, although they may name vertices. The words may share a
/// stem, before or after a known pair of names, as `city_a` and `city_b` do.
pub(super) fn may_name_the_ends(row: &[LineField<'_>]) -> bool {
    let [first, second] = &plain_names(row)[..] else { return false };
    // A stem of one letter, as in `p1` and `p2`, is likelier to be that of vertices.
    let is_one_stem = |stem: Option<&str>, other: Option<&str>| {
        stem == other && stem.is_some_and(|stem| stem.len() != 1)
    };
    SURE_ENDS.iter().chain(&LIKELY_ENDS).chain(&UNNAMED_ENDS).any(|[one, other]| {
        is_one_stem(first.strip_suffix(one), second.strip_suffix(other))
            || is_one_stem(first.strip_prefix(one), second.strip_prefix(other))
    })
}

/// Whether the first row is surely a heading of the `rows` under it.
pub(super) fn is_heading(first: &[LineField<'_>], rows: &[FieldRow<'_>]) -> bool {
    if names_the_ends(first) {
        return true;
    }
    if rows.len() < 2 {
        return false;
    }
    let holds_in_column = |column: usize, holds: fn(&LineField<'_>) -> bool| {
        rows.iter().all(|row| row.get(column).is_some_and(holds))
    };

    // pandas and R leave the cell above their row labels empty.
    if first[0].is_empty() && holds_in_column(0, |field| !field.is_empty()) {
        return true;
    }

    // Words that occur nowhere else, above a column of numbers, are no edge.
    let has_column_of_numbers =
        (0..first.len()).any(|column| holds_in_column(column, |field| field.is_number()));
    let occurs_later =
        |word: &LineField<'_>| rows.iter().flatten().any(|field| field.text == word.text);
    has_column_of_numbers && first.iter().all(|word| !word.is_number() && !occurs_later(word))
}
