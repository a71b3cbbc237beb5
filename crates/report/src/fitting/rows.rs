//! Reading the rows of a fit: what each measured, and which of them rest on the same chance.

use knightlab_base::stats::{Confidence, Measurement, Observation, allow_for_clusters};
use knightlab_base::table::{Column, EXPERIMENT, Filter, Reader, Row, SampleColumns, Term};
use knightlab_base::{Error, Result, text};
use rustc_hash::FxHashMap;

use super::cases::{self, Chance, KeyColumns, SampledStarts};
use super::model::real;
use super::rate_scale::{RateColumns, RateScale};
use crate::TableFolder;
use crate::fit::{FitBlock, Observed};

const MAX_ROWS: usize = 100_000;
const MAX_SERIES: usize = 1000;

/// The columns that set apart the walks of one case: the start, or the length of a failure.
const PART_OF_CASE: [&str; 4] = ["x", "y", "z", "coverage"];

/// All that a block fits.
pub(super) struct FitTable {
    pub series: Vec<Series>,
    pub confidence: Confidence,
    /// The rows that were left out because an earlier source has the same.
    pub repeats: usize,
    /// The rows that were left out because their band gives no weight.
    pub weightless: usize,
}

/// The rows of one series, in the order of the first input.
pub(super) struct Series {
    /// A cell for each column of the block's `series`.
    pub names: Vec<String>,
    /// For each row, a cell for each of the model's inputs.
    pub inputs: Vec<Vec<String>>,
    pub observations: Vec<Observation>,
    /// The same rows as counts, if each is a measured rate with its band.
    pub counts: Option<ScaledCounts>,
}

/// For each row, a count and the scale on which the model gives its rate.
pub(super) struct ScaledCounts {
    pub observations: Vec<Observation>,
    pub scales: Vec<RateScale>,
}

struct ReadRow {
    inputs: Vec<String>,
    measurement: Measurement,
    as_count: Option<(Measurement, RateScale)>,
    stream: usize,
    sample: Option<SampledStarts>,
}

/// A series while it is being read.
#[derive(Default)]
struct OpenSeries {
    names: Vec<String>,
    rows: Vec<ReadRow>,
    /// The number of each stream of chance, by its key.
    streams: FxHashMap<String, usize>,
    /// The first experiment that had each row.
    owners: FxHashMap<String, String>,
}

/// What tells whether two rows are of the same walks, or of walks with the same random numbers.
struct Origins<'a> {
    folder: &'a TableFolder<'a>,
    cases: FxHashMap<String, Chance>,
    experiment: Option<Column>,
    case: KeyColumns,
    stream: KeyColumns,
    trial: KeyColumns,
    /// `None` for a table that is not about boards, whose rows cannot be known for repeats.
    subject: Option<KeyColumns>,
    has_parts_of_cases: bool,
}

/// What [`Origins`] finds for one row.
struct Origin {
    experiment: String,
    /// Equal for rows that are the same work.
    work: Option<String>,
    /// Equal for rows that draw the same random numbers.
    stream: Option<String>,
    /// The starts that the row is a total of, if they were sampled.
    sample: Option<SampledStarts>,
}

impl<'a> Origins<'a> {
    fn new(folder: &'a TableFolder<'a>, table: &Reader) -> Result<Origins<'a>> {
        // Two sources may give one rule different names.
        let rule = if table.has("rule") { "rule" } else { "heuristic" };
        let subject = [rule, "goal", "rescue", "budget", "baseline", "trial"];
        Ok(Origins {
            folder,
            cases: cases::read(folder)?,
            experiment: table.column(EXPERIMENT).ok(),
            case: KeyColumns::of_case(table),
            stream: KeyColumns::of(table, &[&["board", "piece"][..], &PART_OF_CASE].concat()),
            trial: KeyColumns::of(table, &["trial"]),
            subject: table.has("board").then(|| KeyColumns::of(table, &subject)),
            has_parts_of_cases: PART_OF_CASE.iter().any(|name| table.has(name)),
        })
    }

    fn of(&self, row: Row<'_>, measurement: Measurement) -> Origin {
        let experiment = self.experiment.map_or("", |column| row.text(column));
        let chance = self.cases.get(&self.case.key(row)).copied().unwrap_or(Chance::None);
        let place = self.stream.key(row);
        let seed = self.folder.catalog.seed_of(experiment);
        let stream = match chance {
            Chance::None => None,
            Chance::InWalks => Some(format!("{seed}\0{place}\0{}", self.trial.key(row))),
            // All the trials of a sampled start share the luck of its being drawn.
            Chance::InStarts(_) => Some(format!("{seed}\0{place}\0")),
        };
        let sample = match chance {
            Chance::InStarts(sample) if !self.has_parts_of_cases => Some(sample),
            _ => None,
        };
        let work = self.subject.as_ref().map(|subject| {
            format!("{}\0{}\0{measurement:?}", stream.as_ref().unwrap_or(&place), subject.key(row))
        });
        Origin { experiment: experiment.into(), work, stream, sample }
    }
}

impl OpenSeries {
    /// Adds a row unless another experiment has given the same, and says whether it did.
    fn add(
        &mut self,
        inputs: Vec<String>,
        measurement: Measurement,
        as_count: Option<(Measurement, RateScale)>,
        origin: Origin,
    ) -> bool {
        if let Some(work) = origin.work {
            let key = format!("{work}\0{}", inputs.join("\0"));
            if *self.owners.entry(key).or_insert_with(|| origin.experiment.clone())
                != origin.experiment
            {
                return false;
            }
        }
        let own = self.rows.len();
        let stream = origin.stream.map_or(own, |key| *self.streams.entry(key).or_insert(own));
        self.rows.push(ReadRow { inputs, measurement, as_count, stream, sample: origin.sample });
        true
    }

