//! Fitting a block's model to each series of its table, and solving and tracing the result.

use rustc_hash::FxHashMap;

use super::TableFolder;
use super::fit::{FitBlock, Observed};
use crate::chart::FittedCurve;
use crate::error::{Error, Result};
use crate::expr::{Expr, Value};
use crate::format::table::{EXPERIMENT, Filter, Reader, Row, SampleColumns, Term};
use crate::stats::{Confidence, Fit, Measurement, Model, Sample, Unfit};
use crate::text;

const MAX_ROWS: usize = 100_000;
const MAX_SERIES: usize = 1000;

/// The steps in which a curve is traced, and searched for a crossing.
const STEPS: u32 = 200;

/// A crossing is looked for up to so many times the data's range beyond them.
const FURTHEST: u32 = 10;

/// Walks that are worth less than this share of their number are not independent enough to count.
const LEAST_WORTH: f64 = 0.5;

/// A block's model at some rows, each of which has a value for each input.
struct RowModel<'a> {
    model: &'a Expr,
    rows: Vec<Vec<Value<'a>>>,
}

impl<'a> RowModel<'a> {
    fn variables(&self, parameters: &[f64], row: usize) -> Vec<Value<'a>> {
        parameters.iter().map(|&it| Value::from(it)).chain(self.rows[row].iter().copied()).collect()
    }
}

impl Model for RowModel<'_> {
    fn value(&self, parameters: &[f64], row: usize) -> Option<f64> {
        self.model.eval(&self.variables(parameters, row)).ok()?.real().ok()?
    }

    fn with_slopes(&self, parameters: &[f64], row: usize) -> Option<(f64, Vec<f64>)> {
        let variables = self.variables(parameters, row);
        let slopes = (0..parameters.len()).map(|slot| self.model.slope(&variables, slot));
        self.value(parameters, row).zip(slopes.collect())
    }
}

/// A block with the outcome for each of its series.
pub(super) struct Fitted<'a> {
    pub block: &'a FitBlock,
    pub series: Vec<FittedSeries>,
    /// Some rows' walks come from a few sampled starts, and are not independent trials.
    pub are_clustered: bool,
    /// Some series has one heuristic on one board from two experiments, perhaps with the same walks.
    pub has_repeats: bool,
    pub confidence: Confidence,
}

pub(super) struct FittedSeries {
    /// A cell for each column of the block's `series`.
    pub names: Vec<String>,
    pub rows: usize,
    /// The least and the greatest of the first input.
    pub span: [f64; 2],
    pub fit: Result<Fit, Unfit>,
}

/// Where a model has the value that `solve` gives.
pub(super) enum Solution {
    /// With its standard error.
    At(f64, f64),
    None,
    Several,
}

/// The rows of one series: the cells of the inputs, and what was measured.
type Observations = Vec<(Vec<String>, Measurement)>;

