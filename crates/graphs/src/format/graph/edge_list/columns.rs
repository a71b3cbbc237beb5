//! Which columns of a list of edges hold the ends, by its heading or by the look of its first rows.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::NAME_THE_COLUMNS;
use crate::format::graph::adjacency_list;
use crate::format::graph::fields::Field;

pub(super) type Row<'a> = Vec<Field<'a>>;

/// Names of the two ends that make a line a heading.
const SURE_ENDS: [[&str; 2]; 9] = [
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

/// Names of the two ends that vertices may have too. `1` stands for `node1`, `vertex 1` and `id_1`.
const USUAL_ENDS: [[&str; 2]; 7] = [
    ["1", "2"],
    ["u", "v"],
    ["i", "j"],
    ["a", "b"],
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
];

/// What R and pandas call the first two of some columns that have no names.
const UNNAMED_ENDS: [[&str; 2]; 3] = [["v1", "v2"], ["x1", "x2"], ["0", "1"]];

/// Columns that never hold an end. The empty name stands for `id`, `name` and `node` too.
#[rustfmt::skip]
const OTHER_COLUMNS: [&str; 15] = [
    "", "index", "unnamed0", "edge", "key", "type", "label", "weight", "cost", "distance", "length",
    "capacity", "value", "time", "timestamp",
];

/// Where the parts of an edge are in each row.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub ends: [usize; 2],
    /// Gephi's column that says `Directed` or `Undirected`.
    pub direction: Option<usize>,
    pub width: usize,
}

/// The spelling in which headings are compared: `FromNodeId` and `from_node` are `from`.
fn plain_name(field: &Field<'_>) -> String {
    let mut name = field.text.to_lowercase();
    name.retain(char::is_alphanumeric);
    for word in ["node", "vertex"] {
        name = name.replace(word, "");
    }
    let name = name.strip_suffix("id").or_else(|| name.strip_prefix("id")).unwrap_or(&name);
    name.strip_suffix("name").unwrap_or(name).to_owned()
}

fn find_ends(names: &[String], pairs: &[[&str; 2]]) -> Option<[usize; 2]> {
    let place = |wanted: &str| names.iter().position(|name| name == wanted);
    pairs.iter().find_map(|[first, second]| Some([place(first)?, place(second)?]))
}