    fn finish(mut self) -> Series {
        let x = |row: &ReadRow| row.inputs.first().and_then(|cell| real(cell)).unwrap_or_default();
        self.rows.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let observations = self.observations(self.rows.iter().map(|row| row.measurement));
        let as_counts: Option<Vec<_>> = self.rows.iter().map(|row| row.as_count).collect();
        let counts = as_counts.map(|counts| ScaledCounts {
            observations: self.observations(counts.iter().map(|&(count, _)| count)),
            scales: counts.iter().map(|&(_, scale)| scale).collect(),
        });
        let inputs = self.rows.into_iter().map(|row| row.inputs).collect();
        Series { names: self.names, inputs, observations, counts }
    }

    /// There is one of the `measurements` for each row.
    fn observations(&self, measurements: impl Iterator<Item = Measurement>) -> Vec<Observation> {
        let mut observations = Vec::new();
        let mut clusterings = Vec::new();
        for (row, measurement) in self.rows.iter().zip(measurements) {
            observations.push(Observation { measurement, inflation: 1.0, stream: row.stream });
            clusterings.push(row.sample.map(|sample| sample.clustering(measurement)));
        }
        allow_for_clusters(&mut observations, &clusterings);
        observations
    }
}

impl FitTable {
    pub fn read(block: &FitBlock, folder: &TableFolder<'_>) -> Result<FitTable> {
        let mut table = folder.read(block.table)?;
        let terms = |sources: &[String]| {
            sources.iter().map(|source| Term::new(source, &table)).collect::<Result<Vec<_>>>()
        };
        let series_terms = terms(&block.series)?;
        let input_terms = terms(&block.inputs)?;
        let observed_terms = terms(&match &block.observed {
            Observed::Counts { successes, trials } => vec![successes.clone(), trials.clone()],
            Observed::Values { y, band: None } => vec![y.clone()],
            Observed::Values { y, band: Some((low, high)) } => {
                vec![y.clone(), low.clone(), high.clone()]
            }
        })?;
        let filter = Filter::new(&block.filter, &table)?;
        let sample = SampleColumns::of(&table);
        let origins = Origins::new(folder, &table)?;
        let rate_columns = RateColumns::of(&table);

        let mut all: Vec<OpenSeries> = Vec::new();
        let mut confidence = block.confidence;
        let mut count = 0;
        let mut repeats = 0;
        let mut weightless = 0;
        while let Some(row) = table.next_row()? {
            if !filter.keeps(row)? {
                continue;
            }
            let cells = |terms: &[Term]| {
                terms.iter().map(|term| Ok(term.text(row)?.into())).collect::<Result<Vec<String>>>()
            };
            let level = sample.confidence(row)?;
            let names = cells(&series_terms)?;
            let inputs = cells(&input_terms)?;
            let reals = observed_terms.iter().map(|term| term.real(row));
            let reals = reals.collect::<Result<Vec<_>>>()?;
            if gives_no_weight(&reals) {
                weightless += 1;
                continue;
            }
            let measurement = measurement(&reals, level).map_err(|error| error.at(row.place()))?;
            let Some(measurement) = measurement.filter(|_| !inputs.contains(&String::new())) else {
                continue;
            };
            if *confidence.get_or_insert(level) != level && block.confidence.is_none() {
                return Err(Error::new("its rows have different levels of confidence")
                    .fix("give the fit its own, as in confidence = 0.95"));
            }
            let place = all.iter().rposition(|series| series.names == names).unwrap_or(all.len());
            if place == all.len() {
                all.push(OpenSeries { names, ..OpenSeries::default() });
            }
            let as_count = match &rate_columns {
                Some(columns) => columns.count(row, &reals)?,
                None => None,
            };
            if all[place].add(inputs, measurement, as_count, origins.of(row, measurement)) {
                count += 1;
            } else {
                repeats += 1;
            }
            if count > MAX_ROWS || all.len() > MAX_SERIES {
                let [rows, series] = [MAX_ROWS, MAX_SERIES].map(text::grouped);
                return Err(Error::new(format!(
                    "a fit has at most {rows} rows and {series} series"
                ))
                .fix("keep fewer with `where`"));
            }
        }
        let Some(confidence) = confidence.filter(|_| count > 0) else {
            return Err(Error::new("no row has anything to fit").fix("check its table and `where`"));
        };
        Ok(FitTable {
            series: all.into_iter().map(OpenSeries::finish).collect(),
            confidence,
            repeats,
            weightless,
        })
    }
}

/// Whether a value's band has an open end, or is that of a rate which a theorem makes 0.
fn gives_no_weight(reals: &[Option<f64>]) -> bool {
    matches!(reals, [Some(_), None, _] | [Some(_), _, None] | [Some(0.0), Some(0.0), Some(0.0)])
}

/// What a row has measured, unless a cell is empty or there was no trial. The `reals` are a value;
/// successes and trials; or a value and the ends of its interval, whose level is `confidence`.
fn measurement(reals: &[Option<f64>], confidence: Confidence) -> Result<Option<Measurement>> {
    let reals: Option<Vec<f64>> = reals.iter().copied().collect();
    Ok(match reals.unwrap_or_default()[..] {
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
