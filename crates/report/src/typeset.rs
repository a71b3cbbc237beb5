//! A `[[table]]` block: some rows and columns of a result table, set for a paper.

use knightlab_base::Result;
use knightlab_base::keys::{Keys, Node, Place};

use super::Catalog;
use super::catalog::Columns;
use super::escape::Escaper;
use super::excerpt::{ColumnTotal, Excerpt, Heading, MAX_ROWS, TotalRow};
use super::grid::TextTable;
use super::names::{self, Stems};
use super::quantity::{self, Quantity};

const KEYS: &[&str] = &[
    "name",
    "table",
    "columns",
    "where",
    "sort",
    "descending",
    "limit",
    "across",
    "total",
    "total_label",
    "caption",
    "formats",
];

const TOTALS: [(&str, ColumnTotal); 6] = [
    ("sum", ColumnTotal::Of("sum")),
    ("mean", ColumnTotal::Of("mean")),
    ("min", ColumnTotal::Of("min")),
    ("max", ColumnTotal::Of("max")),
    ("true", ColumnTotal::Usual),
    ("false", ColumnTotal::None),
];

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

pub(super) struct TableBlock {
    pub name: String,
    pub place: Place,
    pub caption: Option<String>,
    pub excerpt: Excerpt,
    markups: Vec<Markup>,
}

fn heading(node: &Node, schema: &Columns, catalog: &Catalog) -> Result<Heading> {
    if !node.is_table() {
        return Ok(Heading::of(Quantity::plain(schema.formula(node)?, catalog)));
    }
    let keys = node.table(&[quantity::KEYS, &["label", "total"]].concat())?;
    let mut heading = Heading::of(Quantity::parse(keys, schema, catalog)?);
    heading.label = keys.read("label", Node::text)?.unwrap_or(heading.label);
    heading.total = total(keys)?.unwrap_or(heading.total);
    Ok(heading)
}

fn total(keys: &Keys) -> Result<Option<ColumnTotal>> {
    keys.read("total", |node| node.choice("total", &TOTALS))
}

/// The row of totals, if the table or one of its `columns` asks for that.
fn total_row(node: &Node, keys: &Keys, columns: &[Heading]) -> Result<Option<TotalRow>> {
    let has_own = columns.iter().any(|heading| matches!(heading.total, ColumnTotal::Of(_)));
    let usual = match total(keys)?.or(has_own.then_some(ColumnTotal::Usual)) {
        None | Some(ColumnTotal::None) => return Ok(None),
        Some(ColumnTotal::Usual) => None,
        Some(ColumnTotal::Of(total)) => Some(total),
    };
    if keys.get("limit").is_some() {
        return Err(node
            .error("a total would hold rows that `limit` hides")
            .fix("choose the rows with `where`"));
    }
    Ok(Some(TotalRow { label: keys.read("total_label", Node::text)?, usual }))
}

impl TableBlock {
    pub fn parse(node: &Node, catalog: &Catalog, stems: &mut Stems) -> Result<TableBlock> {
        let keys = node.table(KEYS)?;
        let schema = catalog.table_of(keys)?;
        let columns = keys.read("columns", |node| node.some_items("columns"))?.unwrap_or_default();
        let columns = columns
            .iter()
            .map(|node| heading(node, schema, catalog))
            .collect::<Result<Vec<_>>>()?;
        let limit = keys.read("limit", |node| node.count("the limit", 1..=MAX_ROWS as u64))?;
        let excerpt = Excerpt {
            table: schema.table.into(),
            total: total_row(node, keys, &columns)?,
            columns,
            filter: schema.filter(keys)?,
            sort: keys.read("sort", |node| schema.formula(node))?,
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
    pub fn files(
        &self,
        grid: &TextTable,
        partial: bool,
        escaper: Escaper,
    ) -> Vec<(String, String)> {
        let marked = format!("Partial results. {}", self.caption.as_deref().unwrap_or_default());
        let caption = if partial { Some(marked.as_str()) } else { self.caption.as_deref() };
        let wanted = MARKUPS[..2].iter().filter(|(_, markup)| self.markups.contains(markup));
        let file = |&(extension, markup): &(&str, Markup)| {
            let text = match markup {
                Markup::Latex => grid.latex(caption, &names::plain(&self.name), escaper),
                Markup::Markdown => grid.markdown(caption, escaper),
            };
            (format!("{}.{extension}", self.name), text)
        };
        wanted.map(file).collect()
    }
}