/// Whether a row is surely a heading, by its words alone.
pub(super) fn names_the_ends(row: &[Field<'_>]) -> bool {
    find_ends(&row.iter().map(plain_name).collect::<Vec<_>>(), &SURE_ENDS).is_some()
}

/// Whether two words are a usual heading, although they may name vertices.
pub(super) fn may_name_the_ends(row: &[Field<'_>]) -> bool {
    let names: Vec<_> = row.iter().map(plain_name).collect();
    let [first, second] = &names[..] else { return false };
    // `city_a` and `city_b` are one word, with a usual pair before or after it.
    let differ_by = |[one, other]: &[&str; 2]| {
        let have_one_stem = |stems: Option<(&str, &str)>| {
            stems.is_some_and(|(stem, same)| stem == same && stem.len() != 1)
        };
        have_one_stem(first.strip_suffix(one).zip(second.strip_suffix(other)))
            || have_one_stem(first.strip_prefix(one).zip(second.strip_prefix(other)))
    };
    SURE_ENDS.iter().chain(&USUAL_ENDS).chain(&UNNAMED_ENDS).any(differ_by)
}

/// Whether the first row is surely a heading of the `rows` under it.
pub(super) fn is_heading(first: &[Field<'_>], rows: &[Row<'_>]) -> bool {
    if names_the_ends(first) {
        return true;
    }
    let is_column = |column: usize, holds: fn(&Field<'_>) -> bool| {
        rows.len() >= 2 && rows.iter().all(|row| row.get(column).is_some_and(holds))
    };
    // pandas and R leave the cell above their row labels empty.
    let has_row_labels = first[0].is_empty() && is_column(0, |field| !field.is_empty());
    let is_only_here =
        |word: &Field<'_>| rows.iter().flatten().all(|field| field.text != word.text);
    let stands_above_numbers = (0..first.len()).any(|at| is_column(at, |field| field.is_number()))
        && first.iter().all(|word| !word.is_number() && is_only_here(word));
    has_row_labels || stands_above_numbers
}

impl Columns {
    pub fn under_heading(heading: &[Field<'_>], rows: &[Row<'_>]) -> Result<Columns> {
        let mut names: Vec<_> = heading.iter().map(plain_name).collect();
        let is_short = !rows.is_empty() && rows.iter().all(|row| row.len() == heading.len() + 1);
        if is_short && has_unnamed_row_labels(rows)? {
            names.insert(0, String::new());
        }
        let is_other = |&place: &usize| OTHER_COLUMNS.contains(&names[place].as_str());
        let possible: Vec<_> = (0..names.len()).filter(|place| !is_other(place)).collect();
        let by_elimination = <[usize; 2]>::try_from(&possible[..]).ok();
        let ends = match find_ends(&names, &SURE_ENDS) {
            Some(ends) => Some(ends),
            None if is_labelled_matrix(heading, rows) => return Err(matrix()),
            None if possible.len() <= 3 => by_elimination
                .or_else(|| find_ends(&names, &UNNAMED_ENDS))
                .or_else(|| find_ends(&names, &USUAL_ENDS)),
            // Columns such as a, b, c and d, or 1, 2, 3 and 4, are all of one sort.
            None if names.iter().any(|name| name == "c" || name == "3") => None,
            None => find_ends(&names, &USUAL_ENDS),
        };
        let Some(ends) = ends else {
            let shown = heading.iter().map(|field| &*field.text).collect::<Vec<_>>().join(", ");
            return Err(Error::new(format!(
                "the heading `{}` does not say which columns hold the ends of an edge",
                text::excerpt(&shown)
            ))
            .fix("name those two `source` and `target`"));
        };
        let width = if is_short { heading.len() + 1 } else { names.len() };
        Ok(Columns { ends, direction: names.iter().position(|name| name == "type"), width })
    }

    /// `None` unless the words of a comment name the ends, and as many columns as the `rows` have.
    pub fn under_comment(words: &[Field<'_>], rows: &[Row<'_>]) -> Option<Columns> {
        let ends = find_ends(&words.iter().map(plain_name).collect::<Vec<_>>(), &SURE_ENDS)?;
        let width = words.len();
        rows.iter().all(|row| row.len() == width).then_some(Columns {
            ends,
            direction: None,
            width,
        })
    }

    /// The columns of some first `rows`, of at most `most_width` fields, that have no heading.
    pub fn without_heading(rows: &[Row<'_>], most_width: usize) -> Result<Columns> {
        let width = rows[0].len();
        let plain = Columns { ends: [0, 1], direction: None, width };
        if rows.iter().any(|row| row.len() != width) {
            // Reading the rows will blame the first that differs.
            return Ok(plain);
        } else if is_matrix(rows) {
            return Err(matrix());
        } else if width > most_width {
            return Err(Error::new(format!(
                "the lines have {width} columns, and nothing says which hold the ends of an edge"
            ))
            .fix(format!("{NAME_THE_COLUMNS}; {}", adjacency_list::ADVICE)));
        } else if width != 3 || most_width > 3 {
            return Ok(plain);
        }
        if counts_rows(rows) && rows.iter().all(|row| !row[1].is_number() && !row[2].is_number()) {
            return Ok(Columns { ends: [1, 2], ..plain });
        } else if may_have_row_labels(rows) {
            return Err(doubtful_row_labels());
        }
        match (0..2).find(|&column| is_keyword(rows, column)) {
            Some(column) => Err(Error::new(format!(
                "`{}` is on every line, and may be a vertex or only a mark",
                text::excerpt(&rows[0][column].text)
            ))
            .fix(format!("remove it, or {NAME_THE_COLUMNS}"))),
            None => Ok(plain),
        }
    }
}

/// Whether rows with one field more than their heading begin with a label, as those of R's
/// `write.table` do. Otherwise they end with a weight.
fn has_unnamed_row_labels(rows: &[Row<'_>]) -> Result<bool> {
    let all = |holds: fn(&Row<'_>) -> bool| rows.iter().all(holds);
    let ends_with_weight = all(|row| row[row.len() - 1].is_number());
    let only_first_is_quoted = all(|row| row[0].is_quoted && !row[1].is_quoted);
    if only_first_is_quoted || !ends_with_weight && all(|row| row[0].whole_number().is_some()) {
        return Ok(true);
    } else if !ends_with_weight {
        return Err(Error::new("the lines have one more column than their heading")
            .fix("name every column, and put a name that holds the separator in quotation marks"));
    }
    let is_wide = rows[0].len() > 3;
    match may_have_row_labels(rows) {
        true if counts_rows(rows) => Ok(true),
        true => Err(doubtful_row_labels()),
        false if is_wide && counts_rows(rows) => Ok(true),
        false if is_wide => Err(doubtful_row_labels()),
        // A table that was sorted keeps its labels, in any order.
        false if has_distinct_numbers_first(rows) && !ends_with_sure_weight(rows) => {
            Err(doubtful_row_labels())
        }
        false => Ok(false),
    }
}

/// Whether the first column counts up from 0 or 1.
fn counts_rows(rows: &[Row<'_>]) -> bool {
    let counts_from =
        |first: u64| (first..).zip(rows).all(|(number, row)| row[0].whole_number() == Some(number));
    rows.len() >= 2 && (counts_from(0) || counts_from(1))
}

/// Whether three columns may be a row's label and an edge, as well as an edge and its weight.
fn may_have_row_labels(rows: &[Row<'_>]) -> bool {
    // A table that was filtered keeps its labels, but a few numbers may ascend by chance.
    let ascends = rows.len() >= 8
        && rows.windows(2).all(|pair| {
            let numbers = pair[0][0].whole_number().zip(pair[1][0].whole_number());
            numbers.is_some_and(|(upper, lower)| upper < lower)
        });
    // The edges of a path or a cycle ascend too, and each begins where the last one ended.
    let is_chain =
        |from: usize| rows.windows(2).all(|pair| pair[0][from + 1].text == pair[1][from].text);
    let is_path = is_chain(0) && !is_chain(1);
    rows.len() >= 3 && (counts_rows(rows) || ascends) && !is_path && !ends_with_sure_weight(rows)
}

/// Whether the third column cannot hold the other end of the second's edges.
fn ends_with_sure_weight(rows: &[Row<'_>]) -> bool {
    let is_fraction = |field: &Field<'_>| field.is_number() && field.text.contains('.');
    is_constant(rows, 2) || rows.iter().any(|row| is_fraction(&row[2]) && !is_fraction(&row[1]))
}

fn has_distinct_numbers_first(rows: &[Row<'_>]) -> bool {
    let numbers: FxHashSet<u64> = rows.iter().filter_map(|row| row[0].whole_number()).collect();
    numbers.len() == rows.len()
}

fn doubtful_row_labels() -> Error {
    Error::new("the first column may number the rows, or may hold one end of each edge")
        .fix(format!("{NAME_THE_COLUMNS}; {}", adjacency_list::ADVICE))
}

fn is_constant(rows: &[Row<'_>], column: usize) -> bool {
    rows.iter().all(|row| row[column].text == rows[0][column].text)
}

/// Whether a column has the same word in every row, among numbers, as in `e 1 2` or `1 to 2`.
fn is_keyword(rows: &[Row<'_>], column: usize) -> bool {
    let is_among_numbers = |row: &Row<'_>| {
        row.iter().enumerate().all(|(at, field)| field.is_number() != (at == column))
    };
    rows.len() >= 2 && is_constant(rows, column) && rows.iter().all(is_among_numbers)
}

/// Whether rows of one width look like an adjacency matrix, or like a shape drawn with 0 and 1.
fn is_matrix(rows: &[Row<'_>]) -> bool {
    let width = rows[0].len();
    let is_binary = rows.iter().flatten().all(|field| matches!(&*field.text, "0" | "1"));
    let has_loop = rows.iter().any(|row| row[0].text == row[1].text);
    let has_empty_diagonal = width >= 3
        && rows.len() == width
        && rows.iter().enumerate().all(|(at, row)| row[at].text.parse() == Ok(0.0));
    has_empty_diagonal || is_binary && rows.len() >= 2 && (width >= 3 || has_loop)
}

/// Whether each row begins with the heading of the column that has its place.
fn is_labelled_matrix(heading: &[Field<'_>], rows: &[Row<'_>]) -> bool {
    let labels: Vec<_> = heading.iter().filter(|field| !field.is_empty()).collect();
    labels.len() == rows.len() && labels.iter().zip(rows).all(|(it, row)| it.text == row[0].text)
}

fn matrix() -> Error {
    Error::new("this looks like a matrix, and not like a list of edges").fix(
        "save a graph's matrix as Matrix Market, in a file that ends in .mtx; \
         draw a shape with # for a square and a dot for a hole",
    )
}
