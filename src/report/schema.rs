//! Checking a block's table and expressions before there is a table to read.

use super::Gallery;
use crate::error::Result;
use crate::expr::Expr;
use crate::format::keys::{Keys, Node};
use crate::format::table::column_name;

/// A table's name, and every column that it may have.
#[derive(Clone, Copy)]
pub(super) struct Schema {
    pub table: &'static str,
    pub columns: &'static [&'static str],
}

impl Schema {
    /// The table that a block's `table` key names, or else the main one.
    pub fn of(keys: &Keys, gallery: &Gallery) -> Result<Schema> {
        let schemas =
            gallery.tables.iter().map(|&(table, columns)| (table, Schema { table, columns }));
        let schemas: Vec<_> = schemas.collect();
        let Some(node) = keys.get("table") else { return Ok(schemas[0].1) };
        let name = node.text()?;
        node.locate(crate::parse::choice("table", name.trim().trim_end_matches(".csv"), &schemas))
    }

    /// A column, or an expression in the columns.
    pub fn term(self, node: &Node) -> Result<String> {
        let source = node.text()?;
        if self.columns.contains(&column_name(&source).as_str()) {
            return Ok(column_name(&source));
        }
        node.locate(Expr::parse(&source, self.columns)).map(|_| source)
    }

    /// A condition on one row.
    pub fn condition(self, node: &Node) -> Result<String> {
        let source = node.text()?;
        node.locate(Expr::parse_filter(&source, self.columns)).map(|_| source)
    }

    /// The block's `where`.
    pub fn filter(self, keys: &Keys) -> Result<Option<String>> {
        keys.read("where", |node| self.condition(node))
    }
}
