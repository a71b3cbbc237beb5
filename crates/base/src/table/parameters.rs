//! Columns whose names an experiment chooses: the parameters of its rules.

use rustc_hash::FxHashMap;

use super::Cell;

/// The values of some parameters, for each of the rules that have any.
#[derive(Clone, Default)]
pub struct Parameters {
    /// The parameters' names, in the order in which they were first added.
    pub names: Vec<String>,
    /// The values of each rule, under the text of the cell that names it. They are in the order of
    /// the names, and lack those that were added after the rule.
    by_cell: FxHashMap<String, Vec<Option<f64>>>,
}

impl Parameters {
    /// These names, with no values yet.
    pub fn named(names: Vec<String>) -> Parameters {
        Parameters { names, ..Parameters::default() }
    }

    /// Records the named `values` of one `rule`.
    pub fn add(&mut self, rule: &str, values: &[(String, f64)]) {
        for (name, _) in values {
            if !self.names.contains(name) {
                self.names.push(name.clone());
            }
        }
        let value_of = |wanted: &String| {
            values.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value)
        };
        let mut cell = String::new();
        rule.spell(&mut cell);
        self.by_cell.insert(cell, self.names.iter().map(value_of).collect());
    }

    /// For each name, the value that the rule in this `cell` gives it, if any.
    pub(super) fn of_rule(&self, cell: &str) -> Vec<Option<f64>> {
        let mut values = self.by_cell.get(cell).cloned().unwrap_or_default();
        values.resize(self.names.len(), None);
        values
    }
}
