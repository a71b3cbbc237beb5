//! Reading the rows of a fit into its series.

use knightlab_base::stats::{Confidence, Measurement, Observation, allow_for_clusters};
use knightlab_base::table::{Filter, Reader, Row, SampleColumns, Term};
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use crate::TableFolder;
use crate::blocks::fit::{FitBlock, Observed};
use crate::fitting::model;
use crate::fitting::origin::{OriginColumns, RowOrigin};
use crate::fitting::rate_scale::{RateColumns, RateScale};

const MAX_ROWS: usize = 100_000;
const MAX_SERIES: usize = 1000;

/// All that a block fits.
pub(crate) struct FitTable {
    pub series: Vec<FitSeries>,
    pub confidence: Confidence,
    /// The rows that were left out because an earlier source has the same.
    pub repeated_rows: usize,
    /// The rows that were left out because their band gives no weight.
    pub unweighted_rows: usize,
}

/// The rows of one series, in the order of the first input.
pub(crate) struct FitSeries {
    /// A cell for each column of the block's `series`.
    pub names: Vec<String>,
    /// For each row, a cell for each of the model's inputs.
    pub inputs: Vec<Vec<String>>,
    pub observations: Vec<Observation>,
    /// The same rows as counts, if each is a measured rate with its band.
    pub counts: Option<ScaledCounts>,
}

/// For each row, a count and the scale on which the model gives its rate.
pub(crate) struct ScaledCounts {
    pub observations: Vec<Observation>,
    pub scales: Vec<RateScale>,
}

/// What one row of the table gives to a fit.
struct MeasuredRow {
    /// A cell for each of the model's inputs.
    inputs: Vec<String>,
    measurement: Measurement,
    /// The same measurement as a count, if it is a measured rate on some scale.
    as_count: Option<(Measurement, RateScale)>,
    origin: RowOrigin,
}

/// A row that a series has accepted.
struct KeptRow {
    measured: MeasuredRow,
    /// A number that is equal for rows that use the same random numbers.
    stream: usize,
}

/// A series while it is being read.
#[derive(Default)]
struct OpenSeries {
    names: Vec<String>,
    rows: Vec<KeptRow>,
    /// The number of each stream of random numbers, by its key.
    streams: FxHashMap<String, usize>,
    /// The first experiment that had each row.
    owners: FxHashMap<String, String>,
}

impl OpenSeries {
    /// Adds a row and returns true, or returns false if another experiment has already given the
    /// same row.
    fn add(&mut self, measured: MeasuredRow) -> bool {
        let origin = &measured.origin;
        if let Some(work_key) = &origin.work_key {
            let key = format!("{work_key}\0{}", measured.inputs.join("\0"));
            let owner = self.owners.entry(key).or_insert_with(|| origin.experiment.clone());
            if *owner != origin.experiment {
                return false;
            }
        }
        // A stream is numbered after its first row.
        let index = self.rows.len();
        let stream = match &origin.stream {
            Some(key) => *self.streams.entry(key.clone()).or_insert(index),
            None => index,
        };
        self.rows.push(KeptRow { measured, stream });
        true
    }

    fn finish(mut self) -> FitSeries {
        let x = |row: &KeptRow| {
            row.measured.inputs.first().and_then(|cell| model::number_in(cell)).unwrap_or_default()
        };
        self.rows.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let observations = self.observations(self.rows.iter().map(|row| row.measured.measurement));
        let as_counts: Option<Vec<_>> = self.rows.iter().map(|row| row.measured.as_count).collect();
        let counts = as_counts.map(|counts| ScaledCounts {
            observations: self.observations(counts.iter().map(|&(count, _)| count)),
            scales: counts.iter().map(|&(_, scale)| scale).collect(),
        });
        let inputs = self.rows.into_iter().map(|row| row.measured.inputs).collect();
        FitSeries { names: self.names, inputs, observations, counts }
    }

    /// The observations for the `measurements`, of which there is one for each row.
    fn observations(&self, measurements: impl Iterator<Item = Measurement>) -> Vec<Observation> {
        let mut observations = Vec::new();
        let mut clusterings = Vec::new();
        for (row, measurement) in self.rows.iter().zip(measurements) {
            observations.push(Observation { measurement, inflation: 1.0, stream: row.stream });
            clusterings
                .push(row.measured.origin.sample.map(|sample| sample.clustering(measurement)));
        }
        allow_for_clusters(&mut observations, &clusterings);
        observations
    }
}

/// The terms and columns that a fit reads from its table.
struct FitTerms<'a> {
    filter: Filter,
    series: Vec<Term>,
    inputs: Vec<Term>,
    /// A value; successes and trials; or a value and the ends of its interval.
    observed: Vec<Term>,
    sample: SampleColumns,
    origins: Option<OriginColumns<'a>>,
    rates: Option<RateColumns>,
}