impl<'a> Fitted<'a> {
    pub fn new(block: &'a FitBlock, folder: &TableFolder<'_>) -> Result<Fitted<'a>> {
        let fitted = folder.read(block.table).and_then(|table| Fitted::of_table(block, table));
        fitted.map_err(|error| error.within(format!("fit {}", block.name)).at(&block.place))
    }

    fn of_table(block: &'a FitBlock, mut table: Reader) -> Result<Fitted<'a>> {
        let terms = |sources: &[String]| {
            sources.iter().map(|it| Term::new(it, &table)).collect::<Result<Vec<_>>>()
        };
        let (series, inputs) = (terms(&block.series)?, terms(&block.inputs)?);
        let observed = terms(&match &block.observed {
            Observed::Counts { successes, trials } => vec![successes.clone(), trials.clone()],
            Observed::Values { y, band: None } => vec![y.clone()],
            Observed::Values { y, band: Some((low, high)) } => {
                vec![y.clone(), low.clone(), high.clone()]
            }
        })?;
        let (filter, sample) = (Filter::new(&block.filter, &table)?, SampleColumns::of(&table));
        let case_columns = [EXPERIMENT, "heuristic"].map(|name| table.column(name).ok());
        let (mut cases, mut has_repeats) = (FxHashMap::default(), false);
        let mut all: Vec<(Vec<String>, Observations)> = Vec::new();
        let (mut confidence, mut are_clustered, mut count) = (block.confidence, false, 0);
        while let Some(row) = table.next_row()? {
            if !filter.keeps(row)? {
                continue;
            }
            let cells = |terms: &[Term]| {
                terms.iter().map(|it| Ok(it.text(row)?.into())).collect::<Result<Vec<String>>>()
            };
            let Sample { size, confidence: level, stream } = sample.read(row)?;
            let (names, cells) = (cells(&series)?, cells(&inputs)?);
            let measurement =
                measurement(&observed, row, level).map_err(|error| error.at(row.place()))?;
            let Some(measurement) = measurement.filter(|_| !cells.contains(&String::new())) else {
                continue;
            };
            if let (Measurement::Count { trials, .. }, Some(size)) = (measurement, size) {
                are_clustered |= size < LEAST_WORTH * trials;
            }
            if *confidence.get_or_insert(level) != level && block.confidence.is_none() {
                return Err(Error::new("its rows have different levels of confidence")
                    .fix("give the fit its own, as in confidence = 0.95"));
            }
            if let [Some(experiment), Some(heuristic)] = case_columns {
                let (experiment, heuristic) = (row.text(experiment), row.text(heuristic));
                let first = cases
                    .entry((names.clone(), stream, heuristic.to_owned()))
                    .or_insert_with(|| experiment.to_owned());
                has_repeats |= first != experiment;
            }
            match all.iter_mut().rfind(|(known, _)| *known == names) {
                Some((_, rows)) => rows.push((cells, measurement)),
                None => all.push((names, vec![(cells, measurement)])),
            }
            count += 1;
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
        let series =
            all.into_iter().map(|(names, rows)| FittedSeries::new(block, names, rows, confidence));
        Ok(Fitted { block, series: series.collect(), are_clustered, has_repeats, confidence })
    }

    /// The model at one value of its one input.
    fn at(&self, x: f64) -> RowModel<'a> {
        RowModel { model: &self.block.model, rows: vec![vec![x.into()]] }
    }

    /// A crossing among the data, or else the nearest beyond them. Its error is by the delta method.
    pub fn solve(&self, fit: &Fit, [low, high]: [f64; 2], target: f64) -> Solution {
        let is_above = |x: f64| self.at(x).value(&fit.parameters, 0).map(|value| value > target);
        let step = (high - low) / f64::from(STEPS);
        let crossing = |index: i64| {
            let [mut left, mut right] = [index, index + 1].map(|it| low + it as f64 * step);
            let side = is_above(left).filter(|&side| is_above(right) == Some(!side))?;
            for _ in 0..100 {
                let middle = f64::midpoint(left, right);
                *if is_above(middle)? == side { &mut left } else { &mut right } = middle;
            }
            // A pole or a step changes sides too.
            let miss = |x: f64| Some((self.at(x).value(&fit.parameters, 0)? - target).abs());
            let before =
                miss(low + index as f64 * step)?.max(miss(low + (index + 1) as f64 * step)?);
            (miss(left)? <= 1e-6 * before).then_some(left)
        };
        let steps = i64::from(STEPS);
        let mut beyond =
            (0..steps * i64::from(FURTHEST)).flat_map(|away| [steps + away, -1 - away]);
        let x = match Vec::from_iter((0..steps).filter_map(crossing))[..] {
            [] => beyond.find_map(crossing),
            [only] => Some(only),
            _ => return Solution::Several,
        };
        let error = |x: f64| {
            let model = self.at(x);
            let slope = self
                .block
                .model
                .slope(&model.variables(&fit.parameters, 0), fit.parameters.len())?;
            Some(fit.error_of(&model.with_slopes(&fit.parameters, 0)?.1) / slope.abs())
        };
        x.and_then(|x| Some(Solution::At(x, error(x)?))).unwrap_or(Solution::None)
    }

    /// The curve of each series that has a fit, over its data. `y` turns the model's value into the chart's.
    pub fn curves(&self, y: &Expr, is_logarithmic: bool) -> Vec<FittedCurve> {
        let curve = |FittedSeries { names, span: [low, high], fit, .. }: &FittedSeries| {
            let fit = fit.as_ref().ok()?;
            let point = |step: u32| {
                let share = f64::from(step) / f64::from(STEPS);
                let x = match is_logarithmic && *low > 0.0 {
                    true => low * libm::pow(high / low, share),
                    false => low + (high - low) * share,
                };
                let shown = |value: f64| y.eval(&[value.into()]).ok()?.real().ok()?;
                let values = fit.predict(&self.at(x), 0).unwrap_or([f64::NAN; 3]);
                (x, values.map(|value| shown(value).unwrap_or(f64::NAN)))
            };
            Some(FittedCurve::new(names.clone(), (0..=STEPS).map(point).collect()))
        };
        self.series.iter().filter_map(curve).collect()
    }
}

impl FittedSeries {
    fn new(
        block: &FitBlock,
        names: Vec<String>,
        mut rows: Observations,
        confidence: Confidence,
    ) -> FittedSeries {
        let x = |(cells, _): &(Vec<String>, _)| {
            cells.first().and_then(|cell| Value::read(cell).real().ok()?).unwrap_or_default()
        };
        rows.sort_by(|a, b| x(a).total_cmp(&x(b)));
        // As reals, high powers of a board's side do not overflow.
        let value = |cell| match Value::read(cell) {
            number @ (Value::Number(_) | Value::Huge(_)) => {
                number.real().ok().flatten().map_or(number, Value::from)
            }
            other => other,
        };
        let inputs =
            rows.iter().map(|(cells, _)| cells.iter().map(String::as_str).map(value).collect());
        let model = RowModel { model: &block.model, rows: inputs.collect() };
        let measurements = Vec::from_iter(rows.iter().map(|&(_, measurement)| measurement));
        let first = Vec::from_iter(block.parameters.iter().map(|&(_, first)| first));
        let fit = Fit::new(&model, &measurements, &first, (confidence, block.widens));
        FittedSeries { names, rows: rows.len(), span: [x(&rows[0]), x(&rows[rows.len() - 1])], fit }
    }
}

/// What a row has measured, unless a cell is empty or there was no trial. The `terms` are a value;
/// successes and trials; or a value and the ends of its interval, whose level is `confidence`.
fn measurement(
    terms: &[Term],
    row: Row<'_>,
    confidence: Confidence,
) -> Result<Option<Measurement>> {
    let reals = terms.iter().map(|term| term.real(row)).collect::<Result<Option<Vec<f64>>>>()?;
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
        [value, low, high] => {
            Some(Measurement::Weighted { value, error: (high - low).abs() / (2.0 * confidence.z) })
        }
        _ => None,
    })
}
