//! How the trials of each case were sampled. A *case* is one method that is tried on one subject,
//! and its trials begin from *units*, which may be a random sample. [`SamplingColumns`] names the
//! columns for these.

use knightlab_base::Result;
use knightlab_base::stats::{Clustering, Measurement};
use knightlab_base::table::{Column, EXPERIMENT, Reader, Row};
use rustc_hash::FxHashMap;

use crate::{SamplingColumns, TableFolder};

/// Some columns by which rows are compared. One that the table lacks counts as empty.
pub(super) struct KeyColumns {
    columns: Vec<Option<Column>>,
}

impl KeyColumns {
    pub fn of(table: &Reader, names: &[&str]) -> KeyColumns {
        KeyColumns { columns: names.iter().map(|name| table.optional(name)).collect() }
    }

    /// The columns that name a case: one method on one subject, in one experiment.
    pub fn of_case(table: &Reader, sampling: &SamplingColumns) -> KeyColumns {
        KeyColumns::of(table, &[&[EXPERIMENT], sampling.subject, &[sampling.method]].concat())
    }

    /// A text that is equal exactly for the rows that agree in all the columns.
    pub fn key(&self, row: Row<'_>) -> String {
        let cells = self.columns.iter().map(|column| column.map_or("", |column| row.text(column)));
        cells.collect::<Vec<_>>().join("\0")
    }
}

/// Where chance comes into a case.
#[derive(Clone, Copy)]
pub(super) enum CaseRandomness {
    None,
    InTrials,
    /// The units from which the trials begin are a random sample.
    InUnits(SampledUnits),
}

/// What is known of a case whose units were sampled.
#[derive(Clone, Copy)]
pub(super) struct SampledUnits {
    units: f64,
    rate: f64,
    effective_trials: f64,
}

impl SampledUnits {
    /// How the trials cluster in a `count` over all the units of the case.
    pub fn clustering(self, count: Measurement) -> Clustering {
        let is_rate = |rate: f64| (count.value() - rate).abs() < 1e-9;
        let effective_trials = if self.rate == 0.0 || self.rate == 1.0 {
            // Trials that all end alike do not show how much the units differ.
            None
        } else if is_rate(self.rate) || is_rate(1.0 - self.rate) {
            Some(self.effective_trials)
        } else {
            // An outcome other than the measured one may depend on nothing but the unit.
            Some(self.units)
        };
        Clustering { strata: self.units, effective_trials }
    }
}

/// The randomness of each case, under the key that [`KeyColumns::of_case`] gives. The map is empty
/// if the folder has no table of cases.
pub(super) fn read(
    folder: &TableFolder<'_>,
    sampling: &SamplingColumns,
) -> Result<FxHashMap<String, CaseRandomness>> {
    let mut cases = FxHashMap::default();
    if !folder.has(sampling.table) {
        return Ok(cases);
    }
    let mut table = folder.read(sampling.table)?;
    let case = KeyColumns::of_case(&table, sampling);
    let interval_method = table.required(sampling.interval_method)?;
    let unit_count = table.required(sampling.units)?;
    let rate = table.required(sampling.rate)?;
    let effective_trials = table.required(sampling.effective_trials)?;
    while let Some(row) = table.next_row()? {
        let randomness = match row.text(interval_method) {
            "none" => CaseRandomness::None,
            "clustered" => CaseRandomness::InUnits(SampledUnits {
                units: row.real(unit_count)?,
                rate: row.real(rate)?,
                effective_trials: row.real(effective_trials)?,
            }),
            _ => CaseRandomness::InTrials,
        };
        cases.insert(case.key(row), randomness);
    }
    Ok(cases)
}
