//! Fitting a block's model to each series of its table, and solving and tracing the result.

mod cases;
mod crossing;
mod model;
mod rate_scale;
mod rows;

use crossing::Crossing;
pub(super) use crossing::NoCrossing;
use knightlab_base::Result;
use knightlab_base::expr::Expr;
use knightlab_base::stats::{
    Confidence, Fit, Inference, Measurement, Observation, Parameter, Problem, Unfit,
};
use model::{CurvePoint, RowModel, real};
use rate_scale::RateScale;
use rows::{FitTable, ScaledCounts, Series};

use super::TableFolder;
use super::fit::FitBlock;
use crate::chart::FittedCurve;

/// The steps in which a curve is traced.
const CURVE_STEPS: usize = 200;

/// A band is profiled in so many steps for each parameter, and follows those curves in between.
const PROFILES_PER_PARAMETER: usize = 8;

/// A block with the outcome for each of its series.
pub(super) struct Fitted<'a> {
    pub block: &'a FitBlock,
    pub series: Vec<FittedSeries<'a>>,
    /// The rows that were left out because an earlier source has the same.
    pub repeats: usize,
    /// The rows that were left out because their band gives no weight.
    pub weightless: usize,
    pub confidence: Confidence,
}

pub(super) struct FittedSeries<'a> {
    model: &'a Expr,
    rows: Series,
    /// Of the first input.
    pub span: Span,
    pub fit: Result<Fit, Unfit>,
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// Its ends and the points that cut it into so many equal `steps`.
    fn points(self, steps: usize, is_logarithmic: bool) -> impl Iterator<Item = f64> {
        (0..=steps).map(move |step| {
            let share = step as f64 / steps as f64;
            if is_logarithmic && self.low > 0.0 {
                self.low * libm::pow(self.high / self.low, share)
            } else {
                self.low + (self.high - self.low) * share
            }
        })
    }
}

impl<'a> Fitted<'a> {
    pub fn new(block: &'a FitBlock, folder: &TableFolder<'_>) -> Result<Fitted<'a>> {
        let FitTable { series, confidence, repeats, weightless } = FitTable::read(block, folder)
            .map_err(|error| error.within(format!("fit {}", block.name)).at(&block.place))?;
        let series = series.into_iter().map(|rows| FittedSeries::new(block, rows, confidence));
        Ok(Fitted { block, series: series.collect(), repeats, weightless, confidence })
    }

    /// The curve of each series that has a fit, over its data. `y` turns the model's value into the chart's.
    pub fn curves(&self, y: &Expr, is_logarithmic: bool) -> Vec<FittedCurve> {
        self.series.iter().filter_map(|series| series.curve(y, is_logarithmic)).collect()
    }
}

impl<'a> FittedSeries<'a> {
    fn new(block: &'a FitBlock, mut rows: Series, confidence: Confidence) -> FittedSeries<'a> {
        let numbers = |input: usize| rows.inputs.iter().map(|cells| real(&cells[input])).collect();
        let inputs: Vec<Vec<f64>> = (0..block.inputs.len()).filter_map(numbers).collect();
        let first = &block.parameters.iter().map(|&(_, first)| first).collect::<Vec<_>>();
        let fit_to = |observations: &[Observation], scales: &[RateScale]| {
            let widening = block.widening;
            let problem = Problem { observations, inputs: &inputs, first, confidence, widening };
            Fit::new(&RowModel::of_cells(&block.model, &rows.inputs, scales), &problem)
        };
        // Counts have no best fit if no event was seen, or if the model cannot be a rate. Bands still do.
        let of_counts = |counts: &ScaledCounts| fit_to(&counts.observations, &counts.scales).ok();
        let fit = match rows.counts.as_ref().and_then(of_counts) {
            Some(fit) => Ok(fit),
            None => {
                let fit = fit_to(&rows.observations, &[]);
                rows.counts = None;
                fit
            }
        };
        let x = |cells: Option<&Vec<String>>| real(cells?.first()?);
        let span = Span {
            low: x(rows.inputs.first()).unwrap_or_default(),
            high: x(rows.inputs.last()).unwrap_or_default(),
        };
        FittedSeries { model: &block.model, rows, span, fit }
    }

    /// A cell for each column of the block's `series`.
    pub fn names(&self) -> &[String] {
        &self.rows.names
    }

    pub fn row_count(&self) -> usize {
        self.rows.observations.len()
    }

    fn row_model(&self) -> RowModel<'_> {
        RowModel::of_cells(self.model, &self.rows.inputs, self.scales())
    }

    fn scales(&self) -> &[RateScale] {
        self.rows.counts.as_ref().map_or(&[], |counts| &counts.scales)
    }

    /// The values that a rate can have. Between the rows its model may stray beyond them.
    fn limits(&self) -> Span {
        let limits = || self.scales().iter().flat_map(|scale| scale.limits());
        match self.rows.observations[0].measurement {
            Measurement::Count { .. } => Span { low: 0.0, high: 1.0 },
            _ => Span {
                low: limits().reduce(f64::min).unwrap_or(f64::NEG_INFINITY),
                high: limits().reduce(f64::max).unwrap_or(f64::INFINITY),
            },
        }
    }

    /// The parameter at this place, if there is a fit.
    pub fn parameter(&self, place: usize) -> Option<Inference> {
        self.fit.as_ref().ok()?.infer(&self.row_model(), &Parameter(place))
    }

    /// Where its `fit` has the value `target`.
    pub fn solve(&self, fit: &Fit, target: f64) -> Result<Inference, NoCrossing> {
        let crossing = Crossing::find(self.model, fit.parameters(), target, self.span)?;
        fit.infer(&self.row_model(), &crossing).ok_or(NoCrossing::Never)
    }

    fn curve(&self, y: &Expr, is_logarithmic: bool) -> Option<FittedCurve> {
        let fit = self.fit.as_ref().ok()?;
        let row_model = self.row_model();
        let profiled =
            self.span.points(PROFILES_PER_PARAMETER * fit.parameters().len(), is_logarithmic);
        let inferences =
            profiled.filter_map(|x| fit.infer_roughly(&row_model, &CurvePoint::new(self.model, x)));
        let extremes: Vec<_> = inferences.flat_map(|inference| inference.extremes).collect();
        let limits = self.limits();
        let shown = |value: f64| y.eval(&[value.into()]).ok()?.real().ok()?;
        let point = |x: f64| {
            let at = CurvePoint::new(self.model, x);
            let Some(value) = at.value(fit.parameters()) else { return (x, [f64::NAN; 3]) };
            let others: Vec<_> = extremes.iter().filter_map(|extreme| at.value(extreme)).collect();
            let low = others.iter().copied().fold(value, f64::min);
            let high = others.iter().copied().fold(value, f64::max);
            let values = [value, low, high].map(|value| value.clamp(limits.low, limits.high));
            (x, values.map(|value| shown(value).unwrap_or(f64::NAN)))
        };
        let points = self.span.points(CURVE_STEPS, is_logarithmic).map(point);
        Some(FittedCurve::new(self.rows.names.clone(), points.collect()))
    }
}
