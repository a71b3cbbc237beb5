//! A `[[table]]` block: some rows and columns of a result table, set for a paper.

use knightlab_base::Result;
use knightlab_base::keys::{Keys, Node, Place};

use crate::Catalog;
use crate::blocks::names::{self, Stems};
use crate::catalog::columns::KnownColumns;
use crate::typeset::escape::Escaper;
use crate::typeset::excerpt::{Excerpt, MAX_ROWS, TypesetColumn};
use crate::typeset::quantity::{self, ShownQuantity};
use crate::typeset::text_table::TextTable;
use crate::typeset::totals::{ColumnTotal, TotalRow};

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
    ("sum", ColumnTotal::Named("sum")),
    ("mean", ColumnTotal::Named("mean")),
    ("min", ColumnTotal::Named("min")),
    ("max", ColumnTotal::Named("max")),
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

/// A checked `[[table]]` block.
pub(crate) struct TableBlock {
    pub name: String,
    pub place: Place,
    pub caption: Option<String>,
    pub excerpt: Excerpt,
    markups: Vec<Markup>,
}

/// Reads one item of `columns`: a formula, or a table with its label, digits and total.
fn column(node: &Node, known_columns: &KnownColumns, catalog: &Catalog) -> Result<TypesetColumn> {
    if !node.is_table() {
        return Ok(TypesetColumn::of(ShownQuantity::plain(known_columns.formula(node)?, catalog)));
    }
    let keys = node.table(&[quantity::KEYS, &["label", "total"]].concat())?;
    let mut column = TypesetColumn::of(ShownQuantity::parse(keys, known_columns, catalog)?);
    column.label = keys.read("label", Node::text)?.unwrap_or(column.label);
    column.total = total(keys)?.unwrap_or(column.total);
    Ok(column)
}

fn total(keys: &Keys) -> Result<Option<ColumnTotal>> {
    keys.read("total", |node| node.choice("total", &TOTALS))
}

/// The row of totals, if the table or one of its `columns` asks for that.
fn total_row(node: &Node, keys: &Keys, columns: &[TypesetColumn]) -> Result<Option<TotalRow>> {
    let is_asked_by_a_column =
        columns.iter().any(|column| matches!(column.total, ColumnTotal::Named(_)));
    let usual = match total(keys)? {
        Some(ColumnTotal::Named(total)) => Some(total),
        Some(ColumnTotal::Usual) => None,
        None if is_asked_by_a_column => None,
        None | Some(ColumnTotal::None) => return Ok(None),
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
        let known_columns = catalog.table_of(keys)?;
        let columns = keys.read("columns", |node| node.some_items("columns"))?.unwrap_or_default();
        let columns = columns
            .iter()
            .map(|node| column(node, known_columns, catalog))
            .collect::<Result<Vec<_>>>()?;
        let limit = keys.read("limit", |node| node.count("the limit", 1..=MAX_ROWS as u64))?;
        let excerpt = Excerpt {
            table: known_columns.table.into(),
            total: total_row(node, keys, &columns)?,
            columns,
            filter: known_columns.filter(keys)?,
            sort: keys.read("sort", |node| known_columns.formula(node))?,
            descending: keys.read("descending", Node::boolean)?.unwrap_or(false),
            limit: limit.map(|limit| limit as usize),
            across: keys.read("across", |node| known_columns.term(node))?,
        };

        if let Some(across) = keys.get("across")
            && (excerpt.columns.len() < 2 || limit.is_some())
        {
            return Err(across
                .error("`across` needs columns that name a row, then one to spread, and no limit")
                .fix(format!("write it as in {}", catalog.vocabulary.examples.across)));
        }
        if excerpt.descending {
            keys.require("sort", "\"a column\"")?;
        }

        let markups = keys.read("formats", |node| {
            node.some_items("formats")?.iter().map(|node| node.choice("format", &MARKUPS)).collect()
        })?;
        Ok(TableBlock {
            name: stems.take_file_name(keys.require("name", "\"summary\"")?, catalog.vocabulary)?,
            place: node.place().clone(),
            caption: keys.read("caption", Node::text)?,
            excerpt,
            markups: markups.unwrap_or(vec![Markup::Latex, Markup::Markdown]),
        })
    }

    /// The name and the text of each of its files.
    pub fn files(
        &self,
        table: &TextTable,
        partial: bool,
        escaper: Escaper,
    ) -> Vec<(String, String)> {
        let marked = format!("Partial results. {}", self.caption.as_deref().unwrap_or_default());
        let caption = if partial { Some(marked.as_str()) } else { self.caption.as_deref() };
        let mut files = Vec::new();
        if self.markups.contains(&Markup::Latex) {
            let label = names::plain(&self.name);
            files.push((format!("{}.tex", self.name), table.latex(caption, &label, escaper)));
        }
        if self.markups.contains(&Markup::Markdown) {
            files.push((format!("{}.md", self.name), table.markdown(caption, escaper)));
        }
        files
    }
}
