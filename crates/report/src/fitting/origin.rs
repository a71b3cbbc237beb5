//! Telling whether two rows of a fit are the same work, or rest on the same random numbers.
//!
//! [`SamplingColumns`] defines a *case*, a *subject*, a *method* and a *unit*. A *source* is an
//! experiment whose tables a paper reads.

use knightlab_base::Result;
use knightlab_base::stats::Measurement;
use knightlab_base::table::{Column, EXPERIMENT, Reader, Row};
use rustc_hash::FxHashMap;

use crate::fitting::cases::{self, CaseRandomness, KeyColumns, SampledUnits};
use crate::{Catalog, SamplingColumns, TableFolder};

/// Where one row comes from. The default is a row that is independent of all others.
#[derive(Default)]
pub(super) struct RowOrigin {
    pub experiment: String,
    /// A key that is equal for rows that are the same work.
    pub work_key: Option<String>,
    /// A key that is equal for rows that use the same random numbers.
    pub stream: Option<String>,
    /// The units that the row is a total of, if they were sampled.
    pub sample: Option<SampledUnits>,
}

/// The columns of a table that tell where its rows come from.
pub(super) struct OriginColumns<'a> {
    catalog: &'a Catalog,
    cases: FxHashMap<String, CaseRandomness>,
    experiment: Option<Column>,
    case: KeyColumns,
    /// The subject and the part of the case, which with the seed decide the random numbers.
    stream: KeyColumns,
    trial: KeyColumns,
    /// The method and its settings. It is `None` for a table that is not about subjects, in which
    /// repeated rows cannot be recognised.
    method: Option<KeyColumns>,
    has_parts_of_cases: bool,
}

impl<'a> OriginColumns<'a> {
    pub fn new(
        folder: &TableFolder<'a>,
        table: &Reader,
        sampling: &SamplingColumns,
    ) -> Result<OriginColumns<'a>> {
        // Two sources may give one method different names.
        let method = if table.has(sampling.method_definition) {
            sampling.method_definition
        } else {
            sampling.method
        };
        let method = [&[method], sampling.settings].concat();
        let has_subjects = sampling.subject.first().is_some_and(|name| table.has(name));
        Ok(OriginColumns {
            catalog: folder.catalog,
            cases: cases::read(folder, sampling)?,
            experiment: table.optional(EXPERIMENT),
            case: KeyColumns::of_case(table, sampling),
            stream: KeyColumns::of(table, &[sampling.subject, sampling.parts_of_case].concat()),
            trial: KeyColumns::of(table, &[sampling.trial]),
            method: has_subjects.then(|| KeyColumns::of(table, &method)),
            has_parts_of_cases: sampling.parts_of_case.iter().any(|name| table.has(name)),
        })
    }

    /// The origin of a row that has this `measurement`.
    pub fn read(&self, row: Row<'_>, measurement: Measurement) -> RowOrigin {
        let experiment = self.experiment.map_or("", |column| row.text(column));
        let randomness =
            self.cases.get(&self.case.key(row)).copied().unwrap_or(CaseRandomness::None);
        let subject = self.stream.key(row);
        let seed = self.catalog.seed_of(experiment);
        let stream = match randomness {
            CaseRandomness::None => None,
            CaseRandomness::InTrials => Some(format!("{seed}\0{subject}\0{}", self.trial.key(row))),
            // All the trials from a sampled unit share the chance by which it was drawn.
            CaseRandomness::InUnits(_) => Some(format!("{seed}\0{subject}\0")),
        };
        let sample = match randomness {
            CaseRandomness::InUnits(sample) if !self.has_parts_of_cases => Some(sample),
            _ => None,
        };
        let work_key = self.method.as_ref().map(|method| {
            format!("{}\0{}\0{measurement:?}", stream.as_ref().unwrap_or(&subject), method.key(row))
        });
        RowOrigin { experiment: experiment.into(), work_key, stream, sample }
    }
}
