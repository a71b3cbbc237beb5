//! Fitting a block's model to each series of its table, and solving and tracing the result.

mod cases;
mod crossing;
pub(crate) mod fit_rows;
mod model;
mod origin;
mod rate_scale;
mod rows;

use knightlab_base::Result;
use knightlab_base::expr::{Expr, Value};
use knightlab_base::stats::{
    Confidence, Fit, Inference, Measurement, Observation, Parameter, Problem, Unfit,
};

use self::crossing::{NoCrossing, TargetCrossing};
use self::model::{CurvePoint, RowModel};
use self::rate_scale::RateScale;
use self::rows::{FitSeries, FitTable};
use crate::TableFolder;
use crate::blocks::fit::FitBlock;
use crate::chart::{Axis, FittedCurve, FittedPoint};

/// The steps in which a curve is traced.
const CURVE_STEPS: usize = 200;

/// Profiling an interval is slow, so a band is profiled at only so many steps for each parameter.
/// In between, it follows the curves that those profiles found.
const PROFILES_PER_PARAMETER: usize = 8;

/// A block with the outcome for each of its series.
pub(crate) struct Fitted<'a> {
    pub block: &'a FitBlock,
    pub series: Vec<FittedSeries<'a>>,
    /// The rows that were left out because an earlier source has the same.
    pub repeated_rows: usize,
    /// The rows that were left out because their band gives no weight.
    pub unweighted_rows: usize,
    pub confidence: Confidence,
}

/// The rows of one series, and the fit to them.
pub(crate) struct FittedSeries<'a> {
    model: &'a Expr,
    rows: FitSeries,
    /// The range of the model's first input over the rows.
    pub span: FloatRange,
    pub fit: Result<Fit, Unfit>,
}

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
pub(crate) struct FloatRange {
    pub low: f64,
    pub high: f64,
}

impl FloatRange {
    /// The ends of the range, and the points that cut it into so many `steps` that look equal on
    /// this `axis`.
    fn points(self, steps: usize, axis: &Axis) -> impl Iterator<Item = f64> {
        let is_logarithmic = axis.log;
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
        let FitTable { series, confidence, repeated_rows, unweighted_rows } =
            FitTable::read(block, folder)
                .map_err(|error| error.within(format!("fit {}", block.name)).at(&block.place))?;
        let series = series.into_iter().map(|rows| FittedSeries::new(block, rows, confidence));
        Ok(Fitted { block, series: series.collect(), repeated_rows, unweighted_rows, confidence })
    }

    /// The curve of each series that has a fit, over its data. `y` turns the model's value into the
    /// chart's.
    pub fn curves(&self, y: &Expr, x_axis: &Axis) -> Vec<FittedCurve> {
        self.series.iter().filter_map(|series| series.curve(y, x_axis)).collect()
    }
}

impl<'a> FittedSeries<'a> {
    fn new(block: &'a FitBlock, mut rows: FitSeries, confidence: Confidence) -> FittedSeries<'a> {
        let numbers_of = |input: usize| {
            rows.inputs.iter().map(|cells| model::number_in(&cells[input])).collect()
        };
        let numeric_inputs: Vec<Vec<f64>> =
            (0..block.inputs.len()).filter_map(numbers_of).collect();
        let first_guesses: Vec<_> =
            block.parameters.iter().map(|parameter| parameter.first_guess).collect();
        let fit_to = |observations: &[Observation], scales: &[RateScale]| {
            let problem = Problem {
                observations,
                inputs: &numeric_inputs,
                first_guesses: &first_guesses,
                confidence,
                widening: block.widening,
            };
            Fit::new(&RowModel::of_cells(&block.model, &rows.inputs, scales), &problem)
        };

        // Counts have no best fit if no event was seen, or if the model cannot be a rate. The bands
        // are then fitted instead.
        let fit = if let Some(counts) = &rows.counts
            && let Ok(fit) = fit_to(&counts.observations, &counts.scales)
        {
            Ok(fit)
        } else {
            let fit = fit_to(&rows.observations, &[]);
            rows.counts = None;
            fit
        };

        let first_input = |cells: Option<&Vec<String>>| model::number_in(cells?.first()?);
        let span = FloatRange {
            low: first_input(rows.inputs.first()).unwrap_or_default(),
            high: first_input(rows.inputs.last()).unwrap_or_default(),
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

    /// The range of values that the fitted quantity can have, such as 0 to 1 for a rate. A curve is
    /// clamped to it, since between the rows the model may stray outside.
    fn limits(&self) -> FloatRange {
        let limits = || self.scales().iter().flat_map(|scale| scale.limits());
        match self.rows.observations[0].measurement {
            Measurement::Count { .. } => FloatRange { low: 0.0, high: 1.0 },
            _ => FloatRange {
                low: limits().reduce(f64::min).unwrap_or(f64::NEG_INFINITY),
                high: limits().reduce(f64::max).unwrap_or(f64::INFINITY),
            },
        }
    }

    /// The parameter with this index, if there is a fit.
    pub fn parameter(&self, index: usize) -> Option<Inference> {
        self.fit.as_ref().ok()?.infer(&self.row_model(), &Parameter(index))
    }

    /// The input at which the `fit` has the value `target`.
    pub fn solve(&self, fit: &Fit, target: f64) -> Result<Inference, NoCrossing> {
        let crossing = TargetCrossing::find(self.model, fit.parameters(), target, self.span)?;
        fit.infer(&self.row_model(), &crossing).ok_or(NoCrossing::Never)
    }

    /// The fitted curve with its band, if there is a fit.
    fn curve(&self, y: &Expr, x_axis: &Axis) -> Option<FittedCurve> {
        let fit = self.fit.as_ref().ok()?;
        let row_model = self.row_model();
        // These are the parameters at the ends of each profiled interval.
        let mut extremes = Vec::new();
        for x in self.span.points(PROFILES_PER_PARAMETER * fit.parameters().len(), x_axis) {
            if let Some(inference) = fit.infer_roughly(&row_model, &CurvePoint::new(self.model, x))
            {
                extremes.extend(inference.extremes);
            }
        }

        let limits = self.limits();
        let chart_value = |value: f64| {
            let value = value.clamp(limits.low, limits.high);
            y.eval(&[value.into()]).and_then(Value::real).ok().flatten().unwrap_or(f64::NAN)
        };
        let point_at = |x: f64| {
            let model = CurvePoint::new(self.model, x);
            let Some(value) = model.value(fit.parameters()) else {
                return FittedPoint { x, value: f64::NAN, low: f64::NAN, high: f64::NAN };
            };
            let values_at_extremes: Vec<_> =
                extremes.iter().filter_map(|extreme| model.value(extreme)).collect();
            let low = values_at_extremes.iter().copied().fold(value, f64::min);
            let high = values_at_extremes.iter().copied().fold(value, f64::max);
            FittedPoint {
                x,
                value: chart_value(value),
                low: chart_value(low),
                high: chart_value(high),
            }
        };
        let points = self.span.points(CURVE_STEPS, x_axis).map(point_at).collect();
        Some(FittedCurve { names: self.rows.names.clone(), points, colour: None })
    }
}
