//! Reading every line of a list of edges with one separator.

use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashSet;

use super::columns::{self, Columns, Row};
use super::first_row::{Evidence, FirstRow};
use super::lines::{Line, Lines};
use super::preamble::Preamble;
use super::{EXPECTED, NAME_THE_COLUMNS};
use crate::format::graph::adjacency_list;
use crate::format::graph::edges::{self, Edges};
use crate::format::graph::fields::{self, Field, Separator};

/// How many rows decide which columns hold the ends.
const SAMPLE_ROWS: usize = 1000;

/// The edges that one separator gives.
pub(super) struct Table<'a> {
    pub edges: Edges<'a>,
    pub separator: Separator,
    pub has_heading: bool,
    pub has_other_columns: bool,
    /// The vertices whose names stand in quotation marks somewhere.
    pub quoted: FxHashSet<u32>,
    has_counts: bool,
    rows: u64,
    /// How often the later rows name each end of the first edge.
    mentions: [u64; 2],
}

/// How the rows of one file are read.
#[derive(Clone, Copy)]
struct Layout<'a, 'b> {
    lines: Lines<'a>,
    separator: Separator,
    preamble: &'b Preamble,
    first_row: FirstRow,
}

impl<'a> Table<'a> {
    /// The separator must cut every line.
    pub fn read(lines: Lines<'a>, separator: Separator, preamble: &Preamble) -> Result<Table<'a>> {
        let layout = |first_row| Layout { lines, separator, preamble, first_row };
        let at_first_line = |error| lines.locate(lines.first(), error);
        if let Some(line) = lines.iter().find(|line| line.has_arrow()) {
            return Err(lines.locate(line, edges::directed("an arrow")));
        }
        let heading = lines.row(lines.first(), separator)?;
        let headed = layout(FirstRow::Heading);
        let rows = headed.sample()?;
        if columns::is_heading(&heading, &rows) {
            return headed.gather(Columns::under_heading(&heading, &rows).map_err(at_first_line)?);
        }
        let first = layout(FirstRow::Edge).row(lines.first())?;
        if let Some(table) = layout(FirstRow::Counts).weighted_under_counts(&first) {
            return Ok(table);
        }
        let table = layout(FirstRow::Edge).gather_without_heading()?;
        let evidence = Evidence {
            first: &first,
            separator,
            edges: &table.edges,
            later_rows: table.rows - 1,
            mentions: table.mentions,
        };
        match evidence.judge().map_err(at_first_line)? {
            FirstRow::Edge => Ok(table),
            no_edge => layout(no_edge).gather_without_heading(),
        }
    }

    /// Whether a measure, such as the number of words, is the same for every name.
    pub fn has_even_names(&self, measure: impl Fn(&str) -> usize) -> bool {
        let mut measures = self.edges.names().map(measure);
        let first = measures.next();
        measures.all(|other| Some(other) == first)
    }

    /// Words that can follow "read as".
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

impl<'a> Layout<'a, '_> {
    fn edge_lines(self) -> impl Iterator<Item = Line<'a>> {
        self.lines.iter().skip(usize::from(self.first_row != FirstRow::Edge))
    }

    /// Without a heading an empty field holds no place, as where tabs line the names up.
    fn row(self, line: Line<'a>) -> Result<Row<'a>> {
        let mut row = self.lines.row(line, self.separator)?;
        if self.first_row != FirstRow::Heading {
            row.retain(|field| !field.is_empty());
        }
        if row.len() < 2 {
            return Err(self.lines.locate(line, edges::bad_line(line.text, EXPECTED)));
        }
        Ok(row)
    }

    fn sample(self) -> Result<Vec<Row<'a>>> {
        self.edge_lines().take(SAMPLE_ROWS).map(|line| self.row(line)).collect()
    }

