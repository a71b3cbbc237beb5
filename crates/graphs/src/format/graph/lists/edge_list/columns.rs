//! Which columns of a list of edges hold the ends, by its heading or by the look of its first rows.
//!
//! The *ends* of an edge are its two vertices. A *row label* is a first column that only numbers
//! the rows, as pandas and R write.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::heading::{LIKELY_ENDS, SURE_ENDS, UNNAMED_ENDS, find_ends, plain_names};
use super::{FieldRow, NAME_THE_COLUMNS};
use crate::format::graph::lists::adjacency_list;
use crate::format::graph::lists::fields::LineField;

/// Columns that never hold an end. The empty name stands for `id`, `name` and `node` too.
#[rustfmt::skip]
const OTHER_COLUMNS: [&str; 15] = [
    "", "index", "unnamed0", "edge", "key", "type", "label", "weight", "cost", "distance", "length",
    "capacity", "value", "time", "timestamp",
];

/// The first column of fewer rows than this may well ascend by chance.
const FEWEST_ASCENDING_ROWS: usize = 8;

/// Where the parts of an edge are in each row.
#[derive(Clone, Copy)]
pub(super) struct EdgeColumns {
    pub ends: [usize; 2],
    /// Gephi's column that says `Directed` or `Undirected`.
    pub direction: Option<usize>,
    /// The number of columns.
    pub width: usize,
}

impl EdgeColumns {
    /// The columns that a `heading` gives to the first `rows` under it.
    pub fn under_heading(heading: &[LineField<'_>], rows: &[FieldRow<'_>]) -> Result<EdgeColumns> {
        let mut names = plain_names(heading);
        let lacks_a_name =
            !rows.is_empty() && rows.iter().all(|row| row.len() == heading.len() + 1);
        if lacks_a_name && has_unnamed_row_labels(rows)? {
            names.insert(0, String::new());
        }

        let sure_ends = find_ends(&names, &SURE_ENDS);
        if sure_ends.is_none() && is_labelled_matrix(heading, rows) {
            return Err(looks_like_a_matrix());
        }
        let Some(ends) = sure_ends.or_else(|| likely_ends(&names)) else {
            let words: Vec<&str> = heading.iter().map(|field| &*field.text).collect();
            let shown = text::excerpt(&words.join(", "));
            let cause = format!(
                "the heading `{shown}` does not say which columns hold the ends of an edge"
            );
            return Err(Error::new(cause).fix("name those two `source` and `target`"));
        };

        let direction = names.iter().position(|name| name == "type");
        let width = heading.len() + usize::from(lacks_a_name);
        Ok(EdgeColumns { ends, direction, width })
    }

    /// The columns that the `words` of a comment give, if they name the two ends and are as many as
    /// the `rows` have fields.
    pub fn under_comment(words: &[LineField<'_>], rows: &[FieldRow<'_>]) -> Option<EdgeColumns> {
        let ends = find_ends(&plain_names(words), &SURE_ENDS)?;
        let width = words.len();
        let fits = rows.iter().all(|row| row.len() == width);
        fits.then_some(EdgeColumns { ends, direction: None, width })
    }

