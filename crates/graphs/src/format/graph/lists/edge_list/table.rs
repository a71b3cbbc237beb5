//! Reading every line of a list of edges with one separator.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::columns::EdgeColumns;
use super::first_row::{Evidence, FirstRow};
use super::lines::{EdgeLine, EdgeLines};
use super::preamble::Preamble;
use super::{EXPECTED, FieldRow, NAME_THE_COLUMNS, heading};
use crate::format::graph::collector::{self, EdgeCollector};
use crate::format::graph::lists::adjacency_list;
use crate::format::graph::lists::fields::{self, LineField, Separator};

/// How many rows decide which columns hold the ends.
const SAMPLE_ROWS: usize = 1000;

/// The edges that one separator gives.
pub(super) struct EdgeTable<'a> {
    pub edges: EdgeCollector<'a>,
    pub separator: Separator,
    pub has_heading: bool,
    /// Whether there are columns beside those of the two ends.
    pub has_other_columns: bool,
    /// The vertices whose names stand in quotation marks somewhere.
    pub quoted: FxHashSet<u32>,
    /// Whether the first line gives the numbers of vertices and edges.
    has_counts: bool,
    /// The number of rows that hold edges.
    rows: u64,
    /// How often the later rows name each end of the first edge.
    mentions: [u64; 2],
}

/// Reads the rows of a file with one separator, and one guess at what its first row is.
#[derive(Clone, Copy)]
struct EdgeRowReader<'a, 'b> {
    lines: EdgeLines<'a>,
    separator: Separator,
    preamble: &'b Preamble,
    first_row: FirstRow,
}

impl<'a> EdgeTable<'a> {
    /// Reads a file with a separator that cuts every line, and works out what its first row is.
    pub fn read(
        lines: EdgeLines<'a>,
        separator: Separator,
        preamble: &Preamble,
    ) -> Result<EdgeTable<'a>> {
        if let Some(line) = lines.iter().find(|line| line.has_arrow()) {
            return Err(lines.locate(line, collector::directed("an arrow")));
        }
        let reader = |first_row| EdgeRowReader { lines, separator, preamble, first_row };
        let at_first_line = |error| lines.locate(lines.first(), error);

        // Most headings show in the first rows alone.
        let top = lines.row(lines.first(), separator)?;
        let sample = reader(FirstRow::Heading).sample()?;
        if heading::is_heading(&top, &sample) {
            let columns = EdgeColumns::under_heading(&top, &sample).map_err(at_first_line)?;
            return reader(FirstRow::Heading).read_edges(columns);
        }

        let first = reader(FirstRow::Edge).row(lines.first())?;
        if let Some(table) = reader(FirstRow::Counts).weighted_under_counts(&first) {
            return Ok(table);
        }

        // Otherwise the first row is read as an edge, and the whole graph shows whether it is one.
        let table = reader(FirstRow::Edge).read_edges_without_heading()?;
        let evidence = Evidence {
            first: &first,
            separator,
            edges: &table.edges,
            later_rows: table.rows - 1,
            mentions: table.mentions,
        };
        match evidence.judge().map_err(at_first_line)? {
            FirstRow::Edge => Ok(table),
            first_row => reader(first_row).read_edges_without_heading(),
        }
    }

    /// Whether a measure, such as the number of words, is the same for every name.
    pub fn names_agree_in(&self, measure: impl Fn(&str) -> usize) -> bool {
        let mut measures = self.edges.names().map(measure);
        let first = measures.next();
        measures.all(|other| Some(other) == first)
    }

    /// The table's layout, in words that can follow "read as".
    pub fn describe(&self) -> String {
        let mut words = format!("a list of edges separated by {}", self.separator);
        if self.has_heading {
            words += ", under a heading";
        } else if self.has_counts {
            words += ", under the numbers of vertices and edges";
        }
        if self.has_other_columns {
            words += ", with other columns ignored";
        }
        words
    }
}

