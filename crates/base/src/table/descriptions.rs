//! Columns that say more about what another column names, in every table that has that column.

use rustc_hash::FxHashMap;

use super::Cell;

/// Further columns, whose cells follow from the name in one column.
#[derive(Clone, Default)]
pub struct Descriptions {
    /// The column that holds the names.
    pub described: &'static str,
    pub columns: Vec<&'static str>,
    /// The cells for each name, under the text of its cell.
    by_cell: FxHashMap<String, Vec<(&'static str, String)>>,
}

impl Descriptions {
    pub fn of(described: &'static str) -> Descriptions {
        Descriptions { described, ..Descriptions::default() }
    }

    /// Gives a `name` its value in one `column`, which is added if it is new.
    pub fn add(&mut self, name: &dyn Cell, column: &'static str, value: &dyn Cell) {
        if !self.columns.contains(&column) {
            self.columns.push(column);
        }
        let [name, value] = [name, value].map(|cell| {
            let mut text = String::new();
            cell.spell(&mut text);
            text
        });
        self.by_cell.entry(name).or_default().push((column, value));
    }

    /// The text of a column's cell in a row that has this `name`. It is empty if there is none.
    pub(super) fn cell(&self, name: &str, column: &str) -> &str {
        let mut cells = self.by_cell.get(name).into_iter().flatten();
        cells.find(|(known, _)| *known == column).map_or("", |(_, text)| text)
    }
}
