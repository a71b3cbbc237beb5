//! Columns that an experiment names: the parameters of its rules.

use rustc_hash::FxHashMap;

use super::Cell;

/// The values of some parameters, for each of the rules that have any.
#[derive(Clone, Default)]
pub struct Parameters {
    /// In the order in which they came.
    pub names: Vec<String>,
    /// By the cell that names the rule: a value for some of the first names.
    by_cell: FxHashMap<String, Vec<Option<f64>>>,
}

impl Parameters {
    /// These names, with no values yet.
    pub fn named(names: Vec<String>) -> Parameters {
        Parameters { names, ..Parameters::default() }
    }

    pub fn add(&mut self, owner: &str, values: &[(String, f64)]) {
        for (name, _) in values {
            if !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
        let value = |name: &String| values.iter().find(|it| it.0 == *name).map(|it| it.1);
        let mut cell = String::new();
        owner.spell(&mut cell);
        self.by_cell.insert(cell, self.names.iter().map(value).collect());
    }

    /// A value, or none, for each name.
    pub(super) fn of(&self, cell: &str) -> Vec<Option<f64>> {
        let mut values = self.by_cell.get(cell).cloned().unwrap_or_default();
        values.resize(self.names.len(), None);
        values
    }
}