    /// The table under a `first` row of two numbers, if those count its vertices and its longer rows.
    fn weighted_under_counts(self, first: &[Field<'_>]) -> Option<Table<'a>> {
        let [vertices, edges] = first else { return None };
        let counts = [vertices.whole_number()?, edges.whole_number()?];
        if self.row(self.edge_lines().next()?).ok()?.len() != 3 {
            return None;
        }
        let table = self.gather_without_heading().ok()?;
        (counts == [table.edges.vertex_count() as u64, table.rows]).then_some(table)
    }

    fn gather_without_heading(self) -> Result<Table<'a>> {
        let most_width = if self.preamble.has_times { 4 } else { 3 };
        let rows = self.sample()?;
        let words = self.separator.split(&self.preamble.last_comment).unwrap_or_default();
        if let Some(columns) = Columns::under_comment(&words, &rows) {
            return self.gather(columns);
        }
        let columns = Columns::without_heading(&rows, most_width);
        self.gather(columns.map_err(|error| self.lines.locate(self.lines.first(), error))?)
    }

    fn gather(self, columns: Columns) -> Result<Table<'a>> {
        let mut table = Table {
            edges: Edges::default(),
            separator: self.separator,
            has_heading: self.first_row == FirstRow::Heading,
            has_counts: self.first_row == FirstRow::Counts,
            has_other_columns: columns.width > 2,
            quoted: FxHashSet::default(),
            rows: 0,
            mentions: [0; 2],
        };
        let heading = table.has_heading.then(|| self.lines.first().text);
        let mut first_ends = None;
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
            match first_ends {
                None => first_ends = Some(ends),
                Some(first_ends) => {
                    for (mentions, end) in table.mentions.iter_mut().zip(first_ends) {
                        *mentions += u64::from(ends.contains(&end));
                    }
                }
            }
            table.rows += 1;
        }
        if table.rows == 0 {
            return Err(Error::new("the file holds no edge").fix(EXPECTED));
        }
        Ok(table)
    }

    /// Holds a row to the file's columns.
    fn require_fit(self, row: &[Field<'_>], columns: Columns, line: Line<'_>) -> Result<()> {
        let unreadable = |why: String| {
            Error::new(format!("cannot read the line `{}`: {why}", text::excerpt(line.text)))
        };
        let is_headed = self.first_row == FirstRow::Heading;
        // Under a heading the last cells may be empty, but between spaces any may be the missing one.
        let may_be_short = is_headed && self.separator != Separator::Spaces;
        if row.len() > columns.width || row.len() < columns.width && !may_be_short {
            let why = format!(
                "it has {} fields separated by {}, and those above it have {}",
                row.len(),
                self.separator,
                columns.width
            );
            return Err(unreadable(why).fix(format!(
                "give every line the same columns, and put a name that holds the separator in \
                 quotation marks; {}",
                adjacency_list::ADVICE
            )));
        }
        if columns.ends.iter().any(|&end| row.get(end).is_none_or(Field::is_empty)) {
            return Err(unreadable("an end of its edge is missing".into()).fix(EXPECTED));
        }
        if is_headed || columns.ends != [0, 1] {
            return Ok(());
        }
        // After two numbers a word is a label, but after two names it may be a third vertex.
        let follows_numbers = row[0].is_number() && row[1].is_number();
        let is_label =
            |field: &Field<'_>| follows_numbers && field.text.starts_with(char::is_alphabetic);
        match row[2..].iter().find(|field| !is_weight(field) && !is_label(field)) {
            Some(field) => {
                let why =
                    format!("`{}` follows two names and is no weight", text::excerpt(&field.text));
                Err(unreadable(why).fix(format!(
                    "put a name that holds the separator in quotation marks, or \
                     {NAME_THE_COLUMNS}; {}",
                    adjacency_list::ADVICE
                )))
            }
            None => Ok(()),
        }
    }

    fn add_edge(self, edges: &mut Edges<'a>, row: &Row<'a>, columns: Columns) -> Result<[u32; 2]> {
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

/// A number with either decimal mark, a missing one, or attributes in quotation marks.
fn is_weight(field: &Field<'_>) -> bool {
    field.text.parse::<f64>().is_ok()
        || fields::is_number(&field.text.replacen(',', ".", 1))
        || field.text == "NA"
        || field.text.starts_with('{')
}
