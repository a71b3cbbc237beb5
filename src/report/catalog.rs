//! Checking a block's table and expressions before there is a table to read.

use super::Outputs;
use crate::error::Result;
use crate::expr::Expr;
use crate::format::keys::{Keys, Node};
use crate::format::table::{Schema, column_name};

/// What an experiment's blocks can refer to: its kind's outputs, with the columns that it adds.
pub(crate) struct Catalog {
    pub(super) outputs: &'static Outputs,
    pub(super) parameters: Vec<String>,
    pub(super) tables: Vec<Columns>,
}

/// Every column that a table may have.
pub(super) struct Columns {
    pub table: &'static str,
    pub columns: Vec<String>,
}

impl Catalog {
    /// The `parameters` are columns of each table whose rows belong to a rule.
    pub fn new(outputs: &'static Outputs, parameters: Vec<String>) -> Catalog {
        let columns = |&Schema { table, columns }| {
            let is_of_rules = columns.iter().any(|name| matches!(*name, "heuristic" | "rule"));
            let more = parameters.iter().filter(|_| is_of_rules).cloned();
            Columns {
                table,
                columns: columns.iter().map(|&name| name.into()).chain(more).collect(),
            }
        };
        Catalog { outputs, tables: outputs.tables.iter().map(columns).collect(), parameters }
    }

    /// The table that a block's `table` key names, or else the main one.
    pub(super) fn table_of(&self, keys: &Keys) -> Result<&Columns> {
        let Some(node) = keys.get("table") else { return Ok(&self.tables[0]) };
        let (name, tables) =
            (node.text()?, Vec::from_iter(self.tables.iter().map(|it| (it.table, it))));
        node.locate(crate::parse::choice("table", name.trim().trim_end_matches(".csv"), &tables))
    }

    pub(super) fn table(&self, name: &str) -> Option<&Columns> {
        self.tables.iter().find(|columns| columns.table == name)
    }
}

impl Columns {
    /// A column, or an expression in the columns.
    pub fn term(&self, node: &Node) -> Result<String> {
        let source = node.text()?;
        if self.columns.contains(&column_name(&source)) {
            return Ok(column_name(&source));
        }
        node.locate(Expr::parse(&source, &self.columns)).map(|_| source)
    }

    /// A condition on one row.
    pub fn condition(&self, node: &Node) -> Result<String> {
        let source = node.text()?;
        node.locate(Expr::parse_filter(&source, &self.columns)).map(|_| source)
    }

    /// The block's `where`.
    pub fn filter(&self, keys: &Keys) -> Result<Option<String>> {
        keys.read("where", |node| self.condition(node))
    }
}
