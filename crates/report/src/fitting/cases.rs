//! How the walks behind a row were chosen. Whichever table is fitted, `rates.csv` tells that for each
//! board and heuristic.

use knightlab_base::Result;
use knightlab_base::stats::{Clustering, Measurement};
use knightlab_base::table::{Column, EXPERIMENT, Reader, Row};
use rustc_hash::FxHashMap;

use crate::TableFolder;

const RATES: &str = "rates";

/// Those of some columns that a table has.
pub(super) struct KeyColumns(Vec<Option<Column>>);

impl KeyColumns {
    pub fn of(table: &Reader, names: &[&str]) -> KeyColumns {
        KeyColumns(names.iter().map(|name| table.column(name).ok()).collect())
    }

    /// The columns that name a case: one heuristic on one board.
    pub fn of_case(table: &Reader) -> KeyColumns {
        KeyColumns::of(table, &[EXPERIMENT, "board", "piece", "heuristic"])
    }

    /// A text that is equal just for rows that agree in them all.
    pub fn key(&self, row: Row<'_>) -> String {
        let cells = self.0.iter().map(|column| column.map_or("", |column| row.text(column)));
        Vec::from_iter(cells).join("\0")
    }
}

/// Where chance comes into a case.
#[derive(Clone, Copy)]
pub(super) enum Chance {
    None,
    InWalks,
    InStarts(SampledStarts),
}

#[derive(Clone, Copy)]
pub(super) struct SampledStarts {
    starts: f64,
    rate: f64,
    effective_walks: f64,
}

impl SampledStarts {
    /// That of a `count` over all the starts of the case.
    pub fn clustering(self, count: Measurement) -> Clustering {
        let is_rate = |rate: f64| (count.value() - rate).abs() < 1e-9;
        let worth = if self.rate == 0.0 || self.rate == 1.0 {
            // Walks that all end alike do not show how much the starts differ.
            None
        } else if is_rate(self.rate) || is_rate(1.0 - self.rate) {
            Some(self.effective_walks)
        } else {
            // Another outcome than the goal may depend on nothing but the start.
            Some(self.starts)
        };
        Clustering { strata: self.starts, worth }
    }
}

/// The chance of each case, by [`KeyColumns::of_case`]. There are none unless the experiment made walks.
pub(super) fn read(folder: &TableFolder<'_>) -> Result<FxHashMap<String, Chance>> {
    let mut cases = FxHashMap::default();
    if !folder.has(RATES) {
        return Ok(cases);
    }
    let mut table = folder.read(RATES)?;
    let case = KeyColumns::of_case(&table);
    let method = table.required("interval_method")?;
    let starts = table.required("starts")?;
    let rate = table.required("viable_rate")?;
    let effective_walks = table.required("effective_walks")?;
    while let Some(row) = table.next_row()? {
        let chance = match row.text(method) {
            "none" => Chance::None,
            "clustered" => Chance::InStarts(SampledStarts {
                starts: row.real(starts)?,
                rate: row.real(rate)?,
                effective_walks: row.real(effective_walks)?,
            }),
            _ => Chance::InWalks,
        };
        cases.insert(case.key(row), chance);
    }
    Ok(cases)
}
