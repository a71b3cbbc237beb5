//! A `[[table]]` block: some rows and columns of a result table, set for a paper.

use std::cmp::Ordering;

use super::catalog::Columns;
use super::digits::{Digits, TextCell};
use super::grid::TextTable;
use super::names::{self, Stems};
use super::{Catalog, TableFolder};
use crate::error::{Error, Result};
use crate::expr::Value;
use crate::format::keys::{Node, Place};
use crate::format::table::Term;
use crate::text;

const KEYS: &[&str] = &[
    "name",
    "table",
    "columns",
    "where",
    "sort",
    "descending",
    "limit",
    "across",
    "caption",
    "formats",
];

const MAX_ROWS: usize = 5000;
const MAX_COLUMNS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Markup {
    Latex,
    Markdown,
}

const MARKUPS: [(&str, Markup); 4] = [
    ("tex", Markup::Latex),
    ("md", Markup::Markdown),
    ("latex", Markup::Latex),
    ("markdown", Markup::Markdown),
];

struct Heading {
    value: String,
    label: String,
    digits: Digits,
}

/// Which rows and columns of a table are shown.
pub(super) struct Excerpt {
    table: String,
    /// Every column, if there are none.
    columns: Vec<Heading>,
    filter: Option<String>,
    sort: Option<String>,
    descending: bool,
    limit: Option<usize>,
    /// The last column becomes one for each value of this.
    across: Option<String>,
}

pub(super) struct TableBlock {
    pub name: String,
    pub place: Place,
    pub caption: Option<String>,
    pub excerpt: Excerpt,
    markups: Vec<Markup>,
}

impl Heading {
    fn plain(value: String, catalog: &Catalog) -> Heading {
        let digits = Digits {
            as_text: catalog.outputs.names.contains(&value.as_str()),
            ..Digits::default()
        };
        Heading { label: value.clone(), value, digits }
    }

    fn parse(node: &Node, schema: &Columns, catalog: &Catalog) -> Result<Heading> {
        if !node.is_table() {
            return Ok(Heading::plain(schema.term(node)?, catalog));
        }
        let keys = node.table(&["value", "label", "digits", "percent"])?;
        let mut heading = Heading::plain(schema.term(keys.require("value", "\"rate\"")?)?, catalog);
        let places = keys.read("digits", |node| node.count("the number of digits", 0..=12))?;
        heading.digits.places = places.map(|places| places as usize);
        heading.digits.percent = keys.read("percent", Node::boolean)?.unwrap_or(false);
        heading.label = keys.read("label", Node::text)?.unwrap_or(heading.label);
        Ok(heading)
    }
}

impl TableBlock {
    pub fn parse(node: &Node, catalog: &Catalog, stems: &mut Stems) -> Result<TableBlock> {
        let keys = node.table(KEYS)?;
        let schema = catalog.table_of(keys)?;
        let columns = keys.read("columns", |node| node.some_items("columns"))?.unwrap_or_default();
        let columns = columns.iter().map(|node| Heading::parse(node, schema, catalog));
        let limit = keys.read("limit", |node| node.count("the limit", 1..=MAX_ROWS as u64))?;
        let excerpt = Excerpt {
            table: schema.table.into(),
            columns: columns.collect::<Result<_>>()?,
            filter: schema.filter(keys)?,
            sort: keys.read("sort", |node| schema.term(node))?,
            descending: keys.read("descending", Node::boolean)?.unwrap_or(false),
            limit: limit.map(|limit| limit as usize),
            across: keys.read("across", |node| schema.term(node))?,
        };
        if let Some(across) =
            keys.get("across").filter(|_| excerpt.columns.len() < 2 || limit.is_some())
        {
            return Err(across
                .error("`across` needs columns that name a row, then one to spread, and no limit")
                .fix(
                    "write it as in columns = [\"board\", \"rate\"] with across = \"heuristic\"",
                ));
        }
        if excerpt.descending {
            keys.require("sort", "\"a column\"")?;
        }
        let markups = keys.read("formats", |node| {
            node.some_items("formats")?.iter().map(|node| node.choice("format", &MARKUPS)).collect()
        })?;
        Ok(TableBlock {
            name: stems.given(keys.require("name", "\"summary\"")?)?,
            place: node.place().clone(),
            caption: keys.read("caption", Node::text)?,
            excerpt,
            markups: markups.unwrap_or(vec![Markup::Latex, Markup::Markdown]),
        })
    }

    /// The name and the text of each of its files.
    pub fn files(&self, grid: &TextTable, partial: bool) -> Vec<(String, String)> {
        let marked = format!("Partial results. {}", self.caption.as_deref().unwrap_or_default());
        let caption = if partial { Some(marked.as_str()) } else { self.caption.as_deref() };
        let wanted = MARKUPS[..2].iter().filter(|(_, markup)| self.markups.contains(markup));
        let file = |&(extension, markup): &(&str, Markup)| {
            let text = match markup {
                Markup::Latex => grid.latex(caption, &names::plain(&self.name)),
                Markup::Markdown => grid.markdown(caption),
            };
            (format!("{}.{extension}", self.name), text)
        };
        wanted.map(file).collect()
    }
}