impl<'a> FitTerms<'a> {
    fn new(block: &FitBlock, folder: &TableFolder<'a>, table: &Reader) -> Result<FitTerms<'a>> {
        let terms = |sources: &[String]| -> Result<Vec<Term>> {
            sources.iter().map(|source| Term::new(source, table)).collect()
        };
        let observed = match &block.observed {
            Observed::Counts { successes, trials } => vec![successes.clone(), trials.clone()],
            Observed::Values { y, band: None } => vec![y.clone()],
            Observed::Values { y, band: Some((low, high)) } => {
                vec![y.clone(), low.clone(), high.clone()]
            }
        };
        let mut fit_terms = FitTerms {
            series: terms(&block.series)?,
            inputs: terms(&block.inputs)?,
            observed: terms(&observed)?,
            filter: Filter::new(&block.filter, table)?,
            sample: SampleColumns::of(table),
            origins: None,
            rates: None,
        };
        if let Some(sampling) = &folder.catalog.vocabulary.sampling {
            fit_terms.origins = Some(OriginColumns::new(folder, table, sampling)?);
            fit_terms.rates = RateColumns::of(table, sampling);
        }
        Ok(fit_terms)
    }

    /// Adds what the vocabulary's columns say about a row to its `inputs` and its `measurement`.
    fn describe(
        &self,
        row: Row<'_>,
        inputs: Vec<String>,
        observed: &[Option<f64>],
        measurement: Measurement,
    ) -> Result<MeasuredRow> {
        let as_count = match &self.rates {
            Some(rates) => rates.count(row, observed)?,
            None => None,
        };
        let origin = match &self.origins {
            Some(origins) => origins.read(row, measurement),
            None => RowOrigin::default(),
        };
        Ok(MeasuredRow { inputs, measurement, as_count, origin })
    }
}

fn cells(terms: &[Term], row: Row<'_>) -> Result<Vec<String>> {
    terms.iter().map(|term| Ok(term.text(row)?.into())).collect()
}

/// The series with these `names`, which is added if it is new.
fn series_named(all_series: &mut Vec<OpenSeries>, names: Vec<String>) -> &mut OpenSeries {
    let index =
        all_series.iter().rposition(|series| series.names == names).unwrap_or(all_series.len());
    if index == all_series.len() {
        all_series.push(OpenSeries { names, ..OpenSeries::default() });
    }
    &mut all_series[index]
}

impl FitTable {
    pub fn read(block: &FitBlock, folder: &TableFolder<'_>) -> Result<FitTable> {
        let mut table = folder.read(block.table)?;
        let terms = FitTerms::new(block, folder, &table)?;

        let mut all_series: Vec<OpenSeries> = Vec::new();
        let mut confidence = block.confidence;
        let mut row_count = 0;
        let mut repeated_rows = 0;
        let mut unweighted_rows = 0;
        while let Some(row) = table.next_row()? {
            if !terms.filter.keeps(row)? {
                continue;
            }
            let level = terms.sample.confidence(row)?;
            let names = cells(&terms.series, row)?;
            let inputs = cells(&terms.inputs, row)?;
            let observed =
                terms.observed.iter().map(|term| term.real(row)).collect::<Result<Vec<_>>>()?;
            if gives_no_weight(&observed) {
                unweighted_rows += 1;
                continue;
            }
            let measurement =
                measurement(&observed, level).map_err(|error| error.at(row.place()))?;
            let Some(measurement) = measurement else { continue };
            if inputs.iter().any(String::is_empty) {
                continue;
            }

            let has_other_level = *confidence.get_or_insert(level) != level;
            if has_other_level && block.confidence.is_none() {
                return Err(Error::new("its rows have different levels of confidence")
                    .fix("give the fit its own, as in confidence = 0.95"));
            }
            let measured = terms.describe(row, inputs, &observed, measurement)?;
            if series_named(&mut all_series, names).add(measured) {
                row_count += 1;
            } else {
                repeated_rows += 1;
            }
            if row_count > MAX_ROWS || all_series.len() > MAX_SERIES {
                return Err(too_large());
            }
        }

        match confidence {
            Some(confidence) if row_count > 0 => {
                let series = all_series.into_iter().map(OpenSeries::finish).collect();
                Ok(FitTable { series, confidence, repeated_rows, unweighted_rows })
            }
            _ => Err(Error::new("no row has anything to fit").fix("check its table and `where`")),
        }
    }
}

fn too_large() -> Error {
    let rows = text::grouped(MAX_ROWS);
    let series = text::grouped(MAX_SERIES);
    Error::limit(format!("a fit has at most {rows} rows and {series} series"))
        .fix("keep fewer with `where`")
}

/// Whether a value's band has an open end, or is that of a rate that is known to be exactly 0.
fn gives_no_weight(observed: &[Option<f64>]) -> bool {
    matches!(observed, [Some(_), None, _] | [Some(_), _, None] | [Some(0.0), Some(0.0), Some(0.0)])
}

/// What a row has measured, or `None` if a cell is empty or there was no trial. The `observed`
/// numbers are a value; successes and trials; or a value and the ends of its interval, whose level
/// is `confidence`.
fn measurement(observed: &[Option<f64>], confidence: Confidence) -> Result<Option<Measurement>> {
    let observed: Option<Vec<f64>> = observed.iter().copied().collect();
    Ok(match observed.unwrap_or_default()[..] {
        [value] => Some(Measurement::Plain(value)),
        [0.0, 0.0] => None,
        [successes, trials] if (0.0..=trials).contains(&successes) => {
            Some(Measurement::Count { successes, trials })
        }
        [successes, trials] => {
            return Err(Error::new(format!(
                "there cannot be {successes} successes in {trials} trials"
            ))
            .fix("check `successes` and `of`"));
        }
        [_, low, high] if low == high => {
            return Err(Error::new("the row's band has no width, so it gives no weight")
                .fix("leave such rows out with `where`, or remove the band"));
        }
        [value, low, high] => Some(Measurement::with_interval(value, [low, high], confidence)),
        _ => None,
    })
}
