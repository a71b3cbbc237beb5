//! Checking a block's table and expressions before there is a table to read.

use super::Outputs;
use crate::error::Result;
use crate::expr::Expr;
use crate::format::keys::{Keys, Node};
use crate::format::table::{Schema, column_name};

impl Schema {
    /// The table that a block's `table` key names, or else the main one.
    pub fn of(keys: &Keys, outputs: &Outputs) -> Result<Schema> {
        let schemas: Vec<_> = outputs.tables.iter().map(|&schema| (schema.table, schema)).collect();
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