/// A row's cells, and what it is sorted and spread by.
struct TypesetRow {
    cells: Vec<String>,
    rank: String,
    group: String,
}

impl Excerpt {
    /// The first rows of a table.
    pub fn head(table: &str, rows: usize) -> Excerpt {
        let (filter, sort, across) = (None, None, None);
        let (table, limit) = (table.into(), Some(rows));
        Excerpt { table, columns: Vec::new(), filter, sort, descending: false, limit, across }
    }

    pub fn grid(&self, folder: &TableFolder<'_>) -> Result<TextTable> {
        if !folder.has(&self.table) {
            return Err(Error::new(format!("the experiment wrote no {}.csv", self.table))
                .fix("name another table"));
        }
        let mut table = folder.read(&self.table)?;
        let every = table.names().iter().map(|name| Heading::plain(name.clone(), folder.catalog));
        let every: Vec<Heading> = every.collect();
        let headings = if self.columns.is_empty() { &every } else { &self.columns };
        let terms: Vec<Term> = match self.columns.is_empty() {
            true => table.columns().map(Term::Column).collect(),
            false => headings.iter().map(|h| Term::new(&h.value, &table)).collect::<Result<_>>()?,
        };
        let term =
            |source: &Option<String>| source.as_ref().map(|s| Term::new(s, &table)).transpose();
        let (filter, sort, across) = (term(&self.filter)?, term(&self.sort)?, term(&self.across)?);
        let mut lines = Vec::new();
        while let Some(row) = table.next_row()? {
            if !filter.as_ref().map_or(Ok(true), |filter| filter.holds(row))? {
                continue;
            }
            let cell = |term: &Term| term.text(row).map(String::from);
            let optional = |term: &Option<Term>| term.as_ref().map_or(Ok(String::new()), cell);
            let cells = terms.iter().map(cell).collect::<Result<_>>()?;
            lines.push(TypesetRow { cells, rank: optional(&sort)?, group: optional(&across)? });
            match self.limit {
                Some(limit) if sort.is_none() && lines.len() == limit => break,
                Some(limit) if lines.len() > 2 * limit => self.arrange(&mut lines),
                None if lines.len() > MAX_ROWS => return Err(too_many(MAX_ROWS, "rows")),
                _ => {}
            }
        }
        self.arrange(&mut lines);
        let columns = headings.iter().enumerate().map(|(index, heading)| {
            let cells: Vec<&str> = lines.iter().map(|line| line.cells[index].as_str()).collect();
            (heading.label.clone(), heading.digits.spell(&cells))
        });
        let grid = TextTable { columns: columns.collect() };
        if across.is_some() { spread(grid, &lines) } else { Ok(grid) }
    }

    /// Sorts the lines, keeping equal ones in the table's order and missing ones last, and cuts them.
    fn arrange(&self, lines: &mut Vec<TypesetRow>) {
        let sort_of = |value: Value<'_>| (value == Value::Missing, matches!(value, Value::Text(_)));
        lines.sort_by(|a, b| {
            let (a, b) = (Value::read(&a.rank), Value::read(&b.rank));
            let order = a.compare(b).ok().flatten().unwrap_or(Ordering::Equal);
            sort_of(a).cmp(&sort_of(b)).then(if self.descending { order.reverse() } else { order })
        });
        lines.truncate(self.limit.unwrap_or(usize::MAX));
    }
}

fn too_many(limit: usize, what: &str) -> Error {
    Error::new(format!("a typeset table has at most {} {what}", text::grouped(limit)))
        .fix("keep fewer with `where` or `limit`")
}

/// Makes a column of the grid's last for each group, and one row of the lines that agree before it.
fn spread(mut grid: TextTable, lines: &[TypesetRow]) -> Result<TextTable> {
    let (_, values) = grid.columns.pop().expect("`across` was checked to have two columns");
    let named = grid.columns.len();
    let mut firsts: Vec<usize> = Vec::new();
    let mut groups: Vec<(&str, Vec<Option<TextCell>>)> = Vec::new();
    for (index, (line, value)) in lines.iter().zip(values).enumerate() {
        let name = &line.cells[..named];
        let row = firsts.iter().rposition(|&first| lines[first].cells[..named] == *name);
        let row = row.unwrap_or_else(|| (firsts.len(), firsts.push(index)).0);
        let column = groups.iter().position(|(group, _)| *group == line.group);
        let column = column.unwrap_or_else(|| {
            (groups.len(), groups.push((&line.group, vec![None; lines.len()]))).0
        });
        if column == MAX_COLUMNS {
            return Err(too_many(MAX_COLUMNS, "columns"));
        }
        if groups[column].1[row].replace(value).is_some() {
            let cell = text::excerpt(&format!("{}, {}", name.join(", "), line.group));
            return Err(Error::new(format!("several rows give a value for `{cell}`"))
                .fix("keep one with `where`, or add a column that tells them apart"));
        }
    }
    for (_, entries) in &mut grid.columns {
        *entries = firsts.iter().map(|&first| entries[first].clone()).collect();
    }
    grid.columns.extend(groups.into_iter().map(|(group, entries)| {
        let entries = entries.into_iter().take(firsts.len()).map(|e| e.unwrap_or(TextCell::Empty));
        (group.into(), entries.collect())
    }));
    Ok(grid)
}