    /// The columns of some first `rows`, of at most `max_width` fields, that have no heading.
    pub fn without_heading(rows: &[FieldRow<'_>], max_width: usize) -> Result<EdgeColumns> {
        let width = rows[0].len();
        let first_two = EdgeColumns { ends: [0, 1], direction: None, width };
        if rows.iter().any(|row| row.len() != width) {
            // Reading the rows will report the first that differs.
            return Ok(first_two);
        }
        if is_matrix(rows) {
            return Err(looks_like_a_matrix());
        }
        if width > max_width {
            return Err(Error::new(format!(
                "the lines have {width} columns, and nothing says which hold the ends of an edge"
            ))
            .fix(format!("{NAME_THE_COLUMNS}; {}", adjacency_list::ADVICE)));
        }
        // Only three columns are in doubt, and not in a file that is known to allow a fourth.
        if width != 3 || max_width > 3 {
            return Ok(first_two);
        }

        let ends_with_words = rows.iter().all(|row| !row[1].is_number() && !row[2].is_number());
        if counts_rows(rows) && ends_with_words {
            return Ok(EdgeColumns { ends: [1, 2], ..first_two });
        }
        if may_have_row_labels(rows) {
            return Err(doubtful_row_labels());
        }
        if let Some(column) = (0..2).find(|&column| is_keyword(rows, column)) {
            let word = text::excerpt(&rows[0][column].text);
            let cause = format!("`{word}` is on every line, and may be a vertex or only a mark");
            return Err(Error::new(cause).fix(format!("remove it, or {NAME_THE_COLUMNS}")));
        }
        Ok(first_two)
    }
}

/// The columns of the ends under a heading whose plain `names` are not the sure ones.
fn likely_ends(names: &[String]) -> Option<[usize; 2]> {
    let may_hold_an_end = |&column: &usize| !OTHER_COLUMNS.contains(&names[column].as_str());
    let possible: Vec<usize> = (0..names.len()).filter(may_hold_an_end).collect();
    if let [first, second] = possible[..] {
        return Some([first, second]);
    }
    if possible.len() <= 3 {
        return find_ends(names, &UNNAMED_ENDS).or_else(|| find_ends(names, &LIKELY_ENDS));
    }
    // Among columns such as a, b, c and d, or 1, 2, 3 and 4, the first two are nothing special.
    let is_series = names.iter().any(|name| name == "c" || name == "3");
    if is_series { None } else { find_ends(names, &LIKELY_ENDS) }
}

/// Whether rows with one field more than their heading begin with a label, as those of R's
/// `write.table` do. Otherwise they end with a weight. It is an error if that is in doubt.
fn has_unnamed_row_labels(rows: &[FieldRow<'_>]) -> Result<bool> {
    let only_first_is_quoted = rows.iter().all(|row| row[0].is_quoted && !row[1].is_quoted);
    if only_first_is_quoted {
        return Ok(true);
    }

    let may_end_with_weight = rows.iter().all(|row| row[row.len() - 1].is_number());
    if !may_end_with_weight {
        if rows.iter().all(|row| row[0].whole_number().is_some()) {
            return Ok(true);
        }
        return Err(Error::new("the lines have one more column than their heading")
            .fix("name every column, and put a name that holds the separator in quotation marks"));
    }

    let is_wide = rows[0].len() > 3;
    if is_wide || may_have_row_labels(rows) {
        return if counts_rows(rows) { Ok(true) } else { Err(doubtful_row_labels()) };
    }
    // A table that was sorted keeps its labels, in any order.
    if has_distinct_numbers_first(rows) && !ends_with_sure_weight(rows) {
        return Err(doubtful_row_labels());
    }
    Ok(false)
}

/// Whether the first column counts up from 0 or 1.
fn counts_rows(rows: &[FieldRow<'_>]) -> bool {
    let counts_from =
        |first: u64| (first..).zip(rows).all(|(number, row)| row[0].whole_number() == Some(number));
    rows.len() >= 2 && (counts_from(0) || counts_from(1))
}

/// Whether the first column has whole numbers that ascend, as the labels of a filtered table do.
fn first_column_ascends(rows: &[FieldRow<'_>]) -> bool {
    let numbers: Option<Vec<u64>> = rows.iter().map(|row| row[0].whole_number()).collect();
    rows.len() >= FEWEST_ASCENDING_ROWS
        && numbers.is_some_and(|numbers| numbers.is_sorted_by(|above, below| above < below))
}

/// Whether three columns may be a row's label and an edge, as well as an edge and its weight.
fn may_have_row_labels(rows: &[FieldRow<'_>]) -> bool {
    // The edges of a path or a cycle ascend too, and each begins where the last one ended.
    let is_chain_from = |column: usize| {
        rows.windows(2).all(|pair| pair[0][column + 1].text == pair[1][column].text)
    };
    let is_path = is_chain_from(0) && !is_chain_from(1);
    let looks_like_labels = counts_rows(rows) || first_column_ascends(rows);
    rows.len() >= 3 && looks_like_labels && !is_path && !ends_with_sure_weight(rows)
}

/// Whether the third column cannot hold the other end of the second's edges.
fn ends_with_sure_weight(rows: &[FieldRow<'_>]) -> bool {
    let is_fraction = |field: &LineField<'_>| field.is_number() && field.text.contains('.');
    is_constant(rows, 2) || rows.iter().any(|row| is_fraction(&row[2]) && !is_fraction(&row[1]))
}

/// Whether the first column has a different whole number in every row.
fn has_distinct_numbers_first(rows: &[FieldRow<'_>]) -> bool {
    let numbers: FxHashSet<u64> = rows.iter().filter_map(|row| row[0].whole_number()).collect();
    numbers.len() == rows.len()
}

fn doubtful_row_labels() -> Error {
    Error::new("the first column may number the rows, or may hold one end of each edge")
        .fix(format!("{NAME_THE_COLUMNS}; {}", adjacency_list::ADVICE))
}

fn is_constant(rows: &[FieldRow<'_>], column: usize) -> bool {
    rows.iter().all(|row| row[column].text == rows[0][column].text)
}

/// Whether a column has the same word in every row, among numbers, as in `e 1 2` or `1 to 2`.
fn is_keyword(rows: &[FieldRow<'_>], column: usize) -> bool {
    let is_only_word = |row: &FieldRow<'_>| {
        row.iter().enumerate().all(|(index, field)| field.is_number() == (index != column))
    };
    rows.len() >= 2 && is_constant(rows, column) && rows.iter().all(is_only_word)
}

/// Whether rows of one width look like an adjacency matrix, or like a shape drawn with 0 and 1.
fn is_matrix(rows: &[FieldRow<'_>]) -> bool {
    let width = rows[0].len();
    let is_square_with_zero_diagonal = width >= 3
        && rows.len() == width
        && rows.iter().enumerate().all(|(index, row)| row[index].text.parse() == Ok(0.0));

    // Two columns of 0 and 1 may be edges between two vertices, unless a row would be a loop.
    let is_binary = rows.iter().flatten().all(|field| matches!(&*field.text, "0" | "1"));
    let has_loop = rows.iter().any(|row| row[0].text == row[1].text);
    is_square_with_zero_diagonal || (is_binary && rows.len() >= 2 && (width >= 3 || has_loop))
}

/// Whether the rows begin with the heading's labels, in the same order.
fn is_labelled_matrix(heading: &[LineField<'_>], rows: &[FieldRow<'_>]) -> bool {
    let labels = heading.iter().filter(|field| !field.is_empty()).map(|field| &field.text);
    labels.eq(rows.iter().map(|row| &row[0].text))
}

fn looks_like_a_matrix() -> Error {
    Error::new("this looks like a matrix, and not like a list of edges").fix(
        "save a graph's matrix as Matrix Market, in a file that ends in .mtx; \
         draw a shape with # for a square and a dot for a hole",
    )
}