impl<'a> EdgeRowReader<'a, '_> {
    fn edge_lines(self) -> impl Iterator<Item = EdgeLine<'a>> {
        self.lines.iter().skip(usize::from(self.first_row != FirstRow::Edge))
    }

    /// A line's fields, of which there must be two or more. Without a heading, empty fields are
    /// dropped, since several tabs may only line the names up.
    fn row(self, line: EdgeLine<'a>) -> Result<FieldRow<'a>> {
        let mut row = self.lines.row(line, self.separator)?;
        if self.first_row != FirstRow::Heading {
            row.retain(|field| !field.is_empty());
        }
        if row.len() < 2 {
            return Err(self.lines.locate(line, collector::bad_line(line.text, EXPECTED)));
        }
        Ok(row)
    }

    /// The first rows that hold edges.
    fn sample(self) -> Result<Vec<FieldRow<'a>>> {
        self.edge_lines().take(SAMPLE_ROWS).map(|line| self.row(line)).collect()
    }

    /// The table of weighted edges under a `first` row of two numbers, if those count its vertices
    /// and its rows.
    fn weighted_under_counts(self, first: &[LineField<'_>]) -> Option<EdgeTable<'a>> {
        let [vertices, edges] = first else { return None };
        let counts = [vertices.whole_number()?, edges.whole_number()?];
        if self.row(self.edge_lines().next()?).ok()?.len() != 3 {
            return None;
        }
        let table = self.read_edges_without_heading().ok()?;
        (counts == [table.edges.vertex_count() as u64, table.rows]).then_some(table)
    }

    /// Reads every edge, from the columns that the last comment names or that the rows suggest.
    fn read_edges_without_heading(self) -> Result<EdgeTable<'a>> {
        // The two ends may be followed by a weight, and in some files by a time.
        let most_columns = if self.preamble.has_times { 4 } else { 3 };
        let rows = self.sample()?;
        let words = self.separator.split(&self.preamble.last_comment).unwrap_or_default();
        if let Some(columns) = EdgeColumns::under_comment(&words, &rows) {
            return self.read_edges(columns);
        }
        let columns = EdgeColumns::without_heading(&rows, most_columns);
        self.read_edges(columns.map_err(|error| self.lines.locate(self.lines.first(), error))?)
    }

    /// Reads every edge from these columns.
    fn read_edges(self, columns: EdgeColumns) -> Result<EdgeTable<'a>> {
        let mut table = EdgeTable {
            edges: EdgeCollector::default(),
            separator: self.separator,
            has_heading: self.first_row == FirstRow::Heading,
            has_counts: self.first_row == FirstRow::Counts,
            has_other_columns: columns.width > 2,
            quoted: FxHashSet::default(),
            rows: 0,
            mentions: [0; 2],
        };
        let heading = table.has_heading.then(|| self.lines.first().text);
        let mut first_ends: Option<[u32; 2]> = None;
        for line in self.edge_lines() {
            let locate = |error| self.lines.locate(line, error);
            if heading == Some(line.text) {
                return Err(locate(Error::new("this line repeats the heading").fix("remove it")));
            }
            let row = self.row(line)?;
            self.require_fit(&row, columns, line).map_err(locate)?;
            let ends = self.add_edge(&mut table.edges, &row, columns).map_err(locate)?;
            for (vertex, column) in ends.into_iter().zip(columns.ends) {
                if row[column].is_quoted {
                    table.quoted.insert(vertex);
                }
            }
            if let Some(first_ends) = first_ends {
                for (mentions, end) in table.mentions.iter_mut().zip(first_ends) {
                    *mentions += u64::from(ends.contains(&end));
                }
            } else {
                first_ends = Some(ends);
            }
            table.rows += 1;
        }
        if table.rows == 0 {
            return Err(Error::new("the file holds no edge").fix(EXPECTED));
        }
        Ok(table)
    }

    /// Refuses a row that does not have the file's columns.
    fn require_fit(
        self,
        row: &[LineField<'_>],
        columns: EdgeColumns,
        line: EdgeLine<'_>,
    ) -> Result<()> {
        let has_heading = self.first_row == FirstRow::Heading;
        // Under a heading the last cells may be empty, but between spaces any may be the missing
        // one.
        let may_be_short = has_heading && self.separator != Separator::Spaces;
        if row.len() > columns.width || (row.len() < columns.width && !may_be_short) {
            let why = format!(
                "it has {} fields separated by {}, and those above it have {}",
                row.len(),
                self.separator,
                columns.width
            );
            return Err(unreadable_line(line, &why).fix(format!(
                "give every line the same columns, and put a name that holds the separator in \
                 quotation marks; {}",
                adjacency_list::ADVICE
            )));
        }
        if columns.ends.iter().any(|&end| row.get(end).is_none_or(LineField::is_empty)) {
            return Err(unreadable_line(line, "an end of its edge is missing").fix(EXPECTED));
        }
        if !has_heading && columns.ends == [0, 1] {
            require_no_third_vertex(row, line)?;
        }
        Ok(())
    }

    /// Adds a row's edge, and gives its two vertices.
    fn add_edge(
        self,
        edges: &mut EdgeCollector<'a>,
        row: &FieldRow<'a>,
        columns: EdgeColumns,
    ) -> Result<[u32; 2]> {
        let source = edges.named(row[columns.ends[0]].text.clone())?;
        let target = edges.named(row[columns.ends[1]].text.clone())?;
        let direction = columns.direction.and_then(|column| row.get(column));
        if direction.is_some_and(|field| field.text.eq_ignore_ascii_case("directed")) {
            edges.join_one_way(source, target, "the type `Directed`")?;
        } else if self.preamble.is_directed {
            edges.join_one_way(source, target, "the comment at the top")?;
        } else {
            edges.join(source, target)?;
        }
        Ok([source, target])
    }
}

/// Refuses a row whose two ends are followed by anything but weights and labels.
fn require_no_third_vertex(row: &[LineField<'_>], line: EdgeLine<'_>) -> Result<()> {
    // After two numbers a word is a label, but after two names it may be a third vertex.
    let follows_numbers = row[0].is_number() && row[1].is_number();
    let is_label =
        |field: &LineField<'_>| follows_numbers && field.text.starts_with(char::is_alphabetic);
    let Some(stray) = row[2..].iter().find(|field| !is_weight(field) && !is_label(field)) else {
        return Ok(());
    };
    let why = format!("`{}` follows two names and is no weight", text::excerpt(&stray.text));
    Err(unreadable_line(line, &why).fix(format!(
        "put a name that holds the separator in quotation marks, or {NAME_THE_COLUMNS}; {}",
        adjacency_list::ADVICE
    )))
}

fn unreadable_line(line: EdgeLine<'_>, why: &str) -> Error {
    Error::new(format!("cannot read the line `{}`: {why}", text::excerpt(line.text)))
}

/// Whether a field is a number with either decimal mark, a missing number, or attributes in braces.
fn is_weight(field: &LineField<'_>) -> bool {
    field.text.parse::<f64>().is_ok()
        || fields::is_number(&field.text.replacen(',', ".", 1))
        || field.text == "NA"
        || field.text.starts_with('{')
}
